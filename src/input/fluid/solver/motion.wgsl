// Moves the velocity along itself (Stam, 1999), and adds swirl and buoyancy.

#import bevy_shaderworks::fluid_cells::{Texel, arrival, cover, extra_at, flow_at, rounded, source, source_at, tick}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Texel {
    return cover(corner);
}

// Vorticity confinement (Fedkiw, Stam and Jensen, 2001): a push around the core of the nearest eddy.
fn swirl_at(uv: vec2<f32>) -> vec2<f32> {
    let across = vec2(1.0 / tick.grid.x, 0.0);
    let down = vec2(0.0, 1.0 / tick.grid.y);
    let inward = vec2(
        abs(flow_at(uv + across).z) - abs(flow_at(uv - across).z),
        abs(flow_at(uv + down).z) - abs(flow_at(uv - down).z),
    );
    let curl = flow_at(uv).z;
    // Where there is hardly a slope, its direction would be that of the rounding.
    return tick.swirl * curl * vec2(inward.y, -inward.x) / (length(inward) + 0.1 * abs(curl) + 1.0e-5);
}

// Both parts of the new velocity on a face, which lies `offset` from the centre of its cell.
fn on_face(uv: vec2<f32>, offset: vec2<f32>) -> vec2<f32> {
    let origin = uv + offset - arrival(uv + offset);
    // The left and top walls have no texels of their own.
    let moved = source_at(origin - offset).xy * saturate(origin * tick.grid);
    let lift = vec2(0.0, -tick.buoyancy * clamp(extra_at(origin).a, 0.0, 2.0));
    return moved * tick.motion_kept + (swirl_at(origin) + lift) * tick.seconds;
}

// `extra` is the dye.
@fragment
fn accelerate(in: Texel) -> @location(0) vec4<f32> {
    let reach = 0.5 / tick.grid;
    return rounded(vec4(on_face(in.uv, vec2(reach.x, 0.0)).x, on_face(in.uv, vec2(0.0, reach.y)).y, 0.0, 0.0));
}

fn centered(wanted: vec2<i32>) -> vec2<f32> {
    let cell = clamp(wanted, vec2(0), vec2<i32>(tick.grid) - 1);
    let before = vec2(
        textureLoad(source, max(cell - vec2(1, 0), vec2(0)), 0).x,
        textureLoad(source, max(cell - vec2(0, 1), vec2(0)), 0).y,
    );
    return 0.5 * (textureLoad(source, cell, 0).xy + select(vec2(0.0), before, cell > vec2(0)));
}

@fragment
fn center(in: Texel) -> @location(0) vec4<f32> {
    let cell = vec2<i32>(in.position.xy);
    let across = centered(cell + vec2(1, 0)).y - centered(cell - vec2(1, 0)).y;
    let down = centered(cell + vec2(0, 1)).x - centered(cell - vec2(0, 1)).x;
    return rounded(vec4(centered(cell), 0.5 * (across - down), 0.0));
}

// `extra` is the mask.
@fragment
fn show_velocity(in: Texel) -> @location(0) vec4<f32> {
    return vec4(flow_at(in.uv).xy / tick.sides * (1.0 - extra_at(in.uv).r), 0.0, 1.0);
}
