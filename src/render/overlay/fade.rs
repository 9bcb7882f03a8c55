//! Dissolves a hierarchy.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::MarkSources;
use crate::{
    base::{
        EffectSteps, Private, Step, brightened, check_plugin, ever_spawned, hex, needs_plugin, rgb, sanitize,
    },
    render::{Readiness, Warming},
    settings::{Clocks, Playback, Preset, preset},
};

pub(super) fn plugin(app: &mut App) {
    preset::add_component::<Fade>(app);
    let advance = advance.run_if(ever_spawned::<Fade>).before(MarkSources);
    app.add_systems(EffectSteps, advance.in_set(Step::Simulate));
}

/// Dissolves this entity and its descendants, with their shadows, depth and ink lines.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn fade(mut commands: Commands, tree: Entity, goblin: Entity) {
///     commands.entity(tree).insert(Fade { form: FadeForm::Dither, ..Fade::new(0.6) });
///     commands.entity(goblin).insert(Fade { form: FadeForm::Burn, despawn: true, ..Fade::vanish(0.8) });
/// }
/// ```
///
/// # Usage notes
///
/// - It shows on [anything that Bevy draws](crate::OverlaysPlugin). Pixel art dissolves in whole texels.
/// - Your material is left alone. Meshes that fade are drawn with one shared copy of it, which is made as
///   the first begins. Playing writes neither.
/// - A burn's holes are fixed to each surface. The other forms, but for a mask, go through every part alike, so
///   nothing inside shows.
/// - Ink lines behind a [`FadeForm::Dither`] show through it, for which the scene's depth is drawn again.
/// - The nearest `Fade` above a thing that is not at 0 wins.
/// - A mesh's first fade needs another shader, which [`WarmUp`](crate::WarmUp) can compile beforehand.
///   Until it is ready the mesh stays as it was, and the fade waits.
/// - A preset holds the look, and leaves `mask` and the last four fields alone.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::surface::fade"]
pub struct Fade {
    /// The shape of the holes.
    pub form: FadeForm,
    /// From one of [`FadeForm::Dots`] to the next, in logical pixels.
    #[reflect(@3.0..=32.0_f32)]
    pub dot_spacing: f32,
    /// The size of the patches of [`FadeForm::Burn`], in world units. In 2D and the UI, the longer side of what burns
    /// counts as 1.2.
    #[reflect(@0.05..=2.0_f32)]
    pub patch_size: f32,
    /// The colour of their edges. Values above 1 bloom on an HDR camera.
    #[serde(with = "hex")]
    pub edge_color: Color,
    /// From 0 to 1: the share of the surface that glows at one time.
    #[reflect(@0.0..=0.5_f32)]
    pub edge_width: f32,
    /// Gives a wipe, an iris or a mask that edge too.
    pub glows: bool,
    /// The way that a [`FadeForm::Wipe`] travels, along this entity's axes. In the UI too, y is up.
    pub direction: Vec3,
    /// From 0 to 1: how much of a wipe, an iris or a mask is part gone at one time. An opaque 3D mesh has a hard edge.
    #[reflect(@0.0..=1.0_f32)]
    pub softness: f32,
    /// The picture of [`FadeForm::Mask`]. Its red is read, and the darkest goes first.
    #[serde(skip)]
    pub mask: Option<Handle<Image>>,
    /// From 0, whole, to 1, gone. With `to`, it is where the fade starts.
    #[reflect(@0.0..=1.0_f32)]
    #[serde(skip)]
    pub amount: f32,
    /// The amount that it plays to by itself.
    #[reflect(@0.0..=1.0_f32)]
    #[serde(skip)]
    pub to: Option<f32>,
    /// Despawns the entity on reaching `to`, if `playback` plays once.
    #[serde(skip)]
    pub despawn: bool,
    /// Times the way to `to`.
    #[serde(skip)]
    pub playback: Playback,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

needs_plugin!(Fade, "OverlaysPlugin");

/// How a [`Fade`] dissolves.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::surface::fade"]
pub enum FadeForm {
    /// Into dots that shrink.
    #[default]
    Dots,
    /// In ragged patches with glowing edges.
    Burn,
    /// Pixel by pixel, which looks see-through: for a tree that hides the player.
    Dither,
    /// Evenly. An opaque 3D mesh is dithered.
    Opacity,
    /// From one side to the other, in the fade's `direction`.
    Wipe,
    /// In a circle that closes on its middle.
    Iris,
    /// By the fade's `mask`, which lies on a 3D mesh by its UVs, and over the bounds of anything else. It fades evenly
    /// until that has loaded.
    Mask,
}

impl FadeForm {
    /// Mirrors overlay.wgsl.
    pub(super) fn number(self) -> f32 {
        f32::from(self as u8)
    }
}

/// Triggered on a [`Fade`] that plays once, when it reaches its `to`.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct FadeEnded {
    /// The entity with the `Fade`.
    pub entity: Entity,
}

