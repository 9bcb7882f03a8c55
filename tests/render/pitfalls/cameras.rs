//! Cameras and passes.

use bevy::{
    anti_alias::taa::TemporalAntiAliasing,
    camera::{Hdr, ScalingMode, visibility::RenderLayers},
    core_pipeline::{
        oit::OrderIndependentTransparencySettings,
        prepass::{DeferredPrepass, DepthPrepass, MotionVectorPrepass, NormalPrepass},
        tonemapping::Tonemapping,
    },
    pbr::DefaultOpaqueRendererMethod,
    post_process::bloom::Bloom,
    prelude::*,
    render::render_resource::TextureUsages,
};
use bevy_shaderworks::prelude::*;

use super::{EFFECTS, IN_WORLD, Kind, Show, effects, prepare};
use crate::harness::{CENTER, Picture, Stage, props, webgl2_stage};

#[test]
fn hdr_and_msaa_toggle_while_running_and_keep_the_colours() {
    let mut stage = Stage::new();
    let show = prepare(&mut stage);
    stage.put(show.camera, Tonemapping::TonyMcMapface);
    let empty = stage.shot();
    for effect in EFFECTS {
        effect.with(&mut stage, show, |stage, _| {
            stage.entity_mut(show.camera).remove::<Hdr>().insert(Msaa::Off);
            let plain = stage.shot();
            assert!(plain.changes(&empty).drawn().len() > 100, "{} is not drawn", effect.name);
            for (hdr, msaa) in [(true, Msaa::Off), (true, Msaa::Sample4), (false, Msaa::Sample4)] {
                stage.entity_mut(show.camera).remove::<Hdr>().insert(msaa);
                if hdr {
                    stage.put(show.camera, Hdr);
                }
                let difference = stage.shot().around(CENTER, 3).difference(&plain.around(CENTER, 3));
                assert!(
                    difference < 2.5,
                    "{} differs by {difference} with HDR {hdr} and {msaa:?}",
                    effect.name
                );
            }
        });
    }
}

/// Every effect must look as it does on a plain camera.
fn looks_the_same_with(change: impl Fn(&mut Stage, Entity)) {
    let mut stage = Stage::new();
    stage.insert_resource(ClearColor(Color::srgb(0.0, 0.0, 0.3)));
    let show = prepare(&mut stage);
    let pictures = |stage: &mut Stage| -> Vec<Picture> {
        EFFECTS
            .iter()
            .map(|effect| effect.with(stage, show, |stage, _| stage.shot().around(CENTER, 24)))
            .collect()
    };
    let plain = pictures(&mut stage);
    change(&mut stage, show.camera);
    for ((effect, plain), changed) in EFFECTS.iter().zip(plain).zip(pictures(&mut stage)) {
        let difference =
            crate::harness::encode(plain.mean()).distance(crate::harness::encode(changed.mean()));
        assert!(changed.mean().x > 0.005 && difference < 6.0, "{} differs by {difference}", effect.name);
    }
}

#[test]
fn taa_draws_every_effect_in_its_place() {
    let mut stage = Stage::new();
    let show = prepare(&mut stage);
    let bounds = |stage: &mut Stage| -> Vec<Rect> {
        EFFECTS
            .iter()
            .map(|effect| {
                effect.with(stage, show, |stage, _| {
                    stage.play(0.001, 12_000);
                    stage.shot().bounds()
                })
            })
            .collect()
    };
    let plain = bounds(&mut stage);
    stage.put(show.camera, TemporalAntiAliasing::default());
    for ((effect, plain), smoothed) in EFFECTS.iter().zip(plain).zip(bounds(&mut stage)) {
        assert!(
            plain.min.distance(smoothed.min) < 3.0 && plain.max.distance(smoothed.max) < 3.0,
            "{}: {smoothed:?}",
            effect.name
        );
    }
}

