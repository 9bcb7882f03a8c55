// Stands in for instance_2d.wgsl in an app with no 2D renderer. A shader waits for every import
// that it names, even behind an `#ifdef`.

#define_import_path bevy_shaderworks::instance_2d
