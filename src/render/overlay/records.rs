//! Gives each entity the record of the overlays above it, and keeps that up in the table.
//!
//! | Texel | Holds |
//! |---|---|
//! | 0 | The tint. Its `w` is 1 if a camera tonemaps later, and 2 more if the texels below follow |
//! | 1 | What covers the colour |
//! | 2 to 4 | A fade's amount, form, softness and edge width; its edge's colour; and its size |
//! | 5 to 7 | Where that fade is |
//! | 8 to 10 | A shine's colour, and where it is |

use core::{marker::PhantomData, ops::Deref};
use std::sync::Arc;

use bevy::{
    camera::Hdr,
    core_pipeline::{prepass::DeferredPrepass, tonemapping::Tonemapping},
    ecs::{entity::EntityHashSet, entity_disabling::Disabled},
    platform::collections::HashMap,
    prelude::*,
    render::render_resource::{TextureFormat, TextureSampleType},
};

use super::{Fade, FadeForm, Flash, FlashForm, MarkSources, Tint};
use crate::{
    base::{EffectSteps, Origin, Step, Warnings, ever_spawned, inherit, sanitize, texture},
    render::{HasTexels, MaterialTable, ShaderDefs, Slot, Warming, helper::Helper, tag::ReadsOverlay},
    version::NO_TONE_CURVE,
};

pub(super) const FADE_SIZE: u32 = 4;
pub(super) const SHINE_CENTER: u32 = 9;
const SHAPED_LENGTH: usize = 11;

pub(super) fn plugin(app: &mut App) {
    fn add<C: Component>(app: &mut App) {
        inherit::<Source<C>>(app);
    }
    let is_used = || ever_spawned::<Tint>.or_else(ever_spawned::<Flash>).or_else(ever_spawned::<Fade>);
    app.init_resource::<Records>().add_plugins((add::<Tint>, add::<Flash>, add::<Fade>)).add_systems(
        EffectSteps,
        (
            (
                mark_tints.run_if(ever_spawned::<Tint>),
                mark_flashes.run_if(ever_spawned::<Flash>),
                mark_fades.run_if(ever_spawned::<Fade>),
            )
                .in_set(MarkSources)
                .in_set(Step::Simulate),
            (assign, pass_to_helpers).chain().run_if(is_used()).in_set(Step::Bind),
            write.run_if(|records: Res<Records>| !records.0.is_empty()).in_set(Step::Write),
        ),
    );
}

/// What a shader must be able to do, beyond a tint and an even flash.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Needs {
    pub(crate) fades: bool,
    pub(crate) burns: bool,
    pub(crate) shines: bool,
    pub(crate) mask: Option<Handle<Image>>,
}

impl Needs {
    pub(crate) fn is_shaped(&self) -> bool {
        self.fades || self.shines
    }

    pub(crate) fn defs(&self, defs: ShaderDefs) -> ShaderDefs {
        let defs = defs.flag("OVERLAID", true).flag("SHINES", self.shines);
        defs.flag("FADES", self.fades).flag("MASKED", self.mask.is_some())
    }

    /// The same for our own vertex stage of a game's mesh.
    pub(crate) fn mesh_defs(&self, defs: ShaderDefs) -> ShaderDefs {
        self.defs(defs).flag("SURFACE_POSE", self.fades)
    }

    /// Bevy runs a fragment shader for shadows only if the material may cut holes.
    pub(crate) fn alpha_mode(&self, own: AlphaMode) -> AlphaMode {
        if self.fades && own == AlphaMode::Opaque { AlphaMode::Mask(0.0) } else { own }
    }
}

/// Inherited down the hierarchy from a `C` that changes something.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct Source<C: Component>(Entity, Needs, PhantomData<C>);

impl<C: Component> Clone for Source<C> {
    fn clone(&self) -> Self {
        Self(self.0, self.1.clone(), PhantomData)
    }
}

impl<C: Component> PartialEq for Source<C> {
    fn eq(&self, other: &Self) -> bool {
        (self.0, &self.1) == (other.0, &other.1)
    }
}

