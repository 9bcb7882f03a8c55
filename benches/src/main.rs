//! Draws each effect beside its peer, headless, and prints their median frame times.

mod cases;
mod gpu_clock;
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
use gpu_clock::GpuClock;
use side::{OPTIONS, Options, Side, median};
use stalls::STALLS;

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
    #[command(flatten)]
    options: Options,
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
                times.push((side.frame()?, GpuClock::milliseconds(&side.app)?));
            }
        }
    }
    std::fs::create_dir_all(&arguments.pictures)?;
    for (side, name) in sides.iter().zip(["ours", "baseline"]) {
        side.save(&arguments.pictures.join(format!("{}_{name}.png", case.name)))?;
    }
    let [(ours, our_gpu), (baseline, their_gpu)] = times.map(|times| {
        let (frames, gpu) = times.into_iter().unzip();
        (median(frames), median(gpu))
    });
    print!("{} ratio={:.3} ours_ms={ours:.2} baseline_ms={baseline:.2}", case.name, ours / baseline);
    println!(" gpu_ratio={:.3} ours_gpu_ms={our_gpu:.2} baseline_gpu_ms={their_gpu:.2}", our_gpu / their_gpu);
    for (side, name) in sides.iter().zip(["ours", "baseline"]) {
        for (pass, time) in gpu_clock::passes(&side.app) {
            println!("    {name} {pass} gpu_ms={time:.2}");
        }
    }
    Ok(())
}

/// Those with the wanted names, or all if there are none.
fn chosen<'a, T>(all: &'a [T], name: fn(&T) -> &str, wanted: &[String]) -> Result<Vec<&'a T>> {
    let names: Vec<_> = all.iter().map(name).collect();
    if let Some(unknown) = wanted.iter().find(|wanted| !names.contains(&wanted.as_str())) {
        return Err(format!("no case is called {unknown}. Give any of {}", names.join(", ")).into());
    }
    Ok(all
        .iter()
        .filter(|case| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name(case)))
        .collect())
}

fn run(arguments: &Arguments) -> Result {
    headless::check_driver()?;
    OPTIONS.get_or_init(|| arguments.options);
    if arguments.stalls {
        return chosen(&STALLS, |(name, _)| name, &arguments.cases)?
            .into_iter()
            .try_for_each(|(_, report)| report());
    }
    for (index, case) in chosen(CASES, |case| case.name, &arguments.cases)?.into_iter().enumerate() {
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
