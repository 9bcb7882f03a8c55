// The scene's own lights and shadows, which Bevy binds to the fragment stage only.

#define_import_path bevy_shaderworks::scene_lights

#import bevy_pbr::{
    clustered_forward as clusters,
    mesh_view_bindings::{clustered_lights, lights},
    mesh_view_types as types,
}
#import bevy_shaderworks::{
    indirect_light::{cluster_at, scene_ambient, sky_light},
    lights::{Daylight, Point, Received, Shares, add_light, glint_color, response, scene_gain, sun_on_ground},
    phong::lamp_reach,
    color::luminance,
    shadow_maps::{past_lamp_shadow, past_sun_shadow, shadow_probe},
}

#ifdef AREA_LIGHT_LUTS
#import bevy_shaderworks::rect_lights::add_rect_lights
#endif
#ifdef LIGHT_TEXTURES
#import bevy_shaderworks::light_textures::{through_lamp_texture, through_sun_texture}
#endif
#ifdef CONTACT_SHADOWS
#import bevy_pbr::{mesh_view_bindings::contact_shadows_settings, pbr_functions}
#endif
#ifdef ATMOSPHERE
#import bevy_pbr::{
    atmosphere::functions::{calculate_visible_sun_ratio, clamp_to_surface},
    lighting::sample_transmittance_lut,
    mesh_view_bindings,
}
#endif

// A directional light's colour once it has crossed the atmosphere, if there is one.
fn sun_color(point: Point, index: u32) -> vec3<f32> {
    let sun = &lights.directional_lights[index];
    var color = (*sun).color.rgb * scene_gain();
#ifdef ATMOSPHERE
    let air = mesh_view_bindings::atmosphere;
    let place = clamp_to_surface(air, (air.world_to_atmosphere * vec4(point.position, 1.0)).xyz);
    let radius = length(place);
    let rise = dot((*sun).direction_to_light, place / radius);
    color *= sample_transmittance_lut(radius, rise) * calculate_visible_sun_ratio(air, radius, rise, (*sun).sun_disk_angular_size);
#endif
    return color;
}

fn scene_daylight(point: Point) -> Daylight {
    var sun = 0.0;
    for (var index = 0u; index < lights.n_directional_lights; index++) {
        sun += sun_on_ground(sun_color(point, index), lights.directional_lights[index].direction_to_light);
    }
    return Daylight(sun, luminance(sky_light(point, vec3(0.0, 1.0, 0.0))));
}

// The share of a light that gets past what is close by on screen.
fn past_contacts(point: Point, toward_light: vec3<f32>, is_wanted: bool) -> f32 {
    var share = 1.0;
#ifdef CONTACT_SHADOWS
#ifdef DEPTH_PREPASS
    if is_wanted && point.receives_shadows && contact_shadows_settings.linear_steps > 0u {
        share = pbr_functions::calculate_contact_shadow(shadow_probe(point, toward_light).xyz, point.frag_coord, toward_light, contact_shadows_settings.linear_steps);
    }
#endif
#endif
    return share;
}

// The share of a directional light that lands.
fn sun_reach(point: Point, index: u32, faces_it: bool) -> f32 {
    let flags = lights.directional_lights[index].flags;
    let toward = lights.directional_lights[index].direction_to_light;
    var share = 1.0;
    if (flags & types::DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) != 0u && point.receives_shadows && faces_it {
        share = past_sun_shadow(point, index);
    }
#ifdef LIGHT_TEXTURES
    share *= through_sun_texture(index, point.position);
#endif
    return share * past_contacts(point, toward, faces_it && share > 0.0 && (flags & types::DIRECTIONAL_LIGHT_FLAGS_CONTACT_SHADOWS_ENABLED_BIT) != 0u);
}

// The colour, where it lands, of the light that shines from this direction, if this camera sees one.
fn sunlight_from(point: Point, toward: vec3<f32>, faces_it: bool) -> vec3<f32> {
    var found = 0u;
    var best = 0.0;
    for (var index = 0u; index < lights.n_directional_lights; index++) {
        let agreement = dot(lights.directional_lights[index].direction_to_light, toward);
        found = select(found, index, agreement > best);
        best = max(best, agreement);
    }
    return sun_color(point, found) * (sun_reach(point, found, faces_it) * step(0.9999, best));
}

// 0 for a light that is baked into this mesh's lightmap, and 1 otherwise.
fn unbaked(flags: u32, affects_lightmaps: u32) -> f32 {
#ifdef LIGHTMAP
    return f32((flags & affects_lightmaps) != 0u);
#else
    return 1.0;
#endif
}

