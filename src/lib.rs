#![doc = include_str!("../README.md")]

pub mod authoring;
mod base;
mod effects;
#[cfg(any(doc, doctest))]
pub mod guide;
mod input;
mod kinds;
mod library;
#[cfg(feature = "egui")]
mod panel;
mod props;
mod render;
mod settings;
mod version;

use bevy::app::{PluginGroup, PluginGroupBuilder};

pub use everyday::*;
#[cfg(feature = "egui")]
pub use panel::{PanelFolders, ShownPreset};
// A game is handed these, and seldom needs to name them.
pub use {
    effects::fly_line::FlyRouteHit,
    input::pointer::PlaneHit,
    props::colored_tetrahedron,
    settings::preset::{PresetError, PresetFile},
};

mod everyday {
    #[cfg(feature = "2d")]
    pub use crate::effects::particles::{Shatter, ShatterEnded};
    #[cfg(feature = "egui")]
    pub use crate::panel::{PanelPlugin, PanelSection};
    pub use crate::{
        base::ShaderworksSystems,
        effects::{
            beam::{Beam, BeamPlugin},
            blinn_phong::{BlinnPhong, BlinnPhongMaterial, BlinnPhongPlugin, ShadingRate},
            fluid::{DyeMedium, FluidBackground, FluidMaterial, FluidPlugin},
            fly_line::{
                Crowding, Emphasis, FlyLine, FlyLineArrived, FlyLinePlugin, FlyPath, FlyRoute,
                FlyRouteArrived, FlyRoutes, LineForm, LinePace, RouteClock,
            },
            halftone::{
                DotAnchor, DotDrive, DotLayer, DotScreen, DotShape, DotSize, Halftone, HalftoneMaterial,
                HalftonePlugin, Inks, KeyLight, Plates, PrintFilter, PrintPage, Toning, ToningZone,
            },
            ink_lines::{InkLines, InkLinesPlugin, Pen},
            liquid::{
                LiquidBackground, LiquidMapping, LiquidMaterial, LiquidMotion, LiquidPlugin, LiquidQuality,
            },
            motion_trail::{ClearTrails, MotionTrail, MotionTrailPlugin, ShiftTrails, TrailForm},
            outlines::{Outlined, OutlinesPlugin, XRay, XRayForm},
            overlays::OverlaysPlugin,
            particles::{
                ParticleColoring, ParticleFigure, ParticleShape, ParticlesMorphed, ParticlesPlugin,
                PictureParticles,
            },
            patterns::{
                GradientField, GradientForm, GradientMaterial, PatternsPlugin, PulsePlane, RingDirection,
                RingMaterial, RingPulse, RingPulseEnded, SectorMaterial,
            },
        },
        input::{
            fluid::{Fluid, FluidIdle, FluidImages, FluidQuality, Splash},
            pointer::{PlaneHits, PointerPlane, PointerPlanePlugin, TrailBrush, TrailImages, TrailMap},
        },
        kinds::surface::{
            Falloff, KeepMaterials, LightRig, LightSource, Lighting, LitMaterial, MaterialShades, Restyle,
            Restyled, RigLight, Shade, Style, Surface,
        },
        props::{MotionPlugin, Orbit, Spin, torus_knot},
        render::{
            NotGround, OnGround, SpotInk, WarmUp, WarmedUp,
            overlay::{Fade, FadeEnded, FadeForm, Flash, FlashForm, OverlayMaterialPlugin, Tint},
        },
        settings::{
            BeamEnd, Blending, Clock, LineWidth, Playback, Preset, Progress, Ramp, Repeat,
            preset::UsePreset,
            ramp::{RampSpace, RampStop},
        },
    };
}

/// What a game writes, for `use bevy_shaderworks::prelude::*`. No name is also in Bevy's
/// prelude.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{ShaderworksPlugins, everyday::*};
}

/// Every effect. Add it after `DefaultPlugins`; each member also works alone.
///
/// | Plugin | Adds |
/// |---|---|
/// | [`HalftonePlugin`] | [`HalftoneMaterial`], [`Restyle`] with [`Halftone`], [`PrintPage`], [`PrintFilter`], [`ToningZone`], [`SpotInk`] |
/// | [`InkLinesPlugin`] | [`InkLines`], [`Pen`] |
/// | [`OutlinesPlugin`] | [`Outlined`], [`XRay`] |
/// | [`OverlaysPlugin`] | [`Tint`], [`Flash`], [`Fade`] |
/// | [`BlinnPhongPlugin`] | [`BlinnPhongMaterial`], [`Restyle`] with [`BlinnPhong`] |
/// | [`PatternsPlugin`] | [`GradientMaterial`], [`SectorMaterial`], [`RingMaterial`], [`RingPulse`], [`OnGround`], [`NotGround`] |
/// | [`FlyLinePlugin`] | [`FlyLine`], [`FlyRoutes`] |
/// | [`BeamPlugin`] | [`Beam`] |
/// | [`MotionTrailPlugin`] | [`MotionTrail`] |
/// | [`ParticlesPlugin`] | [`PictureParticles`], and `Shatter` with the feature `2d` |
/// | [`LiquidPlugin`] | [`LiquidMaterial`], [`LiquidBackground`] |
/// | [`FluidPlugin`] | [`Fluid`], [`FluidMaterial`], [`FluidBackground`] |
/// | [`PointerPlanePlugin`] | [`PointerPlane`], [`TrailMap`], [`TrailBrush`] |
/// | [`MotionPlugin`] | [`Spin`], [`Orbit`] |
///
/// Either lit style also adds [`Tint`], [`Flash`], [`Fade`] and [`Shade`], and particles or liquid add [`Fluid`].
/// Without a renderer, as on a server, clocks, events and despawning still run.
pub struct ShaderworksPlugins;

impl PluginGroup for ShaderworksPlugins {
    fn build(self) -> PluginGroupBuilder {
        PluginGroupBuilder::start::<Self>()
            .add(HalftonePlugin)
            .add(InkLinesPlugin)
            .add(OutlinesPlugin)
            .add(OverlaysPlugin)
            .add(BlinnPhongPlugin)
            .add(PatternsPlugin)
            .add(FlyLinePlugin)
            .add(BeamPlugin)
            .add(MotionTrailPlugin)
            .add(ParticlesPlugin)
            .add(LiquidPlugin)
            .add(FluidPlugin)
            .add(PointerPlanePlugin)
            .add(MotionPlugin)
    }
}
