//! The panel's rows: a label of fixed width, and a widget that fills the rest.

use core::ops::RangeInclusive;

use bevy::prelude::*;
use bevy_egui::egui::{self, emath::Numeric};

use crate::base::brightened;

pub(super) const PANEL_WIDTH: f32 = 340.0;
pub(super) const WIDGET_WIDTH: f32 = 170.0;
const NUMBER_WIDTH: f32 = 58.0;

/// `rim_color` and `RimColor` both become "Rim color".
pub(super) fn title(name: &str) -> String {
    let mut title = String::new();
    for letter in name.chars() {
        if title.is_empty() {
            title.extend(letter.to_uppercase());
        } else if letter == '_' || letter.is_uppercase() {
            title.push(' ');
            title.extend(letter.to_lowercase().filter(|letter| *letter != '_'));
        } else {
            title.push(letter);
        }
    }
    title
}

/// A field's or variant's name, and its documentation.
#[derive(Clone, Copy)]
pub(super) struct Label<'a> {
    pub(super) name: &'a str,
    pub(super) docs: Option<&'a str>,
}

impl<'a> From<&'a str> for Label<'a> {
    fn from(name: &'a str) -> Self {
        Self { name, docs: None }
    }
}

impl Label<'_> {
    pub(super) fn explain(self, response: egui::Response) -> egui::Response {
        let Some(docs) = self.docs else { return response };
        response.on_hover_ui(|ui| _ = ui.label(plain_text(docs)))
    }
}

/// The first paragraph of rustdoc's Markdown, without the marks of its links and code.
fn plain_text(docs: &str) -> String {
    let lines: Vec<_> =
        docs.trim_start().lines().map(str::trim).take_while(|line| !line.is_empty()).collect();
    let paragraph = lines.join(" ");
    let mut parts = paragraph.split("](");
    let start = parts.next().into_iter();
    let text: String =
        start.chain(parts.map(|part| part.split_once(')').map_or(part, |(_, after)| after))).collect();
    text.replace(['[', ']', '`'], "")
}

/// Widgets line up down the panel however deeply they are nested.
pub(super) fn labelled<R>(ui: &mut egui::Ui, label: Label, widget: impl FnOnce(&mut egui::Ui) -> R) -> R {
    let row = ui.horizontal(|ui| {
        let size =
            egui::vec2((ui.available_width() - WIDGET_WIDTH - 22.0).max(20.0), ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.set_min_size(size);
            label.explain(ui.add(egui::Label::new(title(label.name)).wrap()));
        });
        widget(ui)
    });
    row.inner
}

pub(super) fn group(
    ui: &mut egui::Ui,
    label: Label,
    open: bool,
    body: impl FnOnce(&mut egui::Ui) -> bool,
) -> bool {
    ui.spacing_mut().indent = 12.0;
    let group = egui::CollapsingHeader::new(title(label.name)).default_open(open).show(ui, body);
    label.explain(group.header_response);
    group.body_returned.unwrap_or(false)
}

pub(super) fn is_leaf(value: &dyn PartialReflect) -> bool {
    value.represents::<Vec2>() || value.represents::<Vec3>()
}

/// `None` if the value is not one with a widget of its own.
pub(super) fn leaf(
    ui: &mut egui::Ui,
    label: Label,
    value: &mut dyn PartialReflect,
    range: Option<&RangeInclusive<f32>>,
) -> Option<bool> {
    Some(if let Some(value) = value.try_downcast_mut::<f32>() {
        labelled(ui, label, |ui| number(ui, value, range))
    } else if let Some(value) = value.try_downcast_mut::<u32>() {
        labelled(ui, label, |ui| number(ui, value, range))
    } else if let Some(value) = value.try_downcast_mut::<i32>() {
        labelled(ui, label, |ui| number(ui, value, range))
    } else if let Some(value) = value.try_downcast_mut::<usize>() {
        labelled(ui, label, |ui| number(ui, value, range))
    } else if let Some(value) = value.try_downcast_mut::<bool>() {
        labelled(ui, label, |ui| ui.checkbox(value, "").changed())
    } else if let Some(value) = value.try_downcast_mut::<String>() {
        labelled(ui, label, |ui| ui.text_edit_singleline(value).changed())
    } else if let Some(value) = value.try_downcast_mut::<Vec2>() {
        labelled(ui, label, |ui| vector(ui, value.as_mut(), range))
    } else if let Some(value) = value.try_downcast_mut::<Vec3>() {
        labelled(ui, label, |ui| vector(ui, value.as_mut(), range))
    } else {
        let value = value.try_downcast_mut::<Color>()?;
        labelled(ui, label, |ui| color(ui, value))
    })
}

fn number<N: Numeric>(ui: &mut egui::Ui, value: &mut N, range: Option<&RangeInclusive<f32>>) -> bool {
    let Some(range) = range else { return ui.add(egui::DragValue::new(value).speed(0.01)).changed() };
    let (low, high) = (f64::from(*range.start()), f64::from(*range.end()));
    ui.spacing_mut().slider_width = WIDGET_WIDTH - NUMBER_WIDTH - ui.spacing().item_spacing.x;
    // Clamping would rewrite a value that code set outside the usual range.
    let slider =
        egui::Slider::new(value, N::from_f64(low)..=N::from_f64(high)).clamping(egui::SliderClamping::Never);
    let response = ui.add(slider.logarithmic(low > 0.0 && high / low >= 100.0));
    response.changed()
        && (response.dragged()
            || response.clicked()
            || response.has_focus()
            || response.lost_focus()
            || response.is_pointer_button_down_on())
}

fn vector<const N: usize>(
    ui: &mut egui::Ui,
    parts: &mut [f32; N],
    range: Option<&RangeInclusive<f32>>,
) -> bool {
    let speed = range.map_or(0.02, |range| (range.end() - range.start()) / 300.0);
    parts.iter_mut().fold(false, |changed, part| {
        changed | ui.add(egui::DragValue::new(part).speed(speed).max_decimals(2)).changed()
    })
}

/// A picker for the hue, and a factor for light above white.
pub(super) fn color(ui: &mut egui::Ui, color: &mut Color) -> bool {
    let mut factor = color.to_linear().to_vec3().max_element().max(1.0);
    let mut bytes = brightened(*color, factor.recip()).to_srgba().to_u8_array();
    ui.spacing_mut().interact_size.x = WIDGET_WIDTH - NUMBER_WIDTH - ui.spacing().item_spacing.x;
    let picked = ui.color_edit_button_srgba_unmultiplied(&mut bytes).changed();
    ui.spacing_mut().interact_size.x = 40.0;
    let drag = egui::DragValue::new(&mut factor)
        .prefix("× ")
        .speed(0.02)
        .range(1.0..=100.0)
        .clamp_existing_to_range(false);
    let changed = picked | ui.add(drag).on_hover_text("Brightness above white, for bloom").changed();
    if changed {
        *color = brightened(Srgba::from_u8_array(bytes).into(), factor);
    }
    changed
}
