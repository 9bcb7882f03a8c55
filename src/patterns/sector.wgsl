// Sector: a slice of the unit disc.

#import bevy_shaderworks::{
    canvas::{Fragment, present, read_canvas},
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

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> settings: SectorSettings;

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let canvas = read_canvas(in);
    let rotation = canvas.live.x;
    let cover = sector_at(canvas.point, Sector(settings.start_angle + rotation, settings.arc, canvas.progress, settings.inner_radius, settings.softness));
    var color = cover.filled[0] * premultiplied(ramp_color(settings.colors, #{RAMP_STOPS}u, cover.along[0], cover.blur));
    if cover.filled[1] > 0.0 {
        color += cover.filled[1] * premultiplied(ramp_color(settings.colors, #{RAMP_STOPS}u, cover.along[1], 0.0));
    }
    return present(in, straight(color + cover.unfilled * premultiplied(settings.track)));
}