// Bevy stores x and z of a spot's axis, then the scale and offset of its cone's edge.
fn spot_axis(data: vec4<f32>, flags: u32) -> vec3<f32> {
    let rise = sqrt(saturate(1.0 - dot(data.xy, data.xy)));
    let points_down = (flags & types::POINT_LIGHT_FLAGS_SPOT_LIGHT_Y_NEGATIVE) != 0u;
    return vec3(data.x, select(rise, -rise, points_down), data.y);
}

// The last light of a grazing surface fades in, so that its highlight does not end in a line.
fn scene_response(point: Point, toward_light: vec3<f32>, shininess: f32) -> Shares {
    let shares = response(point, toward_light, shininess);
    return Shares(shares.diffuse, shares.specular * saturate(8.0 * shares.diffuse));
}

fn add_lamp(sum: ptr<function, Received>, point: Point, id: u32, is_spot: bool, shininess: f32, ceiling: f32) {
    let light = &clustered_lights.data[id];
    let flags = (*light).flags;
    let offset = (*light).position_radius.xyz - point.position;
    let reach = lamp_reach(offset, (*light).color_inverse_square_range.w);
    let toward = reach.toward;
    let live = unbaked(flags, types::POINT_LIGHT_FLAGS_AFFECTS_LIGHTMAPPED_MESH_DIFFUSE_BIT);
    let shares = scene_response(point, toward, shininess);
    var strength = reach.share * scene_gain();
    var axis = vec3(0.0);
    if is_spot {
        let data = (*light).light_custom_data;
        axis = spot_axis(data, flags);
        let cone = saturate(data.w - data.z * dot(axis, toward));
        strength *= cone * cone;
    }
    var share = 1.0;
#ifdef LIGHT_TEXTURES
    share = through_lamp_texture(id, point.position, is_spot);
#endif
    if (flags & types::POINT_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) != 0u && point.receives_shadows && strength > 0.0 {
        share *= past_lamp_shadow(point, id, offset, toward, axis, is_spot);
    }
    // Read only now, so that it takes no registers from the shadow's filter.
    let color = (*light).color_inverse_square_range.rgb;
#ifdef LAMP_CEILING
    strength = min(strength, ceiling / max(luminance(color), 1.0e-9));
#endif
    strength *= share;
    (*sum).lamps_nearby += color * (strength * live);
    strength *= past_contacts(point, toward, strength * shares.diffuse > 0.0 && (flags & types::POINT_LIGHT_FLAGS_CONTACT_SHADOWS_ENABLED_BIT) != 0u);
    (*sum).specular += glint_color(color) * (strength * shares.specular);
    (*sum).lamps += color * (strength * shares.diffuse * live);
}

// Under LAMP_CEILING, no lamp gives more luminance than `ceiling`, however near it is.
fn scene_lights(point: Point, shininess: f32, ceiling: f32) -> Received {
    // Lamps come first: their shadows take the most registers, and nothing else has been summed yet.
    var sum: Received;
    let cluster = cluster_at(point);
#ifdef BEVY_0_20
    let end_of_spots = cluster.first_rect_light_index_offset;
#else
    let end_of_spots = cluster.first_reflection_probe_index_offset;
#endif
    for (var index = cluster.first_point_light_index_offset; index < end_of_spots; index++) {
        add_lamp(&sum, point, clusters::get_clusterable_object_id(index), index >= cluster.first_spot_light_index_offset, shininess, ceiling);
    }
    sum.diffuse = sum.lamps;
    for (var index = 0u; index < lights.n_directional_lights; index++) {
        let toward = lights.directional_lights[index].direction_to_light;
        let reach = sun_reach(point, index, dot(point.normal, toward) + point.shift > 0.0);
        let shares = scene_response(point, toward, shininess);
        let live = unbaked(lights.directional_lights[index].flags, types::DIRECTIONAL_LIGHT_FLAGS_AFFECTS_LIGHTMAPPED_MESH_DIFFUSE_BIT);
        let color = sun_color(point, index);
        add_light(&sum, color * reach, Shares(shares.diffuse * live, shares.specular));
        sum.sun_in_shadow += luminance(color) * shares.diffuse * live * (1.0 - reach);
    }
#ifdef AREA_LIGHT_LUTS
    add_rect_lights(&sum, point, shininess, ceiling);
#endif
    let indirect = scene_ambient(point);
    sum.ambient = indirect.ambient;
    sum.baked = indirect.baked;
    return sum;
}
