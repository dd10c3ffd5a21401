//! The player's records, and the thread that does all the writing, in order.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::SystemTime;

use bevy::prelude::*;
use tiltway::home::write_atomically;
use tiltway::replay::Replay;
use tiltway::save::{Document, Record, Records, Store};

use super::settings::Settings;
use super::ui::Notices;

type Job = Box<dyn FnOnce(&Sender<Reply>) + Send>;

enum Reply {
    Notice(String),
    /// What the file holds, with any records that another copy of the game has set.
    Saved(Records),
}

#[derive(Resource)]
pub struct Saves {
    pub home: PathBuf,
    /// Whether `play --json` wants events on standard output.
    pub prints_events: bool,
    records: Records,
    has_unsaved_records: bool,
    saved_settings: Settings,
    latest_replay: u128,
    jobs: Sender<Job>,
    replies: Mutex<Receiver<Reply>>,
}

/// Reads the settings and records in `home` into the world.
pub fn open(world: &mut World, home: &Path) {
    let (settings, records) = (Store::<Settings>::new(home).open(), Store::<Records>::new(home).open());
    let mut notices = world.get_resource_or_init::<Notices>();
    records.notice.into_iter().chain(settings.notice).for_each(|notice| notices.tell(notice));
    let ((jobs, queue), (reply, replies)) = (mpsc::channel::<Job>(), mpsc::channel());
    // A fault in one job must not lose every later save.
    thread::spawn(move || queue.into_iter().for_each(|job| _ = catch_unwind(AssertUnwindSafe(|| job(&reply)))));
    let settings = settings.document.tamed();
    world.insert_resource(settings.clone());
    world.insert_resource(Saves {
        home: home.to_owned(),
        prints_events: false,
        records: records.document,
        has_unsaved_records: false,
        saved_settings: settings,
        latest_replay: 0,
        jobs,
        replies: Mutex::new(replies),
    });
}

impl Saves {
    pub fn records(&self) -> &Records {
        &self.records
    }

    pub fn replays(&self) -> PathBuf {
        self.home.join("replays")
    }

    /// Says whether it is a new record.
    pub fn offer(&mut self, key: &str, record: Record) -> bool {
        let before = self.records.all(key).to_vec();
        let is_best = self.records.offer(key, record);
        if self.records.all(key) != before {
            self.save_records();
        }
        is_best
    }

    /// A path for a new replay. The names sort by time.
    pub fn name_replay(&mut self, stage: &str) -> PathBuf {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        self.latest_replay = now.max(self.latest_replay + 1);
        let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { '-' };
        let stage: String = stage.chars().take(40).map(plain).collect();
        self.replays().join(format!("{}-{stage}.replay", self.latest_replay))
    }

    pub fn write_replay(&self, replay: Arc<Replay>, file: PathBuf) {
        self.later(move |reply| {
            if let Err(error) = write_atomically(&file, &replay.to_bytes()) {
                let folder = file.parent().unwrap_or(&file).display();
                tell(reply, format!("The replay could not be saved in {folder}: {error}."));
            }
        });
    }

    /// Does some other writing, after all that came before it, and tells the player what it says.
    pub fn write(&self, job: impl FnOnce() -> Option<String> + Send + 'static) {
        self.later(move |reply| job().into_iter().for_each(|notice| tell(reply, notice)));
    }

    /// Prints an event once all that came before it is written, so that a replay it names is there.
    pub fn print(&self, event: serde_json::Value) {
        if self.prints_events {
            // The reader may have gone, which is no reason to stop the game.
            self.later(move |_| _ = writeln!(std::io::stdout(), "{event}"));
        }
    }

    /// Waits until everything is written. Records that failed to save are tried once more.
    pub fn finish(&mut self) {
        if self.has_unsaved_records {
            self.save_records();
        }
        let (done, wait) = mpsc::channel();
        self.later(move |_| _ = done.send(()));
        _ = wait.recv();
    }

    fn save_records(&mut self) {
        self.has_unsaved_records = true;
        self.save(self.records.clone(), |records| Some(Reply::Saved(records)));
    }

    fn save<T: Document + Send + 'static>(&self, document: T, answer: fn(T) -> Option<Reply>) {
        let store = Store::new(&self.home);
        self.later(move |reply| match store.save(&document) {
            Ok(saved) => {
                saved.notice.into_iter().for_each(|notice| tell(reply, notice));
                answer(saved.document).into_iter().for_each(|answer| _ = reply.send(answer));
            }
            Err(error) => tell(reply, error.to_string()),
        });
    }

    fn later(&self, job: impl FnOnce(&Sender<Reply>) + Send + 'static) {
        _ = self.jobs.send(Box::new(job));
    }
}

/// Standard error gets it too, since the window may be closing.
fn tell(reply: &Sender<Reply>, notice: String) {
    _ = writeln!(std::io::stderr(), "{notice}");
    _ = reply.send(Reply::Notice(notice));
}

pub fn save_settings(settings: Res<Settings>, mut saves: ResMut<Saves>) {
    if settings.is_changed() && *settings != saves.saved_settings {
        saves.saved_settings.clone_from(&settings);
        saves.save(settings.clone(), |_| None);
    }
}

pub fn hear_replies(mut saves: ResMut<Saves>, mut notices: ResMut<Notices>) {
    while let Some(reply) = saves.replies.get_mut().ok().and_then(|replies| replies.try_recv().ok()) {
        match reply {
            Reply::Notice(notice) => notices.tell(notice),
            Reply::Saved(stored) => {
                saves.records.absorb(&stored);
                saves.has_unsaved_records = saves.records != stored;
            }
        }
    }
}
