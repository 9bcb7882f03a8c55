// The scene's rectangular lights, which Bevy has under its feature `area_light_luts`. They cast no shadows.

#define_import_path bevy_shaderworks::rect_lights

#import bevy_pbr::{
    clustered_forward as clusters,
    lighting,
    mesh_view_bindings::{lights, view},
    mesh_view_types::RectLight,
}
#import bevy_shaderworks::{
    color::luminance,
    indirect_light::cluster_at,
    lights::{Point, Received, Shares, add_light, response},
    view::safe_normalize,
}

fn add_rect_light(sum: ptr<function, Received>, point: Point, light: RectLight, shininess: f32, ceiling: f32) {
    let offset = light.position - point.position;
    if dot(cross(light.right, light.up), offset) > 0.0 {
        let across = 0.5 * light.width * light.right;
        let along = 0.5 * light.height * light.up;
        let middle = light.position;
        let corners = array(middle + across - along, middle - across - along, middle - across + along, middle + across + along);
        // The share of a matte surface's sky that it fills. Any way but the normal serves for the view.
        let aside = select(vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), abs(point.normal.x) > 0.7);
        let matte = mat3x3(vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), vec3(0.0, 0.0, 1.0));
        let share = max(lighting::ltc_integrate_quad(point.normal, aside, point.position, matte, corners), 0.0);
        let in_range = lighting::getRangeFalloff(dot(offset, offset), 1.0 / max(light.range * light.range, 1.0e-4));
        let color = light.color.rgb * min(share * in_range * view.exposure, ceiling / max(luminance(light.color.rgb), 1.0e-9));

        // The highlight is that of its point nearest to the mirrored line of sight.
        let miss = reflect(-point.toward_eye, point.normal) * length(offset) - offset;
        let shift = clamp(vec2(dot(miss, light.right) / light.width, dot(miss, light.up) / light.height), vec2(-0.5), vec2(0.5));
        let brightest = safe_normalize(offset + 2.0 * (shift.x * across + shift.y * along));
        add_light(sum, color, Shares(1.0, response(point, brightest, shininess).specular));
        (*sum).lamps += color;
        (*sum).lamps_nearby += color;
    }
}

fn add_unclustered(sum: ptr<function, Received>, point: Point, shininess: f32, ceiling: f32) {
    for (var index = 0u; index < lights.n_rect_lights; index++) {
        add_rect_light(sum, point, lights.rect_lights[index], shininess, ceiling);
    }
}

fn add_rect_lights(sum: ptr<function, Received>, point: Point, shininess: f32, ceiling: f32) {
#ifdef BEVY_0_20
#ifdef AVAILABLE_STORAGE_BUFFER_BINDINGS__GE_3
    let cluster = cluster_at(point);
    for (var index = cluster.first_rect_light_index_offset; index < cluster.first_reflection_probe_index_offset; index++) {
        add_rect_light(sum, point, lighting::unpack_clustered_rect_light(clusters::get_clusterable_object_id(index)), shininess, ceiling);
    }
#else
    add_unclustered(sum, point, shininess, ceiling);
#endif
#else
    add_unclustered(sum, point, shininess, ceiling);
#endif
}
