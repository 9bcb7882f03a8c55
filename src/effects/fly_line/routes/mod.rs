//! Many fly lines on one entity.

mod book;
mod chunks;
mod clock;
mod outline;
mod pointing;
mod records;
mod timing;

use core::ops::Range;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub use clock::RouteClock;
pub use pointing::FlyRouteHit;
pub use timing::FlyRouteArrived;

use super::{FlyLine, FlyPath};
use crate::{
    base::{AppExt, Private, check_plugin, needs_plugin},
    settings::{LineWidth, preset},
};
use book::RouteBook;

/// From this many routes on, [`Crowding::Auto`] shows their density.
const CROWD: usize = 1000;

pub(super) fn plugin(app: &mut App) {
    app.register_type::<FlyRoutes>().provide::<FlyRoutes>().add_plugins(timing::plugin);
    preset::apply_to_component::<FlyRoutes, FlyLine>(app, |routes| &mut routes.look);
    if app.draws() {
        app.add_plugins(chunks::plugin);
    }
}

/// Any number of fly lines on one entity, for maps and data. They share a look and one batch,
/// and take no CPU time while they fly.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn spawn(mut commands: Commands) {
///     let mut routes = FlyRoutes::new(FlyLine::route(default()));
///     for key in 0..10_000 {
///         let to = Quat::from_rotation_y(key as f32) * Vec3::X * 5.0;
///         routes.insert(key, FlyRoute { phase: key as f32 * 0.618, ..FlyRoute::arc(Vec3::ZERO, to) });
///     }
///     commands.spawn(routes);
/// }
///
/// fn highlight(mut routes: Single<&mut FlyRoutes>) {
///     routes.edit(42, |route| route.color = Some(Color::WHITE));
///     routes.remove(43);
/// }
///
/// fn play_a_timetable(mut commands: Commands) {
///     let mut routes = FlyRoutes::new(FlyLine::route(default()));
///     routes.insert(0, FlyRoute::arc(Vec3::ZERO, Vec3::X).during(1_798_700_400.0..1_798_707_600.0));
///     routes.clock.speed = 600.0;
///     commands.spawn(routes);
/// }
///
/// fn select(mut routes: Single<&mut FlyRoutes>) {
///     routes.emphasize(|key, _| if key == 42 { Emphasis::Raised } else { Emphasis::Dimmed });
/// }
/// ```
///
/// # Usage notes
///
/// - A route on a [`FlyPath::arc`] or a [`FlyPath::great_circle`] takes about 700 bytes. Any other
///   path also keeps its points.
/// - All shapes share a table, which holds 2.7 million arcs, or 690,000 on a device whose textures
///   end at 2,048 pixels. Routes past that wait for room, with a warning.
/// - Changing the pace, form, phase or repeat of `look` rewrites every route. So does each hour of play.
/// - Their colours are not tonemapped, and so match a legend in the UI. An HDR camera tonemaps everything.
/// - Only an [`Emphasis`] sorts routes among themselves. They cannot follow entities, or be drawn as points.
/// - A [`Progress`](crate::Progress) on the entity places every head, and a
///   [`UsePreset<FlyLine>`](crate::UsePreset) sets `look`.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, Clone)]
#[require(Transform, Visibility)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::fly_line::routes"]
pub struct FlyRoutes {
    /// What every route looks like, and the clock that they share, which runs on under a new look. Its
    /// path is not used, and its `despawn` removes each route that has flown once.
    pub look: FlyLine,
    /// Whether to trigger [`FlyRouteArrived`]. This and `despawn` look at every route in each frame.
    pub arrivals: bool,
    /// The time of the routes that have `times`.
    pub clock: RouteClock,
    /// How routes that overlap are drawn.
    pub crowding: Crowding,
    /// The radius of a globe round the entity's origin, behind which [`Self::near_pointer`] finds nothing. With
    /// `None` it is that of the lowest end of a [`FlyPath::great_circle`], if there is one.
    pub globe_radius: Option<f32>,
    #[doc(hidden)]
    pub routes: RouteBook,
}

needs_plugin!(FlyRoutes, "FlyLinePlugin");

/// How [`FlyRoutes`] are drawn where they overlap.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::fly_line::routes"]
pub enum Crowding {
    /// `Density` from 1,000 routes on, hidden ones included, and `Overlap` below that.
    #[default]
    Auto,
    /// Each is blended over the last, as single lines are.
    Overlap,
    /// A pixel has the mean colour of the routes on it, and is as strong as they are many: faint for one in a crowd, full
    /// where they are thick, and towards white at hubs. The scale follows what is in view, so where few overlap each is full.
    Density,
}

/// How much one of [`FlyRoutes`] stands out, for filters and selection. It flies on unseen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Emphasis {
    /// Not drawn, and never found by the pointer.
    Hidden,
    /// Faint, and beneath the others.
    Dimmed,
    /// As its look says.
    #[default]
    Normal,
    /// Painted over the others, in its full colour.
    Raised,
}

