//! Preset files.

use std::{fmt::Debug, path::Path};

use bevy::prelude::*;
use bevy_shaderworks::{PresetError, prelude::*};

use crate::harness::{CENTER, Setup, Stage, headless::Headless, props};

/// Calls a generic function with each kind of preset, and the name of its file.
macro_rules! each_kind {
    ($check:ident) => {
        $check::<Halftone>("halftone");
        $check::<HalftoneMaterial>("halftone_material");
        $check::<Inks>("inks");
        $check::<InkLines>("ink_lines");
        $check::<Pen>("pen");
        $check::<Outlined>("outlined");
        $check::<XRay>("x_ray");
        $check::<PrintPage>("print_page");
        $check::<Shade>("shade");
        $check::<ToningZone>("toning_zone");
        $check::<BlinnPhong>("blinn_phong");
        $check::<BlinnPhongMaterial>("blinn_phong_material");
        $check::<GradientMaterial>("gradient");
        $check::<SectorMaterial>("sector");
        $check::<RingMaterial>("ring");
        $check::<RingPulse>("pulse");
        $check::<FlyLine>("fly_line");
        $check::<Beam>("beam");
        $check::<MotionTrail>("motion_trail");
        $check::<OnGround>("on_ground");
        $check::<Fade>("fade");
        $check::<Flash>("flash");
        $check::<PictureParticles>("particles");
        $check::<LiquidMaterial>("liquid");
        $check::<Fluid>("fluid");
        $check::<FluidMaterial>("fluid_material");
    };
}

/// The stored files are never rewritten: a new version of the format gets a folder of its own.
#[test]
fn a_version_1_file_of_each_kind_loads_whole_as_saved_anywhere() {
    fn check<P: Preset>(kind: &str) {
        let stored = std::fs::read_to_string(
            Path::new(crate::harness::version::REPOSITORY).join(format!("tests/presets/v1/{kind}.ron")),
        )
        .unwrap();
        let from_windows = format!("\u{feff}{}", stored.lines().collect::<Vec<_>>().join("\r\n"));
        for text in [&stored, &from_windows] {
            let saved_again =
                P::from_ron(text.as_bytes()).unwrap_or_else(|error| panic!("{kind}: {error}")).to_ron();
            let mut lines = saved_again.lines();
            stored.lines().for_each(|line| assert!(lines.any(|again| again == line), "{kind} loses {line}"));
            assert_ne!(saved_again, P::default().to_ron());
        }
    }
    each_kind!(check);
    check::<Fade>("fade_wipe");
    check::<Flash>("flash_shine");
    check::<PictureParticles>("particles_morph");
    check::<RingPulse>("pulse_flames");
    check::<Inks>("inks_flat_shadows");
}

#[test]
fn every_named_look_survives_saving_and_an_empty_file_is_the_default() {
    fn check<P: Preset>(kind: &str) {
        for (name, look) in P::presets() {
            assert_eq!(
                P::from_ron(look.to_ron().as_bytes()).unwrap().to_ron(),
                look.to_ron(),
                "{kind} {name}"
            );
        }
        assert_eq!(
            P::from_ron(format!("(version: 1, effect: \"{kind}\")").as_bytes()).unwrap().to_ron(),
            P::default().to_ron()
        );
    }
    each_kind!(check);
}

fn liquid(settings: &str) -> Result<LiquidMaterial, PresetError> {
    LiquidMaterial::from_ron(
        format!("(\n  version: 1,\n  effect: \"liquid\",\n  settings: (\n{settings}\n  ),\n)").as_bytes(),
    )
}

#[test]
fn missing_fields_take_the_effects_own_defaults_and_bright_colours_keep_their_light() {
    let loaded = liquid("veins: 3, playback: (speed: 2.0), low_color: \"#FF0000*4\"").unwrap();
    let usual = LiquidMaterial::default();
    let wanted = LiquidMaterial {
        veins: 3.0,
        low_color: LinearRgba::rgb(4.0, 0.0, 0.0).into(),
        playback: Playback { speed: 2.0, ..usual.playback.clone() },
        ..usual
    };
    assert_eq!(loaded, wanted);
    assert!(loaded.to_ron().contains("\"#ff0000*4\""));
}

