//! The longest that a game waits for work which it asks for now and then.

use std::time::Instant;

use bevy::{
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use bevy_shaderworks::prelude::*;

use crate::{
    cases::{ours, scatter},
    resources::{MainWorldTimes, time_main_world},
    side::{SIZE, Side, median},
};

pub fn report() -> Result {
    pick_among_routes()?;
    pair_a_morph()
}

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
