//! The wizard shoots at one slime after another. Each flashes when hit, and dies in its own way.

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;

use super::{
    Breathes, TEXEL,
    art::{Art, Figure},
    at,
};

const STAFF: Vec2 = vec2(-47.5, 0.0);
const BOLT_SECONDS: f32 = 0.28;
const SECONDS_BETWEEN_BOLTS: f32 = 0.45;
const HEALTH: u32 = 2;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_slimes)
        .add_systems(Update, (shoot, fly, rise).chain())
        .add_observer(come_back);
}

#[derive(Component)]
struct Slime {
    turn: u32,
    health: u32,
    death: Fade,
}

#[derive(Component)]
struct Bolt {
    target: Entity,
    age: f32,
}

#[derive(Component)]
struct Rising;

/// The text that counts the coins. Its parent shines for each.
#[derive(Component, Default)]
pub struct Purse(u32);

fn spawn_slimes(mut commands: Commands, art: Res<Art>) {
    let dying = |form| Fade { form, ..Fade::vanish(0.9) };
    let slimes = [
        (vec2(8.0, -27.0), 0x68f060, Fade { patch_size: 0.45, edge_width: 0.3, ..dying(FadeForm::Burn) }),
        (vec2(32.0, -12.0), 0xff6078, Fade { mask: Some(art.spiral.clone()), ..dying(FadeForm::Mask) }),
        (vec2(48.0, -35.0), 0x58c0ff, dying(FadeForm::Iris)),
        (vec2(70.0, -18.0), 0xffc040, dying(FadeForm::Dots)),
    ];
    for ((place, color, death), turn) in slimes.into_iter().zip(0..) {
        let [_, red, green, blue] = u32::to_be_bytes(color);
        let slime = Slime { turn, health: HEALTH, death };
        commands.spawn((
            art.sprite(Figure::Slime),
            at(place),
            Tint::new(Color::srgb_u8(red, green, blue)),
            Breathes,
            slime,
        ));
    }
}

fn shoot(
    mut commands: Commands,
    (time, keys, art): (Res<Time>, Res<ButtonInput<KeyCode>>, Res<Art>),
    slimes: Query<(Entity, &Slime)>,
    mut wait: Local<f32>,
) {
    *wait -= time.delta_secs();
    let target = slimes.iter().filter(|(_, slime)| slime.health > 0).min_by_key(|(_, slime)| slime.turn);
    if let Some((target, _)) = target.filter(|_| *wait <= 0.0 || keys.just_pressed(KeyCode::Space)) {
        *wait = SECONDS_BETWEEN_BOLTS;
        commands.entity(target).insert(Outlined::new(Color::WHITE, TEXEL));
        let bolt = commands
            .spawn((Transform::from_translation((STAFF * TEXEL).extend(200.0)), Bolt { target, age: 0.0 }))
            .id();
        commands
            .entity(bolt)
            .insert((MotionTrail::default(), Visibility::default()))
            .with_child((art.sprite(Figure::Bolt), Transform::from_scale(Vec3::splat(TEXEL))));
    }
}

fn fly(
    mut commands: Commands,
    time: Res<Time>,
    mut bolts: Query<(Entity, &mut Bolt, &mut Transform)>,
    mut slimes: Query<(&mut Slime, &GlobalTransform)>,
    mut purse: Single<(&mut Purse, &mut Text, &ChildOf)>,
) {
    for (entity, mut bolt, mut place) in &mut bolts {
        let Ok((mut slime, target)) = slimes.get_mut(bolt.target) else { continue };
        bolt.age += time.delta_secs() / BOLT_SECONDS;
        let (share, target) = (bolt.age.min(1.0), target.translation().xy());
        place.translation =
            ((STAFF * TEXEL).lerp(target, share) + Vec2::Y * 240.0 * share * (1.0 - share)).extend(200.0);
        if share < 1.0 {
            continue;
        }
        commands.entity(entity).despawn();
        commands.entity(bolt.target).insert(Flash::new(Color::WHITE, 0.25));
        commands.spawn((
            (Text2d::new("12"), TextFont::from_font_size(40.0), Rising),
            Transform::from_translation((target + Vec2::Y * 70.0).extend(300.0)),
            (Outlined::new(Color::BLACK, 3.0), Flash::new(Color::srgb(1.0, 0.8, 0.1), 0.4)),
            Fade { form: FadeForm::Opacity, despawn: true, ..Fade::vanish(0.8) },
        ));
        if slime.health == 1 {
            commands.entity(bolt.target).remove::<Outlined>().insert(slime.death.clone());
            let (purse, text, panel) = &mut *purse;
            purse.0 += 5;
            text.0 = purse.0.to_string();
            commands.entity(panel.parent()).insert(Flash::shine(0.6));
        }
        slime.health = slime.health.saturating_sub(1);
    }
}

fn rise(time: Res<Time>, mut numbers: Query<&mut Transform, With<Rising>>) {
    numbers.iter_mut().for_each(|mut number| number.translation.y += 70.0 * time.delta_secs());
}

/// A slime that has gone is beamed back, and waits its turn.
fn come_back(ended: On<FadeEnded>, mut commands: Commands, mut slimes: Query<(&mut Slime, &Fade)>) {
    let Ok((mut slime, fade)) = slimes.get_mut(ended.entity) else { return };
    if fade.current() > 0.0 {
        let mut arrival = Fade::appear(0.7);
        arrival.apply_preset(Fade { direction: Vec3::NEG_Y, ..Fade::named("beam_up").unwrap_or_default() });
        commands.entity(ended.entity).insert(arrival);
    } else {
        (slime.health, slime.turn) = (HEALTH, slime.turn + 4);
    }
}
