//! Brings the nearest [`Tint`], [`Flash`] and [`Fade`] above each lit mesh to its shader.
//!
//! A mesh's tag points at two texels: a tint with the address of a fade in `w`, and a flash. With
//! only a `Tint` above it, those are the `Tint`'s own.

mod fade;
mod flash;
mod tint;

use core::marker::PhantomData;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

pub(super) use fade::add_material;
pub use fade::{Fade, FadeEnded, FadeForm};
pub use flash::Flash;
pub use tint::Tint;

use crate::{
    base::{AppExt, EffectSteps, Is2d, NeedsPlugin, Origin, Step, Warnings, ever_spawned, inherit},
    render::{HasTexels, MaterialTable, ReadsTint, Slot, Warming, tag},
    version::embed_shaders,
};

/// A component that shows on the lit meshes beneath it.
trait Overlay: NeedsPlugin {
    /// Always as many, or `None` while it changes nothing.
    fn texels(&self, warming: Option<Warming>, position: impl FnOnce() -> Vec3) -> Option<Vec<Vec4>>;
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct WriteOverlays;

pub(super) fn plugin(app: &mut App) {
    fn add<C: Overlay>(app: &mut App) {
        inherit::<Source<C>>(app);
        let report = report_unseen::<C>.run_if(ever_spawned::<C>);
        app.add_systems(EffectSteps, report.in_set(Step::Report));
        let write = write::<C>.run_if(ever_spawned::<C>).in_set(WriteOverlays);
        app.add_systems(EffectSteps, write.in_set(Step::Simulate));
    }
    app.register_type::<Tint>().provide::<Tint>().add_plugins((fade::plugin, flash::plugin));
    if !app.draws() {
        return;
    }
    embed_shaders!(app, "fade.wgsl");
    let is_used = ever_spawned::<Flash>.or_else(ever_spawned::<Fade>);
    app.add_plugins((add::<Tint>, add::<Flash>, add::<Fade>))
        .add_systems(EffectSteps, combine.run_if(is_used).in_set(Step::Write));
    // Other materials may have their own use for the tag.
    tag::point_at::<Source<Tint>, (With<ReadsTint>, Without<Combined>)>(app);
    tag::point_at::<Combined, With<ReadsTint>>(app);
}

/// Inherited down the hierarchy.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct Source<C: Overlay> {
    slot: Slot,
    overlay: PhantomData<C>,
}

impl<C: Overlay> Clone for Source<C> {
    fn clone(&self) -> Self {
        Self { slot: self.slot.clone(), ..*self }
    }
}

impl<C: Overlay> PartialEq for Source<C> {
    fn eq(&self, other: &Self) -> bool {
        self.slot.address() == other.slot.address()
    }
}

impl<C: Overlay> HasTexels for Source<C> {
    fn slot(&self) -> &Slot {
        &self.slot
    }
}

fn write<C: Overlay>(
    mut commands: Commands,
    owners: Query<(Entity, AnyOf<(&C, &Origin<Source<C>>)>, Option<&Warming>), Allow<Disabled>>,
    transforms: TransformHelper,
    mut table: ResMut<MaterialTable>,
) {
    for (entity, (overlay, source), warming) in &owners {
        let position = || transforms.compute_global_transform(entity).unwrap_or_default().translation();
        match (overlay.and_then(|overlay| overlay.texels(warming.copied(), position)), source) {
            (Some(texels), Some(Origin(source))) => table.write(source.slot.address(), &texels),
            (Some(texels), _) => {
                if let Some(slot) = table.store(&texels) {
                    commands.entity(entity).try_insert(Origin(Source::<C> { slot, overlay: PhantomData }));
                }
            }
            (None, Some(_)) => _ = commands.entity(entity).try_remove::<Origin<Source<C>>>(),
            (None, None) => {}
        }
    }
}

pub(super) fn report_unseen<C: NeedsPlugin>(
    added: Query<Entity, Added<C>>,
    children: Query<&Children>,
    drawn: Query<(), Or<(With<Mesh3d>, Is2d)>>,
    lit: Query<(), Or<(With<ReadsTint>, With<super::restyle::StyleSource>)>>,
    mut warnings: ResMut<Warnings>,
) {
    for owner in &added {
        let family = || children.iter_descendants(owner).chain([owner]);
        if family().any(|part| drawn.contains(part)) && !family().any(|part| lit.contains(part)) {
            let [name, _] = C::names();
            warnings.once(format!("a `{name}` shows only on lit styles; give its entity a `Restyle`, or a material such as `BlinnPhongMaterial`"));
        }
    }
}

/// On a mesh that is flashing or fading.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct Combined(Slot);

impl HasTexels for Combined {
    fn slot(&self) -> &Slot {
        &self.0
    }
}

fn combine(
    mut commands: Commands,
    meshes: Query<
        (Entity, Option<&Source<Tint>>, AnyOf<(&Source<Flash>, &Source<Fade>)>, Option<&Combined>),
        With<ReadsTint>,
    >,
    finished: Query<
        Entity,
        (With<Combined>, Or<((Without<Source<Flash>>, Without<Source<Fade>>), Without<ReadsTint>)>),
    >,
    mut table: ResMut<MaterialTable>,
) {
    for (entity, tint, (flash, fade), combined) in &meshes {
        let [color, under] = tint.map_or([Vec4::ONE, Vec4::ZERO], |tint| {
            [0, 1].map(|index| table.read(tint.slot.address() + index))
        });
        let over = flash.map_or(Vec4::ZERO, |flash| table.read(flash.slot.address()));
        let cover = over.w + under.w * (1.0 - over.w);
        let texels = [
            color.with_w(fade.map_or(0.0, |fade| fade.slot.address() as f32)),
            under.lerp(over, over.w / cover.max(1.0e-6)).with_w(cover),
        ];
        if let Some(Combined(slot)) = combined {
            table.write(slot.address(), &texels);
        } else if let Some(slot) = table.store(&texels) {
            commands.entity(entity).try_insert(Combined(slot));
        }
    }
    for entity in &finished {
        commands.entity(entity).try_remove::<Combined>();
    }
}
