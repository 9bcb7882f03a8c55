//! `ExtendedMaterial`, over our materials and under `Restyle`.

use bevy::{
    asset::uuid_handle,
    pbr::{ExtendedMaterial, MaterialExtension},
    prelude::*,
    render::render_resource::AsBindGroup,
    shader::ShaderRef,
};
use bevy_shaderworks::{authoring::RestyleExtensionPlugin, prelude::*};

use crate::harness::{CENTER, Picture, Probe, Setup, Stage, in_own_process, props};

const SHIFT: Handle<Shader> = uuid_handle!("1d6f0a83-52c7-4b19-9e40-b7a3c8d25f61");
const PAINT: Handle<Shader> = uuid_handle!("96b2e4c0-7d1f-43a8-8c55-e02f9a6b3d17");

/// Written for `StandardMaterial`, as a game's would be.
const SHIFT_SOURCE: &str = "
#import bevy_pbr::{mesh_functions, view_transformations::position_world_to_clip}
#ifdef PREPASS_PIPELINE
#import bevy_pbr::prepass_io::{Vertex, VertexOutput}
#else
#import bevy_pbr::forward_io::{Vertex, VertexOutput}
#endif
@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> offset: vec4<f32>;
@vertex
fn vertex(in: Vertex) -> VertexOutput {
    var out: VertexOutput;
    out.world_position = mesh_functions::get_world_from_local(in.instance_index) * vec4(in.position, 1.0) + offset;
    out.position = position_world_to_clip(out.world_position.xyz);
    out.instance_index = in.instance_index;
    out.uv = in.uv;
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.unclipped_depth = out.position.z;
    out.position.z = min(out.position.z, 1.0);
#endif
#ifdef MOTION_VECTOR_PREPASS
#ifdef PREPASS_PIPELINE
    out.previous_world_position = out.world_position;
#endif
#endif
#ifndef PREPASS_PIPELINE
    out.world_normal = mesh_functions::mesh_normal_local_to_world(in.normal, in.instance_index);
#else ifdef NORMAL_PREPASS
    out.world_normal = mesh_functions::mesh_normal_local_to_world(in.normal, in.instance_index);
#endif
    return out;
}";

const PAINT_SOURCE: &str = "
#import bevy_shaderworks::{mesh_vertex::Varyings, surface::{finish_surface, receive_light, sample_surface}}
@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> paint: vec4<f32>;
@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let surface = sample_surface(in, is_front);
    return finish_surface(in, surface, paint.rgb * surface.color.rgb * receive_light(surface.point, 1.0).diffuse);
}";

#[derive(Asset, AsBindGroup, Reflect, Clone)]
struct Shift {
    #[uniform(100)]
    offset: Vec4,
}

impl MaterialExtension for Shift {
    fn vertex_shader() -> ShaderRef {
        SHIFT.into()
    }

    fn prepass_vertex_shader() -> ShaderRef {
        SHIFT.into()
    }
}

#[derive(Asset, AsBindGroup, Reflect, Clone)]
struct Paint {
    #[uniform(100)]
    color: Vec4,
}

impl MaterialExtension for Paint {
    fn fragment_shader() -> ShaderRef {
        PAINT.into()
    }
}

type Foliage = ExtendedMaterial<StandardMaterial, Shift>;

const UP: Shift = Shift { offset: vec4(0.0, 0.5, 0.0, 0.0) };

/// With a wall, for shadows to fall on.
fn stage() -> (Stage, Entity) {
    let plugins = |app: &mut App| {
        app.add_plugins((
            MaterialPlugin::<ExtendedMaterial<HalftoneMaterial, Shift>>::default(),
            ShaderworksPlugins,
            MaterialPlugin::<ExtendedMaterial<BlinnPhongMaterial, Shift>>::default(),
            MaterialPlugin::<ExtendedMaterial<HalftoneMaterial, Paint>>::default(),
            MaterialPlugin::<Foliage>::default(),
            MaterialPlugin::<Probe>::default(),
            RestyleExtensionPlugin::<Halftone, Shift>::default(),
        ));
    };
    let mut stage = Stage::with(Setup { plugins, ..default() });
    stage.shader(&SHIFT, SHIFT_SOURCE);
    stage.shader(&PAINT, PAINT_SOURCE);
    stage.ambient(0.05);
    stage.sun(Vec3::new(1.5, 0.0, 1.0), true);
    let wall = stage.mesh(props::wall(8.0), props::matte(props::RED));
    stage.put(wall, Transform::from_xyz(0.0, 0.0, -1.5));
    let camera = stage.camera();
    (stage, camera)
}

/// The mesh as it is, with a tint, and in the prepasses. It is then despawned.
fn views(stage: &mut Stage, camera: Entity, mesh: Entity) -> [Picture; 3] {
    let plain = stage.shot();
    stage.put(mesh, Tint::new(props::GREEN));
    let tinted = stage.shot();
    let probe = stage.probe(camera);
    let prepasses = stage.shot();
    [probe, mesh].into_iter().for_each(|entity| _ = stage.despawn(entity));
    [plain, tinted, prepasses]
}

