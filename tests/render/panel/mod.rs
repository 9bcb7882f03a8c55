//! The tuning panel, driven by the mouse.

pub mod desk;

use bevy::{
    camera::RenderTarget,
    input::{
        ButtonState,
        mouse::{MouseScrollUnit, MouseWheel},
    },
    prelude::*,
    reflect::Typed,
    window::WindowEvent,
};
use bevy_egui::egui;
use bevy_shaderworks::{PanelFolders, ShownPreset, prelude::*};

use crate::harness::Setup;
use desk::{CUT_SHORT, Copied, Desk, Texts};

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

#[test]
fn copy_and_save_give_the_preset_and_a_failed_save_says_why() {
    let mut desk = Desk::new();
    let look = RingMaterial { width: 0.123, ..RingMaterial::sonar() };
    let handle: Handle<RingMaterial> = desk.stage.add_asset(look.clone());
    desk.stage.spawn(PanelSection::asset("Ring", &handle));
    desk.click("Copy as file");
    assert_eq!(desk.stage.resource::<Copied>().0, look.to_ron());

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("looks/mine.ron");
    desk.click("Save…");
    let usual = desk.stage.resource::<PanelFolders>()[0].1.join("ring.ron");
    let field = desk.find(&usual.display().to_string()).with_x(500.0);
    desk.drag(field, field);
    let key = |key| egui::Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: egui::Modifiers::COMMAND,
    };
    for event in [key(egui::Key::A), egui::Event::Text(file.display().to_string())] {
        desk.stage.write_message(bevy_egui::input::EguiInputEvent { context: desk.camera, event });
    }
    desk.click("Save");
    desk.stage.play(0.2, 10);
    let texts = &desk.stage.resource::<Texts>().0;
    assert!(
        texts.iter().any(|(text, _)| text.starts_with("Cannot save") && text.contains("mine.ron")),
        "{texts:?}"
    );

    std::fs::create_dir(file.parent().unwrap()).unwrap();
    desk.click("Save");
    desk.find(&format!("Saved {}", file.display()));
    assert_eq!(std::fs::read_to_string(file).unwrap(), look.to_ron());
}

#[test]
fn the_panel_comes_back_on_the_next_camera() {
    let mut desk = Desk::new();
    desk.stage.spawn(PanelSection::resource::<ClearColor>("Background"));
    desk.find("Reset");
    desk.stage.despawn(desk.camera);
    desk.stage.resource_mut::<Texts>().0.clear();
    desk.stage.play(0.3, 10);
    let camera = desk.stage.camera();
    desk.stage.put(camera, RenderTarget::default());
    desk.find("Reset");
}

#[test]
fn each_effect_that_attaches_to_the_game_has_its_presets_and_fields() {
    fn check<C: Component<Mutability = bevy::ecs::component::Mutable> + Preset>(
        desk: &mut Desk,
        field: &str,
        title: &str,
    ) {
        let entity = desk.stage.spawn(C::default()).id();
        let section = desk.stage.spawn(PanelSection::component::<C>("Effect", entity)).id();
        desk.find(field);
        desk.click(title);
        assert_eq!(
            desk.stage.get::<C>(entity).unwrap().to_ron(),
            C::named(&title.to_lowercase()).unwrap().to_ron()
        );
        desk.stage.despawn(section);
    }
    let mut desk = Desk::new();
    // Or the flash would be gone.
    desk.stage.resource_mut::<Time<Virtual>>().pause();
    check::<Beam>(&mut desk, "Jitter", "Tether");
    check::<MotionTrail>(&mut desk, "Lifetime", "Blade");
    check::<OnGround>(&mut desk, "Above", "Floor");
    check::<Fade>(&mut desk, "Amount", "Burn");
    check::<Flash>(&mut desk, "Color", "Heal");
}

#[test]
fn the_look_comes_first_with_whole_labels_and_their_documentation() {
    let mut desk = Desk::new();
    let handle: Handle<BlinnPhongMaterial> = desk.stage.add_asset(BlinnPhongMaterial::default());
    desk.stage.spawn(PanelSection::asset("Material", &handle));
    assert!(desk.find("Shininess").y < desk.find("Surface").y);
    let shows = |desk: &Desk, part: &str| {
        desk.stage.resource::<Texts>().0.iter().any(|(text, _)| text.contains(part))
    };
    assert!(!shows(&desk, "Base color"), "the surface is folded");

    desk.click("Surface");
    desk.find("Emissive exposure weight");
    assert!(!shows(&desk, CUT_SHORT));
    let label = desk.find("Shading");
    desk.stage.move_mouse(desk.window, label);
    desk.stage.play(2.0, 10);
    let info = BlinnPhong::type_info().as_struct().unwrap();
    assert!(shows(&desk, info.field("shading").unwrap().docs().unwrap().trim()));
}

