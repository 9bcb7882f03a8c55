//! Puts an effect that is a function of UV on 3D meshes, 2D meshes and UI nodes.
//!
//! What changes from frame to frame is one texel of the table, whose `x` is the effect's progress.

use bevy::{asset::UntypedAssetId, mesh::MeshTag, prelude::*};

use super::{Drawable, Holder, PipelineKey, add_material};
use crate::{
    playback::{Animated, Clocks, Progress},
    preset::{self, Look},
    sanitize,
    shared::{AppExt, EffectSteps, Step, ever_spawned, ever_stored},
    table::{Slot, Table},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        EffectSteps,
        (write_mesh_progress, release_mesh_progress).run_if(ever_spawned::<Progress>).in_set(Step::Write),
    );
}

/// A material's texel. It names its owner, so that a copy of the material gets its own.
#[derive(Clone, Default)]
pub struct LiveTexel(Option<(UntypedAssetId, Slot)>);

impl LiveTexel {
    pub(crate) fn address(&self) -> u32 {
        self.0.as_ref().map_or(0, |(_, slot)| slot.address())
    }
}

pub trait Moving: Drawable + Animated {
    fn live_texel(&mut self) -> &mut LiveTexel;
    /// Moves on by `seconds` of playback, and gives the texel's value.
    fn step(&mut self, seconds: f64) -> Vec4;
}

#[derive(Component)]
struct MeshProgress(Slot);

/// Marks the mesh entities whose material reads [`Progress`] from their tag.
#[derive(Component)]
struct ReadsProgress;

#[cfg(feature = "2d")]
pub trait On2d: bevy::sprite_render::Material2d {}
#[cfg(feature = "2d")]
impl<M: bevy::sprite_render::Material2d> On2d for M {}
#[cfg(not(feature = "2d"))]
pub trait On2d {}
#[cfg(not(feature = "2d"))]
impl<M> On2d for M {}

#[cfg(feature = "ui")]
pub trait OnUi: UiMaterial {}
#[cfg(feature = "ui")]
impl<M: UiMaterial> OnUi for M {}
#[cfg(not(feature = "ui"))]
pub trait OnUi {}
#[cfg(not(feature = "ui"))]
impl<M> OnUi for M {}

pub trait Flat: Drawable + Material<Data = PipelineKey> + On2d + OnUi {}
impl<M: Drawable + Material<Data = PipelineKey> + On2d + OnUi> Flat for M {}

/// Implements `Material2d`, under the feature `2d`.
macro_rules! material_2d {
    ($material:ty, $vertex:expr, $fragment:expr) => {
        #[cfg(feature = "2d")]
        impl bevy::sprite_render::Material2d for $material {
            fn vertex_shader() -> bevy::shader::ShaderRef {
                $crate::target::shader($vertex)
            }

            fn fragment_shader() -> bevy::shader::ShaderRef {
                $crate::target::shader($fragment)
            }

            fn alpha_mode(&self) -> bevy::sprite_render::AlphaMode2d {
                match Material::alpha_mode(self) {
                    AlphaMode::Opaque => bevy::sprite_render::AlphaMode2d::Opaque,
                    _ => bevy::sprite_render::AlphaMode2d::Blend,
                }
            }

            fn specialize(
                descriptor: &mut bevy::render::render_resource::RenderPipelineDescriptor,
                _: &bevy::mesh::MeshVertexBufferLayoutRef,
                key: bevy::sprite_render::Material2dKey<Self>,
            ) -> Result<(), bevy::render::render_resource::SpecializedMeshPipelineError> {
                key.bind_group_data.apply_2d(descriptor, &["TARGET_MESH_2D".into()]);
                Ok(())
            }
        }
    };
}
pub(crate) use material_2d;

/// Implements everything but `Material` for a flat effect with this fragment shader.
macro_rules! flat_material {
    ($material:ty, $fragment:expr) => {
        $crate::target::bind_drawable!(for $material);
        $crate::target::flat::material_2d!($material, "target/vertex_2d.wgsl", $fragment);

        #[cfg(feature = "ui")]
        impl UiMaterial for $material {
            fn fragment_shader() -> bevy::shader::ShaderRef {
                $crate::target::shader($fragment)
            }

            fn specialize(descriptor: &mut bevy::render::render_resource::RenderPipelineDescriptor, key: UiMaterialKey<Self>) {
                let group = bevy::shader::ShaderDefVal::UInt("MATERIAL_BIND_GROUP".into(), 1);
                key.bind_group_data.apply_2d(descriptor, &["TARGET_UI".into(), group]);
            }
        }
    };
}
pub(crate) use flat_material;

pub(crate) const VERTEX_3D: &str = "target/vertex_3d.wgsl";

