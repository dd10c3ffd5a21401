//! The best games of each course, finished or not.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tiltway::save::{Edition, Record, SaveDocument};

/// How many scores a course keeps for each edition, with assists and without.
const KEPT: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GameEnding {
    Cleared,
    GameOver,
    GivenUp,
}

/// One game's line in a table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HighScore {
    /// When the game began, which tells it from others. None if the score is from the course's record.
    pub began: Option<u64>,
    /// Empty until they are entered.
    pub initials: String,
    pub edition: Edition,
    pub assisted: bool,
    pub points: u64,
    pub ending: GameEnding,
    /// The number of the stage on which it ended, from 1.
    pub stage: usize,
    /// How many were used.
    pub continues: u32,
    pub time: f64,
}

impl HighScore {
    fn of_record(record: &Record) -> Self {
        Self {
            began: None,
            initials: String::new(),
            edition: record.edition,
            assisted: record.assisted,
            points: record.score,
            ending: GameEnding::Cleared,
            stage: record.splits.len(),
            continues: 0,
            time: record.time,
        }
    }

    /// `present` is the course's edition, if that is known yet.
    pub fn is_old(&self, present: Option<Edition>) -> bool {
        present.is_some_and(|present| present != self.edition)
    }

    fn competes_with(&self, other: &Self) -> bool {
        self.edition == other.edition && self.assisted == other.assisted
    }

    fn is_same_game(&self, other: &Self) -> bool {
        match self.began {
            Some(_) => self.began == other.began,
            None => self == other,
        }
    }
}

/// Each course's scores by its key, with the most points first. Any two can be merged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HighScores {
    courses: BTreeMap<String, Vec<HighScore>>,
}

impl HighScores {
    pub(super) fn offer(&mut self, key: &str, score: HighScore) {
        add(self.courses.entry(key.to_owned()).or_default(), score);
    }

    /// Another copy of the game may have played the same game further, and its score stands.
    pub(super) fn offer_unless_stale(&mut self, key: &str, score: HighScore) {
        let listed = self.courses.get(key).into_iter().flatten().find(|listed| listed.is_same_game(&score));
        if listed.is_none_or(|listed| listed.ending == GameEnding::GivenUp && listed.points < score.points) {
            self.offer(key, score);
        }
    }

    /// Copies in the scores that earlier releases kept in a course's records, where a higher one would replace them.
    pub(super) fn adopt(&mut self, key: &str, records: &[Record]) {
        let scores = self.with_records(key, records);
        self.courses.insert(key.to_owned(), scores);
    }

    /// A course's scores as they are shown: those of its present edition first, and unassisted before assisted.
    pub fn table(&self, key: &str, records: &[Record], present: Option<Edition>) -> Vec<HighScore> {
        let mut table = self.with_records(key, records);
        table.sort_by_key(|score| (score.is_old(present), score.assisted));
        table
    }

    /// Puts initials to the score of the game that began then.
    pub fn sign(&mut self, key: &str, began: u64, initials: String) {
        let mut scores = self.courses.get_mut(key).into_iter().flatten();
        if let Some(score) = scores.find(|score| score.began == Some(began)) {
            score.initials = initials;
        }
    }

    /// Those of the latest game that has any.
    pub fn latest_initials(&self) -> Option<&str> {
        let signed = self.courses.values().flatten().filter(|score| !score.initials.is_empty());
        signed.max_by_key(|score| score.began).map(|score| score.initials.as_str())
    }

    fn with_records(&self, key: &str, records: &[Record]) -> Vec<HighScore> {
        let mut scores = self.courses.get(key).cloned().unwrap_or_default();
        for recorded in records.iter().map(HighScore::of_record) {
            let is_listed =
                scores.iter().any(|score| score.competes_with(&recorded) && score.points == recorded.points);
            if !is_listed {
                add(&mut scores, recorded);
            }
        }
        scores
    }
}

fn add(scores: &mut Vec<HighScore>, mut score: HighScore) {
    if let Some(place) = scores.iter().position(|listed| listed.is_same_game(&score)) {
        let listed = scores.remove(place);
        if score.initials.is_empty() {
            score.initials = listed.initials;
        }
    }
    scores.push(score.clone());
    // Of two with the same points, the one that got further leads, and then the earlier.
    scores.sort_by_key(|score| (Reverse(score.points), Reverse(score.stage), score.began));
    let mut rivals = (0..scores.len()).filter(|&place| scores[place].competes_with(&score));
    if let Some(place) = rivals.nth(KEPT) {
        scores.remove(place);
    }
}

impl SaveDocument for HighScores {
    const NAME: &'static str = "high-scores";
    const FORMAT: u32 = 1;

    fn absorb(&mut self, newer: &Self) {
        for (key, scores) in &newer.courses {
            for score in scores {
                self.offer(key, score.clone());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: Edition = Edition { fingerprint: 1, physics: 1 };
    const PRESENT: Edition = Edition { fingerprint: 1, physics: 2 };

    fn score(began: u64, points: u64) -> HighScore {
        HighScore { began: Some(began), ..HighScore::of_record(&Record::new(PRESENT, false, 1.0, points)) }
    }

    fn points(scores: &HighScores, records: &[Record]) -> Vec<u64> {
        scores.table("a", records, Some(PRESENT)).iter().map(|score| score.points).collect()
    }

    #[test]
    fn ten_are_kept_and_neither_old_nor_assisted_scores_take_their_places() {
        let mut scores = HighScores::default();
        scores.offer("a", HighScore { edition: OLD, ..score(100, 900) });
        scores.offer("a", HighScore { assisted: true, ..score(101, 800) });
        for game in 1..=12 {
            scores.offer("a", score(game, game));
        }
        assert_eq!(points(&scores, &[]), [12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 800, 900]);
    }

    #[test]
    fn the_score_of_an_earlier_release_is_listed_once_and_outlasts_its_record() {
        let earlier = [Record::new(PRESENT, false, 30.0, 500)];
        let mut scores = HighScores::default();
        assert_eq!(points(&scores, &earlier), [500]);
        scores.adopt("a", &earlier);
        assert_eq!(points(&scores, &earlier), [500]);
        scores.offer("a", score(1, 700));
        assert_eq!(points(&scores, &[Record::new(PRESENT, false, 20.0, 700)]), [700, 500]);
    }

    #[test]
    fn two_copies_merge_and_initials_are_never_wiped() {
        let mut one = HighScores::default();
        one.offer("a", score(1, 10));
        let mut other = one.clone();
        one.sign("a", 1, "ABC".into());
        other.offer("a", score(2, 20));
        one.absorb(&other);
        other.absorb(&one);
        assert_eq!(one, other);
        assert_eq!(points(&one, &[]), [20, 10]);
        assert_eq!(one.latest_initials(), Some("ABC"));
    }
}
