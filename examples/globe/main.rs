//! Flights between real cities, as the routes of one entity. Each head is brighter than white so that
//! it blooms, and its arrival sets off a ring where it lands. Point at a route to name it.

mod cities;
#[path = "../common/mod.rs"]
mod common;

use std::f32::consts::{PI, TAU};

use bevy::{
    core_pipeline::tonemapping::Tonemapping,
    mesh::{Indices, PrimitiveTopology},
    picking::pointer::PointerLocation,
    post_process::bloom::Bloom,
    prelude::*,
};
use bevy_shaderworks::{FlyRouteHit, prelude::*};
use cities::CITIES;
use common::{ExamplePlugin, LeadIn, framing, tuning::Tuning};

const ROUTES: usize = 300;
const LAND_DOTS: u32 = 90_000;
const GOLDEN: f32 = 0.618_034;

/// The glow around the globe, which must always face the camera.
#[derive(Component)]
struct Atmosphere;

fn main() -> AppExit {
    App::new()
        .add_plugins((ExamplePlugin::default(), framing::plugin, ShaderworksPlugins))
        .insert_resource(ClearColor(Color::srgb_u8(0x03, 0x05, 0x0d)))
        .insert_resource(LeadIn(0.8))
        .add_systems(Startup, (spawn_globe, spawn_routes).chain())
        .add_systems(Update, (face_camera, name_route))
        .add_observer(land)
        .tune::<FlyRoutes>("Routes")
        .tune::<Bloom>("Camera")
        .tune::<Spin>("Globe")
        .offer::<FlyLine>("Routes")
        .run()
}

fn on_globe(latitude: f32, longitude: f32) -> Vec3 {
    Quat::from_euler(EulerRot::YXZ, longitude.to_radians(), -latitude.to_radians(), 0.0) * Vec3::Z
}

