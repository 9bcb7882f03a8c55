//! Finds each material a fluid to show.

use bevy::{platform::collections::HashMap, prelude::*};

use super::FluidMaterial;
use crate::{
    authoring::Canvases,
    base::{
        EffectSteps, Step, ever_stored,
        loan::{self, Borrower, Lendable, Loan},
    },
    input::fluid::{Fluid, FluidImages},
};

pub(super) fn plugin(app: &mut App) {
    loan::add::<Fluid>(app);
    loan::migrate(app, |LentFluid(fluid), entity| _ = entity.insert(Loan::new(fluid, None)));
    app.add_systems(EffectSteps, supply.run_if(ever_stored::<FluidMaterial>).in_set(Step::Bind));
}

impl Lendable for Fluid {
    /// An edit to the material is passed on, whatever the game has done to the fluid.
    fn replaces(&mut self, current: &Self, lent: &Self) -> bool {
        self.exchange = current.exchange.clone();
        if self.obstacles == lent.obstacles {
            self.obstacles = current.obstacles.clone();
        }
        true
    }
}

/// A [`Loan`] of a fluid, as scenes of version 0.1 hold it.
#[derive(Component, Reflect)]
#[reflect(Component)]
#[type_path = "bevy_shaderworks::dye::supply"]
struct LentFluid(Fluid);

fn supply(
    mut commands: Commands,
    canvases: Canvases<FluidMaterial>,
    mut fluids: Query<(Borrower<Fluid>, Option<&FluidImages>)>,
    seen: Query<(&InheritedVisibility, &ViewVisibility, Has<Mesh3d>, Has<Mesh2d>)>,
    mut materials: ResMut<Assets<FluidMaterial>>,
) {
    let mut holders = HashMap::<_, Vec<Entity>>::new();
    canvases.iter().for_each(|(entity, material)| holders.entry(material).or_default().push(entity));
    let is_seen = |(shown, in_view, is_3d, is_2d): (&InheritedVisibility, &ViewVisibility, _, _)| {
        if is_3d || is_2d { in_view.get() } else { shown.get() }
    };

    for id in materials.ids().collect::<Vec<_>>() {
        let Some(mut material) = materials.get_mut(id) else { continue };
        let holders = holders.remove(&id).unwrap_or_default();
        // The game's own fluid, or else one that is running already.
        let source = holders.iter().copied().min_by_key(|entity| {
            let fluid = fluids.get_mut(*entity).ok();
            (fluid.map(|(fluid, _)| (fluid.current.is_none(), fluid.has_loan())), entity.index_u32())
        });

        let mut dye = None;
        if let Some((mut fluid, images)) = source.and_then(|source| fluids.get_mut(source).ok()) {
            fluid.offer(&mut commands, &material.fluid);
            dye = images.map(|images| images.dye_for_an_effect().clone());
            let others = holders.iter().filter(|holder| Some(**holder) != source);
            if let Some(images) =
                images.filter(|_| others.filter_map(|other| seen.get(*other).ok()).any(is_seen))
            {
                images.note_seen_elsewhere();
            }
        }
        if *material.dye_image != dye {
            *material.dye_image = dye;
        }
    }
}
