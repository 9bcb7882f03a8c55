//! Trails, beams, fly lines and particles under a 2D camera, sorted among sprites by z.

mod common;

use std::f32::consts::TAU;

use bevy::{
    camera::ScalingMode,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use bevy_shaderworks::prelude::*;
use common::{ExamplePlugin, LeadIn, framing, tuning::Tuning};

/// Two frames of a jellyfish side by side, 12 pixels square. Each letter is a colour.
const SHEET: [&str; 12] = [
    "....aaaa................",
    "..aaaaaaaa......aaaa....",
    ".aaaaaaaaaa...aaaaaaaa..",
    ".aawwaawwaa..aaaaaaaaaa.",
    "aaaw.aaw.aaa.aawwaawwaa.",
    "aaaaaaaaaaaaaaa.waa.waaa",
    "bbbbbbbbbbbbaaaaaaaaaaaa",
    ".c.c.cc.c.c.bbbbbbbbbbbb",
    ".c.c.cc.c.c..c.c.cc.c.c.",
    "..c.c..c.c..c..c.cc.c..c",
    "..c.c..c.c..c.c.c..c.c.c",
    ".c..c..c..c...c......c..",
];

#[derive(Component)]
struct Ship(f32);

fn main() -> AppExit {
    App::new()
        .add_plugins((ExamplePlugin::default(), framing::plugin, ShaderworksPlugins))
        .insert_resource(ClearColor(Color::srgb_u8(0x0c, 0x0c, 0x22)))
        .insert_resource(LeadIn(1.0))
        .add_systems(Startup, (spawn_sky, spawn_effects))
        .add_systems(Update, (fly, swim))
        .tune::<MotionTrail>("Ship")
        .tune::<PictureParticles>("Jellyfish")
        .offer::<MotionTrail>("Ship")
        .run()
}

fn spawn_effects(mut commands: Commands, assets: Res<AssetServer>) {
    let layout = assets.add(TextureAtlasLayout::from_grid(UVec2::splat(12), 2, 1, None, None));
    let jellyfish = PictureParticles {
        atlas: Some(TextureAtlas { layout, index: 0 }),
        size: 230.0,
        density: 36,
        size_by_brightness: 0.0,
        particle_size: 0.95,
        coloring: ParticleColoring::Picture,
        lift: 70.0,
        spread: 2.0,
        drift: 1.0,
        ..PictureParticles::new(assets.add(sprite_sheet()))
    };
    let jellyfish =
        commands.spawn((Name::new("Jellyfish"), jellyfish, Transform::from_xyz(330.0, 130.0, 1.0))).id();

    let hull = Triangle2d::new(vec2(26.0, 0.0), vec2(-8.0, 13.0), vec2(-8.0, -13.0));
    let hull = (Mesh2d(assets.add(hull.into())), MeshMaterial2d(assets.add(ColorMaterial::default())));
    let ship = commands.spawn((Name::new("Ship"), hull.clone(), Ship(0.0), MotionTrail::fire())).id();
    let wingman = commands.spawn((hull, Ship(0.37), MotionTrail::default())).id();
    commands.spawn(Beam::lightning(wingman, jellyfish));
    commands.spawn(Beam::new(vec3(-500.0, 230.0, 3.0), ship));

    // At z = 0, so behind the planet and before the stars.
    let route = FlyPath::catmull_rom([
        vec3(-520.0, -260.0, 0.0),
        vec3(-200.0, -60.0, 0.0),
        vec3(160.0, -230.0, 0.0),
        vec3(480.0, -150.0, 0.0),
    ]);
    commands.spawn(FlyLine {
        dash_spacing: 30.0,
        pace: LinePace::Speed(60.0),
        color: Color::srgb_u8(0x80, 0x88, 0xc8),
        ..FlyLine::dashed(route)
    });
    commands.spawn((
        RingPulse { playback: Playback::looping(1.4), ..RingPulse::once(70.0) },
        Transform::from_xyz(480.0, -150.0, 0.0),
    ));

    let icon = Node { width: vh(13), height: vh(13), margin: UiRect::all(vh(3)), top: vh(81), ..default() };
    let sweep = (
        Node { width: percent(100), ..default() },
        MaterialNode(assets.add(SectorMaterial::icon_cooldown())),
    );
    commands.spawn((icon, BackgroundColor(Color::srgb_u8(0xff, 0x9a, 0x30)), children![sweep]));
}

fn fly(time: Res<Time>, mut ships: Query<(&mut Transform, &Ship)>) {
    let course = |turn: f32| vec2(330.0 * turn.cos() - 150.0, 150.0 * (2.0 * turn).sin() - 20.0);
    for (mut transform, Ship(start)) in &mut ships {
        let turn = (time.elapsed_secs() / 4.5 + start) * TAU;
        transform.translation = course(turn).extend(3.0);
        transform.rotation = Quat::from_rotation_z((course(turn + 0.01) - course(turn)).to_angle());
    }
}

fn swim(time: Res<Time>, mut jellyfish: Single<&mut PictureParticles>) {
    if let Some(atlas) = &mut jellyfish.atlas {
        atlas.index = (2.5 * time.elapsed_secs()) as usize % 2;
    }
}

fn sprite_sheet() -> Image {
    let color = |letter| match letter {
        'a' => [0xf0, 0x60, 0xc8, 255],
        'b' => [0xa0, 0x48, 0xf0, 255],
        'c' => [0x50, 0xd8, 0xf0, 255],
        'w' => [255; 4],
        _ => [0; 4],
    };
    let size = Extent3d { width: 24, height: 12, ..default() };
    let pixels = SHEET.concat().chars().flat_map(color).collect();
    Image::new(size, TextureDimension::D2, pixels, TextureFormat::Rgba8UnormSrgb, default())
}

fn spawn_sky(mut commands: Commands, assets: Res<AssetServer>) {
    let lens = OrthographicProjection {
        scaling_mode: ScalingMode::FixedVertical { viewport_height: 720.0 },
        ..OrthographicProjection::default_2d()
    };
    commands.spawn((Camera2d, Projection::from(lens)));
    for index in 0..160 {
        let place = (vec2(0.754_877_7, 0.569_840_3) * (index * index) as f32 / 7.0).fract() - 0.5;
        let star = Sprite::from_color(
            Color::srgb_u8(0xa0, 0xb0, 0xff).with_alpha(0.15 + 0.15 * (index % 4) as f32),
            Vec2::splat(2.5),
        );
        commands.spawn((star, Transform::from_translation((place * vec2(1600.0, 720.0)).extend(-1.0))));
    }
    let planet = (
        Mesh2d(assets.add(Circle::new(105.0).mesh().resolution(96).into())),
        MeshMaterial2d(assets.add(LiquidMaterial::ocean())),
    );
    commands.spawn((planet, Transform::from_xyz(-170.0, -90.0, 2.0)));
}
