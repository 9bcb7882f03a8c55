//! The interactive noise painting.

mod input;
mod material;
mod presets;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    authoring::FlatEffectPlugin,
    base::{AppExt, Runtime, check_plugin, hex, needs_plugin},
    input::fluid::FlowPlugin,
    kinds::surface::painted,
    settings::{Playback, Ramp, playback},
    version::embed_shaders,
};

/// Adds [`LiquidMaterial`] and [`LiquidBackground`].
pub struct LiquidPlugin;

impl Plugin for LiquidPlugin {
    fn build(&self, app: &mut App) {
        app.add_once(FlowPlugin).add_plugins(FlatEffectPlugin::<LiquidMaterial, LiquidBackground>::default());
        if app.draws() {
            embed_shaders!(app, "liquid.wgsl", "liquid_paint.wgsl", "surface_paint.wgsl");
            app.add_plugins((input::plugin, painted::add_material::<LiquidMaterial>));
        }
    }
}

/// Paints liquid behind everything that this 2D or 3D camera draws.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// # fn spawn(mut commands: Commands) {
/// commands.spawn((Camera3d::default(), LiquidBackground(LiquidMaterial::lava())));
/// # }
/// ```
///
/// Pixels that opaque meshes cover cost nothing. The camera's tonemapping applies.
#[derive(Component, Reflect, Clone, Debug, Default, Deref, DerefMut)]
#[reflect(Component, Default, Clone)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::liquid"]
pub struct LiquidBackground(pub LiquidMaterial);

needs_plugin!(LiquidBackground, "LiquidPlugin");

/// Slowly flowing, marbled colour that the pointer stirs: noise, warped by noise.
///
/// It works as a `MeshMaterial3d`, as a `MeshMaterial2d` with the feature `2d`, as a
/// `MaterialNode` with the feature `ui`, and in a [`LiquidBackground`]. It is unlit, unless `lit`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn spawn(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<LiquidMaterial>>) {
///     let orb = LiquidMaterial { mapping: LiquidMapping::Object, ..LiquidMaterial::potion() };
///     commands.spawn((Mesh3d(meshes.add(Sphere::default())), MeshMaterial3d(materials.add(orb))));
/// }
/// ```
///
/// # Usage notes
///
/// - While `interactive`, a camera, a UI node or a mesh of any shape is given a
///   [`PointerPlane`](crate::PointerPlane) if it has none.
/// - A [`Fluid`](crate::Fluid) on the entity carries it, in place of hovering, pressing and `stir`.
///   That is only for [`LiquidMapping::Uv`].
/// - Entities that share a material react together, and stir by one trail map or fluid.
/// - A [`Progress`](crate::Progress) on the entity holds its time.
#[derive(Asset, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[type_path = "bevy_shaderworks::liquid"]
pub struct LiquidMaterial {
    /// The colour of the depths.
    #[serde(with = "hex")]
    pub low_color: Color,
    /// The colour of the swirls.
    #[serde(with = "hex")]
    pub high_color: Color,
    /// Replaces the two colours, from the depths at 0 to the swirls at 1.
    pub ramp: Option<Ramp>,
    /// Shifts the eddies. Below about 0.9 they sharpen into closed, bright contours.
    #[reflect(@-1.0..=1.0_f32)]
    pub manipulate: f32,
    /// The size of the veins. Lower packs in more.
    #[reflect(@0.1..=20.0_f32)]
    pub veins: f32,
    /// How hard the noise is warped.
    #[reflect(@1.0..=600.0_f32)]
    pub turbulence: f32,
    /// Noise cells across the UV square, or for each unit of the mesh. The picture is the same at any
    /// resolution.
    #[reflect(@0.2..=8.0_f32)]
    pub scale: Vec2,
    /// Slides the noise, in cells.
    #[reflect(@-4.0..=4.0_f32)]
    pub offset: Vec2,
    /// Picks another painting. 0 is the classic one.
    #[reflect(@0.0..=100.0_f32)]
    pub seed: u32,
    /// Multiplies the light that it gives off. Above 1 it blooms on an HDR camera.
    #[reflect(@0.0..=8.0_f32)]
    pub emissive_strength: f32,
    /// From 0 to 1. A background is always opaque.
    #[reflect(@0.0..=1.0_f32)]
    pub opacity: f32,
    /// On a 3D mesh: whether the scene lights and shadows it, and a [`Restyle`](crate::Restyle)
    /// above it draws it in that style.
    pub lit: bool,
    /// While `lit`: the share of its unlit light that it still gives off, as lava does in the dark.
    #[reflect(@0.0..=1.0_f32)]
    pub unlit_share: f32,
    /// While `lit`: from 0, wet, to 1, matte.
    #[reflect(@0.0..=1.0_f32)]
    pub roughness: f32,
    /// Shows more of the painting along a canvas's longer side, where it would otherwise stretch.
    /// `scale` is then across the shorter side. Meshes that share the material may differ in shape.
    pub keep_proportions: bool,
    /// How it moves as its `playback` runs.
    pub motion: LiquidMotion,
    /// How it is laid on a 3D mesh.
    pub mapping: LiquidMapping,
    /// Detail, against cost.
    pub quality: LiquidQuality,
    /// Whether pointers add to `pointer` and `press`, and stir.
    pub interactive: bool,
    /// The warp that hovering gives. A pointer adds where it entered less where it is, in UV, and
    /// that returns to zero after it leaves.
    #[reflect(@-1.0..=1.0_f32)]
    pub pointer: Vec2,
    /// Tightens the veins. Holding a button or finger down adds up to 2.
    #[reflect(@0.0..=3.0_f32)]
    pub press: f32,
    /// How far the pointer's trail drags the liquid along, in UV. Above 0, one of its entities is given a
    /// [`TrailMap`](crate::TrailMap) if none has one. Only for [`LiquidMapping::Uv`].
    #[reflect(@0.0..=0.5_f32)]
    pub stir: f32,
    /// One run of its `motion`.
    #[serde(deserialize_with = "playback::deserialize::<LiquidMaterial, _>")]
    pub playback: Playback,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub response: Runtime<input::Response>,
}

/// How a [`LiquidMaterial`] moves.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::liquid"]
pub enum LiquidMotion {
    /// From calm to tightly wound. The usual playback then unwinds it again.
    #[default]
    Winding,
    /// Streams on for ever: the end of a run is exactly its start. It does not turn back under
    /// [`Repeat::PingPong`](crate::Repeat::PingPong).
    Forward,
}

/// How a [`LiquidMaterial`] is laid on a 3D mesh. Other targets always use UVs.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::liquid"]
pub enum LiquidMapping {
    /// By its UVs. A mesh without them is a window onto liquid that fills the viewport.
    #[default]
    Uv,
    /// By position in its rest pose: no seams and no need of UVs. Where the surface faces between
    /// axes it blends up to three paintings, and costs as much more.
    Object,
}

/// How much fine detail a [`LiquidMaterial`] has. The composition is the same at every level.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::liquid"]
pub enum LiquidQuality {
    /// Soft, and cheap enough for a phone.
    Low,
    /// For small or distant surfaces.
    Medium,
    /// For a full screen.
    #[default]
    High,
    /// All ten octaves of the original, everywhere.
    Full,
}
