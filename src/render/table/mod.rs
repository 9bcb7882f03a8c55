//! Float textures that materials bind, for values that vary by entity, by frame or by camera.
//!
//! Writing a material rebuilds its bind group and re-queues every mesh that uses it. Writing
//! a table uploads only the rows that changed. They are textures because WebGL2 has no storage
//! buffers.

mod pages;
mod scale;
mod upload;
mod view;

use std::sync::{Arc, Mutex};

use bevy::{
    asset::uuid_handle,
    prelude::*,
    render::{render_resource::TextureFormat, renderer::RenderDevice},
};

pub(crate) use scale::pixel_ratio;
pub(crate) use view::ViewValues;

use crate::{
    base::{EffectSteps, Step, texture},
    version::embed_shaders,
};
use pages::{Pages, Run};

// These mirror table.wgsl.
const WIDTH: u32 = 2048;
const VIEW_ADDRESS: u32 = 1;

/// Texel 0 stays zero and means "no slot"; the fixed addresses follow it.
const RESERVED: u32 = 8;
/// Keeps addresses below a tag's top byte.
const MAX_ROWS: u32 = 8192;
const FIXED_ROWS: u32 = 128;

/// For the materials that a game holds. Its texture is never replaced, since a game may have bound
/// it in an `ExtendedMaterial` that we cannot reach.
pub(crate) type MaterialTable = Table<false>;
/// For effects that make their own geometry, with private materials. It grows and shrinks.
pub(crate) type ShapeTable = Table<true>;

pub(crate) fn plugin(app: &mut App) {
    fn add<const GROWS: bool>(app: &mut App) {
        app.init_resource::<Table<GROWS>>()
            .add_plugins(upload::plugin::<GROWS>)
            .add_systems(EffectSteps, fit_texture::<GROWS>.in_set(FitTextures).in_set(Step::Upload));
    }
    embed_shaders!(app, "table.wgsl");
    app.add_plugins((add::<false>, add::<true>, upload::diagnostic, scale::plugin, view::plugin))
        .add_systems(Startup, read_device_limit);
}

/// Where the tables' textures may be replaced.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct FitTextures;

type Freed = Arc<Mutex<Vec<Run>>>;

/// A run of texels, given back when the last clone is dropped.
#[derive(Clone)]
pub struct Slot(Arc<Allocation>);

struct Allocation {
    run: Run,
    freed: Freed,
}

impl Drop for Allocation {
    fn drop(&mut self) {
        if let Ok(mut freed) = self.freed.lock() {
            freed.push(self.run);
        }
    }
}

impl Slot {
    pub(crate) fn address(&self) -> u32 {
        self.0.run.start
    }

    pub(crate) fn len(&self) -> usize {
        self.0.run.len as usize
    }

    /// Whether a cache holds the only clone.
    pub(crate) fn is_unused(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }
}

#[derive(Resource)]
pub(crate) struct Table<const GROWS: bool> {
    /// Whole rows, as many as are in use.
    texels: Vec<Vec4>,
    pages: Pages,
    freed: Freed,
    /// Whether each has changed since it was uploaded. Those past the end have not.
    dirty_rows: Vec<bool>,
    max_rows: u32,
    texture_rows: u32,
    resized: bool,
    reported_full: bool,
}

impl<const GROWS: bool> Default for Table<GROWS> {
    fn default() -> Self {
        // The smallest slots that come in crowds: a pulse's, and a `Progress`'s.
        let mut pages = Pages::new(WIDTH, if GROWS { 4 } else { 1 });
        pages.take(RESERVED, WIDTH);
        Self {
            texels: vec![Vec4::ZERO; WIDTH as usize],
            pages,
            freed: default(),
            dirty_rows: default(),
            max_rows: if GROWS { WIDTH } else { FIXED_ROWS },
            texture_rows: 0,
            resized: false,
            reported_full: false,
        }
    }
}

impl<const GROWS: bool> Table<GROWS> {
    pub(crate) const IMAGE: Handle<Image> = if GROWS {
        uuid_handle!("5c0b1f0e-6d0a-4d5b-9c3e-1a7f4b8e2d61")
    } else {
        uuid_handle!("e3a94c17-58bd-4f02-a7c6-92d0f61b3e48")
    };

