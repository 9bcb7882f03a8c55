//! On `StandardMaterial`, with no `Restyle`.

use std::f32::consts::FRAC_PI_2;

use bevy::{
    core_pipeline::{
        oit::OrderIndependentTransparencySettings,
        prepass::{DeferredPrepass, DepthPrepass, MotionVectorPrepass, NormalPrepass},
        tonemapping::{DebandDither, Tonemapping},
    },
    material::OpaqueRendererMethod,
    prelude::*,
};
use bevy_shaderworks::prelude::*;

use super::{fade, full_flash};
use crate::harness::{CENTER, Picture, Setup, Stage, in_own_process, props};

#[test]
fn it_is_otherwise_as_bevy_draws_it_and_fades_with_its_shadow_under_any_camera() {
    in_own_process!();
    let plugins = |app: &mut App| _ = app.add_plugins(OverlaysPlugin);
    let mut stage = Stage::with(Setup { plugins, draws_2d: false, ..default() });
    stage.ambient(0.1);
    stage.sun(vec3(1.5, 0.0, 1.0), true);
    let wall = stage.mesh(props::wall(8.0), props::matte(props::RED));
    stage.put(wall, Transform::from_xyz(0.0, 0.0, -1.5));
    let holes = stage.add_asset(props::picture(4, 4, |x, y| [40, 255, 90, 255 * u8::from((x, y) != (1, 1))]));
    let cameras: [(fn(&mut EntityWorldMut), _, _); 5] = [
        (
            |camera| _ = camera.insert((Msaa::Sample4, DebandDither::Enabled)),
            AlphaMode::Opaque,
            OpaqueRendererMethod::Forward,
        ),
        (
            |camera| _ = camera.insert((DepthPrepass, NormalPrepass, MotionVectorPrepass)),
            AlphaMode::Mask(0.5),
            default(),
        ),
        (
            |camera| _ = camera.insert((DepthPrepass, DeferredPrepass)),
            AlphaMode::Opaque,
            OpaqueRendererMethod::Deferred,
        ),
        (
            |camera| _ = camera.insert(OrderIndependentTransparencySettings::default()),
            AlphaMode::Blend,
            default(),
        ),
        (
            |camera| {
                _ = camera.insert(DistanceFog {
                    falloff: FogFalloff::Linear { start: 4.0, end: 40.0 },
                    ..default()
                })
            },
            AlphaMode::Opaque,
            default(),
        ),
    ];
    for (index, (set_up, alpha_mode, opaque_render_method)) in cameras.into_iter().enumerate() {
        let camera = stage.camera();
        set_up(stage.entity_mut(camera).insert(Tonemapping::TonyMcMapface));
        let bare = stage.shot();
        let material = StandardMaterial {
            base_color_texture: Some(holes.clone()),
            alpha_mode,
            opaque_render_method,
            ..default()
        };
        let mesh = stage.quad(material);
        stage.skin(mesh);
        let plain = stage.shot();
        stage.put(mesh, Tint::default());
        assert!(stage.shot() == plain, "{index}");
        assert!(!stage.entity(mesh).contains::<Restyled>());

        stage.put(mesh, full_flash(Color::WHITE));
        assert!(
            stage.shot().levels([80, 80]).min_element() > 245.0,
            "{index}: {}",
            stage.shot().levels([80, 80])
        );
        stage.entity_mut(mesh).remove::<Flash>().insert(fade(FadeForm::Burn, 0.5));
        let faded = stage.shot();
        let left = |corner: [u32; 2], size: [u32; 2]| {
            let [faded, plain] = [&faded, &plain]
                .map(|picture| picture.crop(corner, size).difference(&bare.crop(corner, size)));
            faded / plain
        };
        let (body, shadow) = (left([56, 34], [38, 60]), left([4, 44], [20, 40]));
        assert!(
            (body - 0.5).abs() < 0.2 && (shadow - 0.5).abs() < 0.25,
            "{index}: {body}, and {shadow} of its shadow"
        );
        assert!(
            faded.places(|pixel| pixel.max_element() < 0.002).is_empty(),
            "{index}: the passes cut different holes"
        );
        [camera, mesh].into_iter().for_each(|entity| _ = stage.despawn(entity));
    }
}

