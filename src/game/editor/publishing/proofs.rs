//! Proves saved stages one after another, and writes their proofs and their medals.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tiltway::source::{Files, MAX_TOML_BYTES};
use tiltway::stage::Stage;
use tiltway::stage::edit::{Address, Data, Document, Edited};

use crate::game::editor::findings::Finding;
use crate::game::editor::packing::first_problem;
use crate::game::editor::search::{self, Search, SpentPercent};
use crate::game::palette::{CORAL, MINT};
use crate::game::platform::files::{self, LocalFiles};
use crate::game::platform::{Shared, Storage};

const MEDALS: [&str; 4] = ["author", "gold", "silver", "bronze"];
/// Of a course's stages, only so many say why they are not proved.
const MOST_REASONS: usize = 2;

type Failure = Box<dyn Error + Send + Sync>;

/// Which stages are given the medals that are suggested for them.
#[derive(Clone, Copy)]
pub enum MedalsToSet {
    None,
    Missing,
    All,
}

pub struct NewMedals {
    /// From the author's to bronze.
    pub times: [f64; 4],
    /// The stage that they are for.
    pub fingerprint: u64,
}

pub struct ProofRun {
    pub stages: Vec<PathBuf>,
    pub medals: MedalsToSet,
    pub open_path: PathBuf,
    pub open_stage: Arc<Stage>,
    /// The editor has the open stage's text, so it is left to set those medals.
    pub open_medals: Shared<Option<NewMedals>>,
    pub storage: Storage,
}

impl ProofRun {
    /// Gives `None` if it is stopped. The stages that were proved by then keep their proofs.
    pub async fn prove_all(self, spent: SpentPercent) -> Option<Finding> {
        let mut reasons = Vec::new();
        let mut own = None;
        for (index, path) in self.stages.iter().enumerate() {
            let name = path.file_name().unwrap_or_default().display();
            let part = spent.part(index, self.stages.len());
            let proved = self.prove(path, &part).await;
            if !part.report(1.0) {
                return None;
            }
            match proved {
                Ok(finding) => {
                    if !finding.new_proofs.are_complete {
                        reasons.push(format!("{name}: {}", finding.words));
                    }
                    own = own.or((*path == self.open_path).then_some(finding));
                }
                Err(failure) => reasons.push(format!("{name}: {failure}.")),
            }
        }
        let count = self.stages.len();
        let own = match own {
            Some(own) if count == 1 => return Some(own),
            Some(own) => own,
            None => Finding::new(&self.open_stage, MINT, String::new()),
        };
        let colour = if reasons.is_empty() { MINT } else { CORAL };
        let mut sentences = vec![format!("Stages proved: {} of {count}.", count - reasons.len())];
        sentences.extend(reasons.into_iter().take(MOST_REASONS));
        Some(Finding { words: sentences.join(" "), colour, ..own })
    }

    async fn prove(&self, path: &Path, spent: &SpentPercent) -> Result<Finding, Failure> {
        let text = LocalFiles.read(path, MAX_TOML_BYTES)?.into_owned();
        let stage = Stage::load_pausing(&LocalFiles, path).await.map_err(|problems| first_problem(&problems))?;
        let stage = Arc::new(stage);
        let sets_medals = match self.medals {
            MedalsToSet::None => false,
            MedalsToSet::Missing => stage.medals.is_none(),
            MedalsToSet::All => true,
        };
        let mut finding = search::run(Search::Prove { sets_medals }, stage.clone(), text.clone(), spent).await;
        // A search that was stopped gives poor runs, and medals to match.
        if !spent.report(1.0) {
            return Ok(finding);
        }
        let proofs = std::mem::take(&mut finding.new_proofs.files);
        let medals = finding.new_proofs.medals;
        let fingerprint = stage.fingerprint();
        let is_open = path == self.open_path;
        self.storage.run_in_turn(move |_| -> Result<(), Failure> {
            for (proof, bytes) in &proofs {
                files::write(proof, bytes)?;
            }
            match medals {
                Some(times) if !is_open => write_medals(&stage.path, &text, times),
                _ => Ok(()),
            }
        })?;
        if let Some(times) = medals.filter(|_| is_open) {
            *self.open_medals.lock() = Some(NewMedals { times, fingerprint });
        }
        Ok(finding)
    }
}

