//! The helper entities that draw picture particles.
//!
//! A sheet is one picture. Its particles are drawn in chunks: helpers that share one mesh of
//! numbered triangles, and know their place by their `MeshTag`.

use bevy::{
    camera::{primitives::Aabb, visibility::NoAutoAabb},
    ecs::entity_disabling::Disabled,
    prelude::*,
    render::render_resource::TextureFormat,
};

use super::{
    PictureParticles,
    material::{Movers, NO_INTEGER_PICTURE, ParticleMaterial, PictureForm, UNTOUCHED},
    sharing::SharedMaterials,
};
use crate::{
    base::{
        EffectSteps, Step, ever_spawned, modified,
        sanitize::{self, Warnings},
        texture,
    },
    draw::{
        Compilation, ShapeMesh, SortBias,
        dimension::{self, In2d},
        helper::{self, Helper, Lease},
        outfit::Shape,
        tag::retagged,
    },
    fluid::FluidImages,
    pointer::{PointerPlane, TrailImages},
    table::{ShapeTable, Slot},
};

const MAX_DENSITY: u32 = 4096;

/// Chunks must be drawn in order, far to near. This parts them in depth.
const CHUNK_SPACING: f32 = 1.0e-4;

impl Shape for PictureParticles {
    const NAME: &str = "PictureParticles";
    type State = ();
}

pub(super) fn plugin(app: &mut App) {
    dimension::follow_cameras::<PictureParticles>(app);
    helper::sweep_strays::<ParticleMaterial>(app);
    app.register_required_components::<PictureParticles, Sheets>()
        .add_systems(Startup, add_stand_ins)
        .add_systems(
            EffectSteps,
            (clear.in_set(Step::Clear), update_sheets.in_set(Step::Build))
                .run_if(ever_spawned::<PictureParticles>),
        );
}

fn add_stand_ins(mut images: ResMut<Assets<Image>>) -> Result {
    images.insert(&UNTOUCHED, texture(UVec2::ONE, TextureFormat::Rg16Float, None))?;
    Ok(images.insert(&NO_INTEGER_PICTURE, texture(UVec2::ONE, TextureFormat::R16Uint, None))?)
}

#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
struct Sheets(Vec<Sheet>);

struct Sheet {
    picture: AssetId<Image>,
    /// Kept for a picture on its way out, whose atlas has been replaced.
    frame: URect,
    is_2d: bool,
    /// With what it was made from, beside the settings.
    material: Option<(Handle<ParticleMaterial>, (PictureForm, Vec2, Movers))>,
    bounds: Aabb,
    /// Each with the texels of its `Staging`.
    chunks: Vec<(Lease, Slot)>,
}

