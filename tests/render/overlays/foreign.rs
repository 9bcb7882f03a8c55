//! On a game's own 3D materials.

use bevy::{
    asset::uuid_handle,
    mesh::MeshTag,
    pbr::{ExtendedMaterial, MaterialExtension},
    prelude::*,
    render::render_resource::AsBindGroup,
    shader::ShaderRef,
};
use bevy_shaderworks::{authoring::RestyleExtensionPlugin, prelude::*};

use super::{fade, full_flash};
use crate::harness::{Setup, Stage, in_own_process, is_own_process, props};

const SWAY: Handle<Shader> = uuid_handle!("4be1a2c7-31d0-4f5e-a86b-0c9d27e41f53");
const SWAP: Handle<Shader> = uuid_handle!("a90c5e13-7b42-4d68-91fa-5e3b6c08d274");
const ODD: Handle<Shader> = uuid_handle!("37d8f6b1-c25e-4a09-b4d7-81f0e9a3c65b");

/// Its tag moves it, by a quarter of a unit each.
const SWAY_SOURCE: &str = "
#import bevy_pbr::{mesh_functions, view_transformations::position_world_to_clip, forward_io::VertexOutput}
@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> step_size: vec4<f32>;
struct Corner {
    @builtin(instance_index) instance_index: u32,
    @location(0) position: vec3<f32>,
}
@vertex
fn vertex(corner: Corner) -> VertexOutput {
    var out: VertexOutput;
    out.world_position = vec4(corner.position, 1.0) + step_size * f32(mesh_functions::get_tag(corner.instance_index) % 7u);
    out.position = position_world_to_clip(out.world_position.xyz);
    out.instance_index = corner.instance_index;
    out.world_normal = vec3(0.0, 0.0, 1.0);
    return out;
}";

/// Swaps red and green after the lights, and returns from two places.
const SWAP_SOURCE: &str = "
#import bevy_pbr::{forward_io::{FragmentOutput, VertexOutput}, pbr_fragment::pbr_input_from_standard_material, pbr_functions::apply_pbr_lighting}
@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> FragmentOutput {
    let lit = apply_pbr_lighting(pbr_input_from_standard_material(in, is_front)); // return nothing;
    if in.position.y < 64.0 {
        return FragmentOutput(lit.grba);
    }
    return FragmentOutput(vec4(lit.grb, 1.0));
}";

const ODD_SOURCE: &str = "
struct Out { @builtin(position) position: vec4<f32> }
@vertex
fn vertex(@location(0) position: vec3<f32>) -> Out {
    return Out(vec4(position.xy * 0.5, 0.5, 1.0));
}
@fragment
fn fragment() -> @location(0) vec4<f32> {
    return vec4(0.0, 1.0, 0.0, 1.0);
}";

#[derive(Asset, AsBindGroup, Reflect, Clone)]
struct Sway {
    #[uniform(100)]
    step: Vec4,
}

impl MaterialExtension for Sway {
    fn vertex_shader() -> ShaderRef {
        SWAY.into()
    }
}

#[derive(Asset, AsBindGroup, Reflect, Clone)]
struct Swap {}

impl MaterialExtension for Swap {
    fn fragment_shader() -> ShaderRef {
        SWAP.into()
    }
}

/// Only a fragment stage, or with `ALL` both.
#[derive(Asset, AsBindGroup, TypePath, Clone)]
struct Green<const ALL: bool> {}

impl<const ALL: bool> Material for Green<ALL> {
    fn vertex_shader() -> ShaderRef {
        if ALL { ODD.into() } else { ShaderRef::Default }
    }

    fn fragment_shader() -> ShaderRef {
        ODD.into()
    }
}

type Swaying<M> = ExtendedMaterial<M, Sway>;
type Swapped = ExtendedMaterial<StandardMaterial, Swap>;

const QUARTER: Sway = Sway { step: vec4(0.25, 0.0, 0.0, 0.0) };

