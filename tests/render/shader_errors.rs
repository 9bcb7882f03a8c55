//! The harness must report a broken shader, or every other test could pass on an empty picture.

use bevy::{asset::uuid_handle, prelude::*, render::render_resource::AsBindGroup, shader::ShaderRef};

use crate::harness::{CENTER, Setup, Stage, headless::Headless};

const SHADER: Handle<Shader> = uuid_handle!("0b1e5f6a-77c2-4d19-8f3e-52a9c6d4e810");

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct Broken {}

impl Material for Broken {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }
}

fn error_from(source: &'static str) -> String {
    let mut stage = Stage::with(Setup {
        plugins: |app| _ = app.add_plugins(MaterialPlugin::<Broken>::default()),
        ..default()
    });
    stage.resource_mut::<Assets<Shader>>().insert(&SHADER, Shader::from_wgsl(source, "broken.wgsl")).unwrap();
    stage.camera();
    stage.quad(Broken {});
    stage.app.settle(|_| true).unwrap_err()
}

#[test]
fn a_mistake_in_a_shader_is_reported_in_its_own_words() {
    let error = error_from("@fragment fn fragment() -> @location(0) vec4<f32> { return undeclared_colour; }");
    assert!(error.contains("undeclared_colour") && error.contains("broken.wgsl"), "{error}");
}

#[test]
fn a_missing_import_fails_and_does_not_hang() {
    let error = error_from(
        "#import bevy_render::nowhere::red\n@fragment fn fragment() -> @location(0) vec4<f32> { return red(); }",
    );
    assert!(error.contains("missing"), "{error}");
}

/// Or no test of bad numbers could fail.
#[test]
fn a_nan_that_a_shader_gives_is_seen() {
    let plugins = |app: &mut App| _ = app.add_plugins(MaterialPlugin::<Broken>::default());
    let mut stage = Stage::with(Setup { plugins, float_target: true, ..default() });
    stage.shader(
        &SHADER,
        "@fragment fn fragment(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> { return vec4(sqrt(-at.x)); }",
    );
    let camera = stage.camera();
    stage.put(camera, bevy::camera::Hdr);
    stage.quad(Broken {});
    assert!(!stage.shot().at(CENTER).is_finite());
}
