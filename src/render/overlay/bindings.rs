//! What a material binds beside its own, to show an overlay. The numbers mirror overlay.wgsl, and are far above a game's.

use bevy::{
    ecs::system::SystemParamItem,
    prelude::*,
    render::{render_resource::*, renderer::RenderDevice},
};

use super::{Needs, Overlaid};
use crate::render::MaterialTable;

#[derive(AsBindGroup)]
pub(crate) struct RecordBindings {
    #[texture(900, sample_type = "float", filterable = false)]
    table: Handle<Image>,
    #[uniform(901)]
    record: UVec4,
}

impl RecordBindings {
    pub(super) const TABLE: u32 = 900;

    pub(crate) fn new(record: Option<&Overlaid>) -> Self {
        Self {
            table: MaterialTable::IMAGE,
            record: UVec4::splat(record.map_or(0, |record| record.address())),
        }
    }
}

#[derive(AsBindGroup)]
pub struct MaskBindings {
    #[texture(902)]
    #[sampler(903)]
    mask: Option<Handle<Image>>,
}

impl MaskBindings {
    pub(crate) fn new(needs: Option<&Needs>) -> Self {
        Self { mask: needs.and_then(|needs| needs.mask.clone()) }
    }
}

/// Two sets of bindings in one group.
pub struct Both<A, B>(pub(crate) A, pub(crate) B);

impl<A: AsBindGroup, B: AsBindGroup> AsBindGroup for Both<A, B> {
    type Data = ();
    type Param = (A::Param, B::Param);

    fn label() -> &'static str {
        A::label()
    }

    fn bind_group_data(&self) {}

    crate::version::bind_both!();

    fn bind_group_layout_entries(device: &RenderDevice, _: bool) -> Vec<BindGroupLayoutEntry> {
        [A::bind_group_layout_entries(device, true), B::bind_group_layout_entries(device, true)].concat()
    }
}
