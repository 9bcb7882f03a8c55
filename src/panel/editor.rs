//! Walks a reflected value, and lays out a row for each part that can be edited.

use core::ops::RangeInclusive;

use bevy::{
    prelude::*,
    reflect::{
        NamedField, ReflectMut, TypeInfo, TypeRegistry,
        attributes::CustomAttributes,
        enums::{DynamicEnum, DynamicVariant, Enum, VariantInfo},
        list::List,
        structs::DynamicStruct,
        tuple::DynamicTuple,
    },
};
use bevy_egui::egui;

use super::{
    ramp,
    subject::{defining_fields, is_hidden, look_field, look_of, unwrapped},
    widgets::{self, Label},
};
use crate::settings::Ramp;

/// Fewer than this are not worth a fold of their own.
const FEWEST_FOLDED: usize = 6;

type Range<'a> = Option<&'a RangeInclusive<f32>>;

/// Every method returns whether it changed the value.
pub(super) struct Editor<'a> {
    pub(super) registry: &'a TypeRegistry,
}

fn is_group(value: &dyn PartialReflect) -> bool {
    value.reflect_ref().as_struct().is_ok() && !widgets::is_leaf(value)
}

fn label_of(field: &NamedField) -> Label<'static> {
    Label { name: field.name(), docs: field.docs() }
}

/// Those of a tuple have no name.
fn variant_fields(
    variant: &VariantInfo,
) -> Vec<(Option<Label<'static>>, Option<&'static TypeInfo>, &CustomAttributes)> {
    match variant {
        VariantInfo::Struct(fields) => fields
            .iter()
            .map(|field| (Some(label_of(field)), field.type_info(), field.custom_attributes()))
            .collect(),
        VariantInfo::Tuple(fields) => {
            fields.iter().map(|field| (None, field.type_info(), field.custom_attributes())).collect()
        }
        VariantInfo::Unit(_) => Vec::new(),
    }
}

impl Editor<'_> {
    /// A whole section: what defines the look, and then the rest, folded.
    pub(super) fn section(&self, ui: &mut egui::Ui, value: &mut dyn PartialReflect) -> bool {
        let look = look_of(value, self.registry);
        let (defining, rest) = defining_fields(look, self.registry);
        if defining.is_empty() {
            return self.fields(ui, look);
        }
        // Its first group is open, since that is most often the colours.
        let mut changed = self.rows(ui, look, &defining, 1);
        changed |= match rest.len() < FEWEST_FOLDED {
            true => self.rows(ui, look, &rest, 0),
            false => widgets::group(ui, "more".into(), false, |ui| self.rows(ui, look, &rest, 0)),
        };
        let whole = unwrapped(value);
        if let Some((look, TypeInfo::Struct(info))) =
            look_field(whole, self.registry).zip(whole.get_represented_type_info())
        {
            changed |=
                self.rows(ui, whole, &Vec::from_iter(info.iter().filter(|field| field.name() != look)), 0);
        }
        changed
    }

    /// The rows of a struct with no heading, or the one row of anything else.
    fn fields(&self, ui: &mut egui::Ui, value: &mut dyn PartialReflect) -> bool {
        let value = unwrapped(value);
        match value.get_represented_type_info() {
            Some(TypeInfo::Struct(info)) => self.rows(ui, value, &Vec::from_iter(info.iter()), 0),
            info => {
                let name = info.and_then(|info| info.type_path_table().ident()).unwrap_or("value");
                self.row(ui, name.into(), value, None, true)
            }
        }
    }

    fn rows(
        &self,
        ui: &mut egui::Ui,
        value: &mut dyn PartialReflect,
        fields: &[&NamedField],
        mut open_groups: u32,
    ) -> bool {
        let ReflectMut::Struct(values) = value.reflect_mut() else { return false };
        let mut changed = false;
        for field in fields {
            let Some(value) = values.field_mut(field.name()) else { continue };
            let is_open = open_groups > 0;
            if is_open && (value.reflect_ref().as_list().is_ok() || is_group(value)) {
                open_groups -= 1;
            }
            changed |= self.row(ui, label_of(field), value, field.get_attribute(), is_open);
        }
        changed
    }

    fn row(
        &self,
        ui: &mut egui::Ui,
        label: Label,
        value: &mut dyn PartialReflect,
        range: Range,
        is_open: bool,
    ) -> bool {
        if is_hidden(value) {
            return false;
        }
        let scope = ui.push_id(label.name, |ui| {
            if let Some(changed) = widgets::leaf(ui, label, value, range) {
                return changed;
            }
            if let Some(ramp) = value.try_downcast_mut::<Ramp>() {
                return ramp::edit(ui, label, ramp, is_open, |ui, space| {
                    self.row(ui, "space".into(), space, None, false)
                });
            }
            match value.reflect_mut() {
                ReflectMut::Enum(value) => self.choice(ui, label, value, range),
                ReflectMut::List(list) => widgets::group(ui, label, is_open, |ui| self.list(ui, list)),
                ReflectMut::Struct(_) | ReflectMut::TupleStruct(_) => {
                    widgets::group(ui, label, is_open, |ui| self.fields(ui, value))
                }
                _ => false,
            }
        });
        scope.inner
    }

    fn choice(&self, ui: &mut egui::Ui, label: Label, value: &mut dyn Enum, outer_range: Range) -> bool {
        let Some(info) = value.get_represented_enum_info() else { return false };
        let mut chosen = value.variant_index();
        widgets::labelled(ui, label, |ui| {
            if info.variant_names() == ["None", "Some"] {
                let mut present = chosen == 1;
                ui.checkbox(&mut present, "");
                chosen = present.into();
            } else {
                let menu = egui::ComboBox::from_id_salt("variant").width(widgets::WIDGET_WIDTH);
                menu.selected_text(widgets::title(value.variant_name())).show_ui(ui, |ui| {
                    for (index, variant) in info.iter().enumerate() {
                        let label = Label { name: variant.name(), docs: variant.docs() };
                        label.explain(ui.selectable_value(&mut chosen, index, widgets::title(label.name)));
                    }
                });
            }
        });
        let Some(variant) = info.variant_at(chosen) else { return false };
        if chosen != value.variant_index() {
            return self.new_variant(variant, outer_range).is_some_and(|new| value.try_apply(&new).is_ok());
        }

        let mut changed = false;
        for (index, (field_name, _, attributes)) in variant_fields(variant).into_iter().enumerate() {
            let Some(field) = value.field_at_mut(index) else { continue };
            let settings = format!("{} settings", label.name);
            let unnamed = Label { name: if is_group(field) { &settings } else { "" }, docs: variant.docs() };
            let range = attributes.get().or(outer_range);
            let scope =
                ui.push_id(index, |ui| self.row(ui, field_name.unwrap_or(unnamed), field, range, false));
            changed |= scope.inner;
        }
        changed
    }

    fn list(&self, ui: &mut egui::Ui, list: &mut dyn List) -> bool {
        let mut changed = false;
        let (mut removed, open) = (None, list.len() <= 2);
        for index in 0..list.len() {
            let Some(item) = list.get_mut(index) else { continue };
            changed |= widgets::group(ui, Label::from(&*(index + 1).to_string()), open, |ui| {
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
                Some(label) => named.insert_boxed(label.name, value),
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
