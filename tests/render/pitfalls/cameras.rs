//! What a game sets on its cameras.

use bevy::{
    camera::{
        Hdr,
        visibility::{RenderLayers, VisibilityRange},
    },
    core_pipeline::{
        oit::OrderIndependentTransparencySettings,
        prepass::{DepthPrepass, NormalPrepass},
        tonemapping::Tonemapping,
    },
    prelude::*,
    render::{
        render_resource::TextureUsages,
        view::{ColorGrading, ColorGradingGlobal},
    },
};
use bevy_shaderworks::prelude::*;

use super::{EFFECTS, IN_WORLD, Kind, Show, effects, flash_color, prepare};
use crate::harness::{CENTER, Setup, Stage, encode, headless::Headless, in_own_process, props, webgl2_stage};

#[test]
fn hdr_and_msaa_toggle_while_running_and_keep_the_colours() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let show = prepare(&mut stage);
    let empty = stage.shot();
    for effect in EFFECTS {
        // Only an HDR camera tonemaps a flash, or routes.
        stage.put(
            show.camera,
            if effect.name == "flash" || effect.name.starts_with("routes") {
                Tonemapping::None
            } else {
                Tonemapping::TonyMcMapface
            },
        );
        effect.with(&mut stage, show, |stage, _| {
            stage.entity_mut(show.camera).remove::<Hdr>().insert(Msaa::Off);
            let plain = stage.shot();
            assert!(plain.changes(&empty).drawn().len() > 100, "{} is not drawn", effect.name);
            for (hdr, msaa) in [(true, Msaa::Off), (true, Msaa::Sample4), (false, Msaa::Sample4)] {
                stage.entity_mut(show.camera).remove::<Hdr>().insert(msaa);
                if hdr {
                    stage.put(show.camera, Hdr);
                }
                let difference = stage.shot().around(CENTER, 3).difference(&plain.around(CENTER, 3));
                assert!(
                    difference < 2.5,
                    "{} differs by {difference} with HDR {hdr} and {msaa:?}",
                    effect.name
                );
            }
        });
    }
}

#[test]
fn webgl2_limits() {
    let Some(mut stage) = webgl2_stage() else { return };
    let show = prepare(&mut stage);
    stage.spawn((
        PointLight { intensity: 10_000.0, shadow_maps_enabled: true, ..default() },
        Transform::from_xyz(0.0, 0.0, 2.0),
    ));
    EFFECTS.iter().for_each(|effect| effect.assert_draws(&mut stage, show));
}

/// A red wall behind the origin, on which a sun from the right throws shadows 1.5 units left.
fn shadowed_wall(stage: &mut Stage) {
    stage.ambient(0.05);
    stage.sun(Vec3::new(1.5, 0.0, 1.0), true);
    let wall = stage.mesh(props::wall(8.0), props::matte(props::RED));
    stage.put(wall, Transform::from_xyz(0.0, 0.0, -1.0));
}

fn lit_quads(surface: &Surface) -> [Box<dyn Fn(&mut Stage) -> Entity>; 3] {
    let [a, b, c] = [(); 3].map(|()| surface.clone());
    [
        Box::new(move |stage| stage.quad(HalftoneMaterial::new(a.clone(), Halftone::comic()))),
        Box::new(move |stage| stage.quad(BlinnPhongMaterial::new(b.clone(), BlinnPhong::plastic()))),
        Box::new(move |stage| stage.quad(BlinnPhongMaterial::new(c.clone(), BlinnPhong::gouraud()))),
    ]
}

#[test]
fn masked_holes_show_the_wall_and_let_light_through() {
    let mut stage = Stage::new();
    shadowed_wall(&mut stage);
    let camera = stage.camera();
    stage.put(camera, DepthPrepass);
    let bare = stage.shot();
    // Solid above, a hole below.
    let texture = stage.add_asset(props::picture(8, 8, |_, y| [0, 255, 0, if y < 4 { 255 } else { 0 }]));
    for (alpha_mode, msaa) in [(AlphaMode::Mask(0.5), Msaa::Off), (AlphaMode::AlphaToCoverage, Msaa::Sample4)]
    {
        stage.put(camera, msaa);
        for spawn in
            lit_quads(&Surface { base_color_texture: Some(texture.clone()), alpha_mode, ..default() })
        {
            let quad = spawn(&mut stage);
            let picture = stage.shot();
            assert!(picture.at([85, 48]).y > 0.02, "the solid half is green");
            assert!(picture.at([85, 80]).distance(bare.at([85, 80])) < 0.01, "the hole shows the wall");
            assert!(picture.at([15, 50]).x < 0.4 * bare.at([15, 50]).x, "the solid half casts a shadow");
            assert!(picture.at([15, 78]).x > 0.95 * bare.at([15, 78]).x, "the hole casts none");
            stage.despawn(quad);
        }
    }
}

