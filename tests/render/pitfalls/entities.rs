//! What a game does to any entity: clones it, disables it, and changes its components.

use bevy::{
    ecs::{component::ComponentId, entity_disabling::Disabled},
    mesh::MeshTag,
    prelude::*,
};
use bevy_shaderworks::prelude::*;

use super::{Effect, IN_WORLD, Kind, Show, edit_each, effects, prepare};
use crate::harness::{Picture, Stage, in_own_process, props};

fn move_to(stage: &mut Stage, entity: Entity, y: f32) {
    let mut transform = stage.get_mut::<Transform>(entity).unwrap();
    (transform.translation.y, transform.scale) = (y, Vec3::splat(0.8));
}

/// What gives an entity values of its own, on any effect that has them.
fn own_values() -> impl Bundle {
    (Tint::new(Color::srgb(1.0, 0.7, 0.7)), Progress(0.55))
}

#[track_caller]
fn assert_same(now: &Picture, wanted: &Picture, what: &str) {
    assert!(!wanted.drawn().is_empty(), "{what}: there is nothing to compare");
    assert!(now.difference(wanted) < 0.02, "{what}: it differs by {}", now.difference(wanted));
}

#[test]
fn a_clone_is_an_effect_of_its_own() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    // Added light shows anything that is drawn twice.
    let show = Show { additive: true, ..prepare(&mut stage) };
    for effect in effects(IN_WORLD) {
        for with_children in [false, true] {
            let original = (effect.spawn)(&mut stage, show);
            stage.put(original, own_values());
            move_to(&mut stage, original, 1.05);
            let alone = stage.shot();
            let [edited, heir] = [(); 2].map(|()| {
                let mut source = stage.entity_mut(original);
                source.clone_and_spawn_with_opt_out(move |cloner| _ = cloner.linked_cloning(with_children))
            });
            stage.put(heir, Visibility::Hidden);
            move_to(&mut stage, edited, -1.05);
            let both = stage.shot();

            stage.put(edited, (Tint::flash(props::BLUE), Progress(0.9)));
            if effect.kind == Kind::Shape {
                edit_each(&mut stage, edited, |color| *color = props::BLUE);
            }
            let changed = stage.shot().changes(&both).bounds();
            assert!(changed.min.y >= 64.0 && !changed.is_empty(), "{}: {changed:?}", effect.name);

            stage.despawn(edited);
            assert_same(&stage.shot(), &alone, effect.name);
            stage.despawn(original);
            stage.put(heir, Visibility::Inherited);
            assert_same(&stage.shot(), &alone, effect.name);
            stage.despawn(heir);
            assert!(stage.shot().drawn().is_empty(), "{} is left behind", effect.name);
        }
    }
}

#[test]
fn a_cloned_camera_keeps_its_effect_when_the_original_goes() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let mut camera = stage.camera();
    stage.mesh(props::wall(1.0), props::unlit(Color::srgb(0.8, 0.4, 0.3)));
    let bare = stage.shot();
    for effect in effects(&[Kind::Screen]) {
        (effect.spawn)(&mut stage, Show::new(camera));
        let wanted = stage.shot();
        let copy = stage.entity_mut(camera).clone_and_spawn();
        stage.despawn(std::mem::replace(&mut camera, copy));
        assert_same(&stage.shot(), &wanted, effect.name);
        effect.remove(&mut stage, camera);
        assert_same(&stage.shot(), &bare, effect.name);
    }
}

#[derive(Resource, Default)]
struct Arrivals(usize);

fn count_arrivals(stage: &mut Stage) {
    stage.init_resource::<Arrivals>();
    stage.add_observer(|_: On<FlyLineArrived>, mut arrivals: ResMut<Arrivals>| arrivals.0 += 1);
}

