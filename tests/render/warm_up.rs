//! `WarmUp`.

use bevy::{asset::uuid_handle, prelude::*, render::render_resource::AsBindGroup, shader::ShaderRef};
use bevy_shaderworks::prelude::*;

use crate::{
    harness::{Setup, Stage},
    pitfalls::{IN_WORLD, effects, prepare},
};

#[derive(Resource, Default)]
struct Ready(usize);

#[test]
fn a_warmed_effect_is_never_seen_and_then_draws_in_its_first_frames() {
    let mut stage = Stage::with(Setup { background_compilation: true, ..default() });
    let show = prepare(&mut stage);
    stage.init_resource::<Ready>();
    stage.add_observer(|_: On<WarmedUp>, mut ready: ResMut<Ready>| ready.0 += 1);
    stage.shot();
    for (index, effect) in effects(IN_WORLD).enumerate() {
        let warming = (effect.spawn)(&mut stage, show);
        stage.put(warming, WarmUp::default());
        for _ in 0..20_000 {
            assert!(stage.frame(0.05).drawn().is_empty(), "{} shows while warming", effect.name);
            if stage.get_entity(warming).is_err() {
                break;
            }
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        assert_eq!(stage.resource::<Ready>().0, index + 1, "{}", effect.name);
        let compiled = stage.pipeline_count();
        assert!(
            effect.with(&mut stage, show, |stage, _| {
                effect.catch_up(stage);
                stage.frame(0.0).drawn().len()
            }) > 100,
            "{} is late",
            effect.name
        );
        assert_eq!(stage.pipeline_count(), compiled, "{} needed another shader", effect.name);
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct NeverCompiles {}

const BROKEN: Handle<Shader> = uuid_handle!("c41d7e92-3b60-4f85-a9d3-08e5b27f6c14");

impl Material for NeverCompiles {
    fn fragment_shader() -> ShaderRef {
        BROKEN.into()
    }
}

#[test]
fn a_games_own_stuck_shader_holds_up_no_warm_up_and_no_edit() {
    let plugins =
        |app: &mut App| _ = app.add_plugins((ShaderworksPlugins, MaterialPlugin::<NeverCompiles>::default()));
    let mut stage = Stage::with(Setup { background_compilation: true, plugins, ..default() });
    stage.camera();
    stage.shot();
    stage.shader(
        &BROKEN,
        "#import bevy_render::nowhere::red\n@fragment fn fragment() -> @location(0) vec4<f32> { return red(); }",
    );
    stage.quad(NeverCompiles {});
    let warming = [stage.quad(LiquidMaterial::lava()), stage.quad(NeverCompiles {})];
    warming.iter().for_each(|entity| _ = stage.put(*entity, WarmUp::default()));
    for _ in 0..4000 {
        stage.step(0.0);
        if warming.iter().all(|entity| stage.get_entity(*entity).is_err()) {
            break;
        }
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    assert!(warming.iter().all(|entity| stage.get_entity(*entity).is_err()));
    assert!(stage.warnings().iter().any(|warning| warning.contains("spelling of its imports")));

    let (pipelines, lava) = (stage.pipeline_count(), stage.quad(LiquidMaterial::lava()));
    assert!((0..12).all(|_| !stage.frame(0.016).drawn().is_empty()) && stage.pipeline_count() == pipelines);
    stage.edit::<LiquidMaterial>(lava, |lava| lava.quality = LiquidQuality::Low);
    assert!((0..6).all(|_| !stage.frame(0.016).drawn().is_empty()));
}

#[test]
fn either_end_of_a_fade_is_warmed_by_any_fade_also_on_a_child() {
    let mut stage = Stage::only_3d(32);
    stage.camera();
    stage.sun(Vec3::ONE, true);
    let spawn = |stage: &mut Stage, style: BlinnPhong, fade: Fade| {
        let goblin = stage.quad(crate::harness::props::matte(Color::WHITE));
        stage.put(goblin, (Restyle(style), fade))
    };
    for (style, warmed) in
        [(BlinnPhong::plastic(), Fade::vanish(0.1)), (BlinnPhong::gouraud(), Fade::appear(0.1))]
    {
        let dummy = spawn(&mut stage, style.clone(), Fade { despawn: true, ..warmed });
        let root = stage.spawn(WarmUp::default()).add_child(dummy).id();
        assert!((0..30).any(|_| stage.frame(0.1).drawn().is_empty() && stage.get_entity(root).is_err()));
        let pipelines = stage.pipeline_count();
        let goblin = spawn(&mut stage, style, Fade::appear(0.2));
        stage.play(0.4, 10);
        assert!(stage.last_frame().drawn().len() > 200 && stage.pipeline_count() == pipelines);
        stage.despawn(goblin);
    }
}
