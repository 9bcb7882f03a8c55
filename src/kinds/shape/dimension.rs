//! Decides whether a shape is a 3D mesh or a 2D one, by the cameras that can see it.

use bevy::{camera::visibility::RenderLayers, prelude::*};

use super::ShapeShader;
use crate::base::{EffectSteps, Step, Warnings, ever_spawned};

/// On a shape whose layers a `Camera2d` draws, and no `Camera3d`.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(crate) struct In2d;

/// Keeps [`In2d`] on the entities with `C`, which is marked as changed when that comes or goes.
pub(super) fn follow_cameras<C: ShapeShader>(app: &mut App) {
    let choose = choose::<C>.run_if(ever_spawned::<Camera2d>).run_if(ever_spawned::<C>);
    app.add_systems(EffectSteps, choose.in_set(Step::Clear));
}

fn choose<C: ShapeShader>(
    mut commands: Commands,
    cameras: Query<(&Camera, Has<Camera3d>, Option<&RenderLayers>), Or<(With<Camera2d>, With<Camera3d>)>>,
    mut shapes: Query<(Entity, &mut C, Option<&RenderLayers>, Has<In2d>)>,
    mut warnings: ResMut<Warnings>,
) {
    let usual = RenderLayers::default();
    let [flat, deep] = [false, true].map(|wanted| {
        let of_kind = cameras.iter().filter(|(camera, is_3d, _)| camera.is_active && *is_3d == wanted);
        of_kind.fold(RenderLayers::none(), |all, (.., layers)| all.union(layers.unwrap_or(&usual)))
    });
    for (entity, mut shape, layers, was_2d) in &mut shapes {
        let layers = layers.unwrap_or(&usual);
        let is_2d = flat.intersects(layers) && !deep.intersects(layers);
        if is_2d && !cfg!(feature = "2d") {
            warnings
                .once(format!("a `{}` under a `Camera2d` needs bevy_shaderworks's feature `2d`", C::NAME));
        } else if is_2d != was_2d {
            shape.set_changed();
            match is_2d {
                true => commands.entity(entity).try_insert(In2d),
                false => commands.entity(entity).try_remove::<In2d>(),
            };
        }
    }
}
