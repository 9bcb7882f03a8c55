//! What the examples say to a bad flag or file. `cargo test` builds them; with `--test examples`,
//! run `cargo build --examples` first.

use std::{
    env, fs,
    path::Path,
    process::{Command, Output},
};

fn run(example: &str, folder: &Path, flags: &[&str]) -> Output {
    let program = env::current_exe().unwrap().parent().unwrap().with_file_name("examples").join(example);
    let mut command = Command::new(&program);
    let output = command.current_dir(folder).args(["--size", "32x32"]).args(flags).output();
    output.unwrap_or_else(|error| panic!("{}: {error}", program.display()))
}

#[track_caller]
fn assert_refuses(output: &Output, parts: &[&str]) {
    let said = String::from_utf8_lossy(&output.stderr);
    let errors: Vec<_> = said.lines().filter(|line| line.starts_with("error:")).collect();
    assert!(!output.status.success() && !said.contains("panicked"), "{said}");
    assert!(matches!(errors[..], [only] if parts.iter().all(|part| only.contains(part))), "{said}");
}

#[test]
fn a_bad_picture_is_named_with_its_fault() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes.png"), "not a picture").unwrap();
    let mut huge =
        png::Encoder::new(fs::File::create(folder.path().join("huge.png")).unwrap(), 30_000, 20_000);
    huge.set_color(png::ColorType::Rgb);
    huge.write_header().unwrap().write_chunk(png::chunk::IDAT, &[]).unwrap();

    for (file, fault) in [("absent.png", "cannot read"), ("notes.png", "as a PNG"), ("huge.png", "512 MiB")] {
        let output = run("particles", folder.path(), &["--screenshot", "out.png", "--picture", file]);
        assert_refuses(&output, &[file, fault]);
    }
    assert!(!folder.path().join("out.png").exists());
}

#[test]
fn a_bad_model_is_named_with_its_fault() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes.glb"), "not a model").unwrap();
    fs::write(folder.path().join("empty.gltf"), r#"{"asset": {"version": "2.0"}}"#).unwrap();
    for (file, fault) in [("absent.glb", "cannot load"), ("notes.glb", "as glTF"), ("empty.gltf", "no scene")]
    {
        let output = run("restyle", folder.path(), &["--screenshot", "out.png", "--model", file]);
        assert_refuses(&output, &[file, fault]);
    }
}

#[test]
fn a_screenshot_is_in_the_format_that_its_name_says() {
    let folder = tempfile::tempdir().unwrap();
    for file in ["out.png", "out.JPG", "out.webp"] {
        assert!(run("ring", folder.path(), &["--screenshot", file]).status.success());
        let format = image::guess_format(&fs::read(folder.path().join(file)).unwrap()).unwrap();
        assert_eq!(format, image::ImageFormat::from_path(file).unwrap());
    }
    assert_refuses(
        &run("ring", folder.path(), &["--screenshot", "out.gif"]),
        &["out.gif", ".png, .jpg or .webp"],
    );
}
