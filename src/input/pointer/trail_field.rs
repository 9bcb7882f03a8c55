//! The trail itself: a grid that fades, and strokes that paint it.

use bevy::prelude::*;

use crate::base::sanitize;

/// Anything fainter is black, so that a trail ends.
const FAINTEST: f32 = 1.0 / 256.0;
/// The classic trail paints once in each of these steps; ours paints as much in the same time.
const CLASSIC_STEPS_PER_SECOND: f32 = 60.0;
const DABS_PER_RADIUS: f32 = 8.0;
const MAX_DABS: f32 = 1024.0;

/// One frame's movement, in UV. The radius is a share of the plane's longer side.
pub(super) struct Stroke {
    pub(super) from: Vec2,
    pub(super) to: Vec2,
    pub(super) radius: f32,
    /// As [`TrailMap::full_speed`](super::TrailMap::full_speed).
    pub(super) full_speed: f32,
}

pub(super) struct TrailField {
    resolution: u32,
    /// Flow in x and y, strength in z. There are none while it is black.
    texels: Vec<Vec3>,
}

impl TrailField {
    pub(super) fn new(resolution: u32) -> Self {
        Self { resolution, texels: Vec::new() }
    }

    pub(super) fn resolution(&self) -> u32 {
        self.resolution
    }

    pub(super) fn is_black(&self) -> bool {
        self.texels.is_empty()
    }

    /// Row by row, as `form` makes each texel.
    pub(super) fn bytes<T: bytemuck::Pod>(&self, form: impl Fn(&Vec3) -> T) -> Vec<u8> {
        if self.is_black() {
            return bytemuck::bytes_of(&form(&Vec3::ZERO)).repeat(self.resolution.pow(2) as usize);
        }
        bytemuck::cast_slice(&self.texels.iter().map(form).collect::<Vec<_>>()).to_vec()
    }

    /// `sides` is the plane's size over its longer side. Returns whether anything changed.
    pub(super) fn advance(&mut self, seconds: f32, fade_time: f32, sides: Vec2, strokes: &[Stroke]) -> bool {
        if seconds <= 0.0 {
            return false;
        }
        let kept = FAINTEST.powf(seconds / sanitize::within(fade_time, 1.0e-3, sanitize::FARTHEST));
        let faded = !self.is_black();
        for texel in &mut self.texels {
            *texel *= if texel.z * kept < FAINTEST { 0.0 } else { kept };
        }
        if self.texels.iter().all(|texel| texel.z == 0.0) {
            self.texels = Vec::new();
        }
        for stroke in strokes {
            self.paint(stroke, sides, seconds, kept);
        }
        faded || !self.is_black()
    }

    fn paint(&mut self, stroke: &Stroke, sides: Vec2, seconds: f32, kept: f32) {
        let full_speed = sanitize::within(stroke.full_speed, 1.0e-3, sanitize::FARTHEST);
        let travel = (stroke.to - stroke.from) * sides;
        let Some(direction) = travel.try_normalize().filter(|_| stroke.radius > 0.0) else { return };
        let dabs = (travel.length() / stroke.radius * DABS_PER_RADIUS).ceil().clamp(1.0, MAX_DABS);
        let speed = travel.length() / seconds;
        // Past full speed, each stretch is painted as it would be at full speed.
        let steps = CLASSIC_STEPS_PER_SECOND * seconds * (speed / full_speed).max(1.0) / dabs;
        let opacity = 1.0 - (1.0 - (speed / full_speed).min(1.0)).powf(steps);
        for dab in 1..=dabs as u32 {
            let along = dab as f32 / dabs;
            // An earlier dab has had the rest of the frame to fade.
            let peak = kept.powf(1.0 - along);
            self.dab(stroke.from.lerp(stroke.to, along), stroke.radius / sides, direction, peak, opacity);
        }
    }

    fn dab(&mut self, center: Vec2, radii: Vec2, direction: Vec2, peak: f32, opacity: f32) {
        let size = self.resolution as f32;
        let (center, radii) = (center * size, radii * size);
        let [first, last] = [(center - radii).floor(), (center + radii).ceil()]
            .map(|corner| corner.as_uvec2().min(UVec2::splat(self.resolution)));
        for y in first.y..last.y {
            for x in first.x..last.x {
                let nearness = 1.0 - ((UVec2::new(x, y).as_vec2() + 0.5 - center) / radii).length().min(1.0);
                let glow = peak * nearness * nearness * (3.0 - 2.0 * nearness);
                if glow > 0.0 {
                    self.texels.resize(self.resolution.pow(2) as usize, Vec3::ZERO);
                    let texel = &mut self.texels[(y * self.resolution + x) as usize];
                    let strength = texel.z.max(glow);
                    // The flow turns to the new stroke as far as that stroke is the stronger.
                    let flow = texel.xy().lerp(direction * strength, glow / strength);
                    *texel = texel.lerp(flow.extend(strength), opacity);
                }
            }
        }
    }
}
