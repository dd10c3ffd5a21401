//! Does what was asked about files, in a task. What it writes goes through the write queue.

use std::error::Error;
use std::io;
use std::path::{Path, PathBuf};

use tiltway::party::Mode;
use tiltway::source::has_extension;
use tiltway::stage::FileKind;
use tiltway::stage::edit::named_files::{Import, ImportKind, NewFile, relocate, with_named_files};
use tiltway::stage::edit::{Address, Data, Document, Edited, arena_starter, name_for};

use crate::game::editor::open_course::OpenCourse;
use crate::game::editor::open_file::OpenFile;
use crate::game::editor::opening::copy_stage;
use crate::game::editor::state::Editor;
use crate::game::library::StageEntry;
use crate::game::platform::files::{self, LocalFiles};
use crate::game::platform::{Storage, transfer};

type Failure = Box<dyn Error + Send + Sync>;

pub enum FileRequest {
    New(PathBuf),
    NewArena(PathBuf, Mode),
    /// A stage or a course.
    Open(PathBuf),
    SaveAs(PathBuf),
    NewCourse(PathBuf),
    /// Files that came together. A stage or a course among them is opened, and otherwise they are imported.
    Take(Vec<PathBuf>),
}

pub enum FileOutcome {
    Stage(Box<Editor>),
    /// The new file has the text of this revision.
    SavedAs {
        next: Box<Editor>,
        revision: u64,
    },
    Course(Box<OpenCourse>),
    /// The files have been written. Each refusal is a sentence.
    Imported {
        imports: Vec<Import>,
        refusals: Vec<String>,
    },
    /// It holds the words to show.
    Refused(String),
}

/// The open stage, as it was when the work began.
pub struct PresentStage {
    path: PathBuf,
    bytes: Vec<u8>,
    revision: u64,
    sources: Vec<PathBuf>,
}

/// A stage has yet to be loaded, which the write queue must not wait for.
enum Done {
    Stage(OpenFile),
    SavedAs { file: OpenFile, words: String },
    Outcome(FileOutcome),
}

impl PresentStage {
    pub fn of(editor: &Editor) -> Self {
        Self {
            path: files::whole_path(editor.file.path()),
            bytes: editor.file.document.to_bytes(),
            revision: editor.file.document.revision(),
            sources: editor.preview.stage.sources.iter().map(|source| files::whole_path(source)).collect(),
        }
    }
}

pub async fn run(request: FileRequest, present: PresentStage, storage: Storage) -> FileOutcome {
    let revision = present.revision;
    match storage.run_in_turn(move |storage| carry_out(request, &present, storage)) {
        Ok(Done::Stage(file)) => FileOutcome::Stage(Editor::new_pausing(file).await.into()),
        Ok(Done::SavedAs { file, words }) => {
            let mut next = Box::new(Editor::new_pausing(file).await);
            next.status = words;
            FileOutcome::SavedAs { next, revision }
        }
        Ok(Done::Outcome(outcome)) => outcome,
        Err(failure) => {
            let cause = failure.to_string();
            FileOutcome::Refused(format!("Not done: {}.", cause.lines().next().unwrap_or_default()))
        }
    }
}

fn carry_out(request: FileRequest, present: &PresentStage, storage: &Storage) -> Result<Done, Failure> {
    match request {
        FileRequest::New(path) => Ok(Done::Stage(OpenFile::open(&path, storage)?)),
        FileRequest::NewArena(path, mode) => {
            Ok(Done::Stage(OpenFile::open_or_begin(&path, storage, &arena_starter(&name_for(&path), mode))?))
        }
        FileRequest::Open(path) => open(&path, present, storage),
        FileRequest::SaveAs(path) => save_as(&path, present, storage),
        FileRequest::NewCourse(path) => {
            write_new(&[(path.clone(), OpenCourse::starter(&path, &present.path).into())])?;
            open(&path, present, storage)
        }
        FileRequest::Take(paths) => {
            let paths: Vec<_> = paths.iter().map(|path| files::whole_path(path)).collect();
            let is_to_open =
                |path: &&PathBuf| has_extension(path, "toml") && ImportKind::of(&LocalFiles, path).is_none();
            let done = match paths.iter().find(is_to_open) {
                Some(path) => open(path, present, storage),
                None => import_all(&paths, present).map(Done::Outcome),
            };
            for path in &paths {
                files::discard_if_temporary(path);
            }
            done
        }
    }
}