/// Disabled entities are kept up too, or they would miss an edit to their picture.
fn update_sheets(
    mut commands: Commands,
    mut effects: Query<
        (
            Entity,
            &mut PictureParticles,
            &mut Sheets,
            &mut PointerPlane,
            (&TrailImages, Option<&FluidImages>),
            Has<In2d>,
        ),
        Allow<Disabled>,
    >,
    chunks: Query<(), With<Helper>>,
    mut compilation: ResMut<Compilation>,
    mut image_events: MessageReader<AssetEvent<Image>>,
    (images, server): (Res<Assets<Image>>, Res<AssetServer>),
    layouts: Option<Res<Assets<TextureAtlasLayout>>>,
    mut materials: SharedMaterials,
    mut table: ResMut<ShapeTable>,
    mut warnings: ResMut<Warnings>,
) -> Result {
    materials.forget_unused();
    modified(&mut image_events).into_iter().for_each(|picture| materials.rebind(picture));
    for (entity, mut particles, mut sheets, mut plane, (trail, fluid), is_2d) in &mut effects {
        let is_edited = particles.is_changed();
        let particles = particles.bypass_change_detection();
        let (current, atlas) = (particles.picture.id(), particles.atlas.clone());
        let frames: Vec<_> = sheets.0.iter().map(|sheet| (sheet.picture, sheet.frame)).collect();
        let form_of = |picture: &Handle<Image>| {
            let frame = match &atlas {
                _ if picture.id() != current => {
                    frames.iter().find(|(known, _)| *known == picture.id()).map(|(_, frame)| *frame)
                }
                Some(atlas) => Some(
                    layouts
                        .as_ref()?
                        .get(&atlas.layout)?
                        .textures
                        .get(atlas.index)
                        .copied()
                        .unwrap_or_default(),
                ),
                None => None,
            };
            let whole = PictureForm::of(images.get(picture)?);
            Some(whole.and_then(|whole| whole.cropped(frame.unwrap_or(whole.frame))))
        };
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
        let was_shown = !unused.is_empty();
        for (picture, scatter, gathering) in shown {
            let form = match form_of(picture) {
                Some(Ok(form)) => form,
                Some(Err(cause)) => {
                    warnings.once(format!("`PictureParticles::picture` cannot be shown: {cause}"));
                    continue;
                }
                None => continue,
            };
            let known = unused.iter().position(|sheet| sheet.picture == picture.id() && sheet.is_2d == is_2d);
            let mut sheet = known.map(|index| unused.swap_remove(index)).unwrap_or_else(|| Sheet {
                picture: picture.id(),
                frame: form.frame,
                is_2d,
                material: None,
                bounds: default(),
                chunks: Vec::new(),
            });
            sheet.frame = form.frame;

            let [strength, flow] = trail.painted().unwrap_or([&UNTOUCHED; 2]).map(Handle::clone);
            let movers = Movers {
                trail: strength,
                flow: fluid.map_or(flow, |fluid| fluid.carry().clone()),
                is_carried: fluid.is_some(),
                is_staged: scatter > 0.0
                    || particles.drift != 0.0
                    || atlas.is_some()
                    || form.frame.min != UVec2::ZERO,
            };
            let is_staged = movers.is_staged;
            let source = (form, plane.size, movers);
            let (material, changed) = match sheet.material.take() {
                Some((current, known)) if !is_edited && known == source => (current, false),
                current => {
                    let made = ParticleMaterial::new(particles, picture, form, plane.size, &source.2);
                    sheet.bounds = Aabb { center: Vec3A::ZERO, half_extents: made.reach().into() };
                    let current = current.as_ref().map(|(current, _)| (current, 1 + sheet.chunks.len()));
                    (materials.find_or_add(picture.id(), made, current)?, true)
                }
            };

            let total = form.grid(particles.density).element_product();
            let count = total.div_ceil(ShapeMesh::TRIANGLES) as usize;
            // A game that clears its world between levels takes the chunks too.
            let intact = sheet.chunks.iter().all(|(chunk, _)| chunks.contains(chunk.helper));
            sheet.chunks.truncate(if intact { count } else { 0 });
            let kept = sheet.chunks.len();
            for index in kept..count {
                let Some(slot) = table.allocate(2) else { break };
                let place = (SortBias(index as f32 * CHUNK_SPACING), NoAutoAabb);
                sheet.chunks.push((Lease::spawn(&mut commands, entity, place), slot));
            }
            for (index, (chunk, slot)) in sheet.chunks.iter().enumerate() {
                if is_staged {
                    let motion =
                        Vec4::new(particles.playback.progress(), scatter, f32::from(gathering), index as f32);
                    table.write(slot.address(), &[motion, form.frame.min.as_vec2().extend(0.0).extend(0.0)]);
                }
                if changed || index >= kept {
                    let mut helper = commands.entity(chunk.helper);
                    helper.try_insert((
                        retagged(None, if is_staged { slot.address() } else { index as u32 }),
                        sheet.bounds,
                    ));
                    let mesh = ShapeMesh::Triangles(total.min(ShapeMesh::TRIANGLES)).handle();
                    helper::dress(&mut helper, mesh, material.clone(), is_2d);
                    compilation.edited.extend(was_shown.then_some(chunk.helper));
                }
            }
            sheet.material = Some((material, source));
            sheets.0.push(sheet);
        }
    }
    Ok(())
}

fn clear(mut commands: Commands, ended: Query<Entity, (With<Sheets>, Without<PictureParticles>)>) {
    for entity in &ended {
        commands.entity(entity).try_remove::<Sheets>();
    }
}
