//! Publishes a saved stage or course in the catalogue of the server that the designer has joined.

use std::error::Error;
use std::path::PathBuf;

use super::proofs::ProofRun;
use crate::game::editor::findings::Finding;
use crate::game::editor::packing::first_problem;
use crate::game::editor::search::SpentPercent;
use crate::game::palette::{CORAL, MINT};
use crate::game::platform::network::Client;
use crate::game::platform::{Shared, files};
use crate::game::ui::short;
use crate::online::PlayerKey;

pub struct Upload {
    /// The stage or the course.
    pub file: PathBuf,
    pub client: Client,
    pub key: PlayerKey,
    /// Where the link is left, for the editor to copy.
    pub link: Shared<Option<String>>,
}

impl Upload {
    /// `proofs` proves the stages that have no winning run yet. It gives `None` if it is stopped before the upload.
    pub async fn run(self, proofs: ProofRun, spent: SpentPercent) -> Option<Finding> {
        let stage = proofs.open_stage.clone();
        match self.publish(proofs, spent).await {
            Ok(words) => Some(Finding::new(&stage, MINT, words?)),
            Err(failure) => {
                let cause = short(&failure.to_string(), 400);
                Some(Finding::new(&stage, CORAL, format!("Not published: {}.", cause.trim_end_matches('.'))))
            }
        }
    }

    async fn publish(&self, mut proofs: ProofRun, spent: SpentPercent) -> Result<Option<String>, Box<dyn Error>> {
        // A course's latest edit may still be waiting to be saved.
        proofs.storage.run_in_turn(|_| {});
        let gather = || files::gather_pack(&self.file).map_err(|problems| first_problem(&problems));
        let (mut pack, mut unproved) = gather()?;
        if !unproved.0.is_empty() {
            proofs.stages = unproved.0.into_iter().map(|warning| warning.file).collect();
            let Some(finding) = proofs.prove_all(spent.part(0, 2)).await else { return Ok(None) };
            (pack, unproved) = gather()?;
            if !unproved.0.is_empty() {
                return Err(format!("every stage needs a winning run. {}", finding.words).into());
            }
        }
        if !spent.report(0.5) {
            return Ok(None);
        }
        let published = self.client.publish(&self.key, &pack.to_bytes()?).await?;
        let link = self.client.pack_link(&published.id);
        *self.link.lock() = Some(link.clone());
        Ok(Some(format!(
            "Published version {} of \"{}\". Its link is on the clipboard: {link}",
            published.version,
            short(&pack.name, 40)
        )))
    }
}
