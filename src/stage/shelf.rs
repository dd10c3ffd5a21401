//! The files that a stage names: kits, goal models and meshes. Each is read once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::format::{GOAL_MODEL, KIT, STAGE};
use super::gltf::{Allowance, GltfFile};
use crate::source::{Embedded, Field, Files, Place, Problems, Reader, Value, beside, has_extension};

static BUILT_IN_GOALS: Embedded = Embedded(&include_dir::include_dir!("$CARGO_MANIFEST_DIR/goal_db"));
const GOAL_FOLDER: &str = "goal_db";

/// The names of the goal models that a stage at `path` can use: the built-in ones, and those in a `goal_db` folder
/// beside it.
pub fn goal_models(files: &dyn Files, path: &Path) -> Vec<String> {
    let all = [BUILT_IN_GOALS.list(Path::new("")), files.list(&beside(path, GOAL_FOLDER))].concat();
    let mut names: Vec<_> = all.iter().filter_map(|file| model_name(file)).map(str::to_owned).collect();
    names.sort();
    names.dedup();
    names
}

fn model_name(file: &str) -> Option<&str> {
    Path::new(file).file_stem()?.to_str().filter(|_| has_extension(Path::new(file), "toml"))
}

pub(super) struct Document {
    pub value: Arc<Value>,
    path: PathBuf,
    is_built_in: bool,
}

pub(super) struct Shelf<'a> {
    files: &'a dyn Files,
    pub reader: Reader,
    /// The stage is the first.
    pub documents: Vec<Document>,
    pub sources: Vec<PathBuf>,
    /// By whether they are built in, and their path. One that failed is `None`.
    opened: BTreeMap<(bool, PathBuf), Option<usize>>,
    models: BTreeMap<String, Option<usize>>,
    meshes: BTreeMap<(bool, PathBuf), Option<Arc<GltfFile>>>,
    allowance: Allowance,
}

impl<'a> Shelf<'a> {
    pub fn open(files: &'a dyn Files, path: &Path) -> Result<Self, Problems> {
        let mut reader = Reader::default();
        let value = Arc::new(reader.read_first(files, path, &STAGE)?);
        let documents = vec![Document { value, path: path.to_owned(), is_built_in: false }];
        let (opened, models, meshes, allowance) = Default::default();
        Ok(Self { files, reader, documents, sources: vec![path.to_owned()], opened, models, meshes, allowance })
    }

    /// The kit that `document` means by `name`.
    pub fn kit(&mut self, document: usize, name: &str, place: Place) -> Option<usize> {
        self.document(self.locate(document, name), &KIT, place)
    }

    /// A goal model beside the stage or, failing that, a built-in one.
    pub fn goal_model(&mut self, name: &str, place: Place) -> Option<usize> {
        if let Some(&known) = self.models.get(name) {
            return known;
        }
        let (stage, named) = (self.documents[0].path.clone(), |file: &String| model_name(file) == Some(name));
        let folder = beside(&stage, GOAL_FOLDER);
        let own = self.files.list(&folder).into_iter().find(named).map(|file| (false, folder.join(file)));
        let Some(file) =
            own.or_else(|| Some((true, BUILT_IN_GOALS.list(Path::new("")).into_iter().find(named)?.into())))
        else {
            let known = goal_models(self.files, &stage);
            self.reader.unknown(
                place,
                format!("there is no goal model `{name}`"),
                name,
                known.iter().map(String::as_str),
            );
            return *self.models.entry(name.into()).or_default();
        };
        let document = self.document(file, &GOAL_MODEL, place);
        *self.models.entry(name.into()).or_insert(document)
    }

    /// The glTF file that `document` means by `name`.
    pub fn gltf(&mut self, document: usize, name: &str, place: Place) -> Option<Arc<GltfFile>> {
        let key = self.locate(document, name);
        if !self.meshes.contains_key(&key) {
            let file = self.read_gltf(&key, name, place);
            self.meshes.insert(key.clone(), file.map(Arc::new));
        }
        self.meshes[&key].clone()
    }

    fn read_gltf(&mut self, key: &(bool, PathBuf), name: &str, place: Place) -> Option<GltfFile> {
        // The file that passed a limit has been reported.
        self.allowance.check().ok()?;
        let (files, mut sources) = (self.source(key), Vec::new());
        let read = files.read(&key.1, GltfFile::MAX_BYTES);
        let bytes = read.inspect_err(|error| self.reader.unreadable(place, files, &key.1, error)).ok()?;
        let parsed = GltfFile::parse(&bytes, files, &key.1, &mut sources, &mut self.allowance);
        self.sources.extend(sources.into_iter().filter(|_| !key.0));
        let file =
            parsed.inspect_err(|cause| self.reader.error(place, format!("cannot read `{name}`: {cause}"))).ok()?;
        for warning in &file.warnings {
            self.reader.warn(place, format!("in `{name}`, {warning}"), "export it with PNG or JPEG textures in a .glb");
        }
        Some(file)
    }

    fn locate(&self, document: usize, name: &str) -> (bool, PathBuf) {
        (self.documents[document].is_built_in, beside(&self.documents[document].path, name))
    }

    /// Where a file is to be read from. It is noted as a source, unless it is built in.
    fn source(&mut self, (is_built_in, path): &(bool, PathBuf)) -> &'a dyn Files {
        if *is_built_in {
            return &BUILT_IN_GOALS;
        }
        self.sources.push(path.clone());
        self.files
    }

    fn document(&mut self, key: (bool, PathBuf), fields: &'static [Field], place: Place) -> Option<usize> {
        if let Some(&known) = self.opened.get(&key) {
            return known;
        }
        let files = self.source(&key);
        let read = self.reader.read(files, &key.1, fields);
        let value = read.inspect_err(|error| self.reader.unreadable(place, files, &key.1, error)).ok().flatten();
        let index = value.is_some().then_some(self.documents.len());
        self.documents.extend(value.map(|value| Document {
            value: Arc::new(value),
            path: key.1.clone(),
            is_built_in: key.0,
        }));
        *self.opened.entry(key).or_insert(index)
    }
}
