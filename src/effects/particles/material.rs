//! The private material that draws one picture's particles.

use bevy::{
    asset::uuid_handle,
    prelude::*,
    render::render_resource::{
        AsBindGroup, ShaderType, TextureDimension, TextureFormat, TextureSampleType, TextureUsages,
    },
};

use super::{ParticleColoring, ParticleShape, PictureParticles};
use crate::{
    base::sanitize,
    kinds::shape::ShapeShader,
    render::{Drawable, PipelineKey, ShaderDefs, ShapeTable},
    settings::Blending,
};

/// Bevy's stand-in for a missing texture does not fit an integer binding.
pub(super) const NO_INTEGER_PICTURE: Handle<Image> = uuid_handle!("b7a1c9d2-40e3-4f6a-8d15-73c2e9f0a5b4");
/// Stands for a trail that nothing has painted, so that such pictures can share a material.
pub(super) const UNTOUCHED: Handle<Image> = uuid_handle!("2e6c81f4-9a57-4b3d-a0c2-d48f15b7e963");

/// In the picture's pixels. A particle stands for the mean of a larger cell, which one sample would alias.
const FINEST_CELL: u32 = 4;

/// What the shader must know to read an image.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct PictureForm {
    /// The pixels that are shown.
    pub(super) frame: URect,
    format: TextureFormat,
}

impl PictureForm {
    pub(super) fn of(image: &Image) -> Result<Self, String> {
        let descriptor = &image.texture_descriptor;
        let format =
            image.texture_view_descriptor.as_ref().and_then(|view| view.format).unwrap_or(descriptor.format);
        let readable = matches!(
            format.sample_type(None, None),
            Some(TextureSampleType::Float { .. } | TextureSampleType::Uint)
        );
        if descriptor.dimension != TextureDimension::D2
            || descriptor.size.depth_or_array_layers != 1
            || descriptor.sample_count != 1
        {
            Err("it is not a single 2D image".into())
        } else if !readable || !descriptor.usage.contains(TextureUsages::TEXTURE_BINDING) {
            Err(format!("a shader cannot read it as colours (format {format:?})"))
        } else {
            Ok(Self { frame: URect::from_corners(UVec2::ZERO, image.size().max(UVec2::ONE)), format })
        }
    }

    pub(super) fn cropped(self, frame: URect) -> Result<Self, String> {
        let frame = frame.intersect(self.frame);
        (!frame.is_empty()).then_some(Self { frame, ..self }).ok_or("its atlas frame lies outside it".into())
    }

    /// The value of white, for an integer format. Bevy loads 16-bit grey as one.
    fn integer_white(&self) -> Option<f32> {
        let bits = 8 * self.format.block_copy_size(None)? / u32::from(self.format.components());
        (self.format.sample_type(None, None)? == TextureSampleType::Uint).then(|| (bits as f32).exp2() - 1.0)
    }

    /// Whether the shader reads linear light. Any other picture holds encoded values as they were saved.
    fn is_linear(&self) -> bool {
        use TextureFormat::*;
        self.format.is_srgb()
            || matches!(
                self.format,
                R16Float
                    | Rg16Float
                    | Rgba16Float
                    | R32Float
                    | Rg32Float
                    | Rgba32Float
                    | Rg11b10Ufloat
                    | Rgb9e5Ufloat
                    | Bc6hRgbUfloat
                    | Bc6hRgbFloat
            )
    }

    /// Particles across and down.
    pub(super) fn grid(&self, density: u32) -> UVec2 {
        ((self.shape() * (density - 1) as f32).round().as_uvec2() + 1).max(UVec2::splat(2))
    }

    /// The size over the longer side.
    pub(super) fn shape(&self) -> Vec2 {
        self.frame.size().as_vec2() / self.frame.size().max_element() as f32
    }
}

/// Mirrors `Particles` in particles.wgsl.
#[derive(ShaderType, Clone, PartialEq)]
pub(super) struct ParticlesUniform {
    tint: Vec4,
    pub(super) extent: Vec2,
    grid: UVec2,
    /// The picture's size over the pointer plane's, which is the newer picture's in a transition.
    trail_scale: Vec2,
    diameter: f32,
    size_by_brightness: f32,
    lift: f32,
    spread: f32,
    push: f32,
    drift: f32,
    white: f32,
    is_staged: u32,
    frame_size: Vec2,
}

#[derive(Clone, PartialEq)]
pub(crate) struct ParticleLook {
    bindings: ParticleBindings,
    key: PipelineKey,
}

