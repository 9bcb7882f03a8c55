//! A game's own effects, styles and materials, through the public API alone.

mod extended;
mod flat;
mod library;
mod manual;
mod style;
