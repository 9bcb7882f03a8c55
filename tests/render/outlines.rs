//! `Outlined` and `XRay`. Meshes are blue on black, so that whatever is red is theirs.

use bevy::{
    anti_alias::taa::TemporalAntiAliasing,
    camera::{
        Hdr, ScalingMode,
        visibility::{RenderLayers, VisibilityRange},
    },
    core_pipeline::{
        oit::OrderIndependentTransparencySettings,
        prepass::{DeferredPrepass, DepthPrepass},
    },
    material::OpaqueRendererMethod,
    mesh::morph::MeshMorphWeights,
    prelude::*,
    render::{occlusion_culling::OcclusionCulling, render_resource::AsBindGroup},
    shader::ShaderRef,
};
use bevy_shaderworks::prelude::*;

use crate::harness::{CENTER, Picture, Setup, Stage, in_own_process, props, webgl2_stage};

fn blue(stage: &mut Stage, mesh: impl Into<Mesh>, place: Vec3) -> Entity {
    let entity = stage.mesh(mesh, props::unlit(props::BLUE));
    stage.put(entity, Transform::from_translation(place))
}

/// Hides the left half of the view.
fn wall(stage: &mut Stage) -> Entity {
    let wall = stage.mesh(Rectangle::new(4.0, 8.0), props::unlit(props::GREEN));
    stage.put(wall, Transform::from_xyz(-2.0, 0.0, 1.5))
}

fn red(picture: &Picture) -> f32 {
    picture.mean().x * picture.pixels.len() as f32
}

/// The outline must lie on every pixel within 3 of what is blue without it, and on none beyond 5.
fn assert_hugs(stage: &mut Stage, entity: Entity, what: &str) {
    stage.entity_mut(entity).remove::<Outlined>();
    let body = stage.shot().places(|pixel| pixel.z > 0.1);
    stage.put(entity, Outlined::new(props::RED, 4.0));
    let picture = stage.shot();
    assert!(body.len() > 200, "{what} is not drawn");
    let body: std::collections::HashSet<_> = body.iter().map(|place| place.as_ivec2()).collect();
    for pixel in (0..128 * 128).map(|index| ivec2(index % 128, index / 128)) {
        let red = picture.at(pixel.as_uvec2()).x;
        if red > 0.05 || pixel.x % 2 == 0 && pixel.y % 2 == 0 {
            let around = (0..13 * 13).map(|index| ivec2(index % 13, index / 13) - 6);
            let nearest = |is_body| {
                around
                    .clone()
                    .filter(|away| body.contains(&(pixel + away)) == is_body)
                    .map(|away| away.length_squared())
                    .min()
                    .unwrap_or(99)
            };
            let (outside, inside) = (nearest(true), nearest(false));
            assert!(red > 0.8 || !(4..=9).contains(&outside), "{what} has a gap at {pixel}");
            assert!(red <= 0.05 || outside <= 30 && inside <= 5, "{what} has a stray line at {pixel}");
        }
    }
}

#[test]
fn an_outline_is_round_and_smooth_and_has_its_width_in_logical_pixels() {
    let mut stage = Stage::with(Setup {
        draws_2d: false,
        plugins: |app| _ = app.add_plugins(OutlinesPlugin),
        ..default()
    });
    stage.camera();
    let disc = blue(&mut stage, Circle::new(0.75).mesh().resolution(128), Vec3::ZERO);
    let plain = stage.shot();
    for (width, scale_factor) in [(1.0, 1.0), (2.5, 1.0), (9.0, 1.0), (32.0, 1.0), (9.0, 2.0)] {
        stage.scale(scale_factor);
        stage.put(disc, Outlined::new(props::RED, width));
        let picture = stage.shot();
        for pixel in (0..128 * 128).map(|index| uvec2(index % 128, index / 128)) {
            let beyond = (pixel.as_vec2() + 0.5).distance(Vec2::splat(64.0)) - 24.0;
            let wanted = (width * scale_factor - beyond + 0.5).clamp(0.0, 1.0);
            let found = picture.at(pixel).x;
            assert!(
                beyond < 1.0 || (found - wanted).abs() < 0.4,
                "{found} for {wanted} at {pixel}, {width} wide"
            );
            assert!(beyond > -1.5 || found == 0.0);
        }
    }
    stage.entity_mut(disc).remove::<Outlined>();
    assert!(stage.shot() == plain);
}

