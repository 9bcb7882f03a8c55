//! Effects before, behind and upon other things, and at the edge of the view.

use bevy::prelude::*;

use super::{Kind, effects, prepare};
use crate::harness::{CENTER, Stage, in_own_process, props};
use bevy_shaderworks::prelude::*;

#[test]
fn a_see_through_pane_dims_only_what_is_behind_it() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let show = prepare(&mut stage);
    let glass =
        StandardMaterial { alpha_mode: AlphaMode::Blend, ..props::unlit(props::BLUE.with_alpha(0.8)) };
    for effect in effects(&[Kind::Decal, Kind::Shape]) {
        effect.with(&mut stage, show, |stage, entity| {
            // The same picture, from an entity whose origin is far from it.
            let away = Vec3::Z * 3.0;
            if let Some(mut line) = stage.get_mut::<FlyLine>(entity) {
                line.path = FlyPath::polyline([Vec3::NEG_X + away, Vec3::X + away]);
                stage.put(entity, Transform::from_translation(-away));
            } else if let Some(mut beam) = stage.get_mut::<Beam>(entity) {
                (beam.from, beam.to) = ((Vec3::NEG_X + away).into(), (Vec3::X + away).into());
                stage.put(entity, Transform::from_translation(-away));
            }
            let [before, behind] = [-0.5, 0.5].map(|z| {
                // Bevy does not sort a mesh anew when it moves.
                let pane = stage.quad(glass.clone());
                stage.put(pane, Transform::from_xyz(0.0, 0.0, z));
                let red = stage.shot().at(CENTER).x;
                stage.despawn(pane);
                red
            });
            assert!((behind / before - 0.2).abs() < 0.03, "{}: {before}, then {behind}", effect.name);
        });
    }
}

#[test]
fn an_effect_that_lies_on_a_floor_shows_whole() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let show = prepare(&mut stage);
    stage.put(show.camera, Transform::from_xyz(0.0, -4.0, 1.8).looking_at(Vec3::ZERO, Vec3::Z));
    let floor = stage.mesh(props::wall(9.0), props::unlit(Color::BLACK));
    // Particles are balls, half of which a floor may well hide.
    for effect in effects(&[Kind::Decal, Kind::Shape]).filter(|effect| effect.name != "particles") {
        effect.with(&mut stage, show, |stage, _| {
            let [alone, lying] = [Visibility::Hidden, Visibility::Inherited].map(|visibility| {
                stage.put(floor, visibility);
                stage.shot().brightness()
            });
            assert!(lying > 0.97 * alone, "{} of {} shows", lying / alone, effect.name);
        });
    }
}

#[test]
fn a_wide_line_just_outside_the_view_shows_its_edge_at_any_scale() {
    let mut stage = Stage::new();
    stage.camera();
    for width in [LineWidth::Pixels(40.0), LineWidth::World(1.25)] {
        for scale in [0.01, 1.0, 100.0] {
            let ends = [-0.05, 0.05].map(|y| vec3(2.3, y, 0.0) / scale);
            let line = FlyLine { width, taper: 0.0, tail: 1.0, ..FlyLine::new(FlyPath::polyline(ends)) };
            let beam = Beam { width, core: 1.0, ..Beam::new(ends[0], ends[1]) };
            for entity in [stage.spawn((line, Progress(1.0))).id(), stage.spawn(beam).id()]
                .map(|entity| stage.put(entity, Visibility::Hidden))
            {
                stage.put(entity, (Transform::from_scale(Vec3::splat(scale)), Visibility::Inherited));
                assert!(stage.shot().bounds().width() >= 9.0, "{width:?} at {scale}");
                stage.despawn(entity);
            }
        }
    }
}
