//! `Tint`, `Flash`, `Fade` and `Outlined` on every kind of thing.

mod flat;
mod foreign;
mod meshes;
mod nodes;

use bevy::{camera::Hdr, core_pipeline::tonemapping::Tonemapping, image::ImageSampler, prelude::*};
use bevy_shaderworks::prelude::*;

use crate::harness::{Picture, Stage, in_own_process, props, webgl2_stage};

const YELLOW: Color = Color::linear_rgb(0.8, 0.8, 0.0);

fn held(phase: f32) -> Playback {
    Playback { phase, paused: true, ..Playback::looping(1.0) }
}

fn full_flash(color: Color) -> Flash {
    Flash { playback: held(0.0), ..Flash::new(color, 1.0) }
}

fn fade(form: FadeForm, amount: f32) -> Fade {
    Fade { form, edge_width: 0.0, patch_size: 0.12, ..Fade::new(amount) }
}

fn image(
    stage: &mut Stage,
    size: [u32; 2],
    sampler: ImageSampler,
    pixel: impl Fn(u32, u32) -> [u8; 4],
) -> Handle<Image> {
    stage.add_asset(Image { sampler, ..props::picture(size[0], size[1], pixel) })
}

fn yellow_image(stage: &mut Stage) -> Handle<Image> {
    image(stage, [64, 64], ImageSampler::linear(), |_, _| [230, 230, 0, 255])
}

fn yellow_gradient() -> GradientMaterial {
    GradientMaterial { ramp: Ramp::even([YELLOW]), ..default() }
}

fn square_node() -> Node {
    Node { width: px(64), height: px(64), margin: px(32).all(), ..default() }
}

fn square_2d<M: bevy::sprite_render::Material2d>(stage: &mut Stage, material: M) -> Entity {
    let parts = (
        Mesh2d(stage.add_asset(Rectangle::from_length(64.0))),
        MeshMaterial2d::<M>(stage.add_asset(material)),
    );
    stage.spawn(parts).id()
}

fn yellow_beam(reach: f32) -> Beam {
    Beam {
        color: YELLOW,
        width: LineWidth::Pixels(24.0),
        playback: held(0.3),
        ..Beam::new(Vec3::NEG_X * reach, Vec3::X * reach)
    }
}

type Targets = &'static [(&'static str, fn(&mut Stage) -> Entity)];

/// Each has red and green, lies about the middle of the stage, and is about 64 pixels wide.
#[rustfmt::skip]
const IN_3D: Targets = &[
    ("standard", |stage| stage.quad(props::matte(YELLOW))),
    ("blended", |stage| stage.quad(StandardMaterial { alpha_mode: AlphaMode::Blend, ..props::unlit(YELLOW.with_alpha(0.9)) })),
    ("added", |stage| stage.quad(StandardMaterial { alpha_mode: AlphaMode::Add, ..props::unlit(YELLOW) })),
    ("lit style", |stage| stage.quad(BlinnPhongMaterial::new(YELLOW, BlinnPhong::plastic()))),
    ("flat effect", |stage| stage.quad(yellow_gradient())),
    ("lit liquid", |stage| stage.quad(LiquidMaterial { lit: true, ramp: Some(Ramp::even([YELLOW])), ..LiquidMaterial::lava() })),
    ("restyled liquid", |stage| {
        let liquid = stage.quad(LiquidMaterial { lit: true, ramp: Some(Ramp::even([YELLOW])), ..LiquidMaterial::lava() });
        stage.put(liquid, Restyle(BlinnPhong::plastic()))
    }),
    ("beam", |stage| stage.spawn(yellow_beam(0.7)).id()),
    ("particles", |stage| {
        let picture = PictureParticles::new(yellow_image(stage));
        stage.spawn(PictureParticles { size: 2.0, density: 24, drift: 0.0, transition_time: 0.0, coloring: ParticleColoring::Picture, ..picture }).id()
    }),
];

