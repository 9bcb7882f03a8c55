//! Prefabs and scene files.

use bevy::{ecs::entity::EntityHashSet, prelude::*, world_serialization::DynamicWorldBuilder};
use bevy_shaderworks::prelude::*;

use super::{EFFECTS, IN_WORLD, Kind, Show, effects, prepare, scenery::Scenery};
use crate::harness::{
    Stage, in_own_process, props,
    scene_files::{load, save},
};

fn placed(stage: &mut Stage) -> EntityHashSet {
    stage.query_filtered::<Entity, (With<Transform>, Without<Scenery>)>().iter(stage).collect()
}

#[test]
fn a_running_effect_saved_as_text_loads_to_the_same_picture() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    // Added light shows anything that is drawn twice.
    let show = Show { savable: true, additive: true, ..prepare(&mut stage) };
    let empty = stage.shot();
    let set = placed(&mut stage);
    for effect in EFFECTS {
        let original = (effect.spawn)(&mut stage, show);
        stage.shot();
        // A material's clock is the asset's, which no scene holds.
        let wanted = stage.frame(if effect.kind == Kind::Shape || effect.name == "fade" { 0.7 } else { 0.0 });
        // As a game would: everything in the level, helpers and all.
        let level: Vec<_> = placed(&mut stage).difference(&set).copied().collect();
        let is_camera = effect.kind == Kind::Screen;
        let text = save(&stage, if is_camera { vec![original] } else { level });
        effect.remove(&mut stage, original);
        assert!(stage.shot() == empty && wanted != empty, "{}", effect.name);

        let known = is_camera.then_some((original, original)).into_iter().collect();
        let loaded = load(&mut stage, &text, known)[&original];
        assert!(stage.shot().difference(&wanted) < 0.02, "{} loads as another picture", effect.name);
        effect.remove(&mut stage, loaded);
        assert!(stage.shot() == empty && placed(&mut stage) == set, "{} leaves something", effect.name);
        // Bevy's word on a material that we made, and make again.
        let warnings = stage.warnings();
        assert!(warnings.iter().all(|warning| warning.contains("ephemeral handle")), "{warnings:?}");
    }
}

#[test]
fn every_effect_spawns_from_a_prefab_twice() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let show = prepare(&mut stage);
    for effect in effects(IN_WORLD) {
        let wanted = effect.with(&mut stage, show, |stage, _| stage.shot());
        let mut prefab = World::new();
        let entity = (effect.spawn)(&mut stage, show);
        let registry = stage.resource::<AppTypeRegistry>().clone();
        let parts = DynamicWorldBuilder::from_world(&stage, &registry.read()).extract_entity(entity).build();
        parts.write_to_world_with(&mut prefab, &mut default(), &registry.read()).unwrap();
        stage.despawn(entity);

        let prefab = stage.add_asset(WorldAsset::new(prefab));
        let roots = [0.0, 30.0]
            .map(|x| stage.spawn((WorldAssetRoot(prefab.clone()), Transform::from_xyz(x, 0.0, 0.0))).id());
        assert!(stage.shot().difference(&wanted) < 0.02 && !wanted.drawn().is_empty(), "{}", effect.name);
        roots.into_iter().for_each(|root| _ = stage.despawn(root));
    }
}

#[test]
fn entities_that_settings_name_are_mapped() {
    let mut stage = Stage::sized(16, 16);
    let target = stage.spawn(Transform::from_xyz(2.0, 0.0, 0.0)).id();
    let rig = Lighting::Rig(LightRig::new(1.0, [RigLight { follow: Some(target), ..default() }]));
    let restyle = Restyle(BlinnPhong { lighting: rig, ..default() });
    let brush = TrailBrush { map: Some(target), ..default() };
    let beam = stage.spawn(Beam::new(Vec3::ZERO, target)).id();
    let holder = stage.spawn((FlyLine::arc(Vec3::ZERO, target), brush, restyle)).id();
    stage.step(0.0);
    let text = save(&stage, [holder, target, beam]);
    let loaded = load(&mut stage, &text, default());
    let (holder, target) = (loaded[&holder], loaded[&target]);

    assert_eq!(stage.get::<Beam>(loaded[&beam]).unwrap().to, BeamEnd::Entity(target));

    stage.put(target, Transform::from_xyz(0.0, 5.0, 0.0));
    stage.play(0.2, 10);
    let holder = stage.entity(holder);
    assert!(holder.get::<FlyLine>().unwrap().path.position(1.0).unwrap().distance(Vec3::Y * 5.0) < 1.0e-4);
    assert_eq!(holder.get::<TrailBrush>().unwrap().map, Some(target));
    let lighting = &holder.get::<Restyle<BlinnPhong>>().unwrap().lighting;
    assert!(matches!(lighting, Lighting::Rig(rig) if rig.lights[0].follow == Some(target)));
}

#[test]
fn what_had_ended_when_it_was_saved_does_not_play_or_end_again() {
    let mut stage = Stage::only_3d(32);
    stage.camera();
    let picture = Handle::from(bevy::asset::uuid::Uuid::from_u128(1));
    stage.resource_mut::<Assets<Image>>().insert(&picture, props::halves([255; 4], [255; 4])).unwrap();
    let mut particles = PictureParticles::new(picture);
    particles.scatter_out();
    let saved = [stage.spawn(Fade::vanish(0.2)).id(), stage.spawn(particles).id()];
    stage.play(3.0, 2);
    let text = save(&stage, saved);
    saved.into_iter().for_each(|entity| _ = stage.despawn(entity));
    stage.add_observer(|_: On<FadeEnded>| panic!("it has ended twice"));
    let ghost = load(&mut stage, &text, default())[&saved[0]];
    assert!(stage.shot().drawn().is_empty() && stage.get::<Fade>(ghost).unwrap().current() == 1.0);
    stage.play(1.0, 4);
}
