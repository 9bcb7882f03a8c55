//! What effects answer to: pointers, the trails that they leave, and a fluid's flow.

pub(crate) mod fluid;
pub(crate) mod pointer;
