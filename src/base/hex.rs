//! Colours in files: `"#rrggbb"` or `"#rrggbbaa"`, times a factor such as `*4` if above white.

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serializer, de::Error};

use super::sanitize;

/// An opaque colour from `0xrrggbb`.
pub(crate) const fn rgb(value: u32) -> Color {
    let [_, red, green, blue] = value.to_be_bytes();
    Color::srgb_u8(red, green, blue)
}

/// Multiplies the light of a colour, and keeps its alpha.
pub(crate) fn brightened(color: Color, factor: f32) -> Color {
    (color.to_linear() * factor).with_alpha(color.alpha()).into()
}

/// Writes a colour as text.
pub fn serialize<S: Serializer>(color: &Color, serializer: S) -> Result<S::Ok, S::Error> {
    let linear = sanitize::linear(*color);
    let peak = linear.truncate().max_element();
    let color = Color::from(LinearRgba::from_vec4(linear));
    if peak > 1.001 {
        let hex = brightened(color, peak.recip()).to_srgba().to_hex().to_lowercase();
        serializer.collect_str(&format_args!("{hex}*{}", (peak * 1000.0).round() / 1000.0))
    } else {
        serializer.serialize_str(&color.to_srgba().to_hex().to_lowercase())
    }
}

/// Reads a colour from text.
pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Color, D::Error> {
    let text = String::deserialize(deserializer)?;
    let color = match text.split_once('*') {
        None => parse(&text),
        Some((hex, factor)) => parse(hex)
            .zip(factor.trim().parse::<f32>().ok().filter(|factor| factor.is_finite() && *factor >= 0.0))
            .map(|(color, factor)| brightened(color, factor)),
    };
    color.ok_or_else(|| {
        D::Error::custom(format!(
            "\"{text}\" is not a colour such as \"#ff794d\", \"#ff794d80\" or \"#ff794d*4\""
        ))
    })
}

fn parse(hex: &str) -> Option<Color> {
    Srgba::hex(hex.trim()).ok().map(Color::from)
}

/// The same, for an `Option<Color>`.
pub(crate) mod optional {
    use bevy::prelude::*;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    #[serde(transparent)]
    struct Hex(#[serde(with = "super")] Color);

    pub(crate) fn serialize<S: Serializer>(color: &Option<Color>, serializer: S) -> Result<S::Ok, S::Error> {
        color.map(Hex).serialize(serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Color>, D::Error> {
        Ok(Option::<Hex>::deserialize(deserializer)?.map(|hex| hex.0))
    }
}
