//! Outlines for hover and selection, and a hero who shows through a wall. Click to select.

mod common;

use bevy::{
    picking::{
        hover::Hovered,
        pointer::{PointerAction, PointerInput},
    },
    prelude::*,
};
use bevy_egui::input::EguiWantsInput;
use bevy_shaderworks::prelude::*;
use common::{
    ExamplePlugin,
    courtyard::{self, made_of, prop, rgb},
    framing, robot,
    tuning::Tuning,
};

fn main() -> AppExit {
    let on_panel =
        |egui: Option<Res<EguiWantsInput>>| egui.is_some_and(|egui| egui.wants_any_pointer_input());
    App::new()
        .add_plugins((ExamplePlugin::default(), framing::plugin, ShaderworksPlugins))
        .add_plugins((MeshPickingPlugin, robot::plugin))
        .insert_resource(ClearColor(Color::srgb_u8(0x9c, 0xc4, 0xe4)))
        .insert_resource(common::Hint("Point at a thing to outline it, and click to select it."))
        .add_systems(Startup, (spawn_hero, spawn_yard, courtyard::spawn_daylight))
        .add_systems(Update, (patrol, (select.run_if(not(on_panel)), outline).chain()))
        .tune::<XRay>("Hero")
        .tune::<Outlined>("Prize")
        .offer::<XRay>("Hero")
        .offer::<Outlined>("Prize")
        .run()
}

/// Bevy keeps `Hovered` true while the pointer is over the entity or any of its parts.
#[derive(Component, Default)]
#[require(Hovered)]
struct Selectable {
    is_selected: bool,
}

#[derive(Component)]
struct Hero;

fn spawn_hero(mut commands: Commands, assets: Res<AssetServer>) {
    let hero = robot::spawn(&mut commands, &assets);
    commands.entity(hero).insert((
        Name::new("Hero"),
        Hero,
        XRay::hatched(Color::srgb(0.2, 0.85, 1.0)),
        Selectable { is_selected: true },
    ));
}

fn select(mut inputs: MessageReader<PointerInput>, mut things: Query<(&mut Selectable, &Hovered)>) {
    if inputs
        .read()
        .filter(|input| matches!(input.action, PointerAction::Press(PointerButton::Primary)))
        .count()
        > 0
    {
        things.iter_mut().for_each(|(mut thing, hovered)| thing.is_selected = hovered.get());
    }
}

fn outline(
    mut commands: Commands,
    things: Query<(Entity, &Selectable, &Hovered), Or<(Changed<Selectable>, Changed<Hovered>)>>,
) {
    for (entity, thing, hovered) in &things {
        match (thing.is_selected, hovered.get()) {
            (true, _) => commands.entity(entity).insert(Outlined::new(Color::srgb(1.0, 0.6, 0.0), 4.0)),
            (false, true) => commands.entity(entity).insert(Outlined::new(Color::WHITE, 3.0)),
            (false, false) => commands.entity(entity).remove::<Outlined>(),
        };
    }
}

/// Round the wall.
fn patrol(time: Res<Time>, mut hero: Single<&mut Transform, With<Hero>>) {
    let (sin, cos) = (0.5 * time.elapsed_secs() + 0.9).sin_cos();
    hero.translation = vec3(2.3 * cos - 0.6, 0.0, -1.3 * sin);
    hero.look_to(vec3(2.3 * sin, 0.0, 1.3 * cos), Vec3::Y);
}

fn spawn_yard(mut commands: Commands, assets: Res<AssetServer>) {
    let at = Transform::from_xyz;
    commands.spawn((
        Camera3d::default(),
        Projection::from(PerspectiveProjection { fov: 30_f32.to_radians(), ..default() }),
        at(1.2, 3.4, 9.0).looking_at(Vec3::Y * 0.8, Vec3::Y),
    ));
    commands
        .spawn((prop(&assets, Cylinder::new(4.6, 0.3).mesh().resolution(96), 0x6fae62), at(0.0, -0.15, 0.0)));
    commands.spawn((prop(&assets, Cuboid::new(3.2, 1.9, 0.35), 0x8c6f74), at(-0.6, 0.95, 0.0)));
    commands.spawn((prop(&assets, Cuboid::new(3.4, 0.14, 0.5), 0xd8c8b4), at(-0.6, 1.97, 0.0)));

    commands.spawn((courtyard::tree(&assets, vec3(-3.1, 0.0, -1.7)), Selectable::default()));
    commands.spawn((courtyard::lantern(&assets, vec3(3.0, 0.0, -1.6), 20_000.0), Selectable::default()));
    let box_of = |side| prop(&assets, Cuboid::from_length(side), 0xe0a060);
    commands.spawn((
        box_of(0.8),
        at(-2.3, 0.4, 2.3).with_rotation(Quat::from_rotation_y(0.5)),
        children![(box_of(0.45), at(0.05, 0.62, 0.0).with_rotation(Quat::from_rotation_y(0.6)))],
        Selectable::default(),
    ));
    let gold = StandardMaterial { metallic: 0.6, perceptual_roughness: 0.35, ..rgb(0xffc226).into() };
    commands.spawn((
        Name::new("Prize"),
        made_of(&assets, torus_knot(), gold),
        at(2.5, 0.75, 1.9).with_scale(Vec3::splat(0.45)),
        Outlined::pulsing(Color::srgb(1.0, 0.95, 0.6)),
    ));
}