#[test]
fn a_preset_replaces_the_whole_look_of_a_type_that_holds_another() {
    let mut desk = Desk::new();
    let handle: Handle<FluidMaterial> = desk.stage.add_asset(FluidMaterial::default());
    desk.stage.spawn(PanelSection::asset("Dye", &handle));
    desk.click("Ink");
    assert_eq!(desk.stage.resource::<Assets<FluidMaterial>>().get(&handle), Some(&FluidMaterial::ink()));
}

/// Each value is given as the code that must be copied for it, so that code is known to compile.
#[test]
fn copy_as_rust_gives_the_fields_that_differ_from_the_nearest_preset() {
    #[derive(Component, Reflect, Clone)]
    struct Holder<T>(T);
    let mut desk = Desk::new();
    let bare = |code: &str| code.replace(char::is_whitespace, "").replace(",]", "]");
    macro_rules! assert_copies {
        ($kind:ty: $value:expr) => {
            let entity = desk.stage.spawn(Holder::<$kind>($value)).id();
            desk.stage.put(entity, PanelSection::component::<Holder<$kind>>("Value", entity));
            desk.click("Copy as Rust");
            assert_eq!(bare(&desk.stage.resource::<Copied>().0), bare(stringify!($value)));
            desk.stage.despawn(entity);
        };
    }
    assert_copies!(RingMaterial: RingMaterial::named("sonar").unwrap());
    assert_copies!(Beam: Beam { width: LineWidth::World(0.25), color: Color::srgb_u8(1, 2, 3), ..Beam::named("tether").unwrap() });
    assert_copies!(MotionTrail: MotionTrail {
        form: TrailForm::Blade { base: vec3(0.0, 0.5, 0.0), tip: vec3(0.0, 2.0, 0.0) },
        ramp: Ramp {
            stops: vec![RampStop { at: 1.0, color: Color::linear_rgba(4.0, 2.0, 0.5, 1.0), ..RampStop::default() }],
            ..Ramp::default()
        },
        ..MotionTrail::default()
    });
    assert_copies!(HalftoneMaterial: LitMaterial::<Halftone> {
        style: Halftone { inks: Some(Inks::named("manga").unwrap()), bands: 5, ..Halftone::named("comic").unwrap() },
        ..LitMaterial::<Halftone>::default()
    });
}

/// A ring that a section tunes, and that section.
fn tuned_ring(desk: &mut Desk, look: RingMaterial) -> (Handle<RingMaterial>, Entity) {
    let handle: Handle<RingMaterial> = desk.stage.add_asset(look);
    let section = desk.stage.spawn(PanelSection::asset("Ring", &handle)).id();
    desk.find("Reset");
    (handle, section)
}

fn ring(desk: &Desk, handle: &Handle<RingMaterial>) -> RingMaterial {
    desk.stage.resource::<Assets<RingMaterial>>().get(handle).unwrap().clone()
}

#[test]
fn a_drag_is_one_step_to_undo_as_is_a_preset_from_the_panel_or_from_the_game() {
    let mut desk = Desk::new();
    let (handle, section) = tuned_ring(&mut desk, RingMaterial::sonar());
    let mut steps = vec![(ring(&desk, &handle).to_ron(), "Showing sonar")];
    let row = desk.find("Width").y;
    desk.stage.move_mouse(desk.window, [620.0, row]);
    desk.stage.play(0.06, 50);
    desk.stage.click(desk.window, ButtonState::Pressed);
    for x in [630.0, 650.0, 670.0] {
        desk.stage.step(0.02);
        desk.stage.move_mouse(desk.window, [x, row]);
    }
    desk.stage.step(0.02);
    desk.stage.click(desk.window, ButtonState::Released);
    desk.find("Showing sonar, edited");
    steps.push((ring(&desk, &handle).to_ron(), "Showing sonar, edited"));
    desk.click("Target");
    steps.push((RingMaterial::target().to_ron(), "Showing target"));
    desk.stage.resource_mut::<Assets<RingMaterial>>().get_mut(&handle).unwrap().apply_preset(default());
    steps.push((RingMaterial::default().to_ron(), "Showing classic"));

    for (button, step) in
        [("Undo", 2), ("Undo", 1), ("Undo", 0), ("Undo", 0), ("Redo", 1), ("Redo", 2), ("Redo", 3)]
    {
        desk.click(button);
        desk.find(steps[step].1);
        assert_eq!(ring(&desk, &handle).to_ron(), steps[step].0);
    }
    let shown = desk.stage.get::<ShownPreset>(section).unwrap();
    assert_eq!((shown.kind, shown.name, shown.is_edited), ("ring", "classic", false));
}