fn assert_follows_every_kind_of_mesh(stage: &mut Stage) {
    stage.camera();
    let parent = blue(stage, Cuboid::from_length(1.2), Vec3::ZERO);
    let arm = blue(stage, Sphere::new(0.4), vec3(0.5, 0.3, 1.0));
    stage.put(arm, ChildOf(parent));
    assert_hugs(stage, parent, "a hierarchy");
    stage.despawn(parent);

    let skinned = blue(stage, Capsule3d::new(0.4, 1.6).mesh().rings(8), Vec3::ZERO);
    let joint = stage.skin(skinned);
    stage.put(joint, Transform::from_rotation(Quat::from_rotation_z(0.8)));
    assert_hugs(stage, skinned, "a skin");
    stage.despawn(skinned);

    let morphed = blue(stage, props::morphing(Rectangle::from_length(1.5).into()), Vec3::ZERO);
    stage.put(morphed, MeshMorphWeights::Value { weights: vec![0.5] });
    assert_hugs(stage, morphed, "a morph");
    stage.despawn(morphed);

    let disc = props::picture(128, 128, |x, y| {
        [255, 255, 255, 255 * u8::from(ivec2(x as i32 - 64, y as i32 - 64).length_squared() < 1600)]
    });
    let card =
        StandardMaterial { base_color_texture: Some(stage.add_asset(disc)), ..props::unlit(props::BLUE) };
    for alpha_mode in [AlphaMode::Mask(0.5), AlphaMode::Blend] {
        let card = stage.quad(StandardMaterial { alpha_mode, ..card.clone() });
        assert_hugs(stage, card, &format!("{alpha_mode:?}"));
        stage.put(card, Restyle(BlinnPhong::plastic()));
        assert_hugs(stage, card, &format!("restyled {alpha_mode:?}"));
        stage.despawn(card);
    }
}

#[test]
fn an_outline_follows_hierarchies_skins_morphs_and_masks() {
    in_own_process!();
    assert_follows_every_kind_of_mesh(&mut Stage::only_3d(128));
}

#[test]
fn an_outline_follows_them_on_webgl2() {
    webgl2_stage().iter_mut().for_each(assert_follows_every_kind_of_mesh);
}

const RING: Handle<Shader> = bevy::asset::uuid_handle!("7a0c3e19-52b6-4d8f-a1c4-93e0b7d6f215");

/// Moves its mesh aside, and cuts a ring from it though it is opaque.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct OwnRing {}

impl Material for OwnRing {
    fn vertex_shader() -> ShaderRef {
        RING.into()
    }

    fn fragment_shader() -> ShaderRef {
        RING.into()
    }
}

#[test]
fn an_outline_follows_a_games_own_shader() {
    let plugins = |app: &mut App| _ = app.add_plugins((OutlinesPlugin, MaterialPlugin::<OwnRing>::default()));
    let mut stage = Stage::with(Setup { draws_2d: false, plugins, ..default() });
    let source = "@vertex fn vertex(@location(0) place: vec3<f32>) -> @builtin(position) vec4<f32> {
            return vec4(0.5 * place.xy + 0.2, 0.5, 1.0);
        }
        @fragment fn fragment(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
            if distance(at.xy, vec2(76.0, 52.0)) < 16.0 { discard; }
            return vec4(0.0, 0.0, 0.7, 0.3);
        }";
    stage.shader(&RING, source);
    stage.camera();
    let ring = stage.quad(OwnRing {});
    assert_hugs(&mut stage, ring, "a game's own shader");
}

#[test]
fn a_nearer_hierarchy_has_its_outline_over_another_and_a_part_can_be_left_out() {
    let mut stage = Stage::only_3d(128);
    stage.camera();
    let far = blue(&mut stage, Rectangle::from_length(3.0), Vec3::ZERO);
    let near = blue(&mut stage, Circle::new(0.4), Vec3::Z);
    [far, near].into_iter().for_each(|entity| _ = stage.put(entity, Outlined::new(props::RED, 3.0)));
    let ring = red(&stage.shot().around(CENTER, 30));
    assert!((ring / (std::f32::consts::TAU * 17.5 * 3.0) - 1.0).abs() < 0.15, "{ring}");

    stage.put(near, (ChildOf(far), Transform::from_xyz(1.5, 0.0, -0.5), Outlined::new(props::RED, 0.0)));
    let picture = stage.shot();
    assert!(red(&picture.crop([117, 40], [11, 48])) == 0.0 && picture.at([113, 64]).x > 0.9);
}

