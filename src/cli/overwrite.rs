//! Keeps a command from writing over a file that it reads.

use std::path::{Component, Path, PathBuf};

use tiltway::source::Disk;
use tiltway::stage::Stage;

use super::{Done, about};

#[derive(Debug, thiserror::Error)]
enum OverwriteError {
    #[error("writing it would replace {}, which this command reads: name another file", .0.display())]
    Input(PathBuf),
    #[error("two outputs would be written to this one file")]
    Output,
}

/// Fails if `output` is one of `inputs`, by any spelling or link. They are not asked for unless there is such a file.
pub fn spare_inputs(output: &Path, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Done {
    let target = resolved(output);
    if !target.is_file() {
        return Ok(());
    }
    for input in inputs {
        let input = input.as_ref();
        if is_same_file(&target, input) {
            return Err(about(output, OverwriteError::Input(input.to_owned())));
        }
    }
    Ok(())
}

/// Fails if two outputs are one file.
pub fn keep_apart(output: &Path, other: &Path) -> Done {
    if resolved(output) == resolved(other) { Err(about(output, OverwriteError::Output)) } else { Ok(()) }
}

/// A stage's file and, if it loads, the files that it names.
pub fn sources_of(stage: &Path) -> Vec<PathBuf> {
    Stage::load(&Disk, stage).map_or_else(|_| vec![stage.to_owned()], |stage| stage.sources)
}

/// The file that a write to `path` reaches. A write makes missing folders, so `missing/../a.toml` reaches `a.toml`.
pub fn resolved(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        if component == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(component);
        }
        resolved = resolved.canonicalize().unwrap_or(resolved);
    }
    resolved
}

fn is_same_file(file: &Path, other: &Path) -> bool {
    // The comparison opens both, and opening a pipe may never end.
    other.is_file() && same_file::is_same_file(file, other).unwrap_or(false)
}
