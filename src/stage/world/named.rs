//! Loads a stage together with the world that it names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{BUILT_IN, World, both, world_fields};
use crate::sound::score_fields;
use crate::source::{Field, Files, MAX_TOML_BYTES, Outline, Problem, Problems, Reader, Span, Value};
use crate::source::{beside, decode, has_extension};
use crate::stage::loader::FileLoader;
use crate::stage::{FileKind, Stage, build, lint};

/// A kind of TOML file that another may name.
pub(super) struct NamedKind {
    kind: FileKind,
    fields: fn() -> &'static [Field],
    noun: &'static str,
    help: &'static str,
}

const WORLD: NamedKind = NamedKind {
    kind: FileKind::World,
    fields: world_fields,
    noun: "world",
    help: "a world has `format = 1`, a key such as `base` or `sky`, and no `start`. `tiltway new --world` writes one",
};
pub(super) const SCORE: NamedKind = NamedKind {
    kind: FileKind::Score,
    fields: score_fields,
    noun: "score",
    help: "a score has `format = 1`, `tempo`, `form`, `[chords]` and `[[track]]`",
};

impl NamedKind {
    /// Whether a file is plainly of this kind. If not, it may be anything on the computer, so it is reported at `span`,
    /// where it is named, and nothing of it is shown.
    pub fn admits(&self, files: &dyn Files, path: &Path, span: Span, reader: &mut Reader) -> bool {
        let bytes = match files.read(path, MAX_TOML_BYTES) {
            Ok(bytes) => bytes,
            Err(error) => {
                reader.unreadable(span, files, path, &error);
                return false;
            }
        };
        let text = decode(&bytes).0;
        let outline = Outline::of(&text);
        let known = (self.fields)().iter().filter(|field| outline.keys.contains_key(field.key)).count();
        let is_mostly_known = outline.keys.contains_key("format") && 2 * known >= outline.keys.len();
        if is_mostly_known && FileKind::of_outline(&outline) == self.kind {
            return true;
        }
        let name = path.file_name().unwrap_or_default().display();
        reader.error_with(span, format!("`{name}` does not look like a {}", self.noun), self.help);
        false
    }
}

pub(in crate::stage) async fn load_stage(files: &dyn Files, path: &Path) -> Result<Stage, Problems> {
    let loaded = load_with_world(files, path).await;
    loaded.map_err(|problems| match FileKind::of(files, path) {
        FileKind::World => {
            Problem::in_file(path, "this is a world, and not a stage. A stage names it with `look.world`").into()
        }
        FileKind::Score => {
            Problem::in_file(path, "this is a score, and not a stage. A world names it with `music`").into()
        }
        _ => problems,
    })
}

async fn load_with_world(files: &dyn Files, path: &Path) -> Result<Stage, Problems> {
    let mut loader = FileLoader::open(files, path)?;
    let keys = loader.documents[0].value.clone();
    let world = match world_file(files, &keys, path, &mut loader.reader) {
        Some(file) => World::load_pausing(files, &file).await.map(Some),
        None => Ok(None),
    };
    let (mut stage, world) = both(build::build(loader, path, lint::warn).await, world)?;
    if let Some(world) = world {
        let mut known: BTreeSet<_> = stage.sources.iter().cloned().collect();
        stage.sources.extend(world.sources.iter().filter(|&source| known.insert(source.clone())).cloned());
        stage.warnings.0.extend_from_slice(&world.warnings.0);
        stage.own_world = Some(Arc::new(world));
    }
    Ok(stage)
}

/// The file that the `look.world` of the stage at `path` names, unless that is a built-in world's name.
pub(in crate::stage) fn path_named_by(stage: &Value, path: &Path) -> Option<PathBuf> {
    let name = stage.get("look")?.given_text("world")?;
    has_extension(Path::new(name), "toml").then(|| beside(path, name))
}

/// The world file to load, if there is one. A wrong name is reported.
fn world_file(files: &dyn Files, stage: &Value, path: &Path, reader: &mut Reader) -> Option<PathBuf> {
    let written = stage.get("look")?.get("world")?;
    if let Some(file) = path_named_by(stage, path) {
        return WORLD.admits(files, &file, written.span, reader).then_some(file);
    }
    let name = written.as_text().filter(|name| !BUILT_IN.contains(name))?;
    let message = format!("`world` cannot be `{name}`");
    let with_ending = format!("{name}.toml");
    if FileKind::of(files, &beside(path, &with_ending)) == FileKind::World {
        reader.error_with(written.span, message, format!("did you mean `{with_ending}`?"));
    } else {
        reader.unknown(written.span, message, name, BUILT_IN.into_iter().chain(["FILE.toml"]));
    }
    None
}
