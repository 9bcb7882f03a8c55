//! A day of flights, as the routes of one entity on one clock. The timetable is made up. Scrub through it, filter it,
//! point at a flight to name it, or play a file of your own with `--routes`.

mod cities;
#[path = "../common/mod.rs"]
mod common;
mod earth;
mod flights;
mod timetable;

use std::path::PathBuf;

use bevy::{picking::pointer::PointerLocation, post_process::bloom::Bloom, prelude::*};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};
use bevy_shaderworks::prelude::*;
use clap::Parser;
use common::{
    ExamplePlugin, Flags, LeadIn, files, framing,
    tuning::{self, Tuning},
};
use flights::Flight;

const MAX_MEGABYTES: u64 = 128;
/// Each with its greatest length, in kilometres.
const HAULS: [(&str, f32, Color); 3] = [
    ("Short haul", 3000.0, Color::srgb_u8(0x6e, 0xff, 0xd8)),
    ("Medium haul", 6500.0, Color::srgb_u8(0xff, 0xa6, 0x3d)),
    ("Long haul", f32::MAX, Color::srgb_u8(0xff, 0x5f, 0xa8)),
];
const EARTH_RADIUS: f32 = 6371.0;
/// The seconds that the whole timetable takes to play.
const PLAYING_TIME: f64 = 100.0;
/// With more flights, the rings of their landings would hide them.
const MOST_WITH_RINGS: usize = 3000;

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    flags: Flags,
    /// Play this CSV file. Its columns are from_lat, from_lon, to_lat and to_lon, and may be departure, arrival and name
    #[arg(long, value_name = "FILE")]
    routes: Option<PathBuf>,
}

/// A route's key is its place in this list.
#[derive(Resource)]
struct Timetable {
    flights: Vec<Flight>,
    is_made_up: bool,
}

#[derive(Resource, Clone, Default, PartialEq)]
struct Filter {
    hidden_hauls: [bool; 3],
    search: String,
    pointed_at: Option<u64>,
}

#[derive(Component)]
struct Caption;

#[derive(Component)]
struct Tooltip;

fn main() -> AppExit {
    let Arguments { flags, routes } = common::flags::parse();
    let read = |path: &PathBuf| {
        flights::parse(&files::read(path, MAX_MEGABYTES)?)
            .map_err(|cause| format!("{}: {cause}", path.display()))
    };
    let flights = routes
        .as_ref()
        .map_or_else(|| Ok(timetable::made_up()), read)
        .unwrap_or_else(|message| common::fail(message));
    App::new()
        .add_plugins((ExamplePlugin(flags), framing::plugin, ShaderworksPlugins))
        .insert_resource(ClearColor(Color::srgb_u8(0x03, 0x05, 0x0d)))
        .insert_resource(LeadIn(0.8))
        .insert_resource(Timetable { flights, is_made_up: routes.is_none() })
        .init_resource::<Filter>()
        .insert_resource(common::Hint("Point at a flight to name it."))
        .insert_resource(framing::Framing { aspect: 1.0, ..default() })
        .add_systems(Startup, (earth::spawn_globe, spawn_routes, spawn_labels).chain())
        .add_systems(
            Update,
            (earth::face_camera, tell_time, (name_route, filter.run_if(resource_changed::<Filter>)).chain()),
        )
        .add_systems(EguiPrimaryContextPass, controls)
        .add_observer(land)
        .tune::<FlyRoutes>("Routes")
        .tune::<Bloom>("Camera")
        .tune::<Spin>("Globe")
        .offer::<FlyLine>("Routes")
        .run()
}

fn on_globe([latitude, longitude]: [f32; 2]) -> Vec3 {
    Quat::from_euler(EulerRot::YXZ, longitude.to_radians(), -latitude.to_radians(), 0.0) * Vec3::Z
}

