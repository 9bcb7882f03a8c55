// Picture particles: one triangle for each, placed and coloured in the vertex stage.
//
// A particle is cut from its triangle in pixels, so it is round and smooth at any zoom. When the
// grid is too fine for that, each becomes its own cell, as opaque as its disc would be. Cells
// tile exactly, which leaves nothing to shimmer. Pixel art is always drawn so, as TILES.

#import bevy_render::maths::{PI, PI_2}
#import bevy_shaderworks::{
    finish::{ADDED, finish_blended, leave_out},
    color::{decode_srgb, luminance},
    instance::{Vertex, mesh_matrix, mesh_tag, range_opacity},
    particle_places::{disturbed, particle_at, particles, picture_color, read_staging, scattered},
    view::{NOWHERE, clip_from_pixel, clip_position, clip_step, pixel_from_clip, pixels_per_unit, viewport},
}

// Mirrors `ShapeMesh::TRIANGLES`.
const CHUNK: u32 = 8192u;
// In pixels. A smaller particle is drawn this size, and fainter.
const SMALLEST_RADIUS: f32 = 0.7;

struct Varyings {
    @builtin(position) position: vec4<f32>,
    @location(0) color: vec3<f32>,
    // In pixels.
    @location(1) center: vec2<f32>,
    @location(5) radius: f32,
    // The rows of the matrix that takes pixels to cells.
    @location(2) cell_from_pixel: vec4<f32>,
    // Of the disc and of the cell.
    @location(3) opacities: vec2<f32>,
#ifdef DISTANCE_FOG
    @location(4) world_position: vec3<f32>,
#endif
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
    let particle = particle_at(turn, world_from_local, staging);
    let random = particle.random;

    let moved = disturbed(particle.uv, random);
    var local = particle.position + moved;
    var size = particle.size;
    if staging.scatter > 0.0 {
        let gone = scattered(particle.uv, random, staging);
        local += gone.xyz;
        size *= gone.w;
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

#ifdef TILES
#ifdef CLOUD
    let cell = size * particles.extent;
#else
    let cell = size * particle.cell;
#endif
#else
    let cell = particle.cell;
#endif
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
#ifdef TILES
    let adrift = 0.0;
#else ifdef CARRIED
    // A flow moves every particle, and cells that have moved no longer tile.
    let adrift = max(particle.adrift, saturate(2.0 * length(moved.xy / cell)));
#else
    let adrift = particle.adrift;
#endif
    // A cell this small can hold only the nearest pixel's centre. If it misses, skip its triangle.
    if adrift == 0.0 && cell_reach < 0.5 && full_radius * particle.size <= 2.0 && in_cell(out.cell_from_pixel, 0.5 - fract(center)) == 0.0 {
        return out;
    }

#ifdef CLOUD
    let seen = vec4(particle.color, 1.0);
#else
    let seen = picture_color(particle.uv, staging.frame_corner);
#endif
    let brightness = luminance(seen.rgb);
#ifdef DARK_ON_LIGHT
    size *= mix(1.0, 1.0 - brightness, particles.size_by_brightness * particle.follows_brightness);
#else
    size *= mix(1.0, brightness, particles.size_by_brightness * particle.follows_brightness);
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
#ifdef TILES
    let as_disc = 0.0;
#else
    let as_disc = max(adrift, smoothstep(2.0, 4.0, max(sqrt(max(dot(across, across), dot(upward, upward))), radius)));
#endif
    let drawn_radius = max(radius, SMALLEST_RADIUS);
#ifdef SQUARE
    let area = 4.0 * radius * radius;
    let disc_reach = 1.4143 * (drawn_radius + 0.5);
#else
    let area = PI * radius * radius;
    let disc_reach = drawn_radius + 0.5;
#endif
#ifdef TILES
    let cell_opacity = seen.a;
#else ifdef ADDITIVE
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
    var alpha = dot(in.opacities, vec2(in_disc, in_cell(in.cell_from_pixel, offset)));
    alpha *= leave_out(alpha < 0.002);
#ifdef DISTANCE_FOG
    return finish_blended(vec4(in.color, alpha), ADDED, in.position, in.world_position);
#else
    return finish_blended(vec4(in.color, alpha), ADDED, in.position, vec3(0.0));
#endif
}
