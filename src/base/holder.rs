//! The components that put a material on an entity.

use bevy::prelude::*;

/// A component that puts a material on a target.
pub(crate) trait Holder: Component {
    type Material: Asset;

    fn material(&self) -> AssetId<Self::Material>;
}

impl<M: Material> Holder for MeshMaterial3d<M> {
    type Material = M;

    fn material(&self) -> AssetId<M> {
        self.id()
    }
}

#[cfg(feature = "2d")]
impl<M: bevy::sprite_render::Material2d> Holder for MeshMaterial2d<M> {
    type Material = M;

    fn material(&self) -> AssetId<M> {
        self.id()
    }
}

#[cfg(feature = "ui")]
impl<M: UiMaterial> Holder for MaterialNode<M> {
    type Material = M;

    fn material(&self) -> AssetId<M> {
        self.id()
    }
}
