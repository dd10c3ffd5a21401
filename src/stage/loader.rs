//! The files that a stage names: kits, goal models and meshes. Each is read once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::format::{GOAL_MODEL, KIT, STAGE};
use super::gltf::{Allowance, Findings, GltfError, GltfFile};
use super::numbers;
use super::work::{self, Count};
use crate::source::{Embedded, Field, Files, Numbers, Problems, Reader, Span, Value, beside, has_extension};

static BUILT_IN_GOALS: Embedded = Embedded(&include_dir::include_dir!("$CARGO_MANIFEST_DIR/goal_db"));
pub(super) const GOAL_FOLDER: &str = "goal_db";
/// No more are reported for one glTF file.
const MOST_OMISSIONS: usize = 50;

/// The names of the goal models that a stage at `path` can use: the built-in ones, and those in a `goal_db` folder
/// beside it.
pub fn goal_models(files: &dyn Files, path: &Path) -> Vec<String> {
    locate_goal_models(files, path).into_keys().collect()
}

/// Each goal model by its name. One beside the stage hides a built-in one.
fn locate_goal_models(files: &dyn Files, stage: &Path) -> BTreeMap<String, FileLocation> {
    let folder = beside(stage, GOAL_FOLDER);
    let own = files.list(&folder).into_iter().map(|file| FileLocation { is_built_in: false, path: folder.join(file) });
    let built_in = BUILT_IN_GOALS.list(Path::new("")).into_iter();
    let built_in = built_in.map(|file| FileLocation { is_built_in: true, path: file.into() });
    let mut models = BTreeMap::new();
    for location in own.chain(built_in) {
        if let Some(name) = model_name(&location.path) {
            models.entry(name.to_owned()).or_insert(location);
        }
    }
    models
}

fn model_name(file: &Path) -> Option<&str> {
    file.file_stem()?.to_str().filter(|_| has_extension(file, "toml"))
}

/// A stage, a kit or a goal model that has been read.
pub(super) struct LoadedFile {
    pub value: Arc<Value>,
    pub numbers: Arc<Numbers>,
    location: FileLocation,
}

impl LoadedFile {
    fn new(mut value: Value, location: FileLocation, reader: &mut Reader) -> Self {
        let numbers = numbers::of_file(&mut value, reader);
        Self { value: Arc::new(value), numbers, location }
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct FileLocation {
    /// Whether `path` is among the built-in goal models, and not in the stage's own files.
    is_built_in: bool,
    path: PathBuf,
}

/// Reads the files of one stage, caches them, and gathers their problems.
pub(super) struct FileLoader<'a> {
    files: &'a dyn Files,
    pub reader: Reader,
    /// The stage is the first.
    pub documents: Vec<LoadedFile>,
    pub sources: Vec<PathBuf>,
    /// Indices in `documents`. In each of these maps, a file that failed is `None`, so that it is reported once.
    opened: BTreeMap<FileLocation, Option<usize>>,
    /// Indices in `documents`, by the goal model's name.
    models: BTreeMap<String, Option<usize>>,
    model_locations: BTreeMap<String, FileLocation>,
    meshes: BTreeMap<FileLocation, Option<Arc<GltfFile>>>,
    pub allowance: Allowance,
    pub worked_values: Count,
}

impl<'a> FileLoader<'a> {
    pub fn open(files: &'a dyn Files, path: &Path) -> Result<Self, Problems> {
        Self::open_as(files, path, &STAGE)
    }

    /// For a stage, or for a world.
    pub fn open_as(files: &'a dyn Files, path: &Path, fields: &'static [Field]) -> Result<Self, Problems> {
        let mut reader = Reader::default();
        let value = reader.read_first(files, path, fields)?;
        let location = FileLocation { is_built_in: false, path: path.to_owned() };
        let stage = LoadedFile::new(value, location, &mut reader);
        Ok(Self {
            files,
            reader,
            documents: vec![stage],
            sources: vec![path.to_owned()],
            opened: BTreeMap::new(),
            models: BTreeMap::new(),
            model_locations: locate_goal_models(files, path),
            meshes: BTreeMap::new(),
            allowance: Allowance::default(),
            worked_values: Count::of(&work::WORKED_VALUES),
        })
    }

    /// The kit that `document` means by `name`.
    pub fn kit(&mut self, document: usize, name: &str, span: Span) -> Option<usize> {
        self.document(self.locate(document, name), &KIT, span)
    }

    /// A goal model beside the stage or, failing that, a built-in one.
    pub fn goal_model(&mut self, name: &str, span: Span) -> Option<usize> {
        if let Some(&known) = self.models.get(name) {
            return known;
        }
        let document = match self.model_locations.get(&self.files.spelling(name)).cloned() {
            Some(location) => self.document(location, &GOAL_MODEL, span),
            None => {
                let message = format!("there is no goal model `{name}`");
                self.reader.unknown(span, message, name, self.model_locations.keys().map(String::as_str));
                None
            }
        };
        self.models.insert(name.into(), document);
        document
    }

    /// The glTF file that `document` means by `name`.
    pub fn gltf(&mut self, document: usize, name: &str, span: Span) -> Option<Arc<GltfFile>> {
        let location = self.locate(document, name);
        if let Some(known) = self.meshes.get(&location) {
            return known.clone();
        }
        let file = self.read_gltf(&location, name, span).map(Arc::new);
        self.meshes.insert(location, file.clone());
        file
    }

    fn read_gltf(&mut self, location: &FileLocation, name: &str, span: Span) -> Option<GltfFile> {
        // The file that passed a limit has been reported, and those after it are not read.
        if self.allowance.check().is_err() {
            return None;
        }
        let files = self.source(location);
        let mut findings = Findings::default();
        let parsed = match self.allowance.read(files, &location.path, name) {
            Ok(bytes) => GltfFile::parse(bytes, files, &location.path, &mut findings, &mut self.allowance),
            Err(GltfError::UnreadableFile { cause, .. }) => {
                self.reader.unreadable(span, files, &location.path, &cause);
                return None;
            }
            Err(error) => Err(error),
        };
        if !location.is_built_in {
            self.sources.extend(findings.sources);
        }
        for omission in findings.omissions.into_iter().take(MOST_OMISSIONS) {
            self.reader.warn(span, format!("in `{name}`, {}", omission.message), omission.help);
        }
        if let Err(cause) = &parsed {
            self.reader.error(span, format!("cannot read `{name}`: {cause}"));
        }
        parsed.ok()
    }

    fn locate(&self, document: usize, name: &str) -> FileLocation {
        let FileLocation { is_built_in, path } = &self.documents[document].location;
        FileLocation { is_built_in: *is_built_in, path: beside(path, name) }
    }

    /// Where a file is to be read from. It is noted as a source, unless it is built in.
    fn source(&mut self, location: &FileLocation) -> &'a dyn Files {
        if location.is_built_in {
            return &BUILT_IN_GOALS;
        }
        self.sources.push(location.path.clone());
        self.files
    }

    fn document(&mut self, location: FileLocation, fields: &'static [Field], span: Span) -> Option<usize> {
        if let Some(&known) = self.opened.get(&location) {
            return known;
        }
        let files = self.source(&location);
        let index = match self.reader.read(files, &location.path, fields) {
            Ok(Some(value)) => {
                self.documents.push(LoadedFile::new(value, location.clone(), &mut self.reader));
                Some(self.documents.len() - 1)
            }
            Ok(None) => None,
            Err(error) => {
                self.reader.unreadable(span, files, &location.path, &error);
                None
            }
        };
        self.opened.insert(location, index);
        index
    }
}
