// Bevy's two kinds of decal, through its own functions.

#define_import_path bevy_shaderworks::decals

#import bevy_shaderworks::{lights::Point, mesh_vertex::Varyings}

#ifdef CLUSTERED_DECALS_ARE_USABLE
#import bevy_pbr::{decal::clustered::apply_decals, pbr_types::PbrInput}
#endif
#ifdef FORWARD_DECAL
#import bevy_pbr::{decal::forward::get_forward_decal_info, forward_io::VertexOutput}
#endif

// What a clustered decal can change.
struct Coat {
    color: vec4<f32>,
    emissive: vec3<f32>,
    normal: vec3<f32>,
    metallic: f32,
    roughness: f32,
}

#ifdef CLUSTERED_DECALS_ARE_USABLE
fn under_decals(point: Point, coat: Coat) -> Coat {
    var pbr: PbrInput;
    pbr.world_position = vec4(point.position, 1.0);
    pbr.frag_coord = vec4(point.frag_coord, 0.0, 1.0);
    pbr.N = coat.normal;
    pbr.material.base_color = coat.color;
    pbr.material.emissive = vec4(coat.emissive, 0.0);
    pbr.material.metallic = coat.metallic;
    pbr.material.perceptual_roughness = coat.roughness;
    apply_decals(&pbr);
    return Coat(pbr.material.base_color, pbr.material.emissive.rgb, pbr.N, pbr.material.metallic, pbr.material.perceptual_roughness);
}
#endif

// Moves a forward decal's fragment onto what is behind it, and returns the most alpha that it may have there.
fn project_decal(in: ptr<function, Varyings>) -> f32 {
#ifdef FORWARD_DECAL
    var quad: VertexOutput;
    quad.position = (*in).position;
    quad.world_position = (*in).world_position;
    quad.world_normal = (*in).world_normal;
    quad.world_tangent = (*in).world_tangent;
    quad.uv = (*in).uv;
    quad.instance_index = (*in).instance_index;
    let landing = get_forward_decal_info(quad);
    (*in).world_position = landing.world_position;
    (*in).uv = landing.uv;
    return landing.alpha;
#else
    return 1.0;
#endif
}
