// What any light does to a surface, and the lights of a material's own rig. Either stage can sum them.
//
// Highlights are Blinn's, or Phong's under PHONG_HIGHLIGHT. World space throughout.

#define_import_path bevy_shaderworks::lights

#import bevy_pbr::mesh_view_bindings::view
#import bevy_render::maths::PI
#import bevy_shaderworks::{
    color::luminance,
    phong::{blinn_highlight, phong_highlight},
    surface_bindings::lit,
    table::texel,
    view::safe_normalize,
}

struct Point {
    position: vec3<f32>,
    normal: vec3<f32>,
    // Before normal mapping: shadow lookups are pushed along it.
    mesh_normal: vec3<f32>,
    toward_eye: vec3<f32>,
    frag_coord: vec2<f32>,
    receives_shadows: bool,
    // The share of ambient light that reaches it.
    openness: vec3<f32>,
    // From its lightmap, before exposure.
    baked: vec3<f32>,
    // Added to N·L.
    shift: f32,
    // What is less than this far towards a light casts no shadow on it.
    clearance: f32,
}

// 1 shows a colour at full brightness.
struct Received {
    ambient: vec3<f32>,
    diffuse: vec3<f32>,
    specular: vec3<f32>,
    // The part of `ambient` that comes from a lightmap or an irradiance volume.
    baked: vec3<f32>,
    // The part of `diffuse` that comes from the scene's point and spot lights.
    lamps: vec3<f32>,
    // What those lamps would give to a surface that faced them.
    lamps_nearby: vec3<f32>,
    // The luminance that shadows took from the rest of `diffuse`.
    sun_in_shadow: f32,
}

// The light that is the same all over a scene, as luminance.
struct Daylight {
    // On level ground.
    sun: f32,
    sky: f32,
}

// A low sun lights walls more than the ground, so it counts as at least this high.
const LOWEST_SUN: f32 = 0.35;

fn sun_on_ground(color: vec3<f32>, toward_sun: vec3<f32>) -> f32 {
    return luminance(color) * max(toward_sun.y, LOWEST_SUN);
}

// The shares of one light that a surface sends to the eye.
struct Shares {
    diffuse: f32,
    specular: f32,
}

// As a shininess: no highlight is wanted here.
const MATTE: f32 = -1.0;

fn response(point: Point, toward_light: vec3<f32>, shininess: f32) -> Shares {
#ifdef NO_HIGHLIGHT
    let highlight = 0.0;
#else ifdef LINEAR_HIGHLIGHT
    // Phong's at a shininess of 1, which needs no `pow`.
    let highlight = saturate(dot(reflect(-point.toward_eye, point.normal), toward_light));
#else ifdef PHONG_HIGHLIGHT
    var highlight = 0.0;
    if shininess != MATTE {
        highlight = phong_highlight(point.normal, toward_light, point.toward_eye, shininess);
    }
#else
    let highlight = blinn_highlight(point.normal, toward_light, point.toward_eye, shininess);
#endif
    return Shares(max(dot(point.normal, toward_light) + point.shift, 0.0), highlight);
}

// A toned style asks only how bright a highlight is.
fn glint_color(color: vec3<f32>) -> vec3<f32> {
#ifdef LAMP_CEILING
    return vec3(luminance(color));
#else
    return color;
#endif
}

fn add_light(sum: ptr<function, Received>, color: vec3<f32>, shares: Shares) {
    (*sum).diffuse += color * shares.diffuse;
    (*sum).specular += glint_color(color) * shares.specular;
}

fn rig_lights(point: Point, shininess: f32) -> Received {
    var sum: Received;
    sum.ambient = lit.rig.ambient.rgb * point.openness;
    for (var index = 0u; index < #{RIG_LIGHTS}u; index++) {
        let light = lit.rig.lights[index];
        let is_point = (#{RIG_POINT_BITS}u >> index) & 1u;
        var toward = light.place;
#ifdef RIG_FOLLOWS
        if light.followed != 0u {
            toward = texel(light.followed + is_point).xyz;
        }
#endif
        var strength = 1.0;
        if is_point == 1u {
            let offset = toward - point.position;
            let distance = length(offset);
            toward = safe_normalize(offset);
            let divisor = dot(light.divisor, vec3(1.0, distance, distance * distance));
            strength = saturate(1.0 - distance * light.decay) / max(divisor, 1.0e-4);
        }
        add_light(&sum, light.color.rgb * strength, response(point, toward, shininess));
    }
    return sum;
}

fn rig_daylight() -> Daylight {
    var sun = 0.0;
    for (var index = 0u; index < #{RIG_LIGHTS}u; index++) {
        let light = lit.rig.lights[index];
        sun += sun_on_ground(light.color.rgb, safe_normalize(light.place));
    }
    return Daylight(sun, luminance(lit.rig.ambient.rgb));
}

// Turns Bevy's photometric units into ours, as a Lambertian surface does.
fn scene_gain() -> f32 {
    return view.exposure * (1.0 / PI);
}
