// Halftone: a lit colour, perhaps printed in inks, under layers of dots.

#import bevy_pbr::mesh_view_bindings::view
#import bevy_render::maths::PI
#import bevy_shaderworks::{
    dot_screen::{DotPlace, DotScreen, inked, place_in_viewport},
    dots::{ROUND, SMALL_ROUND},
    inks::Inks,
    lights::{Point, Received, rig_daylight},
    mesh_vertex::{Varyings, rest_facing},
    page_sky::{dotted_sky, smooth_sky},
    color::luminance,
    shine,
    surface::{SurfaceSample, finish_surface, grazing_share, highlight_for, receive_light, receive_light_within, sample_surface},
    surface_bindings::{base_color_map, choose_material, lit, style_index},
    table::{scale_factor, view_wants_exact_colors},
    toning::{BRIGHTEST_LAMP, Toning, against_key, key_for, toned_color, toned_light},
    view::pixels_per_unit,
}

#ifdef SCENE_LIGHTS
#import bevy_shaderworks::scene_lights::scene_daylight
#endif
#ifdef INKS
#import bevy_shaderworks::inks::{CYAN_SLIP, MAGENTA_SLIP, Proofs, YELLOW_SLIP, print}
#endif

// Mirrors `LayerUniform` in layer.rs.
struct Layer {
    color: vec4<f32>,
    screen: DotScreen,
    weights: vec4<f32>,
}

// Mirrors `HalftoneUniform` in mod.rs.
struct Halftone {
    layers: array<Layer, 4>,
    press: Inks,
    tones: Toning,
    rim: vec3<f32>,
    rim_width: f32,
    bands: f32,
    flatten: f32,
    sheen: f32,
    shininess: f32,
}

