//! Draws each mesh beneath a [`Shade`] or a [`SpotInk`] with a variant of its material.

use std::sync::Arc;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use super::{MaterialShades, Shade, Style, material::HoldsLit, restyle::StyleSource};
use crate::{
    base::{AppExt, EffectSteps, Is2d, Nearest, NeedsPlugin, Origin, Step, Warnings, ever_spawned, inherit},
    render::{
        ReadsTint, SpotInk,
        stand_in::{self, Changeover, Choice},
        variants::variant,
    },
    settings::preset,
};

pub(super) fn plugin(app: &mut App) {
    preset::add_component::<Shade>(app);
    app.register_type::<MaterialShades>().provide::<MaterialShades>();
    if app.draws() {
        inherit::<Shades>(app);
        let is_used = ever_spawned::<Shade>.or_else(ever_spawned::<MaterialShades>);
        app.add_systems(EffectSteps, mark_sources.run_if(is_used).in_set(Step::Simulate));
        let reports = (
            report_unseen::<Shade>.run_if(ever_spawned::<Shade>),
            report_unseen::<MaterialShades>.run_if(ever_spawned::<MaterialShades>),
        );
        app.add_systems(EffectSteps, reports.in_set(Step::Report));
    }
}

/// Inherited down the hierarchy.
#[derive(Component, Clone, PartialEq)]
#[component(clone_behavior = Ignore)]
struct Shades(Arc<(MaterialShades, Option<Shade>)>);

fn mark_sources(
    mut commands: Commands,
    changed: Query<Entity, (Or<(Changed<Shade>, Changed<MaterialShades>)>, Allow<Disabled>)>,
    mut removed: (RemovedComponents<Shade>, RemovedComponents<MaterialShades>),
    owners: Query<AnyOf<(&MaterialShades, &Shade)>, Allow<Disabled>>,
) {
    for owner in changed.iter().chain(removed.0.read()).chain(removed.1.read()) {
        let Ok(mut entity) = commands.get_entity(owner) else { continue };
        match owners.get(owner) {
            Ok((each, rest)) => entity
                .try_insert(Origin(Shades(Arc::new((each.cloned().unwrap_or_default(), rest.cloned()))))),
            Err(_) => entity.try_remove::<Origin<Shades>>(),
        };
    }
}

fn report_unseen<C: NeedsPlugin>(
    added: Query<Entity, Added<C>>,
    children: Query<&Children>,
    drawn: Query<(), Or<(With<Mesh3d>, Is2d)>>,
    lit: Query<(), Or<(With<ReadsTint>, With<StyleSource>)>>,
    mut warnings: ResMut<Warnings>,
) {
    for owner in &added {
        let family = || children.iter_descendants(owner).chain([owner]);
        if family().any(|part| drawn.contains(part)) && !family().any(|part| lit.contains(part)) {
            let [name, _] = C::names();
            warnings.once(format!("a `{name}` shows only on lit styles; give its entity a `Restyle`, or a material such as `BlinnPhongMaterial`"));
        }
    }
}

pub(super) fn add_material<S: Style, M: HoldsLit<S>>(app: &mut App) {
    stand_in::add::<M, Shades>(app, Changeover::WhenReady, |world, mesh, original| {
        let (MaterialShades(each), rest) = &*world.get::<Shades>(mesh)?.0;
        let own = world.get::<MeshMaterial3d<StandardMaterial>>(mesh).map(|own| &own.0);
        let listed = each.iter().find(|(material, _)| Some(material) == own).map(|(_, shade)| shade);
        let shade = listed.or(rest.as_ref())?.clone();
        let shaders = shade.defs(default()).hashed();
        let make = move |shade: &Shade, world: &World| {
            let mut material = world.resource::<Assets<M>>().get(original.typed::<M>())?.clone();
            material.lit_mut().surface.shade = shade.clone();
            Some(material)
        };
        Some(Choice { variant: variant(world, original, shade, make)?.untyped(), shaders })
    });
    stand_in::add::<M, Nearest<SpotInk>>(app, Changeover::WhenReady, |world, mesh, original| {
        world.get::<Nearest<SpotInk>>(mesh)?;
        let make = move |_: &SpotInk, world: &World| {
            let mut material = world.resource::<Assets<M>>().get(original.typed::<M>())?.clone();
            material.lit_mut().variation.is_spot_ink = true;
            Some(material)
        };
        variant(world, original, SpotInk, make).map(Into::into)
    });
}
