// Gouraud shading: light is summed at each vertex, and blended between them.

#define_import_path bevy_shaderworks::vertex_lights

#import bevy_shaderworks::{
    lights::{Point, Received, add_light, response, scene_gain},
    phong::lamp_reach,
    surface_bindings::style_value,
}

// These read what vertex_lights.rs wrote.
struct Sun {
    toward: vec3<f32>,
    lux: vec3<f32>,
}

struct Lamp {
    position: vec3<f32>,
    inverse_range_squared: f32,
    candelas: vec3<f32>,
    // Takes the way to the lamp, with a 1 appended, to 0 at the edge of its cone and 1 inside.
    cone: vec4<f32>,
}

fn sun_count() -> u32 {
    return u32(style_value(0u).x);
}

fn lamp_count() -> u32 {
    return u32(style_value(0u).y);
}

fn read_sun(index: u32) -> Sun {
    return Sun(style_value(1u + 2u * index).xyz, style_value(2u + 2u * index).rgb);
}

fn read_lamp(index: u32) -> Lamp {
    let first = 1u + 2u * sun_count() + 3u * index;
    let place = style_value(first);
    return Lamp(place.xyz, place.w, style_value(first + 1u).rgb, style_value(first + 2u));
}

// Zero if there is no sun.
fn toward_main_sun() -> vec3<f32> {
    return read_sun(0u).toward * f32(sun_count() > 0u);
}

// Every light but the main sun, which is shadowed per pixel.
fn lights_but_the_sun(point: Point, shininess: f32) -> Received {
    var sum: Received;
    let suns = sun_count();
    for (var index = 1u; index < suns; index++) {
        let sun = read_sun(index);
        add_light(&sum, sun.lux * scene_gain(), response(point, sun.toward, shininess));
    }
    let lamps = lamp_count();
    for (var index = 0u; index < lamps; index++) {
        let lamp = read_lamp(index);
        let reach = lamp_reach(lamp.position - point.position, lamp.inverse_range_squared);
        let cone = saturate(dot(lamp.cone, vec4(reach.toward, 1.0)));
        add_light(&sum, lamp.candelas * (cone * cone * reach.share * scene_gain()), response(point, reach.toward, shininess));
    }
    return sum;
}
