//! What tells one of our pipelines from another.

use std::sync::Arc;

use bevy::{
    pbr::MeshPipelineKey,
    render::render_resource::{CompareFunction, Face, RenderPipelineDescriptor},
    shader::ShaderDefVal,
};

/// Shader defs, collected by chaining.
#[derive(Default)]
pub struct Defs(Vec<ShaderDefVal>);

impl Defs {
    pub(crate) fn flag(mut self, name: &str, on: bool) -> Self {
        if on {
            self.0.push(name.into());
        }
        self
    }

    pub(crate) fn number(mut self, name: &str, value: u32) -> Self {
        self.0.push(ShaderDefVal::UInt(name.into(), value));
        self
    }

    /// A double-sided key with these defs.
    pub(crate) fn key(self) -> PipelineKey {
        PipelineKey { defs: self.0.into(), ..Default::default() }
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    pub(crate) defs: Arc<[ShaderDefVal]>,
    pub(crate) cull: Option<Face>,
    pub(crate) depth_bias: i32,
    /// Wins against a surface that it lies on.
    pub(crate) decal: bool,
    /// Blends, and still hides what is drawn behind it later.
    pub(crate) writes_depth: bool,
    pub(crate) casts_no_shadow: bool,
}

/// In units of the depth's last bit: clears the rounding between two meshes in one plane.
const DECAL_BIAS: i32 = 256;

impl PipelineKey {
    pub(crate) fn add_defs(&self, descriptor: &mut RenderPipelineDescriptor, more: &[ShaderDefVal]) {
        let defs = self.defs.iter().chain(more).cloned();
        descriptor.vertex.shader_defs.extend(defs.clone());
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader_defs.extend(defs);
        }
    }

    /// Runs for the main pass, and for prepasses and shadows too.
    pub(crate) fn apply_3d(&self, descriptor: &mut RenderPipelineDescriptor, mesh_key: MeshPipelineKey) {
        let prepass = descriptor.vertex.shader_defs.contains(&"PREPASS_PIPELINE".into());
        // A prepass that reads no material is the same for every look, and compiles once.
        if !prepass || mesh_key.contains(MeshPipelineKey::MAY_DISCARD) {
            self.add_defs(descriptor, &["TARGET_MESH_3D".into()]);
        }
        if !descriptor.vertex.shader_defs.contains(&"VERTEX_NORMALS".into()) {
            // Vertices without normals cannot be lit, so such a mesh is lit per fragment.
            let stages = descriptor.fragment.iter_mut().map(|fragment| &mut fragment.shader_defs);
            for defs in stages.chain([&mut descriptor.vertex.shader_defs]) {
                defs.retain(|def| *def != "LIGHT_PER_VERTEX".into());
            }
        }
        let inverted = mesh_key.contains(MeshPipelineKey::INVERT_CULLING);
        if let Some(fragment) = &mut descriptor.fragment
            && inverted
        {
            fragment.shader_defs.push("MIRRORED_VIEW".into());
        }
        descriptor.primitive.cull_mode =
            self.cull.map(|face| if (face == Face::Back) == inverted { Face::Front } else { Face::Back });

        let Some(depth) = &mut descriptor.depth_stencil else { return };
        if descriptor.primitive.topology.is_triangles() {
            depth.bias.constant = self.depth_bias;
            if self.decal {
                depth.bias.constant = DECAL_BIAS;
                depth.bias.slope_scale = 1.0;
            }
        }
        if self.writes_depth {
            depth.depth_write_enabled = Some(true);
        }
        // Bevy's prepass has no alpha-to-coverage, and would write solid depth over the holes.
        let by_coverage =
            mesh_key & MeshPipelineKey::BLEND_RESERVED_BITS == MeshPipelineKey::BLEND_ALPHA_TO_COVERAGE;
        if prepass && (self.casts_no_shadow || by_coverage) {
            depth.depth_compare = Some(CompareFunction::Never);
        }
    }

    /// For 2D meshes and UI nodes, whose shaders always give premultiplied colour.
    #[cfg(any(feature = "2d", feature = "ui"))]
    pub(crate) fn apply_2d(&self, descriptor: &mut RenderPipelineDescriptor, more: &[ShaderDefVal]) {
        self.add_defs(descriptor, more);
        let targets = descriptor.fragment.iter_mut().flat_map(|fragment| &mut fragment.targets);
        for target in targets.flatten().filter(|target| target.blend.is_some()) {
            target.blend = Some(bevy::render::render_resource::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        }
    }
}
