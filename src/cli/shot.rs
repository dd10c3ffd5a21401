mod footage;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ValueEnum;
use serde_json::json;
use tiltway::camera::{Eye, close_up, overview};
use tiltway::math::DVec3;
use tiltway::sim::State;
use tiltway::source::Disk;
use tiltway::stage::Stage;

use super::overwrite::{sources_of, spare_inputs};
use super::picture::{PictureFormat, UnknownFormat, write_picture};
use super::{Done, Failure, about, say, seconds};
use crate::game::launch::{LaunchError, WindowOptions};
use crate::game::shot::OffscreenRenderer;
use footage::Footage;

/// Save pictures of stages. It needs no display
///
/// An arena is shown in a round of bots, unless --replay gives a match.
#[derive(clap::Args)]
pub struct ShotCommand {
    #[arg(required = true, value_name = "STAGE")]
    stages: Vec<PathBuf>,
    /// A .png or .jpg file, or a folder for files named STAGE-VIEW.png
    #[arg(short, long, value_name = "PNG")]
    output: PathBuf,
    /// One or more, with commas between
    #[arg(long, value_delimiter = ',', default_value = "start")]
    view: Vec<Viewpoint>,
    /// Look from this point, in place of a view
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    #[arg(requires = "aim", conflicts_with = "view")]
    eye: Option<DVec3>,
    /// What the eye looks at
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "eye", group = "aim")]
    target: Option<DVec3>,
    /// Seconds into the run. Several, with commas between, add the time to each file's name
    #[arg(long, value_name = "S", value_delimiter = ',', default_value = "0", value_parser = seconds)]
    time: Vec<f64>,
    /// Show this run or match at that time. With no FILE, the .replay beside each stage
    #[arg(long, value_name = "FILE")]
    replay: Option<Option<PathBuf>>,
    #[command(flatten)]
    window: WindowOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Viewpoint {
    /// From behind the ball
    Start,
    /// The whole stage, from above
    Overview,
    /// The ball and what lies before it, from above and to one side
    Close,
}

impl Viewpoint {
    fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Overview => "overview",
            Self::Close => "close",
        }
    }

    /// `None` stands for the chase camera.
    fn eye(self, stage: &Stage, state: &State) -> Option<Eye> {
        match self {
            Self::Start => None,
            Self::Overview => Some(overview(stage)),
            Self::Close => Some(close_up(stage, state)),
        }
    }
}

/// Parses a point for clap.
fn point(text: &str) -> Result<DVec3, &'static str> {
    const EXPECTED: &str = "expected three numbers from -100000 to 100000, such as 10,8,-4";
    let numbers: Result<Vec<f64>, _> = text.split(',').map(|number| number.trim().parse()).collect();
    let numbers: [f64; 3] = numbers.map_err(|_| EXPECTED)?.try_into().map_err(|_| EXPECTED)?;
    let is_in_range = numbers.iter().all(|number| (-1e5..=1e5).contains(number));
    if is_in_range { Ok(numbers.into()) } else { Err(EXPECTED) }
}

impl ShotCommand {
    pub fn run(&self, json: bool) -> Done {
        if !self.is_to_folder() && PictureFormat::of(&self.output)?.is_none() {
            return Err(about(&self.output, format!("{UnknownFormat}. If it is a new folder, end it with a slash")));
        }
        let files: Vec<_> =
            self.stages.iter().flat_map(|stage| self.moments().map(|moment| self.file(stage, moment))).collect();
        if files.iter().collect::<BTreeSet<_>>().len() < files.len() {
            return Err(about(
                &self.output,
                "two pictures would have one name: give a folder, and stages of different names",
            ));
        }
        let mut inputs: Vec<_> = self.stages.iter().flat_map(|stage| sources_of(stage)).collect();
        inputs.extend(self.stages.iter().filter_map(|stage| self.replay_of(stage)));
        for file in &files {
            spare_inputs(file, &inputs)?;
        }
        // A stage that fails does not cost the others their pictures.
        let mut renderer = None;
        let failures = self.stages.iter().filter_map(|path| self.shoot(path, &mut renderer, json).err());
        let failures: Vec<_> = failures.collect();
        if failures.is_empty() { Ok(()) } else { Err(Failure::Several(failures)) }
    }

    /// `None` stands for the chase camera.
    fn eye(&self, view: Viewpoint, stage: &Stage, state: &State) -> Option<Eye> {
        match self.eye.zip(self.target) {
            Some((eye, target)) => Some(Eye::looking_at(eye, target, DVec3::Y)),
            None => view.eye(stage, state),
        }
    }

    fn is_to_folder(&self) -> bool {
        let ends_with_slash = self.output.to_string_lossy().ends_with(std::path::is_separator);
        self.output.extension().is_none() || ends_with_slash || self.output.is_dir()
    }

    fn replay_of(&self, stage: &Path) -> Option<PathBuf> {
        self.replay.as_ref().map(|file| file.clone().unwrap_or_else(|| stage.with_extension("replay")))
    }

    fn moments(&self) -> impl Iterator<Item = (Viewpoint, f64)> {
        self.time.iter().flat_map(|&time| self.view.iter().map(move |&view| (view, time)))
    }

    fn file(&self, stage: &Path, (view, time): (Viewpoint, f64)) -> PathBuf {
        if !self.is_to_folder() {
            return self.output.clone();
        }
        let view = if self.eye.is_some() { "eye" } else { view.name() };
        let time = if self.time.len() > 1 { format!("-{time}") } else { String::new() };
        self.output.join(format!("{}-{view}{time}.png", stage.file_stem().unwrap_or_default().to_string_lossy()))
    }

    fn shoot(&self, path: &Path, renderer: &mut Option<Result<OffscreenRenderer, LaunchError>>, json: bool) -> Done {
        let stage = Arc::new(Stage::load(&Disk, path)?);
        let footage = Footage::of(&stage, self.replay_of(path).as_deref())?;
        let renderer = renderer
            .get_or_insert_with(|| OffscreenRenderer::open(&self.window))
            .as_mut()
            .map_err(|cause| Failure::game(cause.clone()))?;
        for (view, time) in self.moments() {
            let picture = footage.picture(renderer, &stage, time, |state| self.eye(view, &stage, state))?;
            let file = self.file(path, (view, time));
            write_picture(&picture, &file)?;
            let name = file.to_string_lossy();
            if json { say(json!({ "file": name })) } else { say(name) }?;
        }
        Ok(())
    }
}
