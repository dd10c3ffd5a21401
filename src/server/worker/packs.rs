//! Checks a pack for the catalogue, and makes what the catalogue shows of it.

use std::io::Cursor;
use std::path::Path;

use image::imageops::{FilterType, overlay};
use image::{DynamicImage, ImageFormat, ImageReader, Limits, RgbImage};
use serde::{Deserialize, Serialize};
use tiltway::course::Course;
use tiltway::map::Map;
use tiltway::pack::{PICTURE_HEIGHT, PICTURE_WIDTH, Pack};
use tiltway::party::try_arena;
use tiltway::replay::Replay;
use tiltway::sim::Outcome;
use tiltway::solver::rate_within;
use tiltway::source::{Files, has_extension, printable};
use tiltway::stage::{FileKind, Stage};

use super::stages::{describe, listing_of_course, listing_of_stage, proofs};
use crate::online::api::{Difficulty, Listing};
use crate::online::names::label;

const MOST_STAGES: usize = 100;
const MOST_COURSES: usize = 20;
/// A larger picture is not decoded.
const LONGEST_SIDE: u32 = 4096;
const RATING_ATTEMPTS: usize = 40;
/// For one stage, and for all of a pack's.
const RATING_SECONDS: f64 = 5.0;
const ALL_RATING_SECONDS: f64 = 30.0;

#[derive(Serialize, Deserialize)]
pub struct CheckedPack {
    pub name: String,
    /// Its stages, and then its courses.
    pub listings: Vec<CheckedListing>,
}

#[derive(Serialize, Deserialize)]
pub struct CheckedListing {
    pub listing: Listing,
    /// A course has none.
    pub fingerprint: Option<u64>,
    /// A stage's JPEG.
    pub picture: Vec<u8>,
}

impl CheckedPack {
    pub fn stages(&self) -> impl Iterator<Item = &Listing> {
        self.listings.iter().map(|checked| &checked.listing).filter(|listing| !listing.is_course())
    }

    /// What a search looks through.
    pub fn words(&self) -> String {
        let listed = self.listings.iter().flat_map(|checked| [&*checked.listing.name, &*checked.listing.author]);
        Vec::from_iter([&*self.name].into_iter().chain(listed)).join(" ").to_lowercase()
    }

    /// The mean over the stages that were rated.
    pub fn difficulty(&self) -> Option<Difficulty> {
        let rated: Vec<_> = self.stages().filter_map(|stage| stage.difficulty).collect();
        let mean = |skill: fn(&Difficulty) -> u8| {
            let sum: usize = rated.iter().map(|difficulty| usize::from(skill(difficulty))).sum();
            sum.checked_div(rated.len()).map(|mean| mean as u8)
        };
        Some(Difficulty {
            novice: mean(|it| it.novice)?,
            regular: mean(|it| it.regular)?,
            expert: mean(|it| it.expert)?,
        })
    }
}

pub fn check(bytes: &[u8]) -> Result<CheckedPack, String> {
    let pack = Pack::from_bytes(bytes, "pack")
        .map_err(|problems| format!("the pack is refused: {}", problems.0[0].message))?;
    let stage_count = pack.paths_of(FileKind::Stage).count();
    if stage_count > MOST_STAGES || pack.paths_of(FileKind::Course).count() > MOST_COURSES {
        return Err(format!(
            "the pack is past the catalogue's limit of {MOST_STAGES} stages and {MOST_COURSES} courses"
        ));
    }
    if let Some(path) = pack.paths().map(Path::to_string_lossy).find(|path| printable(path) != *path) {
        return Err(format!("the name of `{}` has a control character", printable(&path)));
    }
    let mut courses = Vec::new();
    for path in pack.paths_of(FileKind::Course) {
        courses.push(Course::load(&pack, path).map_err(describe)?);
    }
    // A pack is named after its own course. It may also hold one that must be cleared first.
    courses.sort_by_key(|course| course.name != pack.name);
    let mut paths: Vec<_> = pack.paths_of(FileKind::Stage).collect();
    // The order of the courses is the order in which the stages are meant to be played.
    paths.sort_by_key(|path| {
        courses.iter().flat_map(Course::all_stages).position(|own| own == path).unwrap_or(usize::MAX)
    });
    let rating_seconds = RATING_SECONDS.min(ALL_RATING_SECONDS / stage_count as f64);
    let mut listings = Vec::new();
    for path in paths {
        listings.push(check_stage(&pack, path, rating_seconds)?);
    }
    let stages: Vec<_> = listings.iter().map(|checked| &checked.listing).collect();
    let names = [label(&pack.name), stages[0].name.clone()];
    let name = names.into_iter().find(|name| !name.is_empty()).ok_or("the pack has no name")?;
    let courses: Vec<_> = courses.iter().filter_map(|course| listing_of_course(course, &stages)).collect();
    listings.extend(courses.into_iter().map(|listing| CheckedListing {
        listing,
        fingerprint: None,
        picture: Vec::new(),
    }));
    Ok(CheckedPack { name, listings })
}

