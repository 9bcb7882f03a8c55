//! Copies the scene's lights into the style's values, since Bevy binds them to fragment shaders only.
//!
//! The layout is read by vertex_lights.wgsl.

use core::f32::consts::PI;

use bevy::prelude::*;

use super::BlinnPhong;
use crate::{authoring::StyleValues, base::sanitize};

const MAX_DIRECTIONAL: usize = 4;
const MAX_LOCAL: usize = 16;
/// The two counts, then two values for each directional light and three for each other.
pub(super) const VALUES: usize = 1 + 2 * MAX_DIRECTIONAL + 3 * MAX_LOCAL;

/// The brightest light that casts shadows comes first: it is the sun.
pub(super) fn write_scene_lights(
    directional: Query<(&DirectionalLight, &GlobalTransform, &InheritedVisibility)>,
    local: Query<(AnyOf<(&PointLight, &SpotLight)>, &GlobalTransform, &ViewVisibility)>,
    cameras: Query<(&Camera, &GlobalTransform), With<Camera3d>>,
    mut shared: ResMut<StyleValues<BlinnPhong>>,
) {
    let mut suns: Vec<_> = directional.iter().filter(|(.., visibility)| visibility.get()).collect();
    suns.sort_by(|(a, ..), (b, ..)| {
        b.shadow_maps_enabled.cmp(&a.shadow_maps_enabled).then(b.illuminance.total_cmp(&a.illuminance))
    });
    suns.truncate(MAX_DIRECTIONAL);

    let eyes: Vec<_> =
        cameras.iter().filter(|(camera, _)| camera.is_active).map(|(_, at)| at.translation()).collect();
    let prominence = |[place, color, _]: &[Vec4; 3]| {
        let nearest = eyes.iter().map(|eye| eye.distance_squared(place.truncate())).fold(f32::MAX, f32::min);
        color.truncate().max_element() / nearest.max(1.0)
    };
    let mut lamps: Vec<_> = local
        .iter()
        .filter(|(.., visibility)| visibility.get())
        .filter_map(|(light, at, _)| lamp(light, at))
        .collect();
    if lamps.len() > MAX_LOCAL {
        lamps.sort_by(|a, b| prominence(b).total_cmp(&prominence(a)));
        lamps.truncate(MAX_LOCAL);
    }

    let mut texels = vec![Vec4::new(suns.len() as f32, lamps.len() as f32, 0.0, 0.0)];
    for (sun, at, _) in suns {
        texels.extend([at.back().extend(0.0), sanitize::linear(sun.color) * sun.illuminance]);
    }
    texels.extend(lamps.into_iter().flatten());
    shared.values = texels;
}

/// Position and inverse squared range; candelas; and the cone as a scaled axis and an offset.
fn lamp(light: (Option<&PointLight>, Option<&SpotLight>), at: &GlobalTransform) -> Option<[Vec4; 3]> {
    let (color, lumens, range, cone) = match light {
        (Some(point), _) => (point.color, point.intensity, point.range, Vec4::W),
        (_, Some(spot)) => {
            let outer = spot.outer_angle.cos();
            let scale = (spot.inner_angle.cos() - outer).max(1.0e-4).recip();
            (spot.color, spot.intensity, spot.range, at.back().extend(-outer) * scale)
        }
        (None, None) => return None,
    };
    Some([at.translation().extend(range.powi(-2)), sanitize::linear(color) * lumens / (4.0 * PI), cone])
}
