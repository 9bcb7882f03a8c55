//! Looks inside settings whose type is not known here.

use bevy::{ecs::entity::EntityMapper, prelude::*, reflect::ReflectMut};

/// Calls `visit` on every part of a value, outermost first.
fn walk(value: &mut dyn PartialReflect, visit: &mut impl FnMut(&mut dyn PartialReflect)) {
    visit(value);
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
        walk(part, visit);
    }
}

/// Maps every `Entity` within a value, as a scene or a clone needs.
pub(crate) fn map_entities_within(value: &mut dyn PartialReflect, mapper: &mut impl EntityMapper) {
    walk(value, &mut |part| {
        if let Some(entity) = part.try_downcast_mut::<Entity>() {
            *entity = mapper.get_mapped(*entity);
        }
    });
}

/// Equality under which a NaN equals a NaN, so that settings with one are not taken for edited.
pub(crate) fn same<T: PartialReflect + PartialEq + Clone>(first: &T, second: &T) -> bool {
    let without_nan = |value: &T| {
        let mut value = value.clone();
        walk(&mut value, &mut |part| {
            if let Some(number) = part.try_downcast_mut::<f32>().filter(|number| number.is_nan()) {
                *number = f32::MIN;
            }
        });
        value
    };
    first == second || first.ne(first) && without_nan(first) == without_nan(second)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nan_equals_itself_and_hides_no_other_difference() {
        let value = |other: f32| (vec![Some(f32::NAN)], other);
        assert!(same(&value(1.0), &value(1.0)));
        assert!(!same(&value(1.0), &value(2.0)));
        assert!(!same(&value(1.0), &(vec![Some(0.0)], 1.0)));
    }
}