/// `proved` is what the file held when its proving began.
fn write_medals(path: &Path, proved: &[u8], times: [f64; 4]) -> Result<(), Failure> {
    if *LocalFiles.read(path, MAX_TOML_BYTES)? != *proved {
        return Err("it changed while it was being proved, so its medals were not set".into());
    }
    let mut document = Document::from_bytes(proved)?;
    set_medals(&mut document, times)?;
    Ok(files::write(path, &document.to_bytes())?)
}

/// A table that is there keeps its layout and its comments.
pub fn set_medals(document: &mut Document, times: [f64; 4]) -> Edited {
    let table = Address::TOP.key("medals");
    let medals = MEDALS.into_iter().zip(times.map(Data::Number));
    if !matches!(document.data().at(&table), Some(Data::Table(_))) {
        return document.set(&table, &Data::table(medals));
    }
    document.attempt(|document| medals.into_iter().try_for_each(|(key, time)| document.set(&table.key(key), &time)))
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::sync::atomic::AtomicU8;

    use tiltway::pausing::run_through;

    use super::*;

    #[test]
    fn medals_that_are_there_keep_their_comments() {
        let with_medals = |text: &str| {
            let mut document = Document::from_bytes(text.as_bytes()).unwrap();
            set_medals(&mut document, [1.5, 2.0, 3.0, 5.0]).unwrap();
            document.text().to_owned()
        };
        assert_eq!(
            with_medals("name = 'A'\n"),
            "name = 'A'\nmedals = { author = 1.5, gold = 2, silver = 3, bronze = 5 }\n"
        );
        assert_eq!(
            with_medals("[medals]\ngold = 9 # hard\nsilver = 10\nbronze = 11\n"),
            "[medals]\ngold = 2 # hard\nsilver = 3\nbronze = 5\nauthor = 1.5\n"
        );
    }

    #[test]
    fn a_course_names_the_stages_that_are_not_proved_and_a_stopped_one_writes_nothing() {
        let top = tempfile::tempdir().unwrap();
        let goalless = "format = 1\nname = 'A'\nstart.position = [0, 0.5, 0]\n";
        let runway = format!(
            "{goalless}object = [{{ position = [0, -0.5, 0], shape.box = [6, 1, 9] }}, {{ position = [0, 0, -2], goal = {{}} }}]"
        );
        let path = |name: &str| top.path().join(name);
        for (name, text) in [("a.toml", goalless), ("b.toml", "format = 1"), ("c.toml", &runway)] {
            fs::write(path(name), text).unwrap();
        }
        let prove_all = |names: &[&str], spent| {
            let run = ProofRun {
                stages: names.iter().map(|name| path(name)).collect(),
                medals: MedalsToSet::Missing,
                open_path: path("a.toml"),
                open_stage: Stage::load(&LocalFiles, &path("a.toml")).unwrap().into(),
                open_medals: Shared::default(),
                storage: Storage::at(top.path()),
            };
            run_through(run.prove_all(SpentPercent::new(spent)))
        };
        let percent = Arc::new(AtomicU8::new(0));
        let words = prove_all(&["a.toml", "b.toml"], Arc::downgrade(&percent)).unwrap().words;
        assert!(words.starts_with("Stages proved: 0 of 2. a.toml: ") && words.contains("no goal. b.toml: "), "{words}");
        assert!(prove_all(&["c.toml"], Default::default()).is_none());
        assert_eq!(fs::read_dir(top.path()).unwrap().count(), 3);
        assert_eq!(fs::read_to_string(path("c.toml")).unwrap(), runway);
    }
}