fn haul(flight: &Flight) -> usize {
    let length = EARTH_RADIUS * on_globe(flight.ends[0]).angle_between(on_globe(flight.ends[1]));
    HAULS.iter().position(|(_, longest, _)| length < *longest).unwrap_or_default()
}

fn spawn_routes(mut commands: Commands, timetable: Res<Timetable>, globe: Single<Entity, With<Spin>>) {
    let look = FlyLine {
        tail: 0.35,
        width: LineWidth::Pixels(2.0),
        head_glow: 5.0,
        path_opacity: 0.02,
        ..FlyLine::route(default())
    };
    let mut routes =
        FlyRoutes { arrivals: timetable.flights.len() <= MOST_WITH_RINGS, ..FlyRoutes::new(look) };
    for (flight, key) in timetable.flights.iter().zip(0..) {
        let [from, to] = flight.ends.map(|end| on_globe(end) * 1.002);
        // Flights between the same cities keep apart, and those with no times are out of step.
        let chance = (key as f64 * 0.618_034).fract() as f32;
        let route = FlyRoute {
            color: Some(HAULS[haul(flight)].2),
            times: flight.times.clone(),
            phase: 1.0 + chance,
            ..FlyRoute::new(FlyPath::great_circle(from, to, 0.08 + 0.08 * chance))
        };
        routes.insert(key, route);
    }
    if let Some(span) = routes.time_span() {
        let (length, busy_hour) = (span.end - span.start, timetable::MIDNIGHT + 15.0 * 3600.0);
        let time = timetable.is_made_up.then_some(busy_hour);
        routes.clock = RouteClock { time, speed: (length / PLAYING_TIME) as f32, looping: true, ..default() };
    }
    commands.spawn((Name::new("Routes"), routes, ChildOf(*globe)));
    let dashes = FlyLine {
        dash_spacing: 0.05,
        pace: LinePace::Speed(0.15),
        ..FlyLine::dashed(FlyLine::default().path)
    };
    commands.spawn((dashes, Visibility::Hidden, ChildOf(*globe)));
}

fn spawn_labels(mut commands: Commands) {
    let placed = Node { position_type: PositionType::Absolute, ..default() };
    let font = TextFont::from_font_size(15.0);
    commands
        .spawn((
            Caption,
            Text::default(),
            font.clone(),
            Node { left: px(16), top: px(12), ..placed.clone() },
            Pickable::IGNORE,
        ))
        .with_children(|caption| {
            for (name, _, color) in HAULS {
                caption.spawn((TextSpan(format!("\n{name}")), font.clone(), TextColor(color)));
            }
        });
    let backing = BackgroundColor(Color::BLACK.with_alpha(0.85));
    commands.spawn((Tooltip, Text::default(), font, backing, placed, Pickable::IGNORE));
}

fn tell_time(
    routes: Single<&FlyRoutes>,
    timetable: Res<Timetable>,
    mut caption: Single<&mut Text, With<Caption>>,
) {
    let time = routes.clock.time.and_then(|time| jiff::Timestamp::from_second(time as i64).ok());
    // Times of day fall on the first days of 1970.
    let format =
        |time: jiff::Timestamp| if time.as_second() < 200_000 { "\n%H:%M" } else { "\n%d %b %Y, %H:%M UTC" };
    let time = time.map(|time| time.strftime(format(time)).to_string()).unwrap_or_default();
    let kind = if timetable.is_made_up { "made-up flights" } else { "flights" };
    caption.set_if_neq(Text(format!("{} {kind}{time}", timetable.flights.len())));
}

fn filter(filter: Res<Filter>, timetable: Res<Timetable>, mut routes: Single<&mut FlyRoutes>) {
    let search = filter.search.trim().to_lowercase();
    routes.emphasize(|key, route| match () {
        _ if HAULS
            .iter()
            .zip(filter.hidden_hauls)
            .any(|(haul, is_hidden)| is_hidden && route.color == Some(haul.2)) =>
        {
            Emphasis::Hidden
        }
        _ if filter.pointed_at == Some(key) => Emphasis::Raised,
        _ if search.is_empty() || timetable.flights[key as usize].name.to_lowercase().contains(&search) => {
            Emphasis::Normal
        }
        _ => Emphasis::Dimmed,
    });
}

