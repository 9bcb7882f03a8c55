// Blinn-Phong: colour × (ambient + diffuse × N·L) + specular × (N·H)^shininess.
//
// James Blinn, 1977, "Models of Light Reflection for Computer Synthesized Pictures".

#import bevy_pbr::forward_io::Vertex
#import bevy_shaderworks::{
    lights::{Point, Received, add_light, response, rig_lights, sun_direction, table_lights},
    mesh_vertex::{Varyings, place_vertex},
    surface::{SurfaceSample, finish_surface, sample_surface},
    surface_bindings::{BASE_COLOR_SECOND, lit, sample_map},
    view::{safe_normalize, toward_camera},
}

#ifdef SCENE_LIGHTS
#import bevy_shaderworks::scene_lights::{scene_ambient, scene_lights, sunlight_from}
#endif

// Mirrors `BlinnPhongUniform` in mod.rs.
struct BlinnPhong {
    specular: vec4<f32>,
    ambient: f32,
    diffuse: f32,
    specular_tint: f32,
    shininess: f32,
}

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
#ifdef SCENE_LIGHTS
    let light = table_lights(point, style.shininess);
#else
    let light = rig_lights(point, style.shininess);
#endif
    let sun = response(point, vertex.toward_sun, style.shininess);
    let color = vertex_color(vertex);
    return array(vec4(light.diffuse * color, sun.x), vec4(light.specular * highlight_tint(color), sun.y));
}

fn interpolated_light(in: Varyings, surface: SurfaceSample) -> Received {
#ifdef DOUBLE_SIDED
    let diffuse = max(select(in.back_diffuse, in.diffuse, surface.outside), vec4(0.0));
    let specular = max(select(in.back_specular, in.specular, surface.outside), vec4(0.0));
#else
    let diffuse = max(in.diffuse, vec4(0.0));
    let specular = max(in.specular, vec4(0.0));
#endif
    let color = vertex_color(in);
    var light = Received(lit.rig.ambient.rgb, diffuse.rgb / color, specular.rgb / highlight_tint(color));
#ifdef SCENE_LIGHTS
    light.ambient = scene_ambient(surface.point);
#ifdef NORMAL_TEXTURE
    // Vertices know nothing of a normal map, so it shows in the one light that is per pixel.
    let sun = response(surface.point, in.toward_sun, style.shininess);
#else
    let sun = vec2(diffuse.a, specular.a);
#endif
    add_light(&light, sunlight_from(surface.point, in.toward_sun, sun.x > 0.0), sun);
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

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let surface = sample_surface(in, is_front);
    var highlight = style.specular.rgb * highlight_tint(surface.color.rgb);
#ifdef SPECULAR_TEXTURE
    highlight *= sample_map(specular_texture, specular_sampler, surface.uvs, BASE_COLOR_SECOND).rgb;
#endif

#ifdef LIGHT_PER_VERTEX
    let light = interpolated_light(in, surface);
#else ifdef SCENE_LIGHTS
    let light = scene_lights(surface.point, style.shininess);
#else
    let light = rig_lights(surface.point, style.shininess);
#endif
    let matte = surface.color.rgb * (style.ambient * light.ambient + style.diffuse * light.diffuse);
    return finish_surface(in, surface, matte + highlight * light.specular + surface.emissive);
}
