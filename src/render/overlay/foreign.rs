//! The variant of any material that shows overlays: its own bindings with ours, and its own shaders, spliced.

use core::{hash::Hash, marker::PhantomData};

use bevy::{
    asset::UntypedAssetId,
    ecs::{entity_disabling::Disabled, system::SystemParamItem},
    material::OpaqueRendererMethod,
    mesh::MeshVertexBufferLayoutRef,
    pbr::{MaterialPipeline, MaterialPipelineKey, MeshPipelineKey},
    prelude::*,
    render::{
        render_resource::{self as gpu, *},
        renderer::RenderDevice,
    },
    shader::ShaderRef,
};

use super::{Both, MaskBindings, Needs, Overlaid, RecordBindings};
use crate::{
    base::{AppExt, EffectSteps, Step, Warnings, ever_spawned, shader},
    render::{
        OverlayPlugin, PipelineKey, ShaderDefs,
        key::is_shader,
        material::prepare_after_images,
        splice::{self, Entry, Splices, spliced},
        stand_in::Choice,
    },
    version::DEFAULT_SHADERS,
};

pub(super) fn plugin(app: &mut App) {
    let look_again =
        |In(has_news): In<bool>, mut meshes: Query<&mut Overlaid, (With<Mesh3d>, Allow<Disabled>)>| {
            meshes.iter_mut().take_while(|_| has_news).for_each(|mut overlaid| overlaid.set_changed());
        };
    let follow = splice::follow_shaders.pipe(look_again).run_if(ever_spawned::<Overlaid>);
    app.init_resource::<Splices>().add_systems(EffectSteps, follow.in_set(Step::Clear));
    add::<StandardMaterial>(app);
}

/// Lets [`Tint`](crate::Tint), [`Flash`](crate::Flash) and [`Fade`](crate::Fade) show on a 3D material of the
/// game's own: an `ExtendedMaterial`, or any other.
///
/// ```
/// # use bevy::{pbr::*, prelude::*, render::render_resource::AsBindGroup};
/// # use bevy_shaderworks::prelude::*;
/// # #[derive(Asset, AsBindGroup, Reflect, Clone)]
/// # struct Wind {}
/// # impl MaterialExtension for Wind {}
/// type Foliage = ExtendedMaterial<StandardMaterial, Wind>;
///
/// fn plugin(app: &mut App) {
///     app.add_plugins((MaterialPlugin::<Foliage>::default(), OverlayMaterialPlugin::<Foliage>::default()));
/// }
/// ```
///
/// # Usage notes
///
/// - Its shaders need no change, and keep the game's `MeshTag`. So meshes share a draw call only if they are
///   beneath the same overlays.
/// - A vertex stage of its own must return Bevy's `VertexOutput`. If not, the log says so.
/// - Bindings 900 to 903 of its group must be free.
/// - 2D and UI materials need no such plugin.
pub struct OverlayMaterialPlugin<M>(PhantomData<fn() -> M>);

impl<M> Default for OverlayMaterialPlugin<M> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<M: Material<Data: Clone + Eq + Hash>> Plugin for OverlayMaterialPlugin<M> {
    fn build(&self, app: &mut App) {
        if app.add_once(OverlayPlugin).draws() {
            add::<M>(app);
        }
    }
}

/// Lets overlays show on `M`, unless they do already.
pub(crate) fn add<M: Material<Data: Clone + Eq + Hash>>(app: &mut App) {
    if !app.is_plugin_added::<MaterialPlugin<Spliced<M, false>>>() {
        add_variant::<M, false>(app);
        add_variant::<M, true>(app);
    }
}

/// Only for the overlays that have a mask, or only for those that have none. A mask is one more texture, for which
/// a material may have no room.
pub(crate) fn add_variant<M: Material<Data: Clone + Eq + Hash>, const MASKED: bool>(app: &mut App) {
    app.add_plugins(MaterialPlugin::<Spliced<M, MASKED>>::default());
    prepare_after_images::<MeshMaterial3d<Spliced<M, MASKED>>>(app);
    super::add_material::<M>(app, choose::<M, MASKED>);
}

fn choose<M: Material<Data: Clone + Eq + Hash>, const MASKED: bool>(
    world: &mut World,
    mesh: Entity,
    original: UntypedAssetId,
) -> Option<Choice> {
    world.get::<Overlaid>(mesh).filter(|overlaid| overlaid.needs.mask.is_some() == MASKED)?;
    let [main, prepass] = DEFAULT_SHADERS;
    let stages = [
        (M::vertex_shader(), main, Entry::Vertex),
        (M::fragment_shader(), main, Entry::Fragment),
        (M::prepass_vertex_shader(), prepass, Entry::Vertex),
        (Spliced::<M, MASKED>::prepass_fragment_shader(), prepass, Entry::Fragment),
        (M::deferred_vertex_shader(), prepass, Entry::Vertex),
        (M::deferred_fragment_shader(), prepass, Entry::Fragment),
    ];
    let outcomes = stages.map(|(own, usual, entry)| {
        Splices::ask(world, if matches!(own, ShaderRef::Default) { usual.into() } else { own }, entry)
    });
    if let Err(reason) = outcomes.into_iter().collect::<Option<Result<(), _>>>()? {
        let name = M::short_type_path();
        world
            .resource_mut::<Warnings>()
            .once(format!("a `Tint`, `Flash` or `Fade` cannot show on `{name}`: {reason}"));
        return None;
    }
    let is_standard = original.type_id() == core::any::TypeId::of::<StandardMaterial>();
    super::variant(
        world,
        (mesh, original),
        !is_standard,
        |material: &M, needs, record| Spliced::<M, MASKED> {
            material: material.clone(),
            needs: needs.clone(),
            record: record.cloned(),
        },
    )
}

