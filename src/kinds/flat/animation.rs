//! Moves flat effects without writing their materials.
//!
//! What changes from frame to frame is one texel of the table, whose `x` is the effect's progress.

use core::ops::DerefMut;

use bevy::{
    ecs::component::Mutable,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use super::{Canvases, FlatEffect, bindings::live_address, material::FlatMaterial};
use crate::{
    base::{AppExt, EffectSteps, Frames, Holder, Step, ever_spawned, ever_stored, sanitize},
    kinds::view_pass::ViewMaterial,
    render::{MaterialTable, Readiness, ReadsProgress, Slot, material_kinds},
    settings::{
        Clocks, Insertion, Playback, Progress,
        playback::{self, Memory},
    },
};

pub(super) fn add_systems<E: FlatMaterial, B: Component<Mutability = Mutable> + DerefMut<Target = E>>(
    app: &mut App,
) {
    app.add_systems(
        EffectSteps,
        advance_backgrounds::<E, B>.run_if(ever_spawned::<B>).in_set(Step::Simulate),
    );
    playback::keep_time::<B>(app, Insertion::GoesOn, |background| Playback::find_mut(&mut **background));
    if app.world().contains_resource::<Assets<E>>() {
        let animate =
            unseen_materials::<E>.pipe(animate::<E>).pipe(redraw_if_seen::<E>).run_if(ever_stored::<E>);
        app.add_systems(EffectSteps, animate.in_set(Step::Animate));
    }
    if app.draws() {
        hold_by_progress::<E>(app);
    }
}

pub(super) fn mark_meshes<E: FlatMaterial>(world: &mut World) {
    material_kinds::mark_meshes::<ReadsProgress, E>(world);
    #[cfg(feature = "2d")]
    {
        let component = world.register_component::<MeshMaterial2d<E>>();
        material_kinds::mark_holders::<ReadsProgress>(world, component);
    }
}

/// The component keeps time with its material, so that an edit does not wind the clock back.
fn advance_backgrounds<E: FlatEffect, B: Component<Mutability = Mutable> + DerefMut<Target = E>>(
    clocks: Clocks,
    mut backgrounds: Query<&mut B>,
) {
    for mut background in &mut backgrounds {
        step(&mut **background.bypass_change_detection(), &clocks, false);
    }
}

/// What a frame did to an effect.
struct Stepped {
    value: Vec4,
    /// It is playing with no progress to show yet, as during a delay.
    is_biding: bool,
}

fn step(effect: &mut impl FlatEffect, clocks: &Clocks, is_unseen: bool) -> Option<Stepped> {
    let playback = Playback::find_mut(effect)?;
    let before = playback.progress();
    let seconds = if is_unseen && playback.is_starting_its_one_run() { 0.0 } else { playback.tick(clocks) };
    let progress = playback.progress();
    let is_biding = seconds != 0.0 && progress == before && playback.is_moving(clocks);
    Some(Stepped { value: effect.animate(progress, seconds).map(sanitize::finite), is_biding })
}

/// The materials that changed in this frame, each with whether only its progress did.
type Moving<E> = HashMap<AssetId<E>, bool>;

/// Those with a mesh whose shader is still compiling.
fn unseen_materials<E: FlatMaterial>(canvases: Canvases<E>, readiness: Readiness) -> HashSet<AssetId<E>> {
    let canvases = canvases.iter().take_while(|_| readiness.is_any_compiling());
    canvases.filter(|(entity, _)| readiness.is_compiling(*entity)).map(|(_, material)| material).collect()
}

fn animate<E: FlatEffect>(
    In(unseen): In<HashSet<AssetId<E>>>,
    clocks: Clocks,
    mut materials: ResMut<Assets<E>>,
    mut table: Option<ResMut<MaterialTable>>,
    mut texels: Local<HashMap<AssetId<E>, Slot>>,
    mut memories: Local<HashMap<AssetId<E>, Memory>>,
    mut events: MessageReader<AssetEvent<E>>,
) -> Moving<E> {
    let added = |event: &AssetEvent<E>| if let AssetEvent::Added { id } = event { Some(*id) } else { None };
    let announced: HashSet<_> = events.read().filter_map(added).collect();
    texels.retain(|id, _| materials.contains(*id));
    memories.retain(|id, _| materials.contains(*id));
    let mut moving = Moving::new();
    for id in materials.ids().collect::<Vec<_>>() {
        let Some(mut material) = materials.get_mut(id) else { continue };
        // The renderer has yet to hear of it, so its address is no edit, which would make its variants again.
        let is_new = !memories.contains_key(&id) && !announced.contains(&id);
        let (effect, memory) = (material.bypass_change_detection(), memories.entry(id).or_default());
        Playback::find_mut(effect).into_iter().for_each(|playback| memory.resume(playback, false));
        let stepped = step(effect, &clocks, unseen.contains(&id));
        Playback::find(effect).into_iter().for_each(|playback| memory.note(playback));
        let (Some(Stepped { value, is_biding }), Some(table)) = (stepped, &mut table) else { continue };
        let Some(slot) = texels.get(&id).cloned().or_else(|| table.store(&[value])) else { continue };
        let (address, before) = (slot.address(), table.read(slot.address()));
        if value != before || is_biding {
            moving.insert(id, value.yzw() == before.yzw());
        }
        table.write(address, &[value]);
        // A copy of another material comes with that one's address.
        if live_address(&*material) != address
            && let Some(playback) =
                Playback::find_mut(if is_new { material.bypass_change_detection() } else { &mut *material })
        {
            playback.playhead.address = address;
            clocks.frames.request_another();
        }
        texels.entry(id).or_insert(slot);
    }
    moving
}

fn redraw_if_seen<E: FlatMaterial>(
    In(moving): In<Moving<E>>,
    canvases: Canvases<E>,
    holders: Query<(Option<&InheritedVisibility>, Has<Progress>)>,
    frames: Res<Frames>,
) {
    let is_seen_moving = |(entity, material)| {
        moving.get(&material).zip(holders.get(entity).ok()).is_some_and(
            |(only_progress, (visibility, held))| {
                visibility.is_none_or(|visibility| visibility.get()) && !(held && *only_progress)
            },
        )
    };
    if !moving.is_empty() && canvases.iter().any(is_seen_moving) {
        frames.request_another();
    }
}

/// A camera has no tag, so its [`Progress`] replaces that of its material.
fn hold_by_progress<E: FlatEffect>(app: &mut App) {
    let hold = |holders: Query<(&ViewMaterial<E>, &Progress)>,
                materials: Res<Assets<E>>,
                mut table: ResMut<MaterialTable>| {
        for (holder, progress) in &holders {
            let address = materials.get(holder.material()).map_or(0, live_address);
            if address != 0 {
                let value = table.read(address).with_x(sanitize::fraction(progress.0));
                table.write(address, &[value]);
            }
        }
    };
    app.add_systems(EffectSteps, hold.run_if(ever_spawned::<Progress>).in_set(Step::Write));
}
