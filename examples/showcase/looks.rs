//! Space goes through the print looks, then Blinn-Phong, then Bevy's own materials.

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_shaderworks::prelude::*;

use super::Level;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_hint)
        .add_systems(Update, (next_look.run_if(input_just_pressed(KeyCode::Space)), match_page).chain());
}

#[derive(Component)]
struct Hint;

fn spawn_hint(mut commands: Commands) {
    commands.spawn((
        Hint,
        Text::new("Space: next look"),
        TextFont { font_size: FontSize::Vh(2.4), ..default() },
        BackgroundColor(Color::srgb_u8(0x14, 0x0f, 0x24)),
        Node {
            position_type: PositionType::Absolute,
            left: vh(2),
            top: vh(2),
            padding: UiRect::axes(vh(1.2), vh(0.5)),
            ..default()
        },
    ));
}

fn next_look(
    mut commands: Commands,
    level: Single<Entity, With<Level>>,
    camera: Single<Entity, With<Camera>>,
    mut hint: Single<&mut Text, With<Hint>>,
    mut index: Local<usize>,
) {
    let names: Vec<_> =
        PrintPage::presets().into_iter().map(|(name, _)| name).chain(["plastic", "standard"]).collect();
    *index = (*index + 1) % names.len();
    let name = names[*index];
    hint.0 = format!("Space: next look ({name})");

    commands.entity(*camera).remove::<PrintPage>();
    let mut level = commands.entity(*level);
    level.remove::<UsePreset<Halftone>>();
    match (Halftone::named(name), BlinnPhong::named(name)) {
        (Some(print), _) => level.insert(Restyle(print)),
        (_, Some(gloss)) => level.insert(Restyle(gloss)),
        _ => level.remove::<Restyle<BlinnPhong>>(),
    };
}

/// Gives the camera the page that is printed in the level's inks.
fn match_page(
    mut commands: Commands,
    print: Single<&Restyle<Halftone>, Changed<Restyle<Halftone>>>,
    camera: Single<Entity, With<Camera>>,
) {
    commands.entity(*camera).insert(PrintPage::for_style(&print));
}
