//! Draws each effect beside its peer, headless at 1280 × 720, and prints their median frame times.

mod cases;
#[path = "../../examples/common/headless.rs"]
mod headless;
mod resources;
mod side;
mod stalls;

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use bevy::{prelude::*, render::renderer::RenderAdapterInfo};
use cases::{CASES, Case};
use clap::Parser;
use side::{Side, median};

const TURN_FRAMES: usize = 3;
const LEAST_FRAMES: usize = 9;

#[derive(Parser)]
struct Arguments {
    /// Cases to run; all by default
    cases: Vec<String>,
    /// Seconds to spend on each case
    #[arg(long, default_value_t = 6)]
    seconds: u64,
    /// Where to save a picture of each side
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/target/pictures"))]
    pictures: PathBuf,
    /// Report CPU time, draw calls and memory, at the usual size and ten times it
    #[arg(long)]
    resources: bool,
    /// Report those at only this multiple of the usual size, for one case
    #[arg(long)]
    scale: Option<f32>,
    /// Report what a pick, a morph, a large spawn and churn cost
    #[arg(long)]
    stalls: bool,
}

fn compare(case: &Case, arguments: &Arguments, first: bool) -> Result {
    let mut sides = [Side::new(case.ours, 1.0)?, Side::new(case.baseline, 1.0)?];
    if first {
        let adapter = sides[0].app.world().resource::<RenderAdapterInfo>();
        println!("adapter: {} ({} {})", adapter.name, adapter.driver, adapter.driver_info);
    }
    let (start, mut times) = (Instant::now(), [Vec::new(), Vec::new()]);
    while times[0].len() < LEAST_FRAMES || start.elapsed() < Duration::from_secs(arguments.seconds) {
        for (side, times) in sides.iter_mut().zip(&mut times) {
            for _ in 0..TURN_FRAMES {
                times.push(side.frame()?);
            }
        }
    }
    std::fs::create_dir_all(&arguments.pictures)?;
    for (side, name) in sides.iter().zip(["ours", "baseline"]) {
        side.save(&arguments.pictures.join(format!("{}_{name}.png", case.name)))?;
    }
    let [ours, baseline] = times.map(median);
    println!("{} ratio={:.3} ours_ms={ours:.2} baseline_ms={baseline:.2}", case.name, ours / baseline);
    Ok(())
}

fn run(arguments: &Arguments) -> Result {
    headless::check_driver()?;
    if arguments.stalls {
        return stalls::report();
    }
    if let Some(unknown) = arguments.cases.iter().find(|name| CASES.iter().all(|case| case.name != *name)) {
        let names: Vec<_> = CASES.iter().map(|case| case.name).collect();
        return Err(format!("no case is called {unknown}. Give any of {}", names.join(", ")).into());
    }
    let chosen = CASES
        .iter()
        .filter(|case| arguments.cases.is_empty() || arguments.cases.iter().any(|name| name == case.name));
    for (index, case) in chosen.enumerate() {
        match arguments.scale {
            Some(scale) => resources::measure(case, scale)?,
            None if arguments.resources => resources::report(case)?,
            None => compare(case, arguments, index == 0)?,
        }
    }
    Ok(())
}

fn main() -> AppExit {
    run(&Arguments::parse()).map_or_else(
        |error| {
            eprintln!("error: {error}");
            AppExit::error()
        },
        |()| AppExit::Success,
    )
}
