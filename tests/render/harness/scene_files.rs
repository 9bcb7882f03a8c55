//! Saves and loads entities as the text of a scene file.

use bevy::{
    ecs::entity::EntityHashMap,
    prelude::*,
    world_serialization::{DynamicWorldBuilder, serde::WorldDeserializer},
};
use serde::de::DeserializeSeed;

use super::Stage;

/// Everything of ours on these entities, and of Bevy's what has a text form and is not the camera.
pub fn save(stage: &Stage, entities: impl IntoIterator<Item = Entity>) -> String {
    let registry = stage.resource::<AppTypeRegistry>().read();
    let mut scene =
        DynamicWorldBuilder::from_world(stage, &registry).extract_entities(entities.into_iter()).build();
    let bevys = [
        "Transform",
        "Visibility",
        "Mesh3d",
        "MeshMaterial3d",
        "MeshTag",
        "Aabb",
        "NoAutoAabb",
        "ChildOf",
        "Children",
    ];
    for entity in &mut scene.entities {
        entity.components.retain(|part| {
            let path = part.get_represented_type_info().unwrap().type_path_table();
            path.crate_name() == Some("bevy_shaderworks") || bevys.contains(&path.ident().unwrap())
        });
    }
    scene.serialize(&registry).unwrap()
}

pub fn load(stage: &mut Stage, text: &str, mut entities: EntityHashMap<Entity>) -> EntityHashMap<Entity> {
    let (registry, mut server) =
        (stage.resource::<AppTypeRegistry>().clone(), stage.resource::<AssetServer>().clone());
    let reader = WorldDeserializer { type_registry: &registry.read(), load_from_path: &mut server };
    let scene = reader.deserialize(&mut ron::Deserializer::from_str(text).unwrap()).unwrap();
    scene.write_to_world(stage, &mut entities).unwrap();
    entities
}
