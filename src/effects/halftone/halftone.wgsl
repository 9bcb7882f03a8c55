// Halftone: a lit colour, perhaps printed in inks, under layers of dots.

#import bevy_shaderworks::{
    bands::{banded, eased_steps, stepped},
    color::luminance,
    dot_anchor::dot_place,
    dot_layers::{layer_tones, under_layers},
    dot_screen::DotPlace,
    figures::{SKIN_SHADE, flatter, skin_share},
    halftone_style::{own, styles},
    inks::aglow,
    lights::{MATTE, Received, rig_daylight},
    mesh_vertex::Varyings,
    page_sky::{dotted_sky, page_sky, place_of_sky, smooth_sky},
    shine,
    surface::{SurfaceSample, finish_surface, grazing_share, highlight_for, receive_light, receive_light_within, sample_surface},
    surface_bindings::{base_color_map, lit},
    table::{scale_factor, view_wants_exact_colors},
    toning::{BRIGHTEST_LAMP, against_key, key_for, setting_at, toned_color, toned_light},
}

#ifdef SCENE_LIGHTS
#import bevy_shaderworks::scene_lights::scene_daylight
#endif
#ifdef INKS
#import bevy_shaderworks::inks::{CYAN_SLIP, MAGENTA_SLIP, Proofs, YELLOW_SLIP, kept_as_tone, print_tones, tones_of}
#endif

// The surface's colour is `color × illumination`, and `light` is what drives the layers.
struct Shaded {
    color: vec3<f32>,
    illumination: vec3<f32>,
    light: Received,
    // From 0 to 1: whether its light is on its way from one tone to another, as at dusk.
    unsettled: f32,
}

#ifdef UNLIT
fn shade(surface: SurfaceSample, shininess: f32) -> Shaded {
    var light: Received;
    return Shaded(surface.color.rgb, vec3(1.0), light, 0.0);
}
#else ifdef TONING
fn shade(surface: SurfaceSample, shininess: f32) -> Shaded {
    var point = surface.point;
    let skin = skin_share(surface);
    flatter(&point, skin);
#ifdef SCENE_LIGHTS
    let setting = setting_at(styles[own()].tones.key_lux, 0.0, scene_daylight(point), point.position);
#else
    let setting = setting_at(styles[own()].tones.key_lux, styles[own()].tones.rig_exposure, rig_daylight(), point.position);
#endif
    let light = receive_light_within(point, shininess, BRIGHTEST_LAMP / setting.lamps);
    let key = key_for(setting);
    let judged = against_key(light, key);
    let lamps = luminance(judged.lamps) / styles[own()].tones.full_light;
    let daylight = max(luminance(judged.ambient + judged.diffuse - judged.lamps), 0.0) / styles[own()].tones.full_light;
    var glaring = luminance(judged.lamps) / BRIGHTEST_LAMP * 0.8;
    var unsettled = 4.0 * key.day * (1.0 - key.day);
#ifdef BANDS
    // Stepped apart, so that a shadow's edge is crisp even while its ground is between two bands.
    let unshadowed = saturate(daylight + judged.sun_in_shadow / styles[own()].tones.full_light);
    let facing = eased_steps(unshadowed * styles[own()].bands);
    let reached = eased_steps(saturate((daylight + 1.0e-4) / (unshadowed + 1.0e-4)) * styles[own()].bands);
    let by_day = facing.x * reached.x / (styles[own()].bands * styles[own()].bands);
    let share = mix(by_day, 1.0, saturate(stepped(lamps * styles[own()].bands, lamps) / styles[own()].bands));
    glaring = stepped(glaring, lamps);
    unsettled = max(unsettled, facing.y);
#else
    let share = saturate(daylight + lamps);
#endif
    let moonlit = smoothstep(0.25, 0.4, luminance(light.diffuse - light.lamps) / max(key.daylight.sun, 1.0e-9));
#ifdef SHADE_COLOR
    let own_shade = lit.shade.color.rgb / max(styles[own()].tones.shade_color, vec3(0.02));
#else
    let own_shade = mix(vec3(1.0), max(SKIN_SHADE / max(styles[own()].tones.shade_color, vec3(0.02)), vec3(1.0)), skin * key.day * (1.0 - key.zone.a));
#endif
    let illumination = toned_light(styles[own()].tones, key, light, judged, share, moonlit, saturate(glaring), own_shade);
    return Shaded(toned_color(styles[own()].tones, mix(surface.color_in_shade, surface.color.rgb, share)), illumination, judged, smoothstep(0.0, 0.4, unsettled));
}
#else
fn shade(surface: SurfaceSample, shininess: f32) -> Shaded {
    let light = receive_light(surface.point, shininess);
    var direct = light.diffuse;
#ifndef SCENE_LIGHTS
    direct += styles[own()].sheen * light.specular;
#endif
#ifdef BANDS
    direct = banded(direct, light.lamps, styles[own()].bands);
#endif
    return Shaded(surface.color.rgb, light.ambient + direct, light, 0.0);
}
#endif

