//! Spreads points evenly over a mesh, in its colours.

use bevy::{
    image::{ImageAddressMode, ImageSampler},
    math::Affine2,
    mesh::{PrimitiveTopology, VertexAttributeValues},
    prelude::*,
};

use super::{
    pace::Pace,
    point::{Point, bytes, fractions, randoms},
};
use crate::{
    base::sanitize,
    effects::particles::picture::PictureForm,
    version::{positions, uvs},
};

/// Points are drawn from back to front, in this many slabs.
const SLABS: usize = 256;
/// The steps of Roberts' sequence, which fills a square evenly however many are taken.
const EVEN_STEPS: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];

/// What a material gives its surface.
pub(crate) struct Paint {
    color: Vec4,
    texture: Option<(Image, PictureForm)>,
    uv_transform: Affine2,
    alpha_mode: AlphaMode,
}

impl Paint {
    pub(crate) fn of(material: &StandardMaterial, texture: Option<(Image, PictureForm)>) -> Self {
        let StandardMaterial { base_color, uv_transform, alpha_mode, .. } = *material;
        Self { color: sanitize::linear(base_color), texture, uv_transform, alpha_mode }
    }

    fn over(&self, vertex_color: Vec4, uv: Vec2) -> Vec4 {
        let texel = self.texture.as_ref().map_or(Vec4::ONE, |(image, form)| {
            let modes = match &image.sampler {
                ImageSampler::Descriptor(own) => [own.address_mode_u, own.address_mode_v],
                ImageSampler::Default => default(),
            };
            let uv = self.uv_transform.transform_point2(uv);
            let wrapped = Vec2::from([0, 1].map(|axis| match modes[axis] {
                ImageAddressMode::Repeat => uv[axis].rem_euclid(1.0),
                ImageAddressMode::MirrorRepeat => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
                _ => uv[axis],
            }));
            form.texel(image, (wrapped * image.size_f32()).as_uvec2().min(image.size() - 1))
        });
        let color = self.color * vertex_color * texel;
        color.with_w(match self.alpha_mode {
            AlphaMode::Opaque => 1.0,
            AlphaMode::Mask(cutoff) => f32::from(color.w >= cutoff),
            _ => color.w,
        })
    }
}

fn colors(mesh: &Mesh) -> Vec<Vec4> {
    match mesh.try_attribute(Mesh::ATTRIBUTE_COLOR) {
        Ok(VertexAttributeValues::Float32x4(colors)) => colors.iter().copied().map(Vec4::from).collect(),
        Ok(VertexAttributeValues::Float16x4(colors)) => {
            colors.iter().map(|color| color.map(f32::from).into()).collect()
        }
        Ok(VertexAttributeValues::Unorm8x4(colors)) => colors.iter().copied().map(fractions).collect(),
        _ => Vec::new(),
    }
}

/// With the sides of a box round them, whose longest is 1.
pub(super) async fn points(
    mesh: &Mesh,
    paint: Option<&Paint>,
    count: usize,
    pace: &mut Pace,
) -> Result<(Vec<Point>, Vec3), String> {
    let positions = positions(mesh).ok_or("its mesh has no positions in the main world")?;
    let (colors, uvs) = (colors(mesh), uvs(mesh).unwrap_or_default());
    let indices: Vec<_> =
        mesh.indices().map_or_else(|| (0..positions.len()).collect(), |indices| indices.iter().collect());
    let stride = match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => 3,
        PrimitiveTopology::TriangleStrip => 1,
        _ => return Err("its mesh is not made of triangles".into()),
    };

    // Each with the area up to its end.
    let (mut triangles, mut area, mut low, mut high) = (Vec::new(), 0.0, Vec3::MAX, Vec3::MIN);
    for corners in indices.windows(3).step_by(stride) {
        let corners = [corners[0], corners[1], corners[2]];
        if let [Some(&a), Some(&b), Some(&c)] = corners.map(|corner| positions.get(corner))
            && let own = 0.5 * (b - a).as_dvec3().cross((c - a).as_dvec3()).length()
            && own.is_normal()
        {
            (area, low, high) = (area + own, low.min(a).min(b).min(c), high.max(a).max(b).max(c));
            triangles.push((corners, area));
        }
        pace.spend(1).await;
    }
    if triangles.is_empty() {
        return Ok(default());
    }

    let longest = (high - low).max_element();
    // Discs of this width overlap about as a grid's do.
    let size = (area / count as f64).sqrt() as f32 / longest;
    let (mut slabs, mut triangle) = (vec![Vec::new(); SLABS], 0);
    for index in 0..count {
        while triangles[triangle].1 < area * (index as f64 + 0.5) / count as f64 {
            triangle += 1;
        }
        let [u, v] = EVEN_STEPS.map(|step| (index as f64 * step).fract() as f32);
        let shares = if u + v > 1.0 { [u + v - 1.0, 1.0 - u, 1.0 - v] } else { [1.0 - u - v, u, v] };
        let corners = || triangles[triangle].0.into_iter().zip(shares);
        let position: Vec3 = corners().map(|(corner, share)| positions[corner] * share).sum();
        let color: Vec4 =
            corners().map(|(corner, share)| colors.get(corner).unwrap_or(&Vec4::ONE) * share).sum();
        let uv: Vec2 = corners().map(|(corner, share)| uvs.get(corner).unwrap_or(&Vec2::ZERO) * share).sum();
        let color = paint.map_or(color.with_w(1.0), |paint| paint.over(color, uv)).map(sanitize::fraction);

        let position = (position - low.midpoint(high)) / longest;
        let point = Point {
            position,
            size: size * color.w.sqrt(),
            color: bytes(Srgba::from(LinearRgba::from_vec4(color)).to_vec4().with_w(0.0)),
            random: randoms(index as u32),
            weight: 1.0,
        };
        slabs[(((position.z + 0.5) * SLABS as f32) as usize).min(SLABS - 1)]
            .extend((color.w > 0.0).then_some(point));
        pace.spend(4).await;
    }
    Ok((slabs.concat(), (high - low) / longest))
}
