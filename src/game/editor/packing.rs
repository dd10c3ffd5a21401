//! Makes a pack of a saved stage or course. Every call here blocks.

use std::io;
use std::path::{Path, PathBuf};

use tiltway::pack::{self, Pack};
use tiltway::source::{Problems, Severity};

use crate::game::platform::{Storage, files, transfer};

#[derive(Debug, thiserror::Error)]
pub enum PackFailure {
    #[error("{}", first_problem(.0))]
    Problems(#[from] Problems),
    #[error(transparent)]
    Write(#[from] io::Error),
}

/// Packs the saved stage, and gives the words to show.
pub fn write_pack(stage: &Path) -> Result<String, PackFailure> {
    let (pack, warnings) = files::gather_pack(stage)?;
    hand_over(&pack, stage.with_extension(pack::EXTENSION), &warnings)
}

/// The same for a course, from a task. It writes nothing, and gives `None`, if `on_progress` gives false.
pub fn write_course_pack(
    course: &Path,
    storage: &Storage,
    on_progress: impl Fn(f64) -> bool,
) -> Option<Result<String, PackFailure>> {
    // The course's latest edit may still be waiting to be saved.
    storage.run_in_turn(|_| {});
    let (pack, warnings) = match files::gather_pack(course) {
        Ok(gathered) => gathered,
        Err(problems) => return Some(Err(problems.into())),
    };
    let path = course_pack_path(course);
    on_progress(0.8).then(|| storage.run_in_turn(move |_| hand_over(&pack, path, &warnings)))
}

/// A `course.toml` goes by its folder's name, unless a stage or a course beside it would have the same pack.
fn course_pack_path(course: &Path) -> PathBuf {
    let stem = course.ancestors().filter_map(Path::file_stem).find(|stem| !stem.eq_ignore_ascii_case("course"));
    let stem = stem.unwrap_or("course".as_ref()).to_string_lossy();
    let is_own = |name: &str| {
        let namesake = course.with_file_name(format!("{name}.toml"));
        course.file_stem() == Some(name.as_ref()) || !files::is_taken(&namesake)
    };
    let name = if is_own(&stem) { stem.into() } else { files::first_free_name(&format!("{stem}-course"), "", is_own) };
    course.with_file_name(name).with_added_extension(pack::EXTENSION)
}

/// Each warning is of a stage that has no proof.
fn hand_over(pack: &Pack, usual_path: PathBuf, warnings: &Problems) -> Result<String, PackFailure> {
    let path = transfer::output_path(usual_path);
    files::write_pack(&path, pack)?;
    let place = transfer::hand_over(&path)?;
    let Some(first) = warnings.0.first() else { return Ok(format!("Packed into {place}.")) };
    let name = first.file.file_name().unwrap_or_default().display();
    let others = if warnings.0.len() > 1 { format!(" and {} more", warnings.0.len() - 1) } else { String::new() };
    Ok(format!("Packed into {place}, with no proof of {name}{others}. Prove, and pack again."))
}

/// The first error, on one line.
pub fn first_problem(problems: &Problems) -> String {
    let Some(first) = problems.0.iter().find(|problem| problem.severity == Severity::Error) else {
        return "it has errors".into();
    };
    let name = first.file.file_name().unwrap_or_default().display();
    let line = if first.line > 0 { format!(", line {}", first.line) } else { String::new() };
    format!("{} ({name}{line})", first.message)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tiltway::stage::FileKind;
    use tiltway::stage::edit::starter;

    use super::*;

    #[test]
    fn a_course_is_packed_under_its_folders_name_unless_it_is_stopped_or_has_an_error() {
        let top = tempfile::tempdir().unwrap();
        let course = top.path().join("ice/course.toml");
        files::write(&course, b"format = 1\ncourse = { name = 'Ice', stages = ['a.toml', 'b.toml'] }").unwrap();
        fs::write(course.with_file_name("a.toml"), starter("A")).unwrap();
        fs::write(course.with_file_name("b.toml"), starter("B").replace("pickup", "pikup")).unwrap();
        let pack = |goes_on| write_course_pack(&course, &Storage::at(top.path()), |_| goes_on);
        assert!(pack(true).unwrap().unwrap_err().to_string().contains("(b.toml, line "));

        fs::write(course.with_file_name("b.toml"), starter("B")).unwrap();
        let path = course.with_file_name("ice.tiltpack");
        assert!(pack(false).is_none() && !files::is_taken(&path));
        assert!(pack(true).unwrap().unwrap().contains("no proof of a.toml and 1 more"));
        assert_eq!(files::read_pack(&path).unwrap().paths_of(FileKind::Stage).count(), 2);

        let namesake = course.with_file_name("ice.toml");
        fs::write(&namesake, starter("Ice")).unwrap();
        assert_eq!(course_pack_path(&course), course.with_file_name("ice-course.tiltpack"));
        assert_eq!(course_pack_path(&namesake), path);
    }
}