#[test]
fn fog_matches_standard_and_added_light_fades_to_nothing() {
    in_own_process!();
    let mut stage = Stage::with(Setup { draws_2d: false, float_target: true, ..default() });
    let show = prepare(&mut stage);
    stage.put(show.camera, Hdr);
    // The first leaves about half of the light, and the second none.
    for end in [9.0, 2.0] {
        let falloff = FogFalloff::Linear { start: 0.5, end };
        let fog = DistanceFog { color: Color::srgb(0.2, 0.5, 0.7), falloff, ..default() };
        let clear_and_fogged = |stage: &mut Stage, _| {
            stage.entity_mut(show.camera).remove::<DistanceFog>();
            let clear = stage.shot().at(CENTER);
            stage.put(show.camera, fog.clone());
            (clear, stage.shot().at(CENTER))
        };
        let [haze, white] = [Color::BLACK, Color::WHITE].map(|color| {
            let standard = stage.quad(props::unlit(color));
            let (_, fogged) = clear_and_fogged(&mut stage, standard);
            stage.despawn(standard);
            fogged
        });
        for (effect, additive) in effects(IN_WORLD).flat_map(|effect| [(effect, false), (effect, true)]) {
            let (clear, fogged) = effect.with(&mut stage, Show { additive, ..show }, clear_and_fogged);
            let is_light = additive && !["liquid", "lit liquid", "fluid"].contains(&effect.name);
            let left = white - haze;
            let beneath = effect.beneath_flash(clear) * left + if is_light { Vec3::ZERO } else { haze };
            let wanted = beneath + (flash_color() - beneath) * effect.flash_cover() * left;
            assert!(
                encode(fogged).distance(encode(wanted)) < 3.0,
                "{} fades to {fogged}, not {wanted}",
                effect.name
            );
        }
    }
}

fn make_green_glass(settings: &mut dyn PartialReflect, _: f32) {
    super::walk(settings, &mut |part| {
        if let Some(color) = part.try_downcast_mut::<Color>() {
            *color = props::GREEN.with_alpha(0.45);
        } else if let Some(mode) = part.try_downcast_mut::<AlphaMode>() {
            *mode = AlphaMode::Blend;
        }
    });
    settings.try_downcast_mut::<LiquidMaterial>().into_iter().for_each(|liquid| liquid.opacity = 0.45);
}

fn use_oit(stage: &mut Stage, camera: Entity) {
    // The points of a line overlap in more layers than the default sorts.
    stage.put(camera, OrderIndependentTransparencySettings { sorted_fragment_max_count: 32, ..default() });
    stage.get_mut::<Camera3d>(camera).unwrap().depth_texture_usages =
        (TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING).into();
}

#[test]
fn blended_effects_stay_see_through_under_oit_and_cast_no_solid_shadow() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    shadowed_wall(&mut stage);
    let show = Show { edit: make_green_glass, ..Show::new(stage.camera()) };
    use_oit(&mut stage, show.camera);
    let bare = stage.shot();
    for effect in effects(IN_WORLD) {
        let picture = effect.with(&mut stage, show, |stage, _| stage.shot());
        let (through, shadow) = (picture.around(CENTER, 2).mean(), picture.around([15, 64], 4).mean());
        assert!(through.x > 0.01 && through.y > 0.005, "{} shows {through}", effect.name);
        assert!(shadow.x > 0.5 * bare.around([15, 64], 4).mean().x, "{} casts a solid shadow", effect.name);
    }
}

