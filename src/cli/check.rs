//! `tiltway check`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::json;
use tiltway::course::Course;
use tiltway::math::{Bounds, DVec3};
use tiltway::pack::{self, Pack};
use tiltway::sim::{Layout, State};
use tiltway::sound::Tune;
use tiltway::source::{Disk, Files, Problems, beside, has_extension};
use tiltway::stage::world::World;
use tiltway::stage::{BodyKind, FileKind, Mark, Shape, Stage};

use super::console::{ResultLines, print_problems};
use super::{Done, Failure, about, say, seconds};

/// Find the mistakes in stages, and print their sizes and their tracks' marks
#[derive(clap::Args)]
pub struct CheckCommand {
    /// Stages, courses, worlds, scores or packs. A folder stands for every stage, world and score in it, at any depth
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also print where each object that has an id is at this time
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    at: Option<f64>,
}

#[derive(Debug, thiserror::Error)]
#[error("there are no stages in this folder")]
struct NoStagesInFolder;

/// What is printed of a stage that loads.
struct Measurements<'a> {
    /// Of the hard bodies, as are the bounds.
    triangles: usize,
    bounds: Bounds,
    marks: Vec<PlacedMark<'a>>,
    /// Each object's id and position, if `--at` was given.
    positions: Option<Vec<(&'a str, DVec3)>>,
}

/// A track's mark, in the world's frame.
struct PlacedMark<'a> {
    track: Option<&'a str>,
    mark: &'a Mark,
    position: DVec3,
    yaw: f64,
}

/// Prints what is found in each file, and counts the files.
struct Checker {
    json: bool,
    at: Option<f64>,
    lines: ResultLines,
    checked: usize,
    failed: usize,
    /// With `--json`, a folder gives a line for each stage, and for its other files only if they are wrong.
    lists_only_stages: bool,
    /// The files that were read for those that have been checked.
    covered: BTreeSet<PathBuf>,
}

impl CheckCommand {
    pub fn run(&self, json: bool) -> Done {
        let lines = ResultLines::default();
        let covered = BTreeSet::new();
        let mut checker =
            Checker { json, at: self.at, lines, checked: 0, failed: 0, lists_only_stages: false, covered };
        let mut named = Vec::new();
        let mut worlds_and_scores = Vec::new();
        for path in &self.paths {
            let mut others = Vec::new();
            if path.is_dir() {
                others = [files_in(path, FileKind::World)?, files_in(path, FileKind::Score)?].concat();
            }
            if others.is_empty() {
                named.extend(stage_files(std::slice::from_ref(path))?);
            } else {
                named.extend(files_in(path, FileKind::Stage)?);
            }
            worlds_and_scores.extend(others);
        }
        for path in named {
            if has_extension(&path, pack::EXTENSION) {
                checker.pack(&path)?;
            } else {
                checker.file(&Disk, &path)?;
            }
        }
        checker.lists_only_stages = true;
        // One that a stage uses has been checked with that stage.
        for path in worlds_and_scores {
            if !checker.covered.contains(&shortest(&path)) {
                checker.file(&Disk, &path)?;
            }
        }
        let Checker { lines, checked, failed, .. } = checker;
        lines.finish(if failed == 0 { Ok(()) } else { Err(Failure::NotValid { failed, stages: checked }) })
    }
}

impl Checker {
    fn pack(&mut self, path: &Path) -> Done {
        let pack = match Pack::read(path) {
            Ok(pack) => pack,
            Err(problems) => return self.refuse(path, &problems),
        };
        for inside in pack.paths_of(FileKind::Course).chain(pack.paths_of(FileKind::Stage)) {
            self.file(&pack, inside)?;
        }
        Ok(())
    }

    fn file(&mut self, files: &dyn Files, path: &Path) -> Done {
        self.lines.flush()?;
        match FileKind::of(files, path) {
            FileKind::Course => self.course(files, path),
            FileKind::World => self.world(files, path),
            FileKind::Score => self.score(files, path),
            _ => self.stage(files, path),
        }
    }

    fn world(&mut self, files: &dyn Files, path: &Path) -> Done {
        let world = match World::load(files, path) {
            Ok(world) => world,
            Err(problems) => return self.refuse(path, &problems),
        };
        self.covered.extend(world.sources.iter().map(|source| shortest(source)));
        self.accept(path, "a world", &world.warnings)
    }

    fn score(&mut self, files: &dyn Files, path: &Path) -> Done {
        match Tune::load_score(files, path) {
            Ok(_) => self.accept(path, "a score", &Problems::default()),
            Err(problems) => self.refuse(path, &problems),
        }
    }

    /// For a file that is not a stage.
    fn accept(&mut self, path: &Path, what: &str, warnings: &Problems) -> Done {
        self.checked += 1;
        print_problems(warnings);
        if !self.json {
            return say(format_args!("{}: ok, {what}", path.display()));
        }
        if self.lists_only_stages {
            return Ok(());
        }
        self.lines.push(json!({ "file": path.to_string_lossy(), "ok": true, "problems": problems_json(warnings) }))
    }

    fn stage(&mut self, files: &dyn Files, path: &Path) -> Done {
        let stage = match Stage::load(files, path) {
            Ok(stage) => stage,
            Err(problems) => return self.refuse(path, &problems),
        };
        self.checked += 1;
        self.covered.extend(stage.sources.iter().map(|source| shortest(source)));
        print_problems(&stage.warnings);
        let measurements = Measurements::of(&stage, self.at);
        if self.json { self.lines.push(measurements.json(&stage)) } else { measurements.print(&stage.path) }
    }

