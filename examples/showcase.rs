//! Every effect, as a game would use it. Click to start, click the ground to walk there, and
//! walk through the banner. The robot shoots at any slime that comes within its range.

mod common;

use bevy::{core_pipeline::tonemapping::Tonemapping, prelude::*};
use bevy_shaderworks::prelude::*;
use clap::Parser;
use common::{
    Flags, Loading,
    character::{self, Character},
    courtyard, rgb,
};

const GROUND_RADIUS: f32 = 8.0;
const WALK_SPEED: f32 = 3.0;
const RANGE: f32 = 4.5;
const RELOAD_SECONDS: f32 = 0.8;

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    flags: Flags,
    /// Skip the title screen, and set off towards the banner
    #[arg(long)]
    play: bool,
}

#[derive(Component)]
struct Title;

#[derive(Component)]
struct Prompt;

#[derive(Component)]
struct Ground;

#[derive(Component)]
struct Slime;

#[derive(Component)]
struct Hero {
    goal: Vec3,
    reloaded_at: f32,
}

fn main() -> AppExit {
    let Arguments { flags, play } = Arguments::parse();
    let mut app = common::app(&flags);
    app.add_systems(Startup, move |world: &mut World| spawn_game(world, play));
    if play {
        app.world_mut().resource_mut::<Loading>().lead_in = flags.time.as_secs_f32().min(10.0);
    } else {
        app.add_systems(Startup, spawn_title);
    }
    let playing = not(any_with_component::<Title>);
    app.insert_resource(ClearColor(courtyard::SKY)).add_systems(
        Update,
        (leave_title, character::animate, (choose_goal, walk, shoot, recover).chain().run_if(playing)),
    );
    common::run(app)
}

/// The title covers the game, whose camera is already compiling the shaders that it will need.
fn spawn_title(mut commands: Commands, mut liquids: ResMut<Assets<LiquidMaterial>>) {
    let column = Node {
        width: percent(100),
        height: percent(100),
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        row_gap: px(40),
        ..default()
    };
    let line = |text: &str, size: f32| (Text::new(text), TextFont::from_font_size(size), Pickable::IGNORE);
    commands.spawn((
        (Title, Interaction::None, column),
        MaterialNode(liquids.add(LiquidMaterial { stir: 0.12, ..LiquidMaterial::orchid() })),
        children![line("SHADERWORKS", 72.0), (line("Loading", 22.0), Prompt)],
    ));
    commands.spawn((WarmUp::default(), RingPulse::once(1.0)));
    commands.spawn((WarmUp::default(), FlyLine::arc(Vec3::ZERO, Vec3::X)));
}

fn leave_title(
    mut commands: Commands,
    title: Single<(Entity, &Interaction), With<Title>>,
    mut prompt: Single<&mut Text, With<Prompt>>,
    warming: Query<&WarmUp>,
) {
    if warming.is_empty() {
        prompt.set_if_neq(Text::new("Click to play"));
        if *title.1 == Interaction::Pressed {
            commands.entity(title.0).despawn();
        }
    }
}

