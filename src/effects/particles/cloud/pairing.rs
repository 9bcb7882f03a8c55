//! Pairs two sets of points so that they travel little, and neighbours stay neighbours.
//!
//! Both are cut in half along one direction, again and again, and like halves go together: one tree of BSP-OT (Genest,
//! Bonneel, Nivoliers and Coeurjolly, 2025). That merges many trees with random directions. Here each cut goes along the
//! axis on which both sets are widest, and the first cuts try a few turns of the axes on a sample.

use core::f32::consts::FRAC_PI_2;

use bevy::prelude::*;

use super::pace::Pace;

const SAMPLE: usize = 512;
const TURNS: u8 = 4;
/// How many levels of cuts try them.
const LEVELS_TRIED: u32 = 2;
/// A set this small is paired without a pause.
const SMALL: usize = 256;

/// A point in the axes of its cut, and its number.
type Item = (Vec3, u32);

/// The number of the origin that goes to each goal. There must be as many of each.
pub(super) async fn pair(points: [Vec<Vec3>; 2], pace: &mut Pace) -> Vec<u32> {
    let [mut origins, mut goals] = points.map(|points| points.into_iter().zip(0..).collect::<Vec<Item>>());
    let mut parts = vec![(0..goals.len(), 0)];
    while let Some((part, level)) = parts.pop() {
        let (origins, goals) = (&mut origins[part.clone()], &mut goals[part.clone()]);
        if level < LEVELS_TRIED {
            let turn = best_turn(origins, goals, pace).await;
            origins.iter_mut().chain(&mut *goals).for_each(|item| *item = turned(*item, turn));
        }
        if part.len() <= SMALL {
            pair_at_once(origins, goals);
            pace.spend(8 * part.len()).await;
        } else {
            let axis = widest_axis(origins, goals);
            for items in [origins, goals] {
                halve(items, axis);
                pace.spend(part.len()).await;
            }
            let middle = part.start + part.len() / 2;
            parts.extend([(part.start..middle, level + 1), (middle..part.end, level + 1)]);
        }
    }
    let mut partners = vec![0; goals.len()];
    goals.iter().zip(origins).for_each(|(goal, origin)| partners[goal.1 as usize] = origin.1);
    partners
}

fn turned((point, number): Item, turn: Vec2) -> Item {
    (turn.rotate(point.xy()).extend(point.z), number)
}

/// Spread by the golden ratio, since an even stride could keep to a few columns of a grid.
fn sample(items: &[Item], most: usize) -> impl Iterator<Item = Item> {
    let place = move |index: usize| match items.len() > most {
        true => ((index as f64 * 0.618_033_988_749_895).fract() * items.len() as f64) as usize,
        false => index,
    };
    (0..items.len().min(most)).map(move |index| items[place(index)])
}

async fn best_turn(origins: &[Item], goals: &[Item], pace: &mut Pace) -> Vec2 {
    let mut best = (f32::MAX, Vec2::X);
    for step in 0..TURNS {
        let turn = Vec2::from_angle(f32::from(step) / f32::from(TURNS) * FRAC_PI_2);
        let [mut from, mut to] = [origins, goals]
            .map(|items| sample(items, SAMPLE).map(|item| turned(item, turn)).collect::<Vec<_>>());
        pair_at_once(&mut from, &mut to);
        let travel: f32 = from.iter().zip(&to).map(|(from, to)| from.0.distance_squared(to.0)).sum();
        // A sample is noisy, and the axes as they are suit pictures and text.
        if travel < 0.98 * best.0 {
            best = (travel, turn);
        }
        pace.spend(8 * SAMPLE).await;
    }
    best.1
}

fn pair_at_once(origins: &mut [Item], goals: &mut [Item]) {
    if goals.len() > 1 {
        let (axis, middle) = (widest_axis(origins, goals), goals.len() / 2);
        halve(origins, axis);
        halve(goals, axis);
        pair_at_once(&mut origins[..middle], &mut goals[..middle]);
        pair_at_once(&mut origins[middle..], &mut goals[middle..]);
    }
}

/// An axis on which either set is flat tells its points apart no better than chance.
fn widest_axis(origins: &[Item], goals: &[Item]) -> usize {
    let spread = |items: &[Item]| {
        let (mut count, mut sum, mut squares) = (0.0, Vec3::ZERO, Vec3::ZERO);
        for offset in sample(items, 64).map(|item| item.0 - items[0].0) {
            (count, sum, squares) = (count + 1.0, sum + offset, squares + offset * offset);
        }
        (squares - sum * sum / count).max(Vec3::splat(1.0e-12))
    };
    (spread(origins) * spread(goals)).max_position()
}

