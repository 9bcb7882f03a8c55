// The points of a line's path, from the table or from a formula. It mirrors path/formula.rs.

#define_import_path bevy_shaderworks::course

#import bevy_render::maths::PI
#import bevy_shaderworks::table::texel

const FORMULA_SEGMENTS: u32 = 32u;
// In `goal.w`, where a great circle has its angle.
const PARABOLA: f32 = -1.0;
const SAMPLED: f32 = -2.0;

struct Course {
    // With its rise in `w`. For a sampled one, the address of its points and their count.
    start: vec4<f32>,
    // A great circle's points a quarter turn on from the start.
    goal: vec4<f32>,
    pacing: vec4<f32>,
}

fn read_course(address: u32) -> Course {
    return Course(texel(address), texel(address + 1u), texel(address + 2u));
}

fn sampled_course(address: u32, points: u32) -> Course {
    return Course(vec4(f32(address), f32(points), 0.0, 0.0), vec4(SAMPLED), vec4(0.0));
}

fn is_sampled(course: Course) -> bool {
    return course.goal.w == SAMPLED;
}

fn segment_count(course: Course) -> u32 {
    return select(FORMULA_SEGMENTS, u32(course.start.y) - 1u, is_sampled(course));
}

// From 0 to 1 along the path.
fn place_of(course: Course, index: u32) -> f32 {
    if is_sampled(course) {
        return texel(u32(course.start.x) + index).w;
    }
    let t = f32(index) / f32(FORMULA_SEGMENTS);
    let x = 2.0 * t - 1.0;
    return t + t * (1.0 - t) * dot(course.pacing, vec4(1.0, x, x * x, x * x * x));
}

fn position_of(course: Course, index: u32) -> vec3<f32> {
    if is_sampled(course) {
        return texel(u32(course.start.x) + index).xyz;
    }
    return on_formula(course, f32(index));
}

// This many segments from its start.
fn on_formula(course: Course, segments: f32) -> vec3<f32> {
    let t = segments / f32(FORMULA_SEGMENTS);
    if course.goal.w == PARABOLA {
        return mix(course.start.xyz, course.goal.xyz, t) + vec3(0.0, 4.0 * t * (1.0 - t) * course.start.w, 0.0);
    }
    let radii = vec2(length(course.start.xyz), length(course.goal.xyz));
    let radius = mix(radii.x, radii.y, t) * (1.0 + course.start.w * sin(PI * t));
    let shares = radius / radii * vec2(cos(course.goal.w * t), sin(course.goal.w * t));
    return shares.x * course.start.xyz + shares.y * course.goal.xyz;
}
