//! The figures that a designer wants from a [`Collection`].

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::clusters::{TesterFall, clusters};
use super::{Activity, Attempt, Cluster, Collection, Entry, FORMAT, Note, Skipped, StageLabel};
use crate::math::DVec3;
use crate::sim::Outcome;
use crate::solver::Skill;
use crate::stage::Stage;

/// The figures of a whole [`Collection`], stage by stage.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Findings<'a> {
    format: u32,
    pub files: usize,
    pub duplicates: usize,
    pub skipped: &'a [Skipped],
    pub testers: usize,
    /// How many of the testers are programs.
    pub simulated_testers: usize,
    pub attempts: usize,
    /// How many of the attempts a program played.
    pub simulated: usize,
    /// The worst for novices first, and then those that no novice has tried.
    pub stages: Vec<StageFindings<'a>>,
    /// Those that were not written on a stage.
    pub notes: Vec<&'a Note>,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct StageFindings<'a> {
    /// As it was last played.
    #[serde(flatten)]
    pub label: &'a StageLabel,
    /// Attempts in practice mode, which are in no other figure.
    pub practice: usize,
    pub all: Figures<'a>,
    pub by_skill: Vec<Group<'a, Skill>>,
    /// In the order in which they were first played.
    pub by_build: Vec<Group<'a, &'a str>>,
    pub notes: Vec<&'a Note>,
}

/// The figures of one skill, or of one build.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Group<'a, Name> {
    pub name: Name,
    #[serde(flatten)]
    pub figures: Figures<'a>,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Figures<'a> {
    pub testers: usize,
    pub attempts: usize,
    pub clears: usize,
    /// From 0 to 1, if there are attempts.
    pub clear_rate: Option<f64>,
    pub timeouts: usize,
    /// Attempts that were restarted or quit while they could still be won.
    pub left: usize,
    pub assisted: usize,
    pub simulated: usize,
    /// Of the clears.
    pub times: Option<Times>,
    /// The median number of attempts that a tester's first clear took.
    pub first_clear: Option<f64>,
    /// For each tester who never cleared it, where their last attempt ended.
    pub gave_up: Vec<DVec3>,
    pub falls: Vec<DVec3>,
    pub clusters: Vec<Cluster>,
    /// How many testers rated it, and the mean of their latest ratings.
    pub ratings: usize,
    pub rating: Option<f64>,
    #[serde(skip)]
    pub(super) played: Vec<LoggedAttempt<'a>>,
}

/// An attempt, with the entry that says who made it and on which build.
#[derive(Clone, Copy, Debug)]
pub(super) struct LoggedAttempt<'a> {
    pub entry: &'a Entry,
    pub attempt: &'a Attempt,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Times {
    pub best: f64,
    pub median: f64,
    pub slowest: f64,
}

impl<'a> Findings<'a> {
    pub fn of(collection: &'a Collection) -> Self {
        let mut entries: Vec<_> = collection.entries.iter().collect();
        entries.sort_by_key(|entry| entry.when);
        let mut notes: Vec<_> = collection.notes.iter().collect();
        notes.sort_by_key(|note| note.details.when);
        let mut notes = grouped(notes, |note| note.stage.as_ref().map(StageLabel::key));
        let mut entries = grouped(entries, |entry| Some(entry.stage.key()));
        let keys: BTreeSet<_> = entries.keys().chain(notes.keys()).copied().filter(Option::is_some).collect();
        let of_stage =
            |key| StageFindings::of(entries.remove(&key).unwrap_or_default(), notes.remove(&key).unwrap_or_default());
        let mut stages: Vec<_> = keys.into_iter().filter_map(of_stage).collect();
        stages.sort_by(StageFindings::hardest_first);
        let played = stages.iter().flat_map(|found| &found.all.played);
        let simulated = played.filter(|played| played.attempt.marks.simulated);
        Self {
            format: FORMAT,
            files: collection.files,
            duplicates: collection.duplicates,
            skipped: &collection.skipped,
            testers: grouped(&collection.entries, |entry| &entry.tester.id).len(),
            simulated_testers: grouped(simulated, |played| &played.entry.tester.id).len(),
            attempts: stages.iter().map(|found| found.all.attempts).sum(),
            simulated: stages.iter().map(|found| found.all.simulated).sum(),
            notes: notes.remove(&None).unwrap_or_default(),
            stages,
        }
    }

    /// What was found on any version of this stage.
    pub fn stage(&self, stage: &Stage) -> Option<&StageFindings<'a>> {
        let label = StageLabel::of(stage);
        self.stages.iter().find(|found| found.label.is_same_stage(&label))
    }
}

