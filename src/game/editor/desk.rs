//! The open file: saving it, noticing when something else does, and keeping unsaved edits against a crash.

use std::borrow::Cow;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tiltway::home::write_atomically;
use tiltway::math::Hasher;
use tiltway::source::{Disk, Files};
use tiltway::stage::edit::{Document, name_for, starter};
use tiltway::stage::{FileKind, Stage};

use crate::game::run::{Stamp, stamp};

const MAX_BYTES: u64 = 16 << 20;
const LOOK_EVERY: Duration = Duration::from_millis(250);

pub struct Desk {
    pub path: PathBuf,
    pub document: Document,
    /// The text that is on the disk, as far as is known. A new stage has none.
    saved: Option<String>,
    recovery: PathBuf,
    /// The revision that the recovery file has.
    kept: u64,
    /// Of the file, and of its folder and the files that it names.
    stamps: (Stamp, Vec<Stamp>),
    looked: Instant,
}

#[derive(Debug, PartialEq)]
pub enum News {
    Reloaded,
    /// The file changed, and there are unsaved edits too.
    Clash,
    /// A mesh, a kit or the folder changed.
    Neighbours,
    Trouble(String),
}

/// The disk, but for one file that has not been saved.
pub struct Unsaved {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl Files for Unsaved {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Cow<'_, [u8]>> {
        if path == self.path { Ok(Cow::Borrowed(&self.bytes)) } else { Disk.read(path, limit) }
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        Disk.list(folder)
    }
}

impl Desk {
    /// Opens a stage. If there is no such file it begins a new one, which is written when it is saved.
    pub fn open(path: &Path, home: &Path) -> Result<Self, String> {
        let failed = |cause: &dyn std::fmt::Display| format!("{}: {cause}", path.display());
        let (seen, on_disk) = (stamp(path), read(path).map_err(|error| failed(&error))?);
        if FileKind::of(&Disk, path) != FileKind::Stage {
            return Err(failed(&"this is a course, a kit or a goal model, and the editor opens only stages"));
        }
        let is_new = on_disk.is_none();
        let document = Document::from_bytes(&on_disk.unwrap_or_else(|| starter(&name_for(path)).into()))
            .map_err(|it| failed(&it))?;
        let mut hasher = Hasher::default();
        hasher.text(&std::path::absolute(path).map_err(|error| failed(&error))?.to_string_lossy());
        Ok(Self {
            path: path.to_owned(),
            saved: (!is_new).then(|| document.text().into()),
            recovery: home.join(format!("recovery/{:016x}.toml", hasher.finish())),
            kept: document.revision(),
            document,
            stamps: (seen, Vec::new()),
            looked: Instant::now(),
        })
    }

    pub fn is_unsaved(&self) -> bool {
        self.saved.as_deref() != Some(self.document.text())
    }

    pub fn files(&self) -> Unsaved {
        Unsaved { path: self.path.clone(), bytes: self.document.to_bytes() }
    }

    /// The edits that an earlier editor left unsaved.
    pub fn recovered(&self) -> Option<Vec<u8>> {
        read(&self.recovery).ok()?.filter(|bytes| *bytes != self.document.to_bytes())
    }

    /// Gives false, and writes nothing, if the file has changed since it was read.
    pub fn save(&mut self) -> io::Result<bool> {
        if self.changed_on_disk().is_some() {
            return Ok(false);
        }
        self.overwrite().map(|()| true)
    }

    pub fn overwrite(&mut self) -> io::Result<()> {
        write_atomically(&self.path, &self.document.to_bytes())?;
        (self.saved, self.stamps.0) = (Some(self.document.text().into()), stamp(&self.path));
        self.discard_recovery();
        Ok(())
    }

    /// Takes what is on the disk, as a step that can be undone.
    pub fn reload(&mut self) -> Result<(), String> {
        let bytes = read(&self.path).map_err(|error| error.to_string())?.ok_or("the file is gone")?;
        self.document.replace(&bytes).map_err(|refusal| refusal.to_string())?;
        self.saved = Some(self.document.text().into());
        Ok(())
    }

