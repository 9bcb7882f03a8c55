// Picture particles: one triangle for each, placed and coloured in the vertex stage.
//
// A particle is cut from its triangle in pixels, so it is round and smooth at any zoom. When the
// grid is too fine for that, each becomes its own cell, as opaque as its disc would be. Cells
// tile exactly, which leaves nothing to shimmer.

#import bevy_render::maths::{PI, PI_2}
#import bevy_shaderworks::{
    finish::{ADDED, finish_blended},
    color::{decode_srgb, encode_srgb, luminance, premultiplied, straight},
    instance::{Vertex, mesh_matrix, mesh_tag, range_opacity},
    table::texel,
    view::{NOWHERE, camera_back, clip_from_pixel, clip_position, clip_step, pixel_from_clip, pixels_per_unit, safe_normalize, viewport},
}

// Mirrors `ParticlesUniform` in material.rs.
struct Particles {
    tint: vec4<f32>,
    extent: vec2<f32>,
    grid: vec2<u32>,
    trail_scale: vec2<f32>,
    diameter: f32,
    size_by_brightness: f32,
    lift: f32,
    spread: f32,
    push: f32,
    drift: f32,
    white: f32,
    is_staged: u32,
    frame_size: vec2<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> particles: Particles;
#ifdef INTEGER_PICTURE
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var picture: texture_2d<u32>;
#else
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var picture: texture_2d<f32>;
#endif
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var trail: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var trail_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(6) var flow: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(7) var flow_sampler: sampler;

// Mirrors `ShapeMesh::TRIANGLES`.
const CHUNK: u32 = 8192u;
// In pixels. A smaller particle is drawn this size, and fainter.
const SMALLEST_RADIUS: f32 = 0.7;

struct Varyings {
    @builtin(position) position: vec4<f32>,
    @location(0) @interpolate(flat) color: vec3<f32>,
    // In pixels.
    @location(1) @interpolate(flat) center: vec2<f32>,
    @location(5) @interpolate(flat) radius: f32,
    // The rows of the matrix that takes pixels to cells.
    @location(2) @interpolate(flat) cell_from_pixel: vec4<f32>,
    // Of the disc and of the cell.
    @location(3) @interpolate(flat) opacities: vec2<f32>,
#ifdef DISTANCE_FOG
    @location(4) @interpolate(flat) world_position: vec3<f32>,
#endif
}

// Written by `update_sheets` in sheets.rs.
struct Staging {
    chunk: u32,
    drift_progress: f32,
    scatter: f32,
    gathering: f32,
    frame_corner: vec2<f32>,
}

fn read_staging(tag: u32) -> Staging {
    if particles.is_staged == 0u {
        return Staging(tag, 0.0, 0.0, 0.0, vec2(0.0));
    }
    let packed = texel(tag);
    return Staging(u32(packed.w), packed.x, packed.y, packed.z, texel(tag + 1u).xy);
}

// Linear light, premultiplied so that the colour of a transparent pixel leaves no fringe.
fn picture_texel(at: vec2<f32>) -> vec4<f32> {
    var value = vec4<f32>(textureLoad(picture, vec2<i32>(at), 0));
#ifdef INTEGER_PICTURE
    value /= particles.white;
#endif
#ifdef ONE_CHANNEL
    value = vec4(value.rrr, 1.0);
#else ifdef TWO_CHANNELS
    value = value.rrrg;
#endif
#ifndef LINEAR_PICTURE
    value = vec4(decode_srgb(value.rgb), value.a);
#endif
    return premultiplied(value);
}

// sRGB-encoded. Filtered here because not every format can be, nor every sampler suits.
fn picture_color(uv: vec2<f32>, corner: vec2<f32>) -> vec4<f32> {
    let size = particles.frame_size;
#ifdef FINE_PICTURE
    // A lattice over the cell, in which no two taps share a row or a column.
    let cell = size / vec2<f32>(particles.grid - 1u);
    let taps = select(13.0, 21.0, cell.x > 10.0);
    let stride = select(5.0, 8.0, cell.x > 10.0);
    var sum = vec4(0.0);
    for (var tap = 0.0; tap < taps; tap += 1.0) {
        let offset = fract((vec2(tap, tap * stride) + 0.5) / taps) - 0.5;
        sum += picture_texel(corner + clamp(uv * size + offset * cell, vec2(0.0), size - 1.0));
    }
    let color = straight(sum / taps);
#else
    let place = corner + clamp(uv * size - 0.5, vec2(0.0), size - 1.0);
    let far = ceil(place);
    let blend = fract(place);
    let upper = mix(picture_texel(place), picture_texel(vec2(far.x, place.y)), blend.x);
    let lower = mix(picture_texel(vec2(place.x, far.y)), picture_texel(far), blend.x);
    let color = straight(mix(upper, lower, blend.y));
#endif
    return saturate(vec4(encode_srgb(color.rgb), color.a));
}

// Four fixed values from 0 to 1 for each particle.
fn randoms(index: u32) -> vec4<f32> {
    var bits = index * 0x9e3779b1u;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13u)) * 0x297a2d39u;
    return (vec4<f32>((vec4(bits ^ (bits >> 16u)) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u)) + 0.5) / 256.0;
}

