//! One float texture that every material binds, for values that vary by entity or by frame.
//!
//! Writing a material rebuilds its bind group and re-queues every mesh that uses it. Writing
//! the table uploads only the rows that changed. It is a texture because WebGL2 has no storage
//! buffers.

mod upload;
mod view;

use std::{
    collections::BTreeSet,
    ops::Range,
    sync::{Arc, Mutex},
};

use bevy::{
    asset::uuid_handle,
    mesh::MeshTag,
    prelude::*,
    render::{render_resource::TextureFormat, renderer::RenderDevice},
    shader::load_shader_library,
    window::PrimaryWindow,
};
use range_alloc::RangeAllocator;

pub(crate) use view::ViewValues;

use crate::{
    shared::{EffectSteps, Step},
    target::texture,
};

pub(crate) const TABLE_IMAGE: Handle<Image> = uuid_handle!("5c0b1f0e-6d0a-4d5b-9c3e-1a7f4b8e2d61");

// These mirror table.wgsl.
const WIDTH: u32 = 2048;
const TAG_MARK: u32 = 0xb5 << 24;
const SCALE_FACTOR_ADDRESS: u32 = 1;
const VIEW_ADDRESS: u32 = 2;
pub(crate) const SCENE_LIGHTS_ADDRESS: u32 = 5;

/// Texel 0 stays zero and means "no slot"; the fixed addresses follow it.
const RESERVED: u32 = 64;
/// Keeps addresses below the tag's mark.
const MAX_ROWS: u32 = 8192;

pub(crate) fn plugin(app: &mut App) {
    load_shader_library!(app, "table.wgsl");
    app.init_resource::<Table>()
        .add_plugins((upload::plugin, view::plugin))
        .add_systems(Startup, read_device_limit)
        .add_systems(
            EffectSteps,
            (write_scale_factor.in_set(Step::Write), resize_texture.after(Step::Write).before(Step::Rebind)),
        );
}

type Freed = Arc<Mutex<Vec<Range<u32>>>>;

/// A run of texels, given back when the last clone is dropped.
#[derive(Clone)]
pub struct Slot(Arc<Allocation>);

struct Allocation {
    range: Range<u32>,
    freed: Freed,
}

impl Drop for Allocation {
    fn drop(&mut self) {
        if let Ok(mut freed) = self.freed.lock() {
            freed.push(self.range.clone());
        }
    }
}

impl Slot {
    pub(crate) fn address(&self) -> u32 {
        self.0.range.start
    }

    pub(crate) fn len(&self) -> usize {
        self.0.range.len()
    }

    /// Whether a cache holds the only clone.
    pub(crate) fn is_unused(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }

    /// The mark tells the shader that this is an address, not a tag of the game's own.
    pub(crate) fn tag(&self) -> MeshTag {
        MeshTag(TAG_MARK | self.address())
    }
}

#[derive(Resource)]
pub(crate) struct Table {
    texels: Vec<Vec4>,
    allocator: RangeAllocator<u32>,
    freed: Freed,
    dirty_rows: BTreeSet<u32>,
    max_rows: u32,
    texture_rows: u32,
    resized: bool,
    reported_full: bool,
}

impl Default for Table {
    fn default() -> Self {
        Self {
            texels: vec![Vec4::ZERO; WIDTH as usize],
            allocator: RangeAllocator::new(RESERVED..WIDTH),
            freed: default(),
            dirty_rows: default(),
            max_rows: WIDTH,
            texture_rows: 0,
            resized: false,
            reported_full: false,
        }
    }
}

impl Table {
    fn rows(&self) -> u32 {
        self.texels.len() as u32 / WIDTH
    }

    /// `None`, with one warning, when the texture is as large as the device allows.
    pub(crate) fn allocate(&mut self, texels: usize) -> Option<Slot> {
        for range in self.freed.lock().ok()?.drain(..) {
            self.allocator.free_range(range);
        }
        loop {
            if let Ok(range) = self.allocator.allocate_range(texels as u32) {
                return Some(Slot(Arc::new(Allocation { range, freed: self.freed.clone() })));
            }
            if self.rows() >= self.max_rows {
                if !core::mem::replace(&mut self.reported_full, true) {
                    warn!(
                        "too many effects for this device: their data fills a {WIDTH} × {} texture, so new ones are not drawn",
                        self.max_rows
                    );
                }
                return None;
            }
            let size = (self.rows() * 2).min(self.max_rows) * WIDTH;
            self.texels.resize(size as usize, Vec4::ZERO);
            self.allocator.grow_to(size);
        }
    }

    /// Allocates a slot that holds `values`.
    pub(crate) fn store(&mut self, values: &[Vec4]) -> Option<Slot> {
        let slot = self.allocate(values.len())?;
        self.write(slot.address(), values);
        Some(slot)
    }

    /// Writing what is already there uploads nothing.
    pub(crate) fn write(&mut self, address: u32, values: &[Vec4]) {
        let texels = &mut self.texels[address as usize..][..values.len()];
        if texels != values {
            texels.copy_from_slice(values);
            let last = address + values.len() as u32 - 1;
            self.dirty_rows.extend(address / WIDTH..=last / WIDTH);
        }
    }
}

fn read_device_limit(device: Res<RenderDevice>, mut table: ResMut<Table>) {
    table.max_rows = device.limits().max_texture_dimension_2d.min(MAX_ROWS);
}

fn write_scale_factor(window: Query<&Window, With<PrimaryWindow>>, mut table: ResMut<Table>) {
    let scale_factor = window.single().map_or(1.0, Window::scale_factor);
    table.write(SCALE_FACTOR_ADDRESS, &[Vec4::splat(scale_factor)]);
}

fn resize_texture(mut table: ResMut<Table>, mut images: ResMut<Assets<Image>>) -> Result {
    let rows = table.rows();
    table.resized = rows != table.texture_rows;
    if table.resized {
        images.insert(&TABLE_IMAGE, texture(UVec2::new(WIDTH, rows), TextureFormat::Rgba32Float, None))?;
        table.texture_rows = rows;
        table.dirty_rows.extend(0..rows);
    }
    Ok(())
}

/// A bind group keeps the texture that it was made with, so growth must remake it.
pub(crate) fn rebind<M: Asset>(table: Res<Table>, mut materials: ResMut<Assets<M>>) {
    if table.resized {
        materials.iter_mut().for_each(drop);
    }
}
