//! Beams.

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;

use crate::harness::{CENTER, Picture, Stage, props};

fn plain(from: impl Into<BeamEnd>, to: impl Into<BeamEnd>) -> Beam {
    Beam {
        width: LineWidth::Pixels(20.0),
        core: 0.2,
        surge: 0.0,
        color: props::RED,
        core_color: props::GREEN,
        ..Beam::new(from, to)
    }
}

/// The height of the core's middle in a column.
fn core_at(picture: &Picture, x: u32) -> f32 {
    let places = picture.crop([x, 0], [1, 128]).places(|pixel| pixel.y > 0.7);
    places.iter().map(|place| place.y).sum::<f32>() / places.len() as f32
}

#[test]
fn a_core_in_a_glow_joins_its_ends_and_follows_an_entity() {
    let mut stage = Stage::new();
    stage.camera();
    let target = stage.spawn(Transform::from_xyz(1.5, 0.0, 0.0)).id();
    let beam = stage.spawn((plain(Vec3::NEG_X * 0.75, target), Transform::from_scale(Vec3::splat(2.0)))).id();
    let picture = stage.shot();
    let column = picture.crop([64, 0], [1, 128]);
    assert_eq!((picture.at(CENTER), column.places(|pixel| pixel.y > 0.7).len()), (Vec3::Y, 4));
    assert!(column.at([0, 68]).x > 2.0 * column.at([0, 71]).x && column.bounds().height() <= 20.0);
    assert_eq!([16, 111].map(|x| picture.at([x, 64])), [Vec3::Y; 2]);

    stage.put(target, Transform::from_xyz(1.5, 1.0, 0.0));
    assert!((core_at(&stage.frame(0.0), 64) - 48.0).abs() < 1.0, "it follows in the same frame");
    stage.put(beam, Progress(0.5));
    assert!(stage.shot().crop([84, 0], [44, 128]).drawn().is_empty());
    stage.despawn(target);
    assert!(stage.shot().drawn().is_empty());
}

#[test]
fn surges_scroll_towards_the_far_end_and_jitter_keeps_the_ends_fixed() {
    let mut stage = Stage::new();
    stage.camera();
    let still = Beam { playback: Playback::looping(1.0), ..plain(Vec3::NEG_X * 1.9, Vec3::X * 1.9) };
    let beam = stage.spawn(Beam { surge: 1.0, ..still.clone() }).id();
    // A wave is 6 widths long, so a twelfth of a cycle is 10 pixels.
    let (first, later) = (stage.shot(), stage.frame(1.0 / 12.0));
    let patch = |picture: &Picture, x: u32| picture.crop([x, 44], [50, 40]);
    assert!(
        patch(&first, 30).difference(&patch(&later, 40))
            < 0.1 * patch(&first, 30).difference(&patch(&later, 30))
    );

    stage.put(beam, Beam { jitter: 1.0, ..still });
    let shapes = [stage.shot(), stage.frame(0.13), stage.frame(0.13)];
    for shape in &shapes {
        let strays: Vec<_> = (4..124).map(|x| (core_at(shape, x) - 64.0).abs()).collect();
        assert!(strays.iter().all(|stray| *stray < 20.0), "the core is unbroken, and within `jitter`");
        assert!(strays[0] < 0.5 && strays[119] < 0.5 && strays.iter().any(|stray| *stray > 3.0));
    }
    assert!(shapes[0].difference(&shapes[1]) > 1.0 && shapes[1].difference(&shapes[2]) > 1.0);
}