#ifdef CARRIED
// They stay in the plane, where no particle's soft edge hides its neighbour.
fn disturbed(uv: vec2<f32>, random: vec4<f32>) -> vec3<f32> {
    let gone = textureSampleLevel(flow, flow_sampler, (uv - 0.5) * particles.trail_scale + 0.5, 0.0).zw;
    return vec3(gone * vec2(1.0, -1.0) * particles.extent / max(particles.trail_scale, vec2(1.0e-6)), 0.0);
}
#else
fn disturbed(uv: vec2<f32>, random: vec4<f32>) -> vec3<f32> {
    let on_plane = (uv - 0.5) * particles.trail_scale + 0.5;
    let touch = smoothstep(0.1, 0.3, textureSampleLevel(trail, trail_sampler, on_plane, 0.0).r);
    if touch == 0.0 {
        return vec3(0.0);
    }
    let angle = PI_2 * random.y;
    var offset = particles.lift * normalize(vec3(particles.spread * vec2(cos(angle), sin(angle)), 1.0));
#ifdef PUSH
    offset += vec3(particles.push * vec2(1.0, -1.0) * textureSampleLevel(flow, flow_sampler, on_plane, 0.0).xy, 0.0);
#endif
    return touch * random.x * offset;
}
#endif

// How far gone one particle is. They leave, and arrive, in a ragged wave from the left.
fn departure(uv: vec2<f32>, random: vec4<f32>, scatter: f32, gathering: f32) -> f32 {
    let turn = 0.6 * mix(uv.x, 1.0 - uv.x, gathering) + 0.4 * random.z;
    return smoothstep(0.0, 1.0, scatter * 1.6 - 0.6 * turn);
}

// At most 0.9 of the picture's longer side, which `reach` in material.rs allows for.
fn scattered(uv: vec2<f32>, random: vec4<f32>, gone: f32) -> vec3<f32> {
    let angle = PI_2 * random.y + 2.0 * gone;
    let outward = (uv - 0.5) * vec2(0.5, -0.5);
    let cloud = vec3(outward + 0.45 * random.x * vec2(cos(angle), sin(angle)), random.w - 0.4);
    return gone * gone * cloud * max(particles.extent.x, particles.extent.y);
}

// Pixels moved in the view by a small step from `clip`.
fn pixel_step(clip: vec4<f32>, step: vec4<f32>) -> vec2<f32> {
    return (step.xy - clip.xy * (step.w / clip.w)) / clip.w * viewport().zw * vec2(0.5, -0.5);
}

