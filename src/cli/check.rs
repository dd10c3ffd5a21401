use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;
use tiltway::course::Course;
use tiltway::math::{Bounds, DVec3};
use tiltway::pack::{self, Pack};
use tiltway::sim::{Layout, State};
use tiltway::source::{Disk, Files, Problems, has_extension};
use tiltway::stage::{BodyKind, FileKind, Shape, Stage};

use super::{Done, Failure, about, say, seconds};

/// Find the mistakes in stages, and print their sizes and their tracks' marks
#[derive(clap::Args)]
pub struct Check {
    /// Stages, courses or packs. A folder stands for every stage in it, at any depth
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also print where each object that has an id is at this time
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    at: Option<f64>,
}

impl Check {
    pub fn run(&self, json: bool) -> Done {
        let mut verdicts = Vec::new();
        for path in stage_files(&self.paths)? {
            if has_extension(&path, pack::EXTENSION) {
                let pack = Pack::read(&path)?;
                for inside in pack.paths_of(FileKind::Course).chain(pack.paths_of(FileKind::Stage)) {
                    verdicts.push(self.check(&pack, inside, json)?);
                }
            } else {
                verdicts.push(self.check(&Disk, &path, json)?);
            }
        }
        let (count, failed) = (verdicts.len(), verdicts.iter().filter(|is_ok| !**is_ok).count());
        if failed == 0 { Ok(()) } else { Err(format!("{failed} of {count} stages have errors").into()) }
    }

    fn check(&self, files: &dyn Files, path: &Path, json: bool) -> Result<bool, Failure> {
        if FileKind::of(files, path) == FileKind::Course {
            return check_course(files, path, json);
        }
        let loaded = Stage::load(files, path);
        let problems = loaded.as_ref().map_or_else(|problems| problems, |stage| &stage.warnings);
        if !problems.0.is_empty() {
            writeln!(std::io::stderr(), "{problems}")?;
        }
        match &loaded {
            Ok(stage) => self.describe(stage, problems, json)?,
            Err(_) if json => {
                say(json!({ "file": path.to_string_lossy(), "ok": false, "problems": listed(problems) }))?
            }
            Err(_) => {}
        }
        Ok(loaded.is_ok())
    }

    fn describe(&self, stage: &Stage, warnings: &Problems, json: bool) -> Done {
        let (start, later, mut layout) =
            (State::new(stage), State::at_time(stage, self.at.unwrap_or(0.0)), Layout::new(stage));
        let (mut triangles, mut bounds, mut marks, mut places) = (0, Bounds::EMPTY, Vec::new(), Vec::new());
        for (index, object) in stage.objects.iter().enumerate() {
            let frame = layout.frame(stage, &start, index, 1.0);
            if let Some(mesh) = object.shape.as_ref().and_then(Shape::mesh).filter(|_| object.body == BodyKind::Hard) {
                triangles += mesh.triangles.len();
                bounds = bounds.join(mesh.bounds_in(&frame.place));
            }
            for mark in object.marks.iter().filter(|_| object.part_of.is_none()) {
                let way = frame.turn * mark.direction;
                let yaw = libm::atan2(-way.x, -way.z).to_degrees() + 0.0;
                marks.push((object.id.as_deref(), mark, frame.place.transform_point3(mark.position), yaw));
            }
            if let Some(id) = object.id.as_deref().filter(|_| self.at.is_some() && object.part_of.is_none()) {
                places.push((id, layout.frame(stage, &later, index, 1.0).origin()));
            }
        }
        if json {
            let marks = marks.iter().map(|(track, mark, position, yaw)| {
                json!({ "track": track, "name": mark.name, "distance": mark.distance, "position": position, "yaw": yaw })
            });
            let mut line = json!({
                "file": stage.path.to_string_lossy(),
                "ok": true,
                "triangles": triangles,
                "bounds": (!bounds.is_empty()).then_some(bounds),
                "marks": marks.collect::<Vec<_>>(),
                "problems": listed(warnings),
            });
            if self.at.is_some() {
                line["objects"] =
                    places.iter().map(|(id, position)| json!({ "id": id, "position": position })).collect();
            }
            return say(line);
        }
        let size = if bounds.is_empty() {
            String::new()
        } else {
            format!(" from {} to {}", point(bounds.min), point(bounds.max))
        };
        say(format_args!("{}: ok, {triangles} hard triangles{size}", stage.path.display()))?;
        for (track, mark, position, yaw) in marks {
            let (track, name) = (track.unwrap_or("track").escape_debug(), mark.name.escape_debug());
            say(format_args!("  {track} {name}: {:.2} m along, at {}, yaw {yaw:.1}", mark.distance, point(position)))?;
        }
        places
            .iter()
            .try_for_each(|(id, position)| say(format_args!("  {}: at {}", id.escape_debug(), point(*position))))
    }
}

/// Says whether it is sound. Its stages must be there, but are not loaded.
fn check_course(files: &dyn Files, path: &Path, json: bool) -> Result<bool, Failure> {
    let loaded = Course::load(files, path);
    let problems = loaded.as_ref().err().cloned().unwrap_or_default();
    if loaded.is_err() {
        writeln!(std::io::stderr(), "{problems}")?;
    }
    match &loaded {
        _ if json => {
            say(json!({ "file": path.to_string_lossy(), "ok": loaded.is_ok(), "problems": listed(&problems) }))?
        }
        Ok(course) => say(format_args!("{}: ok, a course of {} stages", path.display(), course.stages.len()))?,
        Err(_) => {}
    }
    Ok(loaded.is_ok())
}

fn point(point: DVec3) -> String {
    format!("{:?}", point.to_array().map(|number| (number * 1000.0).round() / 1000.0 + 0.0))
}

/// A path that is not Unicode cannot be JSON, and is on standard error all the same.
fn listed(problems: &Problems) -> serde_json::Value {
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
        let before = files.len();
        for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
            files.extend(Some(entry?.into_path()).filter(|path| is_stage(path)));
        }
        if files.len() == before {
            return Err(about(path, "there are no stages in this folder"));
        }
    }
    Ok(files)
}

fn is_stage(path: &Path) -> bool {
    // macOS leaves a `._` file of its own beside each one that it copies.
    let is_resource_fork = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
    has_extension(path, "toml") && !path.is_dir() && !is_resource_fork && FileKind::of(&Disk, path) == FileKind::Stage
}
