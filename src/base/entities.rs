//! Finds the entities in settings whose type is not known here.

use bevy::{ecs::entity::EntityMapper, prelude::*, reflect::ReflectMut};

/// Maps every `Entity` within a value, as a scene or a clone needs.
pub(crate) fn map_entities_within(value: &mut dyn PartialReflect, mapper: &mut impl EntityMapper) {
    if let Some(entity) = value.try_downcast_mut::<Entity>() {
        *entity = mapper.get_mapped(*entity);
        return;
    }
    for index in 0.. {
        let part = match value.reflect_mut() {
            ReflectMut::Struct(parts) => parts.field_at_mut(index),
            ReflectMut::TupleStruct(parts) => parts.field_mut(index),
            ReflectMut::Tuple(parts) => parts.field_mut(index),
            ReflectMut::Enum(parts) => parts.field_at_mut(index),
            ReflectMut::List(parts) => parts.get_mut(index),
            ReflectMut::Array(parts) => parts.get_mut(index),
            _ => None,
        };
        let Some(part) = part else { return };
        map_entities_within(part, mapper);
    }
}
