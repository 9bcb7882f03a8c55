//! Prepasses, TAA, deferred shading and bloom.

use bevy::{
    anti_alias::taa::TemporalAntiAliasing,
    camera::ScalingMode,
    core_pipeline::prepass::{DeferredPrepass, DepthPrepass, MotionVectorPrepass, NormalPrepass},
    material::OpaqueRendererMethod,
    pbr::DefaultOpaqueRendererMethod,
    post_process::bloom::Bloom,
    prelude::*,
};
use bevy_shaderworks::prelude::*;

use super::{EFFECTS, IN_WORLD, Kind, Show, effects, prepare};
use crate::harness::{CENTER, Picture, Probe, Setup, Stage, encode, in_own_process, props};

fn each_picture(stage: &mut Stage, show: Show, take: impl Fn(&mut Stage) -> Picture) -> Vec<Picture> {
    EFFECTS.iter().map(|effect| effect.with(stage, show, |stage, _| take(stage))).collect()
}

#[test]
fn prepasses_change_no_pixel_and_bloom_keeps_the_colours() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    stage.insert_resource(ClearColor(Color::srgb(0.0, 0.0, 0.3)));
    let show = prepare(&mut stage);
    let plain = each_picture(&mut stage, show, Stage::shot);
    stage.put(show.camera, (DepthPrepass, NormalPrepass, MotionVectorPrepass));
    let with_prepasses = each_picture(&mut stage, show, Stage::shot);
    stage.put(show.camera, Bloom { intensity: 0.02, ..Bloom::NATURAL });
    let with_bloom = each_picture(&mut stage, show, Stage::shot);
    for (index, effect) in EFFECTS.iter().enumerate() {
        assert!(plain[index].difference(&with_prepasses[index]) < 0.01, "{}", effect.name);
        let [plain, bloomed] =
            [&plain, &with_bloom].map(|pictures| encode(pictures[index].around(CENTER, 24).mean()));
        assert!(plain.max_element() > 15.0 && plain.distance(bloomed) < 6.0, "{}: {bloomed}", effect.name);
    }
}

#[test]
fn solids_write_standards_depth_normals_and_motion_and_the_rest_write_none() {
    in_own_process!();
    let plugins =
        |app: &mut App| _ = app.add_plugins((ShaderworksPlugins, MaterialPlugin::<Probe>::default()));
    let mut stage = Stage::with(Setup { draws_2d: false, plugins, ..default() });
    let show = prepare(&mut stage);
    stage.probe(show.camera);
    let in_motion = |stage: &mut Stage, entity: Entity| {
        stage.get_mut::<Transform>(show.camera).unwrap().translation.y = 0.0;
        stage.shot();
        stage.get_mut::<Transform>(show.camera).unwrap().translation.y = 0.1;
        stage.put(entity, Transform::from_xyz(0.15, 0.0, 0.0).with_rotation(Quat::from_rotation_y(0.6)));
        stage.frame(0.0)
    };
    let standard = stage.mesh(props::wall(2.0), StandardMaterial::default());
    let wanted = in_motion(&mut stage, standard);
    let held = wanted.at(CENTER);
    assert!(held.x > 0.3 && held.y > 0.7 && (held.z - 0.5).abs() > 0.1, "{held}");
    stage.despawn(standard);
    for effect in effects(IN_WORLD) {
        let written = effect.with(&mut stage, show, in_motion);
        match effect.kind {
            Kind::Solid if effect.name == "fade" => {
                let pairs =
                    || written.pixels.iter().zip(&wanted.pixels).filter(|(_, whole)| **whole != Vec3::ZERO);
                let holes = pairs().filter(|(held, _)| **held == Vec3::ZERO).count();
                let wrong = pairs().filter(|(held, whole)| held.distance(**whole) > 0.01).count() - holes;
                assert!((100..1000).contains(&holes) && wrong == 0, "{holes} holes, and {wrong} wrong");
            }
            Kind::Solid => {
                assert!(written.difference(&wanted) < 0.05, "{}: {}", effect.name, written.at(CENTER))
            }
            _ => assert!(written.drawn().is_empty(), "{} is in a prepass", effect.name),
        }
    }
}

#[test]
fn taa_draws_every_effect_in_its_place_as_the_camera_pans() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let show = prepare(&mut stage);
    let panned = |stage: &mut Stage| {
        stage.get_mut::<Transform>(show.camera).unwrap().translation.x = -0.75;
        stage.shot();
        for _ in 0..12 {
            stage.get_mut::<Transform>(show.camera).unwrap().translation.x += 0.0625;
            stage.step(0.0);
        }
        stage.last_frame()
    };
    let plain = each_picture(&mut stage, show, panned);
    stage.put(show.camera, TemporalAntiAliasing::default());
    for ((effect, plain), smoothed) in EFFECTS.iter().zip(plain).zip(each_picture(&mut stage, show, panned)) {
        let (wanted, bounds) = (plain.bounds(), smoothed.bounds());
        assert!(
            wanted.min.distance(bounds.min) < 3.0 && wanted.max.distance(bounds.max) < 3.0,
            "{}: {bounds:?}",
            effect.name
        );
        let difference = smoothed.difference(&plain);
        // In levels. TAA softens fine detail, and more so where there are no motion vectors.
        let limit = if effect.kind == Kind::Solid { 2.5 } else { 4.5 };
        assert!(difference < limit, "{} is smeared by {difference}", effect.name);
    }
}

#[test]
fn effects_lie_between_deferred_meshes_under_an_orthographic_lens() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let show = prepare(&mut stage);
    let lens = OrthographicProjection {
        scaling_mode: ScalingMode::FixedVertical { viewport_height: 4.0 },
        ..OrthographicProjection::default_3d()
    };
    let alone = each_picture(&mut stage, show, Stage::shot);
    stage.put(show.camera, Projection::from(lens));
    for ((effect, alone), flat) in EFFECTS.iter().zip(alone).zip(each_picture(&mut stage, show, Stage::shot))
    {
        let difference =
            encode(alone.around(CENTER, 24).mean()).distance(encode(flat.around(CENTER, 24).mean()));
        assert!(difference < 6.0, "{} differs by {difference} under the lens", effect.name);
    }

    // A wall behind, and a post in front.
    let meshes =
        [(vec2(3.0, 3.0), props::BLUE, -1.0), (vec2(0.25, 3.5), props::RED, 1.0)].map(|(size, color, z)| {
            let mesh = stage.mesh(Rectangle::from_size(size), props::unlit(color));
            stage.put(mesh, Transform::from_xyz(-0.25, 0.0, z))
        });
    let forward = each_picture(&mut stage, show, Stage::shot);
    for mesh in meshes {
        stage.edit::<StandardMaterial>(mesh, |material| {
            material.opaque_render_method = OpaqueRendererMethod::Deferred
        });
    }
    assert!(stage.shot().drawn().is_empty(), "only a deferred camera draws them now");
    stage.insert_resource(DefaultOpaqueRendererMethod::deferred());
    stage.put(show.camera, (DepthPrepass, DeferredPrepass));
    for ((effect, forward), deferred) in
        EFFECTS.iter().zip(forward).zip(each_picture(&mut stage, show, Stage::shot))
    {
        let difference = deferred.difference(&forward);
        assert!(difference < 0.1, "{} differs by {difference}", effect.name);
    }
}
