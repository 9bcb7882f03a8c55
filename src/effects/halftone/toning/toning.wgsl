// Judges light against a key level, and turns it into flat colour.

#define_import_path bevy_shaderworks::toning

#import bevy_pbr::mesh_view_bindings::view
#import bevy_render::maths::PI
#import bevy_shaderworks::{color::luminance, lights::{Daylight, Received}, table::{texel, view_surroundings}}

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

// Outdoors they are judged against this share of the sun, since they show mostly where it does not reach.
const SUN_AGAINST_LAMPS: f32 = 0.5;
// These mirror zone.rs.
const ZONE_TEXELS: u32 = 5u;
const COUNT_BITS: u32 = 5u;

// What each kind of light is multiplied by, to make the key 1.
struct Key {
    sun: f32,
    sky: f32,
    lamps: f32,
    // From 0 at night or indoors to 1.
    day: f32,
    daylight: Daylight,
    // The light of sun and sky as a share of dusk's, up to 1.
    dusk_share: f32,
    // The shade colour of the `ToningZone`s here, multiplied by how far it is in them, and that.
    zone: vec4<f32>,
}

fn day_at(dusk_share: f32) -> f32 {
    return smoothstep(0.15, 1.0, dusk_share);
}

// What must be known before the lights are summed. The rest of a `Key` waits, and leaves them its registers.
struct Setting {
    daylight: Daylight,
    // The key that the style has set, or 0.
    set_key: f32,
    shelter: f32,
    lamps: f32,
    // As four halves.
    zone: vec2<u32>,
}

fn setting_at(key_lux: f32, rig_exposure: f32, daylight: Daylight, position: vec3<f32>) -> Setting {
#ifdef SCENE_LIGHTS
    let per_lux = view.exposure / PI;
    // How far the camera is indoors, and the zones that it sees.
    let surroundings = view_surroundings();
#else
    let per_lux = rig_exposure / PI;
    let surroundings = vec2(0.0);
#endif
    let set_key = key_lux * per_lux;
    let shelter = select(surroundings.x, 0.0, set_key > 0.0);
    let sunless = max(daylight.sky, LEAST_LAMP_KEY);
    var key = max(daylight.sky + SUN_AGAINST_LAMPS * daylight.sun, LEAST_LAMP_KEY);
    if shelter > 0.0 {
        key *= pow(sunless / key, shelter);
    }
    var lamps = 1.0 / select(key, set_key, set_key > 0.0);
    var zone = vec4(0.0);
    let zones = u32(surroundings.y);
    for (var index = 0u; index < zones % (1u << COUNT_BITS); index++) {
        let first = (zones >> COUNT_BITS) + ZONE_TEXELS * index;
        let within = vec4(position, 1.0) * mat3x4(texel(first), texel(first + 1u), texel(first + 2u));
        let size = texel(first + 3u);
        let light = texel(first + 4u);
        let share = 1.0 - smoothstep(0.0, size.w, length(max(abs(within) - size.xyz, vec3(0.0))));
        zone = mix(zone, vec4(light.rgb, 1.0), share);
        lamps = mix(lamps, 1.0 / select(sunless, light.w * per_lux, light.w > 0.0), share);
    }
    return Setting(daylight, set_key, shelter, lamps, vec2(pack2x16float(zone.xy), pack2x16float(zone.zw)));
}

fn key_for(setting: Setting) -> Key {
    let daylight = setting.daylight;
    let is_set = setting.set_key > 0.0;
    // The sky takes the sun's part where the sun is too weak to cast a shadow.
    let stand_in = 1.0 - smoothstep(0.03, 0.15, daylight.sun / max(daylight.sky, 1.0e-9));
    let shares = saturate((daylight.sky + vec2(daylight.sun, 0.0)) / select(DUSK, DUSK * setting.set_key, is_set));
    let sun = select(day_at(shares.x), 1.0, is_set) / select(max(daylight.sun + stand_in * daylight.sky, 1.0e-9), setting.set_key, is_set);
    let day = mix(day_at(shares.x), day_at(shares.y), setting.shelter);
    let zone = vec4(unpack2x16float(setting.zone.x), unpack2x16float(setting.zone.y));
    return Key(sun, sun * stand_in, setting.lamps, day, daylight, mix(shares.x, shares.y, setting.shelter), zone);
}

