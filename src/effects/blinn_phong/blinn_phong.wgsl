// Blinn-Phong: colour × (ambient + diffuse × N·L) + specular × (N·H)^shininess.
//
// James Blinn, 1977, "Models of Light Reflection for Computer Synthesized Pictures".

#import bevy_pbr::{forward_io::Vertex, mesh_functions::sign_determinant_model_3x3m}
#import bevy_shaderworks::{
    lights::{Point, Received, Shares, add_light, response, rig_lights},
    mesh_vertex::{Varyings, mesh_flags_of, place_vertex},
    surface::{SurfaceSample, finish_surface, grazing_share, highlight_for, receive_light, sample_surface},
    surface_bindings::{BASE_COLOR_SECOND, choose_material, lit, sample_map, style_index, style_sampler, style_texture},
    vertex_lights::{lights_but_the_sun, toward_main_sun},
    view::{safe_normalize, toward_camera},
}

#ifdef SCENE_LIGHTS
#import bevy_shaderworks::{indirect_light, scene_lights::{scene_daylight, sunlight_from}}
#ifdef AREA_LIGHT_LUTS
#import bevy_shaderworks::rect_lights::add_rect_lights
#endif
#endif

// Mirrors `BlinnPhongUniform` in mod.rs.
struct BlinnPhong {
    specular: vec4<f32>,
    ambient: f32,
    diffuse: f32,
    specular_tint: f32,
    shininess: f32,
    reflection: f32,
}

// What a surface mirrors head on, for each unit of `specular`: plastic's 0.2 gives the usual 4 %.
const MIRRORING: f32 = 0.2;

