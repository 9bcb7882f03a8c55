//! What users have stored in scene files. The files in tests/scenes are never edited: a new type, field
//! or component gets a new one.

use std::{collections::BTreeSet, fs};

use bevy::{
    prelude::*,
    reflect::{NamedField, TypeInfo, UnnamedField, enums::VariantInfo},
};

use crate::{
    harness::{
        Stage, props,
        scene_files::{load, save},
        version::REPOSITORY,
    },
    pitfalls::prepare,
};

/// The text of every stored file whose name ends so.
fn stored(ending: &str) -> String {
    let paths =
        fs::read_dir(format!("{REPOSITORY}/tests/scenes")).unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.to_string_lossy().ends_with(ending))
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
}

/// A type's path, and its fields or variants with their types.
fn describe(info: &TypeInfo) -> String {
    let named = |field: &NamedField| format!("{}: {}", field.name(), field.type_path_table().short_path());
    let unnamed =
        |field: &UnnamedField| format!("{}: {}", field.index(), field.type_path_table().short_path());
    let variant = |variant: &VariantInfo| {
        let fields: Vec<_> = match variant {
            VariantInfo::Struct(fields) => fields.iter().map(named).collect(),
            VariantInfo::Tuple(fields) => fields.iter().map(unnamed).collect(),
            VariantInfo::Unit(_) => Vec::new(),
        };
        format!("{}({})", variant.name(), fields.join(", "))
    };
    let parts: Vec<_> = match info {
        TypeInfo::Struct(fields) => fields.iter().map(named).collect(),
        TypeInfo::TupleStruct(fields) => fields.iter().map(unnamed).collect(),
        TypeInfo::Enum(variants) => variants.iter().map(variant).collect(),
        _ => Vec::new(),
    };
    parts.iter().fold(info.type_path().to_owned(), |line, part| format!("{line} | {part}"))
}

/// Each type's path alone, and then with each of its parts.
fn facts<'a>(lines: impl Iterator<Item = &'a str>) -> BTreeSet<String> {
    let of_line = |line: &'a str| {
        let mut parts = line.split(" | ");
        let path = parts.next().unwrap();
        parts.map(move |part| format!("{path} | {part}")).chain([path.to_owned()])
    };
    lines.flat_map(of_line).collect()
}

/// Ours, and the components of Bevy's that hold a material of ours.
fn is_stored(info: &TypeInfo) -> bool {
    let table = info.type_path_table();
    let is_holder = matches!(table.ident(), Some("MeshMaterial3d" | "MeshMaterial2d" | "MaterialNode"));
    // The tests' own types are registered too.
    let is_ours = table.crate_name() == Some("bevy_shaderworks")
        || is_holder && table.path().contains("<bevy_shaderworks::");
    is_ours && !table.path().contains("<render::")
}

#[test]
fn every_registered_type_has_the_path_and_fields_that_are_listed() {
    let stage = Stage::sized(16, 16);
    let registry = stage.resource::<AppTypeRegistry>().read();
    let lines: Vec<_> =
        registry.iter().map(|kind| kind.type_info()).filter(|info| is_stored(info)).map(describe).collect();
    let (registered, listed) = (facts(lines.iter().map(String::as_str)), facts(stored(".types").lines()));
    let lost: Vec<_> = listed.difference(&registered).collect();
    assert!(lost.is_empty(), "stored scenes need these: {lost:#?}");
    let new: Vec<_> = registered.difference(&listed).collect();
    assert!(
        new.is_empty(),
        "pin these with `#[type_path]`, and list them in a new file in tests/scenes: {new:#?}"
    );
}

#[test]
fn every_component_is_in_a_stored_scene() {
    let stage = Stage::sized(16, 16);
    let (registry, scenes) = (stage.resource::<AppTypeRegistry>().read(), stored(".scn.ron"));
    let missing: Vec<_> = (registry.iter_with_data::<ReflectComponent>().map(|(kind, _)| kind.type_info()))
        .filter(|info| is_stored(info) && info.type_path().starts_with("bevy_shaderworks::"))
        .map(TypeInfo::type_path)
        .filter(|path| !scenes.contains(&format!("\"{path}\"")))
        .collect();
    assert_eq!(missing, [""; 0]);
}

/// The lines of each component of each entity, by the entity's number and the component's first line.
fn components(scene: &str) -> Vec<(u64, Vec<&str>)> {
    let (mut entity, mut found) = (0, Vec::<(u64, Vec<&str>)>::new());
    for line in scene.lines() {
        match (line.len() - line.trim_start().len(), line.trim()) {
            (4, head) => entity = head.trim_end_matches(": (").parse().unwrap_or(entity),
            (8, head) if head.starts_with('"') => found.push((entity, vec![head])),
            (8.., rest) => found.last_mut().unwrap().1.push(rest),
            _ => {}
        }
    }
    found
}

/// Saved again, each component must have every line that it had, in order. It may have gained some.
fn assert_loads_whole(stage: &mut Stage, text: &str) {
    let loaded = load(stage, text, default());
    let mut again = save(stage, loaded.values().copied());
    // Through a mark, since one entity's new number may be another's old one.
    for (stored, now) in &loaded {
        again =
            again.replace(&now.to_bits().to_string(), &stored.to_bits().to_string().replacen('4', "4#", 1));
    }
    let again = again.replace("4#", "4");
    let (stored, kept) = (components(text), components(&again));
    assert_eq!(stored.len(), text.matches("\n        \"").count());
    assert!(!stored.is_empty());
    for (entity, lines) in stored {
        let same = kept.iter().find(|(other, kept)| (*other, kept[0]) == (entity, lines[0]));
        let mut kept = same.iter().flat_map(|(_, kept)| kept);
        let lost = lines.iter().find(|line| !kept.any(|kept| kept == *line));
        assert_eq!(lost, None, "in {}", lines[0]);
    }
}

