//! Seeded property tests of a playback on Bevy's clocks.

use core::time::Duration;

use bevy::{ecs::system::RunSystemOnce, prelude::*, time::TimeUpdateStrategy};
use proptest::prelude::*;

use super::{Clock, Clocks, Playback, Repeat};
use crate::base::SchedulePlugin;

pub(crate) fn playback() -> impl Strategy<Value = Playback> {
    let repeat = prop::sample::select(vec![Repeat::Loop, Repeat::PingPong, Repeat::Once]);
    (0.1_f32..3.0, 0.1_f32..3.0, 0.0_f32..1.0, 0.0_f32..1.0, repeat).prop_map(
        |(duration, speed, delay, phase, repeat)| Playback {
            duration,
            speed,
            delay,
            phase,
            repeat,
            ..default()
        },
    )
}

/// An app that has had its first frame, and whose time passes only in [`wait`].
pub(crate) fn clock_app<M>(plugins: impl bevy::app::Plugins<M>) -> App {
    let mut app = App::new();
    app.add_plugins((bevy::time::TimePlugin, plugins));
    app.world_mut().resource_mut::<Time<Virtual>>().set_max_delta(Duration::MAX);
    wait(&mut app, 0);
    app
}

pub(crate) fn wait(app: &mut App, milliseconds: u64) {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(milliseconds))).update();
}

fn tick(app: &mut App, playback: &mut Playback, milliseconds: u64) {
    wait(app, milliseconds);
    let tick = |InMut(playback): InMut<Playback>, clocks: Clocks| _ = playback.tick(&clocks);
    app.world_mut().run_system_once_with(tick, playback).unwrap();
}

#[test]
fn a_frame_that_it_missed_is_not_played() {
    let (mut app, mut playback) = (clock_app(SchedulePlugin), Playback::default());
    [900, 250].into_iter().for_each(|milliseconds| tick(&mut app, &mut playback, milliseconds));
    wait(&mut app, 5000);
    [100, 500].into_iter().for_each(|milliseconds| tick(&mut app, &mut playback, milliseconds));
    assert_eq!(playback.elapsed(), 0.75);
}

#[test]
fn only_the_real_clock_runs_while_the_game_is_paused() {
    for (clock, elapsed) in [(Clock::Virtual, 0.0), (Clock::Real, 0.5)] {
        let (mut app, mut playback) = (clock_app(SchedulePlugin), Playback { clock, ..default() });
        app.world_mut().resource_mut::<Time<Virtual>>().pause();
        [0, 500].into_iter().for_each(|milliseconds| tick(&mut app, &mut playback, milliseconds));
        assert_eq!(playback.elapsed(), elapsed);
    }
}

#[test]
fn each_end_is_announced_once() {
    let mut playback = Playback::once(1.0);
    let announced = [false, true, true, false, true].map(|is_over| playback.has_just_ended(is_over));
    assert_eq!(announced, [false, true, false, false, true]);
}

proptest! {
    #![proptest_config(crate::version::seeded())]

    #[test]
    fn loops_repeat_ping_pong_mirrors_and_once_stays(mut playback in playback(), share in 0.01_f64..0.99, cycle in 1_u32..100_000) {
        playback.phase = 0.0;
        playback.seek(f64::from(playback.delay) + f64::from(playback.duration) * (f64::from(cycle) + share));
        let wanted = match playback.repeat {
            Repeat::Once => 1.0,
            Repeat::PingPong if cycle % 2 == 1 => 1.0 - share,
            _ => share,
        };
        prop_assert!((playback.progress() - wanted as f32).abs() < 1.0e-5);
        prop_assert_eq!(playback.is_finished(), playback.repeat == Repeat::Once);
    }

    #[test]
    fn a_new_duration_or_speed_makes_no_jump(mut playback in playback(), played in 0_u64..9000, duration in 0.1_f32..30.0, speed in -4.0_f32..4.0) {
        let mut app = clock_app(SchedulePlugin);
        [0, played].into_iter().for_each(|milliseconds| tick(&mut app, &mut playback, milliseconds));
        let before = playback.cycles();
        (playback.duration, playback.speed) = (duration, speed);
        tick(&mut app, &mut playback, 0);
        prop_assert!((playback.cycles() - before).abs() < 1.0e-9);
    }
}
