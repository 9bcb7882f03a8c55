//! Writes a reflected value as a Rust expression, for a game that has Bevy's prelude and ours.

use bevy::{
    prelude::*,
    reflect::{
        ReflectRef, TypeRegistry,
        enums::{Enum, VariantType},
        structs::Struct,
    },
};

use super::subject::{is_hidden, presets_of};

/// A struct has only the fields in which it differs from its nearest preset, or from its default.
/// `None` for what is chosen in code, such as a handle.
pub(super) fn expression(value: &dyn PartialReflect, registry: &TypeRegistry) -> Option<String> {
    let info = value.get_represented_type_info().filter(|_| !is_hidden(value))?;
    let name = info.type_path_table().short_path().replace('<', "::<");
    let all = |parts: &mut dyn Iterator<Item = &dyn PartialReflect>| {
        parts.map(|part| expression(part, registry)).collect::<Option<Vec<_>>>()
    };
    plain(value).or_else(|| match value.reflect_ref() {
        ReflectRef::Struct(fields) => struct_literal(&name, fields, registry),
        ReflectRef::TupleStruct(parts) => {
            Some(format!("{name}({})", all(&mut parts.iter_fields())?.join(", ")))
        }
        ReflectRef::List(items) => Some(block("vec![", &all(&mut items.iter())?, "]")),
        ReflectRef::Enum(choice) => variant(&name, choice, registry),
        _ => None,
    })
}

fn call(function: &str, numbers: &[f32]) -> String {
    format!("{function}({})", numbers.iter().map(|value| number(*value)).collect::<Vec<_>>().join(", "))
}

fn number(value: f32) -> String {
    format!("{value:?}").replace("inf", "f32::INFINITY").replace("NaN", "f32::NAN")
}

fn plain(value: &dyn PartialReflect) -> Option<String> {
    Some(if let Some(value) = value.try_downcast_ref::<f32>() {
        number(*value)
    } else if let Some(value) = value.try_downcast_ref::<Vec2>() {
        call("vec2", value.as_ref())
    } else if let Some(value) = value.try_downcast_ref::<Vec3>() {
        call("vec3", value.as_ref())
    } else if let Some(value) = value.try_downcast_ref::<Color>() {
        color(*value)
    } else if value.represents::<String>() {
        format!("{value:?}.into()")
    } else {
        let is_literal = value.represents::<bool>()
            || value.represents::<u32>()
            || value.represents::<i32>()
            || value.represents::<usize>();
        is_literal.then(|| format!("{value:?}"))?
    })
}

fn color(color: Color) -> String {
    let srgb = color.to_srgba();
    let bytes = srgb.to_u8_array();
    let [red, green, blue, alpha] = bytes;
    match (Srgba::from_u8_array(bytes).to_vec4().abs_diff_eq(srgb.to_vec4(), 1.0e-5), alpha) {
        (true, u8::MAX) => format!("Color::srgb_u8({red}, {green}, {blue})"),
        (true, _) => format!("Color::srgba_u8({red}, {green}, {blue}, {alpha})"),
        (false, _) => call("Color::linear_rgba", &color.to_linear().to_f32_array()),
    }
}

fn block(opening: &str, lines: &[String], closing: &str) -> String {
    let indented = |line: &String| format!("\n{line}{}", if line.starts_with("..") { "" } else { "," });
    format!("{opening}{}\n{closing}", lines.iter().map(indented).collect::<String>().replace('\n', "\n    "))
}

fn variant(name: &str, choice: &dyn Enum, registry: &TypeRegistry) -> Option<String> {
    let path = match name.starts_with("Option::") {
        true => choice.variant_name().into(),
        false => format!("{name}::{}", choice.variant_name()),
    };
    let fields = choice.iter_fields().map(|field| {
        let label = field.name().map(|name| format!("{name}: ")).unwrap_or_default();
        Some(label + &expression(field.value(), registry)?)
    });
    let fields = fields.collect::<Option<Vec<_>>>()?.join(", ");
    Some(match choice.variant_type() {
        VariantType::Unit => path,
        VariantType::Tuple => format!("{path}({fields})"),
        VariantType::Struct => format!("{path} {{ {fields} }}"),
    })
}

fn struct_literal(name: &str, value: &dyn Struct, registry: &TypeRegistry) -> Option<String> {
    let lines = |value: &dyn Struct| -> Vec<_> {
        let line = |index| {
            Some(format!("{}: {}", value.name_at(index)?, expression(value.field_at(index)?, registry)?))
        };
        (0..value.field_len()).filter_map(line).collect()
    };
    let own = lines(value);
    let info = value.get_represented_type_info()?;
    let usual = registry.get_type_data::<ReflectDefault>(info.type_id()).map(ReflectDefault::default);
    let presets =
        presets_of(value.as_partial_reflect(), registry).into_iter().flat_map(|presets| presets.looks.iter());
    let bases = (usual.iter().map(|usual| (format!("{name}::default()"), usual)))
        .chain(presets.map(|(preset, look)| (format!("{name}::named({preset:?}).unwrap()"), look)));
    let differences = bases.filter_map(|(base, look)| {
        let theirs = lines(look.reflect_ref().as_struct().ok()?);
        Some((own.iter().filter(|line| !theirs.contains(line)).cloned().collect::<Vec<_>>(), base))
    });
    let fields = match differences.min_by_key(|(lines, _)| lines.len()) {
        Some((lines, base)) if lines.is_empty() => return Some(base),
        Some((lines, base)) => [lines, vec![format!("..{base}")]].concat(),
        None => own,
    };
    Some(block(&format!("{name} {{"), &fields, "}"))
}
