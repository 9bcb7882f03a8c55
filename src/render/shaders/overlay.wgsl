// What a `Tint`, a `Flash` and a `Fade` do to one point of a thing.
//
// `read_overlay` is linear across a triangle, so a vertex stage may call it for the fragments.

#define_import_path bevy_shaderworks::overlay

#import bevy_shaderworks::{
    color::encode_srgb,
    cover::Cover,
    dots::{ROUND, threshold},
    view::{clip_position, pixel_from_clip, across_view},
}

// These mirror bindings.rs.
#ifdef OVERLAY_TABLE
@group(#{MATERIAL_BIND_GROUP}) @binding(900) var overlay_table: texture_2d<f32>;
#else
#import bevy_shaderworks::table::texel
#endif
#ifdef OWN_RECORD
@group(#{MATERIAL_BIND_GROUP}) @binding(901) var<uniform> own_record: vec4<u32>;
#endif
#ifdef MASKED
#ifdef BINDLESS
#import bevy_render::bindless::{bindless_samplers_filtering, bindless_textures_2d}

// Their indices, from `choose_canvas`.
var<private> fade_mask: u32;
var<private> fade_mask_sampler: u32;
#else
@group(#{MATERIAL_BIND_GROUP}) @binding(902) var fade_mask: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(903) var fade_mask_sampler: sampler;
#endif
#endif

// These mirror `FadeForm`. A mask that is read as linear light has a number of its own.
const DOTS: f32 = 0.0;
const BURN: f32 = 1.0;
const DITHER: f32 = 2.0;
const OPACITY: f32 = 3.0;
const WIPE: f32 = 4.0;
const IRIS: f32 = 5.0;
const MASK: f32 = 6.0;
const DECODED_MASK: f32 = 7.0;

// How a target shows the edge of a hole.
const SOLID: u32 = 0u;
const SMOOTHED: u32 = 1u;
const IN_TEXELS: u32 = 2u;

fn overlay_texel(address: u32) -> vec4<f32> {
#ifdef OVERLAY_TABLE
    return textureLoad(overlay_table, vec2(address % 2048u, address / 2048u), 0);
#else
    return texel(address);
#endif
}

// The address of a mesh's record. A material whose shader has its own use for the tag holds it itself. Only a
// shape's fragment stage may ask then: another may have no room for one more uniform.
fn record_of(tagged: u32) -> u32 {
#ifdef OWN_RECORD
    return own_record.x;
#else
    return tagged;
#endif
}

struct Spot {
    world: vec3<f32>,
    // Its pixel times `z`.
    pixel: vec3<f32>,
    // Its place on the undeformed mesh, in world units, and its UV. The last member of each is 1 if it has one.
    rest: vec4<f32>,
    uv: vec3<f32>,
}

struct Overlay {
    // In `w`, whether the picture is tonemapped later.
    tint: vec4<f32>,
    cover: vec4<f32>,
    // A fade's amount, form, softness and edge width.
    fade: vec4<f32>,
    edge: vec4<f32>,
    // Where the spot is in the fade's pattern, times `w`.
    at: vec4<f32>,
    shine: vec4<f32>,
    // From -1 to 1 across the shine.
    band: f32,
}

fn mapped_by(planes: u32, world: vec3<f32>) -> vec3<f32> {
    return vec4(world, 1.0) * mat3x4(overlay_texel(planes), overlay_texel(planes + 1u), overlay_texel(planes + 2u));
}

fn place_in_pattern(form: f32, size: f32, frame: u32, spot: Spot) -> vec4<f32> {
    let center = overlay_texel(frame);
    var at = vec4(spot.pixel.xy, 0.0, spot.pixel.z);
    if form == DOTS {
        var clip = clip_position(center.xyz);
        clip.w = max(abs(clip.w), 0.5);
        // Texel 1 holds the scale factor.
        at = vec4((at.xy - pixel_from_clip(clip) * at.w) / (size * overlay_texel(1u).x), at.zw);
    } else if form == IRIS {
        at = vec4(across_view(spot.world - center.xyz) / center.w, 0.0, 1.0);
    } else if form == BURN && spot.rest.w > 0.0 {
        at = vec4(spot.rest.xyz * size, 1.0);
    } else if form >= MASK && spot.uv.z > 0.0 {
        at = vec4(spot.uv.xy, 0.0, 1.0);
    } else if form != DITHER && form != OPACITY {
        at = vec4(mapped_by(frame, spot.world), 1.0);
    }
    return at;
}

// The texels are those of records.rs. A record of 0 changes nothing.
fn read_overlay(record: u32, spot: Spot) -> Overlay {
    var out: Overlay;
    out.tint = vec4(1.0, 1.0, 1.0, 0.0);
    out.at.w = 1.0;
    if record == 0u {
        return out;
    }
    out.tint = overlay_texel(record);
    out.cover = overlay_texel(record + 1u);
    let is_shaped = out.tint.w >= 2.0;
    out.tint.w = out.tint.w % 2.0;
#ifdef FADES
    if is_shaped {
        out.fade = overlay_texel(record + 2u);
        out.edge = overlay_texel(record + 3u);
    }
    if out.fade.x > 0.0 {
        out.at = place_in_pattern(out.fade.y, overlay_texel(record + 4u).x, record + 5u, spot);
    }
#endif
#ifdef SHINES
    if is_shaped {
        out.shine = overlay_texel(record + 8u);
        let center = overlay_texel(record + 9u);
        out.band = dot(vec3(across_view(spot.world - center.xyz), 1.0), overlay_texel(record + 10u).xyz);
    }
#endif
    return out;
}

// What is the same all over a thing passes from stage to stage as halves.
fn pack_pair(first: vec4<f32>, second: vec4<f32>) -> vec4<u32> {
    return vec4(pack2x16float(first.xy), pack2x16float(first.zw), pack2x16float(second.xy), pack2x16float(second.zw));
}

fn unpack_half(pair: vec2<u32>) -> vec4<f32> {
    return vec4(unpack2x16float(pair.x), unpack2x16float(pair.y));
}

// The outputs of a vertex stage that has read the overlay.
struct Carried {
    @location(10) @interpolate(flat) colors: vec4<u32>,
#ifdef FADES
    @location(11) @interpolate(flat) fade: vec4<u32>,
    @location(12) at: vec4<f32>,
#endif
#ifdef SHINES
    @location(13) @interpolate(flat) shine: vec4<f32>,
    @location(14) band: f32,
#endif
}

fn received(carried: Carried) -> Overlay {
    var out: Overlay;
    out.tint = unpack_half(carried.colors.xy);
    out.cover = unpack_half(carried.colors.zw);
#ifdef FADES
    out.fade = unpack_half(carried.fade.xy);
    out.edge = unpack_half(carried.fade.zw);
    out.at = carried.at;
#endif
#ifdef SHINES
    out.shine = carried.shine;
    out.band = carried.band;
#endif
    return out;
}

fn scrambled(cell: vec3<f32>) -> f32 {
    let spread = bitcast<vec3<u32>>(vec3<i32>(cell)) * vec3(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
    var bits = spread.x ^ spread.y ^ spread.z;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    return f32((bits ^ (bits >> 13u)) >> 8u) / 16777216.0;
}

fn value_noise(at: vec3<f32>) -> f32 {
    let cell = floor(at);
    let share = smoothstep(vec3(0.0), vec3(1.0), at - cell);
    let near = vec4(scrambled(cell), scrambled(cell + vec3(1.0, 0.0, 0.0)), scrambled(cell + vec3(0.0, 1.0, 0.0)), scrambled(cell + vec3(1.0, 1.0, 0.0)));
    let far = vec4(scrambled(cell + vec3(0.0, 0.0, 1.0)), scrambled(cell + vec3(1.0, 0.0, 1.0)), scrambled(cell + vec3(0.0, 1.0, 1.0)), scrambled(cell + 1.0));
    let square = mix(near, far, share.z);
    let row = mix(square.xy, square.zw, share.y);
    return mix(row.x, row.y, share.x);
}

// The amount at which a point goes, above 0 and at most 1.
fn lifespan(form: f32, at: vec3<f32>) -> f32 {
    var span = at.x;
    if form == DOTS {
        let cell = vec2(at.x + at.y, at.x - at.y) * sqrt(0.5);
        span = 1.0 - threshold(cell - round(cell), ROUND);
    } else if form == BURN {
        // Askew, so that no flat face lies along the lattice.
        let askew = mat3x3(vec3(0.36, 0.48, -0.8), vec3(-0.8, 0.6, 0.0), vec3(0.48, 0.64, 0.6));
        let turned = askew * clamp(at, vec3(-1.0e6), vec3(1.0e6));
        let noise = 0.68 * value_noise(1.1 * turned + 3.7) + 0.24 * value_noise(2.7 * turned.yzx) + 0.08 * value_noise(6.5 * turned.zxy);
        span = 0.5 + 0.5 * tanh(5.8 * (noise - 0.5));
    } else if form <= OPACITY {
        // Bayer's 4 × 4 matrix.
        let place = bitcast<vec2<u32>>(vec2<i32>(floor(at.xy)));
        let crossed = place.x ^ place.y;
        span = (f32(((crossed & 1u) << 3u) | ((place.y & 1u) << 2u) | (crossed & 2u) | ((place.y & 2u) >> 1u)) + 0.5) / 16.0;
    } else if form == IRIS {
        span = 1.0 - length(at.xy);
    }
#ifdef MASKED
    if form >= MASK {
#ifdef BINDLESS
        let stored = textureSampleLevel(bindless_textures_2d[fade_mask], bindless_samplers_filtering[fade_mask_sampler], at.xy, 0.0).r;
#else
        let stored = textureSampleLevel(fade_mask, fade_mask_sampler, at.xy, 0.0).r;
#endif
        span = select(stored, encode_srgb(vec3(stored)).r, form == DECODED_MASK);
    }
#endif
    return clamp(span, 1.0e-3, 1.0);
}

struct Laid {
    tint: vec3<f32>,
    cover: Cover,
    // From 0 to 1: how far it is on a burning edge.
    burning: f32,
    opacity: f32,
    // Ink lines must not outline a hole. They know a dither by themselves.
    is_beside_hole: bool,
}

fn stacked(under: vec4<f32>, over: vec4<f32>) -> vec4<f32> {
    let both = over.a + under.a * (1.0 - over.a);
    return vec4(mix(under.rgb, over.rgb, over.a / max(both, 1.0e-6)), both);
}

// Charred, then glowing, then nearly white.
fn ember(color: vec4<f32>, heat: f32) -> vec4<f32> {
    let peak = max(max(color.r, color.g), color.b);
    return vec4(color.rgb * heat * heat + 0.2 * peak * smoothstep(0.7, 1.0, heat), color.a * smoothstep(0.0, 0.3, heat));
}

// `edges` is SOLID, SMOOTHED or IN_TEXELS. It takes derivatives.
fn lay(overlay: Overlay, edges: u32) -> Laid {
    var out = Laid(overlay.tint.rgb, Cover(overlay.cover, overlay.tint.w > 0.0), 0.0, 1.0, false);
#ifdef SHINES
    // A broad streak, and a fine one behind it.
    let blur = min(fwidth(overlay.band) * f32(edges != IN_TEXELS), 0.5) + 1.0e-4;
    let streaks = saturate((vec2(0.62, 0.13) - abs(overlay.band - vec2(0.36, -0.8))) / blur + 0.5);
    out.cover.color = stacked(out.cover.color, vec4(overlay.shine.rgb, overlay.shine.a * max(streaks.x, 0.8 * streaks.y)));
#endif
#ifdef FADES
    let amount = overlay.fade.x;
    let form = overlay.fade.y;
    let at = overlay.at.xyz / overlay.at.w;
    var span = lifespan(form, at);
    if edges == IN_TEXELS {
        // Or rounding would split the texels that lie exactly on the edge.
        span = clamp(floor(509.0 * span + 0.37) / 509.0, 1.0e-3, 1.0);
    }
    let per_pixel = fwidth(span);
    let across = dpdx(at);
    let down = dpdy(at);
    let is_dither = form == DITHER || form == OPACITY;

    let ramp = max(overlay.fade.z * f32(edges != SOLID), min(per_pixel, 0.5) * f32(edges == SMOOTHED)) * f32(!is_dither);
    let front = amount * (1.0 + ramp) - ramp;
    out.opacity = select(f32(span > amount), saturate((span - front) / ramp), ramp > 0.0);
    out.opacity = select(out.opacity, 1.0 - amount, form == OPACITY && edges != SOLID);

    let width = overlay.fade.w * saturate(8.0 * amount);
    let edge = ember(overlay.edge, f32(width > 0.0) * saturate(1.0 - (span - front - 0.4 * min(ramp, per_pixel)) / max(width, 1.0e-6)));
    out.burning = edge.a;
    out.cover.color = stacked(out.cover.color, edge);

    if edges == SOLID && amount > 0.0 && !is_dither {
        var least = span;
        for (var side = 0; side < 4; side++) {
            least = min(least, lifespan(form, at + select(across, down, side > 1) * select(1.0, -1.0, side % 2 == 0)));
        }
        // A curved surface is not quite where its slope leads.
        out.is_beside_hole = least <= amount + min(0.4 * per_pixel, 0.25 * amount) * f32(form != DOTS);
    }
#ifdef WHOLE
    // An outline would fill the holes.
    out.opacity = select(f32(amount <= 0.5), out.opacity, form == WIPE || form == IRIS);
#endif
#endif
    return out;
}