#[test]
fn prepasses_and_bloom() {
    looks_the_same_with(|stage, camera| {
        stage.put(
            camera,
            (DepthPrepass, NormalPrepass, MotionVectorPrepass, Bloom { intensity: 0.02, ..Bloom::NATURAL }),
        );
    });
}

#[test]
fn a_deferred_and_orthographic_camera() {
    looks_the_same_with(|stage, camera| {
        stage.insert_resource(DefaultOpaqueRendererMethod::deferred());
        let lens = OrthographicProjection {
            scaling_mode: ScalingMode::FixedVertical { viewport_height: 4.0 },
            ..OrthographicProjection::default_3d()
        };
        stage.put(camera, (DepthPrepass, DeferredPrepass, Projection::from(lens)));
    });
}

#[test]
fn webgl2_limits() {
    let Some(mut stage) = webgl2_stage() else { return };
    let show = prepare(&mut stage);
    stage.spawn((
        PointLight { intensity: 10_000.0, shadow_maps_enabled: true, ..default() },
        Transform::from_xyz(0.0, 0.0, 2.0),
    ));
    EFFECTS.iter().for_each(|effect| effect.assert_draws(&mut stage, show));
}

/// A red wall behind the origin, on which a sun from the right throws shadows 1.5 units left.
fn shadowed_wall(stage: &mut Stage) {
    stage.ambient(0.05);
    stage.sun(Vec3::new(1.5, 0.0, 1.0), true);
    let wall = stage.mesh(props::wall(8.0), props::matte(props::RED));
    stage.put(wall, Transform::from_xyz(0.0, 0.0, -1.0));
}

fn lit_quads(surface: &Surface) -> [Box<dyn Fn(&mut Stage) -> Entity>; 3] {
    let [a, b, c] = [(); 3].map(|()| surface.clone());
    [
        Box::new(move |stage| stage.quad(HalftoneMaterial::new(a.clone(), Halftone::comic()))),
        Box::new(move |stage| stage.quad(BlinnPhongMaterial::new(b.clone(), BlinnPhong::plastic()))),
        Box::new(move |stage| stage.quad(BlinnPhongMaterial::new(c.clone(), BlinnPhong::gouraud()))),
    ]
}

#[test]
fn masked_holes_show_the_wall_and_let_light_through() {
    let mut stage = Stage::new();
    shadowed_wall(&mut stage);
    let camera = stage.camera();
    stage.put(camera, DepthPrepass);
    let bare = stage.shot();
    // Solid above, a hole below.
    let texture = stage.add_asset(props::picture(8, 8, |_, y| [0, 255, 0, if y < 4 { 255 } else { 0 }]));
    for (alpha_mode, msaa) in [(AlphaMode::Mask(0.5), Msaa::Off), (AlphaMode::AlphaToCoverage, Msaa::Sample4)]
    {
        stage.put(camera, msaa);
        for spawn in
            lit_quads(&Surface { base_color_texture: Some(texture.clone()), alpha_mode, ..default() })
        {
            let quad = spawn(&mut stage);
            let picture = stage.shot();
            assert!(picture.at([85, 48]).y > 0.02, "the solid half is green");
            assert!(picture.at([85, 80]).distance(bare.at([85, 80])) < 0.01, "the hole shows the wall");
            assert!(picture.at([15, 50]).x < 0.4 * bare.at([15, 50]).x, "the solid half casts a shadow");
            assert!(picture.at([15, 78]).x > 0.95 * bare.at([15, 78]).x, "the hole casts none");
            stage.despawn(quad);
        }
    }
}