    fn rows(&self) -> u32 {
        self.texels.len() as u32 / WIDTH
    }

    fn collect_freed(&mut self) {
        let freed = self.freed.lock().map(|mut freed| core::mem::take(&mut *freed));
        freed.into_iter().flatten().for_each(|run| self.pages.give_back(run));
    }

    /// `None`, with one warning, when the table is full.
    pub(crate) fn allocate(&mut self, texels: usize) -> Option<Slot> {
        self.collect_freed();
        let Some(run) = self.pages.take(texels as u32, self.max_rows * WIDTH) else {
            if !core::mem::replace(&mut self.reported_full, true) {
                let what = if GROWS {
                    "lines, trails, pulses and pictures"
                } else {
                    "tints, progresses and animated materials"
                };
                warn!(
                    "too many {what}: their data fills a {WIDTH} × {} texture, so new ones wait for room",
                    self.max_rows
                );
            }
            return None;
        };
        let end = (run.start + run.len).next_multiple_of(WIDTH);
        self.texels.resize(self.texels.len().max(end as usize), Vec4::ZERO);
        Some(Slot(Arc::new(Allocation { run, freed: self.freed.clone() })))
    }

    /// Allocates a slot that holds `values`.
    pub(crate) fn store(&mut self, values: &[Vec4]) -> Option<Slot> {
        let slot = self.allocate(values.len())?;
        self.write(slot.address(), values);
        Some(slot)
    }

    /// Stores a function of 0..1, for `sampled` in table.wgsl.
    pub(crate) fn tabulate(&mut self, steps: usize, function: impl Fn(f32) -> Vec4) -> Option<Slot> {
        self.store(&(0..=steps).map(|step| function(step as f32 / steps as f32)).collect::<Vec<_>>())
    }

    pub(crate) fn read(&self, address: u32) -> Vec4 {
        self.texels[address as usize]
    }

    /// Writing what is already there uploads nothing.
    pub(crate) fn write(&mut self, address: u32, values: &[Vec4]) {
        let texels = &mut self.texels[address as usize..][..values.len()];
        if texels != values {
            texels.copy_from_slice(values);
            let rows = (address / WIDTH) as usize..(address + values.len() as u32).div_ceil(WIDTH) as usize;
            self.dirty_rows.resize(self.dirty_rows.len().max(rows.end), false);
            self.dirty_rows[rows].fill(true);
        }
    }
}

fn read_device_limit(device: Res<RenderDevice>, mut table: ResMut<ShapeTable>) {
    table.max_rows = device.limits().max_texture_dimension_2d.min(MAX_ROWS);
}

/// A growing table doubles as needed, and shrinks once three quarters of it are free.
fn fit_texture<const GROWS: bool>(
    mut table: ResMut<Table<GROWS>>,
    mut images: ResMut<Assets<Image>>,
) -> Result {
    table.collect_freed();
    let used = table.pages.end() / WIDTH;
    let keeps_size = used <= table.texture_rows && 4 * used > table.texture_rows;
    let kept_rows = if keeps_size { table.texture_rows } else { used };
    let rows = if GROWS { kept_rows } else { FIXED_ROWS };
    table.pages.shrink_to(kept_rows * WIDTH);
    table.resized = rows != table.texture_rows;
    if table.resized {
        let image = texture(UVec2::new(WIDTH, rows), TextureFormat::Rgba32Float, None);
        images.insert(&Table::<GROWS>::IMAGE, image)?;
        table.texture_rows = rows;
        table.texels.truncate((used * WIDTH) as usize);
        table.texels.shrink_to_fit();
        table.dirty_rows = vec![true; table.rows() as usize];
    }
    // Rows past the texture can only have been taken and freed again within this frame.
    let kept = table.rows().min(rows);
    table.texels.truncate((kept * WIDTH) as usize);
    table.dirty_rows.truncate(kept as usize);
    Ok(())
}

/// A run condition: the [`ShapeTable`] is another texture since this frame.
pub(crate) fn was_resized(table: Res<ShapeTable>) -> bool {
    table.resized
}
