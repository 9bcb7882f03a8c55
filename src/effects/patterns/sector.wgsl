// Sector: a slice of the unit disc.

#import bevy_shaderworks::{
    canvas::{Fragment, present, read_canvas},
    canvas_bindings::own_settings,
    color::{premultiplied, straight},
    profiles::{Sector, sector_at},
    ramp::{Ramp, ramp_color},
}

// Mirrors `SectorUniform` in sector.rs.
struct SectorSettings {
    colors: Ramp,
    track: vec4<f32>,
    start_angle: f32,
    arc: f32,
    inner_radius: f32,
    softness: f32,
}

#ifdef BINDLESS
@group(#{MATERIAL_BIND_GROUP}) @binding(10) var<storage> all_settings: array<SectorSettings>;
#else
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> all_settings: array<SectorSettings, 1>;
#endif

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let canvas = read_canvas(in);
    let settings = all_settings[own_settings()];
    let rotation = canvas.live.x;
#ifdef FILLS_SQUARE
    // The disc's rim, however soft, then lies beyond the corners.
    let scale = 0.25;
#else
    let scale = 1.0;
#endif
    let sector = Sector(settings.start_angle + rotation, settings.arc, canvas.progress, scale * settings.inner_radius, scale * settings.softness);
    let cover = sector_at(scale * canvas.point, sector);
    var color = cover.filled[0] * premultiplied(ramp_color(settings.colors, #{RAMP_STOPS}u, cover.along[0], cover.blur));
    if cover.filled[1] > 0.0 {
        color += cover.filled[1] * premultiplied(ramp_color(settings.colors, #{RAMP_STOPS}u, cover.along[1], 0.0));
    }
    return present(in, straight(color + cover.unfilled * premultiplied(settings.track)));
}
