// Judges light against a key level, and turns it into flat colour.

#define_import_path bevy_shaderworks::toning

#import bevy_pbr::mesh_view_bindings::view
#import bevy_render::maths::PI
#import bevy_shaderworks::{lights::{Daylight, Received}, color::luminance}

// Mirrors `ToningUniform` in toning.rs.
struct Toning {
    shade_color: vec3<f32>,
    key_lux: f32,
    night_color: vec3<f32>,
    full_light: f32,
    lit_color: vec3<f32>,
    light_tint: f32,
    saturation: f32,
    lift: f32,
    rig_exposure: f32,
}

// Night falls where sun and sky together show a colour at less than this share of its brightness.
const DUSK: f32 = 0.2;
// Lamps are judged against no less than this, so that they make pools and leave the rest dark.
const LEAST_LAMP_KEY: f32 = 0.35;
// A lamp counts for at most this many keys, so that what is close to it keeps its modelling.
const BRIGHTEST_LAMP: f32 = 2.5;

// What each kind of light is multiplied by, to make the key 1.
struct Key {
    sun: f32,
    sky: f32,
    lamps: f32,
    // From 0 at night to 1.
    day: f32,
    daylight: Daylight,
    // The light of sun and sky as a share of dusk's, up to 1.
    dusk_share: f32,
}

fn key_for(toning: Toning, daylight: Daylight) -> Key {
    let total = daylight.sun + daylight.sky;
    // The sky takes the sun's part where the sun is too weak to cast a shadow.
    let stand_in = 1.0 - smoothstep(0.03, 0.15, daylight.sun / max(daylight.sky, 1.0e-9));
#ifdef SCENE_LIGHTS
    let set_key = toning.key_lux * view.exposure / PI;
#else
    let set_key = toning.key_lux * toning.rig_exposure / PI;
#endif
    let is_set = toning.key_lux > 0.0;
    let dusk_share = saturate(total / select(DUSK, DUSK * set_key, is_set));
    let day = smoothstep(0.15, 1.0, dusk_share);
    let sun = select(day / max(daylight.sun + stand_in * daylight.sky, 1.0e-9), 1.0 / set_key, is_set);
    let lamps = 1.0 / select(max(total, LEAST_LAMP_KEY), set_key, is_set);
    return Key(sun, sun * stand_in, lamps, day, daylight, dusk_share);
}

// The light on the key's scale. Ambient light is left out unless it stands in for the sun.
fn against_key(light: Received, key: Key) -> Received {
    var judged: Received;
    judged.lamps = (light.lamps + light.baked) * key.lamps;
    judged.lamps_nearby = light.lamps_nearby * key.lamps;
    judged.ambient = max(light.ambient - light.baked, vec3(0.0)) * key.sky;
    judged.diffuse = max(light.diffuse - light.lamps, vec3(0.0)) * key.sun + judged.lamps;
    judged.specular = light.specular * mix(key.lamps, key.sun, key.day);
    return judged;
}

fn brightest(color: vec3<f32>) -> f32 {
    return max(max(color.r, color.g), color.b);
}

fn hue(light: vec3<f32>, tint: f32) -> vec3<f32> {
    return mix(vec3(1.0), (light + 1.0e-6) / (brightest(light) + 1.0e-6), tint);
}

fn toned_color(toning: Toning, color: vec3<f32>) -> vec3<f32> {
    let peak = max(brightest(color), 1.0e-4);
    // Powers never clip a channel, and leave white as it is.
    return pow(max(color / peak, vec3(1.0e-4)), vec3(toning.saturation)) * pow(min(peak, 1.0), 1.0 - 0.6 * toning.lift);
}

// What multiplies a colour that is `lit` from 0 to 1. `moonlit` is how far the sun or moon
// reaches it, which gives form to a night that is otherwise all shade. `glaring` is 1 in the
// heart of a lamp's pool.
fn toned_light(toning: Toning, key: Key, light: Received, judged: Received, lit: f32, moonlit: f32, glaring: f32) -> vec3<f32> {
    let sky = light.ambient - light.baked;
    let openness = min(sqrt((luminance(sky) + 1.0e-6) / (key.daylight.sky + 1.0e-6)), 1.15);
    let night = toning.night_color * (mix(0.85, 1.5, moonlit) * min(2.4 * sqrt(key.dusk_share), 1.0));
    // Lamplight bounces into the shade near it, so that a face turned away can still be read.
    let bounce = toning.shade_color * hue(judged.lamps_nearby, 0.5 * toning.light_tint);
    let dark = mix(night, bounce, 0.8 * smoothstep(0.3, 1.7, luminance(judged.lamps_nearby)));
    let shade = mix(dark, toning.shade_color * hue(sky, 0.5 * toning.light_tint), key.day) * openness;

    let sky_share = key.daylight.sky / max(key.daylight.sun + key.daylight.sky, 1.0e-9);
    let tint = hue(judged.ambient + judged.diffuse, toning.light_tint);
    // A tint only takes light away, so some is given back, and more at the heart of a pool.
    let gain = inverseSqrt(max(luminance(tint), 0.3)) * (1.0 + 0.4 * glaring * (1.0 - key.day));
    let full = toning.lit_color * tint * gain * mix(1.0, min(openness, 1.0), sky_share * key.day);
    // Mixing square roots makes the bands look evenly spaced.
    let mixed = mix(sqrt(shade), sqrt(full), lit);
    return mixed * mixed;
}
