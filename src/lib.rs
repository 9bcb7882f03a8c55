#![doc = include_str!("../README.md")]

mod blinn_phong;
mod dormant;
mod fly_line;
mod halftone;
mod ink_lines;
mod liquid;
mod meshes;
mod motion;
#[cfg(feature = "egui")]
mod panel;
mod particles;
mod patterns;
mod pipelines;
mod playback;
mod pointer;
mod preset;
mod private;
mod ramp;
mod sanitize;
mod shared;
mod surface;
mod table;
mod target;
mod warm_up;

use bevy::app::{PluginGroup, PluginGroupBuilder};

pub use blinn_phong::{BlinnPhong, BlinnPhongMaterial, BlinnPhongPlugin, ShadingRate};
pub use fly_line::{ArcEnd, FlyLine, FlyLineArrived, FlyLinePlugin, FlyPath, LineForm, LinePace, LineWidth};
pub use halftone::{
    DotAnchor, DotDrive, DotLayer, DotScreen, DotShape, DotSize, Halftone, HalftoneMaterial, HalftonePlugin,
    Inks, KeyLight, Plates, PrintFilter, PrintPage, Toning,
};
pub use ink_lines::{InkLines, InkLinesPlugin};
pub use liquid::{LiquidBackground, LiquidMapping, LiquidMaterial, LiquidPlugin, LiquidQuality};
pub use meshes::{colored_tetrahedron, torus_knot};
pub use motion::{MotionPlugin, Orbit, Spin};
#[cfg(feature = "egui")]
pub use panel::{PanelPlugin, PanelSection};
pub use particles::{ParticleColoring, ParticleShape, ParticlesPlugin, PictureParticles};
pub use patterns::{
    GradientField, GradientForm, GradientMaterial, PatternsPlugin, PulsePlane, RingDirection, RingMaterial,
    RingPulse, SectorMaterial,
};
pub use playback::{Clock, Playback, Progress, Repeat};
pub use pointer::{PlaneHit, PlaneHits, PointerPlane, PointerPlanePlugin, TrailBrush, TrailImages, TrailMap};
pub use preset::{Preset, PresetError, PresetFile, UsePreset};
pub use ramp::{Ramp, RampSpace, RampStop};
pub use shared::ShaderworksSystems;
pub use surface::{
    Falloff, KeepMaterials, LightRig, LightSource, Lighting, LitMaterial, Restyle, Restyled, RigLight, Style,
    Surface, Tint,
};
pub use target::Blending;
pub use warm_up::{WarmUp, WarmedUp};

/// Everything, for `use bevy_shaderworks::prelude::*`. No name is also in Bevy's prelude.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::*;
}

/// Every effect. Add it after `DefaultPlugins`; each member also works alone.
///
/// | Plugin | Adds |
/// |---|---|
/// | [`HalftonePlugin`] | [`HalftoneMaterial`], [`Restyle`] with [`Halftone`], [`PrintPage`], [`PrintFilter`] |
/// | [`InkLinesPlugin`] | [`InkLines`] |
/// | [`BlinnPhongPlugin`] | [`BlinnPhongMaterial`], [`Restyle`] with [`BlinnPhong`] |
/// | [`PatternsPlugin`] | [`GradientMaterial`], [`SectorMaterial`], [`RingMaterial`], [`RingPulse`] |
/// | [`FlyLinePlugin`] | [`FlyLine`] |
/// | [`ParticlesPlugin`] | [`PictureParticles`] |
/// | [`LiquidPlugin`] | [`LiquidMaterial`], [`LiquidBackground`] |
/// | [`PointerPlanePlugin`] | [`PointerPlane`], [`TrailMap`], [`TrailBrush`] |
/// | [`MotionPlugin`] | [`Spin`], [`Orbit`] |
///
/// Without a renderer, as on a server, clocks, events and despawning still run.
pub struct ShaderworksPlugins;

impl PluginGroup for ShaderworksPlugins {
    fn build(self) -> PluginGroupBuilder {
        PluginGroupBuilder::start::<Self>()
            .add(HalftonePlugin)
            .add(InkLinesPlugin)
            .add(BlinnPhongPlugin)
            .add(PatternsPlugin)
            .add(FlyLinePlugin)
            .add(ParticlesPlugin)
            .add(LiquidPlugin)
            .add(PointerPlanePlugin)
            .add(MotionPlugin)
    }
}
