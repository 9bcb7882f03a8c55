//! What effects cost while they run, and leave behind when they end.

use bevy::{
    diagnostic::{DiagnosticPath, DiagnosticsStore},
    prelude::*,
};
use bevy_egui::EguiPlugin;
use bevy_shaderworks::prelude::*;

use super::{EFFECTS, IN_WORLD, effects, prepare};
use crate::harness::{Setup, Stage, in_own_process, props};

/// Entities, and assets of every type that has a public name.
fn census(stage: &mut Stage) -> Vec<usize> {
    stage.shot();
    macro_rules! counts {
        ($($asset:ty),*) => { vec![stage.query::<()>().iter(stage).count(), $(stage.resource::<Assets<$asset>>().len()),*] };
    }
    counts!(
        Mesh,
        Image,
        StandardMaterial,
        HalftoneMaterial,
        BlinnPhongMaterial,
        LiquidMaterial,
        FluidMaterial,
        GradientMaterial,
        SectorMaterial,
        RingMaterial
    )
}

/// The number of texels in all images, which includes the table of per-entity values.
pub(super) fn texels(stage: &Stage) -> u32 {
    stage.resource::<Assets<Image>>().iter().map(|(_, image)| image.size().element_product()).sum()
}

#[derive(Resource, Default)]
struct Touched(usize);

/// Bevy marks a mesh as changed whenever its material is, which also covers private materials.
fn count_touched(meshes: Query<(), Changed<Mesh3d>>, mut touched: ResMut<Touched>) {
    touched.0 += meshes.iter().count();
}

#[test]
fn steady_animation_under_an_open_panel_modifies_no_material() {
    in_own_process!();
    let plugins = |app: &mut App| {
        _ = app
            .add_plugins((ShaderworksPlugins, EguiPlugin::default(), PanelPlugin))
            .init_resource::<Touched>()
            .add_systems(Last, count_touched)
    };
    let mut stage = Stage::with(Setup { plugins, size: UVec2::splat(16), ..default() });
    let show = prepare(&mut stage);
    for effect in effects(IN_WORLD).collect::<Vec<_>>().into_iter().cycle().take(400) {
        let entity = (effect.spawn)(&mut stage, show);
        // Clocks and tables run for what is out of view too, and the test stays quick.
        stage.get_mut::<Transform>(entity).unwrap().translation.z = 50.0;
        stage.entity_mut(entity).remove::<bevy::camera::visibility::NoFrustumCulling>();
    }
    let ring = stage.quad(RingMaterial::default());
    let ring = stage.get::<MeshMaterial3d<RingMaterial>>(ring).unwrap().id();
    let line = stage.spawn(FlyLine::default()).id();
    stage.spawn_batch([PanelSection::asset("Ring", ring), PanelSection::component::<FlyLine>("Line", line)]);

    let before = (census(&mut stage), texels(&stage));
    assert!(std::mem::take(&mut stage.resource_mut::<Touched>().0) >= 400);
    stage.play(1000.0 / 60.0, 60);
    assert_eq!(stage.resource::<Touched>().0, 0);
    assert_eq!((census(&mut stage), texels(&stage)), before);
}

#[test]
fn ten_thousand_lines_upload_nothing_as_they_fly() {
    let mut stage = Stage::sized(16, 16);
    stage.camera();
    let uploaded = |stage: &Stage| {
        stage
            .resource::<DiagnosticsStore>()
            .get(&DiagnosticPath::new("shaderworks/uploaded_bytes"))
            .unwrap()
            .value()
            .unwrap()
    };
    let path = FlyPath::polyline([Vec3::NEG_X, Vec3::X]);
    stage.spawn_batch((0..10_000).map(|index| FlyLine {
        pace: LinePace::Speed(1.0 + index as f32 / 500.0),
        ..FlyLine::new(path.clone())
    }));
    stage.step(0.0);
    assert!(uploaded(&stage) > 0.0);
    let mut before = stage.shot();
    for _ in 0..5 {
        let now = stage.frame(0.07);
        assert_eq!(uploaded(&stage), 0.0);
        assert!(now != std::mem::replace(&mut before, now.clone()));
    }
}

#[test]
fn spawning_and_despawning_leaves_nothing_behind() {
    in_own_process!();
    let mut stage = Stage::only_3d(16);
    let show = prepare(&mut stage);
    let round = |stage: &mut Stage| {
        let entities: Vec<_> = EFFECTS.iter().map(|effect| (effect.spawn)(stage, show)).collect();
        stage.play(0.2, 10);
        EFFECTS.iter().zip(entities).for_each(|(effect, entity)| effect.remove(stage, entity));
        stage.step(0.1);
    };
    // The copy of depth that the first marker makes is kept for the next.
    let marker = stage.spawn(OnGround::default()).id();
    stage.step(0.0);
    stage.despawn(marker);
    let before = census(&mut stage);
    round(&mut stage);
    assert_eq!(census(&mut stage)[1..], before[1..]);
    let after_one = (census(&mut stage), texels(&stage));
    for index in 0..100 {
        // Effects come and go unseen too, and the test stays quick.
        stage.get_mut::<Camera>(show.camera).unwrap().is_active = index % 10 == 9;
        round(&mut stage);
    }
    assert_eq!((census(&mut stage), texels(&stage)), after_one);
}

#[test]
fn restyling_and_restoring_leaves_nothing_behind() {
    let mut stage = Stage::sized(16, 16);
    prepare(&mut stage);
    let mesh = stage.quad(props::matte(props::RED));
    let before = (census(&mut stage), texels(&stage));
    for round in 0..100 {
        stage.put(
            mesh,
            (
                Restyle(Halftone { flatten: 0.01 + round as f32 / 100.0, ..Halftone::comic() }),
                Tint::default(),
            ),
        );
        stage.step(0.0);
        stage.put(mesh, Restyle(BlinnPhong::plastic()));
        stage.step(0.0);
        stage.entity_mut(mesh).remove::<(Restyle<BlinnPhong>, Tint)>();
        stage.step(0.0);
    }
    assert_eq!((census(&mut stage), texels(&stage)), before);
}
