//! The private material of a shape. Its colour is premultiplied, which can both cover and add, and it has
//! no shadow or prepass.

use core::hash::BuildHasher;

use bevy::{
    asset::uuid::Uuid,
    ecs::component::Mutable,
    mesh::MeshVertexBufferLayoutRef,
    pbr::{MaterialPipeline, MaterialPipelineKey},
    platform::hash::FixedHasher,
    prelude::*,
    render::render_resource::{AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError},
    shader::ShaderRef,
};

use crate::{
    base::shader,
    render::{
        Drawable, PipelineKey, ShaderDefs, ShapeTable, bind_drawable,
        ground::SCENE_DEPTH,
        material,
        overlay::{self, Both, MaskBindings, Overlaid, RecordBindings},
        table,
    },
};

/// A component whose geometry one shader file makes and colours.
pub(crate) trait ShapeShader: Component<Mutability = Mutable> {
    /// As the game knows it.
    const NAME: &str;
    /// By its path below `src`.
    const SHADER: &str;
    /// The type path of its material, which scene files hold.
    const MATERIAL_PATH: &str;
    /// What tells one of its materials from another.
    type Look: Drawable;

    /// The other entities whose sprite or mesh says whether it is meant for 2D.
    fn kin(&self) -> impl Iterator<Item = Entity> {
        core::iter::empty()
    }
}

#[derive(Asset)]
pub(crate) struct ShapeMaterial<S: ShapeShader> {
    look: S::Look,
    /// In a variant. A shape's tag is taken, so its material holds the record.
    overlay: Option<Overlaid>,
}

impl<S: ShapeShader> ShapeMaterial<S> {
    pub(crate) fn new(look: S::Look) -> Self {
        Self { look, overlay: None }
    }
}

impl<S: ShapeShader> Clone for ShapeMaterial<S> {
    fn clone(&self) -> Self {
        Self { look: self.look.clone(), overlay: self.overlay.clone() }
    }
}

impl<S: ShapeShader> TypePath for ShapeMaterial<S> {
    fn type_path() -> &'static str {
        S::MATERIAL_PATH
    }

    fn short_type_path() -> &'static str {
        S::MATERIAL_PATH.rsplit("::").next().unwrap_or_default()
    }
}

impl<S: ShapeShader> Drawable for ShapeMaterial<S> {
    type Bindings = Both<<S::Look as Drawable>::Bindings, Both<RecordBindings, MaskBindings>>;

    fn bindings(&self) -> Self::Bindings {
        let record = self.overlay.as_ref();
        Both(
            self.look.bindings(),
            Both(RecordBindings::new(record), MaskBindings::new(record.map(|record| &record.needs))),
        )
    }

    fn key(&self) -> PipelineKey {
        let own_record = ShaderDefs::default().flag("OVERLAY_TABLE", true).flag("OWN_RECORD", true);
        self.overlay
            .iter()
            .fold(self.look.key(), |key, record| key.with(record.needs.defs(own_record.clone())))
    }
}

bind_drawable!(<S: ShapeShader> for ShapeMaterial<S>);

impl<S: ShapeShader> Material for ShapeMaterial<S> {
    fn vertex_shader() -> ShaderRef {
        shader(S::SHADER)
    }

    fn fragment_shader() -> ShaderRef {
        shader(S::SHADER)
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        key.bind_group_data.apply_3d(descriptor, key.mesh_key, shader(S::SHADER));
        Ok(())
    }
}

#[cfg(feature = "2d")]
impl<S: ShapeShader> bevy::sprite_render::Material2d for ShapeMaterial<S> {
    fn vertex_shader() -> ShaderRef {
        shader(S::SHADER)
    }

    fn fragment_shader() -> ShaderRef {
        shader(S::SHADER)
    }

    fn alpha_mode(&self) -> bevy::sprite_render::AlphaMode2d {
        bevy::sprite_render::AlphaMode2d::Blend
    }

    crate::__specialize_2d!(|key: PipelineKey, descriptor| {
        key.apply_2d(descriptor, ShaderDefs::default().flag("TARGET_MESH_2D", true))
    });
}

pub(super) fn add<S: ShapeShader>(app: &mut App) {
    material::add_material::<ShapeMaterial<S>>(app);
    #[cfg(feature = "2d")]
    material::add_material_2d::<ShapeMaterial<S>>(app);
    material::rebind_when::<ShapeMaterial<S>, _>(app, table::was_resized);
    overlay::add_material::<ShapeMaterial<S>>(app, |world, mesh, original| {
        overlay::variant(world, (mesh, original), true, |own: &ShapeMaterial<S>, _, record| ShapeMaterial::<
            S,
        > {
            look: own.look.clone(),
            overlay: record.cloned(),
        })
    });
}

/// The look of shapes that keep all of their settings in the table, and so share a few materials.
#[derive(Clone, Copy, Default, PartialEq, Hash)]
pub(crate) struct SharedLook {
    /// Shader defs to set.
    pub(crate) defs: &'static [&'static str],
    /// These two are as in [`PipelineKey`].
    pub(crate) decal: bool,
    pub(crate) ground: bool,
}

impl SharedLook {
    /// A fixed id, which a scene can save.
    pub(crate) fn id<M: Asset>(self) -> Handle<M> {
        Uuid::from_u64_pair(0x3f96_c0a4_b7e1_4d28, FixedHasher.hash_one(self)).into()
    }

    /// Its material, which is made when first asked for.
    pub(crate) fn made_in<S: ShapeShader<Look = Self>>(
        self,
        materials: &mut Assets<ShapeMaterial<S>>,
    ) -> Handle<ShapeMaterial<S>> {
        let handle = self.id();
        if !materials.contains(&handle) {
            materials.insert(&handle, ShapeMaterial::new(self)).expect("a fixed id is always valid");
        }
        handle
    }
}

#[derive(AsBindGroup)]
pub(crate) struct SharedBindings {
    #[texture(1, sample_type = "float", filterable = false)]
    table: Handle<Image>,
    #[texture(5, sample_type = "float", filterable = false)]
    ground: Option<Handle<Image>>,
}

impl Drawable for SharedLook {
    type Bindings = SharedBindings;

    fn bindings(&self) -> SharedBindings {
        SharedBindings { table: ShapeTable::IMAGE, ground: self.ground.then_some(SCENE_DEPTH) }
    }

    fn key(&self) -> PipelineKey {
        let defs = self.defs.iter().fold(ShaderDefs::default(), |defs, def| defs.flag(def, true));
        PipelineKey { decal: self.decal, ground: self.ground, ..defs.key() }
    }
}
