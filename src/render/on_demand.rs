//! Has a material prepared for a target only while something shows it there.
//!
//! Bevy would make buffers and a bind group for each of a flat effect's four targets, at every edit.

use bevy::{
    ecs::{component::Mutable, entity_disabling::Disabled},
    platform::collections::HashSet,
    prelude::*,
    render::{Extract, RenderApp, erased_render_asset, render_asset},
};

use crate::base::Holder;

type Extracted<M> = Vec<(AssetId<M>, M)>;

/// `extracted` finds the materials that Bevy is about to prepare for the target whose component is `H`.
pub(crate) fn prepare_on_demand<H: Holder<Material: Clone>, Queue: Resource<Mutability = Mutable>>(
    app: &mut App,
    extracted: fn(&mut Queue) -> &mut Extracted<H::Material>,
) {
    let keep_the_shown = move |mut queue: ResMut<Queue>,
                               holders: Extract<Query<&H, Allow<Disabled>>>,
                               changed: Extract<Query<(), (Changed<H>, Allow<Disabled>)>>,
                               materials: Extract<Res<Assets<H::Material>>>,
                               mut waiting: Local<HashSet<AssetId<H::Material>>>| {
        let extracted = extracted(&mut queue);
        if extracted.is_empty() && (waiting.is_empty() || changed.is_empty()) {
            return;
        }
        waiting.extend(extracted.drain(..).map(|(id, _)| id));
        let shown = holders.iter().map(H::material).filter(|id| waiting.remove(id));
        extracted.extend(shown.filter_map(|id| Some((id, materials.get(id)?.clone()))));
        if waiting.len() > 2 * materials.len() {
            waiting.retain(|id| materials.contains(*id));
        }
    };
    app.sub_app_mut(RenderApp).add_systems(
        ExtractSchedule,
        keep_the_shown
            .after(render_asset::AssetExtractionSystems)
            .after(erased_render_asset::AssetExtractionSystems),
    );
}
