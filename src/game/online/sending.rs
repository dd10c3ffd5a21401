//! Sends what is in the spool, one item at a time. An item leaves it only when a server has taken or refused it.

use std::io;
use std::path::Path;

use bevy::prelude::*;
use serde_json::json;

use super::account::Online;
use super::ranks::{Ranks, RunStatus};
use crate::game::FrameSystems;
use crate::game::json_events::JsonEvents;
use crate::game::platform::{FrameClock, Storage, Task, files, network};
use crate::game::toast::Toast;
use crate::online::api::{Class, Receipt};
use crate::online::{Account, ClientError, Spool, Spooled};

/// Seconds before the first retry. Each later wait is twice the last, up to the longest.
const FIRST_WAIT: f64 = 2.0;
const LONGEST_WAIT: f64 = 120.0;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Sender { may_have_items: true, ..default() });
    app.add_observer(wake);
    let may_send = not(any_with_component::<HoldsSending>);
    app.add_systems(Update, (take_attempt, send.run_if(may_send)).chain().in_set(FrameSystems::Interrupt));
}

/// Something was put in the spool.
#[derive(Event)]
pub struct ItemSpooled;

/// On a screen, while nothing more may be sent.
#[derive(Component)]
pub struct HoldsSending;

#[derive(Resource, Default)]
pub struct Sender {
    /// Why the latest try failed, if it did.
    pub trouble: Option<String>,
    task: Option<Task<Attempt>>,
    may_have_items: bool,
    /// Since the latest success.
    failures: u32,
    seconds_to_wait: f64,
}

enum Attempt {
    NothingToSend,
    /// The item is still in the spool.
    Failed(String),
    Run {
        fingerprint: u64,
        class: Class,
        answer: Result<Box<Receipt>, ClientError>,
    },
    /// It holds what the tester is told, if anything.
    Other(Option<String>),
}

fn wake(_: On<ItemSpooled>, mut sender: ResMut<Sender>) {
    sender.may_have_items = true;
    sender.failures = 0;
    sender.seconds_to_wait = 0.0;
}

fn take_attempt(mut commands: Commands, mut sender: ResMut<Sender>, mut ranks: ResMut<Ranks>, events: Res<JsonEvents>) {
    let Some(attempt) = Task::take_result(&mut sender.task) else { return };
    let attempt = attempt.unwrap_or_else(|panicked| Attempt::Failed(panicked.to_string()));
    sender.note(&attempt);
    match attempt {
        Attempt::Run { fingerprint, class, answer } => ranks.set(fingerprint, class, status(answer, &events)),
        Attempt::Other(Some(words)) => commands.trigger(Toast::new(words)),
        Attempt::Other(None) | Attempt::NothingToSend | Attempt::Failed(_) => {}
    }
}

fn send(mut sender: ResMut<Sender>, online: Res<Online>, storage: Res<Storage>, clock: FrameClock) {
    sender.seconds_to_wait -= clock.seconds();
    let account = online.account();
    let has_a_server = account.server.is_some() || account.inbox.is_some();
    if has_a_server && sender.may_have_items && sender.task.is_none() && sender.seconds_to_wait <= 0.0 {
        let account = account.clone();
        let storage = storage.clone();
        let failures = sender.failures;
        sender.may_have_items = false;
        sender.task = Some(Task::over_network(async move || send_one(&account, &storage, failures).await));
    }
}

impl Sender {
    /// Whether a request is on its way.
    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    fn note(&mut self, attempt: &Attempt) {
        self.may_have_items |= !matches!(attempt, Attempt::NothingToSend);
        if let Attempt::Failed(cause) = attempt {
            self.trouble = Some(cause.clone());
            self.seconds_to_wait = (FIRST_WAIT * f64::from(self.failures).exp2()).min(LONGEST_WAIT);
            self.failures += 1;
        } else {
            self.trouble = None;
            self.failures = 0;
        }
    }
}

fn status(answer: Result<Box<Receipt>, ClientError>, events: &JsonEvents) -> RunStatus {
    match answer {
        Ok(receipt) => {
            events.print(
                json!({"event": "ranked", "class": receipt.class, "rank": receipt.rank, "count": receipt.count}),
            );
            RunStatus::Ranked(receipt)
        }
        Err(error) if error.is_not_found() => RunStatus::NoBoard,
        Err(error) => RunStatus::Refused(error.to_string()),
    }
}

/// Each failure moves on to another item, so that one which always fails holds up no other.
async fn send_one(account: &Account, storage: &Storage, failures: u32) -> Attempt {
    let items = storage.spool().items();
    let Some(index) = (failures as usize).checked_rem(items.len()) else { return Attempt::NothingToSend };
    let item = items[index].clone();
    let attempt = deliver(account, storage, &item).await;
    if matches!(attempt, Attempt::Failed(_)) {
        return attempt;
    }
    match storage.run_in_turn(move |_| files::remove(&item)) {
        // A quicker run may have replaced it meanwhile.
        Err(error) if error.kind() != io::ErrorKind::NotFound => Attempt::Failed(error.to_string()),
        _ => attempt,
    }
}

async fn deliver(account: &Account, storage: &Storage, item: &Path) -> Attempt {
    let spooled = match Spool::read(item) {
        Ok(spooled) => spooled,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Attempt::Other(None),
        Err(error) if error.kind() == io::ErrorKind::Unsupported => return Attempt::Failed(error.to_string()),
        Err(error) => {
            return Attempt::Other(Some(format!("A file that waited for the server cannot be read: {error}.")));
        }
    };
    let server = if matches!(spooled, Spooled::Run(_)) { &account.server } else { &account.inbox };
    // It was spooled in the moment when the player took back their consent.
    let (Some(server), Some(key)) = (server, &account.key) else { return Attempt::Other(None) };
    let client = network::client(server);
    match spooled {
        Spooled::Run(run) => match client.submit(key, &run.subject, &run.submission).await {
            Err(error) if error.is_temporary() => Attempt::Failed(error.to_string()),
            answer => Attempt::Run { fingerprint: run.fingerprint, class: run.class, answer: answer.map(Box::new) },
        },
        Spooled::ForInbox { bytes, is_report } => match client.send_to_inbox(key, &bytes).await {
            Ok(_) => Attempt::Other(is_report.then(|| format!("Your report has reached {}.", server.host()))),
            Err(error) if error.is_temporary() => Attempt::Failed(error.to_string()),
            Err(error) => {
                let name = item.file_name().unwrap_or_default().to_string_lossy().into_owned();
                match storage.run_in_turn(move |storage| storage.export(&name, &bytes)) {
                    Ok(place) => {
                        Attempt::Other(Some(format!("The server refused a file: {error}. Please send {place}")))
                    }
                    Err(error) => Attempt::Failed(error.to_string()),
                }
            }
        },
    }
}
