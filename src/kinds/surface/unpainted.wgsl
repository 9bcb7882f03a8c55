// Stands in where no effect paints surfaces, since Bevy waits for every import, used or not.

#define_import_path bevy_shaderworks::surface_paint
