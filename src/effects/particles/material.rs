//! The private material that draws one figure's particles.

use bevy::{
    asset::uuid_handle,
    camera::primitives::Aabb,
    prelude::*,
    render::render_resource::{AsBindGroup, ShaderType},
};

use super::{
    ParticleColoring, ParticleShape, PictureParticles,
    cloud::{Cloud, Course},
    picture::{Grid, PictureForm},
};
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

/// Mirrors `Particles` in places.wgsl.
#[derive(ShaderType, Clone, Default, PartialEq)]
pub(super) struct ParticlesUniform {
    tint: Vec4,
    extent: Vec2,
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
    /// A grid's steps, and then 1 for each axis along which its picture is mirrored.
    steps_and_flips: Vec4,
    /// The cells of the grids that a cloud leaves and reaches, over `extent`.
    cells: Vec4,
    center: Vec2,
    /// A cloud's stagger and swirl, or a burst's reach and fall.
    motion: Vec2,
    inset: f32,
}

/// Where a sheet's particles come from.
#[derive(Clone, PartialEq)]
pub(super) enum Content {
    Picture {
        image: Handle<Image>,
        form: PictureForm,
        /// Its particles are then not sized by their brightness.
        is_text: bool,
        burst: Option<Burst>,
    },
    Cloud(Cloud),
}

/// How a sprite lies, and how its pixels fly apart.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Burst {
    pub(super) place: Rect,
    pub(super) flips: BVec2,
    pub(super) reach: f32,
    pub(super) fall: f32,
}

impl Content {
    pub(super) fn image(&self) -> &Handle<Image> {
        match self {
            Self::Picture { image, .. } | Self::Cloud(Cloud { image, .. }) => image,
        }
    }

    /// The pieces of a sprite tile it, however many texels each has.
    fn grid(&self, form: &PictureForm, settings: &PictureParticles) -> Grid {
        let grid = form.grid(settings);
        Grid {
            is_per_texel: grid.is_per_texel || matches!(self, Self::Picture { burst: Some(_), .. }),
            ..grid
        }
    }

    pub(super) fn count(&self, settings: &PictureParticles) -> u32 {
        match self {
            Self::Picture { form, .. } => self.grid(form, settings).count.element_product(),
            Self::Cloud(cloud) => cloud.facts.count,
        }
    }

    /// Its width and height at rest, over its longest side.
    pub(super) fn shape(&self) -> Vec2 {
        match self {
            Self::Picture { form, .. } => form.shape(),
            Self::Cloud(cloud) => cloud.facts.goal.shape.xy(),
        }
    }
}

#[derive(Clone, PartialEq)]
pub(crate) struct ParticleLook {
    bindings: ParticleBindings,
    key: PipelineKey,
    /// Half the size of a box round the particles at rest, and of one that holds them wherever they are moved.
    half_sizes: [Vec3; 2],
}

