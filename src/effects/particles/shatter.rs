//! Bursts a sprite into its pixels, or gathers it from them.

use bevy::{
    camera::visibility::{VisibilitySystems, VisibleEntities},
    ecs::entity::EntityHashSet,
    prelude::*,
    sprite::Anchor,
};

use super::{
    PictureParticles,
    material::{Burst, Content, Movers, UNTOUCHED},
    sheets::{Owner, SheetStores, Sheets, Showing},
    sources::{Absent, Sources},
};
use crate::{
    base::{
        AppExt, EffectSteps, Private, Step, check_plugin, clear_after, ever_spawned, needs_plugin, sanitize,
    },
    render::Readiness,
    settings::{Clocks, Insertion, Playback, Progress, playback},
};

/// Along a sprite's longer side. One with more pixels bursts into larger pieces.
const MOST_PIECES: u32 = 256;

pub(super) fn plugin(app: &mut App) {
    app.register_type::<Shatter>().provide::<Shatter>().register_required_components::<Shatter, Pieces>();
    playback::keep_time::<Shatter>(app, Insertion::Restarts, |shatter| Some(&mut shatter.playback));
    clear_after::<Shatter, Pieces>(app);
    app.add_systems(EffectSteps, play.run_if(ever_spawned::<Shatter>).in_set(Step::Simulate));
    if app.draws_2d() {
        app.add_systems(EffectSteps, show.run_if(ever_spawned::<Shatter>).in_set(Step::Build)).add_systems(
            PostUpdate,
            hide_sprites.run_if(any_with_component::<Shatter>).after(VisibilitySystems::CheckVisibility),
        );
    }
}

/// Bursts this entity's `Sprite` into its own pixels, or gathers it from them. It needs the feature `2d`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn fight(mut commands: Commands, slime: Entity, knight: Sprite) {
///     commands.entity(slime).insert(Shatter { despawn: true, ..default() });
///     commands.spawn((knight, Shatter::gather(0.8)));
/// }
/// ```
///
/// # Usage notes
///
/// - The `Sprite` is left alone, and is only not drawn while it is in pieces. Those follow its frame, colour, flips,
///   size and anchor. A sliced, tiled or fitted one is stretched.
/// - A sprite more than 256 pixels long bursts into that many pieces along that side.
/// - A [`Progress`] on the entity places the pieces, in place of `playback`.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, Clone)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::particles"]
pub struct Shatter {
    /// Plays from nothing to the whole sprite.
    pub gathers: bool,
    /// How far the pieces fly, in lengths of the sprite.
    #[reflect(@0.0..=4.0_f32)]
    pub reach: f32,
    /// How far they fall meanwhile, in those lengths. Negative rises.
    #[reflect(@-4.0..=4.0_f32)]
    pub fall: f32,
    /// Despawns the entity at the end, if `playback` plays once.
    pub despawn: bool,
    /// Its timing.
    pub playback: Playback,
    #[doc(hidden)]
    #[reflect(ignore)]
    pub _private: Private,
}

needs_plugin!(Shatter, "ParticlesPlugin");

/// Triggered on a [`Shatter`] that plays once, at its end.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct ShatterEnded {
    /// The entity with the `Shatter`.
    pub entity: Entity,
}

impl Default for Shatter {
    fn default() -> Self {
        Self::burst(0.9)
    }
}

impl Shatter {
    /// Flies apart and falls, and is gone in `seconds`.
    pub fn burst(seconds: f32) -> Self {
        Self {
            gathers: false,
            reach: 1.0,
            fall: 1.0,
            despawn: false,
            playback: Playback::once(seconds),
            _private: default(),
        }
    }

    /// Comes together from all round, and is whole in `seconds`.
    pub fn gather(seconds: f32) -> Self {
        Self { gathers: true, fall: 0.0, ..Self::burst(seconds) }
    }

    /// From 0, whole, to 1, gone.
    fn amount(&self, held: Option<&Progress>) -> f32 {
        let progress = sanitize::fraction(held.map_or(self.playback.progress(), |held| held.0));
        if self.gathers { 1.0 - progress } else { progress }
    }
}

#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
struct Pieces {
    sheets: Sheets,
    is_loading: bool,
    hides_sprite: bool,
}

