//! Turns the WGSL of Bevy 0.19, with its `#` directives, into the WESL of Bevy 0.20.
//!
//! It knows what our own shaders use, and refuses the rest. Every line keeps its number.

/// The def that is set in translated shaders, and in no others.
const NEW_BEVY: &str = "BEVY_0_20";

/// Where each module is in Bevy 0.20. An import from any other is refused.
const MODULES: &[(&str, &str)] = &[
    ("bevy_core_pipeline::oit", "bevy_core_pipeline::oit::draw"),
    ("bevy_core_pipeline::tonemapping", "bevy_core_pipeline::tonemapping"),
    ("bevy_pbr::atmosphere", "bevy_pbr::atmosphere"),
    ("bevy_pbr::clustered_forward", "bevy_pbr::render::clustered_forward"),
    ("bevy_pbr::decal", "bevy_pbr::decal"),
    ("bevy_pbr::environment_map", "bevy_pbr::light_probe::environment_map"),
    ("bevy_pbr::forward_io", "bevy_pbr::render::forward_io"),
    ("bevy_pbr::irradiance_volume", "bevy_pbr::light_probe::irradiance_volume"),
    ("bevy_pbr::lighting", "bevy_pbr::render::pbr_lighting"),
    ("bevy_pbr::lightmap", "bevy_pbr::lightmap"),
    ("bevy_pbr::mesh_bindings", "bevy_pbr::render::mesh_bindings"),
    ("bevy_pbr::mesh_functions", "bevy_pbr::render::mesh_functions"),
    ("bevy_pbr::mesh_types", "bevy_pbr::render::mesh_types"),
    ("bevy_pbr::mesh_view_bindings", "bevy_pbr::render::mesh_view_bindings"),
    ("bevy_pbr::mesh_view_types", "bevy_pbr::render::mesh_view_types"),
    ("bevy_pbr::morph", "bevy_pbr::render::morph"),
    ("bevy_pbr::pbr_fragment", "bevy_pbr::render::pbr_fragment"),
    ("bevy_pbr::pbr_functions", "bevy_pbr::render::pbr_functions"),
    ("bevy_pbr::pbr_types", "bevy_pbr::render::pbr_types"),
    ("bevy_pbr::prepass_bindings", "bevy_pbr::prepass::bindings"),
    ("bevy_pbr::prepass_io", "bevy_pbr::prepass::io"),
    ("bevy_pbr::prepass_utils", "bevy_pbr::prepass::utils"),
    ("bevy_pbr::shadow_sampling", "bevy_pbr::render::shadow_sampling"),
    ("bevy_pbr::shadows", "bevy_pbr::render::shadows"),
    ("bevy_pbr::skinning", "bevy_pbr::render::skinning"),
    ("bevy_pbr::ssao_utils", "bevy_pbr::ssao::utils"),
    ("bevy_pbr::view_transformations", "bevy_pbr::render::view_transformations"),
    ("bevy_render", "bevy_render"),
    ("bevy_shaderworks", "bevy_shaderworks"),
    ("bevy_sprite::mesh2d_bindings", "bevy_sprite_render::mesh2d::bindings"),
    ("bevy_sprite::mesh2d_functions", "bevy_sprite_render::mesh2d::functions"),
    ("bevy_sprite::mesh2d_types", "bevy_sprite_render::mesh2d::types"),
    ("bevy_sprite::mesh2d_view_bindings", "bevy_sprite_render::mesh2d::view_bindings"),
    ("noisy_bevy", "noisy_bevy"),
];

#[derive(Debug, thiserror::Error)]
#[error("line {line} has no translation to WESL: {reason}")]
pub struct Refusal {
    line: usize,
    reason: String,
}

#[derive(Debug)]
pub struct Wesl {
    pub source: String,
    /// From `#define_import_path`. In WESL, only a file's own path can give it this name.
    pub module: Option<String>,
}