// The light on the key's scale. Ambient light is left out unless it stands in for the sun.
fn against_key(light: Received, key: Key) -> Received {
    var judged: Received;
    judged.lamps = (light.lamps + light.baked) * key.lamps;
    judged.lamps_nearby = light.lamps_nearby * key.lamps;
    judged.ambient = max(light.ambient - light.baked, vec3(0.0)) * key.sky;
    judged.diffuse = max(light.diffuse - light.lamps, vec3(0.0)) * key.sun + judged.lamps;
    judged.sun_in_shadow = light.sun_in_shadow * key.sun;
    let from_lamps = luminance(light.lamps) / max(luminance(light.diffuse), 1.0e-9);
    judged.specular = light.specular * mix(key.sun, key.lamps, from_lamps);
    return judged;
}

fn brightest(color: vec3<f32>) -> f32 {
    return max(max(color.r, color.g), color.b);
}

fn hue(light: vec3<f32>, tint: f32) -> vec3<f32> {
    return mix(vec3(1.0), (light + 1.0e-6) / (brightest(light) + 1.0e-6), tint);
}

// Mixing square roots makes steps look evenly spaced.
fn even_mix(one: vec3<f32>, other: vec3<f32>, share: f32) -> vec3<f32> {
    let mixed = mix(sqrt(one), sqrt(other), share);
    return mixed * mixed;
}

fn toned_color(toning: Toning, color: vec3<f32>) -> vec3<f32> {
    let peak = max(brightest(color), 1.0e-4);
    // Powers never clip a channel, and leave white as it is.
    return pow(max(color / peak, vec3(1.0e-4)), vec3(toning.saturation)) * pow(min(peak, 1.0), 1.0 - 0.6 * toning.lift);
}

// What multiplies a colour that is `lit` from 0 to 1. `moonlit` is how far the sun or moon
// reaches it, which gives form to a night that is otherwise all shade. `glaring` is 1 in the
// heart of a lamp's pool. `own_shade` multiplies the shade.
fn toned_light(toning: Toning, key: Key, light: Received, judged: Received, lit: f32, moonlit: f32, glaring: f32, own_shade: vec3<f32>) -> vec3<f32> {
    let sky = light.ambient - light.baked;
    let openness = min(sqrt((luminance(sky) + 1.0e-6) / (key.daylight.sky + 1.0e-6)), 1.15);
    let night = toning.night_color * (mix(0.85, 1.5, moonlit) * min(2.4 * sqrt(key.dusk_share), 1.0));
    // Lamplight bounces into the shade near it, so that a face turned away can still be read.
    let bounce = toning.shade_color * hue(judged.lamps_nearby, 0.5 * toning.light_tint);
    let dark = mix(night, bounce, 0.8 * smoothstep(0.3, 1.7, luminance(judged.lamps_nearby)));
    let usual = even_mix(dark, toning.shade_color * hue(sky, 0.5 * toning.light_tint), key.day);
    let shade = (usual * (1.0 - key.zone.a) + key.zone.rgb) * openness * own_shade;

    let sky_share = key.daylight.sky / max(key.daylight.sun + key.daylight.sky, 1.0e-9);
    let tint = hue(judged.ambient + judged.diffuse, toning.light_tint);
    // A tint only takes light away, so some is given back, and more at the heart of a pool.
    let gain = inverseSqrt(max(luminance(tint), 0.3)) * (1.0 + 0.4 * glaring * (1.0 - key.day * (1.0 - key.zone.a)));
    let full = toning.lit_color * tint * gain * mix(1.0, min(openness, 1.0), sky_share * key.day);
    return even_mix(shade, full, lit);
}