/// Names the route under the pointer, and lays dashes along it.
fn name_route(
    pointers: Query<&PointerLocation>,
    camera: Single<(&Camera, &GlobalTransform), With<Bloom>>,
    routes: Single<(&FlyRoutes, &GlobalTransform)>,
    (timetable, filter): (Res<Timetable>, ResMut<Filter>),
    mut dashes: Single<(&mut FlyLine, &mut Visibility)>,
    mut tooltip: Single<(&mut Text, &mut Node), With<Tooltip>>,
) {
    let (routes, place) = *routes;
    let found = pointers.iter().filter_map(PointerLocation::location).find_map(|pointer| {
        let key = routes.near_pointer(place, *camera, pointer.position, 6.0).first()?.key;
        Some((key, routes.get(key)?, pointer.position))
    });
    filter.map_unchanged(|filter| &mut filter.pointed_at).set_if_neq(found.map(|(key, ..)| key));
    let Some((key, route, pointer)) = found else {
        *dashes.1 = Visibility::Hidden;
        return tooltip.0.clear();
    };
    tooltip.0.0 = timetable.flights[key as usize].name.clone();
    // To the left, where the panel is not.
    let width = camera.0.logical_target_size().unwrap_or_default().x;
    (tooltip.1.right, tooltip.1.top) = (px(width - pointer.x + 10.0), px(pointer.y - 26.0));
    *dashes.1 = Visibility::Inherited;
    dashes.0.path = route.path.clone();
}

fn controls(
    mut contexts: EguiContexts,
    mut routes: Single<&mut FlyRoutes>,
    mut filter: ResMut<Filter>,
) -> Result {
    let mut chosen = filter.clone();
    tuning::controls(&mut contexts, |ui| {
        if let Some(span) = routes.time_span() {
            let clock = &mut routes.clock;
            ui.horizontal(|ui| {
                clock.paused ^= ui.button(if clock.paused { "Play" } else { "Pause" }).clicked();
                if ui.button("Reverse").clicked() {
                    clock.speed = -clock.speed;
                }
            });
            ui.spacing_mut().slider_width = 240.0;
            ui.add(
                egui::Slider::new(clock.time.get_or_insert(span.start), span.start..=span.end)
                    .show_value(false),
            );
        }
        ui.horizontal(|ui| {
            for ((name, ..), is_hidden) in HAULS.iter().zip(&mut chosen.hidden_hauls) {
                *is_hidden ^= ui.checkbox(&mut !*is_hidden, *name).clicked();
            }
        });
        ui.add(egui::TextEdit::singleline(&mut chosen.search).hint_text("Find a city or a name"));
    })?;
    filter.set_if_neq(chosen);
    Ok(())
}

fn land(
    arrival: On<FlyRouteArrived>,
    mut commands: Commands,
    routes: Query<(&FlyRoutes, &ChildOf)>,
) -> Result {
    let (routes, globe) = routes.get(arrival.entity)?;
    let Some(route) = routes.get(arrival.key).filter(|route| route.emphasis != Emphasis::Dimmed) else {
        return Ok(());
    };
    let city = route.path.position(f32::from(!arrival.at_start)).unwrap_or_default();
    let mut pulse = RingPulse {
        width: 0.22,
        life: Ramp::fade_out(route.color.unwrap_or(routes.look.color).to_linear() * 1.5),
        blending: Blending::Additive,
        ..RingPulse::once(0.035)
    };
    pulse.playback.seek(arrival.late_by.into());
    commands.spawn((
        pulse,
        Transform::from_translation(city).with_rotation(Quat::from_rotation_arc(Vec3::Y, city.normalize())),
        globe.clone(),
    ));
    Ok(())
}