fn open(path: &Path, present: &PresentStage, storage: &Storage) -> Result<Done, Failure> {
    if path == present.path {
        return Ok(Done::Outcome(FileOutcome::Refused("That is the stage that is open.".into())));
    }
    if !files::is_taken(path) {
        return Err(format!("there is no {}", path.display()).into());
    }
    let is_course = FileKind::of(&LocalFiles, path) == FileKind::Course;
    match (is_course, transfer::is_temporary(path)) {
        (true, true) => Err("a browser edits only the courses in its own storage".into()),
        (true, false) => Ok(Done::Outcome(FileOutcome::Course(OpenCourse::open(path, storage)?.into()))),
        (false, true) => {
            let copy = copy_stage(&StageEntry::on_disk(path), &storage.stages_folder())?;
            Ok(Done::Stage(OpenFile::open(&copy, storage)?))
        }
        (false, false) => Ok(Done::Stage(OpenFile::open(path, storage)?)),
    }
}

fn save_as(path: &Path, present: &PresentStage, storage: &Storage) -> Result<Done, Failure> {
    let mut document = Document::from_bytes(&present.bytes)?;
    let goal_models = relocate(&LocalFiles, &mut document, [&present.path, path], &present.sources)?;
    let mut words = format!("Saved {}.", path.display());
    // Text that is not TOML cannot be renamed, and is saved as it is.
    if files::is_taken(&present.path) && document.data().get("name").is_some() {
        let name = part_from_original(&mut document, path)?;
        words += &format!(" It is named {name} and has no id, so that it has records of its own.");
    }
    write_new(&goal_models)?;
    files::write(path, &document.to_bytes())?;
    Ok(Done::SavedAs { file: OpenFile::open(path, storage)?, words })
}

/// Records go by a stage's id or else by its name, so a copy keeps neither. It gives the new name.
fn part_from_original(copy: &mut Document, path: &Path) -> Edited<String> {
    let address = Address::TOP.key("name");
    let after_file = name_for(path);
    let is_same = copy.data().at(&address).and_then(Data::as_text) == Some(after_file.as_str());
    let name = if is_same { format!("My {after_file}") } else { after_file };
    copy.set(&address, &name.as_str().into())?;
    copy.remove(&Address::TOP.key("id"))?;
    Ok(name)
}

/// A file that another of them names is copied with that one, and is not imported for its own sake.
fn import_all(paths: &[PathBuf], present: &PresentStage) -> Result<FileOutcome, Failure> {
    let mut document = Document::from_bytes(&present.bytes)?;
    let mut sources: Vec<&PathBuf> = paths.iter().collect();
    for path in paths.iter().filter(|path| ImportKind::of(&LocalFiles, path).is_some()) {
        if sources.contains(&path) {
            let named = with_named_files(&LocalFiles, path).unwrap_or_default();
            sources.retain(|&source| source == path || !named.contains_key(source));
        }
    }
    // Music is added to the stage's world, so a new world comes first.
    sources.sort_by_key(|source| ImportKind::of(&LocalFiles, source) != Some(ImportKind::World));
    let mut imports = Vec::new();
    let mut refusals = Vec::new();
    for source in sources {
        match import(source, &present.path, &mut document) {
            Ok(import) => imports.push(import),
            Err(cause) => {
                let name = source.file_name().unwrap_or_default().display();
                refusals.push(format!("{name} was not imported: {cause}."));
            }
        }
    }
    Ok(FileOutcome::Imported { imports, refusals })
}

/// `document` is a copy of the editor's, which the next import will see as this one leaves it.
fn import(source: &Path, stage: &Path, document: &mut Document) -> Result<Import, Failure> {
    let mut import = Import::plan(&LocalFiles, stage, document, source)?;
    import.apply(document, Default::default())?;
    write_new(&std::mem::take(&mut import.new_files))?;
    Ok(import)
}

