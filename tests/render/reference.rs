//! Draws each case in tests/reference, and holds it to the picture of the original shader.
//!
//! `REFERENCE_DIR` names another folder of cases. `REFERENCE_OUT` names one to save renders in.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_shaderworks::{colored_tetrahedron, prelude::*};
use serde_json::Value;

use crate::harness::{Picture, Stage, props};

struct Case {
    name: String,
    folder: PathBuf,
    scene: Value,
}

fn number(value: &Value) -> f32 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number")) as f32
}

fn vector<const N: usize, V: From<[f32; N]>>(value: &Value) -> V {
    std::array::from_fn(|index| number(&value[index])).into()
}

fn color(value: &Value) -> Option<Color> {
    Some(Srgba::hex(value.as_str()?).unwrap().into())
}

fn own_folder() -> PathBuf {
    Path::new(crate::harness::version::REPOSITORY).join("tests/reference")
}

impl Case {
    fn open(path: &Path) -> Self {
        Self {
            name: path.file_stem().unwrap().to_string_lossy().into(),
            folder: path.parent().unwrap().canonicalize().unwrap(),
            scene: serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap(),
        }
    }

    fn effect(&self) -> &str {
        self.scene["effect"].as_str().unwrap()
    }

    fn clear(&self) -> Color {
        color(&self.scene["clear"]).unwrap_or(Color::BLACK)
    }

    fn stage(&self) -> (Stage, Entity) {
        let size: Vec2 = vector(&self.scene["size"]);
        let mut stage = Stage::sized(size.x as u32, size.y as u32);
        stage.insert_resource(ClearColor(self.clear()));
        let lens = &self.scene["camera"];
        let camera = if lens.is_null() {
            stage.camera()
        } else {
            let camera = stage.camera_at(vector(&lens["position"]));
            let fov = number(&lens["fov_degrees"]).to_radians();
            stage.put(camera, Projection::from(PerspectiveProjection { fov, ..default() }))
        };
        (stage, camera)
    }

    fn place_objects(&self, stage: &mut Stage, material: impl Material) {
        for object in self.scene["objects"].as_array().unwrap() {
            let mesh = match object["mesh"].as_str().unwrap() {
                "sphere" => Sphere::new(1.0).mesh().uv(128, 64),
                "torus_knot" => torus_knot(),
                "tetrahedron" => colored_tetrahedron(),
                other => panic!("no mesh is called {other}"),
            };
            let [x, y, z] = vector(&object["euler_xyz"]);
            let entity = stage.mesh(mesh, material.clone());
            stage.put(
                entity,
                Transform::from_translation(vector(&object["position"])).with_rotation(Quat::from_euler(
                    EulerRot::XYZ,
                    x,
                    y,
                    z,
                )),
            );
        }
    }

    fn render(&self) -> Picture {
        let (mut stage, camera) = self.stage();
        let params = &self.scene["params"];
        match self.effect() {
            "halftone" => self.place_objects(&mut stage, halftone(params)),
            "blinn_phong" => self.place_objects(&mut stage, blinn_phong(params)),
            "liquid" => {
                _ = stage
                    .put(camera, (LiquidBackground(liquid(params)), Progress(number(&params["time"]) / 10.0)))
            }
            "particles" => {
                let picture = stage.load_asset(self.folder.join(params["picture"].as_str().unwrap()));
                stage.spawn(PictureParticles::new(picture.clone()));
                stage.wait_until(|world| props::is_loaded(world, &picture));
            }
            "pattern" => {
                let plane = Rectangle::from_length(4.0);
                if params["name"] == "ring" {
                    let ring = stage.mesh(plane, RingMaterial { ramp: Ramp::default(), ..default() });
                    stage.put(ring, Progress(number(&params["radius"]) / 25.0));
                } else {
                    stage.mesh(plane, SectorMaterial::default());
                }
            }
            other => panic!("no effect is called {other}"),
        }
        stage.shot()
    }

    /// Errors are in 8-bit levels, over the pixels where either picture differs from the clear colour.
    fn score(&self, rendered: &Picture) -> Result<String, String> {
        let (mean_limit, tail_limit) = match self.effect() {
            "halftone" => (2.0, 10.0),
            "blinn_phong" => (1.0, 6.0),
            "pattern" => (1.0, 20.0),
            "liquid" => (1.0, 5.0),
            _ => (7.0, 28.0),
        };
        let wanted = Picture::open(&self.folder.join(format!("{}.png", self.name)));
        assert_eq!(rendered.size, wanted.size, "{}", self.name);
        let clear = self.clear().to_srgba().to_vec3() * 255.0;
        let mut errors: Vec<_> = (soften(rendered).into_iter().zip(soften(&wanted)))
            .filter(|(got, want)| (got - clear).abs().max((want - clear).abs()).max_element() > 2.0)
            .map(|(got, want)| (got - want).abs().element_sum() / 3.0)
            .collect();
        errors.sort_by(f32::total_cmp);
        let mean = errors.iter().sum::<f32>() / errors.len() as f32;
        let rank = 0.99 * (errors.len() - 1) as f32;
        let tail = errors[rank as usize].lerp(errors[rank.ceil() as usize], rank.fract());
        let report = format!(
            "{}: mean {mean:.2} (limit {mean_limit}), 99th percentile {tail:.1} (limit {tail_limit})",
            self.name
        );
        if mean <= mean_limit && tail <= tail_limit { Ok(report) } else { Err(report) }
    }
}

