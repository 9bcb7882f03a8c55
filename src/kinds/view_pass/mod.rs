//! Draws an effect over a camera's whole viewport, behind the scene or after it.

mod draw;
mod opaque_pass;
mod pipeline;
mod sky;

use bevy::{
    core_pipeline::Core3d,
    ecs::component::Mutable,
    light::Skybox,
    pbr::ExtractedAtmosphere,
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderStartup, RenderSystems,
        render_asset::{ExtractedAssets, RenderAssetPlugin},
        render_resource::{AsBindGroup, BindGroup},
        sync_world::RenderEntity,
        texture::{CachedTexture, GpuImage},
    },
    shader::ShaderRef,
};

use crate::{
    base::{EffectSteps, Holder, Step, clear_after, ever_spawned, refresh_on_waking},
    render::{self, Drawable, PipelineKey, Stage, on_demand::prepare_on_demand, pass_order::add_filter},
};
use draw::draw;
use pipeline::{Prepared, init_pipeline, specialize};
use sky::prepare_copy;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Placement {
    /// Wherever the opaque scene left a gap, like a sky.
    Background,
    /// In the same gaps of a 3D scene, over what is there, which the shader reads.
    Sky,
    /// Over the finished picture, which the shader reads, and under the UI.
    Filter,
}

pub trait ViewEffect: Asset + Drawable + AsBindGroup<Data = PipelineKey> {
    fn fragment_shader() -> ShaderRef;
}

/// On a camera: the private material that mirrors its effect component.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(crate) struct ViewMaterial<M: Asset>(pub(crate) Handle<M>);

impl<M: Asset> Holder for ViewMaterial<M> {
    type Material = M;

    fn material(&self) -> AssetId<M> {
        self.0.id()
    }
}

/// Draws `M` on every camera that has the component `C`.
pub(crate) fn add_view_effect<C: Component<Mutability = Mutable>, M: ViewEffect>(
    app: &mut App,
    placement: Placement,
    material_of: fn(&C) -> M,
) {
    refresh_on_waking::<C>(app);
    clear_after::<C, ViewMaterial<M>>(app);
    let mirror = mirror::<C, M>.with_input(material_of);
    app.add_systems(EffectSteps, mirror.run_if(ever_spawned::<C>).in_set(Step::Build));
    if !app.world().contains_resource::<Assets<M>>() {
        app.init_asset::<M>();
        render::material::watch::<M>(app);
    }
    app.add_plugins(RenderAssetPlugin::<Prepared<M>, GpuImage>::default());
    prepare_on_demand::<ViewMaterial<M>, ExtractedAssets<Prepared<M>>>(app, |queue| &mut queue.extracted);
    let render_app = app.sub_app_mut(RenderApp);
    render_app
        .add_systems(RenderStartup, init_pipeline::<M>.with_input(placement))
        .add_systems(ExtractSchedule, extract::<M>)
        .add_systems(
            Render,
            specialize::<M>.run_if(any_with_component::<ViewDraw<M>>).in_set(RenderSystems::Queue),
        );
    match placement {
        Placement::Background => {
            opaque_pass::add::<M>(render_app);
            render_app.add_systems(Core3d, draw::<M>.in_set(Stage::Background))
        }
        Placement::Sky => render_app
            .add_systems(Render, prepare_copy::<M>.in_set(RenderSystems::PrepareResources))
            .add_systems(Core3d, draw::<M>.in_set(Stage::Sky)),
        Placement::Filter => {
            add_filter(render_app, || draw::<M>);
            render_app
        }
    };
}

fn mirror<C: Component, M: Asset>(
    InMut(material_of): InMut<fn(&C) -> M>,
    mut commands: Commands,
    changed: Query<(Entity, &C, Option<&ViewMaterial<M>>), Changed<C>>,
    mut materials: ResMut<Assets<M>>,
) -> Result {
    for (camera, effect, material) in &changed {
        match material {
            Some(material) => materials.insert(&material.0, material_of(effect))?,
            None => _ = commands.entity(camera).try_insert(ViewMaterial(materials.add(material_of(effect)))),
        }
    }
    Ok(())
}

/// On a view in the render world.
#[derive(Component)]
struct ViewDraw<M: Asset> {
    material: AssetId<M>,
    /// A pass cannot read the texture that it draws to, so a sky reads this.
    copy: Option<CachedTexture>,
    /// The view's bindings, for a background that has no pass of its own.
    in_opaque_pass: Option<BindGroup>,
}

type HasSky = (With<Camera3d>, Or<(With<Skybox>, With<ExtractedAtmosphere>)>);

fn extract<M: ViewEffect>(
    mut commands: Commands,
    cameras: Extract<Query<(RenderEntity, &ViewMaterial<M>)>>,
    earlier: Query<Entity, With<ViewDraw<M>>>,
) {
    for view in &earlier {
        commands.entity(view).try_remove::<ViewDraw<M>>();
    }
    for (view, material) in &cameras {
        commands.entity(view).try_insert(ViewDraw {
            material: material.0.id(),
            copy: None,
            in_opaque_pass: None,
        });
    }
}
