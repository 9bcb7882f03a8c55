//! Decides which meshes lend their tag to an overlay, and names those that cannot show one.

use bevy::{
    ecs::{archetype::Archetype, component::ComponentId},
    mesh::MeshTag,
    platform::collections::HashSet,
    prelude::*,
};

use super::Overlaid;
use crate::{
    base::{
        EffectSteps, Step, Warnings, ever_spawned,
        loan::{self, Loan},
    },
    render::{
        ReadsTint,
        material_kinds::{MaterialKind, mark_holders},
        tag,
    },
};

pub(super) fn plugin(app: &mut App) {
    let is_used = ever_spawned::<Overlaid>;
    app.init_resource::<Kinds>().add_systems(PreStartup, list_kinds).add_systems(
        EffectSteps,
        (mark_untagged.run_if(is_used).in_set(Step::Write), report.run_if(is_used).in_set(Step::Report)),
    );
    type Standard = With<MeshMaterial3d<StandardMaterial>>;
    tag::point_at::<Overlaid, (Or<(Standard, With<ReadsTint>)>, Or<(Without<OwnShader>, With<Untagged>)>)>(
        app,
    );
}

/// On a mesh with a material of the game's own, whose shader may read the tag.
#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
pub(crate) struct OwnShader;

/// On one that extends a lit material, is not registered, and has no tag to lose.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct Untagged;

#[derive(Resource, Default)]
struct Kinds {
    /// The material components that have a variant for overlays.
    covered: HashSet<ComponentId>,
    /// The game's others, with the advice for each.
    others: Vec<(ComponentId, String)>,
}

pub(super) fn cover<M: Material>(app: &mut App) {
    let component = app.world_mut().register_component::<MeshMaterial3d<M>>();
    app.world_mut().get_resource_or_init::<Kinds>().covered.insert(component);
}

fn list_kinds(world: &mut World) {
    let mut others = Vec::new();
    for kind in MaterialKind::all(world).into_iter().filter(MaterialKind::is_a_games) {
        mark_holders::<OwnShader>(world, kind.component);
        if !world.resource::<Kinds>().covered.contains(&kind.component) {
            let name = ShortName(kind.path);
            others.push((
                kind.component,
                format!("`{name}`; add `OverlayMaterialPlugin::<{name}>::default()`"),
            ));
        }
    }
    // Without our features these types cannot be named.
    let flat = [
        ("bevy_sprite::sprite::Sprite", cfg!(any(feature = "2d", feature = "ui")), "2d"),
        (Mesh2d::type_path(), cfg!(any(feature = "2d", feature = "ui")), "2d"),
        ("bevy_ui::ui_node::Node", cfg!(feature = "ui"), "ui"),
    ];
    let registry = world.resource::<AppTypeRegistry>().clone();
    for (path, _, feature) in flat.into_iter().filter(|(_, is_drawn, _)| !is_drawn) {
        if let Some(component) =
            registry.read().get_with_type_path(path).and_then(|kind| kind.data::<ReflectComponent>())
        {
            let advice = format!("a `{}`; turn on bevy_shaderworks's feature `{feature}`", ShortName(path));
            others.push((component.register_component(world), advice));
        }
    }
    world.resource_mut::<Kinds>().others = others;
}

fn mark_untagged(
    mut commands: Commands,
    meshes: Query<
        (Entity, &Archetype, Option<&MeshTag>, Option<&Loan<MeshTag>>, Has<Overlaid>, Has<Untagged>),
        (With<OwnShader>, With<ReadsTint>, Or<(With<Overlaid>, With<Untagged>)>),
    >,
    kinds: Res<Kinds>,
) {
    for (mesh, components, tag, loan, is_overlaid, is_marked) in &meshes {
        let is_unregistered = kinds.others.iter().any(|(kind, _)| components.contains(*kind));
        match is_overlaid && is_unregistered && loan::own(tag, loan).is_none() {
            wanted if wanted == is_marked => {}
            true => _ = commands.entity(mesh).try_insert(Untagged),
            false => _ = commands.entity(mesh).try_remove::<Untagged>(),
        }
    }
}

fn report(
    things: Query<(&Overlaid, &Archetype, Has<Untagged>), Or<(Changed<Overlaid>, Changed<Mesh3d>)>>,
    kinds: Res<Kinds>,
    mut warnings: ResMut<Warnings>,
) {
    let things = things.iter().take_while(|_| !kinds.others.is_empty());
    for (_, components, _) in
        things.filter(|(overlaid, _, is_tinted)| !is_tinted || overlaid.needs.is_shaped())
    {
        for (_, advice) in kinds.others.iter().filter(|(kind, _)| components.contains(*kind)) {
            warnings.once(format!("a `Tint`, `Flash` or `Fade` does not show on {advice}"));
        }
    }
}