fn spawn_game(world: &mut World, set_off: bool) {
    world.spawn((
        Camera3d::default(),
        Tonemapping::None,
        Transform::from_xyz(0.0, 7.0, 10.0).looking_at(Vec3::new(0.0, 0.4, 0.4), Vec3::Y),
    ));
    courtyard::daylight(world, 24.0);
    let look = world.resource::<Flags>().look(Halftone::comic());
    let level = world.spawn((Transform::default(), Visibility::default(), Restyle(look))).id();
    courtyard::prop(
        world,
        level,
        Cylinder::new(GROUND_RADIUS, 0.4).mesh().resolution(96),
        0x8fcf6a,
        Transform::from_xyz(0.0, -0.2, 0.0),
    );
    world.spawn((Ground, PointerPlane::floor(Vec2::splat(2.0 * GROUND_RADIUS))));
    for foot in [Vec3::new(-5.8, 0.0, -3.4), Vec3::new(5.6, 0.0, -3.8), Vec3::new(-6.6, 0.0, 0.2)] {
        courtyard::tree(world, level, foot);
    }

    for x in [-2.9, 2.9] {
        courtyard::prop(world, level, Cylinder::new(0.09, 3.8), 0x8a5634, Transform::from_xyz(x, 1.9, -2.5));
    }
    let picture = common::load(world, "pictures/coffee.jpg");
    let banner = PictureParticles {
        picture,
        size: 5.4,
        density: 72,
        lift: -1.4,
        push: 0.8,
        ..PictureParticles::confetti()
    };
    world.spawn((
        banner,
        TrailMap { full_speed: 0.5, radius: 0.2, fade_time: 3.0, ..default() },
        Transform::from_xyz(0.0, 1.9, -2.5),
    ));

    let slime = (
        Mesh3d(world.add_asset(Sphere::new(0.5).mesh().uv(32, 20))),
        MeshMaterial3d::<BlinnPhongMaterial>(world.add_asset(BlinnPhongMaterial::new(
            rgb(0x9a4dff),
            BlinnPhong { specular: 0.8, ..BlinnPhong::plastic() },
        ))),
    );
    for (center, speed) in [
        (Vec3::new(3.2, 0.35, 1.2), 0.7),
        (Vec3::new(-3.6, 0.35, 3.2), -0.5),
        (Vec3::new(3.6, 0.35, 4.2), 0.4),
    ] {
        let place = Transform::from_translation(center + Vec3::X).with_scale(Vec3::new(1.0, 0.75, 1.0));
        world.spawn((
            Slime,
            slime.clone(),
            place,
            Orbit { center, ..Orbit::new(Vec3::Y, speed) },
            Tint::default(),
        ));
    }

    let start = Vec3::new(-2.5, 0.0, 2.0);
    let hero = character::spawn(world);
    let goal = if set_off { Vec3::new(1.2, 0.0, -2.2) } else { start };
    world.entity_mut(hero).insert((
        Hero { goal, reloaded_at: 0.0 },
        Transform::from_translation(start).with_scale(Vec3::splat(0.8)),
        ChildOf(level),
    ));
    world.spawn((TrailBrush::default(), Transform::from_xyz(0.0, 1.5, 0.0), ChildOf(hero)));
    let dial = (
        Mesh3d(world.add_asset(Plane3d::new(Vec3::Y, Vec2::splat(1.1)))),
        MeshMaterial3d::<SectorMaterial>(world.add_asset(SectorMaterial::cooldown())),
    );
    world.spawn((dial, Progress(1.0), ChildOf(hero)));
}

fn choose_goal(
    mut commands: Commands,
    ground: Single<&PlaneHits, With<Ground>>,
    mut hero: Single<&mut Hero>,
) {
    for hit in ground.iter().filter(|hit| hit.just_pressed) {
        hero.goal = hit.position.clamp_length_max(GROUND_RADIUS - 1.0);
        commands.spawn((RingPulse::ripple(1.2), Transform::from_translation(hero.goal)));
    }
}

fn walk(time: Res<Time>, hero: Single<(&Hero, &mut Character, &mut Transform)>) {
    let (hero, mut character, mut transform) = hero.into_inner();
    let way = hero.goal - transform.translation;
    let moving = way.length() > 0.01;
    if moving {
        transform.rotation = transform
            .rotation
            .rotate_towards(Quat::from_rotation_y(way.x.atan2(way.z)), 10.0 * time.delta_secs());
        transform.translation = transform.translation.move_towards(hero.goal, WALK_SPEED * time.delta_secs());
    }
    character.stride.smooth_nudge(&f32::from(moving), 10.0, time.delta_secs());
}

fn shoot(
    mut commands: Commands,
    time: Res<Time>,
    hero: Single<(&mut Hero, &Transform)>,
    mut dial: Single<&mut Progress>,
    slimes: Query<(Entity, &Transform), With<Slime>>,
) {
    let (mut hero, from) = hero.into_inner();
    dial.0 = 1.0 - (hero.reloaded_at - time.elapsed_secs()) / RELOAD_SECONDS;
    let Some((slime, _)) =
        slimes.iter().find(|(_, at)| dial.0 >= 1.0 && at.translation.distance(from.translation) < RANGE)
    else {
        return;
    };
    hero.reloaded_at = time.elapsed_secs() + RELOAD_SECONDS;
    let shot = FlyLine {
        width: LineWidth::World(0.16),
        color: rgb(0xff5a1e),
        tail: 0.7,
        ..FlyLine::arc(from.translation + Vec3::Y * 1.9, slime).once()
    };
    commands.spawn(shot).observe(move |arrival: On<FlyLineArrived>, mut commands: Commands| {
        commands.entity(slime).insert(Tint::flash(Color::WHITE));
        commands
            .spawn((RingPulse::shockwave(1.5), Transform::from_translation(arrival.position.with_y(0.0))));
    });
}

fn recover(time: Res<Time>, mut tints: Query<&mut Tint>) {
    for mut tint in &mut tints {
        let left = tint.flash.alpha() - 3.0 * time.delta_secs();
        tint.flash.set_alpha(left.max(0.0));
    }
}