impl Default for Fade {
    fn default() -> Self {
        Self::new(0.0)
    }
}

impl Fade {
    /// Holds at this amount, from 0, whole, to 1, gone.
    pub fn new(amount: f32) -> Self {
        Self {
            form: default(),
            dot_spacing: 10.0,
            patch_size: 0.3,
            edge_color: brightened(rgb(0xff6a14), 3.0),
            edge_width: 0.18,
            glows: false,
            direction: Vec3::X,
            softness: 0.0,
            mask: None,
            amount,
            to: None,
            despawn: false,
            playback: Playback::once(1.0),
            _private: default(),
        }
    }

    /// Goes from whole to gone in `seconds`.
    pub fn vanish(seconds: f32) -> Self {
        Self { to: Some(1.0), playback: Playback::once(seconds), ..Self::new(0.0) }
    }

    /// Goes from gone to whole in `seconds`.
    pub fn appear(seconds: f32) -> Self {
        Self { amount: 1.0, to: Some(0.0), ..Self::vanish(seconds) }
    }

    /// The amount that is drawn now.
    pub fn current(&self) -> f32 {
        let start = sanitize::fraction(self.amount);
        sanitize::fraction(
            self.to.map_or(start, |to| start.lerp(sanitize::fraction(to), self.playback.progress())),
        )
    }

    pub(super) fn amount_shown(&self, warming: Option<Warming>) -> f32 {
        warming.map_or(self.current(), |state| if state == Warming::UnderWay { 0.5 } else { 0.0 })
    }

    /// Read by `read_overlay` in overlay.wgsl. `mask` is the one that is bound.
    pub(super) fn texels(&self, warming: Option<Warming>, mask: Option<&Image>) -> [Vec4; 2] {
        let form = match (self.form, mask) {
            (FadeForm::Mask, Some(mask)) => {
                self.form.number() + f32::from(mask.texture_descriptor.format.is_srgb())
            }
            (FadeForm::Mask, None) => FadeForm::Opacity.number(),
            (form, _) => form.number(),
        };
        let has_front = form >= FadeForm::Wipe.number();
        let softness = sanitize::fraction(self.softness) * f32::from(has_front);
        let edge = sanitize::fraction(self.edge_width)
            * f32::from(self.form == FadeForm::Burn || has_front && self.glows);
        [Vec4::new(self.amount_shown(warming), form, softness, edge), sanitize::linear(self.edge_color)]
    }
}

impl Preset for Fade {
    const KIND: &str = "fade";

    fn presets() -> Vec<(&'static str, Self)> {
        let burn = Self { form: FadeForm::Burn, ..default() };
        let teleport = Self {
            patch_size: 0.1,
            edge_color: brightened(rgb(0x28b4ff), 3.0),
            edge_width: 0.35,
            ..burn.clone()
        };
        let beam_up = Self {
            form: FadeForm::Wipe,
            direction: Vec3::Y,
            glows: true,
            edge_width: 0.12,
            ..teleport.clone()
        };
        vec![
            ("dots", default()),
            ("burn", burn),
            ("teleport", teleport),
            ("dither", Self { form: FadeForm::Dither, ..default() }),
            ("opacity", Self { form: FadeForm::Opacity, ..default() }),
            ("wipe", Self { form: FadeForm::Wipe, softness: 0.15, ..default() }),
            ("iris", Self { form: FadeForm::Iris, ..default() }),
            ("beam_up", beam_up),
        ]
    }

    fn apply_preset(&mut self, look: Self) {
        let Self { mask, amount, to, despawn, playback, .. } = self.clone();
        *self = Self { mask: look.mask.clone().or(mask), amount, to, despawn, playback, ..look };
    }
}

fn advance(
    mut commands: Commands,
    clocks: Clocks,
    readiness: Readiness,
    mut fades: Query<(Entity, &mut Fade), Without<Warming>>,
) {
    for (entity, mut fade) in fades.iter_mut().filter(|(_, fade)| fade.to.is_some()) {
        let fade = fade.bypass_change_detection();
        if readiness.holds_back(entity, &fade.playback)
            || fade.current() > 0.0 && readiness.is_changing(entity)
        {
            continue;
        }
        fade.playback.tick(&clocks);
        if fade.playback.is_moving(&clocks) {
            clocks.frames.request_another();
        }
        let is_over = fade.playback.is_finished();
        if fade.playback.has_just_ended(is_over) {
            commands.trigger(FadeEnded { entity });
        }
        if is_over && fade.despawn {
            commands.entity(entity).try_despawn();
        }
    }
}
