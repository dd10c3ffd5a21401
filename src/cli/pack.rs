use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;
use tiltway::pack::{self, EXTENSION};
use tiltway::source::{Disk, has_extension};
use tiltway::stage::FileKind;

use super::check::stage_files;
use super::{Done, about, say};

/// Make one file to share, of stages or a course with their meshes, kits, goal models, pictures and proofs
#[derive(clap::Args)]
pub struct Pack {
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

impl Pack {
    pub fn run(&self, json: bool) -> Done {
        let in_folders = self.paths.iter().filter(|path| path.is_dir()).flat_map(|folder| courses_in(folder));
        let (mut pack, warnings) = pack::Pack::gather(&[in_folders.collect(), stage_files(&self.paths)?].concat())?;
        warnings.0.iter().try_for_each(|warning| writeln!(std::io::stderr(), "{warning}"))?;
        pack.name = self.name.clone().unwrap_or(pack.name);
        let output = self.output.clone().unwrap_or_else(|| name_after(&self.paths[0]));
        let output = if has_extension(&output, EXTENSION) { output } else { output.with_added_extension(EXTENSION) };
        pack.write(&output).map_err(|error| about(&output, format!("cannot write this file: {error}")))?;
        let (stages, bytes) = (pack.paths_of(FileKind::Stage).count(), output.metadata()?.len());
        if json {
            let files: Vec<_> = pack.paths().map(Path::to_string_lossy).collect();
            return say(
                json!({ "file": output.to_string_lossy(), "name": pack.name, "stages": stages, "files": files, "bytes": bytes }),
            );
        }
        pack.paths().try_for_each(|path| say(format_args!("  {}", path.display())))?;
        let plural = if stages == 1 { "" } else { "s" };
        say(format_args!("Wrote {}: {stages} stage{plural}, {} kB.", output.display(), bytes.div_ceil(1000)))
    }
}

fn courses_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten().map(|entry| entry.into_path());
    files.filter(|path| has_extension(path, "toml") && FileKind::of(&Disk, path) == FileKind::Course)
}

/// A `course.toml` goes by its folder's name.
fn name_after(path: &Path) -> PathBuf {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let stems = path.ancestors().filter_map(Path::file_stem);
    stems.into_iter().find(|stem| !stem.eq_ignore_ascii_case("course")).unwrap_or("stages".as_ref()).into()
}
