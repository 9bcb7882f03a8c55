// Light that either stage can sum: the material's rig, and the table's copy of the scene.
//
// Highlights are Blinn's (1977), or Phong's (1975) under PHONG_HIGHLIGHT. World space throughout.

#define_import_path bevy_shaderworks::lights

#import bevy_pbr::mesh_view_bindings::view
#import bevy_render::maths::PI
#import bevy_shaderworks::{
    ramp::luminance,
    surface_bindings::lit,
    table::{SCENE_LIGHTS_ADDRESS, texel},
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
    // What those lamps would give to a surface that faced them, with no shadow.
    lamps_nearby: vec3<f32>,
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

// `pow` is undefined at 0.
fn power(base: f32, exponent: f32) -> f32 {
#ifdef LINEAR_HIGHLIGHT
    return saturate(base);
#else
    return pow(clamp(base, 1.0e-9, 1.0), exponent);
#endif
}

// The diffuse and specular shares of one light.
fn response(point: Point, toward_light: vec3<f32>, shininess: f32) -> vec2<f32> {
    let facing = dot(point.normal, toward_light);
#ifdef NO_HIGHLIGHT
    let highlight = 0.0;
#else ifdef PHONG_HIGHLIGHT
    let highlight = power(dot(reflect(-toward_light, point.normal), point.toward_eye), shininess);
#else
    let halfway = safe_normalize(toward_light + point.toward_eye);
    let highlight = select(0.0, power(dot(point.normal, halfway), shininess), facing > 0.0);
#endif
    return vec2(max(facing, 0.0), highlight);
}

fn add_light(sum: ptr<function, Received>, color: vec3<f32>, shares: vec2<f32>) {
    (*sum).diffuse += color * shares.x;
    (*sum).specular += color * shares.y;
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
            let divisor = dot(light.falloff.yzw, vec3(1.0, distance, distance * distance));
            strength = saturate(1.0 - distance * light.falloff.x) / max(divisor, 1.0e-4);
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

// The way to a lamp, and the share of its light that arrives: an inverse square, eased to zero at
// its range (Karis, 2013), as in Bevy.
fn lamp_reach(offset: vec3<f32>, inverse_range_squared: f32) -> vec4<f32> {
    let nearness = inverseSqrt(max(dot(offset, offset), 1.0e-4));
    let reach = dot(offset, offset) * inverse_range_squared;
    let window = saturate(1.0 - reach * reach) * nearness;
    return vec4(offset * nearness, window * window);
}

fn sun_direction() -> vec3<f32> {
    return texel(SCENE_LIGHTS_ADDRESS + 1u).xyz * min(texel(SCENE_LIGHTS_ADDRESS).x, 1.0);
}

// Everything that vertex_lights.rs wrote except the sun, which is shadowed per pixel.
fn table_lights(point: Point, shininess: f32) -> Received {
    var sum: Received;
    let counts = vec2<u32>(texel(SCENE_LIGHTS_ADDRESS).xy);
    for (var index = 1u; index < counts.x; index++) {
        let address = SCENE_LIGHTS_ADDRESS + 1u + 2u * index;
        add_light(&sum, texel(address + 1u).rgb * scene_gain(), response(point, texel(address).xyz, shininess));
    }
    for (var index = 0u; index < counts.y; index++) {
        let address = SCENE_LIGHTS_ADDRESS + 1u + 2u * counts.x + 3u * index;
        let place = texel(address);
        let reach = lamp_reach(place.xyz - point.position, place.w);
        let cone = saturate(dot(texel(address + 2u), vec4(reach.xyz, 1.0)));
        let strength = cone * cone * reach.w * scene_gain();
        add_light(&sum, texel(address + 1u).rgb * strength, response(point, reach.xyz, shininess));
    }
    return sum;
}