#[test]
fn fog_matches_standard_and_added_light_fades_to_nothing() {
    let mut stage = Stage::new();
    let show = prepare(&mut stage);
    stage.put(
        show.camera,
        DistanceFog {
            color: Color::srgb(0.2, 0.5, 0.7),
            falloff: FogFalloff::Linear { start: 0.5, end: 2.0 },
            ..default()
        },
    );
    let standard = stage.quad(StandardMaterial::default());
    let fog = stage.shot().levels(CENTER);
    stage.despawn(standard);
    for effect in effects(IN_WORLD) {
        let faded = effect.with(&mut stage, show, |stage, _| stage.shot().levels(CENTER));
        assert!(faded.distance(fog) < 2.0, "{} fades to {faded}, not {fog}", effect.name);
        if effect.name != "liquid" {
            assert!(
                effect.with(&mut stage, Show { additive: true, ..show }, |stage, _| stage
                    .shot()
                    .drawn()
                    .is_empty()),
                "{}",
                effect.name
            );
        }
    }
}

#[test]
fn blended_effects_stay_see_through_under_oit_and_cast_no_solid_shadow() {
    let mut stage = Stage::new();
    shadowed_wall(&mut stage);
    let camera = stage.camera();
    stage.put(camera, OrderIndependentTransparencySettings::default());
    stage.get_mut::<Camera3d>(camera).unwrap().depth_texture_usages =
        (TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING).into();
    let bare = stage.shot();
    let make_green_glass = |settings: &mut dyn PartialReflect, _| {
        super::walk(settings, &mut |part| {
            if let Some(color) = part.try_downcast_mut::<Color>() {
                *color = props::GREEN.with_alpha(0.45);
            } else if let Some(mode) = part.try_downcast_mut::<AlphaMode>() {
                *mode = AlphaMode::Blend;
            }
        });
        settings.try_downcast_mut::<LiquidMaterial>().into_iter().for_each(|liquid| liquid.opacity = 0.45);
    };
    for effect in effects(IN_WORLD) {
        let picture =
            effect.with(&mut stage, Show { edit: make_green_glass, ..Show::new(camera) }, |stage, _| {
                stage.shot()
            });
        let (through, shadow) = (picture.around(CENTER, 2).mean(), picture.around([15, 64], 4).mean());
        assert!(through.x > 0.01 && through.y > 0.005, "{} shows {through}", effect.name);
        assert!(shadow.x > 0.5 * bare.around([15, 64], 4).mean().x, "{} casts a solid shadow", effect.name);
    }
}

#[test]
fn render_layers_and_a_hidden_parent_apply_to_helpers_too() {
    let mut stage = Stage::new();
    let show = prepare(&mut stage);
    for effect in effects(IN_WORLD) {
        effect.with(&mut stage, show, |stage, entity| {
            let shown = stage.shot();
            stage.put(entity, RenderLayers::layer(3));
            assert!(stage.shot().drawn().is_empty(), "{} ignores its layer", effect.name);
            stage.put(show.camera, RenderLayers::from_layers(&[0, 3]));
            assert!(stage.shot() == shown, "{} is missing from its layer", effect.name);
            let parent = stage.spawn((Transform::default(), Visibility::Hidden)).add_child(entity).id();
            assert!(stage.shot().drawn().is_empty(), "{} ignores its parent", effect.name);
            stage.entity_mut(entity).remove::<ChildOf>();
            stage.despawn(parent);
            stage.entity_mut(show.camera).remove::<RenderLayers>();
        });
        assert!(stage.shot().drawn().is_empty(), "{} is left behind", effect.name);
    }
}

#[test]
fn screen_effects_keep_to_their_own_viewport() {
    let mut stage = Stage::new();
    let cameras = stage.split_screen();
    stage.mesh(props::wall(0.5), props::unlit(props::RED));
    let bare = stage.shot();
    for effect in effects(&[Kind::Screen]) {
        for (side, camera) in [0, 1].into_iter().zip(cameras) {
            let changes = effect.with(&mut stage, Show::new(camera), |stage, _| stage.shot()).changes(&bare);
            assert_eq!(
                changes.bounds(),
                Rect::new(64.0 * side as f32, 0.0, 64.0 * (side + 1) as f32, 128.0),
                "{}",
                effect.name
            );
        }
    }
}
