//! Tests of the translator. They are apart from it because the examples include its file.

use proptest::prelude::*;

use super::wesl::translate;

fn translated(wgsl: &str) -> Vec<String> {
    translate(wgsl).unwrap().source.lines().map(String::from).collect()
}

#[test]
fn imports_move_to_their_new_modules_and_keep_their_names_and_conditions() {
    let wgsl = "// First.
#define_import_path bevy_shaderworks::sample
const A: u32 = 1u;
#ifdef LIT
#import bevy_pbr::{
    lighting, // A module that was renamed.
    mesh_view_bindings::{lights, view as eye},
}
#else ifdef FLAT
#import bevy_pbr::mesh_view_bindings::lights
#endif";
    let lines = translated(wgsl);
    let wanted = [
        "@if(LIT) import bevy_pbr::render::pbr_lighting as lighting",
        "@if((LIT) || (!(LIT) && FLAT)) import bevy_pbr::render::mesh_view_bindings::lights",
        "@if(LIT) import bevy_pbr::render::mesh_view_bindings::view as eye",
        "// First.",
    ];
    assert_eq!(lines[0], wanted.join("; "));
    assert_eq!((lines[2].as_str(), lines.len()), ("const A: u32 = 1u;", wgsl.lines().count()));
    assert_eq!(translate(wgsl).unwrap().module.as_deref(), Some("bevy_shaderworks::sample"));
}

#[test]
fn statements_go_in_blocks_and_members_take_their_own_conditions() {
    let pairs = [
        ("#ifndef BEVY_0_20", "@if(false) {"),
        ("struct S {", "struct S {"),
        ("#ifdef A", ""),
        ("#ifndef B", ""),
        ("a: array<f32, 2>, // #1", "@if(A && !B) a: array<f32, 2>, // #1"),
        ("#endif", ""),
        ("#else", ""),
        ("b: f32,", "@if(!(A) && true) b: f32,"),
        ("#endif", ""),
        ("}", "}"),
        ("#else ifdef C", "} @elif(C) {"),
        (
            "@group(#{G}) var<uniform> n: array<S, #{N}u>;",
            "@group(constants::G) var<uniform> n: array<S, u32(constants::N)>;",
        ),
        ("#else", "} @else {"),
        ("#endif", "}"),
    ];
    let (wgsl, wesl): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
    assert_eq!(translated(&wgsl.join("\n")), wesl);
    assert_eq!(
        translated(&format!("\u{feff}{}", wgsl.join("\r\n"))),
        wesl,
        "as an editor on Windows saves it"
    );
}

#[test]
fn what_the_translator_does_not_know_is_refused_with_its_line() {
    for (wgsl, line, cause) in [
        ("\n#if N == 0\n#endif", 2, "#if N == 0"),
        ("#define N 3", 1, "#define"),
        ("#ifdef A && B\n#endif", 1, "A && B"),
        ("let n = #N;", 1, "#N"),
        ("let n = #{N + 1};", 1, "name of a def"),
        ("#import bevy_pbr::parallax_mapping::parallaxed_uv", 1, "parallax_mapping"),
        ("#import bevy_pbr::lightmaps", 1, "lightmaps"),
        ("#import \"shaders/a.wgsl\"::b", 1, "a.wgsl"),
        ("let a = bevy_pbr::lighting::F;", 1, "bevy_pbr::"),
        ("/*\n#ifdef A\n*/", 1, "/*"),
        ("#endif", 1, "no `#ifdef`"),
        ("#ifdef A\nconst B = 1;", 2, "still open"),
        ("#import bevy_pbr::{morph,", 1, "still open"),
        ("#ifdef A\nfn f() {\n#endif\n}", 3, "whole"),
        ("let a = f(\n#ifdef A\n1,\n#endif\n);", 2, "whole"),
        ("struct S {\n#ifdef A\na: f32, b: f32,\n#endif\n}", 3, "one member"),
    ] {
        let refusal = translate(wgsl).unwrap_err().to_string();
        assert!(
            refusal.starts_with(&format!("line {line} ")) && refusal.contains(cause),
            "{wgsl}: {refusal}"
        );
    }
}

proptest! {
    #![proptest_config(crate::version::seeded())]

    #[test]
    fn any_lines_are_refused_or_keep_their_numbers_and_lose_their_directives(
        lines in prop::collection::vec(prop::sample::select(vec![
            "#ifdef A", "#else", "#else ifdef B", "#endif", "#import bevy_pbr::morph", "#import bevy_pbr::{", "}",
            "struct S {", "a: f32,", "let n = #{N}u;", "let é = 1;", "",
        ]), 0..7),
    ) {
        match translate(&(lines.join("\n") + "\nconst LAST = 1;")) {
            Ok(wesl) => {
                prop_assert!(wesl.source.lines().nth(lines.len().max(1)).is_some_and(|line| line == "const LAST = 1;"));
                prop_assert!(!wesl.source.contains('#'));
            }
            Err(refusal) => prop_assert!(refusal.to_string().starts_with("line ")),
        }
    }
}