fn check_stage(pack: &Pack, path: &Path, rating_seconds: f64) -> Result<CheckedListing, String> {
    let stage = Stage::load(pack, path).map_err(describe)?;
    let name = label(&path.to_string_lossy());
    let mut listing = listing_of_stage(&stage);
    if stage.is_arena() {
        try_arena(&stage).map_err(|unfit| format!("{name} cannot be played: {unfit}"))?;
    } else {
        let wins = winning_runs(pack, &stage);
        if wins.is_empty() {
            return Err(format!("{name} has no winning run: `tiltway prove` writes one beside it. Then pack it again"));
        }
        listing.difficulty = rate(&stage, wins, rating_seconds);
    }
    // It is encoded again, so that no browser is given the upload's own bytes.
    let picture = own_picture(pack, path).unwrap_or_else(|| map_picture(&stage));
    let mut jpeg = Cursor::new(Vec::new());
    picture.write_to(&mut jpeg, ImageFormat::Jpeg).map_err(|error| error.to_string())?;
    Ok(CheckedListing { listing, fingerprint: Some(stage.fingerprint()), picture: jpeg.into_inner() })
}

fn winning_runs(pack: &Pack, stage: &Stage) -> Vec<Replay> {
    let claims_a_win = |proof: &Replay| proof.header.outcome == Some(Outcome::Goal) && !proof.header.marks.more_time;
    proofs(pack, &stage.path).filter(|proof| claims_a_win(proof) && proof.verify(stage).is_ok()).collect()
}

/// The simulated players copy the stage's slowest, middle and quickest winning runs.
fn rate(stage: &Stage, mut wins: Vec<Replay>, seconds: f64) -> Option<Difficulty> {
    wins.sort_by_key(|win| std::cmp::Reverse(win.header.ticks));
    let lines = [0, wins.len() / 2, wins.len() - 1].map(|index| Some(wins[index].clone()));
    let ratings = rate_within(stage, &lines, RATING_ATTEMPTS, 0, Some(seconds))?;
    let [novice, regular, expert] = ratings.map(|rating| (rating.clear_rate() * 100.0).round() as u8);
    Some(Difficulty { novice, regular, expert })
}

fn own_picture(pack: &Pack, stage: &Path) -> Option<RgbImage> {
    let path =
        pack.paths().find(|path| has_extension(path, "jpg") && path.with_extension("") == stage.with_extension(""))?;
    let mut reader =
        ImageReader::new(Cursor::new(pack.read(path, Pack::MAX_BYTES).ok()?)).with_guessed_format().ok()?;
    let mut limits = Limits::default();
    limits.max_image_width = Some(LONGEST_SIDE);
    limits.max_image_height = Some(LONGEST_SIDE);
    reader.limits(limits);
    Some(reader.decode().ok()?.resize_to_fill(PICTURE_WIDTH, PICTURE_HEIGHT, FilterType::Triangle).into_rgb8())
}

/// The stage from above, with its longer side across the picture.
fn map_picture(stage: &Stage) -> RgbImage {
    let mut map = DynamicImage::from(Map::of(stage, PICTURE_WIDTH).picture().clone());
    if map.height() > map.width() {
        map = map.rotate90();
    }
    let map = map.resize(PICTURE_WIDTH, PICTURE_HEIGHT, FilterType::Triangle).into_rgb8();
    let mut picture = RgbImage::from_pixel(PICTURE_WIDTH, PICTURE_HEIGHT, *map.get_pixel(0, 0));
    overlay(
        &mut picture,
        &map,
        ((PICTURE_WIDTH - map.width()) / 2).into(),
        ((PICTURE_HEIGHT - map.height()) / 2).into(),
    );
    picture
}
