//! A made-up day of flights between real cities.

use super::{
    cities::CITIES,
    flights::{DAY, Flight},
    on_globe,
};

const FLIGHTS: usize = 1500;
/// The midnight, in UTC, that begins 21 June 2026.
pub const MIDNIGHT: f64 = 1_782_000_000.0;

/// Short flights are the commonest, and most leave in their city's daytime.
pub fn made_up() -> Vec<Flight> {
    // Steps that share no period, and so spread every choice evenly over the others.
    let chance = |attempt: u32, root: f64| (f64::from(attempt) * root.sqrt()).fract();
    let flight = |attempt| {
        let [from, to] =
            [2.0, 3.0].map(|root| CITIES[(chance(attempt, root) * CITIES.len() as f64) as usize]);
        let ends = [[from.1, from.2], [to.1, to.2]];
        let angle = f64::from(on_globe(ends[0]).angle_between(on_globe(ends[1])));
        let local_hour = 4.0 + 11.0 * (chance(attempt, 5.0) + chance(attempt, 7.0));
        let departure = MIDNIGHT + (3600.0 * (local_hour - f64::from(from.2) / 15.0)).rem_euclid(DAY);
        let hours = 0.5 + 7.5 * angle;
        (angle > 0.1 && chance(attempt, 11.0) > angle / 1.9).then(|| Flight {
            name: format!("{} to {}", from.0, to.0),
            ends,
            times: Some(departure..departure + 3600.0 * hours),
        })
    };
    (0..).filter_map(flight).take(FLIGHTS).collect()
}
