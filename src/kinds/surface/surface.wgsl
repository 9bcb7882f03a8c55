// Reads a lit surface at one fragment, and finishes its colour.

#define_import_path bevy_shaderworks::surface

#import bevy_pbr::{
    mesh_types::{MESH_FLAGS_SHADOW_RECEIVER_BIT, MESH_FLAGS_SIGN_DETERMINANT_MODEL_3X3_BIT},
    mesh_view_bindings::view,
}
#import bevy_shaderworks::{
    cover::Cover,
    finish::{ADDED, Fog, finish_with, fog_at},
    holes::hole_alpha,
    lights::{Point, Received, rig_lights},
    mesh_vertex::{Varyings, mean_scale_of, mesh_flags_of, texels_of},
    overlay::{Laid, SMOOTHED, SOLID, Spot, lay, read_overlay},
    phong::schlick,
    surface_bindings as bindings,
    surface_bindings::lit,
    table::texel,
    view::{safe_normalize, ssao_texel, toward_camera},
}

#ifdef VISIBILITY_RANGE_DITHER
#import bevy_pbr::pbr_functions::visibility_range_dither
#import bevy_shaderworks::bare::dither_level
#endif
#ifdef SCENE_LIGHTS
#import bevy_shaderworks::scene_lights::scene_lights
#endif
#ifdef LIGHTMAP
#import bevy_pbr::lightmap::lightmap
#endif
#ifdef SCREEN_SPACE_AMBIENT_OCCLUSION
#import bevy_pbr::{mesh_view_bindings::screen_space_ambient_occlusion_texture, ssao_utils::ssao_multibounce}
#endif
#ifdef PAINTED
#import bevy_shaderworks::surface_paint::painted_color
#endif
#ifdef CLUSTERED_DECALS_ARE_USABLE
#import bevy_shaderworks::decals::{Coat, under_decals}
#endif
#ifdef FORWARD_DECAL
#import bevy_shaderworks::decals::project_decal
#endif
#ifdef GLASS
#import bevy_shaderworks::glass::seen_through
#endif

struct SurfaceSample {
    point: Point,
    color: vec4<f32>,
    // The colour without its texture.
    plain_color: vec3<f32>,
    // What its `Tint` has multiplied both by.
    tint: vec3<f32>,
    // The colour that it has in shade.
    color_in_shade: vec3<f32>,
    emissive: vec3<f32>,
    metallic: f32,
    roughness: f32,
    // Multiplies what is behind glass.
    clearness: vec3<f32>,
    // The share of a style's colour that makes room for that. One that keeps its glints on glass
    // dims itself, and sets this to 0.
    dimming: f32,
    thickness: f32,
    fog: Fog,
    // A flash or a burning edge, which covers the finished colour by its alpha.
    flash: vec4<f32>,
    // From 0 to 1: how far it is on that edge.
    burning: f32,
    // All that its `Tint`, `Flash` and `Fade` do.
    laid: Laid,
    uvs: vec4<f32>,
    // Whether the camera sees the side that the mesh's normals point out of.
    outside: bool,
}

#ifdef NORMAL_UV_B
const NORMAL_SECOND: bool = true;
#else
const NORMAL_SECOND: bool = false;
#endif
#ifdef EMISSIVE_UV_B
const EMISSIVE_SECOND: bool = true;
#else
const EMISSIVE_SECOND: bool = false;
#endif
#ifdef ROUGHNESS_UV_B
const ROUGHNESS_SECOND: bool = true;
#else
const ROUGHNESS_SECOND: bool = false;
#endif
#ifdef OCCLUSION_UV_B
const OCCLUSION_SECOND: bool = true;
#else
const OCCLUSION_SECOND: bool = false;
#endif

// At this roughness and reflectance, a highlight is as its style sets it.
const USUAL: f32 = 0.5;

struct Highlight {
    shininess: f32,
    // Multiplies a non-metal's highlight.
    strength: f32,
}

