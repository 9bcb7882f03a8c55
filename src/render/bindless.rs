//! Lets many materials share one bind group, and so a draw call.

use bevy::{
    ecs::system::SystemParamItem,
    render::{
        render_resource::{
            binding_types::{storage_buffer_read_only_sized, uniform_buffer},
            encase::internal::WriteInto,
            *,
        },
        renderer::RenderDevice,
        settings::WgpuFeatures,
    },
};

const SETTINGS: u32 = 0;
const SETTINGS_ARRAY: u32 = 10;

/// A uniform at 0, and bindless bindings that hold a table. Bevy's derive cannot make a generic uniform bindless.
pub struct WithSettings<U, B>(pub(crate) U, pub(crate) B);

impl<U: ShaderType + WriteInto, B> WithSettings<U, B> {
    fn data(&self) -> (u32, Vec<u8>) {
        (SETTINGS, uniform_bytes(&self.0))
    }
}

impl<U: ShaderType + WriteInto, B: AsBindGroup> AsBindGroup for WithSettings<U, B> {
    type Data = ();
    type Param = B::Param;

    fn label() -> &'static str {
        B::label()
    }

    fn bind_group_data(&self) {}

    fn bindless_slot_count() -> Option<BindlessSlabResourceLimit> {
        B::bindless_slot_count()
    }

    fn bindless_supported(device: &RenderDevice) -> bool {
        // The table joins an array of filterable textures.
        B::bindless_supported(device) && device.features().contains(WgpuFeatures::FLOAT32_FILTERABLE)
    }

    fn bindless_descriptor() -> Option<BindlessDescriptor> {
        let mut descriptor = B::bindless_descriptor()?;
        descriptor.resources.to_mut()[SETTINGS as usize] = BindlessResourceType::DataBuffer;
        let settings = BindlessBufferDescriptor {
            binding_number: BindingNumber(SETTINGS_ARRAY),
            bindless_index: BindlessIndex(SETTINGS),
            size: Some(U::min_size().get() as usize),
        };
        descriptor.buffers.to_mut().insert(0, settings);
        Some(descriptor)
    }

    crate::version::bind_with_data!();

    fn bind_group_layout_entries(device: &RenderDevice, plain: bool) -> Vec<BindGroupLayoutEntry> {
        let (plain, stages) = (plain || !Self::bindless_supported(device), ShaderStages::VERTEX_FRAGMENT);
        let mut entries = B::bind_group_layout_entries(device, plain);
        entries.push(match plain {
            true => uniform_buffer::<U>(false).build(SETTINGS, stages),
            false => storage_buffer_read_only_sized(false, Some(U::min_size())).build(SETTINGS_ARRAY, stages),
        });
        entries
    }
}

/// For the targets that have no bindless materials, whose own layouts Bevy makes as if they had.
pub(crate) fn plain_layout<M: AsBindGroup>(device: &RenderDevice) -> BindGroupLayoutDescriptor {
    BindGroupLayoutDescriptor::new(M::label(), &M::bind_group_layout_entries(device, true))
}

pub(crate) fn uniform_bytes(value: &(impl ShaderType + WriteInto)) -> Vec<u8> {
    let mut bytes = encase::UniformBuffer::new(Vec::new());
    bytes.write(value).expect("a vector grows as needed");
    bytes.into_inner()
}