#[test]
fn a_fading_mesh_keeps_a_whole_outline_until_it_is_half_gone() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let camera = stage.camera();
    let away = stage.get::<Transform>(camera).unwrap().translation.z;
    let ball = blue(&mut stage, props::ball(), Vec3::ZERO);
    stage.put(ball, Outlined::new(props::RED, 3.0));
    let whole = stage.shot();
    stage.despawn(ball);
    let range = |gone: f32| VisibilityRange {
        start_margin: 0.0..0.0,
        end_margin: away - gone..away + 1.0 - gone,
        use_aabb: false,
    };
    for (gone, is_by_range) in [(0.3, true), (0.7, true), (0.3, false), (0.7, false)] {
        let ball = blue(&mut stage, props::ball(), Vec3::ZERO);
        match is_by_range {
            true => stage.put(ball, range(gone)),
            false => stage.put(ball, (Restyle(BlinnPhong::plastic()), Fade::new(gone))),
        };
        stage.put(ball, Outlined::new(props::RED, 3.0));
        let picture = stage.shot();
        let (body, outline) = (picture.mean().z / whole.mean().z, red(&picture) / red(&whole));
        assert!(
            (body + gone - 1.0).abs() < 0.15 && (outline - f32::from(gone < 0.5)).abs() < 0.01,
            "{body} and {outline} at {gone}"
        );
        stage.despawn(ball);
    }
}

#[test]
fn a_glow_fades_outwards_and_a_pulse_plays() {
    let mut stage = Stage::only_3d(128);
    stage.camera();
    let square = blue(&mut stage, Rectangle::from_length(2.0), Vec3::ZERO);
    stage.put(square, Outlined { glow: 16.0, ..Outlined::new(props::RED, 2.0) });
    let steady = stage.shot();
    let across = [97, 99, 103, 108, 115].map(|x| steady.at([x, 64]).x);
    assert!(across.is_sorted_by(|near, far| near > far) && across[0] > 0.9 && across[4] == 0.0, "{across:?}");
    assert!(stage.frame(1.2) == steady);
    stage.get_mut::<Outlined>(square).unwrap().pulse = 0.5;
    assert!((red(&stage.frame(0.6)) / red(&steady) - 0.5).abs() < 0.1);
    assert!(stage.frame(0.6) == steady);
}

/// A ball with an arm before it, half behind a wall.
fn assert_walls_hide_outlines_and_show_x_rays(stage: &mut Stage, hero: Entity, what: &str) {
    let afresh = |stage: &mut Stage| {
        stage.shot();
        stage.query::<&mut TemporalAntiAliasing>().iter_mut(stage).for_each(|mut taa| taa.reset = true);
        stage.shot()
    };
    stage.put(hero, Outlined::new(props::RED, 4.0));
    let picture = afresh(stage);
    let (hidden, seen) = (red(&picture.crop([0, 0], [61, 128])), red(&picture.crop([64, 0], [64, 128])));
    assert!(hidden < 1.0 && (350.0..520.0).contains(&seen), "{what}: outlines of {hidden} and {seen}");

    stage.entity_mut(hero).remove::<Outlined>().insert(XRay::new(props::RED));
    let picture = afresh(stage);
    let (hidden, seen) = (red(&picture.crop([0, 0], [64, 128])), red(&picture.crop([67, 0], [61, 128])));
    assert!((1500.0..1750.0).contains(&hidden) && seen < 1.0, "{what}: x-rays of {hidden} and {seen}");
    stage.entity_mut(hero).remove::<XRay>();
}

fn spawn_hero(stage: &mut Stage) -> Entity {
    let hero = blue(stage, props::ball(), Vec3::ZERO);
    let arm = blue(stage, Sphere::new(0.15), vec3(0.3, 0.0, 1.3));
    stage.put(arm, ChildOf(hero));
    hero
}

