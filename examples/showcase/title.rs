//! The title screen: dye that the pointer stirs, over the village, while the game's shaders compile.

use bevy::{
    picking::pointer::{PointerAction, PointerInput},
    prelude::*,
};
use bevy_shaderworks::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, (spawn_title, warm_up)).add_systems(Update, leave);
}

#[derive(Component)]
pub struct Title;

#[derive(Component)]
struct Prompt;

fn spawn_title(mut commands: Commands, assets: Res<AssetServer>) {
    let column = Node {
        width: percent(100),
        height: percent(100),
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        row_gap: vh(3),
        ..default()
    };
    let line = |text: &str, size: f32| {
        let shadow = TextShadow { offset: Vec2::splat(0.35 * size), color: Color::srgb_u8(0x14, 0x0f, 0x24) };
        (Text::new(text), TextFont { font_size: FontSize::Vw(size), ..default() }, shadow, Pickable::IGNORE)
    };
    let dye = FluidMaterial { background: Color::srgba(0.05, 0.02, 0.12, 0.9), ..default() };
    commands.spawn((
        (Title, column, GlobalZIndex(1)),
        MaterialNode(assets.add(dye)),
        children![line("SHADERWORKS", 9.0), (line("Loading", 3.0), Prompt)],
    ));
}

/// Or the first of each would be over before its shader had compiled.
fn warm_up(mut commands: Commands) {
    commands.spawn((WarmUp::default(), RingPulse::once(1.0), OnGround::default()));
    commands.spawn((WarmUp::default(), Beam::default()));
}

fn leave(
    mut commands: Commands,
    title: Single<Entity, With<Title>>,
    mut prompt: Single<&mut Text, With<Prompt>>,
    mut inputs: MessageReader<PointerInput>,
    warming: Query<&WarmUp>,
) {
    let clicks = inputs.read().filter(|input| matches!(input.action, PointerAction::Release(_))).count();
    if warming.is_empty() {
        prompt.set_if_neq(Text::new("Click to play"));
        if clicks > 0 {
            commands.entity(*title).despawn();
        }
    }
}
