//! What lets one set of shaders serve two versions of Bevy, and every platform's compiler.

use crate::harness::{
    other_compilers::translate_wgsl,
    version::{REPOSITORY, wesl::translate},
};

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

/// Every stage runs this check as it ends, on all that it has compiled.
#[test]
fn the_check_on_other_compilers_passes_a_shader_only_if_they_can_write_it() {
    let shader =
        |input| format!("@fragment fn f(@builtin({input}) n: u32) -> @location(0) u32 {{ return n; }}");
    assert_eq!(translate_wgsl(&shader("sample_index")), Ok(()));
    assert!(translate_wgsl(&shader("view_index")).unwrap_err().starts_with("HLSL"));
}

#[test]
fn both_packages_have_the_same_examples_and_features() {
    let read = |file: &str| std::fs::read_to_string(format!("{REPOSITORY}/{file}")).unwrap();
    let manifests = ["Cargo.toml", "bevy_0_20/Cargo.toml"].map(read);
    let [old, new] =
        manifests.each_ref().map(|text| text.split("\n\n").find(|part| part.starts_with("[features]")));
    assert!(old.is_some() && old == new);
    for file in std::fs::read_dir(format!("{REPOSITORY}/examples")).unwrap() {
        let name = file.unwrap().path().file_stem().unwrap().display().to_string();
        assert!(name == "common" || manifests[1].contains(&format!("name = \"{name}\"")), "{name}");
    }
}