pub fn translate(wgsl: &str) -> Result<Wesl, Refusal> {
    let mut translator = Translator::default();
    let mut lines = Vec::new();
    for (index, line) in wgsl.trim_start_matches('\u{feff}').lines().enumerate() {
        lines.push(translator.line(line).map_err(|reason| Refusal { line: index + 1, reason })?);
    }
    if !translator.conditionals.is_empty() || !translator.open_import.is_empty() {
        return Err(Refusal { line: lines.len(), reason: "an `#ifdef` or `#import` is still open".into() });
    }
    // Imports must come before all else, so they share the first line.
    let imports = translator.imports.iter().map(|(path, when)| format!("@if({when}) import {path}; "));
    Ok(Wesl { source: imports.chain([lines.join("\n")]).collect(), module: translator.module })
}

#[derive(Default)]
struct Translator {
    module: Option<String>,
    /// Each path, and the condition that it is imported under.
    imports: Vec<(String, String)>,
    /// The lines so far of an import that has several.
    open_import: String,
    conditionals: Vec<Conditional>,
    /// How many braces are open.
    depth: usize,
    in_struct: bool,
    in_statement: bool,
}

struct Conditional {
    /// The tests of the arms so far. The last is that of the present arm.
    arms: Vec<String>,
    depth: usize,
}

impl Translator {
    fn line(&mut self, line: &str) -> Result<String, String> {
        let (code, comment) = line.split_at(line.find("//").unwrap_or(line.len()));
        let words: Vec<_> = code.split_whitespace().collect();
        let block = match words[..] {
            [] => return Ok(line.into()),
            _ if !self.open_import.is_empty() => return self.import(code),
            ["#import", ..] => return self.import(&code.trim()["#import".len()..]),
            ["#define_import_path", name] => {
                self.module = Some(name.into());
                return Ok(String::new());
            }
            ["#ifdef", name] => format!("@if({}) {{", self.open(test(name, true)?)?),
            ["#ifndef", name] => format!("@if({}) {{", self.open(test(name, false)?)?),
            ["#else", "ifdef", name] => format!("}} @elif({}) {{", self.next_arm(test(name, true)?)?),
            ["#else"] => self.next_arm("true".into()).map(|_| "} @else {".into())?,
            ["#endif"] => {
                self.end_arm()?;
                self.conditionals.pop();
                "}".into()
            }
            _ => return Ok(self.code(code)? + comment),
        };
        // A struct takes no blocks: each member has its own condition.
        Ok(if self.in_struct { String::new() } else { block })
    }

    fn open(&mut self, test: String) -> Result<String, String> {
        self.conditionals.push(Conditional { arms: Vec::new(), depth: self.depth });
        self.next_arm(test)
    }

    fn next_arm(&mut self, test: String) -> Result<String, String> {
        self.end_arm()?.arms.push(test.clone());
        Ok(test)
    }

    fn end_arm(&mut self) -> Result<&mut Conditional, String> {
        let conditional = self.conditionals.last_mut().ok_or("it follows no `#ifdef`")?;
        if self.in_statement || conditional.depth != self.depth {
            return Err("an `#ifdef` must hold whole statements, declarations or members".into());
        }
        Ok(conditional)
    }

    /// What holds here, by the conditionals that began at least this deep.
    fn condition(&self, depth: usize) -> String {
        let within = self.conditionals.iter().filter(|conditional| conditional.depth >= depth);
        let terms = within.flat_map(|Conditional { arms, .. }| {
            let passed = arms[..arms.len() - 1].iter().map(|test| format!("!({test})"));
            passed.chain(arms.last().cloned())
        });
        terms.reduce(|all, term| format!("{all} && {term}")).unwrap_or("true".into())
    }

