// Separates a colour into inks, and prints them on paper. Materials and the filter share this.

#define_import_path bevy_shaderworks::inks

#import bevy_shaderworks::{dot_screen::{Page, inked}, ramp::{encode_srgb, luminance}}

// Mirrors `InksUniform` in inks.rs.
struct Inks {
    colors: array<vec4<f32>, 4>,
    screens: array<vec4<f32>, 4>,
    paper: vec4<f32>,
    levels: vec3<f32>,
    tint_steps: f32,
    dot_gain: f32,
    black_generation: f32,
    misregistration: f32,
    grain: f32,
}

// The linear colour that each plate sees. They differ when the plates are out of line.
struct Proofs {
    cyan: vec3<f32>,
    magenta: vec3<f32>,
    yellow: vec3<f32>,
    key: vec3<f32>,
}

// The way that each coloured plate slips, on screen.
const CYAN_SLIP: vec2<f32> = vec2(0.94, 0.34);
const MAGENTA_SLIP: vec2<f32> = vec2(-0.77, 0.64);
const YELLOW_SLIP: vec2<f32> = vec2(-0.17, -0.98);

// The ink that takes paper down to each channel's brightness.
fn absorbed(inks: Inks, color: vec3<f32>) -> vec3<f32> {
    let brightness = saturate(encode_srgb(color) * inks.levels.x + inks.levels.y);
    return 1.0 - mix(brightness, brightness * brightness, inks.dot_gain);
}

fn separate(inks: Inks, color: vec3<f32>) -> vec4<f32> {
    let ink = absorbed(inks, color);
    let key = min(ink.x, min(ink.y, ink.z)) * inks.black_generation;
    return saturate(vec4((ink - key) / max(1.0 - key, 1.0e-4), key));
}

// Four unrelated values from 0 to 1 for each point of a lattice.
fn scatter(corner: vec2<f32>) -> vec4<f32> {
    let point = bitcast<vec2<u32>>(vec2<i32>(corner));
    var bits = point.x * 0x9e3779b1u + point.y * 0x85ebca77u;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13u)) * 0x297a2d39u;
    return vec4<f32>((vec4(bits ^ (bits >> 16u)) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u)) / 255.0;
}

// Smooth noise for each plate. It belongs to the paper, so it stays on the screen.
fn paper_grain(logical_pixel: vec2<f32>) -> vec4<f32> {
    let at = logical_pixel / 1.6;
    let corner = floor(at);
    let blend = at - corner;
    let lower = mix(scatter(corner), scatter(corner + vec2(1.0, 0.0)), blend.x);
    return mix(lower, mix(scatter(corner + vec2(0.0, 1.0)), scatter(corner + 1.0), blend.x), blend.y);
}

fn print(inks: Inks, page: Page, frag_coord: vec2<f32>, proofs: Proofs) -> vec3<f32> {
#ifdef MISREGISTERED
    var tones = vec4(
        separate(inks, proofs.cyan).x,
        separate(inks, proofs.magenta).y,
        separate(inks, proofs.yellow).z,
        separate(inks, proofs.key).w,
    );
#else ifdef CMYK
    var tones = separate(inks, proofs.key);
#else
    var tones = vec4(absorbed(inks, vec3(luminance(proofs.key))).x);
#endif

#ifdef TINT_STEPS
    // Darker tints than about a half would clog, so the last step goes straight to solid.
    let steps = tones * inks.tint_steps;
    let stepped = floor(steps) + smoothstep(vec4(0.49), vec4(0.51), fract(steps));
    tones = mix(0.45 * stepped / inks.tint_steps, vec4(1.0), saturate(stepped - inks.tint_steps + 1.0));
    // Colour under solid key ink would only muddy it.
    tones = vec4(tones.xyz * saturate(2.0 - 2.0 * tones.w), tones.w);
#endif

    var density = vec4(inks.colors[0].a, inks.colors[1].a, inks.colors[2].a, inks.colors[3].a);
#ifdef GRAIN
    let noise = paper_grain(frag_coord / page.pixel_ratio);
    tones = saturate(tones + 2.4 * inks.grain * (0.5 - noise) * sqrt(tones * (1.0 - tones)));
    density *= 1.0 - 0.6 * inks.grain * smoothstep(vec4(0.7), vec4(0.95), noise);
#endif

    let key = density.w * inked(page, inks.screens[3], #{INK_SHAPE}u, tones.w);
#ifdef CMYK
    return inks.paper.rgb
        * mix(vec3(1.0), inks.colors[0].rgb, density.x * inked(page, inks.screens[0], #{INK_SHAPE}u, tones.x))
        * mix(vec3(1.0), inks.colors[1].rgb, density.y * inked(page, inks.screens[1], #{INK_SHAPE}u, tones.y))
        * mix(vec3(1.0), inks.colors[2].rgb, density.z * inked(page, inks.screens[2], #{INK_SHAPE}u, tones.z))
        * mix(vec3(1.0), inks.colors[3].rgb, key);
#else
    return mix(inks.paper.rgb, inks.colors[3].rgb, key);
#endif
}