// A Blinn exponent goes as roughness to the power -4 (Walter et al., 2007), and a highlight that
// reflects the same light peaks at exponent + 8 (Akenine-Möller et al., Real-Time Rendering).
fn highlight_for(usual_shininess: f32, roughness: f32) -> Highlight {
#ifdef ROUGHNESS
    let smoothness = USUAL * USUAL / max(roughness * roughness, 0.04);
    let shininess = usual_shininess * smoothness * smoothness;
    let reflectance = lit.surface.reflectance / USUAL;
    return Highlight(shininess, reflectance * reflectance * (shininess + 8.0) / (usual_shininess + 8.0));
#else
    return Highlight(usual_shininess, 1.0);
#endif
}

fn grazing_share(point: Point) -> f32 {
    return schlick(point.normal, point.toward_eye);
}

// `receive_light`, where under LAMP_CEILING no lamp gives more luminance than `ceiling`.
fn receive_light_within(point: Point, shininess: f32, ceiling: f32) -> Received {
#ifdef SCENE_LIGHTS
    return scene_lights(point, shininess, ceiling);
#else
    return rig_lights(point, shininess);
#endif
}

// The scene's lights with their shadows, or the rig's, as the style's `lighting` says.
fn receive_light(point: Point, shininess: f32) -> Received {
    return receive_light_within(point, shininess, 1.0e30);
}

fn ambient_openness(in: Varyings, uvs: vec4<f32>, color: vec3<f32>) -> vec3<f32> {
    var share = vec3(1.0);
#ifdef OCCLUSION_TEXTURE
    share *= bindings::occlusion_map(uvs, OCCLUSION_SECOND);
#endif
#ifdef SCREEN_SPACE_AMBIENT_OCCLUSION
#ifdef SCENE_LIGHTS
    share = min(share, ssao_multibounce(textureLoad(screen_space_ambient_occlusion_texture, ssao_texel(in.position.xy), 0).r, color));
#endif
#endif
    return share;
}

fn face_normal(world_position: vec3<f32>, toward_eye: vec3<f32>) -> vec3<f32> {
    let normal = cross(safe_normalize(dpdy(world_position)), safe_normalize(dpdx(world_position)));
    return safe_normalize(faceForward(normal, -toward_eye, normal));
}

// The MikkTSpace convention: the interpolated frame is used as it is, not normalised.
fn mapped_normal(normal: vec3<f32>, tangent: vec4<f32>, uvs: vec4<f32>) -> vec3<f32> {
    let stored = bindings::sample_map(bindings::normal_texture, bindings::normal_sampler, uvs, NORMAL_SECOND).rgb;
    var bump = stored * 2.0 - 1.0;
    // Two-channel formats leave z to be worked out.
    bump.z = select(bump.z, sqrt(saturate(1.0 - dot(bump.xy, bump.xy))), stored.b == 0.0);
    let bitangent = tangent.w * lit.surface.normal_y_sign * cross(normal, tangent.xyz);
    return select(normal, bump.x * tangent.xyz + bump.y * bitangent + bump.z * normal, bindings::has_channel(NORMAL_SECOND));
}

// What the material's `Shade` says.
fn direct_shade(surface: ptr<function, SurfaceSample>) {
#ifdef SHADE_TEXTURE
    (*surface).color_in_shade = bindings::shade_map((*surface).uvs) * (*surface).tint;
#else
    (*surface).color_in_shade = (*surface).color.rgb;
#endif
#ifdef SHADE_SHIFT
    (*surface).point.shift = lit.shade.shift;
#endif
#ifdef SHIFT_MAP
    (*surface).point.shift += bindings::shift_map((*surface).uvs);
#endif
#ifdef SMOOTH_FORM
    // Nearly a column, so that the edge of shade runs down a face, and the height of its centre matters little.
    let outward = ((*surface).point.position - texel(lit.shade.followed + 1u).xyz) * vec3(1.0, 0.2, 1.0);
    (*surface).point.normal = safe_normalize(mix((*surface).point.normal, safe_normalize(outward), lit.shade.form_share));
    (*surface).point.clearance = 2.0 * length(outward) * lit.shade.form_share;
#endif
}

