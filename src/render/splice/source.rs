//! The edits to a shader's text. They are the same for WGSL with directives and for WESL.

use core::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Entry {
    Vertex,
    Fragment,
}

const VERTEX: &str = "bevy_shaderworks::spliced_vertex";
const FRAGMENT: &str = "bevy_shaderworks::spliced_fragment";

/// Functions of Bevy's, each with the one of ours that its last argument goes through first.
const HOOKS: [(&str, &str); 4] = [
    ("apply_pbr_lighting", "tinted_surface"),
    ("main_pass_post_lighting_processing", "tinted"),
    ("deferred_output", "deferred_surface"),
    ("oit_draw", "finished_layer"),
];

type Edits = Vec<(Range<usize>, String)>;

/// One entry point, by places in the text.
struct Function {
    parameters: Range<usize>,
    result: Range<usize>,
    body: Range<usize>,
}

/// Splices every entry point of a kind, since a shader may have one for each of its conditions.
pub(super) fn splice(source: &str, entry: Entry) -> Result<String, String> {
    let mut code = without_comments(source).replace("#define_import_path", "//");
    let attribute = if entry == Entry::Vertex { "@vertex" } else { "@fragment" };
    let mut edits = Edits::new();
    for start in places_of(&code, attribute, 0..code.len()) {
        let function =
            Function::after(&code, start).ok_or(format!("the brackets after `{attribute}` do not pair"))?;
        match entry {
            Entry::Vertex => splice_vertex(&code, &function, &mut edits)?,
            Entry::Fragment => splice_fragment(&code, &function, &mut edits)?,
        }
    }
    edits.sort_by_key(|(place, _)| place.start);
    edits.into_iter().rev().for_each(|(place, text)| code.replace_range(place, &text));
    Ok(code)
}

fn splice_vertex(code: &str, function: &Function, edits: &mut Edits) -> Result<(), String> {
    let result = type_name(&code[function.result.clone()]);
    // Our own has all that our fragment stages need.
    if result == "Varyings" {
        return Ok(());
    }
    if result != "VertexOutput" || members_of(code, result).is_some() {
        return Err("the vertex stage must return Bevy's `VertexOutput`".into());
    }
    let parameter = code[function.parameters.clone()].split(',').find_map(|parameter| {
        let (name, kind) = parameter.split_once(':').filter(|(name, _)| !name.contains('@'))?;
        let (name, kind) = (name.split_whitespace().last()?, type_name(kind));
        match members_of(code, kind) {
            Some(members) => (["instance_index", "position"].iter())
                .all(|member| places_of(code, member, members.clone()).next().is_some())
                .then(|| format!("begin_at({name}.instance_index, {name}.position.xyz)")),
            None => (kind == "Vertex").then(|| format!("begin({name})")),
        }
    });
    let begin =
        parameter.ok_or("the vertex stage must take a struct with `instance_index` and `position`")?;
    let breaks = "\n".repeat(code[function.result.clone()].matches('\n').count());
    edits.push((function.result.clone(), format!(" -> {VERTEX}::Output {breaks}")));
    insert(edits, function.body.start, format!(" {VERTEX}::{begin};"));
    function.returns(code).for_each(|value| wrap(edits, value, &format!("{VERTEX}::extended")));
    Ok(())
}

fn splice_fragment(code: &str, function: &Function, edits: &mut Edits) -> Result<(), String> {
    insert(edits, function.parameters.start, format!("overlay_inputs: {FRAGMENT}::Inputs, "));
    insert(edits, function.body.start, format!(" {FRAGMENT}::begin(overlay_inputs);"));
    for (name, hook) in HOOKS {
        for argument in places_of(code, name, function.body.clone())
            .filter_map(|call| last_argument(code, call + name.len()))
        {
            wrap(edits, argument, &format!("{FRAGMENT}::{hook}"));
        }
    }
    let result = &code[function.result.clone()];
    let own_struct = members_of(code, type_name(result));
    for value in function.returns(code) {
        if result.contains("@location") {
            wrap(edits, value, &format!("{FRAGMENT}::finished"));
        } else if let Some(members) = &own_struct {
            let color =
                color_member(&code[members.clone()]).ok_or("the fragment stage must return a colour")?;
            let finish = format!("overlaid.{color} = {FRAGMENT}::finished(overlaid.{color})");
            edits.push((value.start - "return".len()..value.start, "{ var overlaid =".into()));
            edits.push((value.end..value.end + 1, format!("; {finish}; return overlaid; }}")));
        } else if type_name(result) == "FragmentOutput" {
            wrap(edits, value, &format!("{FRAGMENT}::finished_output"));
        } else {
            return Err("the fragment stage must return a colour, or Bevy's `FragmentOutput`".into());
        }
    }
    Ok(())
}

impl Function {
    fn after(code: &str, start: usize) -> Option<Self> {
        let parameters = within_brackets(code, places_of(code, "fn", start..code.len()).next()?, ['(', ')'])?;
        let body = within_brackets(code, parameters.end, ['{', '}'])?;
        Some(Self { result: parameters.end + 1..body.start - 1, parameters, body })
    }

    /// The value of each `return` that has one.
    fn returns(&self, code: &str) -> impl Iterator<Item = Range<usize>> {
        let starts = places_of(code, "return", self.body.clone()).map(|at| at + "return".len());
        let values = starts.filter_map(move |start| Some(start..start + code[start..].find(';')?));
        values.filter(move |value| !code[value.clone()].trim().is_empty())
    }
}

fn insert(edits: &mut Edits, at: usize, text: String) {
    edits.push((at..at, text));
}

