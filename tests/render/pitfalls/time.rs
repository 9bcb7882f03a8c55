//! Clocks.

use bevy::{prelude::*, window::RequestRedraw};
use bevy_shaderworks::prelude::*;

use super::{EFFECTS, Effect, Show, prepare};
use crate::harness::{Picture, Stage, in_own_process};

fn moving() -> impl Iterator<Item = &'static Effect> {
    EFFECTS.iter().filter(|effect| {
        [
            "fade",
            "flash",
            "ring on the ground",
            "liquid",
            "lit liquid",
            "sector",
            "ring",
            "pulse",
            "ribbon",
            "routes",
            "routes by density",
            "beam",
            "points",
            "particles",
            "background",
        ]
        .contains(&effect.name)
    })
}

fn set_playback(settings: &mut dyn PartialReflect, edit: impl Fn(&mut Playback)) {
    super::walk(settings, &mut |part| part.try_downcast_mut::<Playback>().into_iter().for_each(&edit));
}

fn edit_playback(stage: &mut Stage, entity: Entity, edit: impl Fn(&mut Playback)) {
    super::edit_each(stage, entity, edit);
}

fn after(stage: &mut Stage, effect: &Effect, show: Show, play: impl FnOnce(&mut Stage, Entity)) -> Picture {
    effect.with(stage, show, |stage, entity| {
        stage.shot();
        play(stage, entity);
        stage.last_frame()
    })
}

#[test]
fn motion_is_the_same_at_any_frame_rate_across_the_hour_and_after_a_week() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let show = prepare(&mut stage);
    for effect in moving() {
        let start = after(&mut stage, effect, show, |_, _| {});
        let wanted = after(&mut stage, effect, show, |stage, _| stage.play(0.2, 30));
        let moved = wanted.difference(&start);
        assert!(moved > 0.01, "{} does not move", effect.name);
        let check = |case: &str, picture: Picture| {
            assert!(picture.difference(&wanted) < 0.05 * moved, "{} differs {case}", effect.name)
        };
        check("at 240 a second", after(&mut stage, effect, show, |stage, _| stage.play(0.2, 240)));

        let now = stage.resource::<Time<Virtual>>().elapsed_secs_f64();
        stage.step(7200.0 - now % 3600.0 - 0.1);
        check("as the shaders' clock wraps", after(&mut stage, effect, show, |stage, _| stage.play(0.2, 60)));

        // A week is a whole number of cycles, and of turns, only by luck: compare with a seek.
        let week = 7.0 * 86_400.0;
        let sought = after(&mut stage, effect, show, |stage, entity| {
            edit_playback(stage, entity, |playback| playback.seek(week + 0.2));
            stage.step(0.0);
        });
        let played = after(&mut stage, effect, show, |stage, _| {
            stage.step(week);
            stage.play(0.2, 60);
        });
        assert!(played.difference(&sought) < 0.05 * moved, "{} drifts in a week", effect.name);
    }
}

#[test]
fn only_what_is_paused_stops_and_a_change_of_speed_makes_no_jump() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let show = prepare(&mut stage);
    for effect in moving() {
        effect.with(&mut stage, show, |stage, entity| {
            stage.shot();
            let before = stage.frame(600.3);
            edit_playback(stage, entity, |playback| playback.speed = 3.0);
            assert!(stage.frame(0.0).difference(&before) < 0.01, "{} jumps", effect.name);
            edit_playback(stage, entity, |playback| playback.paused = true);
            assert!(stage.frame(0.4).difference(&before) < 0.01, "{} moves while paused", effect.name);

            edit_playback(stage, entity, |playback| playback.paused = false);
            stage.resource_mut::<Time<Virtual>>().pause();
            assert!(
                stage.frame(0.4).difference(&before) < 0.01,
                "{} moves while the game is paused",
                effect.name
            );
            edit_playback(stage, entity, |playback| playback.clock = Clock::Real);
            assert!(
                stage.frame(0.2).difference(&before) > 0.03,
                "{} stops with the game on the real clock",
                effect.name
            );
            stage.resource_mut::<Time<Virtual>>().unpause();
        });
    }
}

#[test]
fn pausing_one_effect_leaves_its_twin_running() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let show = prepare(&mut stage);
    for effect in moving().filter(|effect| effect.kind != super::Kind::Screen) {
        let paused =
            Show { edit: |settings, _| set_playback(settings, |playback| playback.paused = true), ..show };
        let twins = [(paused, 1.05), (show, -1.05)].map(|(show, y)| {
            let twin = (effect.spawn)(&mut stage, show);
            let mut transform = stage.get_mut::<Transform>(twin).unwrap();
            (transform.translation.y, transform.scale) = (y, Vec3::splat(0.8));
            twin
        });
        let changed = stage.shot().changes(&stage.frame(0.8)).bounds();
        assert!(!changed.is_empty() && changed.min.y >= 64.0, "{}: {changed:?}", effect.name);
        twins.into_iter().for_each(|twin| effect.remove(&mut stage, twin));
    }
}

#[test]
fn what_moves_asks_for_redraws_and_what_is_still_does_not() {
    in_own_process!();
    let mut stage = Stage::only_3d(16);
    let show = prepare(&mut stage);
    let asks = |stage: &mut Stage| {
        stage.play(0.4, 10);
        stage.resource_mut::<Messages<RequestRedraw>>().clear();
        stage.step(0.1);
        !stage.resource::<Messages<RequestRedraw>>().is_empty()
    };
    for effect in EFFECTS {
        effect.with(&mut stage, show, |stage, entity| {
            // A trail has a clock and no playback, and moves for as long as it fades.
            if effect.name == "trail" {
                stage.resource_mut::<Time<Virtual>>().pause();
                for (clock, runs) in [(Clock::Virtual, false), (Clock::Real, true)] {
                    super::edit_each(stage, entity, |own: &mut Clock| *own = clock);
                    assert_eq!(asks(stage), runs, "a trail on {clock:?}");
                }
                return stage.resource_mut::<Time<Virtual>>().unpause();
            }
            assert_eq!(asks(stage), moving().any(|other| other.name == effect.name), "{}", effect.name);
            stage.resource_mut::<Time<Virtual>>().pause();
            assert!(!asks(stage), "{} asks while the game is paused", effect.name);
            stage.resource_mut::<Time<Virtual>>().unpause();
            edit_playback(stage, entity, |playback| playback.paused = true);
            assert!(!asks(stage), "{} asks while it is paused", effect.name);
        });
    }
}
