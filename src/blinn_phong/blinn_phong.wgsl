// Blinn-Phong: colour × (ambient + diffuse × N·L) + specular × (N·H)^shininess.
//
// James Blinn, 1977, "Models of Light Reflection for Computer Synthesized Pictures".

#import bevy_pbr::forward_io::Vertex
#import bevy_shaderworks::{
    lights::{Point, Received, add_light, response, rig_lights, sun_direction, table_lights},
    mesh_vertex::{Varyings, place_vertex},
    surface::{SurfaceSample, finish_surface, grazing_share, highlight_for, sample_surface},
    surface_bindings::{BASE_COLOR_SECOND, lit, sample_map},
    view::{safe_normalize, toward_camera},
}

#ifdef SCENE_LIGHTS
#import bevy_shaderworks::{indirect_light, scene_lights::{scene_daylight, scene_lights, sunlight_from}}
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

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> style: BlinnPhong;
@group(#{MATERIAL_BIND_GROUP}) @binding(9) var specular_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(10) var specular_sampler: sampler;

fn highlight_tint(color: vec3<f32>) -> vec3<f32> {
    return mix(vec3(1.0), color, style.specular_tint);
}

#ifdef LIGHT_PER_VERTEX
// Gouraud shading blends the product of a vertex's colour and its light. So the colour is
// multiplied in before blending, and divided out again for the fragment stage to apply.
fn vertex_color(in: Varyings) -> vec3<f32> {
#ifdef VERTEX_COLORS
    return max(in.color.rgb, vec3(1.0e-4));
#else
    return vec3(1.0);
#endif
}

// Diffuse and specular light. Their alphas hold the sun's shares, which await its shadow.
fn light_vertex(vertex: Varyings, side: f32) -> array<vec4<f32>, 2> {
    var point: Point;
    point.position = vertex.world_position;
    point.normal = side * safe_normalize(vertex.world_normal);
    point.toward_eye = toward_camera(point.position);
    let shininess = highlight_for(style.shininess, lit.surface.roughness).shininess;
#ifdef SCENE_LIGHTS
    let light = table_lights(point, shininess);
#else
    let light = rig_lights(point, shininess);
#endif
    let sun = response(point, vertex.toward_sun, shininess);
    let color = vertex_color(vertex);
    return array(vec4(light.diffuse * color, sun.x), vec4(light.specular * highlight_tint(color), sun.y));
}

fn interpolated_light(in: Varyings, surface: SurfaceSample, shininess: f32) -> Received {
#ifdef DOUBLE_SIDED
    let diffuse = max(select(in.back_diffuse, in.diffuse, surface.outside), vec4(0.0));
    let specular = max(select(in.back_specular, in.specular, surface.outside), vec4(0.0));
#else
    let diffuse = max(in.diffuse, vec4(0.0));
    let specular = max(in.specular, vec4(0.0));
#endif
    let color = vertex_color(in);
    var light: Received;
    light.ambient = lit.rig.ambient.rgb * surface.point.openness;
    light.diffuse = diffuse.rgb / color;
    light.specular = specular.rgb / highlight_tint(color);
#ifdef SCENE_LIGHTS
    light.ambient = indirect_light::scene_ambient(surface.point).ambient;
#ifdef NORMAL_TEXTURE
    // Vertices know nothing of a normal map, so it shows in the one light that is per pixel.
    let sun = response(surface.point, in.toward_sun, shininess);
#else
    let sun = vec2(diffuse.a, specular.a);
#endif
    add_light(&light, sunlight_from(surface.point, in.toward_sun, sun.x > 0.0), sun);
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
    var out = place_vertex(in);
#ifdef LIGHT_PER_VERTEX
#ifdef SCENE_LIGHTS
    out.toward_sun = sun_direction();
#endif
#ifdef DOUBLE_SIDED
    let front = light_vertex(out, 1.0);
    let back = light_vertex(out, -1.0);
    out.back_diffuse = back[0];
    out.back_specular = back[1];
#else
    // Only one side is drawn: the outside, unless the transform or the material turns it round.
    var side = bevy_pbr::mesh_functions::sign_determinant_model_3x3m(out.entity.y);
#ifdef FLIP_WINDING
    side = -side;
#endif
    let front = light_vertex(out, side);
#endif
    out.diffuse = front[0];
    out.specular = front[1];
#endif
    return out;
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
    var surface = sample_surface(in, is_front);
    let color = surface.color.rgb;
    var specular = style.specular.rgb * highlight_tint(color);
#ifdef SPECULAR_TEXTURE
    specular *= sample_map(specular_texture, specular_sampler, surface.uvs, BASE_COLOR_SECOND).rgb;
#endif

#ifdef LIGHT_PER_VERTEX
    let highlight = highlight_for(style.shininess, lit.surface.roughness);
    let light = interpolated_light(in, surface, highlight.shininess);
#else
    let highlight = highlight_for(style.shininess, surface.roughness);
#ifdef SCENE_LIGHTS
    let light = scene_lights(surface.point, highlight.shininess, 0.0);
#else
    let light = rig_lights(surface.point, highlight.shininess);
#endif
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
    let mirroring = grazing_share(surface.point);
    matte *= 1.0 - lit.surface.transmission * (1.0 - mirroring);
    surface.clearness *= (1.0 - mirroring) * (1.0 - head_on);
#endif
    let shaded = matte + specular * light.specular + mirrored_light(surface, light, head_on);
    return finish_surface(in, surface, shaded + surface.emissive);
}