impl<'a> StageFindings<'a> {
    fn of(mut entries: Vec<&'a Entry>, notes: Vec<&'a Note>) -> Option<Self> {
        let label = entries.last().map(|entry| &entry.stage).or_else(|| notes.last()?.stage.as_ref())?;
        let practice = entries.extract_if(.., |entry| entry.attempt().is_some_and(|own| own.marks.practice)).count();
        let mut builds: Vec<_> = grouped(entries.iter().copied(), |entry| entry.build.as_str()).into_iter().collect();
        builds.sort_by_key(|(_, entries)| entries[0].when);
        let by_skill = groups(grouped(entries.iter().copied(), |entry| entry.tester.skill));
        Some(Self { label, practice, all: Figures::of(&entries), by_skill, by_build: groups(builds), notes })
    }

    /// What novices did, if any has tried it.
    pub fn novices(&self) -> Option<&Figures<'a>> {
        let group = self.by_skill.iter().find(|group| group.name == Skill::Novice);
        group.map(|group| &group.figures).filter(|figures| figures.attempts > 0)
    }

    /// Orders stages by clear rate, with those that novices have tried before the rest. Of two with the same rate, the
    /// one with more attempts is first, since its rate is more certain.
    fn hardest_first(&self, other: &Self) -> Ordering {
        let [own, others] = [self, other].map(|found| found.novices().unwrap_or(&found.all));
        let rate = |figures: &Figures| figures.clear_rate.unwrap_or(f64::INFINITY);
        let by_novices = self.novices().is_none().cmp(&other.novices().is_none());
        by_novices.then(rate(own).total_cmp(&rate(others))).then(others.attempts.cmp(&own.attempts))
    }
}

impl<'a> Figures<'a> {
    /// The entries are in order of time.
    fn of(entries: &[&'a Entry]) -> Self {
        let played: Vec<_> =
            entries.iter().filter_map(|&entry| Some(LoggedAttempt { entry, attempt: entry.attempt()? })).collect();
        let attempts = || played.iter().map(|played| played.attempt);
        let ended = |outcome| attempts().filter(|attempt| attempt.outcome == outcome).count();
        let times = sorted(attempts().filter(|attempt| attempt.is_clear()).map(|attempt| attempt.time));

        let by_tester = grouped(played.iter().copied(), |played| &played.entry.tester.id);
        let mut tries_to_clear = Vec::new();
        let mut gave_up = Vec::new();
        for own in by_tester.values() {
            match own.iter().position(|played| played.attempt.is_clear()) {
                Some(index) => tries_to_clear.push(index as f64 + 1.0),
                None => gave_up.push(own[own.len() - 1].attempt.end),
            }
        }

        let mut falls = Vec::new();
        for &LoggedAttempt { entry, attempt } in &played {
            falls.extend(attempt.falls.iter().map(|fall| TesterFall { fall, tester_id: &entry.tester.id }));
        }
        let stars = latest_ratings(entries);
        Self {
            testers: by_tester.len(),
            attempts: played.len(),
            clears: times.len(),
            clear_rate: (!played.is_empty()).then(|| times.len() as f64 / played.len() as f64),
            timeouts: ended(Some(Outcome::Timeout)),
            left: ended(None),
            assisted: attempts().filter(|attempt| attempt.marks.assisted || attempt.marks.more_time).count(),
            simulated: attempts().filter(|attempt| attempt.marks.simulated).count(),
            times: median(&times).map(|median| Times { best: times[0], median, slowest: times[times.len() - 1] }),
            first_clear: median(&sorted(tries_to_clear.into_iter())),
            gave_up,
            falls: falls.iter().map(|member| member.fall.position).collect(),
            clusters: clusters(&falls),
            ratings: stars.len(),
            rating: (!stars.is_empty()).then(|| stars.values().sum::<f64>() / stars.len() as f64),
            played,
        }
    }
}

fn latest_ratings<'a>(entries: &[&'a Entry]) -> BTreeMap<&'a str, f64> {
    let rating = |entry: &&'a Entry| match entry.deed {
        Activity::Rating(stars) => Some((entry.tester.id.as_str(), stars.into())),
        Activity::Attempt(_) => None,
    };
    entries.iter().filter_map(rating).collect()
}

fn groups<'a, Name>(all: impl IntoIterator<Item = (Name, Vec<&'a Entry>)>) -> Vec<Group<'a, Name>> {
    all.into_iter().map(|(name, entries)| Group { name, figures: Figures::of(&entries) }).collect()
}

fn grouped<Key: Ord, T: Copy>(items: impl IntoIterator<Item = T>, key: impl Fn(T) -> Key) -> BTreeMap<Key, Vec<T>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for item in items {
        groups.entry(key(item)).or_default().push(item);
    }
    groups
}

fn sorted(numbers: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut numbers: Vec<_> = numbers.collect();
    numbers.sort_by(f64::total_cmp);
    numbers
}

fn median(sorted: &[f64]) -> Option<f64> {
    let last = sorted.len().checked_sub(1)?;
    Some(f64::midpoint(sorted[last / 2], sorted[sorted.len() / 2]))
}