type Owners<'w, 's, C> = Query<
    'w,
    's,
    (Entity, AnyOf<(&'static C, &'static Origin<Source<C>>)>, Option<&'static Warming>),
    Allow<Disabled>,
>;

fn mark<C: Component>(
    commands: &mut Commands,
    owners: &Owners<C>,
    mut needs: impl FnMut(&C, Option<Warming>) -> Option<Needs>,
) {
    for (owner, (overlay, known), warming) in owners {
        match overlay.and_then(|overlay| needs(overlay, warming.copied())) {
            wanted if wanted.as_ref() == known.map(|known| &known.0.1) => {}
            Some(needs) => {
                _ = commands.entity(owner).try_insert(Origin(Source::<C>(owner, needs, PhantomData)))
            }
            None => _ = commands.entity(owner).try_remove::<Origin<Source<C>>>(),
        }
    }
}

fn mark_tints(mut commands: Commands, owners: Owners<Tint>) {
    mark(&mut commands, &owners, |_, _| Some(default()));
}

fn mark_flashes(mut commands: Commands, owners: Owners<Flash>) {
    mark(&mut commands, &owners, |flash, warming| {
        let shows = warming.map_or(!flash.playback.is_waiting(), |state| state == Warming::UnderWay);
        shows.then(|| Needs { shines: flash.form == FlashForm::Shine, ..default() })
    });
}

/// An 8-bit copy of a mask that cannot be filtered, such as one of 16-bit grey.
fn filterable(image: &Image) -> Option<Image> {
    let texels =
        (0..image.height()).flat_map(|y| (0..image.width()).map(move |x| image.get_color_at(x, y).ok()));
    let levels = texels.map(|color| Some((255.0 * color?.to_linear().red).round() as u8));
    let copy = texture(image.size(), TextureFormat::R8Unorm, Some(levels.collect::<Option<_>>()?));
    Some(Image { sampler: image.sampler.clone(), ..copy })
}

fn mark_fades(
    mut commands: Commands,
    owners: Owners<Fade>,
    mut images: ResMut<Assets<Image>>,
    mut copies: Local<HashMap<AssetId<Image>, Option<Handle<Image>>>>,
    mut warnings: ResMut<Warnings>,
) {
    let mut earlier = core::mem::take(&mut *copies);
    let mut usable = |mask: &Handle<Image>| {
        let image = images.get(mask)?;
        let kind = image.texture_descriptor.format.sample_type(None, None);
        if kind == Some(TextureSampleType::Float { filterable: true }) {
            return Some(mask.clone());
        }
        let copy = copies.get(&mask.id()).cloned().or_else(|| earlier.remove(&mask.id()));
        let copy = copy.unwrap_or_else(|| images.get(mask).and_then(filterable).map(|copy| images.add(copy)));
        copies.insert(mask.id(), copy.clone());
        copy
    };
    mark(&mut commands, &owners, |fade, warming| {
        let has_mask = fade.form == FadeForm::Mask;
        if has_mask && fade.mask.is_none() {
            warnings.once("a `Fade` of the form `Mask` has no `mask`, so it fades evenly".into());
        }
        (fade.amount_shown(warming) > 0.0).then(|| Needs {
            fades: true,
            burns: fade.form == FadeForm::Burn,
            mask: fade.mask.as_ref().filter(|_| has_mask).and_then(&mut usable),
            ..default()
        })
    });
}

pub(crate) struct Record {
    slot: Slot,
    pub(super) tint: Option<Entity>,
    pub(super) flash: Option<Entity>,
    pub(super) fade: Option<Entity>,
    pub(crate) needs: Needs,
}

impl Record {
    pub(crate) fn address(&self) -> u32 {
        self.slot.address()
    }
}

/// On each entity at or beneath an overlay, and on its helpers.
#[derive(Component, Clone)]
#[component(clone_behavior = Ignore)]
#[require(ReadsOverlay)]
pub(crate) struct Overlaid(Arc<Record>);

impl Deref for Overlaid {
    type Target = Record;

    fn deref(&self) -> &Record {
        &self.0
    }
}

impl PartialEq for Overlaid {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl HasTexels for Overlaid {
    fn slot(&self) -> &Slot {
        &self.0.slot
    }
}

#[derive(Resource, Default)]
pub(super) struct Records(HashMap<([Option<Entity>; 3], Needs), Overlaid>);

impl Records {
    pub(super) fn shaped(&self) -> impl Iterator<Item = &Record> {
        self.0.values().map(|record| &**record).filter(|record| record.needs.is_shaped())
    }
}

type Sources<'a> = (Option<&'a Source<Tint>>, Option<&'a Source<Flash>>, Option<&'a Source<Fade>>);
type AnyChanged = Or<(Changed<Source<Tint>>, Changed<Source<Flash>>, Changed<Source<Fade>>)>;

fn assign(
    mut commands: Commands,
    changed: Query<Entity, (AnyChanged, Allow<Disabled>)>,
    mut removed: (
        RemovedComponents<Source<Tint>>,
        RemovedComponents<Source<Flash>>,
        RemovedComponents<Source<Fade>>,
    ),
    heirs: Query<Sources, Allow<Disabled>>,
    (mut records, mut table): (ResMut<Records>, ResMut<MaterialTable>),
    mut without_room: Local<EntityHashSet>,
) {
    let stale = changed.iter().chain(removed.0.read()).chain(removed.1.read()).chain(removed.2.read());
    for entity in stale.chain(core::mem::take(&mut *without_room)) {
        let Ok((tint, flash, fade)) = heirs.get(entity) else { continue };
        let owners = [tint.map(|own| own.0), flash.map(|own| own.0), fade.map(|own| own.0)];
        let shines = flash.is_some_and(|flash| flash.1.shines);
        let key = (owners, Needs { shines, ..fade.map(|fade| fade.1.clone()).unwrap_or_default() });
        let record = records.0.get(&key).cloned().or_else(|| {
            let ([tint, flash, fade], needs) = Some(key.clone()).filter(|_| owners != [None; 3])?;
            let slot = table.allocate(if needs.is_shaped() { SHAPED_LENGTH } else { 2 });
            without_room.extend(slot.is_none().then_some(entity));
            let record = Overlaid(Arc::new(Record { slot: slot?, tint, flash, fade, needs }));
            Some(records.0.entry(key).or_insert(record).clone())
        });
        match record {
            Some(record) => commands.entity(entity).try_insert(record),
            None => commands.entity(entity).try_remove::<(Overlaid, ReadsOverlay)>(),
        };
    }
}

/// One that outlives its owner stays as it was.
fn pass_to_helpers(
    mut commands: Commands,
    helpers: Query<(Entity, &Helper, Option<&Overlaid>)>,
    owners: Query<Option<&Overlaid>, Allow<Disabled>>,
    records: Res<Records>,
) {
    for (entity, helper, current) in helpers.iter().take_while(|_| !records.0.is_empty()) {
        match owners.get(helper.owner) {
            Ok(Some(wanted)) if Some(wanted) != current => {
                _ = commands.entity(entity).try_insert(wanted.clone())
            }
            Ok(None) if current.is_some() => {
                _ = commands.entity(entity).try_remove::<(Overlaid, ReadsOverlay)>()
            }
            _ => {}
        }
    }
}

/// One colour over another, both with straight alpha.
fn stacked(under: Vec4, over: Vec4) -> Vec4 {
    let both = over.w + under.w * (1.0 - over.w);
    under.lerp(over, over.w / both.max(1.0e-6)).with_w(both)
}

fn write(
    mut records: ResMut<Records>,
    (tints, flashes): (Query<&Tint, Allow<Disabled>>, Query<&Flash, Allow<Disabled>>),
    fades: Query<(Option<&Fade>, Option<&Warming>), Allow<Disabled>>,
    cameras: Query<(&Camera, &Tonemapping), (With<Camera3d>, Or<(With<Hdr>, With<DeferredPrepass>)>)>,
    images: Res<Assets<Image>>,
    mut table: ResMut<MaterialTable>,
) {
    let has_curve = |method: &Tonemapping| ![Tonemapping::None, NO_TONE_CURVE.0].contains(method);
    let tonemaps_later = cameras.iter().any(|(camera, method)| camera.is_active && has_curve(method));
    records.0.retain(|_, record| Arc::strong_count(&record.0) > 1);
    for record in records.0.values() {
        let tint = record.tint.and_then(|owner| tints.get(owner).ok());
        let flash = record.flash.and_then(|owner| flashes.get(owner).ok());
        let [color, under] =
            tint.map_or([Vec4::ONE, Vec4::ZERO], |tint| [tint.color, tint.flash].map(sanitize::linear));
        let over = flash.map_or(Vec4::ZERO, Flash::cover);
        let [even, shine] = if record.needs.shines { [Vec4::ZERO, over] } else { [over, Vec4::ZERO] };
        let flags = u8::from(tonemaps_later) + 2 * u8::from(record.needs.is_shaped());
        table.write(record.address(), &[color.with_w(flags.into()), stacked(under, even)]);
        if record.needs.is_shaped() {
            table.write(record.address() + SHINE_CENTER - 1, &[shine]);
            let mask = record.needs.mask.as_ref().and_then(|mask| images.get(mask));
            // What has burnt stays so, in a trail that outlives its owner.
            match record.fade.map_or(Ok((None, None)), |owner| fades.get(owner)) {
                Ok((Some(fade), warming)) => {
                    table.write(record.address() + 2, &fade.texels(warming.copied(), mask))
                }
                Ok(_) => table.write(record.address() + 2, &[Vec4::ZERO]),
                Err(_) => {}
            }
        }
    }
}
