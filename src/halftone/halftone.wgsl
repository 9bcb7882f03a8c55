// Halftone: a lit colour, perhaps printed in inks, under layers of dots.

#import bevy_pbr::{forward_io::Vertex, mesh_view_bindings::view}
#import bevy_render::maths::PI
#import bevy_shaderworks::{
    dot_screen::{Page, ROUND, SMALL_ROUND, inked, page_on_screen},
    inks::Inks,
    lights::{Point, Received, rig_lights},
    mesh_vertex::{Varyings, place_vertex, rest_facing},
    ramp::luminance,
    surface::{SurfaceSample, finish_surface, sample_surface},
    surface_bindings::base_color_map,
    view::pixels_per_unit,
}

#ifdef SCENE_LIGHTS
#import bevy_shaderworks::scene_lights::scene_lights
#endif
#ifdef INKS
#import bevy_shaderworks::inks::{CYAN_SLIP, MAGENTA_SLIP, Proofs, YELLOW_SLIP, print}
#endif

// Mirrors `LayerUniform` in layer.rs.
struct Layer {
    color: vec4<f32>,
    screen: vec4<f32>,
    weights: vec4<f32>,
}

// Mirrors `HalftoneUniform` in mod.rs.
struct Halftone {
    layers: array<Layer, 4>,
    press: Inks,
    rim: vec3<f32>,
    rim_width: f32,
    bands: f32,
    flatten: f32,
    sheen: f32,
    shininess: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> style: Halftone;

@vertex
fn vertex(in: Vertex) -> Varyings {
    return place_vertex(in);
}

#ifdef REST_POSE
// Drops the axis that the surface faces most.
fn flattened(vector: vec3<f32>, facing: vec3<f32>) -> vec2<f32> {
    return select(select(vector.xy, vector.xz, facing.y > facing.z), vector.zy, facing.x > max(facing.y, facing.z));
}

fn page_on_surface(in: Varyings, point: Point) -> Page {
    var page = page_on_screen(in.position.xy);
    let rest = in.rest_position.xyz;
    // Unequal weights keep a face at exactly 45° from flickering between two axes.
    let facing = abs(rest_facing(in.rest_normal, rest)) * vec3(1.0, 1.013, 1.029);
    page.at = flattened(rest, facing);
    page.footprint = max(length(flattened(dpdx(rest), facing)), length(flattened(dpdy(rest), facing)));
    // Marks on a slanting surface are made larger, so that foreshortening leaves them legible.
    let slant = clamp(1.4 * abs(dot(point.mesh_normal, point.toward_eye)), 0.25, 1.0);
    let clip_w = (view.clip_from_world * vec4(point.position, 1.0)).w;
    page.units_per_pixel = 1.0 / (pixels_per_unit(clip_w) * in.rest_position.w * slant);
    return page;
}
#endif

// Light above the last band still shows, in bands of the same size.
fn banded(light: vec3<f32>) -> vec3<f32> {
    let brightness = max(luminance(light), 1.0e-6);
    // Steps of the square root look even.
    let level = sqrt(brightness) * style.bands;
    let edge = clamp(fwidth(level), 1.0e-4, 1.0);
    let stepped = (floor(level) + saturate((fract(level) - 0.5) / edge + 0.5)) / style.bands;
    return light * (stepped * stepped / brightness);
}

fn rim_light(point: Point, light: Received) -> vec3<f32> {
    let facing = dot(point.mesh_normal, point.toward_eye);
    let inside = saturate((style.rim_width - facing) / max(fwidth(facing), 1.0e-4) + 0.5);
    // A floor also grazes the view, but has no outline there.
    let bend = length(fwidth(point.mesh_normal)) / max(length(fwidth(point.toward_eye)), 1.0e-4);
    return style.rim * inside * smoothstep(0.5, 2.0, bend) * saturate(2.0 * luminance(light.ambient + light.diffuse));
}

// `form` is the constant from `DotLayer::form`.
fn add_layer(under: vec3<f32>, layer: Layer, form: u32, page: Page, normal: vec3<f32>, light: Received) -> vec3<f32> {
    let drive = (form >> 4u) & 3u;
    var shape = form & 15u;
    var tone: f32;
    if drive == 0u {
        let diameter = smoothstep(0.0, 1.0, dot(layer.weights, vec4(normal, 1.0)));
        tone = 0.25 * PI * diameter * diameter;
        shape = select(shape, SMALL_ROUND, shape == ROUND);
    } else {
        let amount = select(light.specular, light.ambient + light.diffuse, drive == 1u);
        tone = saturate(dot(layer.weights, vec4(amount, 1.0)));
    }
    let color = select(layer.color.rgb, layer.color.rgb * under, (form & 64u) != 0u);
    return mix(under, color, layer.color.a * inked(page, layer.screen, shape, tone));
}

#ifdef MISREGISTERED
// What a plate sees from `slip` pixels away: the texture there, or paper past a curved outline.
fn slipped_proof(surface: SurfaceSample, illumination: vec3<f32>, glow: vec3<f32>, slip: vec2<f32>) -> vec3<f32> {
    let uvs = surface.uvs + dpdx(surface.uvs) * slip.x + dpdy(surface.uvs) * slip.y;
    let color = surface.plain_color * base_color_map(uvs).rgb * illumination + glow;
    // The square of N·V falls evenly to zero at an outline.
    let facing = dot(surface.point.mesh_normal, surface.point.toward_eye);
    let depth = facing * facing;
    return select(color, vec3(1.0e4), depth + dpdx(depth) * slip.x + dpdy(depth) * slip.y < 0.0);
}
#endif

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let surface = sample_surface(in, is_front);
#ifdef SCENE_LIGHTS
    let light = scene_lights(surface.point, style.shininess);
    var direct = light.diffuse;
#else
    let light = rig_lights(surface.point, style.shininess);
    var direct = light.diffuse + style.sheen * light.specular;
#endif
#ifdef BANDS
    direct = banded(direct);
#endif
    var illumination = light.ambient + direct;
#ifdef FLATTEN
    illumination = mix(illumination, vec3(1.0), style.flatten);
#endif
    var glow = surface.emissive;
#ifdef RIM
    glow += rim_light(surface.point, light);
#endif
    var color = surface.color.rgb * illumination + glow;

#ifdef REST_POSE
    let page = page_on_surface(in, surface.point);
#else
    let page = page_on_screen(in.position.xy);
#endif
#ifdef INKS
    var proofs = Proofs(color, color, color, color);
#ifdef MISREGISTERED
    let slip = style.press.misregistration * page.pixel_ratio;
    proofs.cyan = slipped_proof(surface, illumination, glow, slip * CYAN_SLIP);
    proofs.magenta = slipped_proof(surface, illumination, glow, slip * MAGENTA_SLIP);
    proofs.yellow = slipped_proof(surface, illumination, glow, slip * YELLOW_SLIP);
#endif
    color = print(style.press, page, in.position.xy, proofs);
#endif

    // What glows is not in shade.
    let seen = Received(light.ambient + surface.emissive, light.diffuse, light.specular);
    let normal = surface.point.normal;
    let forms = #{LAYER_FORMS}u;
#if LAYERS > 0
    color = add_layer(color, style.layers[0], forms, page, normal, seen);
#endif
#if LAYERS > 1
    color = add_layer(color, style.layers[1], forms >> 8u, page, normal, seen);
#endif
#if LAYERS > 2
    color = add_layer(color, style.layers[2], forms >> 16u, page, normal, seen);
#endif
#if LAYERS > 3
    color = add_layer(color, style.layers[3], forms >> 24u, page, normal, seen);
#endif
    return finish_surface(in, surface, color);
}