#[test]
fn a_disabled_effect_is_not_drawn_and_resumes_where_it_was() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let show = prepare(&mut stage);
    count_arrivals(&mut stage);
    for effect in effects(IN_WORLD) {
        effect.with(&mut stage, show, |stage, entity| {
            // A material's clock is shared by its meshes, and does not stop for one.
            if effect.kind != Kind::Shape {
                edit_each(stage, entity, |playback: &mut Playback| playback.paused = true);
            }
            let start = stage.shot();
            let before = stage.frame(0.7);
            let sleep = |stage: &mut Stage, meanwhile: fn(&mut Playback)| {
                stage.put(entity, Disabled);
                (0..3).for_each(|_| stage.step(21.0));
                assert!(stage.last_frame().drawn().is_empty(), "{} is drawn while disabled", effect.name);
                edit_each(stage, entity, meanwhile);
                stage.step(1.0);
                stage.entity_mut(entity).remove::<Disabled>();
                stage.shot()
            };
            assert_same(&sleep(stage, |_| {}), &before, effect.name);
            assert_same(&sleep(stage, |playback| playback.seek(0.0)), &start, effect.name);
        });
    }
    assert_eq!(stage.resource::<Arrivals>().0, 0);
}

#[test]
fn a_woken_mesh_catches_up_with_its_parents_style_and_tint() {
    let mut stage = Stage::new();
    prepare(&mut stage);
    let mesh = stage.quad(props::matte(Color::WHITE));
    let look = || (Restyle(BlinnPhong::plastic()), Tint::new(props::RED));
    let parent = stage.spawn((Transform::default(), Visibility::default())).add_child(mesh).id();
    let plain = stage.shot();
    stage.put(parent, look());
    let styled = stage.shot();
    for (has_look, wanted) in [(false, &plain), (true, &styled)] {
        stage.put(mesh, Disabled);
        match has_look {
            true => _ = stage.put(parent, look()),
            false => _ = stage.entity_mut(parent).remove::<(Restyle<BlinnPhong>, Tint)>(),
        }
        stage.play(1.0, 5);
        stage.entity_mut(mesh).remove::<Disabled>();
        assert_same(&stage.shot(), wanted, "the woken mesh");
    }
}

#[test]
fn a_component_kept_in_a_pool_does_not_age() {
    in_own_process!();
    fn respawn<C: Component>(stage: &mut Stage, from: Entity, to: Entity) {
        if let Some(used) = stage.entity_mut(from).take::<C>() {
            (0..3).for_each(|_| stage.step(21.0));
            stage.put(to, used);
        }
    }
    let mut stage = Stage::only_3d(128);
    let show = prepare(&mut stage);
    count_arrivals(&mut stage);
    for effect in effects(&[Kind::Shape]) {
        effect.with(&mut stage, show, |stage, entity| {
            stage.shot();
            let before = stage.frame(0.7);
            let place = *stage.get::<Transform>(entity).unwrap();
            let next = stage.spawn(place).id();
            respawn::<FlyLine>(stage, entity, next);
            respawn::<Beam>(stage, entity, next);
            respawn::<MotionTrail>(stage, entity, next);
            respawn::<RingPulse>(stage, entity, next);
            respawn::<PictureParticles>(stage, entity, next);
            assert_same(&stage.shot(), &before, effect.name);
            stage.despawn(next);
        });
    }
    assert_eq!(stage.resource::<Arrivals>().0, 0);
}

/// The components that a game would name to put an effect on an entity.
fn public_components(stage: &Stage, entity: Entity) -> Vec<ComponentId> {
    let registry = stage.resource::<AppTypeRegistry>().read();
    let is_public = |id: &ComponentId| {
        let kind = stage.components().get_info(*id).and_then(|info| registry.get(info.type_id()?));
        kind.map(|kind| kind.type_info().type_path_table()).is_some_and(|path| {
            path.crate_name() == Some("bevy_shaderworks")
                || matches!(path.ident(), Some("Mesh3d" | "MeshMaterial3d"))
        })
    };
    stage.entity(entity).archetype().components().iter().copied().filter(is_public).collect()
}

#[test]
fn one_effect_replaces_another_in_a_frame_in_either_order() {
    in_own_process!();
    let mut stage = Stage::only_3d(48);
    let show = prepare(&mut stage);
    let swap = |stage: &mut Stage, first: &Effect, second: &Effect, removes_first: bool| {
        let entity = (first.spawn)(stage, show);
        let mut old = public_components(stage, entity);
        stage.step(0.0);
        let source = (second.spawn)(stage, show);
        let new = public_components(stage, source);
        if removes_first {
            stage.entity_mut(entity).remove_by_ids(&old);
        }
        let parts = [new.clone(), vec![stage.component_id::<Transform>().unwrap()]].concat();
        stage.entity_mut(source).clone_with_opt_in(entity, move |cloner| _ = cloner.allow_by_ids(parts));
        stage.despawn(source);
        old.retain(|part| !new.contains(part));
        stage.entity_mut(entity).remove_by_ids(&old);
        stage.step(0.0);
        second.catch_up(stage);
        let picture = stage.frame(0.0);
        stage.despawn(entity);
        picture
    };
    for second in effects(IN_WORLD) {
        let wanted = second.with(&mut stage, show, |stage, _| stage.shot());
        for first in effects(IN_WORLD).filter(|first| [first.kind, second.kind].contains(&Kind::Shape)) {
            for removes_first in [false, true] {
                let what = format!("{} after {}", second.name, first.name);
                assert_same(&swap(&mut stage, first, second, removes_first), &wanted, &what);
            }
        }
    }
}

