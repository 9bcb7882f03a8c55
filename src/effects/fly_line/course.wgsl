// The points of a line's path, from the table or from a formula. It mirrors path/formula.rs.

#define_import_path bevy_shaderworks::course

#import bevy_render::maths::PI
#import bevy_shaderworks::{stroke::{SMOOTH, pixels_within}, table::texel, view::clip_position}

// Mirrors `DRAWN_SEGMENTS` in path/formula.rs.
const FORMULA_SEGMENTS: f32 = 16.0;
// In pixels. A longer segment would have much of its quad outside the tail.
const LONGEST_SEGMENT: f32 = 24.0;
// In `goal.w`, where a great circle has its angle.
const PARABOLA: f32 = -1.0;
const SAMPLED: f32 = -2.0;

struct Course {
    // With its rise in `w`. For a sampled one, the address of its points and their count.
    start: vec4<f32>,
    // A great circle's points a quarter turn on from the start.
    goal: vec4<f32>,
    pacing: vec4<f32>,
    segments: f32,
    // Whether an arc would need more of them to look smooth.
    is_coarse: bool,
}

fn read_course(address: u32) -> Course {
    return Course(texel(address), texel(address + 1u), texel(address + 2u), FORMULA_SEGMENTS, false);
}

fn sampled_course(address: u32, points: u32) -> Course {
    return Course(vec4(f32(address), f32(points), 0.0, 0.0), vec4(SAMPLED), vec4(0.0), 0.0, false);
}

fn is_sampled(course: Course) -> bool {
    return course.goal.w == SAMPLED;
}

fn segment_count(course: Course) -> u32 {
    return select(u32(course.segments), u32(course.start.y) - 1u, is_sampled(course));
}

// An arc with no more segments than its size on screen calls for. In `n` of them, a curve strays by an eighth of
// its second derivative over `n²`.
fn fitted_to_view(given: Course, world_from_local: mat4x4<f32>) -> Course {
    var course = given;
    if is_sampled(course) {
        return course;
    }
    let rise = abs(course.start.w);
    var middle = 0.5 * (course.start.xyz + course.goal.xyz);
    var span = distance(course.start.xyz, course.goal.xyz);
    var reach = 0.5 * span + rise;
    var bend = rise;
    if course.goal.w >= 0.0 {
        let angle = course.goal.w;
        let radii = vec2(length(course.start.xyz), length(course.goal.xyz));
        let radius = max(radii.x, radii.y);
        middle = course.start.xyz;
        span = radius * angle * (1.0 + rise) + abs(radii.x - radii.y);
        reach = span + radius * rise;
        bend = (angle * (span + abs(radii.x - radii.y)) + radius * rise * PI * (PI + angle)) / 8.0;
    }
    let squares = vec3(dot(world_from_local[0], world_from_local[0]), dot(world_from_local[1], world_from_local[1]), dot(world_from_local[2], world_from_local[2]));
    let scale = sqrt(max(max(squares.x, squares.y), squares.z));
    let pixels = scale * pixels_within(clip_position((world_from_local * vec4(middle, 1.0)).xyz).w, scale * reach);
    let needed = sqrt(bend * pixels / SMOOTH);
    course.segments = clamp(ceil(max(needed, span * pixels / LONGEST_SEGMENT)), 4.0, FORMULA_SEGMENTS);
    course.is_coarse = needed > FORMULA_SEGMENTS;
    return course;
}

// From 0 to 1 along the path.
fn place_of(course: Course, index: u32) -> f32 {
    if is_sampled(course) {
        return texel(u32(course.start.x) + index).w;
    }
    let t = f32(index) / course.segments;
    let x = 2.0 * t - 1.0;
    return t + t * (1.0 - t) * dot(course.pacing, vec4(1.0, x, x * x, x * x * x));
}

fn position_of(course: Course, index: u32) -> vec3<f32> {
    if is_sampled(course) {
        return texel(u32(course.start.x) + index).xyz;
    }
    let point = on_formula(course, f32(index));
    if course.is_coarse || index == 0u || f32(index) == course.segments {
        return point;
    }
    // Chords lie inside a curve. Their ends are moved out by two thirds of that, which makes it right on the whole.
    let rise = course.start.w;
    let share = 1.0 / (12.0 * course.segments * course.segments);
    if course.goal.w == PARABOLA {
        return point + vec3(0.0, 8.0 * share * rise, 0.0);
    }
    let lift = rise * sin(PI * f32(index) / course.segments);
    return point * (1.0 + share * (course.goal.w * course.goal.w + PI * PI * lift / (1.0 + lift)));
}

// This many segments from its start.
fn on_formula(course: Course, segments: f32) -> vec3<f32> {
    let t = segments / course.segments;
    if course.goal.w == PARABOLA {
        return mix(course.start.xyz, course.goal.xyz, t) + vec3(0.0, 4.0 * t * (1.0 - t) * course.start.w, 0.0);
    }
    let radii = vec2(length(course.start.xyz), length(course.goal.xyz));
    let radius = mix(radii.x, radii.y, t) * (1.0 + course.start.w * sin(PI * t));
    let shares = radius / radii * vec2(cos(course.goal.w * t), sin(course.goal.w * t));
    return shares.x * course.start.xyz + shares.y * course.goal.xyz;
}
