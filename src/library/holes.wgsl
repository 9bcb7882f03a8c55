// How a mesh with holes tells ink lines not to outline them.
//
// A material has one colour to write and no place for an id, and opaque meshes have no use for their
// alpha. So a pixel beside a hole has an alpha 4 levels short of full: too little to see on a
// transparent target, and still a level where MSAA leaves a quarter of the pixel.
//
// It needs Bevy's opaque passes to keep the alpha that a shader returns. The test
// `ink_lines_go_with_it_and_do_not_outline_its_holes` fails if they do not.

#define_import_path bevy_shaderworks::holes

const LEVELS_SHORT: f32 = 4.0;

fn hole_alpha(is_marked: bool) -> f32 {
    return select(1.0, (255.0 - LEVELS_SHORT) / 255.0, is_marked);
}

fn is_hole_alpha(alpha: f32) -> bool {
    let short = 255.0 * (1.0 - alpha);
    return short > 0.1 * LEVELS_SHORT && short < 1.15 * LEVELS_SHORT;
}
