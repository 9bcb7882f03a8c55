//! The settings of a value at one moment, without its clocks, handles and data.

use bevy::{
    prelude::*,
    reflect::{
        ReflectPath, ReflectRef, TypeRegistry,
        serde::{TypedReflectDeserializer, TypedReflectSerializer},
    },
};
use serde::de::DeserializeSeed;

use super::subject::is_hidden;

/// Each by its path of fields. An enum or a list is one setting.
#[derive(Default)]
pub(super) struct Snapshot(Vec<(String, Box<dyn Reflect>)>);

impl Clone for Snapshot {
    fn clone(&self) -> Self {
        Self(
            self.0
                .iter()
                .filter_map(|(path, value)| Some((path.clone(), value.reflect_clone().ok()?)))
                .collect(),
        )
    }
}

impl Snapshot {
    pub(super) fn of(value: &dyn PartialReflect) -> Self {
        let mut snapshot = Self::default();
        snapshot.add(String::new(), value);
        snapshot
    }

    fn add(&mut self, path: String, value: &dyn PartialReflect) {
        match value.reflect_ref() {
            _ if is_hidden(value) => {}
            ReflectRef::Struct(fields) => {
                for (name, field) in (0..fields.field_len())
                    .filter_map(|index| fields.name_at(index).zip(fields.field_at(index)))
                {
                    self.add(format!("{path}.{name}"), field);
                }
            }
            ReflectRef::TupleStruct(parts) => {
                parts
                    .iter_fields()
                    .enumerate()
                    .for_each(|(index, part)| self.add(format!("{path}.{index}"), part));
            }
            _ => self.0.extend(value.reflect_clone().map(|value| (path, value))),
        }
    }

    pub(super) fn restore(&self, value: &mut dyn PartialReflect) {
        for (path, setting) in self.clone().0 {
            if let Some(field) =
                path.as_str().reflect_element_mut(value).ok().and_then(PartialReflect::try_as_reflect_mut)
            {
                _ = field.set(setting);
            }
        }
    }

    /// Its settings that are not those of another snapshot of the same type.
    pub(super) fn changes_from<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (&'a str, &'a dyn Reflect)> {
        let pairs = self.0.iter().zip(&other.0);
        pairs
            .filter(|((_, own), (_, other))| {
                own.reflect_partial_eq(other.as_partial_reflect()) == Some(false)
            })
            .map(|((path, own), _)| (path.as_str(), &**own))
    }

    pub(super) fn text_of(setting: &dyn Reflect, registry: &TypeRegistry) -> Option<String> {
        ron::to_string(&TypedReflectSerializer::new(setting.as_partial_reflect(), registry)).ok()
    }

    /// Sets one setting from what [`Self::text_of`] gave.
    pub(super) fn read(&mut self, path: &str, text: &str, registry: &TypeRegistry) -> Result<(), String> {
        let (_, setting) =
            self.0.iter_mut().find(|(known, _)| known == path).ok_or("there is no such setting")?;
        let kind = registry.get(setting.reflect_type_info().type_id()).ok_or("its type is not registered")?;
        let mut reader = ron::Deserializer::from_str(text).map_err(|error| error.to_string())?;
        let read = TypedReflectDeserializer::new(kind, registry)
            .deserialize(&mut reader)
            .map_err(|error| error.to_string())?;
        reader.end().map_err(|error| error.to_string())?;
        *setting = kind
            .data::<ReflectFromReflect>()
            .and_then(|kind| kind.from_reflect(&*read))
            .ok_or("it is not whole")?;
        Ok(())
    }
}
