// The layers of dots over a halftone's colour.

#define_import_path bevy_shaderworks::dot_layers

#import bevy_render::maths::PI
#import bevy_shaderworks::{
    dot_screen::{DotPlace, first_inked, inked},
    dots::{ROUND, SMALL_ROUND},
    halftone_style::{own, styles},
    lights::Received,
}

const BY_DIRECTION: u32 = 0u;
const BY_SHADE: u32 = 1u;

// A byte for each layer, from `DotLayer::form`.
const FORMS: u32 = #{LAYER_FORMS}u;

fn drive_of(layer: u32) -> u32 {
    return (FORMS >> (8u * layer + 4u)) & 3u;
}

fn shape_of(layer: u32) -> u32 {
    let shape = (FORMS >> (8u * layer)) & 15u;
    return select(shape, SMALL_ROUND, shape == ROUND && drive_of(layer) == BY_DIRECTION);
}

fn tone_of(layer: u32, normal: vec3<f32>, light: Received) -> f32 {
    let weights = styles[own()].layers[layer].weights;
    if drive_of(layer) == BY_DIRECTION {
        let diameter = smoothstep(0.0, 1.0, dot(weights, vec4(normal, 1.0)));
        return 0.25 * PI * diameter * diameter;
    }
    return saturate(dot(weights, vec4(select(light.specular, light.ambient + light.diffuse, drive_of(layer) == BY_SHADE), 1.0)));
}

fn layer_tones(normal: vec3<f32>, light: Received) -> vec4<f32> {
    var tones = vec4(0.0);
#ifdef FIRST_LAYER
    tones.x = tone_of(0u, normal, light);
#endif
#ifdef SECOND_LAYER
    tones.y = tone_of(1u, normal, light);
#endif
#ifdef THIRD_LAYER
    tones.z = tone_of(2u, normal, light);
#endif
#ifdef FOURTH_LAYER
    tones.w = tone_of(3u, normal, light);
#endif
    return tones;
}

fn under_layers(bare: vec3<f32>, place: DotPlace, tones: vec4<f32>) -> vec3<f32> {
    var color = bare;
    for (var left = tones; any(left > vec4(0.0)); ) {
        let turn = first_inked(left);
        // Spelt out, so that a compiler sees when there is only one shape.
        var index = 0u;
        var shape = shape_of(0u);
#ifdef SECOND_LAYER
        index = u32(dot(turn, vec4(0.0, 1.0, 2.0, 3.0)));
        shape = select(shape, shape_of(1u), index == 1u);
#endif
#ifdef THIRD_LAYER
        shape = select(shape, shape_of(2u), index == 2u);
#endif
#ifdef FOURTH_LAYER
        shape = select(shape, shape_of(3u), index == 3u);
#endif
        let layer = &styles[own()].layers[index];
        let ink = (*layer).color;
        let multiplies = ((FORMS >> (8u * index)) & 64u) != 0u;
        color = mix(color, select(ink.rgb, ink.rgb * color, multiplies), ink.a * inked(place, (*layer).screen, shape, dot(turn, left)));
        left *= 1.0 - turn;
    }
    return color;
}
