//! What the panel knows of a reflected value: its presets, and which of its parts matter.

use bevy::{
    prelude::*,
    reflect::{NamedField, ReflectMut, TypeInfo, TypeRegistry},
};

use crate::settings::preset::ReflectPreset;

/// Handles, entities, figures and paths are chosen in code, clocks run by themselves, and a UV transform or channel belongs to its texture.
pub(super) fn is_hidden(value: &dyn PartialReflect) -> bool {
    let parts = [
        "::Handle<",
        "::Entity",
        "::Affine2",
        "::UvChannel",
        "::FlyPath",
        "::RouteBook",
        "::BeamEnd",
        "::Playhead",
        "::Staging",
        "::ParticleFigure",
        "Option<f64>",
    ];
    value
        .get_represented_type_info()
        .is_none_or(|info| parts.iter().any(|part| info.type_path().contains(part)))
}

/// Looks inside wrappers such as `Restyle`.
pub(super) fn unwrapped(value: &mut dyn PartialReflect) -> &mut dyn PartialReflect {
    if value.reflect_ref().as_tuple_struct().is_ok_and(|wrapper| wrapper.field_len() == 1) {
        let ReflectMut::TupleStruct(wrapper) = value.reflect_mut() else {
            unreachable!("it was just seen to be one")
        };
        return unwrapped(wrapper.field_mut(0).expect("it has one field"));
    }
    value
}

pub(super) fn presets_of<'a>(
    value: &dyn PartialReflect,
    registry: &'a TypeRegistry,
) -> Option<&'a ReflectPreset> {
    registry.get_type_data(value.get_represented_type_info()?.type_id())
}

/// The field that holds the whole look of a value that has other things too, as a material has a surface.
pub(super) fn look_field(value: &dyn PartialReflect, registry: &TypeRegistry) -> Option<&'static str> {
    let fields = value.reflect_ref().as_struct().ok()?;
    let has_presets =
        |name: &&str| fields.field(name).is_some_and(|field| presets_of(field, registry).is_some());
    ["style", "look"].into_iter().find(has_presets)
}

/// The part of a value that a named preset replaces.
pub(super) fn look_of<'a>(
    value: &'a mut dyn PartialReflect,
    registry: &TypeRegistry,
) -> &'a mut dyn PartialReflect {
    let value = unwrapped(value);
    let Some(name) = look_field(value, registry) else { return value };
    value
        .reflect_mut()
        .as_struct()
        .ok()
        .and_then(|fields| fields.field_mut(name))
        .expect("it was just seen to have it")
}

/// A struct's fields in two parts: those in which its presets differ, and the rest. Without
/// presets to go by, all are in the first.
pub(super) fn defining_fields(
    value: &dyn PartialReflect,
    registry: &TypeRegistry,
) -> (Vec<&'static NamedField>, Vec<&'static NamedField>) {
    let (Some(TypeInfo::Struct(info)), Ok(fields)) =
        (value.get_represented_type_info(), value.reflect_ref().as_struct())
    else {
        return default();
    };
    let looks = presets_of(value, registry).map_or(&[][..], |presets| &presets.looks);
    let is_defining = |field: &&NamedField| {
        let mut values =
            looks.iter().filter_map(|(_, look)| look.reflect_ref().as_struct().ok()?.field(field.name()));
        let first = values.next().filter(|_| looks.len() > 1);
        first.is_none_or(|first| values.any(|other| first.reflect_partial_eq(other) != Some(true)))
    };
    info.iter().filter(|field| !fields.field(field.name()).is_none_or(is_hidden)).partition(is_defining)
}