#[test]
fn edits_go_to_text_and_back_and_damaged_text_is_named_and_changes_nothing() {
    let mut desk = Desk::new();
    let (handle, _) = tuned_ring(&mut desk, default());
    assert_eq!(PanelSection::edits(&mut desk.stage), "");
    desk.click("Sonar");
    let (text, wanted) = (PanelSection::edits(&mut desk.stage), ring(&desk, &handle).to_ron());
    desk.click("Reset");
    for (damaged, cause) in [
        (text[..text.len() - 3].to_owned(), "cut short"),
        (format!("{text}Ring.wdith=1.0;"), "Ring.wdith: there is no such setting"),
        (format!("{text}Ring.width=<b>;"), "Ring.width"),
        (format!("{text}Rïng.width=1.0;"), "no such section"),
        ("é".repeat(40_000), "64 KiB"),
    ] {
        let said = PanelSection::apply_edits(&mut desk.stage, &damaged).unwrap_err();
        assert!(
            said.contains(cause) && ring(&desk, &handle).to_ron() == RingMaterial::default().to_ron(),
            "{said}"
        );
    }
    PanelSection::apply_edits(&mut desk.stage, &text).unwrap();
    assert!(ring(&desk, &handle).to_ron() == wanted && wanted == RingMaterial::sonar().to_ron());
}

#[test]
fn a_ramps_stop_is_dragged_by_its_handle() {
    #[derive(Component, Reflect, Clone)]
    struct Sky {
        colors: Ramp,
    }
    let mut desk = Desk::new();
    let entity =
        desk.stage.spawn(Sky { colors: Ramp::even([Color::BLACK, Color::WHITE, Color::BLACK]) }).id();
    desk.stage.put(entity, PanelSection::component::<Sky>("Sky", entity));
    let row = desk.find("0.000").y - 20.0;
    desk.drag(Vec2::new(613.0, row), Vec2::new(692.0, row));
    let places: Vec<_> =
        desk.stage.get::<Sky>(entity).unwrap().colors.stops.iter().map(|stop| stop.at).collect();
    assert!(matches!(places[..], [0.0, 0.7..0.8, 1.0]), "{places:?}");
}

#[test]
fn the_panel_keeps_to_the_side_and_is_closed_on_a_narrow_screen() {
    let mut desk = Desk::new();
    let _kept = tuned_ring(&mut desk, default());
    let before = desk.find("Reset").x;
    let resize = |desk: &mut Desk, width: f32| {
        desk.stage.get_mut::<Window>(desk.window).unwrap().resolution.set(width, 720.0);
        desk.stage.write_message(bevy::window::WindowResized { window: desk.window, width, height: 720.0 });
    };
    resize(&mut desk, 1200.0);
    assert_eq!(desk.find("Reset").x, before + 400.0);
    resize(&mut desk, 390.0);
    let title = desk.find("Tuning");
    assert!(desk.stage.resource::<Texts>().0.iter().all(|(text, _)| text != "Reset") && title.x < 390.0);
}

#[test]
fn a_preset_is_saved_to_the_file_that_it_came_from_or_else_in_the_assets_folder() {
    let folder = tempfile::tempdir().unwrap();
    let (assets, read) = (folder.path().canonicalize().unwrap(), |file| {
        std::fs::read_to_string(folder.path().join(file)).unwrap()
    });
    Beam::named("tether").unwrap().save(assets.join("mine.ron")).unwrap();
    let mut desk =
        Desk::with(Setup { plugins: Desk::plugins, assets: Some(assets.display().to_string()), ..default() });
    let entity = desk.stage.spawn(Beam::default()).id();
    desk.stage.put(entity, PanelSection::component::<Beam>("Beam", entity));
    desk.click("Save…");
    desk.click("Save");
    assert_eq!(read("beam.ron"), Beam::default().to_ron());

    let look = desk.stage.resource::<AssetServer>().load("mine.ron");
    desk.stage.put(entity, UsePreset::<Beam>(look));
    desk.stage
        .wait_until(|world| world.get::<ShownPreset>(entity).is_some_and(|shown| shown.name == "tether"));
    for button in ["Lightning", "Save…", "Replace"] {
        desk.click(button);
    }
    assert_eq!(read("mine.ron"), Beam::named("lightning").unwrap().to_ron());
}
