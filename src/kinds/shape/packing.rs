//! What a shape is, and the system that puts each in the table.

use bevy::{
    camera::{primitives::Aabb, visibility::NoAutoAabb},
    ecs::system::{StaticSystemParam, SystemParam, SystemParamItem},
    pbr::PreviousGlobalTransform,
    prelude::*,
};

use super::{
    Bounds, In2d, ShapeMaterial, ShapeMesh, ShapeShader, SharedCurves, SharedLook, SortBias, Space, helpers,
};
use crate::{
    base::{Warnings, sanitize},
    render::{
        OnGround, ShapeTable, Slot,
        ground::Footprint,
        helper::{Helper, Lease},
        tag,
    },
    settings::Progress,
};

/// An effect that is one mesh. It writes its texels and says what [`Form`] it has. Its
/// helper's mesh, material, bounds and tag follow from that. One that is on a helper already is drawn there.
pub(crate) trait Shape: ShapeShader<Look = SharedLook> {
    /// How much nearer than its middle it is sorted.
    const SORT_BIAS: f32 = 0.0;
    /// What it keeps from frame to frame while it is drawn.
    type State: Default + Send + Sync + 'static;
    /// What else it reads.
    type Param: SystemParam + 'static;

    /// Called in every frame. `None` draws nothing, and gives its texels back.
    fn pack(
        &self,
        state: &mut Self::State,
        packing: &mut Packing,
        param: &SystemParamItem<Self::Param>,
    ) -> Option<Form>;
}

/// What a shape is drawn with.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Form {
    pub(crate) mesh: ShapeMesh,
    pub(crate) look: SharedLook,
    pub(crate) bounds: Bounds,
    pub(crate) footprint: Option<Footprint>,
    pub(crate) is_2d: bool,
}

/// One shape's surroundings in one frame.
pub(crate) struct Packing<'a> {
    pub(crate) entity: Entity,
    /// Its form, if it is drawn already and has not been edited since.
    pub(crate) unedited: Option<Form>,
    pub(crate) space: Space,
    /// Its [`Progress`], from 0 to 1.
    pub(crate) progress: Option<f32>,
    pub(crate) ground: Option<&'a OnGround>,
    pub(crate) table: &'a mut ShapeTable,
    pub(crate) curves: &'a mut SharedCurves,
    pub(crate) warnings: &'a mut Warnings,
    current: Option<&'a Slot>,
    replacement: Option<Slot>,
}

impl Packing<'_> {
    /// The texels that it has.
    pub(crate) fn slot(&self) -> Option<&Slot> {
        self.replacement.as_ref().or(self.current)
    }

    /// The address of this many texels: those that it has, if they are as many. `None` if the table is full.
    pub(crate) fn reserve(&mut self, texels: usize) -> Option<u32> {
        if self.slot().is_none_or(|slot| slot.len() != texels) {
            self.replacement = Some(self.table.allocate(texels)?);
        }
        self.slot().map(Slot::address)
    }

    /// Writes all of its texels.
    pub(crate) fn store(&mut self, texels: &[Vec4]) -> Option<()> {
        let address = self.reserve(texels.len())?;
        self.table.write(address, texels);
        Some(())
    }
}

/// On a shape while it is drawn.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(super) struct Packed<S: Shape> {
    slot: Slot,
    form: Form,
    state: S::State,
    lease: Option<Lease>,
}