#[derive(Asset, TypePath, Clone)]
#[type_path = "bevy_shaderworks::overlay"]
struct Spliced<M: Material, const MASKED: bool> {
    material: M,
    needs: Needs,
    /// Without one, the mesh's tag finds it.
    record: Option<Overlaid>,
}

type Bindings<M> = Both<M, Both<RecordBindings, MaskBindings>>;

impl<M: Material, const MASKED: bool> AsBindGroup for Spliced<M, MASKED> {
    type Data = (M::Data, PipelineKey);
    type Param = <Bindings<M> as AsBindGroup>::Param;

    fn label() -> &'static str {
        M::label()
    }

    fn bind_group_data(&self) -> Self::Data {
        let defs = self.needs.defs(default()).flag("OWN_RECORD", self.record.is_some());
        (self.material.bind_group_data(), defs.key())
    }

    crate::__bind_through!(|variant, device, param, _plain| {
        let ours =
            Both(RecordBindings::new(variant.record.as_ref()), MaskBindings::new(Some(&variant.needs)));
        (&Both(variant.material.clone(), ours), param, true)
    });

    /// Many devices allow a stage 16 textures and 11 uniforms, and a fragment stage can have them all.
    fn bind_group_layout_entries(device: &RenderDevice, _: bool) -> Vec<BindGroupLayoutEntry> {
        let mut entries = Bindings::<M>::bind_group_layout_entries(device, true);
        for entry in &mut entries {
            entry.visibility = match entry.binding.checked_sub(RecordBindings::TABLE) {
                Some(2..4) if MASKED => ShaderStages::FRAGMENT,
                Some(0..4) => ShaderStages::VERTEX,
                _ => entry.visibility,
            };
        }
        entries
    }
}

impl<M: Material<Data: Clone + Eq + Hash>, const MASKED: bool> Material for Spliced<M, MASKED> {
    fn vertex_shader() -> ShaderRef {
        M::vertex_shader()
    }

    fn fragment_shader() -> ShaderRef {
        M::fragment_shader()
    }

    fn prepass_vertex_shader() -> ShaderRef {
        M::prepass_vertex_shader()
    }

    /// Without one, a shadow could have no holes.
    fn prepass_fragment_shader() -> ShaderRef {
        match M::prepass_fragment_shader() {
            ShaderRef::Default => shader("render/shaders/plain_prepass.wgsl"),
            own => own,
        }
    }

    fn deferred_vertex_shader() -> ShaderRef {
        M::deferred_vertex_shader()
    }

    fn deferred_fragment_shader() -> ShaderRef {
        M::deferred_fragment_shader()
    }

    fn alpha_mode(&self) -> AlphaMode {
        self.needs.alpha_mode(self.material.alpha_mode())
    }

    fn opaque_render_method(&self) -> OpaqueRendererMethod {
        self.material.opaque_render_method()
    }

    fn depth_bias(&self) -> f32 {
        self.material.depth_bias()
    }

    fn reads_view_transmission_texture(&self) -> bool {
        self.material.reads_view_transmission_texture()
    }

    fn enable_prepass() -> bool {
        M::enable_prepass()
    }

    fn enable_shadows() -> bool {
        M::enable_shadows()
    }

    crate::version::same_choice_of_oit!(M);

    fn specialize(
        pipeline: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let (mesh_key, (own, ours)) = (key.mesh_key, key.bind_group_data);
        M::specialize(pipeline, descriptor, layout, MaterialPipelineKey { mesh_key, bind_group_data: own })?;
        lay_over(descriptor, mesh_key, ours);
        Ok(())
    }
}

fn lay_over(descriptor: &mut RenderPipelineDescriptor, mesh_key: MeshPipelineKey, ours: PipelineKey) {
    let has = |name: &str| descriptor.vertex.shader_defs.contains(&name.to_owned().into());
    let (is_prepass, is_ours, has_own_vertex) =
        (has("PREPASS_PIPELINE"), has("TARGET_MESH_3D"), has("OWN_VERTEX"));
    let (fades, is_deferred) = (ours.has_def("FADES"), has("DEFERRED_PREPASS"));
    let Some(fragment) = descriptor.fragment.as_mut().filter(|_| !is_prepass || is_deferred || fades) else {
        return;
    };
    let more = if is_ours {
        // It finishes its colour with our own functions.
        ShaderDefs::default().flag("SURFACE_POSE", fades)
    } else {
        let is_standard = is_shader(&fragment.shader, <StandardMaterial as Material>::fragment_shader());
        let is_blended = fragment.targets.iter().flatten().any(|target| target.blend.is_some());
        fragment.shader = spliced(&fragment.shader, Entry::Fragment);
        (ShaderDefs::default().flag("SPLICED", true).flag("OVERLAY_TABLE", true))
            .flag("SPLICED_STANDARD", is_standard)
            .flag(
                "SEE_THROUGH",
                !is_prepass && is_blended && !mesh_key.contains(MeshPipelineKey::MAY_DISCARD),
            )
    };
    if !has_own_vertex {
        descriptor.vertex.shader = spliced(&descriptor.vertex.shader, Entry::Vertex);
    }
    ours.with(more).add_to(descriptor);
}
