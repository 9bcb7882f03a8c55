//! Lets a [`Restyle`] draw a material whose colour is the library's liquid paint.
//!
//! The style works the paint out at each fragment, so no detail is lost to a texture. Its material
//! is a stand-in, and the mesh keeps the one that is animated and stirred.

use bevy::{ecs::entity_disabling::Disabled, prelude::*, render::render_resource::ShaderType};

use super::{
    LitMaterial, Restyle, Style, Surface,
    restyle::{ActiveStyle, StyleSource},
};
use crate::{
    base::{EffectSteps, Step, ever_spawned, modified},
    draw::{ShaderDefs, stand_in},
    ramp::RampUniform,
};

/// Mirrors `Paint` in liquid_paint.wgsl.
#[derive(ShaderType, Clone, Default)]
pub struct PaintUniform {
    pub(crate) ramp: RampUniform,
    /// Both sRGB-encoded.
    pub(crate) low: Vec3,
    pub(crate) emissive_strength: f32,
    pub(crate) high: Vec3,
    pub(crate) opacity: f32,
    pub(crate) scale: Vec2,
    pub(crate) offset: Vec2,
    pub(crate) manipulate: f32,
    pub(crate) turbulence: f32,
    pub(crate) veins: f32,
    pub(crate) stir: f32,
    pub(crate) unlit_share: f32,
    pub(crate) roughness: f32,
    pub(crate) live_address: u32,
    pub(crate) keeps_proportions: u32,
}

#[derive(Clone)]
pub(crate) struct Paint {
    pub(crate) uniform: PaintUniform,
    pub(crate) options: u32,
    pub(crate) by_position: bool,
    /// Bound in place of the base colour's texture.
    pub(crate) flow: Option<Handle<Image>>,
}

impl Paint {
    pub(super) fn defs(&self, defs: ShaderDefs) -> ShaderDefs {
        defs.flag("PAINTED", true).number("PAINT_OPTIONS", self.options).flag("PAINT_POSE", self.by_position)
    }
}

pub(crate) trait Paintable: Material {
    /// `None` while it is to be left as it is.
    fn as_surface(&self) -> Option<(Surface, Paint)>;
}

pub(crate) fn plugin<M: Paintable>(app: &mut App) {
    app.add_systems(EffectSteps, follow_styles::<M>.run_if(ever_spawned::<ActiveStyle>).in_set(Step::Tag));
}

/// Adds a material in the style of the `Restyle<S>` on `styled`.
pub(super) fn make_twin<S: Style>(
    world: &mut World,
    styled: Entity,
    (surface, paint): (Surface, Paint),
) -> Option<UntypedHandle> {
    let mut twin = LitMaterial::new(surface, world.get::<Restyle<S>>(styled)?.0.clone());
    twin._private.0.paint = Some(Box::new(paint));
    Some(world.add_asset::<LitMaterial<S>>(twin).untyped())
}

/// What a mesh's twin was made from, and the twin if there is one.
#[derive(Component, Clone)]
#[component(clone_behavior = Ignore)]
struct Painted<M: Paintable> {
    original: AssetId<M>,
    source: StyleSource,
    twin: Option<UntypedHandle>,
}

fn follow_styles<M: Paintable>(
    mut commands: Commands,
    meshes: Query<(Entity, &MeshMaterial3d<M>, &StyleSource, Option<&Painted<M>>), Allow<Disabled>>,
    finished: Query<(Entity, &Painted<M>), Or<(Without<MeshMaterial3d<M>>, Without<StyleSource>)>>,
    mut events: MessageReader<AssetEvent<M>>,
) {
    for (entity, painted) in &finished {
        let original = painted.original;
        commands.entity(entity).queue_silenced(move |mut entity: EntityWorldMut| {
            stand_in::take_off::<M>(entity.remove::<Painted<M>>(), original);
        });
    }
    let edited = modified(&mut events);
    let (mut current, mut stale) = (Vec::new(), Vec::new());
    for (entity, material, source, painted) in &meshes {
        let original = material.id();
        match painted
            .filter(|old| old.original == original && old.source == *source && !edited.contains(&original))
        {
            Some(painted) => current.push(painted),
            None => stale.push((entity, original, source.clone())),
        }
    }
    if stale.is_empty() {
        return;
    }
    let mut known: Vec<_> = current.into_iter().cloned().collect();
    commands.queue(move |world: &mut World| {
        for (entity, original, source) in stale {
            let shared =
                known.iter().find(|known| known.original == original && known.source == source).cloned();
            let Some(painted) = shared.or_else(|| {
                let surface = world.resource::<Assets<M>>().get(original)?.as_surface();
                let twin = surface.zip(source.style).and_then(|(surface, (styled, _))| {
                    (world.get::<ActiveStyle>(styled)?.make_twin)(world, styled, surface)
                });
                known.push(Painted { original, source, twin });
                known.last().cloned()
            }) else {
                continue;
            };
            let Ok(mut entity) = world.get_entity_mut(entity) else { continue };
            match painted.twin.clone() {
                Some(twin) => stand_in::put_on(&mut entity, original, twin),
                None => stand_in::take_off::<M>(&mut entity, original),
            }
            entity.insert(painted);
        }
    });
}
