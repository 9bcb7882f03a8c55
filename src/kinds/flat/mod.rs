//! Effects that are a function of UV, and the four targets that they are drawn on.

mod animation;
mod bindings;
pub(crate) mod material;
mod mesh_values;
#[cfg(feature = "ui")]
mod nodes;
mod variant;

use core::{any::TypeId, marker::PhantomData, ops::DerefMut};

use bevy::{
    ecs::{component::Mutable, system::SystemParam},
    prelude::*,
    reflect::Reflectable,
    render::render_resource::{ShaderType, encase::internal::WriteInto},
    shader::ShaderRef,
};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    base::{AppExt, EffectSteps, Holder, NeedsPlugin, Step, check_plugin, ever_stored},
    kinds::view_pass::{Placement, ViewMaterial, add_view_effect},
    render::{self, ShaderDefs, ground::GroundPlugin},
    settings::{Blending, Playback, preset},
    version::embed_shaders,
};
pub(crate) use bindings::live_address;
use material::FlatMaterial;

/// Settings that one fragment shader paints onto a square: a shield, a portal or a dial.
///
/// Implement it, call [`flat_material!`](crate::authoring::flat_material) on the type, and add a
/// [`FlatEffectPlugin`]. The settings are then a material for 3D meshes, for 2D meshes (feature
/// `2d`) and for UI nodes (feature `ui`), and a camera's [`Background`].
///
/// A field of type [`Playback`] animates the effect, and lets a [`Progress`](crate::Progress) hold
/// it. Neither writes the material. See [`authoring`](crate::authoring) for a whole example.
pub trait FlatEffect:
    Asset + Reflectable + FromReflect + Clone + Default + Serialize + DeserializeOwned
{
    /// Bound at `@binding(0)`. For WebGL2, its size must be a multiple of 16 bytes.
    type Uniform: ShaderType + WriteInto;
    /// The `effect` line of its preset files.
    const PRESET_KIND: &str;
    /// Whether it is a surface of its own, which casts a shadow while opaque. Otherwise it is a
    /// marking, which can lie exactly on another surface, or
    /// [`OnGround`](crate::OnGround).
    const SOLID: bool = false;
    /// For our own markings, which have no texture and declare their settings for the def `BINDLESS` too.
    #[doc(hidden)]
    const BINDLESS: bool = false;

    /// The file with its `fragment` function.
    fn shader() -> ShaderRef;

    /// The settings as the shader takes them. This is the place to make bad numbers safe.
    fn uniform(&self) -> Self::Uniform;

    /// How it combines with what is behind it. `None` is opaque.
    fn blending(&self) -> Option<Blending> {
        Some(Blending::Normal)
    }

    /// Adds the options that the shader is compiled with.
    fn defs(&self, defs: ShaderDefs) -> ShaderDefs {
        defs
    }

    /// Bound at `@binding(3)`, with its sampler at 4.
    fn texture(&self) -> Option<Handle<Image>> {
        None
    }

    /// Whether the shader calls `canvas_aspect`, for which each mesh is then measured.
    fn reads_aspect(&self) -> bool {
        false
    }

    /// Called each frame if there is a [`Playback`], with its progress and the seconds that it has
    /// moved on. The result is the canvas's `progress`, and then the three numbers of its `live`.
    fn animate(&mut self, progress: f32, _seconds: f64) -> Vec4 {
        Vec4::X * progress
    }

    /// What is wrong with the settings, to be logged once.
    fn problem(&self) -> Option<String> {
        None
    }

    /// What [`Preset::presets`](crate::Preset::presets) gives, with the default first.
    fn named_presets() -> Vec<(&'static str, Self)> {
        vec![("default", Self::default())]
    }

    /// Copies what a preset file does not hold from the settings being replaced. Handles are kept already.
    fn keep_from(&mut self, _current: &Self) {}
}

/// Paints a [`FlatEffect`] behind everything that this 2D or 3D camera draws.
#[derive(Component, Reflect, Clone, Debug, Default, Deref, DerefMut)]
#[reflect(Component, Default, Clone)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::flat"]
pub struct Background<E: FlatEffect>(pub E);

/// Paints a [`FlatEffect`] over this 2D or 3D camera's finished picture, which its shader reads with
/// `scene_color`. It comes before the UI, and after the filters whose plugins were added earlier.
#[derive(Component, Reflect, Clone, Debug, Default, Deref, DerefMut)]
#[reflect(Component, Default, Clone)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::flat"]
pub struct ViewFilter<E: FlatEffect>(pub E);

/// A [`FlatEffectPlugin`] whose camera component is a [`ViewFilter`], in place of a [`Background`].
pub type ViewFilterPlugin<E> = FlatEffectPlugin<E, ViewFilter<E>>;

