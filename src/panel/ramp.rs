//! A ramp as a strip of its colours, with a handle and a row for each stop.

use bevy::prelude::*;
use bevy_egui::egui;

use super::widgets::{self, Label};
use crate::{
    base::sanitize,
    settings::{
        Ramp,
        ramp::{MAX_STOPS, RampStop},
    },
};

const STRIP_STEPS: u16 = 48;

/// `edit_space` lays out the row of its colour space.
pub(super) fn edit(
    ui: &mut egui::Ui,
    label: Label,
    ramp: &mut Ramp,
    is_open: bool,
    edit_space: impl FnOnce(&mut egui::Ui, &mut dyn PartialReflect) -> bool,
) -> bool {
    widgets::group(ui, label, is_open, |ui| {
        show_strip(ui, ramp);
        let (mut changed, mut removed) = (drag_stops(ui, ramp), None);
        for (index, stop) in ramp.stops.iter_mut().enumerate() {
            ui.horizontal(|ui| {
                let place = egui::DragValue::new(&mut stop.at).speed(0.005).range(0.0..=1.0);
                changed |=
                    ui.add(place.clamp_existing_to_range(false).prefix("at ").min_decimals(2)).changed();
                changed |= widgets::color(ui, &mut stop.color);
                if ui.small_button("Remove").clicked() {
                    removed = Some(index);
                }
            });
        }
        changed |= removed.map(|index| ramp.stops.remove(index)).is_some();
        if ramp.stops.len() < MAX_STOPS && ui.small_button("Add").clicked() {
            ramp.stops.push(RampStop { at: 0.5, color: ramp.sample(0.5), ..default() });
            changed = true;
        }
        changed | edit_space(ui, &mut ramp.space)
    })
}

fn drag_stops(ui: &mut egui::Ui, ramp: &mut Ramp) -> bool {
    let (track, _) =
        ui.allocate_exact_size(egui::vec2(ui.available_width() - 14.0, 14.0), egui::Sense::hover());
    let mut changed = false;
    for (index, stop) in ramp.stops.iter_mut().enumerate() {
        let place = |stop: &RampStop| track.lerp_inside(egui::vec2(sanitize::fraction(stop.at), 0.5));
        let handle = egui::Rect::from_center_size(place(stop), egui::Vec2::splat(16.0));
        let handle = ui.interact(handle, ui.id().with(("stop", index)), egui::Sense::drag());
        if let Some(pointer) = handle.interact_pointer_pos().filter(|_| handle.drag_delta().x != 0.0) {
            stop.at =
                (1000.0 * sanitize::fraction((pointer.x - track.left()) / track.width())).round() / 1000.0;
            changed = true;
        }
        let [red, green, blue, _] = stop.color.to_srgba().to_u8_array();
        let corners = [[0.0, -9.0], [6.0, 6.0], [-6.0, 6.0]].map(|corner| place(stop) + corner.into());
        let (fill, edge) =
            (egui::Color32::from_rgb(red, green, blue), ui.style().interact(&handle).fg_stroke);
        ui.painter().add(egui::Shape::convex_polygon(corners.into(), fill, edge));
        handle.on_hover_cursor(egui::CursorIcon::ResizeHorizontal);
    }
    changed
}

fn show_strip(ui: &mut egui::Ui, ramp: &Ramp) {
    let (strip, _) =
        ui.allocate_exact_size(egui::vec2(ui.available_width() - 14.0, 12.0), egui::Sense::hover());
    let mut mesh = egui::Mesh::default();
    for step in 0..=STRIP_STEPS {
        let share = f32::from(step) / f32::from(STRIP_STEPS);
        let [red, green, blue, alpha] = Srgba::from(ramp.sample(share)).to_u8_array();
        for down in [0.0, 1.0] {
            let color = egui::Color32::from_rgba_unmultiplied(red, green, blue, alpha);
            mesh.colored_vertex(strip.lerp_inside(egui::vec2(share, down)), color);
        }
    }
    (0..2 * u32::from(STRIP_STEPS)).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
    ui.painter().add(mesh);
}
