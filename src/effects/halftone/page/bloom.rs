//! Keeps a page's ink black and its paper white under bloom.

use bevy::{
    camera::Hdr,
    post_process::bloom::{Bloom, BloomCompositeMode, BloomPrefilter},
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderSystems, extract_component::ExtractComponent,
        sync_world::RenderEntity,
    },
};

use super::PrintPage;

pub(super) fn plugin(app: &mut App) {
    let any_bloom = |pages: Extract<Query<(), (With<PrintPage>, With<Bloom>)>>| !pages.is_empty();
    app.sub_app_mut(RenderApp)
        .init_resource::<Glows>()
        .add_systems(ExtractSchedule, extract.run_if(any_bloom))
        .add_systems(
            Render,
            replace.run_if(|glows: Res<Glows>| !glows.0.is_empty()).in_set(RenderSystems::PrepareViews),
        );
}

#[derive(Resource, Default)]
struct Glows(Vec<(Entity, Bloom, Camera)>);

/// A bloom with no threshold blurs everything a little, so paper would bleed into ink. Only what glows is
/// brighter than paper.
fn extract(
    pages: Extract<Query<(RenderEntity, &Bloom, &Camera), (With<PrintPage>, With<Hdr>)>>,
    mut glows: ResMut<Glows>,
) {
    for (view, bloom, camera) in pages.iter().filter(|(_, bloom, _)| bloom.prefilter.threshold <= 0.0) {
        let glow = Bloom {
            prefilter: BloomPrefilter { threshold: 1.05, threshold_softness: 0.0 },
            composite_mode: BloomCompositeMode::Additive,
            ..bloom.clone()
        };
        glows.0.push((view, glow, camera.clone()));
    }
}

/// These are the renderer's copies, which the next frame replaces.
fn replace(mut commands: Commands, mut glows: ResMut<Glows>) {
    for (view, bloom, camera) in glows.0.drain(..) {
        if let Some(parts) = Bloom::extract_component((&bloom, &camera)) {
            commands.entity(view).try_insert(parts);
        }
    }
}
