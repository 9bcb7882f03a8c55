// What render/splice adds to another's fragment stage.

#define_import_path bevy_shaderworks::spliced_fragment

#import bevy_pbr::pbr_types::{PbrInput, STANDARD_MATERIAL_FLAGS_UNLIT_BIT}
#import bevy_shaderworks::{
    cover::{Cover, covered, covered_premultiplied},
    holes::hole_alpha,
    overlay::{Carried, Laid, SMOOTHED, SOLID, lay, received},
}

#ifdef PREPASS_PIPELINE
#import bevy_pbr::prepass_io as io
#else
#import bevy_pbr::forward_io as io
#endif
#ifdef DISTANCE_FOG
#import bevy_shaderworks::finish::fog_at
#endif

// `Carried`, with a place for the fog.
struct Inputs {
    @location(10) @interpolate(flat) colors: vec4<u32>,
#ifdef FADES
    @location(11) @interpolate(flat) fade: vec4<u32>,
    @location(12) at: vec4<f32>,
#endif
#ifdef SHINES
    @location(13) @interpolate(flat) shine: vec4<f32>,
    @location(14) band: f32,
#endif
#ifdef DISTANCE_FOG
    @location(9) place_in_fog: vec3<f32>,
#endif
}

#ifdef SEE_THROUGH
const EDGES: u32 = SMOOTHED;
#else
const EDGES: u32 = SOLID;
#endif

// Its tint turns white once it has been applied.
var<private> laid: Laid;

fn cut_hole() {
#ifdef FADES
    if laid.opacity <= 0.0 {
        discard;
    }
#endif
}

fn begin(inputs: Inputs) {
    var carried: Carried;
    carried.colors = inputs.colors;
#ifdef FADES
    carried.fade = inputs.fade;
    carried.at = inputs.at;
#endif
#ifdef SHINES
    carried.shine = inputs.shine;
    carried.band = inputs.band;
#endif
    laid = lay(received(carried), EDGES);
#ifdef TONEMAP_IN_SHADER
    laid.cover.is_tonemapped_later = false;
#endif
#ifdef DISTANCE_FOG
    laid.cover.color.a *= fog_at(vec4(0.0), inputs.place_in_fog).clear.g;
#endif
#ifdef PREPASS_PIPELINE
    cut_hole();
#endif
}

fn tinted(color: vec4<f32>) -> vec4<f32> {
    let tint = laid.tint;
    laid.tint = vec3(1.0);
    return vec4(color.rgb * tint, color.a);
}

fn tinted_surface(given: PbrInput) -> PbrInput {
    var surface = given;
    surface.material.base_color = tinted(given.material.base_color);
    return surface;
}

// A deferred surface is lit later, so what covers it is a light of its own.
fn deferred_surface(given: PbrInput) -> PbrInput {
    var surface = tinted_surface(given);
    let own = surface.material;
    let left = 1.0 - laid.cover.color.a;
    if (own.flags & STANDARD_MATERIAL_FLAGS_UNLIT_BIT) != 0u {
        surface.material.base_color = vec4(covered(own.base_color.rgb, laid.cover), own.base_color.a);
    } else {
        surface.material.base_color = vec4(own.base_color.rgb * left, own.base_color.a);
        surface.material.reflectance = own.reflectance * left;
        surface.material.emissive = vec4(covered(own.emissive.rgb, laid.cover), own.emissive.a);
    }
    return surface;
}

fn finished_premultiplied(own: vec4<f32>) -> vec4<f32> {
    cut_hole();
    return covered_premultiplied(tinted(own), laid.cover) * laid.opacity;
}

fn finished(own: vec4<f32>) -> vec4<f32> {
#ifdef PREMULTIPLY_ALPHA
    return finished_premultiplied(own);
#else
    cut_hole();
    let alpha = own.a * select(hole_alpha(laid.is_beside_hole), laid.opacity, EDGES == SMOOTHED);
    return vec4(covered(tinted(own).rgb, laid.cover), alpha);
#endif
}

// For order-independent transparency.
fn finished_layer(own: vec4<f32>) -> vec4<f32> {
#ifdef BEVY_0_20
    return finished_premultiplied(own);
#else
    return finished(own);
#endif
}

#ifdef PREPASS_FRAGMENT
fn finished_output(own: io::FragmentOutput) -> io::FragmentOutput {
    return own;
}
#endif
#ifndef PREPASS_PIPELINE
fn finished_output(own: io::FragmentOutput) -> io::FragmentOutput {
    return io::FragmentOutput(finished(own.color));
}
#endif
