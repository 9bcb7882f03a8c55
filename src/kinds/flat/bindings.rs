//! What a flat effect binds.
//!
//! A game often gives each marker a material. So ours are bindless where they can be, which takes other bindings.

use bevy::{
    ecs::system::SystemParamItem,
    prelude::*,
    render::{
        render_resource::{encase::internal::WriteInto, *},
        renderer::RenderDevice,
    },
};

use super::FlatEffect;
use crate::{
    render::{MaterialTable, bindless::WithSettings},
    settings::Playback,
};

#[derive(AsBindGroup)]
pub struct PlainBindings<U: ShaderType + WriteInto> {
    #[uniform(0)]
    settings: U,
    #[texture(1, sample_type = "float", filterable = false)]
    table: Handle<Image>,
    #[uniform(2)]
    live_address: UVec4,
    #[texture(3)]
    #[sampler(4)]
    texture: Option<Handle<Image>>,
    #[texture(5, sample_type = "float", filterable = false)]
    ground: Option<Handle<Image>>,
}

/// Mirrored in canvas_bindings.wgsl.
#[derive(AsBindGroup)]
#[data(2, UVec4, binding_array(11))]
#[bindless(index_table(range(0..6)))]
pub struct MarkingBindings {
    live_address: UVec4,
    #[texture(1, sample_type = "float", filterable = false)]
    table: Handle<Image>,
    #[texture(3, sample_type = "float", filterable = false)]
    ground: Option<Handle<Image>>,
    #[texture(4)]
    #[sampler(5)]
    mask: Option<Handle<Image>>,
}

impl From<&MarkingBindings> for UVec4 {
    fn from(bindings: &MarkingBindings) -> Self {
        bindings.live_address
    }
}

type Shared<E> = WithSettings<<E as FlatEffect>::Uniform, MarkingBindings>;

pub struct FlatBindings<E: FlatEffect, Plain> {
    plain: Plain,
    shared: Option<Shared<E>>,
}

/// The address of a material's texel, or 0 if it has none.
pub(crate) fn live_address(effect: &impl FlatEffect) -> u32 {
    Playback::find(effect).map_or(0, |playback| playback.playhead.address)
}

impl<E: FlatEffect, Plain> FlatBindings<E, Plain> {
    /// `with_mask` adds the mask to the plain bindings, which have no place for it.
    pub(super) fn new(
        effect: &E,
        [ground, mask]: [Option<Handle<Image>>; 2],
        with_mask: impl FnOnce(PlainBindings<E::Uniform>) -> Plain,
    ) -> Self {
        let (table, live_address) = (MaterialTable::IMAGE, UVec4::splat(live_address(effect)));
        let shared = E::BINDLESS.then(|| {
            let marking =
                MarkingBindings { live_address, table: table.clone(), ground: ground.clone(), mask };
            WithSettings(effect.uniform(), marking)
        });
        let (settings, texture) = (effect.uniform(), effect.texture());
        Self { plain: with_mask(PlainBindings { settings, table, live_address, texture, ground }), shared }
    }
}

impl<E: FlatEffect, Plain: AsBindGroup> AsBindGroup for FlatBindings<E, Plain> {
    type Data = ();
    type Param = (Plain::Param, <MarkingBindings as AsBindGroup>::Param);

    fn label() -> &'static str {
        Plain::label()
    }

    fn bind_group_data(&self) {}

    fn bindless_slot_count() -> Option<BindlessSlabResourceLimit> {
        Shared::<E>::bindless_slot_count().filter(|_| E::BINDLESS)
    }

    fn bindless_supported(device: &RenderDevice) -> bool {
        E::BINDLESS && Shared::<E>::bindless_supported(device)
    }

    fn bindless_descriptor() -> Option<BindlessDescriptor> {
        Shared::<E>::bindless_descriptor().filter(|_| E::BINDLESS)
    }

    crate::version::bind_shared_or_plain!();

    fn bind_group_layout_entries(device: &RenderDevice, plain: bool) -> Vec<BindGroupLayoutEntry> {
        match plain || !Self::bindless_supported(device) {
            true => Plain::bind_group_layout_entries(device, true),
            false => Shared::<E>::bind_group_layout_entries(device, false),
        }
    }
}
