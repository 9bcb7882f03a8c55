// The share of a light that gets past its shadow map. It is read with Bevy's filters, at the places where Bevy reads it.
//
// Bevy's own lookups hold the code of soft shadows even without that feature, and a sun's holds all of it twice.
// That is a fifth of a lit shader, so they are called only with the feature.

#define_import_path bevy_shaderworks::shadow_maps

#import bevy_pbr::{
    mesh_view_bindings::{clustered_lights, lights},
    shadow_sampling::{SPOT_SHADOW_TEXEL_SIZE, sample_shadow_cubemap, sample_shadow_map},
    shadows,
}
#import bevy_render::maths::orthonormalize
#import bevy_shaderworks::{indirect_light::view_depth, lights::Point}

fn shadow_probe(point: Point, toward_light: vec3<f32>) -> vec4<f32> {
    return vec4(point.position + point.clearance * toward_light, 1.0);
}

fn longest_axis(offset: vec3<f32>) -> f32 {
    return max(max(abs(offset.x), abs(offset.y)), abs(offset.z));
}

fn past_cascade(point: Point, index: u32, cascade: u32) -> f32 {
    let sun = &lights.directional_lights[index];
    let probe = shadow_probe(point, (*sun).direction_to_light);
#ifdef PCSS_SAMPLERS_AVAILABLE
    return shadows::sample_directional_cascade(index, cascade, probe, point.mesh_normal, point.frag_coord);
#else
    let texel_size = (*sun).cascades[cascade].texel_size;
    let bias = (*sun).shadow_normal_bias * texel_size * point.mesh_normal + (*sun).shadow_depth_bias * (*sun).direction_to_light;
    // A sun's projection is orthographic.
    let place = ((*sun).cascades[cascade].clip_from_world * vec4(probe.xyz + bias, 1.0)).xyz;
    if longest_axis(vec3(place.xy, 2.0 * place.z - 1.0)) > 1.0 {
        return 1.0;
    }
    return sample_shadow_map(place.xy * vec2(0.5, -0.5) + 0.5, place.z, i32((*sun).depth_texture_base_index + cascade), point.frag_coord, texel_size);
#endif
}

// Each cascade gives way to the next over the end of its range.
fn past_sun_shadow(point: Point, index: u32) -> f32 {
    let sun = &lights.directional_lights[index];
    let depth = -view_depth(point);
    var share = 1.0;
    var weight = 1.0;
    for (var cascade = 0u; cascade < (*sun).num_cascades && weight > 0.0; cascade++) {
        if depth < (*sun).cascades[cascade].far_bound {
            share = mix(share, past_cascade(point, index, cascade), weight);
            let overlap = max((*sun).cascades_overlap_proportion, 1.0e-9);
            weight = select(0.0, 1.0 - (1.0 - depth / (*sun).cascades[cascade].far_bound) / overlap, weight == 1.0);
        }
    }
    return share;
}

// `offset` is from the point to the lamp, and `toward` is that way. `axis` is the way that a spot shines.
fn past_lamp_shadow(point: Point, id: u32, offset: vec3<f32>, toward: vec3<f32>, axis: vec3<f32>, is_spot: bool) -> f32 {
    let lamp = &clustered_lights.data[id];
#ifdef PCSS_SAMPLERS_AVAILABLE
    if is_spot {
        return shadows::fetch_spot_shadow(id, shadow_probe(point, toward), point.mesh_normal, (*lamp).shadow_map_near_z, point.frag_coord);
    }
    return shadows::fetch_point_shadow(id, shadow_probe(point, toward), point.mesh_normal, point.frag_coord);
#else
    let gap = offset - point.clearance * toward;
    // A texel is as wide as it is deep in the lamp's view.
    let depth = select(longest_axis(gap), -dot(axis, gap), is_spot);
    let place = (*lamp).shadow_normal_bias * depth * point.mesh_normal + (*lamp).shadow_depth_bias * toward - gap;
    if is_spot {
        let seen = place * orthonormalize(-axis);
        let uv = seen.xy * vec2(-0.5, 0.5) / ((*lamp).spot_light_tan_angle * seen.z) + 0.5;
        return sample_shadow_map(uv, -(*lamp).shadow_map_near_z / seen.z, i32(id) + lights.spot_light_shadowmap_offset, point.frag_coord, SPOT_SHADOW_TEXEL_SIZE);
    }
    // The lamp holds the rows of its projection that give z and w. A cube map is left-handed.
    let projected = (*lamp).light_custom_data.zw - longest_axis(place) * (*lamp).light_custom_data.xy;
    return sample_shadow_cubemap(place * vec3(1.0, 1.0, -1.0), depth, projected.x / projected.y, id, point.frag_coord);
#endif
}
