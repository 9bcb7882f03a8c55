//! What a game pays for work that it asks for now and then.

use std::time::Instant;

use bevy::{
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use bevy_shaderworks::prelude::*;

use crate::{
    cases::{in_view, ours, scatter, shrink_view},
    resources::{MainWorldTimes, megabytes, time_main_world},
    side::{SIZE, Side, median},
};

pub const STALLS: [(&str, fn() -> Result); 4] = [
    ("pick_100k", pick_among_routes),
    ("morph_250k", pair_a_morph),
    ("markers_2k", compare_markers),
    ("variant_churn", compare_churn),
];

/// Flights all over a globe that fills the view.
fn pick_among_routes() -> Result {
    let mut side = Side::empty(ours(|_, _| {}))?;
    let place = |at: Vec2| {
        Quat::from_euler(EulerRot::YXZ, 6.3 * at.x, (2.0 * at.y - 1.0).asin(), 0.0) * Vec3::Z * 4.5
    };
    let route =
        |random: Vec4| FlyRoute::new(FlyPath::great_circle(place(random.xy()), place(random.zw()), 0.1));
    let routes: FlyRoutes = (0..100_000).map(|index| (index as u64, route(scatter(index)))).collect();
    let world = side.app.world_mut();
    let camera = world.query::<(&Camera, &GlobalTransform)>().single(world)?;
    let pick = |index| {
        let (pointer, start) = (SIZE.as_vec2() / 2.0 + 400.0 * (scatter(index).xy() - 0.5), Instant::now());
        let found = routes.near_pointer(&default(), camera, pointer, 6.0).len();
        (start.elapsed().as_secs_f64() * 1000.0, found as f64)
    };
    let (times, found): (Vec<_>, Vec<_>) = (0..50).map(pick).unzip();
    let longest = times.iter().copied().fold(0.0, f64::max);
    println!("pick_100k median_ms={:.1} longest_ms={longest:.1} found={}", median(times), median(found));
    Ok(())
}

/// Between two pictures of 500 × 500 particles. They are hidden, so that the driver leaves the cores alone.
fn pair_a_morph() -> Result {
    let mut side = Side::empty(ours(|_, _| {}))?;
    let world = side.app.world_mut();
    let [first, second] = [[255; 4], [255, 0, 0, 255]].map(|color| {
        let size = Extent3d { width: 1024, height: 1024, ..default() };
        world.add_asset(Image::new_fill(
            size,
            TextureDimension::D2,
            &color,
            TextureFormat::Rgba8UnormSrgb,
            default(),
        ))
    });
    let entity = world
        .spawn((PictureParticles { density: 500, ..PictureParticles::of(first) }, Visibility::Hidden))
        .id();
    (0..5).try_for_each(|_| side.frame().map(drop))?;

    time_main_world(&mut side.app);
    let start = Instant::now();
    side.app.world_mut().get_mut::<PictureParticles>(entity).ok_or("it is gone")?.morph_to(second);
    while side.app.world().get::<PictureParticles>(entity).is_some_and(PictureParticles::is_preparing) {
        side.frame()?;
    }
    let longest = side.app.world().resource::<MainWorldTimes>().1.iter().copied().fold(0.0, f64::max);
    println!("morph_250k ready_after_ms={} longest_main_world_ms={longest:.1}", start.elapsed().as_millis());
    Ok(())
}

/// The longest frame and the usual one, in milliseconds, as 2,000 quads appear with a material each. Their shader is
/// compiled already.
fn spawn_markers<M: Material>(more: impl Bundle + Clone, material: impl Fn(f32) -> M) -> Result<[f64; 2]> {
    let mut side = Side::new(ours(|world, _| shrink_view(world)), 1.0)?;
    let quad = Mesh3d(side.app.world_mut().add_asset(Rectangle::from_length(0.05)));
    let mut frames = Vec::new();
    for count in [1, 2000] {
        let world = side.app.world_mut();
        for random in (0..count).map(scatter) {
            let material = MeshMaterial3d::<M>(world.add_asset(material(random.z)));
            world.spawn((
                quad.clone(),
                material,
                Transform::from_translation(in_view(random.xy())),
                more.clone(),
            ));
        }
        frames = (0..8).map(|_| side.frame()).collect::<Result<_>>()?;
    }
    Ok([frames.iter().copied().fold(0.0, f64::max), median(frames)])
}

fn compare_markers() -> Result {
    let color = |share: f32| Color::hsla(360.0 * share, 0.7, 0.6, 0.5);
    let ring = |share| RingMaterial { ramp: Ramp::even([color(share)]), ..default() };
    let [standard, standard_later] = spawn_markers((), |share| StandardMaterial::from(color(share)))?;
    for (name, [longest, later]) in [
        ("markers_2k", spawn_markers((), ring)?),
        ("markers_2k_on_ground", spawn_markers(OnGround::default(), ring)?),
    ] {
        print!("{name} ratio={:.2} longest_ms={longest:.0} standard_ms={standard:.0}", longest / standard);
        println!(" later_ms={later:.0} standard_later_ms={standard_later:.0}");
    }
    Ok(())
}

/// What memory grows by in 400 frames, in each of which 100 meshes with new materials replace the last.
fn churn(style: impl Bundle + Clone) -> Result<f64> {
    let mut side = Side::new(ours(|world, _| shrink_view(world)), 1.0)?;
    let quad = Mesh3d(side.app.world_mut().add_asset(Rectangle::from_length(0.05)));
    let (mut living, mut before) = (std::collections::VecDeque::new(), 0.0);
    for frame in 0..500 {
        let world = side.app.world_mut();
        for _ in 0..100 {
            let material = MeshMaterial3d::<StandardMaterial>(world.add_asset(Color::WHITE));
            living.push_back(world.spawn((quad.clone(), material, style.clone())).id());
        }
        // Each is edited once it has been on screen.
        living.iter().rev().skip(200).for_each(|mesh| _ = world.entity_mut(*mesh).insert(style.clone()));
        living.drain(..living.len().saturating_sub(300)).for_each(|mesh| _ = world.despawn(mesh));
        side.frame()?;
        if frame == 100 {
            before = megabytes(&side);
        }
    }
    Ok(megabytes(&side) - before)
}

fn compare_churn() -> Result {
    let (ours, plain) = (churn(Restyle(Halftone::comic()))?, churn(())?);
    println!("variant_churn grown_mb={ours:.2} unstyled_mb={plain:.2}");
    Ok(())
}
