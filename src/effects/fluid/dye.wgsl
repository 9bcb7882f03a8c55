// A fluid's dye, as light, ink or smoke.

#import bevy_shaderworks::{
    canvas::{Fragment, canvas_uv, present_with},
    color::straight,
    ramp::{Ramp, ramp_color},
}

// Mirrors `DyeUniform` in material.rs.
struct Dye {
    colors: Ramp,
    background: vec4<f32>,
    density: f32,
    relief: f32,
    glow: f32,
    emissive_strength: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> look: Dye;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var dye_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var dye_sampler: sampler;

// Toward the light, which is above and a little to the left.
const LIGHTWARD: vec2<f32> = vec2(-0.45, -0.9);

// In UV: a thousandth of the image, which is about a texel at high quality.
fn hair() -> vec2<f32> {
    let size = vec2<f32>(textureDimensions(dye_texture));
    return 1.0e-3 * sqrt(size.yx / size);
}

fn blurred(uv: vec2<f32>, level: f32) -> vec4<f32> {
    return look.density * textureSampleLevel(dye_texture, dye_sampler, uv, level);
}

// The mipmap whose texels are this many hairs wide.
fn level_of(hairs: f32) -> f32 {
    return log2(hairs * hair().x * f32(textureDimensions(dye_texture).x));
}

fn thickness(amount: f32) -> f32 {
    return 1.0 - exp(-amount);
}

// Its colour times its amount, and its amount.
fn colored(dye: vec4<f32>) -> vec4<f32> {
#ifdef RAMP
    let color = ramp_color(look.colors, #{RAMP_STOPS}u, thickness(0.6 * dye.a), 0.0);
#ifdef INK
    return vec4(color.rgb, 1.0) * color.a * dye.a;
#else ifdef SMOKE
    return vec4(color.rgb, 1.0) * color.a * dye.a;
#else
    return vec4(color.rgb * color.a * saturate(50.0 * dye.a) * (1.2 + 0.15 * dye.a), dye.a);
#endif
#else
    return dye;
#endif
}

// Multiplies the light: more where the dye faces it, and less in the lee of a fold.
fn shading(uv: vec2<f32>) -> f32 {
#ifdef RELIEF
    let level = max(level_of(1.5), log2(length(fwidth(uv) * vec2<f32>(textureDimensions(dye_texture)))) - 0.5);
    let reach = LIGHTWARD * 2.5 * hair();
    let ahead = blurred(uv + reach, level).a;
    let behind = blurred(uv - reach, level).a;
    return exp2(look.relief * clamp(2.5 * (behind - ahead) / (behind + ahead + 0.3), -1.0, 1.0));
#else
    return 1.0;
#endif
}

fn halo(uv: vec2<f32>) -> vec3<f32> {
#ifdef GLOW
    let level = level_of(32.0);
    let one = vec2(40.0, 16.0) * hair();
    let other = vec2(-16.0, 40.0) * hair();
    let wide = blurred(uv + one, level) + blurred(uv - one, level) + blurred(uv + other, level) + blurred(uv - other, level);
    return look.glow * (0.2 * colored(blurred(uv, level_of(16.0))).rgb + 0.3 * colored(0.25 * wide).rgb);
#else
    return vec3(0.0);
#endif
}

// The share of the light that gets through the smoke above.
fn daylight(uv: vec2<f32>) -> f32 {
    let way = LIGHTWARD * hair();
    let depth = 0.3 * blurred(uv + 8.0 * way, level_of(4.0)).a + 0.4 * blurred(uv + 24.0 * way, level_of(10.0)).a
        + 0.5 * blurred(uv + 60.0 * way, level_of(24.0)).a;
    return exp(-1.2 * look.relief * depth);
}

fn brightest(color: vec3<f32>) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// Keeps a colour pure up to full brightness, and then turns it white.
fn rolled_off(light: vec3<f32>) -> vec3<f32> {
    let peak = brightest(light);
    let pure = light * inverseSqrt(1.0 + peak * peak);
    return mix(pure, vec3(1.0), 0.8 * smoothstep(1.5, 12.0, peak));
}

// Colours that have mixed tend to grey. This takes some of the grey out, and leaves pure white alone.
fn vivid(color: vec3<f32>) -> vec3<f32> {
    let peak = brightest(color);
    let grey = 0.75 * min(color.r, min(color.g, color.b));
    return (color - grey) * peak / max(peak - grey, 1.0e-6);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let uv = canvas_uv(in);
    let dye = colored(look.density * textureSample(dye_texture, dye_sampler, uv));
#ifdef TARGET_VIEW
    let behind = vec4(look.background.rgb, 1.0);
#else
    let behind = vec4(look.background.rgb, 1.0) * look.background.a;
#endif

    var added = 0.0;
    // Each gives premultiplied colour.
#ifdef INK
    // Beer and Lambert's law, by which one unit of ink on white has the ink's colour. Thick ink also
    // scatters a little.
    let ink = straight(dye).rgb;
    let through = pow(clamp(ink, vec3(0.004), vec3(0.95)), vec3(0.8 * dye.a / shading(uv)));
    let covered = 1.0 - min(through.r, min(through.g, through.b));
    let own = 0.4 * ink * (1.0 - through) + halo(uv);
    let tinted = behind.rgb * through + (1.0 - behind.a) * (through - 1.0 + covered);
    let color = vec4((tinted + own) * look.emissive_strength, mix(behind.a, 1.0, covered));
#else ifdef SMOKE
    // Smoke has depth, so its layers are seen through one another.
    let smoke = 0.5 * dye + colored(0.35 * blurred(uv, level_of(5.0)) + 0.15 * blurred(uv, level_of(11.0)));
    let covered = thickness(1.1 * smoke.a * smoke.a / (smoke.a + 0.15));
    let light = vec3(0.1, 0.125, 0.18) + 1.9 * daylight(uv) * pow(shading(uv), 0.15);
    let own = (straight(smoke).rgb * light * covered + halo(uv)) * look.emissive_strength;
    let color = behind * (1.0 - covered) + vec4(own, covered);
#else
    let own = rolled_off(vivid(dye.rgb) * shading(uv) + halo(uv)) * look.emissive_strength;
    let color = vec4(behind.rgb + own, 1.0);
    // Light hides nothing, so only the background does.
    added = 1.0 - behind.a;
#endif

#ifdef TONEMAPPED
    return present_with(in, straight(color), added, false);
#else
    return present_with(in, straight(color), added, true);
#endif
}