/// Makes a flat material's settings a preset, on each target.
pub(crate) fn add_presets<M: Flat + Look>(app: &mut App) {
    preset::register::<M>(app);
    preset::apply_to_material::<MeshMaterial3d<M>, M>(app, |material| material);
    #[cfg(feature = "2d")]
    preset::apply_to_material::<MeshMaterial2d<M>, M>(app, |material| material);
    #[cfg(feature = "ui")]
    preset::apply_to_material::<MaterialNode<M>, M>(app, |material| material);
}

/// Adds `M` to each target that the app can draw. They are added together because each of Bevy's
/// material plugins replaces the asset store.
pub(crate) fn add_flat<M: Flat>(app: &mut App) {
    add_material::<M>(app);
    add_2d::<M>(app);
    #[cfg(feature = "ui")]
    if app.draws() && app.is_plugin_added::<bevy::ui_render::UiRenderPlugin>() {
        crate::dormant::until_stored::<M>(app, |app| _ = app.add_plugins(UiMaterialPlugin::<M>::default()));
    }
}

pub(crate) fn add_2d<M: Material<Data = PipelineKey> + On2d>(_app: &mut App) {
    #[cfg(feature = "2d")]
    if _app.draws() && _app.is_plugin_added::<bevy::sprite_render::SpriteRenderPlugin>() {
        let plugin = bevy::sprite_render::Material2dPlugin::<M>::default();
        crate::dormant::until_stored::<M>(_app, |app| _ = app.add_plugins(plugin));
    }
}

pub(crate) fn add_moving<M: Flat + Moving>(app: &mut App) {
    add_flat::<M>(app);
    if app.world().contains_resource::<Assets<M>>() {
        app.add_systems(EffectSteps, animate::<M>.run_if(ever_stored::<M>).in_set(Step::Write));
    }
    if app.draws() {
        app.add_observer(read_progress::<MeshMaterial3d<M>>);
        #[cfg(feature = "2d")]
        app.add_observer(read_progress::<MeshMaterial2d<M>>);
        #[cfg(feature = "ui")]
        app.add_systems(
            EffectSteps,
            write_material_progress::<M, MaterialNode<M>>
                .run_if(ever_spawned::<Progress>)
                .in_set(Step::Write)
                .after(animate::<M>),
        );
    }
}

pub(crate) fn animate<M: Moving>(
    clocks: Clocks,
    mut materials: ResMut<Assets<M>>,
    mut table: Option<ResMut<Table>>,
) {
    for id in materials.ids().collect::<Vec<_>>() {
        let Some(mut tracked) = materials.get_mut(id) else { continue };
        let material = tracked.bypass_change_detection();
        let seconds = material.playback_mut().tick(&clocks);
        let value = material.step(seconds);
        let Some(table) = &mut table else { continue };
        match &material.live_texel().0 {
            Some((owner, slot)) if *owner == id => table.write(slot.address(), &[value]),
            _ => tracked.live_texel().0 = table.store(&[value]).map(|slot| (id.untyped(), slot)),
        }
    }
}

/// For targets with no tag of their own, [`Progress`] replaces that of the whole material.
pub(crate) fn write_material_progress<M: Moving, H: Holder<Material = M>>(
    holders: Query<(&H, &Progress)>,
    mut materials: ResMut<Assets<M>>,
    mut table: ResMut<Table>,
) {
    for (holder, progress) in &holders {
        if let Some(material) = materials.get_mut_untracked(holder.material()) {
            let value = material.step(0.0).with_x(sanitize::fraction(progress.0));
            if let Some((_, slot)) = &material.live_texel().0 {
                table.write(slot.address(), &[value]);
            }
        }
    }
}

fn read_progress<H: Holder>(added: On<Add, H>, mut commands: Commands) {
    commands.entity(added.entity).try_insert(ReadsProgress);
}

fn write_mesh_progress(
    mut commands: Commands,
    meshes: Query<
        (Entity, &Progress, Option<&MeshProgress>),
        (With<ReadsProgress>, Or<(Changed<Progress>, Without<MeshProgress>)>),
    >,
    mut table: ResMut<Table>,
) {
    for (entity, progress, slot) in &meshes {
        let value = [Vec4::splat(sanitize::fraction(progress.0))];
        if let Some(MeshProgress(slot)) = slot {
            table.write(slot.address(), &value);
        } else if let Some(slot) = table.store(&value) {
            commands.entity(entity).try_insert((slot.tag(), MeshProgress(slot)));
        }
    }
}

fn release_mesh_progress(
    mut commands: Commands,
    meshes: Query<Entity, (With<MeshProgress>, Without<Progress>)>,
) {
    for entity in &meshes {
        commands.entity(entity).try_remove::<MeshProgress>().try_insert(MeshTag(0));
    }
}
