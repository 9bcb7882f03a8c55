//! What shows a fluid, or is carried by one.

use bevy::{core_pipeline::tonemapping::Tonemapping, prelude::*};
use bevy_shaderworks::prelude::*;

use super::*;
use crate::harness::{Picture, Setup, props};

fn coarse(mut look: FluidMaterial) -> FluidMaterial {
    look.fluid.quality = FluidQuality::Low;
    look
}

fn after(stage: &mut Stage, seconds: f64) -> Picture {
    stage.shot();
    stage.play(seconds, 15);
    stage.last_frame()
}

#[test]
fn one_spawn_shows_the_same_dye_on_every_target() {
    let mut stage = Stage::new();
    let targets: [fn(&mut Stage, FluidMaterial) -> [Entity; 2]; 4] = [
        |stage, look| [stage.camera(), stage.mesh(Rectangle::from_length(4.0), look)],
        |stage, look| {
            let parts = (
                Mesh2d(stage.add_asset(Rectangle::from_length(128.0))),
                MeshMaterial2d::<FluidMaterial>(stage.add_asset(look)),
            );
            [stage.camera_2d(), stage.spawn(parts).id()]
        },
        |stage, look| {
            let parts = (
                Node { width: px(128), height: px(128), ..default() },
                MaterialNode::<FluidMaterial>(stage.add_asset(look)),
            );
            [stage.camera_2d(), stage.spawn(parts).id()]
        },
        |stage, look| {
            let camera = stage.camera();
            [stage.put(camera, FluidBackground(look)), stage.spawn_empty().id()]
        },
    ];
    let pictures = targets.map(|spawn| {
        let entities = spawn(&mut stage, coarse(default()));
        let picture = after(&mut stage, 0.6);
        entities.into_iter().for_each(|entity| _ = stage.despawn(entity));
        picture
    });
    assert!(pictures[0].contrast() > 0.05);
    for picture in &pictures[1..] {
        assert!(picture.difference(&pictures[0]) < 0.5, "{}", picture.difference(&pictures[0]));
    }
}

#[test]
fn the_presets_differ_at_a_glance_and_ink_is_on_white_under_a_default_camera() {
    let mut stage = Stage::new();
    let [neon, ink, smoke, fire] = ["neon", "ink", "smoke", "fire"].map(|name| {
        let camera = stage.camera();
        stage.put(
            camera,
            (Tonemapping::default(), FluidBackground(coarse(FluidMaterial::named(name).unwrap()))),
        );
        let picture = after(&mut stage, 1.2);
        stage.despawn(camera);
        picture
    });
    let share = |picture: &Picture, test: fn(Vec3) -> bool| picture.places(test).len() as f32 / 128.0 / 128.0;
    assert!(share(&neon, |color| color.z > 0.1 && color.z > 2.0 * color.min_element()) > 0.03);
    assert!(
        share(&ink, |color| color.min_element() > 0.98) > 0.4 && share(&ink, |color| color.y < 0.4) > 0.02
    );
    assert!(share(&smoke, |color| color.x > 0.05) > 0.03);
    assert_eq!(share(&smoke, |color| color.x > 0.05 && color.max_element() > 2.0 * color.min_element()), 0.0);
    assert!(share(&fire, |color| color.x > 0.2 && color.x > 2.0 * color.z) > 0.05);
}

#[test]
fn a_material_lends_its_fluid_but_leaves_the_games_own_and_can_be_see_through() {
    let mut stage = Stage::new();
    stage.camera();
    stage.insert_resource(ClearColor(props::BLUE));
    let quad =
        stage.quad(FluidMaterial { background: Color::NONE, fluid: small(), ..FluidMaterial::smoke() });
    assert_eq!(stage.shot().mean(), Vec3::Z);
    stage.edit(quad, |look: &mut FluidMaterial| look.fluid.swirl = 1.5);
    splash(&mut stage, quad, Splash { color: Some(props::RED), scale: 3.0, dye: 5.0, ..default() });
    let picture = stage.frame(STEP);
    assert!(picture.at([64, 64]).x > picture.at([64, 64]).z && picture.at([40, 40]) == Vec3::Z);
    assert_eq!(stage.get::<Fluid>(quad).unwrap().swirl, 1.5);

    let material = stage.entity_mut(quad).take::<MeshMaterial3d<FluidMaterial>>().unwrap();
    stage.step(STEP);
    assert!(!stage.entity(quad).contains::<Fluid>());
    stage.put(quad, (material, lasting()));
    stage.edit(quad, |look: &mut FluidMaterial| look.fluid.swirl = 1.0);
    stage.shot();
    stage.entity_mut(quad).remove::<MeshMaterial3d<FluidMaterial>>();
    stage.step(STEP);
    assert_eq!(stage.get::<Fluid>(quad), Some(&lasting()));
}

