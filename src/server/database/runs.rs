//! Storing runs, and reading them back.

use sqlx::{AnyConnection, Row};
use tiltway::sim::PHYSICS_VERSION;

use super::boards::BoardKey;
use super::columns::Columns;
use super::players::{self, Signer};
use super::ranking::{self, Place};
use super::{Database, samples};
use crate::online::api::{Leg, Run};
use crate::online::{Digest, Id, random_bytes, unix_seconds};
use crate::server::error::{Answer, ServerError};

/// A run that has been simulated.
pub struct NewRun {
    pub milliseconds: i64,
    pub legs: Vec<NewLeg>,
    /// A hash of its stages and its inputs.
    pub inputs: String,
    /// Hashes of stretches of its steering, by which a copy is known.
    pub samples: Vec<i64>,
    /// Why it is to be reviewed.
    pub flag: Option<String>,
}

pub struct NewLeg {
    pub stage: Digest,
    pub milliseconds: i64,
    pub replay: Vec<u8>,
}

/// A run that has not been simulated under this build's physics.
pub struct OldRun {
    pub id: Id,
    pub player: Id,
    pub board: BoardKey,
}

/// A board whose row this transaction has locked.
struct LockedBoard {
    id: i64,
    arrivals: i64,
}

impl Database {
    /// Stores a run if it is the player's best on the board.
    pub async fn offer_run(&self, signer: &Signer, key: &BoardKey, run: &NewRun) -> Answer<()> {
        let mut transaction = self.begin().await?;
        players::enrol(&mut transaction, signer).await?;
        let board = lock_board(&mut transaction, key).await?;
        // A game of a course that is sent again with less lost time is the same run.
        let in_the_way = sqlx::query(
            "SELECT hidden FROM runs WHERE player = $1
             AND (hidden = 1 AND inputs = $3 OR hidden = 0 AND board = $2 AND (inputs = $3 OR place < $4))
             ORDER BY hidden DESC LIMIT 1",
        )
        .bind(signer.id.as_str())
        .bind(board.id)
        .bind(run.inputs.as_str())
        .bind(Place::new(run.milliseconds + 1, 0).0);
        match in_the_way.fetch_optional(&mut *transaction).await? {
            Some(row) if row.is_set("hidden")? => {
                return Err(ServerError::forbidden("the operator has hidden this run"));
            }
            Some(_) => return Ok(()),
            None => {}
        }
        let id = Id::random();
        sqlx::query(
            "INSERT INTO runs (id, board, player, place, inputs, flag, hidden, checked, received)
             VALUES ($1, $2, $3, $4, $5, $6, 0, $7, $8)",
        )
        .bind(id.as_str())
        .bind(board.id)
        .bind(signer.id.as_str())
        .bind(Place::new(run.milliseconds, board.arrivals).0)
        .bind(run.inputs.as_str())
        .bind(run.flag.as_deref().unwrap_or_default())
        .bind(i64::from(key.physics))
        .bind(unix_seconds())
        .execute(&mut *transaction)
        .await?;
        insert_legs(&mut transaction, &id, &run.legs).await?;
        samples::store(&mut transaction, &id, &signer.id, &run.samples).await?;
        ranking::refresh(&mut transaction, board.id, &signer.id).await?;
        Ok(transaction.commit().await?)
    }

    /// The names of its stages are left empty.
    pub async fn run(&self, id: &Id) -> Answer<Run> {
        let rows = sqlx::query(
            "SELECT player, name AS player_name, name_hidden, digest, class, place, stage, milliseconds
             FROM runs JOIN players ON players.id = player JOIN boards ON boards.id = board JOIN legs ON run = runs.id
             WHERE runs.id = $1 AND hidden = 0 AND banned = 0 ORDER BY leg",
        )
        .bind(id.as_str())
        .fetch_all(&self.readers)
        .await?;
        let mut legs = Vec::new();
        for row in &rows {
            let time = row.number("milliseconds")? as f64 / 1000.0;
            legs.push(Leg { stage: row.parsed("stage")?, stage_name: String::new(), time });
        }
        let row = rows.first().ok_or_else(|| ServerError::not_found("run"))?;
        let player = row.parsed("player")?;
        Ok(Run {
            id: id.clone(),
            name: row.shown_name(&player)?,
            player,
            digest: row.parsed("digest")?,
            class: row.class()?,
            time: Place(row.number("place")?).seconds(),
            legs,
        })
    }

    pub async fn ghost(&self, run: &Id, leg: u32) -> Answer<Vec<u8>> {
        let row = sqlx::query(
            "SELECT replay FROM legs JOIN runs ON runs.id = run JOIN players ON players.id = player
             WHERE run = $1 AND leg = $2 AND hidden = 0 AND banned = 0",
        )
        .bind(run.as_str())
        .bind(i64::from(leg))
        .fetch_optional(&self.readers)
        .await?;
        Ok(row.ok_or_else(|| ServerError::not_found("replay"))?.try_get("replay")?)
    }