#[test]
fn oit_puts_effects_between_panes_that_sorting_gets_wrong() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let show = Show { edit: make_green_glass, ..prepare(&mut stage) };
    // Or only sorted blending would clamp bright colours first.
    stage.put(show.camera, Hdr);
    // Clear of the depth by which a wide line is lifted off a floor.
    let panes = [(props::RED, 1.5), (props::BLUE, -1.5)].map(|(color, z)| {
        let pane = stage
            .quad(StandardMaterial { alpha_mode: AlphaMode::Blend, ..props::unlit(color.with_alpha(0.6)) });
        (stage.put(pane, Transform::from_xyz(0.0, 0.0, z)), z)
    });
    let colors = |stage: &mut Stage| -> Vec<_> {
        let color = |effect: &super::Effect| {
            // On Bevy 0.19, shapes are not among OIT's layers, and so lie beneath them all.
            stage.put(
                panes[1].0,
                if effect.kind == Kind::Shape && !cfg!(bevy_0_20) {
                    Visibility::Hidden
                } else {
                    Visibility::Inherited
                },
            );
            effect.with(stage, show, |stage, _| stage.shot().levels(CENTER))
        };
        effects(IN_WORLD).map(color).collect()
    };
    let sorted = colors(&mut stage);
    for (pane, z) in panes {
        stage.edit::<StandardMaterial>(pane, |material| material.depth_bias = -4.0 * z);
    }
    let missorted = colors(&mut stage);
    use_oit(&mut stage, show.camera);
    for (index, (effect, mended)) in effects(IN_WORLD).zip(colors(&mut stage)).enumerate() {
        // A marker is beneath the others however they are sorted.
        let is_missorted = missorted[index].distance(sorted[index]) > 15.0;
        assert_eq!(is_missorted, effect.name != "ring on the ground", "the order on {}", effect.name);
        assert!(mended.distance(sorted[index]) < 5.0, "{} is {mended}, not {}", effect.name, sorted[index]);
    }
}

#[test]
fn render_layers_and_a_hidden_parent_apply_to_helpers_too() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let show = prepare(&mut stage);
    for effect in effects(IN_WORLD) {
        effect.with(&mut stage, show, |stage, entity| {
            let shown = stage.shot();
            assert!(!shown.drawn().is_empty(), "{} is not drawn", effect.name);
            stage.put(entity, RenderLayers::layer(3));
            assert!(stage.shot().drawn().is_empty(), "{} ignores its layer", effect.name);
            stage.put(show.camera, RenderLayers::from_layers(&[0, 3]));
            assert!(stage.shot() == shown, "{} is missing from its layer", effect.name);
            let parent = stage.spawn((Transform::default(), Visibility::Hidden)).add_child(entity).id();
            assert!(stage.shot().drawn().is_empty(), "{} ignores its parent", effect.name);
            stage.entity_mut(entity).remove::<ChildOf>();
            stage.despawn(parent);
            stage.entity_mut(show.camera).remove::<RenderLayers>();
        });
        assert!(stage.shot().drawn().is_empty(), "{} is left behind", effect.name);
    }
}

#[test]
fn screen_effects_keep_to_their_own_viewport() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let cameras = stage.split_screen();
    stage.mesh(props::wall(0.5), props::unlit(props::RED));
    let bare = stage.shot();
    for effect in effects(&[Kind::Screen]) {
        for (side, camera) in [0, 1].into_iter().zip(cameras) {
            let changes = effect.with(&mut stage, Show::new(camera), |stage, _| stage.shot()).changes(&bare);
            let (bounds, own) =
                (changes.bounds(), Rect::new(64.0 * side as f32, 0.0, 64.0 * (side + 1) as f32, 128.0));
            assert_eq!((bounds.min.x, bounds.max.x), (own.min.x, own.max.x), "{}", effect.name);
            // Lines are only where there is an edge.
            assert!(bounds == own || effect.name == "ink lines", "{}: {bounds:?}", effect.name);
        }
    }
}

#[test]
fn each_half_of_a_split_screen_draws_the_world_as_a_whole_screen_does() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let show = prepare(&mut stage);
    let shots = |stage: &mut Stage| -> Vec<_> {
        effects(IN_WORLD).map(|effect| effect.with(stage, show, |stage, _| stage.shot())).collect()
    };
    let whole = shots(&mut stage);
    stage.despawn(show.camera);
    stage.split_screen();
    for ((effect, whole), split) in effects(IN_WORLD).zip(whole).zip(shots(&mut stage)) {
        let [left, right] = [0, 64].map(|x| split.crop([x, 0], [64, 128]));
        let middle = whole.crop([32, 0], [64, 128]);
        let difference = left.difference(&right);
        assert!(difference < 0.5, "{} differs by {difference} between the halves", effect.name);
        assert_eq!(right.bounds(), middle.bounds(), "{}", effect.name);
        assert!((right.brightness() / middle.brightness() - 1.0).abs() < 0.05, "{}", effect.name);
    }
}