/// Returns the shapes whose helper must be made or changed, with the `Packed` of each that has none yet.
pub(super) fn pack<S: Shape>(
    mut commands: Commands,
    mut shapes: Query<(
        Entity,
        Ref<S>,
        Option<&mut Packed<S>>,
        Option<&In2d<S>>,
        Option<&Progress>,
        Option<&OnGround>,
    )>,
    (mut table, mut curves, mut warnings): (ResMut<ShapeTable>, ResMut<SharedCurves>, ResMut<Warnings>),
    mut materials: ResMut<Assets<ShapeMaterial<S>>>,
    mut boxes: Query<(&mut Bounds, &mut Aabb)>,
    param: StaticSystemParam<S::Param>,
) -> Vec<(Entity, Option<Packed<S>>)> {
    let (table, curves, warnings) = (&mut *table, &mut *curves, &mut *warnings);
    let mut changed = Vec::new();
    for (entity, shape, mut packed, in_2d, progress, ground) in &mut shapes {
        let has_helper =
            packed.as_ref().is_some_and(|packed| packed.lease.as_ref().is_none_or(Lease::is_alive));
        let drawn_as = packed.as_ref().map(|packed| packed.form);
        let mut fresh = S::State::default();
        let (current, unedited, state) = match packed.as_mut().map(Mut::bypass_change_detection) {
            Some(Packed { slot, form, state, .. }) => {
                (Some(&*slot), (!shape.is_changed()).then_some(*form), state)
            }
            None => (None, None, &mut fresh),
        };
        let progress = progress.map(|progress| sanitize::fraction(progress.0));
        let mut packing = Packing {
            entity,
            unedited,
            space: Space::of(in_2d),
            progress,
            ground,
            table,
            curves,
            warnings,
            current,
            replacement: None,
        };
        let form = shape.pack(state, &mut packing, &param);
        let is_in_place = has_helper && packing.replacement.is_none();
        if is_in_place && form == drawn_as {
            continue;
        }
        let drawn = form.zip(packing.slot().cloned());
        // One that has only moved, as a trail does in every frame, needs no command.
        if let Some((form, packed)) = form.filter(|_| is_in_place).zip(packed.as_mut())
            && form == (Form { bounds: form.bounds, ..packed.form })
            && let Ok((mut bounds, mut aabb)) =
                boxes.get_mut(packed.lease.as_ref().map_or(entity, |lease| lease.helper))
        {
            (packed.form, *bounds, *aabb) = (form, form.bounds, form.bounds.core);
            continue;
        }

        if let Some((form, _)) = &drawn {
            form.look.made_in(&mut materials);
        }
        match (drawn, packed) {
            (Some((form, slot)), Some(mut packed)) => {
                (packed.form, packed.slot) = (form, slot);
                changed.push((entity, None));
            }
            (Some((form, slot)), None) => {
                changed.push((entity, Some(Packed::<S> { slot, form, state: fresh, lease: None })))
            }
            (None, Some(_)) => _ = commands.entity(entity).try_remove::<Packed<S>>(),
            (None, None) => {}
        }
    }
    changed
}

/// As one command, since a system's queue keeps the size of its busiest frame.
pub(super) fn show_all<S: Shape>(In(shapes): In<Vec<(Entity, Option<Packed<S>>)>>, mut commands: Commands) {
    commands.queue(|world: &mut World| {
        shapes.into_iter().for_each(|(entity, packed)| _ = show(world, entity, packed))
    });
}

fn show<S: Shape>(world: &mut World, entity: Entity, newly_packed: Option<Packed<S>>) -> Option<()> {
    let mut owner = world.get_entity_mut(entity).ok()?;
    if let Some(packed) = newly_packed {
        owner.insert(packed);
    }
    let Packed { slot, form, lease, .. } = owner.get::<Packed<S>>()?;
    let (Form { mesh, look, bounds, footprint, is_2d }, tag) = (*form, tag::pointing_at(slot));
    let known = lease.as_ref().filter(|lease| lease.is_alive()).map(|lease| lease.helper);
    let place = (bounds, bounds.core, NoAutoAabb, SortBias(S::SORT_BIAS));
    let helper = match known.or(owner.contains::<Helper>().then_some(entity)) {
        Some(helper) => {
            let mut helper = world.get_entity_mut(helper).ok()?;
            if helper.insert(place).get() != Some(&tag) {
                helper.insert(tag);
            }
            helper.id()
        }
        None => {
            // All at once, since each archetype that a crowd passes through keeps room for it, for good.
            // Bevy would add the previous transform a frame later. No shape has motion vectors.
            let parts = (place, tag, PreviousGlobalTransform::default());
            let lease = match is_2d {
                false => Lease::spawn_now(
                    world,
                    entity,
                    (parts, Mesh3d(mesh.handle()), MeshMaterial3d(look.id::<ShapeMaterial<S>>())),
                ),
                true => Lease::spawn_now(world, entity, parts),
            };
            world.get_mut::<Packed<S>>(entity)?.lease.insert(lease).helper
        }
    };
    let mut helper = world.get_entity_mut(helper).ok()?;
    match footprint {
        Some(footprint) => helper.insert(footprint),
        None => helper.remove::<Footprint>(),
    };
    helpers::attach::<S>(&mut helper, mesh.handle(), look.id(), is_2d);
    Some(())
}
