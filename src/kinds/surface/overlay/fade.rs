//! Dissolves a hierarchy.

use bevy::{
    prelude::*,
    render::{Extract, RenderApp},
};
use serde::{Deserialize, Serialize};

use super::{Overlay, Source, WriteOverlays};
use crate::{
    base::{
        EffectSteps, Private, Step, brightened, check_plugin, ever_spawned, hex, needs_plugin, rgb, sanitize,
    },
    kinds::surface::{Style, material::HoldsLit},
    render::{
        MaterialTable, Readiness, ReadsTint, Warming,
        stand_in::{self, Changeover},
        survey::Surveys,
        variants::variant,
    },
    settings::{Clocks, Playback, Preset, preset},
};

pub(super) fn plugin(app: &mut App) {
    preset::add_component::<Fade>(app);
    let advance = advance.run_if(ever_spawned::<Fade>).before(WriteOverlays);
    app.add_systems(EffectSteps, advance.in_set(Step::Simulate));
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        let any_fading = |meshes: Extract<Query<(), With<Source<Fade>>>>| !meshes.is_empty();
        render_app.add_systems(
            ExtractSchedule,
            extract_veils.run_if(resource_exists::<Surveys>.and_then(any_fading)),
        );
    }
}

/// Between these amounts, the lines behind a dithered mesh come into view.
const CLEARING: [f32; 2] = [0.15, 0.5];

fn extract_veils(
    meshes: Extract<Query<(Entity, &Source<Fade>), With<ReadsTint>>>,
    table: Extract<Res<MaterialTable>>,
    mut surveys: ResMut<Surveys>,
) {
    for (mesh, source) in &meshes {
        let [amount, form, ..] = table.read(source.slot.address()).to_array();
        if form == FadeForm::Dither as u8 as f32 && amount > CLEARING[0] {
            surveys.veils.insert(
                mesh.into(),
                1.0 - sanitize::fraction(f32::inverse_lerp(CLEARING[0], CLEARING[1], amount)),
            );
        }
    }
}

/// Lets meshes with the material `M` fade. Only those that do pay for the holes.
pub(crate) fn add_material<S: Style, M: HoldsLit<S>>(app: &mut App) {
    #[derive(PartialEq)]
    struct Fading;
    stand_in::add::<M, Source<Fade>>(app, Changeover::WhenReady, |world, mesh, original| {
        world.get::<Source<Fade>>(mesh)?;
        let original = original.typed::<M>();
        let make = move |_: &Fading, world: &World| {
            let mut material = world.resource::<Assets<M>>().get(original)?.clone();
            let lit = material.lit_mut();
            // A painted surface has its own use for the mesh's tag.
            if lit.variation.paint.is_some() {
                return None;
            }
            lit.variation.fades = true;
            // Bevy runs a fragment shader for shadows only if the material may cut holes.
            if lit.surface.alpha_mode == AlphaMode::Opaque {
                lit.surface.alpha_mode = AlphaMode::Mask(0.0);
            }
            Some(material)
        };
        variant(world, original, Fading, make).map(Into::into)
    });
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
/// - It shows on every lit style and whatever [`Restyle`](crate::Restyle) converts, but not on an
///   `ExtendedMaterial` that you made over a lit material.
/// - Your material is left alone. Meshes that fade are drawn with one shared copy of it, which is made as
///   the first begins. Playing writes neither.
/// - Holes go straight through every part as the camera sees them, so nothing inside shows.
/// - Ink lines behind a [`FadeForm::Dither`] show through it, for which the scene's depth is drawn again.
/// - The nearest `Fade` above a mesh that is not at 0 wins.
/// - A mesh's first fade needs another shader, which [`WarmUp`](crate::WarmUp) can compile beforehand.
///   Until it is ready the mesh stays as it was, and the fade waits.
/// - A preset holds the look, and leaves the last four fields alone.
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
    /// The size of the patches of [`FadeForm::Burn`], in world units.
    #[reflect(@0.05..=2.0_f32)]
    pub patch_size: f32,
    /// The colour of their edges. Values above 1 bloom on an HDR camera.
    #[serde(with = "hex")]
    pub edge_color: Color,
    /// From 0 to 1: the share of the surface that glows at one time.
    #[reflect(@0.0..=0.5_f32)]
    pub edge_width: f32,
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

needs_plugin!(Fade, "HalftonePlugin` or `BlinnPhongPlugin");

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
        vec![
            ("dots", default()),
            ("burn", burn),
            ("teleport", teleport),
            ("dither", Self { form: FadeForm::Dither, ..default() }),
        ]
    }

    fn apply_preset(&mut self, look: Self) {
        let Self { amount, to, despawn, playback, .. } = self.clone();
        *self = Self { amount, to, despawn, playback, ..look };
    }
}

impl Overlay for Fade {
    /// Mirrors `read_fade` in fade.wgsl.
    fn texels(&self, warming: Option<Warming>, position: impl FnOnce() -> Vec3) -> Option<Vec<Vec4>> {
        let size = match self.form {
            FadeForm::Burn => sanitize::within(self.patch_size, 1.0e-4, sanitize::FARTHEST),
            _ => sanitize::within(self.dot_spacing, 2.0, 1.0e3),
        };
        let amount =
            warming.map_or(self.current(), |state| if state == Warming::UnderWay { 0.5 } else { 0.0 });
        let shape = Vec4::new(amount, self.form as u8 as f32, size, sanitize::fraction(self.edge_width));
        (shape.x > 0.0).then(|| {
            vec![shape, position().map(sanitize::finite).extend(1.0), sanitize::linear(self.edge_color)]
        })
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