impl<E: FlatEffect> NeedsPlugin for Background<E> {
    fn names() -> [String; 2] {
        [Self::short_type_path().into(), format!("FlatEffectPlugin::<{}>::default()", E::short_type_path())]
    }
}

impl<E: FlatEffect> NeedsPlugin for ViewFilter<E> {
    fn names() -> [String; 2] {
        [Self::short_type_path().into(), format!("ViewFilterPlugin::<{}>::default()", E::short_type_path())]
    }
}

/// Adds the [`FlatEffect`] `E` to every target, with its clock and its preset files. `B` is the
/// camera component that shows it.
pub struct FlatEffectPlugin<E: FlatMaterial, B = Background<E>>(PhantomData<fn() -> (E, B)>);

impl<E: FlatMaterial, B> Default for FlatEffectPlugin<E, B> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<E, B> Plugin for FlatEffectPlugin<E, B>
where
    E: FlatMaterial,
    B: Component<Mutability = Mutable> + Reflectable + DerefMut<Target = E>,
{
    fn build(&self, app: &mut App) {
        app.add_once(CanvasPlugin).register_type::<B>().provide::<B>();
        // Each of Bevy's material plugins replaces the asset store, so they are added together.
        render::add_material::<E>(app);
        preset::apply_to_material::<MeshMaterial3d<E>, E>(app, |material| material);
        #[cfg(feature = "2d")]
        {
            render::material::add_material_2d::<E>(app);
            if app.draws_2d() {
                render::on_demand::prepare_on_demand::<MeshMaterial2d<E>, crate::version::extracted_2d!(E)>(
                    app,
                    |queue| &mut queue.extracted,
                );
            }
            preset::apply_to_material::<MeshMaterial2d<E>, E>(app, |material| material);
        }
        #[cfg(feature = "ui")]
        {
            if app.draws() && app.is_plugin_added::<bevy::ui_render::UiRenderPlugin>() {
                app.add_plugins(UiMaterialPlugin::<E>::default());
                render::compilation::watch_nodes::<E>(app);
                nodes::add::<E>(app);
            }
            preset::apply_to_material::<MaterialNode<E>, E>(app, |material| material);
        }
        if app.draws() {
            let is_filter = TypeId::of::<B>() == TypeId::of::<ViewFilter<E>>();
            let placement = if is_filter { Placement::Filter } else { Placement::Background };
            add_view_effect::<B, E>(app, placement, |component| E::clone(component));
            let mark = mesh_values::mark_proportioned::<E>.run_if(ever_stored::<E>);
            app.add_systems(EffectSteps, mark.in_set(Step::Bind));
            variant::add::<E>(app);
        }
        preset::register::<E>(app);
        preset::apply_to_component::<B, E>(app, B::deref_mut);
        app.register_asset_reflect::<E>();
        if Playback::find(&E::default()).is_some() {
            animation::add_systems::<E, B>(app);
        }
    }

    fn finish(&self, app: &mut App) {
        if app.draws() {
            animation::mark_meshes::<E>(app.world_mut());
        }
    }
}

struct CanvasPlugin;

impl Plugin for CanvasPlugin {
    fn build(&self, app: &mut App) {
        app.add_once(GroundPlugin);
        if app.draws() {
            embed_shaders!(
                app,
                "canvas.wgsl",
                "canvas_bindings.wgsl",
                "vertex_2d.wgsl",
                "vertex_variant.wgsl"
            );
            app.add_plugins(mesh_values::plugin);
        }
    }
}

/// Every entity that shows the [`FlatEffect`] `E`, whatever its target: for making one answer the
/// pointer, or the game.
#[derive(SystemParam)]
pub struct Canvases<'w, 's, E: FlatMaterial> {
    meshes: Query<'w, 's, (Entity, &'static MeshMaterial3d<E>)>,
    #[cfg(feature = "2d")]
    meshes_2d: Query<'w, 's, (Entity, &'static MeshMaterial2d<E>)>,
    #[cfg(feature = "ui")]
    nodes: Query<'w, 's, (Entity, &'static MaterialNode<E>)>,
    cameras: Query<'w, 's, (Entity, &'static ViewMaterial<E>)>,
}

impl<E: FlatMaterial> Canvases<'_, '_, E> {
    /// Each entity, with its material. A background's is a copy of its component.
    pub fn iter(&self) -> impl Iterator<Item = (Entity, AssetId<E>)> {
        fn held<H: Holder>((entity, holder): (Entity, &H)) -> (Entity, AssetId<H::Material>) {
            (entity, holder.material())
        }
        let all = self.meshes.iter().map(held).chain(self.cameras.iter().map(held));
        #[cfg(feature = "2d")]
        let all = all.chain(self.meshes_2d.iter().map(held));
        #[cfg(feature = "ui")]
        let all = all.chain(self.nodes.iter().map(held));
        all
    }
}
