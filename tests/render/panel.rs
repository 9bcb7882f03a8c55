//! The tuning panel, driven by the mouse.

use bevy::{
    camera::RenderTarget,
    input::{
        ButtonState,
        mouse::{MouseScrollUnit, MouseWheel},
    },
    prelude::*,
    window::WindowEvent,
};
use bevy_egui::{EguiContext, EguiPlugin, EguiPrimaryContextPass, egui};
use bevy_panorbit_camera::{EguiFocusIncludesHover, PanOrbitCamera, PanOrbitCameraPlugin};
use bevy_shaderworks::prelude::*;

use crate::harness::{Setup, Stage};

/// Each text that egui drew in the last frame, and where.
#[derive(Resource, Default)]
struct Texts(Vec<(String, Vec2)>);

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
                texts.0.push((text.galley.text().into(), Vec2::new(center.x, center.y)));
            }
        }
    });
}

struct Desk {
    stage: Stage,
    window: Entity,
    camera: Entity,
}

impl Desk {
    fn new() -> Self {
        let plugins = |app: &mut App| {
            app.add_plugins((ShaderworksPlugins, EguiPlugin::default(), PanelPlugin, PanOrbitCameraPlugin))
                .insert_resource(EguiFocusIncludesHover(true));
            app.init_resource::<Texts>()
                .add_systems(EguiPrimaryContextPass, read_texts.after(ShaderworksSystems::Panel));
        };
        let mut stage = Stage::with(Setup { plugins, size: UVec2::new(800, 720), ..default() });
        let (window, camera) = (stage.window(1.0), stage.camera());
        stage.put(camera, (RenderTarget::default(), PanOrbitCamera::default()));
        Self { stage, window, camera }
    }

    fn find(&mut self, text: &str) -> Vec2 {
        self.stage.play(0.5, 10);
        let texts = &self.stage.resource::<Texts>().0;
        texts.iter().rfind(|(drawn, _)| drawn == text).unwrap_or_else(|| panic!("no {text} in {texts:?}")).1
    }

    fn drag(&mut self, from: Vec2, to: Vec2) {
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

    fn click(&mut self, text: &str) {
        let place = self.find(text);
        self.drag(place, place);
    }
}

#[test]
fn sliders_enums_presets_and_reset_edit_a_material() {
    let mut desk = Desk::new();
    let first = BlinnPhongMaterial::new(Color::BLACK, BlinnPhong { diffuse: 7.123_456, ..default() });
    let handle: Handle<BlinnPhongMaterial> = desk.stage.add_asset(first.clone());
    desk.stage.spawn(PanelSection::asset("Material", &handle));
    let now = |desk: &Desk| desk.stage.resource::<Assets<BlinnPhongMaterial>>().get(&handle).unwrap().clone();

    let row = desk.find("Ambient").y;
    assert_eq!(now(&desk), first, "showing a value outside its range leaves it alone");
    desk.drag(Vec2::new(650.0, row), Vec2::new(790.0, row));
    assert_eq!(
        (now(&desk).style.ambient, now(&desk).style.diffuse),
        (2.0, 7.123_456),
        "the slider ends where the field's range does"
    );

    desk.click("Per fragment");
    desk.click("Flat");
    desk.click("Rig");
    desk.click("Scene");
    assert_eq!((now(&desk).style.shading, now(&desk).style.lighting), (ShadingRate::Flat, Lighting::Scene));
    desk.click("Scene");
    desk.click("Rig");
    assert_eq!(now(&desk).style.lighting, Lighting::Rig(default()));

    desk.click("Preset");
    desk.click("Metal");
    assert_eq!(now(&desk), BlinnPhongMaterial::new(Color::BLACK, BlinnPhong::metal()));
    desk.click("Reset");
    assert_eq!(now(&desk), first);
}

#[test]
fn neither_the_camera_nor_an_effect_reacts_to_the_panel() {
    let mut desk = Desk::new();
    let plane = desk.stage.spawn((PointerPlane::new(Vec2::splat(40.0)), TrailMap::default())).id();
    desk.stage.spawn(PanelSection::component::<TrailMap>("Trail", plane));
    let slider = Vec2::new(650.0, desk.find("Radius").y);
    let view = *desk.stage.get::<Transform>(desk.camera).unwrap();
    let hit = |desk: &Desk| !desk.stage.get::<PlaneHits>(plane).unwrap().is_empty();

    desk.stage.move_mouse(desk.window, slider);
    desk.stage.play(0.3, 10);
    let wheel = MouseWheel {
        unit: MouseScrollUnit::Line,
        x: 0.0,
        y: 3.0,
        window: desk.window,
        phase: bevy::input::touch::TouchPhase::Moved,
    };
    desk.stage.write_message(wheel);
    desk.stage.write_message(WindowEvent::from(wheel));
    desk.stage.step(0.1);
    assert!(!hit(&desk));
    desk.drag(slider, Vec2::new(100.0, 400.0));
    assert!(!hit(&desk) && desk.stage.get::<TrailMap>(plane).unwrap().radius < 0.02);
    assert_eq!(desk.stage.get::<Transform>(desk.camera), Some(&view));

    desk.drag(Vec2::new(100.0, 400.0), Vec2::new(160.0, 400.0));
    assert!(hit(&desk) && desk.stage.get::<Transform>(desk.camera) != Some(&view));
}
