//! What a worker is asked. A job and its answer each cross a pipe as a length in four bytes, and then a postcard.

use serde::{Deserialize, Serialize};

use super::judge::Scrutiny;
use super::reports::NamedFile;
use super::stages::StageFile;

/// Each is answered with a `Result`, whose error says what is wrong with the input.
#[derive(Serialize, Deserialize)]
pub enum Job {
    /// Gives a [`BuiltIn`](super::BuiltIn).
    ListBuiltIn,
    /// Gives a [`Judgement`](super::Judgement).
    JudgeRun { stage: StageFile, replay: Vec<u8>, scrutiny: Scrutiny },
    /// Gives a [`CheckedPack`](super::CheckedPack).
    CheckPack(Vec<u8>),
    /// Gives a [`CheckedReport`](super::CheckedReport). If the file is a log, it is added to the tester's earlier `log`.
    CheckReport { file: Vec<u8>, log: Option<Vec<u8>> },
    /// Gives the page of testers' files, whose maps are of these stages and the built-in ones.
    WriteReportPage { files: Vec<NamedFile>, stages: Vec<StageFile> },
}

impl Job {
    /// The bytes of the files in it.
    pub fn size(&self) -> usize {
        let pack_size = |stage: &StageFile| stage.pack_bytes.as_ref().map_or(0, Vec::len);
        match self {
            Self::ListBuiltIn => 0,
            Self::JudgeRun { stage, replay, .. } => pack_size(stage) + replay.len(),
            Self::CheckPack(pack) => pack.len(),
            Self::CheckReport { file, log } => file.len() + log.as_ref().map_or(0, Vec::len),
            Self::WriteReportPage { files, stages } => {
                files.iter().map(|file| file.bytes.len()).chain(stages.iter().map(pack_size)).sum()
            }
        }
    }
}

pub fn frame(message: &impl Serialize) -> Vec<u8> {
    let mut frame = postcard::to_extend(message, vec![0; 4]).expect("plain numbers and text always serialise");
    let length = frame.len() as u32 - 4;
    frame[..4].copy_from_slice(&length.to_le_bytes());
    frame
}
