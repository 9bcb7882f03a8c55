// A beam: one wide quad, in which each strand is a curve that the fragment stage measures its way to.
// Lengths are in the beam's half-widths.

#import bevy_render::maths::PI_2
#import bevy_shaderworks::{
    finish::finish_blended,
    instance::{Vertex, mesh_matrix, mesh_tag, range_opacity},
    separation::scatter,
    stroke::{Run, half_width, nearest_point, place_segment, stroke_cover},
    table::{tagged_address, texel},
    view::{clip_position, pixels_per_unit},
}

const WAVELENGTH: f32 = 12.0;
const SHAPES_PER_CYCLE: f32 = 8.0;

struct Varyings {
    @builtin(position) position: vec4<f32>,
    @location(0) world_position: vec3<f32>,
    @location(1) ends: vec4<f32>,
    @location(2) half_widths: vec2<f32>,
    // How far along the beam the drawn part starts and ends, and the beam's whole length.
    @location(3) places: vec3<f32>,
    @location(4) foreshortening: f32,
    @location(5) motion: vec4<f32>,
    @location(6) color: vec4<f32>,
    @location(7) core_color: vec4<f32>,
    @location(8) core: f32,
    @location(9) cycles: f32,
    @location(10) added: f32,
}

struct Motion {
    surge: f32,
    jitter: f32,
    wave: f32,
    strands: f32,
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    let address = tagged_address(mesh_tag(in.instance));
    let start_and_cycles = texel(address);
    let end_and_added = texel(address + 1u);
    let sizes = texel(address + 2u);
    let width = sizes.xy;
    let room = sizes.z;
    let core = sizes.w;

    let world_from_local = mesh_matrix(in.instance);
    let start = (world_from_local * vec4(start_and_cycles.xyz, 1.0)).xyz;
    let end = (world_from_local * vec4(end_and_added.xyz, 1.0)).xyz;
    let segment = place_segment(Run(start, start, end, end), width, room, 0.5, u32(in.numbers.y));
    let middle_w = max(clip_position(mix(start, end, 0.5 * (segment.stretch.x + segment.stretch.y))).w, 1.0e-3);
    let whole = min(distance(start, end) * pixels_per_unit(middle_w) / max(half_width(width, middle_w), 1.0e-3), 1.0e4);
    let opacity = vec4(1.0, 1.0, 1.0, range_opacity(in.instance));
    return Varyings(
        segment.position,
        segment.world_position,
        segment.ends,
        segment.half_widths,
        whole * vec3(segment.stretch, 1.0),
        segment.foreshortening,
        texel(address + 3u),
        texel(address + 4u) * opacity,
        texel(address + 5u) * opacity,
        core,
        start_and_cycles.w,
        end_and_added.w,
    );
}

// Straight runs between random values from -1 to 1, one to each whole number: the value, and its slope.
fn zigzag(at: f32, seed: f32) -> vec2<f32> {
    let before = 2.0 * scatter(vec2(floor(at), seed)).x - 1.0;
    let after = 2.0 * scatter(vec2(floor(at) + 1.0, seed)).x - 1.0;
    return vec2(mix(before, after, fract(at)), after - before);
}

// How far aside a strand is, and its slope.
fn strand_offset(along: f32, strand: f32, motion: Motion, cycles: f32) -> vec2<f32> {
    let phase = PI_2 * (along / WAVELENGTH - cycles + strand / motion.strands);
    var offset = motion.wave * vec2(sin(phase), cos(phase) * PI_2 / WAVELENGTH);
    if motion.jitter > 0.0 {
        let shape = 16.0 * floor(cycles * SHAPES_PER_CYCLE + 1.0e-3);
        let own = shape + 4.0 * strand;
        // The strands share their broadest bends, as the forks of one bolt do.
        offset += motion.jitter * (0.42 * zigzag(along / 7.3, shape + 3.0) * vec2(1.0, 1.0 / 7.3)
            + 0.36 * zigzag(along / 3.1 + 0.4 * strand, own) * vec2(1.0, 1.0 / 3.1)
            + 0.15 * zigzag(along / 1.1, own + 1.0) * vec2(1.0, 1.0 / 1.1)
            + 0.07 * zigzag(along / 0.43, own + 2.0) * vec2(1.0, 1.0 / 0.43));
    }
    return 2.0 * offset;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let motion = Motion(in.motion.x, in.motion.y, in.motion.z, round(in.motion.w));
    let nearest = nearest_point(in.position.xy, in.ends, in.half_widths, in.foreshortening);
    let radius = max(nearest.radius, 1.0e-3);
    let run = in.ends.zw - in.ends.xy;
    let way = select(vec2(1.0, 0.0), normalize(run), dot(run, run) > 1.0e-6);
    let aside = dot(in.position.xy - in.ends.xy, vec2(-way.y, way.x)) / radius;
    let beyond = sqrt(max(nearest.off_path * nearest.off_path / (radius * radius) - aside * aside, 0.0));
    let along = mix(in.places.x, in.places.y, nearest.along);
    let from_end = min(along, in.places.z - along);

    // Two harmonics, so that a surge has a steep front.
    let phase = PI_2 * (along / WAVELENGTH - in.cycles);
    let swell = 1.0 + motion.surge * (0.35 * sin(phase) - 0.15 * sin(2.0 * phase));
    let freedom = smoothstep(0.0, 2.5, from_end);

    var glow = 0.0;
    var core = 0.0;
    for (var strand = 0.0; strand < motion.strands; strand += 1.0) {
        let offset = freedom * strand_offset(along, strand, motion, in.cycles);
        // A bolt's forks are fainter than its trunk.
        let weight = select(1.0, 0.45, strand > 0.0 && motion.jitter > 0.0);
        let off = aside - offset.x;
        let falloff = saturate(1.0 - length(vec2(off, beyond)) / swell);
        glow += weight * falloff * falloff * (0.6 + 1.6 * falloff * falloff);
        let square_on = length(vec2(off * inverseSqrt(1.0 + offset.y * offset.y), beyond));
        core = max(core, stroke_cover(in.core * weight * swell * radius, square_on * radius));
    }
    // Each end flares.
    let from_tip = length(vec3(from_end, aside, beyond));
    let flare = saturate(1.0 - from_tip / 1.75);
    glow = saturate(glow + 1.4 * flare * flare * flare) * saturate(radius);
    core = max(core, stroke_cover(1.9 * in.core * radius, from_tip * radius));

    let core_alpha = core * in.core_color.a;
    let glow_alpha = glow * in.color.a * (1.0 - core_alpha);
    let alpha = core_alpha + glow_alpha;
    // The core's edge is no brighter than white, or it would be clipped into steps.
    let peak = max(max(in.core_color.r, in.core_color.g), max(in.core_color.b, 1.0));
    let white = in.core_color.rgb / peak;
    let halo = mix(in.color.rgb, white, 0.22 * pow(glow, 6.0) * in.core_color.a * saturate(20.0 * in.core));
    let color = (mix(white, in.core_color.rgb, pow(core, 6.0)) * core_alpha + halo * glow_alpha) / max(alpha, 1.0e-6);
    return finish_blended(vec4(color, alpha), round(in.added), in.position, in.world_position);
}
