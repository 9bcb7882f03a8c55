// A sprite, a part of a sheet, or the outline of either, under an overlay.

#import bevy_shaderworks::{
    card_outline::{Grid, Tracing, outline_at, picture, picture_sampler},
    color::straight,
    cover::{Cover, covered, covered_premultiplied},
    finish::{from_compositing_space, to_compositing_space, tonemapped},
    overlay::{BURN, Carried, DOTS, IN_TEXELS, OPACITY, Overlay, SMOOTHED, Spot, lay, pack_pair, read_overlay, received},
    view::{clip_position, scaled_pixel},
}

// These mirror card.rs.
const SPRITE: u32 = 0u;
const SHEET: u32 = 1u;
const OUTLINE: u32 = 2u;

struct Card {
    @builtin(vertex_index) index: u32,
    @location(0) corner_and_record: vec4<f32>,
    @location(1) across_and_width: vec4<f32>,
    @location(2) down_and_glow: vec4<f32>,
    @location(3) color: vec4<f32>,
    @location(4) uv: vec4<f32>,
    @location(5) frame: vec4<f32>,
    @location(6) surface_and_texel: vec4<f32>,
    @location(7) surface_sides: vec4<f32>,
}

struct Varyings {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat) color: vec4<f32>,
    @location(2) @interpolate(flat) kind: u32,
#ifdef FADES
    // In texels. `z` is 1 for pixel art.
    @location(3) grid: vec3<f32>,
#endif
#ifdef OUTLINES
    @location(4) @interpolate(flat) frame: vec4<f32>,
    @location(5) @interpolate(flat) sizes: vec2<f32>,
#endif
    @location(10) @interpolate(flat) colors: vec4<u32>,
#ifdef FADES
    @location(11) @interpolate(flat) fade: vec4<u32>,
    @location(12) at: vec4<f32>,
    @location(13) @interpolate(flat) shine: vec4<f32>,
    @location(14) band: f32,
#endif
}

@vertex
fn vertex(card: Card) -> Varyings {
    let point = vec2(f32(card.index & 1u), f32(card.index >> 1u));
    let world = card.corner_and_record.xyz + point.x * card.across_and_width.xyz + point.y * card.down_and_glow.xyz;
    let surface = card.surface_and_texel.xy + point.x * card.surface_sides.xy + point.y * card.surface_sides.zw;
    let numbers = u32(card.corner_and_record.w);

    var out: Varyings;
    out.position = clip_position(world);
    out.uv = card.uv.xy + point * card.uv.zw;
    out.color = card.color;
    out.kind = numbers & 3u;
#ifdef FADES
    let is_pixel_art = all(card.surface_and_texel.zw > vec2(0.0));
    out.grid = select(vec3(point, 0.0), vec3(surface / card.surface_and_texel.zw, 1.0), is_pixel_art);
#endif
#ifdef OUTLINES
    out.frame = card.frame;
    out.sizes = vec2(card.across_and_width.w, card.down_and_glow.w);
#endif
    let overlay = read_overlay(numbers >> 2u, Spot(world, scaled_pixel(out.position), vec4(surface, 0.0, 1.0), vec3(0.0)));
    out.colors = pack_pair(overlay.tint, overlay.cover);
#ifdef FADES
    out.fade = pack_pair(overlay.fade, overlay.edge);
    out.at = overlay.at;
    out.shine = overlay.shine;
    out.band = overlay.band;
#endif
    return out;
}

fn overlay_of(in: Varyings) -> Overlay {
    var carried: Carried;
    carried.colors = in.colors;
#ifdef FADES
    carried.fade = in.fade;
    carried.at = in.at;
    carried.shine = in.shine;
    carried.band = in.band;
#endif
    return received(carried);
}

#ifdef FADES
fn grid_of(in: Varyings) -> Grid {
    let across = dpdx(in.grid.xy);
    let down = dpdy(in.grid.xy);
    let area = across.x * down.y - across.y * down.x;
    var grid: Grid;
    // Texels that are smaller than pixels cannot be seen.
    grid.is_used = in.grid.z > 0.5 && abs(area) > 1.0e-12 && abs(area) < 1.1;
    if grid.is_used {
        grid.pixels = mat2x2(vec2(down.y, -across.y), vec2(-down.x, across.x)) * (1.0 / area);
        grid.to_center = grid.pixels * (floor(in.grid.xy) + 0.5 - in.grid.xy);
    }
    return grid;
}

// As it is at the centre of this pixel's texel.
fn in_texels(given: Overlay, grid: Grid, cell: vec2<f32>) -> Overlay {
    var overlay = given;
    overlay.band += dot(vec2(dpdx(given.band), dpdy(given.band)), grid.to_center);
    let at = given.at.xyz / given.at.w;
    let across = dpdx(at);
    overlay.at = vec4(at + across * grid.to_center.x + dpdy(at) * grid.to_center.y, 1.0);
    if grid.is_used && given.fade.y == DOTS {
        // A whole number of texels, and off centre, so that no two go at once.
        let spacing = max(round(sqrt(0.5) / max(length(across) * length(grid.pixels[0]), 0.02)), 2.0);
        overlay.at = vec4((cell + vec2(0.13, 0.29)) * sqrt(0.5) / spacing, 0.0, 1.0);
    } else if grid.is_used && given.fade.y > BURN && given.fade.y <= OPACITY {
        overlay.at = vec4(cell, 0.0, 1.0);
    }
    return overlay;
}
#endif

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let texel = textureSample(picture, picture_sampler, in.uv);
#ifdef FADES
    let grid = grid_of(in);
    let laid = lay(in_texels(overlay_of(in), grid, floor(in.grid.xy)), select(SMOOTHED, IN_TEXELS, grid.is_used));
#else
    let laid = lay(overlay_of(in), SMOOTHED);
#endif
#ifdef TONEMAPPED_LATER
    let cover = Cover(laid.cover.color, true);
#else
    let cover = Cover(laid.cover.color, false);
#endif

#ifdef OUTLINES
    let tracing = Tracing(in.uv, mat2x2(dpdx(in.uv), dpdy(in.uv)), in.frame, grid);
    if in.kind == OUTLINE {
        let alpha = in.color.a * laid.opacity * outline_at(tracing, in.sizes, in.position.xy);
        return vec4(to_compositing_space(in.color.rgb), 1.0) * alpha;
    }
#endif
    if in.kind == SHEET {
#ifdef SRGB_OUTPUT
        return repainted(texel, laid.tint, cover) * laid.opacity;
#else ifdef OKLAB_OUTPUT
        return repainted(texel, laid.tint, cover) * laid.opacity;
#else
        return covered_premultiplied(texel * vec4(laid.tint, 1.0), cover) * laid.opacity;
#endif
    }
    let color = texel * in.color;
    let shown = covered(tonemapped(color.rgb * laid.tint, in.position), cover);
    return vec4(to_compositing_space(shown), 1.0) * (saturate(color.a) * laid.opacity);
}

// For a sheet that is not in linear light.
fn repainted(texel: vec4<f32>, tint: vec3<f32>, cover: Cover) -> vec4<f32> {
    let body = max(texel.a, saturate(max(max(texel.r, texel.g), texel.b)));
    let color = from_compositing_space(straight(vec4(texel.rgb, body)).rgb);
    return vec4(to_compositing_space(covered(color * tint, cover)) * body, texel.a);
}
