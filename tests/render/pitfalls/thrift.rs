//! Memory and work follow what is used: crowds, things out of sight, and edits in every frame.

use bevy::{
    asset::AssetId,
    diagnostic::{DiagnosticPath, DiagnosticsStore},
    prelude::*,
    render::{RenderApp, diagnostic::RenderDiagnosticsPlugin, render_asset::RenderAssets, texture::GpuImage},
    ui_render::PreparedUiMaterial,
};
use bevy_shaderworks::prelude::*;

use super::{ON_MESHES, effects, prepare};
use crate::harness::{CENTER, Setup, Stage, props};

/// In megabytes: the pixels of every image on the CPU, and the largest mipmap of each on the GPU.
fn image_memory(stage: &Stage) -> f32 {
    let on_cpu =
        stage.resource::<Assets<Image>>().iter().map(|(_, image)| image.data.as_ref().map_or(0, Vec::len));
    let on_gpu =
        stage.app.sub_app(RenderApp).world().resource::<RenderAssets<GpuImage>>().iter().map(|(_, image)| {
            (image.size_2d().element_product() * image.texture.format().block_copy_size(None).unwrap_or(0))
                as usize
        });
    on_cpu.chain(on_gpu).sum::<usize>() as f32 / 1.0e6
}

#[test]
fn a_fluid_takes_next_to_no_memory_until_it_is_seen() {
    let mut stage = Stage::new();
    stage.camera();
    stage.shot();
    let empty = image_memory(&stage);
    let fluid = Fluid { idle_delay: 0.0, ..FluidMaterial::ink().fluid };
    let dye = stage.quad(FluidMaterial { fluid, ..FluidMaterial::ink() });
    let liquid = stage.quad(LiquidMaterial::marble());
    stage.put(liquid, (Fluid::default(), Transform::from_xyz(50.0, 0.0, 0.0)));
    stage.put(dye, Visibility::Hidden);
    stage.shot();
    stage.play(1.0, 10);
    assert!(image_memory(&stage) < empty + 1.0, "{empty} to {}", image_memory(&stage));

    stage.put(dye, Visibility::Inherited);
    let clean = stage.shot();
    stage.get_mut::<Fluid>(dye).unwrap().splash(Splash { scale: 3.0, ..default() });
    assert!(stage.frame(1.0 / 30.0).at(CENTER).distance(clean.at(CENTER)) > 0.2);
    assert!(image_memory(&stage) > empty + 8.0);
}

#[test]
fn a_flat_material_is_bound_for_nodes_only_while_one_shows_it_and_misses_no_edit() {
    let for_nodes = |stage: &Stage| {
        let world = stage.app.sub_app(RenderApp).world();
        world.resource::<RenderAssets<PreparedUiMaterial<GradientMaterial>>>().iter().count()
    };
    let plain = |color: Color| GradientMaterial { ramp: Ramp::even([color]), ..default() };
    let mut stage = Stage::new();
    let camera = stage.camera_2d();
    let materials: Vec<Handle<_>> =
        (0..20).map(|_| stage.add_asset::<GradientMaterial>(plain(Color::WHITE))).collect();
    stage.shot();
    assert_eq!(for_nodes(&stage), 0);

    let whole = Node { width: percent(100), height: percent(100), ..default() };
    for color in [LinearRgba::RED, LinearRgba::BLUE] {
        stage.resource_mut::<Assets<_>>().insert(&materials[0], plain(color.into())).unwrap();
        stage.shot();
        for is_node in [true, false] {
            let shown = match is_node {
                true => stage
                    .spawn((whole.clone(), UiTargetCamera(camera), MaterialNode(materials[0].clone())))
                    .id(),
                false => {
                    let quad = Mesh2d(stage.add_asset(Rectangle::from_length(50.0)));
                    stage.spawn((quad, MeshMaterial2d(materials[0].clone()))).id()
                }
            };
            assert!(stage.shot().at(CENTER).distance(color.to_vec3()) < 0.02, "{color:?} {is_node}");
            assert_eq!(for_nodes(&stage), 1);
            stage.despawn(shown);
        }
    }
}

#[test]
fn a_new_marker_is_not_edited_by_being_given_its_clock() {
    let mut stage = Stage::sized(16, 16);
    stage.camera();
    let marker = stage.quad(RingMaterial::default());
    stage.put(marker, OnGround::default());
    stage.shot();
    let messages = stage.resource::<Messages<AssetEvent<RingMaterial>>>();
    let events: Vec<_> = messages.get_cursor().read(messages).copied().collect();
    assert!(matches!(events[..], [AssetEvent::Added { .. }]), "{events:?}");
}

#[test]
fn a_page_lists_its_passes_among_the_render_diagnostics() {
    let plugins = |app: &mut App| _ = app.add_plugins((ShaderworksPlugins, RenderDiagnosticsPlugin));
    let mut stage = Stage::with(Setup { plugins, ..default() });
    let camera = stage.camera();
    stage.put(camera, PrintPage::comic());
    stage.shot();
    stage.shot();
    for pass in ["SkyMaterial", "find_edges", "draw_lines"] {
        let path = DiagnosticPath::new(format!("render/{pass}/elapsed_cpu"));
        assert!(stage.resource::<DiagnosticsStore>().get_measurement(&path).is_some(), "{pass}");
    }
}

