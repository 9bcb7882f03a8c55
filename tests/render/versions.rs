//! What lets one set of shaders serve two versions of Bevy, and every platform's compiler.

use crate::harness::{other_compilers::translate_wgsl, version::REPOSITORY};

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