fn stage() -> Stage {
    fn add<M: Material<Data: Clone + Eq + core::hash::Hash>>(app: &mut App) {
        app.add_plugins((OverlayMaterialPlugin::<M>::default(), MaterialPlugin::<M>::default()));
    }
    let plugins = |app: &mut App| {
        app.add_plugins((
            add::<Swapped>,
            add::<Swaying<BlinnPhongMaterial>>,
            add::<Green<false>>,
            add::<Green<true>>,
        ));
        app.add_plugins((
            ShaderworksPlugins,
            MaterialPlugin::<Swaying<StandardMaterial>>::default(),
            RestyleExtensionPlugin::<BlinnPhong, Sway>::default(),
            MaterialPlugin::<Swaying<HalftoneMaterial>>::default(),
        ));
    };
    let mut stage = Stage::with(Setup { plugins, draws_2d: false, ..default() });
    [(SWAY, SWAY_SOURCE), (SWAP, SWAP_SOURCE), (ODD, ODD_SOURCE)]
        .iter()
        .for_each(|(shader, source)| stage.shader(shader, *source));
    stage.ambient(0.8);
    stage.sun(vec3(1.5, 0.0, 1.0), true);
    stage.camera();
    stage
}

fn check_registered_materials() {
    let mut stage = stage();
    let materials: [fn(&mut Stage) -> Entity; 5] = [
        |stage| stage.quad(Swapped { base: props::matte(props::RED), extension: Swap {} }),
        |stage| stage.quad(Green::<false> {}),
        |stage| stage.quad(Swaying { base: props::matte(props::GREEN), extension: QUARTER }),
        |stage| {
            stage.quad(Swaying {
                base: BlinnPhongMaterial::new(props::GREEN, BlinnPhong::plastic()),
                extension: QUARTER,
            })
        },
        |stage| {
            let mesh = stage.quad(Swaying { base: props::matte(props::GREEN), extension: QUARTER });
            stage.put(mesh, Restyle(BlinnPhong::plastic()))
        },
    ];
    for (index, spawn) in materials.into_iter().enumerate() {
        let mesh = spawn(&mut stage);
        stage.put(mesh, props::mesh_tag(2));
        let plain = stage.shot();
        assert_eq!(plain.bounds().center().x.round(), if index < 2 { 64.0 } else { 80.0 });
        assert!(plain.mean().y > 4.0 * plain.mean().x, "{index}");
        stage.put(mesh, Tint::new(Color::linear_rgb(0.25, 0.25, 0.25)));
        assert!((0.2..0.35).contains(&(stage.shot().mean().y / plain.mean().y)), "{index}");
        stage.put(mesh, full_flash(props::BLUE));
        let flashed = stage.shot();
        assert_eq!(
            (flashed.bounds(), flashed.at([80, 50]), flashed.at([80, 80])),
            (plain.bounds(), Vec3::Z, Vec3::Z),
            "{index}"
        );
        stage.put(mesh, fade(FadeForm::Burn, 0.5));
        let left = stage.shot().drawn().len() as f32 / plain.drawn().len() as f32;
        assert!((0.3..0.7).contains(&left), "{index}: {left}");
        assert_eq!(stage.get::<MeshTag>(mesh).map(|tag| **tag), Some(2));
        stage.entity_mut(mesh).remove::<(Tint, Flash, Fade)>();
        assert!(stage.shot() == plain, "{index}");
        stage.despawn(mesh);
    }
    assert_eq!(stage.warnings(), [""; 0]);
}

#[test]
fn a_registered_material_keeps_its_shaders_and_its_tag() {
    in_own_process!();
    check_registered_materials();
}

#[test]
fn it_does_under_webgl2_limits_too() {
    if is_own_process("WGPU_SETTINGS_PRIO", "webgl2") {
        check_registered_materials();
    }
}

#[test]
fn one_that_cannot_show_them_stays_as_it_is_and_is_named_once() {
    let mut stage = stage();
    let mut check = |spawn: fn(&mut Stage) -> Entity, advice: &str| {
        let meshes = [spawn(&mut stage), spawn(&mut stage)];
        let plain = stage.shot();
        meshes
            .into_iter()
            .for_each(|mesh| _ = stage.put(mesh, (props::mesh_tag(0), full_flash(props::BLUE))));
        assert!(stage.shot() == plain && !plain.drawn().is_empty());
        let warnings = stage.warnings();
        assert!(matches!(&warnings[..], [only] if only.contains(advice)), "{warnings:?}");
        meshes.into_iter().for_each(|mesh| _ = stage.despawn(mesh));
    };
    check(
        |stage| stage.quad(Swaying { base: HalftoneMaterial::default(), extension: QUARTER }),
        "add `OverlayMaterialPlugin::<ExtendedMaterial<LitMaterial<Halftone>, Sway>>::default()`",
    );
    check(|stage| stage.quad(Green::<true> {}), "must return Bevy's `VertexOutput`");
}
