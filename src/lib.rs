#![doc = include_str!("../README.md")]

pub mod authoring;
mod base;
mod beam;
mod blinn_phong;
mod draw;
mod dye;
mod flat;
mod fluid;
mod fly_line;
mod ground;
#[cfg(any(doc, doctest))]
pub mod guide;
mod halftone;
mod ink_lines;
mod library;
mod liquid;
mod motion_trail;
#[cfg(feature = "egui")]
mod panel;
mod particles;
mod patterns;
mod playback;
mod pointer;
mod preset;
mod props;
mod ramp;
mod surface;
mod table;
mod version;

use bevy::app::{PluginGroup, PluginGroupBuilder};

pub use everyday::*;

mod everyday {
    #[cfg(feature = "egui")]
    pub use crate::panel::{PanelPlugin, PanelSection};
    pub use crate::{
        base::ShaderworksSystems,
        beam::{Beam, BeamEnd, BeamPlugin},
        blinn_phong::{BlinnPhong, BlinnPhongMaterial, BlinnPhongPlugin, ShadingRate},
        draw::{Blending, LineWidth, WarmUp, WarmedUp},
        dye::{DyeMedium, FluidBackground, FluidMaterial, FluidPlugin},
        fluid::{Fluid, FluidIdle, FluidImages, FluidQuality, Splash},
        fly_line::{
            ArcEnd, FlyLine, FlyLineArrived, FlyLinePlugin, FlyPath, FlyRoute, FlyRouteArrived, FlyRouteHit,
            FlyRoutes, LineForm, LinePace,
        },
        ground::OnGround,
        halftone::{
            DotAnchor, DotDrive, DotLayer, DotScreen, DotShape, DotSize, Halftone, HalftoneMaterial,
            HalftonePlugin, Inks, KeyLight, Plates, PrintFilter, PrintPage, Toning,
        },
        ink_lines::{InkLines, InkLinesPlugin},
        liquid::{
            LiquidBackground, LiquidMapping, LiquidMaterial, LiquidMotion, LiquidPlugin, LiquidQuality,
        },
        motion_trail::{MotionTrail, MotionTrailPlugin, TrailForm},
        particles::{ParticleColoring, ParticleShape, ParticlesPlugin, PictureParticles},
        patterns::{
            GradientField, GradientForm, GradientMaterial, PatternsPlugin, PulsePlane, RingDirection,
            RingMaterial, RingPulse, RingPulseEnded, SectorMaterial,
        },
        playback::{Clock, Playback, Progress, Repeat},
        pointer::{PlaneHit, PlaneHits, PointerPlane, PointerPlanePlugin, TrailBrush, TrailImages, TrailMap},
        preset::{Preset, PresetError, PresetFile, UsePreset},
        props::{MotionPlugin, Orbit, Spin, colored_tetrahedron, torus_knot},
        ramp::{Ramp, RampSpace, RampStop},
        surface::{
            Fade, FadeEnded, FadeForm, Falloff, Flash, KeepMaterials, LightRig, LightSource, Lighting,
            LitMaterial, Restyle, Restyled, RigLight, Style, Surface, Tint,
        },
    };
}

/// Everything but [`authoring`], for `use bevy_shaderworks::prelude::*`. No name is also in Bevy's
/// prelude.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{ShaderworksPlugins, everyday::*};
}

/// Every effect. Add it after `DefaultPlugins`; each member also works alone.
///
/// | Plugin | Adds |
/// |---|---|
/// | [`HalftonePlugin`] | [`HalftoneMaterial`], [`Restyle`] with [`Halftone`], [`PrintPage`], [`PrintFilter`] |
/// | [`InkLinesPlugin`] | [`InkLines`] |
/// | [`BlinnPhongPlugin`] | [`BlinnPhongMaterial`], [`Restyle`] with [`BlinnPhong`] |
/// | [`PatternsPlugin`] | [`GradientMaterial`], [`SectorMaterial`], [`RingMaterial`], [`RingPulse`], [`OnGround`] |
/// | [`FlyLinePlugin`] | [`FlyLine`], [`FlyRoutes`] |
/// | [`BeamPlugin`] | [`Beam`] |
/// | [`MotionTrailPlugin`] | [`MotionTrail`] |
/// | [`ParticlesPlugin`] | [`PictureParticles`] |
/// | [`LiquidPlugin`] | [`LiquidMaterial`], [`LiquidBackground`] |
/// | [`FluidPlugin`] | [`Fluid`], [`FluidMaterial`], [`FluidBackground`] |
/// | [`PointerPlanePlugin`] | [`PointerPlane`], [`TrailMap`], [`TrailBrush`] |
/// | [`MotionPlugin`] | [`Spin`], [`Orbit`] |
///
/// Either lit style also adds [`Tint`], [`Flash`] and [`Fade`], and particles or liquid add [`Fluid`].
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
            .add(BeamPlugin)
            .add(MotionTrailPlugin)
            .add(ParticlesPlugin)
            .add(LiquidPlugin)
            .add(FluidPlugin)
            .add(PointerPlanePlugin)
            .add(MotionPlugin)
    }
}
