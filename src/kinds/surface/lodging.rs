//! Binds a lit material's extra maps in the places of those that it lacks.
//!
//! With the table it has as many bindings as `StandardMaterial`, and many devices allow a stage only 16.

use bevy::prelude::*;

use super::{LitMaterial, Style};
use crate::render::ShaderDefs;

/// In the order in which they are given a place. Each name is that of a def in surface_bindings.wgsl.
const LODGERS: [(&str, &str); 3] =
    [("SHADE_TEXTURE_AT", "shade texture"), ("SHIFT_MAP_AT", "shift map"), ("OCCLUSION_AT", "occlusion map")];
const STYLE: usize = 3;

pub(super) struct Lodging {
    /// What the places of the roughness, emissive, normal and style maps hold.
    pub(super) bound: [Option<Handle<Image>>; 4],
    /// Which of those each lodger is in.
    places: [Option<usize>; 3],
    /// The first lodger for which there is no room.
    left_out: Option<&'static str>,
    has_style_texture: bool,
}

impl Lodging {
    pub(super) fn of<S: Style>(LitMaterial { surface, style, .. }: &LitMaterial<S>) -> Self {
        let mut bound = [
            surface.metallic_roughness_texture.clone().filter(|_| style.metal_and_roughness()),
            surface.emissive_texture.clone(),
            surface.normal_map_texture.clone(),
            style.texture(),
        ];
        let has_style_texture = bound[STYLE].is_some();
        let lodgers = [&surface.shade.texture, &surface.shade.shift_map, &surface.occlusion_texture];
        let places = lodgers.map(|map| {
            // A glTF file's occlusion is often in the image that has its roughness.
            let shared = bound.iter().position(|own| map.is_some() && own == map);
            let place = shared.or(bound.iter().position(Option::is_none)).filter(|_| map.is_some())?;
            bound[place].clone_from(map);
            Some(place)
        });
        let left_out = (0..LODGERS.len()).find(|index| lodgers[*index].is_some() && places[*index].is_none());
        Self { bound, places, left_out: left_out.map(|index| LODGERS[index].1), has_style_texture }
    }

    pub(super) fn defs(&self, defs: ShaderDefs) -> ShaderDefs {
        let defs = defs.flag("STYLE_PLACE_LENT", !self.has_style_texture && self.bound[STYLE].is_some());
        let places = self.places.map(|place| place.unwrap_or(self.bound.len()) as u32);
        LODGERS.iter().zip(places).fold(defs, |defs, ((name, _), place)| defs.number(name, place))
    }

    pub(super) fn problem(&self) -> Option<String> {
        self.left_out.map(|map| {
            format!(
                "a lit material has room for four textures beside its base colour's, and leaves out its {map}; \
                 an occlusion map takes no room in the red of the metal and roughness map"
            )
        })
    }
}
