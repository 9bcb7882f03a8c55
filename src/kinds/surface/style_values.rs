//! The numbers that all materials of a style share.

use core::marker::PhantomData;
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use bevy::{prelude::*, render::RenderApp};

use super::Style;
use crate::{
    base::{AppExt, sanitize},
    render::{MaterialTable, Slot},
};

pub(super) fn add<S: Style>(app: &mut App) {
    let table = app.world_mut().get_resource_mut::<MaterialTable>().filter(|_| S::VALUES > 0);
    let slot = table.and_then(|mut table| table.allocate(S::VALUES));
    let values = StyleValues::<S> { values: Vec::new(), slot, bound: default(), style: PhantomData };
    if app.draws() {
        app.sub_app_mut(RenderApp).insert_resource(values.clone());
        app.add_systems(Last, write_values::<S>.run_if(resource_changed::<StyleValues<S>>));
    }
    app.insert_resource(values);
}

/// Numbers that every material of a [`Style`] shares, and that can change each frame without
/// writing any of them. Either shader stage reads one with `style_value(index)`.
#[derive(Resource, Clone)]
pub struct StyleValues<S: Style> {
    /// The first [`Style::VALUES`] are used. Set them before `Last`.
    pub values: Vec<Vec4>,
    slot: Option<Slot>,
    bound: Arc<AtomicBool>,
    style: PhantomData<S>,
}

impl<S: Style> StyleValues<S> {
    /// Whether any material that reads them has reached the renderer, `ExtendedMaterial`s included.
    pub fn are_read(&self) -> bool {
        self.bound.load(Ordering::Relaxed)
    }

    pub(super) fn address_for(&self, style: &S) -> u32 {
        self.bound.fetch_or(style.reads_values(), Ordering::Relaxed);
        self.slot.as_ref().map_or(0, Slot::address)
    }
}

fn write_values<S: Style>(shared: Res<StyleValues<S>>, mut table: ResMut<MaterialTable>) {
    if let Some(slot) = &shared.slot {
        let values: Vec<_> =
            shared.values.iter().take(slot.len()).map(|value| value.map(sanitize::finite)).collect();
        table.write(slot.address(), &values);
    }
}
