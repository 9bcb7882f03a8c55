//! Keeps a repeating effect in motion while a game gives it new settings, as a tween does in every frame.

use core::marker::PhantomData;

use bevy::{
    ecs::{component::Mutable, entity_disabling::Disabled},
    prelude::*,
};

use super::{Playback, Playhead};
use crate::{
    base::{EffectSteps, Frames, Step, ever_spawned},
    version::OnInsert,
};

/// What inserting an effect over another of its kind does. Assigning one always goes on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Insertion {
    /// Unless it is inserted in every frame.
    Restarts,
    GoesOn,
}

#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct Earlier<C: Component> {
    playhead: Option<Playhead>,
    /// The frames in which the `C` was last inserted, and last played.
    inserted: u64,
    played: u64,
    effect: PhantomData<C>,
}

pub(crate) fn keep_time<C: Component<Mutability = Mutable>>(
    app: &mut App,
    insertion: Insertion,
    playback: fn(&mut C) -> Option<&mut Playback>,
) {
    let resume = move |mut edited: Query<(&mut C, &Earlier<C>), Changed<C>>| {
        for (mut effect, earlier) in &mut edited {
            let endless = playback(effect.bypass_change_detection()).filter(|playback| playback.is_endless());
            if let Some((playback, playhead)) = endless.zip(earlier.playhead.as_ref()) {
                playback.take_over(playhead);
            }
        }
    };
    let remember = move |mut effects: Query<(&mut C, &mut Earlier<C>)>, frames: Res<Frames>| {
        for (mut effect, mut earlier) in &mut effects {
            let endless = playback(effect.bypass_change_detection()).filter(|playback| playback.is_endless());
            (earlier.playhead, earlier.played) =
                (endless.map(|playback| playback.playhead.clone()), frames.count());
        }
    };
    let restart = move |inserted: OnInsert<C>,
                        mut effects: Query<&mut Earlier<C>, Allow<Disabled>>,
                        frames: Res<Frames>| {
        let Ok(mut earlier) = effects.get_mut(inserted.entity) else { return };
        let since = if insertion == Insertion::GoesOn {
            earlier.played
        } else {
            earlier.inserted.min(earlier.played)
        };
        earlier.playhead.take_if(|_| frames.count() - since > 1);
        earlier.inserted = frames.count();
    };
    let systems = (resume.in_set(Step::Load), remember.in_set(Step::Clear)).run_if(ever_spawned::<C>);
    app.register_required_components_with::<C, Earlier<C>>(|| Earlier {
        playhead: None,
        inserted: 0,
        played: 0,
        effect: PhantomData,
    })
    .add_observer(restart)
    .add_systems(EffectSteps, systems);
}
