//! Where each pointer is aiming, and whether the interface is in its way.

use bevy::{
    camera::{RenderTarget, visibility::RenderLayers},
    ecs::system::SystemParam,
    picking::pointer::{Location, PointerAction, PointerId, PointerInput, PointerLocation},
    prelude::*,
    window::{PrimaryWindow, WindowEvent},
};

use crate::version::PointerButtons;

/// A pointer, and the cameras that draw beneath it, topmost first.
pub(super) struct Aim {
    pub(super) pointer: PointerId,
    pub(super) position: Vec2,
    pub(super) pressed: bool,
    pub(super) just_pressed: bool,
    pub(super) views: Vec<View>,
}

pub(super) struct View {
    pub(super) camera: Entity,
    pub(super) viewport: Rect,
    #[cfg(feature = "ui")]
    pub(super) scale_factor: f32,
    pub(super) ray: Ray3d,
    pub(super) layers: RenderLayers,
    pub(super) is_2d: bool,
    order: isize,
}

#[derive(SystemParam)]
pub(super) struct Pointers<'w, 's> {
    pointers: Query<'w, 's, (&'static PointerId, &'static PointerLocation, &'static PointerButtons)>,
    cameras: Query<
        'w,
        's,
        (
            Entity,
            &'static Camera,
            &'static RenderTarget,
            &'static GlobalTransform,
            Option<&'static RenderLayers>,
            Has<Camera2d>,
        ),
    >,
    primary_window: Query<'w, 's, Entity, With<PrimaryWindow>>,
    window_events: MessageReader<'w, 's, WindowEvent>,
    /// Bevy keeps the mouse's last place after it has left the window.
    mouse_left: Local<'s, bool>,
    inputs: MessageReader<'w, 's, PointerInput>,
    /// A tap may be over within one frame, and leave no trace in `PointerButtons`.
    went_down: Local<'s, Vec<PointerId>>,
}

impl Pointers<'_, '_> {
    pub(super) fn read_events(&mut self) {
        let presses = self.inputs.read().filter(|input| matches!(input.action, PointerAction::Press(_)));
        *self.went_down = presses.map(|input| input.pointer_id).collect();
        for event in self.window_events.read() {
            match event {
                WindowEvent::CursorLeft(_) => *self.mouse_left = true,
                WindowEvent::CursorMoved(_) => *self.mouse_left = false,
                _ => {}
            }
        }
    }

    pub(super) fn aims(&self) -> Vec<Aim> {
        let present = self.pointers.iter().filter(|(id, ..)| !(id.is_mouse() && *self.mouse_left));
        present
            .filter_map(|(id, location, press)| {
                let location = location.location()?;
                Some(Aim {
                    pointer: *id,
                    position: location.position,
                    pressed: press.is_any_pressed() || self.went_down.contains(id),
                    just_pressed: self.went_down.contains(id),
                    views: self.views_under(location),
                })
            })
            .collect()
    }

    /// Bevy's `RayMap` would do, but it is empty in an app with no window.
    fn views_under(&self, location: &Location) -> Vec<View> {
        let primary = self.primary_window.single().ok();
        let mut views: Vec<_> = (self.cameras.iter())
            .filter(|(_, camera, target, ..)| {
                camera.is_active && target.normalize(primary).as_ref() == Some(&location.target)
            })
            .filter_map(|(entity, camera, _, transform, layers, is_2d)| {
                Some(View {
                    camera: entity,
                    viewport: camera
                        .logical_viewport_rect()
                        .filter(|rect| rect.contains(location.position))?,
                    #[cfg(feature = "ui")]
                    scale_factor: camera.target_scaling_factor()?,
                    ray: camera.viewport_to_world(transform, location.position).ok()?,
                    layers: layers.cloned().unwrap_or_default(),
                    is_2d,
                    order: camera.order,
                })
            })
            .collect();
        views.sort_by_key(|view| core::cmp::Reverse(view.order));
        views
    }
}

#[derive(SystemParam)]
pub(super) struct Interface<'w, 's> {
    #[cfg(feature = "egui")]
    egui: Option<Res<'w, bevy_egui::input::EguiWantsInput>>,
    #[cfg(feature = "ui")]
    hovered: Option<Res<'w, bevy::picking::hover::HoverMap>>,
    #[cfg(feature = "ui")]
    interactive: Query<
        'w,
        's,
        (),
        (
            With<Node>,
            Or<(
                crate::version::WithInteraction,
                With<bevy::picking::hover::Hovered>,
                With<bevy::ecs::observer::ObservedBy>,
            )>,
        ),
    >,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl Interface<'_, '_> {
    /// Whether a widget other than `plane`, or one that contains it, is under the pointer.
    #[cfg_attr(not(feature = "ui"), expect(unused_variables, reason = "only UI nodes need these"))]
    pub(super) fn blocks(&self, pointer: PointerId, plane: Entity) -> bool {
        #[cfg(feature = "egui")]
        if !pointer.is_custom() && self.egui.as_ref().is_some_and(|egui| egui.wants_any_pointer_input()) {
            return true;
        }
        let lineage = |entity| core::iter::once(entity).chain(self.parents.iter_ancestors(entity));
        #[cfg(feature = "ui")]
        if let Some(hovered) = self.hovered.as_ref().and_then(|map| map.get(&pointer)) {
            let mut widgets = hovered
                .keys()
                .flat_map(|node| lineage(*node))
                .filter(|node| self.interactive.contains(*node));
            return widgets.any(|widget| lineage(plane).all(|own| own != widget));
        }
        false
    }
}
