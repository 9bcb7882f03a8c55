//! The top of a section: named presets, reset, copy and save.

use bevy::{prelude::*, reflect::TypeRegistry};
use bevy_egui::egui;

use super::{
    rust_code,
    subject::{look_of, presets_of, unwrapped},
    widgets,
};
use crate::settings::preset::ReflectPreset;

#[derive(Default)]
pub(super) struct Toolbar {
    chosen: Option<&'static str>,
    file: Option<String>,
    outcome: Option<Result<String, String>>,
}

/// The whole value if it has a file form, and otherwise its look.
fn saved_part<'a>(value: &'a mut dyn PartialReflect, registry: &TypeRegistry) -> &'a mut dyn PartialReflect {
    let value = unwrapped(value);
    if presets_of(value, registry).is_some() { value } else { look_of(value, registry) }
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
        let mut changed = self.show_presets(ui, look_of(value, registry), registry);
        ui.horizontal(|ui| {
            if ui.button("Reset").on_hover_text("Back to how it first was").clicked()
                && let (Some(value), Some(Ok(first))) =
                    (value.try_as_reflect_mut(), first.map(|first| first.reflect_clone()))
            {
                self.chosen = None;
                changed |= value.set(first).is_ok();
            }
            self.show_copying(ui, value, registry);
        });
        let saved = saved_part(value, registry);
        if let Some(presets) = presets_of(saved, registry) {
            self.show_saving(ui, saved, presets);
        }
        match &self.outcome {
            Some(Ok(text)) => _ = ui.weak(text),
            Some(Err(text)) => _ = ui.colored_label(ui.visuals().error_fg_color, text),
            None => {}
        }
        changed
    }

    fn show_presets(
        &mut self,
        ui: &mut egui::Ui,
        look: &mut dyn PartialReflect,
        registry: &TypeRegistry,
    ) -> bool {
        let Some(presets) = presets_of(look, registry).filter(|presets| presets.looks.len() > 1) else {
            return false;
        };
        let mut changed = false;
        ui.horizontal_wrapped(|ui| {
            for (name, _) in presets.looks.iter() {
                if ui
                    .add(egui::Button::new(widgets::title(name)).selected(self.chosen == Some(name)))
                    .clicked()
                {
                    self.chosen = Some(name);
                    (presets.apply_named)(look, name);
                    changed = true;
                }
            }
        });
        changed
    }

    fn show_copying(&mut self, ui: &mut egui::Ui, value: &mut dyn PartialReflect, registry: &TypeRegistry) {
        let value = saved_part(value, registry);
        let mut copied = None;
        if ui
            .button("Copy as Rust")
            .on_hover_text("Copy the fields that differ from the nearest preset")
            .clicked()
        {
            copied = rust_code::expression(value, registry);
        }
        if let Some(presets) = presets_of(value, registry) {
            if ui.button("Copy as file").on_hover_text("Copy the text of a preset file").clicked() {
                copied = (presets.to_ron)(value);
            }
            if ui.add(egui::Button::new("Save…").selected(self.file.is_some())).clicked() {
                self.file = self.file.is_none().then(|| format!("{}.ron", presets.kind));
            }
        }
        if let Some(text) = copied {
            ui.ctx().copy_text(text);
            self.outcome = Some(Ok("Copied".into()));
        }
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
    }
}
