//! Walks a reflected value, and lays out a row for each part that can be edited.

use core::ops::RangeInclusive;

use bevy::{
    prelude::*,
    reflect::{
        ReflectMut, TypeInfo, TypeRegistry,
        attributes::CustomAttributes,
        enums::{DynamicEnum, DynamicVariant, Enum, VariantInfo},
        list::List,
        structs::DynamicStruct,
        tuple::DynamicTuple,
    },
};
use bevy_egui::egui;

use super::{toolbar::unwrapped, widgets};

type Range<'a> = Option<&'a RangeInclusive<f32>>;

/// Every method returns whether it changed the value.
pub(super) struct Editor<'a> {
    pub(super) registry: &'a TypeRegistry,
}

/// Handles, entities and paths are chosen in code, and a UV transform or channel belongs to its texture.
fn is_hidden(info: &TypeInfo) -> bool {
    let path = info.type_path();
    ["::Handle<", "::Entity", "::Affine2", "::UvChannel", "::FlyPath", "::RouteBook"]
        .iter()
        .any(|part| path.contains(part))
}

fn variant_fields(
    variant: &VariantInfo,
) -> Vec<(Option<&'static str>, Option<&'static TypeInfo>, &CustomAttributes)> {
    match variant {
        VariantInfo::Struct(fields) => fields
            .iter()
            .map(|field| (Some(field.name()), field.type_info(), field.custom_attributes()))
            .collect(),
        VariantInfo::Tuple(fields) => {
            fields.iter().map(|field| (None, field.type_info(), field.custom_attributes())).collect()
        }
        VariantInfo::Unit(_) => Vec::new(),
    }
}

impl Editor<'_> {
    /// The rows of a struct with no heading, or the one row of anything else.
    pub(super) fn fields(&self, ui: &mut egui::Ui, value: &mut dyn PartialReflect) -> bool {
        let value = unwrapped(value);
        let info = value.get_represented_type_info();
        let (Some(TypeInfo::Struct(info)), ReflectMut::Struct(fields)) = (info, value.reflect_mut()) else {
            let name = info.and_then(|info| info.type_path_table().ident()).unwrap_or("value");
            return self.row(ui, name, value, None);
        };
        let mut changed = false;
        for field in info.iter() {
            if let Some(value) = fields.field_mut(field.name()) {
                changed |= self.row(ui, field.name(), value, field.get_attribute());
            }
        }
        changed
    }

    fn row(&self, ui: &mut egui::Ui, name: &str, value: &mut dyn PartialReflect, range: Range) -> bool {
        if value.get_represented_type_info().is_none_or(is_hidden) {
            return false;
        }
        let scope = ui.push_id(name, |ui| {
            if let Some(changed) = widgets::leaf(ui, name, value, range) {
                return changed;
            }
            match value.reflect_mut() {
                ReflectMut::Enum(value) => self.choice(ui, name, value, range),
                ReflectMut::List(list) => widgets::group(ui, name, true, |ui| self.list(ui, list)),
                ReflectMut::Struct(_) | ReflectMut::TupleStruct(_) => {
                    widgets::group(ui, name, true, |ui| self.fields(ui, value))
                }
                _ => false,
            }
        });
        scope.inner
    }

    fn choice(&self, ui: &mut egui::Ui, name: &str, value: &mut dyn Enum, outer_range: Range) -> bool {
        let Some(info) = value.get_represented_enum_info() else { return false };
        let mut chosen = value.variant_index();
        widgets::labelled(ui, name, |ui| {
            if info.variant_names() == ["None", "Some"] {
                let mut present = chosen == 1;
                ui.checkbox(&mut present, "");
                chosen = present.into();
            } else {
                let names = info.variant_names();
                egui::ComboBox::from_id_salt("variant").width(widgets::WIDGET_WIDTH).show_index(
                    ui,
                    &mut chosen,
                    names.len(),
                    |index| widgets::title(names[index]),
                );
            }
        });
        let Some(variant) = info.variant_at(chosen) else { return false };
        if chosen != value.variant_index() {
            return self.new_variant(variant, outer_range).is_some_and(|new| value.try_apply(&new).is_ok());
        }

        let mut changed = false;
        for (index, (field_name, _, attributes)) in variant_fields(variant).into_iter().enumerate() {
            let Some(field) = value.field_at_mut(index) else { continue };
            let is_group = field.reflect_ref().as_struct().is_ok() && !widgets::is_leaf(field);
            let scope = ui.push_id(index, |ui| match is_group {
                true => widgets::group(ui, &format!("{name} settings"), false, |ui| self.fields(ui, field)),
                false => self.row(ui, field_name.unwrap_or(""), field, attributes.get().or(outer_range)),
            });
            changed |= scope.inner;
        }
        changed
    }

    fn list(&self, ui: &mut egui::Ui, list: &mut dyn List) -> bool {
        let mut changed = false;
        let (mut removed, open) = (None, list.len() <= 2);
        for index in 0..list.len() {
            let Some(item) = list.get_mut(index) else { continue };
            changed |= widgets::group(ui, &(index + 1).to_string(), open, |ui| {
                let changed = self.fields(ui, item);
                if ui.small_button("Remove").clicked() {
                    removed = Some(index);
                }
                changed
            });
        }
        if let Some(index) = removed {
            list.remove(index);
        }
        let item_info = list.get_represented_list_info().and_then(|info| info.item_info());
        if ui.small_button("Add").clicked()
            && let Some(item) = self.new_value(item_info, None)
        {
            list.push(item);
            changed = true;
        }
        changed || removed.is_some()
    }

    fn new_variant(&self, variant: &VariantInfo, outer_range: Range) -> Option<DynamicEnum> {
        let (mut named, mut unnamed) = (DynamicStruct::default(), DynamicTuple::default());
        for (name, info, attributes) in variant_fields(variant) {
            let value = self.new_value(info, attributes.get().or(outer_range))?;
            match name {
                Some(name) => named.insert_boxed(name, value),
                None => unnamed.insert_boxed(value),
            }
        }
        let fields = match variant {
            VariantInfo::Struct(_) => DynamicVariant::Struct(named),
            VariantInfo::Tuple(_) => DynamicVariant::Tuple(unnamed),
            VariantInfo::Unit(_) => DynamicVariant::Unit,
        };
        Some(DynamicEnum::new(variant.name(), fields))
    }

    /// A default, except that zero is seldom a useful size or direction.
    fn new_value(&self, info: Option<&TypeInfo>, range: Range) -> Option<Box<dyn PartialReflect>> {
        let (info, usual) = (info?, range.map_or(0.5, |range| range.start().lerp(*range.end(), 1.0 / 3.0)));
        Some(if info.is::<f32>() {
            Box::new(usual)
        } else if info.is::<u32>() {
            Box::new(usual as u32)
        } else if info.is::<Vec3>() {
            Box::new(Vec3::Y)
        } else {
            self.registry.get_type_data::<ReflectDefault>(info.type_id())?.default().into_partial_reflect()
        })
    }
}