    /// Its stages must be there, but are not loaded.
    fn course(&mut self, files: &dyn Files, path: &Path) -> Done {
        let course = match Course::load(files, path) {
            Ok(course) => course,
            Err(problems) => return self.refuse(path, &problems),
        };
        self.accept(path, &format!("a course of {} stages", course.stages.len()), &Problems::default())
    }

    fn refuse(&mut self, path: &Path, problems: &Problems) -> Done {
        self.checked += 1;
        self.failed += 1;
        self.covered.extend(problems.0.iter().map(|problem| shortest(&problem.file)));
        print_problems(problems);
        if !self.json {
            return Ok(());
        }
        let file = path.to_string_lossy();
        let error = problems.to_string();
        self.lines.push(json!({ "file": file, "ok": false, "problems": problems_json(problems), "error": error }))
    }
}

impl<'a> Measurements<'a> {
    fn of(stage: &'a Stage, at: Option<f64>) -> Self {
        let start = State::new(stage);
        let mut layout = Layout::new(stage);
        let mut triangles = 0;
        let mut bounds = Bounds::EMPTY;
        let mut marks = Vec::new();
        for (index, object) in stage.objects.iter().enumerate() {
            let frame = layout.frame(stage, &start, index, 1.0);
            if let Some(mesh) = object.shape.as_ref().and_then(Shape::mesh)
                && object.body == BodyKind::Hard
            {
                triangles += mesh.triangles.len();
                bounds = bounds.join(mesh.bounds_in(&frame.place));
            }
            if object.part_of.is_some() {
                continue;
            }
            for mark in &object.marks {
                let direction = frame.turn * mark.direction;
                let yaw = libm::atan2(-direction.x, -direction.z).to_degrees() + 0.0;
                let position = frame.place.transform_point3(mark.position);
                marks.push(PlacedMark { track: object.id.as_deref(), mark, position, yaw });
            }
        }
        Self { triangles, bounds, marks, positions: at.map(|seconds| positions_at(stage, seconds)) }
    }

    fn json(&self, stage: &Stage) -> serde_json::Value {
        let marks = self.marks.iter().map(|PlacedMark { track, mark, position, yaw }| {
            json!({ "track": track, "name": mark.name, "distance": mark.distance, "position": position, "yaw": yaw })
        });
        let mut line = json!({
            "file": stage.path.to_string_lossy(),
            "ok": true,
            "digest": stage.digest(),
            "triangles": self.triangles,
            "bounds": (!self.bounds.is_empty()).then_some(self.bounds),
            "marks": marks.collect::<Vec<_>>(),
            "problems": problems_json(&stage.warnings),
        });
        if let Some(positions) = &self.positions {
            line["objects"] =
                positions.iter().map(|(id, position)| json!({ "id": id, "position": position })).collect();
        }
        line
    }

    fn print(&self, path: &Path) -> Done {
        let size = if self.bounds.is_empty() {
            String::new()
        } else {
            format!(" from {} to {}", point(self.bounds.min), point(self.bounds.max))
        };
        say(format_args!("{}: ok, {} hard triangles{size}", path.display(), self.triangles))?;
        for &PlacedMark { track, mark, position, yaw } in &self.marks {
            let track = track.unwrap_or("track").escape_debug();
            let name = mark.name.escape_debug();
            say(format_args!("  {track} {name}: {:.2} m along, at {}, yaw {yaw:.1}", mark.distance, point(position)))?;
        }
        for &(id, position) in self.positions.iter().flatten() {
            say(format_args!("  {}: at {}", id.escape_debug(), point(position)))?;
        }
        Ok(())
    }
}

/// Where each object that has an id is at this time.
fn positions_at(stage: &Stage, seconds: f64) -> Vec<(&str, DVec3)> {
    let state = State::at_time(stage, seconds);
    let mut layout = Layout::new(stage);
    let mut positions = Vec::new();
    for (index, object) in stage.objects.iter().enumerate() {
        if let Some(id) = object.id.as_deref()
            && object.part_of.is_none()
        {
            positions.push((id, layout.frame(stage, &state, index, 1.0).origin()));
        }
    }
    positions
}

fn point(point: DVec3) -> String {
    format!("{:?}", point.to_array().map(|number| (number * 1000.0).round() / 1000.0 + 0.0))
}

/// Gives `null` if a path is not Unicode, which JSON cannot hold. The problems are on standard error in any case.
fn problems_json(problems: &Problems) -> serde_json::Value {
    serde_json::to_value(&problems.0).unwrap_or_default()
}

/// The files that are named, and the stages in the folders that are.
pub fn stage_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let stages = files_in(path, FileKind::Stage)?;
        if stages.is_empty() {
            return Err(about(path, NoStagesInFolder));
        }
        files.extend(stages);
    }
    Ok(files)
}

/// Those of one kind in a folder, at any depth.
fn files_in(folder: &Path, kind: FileKind) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let file = entry?.into_path();
        if is_of_kind(&file, kind) {
            files.push(file);
        }
    }
    Ok(files)
}

fn is_of_kind(path: &Path, kind: FileKind) -> bool {
    // macOS leaves a `._` file of its own beside each one that it copies.
    let is_resource_fork = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
    has_extension(path, "toml") && !path.is_dir() && !is_resource_fork && FileKind::of(&Disk, path) == kind
}

/// A path as a stage's sources spell it.
fn shortest(path: &Path) -> PathBuf {
    beside(Path::new(""), &path.to_string_lossy())
}