#[derive(AsBindGroup, Clone, PartialEq)]
pub(crate) struct ParticleBindings {
    #[uniform(0, visibility(vertex))]
    uniform: ParticlesUniform,
    #[texture(1, sample_type = "float", filterable = false)]
    table: Handle<Image>,
    #[texture(2, sample_type = "float", filterable = false)]
    picture: Option<Handle<Image>>,
    #[texture(3, sample_type = "u_int")]
    integer_picture: Handle<Image>,
    #[texture(4)]
    #[sampler(5)]
    trail: Handle<Image>,
    #[texture(6)]
    #[sampler(7)]
    flow: Handle<Image>,
}

/// What moves the particles, beside their settings.
#[derive(Clone, PartialEq)]
pub(super) struct Movers {
    pub(super) trail: Handle<Image>,
    pub(super) flow: Handle<Image>,
    /// Whether `flow` is a fluid's.
    pub(super) is_carried: bool,
    /// Whether a chunk's tag is the address of its `Staging`. If not, it is just its number.
    pub(super) is_staged: bool,
}

impl ParticleLook {
    pub(super) fn new(
        settings: &PictureParticles,
        picture: &Handle<Image>,
        form: PictureForm,
        plane: Vec2,
        movers: &Movers,
    ) -> Self {
        let size = sanitize::length(settings.size);
        let white = form.integer_white();
        let uniform = ParticlesUniform {
            tint: sanitize::linear(settings.tint),
            extent: form.shape() * size,
            grid: form.grid(settings.density),
            trail_scale: (form.shape() * size / plane).map(sanitize::finite),
            diameter: sanitize::within(settings.particle_size, 0.0, 100.0) * size
                / (settings.density - 1) as f32,
            size_by_brightness: sanitize::fraction(settings.size_by_brightness),
            lift: sanitize::finite(settings.lift),
            spread: sanitize::gain(settings.spread),
            push: sanitize::finite(settings.push),
            drift: sanitize::length(settings.drift),
            white: white.unwrap_or(1.0),
            is_staged: movers.is_staged.into(),
            frame_size: form.frame.size().as_vec2(),
        };
        let defs = ShaderDefs::default()
            .flag("ONE_CHANNEL", form.format.components() == 1)
            .flag("TWO_CHANNELS", form.format.components() == 2)
            .flag("FINE_PICTURE", form.frame.size().max_element() > FINEST_CELL * settings.density)
            .flag("INTEGER_PICTURE", white.is_some())
            .flag("LINEAR_PICTURE", form.is_linear())
            .flag("SQUARE", settings.shape == ParticleShape::Square)
            .flag("GREY", settings.coloring == ParticleColoring::Grey)
            .flag("PICTURE_COLORS", settings.coloring == ParticleColoring::Picture)
            .flag("DARK_ON_LIGHT", settings.dark_on_light)
            .flag("PUSH", uniform.push != 0.0)
            .flag("CARRIED", movers.is_carried)
            .flag("DRIFT", uniform.drift != 0.0)
            .flag("ADDITIVE", settings.blending == Blending::Additive);
        Self {
            key: PipelineKey { writes_depth: settings.blending == Blending::Normal, ..defs.key() },
            bindings: ParticleBindings {
                uniform,
                table: ShapeTable::IMAGE,
                picture: white.is_none().then(|| picture.clone()),
                integer_picture: white.map_or(NO_INTEGER_PICTURE, |_| picture.clone()),
                trail: movers.trail.clone(),
                flow: movers.flow.clone(),
            },
        }
    }

    pub(super) fn extent(&self) -> Vec2 {
        self.bindings.uniform.extent
    }

    /// Half the size of a box that holds every particle, wherever it may be moved.
    pub(super) fn reach(&self) -> Vec3 {
        let settings = &self.bindings.uniform;
        // Matches `scattered` in particles.wgsl.
        let cloud = 0.9 * settings.extent.max_element();
        let moved = settings.lift.abs() + settings.push.abs() + 2.0 * settings.drift + settings.diameter;
        (0.5 * settings.extent).extend(0.0) + moved + cloud
    }
}

impl Drawable for ParticleLook {
    type Bindings = ParticleBindings;

    fn bindings(&self) -> ParticleBindings {
        self.bindings.clone()
    }

    fn key(&self) -> PipelineKey {
        self.key
    }
}

// Order-independent transparency skips premultiplied meshes, whose buffer a million discs would overflow.
impl ShapeShader for PictureParticles {
    const NAME: &str = "PictureParticles";
    const SHADER: &str = "effects/particles/particles.wgsl";
    const MATERIAL_PATH: &str = "bevy_shaderworks::particles::material::ParticleMaterial";
    type Look = ParticleLook;
}
