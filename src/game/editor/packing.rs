//! Makes a pack of the saved stage.

use std::io;
use std::path::Path;

use tiltway::pack;

use crate::game::platform::{files, transfer};

#[derive(Debug, thiserror::Error)]
pub enum PackFailure {
    #[error("the stage has errors")]
    BadStage,
    #[error(transparent)]
    Write(#[from] io::Error),
}

/// Packs the saved stage, and gives the words to show.
pub fn write_pack(stage: &Path) -> Result<String, PackFailure> {
    let path = transfer::output_path(stage.with_extension(pack::EXTENSION));
    let (pack, warnings) = files::gather_pack(stage).map_err(|_| PackFailure::BadStage)?;
    files::write_pack(&path, &pack)?;
    let place = transfer::hand_over(&path)?;
    if warnings.0.is_empty() {
        Ok(format!("Packed into {place}."))
    } else {
        Ok(format!("Packed into {place}, with no proof. Solve it and keep the run to add one."))
    }
}