fn overlay_on(in: Varyings) -> Laid {
    var spot = Spot(in.world_position.xyz, vec3(in.position.xy, 1.0), vec4(0.0), vec3(0.0));
#ifdef SURFACE_POSE
    spot.rest = vec4(in.surface_pose.xyz * in.surface_pose.w, 1.0);
#endif
#ifdef VERTEX_UVS_A
    spot.uv = vec3(in.uv, 1.0);
#endif
#ifdef PAINTED
    // The mesh's texel is that of a flat effect.
    let overlay = read_overlay(u32(texel(texels_of(in)).z), spot);
#else ifdef OWN_RECORD
    let overlay = read_overlay(in.texels_and_flags.z, spot);
#else
    let overlay = read_overlay(texels_of(in), spot);
#endif
#ifdef KEEPS_ALPHA
    return lay(overlay, SMOOTHED);
#else
    return lay(overlay, SOLID);
#endif
}

fn sample_surface(given: Varyings, is_front: bool) -> SurfaceSample {
    var in = given;
    bindings::choose_material(in.instance_index);
    var out: SurfaceSample;
    out.laid = overlay_on(in);
    out.tint = out.laid.tint;
    out.flash = out.laid.cover.color;
    out.burning = out.laid.burning;
    var most_alpha = 1.0;
#ifdef FORWARD_DECAL
    most_alpha = project_decal(&in);
#endif
#ifdef VERTEX_UVS_A
    out.uvs = vec4(in.uv, out.uvs.zw);
#endif
#ifdef VERTEX_UVS_B
    out.uvs = vec4(out.uvs.xy, in.uv_b);
#endif

    var color = lit.surface.base_color * vec4(out.tint, 1.0);
#ifdef PAINTED
    let paint = painted_color(in);
    color *= vec4(saturate(paint), 1.0);
#else
#ifdef VERTEX_COLORS
    color *= in.color;
#endif
#endif
    out.plain_color = color.rgb;
    out.color = color * bindings::base_color_map(out.uvs);
#ifdef FORWARD_DECAL
#ifndef KEEPS_ALPHA
    out.color.a = 1.0;
#endif
    out.color.a = min(out.color.a, most_alpha);
#endif

#ifdef EMISSIVE
    out.emissive = lit.surface.emissive.rgb * mix(1.0, view.exposure, lit.surface.emissive.a);
#ifdef PAINTED
    out.emissive *= paint * out.tint;
#endif
#ifdef EMISSIVE_TEXTURE
    out.emissive *= bindings::sample_map(bindings::emissive_texture, bindings::emissive_sampler, out.uvs, EMISSIVE_SECOND).rgb;
#endif
#endif

    var finish_map = vec4(1.0);
#ifdef ROUGHNESS_TEXTURE
    finish_map = bindings::sample_map(bindings::roughness_texture, bindings::roughness_sampler, out.uvs, ROUGHNESS_SECOND);
#ifdef BEVY_0_20
    // A map of two channels has roughness in red and metal in green.
    finish_map = select(finish_map, finish_map.rrga, lit.roughness_channels == 2u);
#endif
#endif
    out.roughness = lit.surface.roughness * finish_map.g;
#ifdef METAL
    out.metallic = lit.surface.metallic * finish_map.b;
#endif
    out.fog = fog_at(in.position, in.world_position.xyz);
    out.point.openness = ambient_openness(in, out.uvs, out.color.rgb);
#ifdef LIGHTMAP
    out.point.baked = lightmap(out.uvs.zw, lit.surface.lightmap_exposure, in.instance_index);
#endif

    // A mirroring transform, or a mirror's camera, turns the winding round.
    let mirrored = (mesh_flags_of(in) & MESH_FLAGS_SIGN_DETERMINANT_MODEL_3X3_BIT) == 0u;
#ifdef MIRRORED_VIEW
    out.outside = is_front == mirrored;
#else
    out.outside = is_front != mirrored;
#endif

    out.point.frag_coord = in.position.xy;
    out.point.position = in.world_position.xyz;
    out.point.toward_eye = toward_camera(in.world_position.xyz);
    out.point.receives_shadows = (mesh_flags_of(in) & MESH_FLAGS_SHADOW_RECEIVER_BIT) != 0u;
#ifdef KEEP_NORMALS
    let side = 1.0;
#else
    let side = select(-1.0, 1.0, out.outside);
#endif
#ifdef VERTEX_NORMALS
    out.point.mesh_normal = side * safe_normalize(in.world_normal);
#else
    out.point.mesh_normal = face_normal(in.world_position.xyz, out.point.toward_eye);
#endif
    out.point.normal = out.point.mesh_normal;

#ifdef FLAT_SHADING
    out.point.normal = face_normal(in.world_position.xyz, out.point.toward_eye);
#else ifdef NORMAL_TEXTURE
#ifdef VERTEX_NORMALS
#ifdef VERTEX_TANGENTS
    out.point.normal = side * safe_normalize(mapped_normal(in.world_normal, in.world_tangent, out.uvs));
#endif
#endif
#endif
#ifdef CLUSTERED_DECALS_ARE_USABLE
    let coat = under_decals(out.point, Coat(out.color, out.emissive, out.point.normal, out.metallic, out.roughness));
    out.color = coat.color;
    out.emissive = coat.emissive;
    out.point.normal = coat.normal;
    out.metallic = coat.metallic;
    out.roughness = coat.roughness;
#endif
    direct_shade(&out);
#ifdef GLASS
    out.dimming = lit.surface.transmission * (1.0 - out.metallic) * (1.0 - grazing_share(out.point));
    out.clearness = out.color.rgb * out.dimming;
    out.thickness = lit.surface.thickness * mean_scale_of(in);
#endif
    return out;
}