#[test]
fn walls_hide_an_outline_and_show_an_x_ray_under_any_camera() {
    in_own_process!();
    let scaling_mode = ScalingMode::FixedVertical { viewport_height: 4.0 };
    let lens =
        Projection::from(OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() });
    let cameras: [(&str, &dyn Fn(&mut EntityWorldMut)); 5] = [
        ("MSAA and HDR", &|camera| _ = camera.insert((Msaa::Sample4, Hdr))),
        ("orthographic", &|camera| _ = camera.insert(lens.clone())),
        ("TAA", &|camera| _ = camera.insert(TemporalAntiAliasing::default())),
        ("OIT", &|camera| _ = camera.insert(OrderIndependentTransparencySettings::default())),
        ("deferred", &|camera| _ = camera.insert((DepthPrepass, DeferredPrepass))),
    ];
    let mut stage = Stage::only_3d(128);
    let hero = spawn_hero(&mut stage);
    wall(&mut stage);
    for (what, change) in cameras {
        if what == "deferred" {
            stage.edit::<StandardMaterial>(hero, |material| {
                material.opaque_render_method = OpaqueRendererMethod::Deferred
            });
        }
        let camera = stage.camera();
        change(&mut stage.entity_mut(camera));
        assert_walls_hide_outlines_and_show_x_rays(&mut stage, hero, what);
        stage.despawn(camera);
    }
}

#[test]
fn walls_hide_an_outline_and_show_an_x_ray_on_webgl2_under_msaa() {
    let Some(mut stage) = webgl2_stage() else { return };
    let (hero, _, camera) = (spawn_hero(&mut stage), wall(&mut stage), stage.camera());
    stage.put(camera, Msaa::Sample4);
    assert_walls_hide_outlines_and_show_x_rays(&mut stage, hero, "WebGL2");
    assert_eq!(stage.warnings(), [""; 0]);
}

#[test]
fn an_x_ray_has_its_forms_and_shows_through_an_outlined_wall_under_occlusion_culling() {
    let mut stage = Stage::only_3d(128);
    let camera = stage.camera();
    stage.put(camera, (DepthPrepass, OcclusionCulling));
    let hero = blue(&mut stage, Rectangle::from_length(1.5), Vec3::ZERO);
    let wall = wall(&mut stage);
    stage.put(wall, (Transform::from_xyz(0.0, 0.0, 1.5), Outlined::default()));
    let [flat, dots, strokes] = [XRay::new, XRay::dotted, XRay::hatched].map(|form| {
        stage.put(hero, form(props::RED));
        stage.shot().around(CENTER, 18)
    });
    let pieces = |picture: &Picture| picture.blobs(|pixel| pixel.x > 0.6).len();
    assert!(
        flat.mean().x > 0.99 && pieces(&dots) > 25 && (5..14).contains(&pieces(&strokes)),
        "{}, {}",
        pieces(&dots),
        pieces(&strokes)
    );
    stage.put(hero, XRay { clearance: 1.6, ..XRay::new(props::RED) });
    assert_eq!(red(&stage.shot()), 0.0);
}

#[test]
fn each_camera_outlines_only_what_it_sees_and_bad_numbers_do_no_harm() {
    let mut stage = Stage::only_3d(128);
    let [_, right] = stage.split_screen();
    stage.put(right, RenderLayers::layer(1));
    let ball = blue(&mut stage, Sphere::new(0.95), Vec3::ZERO);
    stage.put(ball, Outlined::new(props::RED, 8.0));
    let picture = stage.shot();
    assert!(red(&picture.crop([0, 0], [64, 128])) > 500.0 && red(&picture.crop([64, 0], [64, 128])) == 0.0);

    for bad in [f32::NAN, f32::INFINITY, -1.0e30] {
        let outline = Outlined { glow: bad, pulse: bad, ..Outlined::new(props::RED, bad) };
        stage.put(
            ball,
            (outline, XRay { spacing: bad, edge_width: bad, clearance: bad, ..XRay::dotted(props::RED) }),
        );
        assert_eq!(stage.shot().at([32, 64]), Vec3::Z, "with {bad}");
    }
}
