//! Someone else's app.

use bevy::{camera::visibility::RenderLayers, prelude::*};
use bevy_egui::EguiPlugin;
use bevy_shaderworks::prelude::*;
use noisy_bevy::NoisyShaderPlugin;

use super::{EFFECTS, Effect, Kind, Show, effects, prepare};
use crate::harness::{Setup, Stage, exclusive, headless, in_own_process};

fn assert_draws<'a>(plugins: fn(&mut App), effects: impl IntoIterator<Item = &'a Effect>) {
    let mut stage = Stage::with(Setup { plugins, ..default() });
    let show = prepare(&mut stage);
    effects.into_iter().for_each(|effect| effect.assert_draws(&mut stage, show));
}

fn named(names: &[&str]) -> impl Iterator<Item = &'static Effect> {
    EFFECTS.iter().filter(|effect| names.contains(&effect.name))
}

#[test]
fn each_plugin_draws_alone_with_no_assets_folder() {
    in_own_process!();
    let one_each = [
        "halftone",
        "blinn-phong",
        "liquid",
        "fluid",
        "ring",
        "ribbon",
        "beam",
        "trail",
        "particles",
        "ink lines",
    ];
    for effect in named(&one_each) {
        assert_draws(effect.plugin, [effect]);
    }
}

#[test]
fn plugins_come_in_any_order_and_the_app_may_add_what_they_use() {
    in_own_process!();
    let users = || named(&["halftone", "liquid", "particles"]);
    assert_draws(
        |app| {
            _ = app.add_plugins((
                NoisyShaderPlugin,
                EguiPlugin::default(),
                PanelPlugin,
                PointerPlanePlugin,
                LiquidPlugin,
                ParticlesPlugin,
                BlinnPhongPlugin,
                HalftonePlugin,
            ))
        },
        users(),
    );
    assert_draws(
        |app| {
            _ = app.add_plugins((
                PanelPlugin,
                ShaderworksPlugins,
                PointerPlanePlugin,
                NoisyShaderPlugin,
                EguiPlugin::default(),
            ))
        },
        users(),
    );
}

#[test]
fn the_panel_without_egui_warns_once() {
    let _turn = exclusive();
    headless::record_logs();
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, ShaderworksPlugins, PanelPlugin)).finish();
    app.world_mut().spawn(PanelSection::resource::<ClearColor>("Background"));
    (0..5).for_each(|_| app.update());
    let warnings = headless::take_logs(bevy::log::Level::WARN);
    assert!(matches!(&warnings[..], [only] if only.contains("EguiPlugin")), "{warnings:?}");
}

#[test]
fn a_server_may_spawn_every_effect_and_its_clocks_run() {
    let _turn = exclusive();
    for with_assets in [false, true] {
        let mut app = App::new();
        app.add_plugins(MinimalPlugins);
        if with_assets {
            app.add_plugins(AssetPlugin { watch_for_changes_override: Some(false), ..default() });
        }
        app.add_plugins(ShaderworksPlugins).insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(
            std::time::Duration::from_millis(100),
        ));
        let world = app.world_mut();
        let show = Show::new(world.spawn_empty().id());
        let kinds: &[Kind] = if with_assets {
            &[Kind::Solid, Kind::Decal, Kind::Shape, Kind::Screen]
        } else {
            &[Kind::Shape, Kind::Screen]
        };
        effects(kinds).for_each(|effect| _ = (effect.spawn)(world, show));
        world.spawn((Restyle(Halftone::comic()), Tint::default(), TrailBrush::default(), Spin::default()));
        world.spawn((MotionTrail::default(), Flash::default(), OnGround::default()));
        let one_shots = [
            world.spawn(RingPulse::once(1.0)).id(),
            world.spawn(FlyLine::arc(Vec3::ZERO, Vec3::X).once()).id(),
            world.spawn(Fade { despawn: true, ..Fade::vanish(1.0) }).id(),
            world.spawn(WarmUp::default()).id(),
        ];
        (0..15).for_each(|_| app.update());
        assert!(one_shots.iter().all(|entity| app.world().get_entity(*entity).is_err()));
    }
}

#[test]
fn a_component_without_its_plugin_says_so_once() {
    fn check<C: Component + Default>(stage: &mut Stage, cure: &str) {
        (0..2).for_each(|_| _ = stage.spawn(C::default()));
        stage.step(0.0);
        let warnings = stage.warnings();
        assert!(matches!(&warnings[..], [only] if only.contains(cure)), "{cure}: {warnings:?}");
    }
    let mut stage = Stage::with(Setup {
        plugins: |app| _ = app.add_plugins(PointerPlanePlugin),
        draws_2d: false,
        ..default()
    });
    macro_rules! check_each {
        ($($cure:literal: $($component:ty),*;)*) => { $($(check::<$component>(&mut stage, $cure);)*)* };
    }
    check_each! {
        "`HalftonePlugin`": Restyle<Halftone>, PrintPage, PrintFilter;
        "`OverlaysPlugin`": Tint, Flash, Fade;
        "`BlinnPhongPlugin`": Restyle<BlinnPhong>;
        "`InkLinesPlugin`": InkLines;
        "`PatternsPlugin`": RingPulse, OnGround;
        "`FlyLinePlugin`": FlyLine, FlyRoutes;
        "`BeamPlugin`": Beam;
        "`MotionTrailPlugin`": MotionTrail;
        "`ParticlesPlugin`": PictureParticles;
        "`LiquidPlugin`": LiquidBackground;
        "`FluidPlugin`": Fluid, FluidBackground;
        "`MotionPlugin`": Spin, Orbit;
        "`ShaderworksPlugins`": WarmUp;
    }
}

#[test]
fn a_component_that_cannot_show_where_it_is_says_so_once() {
    let mut stage = Stage::only_3d(16);
    let cases: [(&str, fn(&mut Stage)); 3] = [
        ("no active camera sees it", |stage| _ = stage.spawn((WarmUp::default(), Beam::default()))),
        ("give its entity a `Restyle`", |stage| {
            let plain = stage.quad(StandardMaterial::default());
            stage.put(plain, Shade::default());
            stage.step(0.0);
            stage.despawn(plain);
        }),
        ("`SpriteRenderPlugin`", |stage| {
            _ = stage.spawn((
                Camera2d,
                RenderLayers::layer(1),
                children![(FlyLine::default(), RenderLayers::layer(1))],
            ))
        }),
    ];
    for (cure, cause) in cases {
        cause(&mut stage);
        stage.play(0.3, 50);
        let warnings = stage.warnings();
        assert!(matches!(&warnings[..], [only] if only.contains(cure)), "{cure}: {warnings:?}");
    }
}
