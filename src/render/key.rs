//! What tells one of our pipelines from another.

use core::hash::{BuildHasher, Hash, Hasher};

use bevy::{
    asset::Handle,
    ecs::intern::{Internable, Interned, Interner},
    pbr::MeshPipelineKey,
    platform::hash::FixedHasher,
    render::render_resource::{BlendState, CompareFunction, Face, RenderPipelineDescriptor, TextureFormat},
    shader::{Shader, ShaderDefVal, ShaderRef},
};

use super::splice::{Entry, spliced};
use crate::version::{NO_TONE_CURVE, has_transmission, number_def};

/// The options that a shader is compiled with, collected by chaining. Each distinct set costs a
/// compilation, so keep numbers that a slider changes in the uniform.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ShaderDefs(Vec<ShaderDefVal>);

impl ShaderDefs {
    /// Sets `name` for `#ifdef`, or for WESL's `@if`, if `on`.
    #[must_use]
    pub fn flag(mut self, name: &str, on: bool) -> Self {
        if on {
            self.0.push(name.to_owned().into());
        }
        self
    }

    /// Gives `#{NAME}`, or WESL's `constants::NAME`, a value.
    #[must_use]
    pub fn number(mut self, name: &str, value: u32) -> Self {
        self.0.push(number_def(name, value));
        self
    }

    /// Differs where the defs do.
    pub(crate) fn hashed(&self) -> u64 {
        FixedHasher.hash_one(self)
    }

    /// A double-sided key with these defs.
    pub(crate) fn key(self) -> PipelineKey {
        static KNOWN: Interner<DefList> = Interner::new();
        PipelineKey {
            defs: KNOWN.intern(&DefList(self.0)),
            cull: None,
            depth_bias: 0,
            decal: false,
            writes_depth: false,
            casts_no_shadow: false,
            ground: false,
        }
    }
}

/// Interned, because `ExtendedMaterial` needs a key that is `Copy`.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct DefList(Vec<ShaderDefVal>);

impl Internable for DefList {
    fn leak(&self) -> &'static Self {
        Box::leak(Box::new(Self(self.0.clone())))
    }

    fn ref_eq(&self, other: &Self) -> bool {
        core::ptr::eq(self, other)
    }

    fn ref_hash<H: Hasher>(&self, state: &mut H) {
        core::ptr::hash(self, state);
    }
}

/// Everything about a material that its pipeline depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    pub(crate) defs: Interned<DefList>,
    pub(crate) cull: Option<Face>,
    pub(crate) depth_bias: i32,
    /// Wins against a surface that it lies on.
    pub(crate) decal: bool,
    /// Blends, and still hides what is drawn behind it later.
    pub(crate) writes_depth: bool,
    pub(crate) casts_no_shadow: bool,
    /// Is laid on the scene's depth.
    pub(crate) ground: bool,
}

/// In units of the depth's last bit: clears the rounding between two meshes in one plane.
const DECAL_BIAS: i32 = 256;

impl PipelineKey {
    pub(crate) fn defs(&self) -> &'static [ShaderDefVal] {
        &self.defs.0.0
    }

    pub(crate) fn has_def(&self, name: &str) -> bool {
        self.defs().contains(&name.to_owned().into())
    }

    pub(crate) fn with(self, more: ShaderDefs) -> Self {
        Self { defs: ShaderDefs([self.defs(), &more.0].concat()).key().defs, ..self }
    }

    /// Gives both stages its defs, and nothing else.
    pub(crate) fn add_to(&self, descriptor: &mut RenderPipelineDescriptor) {
        Self::add_defs(descriptor, self.defs().iter().cloned());
    }

    fn add_defs(descriptor: &mut RenderPipelineDescriptor, defs: impl Iterator<Item = ShaderDefVal> + Clone) {
        descriptor.vertex.shader_defs.extend(defs.clone());
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader_defs.extend(defs);
        }
    }

    /// Runs for the main pass, and for prepasses and shadows too. `own_vertex` is the material's
    /// vertex shader, which an `ExtendedMaterial` may have replaced.
    pub(crate) fn apply_3d(
        &self,
        descriptor: &mut RenderPipelineDescriptor,
        mesh_key: MeshPipelineKey,
        own_vertex: ShaderRef,
    ) {
        let has = |name: &str| descriptor.vertex.shader_defs.contains(&name.to_owned().into());
        let (prepass, has_normals) = (has("PREPASS_PIPELINE"), has("VERTEX_NORMALS"));
        let is_own = is_shader(&descriptor.vertex.shader, own_vertex);
        // Another vertex stage writes only what Bevy's does. Glass with nothing to show is solid, as Bevy's is.
        let dropped = ShaderDefs::default()
            .flag("REST_POSE", !is_own)
            .flag("STYLE_VARYINGS", !is_own || !has_normals)
            .flag("GLASS", !has_transmission(mesh_key));
        let added = ShaderDefs::default()
            .flag("TARGET_MESH_3D", true)
            .flag("OWN_VERTEX", is_own)
            .flag("ON_GROUND", self.ground);
        // A prepass that reads no material is the same for every look, and compiles once.
        if !prepass || mesh_key.contains(MeshPipelineKey::MAY_DISCARD) {
            Self::add_defs(
                descriptor,
                self.defs().iter().filter(|def| !dropped.0.contains(def)).chain(&added.0).cloned(),
            );
            // Bevy's own vertex stage of a prepass does not say where a burn's holes are.
            if !is_own && self.has_def("FADES") {
                descriptor.vertex.shader = spliced(&descriptor.vertex.shader, Entry::Vertex);
            }
        }
        self.keep_colors_true(descriptor);
        if self.has_def("COVERS_AND_ADDS") {
            blend_premultiplied(descriptor);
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
        if self.ground {
            depth.depth_compare = Some(CompareFunction::Always);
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
    pub(crate) fn apply_2d(&self, descriptor: &mut RenderPipelineDescriptor, more: ShaderDefs) {
        Self::add_defs(descriptor, self.defs().iter().chain(&more.0).cloned());
        self.keep_colors_true(descriptor);
        blend_premultiplied(descriptor);
    }

    /// Takes the tone curve from a shader with the def `TRUE_COLORS`, and tells it if its target ends at white.
    fn keep_colors_true(&self, descriptor: &mut RenderPipelineDescriptor) {
        let Some(fragment) = descriptor.fragment.as_mut().filter(|_| self.has_def("TRUE_COLORS")) else {
            return;
        };
        fragment
            .shader_defs
            .retain(|def| !matches!(def, ShaderDefVal::Bool(name, _) if name.starts_with("TONEMAP_METHOD_")));
        fragment.shader_defs.push(format!("TONEMAP_METHOD_{}", NO_TONE_CURVE.1).into());
        if fragment.targets.iter().flatten().all(|target| target.format != TextureFormat::Rgba16Float) {
            fragment.shader_defs.push("ENDS_AT_WHITE".into());
        }
    }
}

pub(super) fn is_shader(handle: &Handle<Shader>, shader: ShaderRef) -> bool {
    match shader {
        ShaderRef::Path(path) => handle.path() == Some(&path),
        ShaderRef::Handle(other) => *handle == other,
        ShaderRef::Default => false,
    }
}

fn blend_premultiplied(descriptor: &mut RenderPipelineDescriptor) {
    let targets = descriptor.fragment.iter_mut().flat_map(|fragment| &mut fragment.targets);
    for target in targets.flatten().filter(|target| target.blend.is_some()) {
        target.blend = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    }
}