#[track_caller]
fn assert_alike(extended: &[Picture; 3], moved: &[Picture; 3], limit: f32) {
    assert!(extended[0].difference(&extended[1]) > 2.0, "the tint shows");
    let differences: Vec<_> = extended.iter().zip(moved).map(|(a, b)| a.difference(b)).collect();
    assert!(differences.iter().all(|difference| *difference < limit), "{differences:?}");
}

#[test]
fn a_vertex_extension_draws_what_moving_the_mesh_does() {
    in_own_process!();
    fn check<S: Style>(stage: &mut Stage, camera: Entity, style: S, limit: f32) {
        let base = LitMaterial::new(Color::srgb(0.7, 0.7, 0.7), style);
        let mesh = stage.mesh(props::ball().translated_by(UP.offset.xyz()), base.clone());
        let moved = views(stage, camera, mesh);
        let mesh = stage.mesh(props::ball(), ExtendedMaterial { base, extension: UP });
        assert_alike(&views(stage, camera, mesh), &moved, limit);
    }
    let (mut stage, camera) = stage();
    check(&mut stage, camera, Halftone { anchor: DotAnchor::Screen, ..Halftone::comic() }, 0.1);
    check(&mut stage, camera, BlinnPhong::plastic(), 0.1);
    // These need our own vertex stage, and fall back to the screen and to lighting each fragment.
    check(&mut stage, camera, Halftone { anchor: DotAnchor::Surface, ..Halftone::comic() }, 4.0);
    check(&mut stage, camera, BlinnPhong::gouraud(), 4.0);
}

#[test]
fn a_fragment_extension_has_the_surface_its_tint_and_the_lights() {
    let (mut stage, _) = stage();
    let base = HalftoneMaterial::new(Color::WHITE, Halftone::comic());
    let mesh = stage.quad(ExtendedMaterial { base, extension: Paint { color: vec4(0.0, 1.0, 0.5, 1.0) } });
    let lit = 0.5 * Vec3::new(1.5, 0.0, 1.0).normalize().z;
    let picture = stage.shot();
    assert!(picture.at(CENTER).distance(lit * vec3(0.0, 1.0, 0.5)) < 0.02, "{}", picture.at(CENTER));
    assert!(picture.at([15, 64]).x < 0.4 * picture.at([120, 64]).x, "it casts a shadow");
    stage.put(mesh, Tint::new(props::BLUE));
    assert!(stage.shot().at(CENTER).distance(lit * 0.5 * Vec3::Z) < 0.02);
}

#[test]
fn restyle_converts_a_registered_extension_follows_its_edits_and_restores_it() {
    let (mut stage, camera) = stage();
    let restyle = || Restyle(Halftone { anchor: DotAnchor::Screen, ..Halftone::comic() });
    let base = props::matte(Color::srgb(0.7, 0.7, 0.7));
    let mesh = stage.mesh(props::ball().translated_by(UP.offset.xyz()), base.clone());
    stage.put(mesh, restyle());
    let moved = views(&mut stage, camera, mesh);

    let mesh = stage.mesh(props::ball(), Foliage { base, extension: Shift { offset: Vec4::ZERO } });
    let original = stage.get::<MeshMaterial3d<Foliage>>(mesh).unwrap().0.clone();
    let unstyled = stage.shot();
    stage.put(mesh, restyle());
    assert!(stage.shot().difference(&unstyled) > 2.0);
    stage.entity_mut(mesh).remove::<Restyle<Halftone>>();
    assert!(stage.shot() == unstyled);

    stage.put(mesh, restyle());
    stage.shot();
    stage.resource_mut::<Assets<Foliage>>().get_mut(&original).unwrap().extension = UP;
    assert_alike(&views(&mut stage, camera, mesh), &moved, 0.1);
    assert_eq!(stage.warnings(), [""; 0]);
}

#[test]
fn any_other_material_under_a_restyle_is_named_once() {
    let (mut stage, _) = stage();
    let level =
        stage.spawn((Transform::default(), Visibility::default(), Restyle(BlinnPhong::plastic()))).id();
    let add = |stage: &mut Stage| {
        let mesh = stage.quad(Foliage { base: default(), extension: UP });
        stage.put(mesh, ChildOf(level))
    };
    let kept = add(&mut stage);
    stage.put(kept, KeepMaterials);
    let ours = stage.quad(RingMaterial::default());
    stage.put(ours, ChildOf(level));
    stage.shot();
    assert_eq!(stage.warnings(), [""; 0]);

    for _ in 0..2 {
        add(&mut stage);
        stage.shot();
    }
    let warnings = stage.warnings();
    assert!(matches!(&warnings[..], [only] if only.contains(Foliage::type_path())), "{warnings:?}");
}
