//! Tells ink lines of the meshes that a fade makes look see-through.

use bevy::{
    prelude::*,
    render::{Extract, RenderApp},
};

use super::{Fade, FadeForm, Overlaid};
use crate::{
    base::sanitize,
    render::{MaterialTable, survey::Surveys},
};

pub(super) fn plugin(app: &mut App) {
    let any_fading = |meshes: Extract<Query<(), With<Fade>>>| !meshes.is_empty();
    let extract = extract_veils.run_if(resource_exists::<Surveys>.and_then(any_fading));
    app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, extract);
}

/// Between these amounts, the lines behind a dithered mesh come into view.
const CLEARING: [f32; 2] = [0.15, 0.5];

fn extract_veils(
    meshes: Extract<Query<(Entity, &Overlaid), With<Mesh3d>>>,
    table: Extract<Res<MaterialTable>>,
    mut surveys: ResMut<Surveys>,
) {
    for (mesh, record) in meshes.iter().filter(|(_, record)| record.needs.fades) {
        let [amount, form, ..] = table.read(record.address() + 2).to_array();
        if [FadeForm::Dither, FadeForm::Opacity].map(FadeForm::number).contains(&form) && amount > CLEARING[0]
        {
            surveys.veils.insert(
                mesh.into(),
                1.0 - sanitize::fraction(f32::inverse_lerp(CLEARING[0], CLEARING[1], amount)),
            );
        }
    }
}
