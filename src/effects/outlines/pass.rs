//! Draws the meshes beneath a highlight alone, to a depth and a mask of their own. That costs the same few
//! passes over the view for one entity as for a thousand.

use bevy::{
    camera::RenderTarget,
    ecs::{entity::EntityHashMap, entity_disabling::Disabled},
    platform::collections::HashSet,
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderSystems,
        render_resource::{Buffer, CompareFunction, ShaderType},
        sync_world::{MainEntityHashMap, RenderEntity},
        texture::CachedTexture,
    },
};

use crate::{
    base::{Is2d, Nearest, NeedsPlugin, Warnings, find_nearest},
    render::{
        SpotInk, Stage,
        plan::{Onto, Pass, Plan, Planner},
        redraw::{AskForRedraws, Layer, Opacity, Output, Redraws, SeenMeshes, VALUE_FORMAT},
        table::pixel_ratio,
    },
};

/// Mirrors highlights.wgsl. The first is no look.
const LOOKS: usize = 256;

/// Mirrors `Look` in highlights.wgsl.
#[derive(ShaderType, Clone, Copy, Default, PartialEq)]
pub(super) struct Look {
    pub(super) color: Vec4,
    pub(super) shape: Vec4,
}

#[derive(ShaderType)]
struct Uniform {
    pixel_ratio: f32,
    stride: i32,
    looks: [Look; LOOKS],
}

pub(super) trait Highlight: NeedsPlugin {
    const LAYER: Layer;

    /// `None` while it shows nothing.
    fn look(&self) -> Option<Look>;

    fn draw(plan: &mut Plan, masked: &Masked);
}

/// One view's meshes of one highlight.
pub(super) struct Masked<'a> {
    pub(super) depth: CachedTexture,
    /// Holds the number of each pixel's look, and of its hierarchy.
    pub(super) mask: CachedTexture,
    /// Each with whether it is a [`SpotInk`].
    pub(super) looks: &'a [(Look, bool)],
    pub(super) pixel_ratio: f32,
}

impl Masked<'_> {
    /// With `spot`, the looks that differ from it are clear.
    pub(super) fn uniform(&self, plan: &Plan, stride: u32, spot: Option<bool>) -> Buffer {
        let looks = core::array::from_fn(|index| {
            let (mut look, is_spot) = self.looks.get(index).copied().unwrap_or_default();
            look.color.w *= f32::from(spot != Some(!is_spot));
            look
        });
        plan.uniform(&Uniform { pixel_ratio: self.pixel_ratio, stride: stride as i32, looks })
    }

    /// The last pass. Spot inks are drawn after a page has printed the rest.
    pub(super) fn finish(
        &self,
        plan: &mut Plan,
        shader: &'static str,
        textures: &[&CachedTexture],
        depth: CompareFunction,
    ) {
        for (stage, spot) in [(Stage::Outlines, false), (Stage::SpotOutlines, true)] {
            if self.looks[1..].iter().any(|(_, is_spot)| *is_spot == spot) {
                let uniform = &self.uniform(plan, 0, Some(spot));
                plan.move_to(stage);
                plan.pass(Pass { shader, defs: default(), uniform, textures, onto: Onto::Picture(depth) });
            }
        }
    }
}

#[derive(Resource)]
struct Highlighted<H: Highlight> {
    meshes: MainEntityHashMap<[u8; 4]>,
    looks: Vec<(Look, bool)>,
    /// Each 3D view's pixel ratio.
    views: EntityHashMap<f32>,
    kind: core::marker::PhantomData<H>,
}

/// Outlines are drawn over x-rays.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct PlanLayer(Layer);

pub(super) fn add<H: Highlight>(app: &mut App) {
    find_nearest::<H>(app);
    let any_mesh = |shown: Res<Highlighted<H>>| !shown.meshes.is_empty();
    let any_heir = |heirs: Extract<Query<(), With<Nearest<H>>>>| !heirs.is_empty();
    app.sub_app_mut(RenderApp)
        .init_resource::<Warnings>()
        .insert_resource(Highlighted::<H> {
            meshes: default(),
            looks: default(),
            views: default(),
            kind: default(),
        })
        .configure_sets(Render, PlanLayer(Layer::XRayed).before(PlanLayer(Layer::Outlined)))
        .add_systems(ExtractSchedule, extract::<H>.run_if(any_mesh.or_else(any_heir)))
        .add_systems(
            Render,
            (
                ask::<H>.in_set(AskForRedraws),
                plan::<H>.in_set(RenderSystems::PrepareBindGroups).in_set(PlanLayer(H::LAYER)),
            )
                .distributive_run_if(any_mesh),
        );
}

