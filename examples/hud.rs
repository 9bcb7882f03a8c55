//! The patterns in a 2D world and in the UI: a radar of 2D meshes, and cooldown dials whose fill
//! is set from code every frame. Press 1, 2 or 3 to use an ability.

mod common;

use std::f32::consts::TAU;

use bevy::{camera::ScalingMode, prelude::*};
use bevy_shaderworks::prelude::*;
use clap::Parser;
use common::{BesidePanel, Flags, Loading, rgb};

const RADAR_RADIUS: f32 = 250.0;
const RADAR_CENTER: Vec2 = Vec2::new(0.0, 70.0);
const GREEN: Color = rgb(0x2cf08a);
/// Each contact's bearing in radians, and its range as a share of the radius.
const CONTACTS: [(f32, f32); 6] =
    [(0.5, 0.62), (1.35, 0.4), (2.6, 0.78), (3.7, 0.5), (4.4, 0.85), (5.6, 0.33)];

#[derive(Component)]
struct Ability {
    key: KeyCode,
    cooldown: f32,
    used_at: f32,
}

#[derive(Resource)]
struct Beam(Handle<SectorMaterial>);

fn main() -> AppExit {
    let mut app = common::app(&Flags::parse());
    app.world_mut().resource_mut::<Loading>().lead_in = 1.5;
    app.insert_resource(ClearColor(rgb(0x080d12)))
        .add_systems(Startup, (spawn_radar, spawn_dials))
        .add_systems(Update, (ping_contacts, recharge));
    common::run(app)
}

fn spawn_radar(world: &mut World) {
    let lens = OrthographicProjection {
        scaling_mode: ScalingMode::FixedVertical { viewport_height: 720.0 },
        ..OrthographicProjection::default_2d()
    };
    world.spawn((Camera2d, Projection::from(lens), BesidePanel));
    let disc = Mesh2d(world.add_asset(Rectangle::from_length(2.0 * RADAR_RADIUS)));
    let layer = |depth| (disc.clone(), Transform::from_translation(RADAR_CENTER.extend(depth)));

    let ramp = Ramp::new([
        (0.0, rgb(0x0c3322)),
        (0.985, rgb(0x06170f)),
        (0.985, GREEN),
        (0.997, GREEN),
        (0.997, GREEN.with_alpha(0.0)),
    ]);
    let face =
        MeshMaterial2d::<GradientMaterial>(world.add_asset(GradientMaterial {
            ramp,
            ..GradientMaterial::new(GradientField::Distance, default())
        }));
    world.spawn((layer(0.0), face));

    let rings = RingMaterial {
        width: 0.005,
        softness: 0.0,
        spacing: 0.25,
        life: Ramp::even([Color::WHITE]),
        ramp: Ramp::fade_in(GREEN.with_alpha(0.3)),
        ..RingMaterial::sonar()
    };
    let rings = MeshMaterial2d::<RingMaterial>(world.add_asset(rings));
    world.spawn((layer(1.0), rings, Progress(0.5)));

    let flags = world.resource::<Flags>().clone();
    let beam: Handle<SectorMaterial> = world.add_asset(flags.look(SectorMaterial::radar()));
    let entity = world.spawn((layer(2.0), MeshMaterial2d(beam.clone()))).id();
    flags.watch::<SectorMaterial>(world, entity);
    world.spawn(PanelSection::asset("Radar", &beam));
    world.insert_resource(Beam(beam));
}

/// A pulse and a blip wherever the beam's leading edge has just passed a contact.
fn ping_contacts(
    mut commands: Commands,
    beam: Res<Beam>,
    sectors: Res<Assets<SectorMaterial>>,
    mut before: Local<Option<f32>>,
) {
    let Some(beam) = sectors.get(&beam.0) else { return };
    let edge = beam.start_angle + beam.arc + beam.rotation_speed * beam.playback.elapsed() as f32;
    let swept = edge - before.replace(edge).unwrap_or(edge);
    for (bearing, range) in
        CONTACTS.into_iter().filter(|(bearing, _)| (edge - bearing).rem_euclid(TAU) < swept.min(0.5))
    {
        let place = Transform::from_translation(
            (RADAR_CENTER + Vec2::from_angle(bearing).yx() * range * RADAR_RADIUS).extend(3.0),
        );
        let ping = RingPulse {
            plane: PulsePlane::World2d,
            life: Ramp::fade_out(rgb(0xb8ffd8)),
            ..RingPulse::once(34.0)
        };
        commands.spawn((
            RingPulse {
                radius: 2.0,
                width: 6.0,
                softness: 0.3,
                playback: Playback::once(3.0),
                ..ping.clone()
            },
            place,
        ));
        commands.spawn((ping, place));
    }
}

fn spawn_dials(mut commands: Commands, mut sectors: ResMut<Assets<SectorMaterial>>) {
    let row = Node {
        position_type: PositionType::Absolute,
        bottom: vh(3),
        width: percent(100),
        justify_content: JustifyContent::Center,
        column_gap: vh(4),
        ..default()
    };
    let row = commands.spawn((row, BesidePanel)).id();
    let abilities = [
        (KeyCode::Digit1, 2.0, [0x2f7bff, 0x6ff3ff]),
        (KeyCode::Digit2, 4.0, [0xff5a2a, 0xffd34d]),
        (KeyCode::Digit3, 7.0, [0x9a4dff, 0xff7ae0]),
    ];
    for (index, (key, cooldown, colors)) in abilities.into_iter().enumerate() {
        commands.spawn((
            Node {
                width: vh(14),
                height: vh(14),
                justify_content: JustifyContent::Center,
                align_items: AlignItems::Center,
                ..default()
            },
            MaterialNode(
                sectors
                    .add(SectorMaterial { ramp: Ramp::even(colors.map(rgb)), ..SectorMaterial::cooldown() }),
            ),
            (Ability { key, cooldown, used_at: 0.0 }, Progress(0.0), ChildOf(row)),
            children![(
                Text::new((index + 1).to_string()),
                TextFont { font_size: FontSize::Vh(4.5), ..default() }
            )],
        ));
    }
}

fn recharge(
    time: Res<Time>,
    keys: Res<ButtonInput<KeyCode>>,
    mut dials: Query<(&mut Ability, &mut Progress)>,
) {
    for (mut ability, mut progress) in &mut dials {
        if progress.0 >= 1.0 && keys.just_pressed(ability.key) {
            ability.used_at = time.elapsed_secs();
        }
        progress.0 = ((time.elapsed_secs() - ability.used_at) / ability.cooldown).min(1.0);
    }
}
