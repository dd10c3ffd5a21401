//! Tiltway's physics beside a headless Avian: the same stages, the same stick, one thread each.
//!
//! `cargo bench --no-default-features --features avian --bench physics -- [STAGE...]`

mod avian;
mod stages;

use std::path::PathBuf;
use std::time::Instant;

use avian::Avian;
use clap::Parser;
use tiltway::math::{DVec2, DVec3, Random};
use tiltway::sim::{Input, State, step};
use tiltway::source::{Disk, Problems};
use tiltway::stage::Stage;

const TICKS_A_MOVE: u32 = 60;
const TICKS_A_RUN: u32 = 1200;
/// Each figure is the best of this many rounds of the same ticks, which leaves out what else the machine was doing.
const ROUNDS: usize = 5;

#[derive(Parser)]
struct Arguments {
    stages: Vec<PathBuf>,
    /// Ticks in a round
    #[arg(long, default_value_t = 12_000)]
    ticks: u32,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

trait Engine {
    fn restart(&mut self);
    /// Gives false once the run is over.
    fn tick(&mut self, stick: DVec2) -> bool;
    /// Position and velocity.
    fn ball(&self) -> [DVec3; 2];
}

struct Tiltway<'a> {
    stage: &'a Stage,
    fresh: State,
    state: State,
}

impl<'a> Tiltway<'a> {
    fn new(stage: &'a Stage) -> Self {
        Self { stage, fresh: State::new(stage), state: State::new(stage) }
    }
}

impl Engine for Tiltway<'_> {
    fn restart(&mut self) {
        self.state.clone_from(&self.fresh);
    }

    fn tick(&mut self, stick: DVec2) -> bool {
        step(self.stage, &mut self.state, Input::new(stick, 0.0));
        self.state.ending().is_none()
    }

    fn ball(&self) -> [DVec3; 2] {
        [self.state.position(), self.state.velocity()]
    }
}

/// Microseconds a tick, with the stick of `tiltway bench`.
fn measure(engine: &mut impl Engine, ticks: u32) -> f64 {
    let round = |_| {
        let mut random = Random::new(1);
        let mut stick = DVec2::ZERO;
        let mut age = 0;
        engine.restart();
        let began = Instant::now();
        for tick in 0..ticks {
            if tick.is_multiple_of(TICKS_A_MOVE) {
                stick = random.direction();
            }
            age += 1;
            if !engine.tick(stick) || age == TICKS_A_RUN {
                engine.restart();
                age = 0;
            }
        }
        began.elapsed().as_secs_f64() * 1e6 / f64::from(ticks)
    };
    (0..ROUNDS).map(round).fold(f64::INFINITY, f64::min)
}

/// Prints a row, and gives how many times as fast Tiltway is.
fn compare(name: &str, stage: &Stage, ticks: u32) -> f64 {
    let ours = measure(&mut Tiltway::new(stage), ticks);
    let theirs = measure(&mut Avian::new(stage), ticks);
    println!("| {name} | {ours:.3} | {theirs:.1} | {:.0}× |", theirs / ours);
    theirs / ours
}

/// How high the ball rises and how far it is turned aside, in mm, and the speed that it keeps, over flush boxes.
fn roll_over_seams(engine: &mut impl Engine, name: &str) {
    engine.restart();
    let [start, speed] = engine.ball();
    let mut rise = 0.0_f64;
    let mut aside = 0.0_f64;
    for _ in 0..360 {
        engine.tick(DVec2::ZERO);
        let moved = engine.ball()[0] - start;
        rise = rise.max(moved.y);
        aside = aside.max(moved.dot(speed.cross(DVec3::Y).normalize()).abs());
    }
    let kept = 100.0 * engine.ball()[1].length() / speed.length();
    println!("| {name} | {:.2} | {:.2} | {kept:.1}% |", rise * 1000.0, aside * 1000.0);
}

/// The most memory that this process has held, where the system says.
fn peak_memory() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes: u64 =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?.parse().ok()?;
    Some(format!(", with a peak of {} MB", kilobytes / 1024))
}

fn main() -> Result<(), Problems> {
    let Arguments { stages: paths, ticks, .. } = Arguments::parse();
    let files = stages::terrain(708);
    let began = Instant::now();
    let triangles =
        stages::load(&files)?.objects[0].shape.as_ref().and_then(|shape| Some(shape.mesh()?.triangles.len()));
    let seconds = began.elapsed().as_secs_f64();
    let memory = peak_memory().unwrap_or_default();
    println!("A stage of {} triangles loads in {seconds:.2} s{memory}.\n", triangles.unwrap_or(0));

    println!("| stage | Tiltway, µs a tick | Avian, µs a tick | ratio |\n|---|---|---|---|");
    let mut logarithms = 0.0;
    for path in &paths {
        let stage = Stage::load(&Disk, path)?;
        logarithms += libm::log(compare(&stage.name, &stage, ticks));
    }
    if !paths.is_empty() {
        println!("| geometric mean | | | {:.0}× |", libm::exp(logarithms / paths.len() as f64));
    }
    compare("1,000 moving platforms", &stages::load(&stages::platforms(1000))?, ticks / 10);

    println!("\n| stage | µs a tick | ten times as large | ratio |\n|---|---|---|---|");
    let sizes = [
        ("100,000 triangles", [stages::terrain(224), stages::terrain(708)]),
        ("10,000 boxes", [stages::tiles(100, DVec3::ZERO), stages::tiles(316, DVec3::ZERO)]),
    ];
    for (name, [small, large]) in sizes {
        let time = |files| stages::load(&files).map(|stage| measure(&mut Tiltway::new(&stage), 10 * ticks));
        let small = time(small)?;
        let large = time(large)?;
        println!("| {name} | {small:.3} | {large:.3} | {:.2} |", large / small);
    }

    println!("\n| 3 s over flush boxes | rise, mm | drift, mm | speed kept |\n|---|---|---|---|");
    let stage = stages::load(&stages::tiles(60, DVec3::new(6.0, 0.0, -8.0)))?;
    roll_over_seams(&mut Tiltway::new(&stage), "Tiltway");
    roll_over_seams(&mut Avian::new(&stage), "Avian");
    Ok(())
}
