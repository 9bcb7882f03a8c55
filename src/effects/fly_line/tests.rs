//! Seeded property tests of when lines arrive.

use bevy::prelude::*;
use proptest::prelude::*;

use super::{FlyLine, FlyLineArrived, FlyLinePlugin, LinePace};
use crate::settings::{
    Playback, Repeat,
    playback::tests::{clock_app, playback, wait},
};

#[derive(Resource, Default)]
struct Arrivals(u32);

/// A line's playback and its number of arrivals, after frames of these many milliseconds.
fn flown(playback: &Playback, frames: &[u64]) -> (Playback, u32) {
    let mut app = clock_app(FlyLinePlugin);
    app.init_resource::<Arrivals>();
    app.add_observer(|_: On<FlyLineArrived>, mut arrivals: ResMut<Arrivals>| arrivals.0 += 1);
    let line =
        FlyLine { pace: LinePace::Duration, playback: playback.clone(), ..FlyLine::arc(Vec3::ZERO, Vec3::X) };
    let line = app.world_mut().spawn(line).id();
    [0].iter().chain(frames).for_each(|milliseconds| wait(&mut app, *milliseconds));
    (app.world().get::<FlyLine>(line).unwrap().playback.clone(), app.world().resource::<Arrivals>().0)
}

proptest! {
    #![proptest_config(crate::version::seeded())]

    #[test]
    fn time_and_arrivals_do_not_depend_on_the_frames(playback in playback(), frames in prop::collection::vec(1_u64..900, 1..12)) {
        let total = frames.iter().sum();
        let ((stepped, arrivals), (at_once, arrivals_at_once)) = (flown(&playback, &frames), flown(&playback, &[total]));
        let cycles = (total as f32 / 1000.0 * playback.speed - playback.delay).max(0.0) / playback.duration + playback.phase;
        let wanted = if playback.repeat == Repeat::Once { (cycles as u32).min(1) } else { cycles as u32 };
        prop_assert!((stepped.progress() - at_once.progress()).abs() < 1.0e-4);
        prop_assert_eq!((arrivals, arrivals_at_once), (wanted, wanted));
    }

    #[test]
    fn any_numbers_give_a_progress(numbers in prop::array::uniform4(prop::num::f32::ANY), seconds in prop::num::f64::ANY, mut playback in playback()) {
        [playback.duration, playback.speed, playback.delay, playback.phase] = numbers;
        playback.seek(seconds);
        prop_assert!((0.0..=1.0).contains(&flown(&playback, &[16]).0.progress()));
    }
}
