//! The points of a figure, in the order in which they are drawn.

use bevy::prelude::*;

use super::{
    Cloud, Course, MOST_PARTICLES, Paint,
    flight::Flight,
    pace::Pace,
    point::{End, Point, bytes, randoms},
    surface,
};
use crate::{
    base::sanitize,
    effects::particles::{
        PictureParticles,
        picture::{Grid, PictureForm},
    },
};

/// A particle smaller than this share of a full one cannot be seen, and is left out.
const SMALLEST: f32 = 0.03;

/// All that a figure's points are made from.
pub(crate) enum Source {
    Picture {
        image: Box<Image>,
        form: PictureForm,
        grid: Grid,
        /// `None` for text.
        size_by_brightness: Option<f32>,
        dark_on_light: bool,
    },
    Mesh {
        mesh: Box<Mesh>,
        paint: Option<Box<Paint>>,
        density: u32,
    },
    InFlight {
        bytes: Vec<u8>,
        cloud: super::Facts,
        course: Course,
        progress: f32,
    },
}

impl Source {
    pub(crate) fn picture(
        image: Image,
        form: PictureForm,
        settings: &PictureParticles,
        is_text: bool,
    ) -> Self {
        Self::Picture {
            image: Box::new(image),
            form,
            grid: form.grid(settings),
            size_by_brightness: (!is_text).then(|| sanitize::fraction(settings.size_by_brightness)),
            dark_on_light: settings.dark_on_light,
        }
    }

    pub(crate) fn in_flight(cloud: &Cloud, images: &Assets<Image>, course: Course, progress: f32) -> Self {
        let bytes = images.get(&cloud.image).and_then(|image| image.data.clone()).unwrap_or_default();
        Self::InFlight { bytes, cloud: cloud.facts, course, progress }
    }

    pub(super) async fn points(self, pace: &mut Pace) -> Result<(Vec<Point>, End), String> {
        let mut points = Vec::new();
        match self {
            Self::Mesh { mesh, paint, density } => {
                let count = (density as usize).pow(2).min(MOST_PARTICLES);
                let (points, shape) = surface::points(&mesh, paint.as_deref(), count, pace).await?;
                let end = End { shape, particles: points.len(), ..default() };
                Ok((points, end))
            }
            Self::InFlight { bytes, cloud, course, progress } => {
                for flight in
                    (0..cloud.count as usize).filter_map(|turn| Flight::read(&bytes, turn, progress))
                {
                    let point = flight.at(progress, course);
                    points.extend((point.size > 0.0).then_some(point));
                    pace.spend(4).await;
                }
                let nearer = if progress < 0.5 { cloud.origin } else { cloud.goal };
                let end = End {
                    shape: cloud.origin.shape.max(cloud.goal.shape),
                    particles: points.len(),
                    ..nearer
                };
                Ok((points, if progress > 0.0 { End { cell: Vec2::ZERO, ..end } } else { end }))
            }
            Self::Picture { image, form, grid, size_by_brightness, dark_on_light } => {
                for index in 0..grid.count.element_product() {
                    let uv = (UVec2::new(index % grid.count.x, index / grid.count.x).as_vec2()
                        + grid.inset())
                        / grid.steps();
                    let seen = form.color(&image, grid, uv).to_vec4().map(sanitize::fraction);
                    let brightness = seen.xyz().dot(Vec3::new(0.2126, 0.7152, 0.0722));
                    let fullness = if dark_on_light { 1.0 - brightness } else { brightness };
                    let width = seen.w.sqrt() * 1.0.lerp(fullness, size_by_brightness.unwrap_or(0.0));
                    points.extend((width > SMALLEST).then(|| Point {
                        position: ((uv - 0.5) * Vec2::new(1.0, -1.0) * form.shape()).extend(0.0),
                        size: seen.w.sqrt() / grid.steps().max_element(),
                        color: bytes(seen.with_w(size_by_brightness.is_some().into())),
                        random: randoms(index),
                        weight: width * width,
                    }));
                    if points.len() > MOST_PARTICLES {
                        return Err(format!(
                            "a morph has at most {MOST_PARTICLES} particles, so this one is a transition"
                        ));
                    }
                    pace.spend(4).await;
                }
                let mean = |value: &dyn Fn(&Point) -> f32| {
                    points.iter().map(value).sum::<f32>() / points.len() as f32
                };
                let usual = mean(&|point| point.weight);
                let unevenness = sanitize::fraction(mean(&|point| (point.weight - usual).abs()) / usual);
                let end = End {
                    shape: form.shape().extend(0.0),
                    cell: form.shape() / grid.steps(),
                    is_per_texel: grid.is_per_texel,
                    particles: points.len() + (points.len() as f32 * unevenness) as usize,
                };
                Ok((points, end))
            }
        }
    }
}
