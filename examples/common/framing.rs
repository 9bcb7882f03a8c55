//! Lets the pointer orbit the camera, and keeps the scene clear of the panel.

use bevy::{camera::SubCameraView, prelude::*};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};
use bevy_panorbit_camera::{EguiFocusIncludesHover, PanOrbitCamera, PanOrbitCameraPlugin, TouchControls};

use super::tuning::NARROW;

#[derive(Resource)]
pub struct Framing {
    /// The narrowest view, as its width over its height, that holds the subject of a 3D camera.
    pub aspect: f32,
    /// Leaves the left button and one finger to the effect.
    pub pointer_is_the_effect: bool,
}

impl Default for Framing {
    fn default() -> Self {
        Self { aspect: 16.0 / 9.0, pointer_is_the_effect: false }
    }
}

pub fn plugin(app: &mut App) {
    if app.is_plugin_added::<EguiPlugin>() {
        app.add_plugins((PanOrbitCameraPlugin, without_orbit))
            .insert_resource(EguiFocusIncludesHover(true))
            .add_systems(PostStartup, start_orbit);
    }
}

pub fn without_orbit(app: &mut App) {
    app.init_resource::<Framing>().add_systems(EguiPrimaryContextPass, make_room_for_panel);
}

/// About the point where the camera's line of sight passes the Y axis.
fn start_orbit(
    mut commands: Commands,
    camera: Single<(Entity, &Transform), With<Camera3d>>,
    framing: Res<Framing>,
) {
    let (eye, ahead) = (camera.1.translation, camera.1.forward());
    let focus = eye - ahead * eye.xz().dot(ahead.xz()) / ahead.xz().length_squared();
    let mut orbit = PanOrbitCamera { focus, ..default() };
    if framing.pointer_is_the_effect {
        (orbit.button_orbit, orbit.button_pan) = (MouseButton::Right, MouseButton::Middle);
        // One finger would pan.
        (orbit.touch_controls, orbit.pan_sensitivity) = (TouchControls::TwoFingerOrbit, 0.0);
    }
    commands.entity(camera.0).insert(orbit);
}

/// Shrinks the camera's picture, and any UI that spans it, into what the open panel leaves.
fn make_room_for_panel(
    mut contexts: EguiContexts,
    camera: Single<(&mut Camera, &Projection)>,
    framing: Res<Framing>,
    mut nodes: Query<(&Node, &mut UiTransform), Without<ChildOf>>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let size = Vec2::from(<[f32; 2]>::from(context.content_rect().size())).max(Vec2::ONE);
    let panel = context.memory(|memory| memory.area_rect(egui::Id::new("Tuning")));
    let docked = panel.filter(|panel| panel.height() > 60.0 && size.x >= NARROW);
    let share = docked.map_or(1.0, |panel| (panel.left() / size.x).clamp(0.4, 1.0));

    let (mut camera, lens) = camera.into_inner();
    // A 2D camera fits its own scene to the window.
    let wanted_width =
        if matches!(lens, Projection::Perspective(_)) { framing.aspect * size.y } else { size.x };
    let seen = size * (wanted_width / (share * size.x)).max(1.0);
    let view = SubCameraView {
        full_size: size.as_uvec2(),
        offset: (size - seen * Vec2::new(share, 1.0)) / 2.0,
        size: seen.as_uvec2(),
    };
    if camera.sub_camera_view != Some(view) {
        camera.sub_camera_view = Some(view);
    }
    let translation = Val2::px(size.x * (share - 1.0) / 2.0, 0.0);
    for (_, mut transform) in nodes.iter_mut().filter(|(node, _)| node.width == percent(100)) {
        transform.set_if_neq(UiTransform { translation, scale: Vec2::splat(share), ..default() });
    }
    Ok(())
}
