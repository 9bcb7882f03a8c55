//! Looks inside settings whose type is not known here.

use bevy::{
    ecs::entity::EntityMapper,
    prelude::*,
    reflect::{ReflectMut, ReflectRef},
};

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

/// Gives `look` the handles of `current` where it has none of its own, since a file cannot hold one.
pub(crate) fn keep_handles(look: &mut dyn PartialReflect, current: &dyn PartialReflect) {
    if look.reflect_short_type_path().trim_start_matches("Option<").starts_with("Handle<") {
        let is_set = match look.reflect_ref().as_enum() {
            Ok(handle) if handle.variant_name() == "Uuid" => {
                handle.field_at(0).and_then(|id| id.try_downcast_ref())
                    != Some(&AssetId::<Image>::DEFAULT_UUID)
            }
            handle => handle.is_ok_and(|handle| handle.variant_name() != "None"),
        };
        if !is_set {
            look.apply(current);
        }
        return;
    }
    for index in 0.. {
        let parts = match (look.reflect_mut(), current.reflect_ref()) {
            (ReflectMut::Struct(new), ReflectRef::Struct(old)) => {
                new.field_at_mut(index).zip(old.field_at(index))
            }
            (ReflectMut::TupleStruct(new), ReflectRef::TupleStruct(old)) => {
                new.field_mut(index).zip(old.field(index))
            }
            (ReflectMut::Tuple(new), ReflectRef::Tuple(old)) => new.field_mut(index).zip(old.field(index)),
            (ReflectMut::Array(new), ReflectRef::Array(old)) => new.get_mut(index).zip(old.get(index)),
            (ReflectMut::List(new), ReflectRef::List(old)) => new.get_mut(index).zip(old.get(index)),
            (ReflectMut::Enum(new), ReflectRef::Enum(old)) if new.variant_index() == old.variant_index() => {
                new.field_at_mut(index).zip(old.field_at(index))
            }
            _ => None,
        };
        let Some((new, old)) = parts else { return };
        keep_handles(new, old);
    }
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
    fn a_look_keeps_the_handles_that_it_lacks_and_nothing_else() {
        let [first, second] = [1, 2].map(|id| Handle::<Image>::from(bevy::asset::uuid::Uuid::from_u128(id)));
        let current = (first.clone(), vec![Some(first.clone()); 2], Some(1.0));
        let mut look = (Handle::<Image>::default(), vec![None, Some(second.clone())], None::<f64>);
        keep_handles(&mut look, &current);
        assert_eq!(look, (first.clone(), vec![Some(first), Some(second)], None));
    }

    #[test]
    fn a_nan_equals_itself_and_hides_no_other_difference() {
        let value = |other: f32| (vec![Some(f32::NAN)], other);
        assert!(same(&value(1.0), &value(1.0)));
        assert!(!same(&value(1.0), &value(2.0)));
        assert!(!same(&value(1.0), &(vec![Some(0.0)], 1.0)));
    }
}
