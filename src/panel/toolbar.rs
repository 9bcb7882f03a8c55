//! The top of a section: named presets, undo, reset, copy and save.

use bevy::{prelude::*, reflect::TypeRegistry};
use bevy_egui::egui;

use super::{
    history::History,
    rust_code, saving,
    subject::{look_of, presets_of, unwrapped},
    widgets,
};

#[derive(Default)]
pub(super) struct Toolbar {
    file: Option<String>,
    outcome: Option<Result<String, String>>,
}

/// The whole value if it has a file form, and otherwise its look.
fn saved_part<'a>(value: &'a mut dyn PartialReflect, registry: &TypeRegistry) -> &'a mut dyn PartialReflect {
    let value = unwrapped(value);
    if presets_of(value, registry).is_some() { value } else { look_of(value, registry) }
}

/// Returns whether it changed `value`.
pub(super) fn show_looks(
    ui: &mut egui::Ui,
    value: &mut dyn PartialReflect,
    history: &mut History,
    registry: &TypeRegistry,
) -> bool {
    let (look, mut changed) = (look_of(value, registry), false);
    let presets = presets_of(look, registry).filter(|presets| presets.looks.len() > 1);
    if let Some(presets) = presets {
        ui.horizontal_wrapped(|ui| {
            for (name, _) in presets.looks.iter() {
                let is_shown = history.shown.is_some_and(|shown| shown.name == *name);
                if ui.add(egui::Button::new(widgets::title(name)).selected(is_shown)).clicked() {
                    (presets.apply_named)(look, name);
                    changed = true;
                }
            }
        });
    }
    ui.horizontal(|ui| {
        for (title, keys, is_back) in [("Undo", "Ctrl+Z", true), ("Redo", "Ctrl+Shift+Z", false)] {
            if ui.add_enabled(history.can_go(is_back), egui::Button::new(title)).on_hover_text(keys).clicked()
            {
                history.go(is_back, value);
                changed = true;
            }
        }
        if ui.button("Reset").on_hover_text("Back to how it first was").clicked() {
            history.first.restore(value);
            changed = true;
        }
        if let Some(shown) = history.shown.filter(|_| presets.is_some()) {
            ui.label(format!(
                "Showing {}{}",
                shown.name.replace('_', " "),
                if shown.is_edited { ", edited" } else { "" }
            ));
        }
    });
    changed
}

impl Toolbar {
    /// `subject` is the entity that is tuned, if it is one.
    pub(super) fn show(
        &mut self,
        ui: &mut egui::Ui,
        value: &mut dyn PartialReflect,
        (world, subject): (&World, Option<Entity>),
        registry: &TypeRegistry,
    ) {
        let value = saved_part(value, registry);
        let (presets, mut copied) = (presets_of(value, registry), None);
        ui.horizontal(|ui| {
            if ui
                .button("Copy as Rust")
                .on_hover_text("Copy the fields that differ from the nearest preset")
                .clicked()
            {
                copied = rust_code::expression(value, registry);
            }
            let Some(presets) = presets else { return };
            if ui.button("Copy as file").on_hover_text("Copy the text of a preset file").clicked() {
                copied = (presets.to_ron)(value);
            }
            if ui.add(egui::Button::new("Save…").selected(self.file.is_some())).clicked() {
                self.file = self.file.is_none().then(|| saving::usual_file(world, presets, subject));
            }
        });
        if let Some(text) = copied {
            ui.ctx().copy_text(text);
            self.outcome = Some(Ok("Copied".into()));
        }

        if let Some((file, presets)) = self.file.as_mut().zip(presets) {
            let verb = if std::path::Path::new(file).exists() { "Replace" } else { "Save" };
            let is_asked = cfg!(target_arch = "wasm32")
                || ui
                    .horizontal(|ui| {
                        ui.add(egui::TextEdit::singleline(file).desired_width(widgets::PANEL_WIDTH - 90.0))
                            .on_hover_text(&*file);
                        ui.button(verb).clicked()
                    })
                    .inner;
            if is_asked {
                let saved = saving::save(world, presets, file, &(presets.to_ron)(value).unwrap_or_default());
                self.outcome = Some(
                    saved
                        .map(|()| format!("Saved {file}"))
                        .map_err(|error| format!("Cannot save {file}: {error}")),
                );
                self.file.take_if(|_| cfg!(target_arch = "wasm32") || matches!(self.outcome, Some(Ok(_))));
            }
        }
        match &self.outcome {
            Some(Ok(text)) => _ = ui.label(text),
            Some(Err(text)) => _ = ui.colored_label(ui.visuals().error_fg_color, text),
            None => {}
        }
    }
}
