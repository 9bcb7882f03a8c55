//! Gradients, sectors, rings and one-shot pulses.

mod gradient;
mod pulse;
mod ring;
mod sector;

use bevy::{
    prelude::*,
    render::render_resource::{AsBindGroup, ShaderType, encase::internal::WriteInto},
    shader::load_shader_library,
};

pub use gradient::{GradientField, GradientForm, GradientMaterial};
pub use pulse::{PulsePlane, RingPulse};
pub use ring::{RingDirection, RingMaterial};
pub use sector::SectorMaterial;

use crate::{
    ramp::Ramp,
    shared::AppExt,
    table::TABLE_IMAGE,
    target::{Blending, Defs, PipelineKey, flat},
};

/// Adds [`GradientMaterial`], [`SectorMaterial`], [`RingMaterial`] and [`RingPulse`].
///
/// Each material fills a mesh's UV square. It works as a `MeshMaterial3d`, as a `MeshMaterial2d`
/// with the feature `2d`, and as a `MaterialNode` with the feature `ui`. It is unlit and
/// double-sided, casts no shadow, and can lie exactly on a floor without z-fighting. On a mesh
/// without UVs it is laid over the viewport.
pub struct PatternsPlugin;

impl Plugin for PatternsPlugin {
    fn build(&self, app: &mut App) {
        flat::add_flat::<GradientMaterial>(app);
        flat::add_moving::<SectorMaterial>(app);
        flat::add_moving::<RingMaterial>(app);
        flat::add_presets::<GradientMaterial>(app);
        flat::add_presets::<SectorMaterial>(app);
        flat::add_presets::<RingMaterial>(app);
        app.add_plugins(pulse::plugin);
        if app.draws() {
            load_shader_library!(app, "gradient.wgsl");
            load_shader_library!(app, "pulse.wgsl");
            load_shader_library!(app, "pulse_2d.wgsl");
            load_shader_library!(app, "pulse_3d.wgsl");
            load_shader_library!(app, "ring.wgsl");
            load_shader_library!(app, "ring_profile.wgsl");
            load_shader_library!(app, "sector.wgsl");
        }
    }
}

#[derive(AsBindGroup)]
pub struct PatternBindings<U: ShaderType + WriteInto> {
    #[uniform(0)]
    uniform: U,
    #[texture(1, sample_type = "float", filterable = false)]
    table: Handle<Image>,
}

impl<U: ShaderType + WriteInto> PatternBindings<U> {
    fn new(uniform: U) -> Self {
        Self { uniform, table: TABLE_IMAGE }
    }
}

fn pattern_key(defs: Defs, ramp: &Ramp, blending: Blending) -> PipelineKey {
    let defs = defs.number("RAMP_STOPS", ramp.stop_count()).flag("ADDITIVE", blending == Blending::Additive);
    PipelineKey { decal: true, ..defs.key() }
}

/// Implements the material traits for a pattern that has a `blending` field.
macro_rules! pattern_material {
    ($material:ty, $shader:literal) => {
        $crate::target::flat::flat_material!($material, $shader);

        impl Material for $material {
            $crate::target::see_through_material!($crate::target::flat::VERTEX_3D, $shader);

            fn alpha_mode(&self) -> AlphaMode {
                self.blending.alpha_mode()
            }
        }
    };
}
use pattern_material;
