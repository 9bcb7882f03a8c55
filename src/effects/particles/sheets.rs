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
    material::{Movers, NO_INTEGER_PICTURE, ParticleLook, PictureForm, UNTOUCHED},
};
use crate::{
    base::{EffectSteps, Step, Warnings, clear_after, ever_spawned, sanitize, texture},
    input::{
        fluid::FluidImages,
        pointer::{LiesIn2d, PointerPlane, TrailImages},
    },
    kinds::shape::{self, In2d, ShapeMaterial, ShapeMesh, SortBias, Space, helpers},
    render::{
        Compilation, ShapeTable, Slot,
        helper::Lease,
        overlay::BoundsAtRest,
        tag::retagged,
        variants::{self, variant},
    },
};

const MAX_DENSITY: u32 = 4096;

pub(super) fn plugin(app: &mut App) {
    shape::add_shader::<PictureParticles>(app);
    // An edited image may have a new GPU texture, which only a new bind group would see.
    variants::follow_edits::<Image>(app);
    clear_after::<PictureParticles, Sheets>(app);
    clear_after::<PictureParticles, LiesIn2d>(app);
    app.register_required_components::<PictureParticles, Sheets>()
        .add_systems(Startup, add_stand_ins)
        .add_systems(EffectSteps, update_sheets.in_set(Step::Build).run_if(ever_spawned::<PictureParticles>));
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
    /// What its material was made from, beside the settings.
    source: Option<(PictureForm, Vec2, Movers)>,
    /// Each with the texels of its `Staging`.
    chunks: Vec<(Lease, Slot)>,
}

impl Sheet {
    /// A command that gives each chunk its mesh, tag and material. Pictures with equal looks share a
    /// material, and so a draw call.
    fn attach(&self, look: ParticleLook, particles: u32, is_staged: bool) -> impl FnOnce(&mut World) + use<> {
        let bounds = Aabb { center: Vec3A::ZERO, half_extents: look.reach().into() };
        let at_rest = Aabb { half_extents: (0.5 * look.extent()).extend(0.0).into(), ..bounds };
        let mesh = ShapeMesh::Triangles(particles.min(ShapeMesh::TRIANGLES)).handle();
        let tags: Vec<_> = (self.chunks.iter().zip(0..))
            .map(|((chunk, slot), index)| (chunk.helper, if is_staged { slot.address() } else { index }))
            .collect();
        let (picture, is_2d) = (self.picture, self.is_2d);
        move |world| {
            let make =
                |look: &ParticleLook, _: &World| Some(ShapeMaterial::<PictureParticles>::new(look.clone()));
            let Some(material) = variant(world, picture, look, make) else { return };
            for (helper, tag) in tags {
                if let Ok(mut helper) = world.get_entity_mut(helper) {
                    helper.insert((retagged(None, tag), bounds, BoundsAtRest(at_rest)));
                    helpers::attach(&mut helper, mesh.clone(), material.clone(), is_2d);
                }
            }
        }
    }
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
            (Option<&In2d<PictureParticles>>, Has<LiesIn2d>),
        ),
        Allow<Disabled>,
    >,
    mut compilation: ResMut<Compilation>,
    (images, server): (Res<Assets<Image>>, Res<AssetServer>),
    layouts: Option<Res<Assets<TextureAtlasLayout>>>,
    mut table: ResMut<ShapeTable>,
    mut warnings: ResMut<Warnings>,
) {
    for (entity, mut particles, mut sheets, mut plane, (trail, fluid), (in_2d, lies_in_2d)) in &mut effects {
        let space @ Space { is_2d, .. } = Space::of(in_2d);
        match (is_2d, lies_in_2d) {
            (true, false) => _ = commands.entity(entity).try_insert(LiesIn2d),
            (false, true) => _ = commands.entity(entity).try_remove::<LiesIn2d>(),
            _ => {}
        }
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
        particles.staging.loading =
            form_of(&particles.picture).is_none() && !server.load_state(&particles.picture).is_failed();
        let fitted = is_2d.then(|| particles.fitted_to(space));
        let particles = fitted.as_ref().unwrap_or(particles);
        if let Some(Ok(form)) = form_of(&particles.picture) {
            plane
                .reborrow()
                .map_unchanged(|plane| &mut plane.size)
                .set_if_neq(form.shape() * sanitize::length(particles.size));
        }

        let staging = &particles.staging;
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
                source: None,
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

            let total = form.grid(particles.density).element_product();
            let count = total.div_ceil(ShapeMesh::TRIANGLES) as usize;
            let intact = sheet.chunks.iter().all(|(chunk, _)| chunk.is_alive());
            sheet.chunks.truncate(if intact { count } else { 0 });
            let kept = sheet.chunks.len();
            for index in kept..count {
                let Some(slot) = table.allocate(2) else { break };
                // They must be drawn in order, far to near.
                let place = (SortBias(index as f32 * helpers::SPACING), NoAutoAabb);
                sheet.chunks.push((Lease::spawn(&mut commands, entity, place), slot));
            }
            for (index, (_, slot)) in sheet.chunks.iter().enumerate().filter(|_| is_staged) {
                let motion =
                    Vec4::new(particles.playback.progress(), scatter, f32::from(gathering), index as f32);
                table.write(slot.address(), &[motion, form.frame.min.as_vec2().extend(0.0).extend(0.0)]);
            }
            if is_edited || sheet.source.as_ref() != Some(&source) || sheet.chunks.len() > kept {
                let look = ParticleLook::new(particles, picture, form, plane.size, &source.2);
                commands.queue(sheet.attach(look, total, is_staged));
                compilation
                    .edited
                    .extend(sheet.chunks.iter().map(|(chunk, _)| chunk.helper).filter(|_| was_shown));
            }
            sheet.source = Some(source);
            sheets.0.push(sheet);
        }
    }
}
