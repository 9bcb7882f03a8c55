//! A radar of 2D meshes, and cooldown dials in the UI. The dials' fill is set from code every frame.
//! A dial is dim until it is ready, and then shines. Press 1, 2 or 3 to use an ability.

mod common;

use std::f32::consts::TAU;

use bevy::{camera::ScalingMode, prelude::*};
use bevy_shaderworks::prelude::*;
use common::{ExamplePlugin, LeadIn, framing, tuning::Tuning};

const RADAR_RADIUS: f32 = 250.0;
const RADAR_CENTER: Vec2 = Vec2::new(0.0, 70.0);
const GREEN: Color = Color::srgb_u8(0x2c, 0xf0, 0x8a);
const DIM: Color = Color::srgb(0.7, 0.7, 0.75);
/// Each contact's bearing in radians, and its range as a share of the radius.
const CONTACTS: [(f32, f32); 6] =
    [(0.5, 0.62), (1.35, 0.4), (2.6, 0.78), (3.7, 0.5), (4.4, 0.85), (5.6, 0.33)];

#[derive(Component)]
struct Ability {
    key: KeyCode,
    cooldown: f32,
    used_at: f32,
    color: Color,
}

fn main() -> AppExit {
    App::new()
        .add_plugins((ExamplePlugin::default(), framing::plugin, ShaderworksPlugins))
        .insert_resource(ClearColor(Color::srgb_u8(0x08, 0x0d, 0x12)))
        .insert_resource(LeadIn(1.5))
        .insert_resource(common::Hint("Press 1, 2 or 3 to use an ability."))
        .add_systems(Startup, (spawn_radar, spawn_dials))
        .add_systems(Update, (ping_contacts, recharge))
        .tune_material::<MeshMaterial2d<SectorMaterial>, _>("Radar")
        .offer::<SectorMaterial>("Radar")
        .run()
}

fn spawn_radar(mut commands: Commands, assets: Res<AssetServer>) {
    let lens = OrthographicProjection {
        scaling_mode: ScalingMode::AutoMin { min_width: 540.0, min_height: 720.0 },
        ..OrthographicProjection::default_2d()
    };
    commands.spawn((Camera2d, Projection::from(lens)));
    let disc = Mesh2d(assets.add(Rectangle::from_length(2.0 * RADAR_RADIUS).into()));
    let layer = |depth| (disc.clone(), Transform::from_translation(RADAR_CENTER.extend(depth)));

    let ramp = Ramp::new([
        (0.0, Color::srgb_u8(0x0c, 0x33, 0x22)),
        (0.985, Color::srgb_u8(0x06, 0x17, 0x0f)),
        (0.985, GREEN),
        (0.997, GREEN),
        (0.997, GREEN.with_alpha(0.0)),
    ]);
    let face = GradientMaterial { ramp, ..GradientMaterial::new(GradientField::Distance, default()) };
    commands.spawn((layer(0.0), MeshMaterial2d(assets.add(face))));

    let rings = RingMaterial {
        width: 0.005,
        softness: 0.0,
        spacing: 0.25,
        life: Ramp::even([Color::WHITE]),
        ramp: Ramp::fade_in(GREEN.with_alpha(0.3)),
        ..RingMaterial::sonar()
    };
    commands.spawn((layer(1.0), MeshMaterial2d(assets.add(rings)), Progress(0.5)));
    commands.spawn((Name::new("Radar"), layer(2.0), MeshMaterial2d(assets.add(SectorMaterial::radar()))));
}

/// A pulse and a blip wherever the beam's leading edge has just passed a contact.
fn ping_contacts(
    mut commands: Commands,
    beam: Single<&MeshMaterial2d<SectorMaterial>>,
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
            life: Ramp::fade_out(Color::srgb_u8(0xb8, 0xff, 0xd8)),
            ..RingPulse::once(34.0)
        };
        commands.spawn((
            RingPulse {
                radius: 20.0,
                width: 6.0,
                softness: 0.3,
                playback: Playback::once(3.0),
                ..ping.clone()
            },
            place.with_scale(Vec3::splat(0.1)),
        ));
        commands.spawn((ping, place));
    }
}

fn spawn_dials(mut commands: Commands, mut sectors: ResMut<Assets<SectorMaterial>>) {
    let row = Node {
        width: percent(100),
        height: percent(100),
        // As tall as the radar's scene, in a narrow window too.
        max_height: vw(140),
        align_self: AlignSelf::Center,
        padding: UiRect::bottom(vmin(3)),
        align_items: AlignItems::End,
        justify_content: JustifyContent::Center,
        column_gap: vmin(4),
        ..default()
    };
    let row = commands.spawn(row).id();
    let abilities = [
        (KeyCode::Digit1, 2.0, [Color::srgb_u8(0x2f, 0x7b, 0xff), Color::srgb_u8(0x6f, 0xf3, 0xff)]),
        (KeyCode::Digit2, 4.0, [Color::srgb_u8(0xff, 0x5a, 0x2a), Color::srgb_u8(0xff, 0xd3, 0x4d)]),
        (KeyCode::Digit3, 7.0, [Color::srgb_u8(0x9a, 0x4d, 0xff), Color::srgb_u8(0xff, 0x7a, 0xe0)]),
    ];
    for (index, (key, cooldown, colors)) in abilities.into_iter().enumerate() {
        commands.spawn((
            Node {
                width: vmin(14),
                height: vmin(14),
                justify_content: JustifyContent::Center,
                align_items: AlignItems::Center,
                ..default()
            },
            MaterialNode(
                sectors.add(SectorMaterial { ramp: Ramp::even(colors), ..SectorMaterial::cooldown() }),
            ),
            (
                Ability { key, cooldown, used_at: 0.0, color: colors[1] },
                Progress(0.0),
                Tint::new(DIM),
                ChildOf(row),
            ),
            children![(
                Text::new((index + 1).to_string()),
                TextFont { font_size: FontSize::VMin(4.5), ..default() }
            )],
        ));
    }
}

fn recharge(
    mut commands: Commands,
    time: Res<Time>,
    keys: Res<ButtonInput<KeyCode>>,
    mut dials: Query<(Entity, &mut Ability, &mut Progress)>,
) {
    for (dial, mut ability, mut progress) in &mut dials {
        let was_ready = progress.0 >= 1.0;
        if keys.just_pressed(ability.key) && was_ready {
            ability.used_at = time.elapsed_secs();
            commands.entity(dial).remove::<Outlined>().insert((Flash::default(), Tint::new(DIM)));
        } else if keys.just_pressed(ability.key) {
            commands.entity(dial).insert(Flash::new(Color::srgb(1.0, 0.15, 0.1), 0.3));
        }
        progress.0 = ((time.elapsed_secs() - ability.used_at) / ability.cooldown).min(1.0);
        if progress.0 >= 1.0 && !was_ready {
            let glow = Outlined { width: 0.0, ..Outlined::glowing(ability.color) };
            commands.entity(dial).remove::<Tint>().insert((Flash::shine(0.6), glow));
        }
    }
}
