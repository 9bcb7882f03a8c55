//! The helper entities that draw picture particles.
//!
//! A sheet is one picture. Its particles are drawn in chunks: children that share one mesh of
//! numbered triangles, and know their place by their `MeshTag`.

use bevy::{
    asset::uuid_handle,
    camera::{
        primitives::Aabb,
        visibility::{NoAutoAabb, RenderLayers},
    },
    mesh::MeshTag,
    prelude::*,
    render::render_resource::TextureFormat,
};

use super::{
    PictureParticles,
    material::{NO_INTEGER_PICTURE, ParticleMaterial, PictureForm},
};
use crate::{
    base::{
        EffectSteps, Step, ever_spawned,
        sanitize::{self, Warnings},
        texture,
    },
    draw::numbered_shapes,
    pointer::{PointerPlane, TrailImages},
    table::{ShapeTable, Slot},
};

/// Mirrored in particles.wgsl.
const CHUNK: u32 = 8192;
const MAX_DENSITY: u32 = 4096;
const CHUNK_MESH: Handle<Mesh> = uuid_handle!("2f6d8a41-9b37-4c0e-a6d9-58e1b3c7f402");

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<PictureParticles, Sheets>()
        .add_systems(Startup, add_shared_assets)
        .add_systems(
            EffectSteps,
            (update_sheets, remove_sheets).run_if(ever_spawned::<PictureParticles>).in_set(Step::Build),
        );
}

fn add_shared_assets(mut meshes: ResMut<Assets<Mesh>>, mut images: ResMut<Assets<Image>>) -> Result {
    meshes.insert(&CHUNK_MESH, numbered_shapes(CHUNK, 3, &[0, 1, 2]))?;
    Ok(images.insert(&NO_INTEGER_PICTURE, texture(UVec2::ONE, TextureFormat::R16Uint, None))?)
}

#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
struct Sheets(Vec<Sheet>);

struct Sheet {
    picture: AssetId<Image>,

    live: Slot,
    material: Handle<ParticleMaterial>,
    layers: RenderLayers,
    chunks: Vec<Entity>,
}

impl Sheet {
    fn keep_chunks(&mut self, count: usize, commands: &mut Commands) {
        for chunk in self.chunks.drain(count.min(self.chunks.len())..) {
            commands.entity(chunk).try_despawn();
        }
    }
}

fn update_sheets(
    mut commands: Commands,
    mut effects: Query<(
        Entity,
        &mut PictureParticles,
        &mut Sheets,
        &mut PointerPlane,
        &TrailImages,
        Option<&RenderLayers>,
    )>,
    chunks: Query<(), With<MeshMaterial3d<ParticleMaterial>>>,
    mut image_events: MessageReader<AssetEvent<Image>>,
    (images, server): (Res<Assets<Image>>, Res<AssetServer>),
    mut materials: ResMut<Assets<ParticleMaterial>>,
    mut table: ResMut<ShapeTable>,
    mut warnings: ResMut<Warnings>,
) -> Result {
    let edited: Vec<_> = (image_events.read())
        .filter_map(|event| match event {
            AssetEvent::Modified { id } => Some(*id),
            _ => None,
        })
        .collect();

    for (entity, mut particles, mut sheets, mut plane, trail, layers) in &mut effects {
        let particles = particles.bypass_change_detection();
        let form_of = |picture: &Handle<Image>| images.get(picture).map(PictureForm::of);
        // Bevy has logged the cause of a failure, so a transition only needs to stop waiting.
        particles._private.0.loading =
            form_of(&particles.picture).is_none() && !server.load_state(&particles.picture).is_failed();
        if let Some(Ok(form)) = form_of(&particles.picture) {
            plane
                .reborrow()
                .map_unchanged(|plane| &mut plane.size)
                .set_if_neq(form.shape() * sanitize::length(particles.size));
        }

        let staging = &particles._private.0;
        let incoming = (&particles.picture, staging.scatter, !staging.leaving);
        let mut shown: Vec<_> = staging
            .outgoing
            .iter()
            .map(|(picture, scatter)| (picture, *scatter, false))
            .chain([incoming])
            .collect();
        shown.retain(|(picture, scatter, _)| *scatter < 1.0 && **picture != Handle::default());
        if !(2..=MAX_DENSITY).contains(&particles.density) {
            warnings.once(format!(
                "`PictureParticles::density` must be from 2 to {MAX_DENSITY}; nothing is drawn until it is"
            ));
            shown.clear();
        }

        let mut unused = core::mem::take(&mut sheets.0);
        for (picture, scatter, gathering) in shown {
            let form = match form_of(picture) {
                Some(Ok(form)) => form,
                Some(Err(cause)) => {
                    warnings.once(format!("`PictureParticles::picture` cannot be shown: {cause}"));
                    continue;
                }
                None => continue,
            };
            let mut sheet = match unused.iter().position(|sheet| sheet.picture == picture.id()) {
                Some(index) => unused.swap_remove(index),
                None => {
                    let Some(live) = table.allocate(1) else { continue };
                    Sheet {
                        picture: picture.id(),
                        live,
                        material: materials.reserve_handle(),
                        layers: default(),
                        chunks: Vec::new(),
                    }
                }
            };
            table.write(
                sheet.live.address(),
                &[Vec4::new(particles.playback.progress(), scatter, f32::from(gathering), 0.0)],
            );

            let moves = scatter > 0.0 || particles.drift != 0.0;
            let live = if moves { sheet.live.address() } else { 0 };
            let material = ParticleMaterial::new(particles, picture, form, plane.size, trail, live);
            let bounds = Aabb { center: Vec3A::ZERO, half_extents: material.reach().into() };
            let layers = layers.cloned().unwrap_or_default();
            let changed = materials.get(&sheet.material) != Some(&material);
            // An edited image may have a new GPU texture, which only a new bind group would see.
            if changed || edited.contains(&picture.id()) {
                materials.insert(&sheet.material, material)?;
            }

            // A game that despawns the entity's children takes the chunks with them.
            let intact = sheet.chunks.iter().all(|chunk| chunks.contains(*chunk));
            let count = form.grid(particles.density).element_product().div_ceil(CHUNK) as usize;
            sheet.keep_chunks(if intact { count } else { 0 }, &mut commands);
            if changed || layers != sheet.layers {
                for chunk in &sheet.chunks {
                    commands.entity(*chunk).try_insert((bounds, layers.clone()));
                }
            }
            for index in sheet.chunks.len()..count {
                let look =
                    (Mesh3d(CHUNK_MESH), MeshMaterial3d(sheet.material.clone()), MeshTag(index as u32));
                sheet.chunks.push(
                    commands
                        .spawn((look, bounds, NoAutoAabb, layers.clone(), Pickable::IGNORE, ChildOf(entity)))
                        .id(),
                );
            }
            sheet.layers = layers;
            sheets.0.push(sheet);
        }
        unused.iter_mut().for_each(|sheet| sheet.keep_chunks(0, &mut commands));
    }
    Ok(())
}

fn remove_sheets(
    mut commands: Commands,
    mut removed: Query<(Entity, &mut Sheets), Without<PictureParticles>>,
) {
    for (entity, mut sheets) in &mut removed {
        sheets.0.iter_mut().for_each(|sheet| sheet.keep_chunks(0, &mut commands));
        commands.entity(entity).try_remove::<Sheets>();
    }
}