#[test]
fn a_lent_fluid_takes_each_edit_of_its_material_once_and_keeps_the_games_obstacles() {
    let mut stage = Stage::sized(16, 16);
    let quad = stage.quad(coarse(default()));
    stage.step(0.0);
    let wall = Some(stage.add_asset(props::halves([255; 4], [0; 4])));
    let after_edit = |stage: &mut Stage, swirl| {
        stage.edit(quad, |look: &mut FluidMaterial| look.fluid.swirl = swirl);
        stage.step(0.0);
        stage.get::<Fluid>(quad).unwrap().clone()
    };
    stage.get_mut::<Fluid>(quad).unwrap().obstacles = wall.clone();
    stage.get_mut::<Fluid>(quad).unwrap().paused = true;
    let fluid = after_edit(&mut stage, 1.5);
    assert_eq!((fluid.swirl, fluid.paused, fluid.obstacles), (1.5, false, wall));

    // A NaN must not look like a new edit in every frame.
    after_edit(&mut stage, f32::NAN);
    stage.get_mut::<Fluid>(quad).unwrap().paused = true;
    assert!(after_edit(&mut stage, f32::NAN).paused);
}

#[test]
fn a_background_that_is_edited_in_every_frame_keeps_its_dye() {
    let mut stage = Stage::new();
    let camera = stage.camera();
    stage.put(camera, FluidBackground(coarse(default())));
    let still = after(&mut stage, 0.6);
    for _ in 0..3 {
        stage.get_mut::<FluidBackground>(camera).unwrap().set_changed();
        assert!(still.contrast() > 0.05 && stage.frame(0.0) == still);
    }
}

/// Returns the picture at rest, and just after a stroke to the right along the middle.
fn assert_is_carried_and_settles(stage: &mut Stage, entity: Entity) -> [Picture; 2] {
    let pointer = stage.pointer();
    let rest = stage.shot();
    stage.put(entity, Fluid { settle_time: 2.0, ..small() });
    assert!(stage.shot().difference(&rest) < 0.05);
    stage.sweep(pointer, [30.0, 64.0], [70.0, 64.0], 0.2, 30);
    let stirred = stage.last_frame();
    stage.play(0.4, 15);
    let later = stage.last_frame();
    assert!(stirred.difference(&rest) > 0.5 && later.difference(&rest) > stirred.difference(&rest));
    stage.play(1.4, 15);
    let nearly = stage.last_frame();
    assert!(nearly.difference(&rest) < 0.3 * later.difference(&rest), "it must not jump home");
    stage.play(0.4, 15);
    assert!(stage.last_frame().difference(&rest) < 0.05);
    [rest, stirred]
}

#[test]
fn it_carries_liquid_with_no_other_plugin() {
    let mut stage = Stage::with(Setup { plugins: |app| _ = app.add_plugins(LiquidPlugin), ..default() });
    let camera = stage.camera();
    let mut liquid = LiquidMaterial::ocean();
    liquid.playback.paused = true;
    stage.put(camera, LiquidBackground(liquid));
    assert_is_carried_and_settles(&mut stage, camera);
}

#[test]
fn it_carries_particles_along_the_stroke() {
    let mut stage = Stage::with(Setup { plugins: |app| _ = app.add_plugins(ParticlesPlugin), ..default() });
    stage.camera();
    let picture = stage.add_asset(props::halves([255, 0, 0, 255], [0, 0, 0, 0]));
    let particles = PictureParticles {
        size: 4.0,
        density: 48,
        size_by_brightness: 0.0,
        ..PictureParticles::new(picture)
    };
    let particles = stage.spawn(particles).id();
    let [rest, stirred] = assert_is_carried_and_settles(&mut stage, particles);
    assert!(stirred.bounds().max.x > rest.bounds().max.x + 3.0);
}

#[test]
fn light_on_a_see_through_background_adds_to_the_page_as_it_does_to_an_opaque_one() {
    let mut stage = Stage::only_3d(64);
    stage.camera();
    let pale = Color::linear_rgb(0.6, 0.6, 0.6);
    let page = stage.mesh(Rectangle::from_length(9.0), crate::harness::props::unlit(pale));
    stage.put(page, Transform::from_xyz(0.0, 0.0, -0.1));
    let [opaque, clear, half] = [1.0, 0.0, 0.5].map(|alpha| {
        let dye = FluidMaterial {
            background: pale.with_alpha(alpha),
            fluid: Fluid { idle: FluidIdle::Still, ..super::small() },
            ..FluidMaterial::neon()
        };
        let pane = stage.mesh(Rectangle::from_length(4.0), dye);
        stage.shot();
        super::splash(
            &mut stage,
            pane,
            Splash { color: Some(Color::srgb(1.0, 0.3, 0.0)), scale: 2.0, ..default() },
        );
        stage.play(0.1, 30);
        let picture = stage.last_frame();
        stage.despawn(pane);
        picture
    });
    assert!(opaque.at([32, 32]).x > 0.9 && clear.difference(&opaque) < 0.6 && half.difference(&opaque) < 0.6);
}
