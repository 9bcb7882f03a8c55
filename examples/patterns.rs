//! A sheet of the classic patterns: five fields in four forms, the star, the sector and the ring.

mod common;

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;
use clap::Parser;
use common::{BesidePanel, Flags, rgb};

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
    let mut app = common::app(&Flags::parse());
    app.insert_resource(ClearColor(rgb(0x14161c))).add_systems(Startup, spawn_sheet);
    common::run(app)
}

fn spawn_sheet(world: &mut World) {
    world.spawn((Camera2d, BesidePanel));
    let grid = Node {
        display: Display::Grid,
        grid_template_columns: RepeatedGridTrack::auto(6),
        column_gap: vh(2.5),
        row_gap: vh(1),
        margin: UiRect::all(auto()),
        ..default()
    };
    let sheet = world.spawn((grid, BesidePanel)).id();

    let flags = world.resource::<Flags>().clone();
    let (mut star, mut sector, mut ring) =
        (GradientMaterial::star(), SectorMaterial::default(), RingMaterial::default());
    ring.playback.phase = 0.5;
    if flags.preset_is::<SectorMaterial>() {
        sector = flags.look(sector);
    } else if flags.preset_is::<RingMaterial>() {
        ring = flags.look(ring);
    } else {
        star = flags.look(star);
    }

    for (row, (form, formula)) in FORMS.into_iter().enumerate() {
        for (field, value) in FIELDS {
            let value = if form == GradientForm::Plain { value.trim_matches(['(', ')']) } else { value };
            tile(world, sheet, &formula.replace('v', value), GradientMaterial::new(field, form));
        }
        match row {
            0 => tuned_tile(world, sheet, "star", star.clone()),
            1 => tuned_tile(world, sheet, "sector", sector.clone()),
            2 => tuned_tile(world, sheet, "ring", ring.clone()),
            _ => {}
        }
    }
}

fn tile<M: UiMaterial<Data: Eq + std::hash::Hash + Clone>>(
    world: &mut World,
    sheet: Entity,
    name: &str,
    material: M,
) -> (Entity, Handle<M>) {
    let material = world.add_asset(material);
    let cell = world
        .spawn((
            Node {
                flex_direction: FlexDirection::Column,
                align_items: AlignItems::Center,
                row_gap: vh(0.5),
                ..default()
            },
            ChildOf(sheet),
        ))
        .id();
    let square = Node { width: vh(19), height: vh(19), max_width: vw(9.5), max_height: vw(9.5), ..default() };
    let backing = world.spawn((square.clone(), BackgroundColor(Color::BLACK), ChildOf(cell))).id();
    let node = world.spawn((square, MaterialNode(material.clone()), ChildOf(backing))).id();
    world.spawn((Text::new(name), TextFont { font_size: FontSize::Vh(2.3), ..default() }, ChildOf(cell)));
    (node, material)
}

fn tuned_tile<M: UiMaterial<Data: Eq + std::hash::Hash + Clone> + Preset>(
    world: &mut World,
    sheet: Entity,
    name: &str,
    material: M,
) {
    let (node, material) = tile(world, sheet, name, material);
    world.resource::<Flags>().clone().watch::<M>(world, node);
    world.spawn(PanelSection::asset(name, &material));
}