fn halve(items: &mut [Item], axis: usize) {
    // The slant parts a grid's row in the same order in both sets.
    let key = |item: &Item| item.0[axis] + 1.0e-4 * item.0[usize::from(axis == 0)];
    items.select_nth_unstable_by(items.len() / 2, |a, b| key(a).total_cmp(&key(b)));
}

#[cfg(test)]
mod tests {
    use bevy::tasks::{block_on, futures::now_or_never};

    use super::*;

    const COUNT: usize = 400;

    fn within(shape: fn(Vec2) -> bool, count: usize) -> Vec<Vec3> {
        let even = |index: u32| {
            [0.754_877_666, 0.569_840_291].map(|step| (f64::from(index) * step).fract() as f32 - 0.5)
        };
        (0..)
            .map(even)
            .map(Vec2::from)
            .filter(|point| shape(*point))
            .map(|point| point.extend(0.0))
            .take(count)
            .collect()
    }

    /// The least sum of squared distances, by Bertsekas' auction, to within a thousandth.
    fn least_travel(origins: &[Vec3], goals: &[Vec3]) -> f32 {
        let (mut prices, mut holders) = (vec![0.0; COUNT], Vec::new());
        for margin in [1.0e-2, 1.0e-3, 1.0e-4, 5.0e-6] {
            holders = vec![None; COUNT];
            let mut waiting: Vec<_> = (0..COUNT).collect();
            while let Some(bidder) = waiting.pop() {
                let (mut best, mut second) = ((f32::MAX, 0), f32::MAX);
                for (goal, place) in goals.iter().enumerate() {
                    let cost = origins[bidder].distance_squared(*place) + prices[goal];
                    (best, second) =
                        if cost < best.0 { ((cost, goal), best.0) } else { (best, second.min(cost)) };
                }
                prices[best.1] += second - best.0 + margin;
                waiting.extend(holders[best.1].replace(bidder));
            }
        }
        holders.iter().zip(goals).map(|(holder, goal)| origins[holder.unwrap()].distance_squared(*goal)).sum()
    }

    #[test]
    fn travel_is_within_15_percent_of_the_least_and_few_neighbours_part() {
        let disc = |point: Vec2| point.length() < 0.5;
        let ring = |point: Vec2| (point.length() - 0.42).abs() < 0.07;
        let slash = |point: Vec2| (point.x - point.y).abs() < 0.12;
        let cross = |point: Vec2| point.abs().min_element() < 0.08;
        let word = |point: Vec2| point.y.abs() < 0.12 && (4.0 * point.x).rem_euclid(1.0) < 0.7;
        let pairs: [[fn(Vec2) -> bool; 2]; 5] =
            [[disc, ring], [slash, cross], [disc, slash], [word, ring], [cross, word]];
        for (case, shapes) in pairs.into_iter().enumerate() {
            let [origins, goals] = shapes.map(|shape| within(shape, COUNT));
            let partners = block_on(pair([origins.clone(), goals.clone()], &mut default()));
            let mut used = partners.clone();
            used.sort_unstable();
            assert!(used.into_iter().eq(0..COUNT as u32));

            let start = |goal: usize| origins[partners[goal] as usize];
            let travel: f32 = (0..COUNT).map(|goal| start(goal).distance_squared(goals[goal])).sum();
            let excess = (travel / least_travel(&origins, &goals)).sqrt();
            let is_torn = |goal: &usize| {
                let away = |other: &usize| goals[*other].distance(goals[*goal]);
                let nearest =
                    (0..COUNT).filter(|other| other != goal).min_by(|a, b| away(a).total_cmp(&away(b)));
                start(*goal).distance(start(nearest.unwrap())) > 0.2
            };
            let torn = (0..COUNT).filter(is_torn).count();
            assert!((0.99..1.15).contains(&excess) && torn < COUNT / 10, "{case}: {excess}, {torn}");
        }
    }

    #[test]
    fn a_large_set_is_paired_in_many_short_steps() {
        let (points, mut pace) = (within(|_| true, 20_000), default());
        let mut work = Box::pin(pair([points.clone(), points], &mut pace));
        let (pauses, partners) =
            (0..).find_map(|pauses| Some((pauses, now_or_never(work.as_mut())?))).unwrap();
        assert!(pauses > 60 && partners.into_iter().eq(0..20_000), "{pauses}");
    }
}
