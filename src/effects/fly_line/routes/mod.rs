//! Many fly lines on one entity.

mod book;
mod chunks;
mod pointing;
mod records;
mod timing;

use bevy::prelude::*;

pub use pointing::FlyRouteHit;
pub use timing::FlyRouteArrived;

use super::{FlyLine, FlyPath};
use crate::{
    base::{AppExt, Private, check_plugin, needs_plugin},
    settings::{LineWidth, preset},
};
use book::RouteBook;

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
/// ```
///
/// # Usage notes
///
/// - A route on a [`FlyPath::arc`] or a [`FlyPath::great_circle`] takes about 400 bytes. Any other
///   path also keeps its points.
/// - All shapes share a table, which holds 3.3 million arcs, or 800,000 on a device whose textures
///   end at 2,048 pixels. Routes past that wait for room, with a warning.
/// - Changing the pace, form, phase or repeat of `look` rewrites every route. So does each hour of play.
/// - Routes are not sorted among themselves. They cannot follow entities, or be drawn as points.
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
    #[doc(hidden)]
    pub routes: RouteBook,
}

needs_plugin!(FlyRoutes, "FlyLinePlugin");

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
}

impl Default for FlyRoutes {
    fn default() -> Self {
        Self::new(FlyLine::ribbon())
    }
}

impl FlyRoutes {
    /// No routes yet, with this look.
    pub fn new(look: FlyLine) -> Self {
        Self { look, arrivals: false, routes: default() }
    }

    /// Adds a route, which sets off now. Returns the one that had this key.
    pub fn insert(&mut self, key: u64, route: FlyRoute) -> Option<FlyRoute> {
        self.routes.lend_clock(&mut self.look);
        self.routes.insert(key, route, &self.look)
    }

    /// Changes a route, whose comet keeps its place. `None` if no route has this key.
    pub fn edit<T>(&mut self, key: u64, edit: impl FnOnce(&mut FlyRoute) -> T) -> Option<T> {
        self.routes.lend_clock(&mut self.look);
        self.routes.edit(key, edit, &self.look)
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