#[derive(AsBindGroup, Clone, PartialEq)]
pub(crate) struct ParticleBindings {
    #[uniform(0, visibility(vertex))]
    uniform: ParticlesUniform,
    #[texture(1, sample_type = "float", filterable = false)]
    table: Handle<Image>,
    // A fragment stage has no room for them on a camera with many features.
    #[texture(2, sample_type = "float", filterable = false, visibility(vertex))]
    picture: Option<Handle<Image>>,
    #[texture(3, sample_type = "u_int", visibility(vertex))]
    integer_picture: Handle<Image>,
    #[texture(4, visibility(vertex))]
    #[sampler(5, visibility(vertex))]
    trail: Handle<Image>,
    #[texture(6, visibility(vertex))]
    #[sampler(7, visibility(vertex))]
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
    pub(super) fn new(settings: &PictureParticles, content: &Content, plane: Vec2, movers: &Movers) -> Self {
        let size = sanitize::length(settings.size);
        let mut uniform = ParticlesUniform {
            tint: sanitize::linear(settings.tint),
            diameter: sanitize::within(settings.particle_size, 0.0, 100.0) * size,
            size_by_brightness: sanitize::fraction(settings.size_by_brightness),
            lift: sanitize::finite(settings.lift),
            spread: sanitize::gain(settings.spread),
            push: sanitize::finite(settings.push),
            drift: sanitize::length(settings.drift),
            is_staged: movers.is_staged.into(),
            ..default()
        };
        // Matches `scattered` in places.wgsl.
        let mut range = 0.9 * size;
        let (defs, is_per_texel, is_integer, is_solid, at_rest) = match content {
            Content::Picture { form, is_text, burst, .. } => {
                let grid = content.grid(form, settings);
                let flips = burst.map_or(Vec2::ZERO, |burst| burst.flips.into());
                uniform.extent = burst.map_or(form.shape() * size, |burst| burst.place.size());
                (uniform.grid, uniform.inset) = (grid.count, grid.inset());
                uniform.steps_and_flips = grid.steps().extend(flips.x).extend(flips.y);
                uniform.diameter /= grid.steps().max_element();
                uniform.size_by_brightness *= f32::from(!is_text);
                uniform.white = form.integer_white().unwrap_or(1.0);
                uniform.frame_size = form.frame.size().as_vec2();
                if let Some(Burst { place, reach, fall, .. }) = *burst {
                    (uniform.center, uniform.motion) = (place.center(), Vec2::new(reach, fall));
                    range = (1.5 * reach + 1.5 * fall.abs()) * size;
                }
                let defs = form.defs(grid).flag("BURST", burst.is_some());
                (defs, grid.is_per_texel, form.integer_white().is_some(), true, uniform.extent.extend(0.0))
            }
            Content::Cloud(Cloud { facts, .. }) => {
                let (ends, course) = ([facts.origin, facts.goal], Course::of(settings));
                (uniform.extent, uniform.grid) = (Vec2::splat(size), UVec2::new(facts.count, 1));
                uniform.cells = ends[0].cell.extend(ends[1].cell.x).extend(ends[1].cell.y);
                uniform.motion = Vec2::new(course.stagger, course.swirl);
                range += size;
                let is_per_texel = settings.per_texel || ends.iter().any(|end| end.is_per_texel);
                let shape = ends[0].shape.max(ends[1].shape);
                // A cloud is not sorted for the view, so the soft edges of a flat one must hide nothing.
                (ShaderDefs::default().flag("CLOUD", true), is_per_texel, true, shape.z > 0.0, shape * size)
            }
        };
        uniform.trail_scale = (uniform.extent / plane).map(sanitize::finite);
        let is_square = settings.shape == ParticleShape::Square;
        let is_tiled =
            is_square && is_per_texel && settings.particle_size == 1.0 && uniform.size_by_brightness == 0.0;
        let defs = (defs.flag("SQUARE", is_square).flag("TILES", is_tiled))
            .flag("GREY", settings.coloring == ParticleColoring::Grey)
            .flag("PICTURE_COLORS", settings.coloring == ParticleColoring::Picture)
            .flag("DARK_ON_LIGHT", settings.dark_on_light)
            .flag("PUSH", uniform.push != 0.0)
            .flag("CARRIED", movers.is_carried)
            .flag("DRIFT", uniform.drift != 0.0)
            .flag("ADDITIVE", settings.blending == Blending::Additive);
        let moved = uniform.lift.abs() + uniform.push.abs() + 2.0 * uniform.drift + uniform.diameter;
        Self {
            key: PipelineKey {
                writes_depth: is_solid && settings.blending == Blending::Normal,
                ..defs.key()
            },
            half_sizes: [0.5 * at_rest, 0.5 * at_rest + moved + range],
            bindings: ParticleBindings {
                uniform,
                table: ShapeTable::IMAGE,
                picture: (!is_integer).then(|| content.image().clone()),
                integer_picture: if is_integer { content.image().clone() } else { NO_INTEGER_PICTURE },
                trail: movers.trail.clone(),
                flow: movers.flow.clone(),
            },
        }
    }

    /// Of the particles at rest, and wherever they may be moved.
    pub(super) fn bounds(&self) -> [Aabb; 2] {
        let center = self.bindings.uniform.center.extend(0.0).into();
        self.half_sizes.map(|half_size| Aabb { center, half_extents: half_size.into() })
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
