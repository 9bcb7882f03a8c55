//! An outline for selection and hover.

use bevy::{
    prelude::*,
    render::{
        render_resource::{CompareFunction, TextureFormat},
        texture::CachedTexture,
    },
};
use serde::{Deserialize, Serialize};

use super::pass::{Highlight, Look, Masked};
use crate::{
    base::{EffectSteps, Private, Step, check_plugin, ever_spawned, hex, needs_plugin, rgb, sanitize},
    render::{
        plan::{Onto, Pass, Plan},
        redraw::Layer,
    },
    settings::{Clocks, Insertion, Playback, Preset, playback, preset},
};

/// In logical pixels, for a line and for its glow.
const WIDEST: f32 = 32.0;
/// In physical pixels, for both together. Mirrors highlights.wgsl.
const FARTHEST: f32 = 120.0;
/// A pulse has this many sizes, so that a crowd that is out of step has few looks.
const PULSE_STEPS: f32 = 48.0;

pub(super) fn plugin(app: &mut App) {
    preset::add_component::<Outlined>(app);
    playback::keep_time::<Outlined>(app, Insertion::GoesOn, |outline| Some(&mut outline.playback));
    app.add_systems(EffectSteps, advance.run_if(ever_spawned::<Outlined>).in_set(Step::Simulate));
}

/// Draws one outline round this entity and its descendants, whatever their materials: 3D meshes, and also
/// [sprites, 2D meshes and UI nodes](crate::OverlaysPlugin).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn select(mut commands: Commands, knight: Entity, chest: Entity) {
///     commands.entity(knight).insert(Outlined::new(Color::WHITE, 3.0));
///     commands.entity(chest).insert(Outlined::pulsing(Color::srgb(1.0, 0.8, 0.2)));
/// }
/// ```
///
/// # Usage notes
///
/// - It follows skins, morphs, alpha masks and a game's own vertex shader. What is opaque and nearer hides it.
/// - The nearest `Outlined` above a mesh wins, so one of width 0 leaves a part out. Beams, trails, particles and
///   additive meshes are outlined only if there is nothing else, and [`OnGround`](crate::OnGround) markers never.
/// - In 2D and the UI it is drawn behind the lowest part. On pixel art it is whole texels, and at least one.
/// - The clear parts of a blended mesh are left out too, unless its fragment shader is the game's own.
/// - A mesh that fades, by a [`Fade`](crate::Fade) or a `VisibilityRange`, keeps a whole outline until it is half gone.
/// - Its 3D meshes are drawn twice more, without shading. The other passes are shared by all outlines, and their
///   number grows with the logarithm of the widest.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::outlines"]
pub struct Outlined {
    /// Its alpha is the outline's opacity. Only an HDR camera tonemaps it, and there values above 1 bloom.
    #[serde(with = "hex")]
    pub color: Color,
    /// In logical pixels, up to 32.
    #[reflect(@0.0..=32.0_f32)]
    pub width: f32,
    /// How far a soft light reaches beyond that, in logical pixels, up to 32.
    #[reflect(@0.0..=32.0_f32)]
    pub glow: f32,
    /// From 0 to 1: how much of its width and glow it loses at the end of `playback`.
    #[reflect(@0.0..=1.0_f32)]
    pub pulse: f32,
    /// Times the pulse.
    #[serde(deserialize_with = "playback::deserialize::<Outlined, _>")]
    pub playback: Playback,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

needs_plugin!(Outlined, "OutlinesPlugin");

impl Default for Outlined {
    fn default() -> Self {
        Self::new(rgb(0xffa51e), 3.0)
    }
}

impl Outlined {
    /// A steady line of this many logical pixels.
    pub fn new(color: impl Into<Color>, width: f32) -> Self {
        let playback = Playback { easing: EaseFunction::SineInOut, ..Playback::ping_pong(0.6) };
        Self { color: color.into(), width, glow: 0.0, pulse: 0.0, playback, _private: default() }
    }

    /// A line in a soft light.
    pub fn glowing(color: impl Into<Color>) -> Self {
        Self { glow: 14.0, ..Self::new(color, 2.5) }
    }

    /// A glow that swells and shrinks, for what wants to be picked up.
    pub fn pulsing(color: impl Into<Color>) -> Self {
        Self { width: 3.5, pulse: 0.65, ..Self::glowing(color) }
    }
}

impl Preset for Outlined {
    const KIND: &str = "outlined";

    fn presets() -> Vec<(&'static str, Self)> {
        vec![
            ("selected", default()),
            ("hovered", Self::new(Color::WHITE, 2.0)),
            ("glowing", Self::glowing(rgb(0x38b8ff))),
            ("pulsing", Self::pulsing(rgb(0xffc832))),
        ]
    }

    fn apply_preset(&mut self, mut look: Self) {
        look.playback.continue_from(&self.playback);
        *self = look;
    }
}

fn advance(clocks: Clocks, mut outlines: Query<&mut Outlined>) {
    for mut outline in &mut outlines {
        let outline = outline.bypass_change_detection();
        outline.playback.tick(&clocks);
        if outline.pulse > 0.0 && outline.playback.is_moving(&clocks) {
            clocks.frames.request_another();
        }
    }
}

impl Highlight for Outlined {
    const LAYER: Layer = Layer::Outlined;

    /// Read by `sizes_of` in highlights.wgsl.
    fn look(&self) -> Option<Look> {
        let ebb = (sanitize::fraction(self.playback.progress()) * PULSE_STEPS).round() / PULSE_STEPS;
        let sizes = Vec2::new(self.width, self.glow).map(|size| sanitize::within(size, 0.0, WIDEST));
        let sizes = sizes * (1.0 - sanitize::fraction(self.pulse) * ebb);
        let color = sanitize::linear(self.color);
        (sizes != Vec2::ZERO && color.w > 0.0).then(|| Look { color, shape: sizes.extend(0.0).extend(0.0) })
    }

    /// A jump flood (Rong and Tan, 2006) tells each pixel of the nearest point on an edge.
    fn draw(plan: &mut Plan, masked: &Masked) {
        let [mut seeds, mut spare] =
            [(); 2].map(|()| plan.texture("outline_seeds", plan.size, TextureFormat::Rg32Uint, 1));
        let mut pass = |shader, stride, textures: &[&CachedTexture], onto| {
            let uniform = &masked.uniform(plan, stride, None);
            plan.pass(Pass { shader, defs: default(), uniform, textures, onto });
        };
        let (depth, mask) = (&masked.depth, &masked.mask);
        pass("effects/outlines/find_seeds.wgsl", 0, &[depth, mask], Onto::Textures(vec![seeds.clone()]));

        let widest = masked.looks.iter().map(|(look, _)| look.shape.x + look.shape.y).fold(0.0, f32::max);
        let mut left = (widest * masked.pixel_ratio).min(FARTHEST).ceil() as u32 + 1;
        while left > 0 {
            let stride = left.div_ceil(2);
            pass(
                "effects/outlines/flood.wgsl",
                stride,
                &[depth, mask, &seeds],
                Onto::Textures(vec![spare.clone()]),
            );
            core::mem::swap(&mut seeds, &mut spare);
            left -= stride;
        }
        masked.finish(
            plan,
            "effects/outlines/draw_outlines.wgsl",
            &[depth, mask, &seeds],
            CompareFunction::GreaterEqual,
        );
    }
}