    /// Carries on with the edits, knowing that saving will replace what is on the disk.
    pub fn keep_own(&mut self) {
        self.saved = self.changed_on_disk().or(self.saved.take());
    }

    pub fn discard_recovery(&mut self) {
        _ = std::fs::remove_file(&self.recovery);
        self.kept = self.document.revision();
    }

    pub fn keep_recovery(&mut self) -> Option<News> {
        if std::mem::replace(&mut self.kept, self.document.revision()) == self.document.revision() {
            return None;
        }
        if !self.is_unsaved() {
            self.discard_recovery();
            return None;
        }
        let error = write_atomically(&self.recovery, &self.document.to_bytes()).err()?;
        Some(News::Trouble(format!("Unsaved edits cannot be kept against a crash: {error}.")))
    }

    /// Looks at the disk, now and then.
    pub fn watch(&mut self, stage: &Stage) -> Option<News> {
        if self.looked.elapsed() < LOOK_EVERY {
            return None;
        }
        self.looked = Instant::now();
        self.look(&stage.sources).or_else(|| self.keep_recovery())
    }

    fn look(&mut self, sources: &[PathBuf]) -> Option<News> {
        if std::mem::replace(&mut self.stamps.0, stamp(&self.path)) != self.stamps.0 && self.changed_on_disk().is_some()
        {
            if self.is_unsaved() {
                return Some(News::Clash);
            }
            let trouble = |cause| News::Trouble(format!("The file changed on the disk, but {cause}."));
            return Some(self.reload().map_or_else(trouble, |()| News::Reloaded));
        }
        let folder = Path::new(".").join(self.path.parent()?);
        let now: Vec<_> = sources.iter().skip(1).chain([&folder]).map(|path| stamp(path)).collect();
        let before = std::mem::replace(&mut self.stamps.1, now);
        (!before.is_empty() && before != self.stamps.1).then_some(News::Neighbours)
    }

    /// The text on the disk, if it is not what was last read or written.
    fn changed_on_disk(&self) -> Option<String> {
        let text = tiltway::source::decode(&read(&self.path).ok()??).0.into_owned();
        (self.saved.as_ref() != Some(&text)).then_some(text)
    }
}

fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match Disk.read(path, MAX_BYTES) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(|bytes| Some(bytes.into())),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tiltway::stage::edit::Address;

    use super::*;

    fn open(home: &Path) -> Desk {
        Desk::open(&home.join("a.toml"), home).unwrap()
    }

    fn sign(desk: &mut Desk) {
        desk.document.set(&Address::TOP.key("author"), &"Me".into()).unwrap();
    }

    #[test]
    fn a_change_outside_is_taken_unless_it_clashes() {
        let home = tempfile::tempdir().unwrap();
        let mut desk = open(home.path());
        assert!(desk.is_unsaved() && desk.save().unwrap() && !desk.is_unsaved());
        fs::write(&desk.path, starter("Outside")).unwrap();
        assert_eq!((desk.look(&[]), desk.document.text()), (Some(News::Reloaded), starter("Outside").as_str()));

        sign(&mut desk);
        fs::write(&desk.path, starter("Outside again")).unwrap();
        assert!(!desk.save().unwrap());
        assert_eq!(desk.look(&[]), Some(News::Clash));
        assert_eq!(fs::read_to_string(&desk.path).unwrap(), starter("Outside again"));
        desk.keep_own();
        assert!(desk.save().unwrap() && fs::read_to_string(&desk.path).unwrap().contains("author"));
    }

    #[test]
    fn unsaved_edits_are_offered_back_until_they_are_saved() {
        let home = tempfile::tempdir().unwrap();
        let mut crashed = open(home.path());
        crashed.save().unwrap();
        sign(&mut crashed);
        crashed.keep_recovery();

        let mut unanswered = open(home.path());
        unanswered.keep_recovery();
        let mut desk = open(home.path());
        assert_eq!(desk.recovered(), Some(crashed.document.to_bytes()));
        desk.save().unwrap();
        assert_eq!(open(home.path()).recovered(), None);
    }
}
