//! Keeps the high scores and the suspended games in storage, and moves a game from the one to the other as it ends.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use tiltway::save::{Edition, Opened, SaveDocument};

use super::game::Game;
use super::high_scores::{HighScore, HighScores};
use super::suspended::SuspendedGames;
use crate::game::platform::{Replies, SavesOverwritten, Storage};
use crate::game::saves::{Saves, save};
use crate::game::toast::Toast;

pub trait ArcadeDocument: SaveDocument + Clone + PartialEq + Send + Sync + 'static {
    /// Runs in the queue, just before the document is merged into its file.
    fn before_save(&self, _storage: &Storage, _replies: &mut Replies) {}
}

impl ArcadeDocument for HighScores {}

impl ArcadeDocument for SuspendedGames {
    fn before_save(&self, storage: &Storage, replies: &mut Replies) {
        let Opened { document, notice, .. } = storage.open_document::<Self>();
        if let Some(notice) = notice {
            replies.notify(notice);
        }
        replies.trigger(GamesDisplaced(self.displaced_in_merge(&document)));
    }
}

/// A course has one suspended game, and another copy of the game has begun a later one than each of these.
#[derive(Event)]
pub(super) struct GamesDisplaced(pub Vec<Game>);

pub(super) fn score_displaced_games(displaced: On<GamesDisplaced>, mut high_scores: ResMut<Saved<HighScores>>) {
    high_scores.offer_displaced(&displaced.0);
}

/// A document that is written at the end of any frame in which it changed.
#[derive(Resource, Deref, DerefMut)]
pub struct Saved<T: ArcadeDocument> {
    #[deref]
    document: T,
    /// The latest that was sent for writing.
    queued: T,
    /// The latest that is known to be in the file.
    stored: T,
}

/// What a file holds after a save, with whatever another copy of the game has put in it.
#[derive(Event)]
struct DocumentSaved<T: ArcadeDocument>(T);

pub(super) fn open<T: ArcadeDocument>(app: &mut App) {
    let Opened { document, notice, .. } = app.world().resource::<Storage>().open_document::<T>();
    app.insert_resource(Saved { queued: document.clone(), stored: document.clone(), document });
    app.add_observer(absorb_saved::<T>);
    app.add_observer(save_again::<T>);
    if let Some(notice) = notice {
        app.add_systems(Startup, move |mut commands: Commands| commands.trigger(Toast::new(&notice)));
    }
}

/// Quitting tries once more to write what could not be written.
pub(super) fn write<T: ArcadeDocument>(
    mut saved: ResMut<Saved<T>>,
    storage: Res<Storage>,
    exits: MessageReader<AppExit>,
) {
    let has_changed = saved.is_changed() && saved.document != saved.queued;
    let is_last_chance = !exits.is_empty() && saved.document != saved.stored;
    if !has_changed && !is_last_chance {
        return;
    }
    let document = saved.document.clone();
    saved.queued = document.clone();
    storage.queue(move |storage, replies| merge_into_file(&document, storage, replies));
}

/// Run it in a job.
pub(super) fn merge_into_file<T: ArcadeDocument>(document: &T, storage: &Storage, replies: &mut Replies) {
    document.before_save(storage, replies);
    if let Some(stored) = save(storage, document, replies) {
        replies.trigger(DocumentSaved(stored));
    }
}

/// It is queued at once, since the reply to an earlier save may still come and say that all is in the file.
fn save_again<T: ArcadeDocument>(_: On<SavesOverwritten>, mut saved: ResMut<Saved<T>>, storage: Res<Storage>) {
    let document = saved.document.clone();
    saved.queued = document.clone();
    if document != T::default() {
        storage.queue(move |storage, replies| merge_into_file(&document, storage, replies));
    }
}

fn absorb_saved<T: ArcadeDocument>(file: On<DocumentSaved<T>>, mut saved: ResMut<Saved<T>>) {
    saved.document.absorb(&file.0);
    saved.queued.absorb(&file.0);
    saved.stored = file.0.clone();
}

/// What became of a game.
#[derive(Clone)]
pub struct GameResult {
    pub score: HighScore,
    /// Its place in the course's table, from 1, if it has one.
    pub place: Option<usize>,
    /// Whether it finished the course in a record time.
    pub is_record: bool,
}

/// A game has ended, and has been offered to its course's table.
#[derive(Event)]
pub struct GameEnded(pub GameResult);

/// A game has reached the end of a course that did not change while it was played.
#[derive(Event)]
pub struct CourseCleared(pub Game);

/// Ends the game that is suspended on a course.
#[derive(Event)]
pub struct GiveUpSuspendedGame {
    pub course_key: String,
    /// The course's present edition, if it is known.
    pub edition: Option<Edition>,
}

/// Puts initials to the score of the game that began then.
#[derive(Event)]
pub struct SignScore {
    pub course_key: String,
    pub began: u64,
    pub initials: String,
}

#[derive(SystemParam)]
pub struct ArcadeSaves<'w, 's> {
    commands: Commands<'w, 's>,
    pub(super) saves: ResMut<'w, Saves>,
    pub(super) suspended: ResMut<'w, Saved<SuspendedGames>>,
    high_scores: ResMut<'w, Saved<HighScores>>,
}

impl ArcadeSaves<'_, '_> {
    /// `present` is the course's edition. A game in which it changed sets no record, and one with no try no score.
    pub(super) fn end(&mut self, game: &Game, present: Option<Edition>) -> GameResult {
        let key = &game.course_key;
        let score = game.high_score();
        if game.has_rolled() {
            self.high_scores.adopt(key, self.saves.records().all(key));
            self.high_scores.offer(key, score.clone());
        }
        self.suspended.strike_out(game);
        let mut is_record = false;
        if game.is_finished() && present == Some(game.edition) {
            is_record = self.saves.offer(key, game.record());
            self.commands.trigger(CourseCleared(game.clone()));
        }
        let table = self.high_scores.table(key, &[], present);
        let place = table.iter().position(|listed| listed.began == score.began).map(|index| index + 1);
        let result = GameResult { score, place, is_record };
        self.commands.trigger(GameEnded(result.clone()));
        result
    }
}

pub(super) fn give_up_suspended_game(give_up: On<GiveUpSuspendedGame>, mut saves: ArcadeSaves) {
    if let Some(game) = saves.suspended.get(&give_up.course_key).cloned() {
        saves.end(&game, give_up.edition);
    }
}

pub(super) fn sign_score(sign: On<SignScore>, mut high_scores: ResMut<Saved<HighScores>>) {
    high_scores.sign(&sign.course_key, sign.began, sign.initials.clone());
}
