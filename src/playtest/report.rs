//! A report of one moment in a game: a tester's note, or a crash.

use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use image::{ImageFormat, ImageReader, Limits, RgbImage};
use serde::{Deserialize, Serialize};

use super::archive::{self, ArchiveError, MAX_BYTES, ZipReader};
use super::{FORMAT, MAX_NOTE, StageLabel, Tester, anonymise, now, random_id, text};
use crate::party::MatchReplay;
use crate::replay::{self, Replay};

const DETAILS: &str = "report.json";
const REPLAY: &str = "run.replay";
const MATCH: &str = "round.match";
const SCREENSHOT: &str = "screenshot.png";
const MAX_DETAILS: u64 = 1 << 20;
/// The most characters of a panic's message, and of the settings.
const MAX_TEXT: usize = 20_000;
/// A larger screenshot is scaled down to this many pixels a side.
const MAX_SIDE: u32 = 1920;

/// A tester's note or a crash, with the run and the picture of that moment.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    pub details: Details,
    /// The run so far, if there was one.
    pub replay: Option<Replay>,
    /// In a party, the match so far.
    pub round: Option<MatchReplay>,
    /// A PNG.
    pub screenshot: Option<Vec<u8>>,
}

/// The text of a [`Report`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Details {
    format: u32,
    /// Random. It shows when a report has been sent twice.
    pub id: String,
    /// Seconds since 1970.
    pub when: u64,
    pub note: String,
    /// The message and backtrace of a crash.
    pub panic: Option<String>,
    /// The tick of the replay that was on the screen.
    pub tick: u32,
    /// Who wrote it, if they keep a log.
    pub tester: Option<Tester>,
    pub build: String,
    /// The operating system and the processor's architecture.
    pub system: String,
    pub adapter: String,
    /// As the settings file has them.
    pub settings: String,
}

impl Report {
    /// The largest file that is read as a report.
    pub const MAX_BYTES: u64 = MAX_BYTES;

    pub const EXTENSION: &str = "report";

    /// A report of the last tick of `replay`.
    pub fn new(build: &str, replay: Option<Replay>) -> Self {
        let details = Details {
            format: FORMAT,
            id: random_id(),
            when: now(),
            tick: replay.as_ref().map_or(0, |replay| replay.header.ticks),
            build: build.into(),
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            ..Details::default()
        };
        Self { details, replay, round: None, screenshot: None }
    }

    /// A report of the last tick of a match.
    pub fn of_match(build: &str, round: MatchReplay) -> Self {
        let mut report = Self::new(build, None);
        report.details.tick = round.header.ticks;
        report.round = Some(round);
        report
    }

    /// Takes the screenshot from rows of red, green and blue bytes. With too few of them there is none.
    pub fn set_screenshot(&mut self, width: u32, height: u32, rgb: Vec<u8>) {
        self.screenshot =
            RgbImage::from_raw(width, height, rgb).and_then(|all| encode(all, MAX_SIDE, ImageFormat::Png));
    }

    pub fn stage(&self) -> Option<StageLabel> {
        if let Some(MatchReplay { header, .. }) = &self.round {
            return Some(StageLabel::new(header.stage_id.as_deref(), &header.stage_name, header.fingerprint));
        }
        let header = &self.replay.as_ref()?.header;
        Some(StageLabel::new(header.stage_id.as_deref(), &header.stage_name, header.fingerprint))
    }

