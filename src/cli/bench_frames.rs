use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;
use tiltway::replay::Replay;
use tiltway::source::{Disk, Memory};
use tiltway::stage::Stage;

use super::{Done, Failure, say};
use crate::game::launch::WindowOptions;
use crate::game::shot::OffscreenRenderer;
use crate::game::timing::FrameTimer;

const ONE_BOX: &str = "format = 1\nname = 'One box'\nstart.position = [0, 1, 0]\n[[object]]\nshape.box = [4, 1, 20]";

/// Time the frames of stages, off screen, against a stage of one box. Each follows the .replay beside it
#[derive(clap::Args)]
pub struct BenchFramesCommand {
    #[arg(required = true, value_name = "STAGE")]
    stages: Vec<PathBuf>,
    /// How many frames of each to time
    #[arg(long, value_name = "N", default_value_t = 240, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: u32,
    #[command(flatten)]
    window: WindowOptions,
}

impl BenchFramesCommand {
    pub fn run(&self, json: bool) -> Done {
        let one_box = Memory([("box.toml".into(), ONE_BOX.into())].into());
        let one_box = Arc::new(Stage::load(&one_box, Path::new("box.toml"))?);
        let mut timer = FrameTimer::new(OffscreenRenderer::open(&self.window).map_err(Failure::game)?);
        if !json {
            say("game ms  engine ms  drawing ms  frame ms  speed against one box  memory MB  stage")?;
        }
        for path in &self.stages {
            let stage = Arc::new(Stage::load(&Disk, path)?);
            let inputs = Replay::read(&path.with_extension("replay")).map(|replay| replay.inputs).unwrap_or_default();
            // The box is timed again each time, in case the machine has grown busier.
            let plain = timer.time(&one_box, &[], self.frames.div_ceil(4));
            let times = timer.time(&stage, &inputs, self.frames);
            let speed = plain.frame_ms / times.frame_ms;
            let memory = resident_megabytes();
            let file = path.to_string_lossy();
            if json {
                say(json!({ "file": file, "times": times, "speed_against_one_box": speed, "memory_mb": memory }))?;
            } else {
                let memory = memory.map_or("?".into(), |memory| memory.to_string());
                say(format_args!(
                    "{:7.2}  {:9.2}  {:10.2}  {:8.2}  {speed:21.2}  {memory:>9}  {file}",
                    times.game_ms, times.engine_ms, times.drawing_ms, times.frame_ms
                ))?;
            }
        }
        Ok(())
    }
}

/// Known on Linux only.
fn resident_megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?;
    Some(kilobytes.parse::<u64>().ok()? / 1024)
}
