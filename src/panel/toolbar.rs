//! The top of a section: named presets, reset, copy and save.

use bevy::{
    prelude::*,
    reflect::{ReflectMut, TypeRegistry},
};
use bevy_egui::egui;

use super::widgets;
use crate::preset::ReflectPreset;

#[derive(Default)]
pub(super) struct Toolbar {
    chosen: Option<&'static str>,
    file: Option<String>,
    outcome: Option<Result<String, String>>,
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

fn preset_of<'a>(value: &dyn PartialReflect, registry: &'a TypeRegistry) -> Option<&'a ReflectPreset> {
    registry.get_type_data(value.get_represented_type_info()?.type_id())
}

/// A preset for a whole material goes to its style, and leaves the surface's colours alone.
fn apply_named(value: &mut dyn PartialReflect, name: &str, look: &ReflectPreset, registry: &TypeRegistry) {
    if let ReflectMut::Struct(fields) = value.reflect_mut() {
        for index in 0..fields.field_len() {
            if let Some(field) = fields.field_at_mut(index)
                && let Some(inner) = preset_of(field, registry)
            {
                return (inner.apply_named)(field, name);
            }
        }
    }
    (look.apply_named)(value, name);
}

impl Toolbar {
    /// Returns whether it changed `value`.
    pub(super) fn show(
        &mut self,
        ui: &mut egui::Ui,
        value: &mut dyn PartialReflect,
        first: Option<&dyn Reflect>,
        registry: &TypeRegistry,
    ) -> bool {
        let look = preset_of(unwrapped(value), registry);
        let mut changed = false;
        ui.horizontal(|ui| {
            if let Some(look) = look {
                egui::ComboBox::from_id_salt("preset")
                    .width(110.0)
                    .selected_text(widgets::title(self.chosen.unwrap_or("preset")))
                    .show_ui(ui, |ui| {
                        for name in &look.names {
                            if ui.selectable_label(self.chosen == Some(name), widgets::title(name)).clicked()
                            {
                                self.chosen = Some(name);
                                apply_named(unwrapped(value), name, look, registry);
                                changed = true;
                            }
                        }
                    });
            }
            if ui.button("Reset").on_hover_text("Back to how it first was").clicked()
                && let (Some(value), Some(Ok(first))) =
                    (value.try_as_reflect_mut(), first.map(|first| first.reflect_clone()))
            {
                self.chosen = None;
                changed |= value.set(first).is_ok();
            }
            let Some(look) = look else { return };
            if ui.button("Copy").on_hover_text("Copy as the text of a preset file").clicked() {
                ui.ctx().copy_text((look.to_ron)(unwrapped(value)).unwrap_or_default());
                self.outcome = Some(Ok("Copied".into()));
            }
            if ui.selectable_label(self.file.is_some(), "Save…").clicked() {
                self.file = self.file.is_none().then(|| format!("{}.ron", look.kind));
            }
        });
        if let Some(look) = look {
            self.show_saving(ui, unwrapped(value), look);
        }
        changed
    }

    fn show_saving(&mut self, ui: &mut egui::Ui, value: &dyn PartialReflect, look: &ReflectPreset) {
        if let Some(file) = &mut self.file {
            let verb = if std::path::Path::new(file).exists() { "Replace" } else { "Save" };
            let clicked = ui.horizontal(|ui| {
                ui.add(egui::TextEdit::singleline(file).desired_width(widgets::PANEL_WIDTH - 90.0));
                ui.button(verb).clicked()
            });
            if clicked.inner {
                let saved = (look.save)(file.as_ref(), &(look.to_ron)(value).unwrap_or_default());
                self.outcome = Some(
                    saved
                        .map(|()| format!("Saved {file}"))
                        .map_err(|error| format!("Cannot save {file}: {error}")),
                );
                self.file.take_if(|_| matches!(self.outcome, Some(Ok(_))));
            }
        }
        match &self.outcome {
            Some(Ok(text)) => _ = ui.weak(text),
            Some(Err(text)) => _ = ui.colored_label(ui.visuals().error_fg_color, text),
            None => {}
        }
    }
}
