//! Finds the views that have a sky of their own, and gives each a texture to read it from.

use bevy::{
    camera::MsaaWriteback,
    prelude::*,
    render::{
        camera::ExtractedCamera, render_resource::TextureUsages, renderer::RenderDevice,
        texture::TextureCache, view::ViewTarget,
    },
};

use super::{HasSky, ViewDraw, ViewEffect};
use crate::{render::view_bindings::scratch_texture, version::WRITES_BACK_TO_VIEWPORTS};

/// Whether what a camera leaves bare is another camera's picture. Under MSAA, Bevy draws that in place of a clear.
fn is_overlay(camera: &ExtractedCamera, msaa: Msaa, others: &Query<&ExtractedCamera>) -> bool {
    let area = |camera: &ExtractedCamera| {
        let corner = camera.viewport.as_ref().map_or(UVec2::ZERO, |viewport| viewport.physical_position);
        URect::from_corners(corner, corner + camera.physical_viewport_size.unwrap_or_default())
    };
    let is_beneath = |other: &ExtractedCamera| {
        (&other.target, other.hdr) == (&camera.target, camera.hdr)
            && other.order < camera.order
            && !area(other).intersect(area(camera)).is_empty()
    };
    let never_clears = matches!(camera.clear_color, ClearColorConfig::None);
    let writes_back = msaa != Msaa::Off
        && match camera.msaa_writeback {
            MsaaWriteback::Auto => WRITES_BACK_TO_VIEWPORTS || camera.viewport.is_none(),
            chosen => chosen == MsaaWriteback::Always,
        };
    (never_clears && camera.viewport.is_none())
        || ((never_clears || writes_back) && others.iter().any(is_beneath))
}

pub(super) fn prepare_copy<M: ViewEffect>(
    mut views: Query<(Entity, &mut ViewDraw<M>, &ExtractedCamera, &ViewTarget, &Msaa)>,
    (cameras, skies): (Query<&ExtractedCamera>, Query<(), HasSky>),
    device: Res<RenderDevice>,
    mut textures: ResMut<TextureCache>,
) {
    for (view, mut effect, camera, target, msaa) in &mut views {
        let has_sky = skies.contains(view) || !is_overlay(camera, *msaa, &cameras);
        let main = target.main_texture();
        if has_sky && main.usage().contains(TextureUsages::COPY_SRC) {
            let copy = scratch_texture("sky_copy", main.size(), main.format(), TextureUsages::COPY_DST);
            effect.copy = Some(textures.get(&device, copy));
        }
    }
}