/// A route's key is the number of its pair of cities.
fn cities_of(key: u64) -> [(&'static str, f32, f32); 2] {
    [key as usize % CITIES.len(), key as usize / CITIES.len()].map(|city| CITIES[city])
}

fn spawn_globe(mut commands: Commands, assets: Res<AssetServer>) {
    let eye = on_globe(30.0, -14.0) * 4.9;
    commands.spawn((
        Name::new("Camera"),
        Camera3d::default(),
        Bloom { intensity: 0.22, ..Bloom::NATURAL },
        Tonemapping::AcesFitted,
        Projection::from(PerspectiveProjection { fov: 30_f32.to_radians(), ..default() }),
        Transform::from_translation(eye).looking_at(Vec3::Y * 0.04, Vec3::Y),
    ));
    let globe = commands.spawn((Name::new("Globe"), Spin::new(Vec3::Y * 0.04), Visibility::default())).id();

    let rig = Lighting::Rig(LightRig::new(0.3, [RigLight::directional(eye + Vec3::new(-4.0, 4.0, 0.0))]));
    let style = BlinnPhong { lighting: rig, specular: 0.6, shininess: 12.0, ..default() };
    for (mesh, color) in [
        (Sphere::new(0.997).mesh().uv(128, 64), Color::srgb_u8(0x0d, 0x1f, 0x4a)),
        (land_dots(), Color::srgb_u8(0x8f, 0xbc, 0xff)),
    ] {
        let material = assets.add(BlinnPhongMaterial::new(color, style.clone()));
        commands.spawn((Mesh3d(assets.add(mesh)), MeshMaterial3d(material), ChildOf(globe)));
    }
    let air = Color::srgb_u8(0x3a, 0x86, 0xff);
    let ramp = Ramp::new(
        [
            (0.5, 0.0),
            (0.66, 0.035),
            (0.706, 0.2),
            (0.714, 0.55),
            (0.73, 0.2),
            (0.77, 0.07),
            (0.86, 0.015),
            (1.0, 0.0),
        ]
        .map(|(at, alpha)| (at, air.with_alpha(alpha))),
    );
    let glow = GradientMaterial { ramp, ..GradientMaterial::glow() };
    let card = Mesh3d(assets.add(Rectangle::from_length(2.8).into()));
    commands.spawn((card, MeshMaterial3d(assets.add(glow)), Atmosphere));
}

fn spawn_routes(mut commands: Commands, globe: Single<Entity, With<Spin>>) {
    let colors = [
        Color::srgb_u8(0x40, 0xc8, 0xff),
        Color::srgb_u8(0xff, 0xa6, 0x3d),
        Color::srgb_u8(0x40, 0xc8, 0xff),
        Color::srgb_u8(0xff, 0x5f, 0xa8),
        Color::srgb_u8(0x6e, 0xff, 0xd8),
    ];
    let look = FlyLine {
        tail: 0.3,
        width: LineWidth::Pixels(2.0),
        head_glow: 5.0,
        path_opacity: 0.025,
        ..FlyLine::route(default())
    };
    let mut routes = FlyRoutes { arrivals: true, ..FlyRoutes::new(look) };
    // Every pair in a scrambled order, less those too near or too far to make a good arc.
    let count = CITIES.len().pow(2) as u64;
    let ends = |key| cities_of(key).map(|(_, latitude, longitude)| on_globe(latitude, longitude) * 1.002);
    let pairs = (0..count).map(|pair| pair * 1009 % count).map(|key| (key, ends(key)));
    let good = pairs.filter(|(_, [from, to])| (0.25..1.5).contains(&from.angle_between(*to)));
    for (index, (key, [from, to])) in good.take(ROUTES).enumerate() {
        let route = FlyRoute {
            color: Some(colors[index % colors.len()]),
            duration: Some(3.0 + 3.5 * from.angle_between(to)),
            phase: 1.0 + (index as f32 * GOLDEN).fract(),
            ..FlyRoute::new(FlyPath::great_circle(from, to, 0.13))
        };
        routes.insert(key, route);
    }
    commands.spawn((Name::new("Routes"), routes, ChildOf(*globe)));
    let dashes = FlyLine {
        dash_spacing: 0.05,
        pace: LinePace::Speed(0.15),
        ..FlyLine::dashed(FlyLine::default().path)
    };
    commands.spawn((dashes, Visibility::Hidden, ChildOf(*globe)));
    commands.spawn((
        Text::default(),
        Node { position_type: PositionType::Absolute, ..default() },
        Pickable::IGNORE,
    ));
}

/// A hexagon at each point of a Fibonacci sphere that falls on land.
fn land_dots() -> Mesh {
    let map = image::load_from_memory(include_bytes!("../../assets/pictures/land.png"))
        .expect("the map is a PNG")
        .into_luma8();
    let (mut positions, mut indices) = (Vec::new(), Vec::new());
    for dot in 0..LAND_DOTS {
        let uv = Vec2::new(
            (f64::from(dot) * 0.618_033_988_749_895).fract() as f32,
            (1.0 - (2 * dot + 1) as f32 / LAND_DOTS as f32).acos() / PI,
        );
        if map
            .get_pixel_checked((uv.x * map.width() as f32) as u32, (uv.y * map.height() as f32) as u32)
            .is_some_and(|land| land[0] > 127)
        {
            let turn = Quat::from_rotation_arc(Vec3::Z, on_globe(90.0 - 180.0 * uv.y, 360.0 * uv.x - 180.0));
            indices
                .extend([0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5].map(|corner| positions.len() as u32 + corner));
            positions.extend(
                (0..6)
                    .map(|corner| turn * (Vec2::from_angle(corner as f32 * TAU / 6.0) * 0.0038).extend(1.0)),
            );
        }
    }
    Mesh::new(PrimitiveTopology::TriangleList, default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, positions.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_indices(Indices::U32(indices))
}

/// Stands in front of the globe, at the size that puts its brightest ring on the horizon.
fn face_camera(
    camera: Single<&Transform, With<Camera>>,
    mut air: Single<&mut Transform, (With<Atmosphere>, Without<Camera>)>,
) {
    let distance = camera.translation.length().max(1.05);
    let horizon = (distance - 1.0) / (distance * distance - 1.0).sqrt();
    **air = Transform::from_translation(camera.translation.normalize())
        .looking_at(Vec3::ZERO, camera.up())
        .with_scale(Vec3::splat(horizon));
}

/// Names the route under the pointer, and lays dashes along it.
fn name_route(
    pointers: Query<&PointerLocation>,
    camera: Single<(&Camera, &GlobalTransform), With<Bloom>>,
    routes: Single<(&FlyRoutes, &GlobalTransform)>,
    mut dashes: Single<(&mut FlyLine, &mut Visibility)>,
    mut label: Single<(&mut Text, &mut Node)>,
) {
    let ((routes, place), eye) = (*routes, camera.1.translation());
    // The globe has a radius of 1, and hides what is behind it.
    let is_seen =
        |hit: &FlyRouteHit| Segment3d::new(eye, hit.position).closest_point(Vec3::ZERO).length() > 0.999;
    let found = pointers.iter().filter_map(PointerLocation::location).find_map(|pointer| {
        let hit = routes.near_pointer(place, *camera, pointer.position, 6.0).into_iter().find(is_seen)?;
        Some((hit.key, routes.get(hit.key)?, pointer.position))
    });
    let Some((key, route, pointer)) = found else {
        *dashes.1 = Visibility::Hidden;
        return label.0.clear();
    };
    let [(from, ..), (to, ..)] = cities_of(key);
    label.0.0 = format!("{from} to {to}");
    (label.1.left, label.1.top) = (px(pointer.x + 14.0), px(pointer.y - 28.0));
    *dashes.1 = Visibility::Inherited;
    dashes.0.path = route.path.clone();
}

fn land(
    arrival: On<FlyRouteArrived>,
    mut commands: Commands,
    routes: Query<(&FlyRoutes, &ChildOf)>,
) -> Result {
    let (routes, globe) = routes.get(arrival.entity)?;
    let Some(route) = routes.get(arrival.key) else { return Ok(()) };
    let city = route.path.position(1.0).unwrap_or_default();
    let mut pulse = RingPulse {
        width: 0.22,
        life: Ramp::fade_out(route.color.unwrap_or(routes.look.color).to_linear() * 1.5),
        blending: Blending::Additive,
        ..RingPulse::once(0.05)
    };
    pulse.playback.seek(arrival.late_by.into());
    commands.spawn((
        pulse,
        Transform::from_translation(city).with_rotation(Quat::from_rotation_arc(Vec3::Y, city.normalize())),
        globe.clone(),
    ));
    Ok(())
}
