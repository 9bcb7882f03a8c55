// Separates a colour into inks, and prints them on paper. Materials and the filter share this.

#define_import_path bevy_shaderworks::inks

#import bevy_shaderworks::{
    color::{decode_srgb, encode_srgb, luminance},
    dot_screen::{DotPlace, DotScreen, first_inked, inked},
    dots::turned,
    separation::{eased_tints, ink_amounts, overprint, paper_grain, separate_cmyk},
    view::viewport,
}

// Mirrors `InksUniform` in inks.rs.
struct Inks {
    colors: array<vec4<f32>, 4>,
    screen: DotScreen,
    paper: vec4<f32>,
    black_point: f32,
    white_point: f32,
    tint_steps: f32,
    dot_gain: f32,
    black_generation: f32,
    misregistration: f32,
    grain: f32,
    flat_shadows: f32,
}

// The linear colour that each plate sees. They differ when the plates are out of line.
struct Proofs {
    cyan: vec3<f32>,
    magenta: vec3<f32>,
    yellow: vec3<f32>,
    key: vec3<f32>,
}

// From each plate's screen to the key's, as a cosine and a sine: 30°, -30° and 45°, which leave the least moiré.
const PLATE_TURNS = mat4x2<f32>(0.8660254, 0.5, 0.8660254, -0.5, 0.70710678, 0.70710678, 1.0, 0.0);

// The way that each coloured plate slips, in the view.
const CYAN_SLIP: vec2<f32> = vec2(0.94, 0.34);
const MAGENTA_SLIP: vec2<f32> = vec2(-0.77, 0.64);
const YELLOW_SLIP: vec2<f32> = vec2(-0.17, -0.98);

fn absorbed(inks: Inks, color: vec3<f32>) -> vec3<f32> {
    return ink_amounts(color, inks.black_point, inks.white_point, inks.dot_gain);
}

fn separate(inks: Inks, color: vec3<f32>) -> vec4<f32> {
    return separate_cmyk(absorbed(inks, color), inks.black_generation);
}

// One ink would print a strong hue as paper or as solid black. This moves a colour towards a middle tone, by how
// strong the hue of `dye` is.
fn kept_as_tone(inks: Inks, color: vec3<f32>, dye: vec3<f32>, strength: f32) -> vec3<f32> {
#ifdef CMYK
    return color;
#else
    let peak = max(max(dye.r, dye.g), max(dye.b, 1.0e-4));
    let chroma = smoothstep(0.25, 0.75, 1.0 - min(min(dye.r, dye.g), dye.b) / peak) * saturate(8.0 * peak);
    let brightness = encode_srgb(vec3(saturate(luminance(color))));
    return decode_srgb(mix(brightness, vec3(mix(inks.black_point, inks.white_point, 0.5)), 0.8 * chroma * strength));
#endif
}

// How much of each plate a colour takes. `unstepped` is from 0 to 1: how far flat tints give way to a smooth scale.
fn tones_of(inks: Inks, proofs: Proofs, unstepped: f32) -> vec4<f32> {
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
    tones = eased_tints(tones, inks.tint_steps, unstepped);
    // Colour under solid key ink would only muddy it.
    tones = vec4(tones.xyz * saturate(2.0 - 2.0 * tones.w), tones.w);
#endif
    return tones;
}

fn print_tones(inks: Inks, place: DotPlace, frag_coord: vec2<f32>, wanted: vec4<f32>, paper: vec3<f32>) -> vec3<f32> {
    var tones = wanted;
    var density = vec4(inks.colors[0].a, inks.colors[1].a, inks.colors[2].a, inks.colors[3].a);
#ifdef GRAIN
    let noise = paper_grain((frag_coord - viewport().xy) / place.pixel_ratio);
    tones = saturate(tones + 2.4 * inks.grain * (0.5 - noise) * sqrt(tones * (1.0 - tones)));
    density *= 1.0 - 0.6 * inks.grain * smoothstep(vec4(0.7), vec4(0.95), noise);
#endif

#ifdef CMYK
    var covers = vec4(0.0);
    for (var left = tones; any(left > vec4(0.0)); ) {
        let plate = first_inked(left);
        var screen = inks.screen;
        screen.turn = turned(screen.turn, PLATE_TURNS * plate);
        covers += plate * inked(place, screen, #{INK_SHAPE}u, dot(plate, left));
        left *= 1.0 - plate;
    }
    let key = density.w * covers.w;
    var cover = covers.xyz;
#ifdef FLAT_SHADOWS
    // A flat tint must cover more than dots do, to look as strong.
    let tints = 1.0 - pow(1.0 - min(tones.xyz, vec3(0.9999)), vec3(1.6));
    cover = mix(cover, tints, inks.flat_shadows * smoothstep(0.02, 0.14, tones.w));
#endif
    var color = overprint(paper, inks.colors[0].rgb, density.x * cover.x);
    color = overprint(color, inks.colors[1].rgb, density.y * cover.y);
    color = overprint(color, inks.colors[2].rgb, density.z * cover.z);
    return overprint(color, inks.colors[3].rgb, key);
#else
    return mix(paper, inks.colors[3].rgb, density.w * inked(place, inks.screen, #{INK_SHAPE}u, tones.w));
#endif
}

fn print(inks: Inks, place: DotPlace, frag_coord: vec2<f32>, proofs: Proofs) -> vec3<f32> {
    return print_tones(inks, place, frag_coord, tones_of(inks, proofs, 0.0), inks.paper.rgb);
}

// Makes what is light this many times as bright, for an HDR camera's bloom. Ink stays dark.
fn aglow(color: vec3<f32>, glow: f32) -> vec3<f32> {
    return color * mix(1.0, max(glow, 1.0), smoothstep(0.1, 0.5, max(max(color.r, color.g), color.b)));
}