#[rustfmt::skip]
const FLAT: Targets = &[
    ("sprite", |stage| { let sprite = Sprite::from_image(yellow_image(stage)); stage.spawn(sprite).id() }),
    ("sliced sprite", |stage| {
        let image_mode = SpriteImageMode::Sliced(TextureSlicer { border: BorderRect::all(8.0), ..default() });
        let sprite = Sprite { image_mode, custom_size: Some(Vec2::splat(64.0)), ..Sprite::from_image(yellow_image(stage)) };
        stage.spawn(sprite).id()
    }),
    ("opaque 2D mesh", |stage| square_2d(stage, ColorMaterial::from(YELLOW))),
    ("masked 2D mesh", |stage| square_2d(stage, ColorMaterial { alpha_mode: bevy::sprite_render::AlphaMode2d::Mask(0.5), ..YELLOW.into() })),
    ("blended 2D mesh", |stage| square_2d(stage, ColorMaterial::from(YELLOW.with_alpha(0.9)))),
    ("2D effect", |stage| square_2d(stage, yellow_gradient())),
    ("2D beam", |stage| stage.spawn(yellow_beam(22.0)).id()),
    ("2D text", |stage| stage.spawn((Text2d::new("MW"), TextFont::from_font_size(54.0), TextColor(YELLOW))).id()),
    ("image node", |stage| { let image = ImageNode::new(yellow_image(stage)); stage.spawn((square_node(), image)).id() }),
    ("sliced node", |stage| {
        let image = ImageNode::new(yellow_image(stage)).with_mode(NodeImageMode::Sliced(TextureSlicer { border: BorderRect::all(8.0), ..default() }));
        stage.spawn((square_node(), image)).id()
    }),
    ("effect node", |stage| { let material = MaterialNode::<GradientMaterial>(stage.add_asset(yellow_gradient())); stage.spawn((square_node(), material)).id() }),
    ("text", |stage| stage.spawn((square_node(), Text::new("MW"), TextFont::from_font_size(54.0), TextColor(YELLOW))).id()),
];

/// Puts each overlay on the parent of each target.
fn check(stage: &mut Stage, targets: Targets, forms: &[FadeForm]) {
    stage.ambient(0.8);
    let mask = image(stage, [64, 1], ImageSampler::linear(), |x, _| [255 - 4 * x as u8, 0, 0, 255]);
    for (name, spawn) in targets {
        let thing = spawn(stage);
        let parent = match stage.entity(thing).contains::<Node>() {
            true => {
                stage.get_mut::<Node>(thing).unwrap().margin = default();
                stage.spawn(square_node()).id()
            }
            false => stage.spawn((Transform::default(), Visibility::default())).id(),
        };
        stage.put(thing, ChildOf(parent));
        let plain = stage.shot();
        let share = |picture: &Picture, channel: usize| picture.mean()[channel] / plain.mean().x;
        assert!(plain.mean().x > 0.02 && plain.mean().y > 0.01, "{name} is not drawn: {}", plain.mean());

        stage.put(parent, Tint::new(Color::WHITE));
        assert!(stage.shot().difference(&plain) < 0.1, "{name} changes under a white tint");
        stage.put(parent, Tint::new(props::RED));
        let tinted = stage.shot();
        assert!(share(&tinted, 0) > 0.9 && share(&tinted, 1) < 0.1, "{name} is tinted {}", tinted.mean());
        stage.put(parent, full_flash(props::BLUE));
        let flashed = stage.shot();
        assert!(share(&flashed, 0) < 0.02 && share(&flashed, 2) > 0.8, "{name} flashes {}", flashed.mean());
        stage.entity_mut(parent).remove::<(Tint, Flash)>();

        for &form in forms {
            stage.put(parent, Fade { mask: Some(mask.clone()), ..fade(form, 0.5) });
            let faded = stage.shot();
            let [left, right] = [0, 64].map(|x| faded.crop([x, 0], [64, 128]).mean().x / plain.mean().x);
            let is_right = match form {
                FadeForm::Wipe => left < 0.1 && right > 0.8,
                FadeForm::Mask => right < 0.15 && left > 0.8,
                FadeForm::Iris => {
                    faded.around([64, 64], 12).difference(&plain.around([64, 64], 12)) < 1.0 && left < 0.99
                }
                _ => (0.25..0.75).contains(&share(&faded, 0)),
            };
            assert!(is_right, "{name} under {form:?} keeps {left} on the left and {right} on the right");
            stage.get_mut::<Fade>(parent).unwrap().amount = 1.0;
            assert!(stage.shot().drawn().is_empty(), "{name} outlasts {form:?}");
        }
        stage.entity_mut(parent).remove::<Fade>().insert(Outlined::new(props::BLUE, 4.0));
        let line = stage.shot().places(|pixel| pixel.z > pixel.x + 0.4).len();
        assert!((250..2600).contains(&line), "{name} has an outline of {line} pixels");

        stage.entity_mut(parent).remove::<Outlined>();
        assert!(stage.shot() == plain, "{name} keeps a trace");
        assert!(!stage.entity(thing).contains::<bevy::mesh::MeshTag>() || name.contains("liquid"), "{name}");
        stage.despawn(parent);
    }
    assert_eq!(stage.warnings(), [""; 0]);
}

const FORMS: [FadeForm; 7] = {
    use FadeForm::*;
    [Dots, Burn, Dither, Opacity, Wipe, Iris, Mask]
};

#[test]
fn each_shows_on_every_kind_of_3d_thing_and_leaves_no_trace() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    stage.camera();
    check(&mut stage, IN_3D, &FORMS);
}

