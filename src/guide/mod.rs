//! A short guide to each effect: how it works, and which settings to reach for first.
//!
//! Every page assumes `ShaderworksPlugins`, added after `DefaultPlugins`. These modules hold
//! only documentation.

macro_rules! pages {
    ($($name:ident),*) => {$(
        pub mod $name {
            #![doc = include_str!(concat!(stringify!($name), ".md"))]
            #[allow(unused_imports, reason = "for the page's links")]
            use crate::prelude::*;
        }
    )*};
}

pages!(
    blinn_phong,
    fades,
    fluid,
    fly_lines,
    halftone,
    liquid,
    outlines,
    particles,
    patterns,
    trails_and_beams
);
