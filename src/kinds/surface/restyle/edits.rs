//! Passes on the edits to a [`Restyle`].
//!
//! A tween or a slider changes only numbers. The twins are then rewritten where they are, and their meshes are
//! left alone. Any other edit has each mesh choose its twin again.

use core::{any::Any, hash::BuildHasher};

use bevy::{ecs::entity_disabling::Disabled, platform::hash::FixedHasher, prelude::*};

use super::{ActiveStyle, Restyle, twins::Conversions};
use crate::{kinds::surface::Style, render::variants};

/// In one frame. Each rewrite looks at every `Restyle` and every variant.
const MOST_REWRITES: usize = 16;

/// The style that the twins were made with.
pub(super) type Drawn = Option<Box<dyn Any + Send + Sync>>;

fn drawn<S: Style>(active: &ActiveStyle) -> Option<&S> {
    active.drawn.as_ref()?.downcast_ref()
}

fn shaders<S: Style>(style: &S) -> u64 {
    let defs = style.lighting().defs(style.defs(default()));
    FixedHasher.hash_one((core::any::TypeId::of::<S>(), defs, style.metal_and_roughness()))
}

pub(super) fn note<S: Style>(
    mut commands: Commands,
    edited: Query<Entity, (Changed<Restyle<S>>, Allow<Disabled>)>,
    mut styles: Query<(&Restyle<S>, &mut ActiveStyle), Allow<Disabled>>,
    conversions: Res<Conversions>,
) {
    let mut tries = if conversions.twins_stay_put() { 0..MOST_REWRITES } else { 0..0 };
    for entity in &edited {
        let Ok((Restyle(new), active)) = styles.get(entity) else { continue };
        if drawn(active) == Some(new) {
            continue;
        }
        let (new, new_shaders) = (new.clone(), shaders(new));
        let old = drawn::<S>(active).filter(|old| {
            // Equal styles share twins, so all that had this one must now have that.
            let agrees = |(Restyle(wanted), other): (&Restyle<S>, &ActiveStyle)| match drawn::<S>(other) {
                Some(had) if had == *old => *wanted == new,
                had => had != Some(&new),
            };
            (active.shaders, old.texture()) == (new_shaders, new.texture())
                && tries.next().is_some()
                && styles.iter().all(agrees)
        });
        if let Some(old) = old.cloned() {
            for (_, mut other) in styles.iter_mut().filter(|(_, other)| drawn(other) == Some(&old)) {
                other.bypass_change_detection().drawn = Some(Box::new(new.clone()));
            }
            let new = new.clone();
            commands.queue(move |world: &mut World| variants::rewrite(world, &old, &new));
        }
        // A style with a NaN in it equals none, and so is never rewritten.
        if let Some((_, mut active)) = styles.get_mut(entity).ok().filter(|(_, own)| drawn(own) != Some(&new))
        {
            active.shaders = new_shaders;
            active.drawn = Some(Box::new(new));
        }
    }
}
