//! The stages and courses that are in the program itself. Every server has their boards.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tiltway::course::Course;
use tiltway::source::Files;
use tiltway::stage::{FileKind, Stage};

use super::stages::{describe, digests_at, listing_of_course, listing_of_stage};
use crate::online::api::{Daily, Listing};
use crate::online::{Digest, Subject};
use crate::shipped::{self, RETIRED_STAGES, STAGES};

const SECONDS_A_DAY: i64 = 86_400;

#[derive(Default, Serialize, Deserialize)]
pub struct BuiltIn {
    /// Each with its fingerprint. The retired ones come last.
    stages: Vec<(Listing, u64)>,
    pub courses: Vec<Listing>,
    /// The pages of the stage select.
    pub worlds: Vec<World>,
    /// The stages of the day, in their turns.
    rota: Vec<Digest>,
}

#[derive(Serialize, Deserialize)]
pub struct World {
    pub name: String,
    pub stages: Vec<Digest>,
}

impl BuiltIn {
    pub fn find(&self, subject: &Subject) -> Option<&Listing> {
        match subject {
            Subject::Digest(digest) => {
                let stages = self.stages.iter().map(|(stage, _)| stage);
                stages.chain(&self.courses).find(|listing| listing.digest == *digest)
            }
            Subject::Fingerprint(wanted) => {
                self.stages.iter().find(|(_, fingerprint)| fingerprint == wanted).map(|(stage, _)| stage)
            }
        }
    }

    /// `now` is in seconds since 1970. Servers of one build agree on it.
    pub fn daily(&self, now: i64) -> Daily {
        let turn = now.div_euclid(SECONDS_A_DAY).rem_euclid(self.rota.len() as i64) as usize;
        let listing = self.find(&Subject::Digest(self.rota[turn].clone())).expect("the rota is of built-in stages");
        let day = jiff::Timestamp::from_second(now).unwrap_or_default().strftime("%Y-%m-%d").to_string();
        Daily { day, listing: listing.clone() }
    }
}

pub fn list() -> Result<BuiltIn, String> {
    let mut built_in = BuiltIn::default();
    for path in shipped::stage_paths() {
        let stage = Stage::load(&STAGES, &path).map_err(describe)?;
        let mut listing = listing_of_stage(&stage);
        let has_picture = STAGES.0.contains(path.with_extension("jpg"));
        listing.picture = has_picture.then(|| format!("/api/listings/{}/picture", listing.digest));
        built_in.stages.push((listing, stage.fingerprint()));
    }
    for course in courses()? {
        let stages: Vec<_> = built_in.stages.iter().map(|(stage, _)| stage).collect();
        let digests = digests_at(&course.stages, &stages).unwrap_or_default();
        built_in.courses.extend(listing_of_course(&course, &stages));
        if course.path.ends_with("course.toml") {
            // That leaves out the gallery and the bonus stages.
            if course.locked && course.arcade {
                built_in.rota.extend(digests.iter().cloned());
            }
            built_in.worlds.push(World { name: course.name, stages: digests });
        }
    }
    // Digests are as good as random, so the order of the worlds does not show.
    built_in.rota.sort();
    for path in shipped::retired_paths() {
        let stage = Stage::load(&RETIRED_STAGES, &path).map_err(describe)?;
        // A link by its id would open the stage that replaced it.
        built_in.stages.push((Listing { link_name: String::new(), ..listing_of_stage(&stage) }, stage.fingerprint()));
    }
    Ok(built_in)
}

fn courses() -> Result<Vec<Course>, String> {
    let mut courses = Vec::new();
    for folder in STAGES.list(Path::new("")) {
        for name in STAGES.list(Path::new(&folder)).into_iter().filter(|name| name.ends_with(".toml")) {
            let path = Path::new(&folder).join(name);
            if FileKind::of(&STAGES, &path) == FileKind::Course {
                courses.push(Course::load(&STAGES, &path).map_err(describe)?);
            }
        }
    }
    Ok(courses)
}