// Discards come last, after every derivative has been taken.
fn finish_surface(in: Varyings, surface: SurfaceSample, shaded: vec3<f32>) -> vec4<f32> {
    var alpha = 1.0;
#ifdef KEEPS_ALPHA
    alpha = saturate(surface.color.a);
#else ifdef FORWARD_DECAL
    alpha = surface.color.a;
#endif
#ifdef MAY_DISCARD
    alpha = 1.0;
    if surface.color.a < lit.surface.alpha_cutoff {
        discard;
    }
#endif
#ifdef VISIBILITY_RANGE_DITHER
    visibility_range_dither(in.position, dither_level(in.visibility_range_dither));
#endif
#ifdef UNLIT
    var color = surface.color.rgb;
#else ifdef BARE_COLOR
    var color = surface.color.rgb;
#else
    var color = shaded * (1.0 - surface.dimming);
#endif
    var cover = surface.flash;
#ifdef FADES
    if surface.laid.opacity <= 0.0 {
        discard;
    }
#ifdef KEEPS_ALPHA
    alpha *= surface.laid.opacity;
#else
    alpha = hole_alpha(surface.laid.is_beside_hole);
#endif
#endif
#ifdef ALREADY_PREMULTIPLIED
    color *= surface.laid.opacity;
    cover = vec4(cover.rgb * alpha, cover.a);
#endif
    let front = finish_with(vec4(color, alpha), Cover(cover, surface.laid.cover.is_tonemapped_later), ADDED, surface.fog, in.position);
#ifdef GLASS
    let behind = seen_through(surface.point, surface.thickness, lit.surface.ior, surface.roughness);
    return vec4(front.rgb + behind * surface.clearness * surface.fog.clear * (1.0 - cover.a), front.a);
#else
    return front;
#endif
}
