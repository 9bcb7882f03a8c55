// The share of a light that its texture lets through, under Bevy's feature `pbr_light_textures`.
//
// Bevy keeps each texture as a clustered decal, and these lay it as Bevy does.

#define_import_path bevy_shaderworks::light_textures

#import bevy_pbr::{lighting::cubemap_uv, mesh_view_bindings as scene}

const NO_TEXTURE: u32 = 0xffffffffu;

fn in_frame_of(decal: u32, position: vec3<f32>) -> vec3<f32> {
    return (scene::clustered_decals.decals[decal].local_from_world * vec4(position, 1.0)).xyz;
}

fn clearness(decal: u32, uv: vec2<f32>) -> f32 {
    let image = scene::clustered_decals.decals[decal].base_color_texture_index;
    return textureSampleLevel(scene::clustered_decal_textures[image], scene::clustered_decal_sampler, uv, 0.0).r;
}

fn through_sun_texture(index: u32, position: vec3<f32>) -> f32 {
    let decal = scene::lights.directional_lights[index].decal_index;
    var share = 1.0;
    if decal != NO_TEXTURE {
        let across = in_frame_of(decal, position).xy * vec2(-1.0, 1.0);
        let is_tiled = scene::clustered_decals.decals[decal].tag != 0u;
        share = clearness(decal, fract(0.5 + 0.5 * across)) * f32(is_tiled || all(abs(across) <= vec2(1.0)));
    }
    return share;
}

fn through_lamp_texture(id: u32, position: vec3<f32>, is_spot: bool) -> f32 {
    let decal = scene::clustered_lights.data[id].decal_index;
    var share = 1.0;
    if decal != NO_TEXTURE {
        let place = in_frame_of(decal, position);
        let spread = min(place.z, -1.0e-6) * scene::clustered_lights.data[id].spot_light_tan_angle;
        let all_round = cubemap_uv(place, scene::clustered_decals.decals[decal].tag);
        share = clearness(decal, select(all_round, 0.5 + vec2(-0.5, 0.5) * place.xy / spread, is_spot));
    }
    return share;
}
