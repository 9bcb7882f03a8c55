//! Lets the pointer orbit the camera, and keeps the scene clear of the panel.

use bevy::{camera::SubCameraView, prelude::*};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};
use bevy_panorbit_camera::{EguiFocusIncludesHover, PanOrbitCamera, PanOrbitCameraPlugin};

pub fn plugin(app: &mut App) {
    if app.is_plugin_added::<EguiPlugin>() {
        app.add_plugins(PanOrbitCameraPlugin)
            .insert_resource(EguiFocusIncludesHover(true))
            .add_systems(PostStartup, start_orbit)
            .add_systems(EguiPrimaryContextPass, make_room_for_panel);
    }
}

/// About the point where the camera's line of sight passes the Y axis.
fn start_orbit(mut commands: Commands, camera: Single<(Entity, &Transform), With<Camera3d>>) {
    let (eye, ahead) = (camera.1.translation, camera.1.forward());
    let focus = eye - ahead * eye.xz().dot(ahead.xz()) / ahead.xz().length_squared();
    commands.entity(camera.0).insert(PanOrbitCamera { focus, ..default() });
}

/// Shrinks the camera's picture, and any UI that spans it, into what the open panel leaves.
fn make_room_for_panel(
    mut contexts: EguiContexts,
    mut camera: Single<&mut Camera>,
    mut nodes: Query<(&Node, &mut UiTransform), Without<ChildOf>>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let size = Vec2::from(<[f32; 2]>::from(context.content_rect().size())).max(Vec2::ONE);
    let panel = context.memory(|memory| memory.area_rect(egui::Id::new("Tuning")));
    let docked = panel.filter(|panel| panel.height() > 60.0 && panel.right() > size.x - 30.0);
    let share = docked.map_or(1.0, |panel| (panel.left() / size.x).max(0.5));

    let seen = size / share;
    let view = SubCameraView {
        full_size: size.as_uvec2(),
        offset: Vec2::Y * (size - seen) / 2.0,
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