#ifdef BINDLESS
@group(#{MATERIAL_BIND_GROUP}) @binding(10) var<storage> styles: array<Halftone>;
var<private> style: Halftone;
#else
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> style: Halftone;
#endif

fn choose_style(instance: u32) {
#ifdef BINDLESS
    choose_material(instance);
    style = styles[style_index];
#endif
}

#ifdef REST_POSE
// Drops the axis that the surface faces most.
fn flattened(vector: vec3<f32>, facing: vec3<f32>) -> vec2<f32> {
    return select(select(vector.xy, vector.xz, facing.y > facing.z), vector.zy, facing.x > max(facing.y, facing.z));
}

fn place_on_surface(in: Varyings, point: Point) -> DotPlace {
    var place = place_in_viewport(in.position.xy);
    let rest = in.rest_position;
    // Unequal weights keep a face at exactly 45° from flickering between two axes.
    let facing = abs(rest_facing(in.rest_normal, rest)) * vec3(1.0, 1.013, 1.029);
    place.at = flattened(rest, facing);
    place.footprint = max(length(flattened(dpdx(rest), facing)), length(flattened(dpdy(rest), facing)));
    // Marks on a slanting surface are made larger, so that foreshortening leaves them legible.
    let slant = clamp(1.4 * abs(dot(point.mesh_normal, point.toward_eye)), 0.25, 1.0);
    let clip_w = (view.clip_from_world * vec4(point.position, 1.0)).w;
    place.units_per_pixel = 1.0 / (pixels_per_unit(clip_w) * in.rest_scale * slant);
    return place;
}
#endif

// Rounds to a whole number, with an edge one pixel wide. `from_lamps` is the part of `level` that
// lamps give: some drivers read no lamps just outside a triangle, so a change as large as that
// part is the triangle's edge, and not the light's.
fn stepped(level: f32, from_lamps: f32) -> f32 {
    let change = abs(vec2(dpdx(level), dpdy(level)));
    let lamp_change = abs(vec2(dpdx(from_lamps), dpdy(from_lamps)));
    let sound = select(change, vec2(0.0), lamp_change > vec2(0.8 * from_lamps));
    return floor(level) + saturate((fract(level) - 0.5) / clamp(sound.x + sound.y, 1.0e-4, 1.0) + 0.5);
}

// Light above the last band still shows, in bands of the same size.
fn banded(light: vec3<f32>, lamps: vec3<f32>) -> vec3<f32> {
    let brightness = max(luminance(light), 1.0e-6);
    // Steps of the square root look even.
    let level = stepped(sqrt(brightness) * style.bands, luminance(lamps)) / style.bands;
    return light * (level * level / brightness);
}

// The surface's colour is `color × illumination`, and `light` is what drives the layers.
struct Shaded {
    color: vec3<f32>,
    illumination: vec3<f32>,
    light: Received,
}

#ifdef TONING
fn shade(surface: SurfaceSample, shininess: f32) -> Shaded {
#ifdef SCENE_LIGHTS
    let key = key_for(style.tones, scene_daylight(surface.point));
#else
    let key = key_for(style.tones, rig_daylight());
#endif
    let light = receive_light_within(surface.point, shininess, BRIGHTEST_LAMP / key.lamps);
    let judged = against_key(light, key);
    var share = luminance(judged.ambient + judged.diffuse) / style.tones.full_light;
    let lamps = luminance(judged.lamps);
    var glaring = lamps / BRIGHTEST_LAMP * 0.8;
#ifdef BANDS
    share = stepped(share * style.bands, lamps) / style.bands;
    glaring = stepped(glaring, lamps);
#endif
    let moonlit = smoothstep(0.25, 0.4, luminance(light.diffuse - light.lamps) / max(key.daylight.sun, 1.0e-9));
    let illumination = toned_light(style.tones, key, light, judged, saturate(share), moonlit, saturate(glaring));
    return Shaded(toned_color(style.tones, surface.color.rgb), illumination, judged);
}
#else
fn shade(surface: SurfaceSample, shininess: f32) -> Shaded {
    let light = receive_light(surface.point, shininess);
    var direct = light.diffuse;
#ifndef SCENE_LIGHTS
    direct += style.sheen * light.specular;
#endif
#ifdef BANDS
    direct = banded(direct, light.lamps);
#endif
    return Shaded(surface.color.rgb, light.ambient + direct, light);
}
#endif

const BY_DIRECTION: u32 = 0u;
const BY_SHADE: u32 = 1u;

// `form` is the constant from `DotLayer::form`.
fn add_layer(under: vec3<f32>, layer: Layer, form: u32, place: DotPlace, normal: vec3<f32>, light: Received, strength: f32) -> vec3<f32> {
    let drive = (form >> 4u) & 3u;
    let multiplies = (form & 64u) != 0u;
    var shape = form & 15u;
    var tone: f32;
    if drive == BY_DIRECTION {
        let diameter = smoothstep(0.0, 1.0, dot(layer.weights, vec4(normal, 1.0)));
        tone = 0.25 * PI * diameter * diameter;
        shape = select(shape, SMALL_ROUND, shape == ROUND);
    } else {
        let amount = select(light.specular, light.ambient + light.diffuse, drive == BY_SHADE);
        tone = saturate(dot(layer.weights, vec4(amount, 1.0)));
    }
    let color = select(layer.color.rgb, layer.color.rgb * under, multiplies);
    return mix(under, color, layer.color.a * inked(place, layer.screen, shape, tone * strength));
}

#ifdef MISREGISTERED
// What a plate sees from `slip` pixels away: the texture there, or paper past a curved outline.
fn slipped_proof(surface: SurfaceSample, illumination: vec3<f32>, glow: vec3<f32>, slip: vec2<f32>) -> vec3<f32> {
    let uvs = surface.uvs + dpdx(surface.uvs) * slip.x + dpdy(surface.uvs) * slip.y;
    var color = surface.plain_color * base_color_map(uvs).rgb;
#ifdef TONING
    color = toned_color(style.tones, color);
#endif
    color = color * illumination + glow;
    // The square of N·V falls evenly to zero at an outline.
    let facing = dot(surface.point.mesh_normal, surface.point.toward_eye);
    let depth = facing * facing;
    return select(color, vec3(1.0e4), depth + dpdx(depth) * slip.x + dpdy(depth) * slip.y < 0.0);
}
#endif

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    choose_style(in.instance_index);
    var surface = sample_surface(in, is_front);
    let point = surface.point;
    // A drawn highlight is never a pinpoint, nor a wash.
    let highlight = highlight_for(style.shininess, 0.2 + 0.6 * surface.roughness);
    let shaded = shade(surface, highlight.shininess);
    var light = shaded.light;
    light.specular *= min(highlight.strength, 4.0);

    var illumination = shaded.illumination;
#ifdef FLATTEN
    illumination = mix(illumination, vec3(1.0), style.flatten);
#endif
#ifdef METAL
    illumination *= mix(1.0, shine::metal_bands(point, surface.roughness), surface.metallic);
#endif
    var glow = surface.emissive;
#ifdef TONING
    // A highlight that spreads over a whole floor or wall hides its colour.
    light.specular *= mix(shine::roundness(point), 1.0, max(surface.metallic, 1.0 - smoothstep(0.3, 0.5, surface.roughness)));
#ifdef EMISSIVE
    glow = shine::glowing(point, glow);
#ifdef INKS
#ifndef CMYK
    // With one ink, only bare paper glows.
    glow = vec3(max(max(glow.r, glow.g), glow.b));
#endif
#endif
#endif
#endif
#ifdef RIM
    var rim = style.rim * shine::rim_share(point, style.rim_width) * saturate(2.0 * luminance(light.ambient + light.diffuse));
#ifdef TONING
    // The bevels of paving are curved and graze the view too.
    rim *= 1.0 - smoothstep(0.45, 0.7, point.mesh_normal.y);
    // White alone would wash a strong colour out.
    rim *= 0.4 + 1.5 * shaded.color;
#endif
    glow += rim;
#endif
    var glint = 0.0;
#ifdef ROUGHNESS
    glint = shine::glint_share(light.specular, surface.roughness);
    glow += glint * mix(vec3(1.0), 0.6 + 0.4 * shaded.color, surface.metallic);
#endif

#ifdef GLASS
    // Lines are drawn before glass, so it inks its own outline.
    let outline = saturate(3.0 * scale_factor() - shine::pixels_to_outline(point)) * shine::roundness(point);
    let streaks = mix(0.4 * shine::pane_streaks(point), 0.6 * shine::crescents(point), shine::roundness(point));
    let milkiness = 0.1 + 0.3 * surface.roughness * surface.roughness + 1.5 * grazing_share(point) + streaks;
    var solidity = saturate(max(milkiness + luminance(glow), outline));
#ifdef INKS
    // What is behind is printed already. Bending it would give moiré, and tinting or veiling it
    // would add a colour that no ink has.
    solidity = smoothstep(0.3, 0.4, solidity);
    surface.thickness = 0.0;
    surface.roughness = 0.0;
    let tint = vec3(sqrt(saturate(luminance(shaded.color))));
#else
    let tint = shaded.color;
#endif
    let clear = lit.surface.transmission * (1.0 - surface.metallic) * (1.0 - solidity);
    surface.clearness = clear * tint;
    surface.dimming = 0.0;
    illumination = mix(illumination, sqrt(illumination), min(2.0 * streaks, 1.0));
    illumination *= 1.0 - 0.99 * outline;
    glow *= 1.0 - outline;
#endif

    // On a page, fog is printed with the rest instead of being laid over it.
    var unfogged = 1.0;
    var haze = vec3(0.0);
#ifdef DISTANCE_FOG
#ifndef ADDITIVE
#ifndef UNLIT
    if view_wants_exact_colors() {
        unfogged = luminance(surface.fog.clear);
        let fog_color = surface.fog.haze / max(1.0 - unfogged, 1.0e-4);
#ifdef INKS
        let sky = smooth_sky(fog_color, in.position.xy);
#else
        // The sky's dots are too large to lie over anything that can still be seen.
        let sky = mix(dotted_sky(fog_color, in.position.xy), smooth_sky(fog_color, in.position.xy), saturate(2.0 * unfogged));
#endif
        haze = sky * (1.0 - unfogged);
        surface.flash.a *= unfogged;
        surface.fog.clear = vec3(1.0);
        surface.fog.haze = vec3(0.0);
    }
#endif
#endif
#endif
    illumination *= unfogged;
    glow = glow * unfogged + haze;
    var color = shaded.color * illumination + glow;

#ifdef REST_POSE
    let place = place_on_surface(in, point);
#else
    let place = place_in_viewport(in.position.xy);
#endif
#ifdef INKS
    var proofs = Proofs(color, color, color, color);
#ifdef MISREGISTERED
    let slip = style.press.misregistration * place.pixel_ratio;
    proofs.cyan = slipped_proof(surface, illumination, glow, slip * CYAN_SLIP);
    proofs.magenta = slipped_proof(surface, illumination, glow, slip * MAGENTA_SLIP);
    proofs.yellow = slipped_proof(surface, illumination, glow, slip * YELLOW_SLIP);
#endif
    color = print(style.press, place, in.position.xy, proofs);
#endif
#ifdef TONING
#ifndef TONEMAP_IN_SHADER
    // Nothing printed is brighter than paper, and an HDR camera's bloom needs more.
    color *= max(1.0, max(max(surface.emissive.r, surface.emissive.g), surface.emissive.b) * unfogged);
#endif
#endif

    // What glows is not in shade.
    light.ambient += surface.emissive + glint;
#ifdef GLASS
    light.ambient += streaks;
#endif
    let forms = #{LAYER_FORMS}u;
#ifdef FIRST_LAYER
    color = add_layer(color, style.layers[0], forms, place, point.normal, light, unfogged);
#endif
#ifdef SECOND_LAYER
    color = add_layer(color, style.layers[1], forms >> 8u, place, point.normal, light, unfogged);
#endif
#ifdef THIRD_LAYER
    color = add_layer(color, style.layers[2], forms >> 16u, place, point.normal, light, unfogged);
#endif
#ifdef FOURTH_LAYER
    color = add_layer(color, style.layers[3], forms >> 24u, place, point.normal, light, unfogged);
#endif
#ifdef GLASS
    color *= 1.0 - clear;
#endif
    return finish_surface(in, surface, color);
}
