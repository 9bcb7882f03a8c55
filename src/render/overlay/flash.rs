//! A flash of colour that dies away.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::MarkSources;
use crate::{
    base::{EffectSteps, Private, Step, check_plugin, ever_spawned, hex, needs_plugin, rgb, sanitize},
    render::{Readiness, Warming},
    settings::{Clocks, Playback, Preset, playback, preset},
};

pub(super) fn plugin(app: &mut App) {
    preset::add_component::<Flash>(app);
    let advance = advance.run_if(ever_spawned::<Flash>).before(MarkSources);
    app.add_systems(EffectSteps, advance.in_set(Step::Simulate));
}

/// Covers this entity and its descendants in a colour that dies away, and then removes itself.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn hit(mut commands: Commands, goblin: Entity) {
///     commands.entity(goblin).insert(Flash::new(Color::WHITE, 0.2));
/// }
/// ```
///
/// Inserting another starts again. It shows on [anything that Bevy draws](crate::OverlaysPlugin), over any
/// [`Tint`](super::Tint), and writes no material. The nearest `Flash` above a thing wins.
///
/// White is white under any tonemapping. On an HDR camera that takes a bright light, which blooms.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::surface::flash"]
pub struct Flash {
    /// Its alpha is how much it covers at first.
    #[serde(with = "hex")]
    pub color: Color,
    /// All over, or a streak.
    pub form: FlashForm,
    /// The way that a [`FlashForm::Shine`] travels in the view: 0 is to the right, and 90 is up.
    #[reflect(@-180.0..=180.0_f32)]
    pub angle_degrees: f32,
    /// Its width, as a share of the way that it has to go.
    #[reflect(@0.05..=1.0_f32)]
    pub width: f32,
    /// Times its dying away. One that repeats stays until it is removed.
    #[serde(deserialize_with = "playback::deserialize::<Flash, _>")]
    pub playback: Playback,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

needs_plugin!(Flash, "OverlaysPlugin");

/// What a [`Flash`] covers.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::surface::flash"]
pub enum FlashForm {
    /// Everything, and less and less.
    #[default]
    Even,
    /// A streak that sweeps across, as on a coin or a card.
    Shine,
}

impl Default for Flash {
    fn default() -> Self {
        Self::new(Color::WHITE, 0.2)
    }
}

impl Flash {
    /// Starts at `color`, and is gone after `seconds`.
    pub fn new(color: impl Into<Color>, seconds: f32) -> Self {
        let playback = Playback { easing: EaseFunction::SineInOut, ..Playback::once(seconds) };
        Self {
            color: color.into(),
            form: default(),
            angle_degrees: -25.0,
            width: 0.3,
            playback,
            _private: default(),
        }
    }

    /// A white streak that crosses once in `seconds`.
    pub fn shine(seconds: f32) -> Self {
        Self { form: FlashForm::Shine, ..Self::new(Color::WHITE.with_alpha(0.75), seconds) }
    }

    /// Its colour, with how much it covers now.
    pub(super) fn cover(&self) -> Vec4 {
        let color = sanitize::linear(self.color);
        let left = if self.form == FlashForm::Shine { 1.0 } else { 1.0 - self.playback.progress() };
        color.with_w(color.w * sanitize::fraction(left))
    }
}

impl Preset for Flash {
    const KIND: &str = "flash";

    fn presets() -> Vec<(&'static str, Self)> {
        vec![
            ("hit", default()),
            ("damage", Self::new(rgb(0xff2818).with_alpha(0.8), 0.35)),
            ("heal", Self::new(rgb(0x70ff90).with_alpha(0.5), 0.9)),
            ("shine", Self::shine(0.7)),
        ]
    }

    fn apply_preset(&mut self, mut look: Self) {
        look.playback.continue_from(&self.playback);
        *self = look;
    }
}

fn advance(
    mut commands: Commands,
    clocks: Clocks,
    readiness: Readiness,
    mut flashes: Query<(Entity, &mut Flash), Without<Warming>>,
) {
    for (entity, mut flash) in &mut flashes {
        let playback = &mut flash.bypass_change_detection().playback;
        if readiness.holds_back(entity, playback) || readiness.is_changing(entity) {
            continue;
        }
        playback.tick(&clocks);
        if playback.is_finished() {
            commands.entity(entity).try_remove::<Flash>();
        } else if playback.is_moving(&clocks) {
            clocks.frames.request_another();
        }
    }
}