fn play(
    mut commands: Commands,
    (clocks, readiness): (Clocks, Readiness),
    mut effects: Query<(Entity, &mut Shatter, &Pieces, Has<Progress>)>,
) {
    for (entity, mut shatter, pieces, is_held) in &mut effects {
        let Shatter { playback, despawn, .. } = shatter.bypass_change_detection();
        if pieces.is_loading || readiness.holds_back(entity, playback) {
            continue;
        }
        playback.tick(&clocks);
        if playback.is_moving(&clocks) && !is_held {
            clocks.frames.request_another();
        }
        if playback.has_just_ended(playback.is_finished() && !is_held) {
            commands.trigger(ShatterEnded { entity });
            if *despawn {
                commands.entity(entity).try_despawn();
            }
        }
    }
}

fn show(
    mut effects: Query<(Entity, &Shatter, &mut Pieces, Option<(Ref<Sprite>, &Anchor)>, Option<&Progress>)>,
    (mut sources, mut stores, readiness): (Sources, SheetStores, Readiness),
) {
    for (entity, shatter, mut pieces, sprite, held) in &mut effects {
        let form = match &sprite {
            Some((sprite, _)) => {
                sources.form("Shatter", &sprite.image, sprite.texture_atlas.as_ref()).and_then(|cell| {
                    let part = sprite.rect.map(|part| {
                        URect::from_corners(
                            cell.frame.min + part.min.as_uvec2(),
                            cell.frame.min + part.max.as_uvec2(),
                        )
                    });
                    cell.cropped(part.unwrap_or(cell.frame))
                        .map_err(|cause| sources.refuse("Shatter", &cause))
                })
            }
            None => Err(sources.refuse("Shatter", "its entity has no `Sprite`")),
        };
        let amount = shatter.amount(held);
        pieces.is_loading = matches!(form, Err(Absent::Loading));
        pieces.hides_sprite =
            form.is_ok() && amount > 0.0 && (shatter.gathers || !readiness.is_compiling(entity));
        let is_over = shatter.playback.is_finished() && held.is_none();
        let Some((form, (sprite, anchor))) = form.ok().zip(sprite).filter(|_| !is_over) else {
            pieces.sheets = default();
            continue;
        };

        let texels = form.frame.size();
        let size = sprite.custom_size.unwrap_or(texels.as_vec2()).map(sanitize::finite);
        let burst = Burst {
            place: Rect::from_center_size(-anchor.0 * size, size.abs()),
            flips: BVec2::new(sprite.flip_x, sprite.flip_y) ^ size.cmplt(Vec2::ZERO),
            reach: sanitize::gain(shatter.reach),
            fall: sanitize::within(shatter.fall, -sanitize::BRIGHTEST, sanitize::BRIGHTEST),
        };
        let settings = &PictureParticles {
            size: size.abs().max_element(),
            // A plain colour is one texel, and needs more pieces than that.
            density: if texels.max_element() < 4 { 16 } else { MOST_PIECES },
            per_texel: (4..=MOST_PIECES).contains(&texels.max_element()),
            tint: sprite.color,
            lift: 0.0,
            ..PictureParticles::pixel_art()
        };
        let content =
            Content::Picture { image: sprite.image.clone(), form, is_text: false, burst: Some(burst) };
        // While the sprite shows, they are there only so that their shader is ready.
        let scatter = if pieces.hides_sprite { amount } else { 1.0 };
        let movers = Movers { trail: UNTOUCHED, flow: UNTOUCHED, is_carried: false, is_staged: true };
        let owner = Owner {
            entity,
            settings,
            is_edited: sprite.is_changed(),
            stands_in: true,
            is_2d: true,
            plane: size,
            movers,
        };
        pieces.sheets.show(
            [Showing { content, scatter, is_gathering: false, progress: 1.0 }],
            &owner,
            &mut stores,
        );
    }
}

/// The cameras' lists are made afresh in each frame, so this leaves no trace.
fn hide_sprites(effects: Query<(Entity, &Pieces)>, mut cameras: Query<&mut VisibleEntities>) {
    let hidden: EntityHashSet =
        effects.iter().filter(|(_, pieces)| pieces.hides_sprite).map(|(entity, _)| entity).collect();
    for mut seen in cameras.iter_mut().filter(|_| !hidden.is_empty()) {
        seen.entities.values_mut().for_each(|class| class.retain(|entity| !hidden.contains(entity)));
    }
}