// `offset` is in pixels. It is nudged, so that a pixel exactly between two cells falls in one.
fn in_cell(cell_from_pixel: vec4<f32>, offset: vec2<f32>) -> f32 {
    let nudged = offset + vec2(0.0013, 0.0017);
    return step(max(abs(dot(cell_from_pixel.xy, nudged)), abs(dot(cell_from_pixel.zw, nudged))), 0.5);
}

// The column and row of the particle that is drawn at this turn. Far ones go first, or a near one's
// soft edge would hide them. A view that is nearly square on keeps one order.
fn cell_at(turn: u32, world_from_local: mat4x4<f32>) -> vec2<u32> {
    let toward_camera = camera_back();
    let nearing = vec2(dot(safe_normalize(world_from_local[0].xyz), toward_camera), -dot(safe_normalize(world_from_local[1].xyz), toward_camera));
    let by_columns = abs(nearing.x) > abs(nearing.y) + 1.0e-3;
    let run = i32(select(particles.grid.x, particles.grid.y, by_columns));
    // Integer division is slow, so this divides as floats and corrects the result, which is at most one off.
    let guess = i32(f32(i32(turn)) / f32(run));
    let rest = i32(turn) - guess * run;
    let outer = guess + i32(rest >= run) - i32(rest < 0);
    let counted = vec2<u32>(vec2(i32(turn) - outer * run, outer));
    let cell = select(counted, counted.yx, by_columns);
    let reversed = particles.grid - 1u - cell;
    // WebGL2 cannot select between integer vectors by component.
    return vec2(select(cell.x, reversed.x, nearing.x < -1.0e-3), select(cell.y, reversed.y, nearing.y < -1.0e-3));
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    var out: Varyings;
    out.position = NOWHERE;
    let staging = read_staging(mesh_tag(in.instance));
    let turn = staging.chunk * CHUNK + u32(in.numbers.x);
    if turn >= particles.grid.x * particles.grid.y {
        return out;
    }
    let world_from_local = mesh_matrix(in.instance);
    let column_and_row = cell_at(turn, world_from_local);
    let index = column_and_row.y * particles.grid.x + column_and_row.x;
    let steps = vec2<f32>(particles.grid - 1u);
    let uv = vec2<f32>(column_and_row) / steps;
    let random = randoms(index);

    let moved = disturbed(uv, random);
    var local = vec3((uv - 0.5) * vec2(1.0, -1.0) * particles.extent, 0.0) + moved;
    var size = 1.0;
    if staging.scatter > 0.0 {
        let gone = departure(uv, random, staging.scatter, staging.gathering);
        local += scattered(uv, random, gone);
        size = 1.0 - gone * gone * gone;
    }

#ifdef TARGET_MESH_2D
    // In 2D, z is only an order. So a lifted particle spreads and grows, as if seen from twice the picture's size away.
    let nearness = 1.0 / max(1.0 - local.z / max(2.0 * max(particles.extent.x, particles.extent.y), 1.0e-9), 0.5);
    local = vec3(local.xy * nearness, 0.0);
    size *= nearness;
#endif

    let world_position = (world_from_local * vec4(local, 1.0)).xyz;
    var clip = clip_position(world_position);
#ifdef DRIFT
    // Drift leaves depth alone, and so keeps the order of neighbours.
    let drift = particles.drift * sin(PI_2 * (staging.drift_progress * vec3(2.0, 3.0, 1.0) + random.zwy));
    let drifted = clip + clip_step((world_from_local * vec4(drift, 0.0)).xyz);
    clip = select(vec4(0.0), vec4(drifted.xy, clip.z / clip.w * drifted.w, drifted.w), clip.w > 0.0);
#endif
    if clip.w <= 0.0 || clip.z > clip.w {
        return out;
    }
    let full_radius = 0.5 * particles.diameter * length(world_from_local[0].xyz) * pixels_per_unit(clip.w);

    let cell = particles.extent / steps;
    let across = pixel_step(clip, clip_step(world_from_local[0].xyz * cell.x));
    let upward = pixel_step(clip, clip_step(world_from_local[1].xyz * cell.y));
    let cell_area = max(abs(across.x * upward.y - across.y * upward.x), 1.0e-12);
    let center = pixel_from_clip(clip);
    out.cell_from_pixel = vec4(upward.y, -upward.x, -across.y, across.x) / cell_area;
    var cell_reach = 0.5 * sqrt(dot(across, across) + dot(upward, upward) + 2.0 * abs(dot(across, upward))) + 0.01;
#ifdef MULTISAMPLED
    // The one cell that shades a pixel must cover all of that pixel's samples.
    cell_reach += 0.45;
#endif
#ifdef CARRIED
    // A flow moves every particle, and cells that have moved no longer tile.
    let adrift = saturate(2.0 * length(moved.xy / cell));
#else
    let adrift = 0.0;
#endif
    // A cell this small can hold only the nearest pixel's centre. If it misses, skip its triangle.
    if adrift == 0.0 && cell_reach < 0.5 && full_radius <= 2.0 && in_cell(out.cell_from_pixel, 0.5 - fract(center)) == 0.0 {
        return out;
    }

    let seen = picture_color(uv, staging.frame_corner);
    let brightness = luminance(seen.rgb);
#ifdef DARK_ON_LIGHT
    size *= mix(1.0, 1.0 - brightness, particles.size_by_brightness);
#else
    size *= mix(1.0, brightness, particles.size_by_brightness);
#endif
    size *= sqrt(seen.a);
    out.color = particles.tint.rgb;
#ifdef GREY
    out.color *= brightness * brightness;
#endif
#ifdef PICTURE_COLORS
    out.color *= decode_srgb(seen.rgb);
#endif

    if size <= 0.0 {
        return out;
    }

    let radius = size * full_radius;
    let as_disc = max(adrift, smoothstep(2.0, 4.0, max(sqrt(max(dot(across, across), dot(upward, upward))), radius)));
    let drawn_radius = max(radius, SMALLEST_RADIUS);
#ifdef SQUARE
    let area = 4.0 * radius * radius;
    let disc_reach = 1.4143 * (drawn_radius + 0.5);
#else
    let area = PI * radius * radius;
    let disc_reach = drawn_radius + 0.5;
#endif
#ifdef ADDITIVE
    let cell_opacity = area / cell_area;
#else
    let cell_opacity = min(area / cell_area, 1.0);
#endif
    let faint = radius / drawn_radius;
    out.opacities = particles.tint.a * range_opacity(in.instance) * vec2(as_disc * faint * faint, (1.0 - as_disc) * cell_opacity);
    out.center = center;
    out.radius = drawn_radius;
#ifdef DISTANCE_FOG
    out.world_position = world_position;
#endif

    let reach = max(select(0.0, disc_reach, as_disc > 0.0), select(0.0, cell_reach, as_disc < 1.0));
    // The equilateral triangle around a unit circle.
    let corner = select(vec2(1.7321 * (2.0 * in.numbers.y - 3.0), 1.0), vec2(0.0, -2.0), in.numbers.y == 0.0);
    out.position = clip_from_pixel(center + reach * corner, clip.z / clip.w);
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let offset = in.position.xy - in.center;
#ifdef SQUARE
    let edges = saturate(in.radius + 0.5 - abs(offset));
    let in_disc = edges.x * edges.y;
#else
    let in_disc = saturate(in.radius + 0.5 - length(offset));
#endif
    let alpha = dot(in.opacities, vec2(in_disc, in_cell(in.cell_from_pixel, offset)));
    if alpha < 0.002 {
        discard;
    }
#ifdef DISTANCE_FOG
    return finish_blended(vec4(in.color, alpha), ADDED, in.position, in.world_position);
#else
    return finish_blended(vec4(in.color, alpha), ADDED, in.position, vec3(0.0));
#endif
}
