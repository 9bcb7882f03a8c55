// Takes the divergence out of the velocity, by multigrid.
//
// A texel of `fine` or `coarse` is one cell's equation: its pressure, its outflow, and the share of
// its right and bottom faces that is open (Batty, Bertails and Bridson, 2007).

#import bevy_shaderworks::fluid_cells::{Texel, coarse, cover, extra, fine, rounded, source, tick}

// Jacobi steps with these weights damp short waves as a Chebyshev polynomial does: four for
// eigenvalues from 0.25 to 2, and then three for those from 0.3.
const WEIGHTS = array(0.5172, 3.1585, 0.685, 1.2656, 0.5302, 2.4162, 0.8696);

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) number: u32) -> Texel {
    var weights = WEIGHTS;
    var out = cover(corner);
    out.weights = vec2(weights[number], weights[min(number + 1u, 6u)]);
    return out;
}

// Zero outside the grid, which closes the left and top walls.
fn load(cells: texture_2d<f32>, cell: vec2<i32>) -> vec4<f32> {
    let inside = clamp(cell, vec2(0), vec2<i32>(textureDimensions(cells)) - 1);
    return select(vec4(0.0), textureLoad(cells, inside, 0), all(inside == cell));
}

fn limited(velocity: vec2<f32>) -> vec2<f32> {
    return clamp(velocity, vec2(-tick.top_speed), vec2(tick.top_speed));
}

fn flux(cell: vec2<i32>) -> vec2<f32> {
    return limited(load(source, cell).xy) * load(extra, cell).xy;
}

// `extra` is the open faces.
@fragment
fn diverge(in: Texel) -> @location(0) vec4<f32> {
    let cell = vec2<i32>(in.position.xy);
    let outflow = flux(cell) - vec2(flux(cell - vec2(1, 0)).x, flux(cell - vec2(0, 1)).y);
    return vec4(0.0, outflow.x + outflow.y, load(extra, cell).xy);
}

// A gap is as open on the coarse grid as on the fine one. With the mean of the two faces, the coarse
// grid would overstate the pressure across it, and the flow would ring.
@fragment
fn coarsen(in: Texel) -> @location(0) vec4<f32> {
    let corner = 2 * vec2<i32>(in.position.xy);
    let right = textureLoad(fine, corner + vec2(1, 0), 0);
    let below = textureLoad(fine, corner + vec2(0, 1), 0);
    let last = textureLoad(fine, corner + 1, 0);
    let outflow = (textureLoad(fine, corner, 0).y + right.y) + (below.y + last.y);
    return vec4(0.0, outflow, min(vec2(right.z, below.w) + last.zw, vec2(1.0)));
}

// To the left, right, top and bottom.
struct Around {
    own: vec4<f32>,
    open: vec4<f32>,
    rise: vec4<f32>,
}

fn among(own: vec4<f32>, left: vec4<f32>, right: vec4<f32>, top: vec4<f32>, bottom: vec4<f32>) -> Around {
    let open = vec4(left.z, own.z, top.w, own.w);
    return Around(own, open, open * (vec4(left.x, right.x, top.x, bottom.x) - own.x));
}

const ACROSS = vec2(1, 0);
const DOWN = vec2(0, 1);

fn around(cells: texture_2d<f32>, cell: vec2<i32>) -> Around {
    return among(load(cells, cell), load(cells, cell - ACROSS), load(cells, cell + ACROSS), load(cells, cell - DOWN), load(cells, cell + DOWN));
}

fn relaxed(cell: Around, weight: f32) -> vec4<f32> {
    let openness = dot(cell.open, vec4(1.0));
    let change = select(0.0, (dot(cell.rise, vec4(1.0)) - cell.own.y) / openness, openness > 0.0);
    return vec4(cell.own.x + weight * change, cell.own.yzw);
}

fn relaxed_at(cell: vec2<i32>, weight: f32) -> vec4<f32> {
    return relaxed(around(fine, cell), weight);
}

fn refined_at(cell: vec2<i32>) -> vec4<f32> {
    let parent = around(coarse, cell >> vec2(1u));
    let slope = 0.5 * (parent.rise.yw - parent.rise.xz);
    let offset = 0.5 * vec2<f32>(cell & vec2(1)) - 0.25;
    return vec4(parent.own.x + dot(slope, offset), load(fine, cell).yzw);
}

@fragment
fn relax(in: Texel) -> @location(0) vec4<f32> {
    return relaxed_at(vec2<i32>(in.position.xy), in.weights.x);
}

@fragment
fn refine(in: Texel) -> @location(0) vec4<f32> {
    return refined_at(vec2<i32>(in.position.xy));
}

// These two do the work of two passes, for grids so small that a pass costs more than its reads.
@fragment
fn relax_twice(in: Texel) -> @location(0) vec4<f32> {
    let cell = vec2<i32>(in.position.xy);
    let first = in.weights.x;
    let once = among(relaxed_at(cell, first), relaxed_at(cell - ACROSS, first), relaxed_at(cell + ACROSS, first), relaxed_at(cell - DOWN, first), relaxed_at(cell + DOWN, first));
    return relaxed(once, in.weights.y);
}

@fragment
fn refine_and_relax(in: Texel) -> @location(0) vec4<f32> {
    let cell = vec2<i32>(in.position.xy);
    return relaxed(among(refined_at(cell), refined_at(cell - ACROSS), refined_at(cell + ACROSS), refined_at(cell - DOWN), refined_at(cell + DOWN)), in.weights.x);
}

@fragment
fn project(in: Texel) -> @location(0) vec4<f32> {
    let cell = vec2<i32>(in.position.xy);
    let own = textureLoad(fine, cell, 0);
    let slope = vec2(load(fine, cell + vec2(1, 0)).x, load(fine, cell + vec2(0, 1)).x) - own.x;
    let velocity = limited(limited(textureLoad(source, cell, 0).xy) - slope);
    return rounded(vec4(select(vec2(0.0), velocity, own.zw > vec2(0.0)), 0.0, 0.0));
}