    fn code(&mut self, code: &str) -> Result<String, String> {
        let mut wesl = constants(code)?;
        if let Some(unknown) = ["#", "/*", "bevy_pbr::"].into_iter().find(|unknown| wesl.contains(unknown)) {
            return Err(format!("`{unknown}` in `{}`", code.trim()));
        }
        if self.in_struct && self.conditionals.last().is_some_and(|inner| inner.depth == self.depth) {
            if code.replace("::", "").matches(':').count() != 1 {
                return Err("under an `#ifdef`, each line of a struct must be one member".into());
            }
            wesl = format!("@if({}) {wesl}", self.condition(self.depth));
        }
        self.depth = (self.depth + code.matches('{').count()).saturating_sub(code.matches('}').count());
        self.in_struct = (self.in_struct || code.trim_start().starts_with("struct ")) && self.depth > 0;
        let is_whole =
            code.trim_end().ends_with(if self.in_struct { [',', '{', '{'] } else { [';', '{', '}'] });
        self.in_statement = !is_whole;
        Ok(wesl)
    }

    fn import(&mut self, part: &str) -> Result<String, String> {
        self.open_import += part;
        if self.open_import.matches('{').count() > self.open_import.matches('}').count() {
            return Ok(String::new());
        }
        let when = self.condition(0);
        for leaf in leaves(&core::mem::take(&mut self.open_import)) {
            let path = moved(&leaf)?;
            match self.imports.iter_mut().find(|(known, _)| *known == path) {
                Some((_, before)) => *before = format!("({before}) || ({when})"),
                None => self.imports.push((path, when.clone())),
            }
        }
        Ok(String::new())
    }
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

fn test(def: &str, is_set: bool) -> Result<String, String> {
    match def {
        NEW_BEVY => Ok(is_set.to_string()),
        _ if is_name(def) => Ok(format!("{}{def}", if is_set { "" } else { "!" })),
        _ => Err(format!("`{def}` is not the name of a def")),
    }
}

/// Replaces each `#{NAME}`. The constant has no type, so a `u` after it becomes a conversion.
fn constants(code: &str) -> Result<String, String> {
    let Some((before, rest)) = code.split_once("#{") else { return Ok(code.into()) };
    let (name, after) =
        rest.split_once('}').filter(|(name, _)| is_name(name)).ok_or("`#{` must hold the name of a def")?;
    Ok(match after.strip_prefix('u') {
        Some(after) => format!("{before}u32(constants::{name}){}", constants(after)?),
        None => format!("{before}constants::{name}{}", constants(after)?),
    })
}

/// `a::{b, c::{d as e}}` gives `a::b` and `a::c::d as e`.
fn leaves(tree: &str) -> Vec<String> {
    let (mut leaves, mut stems, mut path) = (Vec::new(), Vec::<String>::new(), String::new());
    for letter in tree.chars().chain([',']) {
        if !"{,}".contains(letter) {
            path.push(letter);
            continue;
        }
        let part = core::mem::take(&mut path).trim().to_owned();
        if letter == '{' {
            stems.push(part);
        } else if !part.is_empty() {
            leaves.push(stems.concat() + &part);
        }
        if letter == '}' {
            stems.pop();
        }
    }
    leaves
}

/// The import for Bevy 0.20, under the name that it has in 0.19.
fn moved(leaf: &str) -> Result<String, String> {
    let last = |path: &str| path.rsplit("::").next().unwrap_or_default().to_owned();
    let (path, name) = leaf.split_once(" as ").map_or((leaf, last(leaf)), |(path, name)| (path, name.into()));
    let rename = |(old, new): &(&str, &str)| {
        let rest = path.strip_prefix(old).filter(|rest| rest.is_empty() || rest.starts_with("::"))?;
        Some(format!("{new}{rest}"))
    };
    let known = MODULES.iter().find_map(rename).filter(|path| path.split("::").all(is_name));
    let path = known.ok_or(format!("`{leaf}` is in no module that is known"))?;
    Ok(if last(&path) == name { path } else { format!("{path} as {name}") })
}
