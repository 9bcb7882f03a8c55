//! A small 2D fight: tints, flashes, fades and outlines on plain sprites, 2D meshes, text and UI nodes.
//! Press Space to shoot sooner.

mod art;
#[path = "../common/mod.rs"]
mod common;
mod fight;

use art::{Art, Figure};
use bevy::{camera::ScalingMode, prelude::*};
use bevy_shaderworks::prelude::*;
use common::{ExamplePlugin, LeadIn, framing, tuning::Tuning};

/// World units to a texel of the art.
const TEXEL: f32 = 8.0;

#[derive(Component)]
struct Breathes;

fn main() -> AppExit {
    App::new()
        .add_plugins((ExamplePlugin::default(), framing::plugin, ShaderworksPlugins, fight::plugin))
        .insert_resource(LeadIn(1.25))
        .init_resource::<Art>()
        .insert_resource(common::Hint("Press Space to shoot sooner."))
        .add_systems(Startup, (spawn_room, spawn_figures, spawn_ui))
        .add_systems(Update, breathe)
        .tune::<Fade>("Ghost")
        .tune::<Flash>("Chest")
        .tune::<Outlined>("Chest")
        .offer::<Fade>("Ghost")
        .run()
}

/// A place in texels. What is lower is nearer.
fn at(place: Vec2) -> Transform {
    Transform::from_translation((place * TEXEL).extend(100.0 - place.y)).with_scale(Vec3::splat(TEXEL))
}

fn spawn_room(mut commands: Commands, art: Res<Art>) {
    let lens = OrthographicProjection {
        scaling_mode: ScalingMode::AutoMin { min_width: 1280.0, min_height: 720.0 },
        ..OrthographicProjection::default_2d()
    };
    commands.spawn((Camera2d, Projection::from(lens), Transform::from_xyz(0.0, -24.0, 0.0)));
    for (image, height) in [(&art.bricks, 146.0), (&art.flagstones, -142.0)] {
        let image_mode = SpriteImageMode::Tiled { tile_x: true, tile_y: true, stretch_value: 1.0 };
        let tiles =
            Sprite { image_mode, custom_size: Some(vec2(480.0, 288.0)), ..Sprite::from_image(image.clone()) };
        commands.spawn((tiles, Transform::from_xyz(0.0, height * TEXEL, 0.0).with_scale(Vec3::splat(TEXEL))));
    }
}

fn spawn_figures(mut commands: Commands, art: Res<Art>, assets: Res<AssetServer>) {
    commands.spawn((art.sprite(Figure::Wizard), at(vec2(-53.0, -4.0)), Breathes));
    let shine = Flash { playback: Playback { phase: 0.9, ..Playback::looping(2.0) }, ..Flash::shine(1.0) };
    let prize = Outlined {
        width: TEXEL,
        glow: 3.0 * TEXEL,
        pulse: 0.4,
        ..Outlined::pulsing(Color::srgb(1.0, 0.85, 0.3))
    };
    commands.spawn((Name::new("Chest"), art.sprite(Figure::Chest), at(vec2(-8.0, 4.0)), shine, prize));

    let mut haunting = Fade { to: Some(0.45), playback: Playback::ping_pong(2.5), ..default() };
    haunting.apply_preset(Fade { patch_size: 0.4, ..Fade::named("teleport").unwrap_or_default() });
    let ghost = commands
        .spawn((Name::new("Ghost"), art.sprite(Figure::Ghost), at(vec2(56.0, 19.0)), Breathes, haunting))
        .id();

    // A ward of plain 2D meshes, whose beam holds the ghost.
    let crystal = |color: Color, size: Vec2, depth| {
        let mesh = Mesh2d(assets.add(Rhombus::new(size.x, size.y).into()));
        (mesh, MeshMaterial2d(assets.add(ColorMaterial::from(color))), Transform::from_xyz(0.0, 0.0, depth))
    };
    let ward = commands.spawn((
        (Transform::from_xyz(130.0, 220.0, 50.0), Visibility::default()),
        children![
            crystal(Color::srgb(0.15, 0.5, 0.9), vec2(64.0, 110.0), 0.0),
            crystal(Color::srgb(0.5, 0.85, 1.0), vec2(26.0, 110.0), 0.1)
        ],
        Outlined::glowing(Color::srgb(0.4, 0.85, 1.0)),
        Flash { playback: Playback::looping(1.4), ..Flash::new(Color::WHITE.with_alpha(0.7), 1.0) },
    ));
    let ward = ward.id();
    commands.spawn(Beam::lightning(ward, ghost));
}

fn spawn_ui(mut commands: Commands, art: Res<Art>) {
    let label =
        |text: &str, size| (Text::new(text), TextFont { font_size: FontSize::VMin(size), ..default() });
    let panel = Node {
        margin: vmin(3).all(),
        padding: UiRect::axes(vmin(2), vmin(1)),
        column_gap: vmin(1.5),
        align_items: AlignItems::Center,
        border: vmin(0.5).all(),
        border_radius: BorderRadius::all(vmin(2)),
        ..default()
    };
    let look = (
        BackgroundColor(Color::srgb_u8(0x1a, 0x12, 0x28)),
        BorderColor::all(Color::srgb_u8(0xd0, 0x88, 0x28)),
    );
    let coin = (art.icon(Figure::Coin), Node { height: vmin(6.67), ..default() });
    commands.spawn((panel.clone(), look, children![coin, (label("0", 5.0), fight::Purse::default())]));

    let mut wiped_in = Fade::appear(1.0);
    wiped_in.apply_preset(Fade { direction: Vec3::NEG_X, ..Fade::named("wipe").unwrap_or_default() });
    let corner = Node { position_type: PositionType::Absolute, bottom: px(36), ..panel };
    commands.spawn((corner, look, wiped_in, children![label("Space: shoot", 3.0)]));
}

fn breathe(time: Res<Time>, mut figures: Query<&mut Sprite, With<Breathes>>) {
    for mut sprite in &mut figures {
        if let Some(atlas) = &mut sprite.texture_atlas {
            atlas.index = atlas.index / 2 * 2 + (2.5 * time.elapsed_secs()) as usize % 2;
        }
    }
}