#[test]
fn pictures_that_nothing_has_touched_hold_no_trail() {
    let mut stage = Stage::sized(16, 16);
    stage.camera();
    let picture = stage.add_asset(props::picture(2, 2, |_, _| [255; 4]));
    stage.shot();
    let empty = image_memory(&stage);
    let icon = PictureParticles { density: 4, ..PictureParticles::new(picture) };
    let icons: Vec<_> = stage.spawn_batch(vec![icon; 400]).collect();
    stage.shot();
    assert!(image_memory(&stage) < empty + 1.0, "{empty} to {}", image_memory(&stage));

    let trail = stage.get::<TrailImages>(icons[0]).unwrap().strength().clone();
    stage.step(0.0);
    let black = stage.resource::<Assets<Image>>().get(&trail).unwrap().get_color_at(0, 0).unwrap();
    assert_eq!(black.to_linear(), LinearRgba::BLACK);
}

#[test]
fn a_crowd_out_of_view_with_a_material_each_adds_no_shader_and_no_draw() {
    let mut stage = Stage::sized(16, 16);
    let show = prepare(&mut stage);
    for effect in effects(ON_MESHES) {
        effect.with(&mut stage, show, |stage, _| {
            let (picture, memory) = (stage.shot(), image_memory(stage));
            let work = (stage.pipeline_count(), stage.see_through_draws());
            let crowd: Vec<_> = (0..50).map(|_| (effect.spawn)(stage, show)).collect();
            crowd.iter().for_each(|entity| _ = stage.put(*entity, Transform::from_xyz(0.0, 0.0, 50.0)));
            assert!(stage.shot() == picture, "{}", effect.name);
            assert_eq!((stage.pipeline_count(), stage.see_through_draws()), work, "{}", effect.name);
            assert!(image_memory(stage) < memory + 50.0 * 0.06, "{}", effect.name);
            crowd.into_iter().for_each(|entity| _ = stage.despawn(entity));
        });
    }
}

#[derive(Resource, Default)]
struct Requeued(usize);

fn glowing(ambient: f32) -> BlinnPhong {
    BlinnPhong { ambient, lighting: Lighting::Rig(LightRig::new(1.0, [])), ..default() }
}

#[test]
fn a_tweened_restyle_shows_in_each_frame_and_leaves_its_meshes_and_its_equals_alone() {
    let plugins = |app: &mut App| {
        let count = |meshes: Query<(), Changed<Mesh3d>>, mut count: ResMut<Requeued>| {
            count.0 += meshes.iter().count()
        };
        app.add_plugins(ShaderworksPlugins).init_resource::<Requeued>().add_systems(Last, count);
    };
    let mut stage = Stage::with(Setup { plugins, ..default() });
    stage.camera();
    let tile = Mesh3d(stage.add_asset(props::wall(1.0)));
    let material = MeshMaterial3d::<StandardMaterial>(stage.add_asset(props::matte(Color::WHITE)));
    let meshes = [-1.0, 0.0, 1.0].map(|x| {
        stage
            .spawn((tile.clone(), material.clone(), Transform::from_xyz(x, 0.0, 0.0), Restyle(glowing(0.1))))
            .id()
    });
    stage.shot();
    let twins =
        |stage: &Stage| stage.resource::<Assets<BlinnPhongMaterial>>().ids().collect::<Vec<AssetId<_>>>();
    // Returns how many meshes were queued again.
    let show = |stage: &mut Stage, shares: [f32; 3]| {
        for (mesh, share) in meshes.into_iter().zip(shares) {
            stage.get_mut::<Restyle<BlinnPhong>>(mesh).unwrap().ambient = share;
        }
        stage.resource_mut::<Requeued>().0 = 0;
        let picture = stage.frame(0.0);
        let shown = Vec3::from([32, 64, 96].map(|x| picture.at([x, 64]).x));
        assert!(
            shown.abs_diff_eq(shares.map(|share| share.max(0.0)).into(), 0.02),
            "{shown}, not {shares:?}"
        );
        stage.resource::<Requeued>().0
    };

    let shared = twins(&stage);
    assert_eq!([0.2, 0.3, 0.4].map(|share| show(&mut stage, [share; 3])), [0; 3]);
    assert_eq!(twins(&stage), shared);
    // One leaves the others, and goes on alone.
    assert_eq!(show(&mut stage, [0.5, 0.4, 0.4]), 1);
    assert_eq!(show(&mut stage, [0.6, 0.4, 0.4]), 0);
    // They pass each other, meet, and come back from a NaN.
    for shares in [[0.4, 0.6, 0.6], [0.6, 0.8, 0.8], [0.9, f32::NAN, f32::NAN], [0.9, 0.3, 0.3], [0.3; 3]] {
        show(&mut stage, shares);
    }
    stage.shot();
    assert_eq!(twins(&stage).len(), 1);
}