/// One line of [`FlyRoutes`]. What is `None` comes from their look.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FlyRoute {
    /// Where it flies, in the entity's own space.
    pub path: FlyPath,
    /// Multiplies the look's ramp.
    pub color: Option<Color>,
    /// Its width at the head.
    pub width: Option<LineWidth>,
    /// The seconds that one flight takes.
    pub duration: Option<f32>,
    /// How far into a flight it starts. From 1 on, the tail of an earlier flight is there too.
    pub phase: f32,
    /// Its departure and arrival, on the [`RouteClock`]. It then flies once, and shows only while it or its tail is under
    /// way. `duration`, `phase` and the look's pace and easing do not apply.
    pub times: Option<Range<f64>>,
    /// Hides it, dims it or brings it to the top.
    pub emphasis: Emphasis,
    #[doc(hidden)]
    pub _private: Private,
}

impl FlyRoute {
    /// Along any path.
    pub fn new(path: FlyPath) -> Self {
        Self { path, ..default() }
    }

    /// On the same curve as [`FlyLine::arc`].
    pub fn arc(from: Vec3, to: Vec3) -> Self {
        Self::new(FlyPath::arc(from, to, FlyLine::ARC_HEIGHT))
    }

    /// Straight from point to point, each reached at its own time on the [`RouteClock`]. It waits at a point that
    /// comes twice. There may be 4,096, and their times must not go backwards.
    pub fn trip(points: impl IntoIterator<Item = (Vec3, f64)>) -> Self {
        let (path, times) = FlyPath::timed(points);
        Self { times, ..Self::new(path) }
    }

    /// With this departure and arrival.
    pub fn during(self, times: Range<f64>) -> Self {
        Self { times: Some(times), ..self }
    }

    fn has_sound_times(&self) -> bool {
        self.times
            .as_ref()
            .is_none_or(|times| (0.0..f64::from(f32::MAX)).contains(&(times.end - times.start)))
    }
}

impl Default for FlyRoutes {
    fn default() -> Self {
        Self::new(FlyLine::ribbon())
    }
}

impl FlyRoutes {
    /// No routes yet, with this look.
    pub fn new(look: FlyLine) -> Self {
        Self {
            look,
            arrivals: false,
            clock: default(),
            crowding: default(),
            globe_radius: None,
            routes: default(),
        }
    }

    /// Adds a route, which sets off now unless it has `times`. Returns the one that had this key.
    pub fn insert(&mut self, key: u64, route: FlyRoute) -> Option<FlyRoute> {
        self.routes.lend_clock(&mut self.look);
        self.routes.insert(key, route, &self.look)
    }

    /// Changes a route, whose comet keeps its place. `None` if no route has this key.
    pub fn edit<T>(&mut self, key: u64, edit: impl FnOnce(&mut FlyRoute) -> T) -> Option<T> {
        self.routes.lend_clock(&mut self.look);
        self.routes.edit(key, edit, &self.look)
    }

    /// Hides, dims or raises one route. False if none has this key.
    pub fn set_emphasis(&mut self, key: u64, emphasis: Emphasis) -> bool {
        self.edit(key, |route| route.emphasis = emphasis).is_some()
    }

    /// Chooses the emphasis of every route. Only those that change are sent to the GPU again.
    pub fn emphasize(&mut self, choose: impl FnMut(u64, &FlyRoute) -> Emphasis) {
        self.routes.emphasize(choose);
    }

    /// From the first departure to the last arrival, as for a scrub bar. `None` if no route has `times`.
    pub fn time_span(&self) -> Option<Range<f64>> {
        self.routes.span()
    }

    /// Takes a route out.
    pub fn remove(&mut self, key: u64) -> Option<FlyRoute> {
        self.routes.remove(key)
    }

    /// Takes every route out, and frees their memory.
    pub fn clear(&mut self) {
        self.routes = default();
    }

    /// The route with this key.
    pub fn get(&self, key: u64) -> Option<&FlyRoute> {
        self.routes.get(key).map(|entry| &entry.route)
    }

    /// Every key and route, in no particular order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u64, &FlyRoute)> {
        self.routes.iter().map(|(key, entry)| (key, &entry.route))
    }

    /// How many routes there are.
    pub fn len(&self) -> usize {
        self.iter().len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn shows_density(&self) -> bool {
        self.crowding == Crowding::Density || self.crowding == Crowding::Auto && self.len() >= CROWD
    }
}

impl Extend<(u64, FlyRoute)> for FlyRoutes {
    fn extend<I: IntoIterator<Item = (u64, FlyRoute)>>(&mut self, routes: I) {
        routes.into_iter().for_each(|(key, route)| _ = self.insert(key, route));
    }
}

impl FromIterator<(u64, FlyRoute)> for FlyRoutes {
    fn from_iter<I: IntoIterator<Item = (u64, FlyRoute)>>(routes: I) -> Self {
        let mut all = Self::default();
        all.extend(routes);
        all
    }
}
