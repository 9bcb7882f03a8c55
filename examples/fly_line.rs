//! Comets that fly along curves, from the classic one to a glowing fountain. It opens on the classic:
//! yellow points, for each of which the vertex shader works out from the clock how long ago the head
//! passed. Click "Fountain" for what a few dozen ribbons do under bloom.

mod common;

use bevy::{
    camera::Hdr,
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    post_process::bloom::Bloom,
    prelude::*,
};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use bevy_shaderworks::prelude::*;
use clap::Parser;
use common::{
    ExamplePlugin, Flags, LeadIn, framing,
    tuning::{self, Tuning},
};

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    flags: Flags,
    /// Start with the fountain of ribbons
    #[arg(long)]
    fountain: bool,
}

#[derive(Resource, PartialEq)]
struct ShowsFountain(bool);

#[derive(Component)]
struct Fountain;

fn main() -> AppExit {
    let Arguments { flags, fountain } = common::flags::parse();
    App::new()
        .add_plugins((ExamplePlugin(flags), framing::plugin, ShaderworksPlugins))
        .insert_resource(ClearColor(Color::srgb_u8(0x10, 0x12, 0x1a)))
        .insert_resource(ShowsFountain(fountain))
        .insert_resource(LeadIn(if fountain { 1.0 } else { 0.0 }))
        .add_systems(Startup, (spawn_line, spawn_fountain, spawn_view))
        .add_systems(Update, switch.run_if(resource_changed::<ShowsFountain>))
        .add_systems(EguiPrimaryContextPass, controls)
        .tune::<FlyLine>("Fly line")
        .offer::<FlyLine>("Fly line")
        .run()
}

fn spawn_line(mut commands: Commands) {
    commands.spawn((Name::new("Fly line"), FlyLine::default()));
}

/// Each ribbon leaves a ring where it lands.
fn spawn_fountain(mut commands: Commands) {
    let fountain = commands.spawn((Fountain, Transform::default(), Visibility::Hidden)).id();
    for index in 0..56 {
        // Steps of the golden ratio spread them evenly, in place and in time.
        let scatter = |steps: f32| (index as f32 * steps * 0.618_034).fract();
        let reach = 2.2 + 4.3 * index as f32 / 56.0;
        let goal = Quat::from_rotation_y(std::f32::consts::TAU * scatter(1.0)) * Vec3::X * reach;
        let color = Color::hsl(185.0 + 200.0 * index as f32 / 56.0, 1.0, 0.58);
        let ribbon = FlyLine {
            color,
            tail: 0.55,
            blending: Blending::Additive,
            pace: LinePace::Duration,
            playback: Playback { phase: 1.0 + scatter(7.0), ..Playback::looping(2.6) },
            ..FlyLine::new(FlyPath::arc(Vec3::ZERO, goal, (6.6 - 0.55 * reach) / reach))
        };
        commands.spawn((ribbon, ChildOf(fountain))).observe(
            move |arrival: On<FlyLineArrived>, mut commands: Commands| {
                let ring = RingPulse { life: Ramp::fade_out(color), ..RingPulse::once(0.7) };
                commands.spawn((ring, Transform::from_translation(arrival.position), ChildOf(fountain)));
            },
        );
    }
}

fn spawn_view(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((
        Camera3d::default(),
        DebandDither::Disabled,
        Projection::from(PerspectiveProjection { fov: 35_f32.to_radians(), ..default() }),
        Transform::from_xyz(2.5, 3.6, 15.0).looking_at(Vec3::Y * 2.0, Vec3::Y),
    ));
    commands.spawn((
        Mesh3d(assets.add(Plane3d::new(Vec3::Y, Vec2::splat(10.0)).into())),
        MeshMaterial3d(assets.add(StandardMaterial::default())),
    ));
    commands.insert_resource(GlobalAmbientLight { brightness: 12.0, ..default() });
    commands.spawn((PointLight { range: 40.0, ..default() }, Transform::from_xyz(0.0, 5.0, 1.0)));
}

fn switch(
    mut commands: Commands,
    shown: Res<ShowsFountain>,
    camera: Single<Entity, With<Camera>>,
    mut lamp: Single<&mut PointLight>,
    mut lines: Query<
        (&mut Visibility, Has<Fountain>),
        Or<(With<Fountain>, (With<FlyLine>, Without<ChildOf>))>,
    >,
) {
    for (mut visibility, is_fountain) in &mut lines {
        *visibility = if is_fountain == shown.0 { Visibility::Inherited } else { Visibility::Hidden };
    }
    lamp.intensity = if shown.0 { 25_000.0 } else { 900_000.0 };
    match shown.0 {
        true => commands.entity(*camera).insert((Bloom::NATURAL, Tonemapping::default())),
        false => commands.entity(*camera).insert(Tonemapping::None).remove::<(Bloom, Hdr)>(),
    };
}

fn controls(mut contexts: EguiContexts, mut shown: ResMut<ShowsFountain>) -> Result {
    let mut fountain = shown.0;
    tuning::controls(&mut contexts, |ui| {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut fountain, false, "One line");
            ui.selectable_value(&mut fountain, true, "Fountain");
        });
    })?;
    shown.set_if_neq(ShowsFountain(fountain));
    Ok(())
}