#ifdef BINDLESS
@group(#{MATERIAL_BIND_GROUP}) @binding(10) var<storage> styles: array<BlinnPhong>;
var<private> style: BlinnPhong;
#else
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> style: BlinnPhong;
#endif

fn choose_style(instance: u32) {
#ifdef BINDLESS
    choose_material(instance);
    style = styles[style_index];
#endif
}

fn highlight_tint(color: vec3<f32>) -> vec3<f32> {
    return mix(vec3(1.0), color, style.specular_tint);
}

#ifdef STYLE_VARYINGS
// Gouraud shading blends the product of a vertex's colour and its light. So the colour is
// multiplied in before blending, and divided out again for the fragment stage to apply.
fn vertex_color(in: Varyings) -> vec3<f32> {
#ifdef VERTEX_COLORS
    return max(in.color.rgb, vec3(1.0e-4));
#else
    return vec3(1.0);
#endif
}

// The light on one side of a vertex. The sun's shares are kept apart, to await its shadow.
struct VertexLight {
    diffuse: vec3<f32>,
    specular: vec3<f32>,
    sun: Shares,
}

fn light_vertex(vertex: Varyings, toward_sun: vec3<f32>, side: f32) -> VertexLight {
    var point: Point;
    point.position = vertex.world_position.xyz;
    point.normal = side * safe_normalize(vertex.world_normal);
    point.toward_eye = toward_camera(point.position);
    let shininess = highlight_for(style.shininess, lit.surface.roughness).shininess;
#ifdef SCENE_LIGHTS
    let light = lights_but_the_sun(point, shininess);
#else
    let light = rig_lights(point, shininess);
#endif
    let color = vertex_color(vertex);
    return VertexLight(light.diffuse * color, light.specular * highlight_tint(color), response(point, toward_sun, shininess));
}

fn with_vertex_light(vertex: Varyings) -> Varyings {
    choose_style(vertex.instance_index);
    var out = vertex;
    var toward_sun = vec3(0.0);
#ifdef SCENE_LIGHTS
    toward_sun = toward_main_sun();
#endif
#ifdef DOUBLE_SIDED
    let front = light_vertex(vertex, toward_sun, 1.0);
#ifdef KEEP_NORMALS
    let back = front;
#else
    let back = light_vertex(vertex, toward_sun, -1.0);
#endif
    out.style_d = vec4(back.diffuse, back.sun.diffuse);
    out.style_e = vec4(back.specular, back.sun.specular);
#else
    // Only one side is drawn: the outside, unless the transform or the material turns it round.
    var side = sign_determinant_model_3x3m(mesh_flags_of(vertex));
#ifdef FLIP_WINDING
    side = -side;
#endif
#ifdef KEEP_NORMALS
    side = 1.0;
#endif
    let front = light_vertex(vertex, toward_sun, side);
#endif
    out.style_a = vec4(front.diffuse, front.sun.diffuse);
    out.style_b = vec4(front.specular, front.sun.specular);
    out.style_c = vec4(toward_sun, 0.0);
    return out;
}

// Under MSAA a pixel's centre can lie outside its triangle, where a blend may be negative.
fn unpack_vertex_light(diffuse: vec4<f32>, specular: vec4<f32>) -> VertexLight {
    return VertexLight(max(diffuse.rgb, vec3(0.0)), max(specular.rgb, vec3(0.0)), Shares(max(diffuse.a, 0.0), max(specular.a, 0.0)));
}

fn interpolated_light(in: Varyings, surface: SurfaceSample, shininess: f32) -> Received {
#ifdef DOUBLE_SIDED
    let blended = unpack_vertex_light(select(in.style_d, in.style_a, surface.outside), select(in.style_e, in.style_b, surface.outside));
#else
    let blended = unpack_vertex_light(in.style_a, in.style_b);
#endif
    let toward_sun = in.style_c.xyz;
    let color = vertex_color(in);
    var light: Received;
    light.ambient = lit.rig.ambient.rgb * surface.point.openness;
    light.diffuse = blended.diffuse / color;
    light.specular = blended.specular / highlight_tint(color);
#ifdef SCENE_LIGHTS
    light.ambient = indirect_light::scene_ambient(surface.point).ambient;
#ifdef NORMAL_TEXTURE
    // Vertices know nothing of a normal map, so it shows in the one light that is per pixel.
    let sun = response(surface.point, toward_sun, shininess);
#else
    let sun = blended.sun;
#endif
    add_light(&light, sunlight_from(surface.point, toward_sun, sun.diffuse > 0.0), sun);
#ifdef AREA_LIGHT_LUTS
    add_rect_lights(&light, surface.point, shininess, 1.0e30);
#endif
#ifdef LIGHTMAP
    // Vertices cannot tell which lights are baked in, so the lightmap stands for them all.
    light.diffuse = vec3(0.0);
#endif
#endif
    return light;
}
#endif

@vertex
fn vertex(in: Vertex) -> Varyings {
#ifdef STYLE_VARYINGS
    return with_vertex_light(place_vertex(in));
#else
    return place_vertex(in);
#endif
}

// The light mirrored from all around. With no environment map a metal would be black, so it
// mirrors a plain sky over darker ground.
fn mirrored_light(surface: SurfaceSample, light: Received, head_on: vec3<f32>) -> vec3<f32> {
    let point = surface.point;
    let upward = reflect(-point.toward_eye, point.normal).y;
    let blur = 0.03 + surface.roughness * surface.roughness;
    var sky = light.ambient;
#ifdef SCENE_LIGHTS
    sky += 0.2 * scene_daylight(point).sun * point.openness + 0.15 * light.lamps_nearby;
#endif
    let brightness = mix(0.2 - 0.25 * upward, 1.6 - 0.7 * upward, smoothstep(-blur, blur, upward));
    var mirrored = vec3(0.0);
#ifdef METAL
    mirrored = head_on * sky * (brightness * surface.metallic);
#endif
#ifdef REFLECTS
#ifdef ENVIRONMENT_MAP
    let at_most = max(head_on, vec3(saturate(50.0 * head_on.g) * (1.0 - surface.roughness)));
    let share = mix(head_on, at_most, grazing_share(point));
    mirrored = style.reflection * share * indirect_light::mirrored_environment(point, surface.roughness);
#endif
#endif
    return mirrored;
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    choose_style(in.instance_index);
    var surface = sample_surface(in, is_front);
    let color = surface.color.rgb;
    var specular = style.specular.rgb * highlight_tint(color);
#ifdef STYLE_TEXTURE
    specular *= sample_map(style_texture, style_sampler, surface.uvs, BASE_COLOR_SECOND).rgb;
#endif

#ifdef STYLE_VARYINGS
    let highlight = highlight_for(style.shininess, lit.surface.roughness);
    let light = interpolated_light(in, surface, highlight.shininess);
#else
    let highlight = highlight_for(style.shininess, surface.roughness);
    let light = receive_light(surface.point, highlight.shininess);
#endif

    var matte = color * (style.ambient * light.ambient + style.diffuse * light.diffuse);
    var head_on = saturate(specular * MIRRORING);
    specular *= highlight.strength;
#ifdef METAL
    // Rough metal scatters so widely that it is nearly matte.
    let scattered = 0.6 * surface.roughness * surface.roughness;
    matte *= mix(1.0, scattered, surface.metallic);
    head_on = mix(head_on, color * (1.0 - scattered), surface.metallic);
    specular = mix(specular, color * (highlight.shininess / 8.0 + 1.0) * (1.0 - scattered) * 0.5, surface.metallic);
#endif
#ifdef GLASS
    matte *= 1.0 - surface.dimming;
    surface.clearness *= 1.0 - head_on;
    surface.dimming = 0.0;
#endif
    let shaded = matte + specular * light.specular + mirrored_light(surface, light, head_on);
    return finish_surface(in, surface, shaded + surface.emissive);
}