    /// The file's bytes. The stage's folder is left out, and so are the user's name and folder in any path.
    pub fn to_bytes(&self) -> Vec<u8> {
        let details = serde_json::to_vec_pretty(&self.details.shareable()).expect("text always serialises");
        let replay = self.replay.clone().map(|mut replay| {
            drop_folder(&mut replay.header.stage_path);
            replay.to_bytes()
        });
        let round = self.round.clone().map(|mut round| {
            drop_folder(&mut round.header.stage_path);
            round.to_bytes()
        });
        let members = [
            (DETAILS, Some(&details)),
            (REPLAY, replay.as_ref()),
            (MATCH, round.as_ref()),
            (SCREENSHOT, self.screenshot.as_ref()),
        ];
        archive::pack(members.into_iter().filter_map(|(name, bytes)| Some((name, &bytes?[..]))))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ArchiveError> {
        let mut archive = ZipReader::open(bytes)?;
        let details: Details = archive::parse(&archive.member(DETAILS, MAX_DETAILS)?)?;
        // No checksum covers a member's name, and one that was damaged would pass for a member left out.
        if !archive.has_only(&[DETAILS, REPLAY, MATCH, SCREENSHOT]) || archive.has_trailing_bytes(bytes) {
            return Err(ArchiveError::Damaged);
        }
        let mut optional = |name| archive.has(name).then(|| archive.member(name, MAX_BYTES)).transpose();
        let replay = optional(REPLAY)?.as_deref().map(Replay::from_bytes).transpose().map_err(error_of_member)?;
        let round = optional(MATCH)?.as_deref().map(MatchReplay::from_bytes).transpose().map_err(error_of_member)?;
        let ticks =
            replay.as_ref().map(|replay| replay.header.ticks).or(round.as_ref().map(|round| round.header.ticks));
        if !details.is_sound() || details.tick > ticks.unwrap_or(0) {
            return Err(ArchiveError::Damaged);
        }
        Ok(Self { details, replay, round, screenshot: optional(SCREENSHOT)? })
    }

    pub fn read(path: &Path) -> Result<Self, ArchiveError> {
        Self::from_bytes(&archive::read(path)?)
    }

    /// Writes it in `folder`, under a unique name, and gives the path.
    pub fn write_into(&self, folder: &Path) -> io::Result<PathBuf> {
        let Details { panic, when, id, .. } = &self.details;
        let kind = if panic.is_some() { "crash" } else { "note" };
        let path = folder.join(file_name(kind, *when, id, Self::EXTENSION));
        crate::home::write_atomically(&path, &self.to_bytes())?;
        Ok(path)
    }

    /// The screenshot as a JPEG of at most `side` pixels a side.
    pub(super) fn thumbnail(&self, side: u32) -> Option<Vec<u8>> {
        let mut reader = ImageReader::with_format(Cursor::new(self.screenshot.as_ref()?), ImageFormat::Png);
        let mut limits = Limits::default();
        limits.max_image_width = Some(MAX_SIDE);
        limits.max_image_height = Some(MAX_SIDE);
        reader.limits(limits);
        encode(reader.decode().ok()?.into_rgb8(), side, ImageFormat::Jpeg)
    }
}

impl Details {
    fn shareable(&self) -> Self {
        let shared = |words: &str, most| text::clip(&anonymise(words), most);
        Self {
            note: shared(&self.note, MAX_NOTE),
            panic: self.panic.as_ref().map(|panic| shared(panic, MAX_TEXT)),
            build: text::label(&self.build),
            adapter: text::label(&anonymise(&self.adapter)),
            settings: shared(&self.settings, MAX_TEXT),
            ..self.clone()
        }
    }

    fn is_sound(&self) -> bool {
        let tester = self.tester.as_ref().map(|tester| &tester.id);
        [&self.id, &self.build, &self.system, &self.adapter].into_iter().chain(tester).all(|own| text::is_label(own))
            && self.note.chars().count() <= MAX_NOTE
            && self.panic.iter().chain([&self.settings]).all(|long| long.chars().count() <= MAX_TEXT)
    }
}

fn drop_folder(path: &mut String) {
    *path = path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
}

fn error_of_member(error: replay::ReadError) -> ArchiveError {
    match error {
        replay::ReadError::Newer { .. } | replay::ReadError::TooLarge => {
            ArchiveError::Unreadable(io::Error::other(error))
        }
        _ => ArchiveError::Damaged,
    }
}

/// Scales a picture down to at most `side` pixels a side, and encodes it.
fn encode(picture: RgbImage, side: u32, format: ImageFormat) -> Option<Vec<u8>> {
    let mut picture = image::DynamicImage::from(picture);
    if picture.width().max(picture.height()) > side {
        picture = picture.thumbnail(side, side);
    }
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).ok()?;
    Some(bytes.into_inner())
}

/// A name that sorts by date, and that no other tester's file has when they all end up in one folder.
pub(super) fn file_name(kind: &str, when: u64, id: &str, extension: &str) -> String {
    let id: String = id.chars().filter(char::is_ascii_alphanumeric).take(6).collect();
    format!("{kind}-{}-{id}.{extension}", text::timestamp(when).strftime("%Y-%m-%d-%H%M%S"))
}
