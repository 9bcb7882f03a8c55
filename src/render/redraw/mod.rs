//! Draws chosen meshes again, whatever their materials: their depth, their bare colour, or a value that
//! tells them apart.
//!
//! A mesh keeps the vertex stage and bindings of its own pipeline, so skins, morphs and a game's vertex
//! shader all hold. The value is the blend constant, for which a material's bindings need no room.

mod phase;
mod pipelines;
mod queue;

use bevy::{
    ecs::{entity::EntityHashMap, system::SystemParam},
    pbr::{
        MeshCullingData, MeshCullingDataBuffer, PreparedMaterial, RenderMaterialInstances,
        RenderMeshInstances,
    },
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        erased_render_asset::ErasedRenderAssets,
        occlusion_culling::OcclusionCulling,
        sync_world::{MainEntity, MainEntityHashMap},
        view::RenderVisibleEntities,
    },
};

pub(super) use phase::draw;
pub(crate) use pipelines::{COLOR_FORMAT, Job, Output, VALUE_FORMAT, has_def};

use crate::version::embed_shaders;

pub(super) struct RedrawPlugin;

impl Plugin for RedrawPlugin {
    fn build(&self, app: &mut App) {
        embed_shaders!(app, "standard_color.wgsl", "white.wgsl");
        app.add_plugins((phase::plugin, queue::plugin));
        let forget = |mut redraws: ResMut<Redraws>| *redraws = default();
        let is_used = |redraws: Res<Redraws>| !redraws.views.is_empty() || !redraws.unoccluded.is_empty();
        app.sub_app_mut(RenderApp)
            .init_resource::<Redraws>()
            .configure_sets(Render, AskForRedraws.in_set(RenderSystems::QueueMeshes))
            .add_systems(
                Render,
                (
                    prevent_occlusion
                        .run_if(any_with_component::<OcclusionCulling>)
                        .in_set(RenderSystems::PhaseSort),
                    forget.run_if(is_used).in_set(RenderSystems::Cleanup),
                ),
            );
    }
}

/// Where [`Redraws`] is filled.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AskForRedraws;

/// A set of meshes that are drawn again together. A mesh may be in several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Layer {
    Scene,
    Identities,
    Veils,
    Colors,
    Water,
    /// Solid meshes that a page prints.
    Unprinted,
    /// See-through meshes that a page treats otherwise than the rest.
    Overlaid,
    Outlined,
    XRayed,
}

/// A mesh's value in each layer that it is in.
type Values = [Option<[u8; 4]>; Layer::XRayed as usize + 1];

/// What this frame draws again.
#[derive(Resource, Default)]
pub(crate) struct Redraws {
    views: EntityHashMap<ViewRedraws>,
    /// Meshes that must be drawn though their bounds are hidden.
    pub(crate) unoccluded: Vec<MainEntity>,
}

#[derive(Default)]
struct ViewRedraws {
    meshes: MainEntityHashMap<Values>,
    jobs: Vec<Job>,
}

impl Redraws {
    /// Puts meshes in a layer of a view, which is drawn once for each of `outputs`.
    pub(crate) fn ask(
        &mut self,
        view: Entity,
        (layer, outputs, samples): (Layer, &[Output], u32),
        meshes: impl IntoIterator<Item = (MainEntity, [u8; 4])>,
    ) {
        let mut meshes = meshes.into_iter().peekable();
        if meshes.peek().is_some() {
            let view = self.views.entry(view).or_default();
            view.jobs.extend(outputs.iter().map(|&output| Job { layer, output, samples }));
            meshes
                .for_each(|(mesh, value)| view.meshes.entry(mesh).or_default()[layer as usize] = Some(value));
        }
    }

    /// What there is to draw in a layer, in order. Nothing if it has no meshes.
    pub(crate) fn jobs(&self, view: Entity, layer: Layer) -> impl Iterator<Item = Job> {
        self.views
            .get(&view)
            .into_iter()
            .flat_map(|view| &view.jobs)
            .copied()
            .filter(move |job| job.layer == layer)
    }
}

/// How a mesh's material hides what is behind it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Opacity {
    /// Opaque or masked.
    Solid,
    Glass,
    Blended,
    /// It only adds light.
    Added,
    /// It only takes light away.
    Multiplied,
}

impl Opacity {
    pub(crate) fn has_body(self) -> bool {
        !matches!(self, Self::Added | Self::Multiplied)
    }
}

#[derive(SystemParam)]
pub(crate) struct SeenMeshes<'w, 's> {
    views: Query<'w, 's, &'static RenderVisibleEntities>,
    instances: Res<'w, RenderMaterialInstances>,
    materials: Res<'w, ErasedRenderAssets<PreparedMaterial>>,
}

impl SeenMeshes<'_, '_> {
    pub(crate) fn of(&self, view: Entity) -> impl Iterator<Item = MainEntity> {
        let meshes = self.views.get(view).ok().and_then(|seen| seen.get::<Mesh3d>());
        meshes.into_iter().flat_map(|meshes| meshes.iter_visible().map(|(_, mesh)| *mesh))
    }

    /// Those of `marked` that the view sees.
    pub(crate) fn among<T: Copy>(
        &self,
        view: Entity,
        marked: &MainEntityHashMap<T>,
    ) -> impl Iterator<Item = (MainEntity, T)> {
        self.of(view).take_while(|_| !marked.is_empty()).filter_map(|mesh| Some((mesh, *marked.get(&mesh)?)))
    }

    pub(crate) fn opacity(&self, mesh: MainEntity) -> Option<Opacity> {
        let material = &self.materials.get(self.instances.instances.get(&mesh)?.asset_id)?.properties;
        Some(match material.alpha_mode {
            AlphaMode::Add => Opacity::Added,
            AlphaMode::Multiply => Opacity::Multiplied,
            AlphaMode::Blend | AlphaMode::Premultiplied => Opacity::Blended,
            _ if material.reads_view_transmission_texture => Opacity::Glass,
            _ => Opacity::Solid,
        })
    }
}

/// Bevy's occlusion culling spares no mesh whose bounds are hidden. But bounds that hold the camera never are.
fn prevent_occlusion(
    redraws: Res<Redraws>,
    instances: Res<RenderMeshInstances>,
    bounds: Option<ResMut<MeshCullingDataBuffer>>,
    mut true_sizes: Local<Vec<(u32, Vec4)>>,
) {
    const EVERYWHERE: Vec4 = Vec4::new(1.0e9, 1.0e9, 1.0e9, 0.0);
    let Some(bounds) = bounds else { return };
    let size = |index| (index < bounds.len()).then(|| bounds.get(index).aabb_half_extents);
    let resize = |index, aabb_half_extents| {
        bounds.set(index, MeshCullingData { aabb_half_extents, ..bounds.get(index) })
    };
    // Bevy writes a mesh's bounds only when it changes.
    for (index, true_size) in true_sizes.drain(..).filter(|(index, _)| size(*index) == Some(EVERYWHERE)) {
        resize(index, true_size);
    }
    let meshes = redraws.unoccluded.iter().filter_map(|mesh| instances.render_mesh_queue_data(*mesh));
    for index in meshes.map(|mesh| mesh.current_uniform_index.0) {
        if let Some(true_size) = size(index).filter(|size| *size != EVERYWHERE) {
            true_sizes.push((index, true_size));
            resize(index, EVERYWHERE);
        }
    }
}
