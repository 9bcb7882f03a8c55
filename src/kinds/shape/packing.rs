//! What a shape is, and the system that puts each in the table.

use bevy::{
    ecs::system::{StaticSystemParam, SystemParam, SystemParamItem},
    prelude::*,
};

use super::{Bounds, In2d, ShapeMaterial, ShapeMesh, ShapeShader, SharedCurves, SharedLook};
use crate::{
    base::{Warnings, sanitize},
    render::{OnGround, ShapeTable, Slot},
    settings::Progress,
};

/// An effect that is one mesh on its own entity. It writes its texels and says what [`Form`] it has. Its
/// mesh, material, bounds and tag follow from that.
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
    pub(crate) is_2d: bool,
}

/// One shape's surroundings in one frame.
pub(crate) struct Packing<'a> {
    pub(crate) entity: Entity,
    /// Its form, if it is drawn already and has not been edited since.
    pub(crate) unedited: Option<Form>,
    /// Whether only 2D cameras see it.
    pub(crate) is_2d: bool,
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

/// On a shape while it is drawn. It is marked as changed when its mesh components must be put on anew.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(super) struct Packed<S: Shape> {
    pub(super) slot: Slot,
    pub(super) form: Form,
    state: S::State,
}

/// Returns the shapes that were not drawn before.
pub(super) fn pack<S: Shape>(
    mut commands: Commands,
    mut shapes: Query<(
        Entity,
        Ref<S>,
        Option<&mut Packed<S>>,
        Has<In2d>,
        Option<&Progress>,
        Option<&OnGround>,
    )>,
    (mut table, mut curves, mut warnings): (ResMut<ShapeTable>, ResMut<SharedCurves>, ResMut<Warnings>),
    mut materials: ResMut<Assets<ShapeMaterial<S>>>,
    param: StaticSystemParam<S::Param>,
) -> Vec<(Entity, Packed<S>)> {
    let (table, curves, warnings) = (&mut *table, &mut *curves, &mut *warnings);
    let mut newcomers = Vec::new();
    for (entity, shape, mut packed, is_2d, progress, ground) in &mut shapes {
        let mut fresh = S::State::default();
        let (current, unedited, state) = match packed.as_mut().map(Mut::bypass_change_detection) {
            Some(Packed { slot, form, state }) => {
                (Some(&*slot), (!shape.is_changed()).then_some(*form), state)
            }
            None => (None, None, &mut fresh),
        };
        let progress = progress.map(|progress| sanitize::fraction(progress.0));
        let mut packing = Packing {
            entity,
            unedited,
            is_2d,
            progress,
            ground,
            table,
            curves,
            warnings,
            current,
            replacement: None,
        };
        let form = shape.pack(state, &mut packing, &param);
        if form.is_some() && form == unedited && packing.replacement.is_none() {
            continue;
        }

        let drawn = form.zip(packing.slot().cloned());
        if let Some((form, _)) = &drawn {
            form.look.made_in(&mut materials);
        }
        match (drawn, packed) {
            (Some((form, slot)), Some(mut packed)) => (packed.form, packed.slot) = (form, slot),
            (Some((form, slot)), None) => newcomers.push((entity, Packed::<S> { slot, form, state: fresh })),
            (None, Some(_)) => _ = commands.entity(entity).try_remove::<Packed<S>>(),
            (None, None) => {}
        }
    }
    newcomers
}
