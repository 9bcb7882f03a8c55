//! A window with the panel in it, whose texts a test can find and click.

use bevy::{camera::RenderTarget, input::ButtonState, prelude::*};
use bevy_egui::{EguiContext, EguiPlugin, EguiPrimaryContextPass, egui};
use bevy_panorbit_camera::{EguiFocusIncludesHover, PanOrbitCamera, PanOrbitCameraPlugin};
use bevy_shaderworks::prelude::*;

use crate::harness::{Setup, Stage};

pub const CUT_SHORT: &str = " (cut short)";

/// Each text that egui drew in the last frame, and where.
#[derive(Resource, Default)]
pub struct Texts(pub Vec<(String, Vec2)>);

/// The last text that egui was asked to put on the clipboard.
#[derive(Resource, Default)]
pub struct Copied(pub String);

fn read_copied(mut context: Single<&mut EguiContext>, mut copied: ResMut<Copied>) {
    for command in context.get_mut().output_mut(|output| std::mem::take(&mut output.commands)) {
        if let egui::OutputCommand::CopyText(text) = command {
            copied.0 = text;
        }
    }
}

fn read_texts(mut context: Single<&mut EguiContext>, mut texts: ResMut<Texts>) {
    let context = context.get_mut();
    let layers: Vec<_> = context.memory(|memory| memory.layer_ids().collect());
    texts.0.clear();
    context.graphics(|graphics| {
        for entry in
            layers.iter().filter_map(|layer| graphics.get(*layer)).flat_map(|list| list.all_entries())
        {
            if let egui::Shape::Text(text) = &entry.shape {
                let center = text.visual_bounding_rect().center();
                let mark = if text.galley.elided { CUT_SHORT } else { "" };
                texts.0.push((format!("{}{mark}", text.galley.text()), Vec2::new(center.x, center.y)));
            }
        }
    });
}

pub struct Desk {
    pub stage: Stage,
    pub window: Entity,
    pub camera: Entity,
}

impl Desk {
    pub fn new() -> Self {
        Self::with(Setup { plugins: Self::plugins, ..default() })
    }

    pub fn plugins(app: &mut App) {
        app.add_plugins((ShaderworksPlugins, EguiPlugin::default(), PanelPlugin, PanOrbitCameraPlugin))
            .insert_resource(EguiFocusIncludesHover(true));
        app.init_resource::<Texts>()
            .init_resource::<Copied>()
            .add_systems(EguiPrimaryContextPass, (read_texts, read_copied).after(ShaderworksSystems::Panel));
    }

    /// Its `plugins` must call [`Self::plugins`].
    pub fn with(setup: Setup) -> Self {
        let mut stage = Stage::with(Setup { size: UVec2::new(800, 720), ..setup });
        let (window, camera) = (stage.window(1.0), stage.camera());
        stage.put(camera, (RenderTarget::default(), PanOrbitCamera::default()));
        Self { stage, window, camera }
    }

    pub fn find(&mut self, text: &str) -> Vec2 {
        self.stage.play(0.5, 10);
        let texts = &self.stage.resource::<Texts>().0;
        texts.iter().rfind(|(drawn, _)| drawn == text).unwrap_or_else(|| panic!("no {text} in {texts:?}")).1
    }

    pub fn drag(&mut self, from: Vec2, to: Vec2) {
        self.stage.move_mouse(self.window, from);
        self.stage.play(0.06, 50);
        self.stage.click(self.window, ButtonState::Pressed);
        self.stage.step(0.02);
        self.stage.move_mouse(self.window, to);
        self.stage.write_message(bevy::input::mouse::MouseMotion { delta: to - from });
        self.stage.play(0.04, 50);
        self.stage.click(self.window, ButtonState::Released);
        self.stage.step(0.02);
    }

    pub fn click(&mut self, text: &str) {
        let place = self.find(text);
        self.drag(place, place);
    }
}