#[test]
fn a_scene_of_the_first_release_loads_with_every_value() {
    let mut stage = Stage::new();
    prepare(&mut stage);
    assert_loads_whole(&mut stage, include_str!("../scenes/v1.scn.ron"));
    let quad = stage.quad(props::unlit(props::RED));
    let shown = stage.shot();
    stage.despawn(quad);
    assert!(stage.shot() != shown);
}

/// No field of any component in that file has its default value.
#[test]
fn every_public_component_loads_with_every_value() {
    let mut stage = Stage::sized(16, 16);
    assert_loads_whole(&mut stage, include_str!("../scenes/v1_every_component.scn.ron"));
    assert_loads_whole(&mut stage, include_str!("../scenes/v1_outlines.scn.ron"));
    assert_loads_whole(&mut stage, include_str!("../scenes/v1_shade.scn.ron"));
    assert_loads_whole(&mut stage, include_str!("../scenes/v1_overlays.scn.ron"));
    assert_loads_whole(&mut stage, include_str!("../scenes/v1_data.scn.ron"));
    stage.play(0.3, 10);
}

#[test]
fn clocks_load_where_they_were_saved() {
    use bevy_shaderworks::prelude::*;
    let mut stage = Stage::only_3d(16);
    let loaded = load(&mut stage, include_str!("../scenes/v1_clocks.scn.ron"), default());
    stage.step(0.0);
    let entity = stage.entity(*loaded.values().next().unwrap());
    assert_eq!(entity.get::<Fade>().unwrap().current(), 0.75);
    assert!(
        entity.get::<PictureParticles>().unwrap().is_transitioning()
            && entity.get::<PointerPlane>().unwrap().on_mesh
    );
}

#[test]
fn a_restyled_mesh_of_the_first_release_gets_its_own_material_back() {
    use bevy_shaderworks::prelude::*;
    let mut stage = Stage::only_3d(16);
    prepare(&mut stage);
    let mesh = stage.quad(props::matte(props::RED));
    let plain = stage.shot();
    stage.put(mesh, Restyle(Halftone::manga()));
    let styled = stage.shot();
    // As a scene holds it: the twin's handle was not saved.
    let record = stage.get::<Restyled>(mesh).unwrap().clone();
    stage.entity_mut(mesh).remove::<MeshMaterial3d<StandardMaterial>>();
    stage.put(mesh, (record, MeshMaterial3d::<HalftoneMaterial>::default()));
    assert!(stage.shot() == styled && styled != plain);
    stage.entity_mut(mesh).remove::<Restyle<Halftone>>();
    assert!(stage.shot() == plain);
}

/// These files hold Bevy's own components too, as Bevy 0.19 writes them.
#[cfg(not(bevy_0_20))]
mod whole_entities {
    use bevy::{asset::uuid::Uuid, mesh::MeshTag, prelude::*};
    use bevy_shaderworks::prelude::*;

    use crate::harness::{Stage, props, scene_files::load};

    fn store<A: Asset>(stage: &mut Stage, id: u128, asset: A) {
        stage.resource_mut::<Assets<A>>().insert(Uuid::from_u128(id), asset).unwrap();
    }

    fn only<C: Component>(stage: &mut Stage) -> Entity {
        stage.query_filtered::<Entity, With<C>>().single(stage).unwrap()
    }

    #[test]
    fn running_effects_draw_again_and_give_back_what_they_had_lent() {
        let mut stage = Stage::new();
        stage.camera();
        store(&mut stage, 1, Mesh::from(Rectangle::from_length(0.8)));
        store(&mut stage, 2, HalftoneMaterial::default());
        let fluid = Fluid { quality: FluidQuality::Low, ..default() };
        store(&mut stage, 3, FluidMaterial { fluid, ..default() });
        store(&mut stage, 4, LiquidMaterial { stir: 0.1, ..default() });
        store(&mut stage, 5, props::picture(2, 2, |_, _| [255; 4]));
        let empty = stage.shot();
        let wanted = crate::harness::Picture::open("tests/scenes/v1_running.png".as_ref());

        for text in [include_str!("../scenes/v1_running.scn.ron"), include_str!("../scenes/v1_loans.scn.ron")]
        {
            let loaded = load(&mut stage, text, default());
            let difference = stage.shot().difference(&wanted);
            assert!(difference < 0.3, "{difference}");

            let tinted = only::<Tint>(&mut stage);
            let (dye, liquid) = (
                only::<MeshMaterial3d<FluidMaterial>>(&mut stage),
                only::<MeshMaterial3d<LiquidMaterial>>(&mut stage),
            );
            let lent = |stage: &Stage| {
                let [dye, liquid] = [dye, liquid].map(|entity| stage.entity(entity));
                [
                    dye.contains::<Fluid>(),
                    dye.contains::<PointerPlane>(),
                    liquid.contains::<TrailMap>(),
                    liquid.contains::<PointerPlane>(),
                ]
            };
            assert_eq!(lent(&stage), [true; 4]);
            stage.entity_mut(tinted).remove::<Tint>();
            stage.entity_mut(dye).remove::<MeshMaterial3d<FluidMaterial>>();
            stage.entity_mut(liquid).remove::<MeshMaterial3d<LiquidMaterial>>();
            stage.shot();
            assert_eq!((lent(&stage), stage.get::<MeshTag>(tinted)), ([false; 4], Some(&MeshTag(7))));

            loaded.values().for_each(|entity| _ = stage.try_despawn(*entity));
            assert!(stage.shot() == empty);
        }
    }
}
