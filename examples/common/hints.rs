//! The bar at the foot of the window: an example's controls, and on the web a link to its look.

use bevy::prelude::*;
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext, egui};
use bevy_panorbit_camera::PanOrbitCamera;
use bevy_shaderworks::prelude::*;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::{Flags, tuning};

/// Chat programs end a link at many of the others.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'_').remove(b'-').remove(b'=').remove(b':');
/// By then the panel has seen how the example set itself up.
const FRAMES_BEFORE_EDITS: u32 = 3;

/// What the pointer and the keys do, beside orbiting and P.
#[derive(Resource)]
pub struct Hint(pub &'static str);

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show_bar.after(ShaderworksSystems::Panel));
}

fn controls(world: &mut World) -> String {
    let orbit = world.query::<&PanOrbitCamera>().iter(world).next().map(|camera| match camera.button_orbit {
        MouseButton::Left => "Drag to orbit, and scroll or pinch to zoom.",
        _ => "Orbit with the right button or two fingers.",
    });
    let own = world.get_resource::<Hint>().map(|hint| hint.0);
    let presets = tuning::has_presets(world).then_some("P shows the next look.");
    [own, orbit, presets].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn show_bar(
    world: &mut World,
    contexts: &mut QueryState<&mut EguiContext, With<PrimaryEguiContext>>,
    (mut frames, mut news): (Local<u32>, Local<Option<String>>),
) {
    let Ok(context) = contexts.single_mut(world).map(|mut context| context.get_mut().clone()) else { return };
    let Flags { edits, address, .. } = world.resource::<Flags>().clone();
    *frames = frames.saturating_add(1);
    if let Some(edits) = edits.filter(|_| *frames == FRAMES_BEFORE_EDITS) {
        let applied = PanelSection::apply_edits(world, &percent_decode_str(&edits).decode_utf8_lossy());
        *news = applied
            .inspect_err(|cause| warn!("damaged link: {cause}"))
            .err()
            .map(|cause| format!("This link is damaged, and its settings are left out. {cause}"));
    }

    let width = context.content_rect().width();
    let bar =
        egui::Area::new("Hints".into()).anchor(egui::Align2::LEFT_BOTTOM, [10.0, -6.0]).interactable(false);
    bar.show(&context, |ui| {
        egui::Frame::new().fill(egui::Color32::from_black_alpha(240)).inner_margin(4).corner_radius(4).show(
            ui,
            |ui| {
                ui.set_max_width(if width < tuning::NARROW { width - 110.0 } else { width - 480.0 });
                let text = egui::RichText::new(news.clone().unwrap_or_else(|| controls(world)))
                    .color(egui::Color32::from_gray(225));
                ui.add(egui::Label::new(text).selectable(false).wrap());
            },
        );
    });
    if let Some(address) = address {
        let beside_panel = if width < tuning::NARROW { -10.0 } else { -375.0 };
        egui::Area::new("Link".into()).anchor(egui::Align2::RIGHT_BOTTOM, [beside_panel, -8.0]).show(
            &context,
            |ui| {
                if ui.button("Copy link").on_hover_text("An address that opens with these settings").clicked()
                {
                    context.copy_text(format!(
                        "{address}#{}",
                        utf8_percent_encode(&PanelSection::edits(world), ESCAPED)
                    ));
                    *news = Some("The link is copied.".into());
                } else if context.input(|input| input.pointer.any_click()) {
                    *news = None;
                }
            },
        );
    }
}
