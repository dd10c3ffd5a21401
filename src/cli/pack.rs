//! `tiltway pack`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::json;
use tiltway::course::Course;
use tiltway::pack::{EXTENSION, Pack};
use tiltway::replay::proofs;
use tiltway::source::{Disk, has_extension};
use tiltway::stage::FileKind;

use super::check::stage_files;
use super::console::print_problems;
use super::overwrite::{sources_of, spare_inputs};
use super::{Done, cannot_write, say};

/// Make one file to share, of stages or a course with their meshes, kits, goal models, worlds, pictures and proofs
#[derive(clap::Args)]
pub struct PackCommand {
    /// Stage and course files. A folder stands for all that are in it, at any depth
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Where to write it. `.tiltpack` is added if it is left off [default: named after the first PATH, in the current folder]
    #[arg(short, long, value_name = "PACK")]
    output: Option<PathBuf>,
    /// What the menus call its stages, if they are in no course [default: the first stage's name]
    #[arg(long)]
    name: Option<String>,
}

impl PackCommand {
    pub fn run(&self, json: bool) -> Done {
        let in_folders = self.paths.iter().filter(|path| path.is_dir()).flat_map(|folder| courses_in(folder));
        let paths = [in_folders.collect(), stage_files(&self.paths)?].concat();
        let (mut pack, warnings) = Pack::gather(&paths)?;
        print_problems(&warnings);
        if let Some(name) = &self.name {
            pack.name.clone_from(name);
        }
        let inputs = || std::iter::once_with(|| packed_files(&paths)).flatten();
        // Adding the extension would spare an input, but whoever named one has made a mistake.
        if let Some(named) = self.output.as_ref().filter(|named| !has_extension(named, EXTENSION)) {
            spare_inputs(named, inputs())?;
        }
        let output = self.output.clone().unwrap_or_else(|| name_after(&self.paths[0]));
        let output = if has_extension(&output, EXTENSION) { output } else { output.with_added_extension(EXTENSION) };
        spare_inputs(&output, inputs())?;
        pack.write(&output).map_err(|error| cannot_write(&output, error))?;
        let stages = pack.paths_of(FileKind::Stage).count();
        let bytes = output.metadata()?.len();
        if json {
            let files: Vec<_> = pack.paths().map(Path::to_string_lossy).collect();
            return say(
                json!({ "file": output.to_string_lossy(), "name": pack.name, "stages": stages, "files": files, "bytes": bytes }),
            );
        }
        for path in pack.paths() {
            say(format_args!("  {}", path.display()))?;
        }
        let plural = if stages == 1 { "" } else { "s" };
        say(format_args!("Wrote {}: {stages} stage{plural}, {} kB.", output.display(), bytes.div_ceil(1000)))
    }
}

/// The files on the disk that a pack of these stages and courses is made from.
fn packed_files(paths: &[PathBuf]) -> BTreeSet<PathBuf> {
    let mut files = BTreeSet::new();
    let mut waiting = paths.to_vec();
    while let Some(path) = waiting.pop() {
        if !files.insert(path.clone()) {
            continue;
        }
        if let Ok(course) = Course::load(&Disk, &path) {
            waiting.extend(course.all_stages().chain(&course.after).cloned());
        } else {
            files.extend(sources_of(&path));
            files.extend(proofs(&Disk, &path));
            files.insert(path.with_extension("jpg"));
        }
    }
    files
}

fn courses_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten().map(|entry| entry.into_path());
    files.filter(|path| has_extension(path, "toml") && FileKind::of(&Disk, path) == FileKind::Course)
}

/// A `course.toml` goes by its folder's name.
fn name_after(path: &Path) -> PathBuf {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mut stems = path.ancestors().filter_map(Path::file_stem);
    stems.find(|stem| !stem.eq_ignore_ascii_case("course")).unwrap_or("stages".as_ref()).into()
}