#ifdef MISREGISTERED
fn textured(surface: SurfaceSample, uvs: vec4<f32>) -> vec3<f32> {
    var color = surface.plain_color * base_color_map(uvs).rgb;
#ifdef TONING
#ifndef UNLIT
    color = toned_color(styles[own()].tones, color);
#endif
#endif
    return color;
}

// What a plate sees from `slip` pixels away: the texture there, or paper past a curved outline.
fn slipped_proof(surface: SurfaceSample, proof: vec3<f32>, illumination: vec3<f32>, slip: vec2<f32>) -> vec3<f32> {
    var color = proof;
#ifdef BASE_COLOR_TEXTURE
    let uvs = surface.uvs + dpdx(surface.uvs) * slip.x + dpdy(surface.uvs) * slip.y;
    color = max(color + illumination * (textured(surface, uvs) - textured(surface, surface.uvs)), vec3(0.0));
#endif
    // The square of N·V falls evenly to zero at an outline.
    let facing = dot(surface.point.mesh_normal, surface.point.toward_eye);
    let depth = facing * facing;
    return select(color, vec3(1.0e4), depth + dpdx(depth) * slip.x + dpdy(depth) * slip.y < 0.0);
}
#endif

#ifdef INKS
fn printed(surface: SurfaceSample, lit_color: vec3<f32>, illumination: vec3<f32>, place: DotPlace, unsettled: f32) -> vec3<f32> {
    let cover = surface.flash;
    let tinted = kept_as_tone(styles[own()].press, lit_color, surface.tint, 1.0);
    var color = kept_as_tone(styles[own()].press, mix(tinted, cover.rgb, cover.a), cover.rgb, cover.a);
#ifndef CMYK
    // Embers would be as white as the holes beside them, so they are charred.
    color *= 1.0 - surface.burning;
#endif
    var proofs = Proofs(color, color, color, color);
#ifdef MISREGISTERED
    let slip = styles[own()].press.misregistration * place.pixel_ratio;
    proofs.cyan = slipped_proof(surface, color, illumination * (1.0 - cover.a), slip * CYAN_SLIP);
    proofs.magenta = slipped_proof(surface, color, illumination * (1.0 - cover.a), slip * MAGENTA_SLIP);
    proofs.yellow = slipped_proof(surface, color, illumination * (1.0 - cover.a), slip * YELLOW_SLIP);
#endif
    return print_tones(styles[own()].press, place, surface.point.frag_coord, tones_of(styles[own()].press, proofs, unsettled), styles[own()].press.paper.rgb);
}
#endif

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    var surface = sample_surface(in, is_front);
    let point = surface.point;
    // A drawn highlight is never a pinpoint, nor a wash.
    let highlight = highlight_for(styles[own()].shininess, 0.2 + 0.6 * surface.roughness);
    var gloss = 1.0;
#ifdef TONING
    // A highlight that spreads over a whole floor or wall hides its colour.
    gloss = mix(shine::roundness(point), 1.0, max(surface.metallic, 1.0 - smoothstep(0.3, 0.5, surface.roughness)));
#endif
    let shaded = shade(surface, select(MATTE, highlight.shininess, gloss > 0.0));
    var light = shaded.light;
    light.specular *= min(highlight.strength, 4.0) * gloss;

    var illumination = shaded.illumination;
#ifdef FLATTEN
    illumination = mix(illumination, vec3(1.0), styles[own()].flatten);
#endif
#ifdef UNLIT
    surface.emissive = vec3(0.0);
#else ifdef METAL
    illumination *= mix(1.0, shine::metal_bands(point, surface.roughness), surface.metallic);
#endif
    var glow = surface.emissive;
#ifdef TONING
#ifdef EMISSIVE
    glow = shine::glowing(point, glow);
#ifdef INKS
#ifndef CMYK
    // With one ink, only bare paper glows.
    glow = vec3(max(max(glow.r, glow.g), glow.b));
#endif
#endif
#endif
#endif
#ifdef RIM
    var rim = styles[own()].rim * shine::rim_share(point, styles[own()].rim_width) * saturate(2.0 * luminance(light.ambient + light.diffuse));
#ifdef TONING
    // The bevels of paving are curved and graze the view too.
    rim *= 1.0 - smoothstep(0.45, 0.7, point.mesh_normal.y);
    rim *= 1.0 - skin_share(surface);
    // White alone would wash a strong colour out.
    rim *= 0.4 + 1.5 * shaded.color;
#endif
    glow += rim;
#endif
#ifdef CRISP_HIGHLIGHT
    let spot = shine::spot_share(point, shaded.light.specular, surface.roughness) * styles[own()].highlight.a * (1.0 - skin_share(surface));
    glow += spot * styles[own()].highlight.rgb * (0.35 + shaded.color);