#[test]
fn colour_grading_acts_on_them_as_on_standard() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let show = prepare(&mut stage);
    // There, a camera with no tonemapping at all is not graded either.
    #[cfg(bevy_0_20)]
    stage.put(show.camera, bevy::core_pipeline::tonemapping::Tonemapping::Linear);
    let global = ColorGradingGlobal { exposure: -1.0, post_saturation: 0.3, ..default() };
    for effect in effects(IN_WORLD) {
        stage.put(show.camera, ColorGrading::default());
        let (plain, graded) = effect.with(&mut stage, show, |stage, _| {
            let plain = stage.shot().at(CENTER);
            stage.put(show.camera, ColorGrading { global: global.clone(), ..default() });
            (plain, stage.shot().levels(CENTER))
        });
        let standard = stage.quad(props::unlit(LinearRgba::from_vec3(effect.beneath_flash(plain)).into()));
        let wanted = encode(stage.shot().at(CENTER).lerp(flash_color(), effect.flash_cover()));
        stage.despawn(standard);
        assert!(
            wanted.distance(encode(plain)) > 15.0 && graded.distance(wanted) < 3.0,
            "{}: {graded}",
            effect.name
        );
    }
}

#[test]
fn a_visibility_range_fades_them_as_it_does_standard() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let show = prepare(&mut stage);
    let wall = stage.mesh(props::wall(8.0), props::unlit(props::BLUE));
    stage.put(wall, Transform::from_xyz(0.0, 0.0, -1.0));
    let bare = stage.shot();
    let distance = stage.get::<Transform>(show.camera).unwrap().translation.z;
    let ending_at =
        |end: f32| VisibilityRange { start_margin: 0.0..0.0, end_margin: end - 2.0..end, use_aabb: false };
    for prepass in [false, true] {
        if prepass {
            stage.put(show.camera, (DepthPrepass, NormalPrepass));
        }
        for effect in effects(IN_WORLD) {
            let [whole, half, gone] = [10.0, 1.0, -0.1].map(|beyond| {
                effect.with(&mut stage, show, |stage, entity| {
                    stage.put(entity, ending_at(distance + beyond));
                    stage.shot()
                })
            });
            let share = half.mean().distance(bare.mean()) / whole.mean().distance(bare.mean());
            // Points overlap, and each is faded by itself.
            let most = if effect.name == "points" { 0.95 } else { 0.75 };
            let is_between = half.mean().distance(whole.mean().lerp(bare.mean(), 1.0 - share)) < 0.005;
            assert!(
                (0.4..most).contains(&share) && is_between,
                "{} shows {share}, with a prepass: {prepass}",
                effect.name
            );
            assert!(gone == bare, "{} shows out of range", effect.name);
        }
    }
}

#[test]
fn a_transparent_clear_colour_keeps_each_effects_coverage() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let show = Show { edit: make_green_glass, ..prepare(&mut stage) };
    for effect in effects(IN_WORLD) {
        effect.with(&mut stage, show, |stage, _| {
            stage.insert_resource(ClearColor(Color::WHITE));
            let on_white = stage.shot();
            stage.insert_resource(ClearColor(Color::NONE));
            let mut laid_over = stage.shot();
            assert!(!laid_over.drawn().is_empty(), "{} is not drawn", effect.name);
            let bytes = stage.app.read(&stage.target);
            for (pixel, bytes) in laid_over.pixels.iter_mut().zip(bytes.chunks(4)) {
                *pixel += 1.0 - f32::from(bytes[3]) / 255.0;
            }
            assert!(bytes[3] == 0 && laid_over.difference(&on_white) < 0.2, "{}", effect.name);
        });
    }

    let veil =
        StandardMaterial { alpha_mode: AlphaMode::Blend, ..props::unlit(Color::WHITE.with_alpha(0.5)) };
    stage.quad(veil);
    let plain = (stage.shot(), stage.app.read(&stage.target));
    stage.put(show.camera, PrintFilter::default());
    assert!(stage.shot().difference(&plain.0) < 0.5, "see-through white takes no ink");
    assert!(
        stage
            .app
            .read(&stage.target)
            .chunks(4)
            .zip(plain.1.chunks(4))
            .all(|(now, before)| now[3] == before[3])
    );
}
