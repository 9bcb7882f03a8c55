//! Makes another's shaders show overlays, by adding a few calls to a copy of their source.
//!
//! Bevy has no hook in a material's shader, and a game's own could not be asked to call ours.

mod source;

use core::hash::BuildHasher;

use bevy::{
    asset::uuid::Uuid,
    platform::{collections::HashMap, hash::FixedHasher},
    prelude::*,
    shader::{ShaderRef, Source},
};

pub(crate) use source::Entry;

use crate::{
    base::{load_shader, modified},
    version,
};

/// The copy of a shader that has this entry point spliced. It is there once [`Splices`] says so.
pub(crate) fn spliced(shader: &Handle<Shader>, entry: Entry) -> Handle<Shader> {
    let name = shader.path().map_or_else(|| shader.id().to_string(), ToString::to_string);
    Uuid::from_u64_pair(version::SHADER_IDS, FixedHasher.hash_one((name, entry))).into()
}

/// Each shader that was asked for, and once it has loaded, whether it could be spliced.
#[derive(Resource, Default)]
pub(crate) struct Splices(HashMap<(Handle<Shader>, Entry), Option<Result<(), String>>>);

impl Splices {
    /// `None` until it has been tried.
    pub(crate) fn ask(world: &mut World, shader: ShaderRef, entry: Entry) -> Option<Result<(), String>> {
        let key = (load_shader(world.resource::<AssetServer>(), shader), entry);
        if world.get_resource_or_init::<Self>().0.entry(key.clone()).or_default().is_none() {
            world.resource_scope(|world, mut splices: Mut<Self>| {
                splices.0.insert(key.clone(), splice(&key, &mut world.resource_mut()));
            });
        }
        world.resource::<Self>().0[&key].clone()
    }
}

fn splice(
    (handle, entry): &(Handle<Shader>, Entry),
    shaders: &mut Assets<Shader>,
) -> Option<Result<(), String>> {
    let (original, copy) = (shaders.get(handle)?, spliced(handle, *entry));
    let text = match &original.source {
        Source::SpirV(_) => Err("it is not WGSL".into()),
        source => source::splice(source.as_str(), *entry),
    };
    let stem = original.path.rsplit_once('.').map_or(&*original.path, |(stem, _)| stem);
    let shader = text.map_err(|reason| format!("in `{}`, {reason}", original.path)).map(|text| Shader {
        shader_defs: original.shader_defs.clone(),
        file_dependencies: original.file_dependencies.clone(),
        // Beside the original, whose imports may be relative.
        ..version::shader_from(text, format!("{stem}_spliced_{:x}", FixedHasher.hash_one(copy.id())))
    });
    Some(shader.map(|shader| shaders.insert(&copy, shader).expect("a fixed id is always valid")))
}

/// Splices those that have loaded or were edited. Returns whether there were any.
pub(crate) fn follow_shaders(
    mut events: MessageReader<AssetEvent<Shader>>,
    mut splices: ResMut<Splices>,
    mut shaders: ResMut<Assets<Shader>>,
) -> bool {
    let edited = modified(&mut events);
    let mut has_news = false;
    for (key, outcome) in
        splices.0.iter_mut().filter(|(key, outcome)| outcome.is_none() || edited.contains(&key.0.id()))
    {
        *outcome = splice(key, &mut shaders);
        has_news |= outcome.is_some();
    }
    has_news
}
