//! Lays markings on whatever is beneath them.

mod depth_copy;
mod markers;

use bevy::{camera::visibility::NoFrustumCulling, prelude::*};
use serde::{Deserialize, Serialize};

pub(crate) use depth_copy::{SCENE_DEPTH, was_replaced};
pub(crate) use markers::{Footprint, OrderMarkers};

use crate::{
    base::{AppExt, Private, check_plugin, find_nearest, needs_plugin, sanitize},
    render::{
        DrawPlugin,
        survey::{SurveyPlugin, track_figures},
    },
    settings::{Preset, preset},
    version::embed_shaders,
};

pub(crate) struct GroundPlugin;

impl Plugin for GroundPlugin {
    fn build(&self, app: &mut App) {
        app.add_once(DrawPlugin).register_type::<NotGround>();
        preset::add_component::<OnGround>(app);
        if app.draws() {
            embed_shaders!(app, "copy_depth.wgsl", "ground.wgsl");
            app.add_once(SurveyPlugin).add_plugins((
                depth_copy::plugin,
                markers::plugin,
                find_nearest::<NotGround>,
                track_figures::<OnGround>,
            ));
        }
    }
}

/// Lays this entity's [`RingPulse`](crate::RingPulse), ring, sector or gradient on whatever is
/// beneath it: hills, stairs or a bridge.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn mark(mut commands: Commands, assets: Res<AssetServer>, at: Vec3) {
///     commands.spawn((RingPulse::once(3.0), OnGround::default(), Transform::from_translation(at)));
///     commands.spawn((
///         Mesh3d(assets.add(Plane3d::new(Vec3::Y, Vec2::splat(4.0)).into())),
///         MeshMaterial3d(assets.add(SectorMaterial::vision_cone())),
///         OnGround::default(),
///     ));
/// }
/// ```
///
/// # Usage notes
///
/// - The mesh gives only its size and facing, and should be a whole rectangle or disc, such as a
///   `Plane3d`. Any [`FlatEffect`](crate::authoring::FlatEffect) that is not `SOLID` works.
/// - It is cast along the mesh's normal onto what is opaque, and onto water: a level, see-through mesh that
///   is at least its size, and not above it. It needs no prepass.
/// - Skinned meshes, what hangs from their joints, and anything under [`NotGround`] are not painted.
/// - Other see-through things are drawn over it. Of two markers the higher is on top, and at one height the
///   smaller.
/// - On WebGL2 under MSAA, a camera that sees a marker draws the scene's depth a second time.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[require(NoFrustumCulling)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::ground"]
pub struct OnGround {
    /// How far above the entity it reaches, in world units. It fades over the last quarter.
    #[reflect(@0.05..=10.0_f32)]
    pub above: f32,
    /// The same, below.
    #[reflect(@0.05..=10.0_f32)]
    pub below: f32,
    /// It has faded away on faces this steep, in degrees. At 180 it covers every face.
    #[reflect(@5.0..=180.0_f32)]
    pub max_slope_degrees: f32,
    /// A marker with a greater one is drawn over this, whatever their heights.
    #[reflect(@-5.0..=5.0_f32)]
    pub order: i32,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

needs_plugin!(OnGround, "PatternsPlugin");

/// Keeps [`OnGround`] markers off this entity and its descendants: a vehicle, a crate, or a character that has
/// no skin.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_shaderworks::ground"]
pub struct NotGround;

impl Default for OnGround {
    fn default() -> Self {
        Self { above: 1.25, below: 3.0, max_slope_degrees: 60.0, order: 0, _private: default() }
    }
}

impl OnGround {
    /// Mirrors `Reach` in ground.wgsl.
    pub(crate) fn texel(&self) -> Vec4 {
        let height = |units| sanitize::within(units, 1.0e-3, 1.0e4);
        let slope = sanitize::within(self.max_slope_degrees, 1.0, 180.0);
        let cosine = |degrees: f32| degrees.to_radians().cos();
        Vec4::new(height(self.above), height(self.below), cosine(slope), cosine(0.75 * slope))
    }
}

impl Preset for OnGround {
    const KIND: &str = "on_ground";

    fn presets() -> Vec<(&'static str, Self)> {
        vec![
            ("terrain", default()),
            ("floor", Self { above: 0.1, below: 0.4, max_slope_degrees: 30.0, ..default() }),
            ("everything", Self { above: 4.0, below: 4.0, max_slope_degrees: 180.0, ..default() }),
        ]
    }
}
