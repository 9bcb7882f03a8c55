//! A pointer that moves by itself, for `--stroke`.

use bevy::{
    camera::RenderTarget,
    picking::pointer::{Location, PointerAction, PointerId, PointerInput},
    prelude::*,
    window::PrimaryWindow,
};

const SCRIPTED: PointerId = PointerId::Custom(bevy::asset::uuid::Uuid::nil());

/// Sends what a mouse would. `path` takes seconds to a place from the view's middle, in its heights.
pub fn add(app: &mut App, path: fn(f32) -> Vec2) {
    let sweep = move |time: Res<Time>,
                      camera: Single<(&Camera, &RenderTarget)>,
                      window: Query<Entity, With<PrimaryWindow>>,
                      mut input: MessageWriter<PointerInput>| {
        let (camera, target) = *camera;
        if let Some((size, target)) =
            camera.logical_viewport_size().zip(target.normalize(window.single().ok()))
        {
            let position = size / 2.0 + size.y * path(time.elapsed_secs());
            let action = PointerAction::Move { delta: Vec2::ZERO };
            input.write(PointerInput::new(SCRIPTED, Location { target, position }, action));
        }
    };
    app.add_systems(Update, sweep).world_mut().spawn(SCRIPTED);
}
