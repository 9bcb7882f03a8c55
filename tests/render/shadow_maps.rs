//! Our shaders find their own places in Bevy's shadow maps.

use bevy::{
    light::{CascadeShadowConfigBuilder, DirectionalLightShadowMap, NotShadowReceiver, PointLightShadowMap},
    prelude::*,
};
use bevy_shaderworks::prelude::*;

use crate::harness::{Picture, Stage, props};

/// The share of its light that each pixel of the floor keeps, or NaN where it has too little or too much to tell.
fn kept_light(stage: &mut Stage, floor: Entity) -> Vec<f32> {
    let levels = |picture: Picture| (0..128 * 128).map(move |index| picture.at([index % 128, index / 128]).x);
    let shadowed = levels(stage.shot());
    stage.put(floor, NotShadowReceiver);
    let open = levels(stage.shot());
    stage.entity_mut(floor).remove::<NotShadowReceiver>();
    shadowed
        .zip(open)
        .map(|(kept, all)| if all > 0.05 && all < 0.98 { kept / all } else { f32::NAN })
        .collect()
}

#[test]
fn every_lights_shadow_has_the_edge_that_it_has_on_standard_through_all_cascades() {
    let mut stage = Stage::new();
    stage.insert_resource(DirectionalLightShadowMap { size: 128 });
    stage.insert_resource(PointLightShadowMap { size: 128 });
    let camera = stage.camera();
    let eye = Transform::from_xyz(0.3, 3.0, 4.0).looking_at(Vec3::NEG_Z, Vec3::Y);
    stage.put(camera, (eye, Projection::default()));
    let floor = stage.mesh(Plane3d::new(Vec3::Y, Vec2::splat(20.0)), props::matte(Color::WHITE));
    for step in 0..6 {
        let post = stage.mesh(Cuboid::new(0.5, 1.0, 0.5), props::unlit(Color::BLACK));
        stage.put(post, Transform::from_xyz(0.8, 0.5, 1.5 - 1.3 * step as f32));
    }

    let place = Transform::from_xyz(3.0, 3.5, -0.5).looking_at(Vec3::NEG_Z, Vec3::Y);
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 3,
        first_cascade_far_bound: 4.5,
        maximum_distance: 9.0,
        ..default()
    };
    for kind in ["sun", "point", "spot"] {
        let (intensity, shadow_maps_enabled) = (600_000.0, true);
        let mut light = stage.spawn(place);
        let light = match kind {
            "sun" => light.insert((
                DirectionalLight { illuminance: 2500.0, shadow_maps_enabled, ..default() },
                cascades.build(),
            )),
            "point" => light.insert(PointLight { intensity, shadow_maps_enabled, ..default() }),
            _ => light.insert(SpotLight { intensity, shadow_maps_enabled, inner_angle: 0.7, ..default() }),
        }
        .id();
        let standard = kept_light(&mut stage, floor);
        stage.put(floor, Restyle(BlinnPhong::plastic()));
        let ours = kept_light(&mut stage, floor);
        stage.entity_mut(floor).remove::<Restyle<BlinnPhong>>();

        let on_edges = standard.iter().filter(|kept| (0.2..0.8).contains(*kept)).count();
        let worst =
            standard.iter().zip(&ours).map(|(theirs, ours)| (theirs - ours).abs()).fold(0.0, f32::max);
        assert!(on_edges > 100 && worst < 0.05, "{kind}: {worst} on {on_edges} pixels of edge");
        stage.despawn(light);
    }
}
