//! A flash of colour that dies away.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Overlay, WriteOverlays};
use crate::{
    base::{EffectSteps, Private, Step, check_plugin, ever_spawned, hex, needs_plugin, rgb, sanitize},
    render::{Readiness, Warming},
    settings::{Clocks, Playback, Preset, playback, preset},
};

pub(super) fn plugin(app: &mut App) {
    preset::add_component::<Flash>(app);
    let advance = advance.run_if(ever_spawned::<Flash>).before(WriteOverlays);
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
/// Inserting another starts again. It shows on every lit style, over any [`Tint`](super::Tint), and
/// writes no material. It comes after tonemapping, so white is white, except on an HDR camera, which
/// tonemaps everything. The nearest `Flash` above a mesh wins.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::surface::flash"]
pub struct Flash {
    /// Its alpha is how much it covers at first.
    #[serde(with = "hex")]
    pub color: Color,
    /// Times its dying away. One that repeats stays until it is removed.
    #[serde(deserialize_with = "playback::deserialize::<Flash, _>")]
    pub playback: Playback,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

needs_plugin!(Flash, "HalftonePlugin` or `BlinnPhongPlugin");

impl Default for Flash {
    fn default() -> Self {
        Self::new(Color::WHITE, 0.2)
    }
}

impl Flash {
    /// Starts at `color`, and is gone after `seconds`.
    pub fn new(color: impl Into<Color>, seconds: f32) -> Self {
        let playback = Playback { easing: EaseFunction::SineInOut, ..Playback::once(seconds) };
        Self { color: color.into(), playback, _private: default() }
    }
}

impl Preset for Flash {
    const KIND: &str = "flash";

    fn presets() -> Vec<(&'static str, Self)> {
        vec![
            ("hit", default()),
            ("damage", Self::new(rgb(0xff2818).with_alpha(0.8), 0.35)),
            ("heal", Self::new(rgb(0x70ff90).with_alpha(0.5), 0.9)),
        ]
    }

    fn apply_preset(&mut self, mut look: Self) {
        look.playback.continue_from(&self.playback);
        *self = look;
    }
}

impl Overlay for Flash {
    fn texels(&self, _: Option<Warming>, _: impl FnOnce() -> Vec3) -> Option<Vec<Vec4>> {
        let color = sanitize::linear(self.color);
        let left = sanitize::fraction(1.0 - self.playback.progress());
        (!self.playback.is_waiting()).then(|| vec![color.with_w(color.w * left)])
    }
}

fn advance(
    mut commands: Commands,
    clocks: Clocks,
    readiness: Readiness,
    mut flashes: Query<(Entity, &mut Flash)>,
) {
    for (entity, mut flash) in &mut flashes {
        let playback = &mut flash.bypass_change_detection().playback;
        if readiness.holds_back(entity, playback) {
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
