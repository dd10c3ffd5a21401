//! A search and its finding as bytes, since a worker shares no memory with the page. They are never stored.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bevy::math::DVec3;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use tiltway::replay::{Replay, proofs};
use tiltway::source::{Files, Memory, beside};
use tiltway::stage::Stage;

use super::kind::Search;
use crate::game::editor::findings::{Finding, FurthestMark, NewProofs, OnProgress};

#[derive(Serialize, Deserialize)]
struct Request {
    search: Search,
    stage: PathBuf,
    files: BTreeMap<PathBuf, Vec<u8>>,
}

/// A [`Finding`]. That of a search has no rings.
#[derive(Serialize, Deserialize)]
struct Answer {
    words: String,
    /// Red, green, blue and alpha in sRGB.
    colour: [f32; 4],
    paths: Vec<Vec<DVec3>>,
    falls: Vec<DVec3>,
    fingerprint: u64,
    /// A replay's file.
    proof: Option<Vec<u8>>,
    furthest: Option<FurthestMark>,
    new_proofs: NewProofs,
}

/// `text` is what the stage was loaded from, which may not be saved. The other files that it read are taken from `source`.
pub fn request(search: Search, stage: &Stage, text: Vec<u8>, source: &dyn Files) -> Vec<u8> {
    // `Memory` knows a file only by its shortest path.
    let shortest = |path: &Path| beside(Path::new(""), &path.to_string_lossy());
    let read = |path: &PathBuf| Some((shortest(path), source.read(path, u64::MAX).ok()?.into_owned()));
    let mut files: BTreeMap<_, _> = stage.sources.iter().filter_map(read).collect();
    if matches!(search, Search::Prove { .. }) {
        files.extend(proofs(source, &stage.path).iter().filter_map(read));
    }
    files.insert(shortest(&stage.path), text);
    postcard::to_allocvec(&Request { search, stage: stage.path.clone(), files }).unwrap_or_default()
}

/// Makes the search. It gives None if the request's stage does not load.
pub fn answer(request: &[u8], on_progress: OnProgress) -> Option<Vec<u8>> {
    let Request { search, stage, files } = postcard::from_bytes(request).ok()?;
    let files = Memory(files);
    let stage = Stage::load(&files, &stage).ok()?;
    let Finding { words, colour, paths, falls, rings: _, fingerprint, proof, furthest, new_proofs } =
        search.run(&files, &stage, on_progress);
    let colour = colour.to_srgba().to_f32_array();
    let proof = proof.as_ref().map(Replay::to_bytes);
    postcard::to_allocvec(&Answer { words, colour, paths, falls, fingerprint, proof, furthest, new_proofs }).ok()
}

pub fn read_answer(answer: &[u8]) -> Option<Finding> {
    let Answer { words, colour, paths, falls, fingerprint, proof, furthest, new_proofs } =
        postcard::from_bytes(answer).ok()?;
    let colour = Srgba::from_f32_array(colour).into();
    let proof = proof.and_then(|proof| Replay::from_bytes(&proof).ok());
    Some(Finding { words, colour, paths, falls, rings: Vec::new(), fingerprint, proof, furthest, new_proofs })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::palette::MINT;

    #[test]
    fn a_search_that_fails_says_through_bytes_how_far_it_got() {
        let text = "format = 1\nname = 'A'\nstart.position = [0, 0.5, 0]\nobject = [\
                    { id = 'island', position = [0, -0.5, 0], shape.box = [8, 1, 8] }, { position = [0, 50, -9], goal = {} }]";
        let files = Memory([("a.toml".into(), text.into())].into());
        let stage = Stage::load(&files, Path::new("a.toml")).unwrap();
        for search in [Search::Solve, Search::Prove { sets_medals: true }] {
            let answer = answer(&request(search, &stage, text.into(), &files), &mut |_| false).unwrap();
            let finding = read_answer(&answer).unwrap();
            let furthest = finding.furthest.unwrap().position;
            assert!(finding.words.contains("by \"island\"") && furthest.z < -2.0, "{}", finding.words);
            assert!(finding.paths[0].last().unwrap().distance(furthest) < 0.01);
            assert!(
                finding.proof.is_none() && finding.new_proofs.files.is_empty() && finding.new_proofs.medals.is_none()
            );
        }
    }

    #[test]
    fn an_unsaved_stage_and_its_kit_are_solved_through_bytes() {
        let kit = "format = 1\n[[part.road]]\nshape.box = [6, 1, 12]\nposition = [0, -0.5, -4]";
        let text = "format = 1\nname = 'A'\nstart.position = [0, 0.5, 0]\n\
                    object = [{ use = '../kit.toml#road' }, { position = [0, 0, -3], goal = {} }]";
        let path = Path::new("/top/./world/a.toml");
        let saved = Memory([("/top/kit.toml".into(), kit.into())].into());
        let mut edited = saved.clone();
        edited.0.insert("/top/world/a.toml".into(), text.into());
        let stage = Stage::load(&edited, path).unwrap();

        let request = request(Search::Solve, &stage, text.into(), &saved);
        // It stops as the search for a careful run begins, which is slow.
        let answer = answer(&request, &mut |progress| !progress.is_refining).unwrap();
        let finding = read_answer(&answer).unwrap();
        assert_eq!(finding.fingerprint, stage.fingerprint());
        assert_eq!(finding.colour, MINT);
        assert_eq!(finding.paths.len(), 1);
        assert!(finding.proof.unwrap().verify(&stage).is_ok());
    }
}
