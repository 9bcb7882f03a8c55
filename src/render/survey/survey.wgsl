// Reads what mod.rs found, from the first two textures of a pass.

#define_import_path bevy_shaderworks::survey

#import bevy_shaderworks::view::within_viewport

#ifdef MULTISAMPLED
@group(1) @binding(3) var depths: texture_depth_multisampled_2d;
@group(1) @binding(4) var identities: texture_multisampled_2d<f32>;
#else
@group(1) @binding(3) var depths: texture_2d<f32>;
@group(1) @binding(4) var identities: texture_2d<f32>;
#endif
@group(1) @binding(1) var nearest: sampler;

struct Identity {
    pen: u32,
    is_ground: bool,
    // The share of it that a veil hides.
    veiled: f32,
}

// Larger is nearer, and 0 is the sky.
fn sample_depth(wanted: vec2<i32>, sample: i32) -> f32 {
    let pixel = within_viewport(wanted);
#ifdef MULTISAMPLED
    return textureLoad(depths, pixel, sample);
#else
    return textureSampleLevel(depths, nearest, (vec2<f32>(pixel) + 0.5) / vec2<f32>(textureDimensions(depths)), 0.0).x;
#endif
}

fn depth_at(pixel: vec2<i32>) -> f32 {
    return sample_depth(pixel, 0);
}

fn has_identities() -> bool {
    return textureDimensions(identities).x > 1u;
}

fn sample_identity(pixel: vec2<i32>, sample: i32) -> Identity {
    let stored = textureLoad(identities, min(within_viewport(pixel), vec2<i32>(textureDimensions(identities)) - 1), sample);
    let texel = select(vec4(0.0), 1.0 - stored, has_identities());
    return Identity(u32(255.0 * texel.x + 0.5), texel.y < 0.002, texel.w);
}

// From the pixel's centre. These are the standard places, which every graphics API shares.
fn sample_place(sample: i32) -> vec2<f32> {
    var sixteenths = vec2(0.0);
    if #{SAMPLES}u == 2u {
        sixteenths = vec2(4.0 - 8.0 * f32(sample));
    } else if #{SAMPLES}u == 4u {
        sixteenths = vec2(vec4(-2.0, 6.0, -6.0, 2.0)[sample & 3], 4.0 * f32(sample) - 6.0);
    } else if #{SAMPLES}u == 8u {
        let both = select(vec4(1.0, -1.0, 5.0, -3.0), vec4(-5.0, -7.0, 3.0, 7.0), sample > 3);
        sixteenths = vec2(both[sample & 3], select(vec4(-3.0, 3.0, 1.0, -5.0), vec4(5.0, -1.0, 7.0, -7.0), sample > 3)[sample & 3]);
    }
    return sixteenths / 16.0;
}