#[test]
fn a_burn_turns_shrinks_and_bends_with_its_mesh_and_what_has_burnt_stays_so() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    stage.camera();
    let differing = |one: &Picture,
                     other: &Picture,
                     place: &dyn Fn(u32, u32) -> [u32; 2],
                     rows: core::ops::Range<u32>| {
        let spots = (36..92).flat_map(|x| rows.clone().map(move |y| (x, y)));
        let differ = spots.filter(|&(x, y)| (one.at([x, y]).x > 0.3) != (other.at(place(x, y)).x > 0.3));
        differ.count() as f32 / (56 * rows.len()) as f32
    };
    for is_restyled in [false, true] {
        let plank = stage.mesh(props::wall(2.0), props::unlit(Color::WHITE));
        if is_restyled {
            stage.put(plank, Restyle(BlinnPhong::plastic()));
        }
        stage.put(plank, Fade { patch_size: 0.4, ..fade(FadeForm::Burn, 0.5) });
        let still = stage.shot();
        assert!((0.2..0.8).contains(&still.around(CENTER, 28).brightness()));
        stage.put(plank, Transform::from_rotation(Quat::from_rotation_z(FRAC_PI_2)));
        assert!(differing(&still, &stage.shot(), &|x, y| [y, 127 - x], 36..92) < 0.02);
        stage.put(plank, Transform::from_scale(Vec3::splat(0.5)));
        assert!(differing(&still, &stage.shot(), &|x, y| [32 + x / 2, 32 + y / 2], 36..92) < 0.08);
        stage.put(plank, Transform::default());
        stage.get_mut::<Fade>(plank).unwrap().amount = 0.7;
        let later = stage.shot();
        assert!(
            later.drawn().len() < still.drawn().len()
                && later.drawn().iter().all(|at| still.at(at.as_uvec2()).x > 0.3)
        );

        let joint = stage.skin(plank);
        let skinned = stage.shot();
        stage.put(joint, Transform::from_xyz(0.25, 0.0, 0.0));
        let bent = stage.shot();
        assert!(
            differing(&skinned, &bent, &|x, y| [x + 8, y], 34..36) < 0.06
                && differing(&skinned, &bent, &|x, y| [x, y], 34..36) > 0.1
        );
        stage.despawn(plank);
    }
}

#[test]
fn a_second_flash_shows_in_its_first_frame_spares_a_neighbour_and_writes_no_material() {
    #[derive(Resource, Default)]
    struct Edits(usize);
    let plugins = |app: &mut App| {
        let count = |mut events: MessageReader<AssetEvent<StandardMaterial>>, mut edits: ResMut<Edits>| {
            edits.0 += events.read().filter(|event| matches!(event, AssetEvent::Modified { .. })).count();
        };
        app.add_plugins(OverlaysPlugin).init_resource::<Edits>().add_systems(Last, count);
    };
    let mut stage =
        Stage::with(Setup { plugins, background_compilation: true, draws_2d: false, ..default() });
    stage.camera();
    let goblin = stage.mesh(Rectangle::from_length(1.8), props::unlit(props::GREEN));
    stage.put(goblin, Transform::from_xyz(-1.0, 0.0, 0.0));
    let neighbour = stage.entity_mut(goblin).clone_and_spawn();
    stage.put(neighbour, Transform::from_xyz(1.0, 0.0, 0.0));
    let plain = stage.shot();

    stage.put(goblin, Flash::new(Color::WHITE, 0.2));
    let first = stage.frame(0.01).at([32, 64]);
    assert!(first.y > 0.99, "it is drawn while its shader compiles");
    assert_eq!(stage.shot().at([32, 64]), Vec3::ONE, "and the flash waits");
    stage.play(0.3, 20);
    assert!(stage.shot() == plain);

    stage.put(neighbour, Flash::new(Color::WHITE, 0.2));
    let hit = stage.frame(0.01);
    assert_eq!([hit.at([32, 64]), hit.at([96, 64])], [Vec3::Y, Vec3::ONE]);
    assert_eq!(
        (stage.resource::<Edits>().0, stage.get::<MeshMaterial3d<StandardMaterial>>(goblin)),
        (0, stage.get(neighbour))
    );
}

#[test]
fn a_beam_is_outlined_only_when_it_is_all_there_is() {
    let mut stage = Stage::only_3d(128);
    stage.camera();
    let knight = stage.mesh(Rectangle::from_length(0.5), props::unlit(props::RED));
    stage.put(knight, (Outlined::new(props::BLUE, 3.0), children![super::yellow_beam(1.5)]));
    assert!(
        stage
            .shot()
            .places(|pixel| pixel.z > pixel.x + 0.4)
            .iter()
            .all(|place| place.distance(Vec2::splat(64.0)) < 20.0)
    );
}
