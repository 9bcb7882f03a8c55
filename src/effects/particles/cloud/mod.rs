//! Particles that are stored one by one, each with the place that it leaves and the one that it reaches.

mod flight;
mod job;
mod pace;
mod pairing;
mod point;
mod source;
mod surface;

use bevy::{prelude::*, render::render_resource::TextureFormat};

pub(super) use flight::Course;
pub(super) use job::Job;
pub(super) use source::Source;
pub(super) use surface::Paint;

use crate::base::texture;
use flight::Flight;
use pace::Pace;
use point::{End, Point};

/// They take 48 MiB, in a texture that WebGL2 can hold.
const MOST_PARTICLES: usize = 1 << 20;
/// Mirrors places.wgsl.
const FLIGHTS_IN_A_ROW: usize = 512;

#[derive(Clone, PartialEq)]
pub(super) struct Cloud {
    /// Holds its flights.
    pub(super) image: Handle<Image>,
    pub(super) facts: Facts,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Facts {
    pub(super) count: u32,
    pub(super) origin: End,
    pub(super) goal: End,
}

/// A cloud that is no asset yet.
pub(super) struct Made(Image, Facts);

impl Made {
    pub(super) fn store(self, images: &mut Assets<Image>) -> Cloud {
        Cloud { image: images.add(self.0), facts: self.1 }
    }

    async fn of(
        flights: impl ExactSizeIterator<Item = (Flight, u32)>,
        [origin, goal]: [End; 2],
        pace: &mut Pace,
    ) -> Self {
        let count = flights.len();
        let size =
            UVec2::new(3 * count.min(FLIGHTS_IN_A_ROW) as u32, count.div_ceil(FLIGHTS_IN_A_ROW) as u32);
        let length = size_of::<UVec4>() * size.element_product() as usize;
        let mut bytes = Vec::with_capacity(length);
        for (flight, stand_in) in flights {
            bytes.extend_from_slice(bytemuck::bytes_of(&flight.texels(stand_in)));
            pace.spend(1).await;
        }
        bytes.resize(length, 0);
        Self(
            texture(size, TextureFormat::Rgba32Uint, Some(bytes)),
            Facts { count: count as u32, origin, goal },
        )
    }
}

/// `None` if there is nothing to see.
type Outcome = Result<Option<Made>, String>;

async fn at_rest(source: Source) -> Outcome {
    let pace = &mut Pace::default();
    let (points, end) = source.points(pace).await?;
    if points.is_empty() {
        return Ok(None);
    }
    Ok(Some(
        Made::of(
            points.iter().enumerate().map(|(turn, point)| (Flight([*point; 2]), turn as u32)),
            [end; 2],
            pace,
        )
        .await,
    ))
}

/// Flights are stored in the order of the goal's points. Early on they are drawn in the origin's, so that both
/// ends overlap as they do at rest.
async fn morph(origin: Source, goal: Source) -> Outcome {
    let pace = &mut Pace::default();
    let ((from, origin), (to, goal)) = (origin.points(pace).await?, goal.points(pace).await?);
    if from.is_empty() || to.is_empty() {
        return Ok(None);
    }
    let count = origin.particles.max(goal.particles).min(MOST_PARTICLES);
    let (from, to) = (multiplied(&from, count, pace).await, multiplied(&to, count, pace).await);
    let partners =
        pairing::pair([&from, &to].map(|points| points.iter().map(|point| point.position).collect()), pace)
            .await;
    let mut stand_ins = vec![0; count];
    partners.iter().zip(0..).for_each(|(partner, flight)| stand_ins[*partner as usize] = flight);
    let flights = to.iter().zip(partners).map(|(to, partner)| Flight([from[partner as usize], *to]));
    Ok(Some(Made::of(flights.zip(stand_ins), [origin, goal], pace).await))
}

/// Every point once, and then copies of no size until there are `count`, shared out by weight. A copy grows on its way,
/// so a figure looks the same at the end of a morph as at rest.
async fn multiplied(points: &[Point], count: usize, pace: &mut Pace) -> Vec<Point> {
    let total: f64 = points.iter().map(|point| f64::from(point.weight)).sum();
    let (spare, mut so_far) = (count - points.len(), 0.0);
    let mut all = Vec::with_capacity(count);
    for (index, point) in points.iter().enumerate() {
        so_far += f64::from(point.weight);
        all.push(*point);
        all.resize(
            index + 1 + (spare as f64 * (so_far / total)).round() as usize,
            Point { size: 0.0, ..*point },
        );
        pace.spend(1).await;
    }
    all
}
