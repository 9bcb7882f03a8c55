//! The WGSL library, from a material that has nothing else of ours.

use bevy::{
    asset::uuid_handle,
    prelude::*,
    render::render_resource::AsBindGroup,
    shader::ShaderRef,
    sprite_render::{Material2d, Material2dPlugin},
};
use bevy_shaderworks::{authoring::RampUniform, prelude::*};

use crate::harness::{Picture, Setup, Stage, props};

const SHADER: Handle<Shader> = uuid_handle!("5a8e3c17-d04b-4962-bf21-7c6d9e0a4b38");

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct Games {
    #[uniform(0)]
    colors: RampUniform,
}

impl Material for Games {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }
}

impl Material2d for Games {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }
}

fn source(import: &str, color: &str) -> String {
    format!(
        "#import bevy_shaderworks::{{ramp::Ramp, {import}}}
        @group(#{{MATERIAL_BIND_GROUP}}) @binding(0) var<uniform> colors: Ramp;
        @fragment
        fn fragment(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {{
            let point = (at.xy / 64.0 - 1.0) * vec2(1.0, -1.0);
            let up = vec3(0.0, 0.0, 1.0);
            let slant = vec3(0.6, 0.0, 0.8);
            return vec4({color}, 1.0);
        }}"
    )
}

/// Each module, a colour made with it, and the mean of that over the square from −1 to 1.
#[rustfmt::skip]
const USES: &[(&str, &str, Vec3)] = &[
    ("color", "vec3(color::decode_srgb(vec3(0.5)).r, color::encode_srgb(vec3(0.214)).r, color::luminance(vec3(0.0, 1.0, 0.0)))", vec3(0.214, 0.5, 0.715)),
    ("dots", "vec3(dots::screen_cover(at.xy, 8.0, vec2(0.8, 0.6), dots::ROUND, 0.3), dots::grid_cover(at.xy / 16.0, 0.7, 1.0 / 16.0, dots::CROSS_HATCH), dots::line_cover(at.x / 8.0, 0.5, 0.125))", vec3(0.3, 0.7, 0.5)),
    ("separation", "separation::overprint(separation::separate_cmyk(separation::ink_amounts(vec3(0.0, 0.051, 0.214), 0.0, 1.0, 0.0), 1.0).xyw, vec3(0.0, 1.0, 1.0), 0.25)", vec3(0.75, 0.5, 0.5)),
    ("ramp", "ramp::ramp_color(colors, colors.stops, 0.5 + 0.5 * point.x, 0.0).rgb", vec3(0.25, 0.0, 0.75)),
    ("profiles", "vec3(profiles::ring_at(point, profiles::Rings(0.1, 0.0, 1.0, 1.0), 0.5, false).strength, dot(profiles::sector_at(point, profiles::Sector(0.0, 3.14159, 1.0, 0.0, 0.0)).filled, vec2(1.0)), 0.0)", vec3(0.157, 0.393, 0.0)),
    ("phong", "vec3(phong::lambert(up, slant), phong::blinn_highlight(up, slant, up, 2.0), phong::phong_highlight(up, slant, up, 2.0))", vec3(0.8, 0.9, 0.64)),
];

fn in_3d_and_2d(stage: &mut Stage, import: &str, color: &str) -> [Picture; 2] {
    stage.shader(&SHADER, source(import, color));
    let ramp = Ramp { space: RampSpace::Linear, ..Ramp::new([(0.0, props::RED), (0.5, props::BLUE)]) };
    let material: Handle<Games> = stage.add_asset(Games { colors: ramp.uniform() });
    let mesh = stage.add_asset(Rectangle::from_length(200.0));
    [false, true].map(|is_2d| {
        let entities = match is_2d {
            false => {
                [stage.camera(), stage.spawn((Mesh3d(mesh.clone()), MeshMaterial3d(material.clone()))).id()]
            }
            true => [
                stage.camera_2d(),
                stage.spawn((Mesh2d(mesh.clone()), MeshMaterial2d(material.clone()))).id(),
            ],
        };
        let picture = stage.shot();
        entities.into_iter().for_each(|entity| _ = stage.despawn(entity));
        picture
    })
}

#[test]
fn each_module_gives_its_values_to_a_games_material_in_3d_and_in_2d() {
    let plugins = |app: &mut App| {
        app.add_plugins((
            FlyLinePlugin,
            MaterialPlugin::<Games>::default(),
            Material2dPlugin::<Games>::default(),
        ));
    };
    let mut stage = Stage::with(Setup { plugins, ..default() });
    for (module, color, wanted) in USES {
        for picture in in_3d_and_2d(&mut stage, module, color) {
            assert!(picture.mean().distance(*wanted) < 0.015, "{module} gives {}", picture.mean());
        }
    }

    let flow = "liquid_field::LiquidFlow(0.5, 1.0, 8.0, 1.0, vec2(0.0), 0.5)";
    let height = format!(
        "vec3(liquid_field::liquid_height(liquid_field::liquid_field(4.0 * point, {flow}, liquid_field::HIGH_QUALITY)))"
    );
    let [in_3d, in_2d] = in_3d_and_2d(&mut stage, "liquid_field", &height);
    assert!(in_3d == in_2d && in_3d.contrast() > 0.05 && (in_3d.brightness() - 0.5).abs() < 0.15);
}
