//! More of one effect than 16 bits count, and more than there is room for.

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;

use super::{IN_WORLD, cost::texels, effects, prepare};
use crate::harness::{CENTER, Stage, in_own_process, props, webgl2_stage};

#[test]
fn a_hundred_thousand_come_and_go_and_give_their_memory_back() {
    in_own_process!();
    let mut stage = Stage::only_3d(32);
    let show = prepare(&mut stage);
    let mut originals = Vec::new();
    for effect in effects(IN_WORLD) {
        let wanted = effect.with(&mut stage, show, |stage, _| stage.shot());
        let original = (effect.spawn)(&mut stage, show);
        originals.push((effect, stage.put(original, Visibility::Hidden), wanted));
    }
    stage.shot();
    let memory = texels(&stage);
    for (effect, original, wanted) in originals {
        let name = effect.name;
        // Effects with a material of the game's keep nothing for each entity but these values.
        let count = match name {
            "ribbon" | "pulse" | "restyled and tinted" => 100_000,
            "particles" | "routes" | "routes by density" => 100,
            _ => 2000,
        };
        let crowd: Vec<_> = (0..count).map(|_| stage.entity_mut(original).clone_and_spawn()).collect();
        stage.step(0.0);
        crowd.iter().step_by(2).for_each(|entity| _ = stage.despawn(*entity));
        stage.put(crowd[count - 1], Visibility::Inherited);
        stage.step(0.0);
        effect.catch_up(&mut stage);
        assert!(stage.frame(0.0).difference(&wanted) < 0.02, "the last {name} is not drawn");
        crowd.iter().skip(1).step_by(2).for_each(|entity| _ = stage.despawn(*entity));
        stage.shot();
        assert!(texels(&stage) <= memory + 4 * 2048, "{name} keeps {} texels", texels(&stage) - memory);
    }
}

/// WebGL2's limits give the smallest table.
#[test]
fn what_a_full_table_refused_appears_when_there_is_room() {
    let Some(mut stage) = webgl2_stage() else { return };
    let show = prepare(&mut stage);
    let zigzag = |points: u32| {
        let path =
            FlyPath::polyline((0..points).map(|index| Vec3::new(index as f32, (index % 2) as f32, 0.0)));
        (FlyLine::new(path), Visibility::Hidden)
    };
    let mut hogs: Vec<_> = stage.spawn_batch(vec![zigzag(4096); 1030]).collect();
    stage.step(0.0);
    // Ever smaller ones take the room that is left.
    let pulse = (RingPulse::default(), Progress(0.5), Visibility::Hidden);
    hogs.extend(stage.spawn_batch(vec![zigzag(123); 400]));
    stage.step(0.0);
    hogs.extend(stage.spawn_batch(vec![pulse; 1000]));
    stage.step(0.0);
    let picture = stage.add_asset(props::picture(1, 1, |_, _| [255; 4]));
    hogs.extend(stage.spawn_batch(vec![
        (
            PictureParticles { density: 2, ..PictureParticles::new(picture) },
            Visibility::Hidden
        );
        30
    ]));
    stage.step(0.0);
    let warnings = stage.warnings();
    assert!(matches!(&warnings[..], [only] if only.contains("too many lines")), "{warnings:?}");

    let late: Vec<_> =
        effects(&[super::Kind::Shape]).map(|effect| (effect.spawn)(&mut stage, show)).collect();
    assert!(stage.shot().drawn().is_empty(), "the table still has room");
    hogs.into_iter().for_each(|hog| _ = stage.despawn(hog));
    late.iter().for_each(|entity| _ = stage.put(*entity, Visibility::Hidden));
    for (effect, entity) in effects(&[super::Kind::Shape]).zip(late) {
        stage.put(entity, Visibility::Inherited);
        assert!(stage.shot().drawn().len() > 100, "{} stays refused", effect.name);
        stage.despawn(entity);
    }
}

#[test]
fn a_tint_past_the_limit_waits_for_room() {
    let mut stage = Stage::new();
    prepare(&mut stage);
    let hogs: Vec<_> = stage.spawn_batch(vec![Tint::default(); 1 << 17]).collect();
    stage.step(0.0);
    let mesh = stage.quad(BlinnPhongMaterial::new(Color::WHITE, BlinnPhong::plastic()));
    stage.put(mesh, Tint::flash(props::RED));
    stage.step(0.0);
    assert!(stage.frame(0.0).at(CENTER).y > 0.1, "it is drawn meanwhile, untinted");
    assert!(matches!(&stage.warnings()[..], [only] if only.contains("too many tints")));
    hogs.into_iter().for_each(|hog| _ = stage.despawn(hog));
    assert_eq!(stage.shot().at(CENTER), Vec3::X);
}
