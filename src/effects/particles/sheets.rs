//! The helper entities that draw particles.
//!
//! A sheet is one picture or cloud. Its particles are drawn in chunks: helpers that share one mesh of
//! numbered triangles, and know their place by their `MeshTag`.

use bevy::{
    camera::visibility::NoAutoAabb, ecs::system::SystemParam, prelude::*,
    render::render_resource::TextureFormat,
};

use super::{
    PictureParticles,
    material::{Content, Movers, NO_INTEGER_PICTURE, ParticleLook, UNTOUCHED},
};
use crate::{
    base::texture,
    kinds::shape::{self, ShapeMaterial, ShapeMesh, SortBias, helpers},
    render::{
        Compilation, ShapeTable, Slot,
        helper::Lease,
        overlay::BoundsAtRest,
        tag::retagged,
        variants::{self, variant},
    },
};

pub(super) fn plugin(app: &mut App) {
    shape::add_shader::<PictureParticles>(app);
    // An edited image may have a new GPU texture, which only a new bind group would see.
    variants::follow_edits::<Image>(app);
    app.add_systems(Startup, add_stand_ins);
}

fn add_stand_ins(mut images: ResMut<Assets<Image>>) -> Result {
    images.insert(&UNTOUCHED, texture(UVec2::ONE, TextureFormat::Rg16Float, None))?;
    Ok(images.insert(&NO_INTEGER_PICTURE, texture(UVec2::ONE, TextureFormat::R16Uint, None))?)
}

/// One sheet, as it is in this frame.
pub(super) struct Showing {
    pub(super) content: Content,
    pub(super) scatter: f32,
    pub(super) is_gathering: bool,
    /// How far a cloud has flown.
    pub(super) progress: f32,
}

/// What the sheets of one entity share.
pub(super) struct Owner<'a> {
    pub(super) entity: Entity,
    pub(super) settings: &'a PictureParticles,
    pub(super) is_edited: bool,
    /// Whether they take the place of something on screen, and so must not be late.
    pub(super) stands_in: bool,
    pub(super) is_2d: bool,
    pub(super) plane: Vec2,
    pub(super) movers: Movers,
}

#[derive(SystemParam)]
pub(super) struct SheetStores<'w, 's> {
    pub(super) commands: Commands<'w, 's>,
    compilation: ResMut<'w, Compilation>,
    table: ResMut<'w, ShapeTable>,
}

#[derive(Default)]
pub(super) struct Sheets(Vec<Sheet>);

struct Sheet {
    image: AssetId<Image>,
    is_2d: bool,
    /// What its material was made from, beside the settings.
    source: Option<(Content, Vec2, Movers)>,
    /// Each with the texels of its `Staging`.
    chunks: Vec<(Lease, Slot)>,
}

impl Sheets {
    /// Draws these, and drops the rest.
    pub(super) fn show(
        &mut self,
        shown: impl IntoIterator<Item = Showing>,
        owner: &Owner,
        stores: &mut SheetStores,
    ) {
        let mut unused = core::mem::take(&mut self.0);
        let was_shown = owner.stands_in || !unused.is_empty();
        for showing in shown {
            let (image, is_2d) = (showing.content.image().id(), owner.is_2d);
            let known = unused.iter().position(|sheet| (sheet.image, sheet.is_2d) == (image, is_2d));
            let new = || Sheet { image, is_2d, source: None, chunks: Vec::new() };
            let mut sheet = known.map_or_else(new, |index| unused.swap_remove(index));
            if sheet.follow(showing, owner, stores) && was_shown {
                stores.compilation.edited.extend(sheet.chunks.iter().map(|(chunk, _)| chunk.helper));
            }
            self.0.push(sheet);
        }
    }
}

impl Sheet {
    /// Returns whether it has a new material.
    fn follow(&mut self, showing: Showing, owner: &Owner, stores: &mut SheetStores) -> bool {
        let (settings, Showing { content, scatter, is_gathering, progress }) = (owner.settings, showing);
        let (corner, moves) = match &content {
            Content::Picture { form, burst, .. } => {
                (form.frame.min, burst.is_some() || settings.atlas.is_some())
            }
            Content::Cloud(_) => (UVec2::ZERO, true),
        };
        let is_staged = moves || scatter > 0.0 || settings.drift != 0.0 || corner != UVec2::ZERO;

        let total = content.count(settings);
        let count = total.div_ceil(ShapeMesh::TRIANGLES) as usize;
        let intact = self.chunks.iter().all(|(chunk, _)| chunk.is_alive());
        self.chunks.truncate(if intact { count } else { 0 });
        let kept = self.chunks.len();
        for index in kept..count {
            let Some(slot) = stores.table.allocate(2) else { break };
            // They must be drawn in order, far to near.
            let place = (SortBias(index as f32 * helpers::SPACING), NoAutoAabb);
            self.chunks.push((Lease::spawn(&mut stores.commands, owner.entity, place), slot));
        }
        for (index, (_, slot)) in self.chunks.iter().enumerate().filter(|_| is_staged) {
            let motion =
                Vec4::new(settings.playback.progress(), scatter, f32::from(is_gathering), index as f32);
            stores.table.write(slot.address(), &[motion, corner.as_vec2().extend(progress).extend(0.0)]);
        }

        let source = (content, owner.plane, Movers { is_staged, ..owner.movers.clone() });
        let is_stale = owner.is_edited || self.source.as_ref() != Some(&source) || self.chunks.len() > kept;
        if is_stale {
            let look = ParticleLook::new(settings, &source.0, owner.plane, &source.2);
            stores.commands.queue(self.attach(look, total, is_staged));
        }
        self.source = Some(source);
        is_stale
    }

    /// A command that gives each chunk its mesh, tag and material. Pictures with equal looks share a
    /// material, and so a draw call.
    fn attach(&self, look: ParticleLook, particles: u32, is_staged: bool) -> impl FnOnce(&mut World) + use<> {
        let [at_rest, bounds] = look.bounds();
        let mesh = ShapeMesh::Triangles(particles.clamp(4, ShapeMesh::TRIANGLES)).handle();
        let tags: Vec<_> = (self.chunks.iter().zip(0..))
            .map(|((chunk, slot), index)| (chunk.helper, if is_staged { slot.address() } else { index }))
            .collect();
        let (image, is_2d) = (self.image, self.is_2d);
        move |world| {
            let make =
                |look: &ParticleLook, _: &World| Some(ShapeMaterial::<PictureParticles>::new(look.clone()));
            let Some(material) = variant(world, image, look, make) else { return };
            for (helper, tag) in tags {
                if let Ok(mut helper) = world.get_entity_mut(helper) {
                    helper.insert((retagged(None, tag), bounds, BoundsAtRest(at_rest)));
                    helpers::attach(&mut helper, mesh.clone(), material.clone(), is_2d);
                }
            }
        }
    }
}