    /// Some of the runs that were last simulated under `physics`, in the order of their ids.
    pub async fn old_runs(&self, physics: u32, after: Option<&Id>) -> sqlx::Result<Vec<OldRun>> {
        let rows = sqlx::query(
            "SELECT runs.id, player, digest, class, day, physics FROM runs JOIN boards ON boards.id = board
             WHERE checked = $1 AND runs.id > $2 ORDER BY runs.id LIMIT 100",
        )
        .bind(i64::from(physics))
        .bind(after.map_or("", Id::as_str))
        .fetch_all(&self.readers)
        .await?;
        let old_run = |row: &sqlx::any::AnyRow| {
            Ok(OldRun { id: row.parsed("id")?, player: row.parsed("player")?, board: BoardKey::of_row(row)? })
        };
        rows.iter().map(old_run).collect()
    }

    pub async fn legs(&self, run: &Id) -> sqlx::Result<Vec<NewLeg>> {
        let query = sqlx::query("SELECT stage, milliseconds, replay FROM legs WHERE run = $1 ORDER BY leg");
        let mut legs = Vec::new();
        for row in query.bind(run.as_str()).fetch_all(&self.readers).await? {
            let milliseconds = row.number("milliseconds")?;
            legs.push(NewLeg { stage: row.parsed("stage")?, milliseconds, replay: row.try_get("replay")? });
        }
        Ok(legs)
    }

    /// Notes that a run has been simulated again. With new legs, it gets the same place on this physics' board.
    pub async fn carry_over(&self, run: &OldRun, legs: Option<&[NewLeg]>) -> sqlx::Result<()> {
        let physics = i64::from(PHYSICS_VERSION);
        let mut transaction = self.begin().await?;
        players::lock(&mut transaction, &run.player).await?;
        let mark = sqlx::query("UPDATE runs SET checked = $2 WHERE id = $1 AND checked < $2");
        let marked = mark.bind(run.id.as_str()).bind(physics).execute(&mut *transaction).await?;
        // Another server may have been first, or the player may have erased the run.
        let Some(legs) = legs.filter(|_| marked.rows_affected() == 1) else { return transaction.commit().await };
        let board = lock_board(&mut transaction, &BoardKey { physics: PHYSICS_VERSION, ..run.board.clone() }).await?;
        let id = Id::random();
        let copied = sqlx::query(
            "INSERT INTO runs SELECT $2, $3, player, place, inputs, flag, hidden, checked, received FROM runs WHERE id = $1
             ON CONFLICT DO NOTHING",
        )
        .bind(run.id.as_str())
        .bind(id.as_str())
        .bind(board.id)
        .execute(&mut *transaction)
        .await?;
        if copied.rows_affected() == 1 {
            insert_legs(&mut transaction, &id, legs).await?;
            ranking::refresh(&mut transaction, board.id, &run.player).await?;
        }
        transaction.commit().await
    }
}

/// Makes the board if it is new, and counts one more arrival.
///
/// A board counts on from those of older physics, so a run that is carried over stays ahead of a later equal time.
async fn lock_board(connection: &mut AnyConnection, key: &BoardKey) -> sqlx::Result<LockedBoard> {
    let new_id = (i64::from_le_bytes(random_bytes()) & i64::MAX).max(1);
    let row = sqlx::query(
        "INSERT INTO boards (id, digest, class, day, physics, arrivals)
         VALUES ($1, $2, $3, $4, $5, (SELECT COALESCE(MAX(arrivals), 0) + 1 FROM boards WHERE digest = $2))
         ON CONFLICT (digest, class, day, physics) DO UPDATE SET arrivals = boards.arrivals + 1 RETURNING id, arrivals",
    )
    .bind(new_id)
    .bind(key.digest.as_str())
    .bind(key.class.name())
    .bind(key.day.as_str())
    .bind(i64::from(key.physics))
    .fetch_one(connection)
    .await?;
    Ok(LockedBoard { id: row.number("id")?, arrivals: row.number("arrivals")? })
}

async fn insert_legs(connection: &mut AnyConnection, run: &Id, legs: &[NewLeg]) -> sqlx::Result<()> {
    for (number, leg) in (0_i64..).zip(legs) {
        sqlx::query("INSERT INTO legs (run, leg, stage, milliseconds, replay) VALUES ($1, $2, $3, $4, $5)")
            .bind(run.as_str())
            .bind(number)
            .bind(leg.stage.as_str())
            .bind(leg.milliseconds)
            .bind(leg.replay.as_slice())
            .execute(&mut *connection)
            .await?;
    }
    Ok(())
}