fn wrap(edits: &mut Edits, value: Range<usize>, function: &str) {
    insert(edits, value.start, format!(" {function}("));
    insert(edits, value.end, ")".into());
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Where `word` stands, and is no part of a longer name.
fn places_of(code: &str, word: &str, within: Range<usize>) -> impl Iterator<Item = usize> {
    let places = code[within.clone()].match_indices(word).map(move |(at, _)| within.start + at);
    places.filter(move |at| {
        !code[..*at].ends_with(is_in_name) && !code[at + word.len()..].starts_with(is_in_name)
    })
}

/// What lies between the next opening bracket and its partner.
fn within_brackets(code: &str, from: usize, [open, close]: [char; 2]) -> Option<Range<usize>> {
    let start = from + code[from..].find(open)? + 1;
    let mut depth = 1;
    let length = code[start..].find(|letter| {
        depth += i32::from(letter == open) - i32::from(letter == close);
        depth == 0
    })?;
    Some(start..start + length)
}

fn last_argument(code: &str, after_name: usize) -> Option<Range<usize>> {
    let all = within_brackets(code, after_name, ['(', ')'])
        .filter(|_| code[after_name..].trim_start().starts_with('('))?;
    let text = code[all.clone()].trim_end().trim_end_matches(',');
    let mut depth = 0;
    let comma = text.rfind(|letter| {
        depth += i32::from(letter == ')') - i32::from(letter == '(');
        depth == 0 && letter == ','
    });
    Some(all.start + comma.map_or(0, |at| at + 1)..all.start + text.len())
}

/// The name that a type ends in, without its module.
fn type_name(text: &str) -> &str {
    let own_lines = text.split("\n#").next().unwrap_or_default().trim_end();
    own_lines.rsplit(|letter| !is_in_name(letter)).next().unwrap_or_default()
}

/// Those of a struct that this text declares.
fn members_of(code: &str, name: &str) -> Option<Range<usize>> {
    let is_named =
        |at: &usize| code[at + "struct".len()..].split('{').next().is_some_and(|own| own.trim() == name);
    within_brackets(code, places_of(code, "struct", 0..code.len()).find(is_named)?, ['{', '}'])
}

fn color_member(members: &str) -> Option<&str> {
    members.split_once("@location(0)")?.1.split(':').next()?.split_whitespace().last()
}

/// Every line keeps its number, for the compiler's messages.
fn without_comments(source: &str) -> String {
    let (mut code, mut rest, mut depth) = (String::new(), source, 0);
    while let Some(letter) = rest.chars().next() {
        let length = if rest.starts_with("/*") || depth > 0 && rest.starts_with("*/") {
            depth += if letter == '/' { 1 } else { -1 };
            code.push(' ');
            2
        } else if depth == 0 && rest.starts_with("//") && !code.ends_with(':') {
            rest.find('\n').unwrap_or(rest.len())
        } else {
            code.extend((depth == 0 || letter == '\n').then_some(letter));
            letter.len_utf8()
        };
        rest = &rest[length..];
    }
    code
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// With short names for our modules, and single spaces.
    fn spliced(source: &str, entry: Entry) -> Result<String, String> {
        let text =
            splice(source, entry)?.replace(&format!("{VERTEX}::"), "").replace(&format!("{FRAGMENT}::"), "");
        Ok(text.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn each_return_of_the_entry_point_is_wrapped_and_no_other() {
        let source = "fn dim() -> f32 { return 0.5; } // @fragment {
            @fragment fn main(in: In) -> @location(0) vec4f { if in.a { return vec4(dim()); } /* return é; */
            oit_draw(in.at, mix(a, b, c),); return returned; }";
        let wanted = "fn dim() -> f32 { return 0.5; } @fragment fn main(overlay_inputs: Inputs, in: In) -> @location(0) \
            vec4f { begin(overlay_inputs); if in.a { return finished( vec4(dim())); } \
            oit_draw(in.at, finished_layer( mix(a, b, c)),); return finished( returned); }";
        assert_eq!(spliced(source, Entry::Fragment).unwrap(), wanted);
    }

    #[test]
    fn a_shaders_own_structs_are_read() {
        let fragment = "struct Out { @builtin(frag_depth) z: f32, @location(0) paint: vec4f } @fragment fn f() -> Out { return o; }";
        assert!(spliced(fragment, Entry::Fragment).unwrap().ends_with(
            "{ var overlaid = o; overlaid.paint = finished(overlaid.paint); return overlaid; } }"
        ));
        let vertex = "struct In { instance_index: u32, position: vec3f } @vertex fn v(@builtin(vertex_index) n: u32, at: In) -> io::VertexOutput { return o; }";
        assert!(
            spliced(vertex, Entry::Vertex).unwrap().ends_with(
                "-> Output { begin_at(at.instance_index, at.position.xyz); return extended( o); }"
            )
        );
        let refused = splice(&format!("struct VertexOutput {{}} {vertex}"), Entry::Vertex);
        assert!(refused.unwrap_err().contains("must return Bevy's"));
    }

    proptest! {
        #![proptest_config(crate::version::seeded())]

        #[test]
        fn no_text_panics_and_every_line_keeps_its_number(
            words in prop::collection::vec(prop::sample::select(vec![
                "@vertex ", "@fragment ", "fn f(a: Vertex) -> VertexOutput {", "fn f() -> @location(0) v {", "fn ", "(", ")", "{", "}",
                "return x;", "return ", "oit_draw(", ",", "/*", "*/", "//", "\n", "é", "struct ",
            ]), 0..24),
        ) {
            let source = words.concat();
            for text in [Entry::Vertex, Entry::Fragment].into_iter().filter_map(|entry| splice(&source, entry).ok()) {
                prop_assert_eq!(text.matches('\n').count(), source.matches('\n').count());
            }
        }
    }
}
