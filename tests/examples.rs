//! What the examples say to a bad flag or file. `cargo test` builds them; with `--test examples`,
//! run `cargo build --examples` first.

#[path = "../examples/globe/flights.rs"]
mod flights;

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

const HEADER: &str = "name,from_lat,from_lon,to_lat,to_lon,departure,arrival";

#[test]
fn flights_are_read_as_spreadsheets_save_them() {
    let ends = [[51.5, -0.1], [-23.5, -46.6]];
    let wanted = vec![flights::Flight {
        name: "São Paulo, 1".into(),
        ends,
        times: Some(1_798_725_900.0..1_798_765_200.0),
    }];
    let row = |times: &str| format!("{HEADER}\n\"São Paulo, 1\",51.5,-0.1,-23.5,-46.6,{times}\n");
    let plain = row("1798725900,1798765200");
    let european = "\u{feff}Flights;;\r\n\r\nName;From Latitude (°);From Longitude;To Lat;To Lng;Departure time;Arrival\r\n\
        São Paulo, 1;51,5;−0,1; -23,5 ;-46,6;31.12.2026 14:05;01.01.2027 01:00\r\n;;;;;;\r\n";
    let wide =
        "\u{feff}".chars().chain(plain.replace(",", "\t").replace("o\t", "o,").chars()).collect::<String>();
    for bytes in [
        plain.clone().into_bytes(),
        plain.replace('\n', "\r").into_bytes(),
        european.into(),
        wide.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        row("2026-12-31T15:05:00+01:00,2027-01-01 01:00").into_bytes(),
        row("46387.5868055556,46388.0416666667").into_bytes(),
        row("12/31/26 2:05 PM,1/1/27 1:00 AM").into_bytes(),
        row("31/12/2026 14:05:00,01/01/2027 1:00").into_bytes(),
    ] {
        assert_eq!(flights::parse(&bytes).as_ref(), Ok(&wanted), "{}", String::from_utf8_lossy(&bytes));
    }
    assert_eq!(flights::parse(row("23:00,1:30").as_bytes()).unwrap()[0].times, Some(82_800.0..91_800.0));
    assert_eq!(flights::parse(row(",").as_bytes()).unwrap()[0].times, None);
}

#[test]
fn a_bad_flight_is_named_by_its_line() {
    for (row, fault) in [
        ("b,91,0,0,0,1,2", "from_lat is \"91\""),
        ("b,1,2,3", "to_lon is \"\""),
        ("b,1,2,3,4,noon,2", "departure is \"noon\""),
        ("b,1,2,3,4,9,2", "arrives before"),
        ("b,1,5,2,3,4,1,2", "more than the header's 7"),
        ("b,1,2,3,4,01/02/2026 10:00,01/02/2026 11:00", "the day or the month"),
    ] {
        let said =
            flights::parse(format!("{HEADER}\r\n\"a\nb\",1,2,3,4,5,6\r\n\r\n{row}").as_bytes()).unwrap_err();
        assert!(said.starts_with("line 5: ") && said.contains(fault), "{said}");
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes.csv"), "a,b\n1,2").unwrap();
    let output = run("globe", folder.path(), &["--screenshot", "out.png", "--routes", "notes.csv"]);
    assert_refuses(&output, &["notes.csv", "from_lat"]);
}