pub(super) fn report_flat<H: Highlight>(
    added: Query<Entity, Added<H>>,
    children: Query<&Children>,
    flat: Query<(), Is2d>,
    mut warnings: ResMut<Warnings>,
) {
    if added
        .iter()
        .any(|owner| children.iter_descendants(owner).chain([owner]).any(|part| flat.contains(part)))
    {
        let [name, _] = H::names();
        let cure = if H::LAYER == Layer::Outlined { " without bevy_shaderworks's feature `2d`" } else { "" };
        warnings.once(format!("`{name}` does not show on sprites or 2D meshes{cure}"));
    }
}

fn extract<H: Highlight>(
    meshes: Extract<Query<(Entity, &Nearest<H>, &ViewVisibility), With<Mesh3d>>>,
    owners: Extract<Query<(&H, Has<Nearest<SpotInk>>), Allow<Disabled>>>,
    cameras: Extract<Query<(RenderEntity, &Camera, &RenderTarget), With<Camera3d>>>,
    (mut shown, mut warnings): (ResMut<Highlighted<H>>, ResMut<Warnings>),
) {
    let mut looks = vec![default()];
    let mut values = EntityHashMap::new();
    let mut value_of = |owner| {
        let hierarchy = values.len() as u8;
        *values.entry(owner).or_insert_with(|| {
            let (highlight, is_spot) = owners.get(owner).ok()?;
            let look = (highlight.look()?, is_spot);
            let index = looks.iter().position(|known| *known == look).unwrap_or_else(|| {
                match looks.len() < LOOKS {
                    true => looks.push(look),
                    false => warnings.once(format!(
                        "`{}` has more than {} different looks in view; the rest share one",
                        H::names()[0],
                        LOOKS - 1
                    )),
                }
                looks.len() - 1
            });
            Some([index as u8, hierarchy, 0, 0])
        })
    };
    let seen = meshes.iter().filter(|(.., seen)| seen.get());
    shown.meshes = seen.filter_map(|(mesh, owner, _)| Some((mesh.into(), value_of(owner.0)?))).collect();
    shown.looks = looks;
    let active = cameras.iter().filter(|(_, camera, _)| camera.is_active);
    shown.views = active.map(|(view, camera, target)| (view, pixel_ratio(camera, target))).collect();
}

fn ask<H: Highlight>(shown: Res<Highlighted<H>>, seen: SeenMeshes, mut redraws: ResMut<Redraws>) {
    for &view in shown.views.keys() {
        // Added light is outlined only where there is nothing else.
        let has_body = |mesh| seen.opacity(mesh).is_none_or(Opacity::has_body);
        let mut bodies: Vec<_> = seen.among(view, &shown.meshes).collect();
        let solid: HashSet<_> =
            bodies.iter().filter(|(mesh, _)| has_body(*mesh)).map(|(_, value)| *value).collect();
        bodies.retain(|(mesh, value)| has_body(*mesh) || !solid.contains(value));
        redraws.ask(view, (H::LAYER, &[Output::Depth, Output::Value], 1), bodies);
    }
    // Even an outline may show beside the wall that hides its mesh.
    redraws.unoccluded.extend(shown.meshes.keys());
}

fn plan<H: Highlight>(shown: Res<Highlighted<H>>, redraws: Res<Redraws>, mut planner: Planner) {
    for (&view, &pixel_ratio) in &shown.views {
        let mut jobs = redraws.jobs(view, H::LAYER);
        let (Some(depth), Some(values), Some(mut plan)) =
            (jobs.next(), jobs.next(), planner.plan(view, Stage::Outlines))
        else {
            continue;
        };
        let (depth, mask) = (plan.depth(depth), plan.texture("highlight_mask", plan.size, VALUE_FORMAT, 1));
        plan.meshes(values, &depth, &mask);
        H::draw(&mut plan, &Masked { depth, mask, looks: &shown.looks, pixel_ratio });
    }
}