fn assert_names<T: Debug>(result: Result<T, PresetError>, parts: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn a_mistake_is_given_with_its_line_and_name() {
    assert_names(liquid("seed: 1,\nviens: 3.0,"), &["line 6", "viens"]);
    assert_names(liquid("low_color: \"blue\","), &["line 5", "low_color", "\"blue\""]);
    assert_names(liquid("\n\nplayback: (repeat: Forever),"), &["line 7", "playback.repeat", "Forever"]);
    assert_names(liquid("seed: -1,"), &["line 5", "seed"]);
    assert_names(liquid("veins: \"3\","), &["line 5", "veins"]);
    assert_names(liquid("seed: 2.0,"), &["line 5", "seed", "whole number"]);
    assert_names(liquid("/* é */ veins: 8,5,"), &["line 5", "veins", "`5` stands where a name is needed"]);
    assert_names(liquid("quality: 3,"), &["line 5", "quality", "`3` stands where a name is needed"]);
    assert_names(liquid("veins: 8.0\nseed: 1,"), &["veins", "comma"]);
    assert_names(
        LiquidMaterial::from_ron(b"(version: 2, effect: \"liquid\", settings: (new: 1))"),
        &["version", "2"],
    );
    assert_names(LiquidMaterial::from_ron(Halftone::manga().to_ron().as_bytes()), &["halftone", "liquid"]);
    assert_names(LiquidMaterial::from_ron(b"\xff\xfe(\0"), &["UTF-8"]);
    assert_names(LiquidMaterial::from_ron(b""), &["empty"]);
    assert_names(LiquidMaterial::from_ron(&vec![b' '; 2 << 20]), &["1 MiB"]);
}

#[test]
fn a_preset_keeps_handles_entities_and_the_path() {
    let (path, lamp) = (FlyPath::arc(Vec3::ZERO, Vec3::X, 1.0), Entity::PLACEHOLDER);
    let mut line = FlyLine::new(path.clone());
    line.playback.seek(3.0);
    line.apply_preset(FlyLine::default());
    assert!(line.path == path && line.playback.elapsed() == 3.0 && line.form == LineForm::Points(501));

    let rig = Lighting::Rig(LightRig::new(1.0, [RigLight { follow: Some(lamp), ..default() }]));
    let surface = Surface { base_color_texture: Some(default()), ..default() };
    let mut material = HalftoneMaterial::new(surface, Halftone { lighting: rig, ..default() });
    material.apply_preset(HalftoneMaterial::from_ron(material.to_ron().as_bytes()).unwrap());
    assert!(material.surface.base_color_texture.is_some());
    assert!(matches!(material.style.lighting, Lighting::Rig(rig) if rig.lights[0].follow == Some(lamp)));
}

#[test]
fn a_preset_keeps_the_ending_that_the_game_chose_and_otherwise_sets_it() {
    let ending = |line: &FlyLine| (line.playback.repeat, line.despawn);
    let mut shot = FlyLine::arc(Vec3::ZERO, Vec3::X).once();
    shot.apply_preset(FlyLine::default());
    assert_eq!(ending(&shot), (Repeat::Once, true));
    let mut pulse = RingPulse::once(1.0);
    pulse.apply_preset(RingPulse::default());
    assert_eq!((pulse.playback.repeat, pulse.despawn), (Repeat::Once, true));

    let mut route = FlyLine::arc(Vec3::ZERO, Vec3::X);
    for repeat in [Repeat::PingPong, Repeat::Loop] {
        route.apply_preset(FlyLine { playback: Playback { repeat, ..default() }, ..default() });
        assert_eq!(ending(&route), (repeat, false));
    }
}

#[test]
#[cfg(unix)]
fn saving_follows_a_link_and_refuses_a_locked_file() {
    use std::{fs, os::unix::fs::PermissionsExt};
    let folder = tempfile::tempdir().unwrap();
    let [real, link] = ["real.ron", "link.ron"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink("real.ron", &link).unwrap();
    Inks::manga().save(&link).unwrap();
    fs::set_permissions(&real, PermissionsExt::from_mode(0o444)).unwrap();
    assert!(Inks::comic().save(&link).unwrap_err().to_string().contains("read-only"));
    assert!(link.is_symlink() && fs::read_to_string(real).unwrap() == Inks::manga().to_ron());
}

#[test]
fn saving_replaces_a_file_whole_and_leaves_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("look.ron");
    Inks::manga().save(&file).unwrap();
    // A second name for the old file would see any write made in place.
    std::fs::hard_link(&file, folder.path().join("old.ron")).unwrap();
    Inks::comic().save(&file).unwrap();
    Inks::comic().save(folder.path().join("no/such/folder.ron")).unwrap_err();
    assert_eq!(std::fs::read_to_string(folder.path().join("old.ron")).unwrap(), Inks::manga().to_ron());
    assert_eq!(
        (std::fs::read_to_string(file).unwrap(), folder.path().read_dir().unwrap().count()),
        (Inks::comic().to_ron(), 2)
    );
}

#[test]
fn a_file_loads_as_an_asset_follows_edits_and_outlives_a_mistake() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("glow.ron");
    let plain = |color| GradientMaterial { ramp: Ramp::even([color]), ..default() };
    plain(props::RED).save(&file).unwrap();
    let mut stage = Stage::with(Setup {
        assets: Some(folder.path().canonicalize().unwrap().to_string_lossy().into()),
        ..default()
    });
    stage.camera();
    let quad = stage.quad(GradientMaterial::default());
    let preset = UsePreset::<GradientMaterial>(stage.load_asset("glow.ron"));
    stage.put(quad, preset);
    let assert_becomes = |stage: &mut Stage, color: Color| {
        stage.wait_until(|world| {
            world
                .resource::<Assets<GradientMaterial>>()
                .iter()
                .all(|(_, material)| material.ramp == plain(color).ramp)
        });
        assert_eq!(stage.shot().at(CENTER), color.to_linear().to_vec3());
    };
    assert_becomes(&mut stage, props::RED);
    plain(props::GREEN).save(&file).unwrap();
    assert_becomes(&mut stage, props::GREEN);

    std::fs::write(&file, "(version: 1, effect: \"gradient\",\nsettings: (feild: X))").unwrap();
    let error = stage.app.settle(|_| false).unwrap_err();
    assert!(["glow.ron", "line 2", "feild"].iter().all(|part| error.contains(part)), "{error}");
    assert_eq!(stage.last_frame().at(CENTER), Vec3::Y);
}
