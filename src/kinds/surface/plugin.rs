//! Adds a style to an app.

use core::marker::PhantomData;

use bevy::{asset::UntypedAssetId, prelude::*};

use super::{
    LitMaterial, Restyle, Style, SurfacePlugin, followed_lights, restyle, shade_variants, style_values,
};
use crate::{
    base::AppExt,
    render::{
        self, ReadsTint, material_kinds,
        overlay::{self, Overlaid},
        stand_in::Choice,
    },
    settings::preset,
};

/// Adds `LitMaterial<S>` and `Restyle<S>` for the [`Style`] `S`, with their preset files.
#[derive(Default)]
pub struct StylePlugin<S: Style>(PhantomData<S>);

impl<S: Style> Plugin for StylePlugin<S> {
    fn build(&self, app: &mut App) {
        app.add_once(SurfacePlugin).register_type::<Restyle<S>>().provide::<Restyle<S>>();
        render::add_material::<LitMaterial<S>>(app);
        app.register_asset_reflect::<LitMaterial<S>>();
        preset::register::<S>(app);
        preset::register::<LitMaterial<S>>(app);
        preset::apply_to_component::<Restyle<S>, S>(app, |restyle| &mut restyle.0);
        preset::apply_to_material::<MeshMaterial3d<LitMaterial<S>>, S>(app, |material| &mut material.style);
        preset::apply_to_material::<MeshMaterial3d<LitMaterial<S>>, _>(app, |material| material);

        style_values::add::<S>(app);
        if app.draws() {
            followed_lights::add_material::<S, LitMaterial<S>>(app);
            shade_variants::add_material::<S, LitMaterial<S>>(app);
            overlay::add_material::<LitMaterial<S>>(app, choose_overlaid::<S>);
            overlay::foreign::add_variant::<LitMaterial<S>, true>(app);
            restyle::add_style::<S>(app);
        }
    }

    fn finish(&self, app: &mut App) {
        if app.draws() {
            material_kinds::mark_meshes::<ReadsTint, LitMaterial<S>>(app.world_mut());
        }
    }
}

/// Every lit material shows a tint and an even flash. Only those that fade or shine pay for that.
fn choose_overlaid<S: Style>(world: &mut World, mesh: Entity, original: UntypedAssetId) -> Option<Choice> {
    world
        .get::<Overlaid>(mesh)
        .filter(|overlaid| overlaid.needs.is_shaped() && overlaid.needs.mask.is_none())?;
    overlay::variant(world, (mesh, original), false, |material: &LitMaterial<S>, needs, _| {
        let mut material = material.clone();
        material.variation.overlay = Some(needs.clone());
        material
    })
}
