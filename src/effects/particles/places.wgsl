// Where each particle is, and what it shows: from a picture's grid, or from a cloud's flights.

#define_import_path bevy_shaderworks::particle_places

#import bevy_render::maths::{PI, PI_2}
#import bevy_shaderworks::{
    color::{decode_srgb, encode_srgb, premultiplied, straight},
    table::texel,
    view::{camera_back, safe_normalize},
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
    steps_and_flips: vec4<f32>,
    cells: vec4<f32>,
    center: vec2<f32>,
    motion: vec2<f32>,
    inset: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> particles: Particles;
#ifdef CLOUD
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var picture: texture_2d<u32>;
#else ifdef INTEGER_PICTURE
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var picture: texture_2d<u32>;
#else
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var picture: texture_2d<f32>;
#endif
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var trail: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var trail_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(6) var flow: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(7) var flow_sampler: sampler;

// Written by `Sheet::follow` in sheets.rs.
struct Staging {
    chunk: u32,
    drift_progress: f32,
    scatter: f32,
    gathering: f32,
    frame_corner: vec2<f32>,
    morph_progress: f32,
}

fn read_staging(tag: u32) -> Staging {
    if particles.is_staged == 0u {
        return Staging(tag, 0.0, 0.0, 0.0, vec2(0.0), 1.0);
    }
    let packed = texel(tag);
    let more = texel(tag + 1u);
    return Staging(u32(packed.w), packed.x, packed.y, packed.z, more.xy, more.z);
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
fn picture_color(on_plane: vec2<f32>, corner: vec2<f32>) -> vec4<f32> {
    let uv = abs(particles.steps_and_flips.zw - on_plane);
    let size = particles.frame_size;
#ifdef FINE_PICTURE
    // A lattice over the cell, in which no two taps share a row or a column.
    let cell = size / particles.steps_and_flips.xy;
    let taps = select(13.0, 21.0, cell.x > 10.0);
    let stride = select(5.0, 8.0, cell.x > 10.0);
    var sum = vec4(0.0);
    for (var tap = 0.0; tap < taps; tap += 1.0) {
        let offset = fract((vec2(tap, tap * stride) + 0.5) / taps) - 0.5;
        sum += picture_texel(corner + clamp(uv * size + offset * cell, vec2(0.0), size - 1.0));
    }
    let color = straight(sum / taps);
#else ifdef NEAREST_TEXEL
    let color = straight(picture_texel(corner + min(uv * size, size - 1.0)));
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

fn bytes_of(bits: u32) -> vec4<f32> {
    return vec4<f32>((vec4(bits) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u));
}

// Four fixed values from 0 to 1 for each particle.
fn randoms(index: u32) -> vec4<f32> {
    var bits = index * 0x9e3779b1u;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13u)) * 0x297a2d39u;
    return (bytes_of(bits ^ (bits >> 16u)) + 0.5) / 256.0;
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

#ifdef BURST
// How far a piece of a sprite has been thrown, and in `w` its size.
fn scattered(uv: vec2<f32>, random: vec4<f32>, staging: Staging) -> vec4<f32> {
    let side = max(particles.extent.x, particles.extent.y);
    let time = staging.scatter;
    let angle = PI_2 * random.y;
    let outward = (uv - 0.5) * vec2(1.0, -1.0) * particles.extent / max(side, 1.0e-9);
    let thrown = outward * (0.5 + 1.2 * random.z) + 0.45 * sqrt(random.x) * vec2(cos(angle), sin(angle));
    // Air slows them, and those that fall are first tossed up.
    let slowed = 1.0 - (1.0 - time) * (1.0 - time) * (1.0 - time);
    let fallen = vec2(0.0, (0.5 + 0.5 * random.w) * time - 2.0 * time * time);
    let offset = particles.motion.x * slowed * thrown + particles.motion.y * fallen;
    return vec4(offset * side, 0.0, saturate((0.6 + 0.4 * random.w - time) / 0.3));
}
#else
// How far a particle has been scattered, and in `w` its size. That is at most 0.9 of the picture's longer side, which
// material.rs allows for.
fn scattered(uv: vec2<f32>, random: vec4<f32>, staging: Staging) -> vec4<f32> {
    // They leave, and arrive, in a ragged wave from the left.
    let turn = 0.6 * saturate(mix(uv.x, 1.0 - uv.x, staging.gathering)) + 0.4 * random.z;
    let gone = smoothstep(0.0, 1.0, staging.scatter * 1.6 - 0.6 * turn);
    let angle = PI_2 * random.y + 2.0 * gone;
    let outward = (uv - 0.5) * vec2(0.5, -0.5);
    let cloud = vec3(outward + 0.45 * random.x * vec2(cos(angle), sin(angle)), random.w - 0.4);
    return vec4(gone * gone * cloud * max(particles.extent.x, particles.extent.y), 1.0 - gone * gone * gone);
}
#endif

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

// One that nothing has disturbed.
struct Particle {
    position: vec3<f32>,
    // Across `extent`, from its top left.
    uv: vec2<f32>,
    random: vec4<f32>,
    // The cell of its grid, and from 0 to 1 how far it has left that.
    cell: vec2<f32>,
    adrift: f32,
    // Only in a cloud: its width over `diameter`, its colour, and how far its size follows that.
    size: f32,
    color: vec3<f32>,
    follows_brightness: f32,
}

#ifdef CLOUD
const FLIGHTS_IN_A_ROW: u32 = 512u;

// As `Flight::texels` wrote them.
fn flight_texel(index: u32, part: u32) -> vec4<u32> {
    return textureLoad(picture, vec2(3u * (index % FLIGHTS_IN_A_ROW) + part, index / FLIGHTS_IN_A_ROW), 0);
}

// It mirrors cloud/flight.rs. Lengths are shares of the figure's size.
fn flown(start: vec3<f32>, end: vec3<f32>, luck: vec4<f32>, progress: f32) -> vec4<f32> {
    let middle = 0.5 * (start + end);
    let patches = sin(9.0 * middle.y + 4.0 * middle.x) * sin(7.0 * middle.x - 5.0 * middle.y + 1.0);
    let turn = saturate(0.5 + 0.55 * middle.x + 0.17 * patches + 0.3 * (luck.z - 0.5));
    let wait = 0.75 * particles.motion.x;
    let along = smoothstep(0.0, 1.0, (progress - wait * turn) / (1.0 - wait));

    let direct = mix(start, end, along);
    let swing = particles.motion.y * sin(PI * along);
    let angle = swing * 0.45 / (1.0 + 16.0 * dot(direct.xy, direct.xy));
    let spun = direct.xy * cos(angle) + vec2(-direct.y, direct.x) * sin(angle);
    let phases = vec3(1.0, 2.0, 4.0);
    let waves = 0.09 * sin(8.0 * direct.yxx + phases + 2.0 * along) + 0.035 * sin(19.0 * direct.yxx + phases - 3.0 * along);
    return vec4(vec3(spun, direct.z) + swing * (waves + 0.07 * luck.w * (luck.xyz - 0.5)), along);
}

fn particle_at(turn: u32, world_from_local: mat4x4<f32>, staging: Staging) -> Particle {
    // They are stored from back to front.
    let is_from_behind = dot(world_from_local[2].xyz, camera_back()) < 0.0;
    var index = select(turn, particles.grid.x - 1u - turn, is_from_behind);
    if staging.morph_progress < 0.5 {
        index = flight_texel(index, 1u).w;
    }
    let start = flight_texel(index, 0u);
    let sizes = unpack2x16float(start.w);
    let looks = flight_texel(index, 2u);
    let end = bitcast<vec3<f32>>(flight_texel(index, 1u).xyz);
    let flight = flown(bitcast<vec3<f32>>(start.xyz), end, bytes_of(looks.w) / 255.0, staging.morph_progress);
    let along = flight.w;
    let color = mix(bytes_of(looks.x), bytes_of(looks.y), along) / 255.0;
    let cell = select(particles.cells.xy, particles.cells.zw, along > 0.5);
    return Particle(
        flight.xyz * particles.extent.x,
        flight.xy * vec2(1.0, -1.0) + 0.5,
        (mix(bytes_of(looks.z), bytes_of(looks.w), along) + 0.5) / 256.0,
        max(cell, vec2(1.0e-4)) * particles.extent,
        select(1.0, saturate(40.0 * min(along, 1.0 - along)), cell.x > 0.0),
        mix(sizes.x, sizes.y, along),
        color.rgb,
        color.a,
    );
}
#else
fn particle_at(turn: u32, world_from_local: mat4x4<f32>, staging: Staging) -> Particle {
    let column_and_row = cell_at(turn, world_from_local);
    let steps = particles.steps_and_flips.xy;
    let uv = (vec2<f32>(column_and_row) + particles.inset) / steps;
    let position = vec3((uv - 0.5) * vec2(1.0, -1.0) * particles.extent + particles.center, 0.0);
    let random = randoms(column_and_row.y * particles.grid.x + column_and_row.x);
    return Particle(position, uv, random, particles.extent / steps, 0.0, 1.0, vec3(0.0), 1.0);
}
#endif