#endif
    var glint = 0.0;
#ifdef ROUGHNESS
    glint = shine::glint_share(light.specular, surface.roughness);
    glow += glint * mix(vec3(1.0), 0.6 + 0.4 * shaded.color, surface.metallic);
#endif

#ifdef GLASS
    // Lines are drawn before glass, so it inks its own outline.
    let outline = saturate(3.0 * scale_factor() - shine::pixels_to_outline(point)) * shine::roundness(point);
    let streaks = mix(0.4 * shine::pane_streaks(point), 0.6 * shine::crescents(point), shine::roundness(point));
    let milkiness = 0.1 + 0.3 * surface.roughness * surface.roughness + 1.5 * grazing_share(point) + streaks;
    var solidity = saturate(max(milkiness + luminance(glow), outline));
#ifdef INKS
    // What is behind is printed already. Bending it would give moiré, and tinting or veiling it
    // would add a colour that no ink has.
    solidity = smoothstep(0.3, 0.4, solidity);
    surface.thickness = 0.0;
    surface.roughness = 0.0;
    let tint = vec3(sqrt(saturate(luminance(shaded.color))));
#else
    let tint = shaded.color;
#endif
    let clear = lit.surface.transmission * (1.0 - surface.metallic) * (1.0 - solidity);
    surface.clearness = clear * tint;
    surface.dimming = 0.0;
    illumination = mix(illumination, sqrt(illumination), min(2.0 * streaks, 1.0));
    illumination *= 1.0 - 0.99 * outline;
    glow *= 1.0 - outline;
#endif

    // On a page, fog is printed with the rest instead of being laid over it.
    var unfogged = 1.0;
    var haze = vec3(0.0);
#ifdef DISTANCE_FOG
#ifndef ADDITIVE
    if view_wants_exact_colors() {
        unfogged = luminance(surface.fog.clear);
        let fog_color = surface.fog.haze / max(1.0 - unfogged, 1.0e-4);
#ifdef INKS
        let sky = smooth_sky(fog_color, in.position.xy);
#else
        // The sky's dots are too large to lie over anything that can still be seen.
        let sky = mix(dotted_sky(fog_color, in.position.xy), smooth_sky(fog_color, in.position.xy), saturate(2.0 * unfogged));
#endif
        haze = sky * (1.0 - unfogged);
        surface.flash.a *= unfogged;
        surface.fog.clear = vec3(1.0);
        surface.fog.haze = vec3(0.0);
    }
#endif
#endif
    illumination *= unfogged;
    glow = glow * unfogged + haze;
    var color = shaded.color * illumination + glow;

    var tones = vec4(0.0);
#ifndef UNLIT
    // What glows is not in shade.
    light.ambient += surface.emissive + glint;
#ifdef GLASS
    light.ambient += streaks;
#endif
    tones = layer_tones(point.normal, light);
#endif
#ifdef INKS
    var place = dot_place(in, point, true);
#else
    var place = dot_place(in, point, any(tones > vec4(0.0)));
#endif
#ifdef DISTANCE_FOG
#ifdef INKS
    // Or its own dots would give it away, however thick the fog.
    if unfogged < 0.3 {
        place = place_of_sky(in.position.xy);
    }
#endif
#endif
    var radiance = surface.emissive * unfogged;
    var marks = unfogged;
#ifdef TONING
    marks *= 1.0 - skin_share(surface);
#endif
#ifdef INKS
#ifndef SPOT_INK
    let proof = printed(surface, color, illumination, place, shaded.unsettled * unfogged);
    var is_printed = true;
#ifdef KEEPS_ALPHA
    // Blending would turn dots to grey, so a page prints it afterwards.
    is_printed = !page_sky().has_inks;
    marks *= f32(is_printed);
#endif
    color = select(color, proof, is_printed);
    if is_printed {
        radiance = max(radiance, surface.flash.rgb * surface.flash.a);
        marks *= 1.0 - surface.flash.a;
        surface.flash.a = 0.0;
    }
#endif
#endif
#ifdef TONING
#ifndef TONEMAP_IN_SHADER
#ifndef UNLIT
    // Nothing printed is brighter than paper, unless it glows: an HDR camera's bloom needs that.
    color = aglow(min(color, vec3(1.0)), max(max(radiance.r, radiance.g), radiance.b));
#endif
#endif
#endif

#ifdef FIRST_LAYER
    color = under_layers(color, place, tones * marks);
#endif
#ifdef GLASS
    color *= 1.0 - clear;
#endif
#ifdef UNLIT
#ifndef BARE_COLOR
    // That is all that is kept of an unlit surface.
    surface.color = vec4(color, surface.color.a);
#endif
#endif
    return finish_surface(in, surface, color);
}
