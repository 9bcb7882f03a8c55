// The scene's own lights and shadows, which Bevy binds to the fragment stage only.

#define_import_path bevy_shaderworks::scene_lights

#import bevy_pbr::{
    clustered_forward as clusters,
    mesh_view_bindings::{clustered_lights, lights, view},
    mesh_view_types as types,
    shadows,
}
#import bevy_shaderworks::{
    lights::{Point, Received, add_light, lamp_reach, response, scene_gain},
    view::is_orthographic,
}

#ifdef ENVIRONMENT_MAP
#import bevy_pbr::{environment_map::compute_radiances, lighting::LayerLightingInput}
#endif

// What `StandardMaterial` reflects of ambient light: its environment term at full roughness.
const AMBIENT_SHARE: f32 = 0.4524;

fn view_depth(point: Point) -> f32 {
    return (view.view_from_world * vec4(point.position, 1.0)).z;
}

fn cluster_at(point: Point) -> clusters::ClusterableObjectIndexRanges {
    let index = clusters::view_fragment_cluster_index(point.frag_coord, view_depth(point), is_orthographic());
    return clusters::unpack_clusterable_object_index_ranges(index);
}

fn scene_ambient(point: Point) -> vec3<f32> {
    var light = lights.ambient_color.rgb * AMBIENT_SHARE;
#ifdef ENVIRONMENT_MAP
    var layer: LayerLightingInput;
    layer.N = point.normal;
    layer.R = point.normal;
    var cluster = cluster_at(point);
    light += compute_radiances(layer, &cluster, point.position, false).irradiance;
#endif
    return light * view.exposure;
}

// A directional light's colour where it lands.
fn sunlight(point: Point, index: u32, faces_it: bool) -> vec3<f32> {
    var strength = scene_gain();
    let casts = (lights.directional_lights[index].flags & types::DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) != 0u;
    if casts && point.receives_shadows && faces_it {
        strength *= shadows::fetch_directional_shadow(index, vec4(point.position, 1.0), point.mesh_normal, view_depth(point), point.frag_coord);
    }
    return lights.directional_lights[index].color.rgb * strength;
}

// The same for the light that shines from this direction, if this camera sees one.
fn sunlight_from(point: Point, toward: vec3<f32>, faces_it: bool) -> vec3<f32> {
    var found = 0u;
    var best = 0.0;
    for (var index = 0u; index < lights.n_directional_lights; index++) {
        let agreement = dot(lights.directional_lights[index].direction_to_light, toward);
        found = select(found, index, agreement > best);
        best = max(best, agreement);
    }
    return sunlight(point, found, faces_it) * step(0.9999, best);
}

// Bevy stores x and z of the spot's axis, then the scale and offset of its cone's edge.
fn spot_cone(data: vec4<f32>, flags: u32, toward_light: vec3<f32>) -> f32 {
    let rise = sqrt(saturate(1.0 - dot(data.xy, data.xy)));
    let points_down = (flags & types::POINT_LIGHT_FLAGS_SPOT_LIGHT_Y_NEGATIVE) != 0u;
    let axis = vec3(data.x, select(rise, -rise, points_down), data.y);
    let cone = saturate(data.w - data.z * dot(axis, toward_light));
    return cone * cone;
}

// The last light of a grazing surface fades in, so that its highlight does not end in a line.
fn scene_response(point: Point, toward_light: vec3<f32>, shininess: f32) -> vec2<f32> {
    let shares = response(point, toward_light, shininess);
    return vec2(shares.x, shares.y * saturate(8.0 * shares.x));
}

fn add_lamp(sum: ptr<function, Received>, point: Point, id: u32, is_spot: bool, shininess: f32) {
    let light = &clustered_lights.data[id];
    let color = (*light).color_inverse_square_range;
    let flags = (*light).flags;
    let offset = (*light).position_radius.xyz - point.position;
    let reach = lamp_reach(offset, color.w);
    let toward = reach.xyz;
    let shares = scene_response(point, toward, shininess);
    var strength = reach.w * scene_gain();
    if is_spot {
        strength *= spot_cone((*light).light_custom_data, flags, toward);
    }
    if (flags & types::POINT_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) != 0u && point.receives_shadows && strength * shares.x > 0.0 {
        let position = vec4(point.position, 1.0);
        if is_spot {
            strength *= shadows::fetch_spot_shadow(id, position, point.mesh_normal, (*light).shadow_map_near_z, point.frag_coord);
        } else {
            strength *= shadows::fetch_point_shadow(id, position, point.mesh_normal, point.frag_coord);
        }
    }
    add_light(sum, color.rgb * strength, shares);
}

fn scene_lights(point: Point, shininess: f32) -> Received {
    var sum = Received(scene_ambient(point), vec3(0.0), vec3(0.0));
    for (var index = 0u; index < lights.n_directional_lights; index++) {
        let shares = scene_response(point, lights.directional_lights[index].direction_to_light, shininess);
        add_light(&sum, sunlight(point, index, shares.x > 0.0), shares);
    }
    let cluster = cluster_at(point);
    for (var index = cluster.first_point_light_index_offset; index < cluster.first_spot_light_index_offset; index++) {
        add_lamp(&sum, point, clusters::get_clusterable_object_id(index), false, shininess);
    }
    for (var index = cluster.first_spot_light_index_offset; index < cluster.first_reflection_probe_index_offset; index++) {
        add_lamp(&sum, point, clusters::get_clusterable_object_id(index), true, shininess);
    }
    return sum;
}