/// It writes nothing if any of the names is taken.
fn write_new(new_files: &[NewFile]) -> io::Result<()> {
    if let Some((path, _)) = new_files.iter().find(|(path, _)| files::is_taken(path)) {
        return Err(io::Error::other(format!("there is already a {}", path.display())));
    }
    new_files.iter().try_for_each(|(path, bytes)| files::write(path, bytes))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tiltway::pausing::run_through;

    use super::*;

    const STAGE: &str =
        "format = 1\nname = 'A'\nid = 'a'\nstart.position = [0, 0.5, 0]\nobject = [{ use = 'kit.toml#slab' }]\n";
    const KIT: &str = "format = 1\npart.slab = [{ position = [0, -0.5, 0], shape.box = [4, 1, 4] }]";

    /// Does a request while `a.toml` is open, in a folder that has these files too.
    fn outcome(top: &Path, files: &[(&str, &[u8])], request: FileRequest) -> FileOutcome {
        for (name, bytes) in [("a.toml", STAGE.as_bytes()), ("kit.toml", KIT.as_bytes())].iter().chain(files) {
            files::write(&top.join(name), bytes).unwrap();
        }
        let storage = Storage::at(&top.join("home"));
        let editor = Editor::new(OpenFile::open(&top.join("a.toml"), &storage).unwrap());
        run_through(run(request, PresentStage::of(&editor), storage))
    }

    #[test]
    fn a_stage_that_is_saved_elsewhere_still_loads_and_the_original_is_as_it_was() {
        let top = tempfile::tempdir().unwrap();
        let request = FileRequest::SaveAs(top.path().join("new/b.toml"));
        let FileOutcome::SavedAs { next, .. } = outcome(top.path(), &[], request) else { panic!("it was not saved") };
        assert!(!next.preview.has_errors() && !next.file.is_unsaved());
        assert_eq!((next.preview.stage.sources.len(), &next.preview.stage.id), (2, &None));
        assert_eq!(next.preview.stage.name, "B");
        assert_eq!(fs::read_to_string(top.path().join("a.toml")).unwrap(), STAGE);
    }

    #[test]
    fn a_new_arena_is_of_its_mode_and_is_not_written_until_it_is_saved() {
        let top = tempfile::tempdir().unwrap();
        let path = top.path().join("big-ring.toml");
        let FileOutcome::Stage(next) = outcome(top.path(), &[], FileRequest::NewArena(path.clone(), Mode::Hunt)) else {
            panic!("no arena was begun")
        };
        assert_eq!(next.preview.stage.name, "Big Ring");
        assert_eq!(next.tested_mode(), Some(Mode::Hunt));
        assert!(next.file.is_unsaved() && !path.exists());
    }

    #[test]
    fn a_mesh_that_comes_with_its_kit_is_not_added_and_a_stray_file_is_refused() {
        let top = tempfile::tempdir().unwrap();
        let kit = b"format = 1\npart.a = [{ shape.mesh = 'm.glb' }]";
        let files: [(&str, &[u8]); 3] = [("sent/m.glb", b"glTF"), ("sent/kit.toml", kit), ("sent/notes.txt", b"")];
        let request = FileRequest::Take(files.iter().map(|(name, _)| top.path().join(name)).collect());
        let FileOutcome::Imported { imports, refusals } = outcome(top.path(), &files, request) else {
            panic!("nothing was imported")
        };
        assert_eq!(Vec::from_iter(imports.iter().map(|import| &import.name)), ["kit-2.toml"]);
        assert!(matches!(&refusals[..], [only] if only.starts_with("notes.txt was not imported")), "{refusals:?}");
        assert_eq!(fs::read(top.path().join("m.glb")).unwrap(), b"glTF");
        assert_eq!(fs::read_to_string(top.path().join("kit.toml")).unwrap(), KIT);
    }

    #[test]
    fn a_new_course_has_the_open_stage_and_replaces_nothing() {
        let top = tempfile::tempdir().unwrap();
        let new_course = |name: &str| outcome(top.path(), &[], FileRequest::NewCourse(top.path().join(name)));
        let FileOutcome::Course(course) = new_course("tour.toml") else { panic!("no course was opened") };
        assert_eq!((course.stage_names(), course.trouble.as_str()), (vec!["a.toml"], ""));
        assert!(matches!(new_course("kit.toml"), FileOutcome::Refused(_)));
        assert!(matches!(
            outcome(top.path(), &[], FileRequest::Open(top.path().join("b.toml"))),
            FileOutcome::Refused(_)
        ));
    }
}
