// The scene's light that comes from no lamp or sun: ambient, environment maps and baked light.

#define_import_path bevy_shaderworks::indirect_light

#import bevy_pbr::{clustered_forward as clusters, mesh_view_bindings::{lights, view}, mesh_view_types as types}
#import bevy_shaderworks::{lights::{Point, Received}, view::is_orthographic}

#ifdef ENVIRONMENT_MAP
#import bevy_pbr::{environment_map::{EnvironmentMapRadiances, compute_radiances}, lighting::LayerLightingInput}
#endif
#ifdef IRRADIANCE_VOLUME
#import bevy_pbr::irradiance_volume::irradiance_volume_light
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

#ifdef ENVIRONMENT_MAP
fn environment(point: Point, normal: vec3<f32>, roughness: f32) -> EnvironmentMapRadiances {
    var layer: LayerLightingInput;
    layer.N = normal;
    layer.R = reflect(-point.toward_eye, normal);
    layer.perceptual_roughness = roughness;
    layer.roughness = roughness * roughness;
    var cluster = cluster_at(point);
    return compute_radiances(layer, &cluster, point.position, false);
}
#endif

// Unoccluded light on a surface with this normal. As in Bevy, baked light replaces an environment
// map's, which is taken to be in it already.
fn sky_light(point: Point, normal: vec3<f32>) -> vec3<f32> {
    var light = lights.ambient_color.rgb * AMBIENT_SHARE;
#ifdef LIGHTMAP
#ifdef BEVY_0_20
    light *= f32((lights.ambient_light_flags & types::AMBIENT_LIGHT_FLAGS_AFFECTS_LIGHTMAPPED_MESHES_BIT) != 0u);
#else
    light *= f32(lights.ambient_light_affects_lightmapped_meshes != 0u);
#endif
#else
#ifndef IRRADIANCE_VOLUME
#ifdef ENVIRONMENT_MAP
    light += environment(point, normal, 1.0).irradiance;
#endif
#endif
#endif
    return light * view.exposure;
}

fn scene_ambient(point: Point) -> Received {
    var light: Received;
#ifdef LIGHTMAP
    light.baked = point.baked * view.exposure;
#else ifdef IRRADIANCE_VOLUME
    var cluster = cluster_at(point);
    light.baked = irradiance_volume_light(point.position, point.normal, &cluster) * point.openness * view.exposure;
#endif
    light.ambient = sky_light(point, point.normal) * point.openness + light.baked;
    return light;
}

#ifdef ENVIRONMENT_MAP
fn mirrored_environment(point: Point, roughness: f32) -> vec3<f32> {
    return environment(point, point.normal, roughness).radiance * point.openness * view.exposure;
}
#endif
