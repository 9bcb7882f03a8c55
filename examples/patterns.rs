//! A sheet of the classic patterns: five fields in four forms, the star, the sector and the ring.

mod common;

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;
use common::{ExamplePlugin, framing, tuning::Tuning};

const FIELDS: [(GradientField, &str); 5] = [
    (GradientField::X, "x"),
    (GradientField::Y, "y"),
    (GradientField::Sum, "(x+y)"),
    (GradientField::Product, "(xy)"),
    (GradientField::Distance, "d"),
];
const FORMS: [(GradientForm, &str); 4] = [
    (GradientForm::Plain, "v"),
    (GradientForm::Double, "2v"),
    (GradientForm::Square, "v^2"),
    (GradientForm::OneMinusSquare, "1-v^2"),
];

fn main() -> AppExit {
    App::new()
        .add_plugins((ExamplePlugin::default(), framing::plugin, ShaderworksPlugins))
        .insert_resource(ClearColor(Color::srgb_u8(0x14, 0x16, 0x1c)))
        .insert_resource(common::Hint(
            "Five fields in four forms, and then the star, the sector and the ring.",
        ))
        .add_systems(Startup, spawn_sheet)
        .tune_material::<MaterialNode<GradientMaterial>, _>("star")
        .tune_material::<MaterialNode<SectorMaterial>, _>("sector")
        .tune_material::<MaterialNode<RingMaterial>, _>("ring")
        .offer::<SectorMaterial>("sector")
        .offer::<RingMaterial>("ring")
        .offer::<GradientMaterial>("star")
        .run()
}

fn spawn_sheet(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    let grid = Node {
        width: percent(100),
        height: percent(100),
        display: Display::Grid,
        grid_template_columns: RepeatedGridTrack::auto(6),
        column_gap: vmin(2.5),
        row_gap: vmin(1),
        justify_content: JustifyContent::Center,
        align_content: AlignContent::Center,
        ..default()
    };
    let mut ring = RingMaterial::default();
    ring.playback.phase = 0.5;
    commands.spawn(grid).with_children(|sheet| {
        for (row, (form, formula)) in FORMS.into_iter().enumerate() {
            for (field, value) in FIELDS {
                let value = if form == GradientForm::Plain { value.trim_matches(['(', ')']) } else { value };
                let gradient = MaterialNode(assets.add(GradientMaterial::new(field, form)));
                sheet.spawn(tile(formula.replace('v', value), gradient));
            }
            match row {
                0 => sheet.spawn(tile("star".into(), MaterialNode(assets.add(GradientMaterial::star())))),
                1 => sheet.spawn(tile("sector".into(), MaterialNode(assets.add(SectorMaterial::default())))),
                2 => sheet.spawn(tile("ring".into(), MaterialNode(assets.add(ring.clone())))),
                _ => continue,
            };
        }
    });
}

/// A pattern on black, with its name beneath.
fn tile(name: String, pattern: impl Bundle) -> impl Bundle {
    let square =
        Node { width: vmin(19), height: vmin(19), max_width: vw(13), max_height: vw(13), ..default() };
    (
        Node {
            flex_direction: FlexDirection::Column,
            align_items: AlignItems::Center,
            row_gap: vmin(0.5),
            ..default()
        },
        children![
            (
                square.clone(),
                BackgroundColor(Color::BLACK),
                children![(Name::new(name.clone()), square, pattern)]
            ),
            (Text::new(name), TextFont { font_size: FontSize::VMin(2.3), ..default() }),
        ],
    )
}