#[test]
fn the_games_mesh_tag_changes_no_picture_and_comes_back() {
    in_own_process!();
    let mut stage = Stage::only_3d(48);
    let show = prepare(&mut stage);
    // The second looks like the address of a value of ours.
    let tags = [7, 0xb600_0001, u32::MAX];
    for effect in effects(IN_WORLD) {
        for has_own_values in [false, true] {
            let add_values =
                |stage: &mut Stage, entity| _ = has_own_values.then(|| stage.put(entity, own_values()));
            let wanted = effect.with(&mut stage, show, |stage, entity| {
                add_values(stage, entity);
                stage.shot()
            });
            for (before, during) in tags.into_iter().zip(tags.into_iter().cycle().skip(1)) {
                effect.with(&mut stage, show, |stage, entity| {
                    add_values(stage, entity);
                    let parts = public_components(stage, entity);
                    for tag in [before, during] {
                        stage.put(entity, props::mesh_tag(tag));
                        stage.step(0.0);
                        assert_same(&stage.frame(0.0), &wanted, effect.name);
                    }
                    stage.entity_mut(entity).remove_by_ids(&parts);
                    stage.play(0.2, 10);
                    assert_eq!(
                        stage.get::<MeshTag>(entity),
                        Some(&props::mesh_tag(during)),
                        "{}",
                        effect.name
                    );
                });
            }
        }
    }
}

#[test]
fn the_first_frames_draw_nothing_at_the_origin() {
    in_own_process!();
    let mut stage = Stage::only_3d(48);
    let show = prepare(&mut stage);
    for effect in effects(IN_WORLD) {
        effect.with(&mut stage, show, |stage, _| stage.shot());
        effect.with(&mut stage, show, |stage, entity| {
            stage.get_mut::<Transform>(entity).unwrap().translation.x = 30.0;
            assert!((0..4).all(|_| stage.frame(0.02).drawn().is_empty()), "{}", effect.name);
        });
    }

    stage.spawn((TrailBrush::default(), Transform::from_xyz(0.5, 0.0, 0.0)));
    stage.step(0.02);
    let floor =
        (TrailMap::default(), PointerPlane::floor(Vec2::splat(4.0)), Transform::from_xyz(10.0, 0.0, 0.0));
    let floor = stage.spawn(floor).id();
    stage.play(0.06, 50);
    let trail = stage.resource::<Assets<Image>>().get(stage.get::<TrailImages>(floor).unwrap().strength());
    assert!(
        trail.unwrap().data.as_ref().unwrap().chunks(8).all(|texel| texel[..2] == [0, 0]),
        "a still brush painted a far floor"
    );
}

#[test]
fn an_hours_sleep_brings_few_arrivals_and_a_shot_of_no_length_brings_one() {
    let mut stage = Stage::sized(16, 16);
    count_arrivals(&mut stage);
    let route = stage.spawn(FlyLine::arc(Vec3::ZERO, Vec3::X)).id();
    stage.step(0.0);
    stage.step(3600.0);
    assert_eq!(std::mem::take(&mut stage.resource_mut::<Arrivals>().0), 10);
    stage.despawn(route);

    let hero = stage.spawn(Transform::from_xyz(1.0, 0.0, 0.0)).id();
    let shots =
        [FlyLine::arc(hero, hero), FlyLine::arc(Vec3::Y, Vec3::Y)].map(|shot| stage.spawn(shot.once()).id());
    stage.play(1.0, 10);
    assert_eq!(stage.resource::<Arrivals>().0, 2);
    assert!(shots.iter().all(|shot| stage.get_entity(*shot).is_err()));
}