/// A slight blur in linear light, which forgives anti-aliasing and not a misplaced dot.
fn soften(picture: &Picture) -> Vec<Vec3> {
    const KERNEL: [f32; 5] = [1.0, 4.0, 6.0, 4.0, 1.0];
    let (width, height) = (picture.size.x as usize, picture.size.y as usize);
    let level = |index: usize| picture.levels([(index % width) as u32, (index / width) as u32]).round();
    let linear: Vec<_> = (0..width * height).map(|index| (level(index) / 255.0).powf(2.2)).collect();
    let blur = |values: &[Vec3], start: usize, stride: usize| {
        (0..5).map(|tap| values[start + tap * stride] * KERNEL[tap] / 16.0).sum::<Vec3>()
    };
    let columns: Vec<_> = (0..width * (height - 4)).map(|index| blur(&linear, index, width)).collect();
    (0..columns.len())
        .filter(|index| index % width < width - 4)
        .map(|index| 255.0 * blur(&columns, index, 1).powf(1.0 / 2.2))
        .collect()
}

fn halftone(params: &Value) -> HalftoneMaterial {
    let mut material = HalftoneMaterial::new(color(&params["color"]).unwrap(), default());
    for (layer, name) in material.style.layers.iter_mut().zip(["shadow", "light"]) {
        layer.color = color(&params[format!("{name}_color")]).unwrap().with_alpha(layer.color.alpha());
        layer.screen.size = DotSize::Repetitions(number(&params[format!("{name}_repetitions")]));
    }
    material
}

fn blinn_phong(params: &Value) -> BlinnPhongMaterial {
    let light = match params.get("point_light_at") {
        Some(at) => RigLight::point(vector(at)),
        None => RigLight::directional(vector(&params["directional_light_from"])),
    };
    let style = BlinnPhong {
        shading: if params["shading"] == "per_vertex" {
            ShadingRate::PerVertex
        } else {
            ShadingRate::PerFragment
        },
        diffuse: number(&params["diffuse"]),
        specular: number(&params["specular"]),
        shininess: number(&params["shininess"]),
        lighting: Lighting::Rig(LightRig::new(number(&params["ambient"]), [light])),
        ..default()
    };
    BlinnPhongMaterial::new(color(&params["color"]).unwrap_or(Color::WHITE), style)
}

fn liquid(params: &Value) -> LiquidMaterial {
    LiquidMaterial {
        low_color: color(&params["low"]).unwrap(),
        high_color: color(&params["high"]).unwrap(),
        pointer: vector(&params["pointer"]),
        press: number(&params["press"]),
        manipulate: number(&params["manipulate"]),
        veins: number(&params["veins"]),
        turbulence: number(&params["turbulence"]),
        scale: vector(&params["scale"]),
        offset: vector(&params["offset"]),
        ..default()
    }
}

#[test]
fn every_case_matches_its_original() {
    let folder = std::env::var_os("REFERENCE_DIR").map_or_else(own_folder, PathBuf::from);
    let files = std::fs::read_dir(&folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut paths: Vec<_> = files
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension().is_some_and(|kind| kind == "json"))
        .collect();
    paths.sort();
    assert!(!paths.is_empty(), "{} holds no cases", folder.display());

    let mut failures = Vec::new();
    for case in paths.iter().map(|path| Case::open(path)) {
        let rendered = case.render();
        if let Some(out) = std::env::var_os("REFERENCE_OUT") {
            std::fs::create_dir_all(&out).unwrap();
            rendered.save(Path::new(&out).join(format!("{}.png", case.name)));
        }
        match case.score(&rendered) {
            Ok(report) => println!("{report}"),
            Err(report) => failures.push(report),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn halftone_without_its_dots_does_not_match() {
    for name in ["halftone_default.json", "halftone_coarse.json"] {
        let case = Case::open(&own_folder().join(name));
        let mut material = halftone(&case.scene["params"]);
        material.style.layers.clear();
        let (mut stage, _) = case.stage();
        case.place_objects(&mut stage, material);
        case.score(&stage.shot()).unwrap_err();
    }
}