#[test]
fn each_shows_on_every_kind_of_flat_thing_and_leaves_no_trace() {
    let mut stage = Stage::new();
    stage.camera_2d();
    check(&mut stage, FLAT, &FORMS);
}

#[test]
fn each_shows_under_webgl2_limits_with_msaa() {
    let Some(mut stage) = webgl2_stage() else { return };
    for (camera, targets) in [(Stage::camera as fn(&mut Stage) -> Entity, IN_3D), (Stage::camera_2d, FLAT)] {
        let camera = camera(&mut stage);
        stage.put(camera, Msaa::Sample4);
        check(&mut stage, targets, &[FadeForm::Burn, FadeForm::Mask]);
        stage.despawn(camera);
    }
}

#[test]
fn a_white_flash_is_white_and_half_of_it_is_half_with_or_without_hdr() {
    in_own_process!();
    let mut stage = Stage::sized(96, 96);
    stage.ambient(0.3);
    let kinds = [
        (Stage::camera as fn(&mut Stage) -> Entity, [IN_3D[0], IN_3D[3], IN_3D[5]]),
        (Stage::camera_2d, [FLAT[0], FLAT[2], FLAT[8]]),
    ];
    for (camera, targets) in kinds {
        for is_hdr in [false, true] {
            let camera = camera(&mut stage);
            stage.put(camera, Tonemapping::TonyMcMapface);
            if is_hdr {
                stage.put(camera, Hdr);
            }
            for (name, spawn) in targets {
                let thing = spawn(&mut stage);
                let [white, half] = [1.0, 0.5].map(|alpha| {
                    stage.put(thing, full_flash(Color::WHITE.with_alpha(alpha)));
                    stage.shot()
                });
                assert!(
                    white.levels([48, 48]).min_element() > 248.0,
                    "{name}, HDR {is_hdr}: {}",
                    white.levels([48, 48])
                );
                assert!(
                    (half.at([48, 48]).z - 0.5).abs() < 0.15,
                    "{name}, HDR {is_hdr}: {}",
                    half.at([48, 48])
                );
                stage.despawn(thing);
            }
            stage.despawn(camera);
        }
    }
}

#[test]
fn a_shine_crosses_the_way_that_it_is_told_and_is_gone_at_either_end() {
    let mut stage = Stage::new();
    stage.ambient(0.8);
    for (camera, (name, spawn)) in [
        (Stage::camera as fn(&mut Stage) -> Entity, IN_3D[0]),
        (Stage::camera, IN_3D[3]),
        (Stage::camera_2d, FLAT[0]),
        (Stage::camera_2d, FLAT[8]),
    ] {
        let (camera, thing) = (camera(&mut stage), spawn(&mut stage));
        let plain = stage.shot();
        let [start, early, late, end] = [0.0, 0.35, 0.65, 0.999].map(|phase| {
            stage.put(thing, Flash { angle_degrees: 90.0, playback: held(phase), ..Flash::shine(1.0) });
            stage.shot().changes(&plain)
        });
        assert!(start.drawn().is_empty() && end.drawn().is_empty(), "{name}");
        let [early, late] = [early, late].map(|streak| streak.bounds());
        assert!(
            early.center().y > late.center().y + 15.0 && early.width() > 60.0 && early.height() < 32.0,
            "{name}: {early:?}"
        );
        [camera, thing].into_iter().for_each(|entity| _ = stage.despawn(entity));
    }
}

#[test]
fn a_mask_works_in_any_format_and_the_fade_is_even_without_one() {
    use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
    let mut stage = Stage::new();
    stage.camera_2d();
    let sprite = FLAT[0].1(&mut stage);
    let whole = stage.shot().drawn().len() as f32;
    let texels: [(_, fn(u8) -> Vec<u8>); 3] = [
        (TextureFormat::Rgba8UnormSrgb, |level| vec![level; 4]),
        (TextureFormat::R8Unorm, |level| vec![level]),
        (TextureFormat::R16Uint, |level| vec![level; 2]),
    ];
    for (format, texel) in texels {
        let (size, data) = (Extent3d { width: 256, ..default() }, (0..=255).flat_map(texel).collect());
        let mask = stage.add_asset(Image::new(size, TextureDimension::D2, data, format, default()));
        stage.put(sprite, Fade { mask: Some(mask), ..fade(FadeForm::Mask, 0.25) });
        let left = stage.shot().drawn().len() as f32 / whole;
        assert!((left - 0.75).abs() < 0.03, "{format:?} leaves {left}");
    }
    stage.put(sprite, fade(FadeForm::Mask, 0.5));
    assert!((stage.shot().at([64, 64]).x - 0.4).abs() < 0.02);
    assert!(matches!(&stage.warnings()[..], [only] if only.contains("no `mask`")));
}
