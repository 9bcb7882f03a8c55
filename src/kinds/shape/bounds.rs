//! Keeps a shape's bounds as wide as it is drawn, which for a width in pixels depends on the cameras.

use bevy::{
    camera::{CameraUpdateSystems, primitives::Aabb, visibility::VisibilitySystems},
    prelude::*,
};

use crate::{base::sanitize, render::helper::FollowOwners};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        fit.run_if(any_with_component::<Bounds>)
            .after(FollowOwners)
            .after(CameraUpdateSystems)
            .before(VisibilitySystems::CheckVisibility),
    );
}

/// Where a shape is, in its entity's space.
#[derive(Component, Clone, Copy, Default, PartialEq)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Bounds {
    pub(crate) core: Aabb,
    /// What it covers beyond that: logical pixels, and world units.
    pub(crate) margin: Vec2,
}

impl Bounds {
    pub(crate) fn around(points: impl IntoIterator<Item = Vec3>, margin: Vec2) -> Self {
        Self { core: Aabb::enclosing(points).unwrap_or_default(), margin }
    }
}

/// Writing an `Aabb` sends the mesh to the renderer again, so each is given room to spare.
fn fit(
    cameras: Query<(&Camera, &GlobalTransform)>,
    mut shapes: Query<(&Bounds, &GlobalTransform, &mut Aabb)>,
) {
    // Each camera's place, the size of its pixel one unit away, and whether that grows with distance.
    let lenses: Vec<_> = (cameras.iter().filter(|(camera, _)| camera.is_active))
        .filter_map(|(camera, place)| {
            let lens = camera.clip_from_view();
            let pixel = 2.0 / (camera.logical_viewport_size()?.y * lens.y_axis.y.abs());
            Some((place.translation_vec3a(), pixel, lens.w_axis.w != 1.0))
        })
        .collect();
    for (bounds, transform, mut aabb) in shapes.iter_mut().filter(|(bounds, ..)| bounds.margin != Vec2::ZERO)
    {
        let axes = transform.affine().matrix3;
        let scale = Vec3A::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
        let center = transform.affine().transform_point3a(bounds.core.center);
        let radius = (bounds.core.half_extents * scale).length();
        let pixels = lenses
            .iter()
            .map(|(eye, pixel, grows)| if *grows { pixel * (eye.distance(center) + radius) } else { *pixel });
        let margin = bounds.margin.y + (bounds.margin.x + 1.0) * pixels.fold(0.0, f32::max);
        let needed = (margin / scale).map(sanitize::length);
        let (least, most) = (bounds.core.half_extents + needed, bounds.core.half_extents + 4.0 * needed);
        if aabb.half_extents.cmplt(least).any() || aabb.half_extents.cmpgt(most).any() {
            aabb.half_extents = least + needed;
        }
    }
}
