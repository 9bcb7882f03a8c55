//! Passes every shader variant of ours that a test compiles through naga's Metal and HLSL writers.
//!
//! If `SHADERS_OUT` names a folder, each is also saved there as WGSL, for a browser to compile.

use std::{
    collections::HashMap,
    env, fs,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    path::Path,
    sync::{LazyLock, Mutex},
};

use bevy::{
    asset::uuid::Uuid,
    prelude::*,
    render::{render_resource::RenderPipelineDescriptor, renderer::RenderDevice, settings::WgpuFeatures},
    shader::{ShaderCache, ShaderCacheError, ShaderCacheSource, ShaderDefVal, ValidateShader},
};
use naga::{
    back::{hlsl, msl},
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};

/// Bevy keeps only the driver's modules, so each variant is put together again, once for each build of the tests.
struct Variants {
    cache: ShaderCache<Result<(), String>, ()>,
    /// The source that the cache has for each path.
    sources: HashMap<String, String>,
}

fn hash(text: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(text)
}

/// The same in every app, as a handle's is not.
fn id_of(shader: &Shader) -> AssetId<Shader> {
    Uuid::from_u128(hash(&shader.path).into()).into()
}

pub fn check<'a>(
    world: &World,
    pipelines: impl Iterator<Item = &'a RenderPipelineDescriptor>,
) -> Result<(), String> {
    // Apps with and without a 2D renderer give one module different files, and a cache keeps its device's features.
    static VARIANTS: LazyLock<Mutex<HashMap<(bool, WgpuFeatures), Variants>>> = LazyLock::new(default);
    let (shaders, device) = (world.resource::<Assets<Shader>>(), world.resource::<RenderDevice>());
    let mut variants = VARIANTS.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let draws_2d = world.contains_resource::<Assets<ColorMaterial>>();
    let Variants { cache, sources } = variants
        .entry((draws_2d, device.features()))
        .or_insert_with(|| Variants { cache: new_cache(device), sources: default() });

    for (_, shader) in shaders.iter() {
        let source = shader.source.as_str();
        if sources.insert(shader.path.clone(), source.into()).is_none_or(|before| before != source) {
            let mut shader = shader.clone();
            shader.shader_defs.extend(device_defs(device));
            cache.set_shader(id_of(&shader), shader);
        }
    }
    // Tests in other processes leave a file for each variant that has passed.
    let marks = Path::new(env!("CARGO_TARGET_TMPDIR")).join("passed_shaders");
    fs::create_dir_all(&marks).unwrap();
    let build = format!("{:?}", env::current_exe().and_then(fs::metadata).and_then(|file| file.modified()));
    let stages = pipelines.flat_map(|pipeline| {
        let fragment = pipeline.fragment.iter().map(|stage| (&stage.shader, &stage.shader_defs));
        fragment.chain([(&pipeline.vertex.shader, &pipeline.vertex.shader_defs)])
    });
    for (shader, defs) in stages.filter_map(|(handle, defs)| Some((shaders.get(handle)?, defs))) {
        let is_ours =
            [&shader.path, shader.source.as_str()].iter().any(|text| text.contains("bevy_shaderworks"));
        let variant = format!("{} {defs:?} {:?}", hash(shader.source.as_str()), env::var_os("SHADERS_OUT"));
        let mark = marks.join(format!("{:016x}", hash(&variant)));
        if is_ours && !fs::read_to_string(&mark).is_ok_and(|passed| passed == build) {
            let outcome = cache.get(0, id_of(shader), defs).map_err(|error| error.to_string());
            let written = outcome.and_then(|written| (*written).clone());
            written.map_err(|error| format!("{} with {defs:?}: {error}", shader.path))?;
            fs::write(mark, &build).unwrap();
        }
    }
    Ok(())
}

#[cfg(not(bevy_0_20))]
fn new_cache(device: &RenderDevice) -> ShaderCache<Result<(), String>, ()> {
    ShaderCache::new((), device.features(), wgpu::DownlevelFlags::all(), load)
}

#[cfg(bevy_0_20)]
fn new_cache(_: &RenderDevice) -> ShaderCache<Result<(), String>, ()> {
    ShaderCache::new((), load)
}

/// Those that Bevy's own cache adds to every shader.
fn device_defs(device: &RenderDevice) -> impl Iterator<Item = ShaderDefVal> {
    const NAME: &str = "AVAILABLE_STORAGE_BUFFER_BINDINGS";
    let count = device.limits().max_storage_buffers_per_shader_stage;
    let reached = [3, 6].into_iter().filter(move |least| count >= *least);
    reached.map(|least| format!("{NAME}__GE_{least}").into()).chain([ShaderDefVal::UInt(NAME.into(), count)])
}

fn load(
    _: &(),
    source: ShaderCacheSource,
    _: &ValidateShader,
) -> Result<Result<(), String>, ShaderCacheError> {
    Ok(match source {
        ShaderCacheSource::Wgsl(text) => translate_wgsl(&text).map(|()| save(|| text)),
        // A browser gets what naga writes of it.
        #[cfg(not(bevy_0_20))]
        ShaderCacheSource::Naga(module) => translate(&module).map(|info| {
            save(|| {
                naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty())
                    .unwrap()
            })
        }),
        ShaderCacheSource::SpirV(_) => Err("it is SPIR-V".into()),
    })
}

fn save(wgsl: impl FnOnce() -> String) {
    if let Some(folder) = env::var_os("SHADERS_OUT") {
        let text = wgsl();
        fs::write(Path::new(&folder).join(format!("{:016x}.wgsl", hash(&text))), text).unwrap();
    }
}

pub fn translate_wgsl(text: &str) -> Result<(), String> {
    translate(&naga::front::wgsl::parse_str(text).map_err(|error| error.emit_to_string(text))?).map(drop)
}

fn translate(module: &naga::Module) -> Result<ModuleInfo, String> {
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    let info = validator.validate(module).map_err(|error| format!("{error:?}"))?;

    // Either writer may skip an entry point that it cannot write, and says so only in what it returns.
    let options = msl::Options { lang_version: (3, 0), fake_missing_bindings: true, ..default() };
    let (_, metal) =
        msl::write_string(module, &info, &options, &default()).map_err(|error| format!("Metal: {error}"))?;
    metal
        .entry_point_names
        .into_iter()
        .collect::<Result<Vec<_>, _>>()
        .map_err(|error| format!("Metal: {error}"))?;

    let (options, pipeline) = (hlsl_options(module), default());
    let written = hlsl::Writer::new(&mut String::new(), &options, &pipeline).write(module, &info, None);
    let names = written.map_err(|error| format!("HLSL: {error}"))?.entry_point_names;
    names.into_iter().collect::<Result<Vec<_>, _>>().map_err(|error| format!("HLSL: {error}"))?;
    Ok(info)
}

/// In an app, wgpu gives each array of bindings its length from the pipeline's layout.
fn hlsl_options(module: &naga::Module) -> hlsl::Options {
    let arrays = (module.global_variables.iter())
        .filter(|(_, global)| matches!(module.types[global.ty].inner, naga::TypeInner::BindingArray { .. }));
    let target = hlsl::BindTarget { binding_array_size: Some(16), ..default() };
    let binding_map = arrays.filter_map(|(_, global)| Some((global.binding?, target))).collect();
    hlsl::Options { binding_map, fake_missing_bindings: true, ..default() }
}
