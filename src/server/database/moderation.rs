//! What the operator can do, and what waits for them. Every measure can be taken back.

use serde::{Deserialize, Serialize};
use sqlx::AnyConnection;
use utoipa::ToSchema;

use super::columns::Columns;
use super::ranking::{self, Place};
use super::{Database, players};
use crate::online::Id;
use crate::server::error::{Answer, ServerError};

/// No list of a review is longer.
const MOST_LISTED: i64 = 200;
const FLAGGED_BY_HAND: &str = "the operator flagged it";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    /// Takes a run off its boards. The player's next best takes its place.
    HideRun,
    /// Shows a player under their default name.
    HideName,
    /// Takes a pack and its boards out of the catalogue.
    HidePack,
    /// Refuses a player's key, and hides their runs and packs.
    Ban,
    /// Keeps a run in the list to review.
    Flag,
}

impl Measure {
    pub fn name(self) -> &'static str {
        match self {
            Self::HideRun => "hide-run",
            Self::HideName => "hide-name",
            Self::HidePack => "hide-pack",
            Self::Ban => "ban",
            Self::Flag => "flag",
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Review {
    /// The oldest comes first.
    pub flagged: Vec<FlaggedRun>,
    pub in_force: Vec<MeasureInForce>,
}

#[derive(Serialize, ToSchema)]
pub struct FlaggedRun {
    pub run: Id,
    pub player: Id,
    pub name: String,
    pub time: f64,
    pub reason: String,
}

#[derive(Serialize, ToSchema)]
pub struct MeasureInForce {
    pub measure: Measure,
    pub id: Id,
    /// That of the pack, or of the player.
    pub name: String,
}

impl Database {
    pub async fn set_measure(&self, measure: Measure, id: &Id, is_in_force: bool) -> Answer<()> {
        let mut transaction = self.begin().await?;
        let set = |sql| sqlx::query(sql).bind(id.as_str()).bind(i64::from(is_in_force));
        let (query, subject) = match measure {
            Measure::HideName => (set("UPDATE players SET name_hidden = $2 WHERE id = $1"), "player"),
            Measure::Ban => (set("UPDATE players SET banned = $2 WHERE id = $1"), "player"),
            Measure::HidePack => (set("UPDATE packs SET hidden = $2 WHERE id = $1"), "pack"),
            Measure::HideRun | Measure::Flag => {
                set_on_run(&mut transaction, measure, id, is_in_force).await?;
                return Ok(transaction.commit().await?);
            }
        };
        if query.execute(&mut *transaction).await?.rows_affected() == 0 {
            return Err(ServerError::not_found(subject));
        }
        if measure == Measure::Ban {
            ranking::refresh_player(&mut transaction, id).await?;
        }
        Ok(transaction.commit().await?)
    }

    pub async fn review(&self) -> sqlx::Result<Review> {
        let query = sqlx::query(
            "SELECT runs.id, player, name, place, flag FROM runs JOIN players ON players.id = player
             WHERE flag <> '' AND hidden = 0 AND banned = 0 ORDER BY received LIMIT $1",
        );
        let mut flagged = Vec::new();
        for row in query.bind(MOST_LISTED).fetch_all(&self.readers).await? {
            flagged.push(FlaggedRun {
                run: row.parsed("id")?,
                player: row.parsed("player")?,
                name: row.text("name")?,
                time: Place(row.number("place")?).seconds(),
                reason: row.text("flag")?,
            });
        }
        let hidden_runs = "SELECT runs.id, name FROM runs JOIN players ON players.id = player
                           WHERE hidden = 1 ORDER BY received DESC LIMIT $1";
        let lists = [
            (Measure::HideRun, hidden_runs),
            (Measure::HideName, "SELECT id, name FROM players WHERE name_hidden = 1 LIMIT $1"),
            (Measure::HidePack, "SELECT id, name FROM packs WHERE hidden = 1 LIMIT $1"),
            (Measure::Ban, "SELECT id, name FROM players WHERE banned = 1 LIMIT $1"),
        ];
        let mut in_force = Vec::new();
        for (measure, sql) in lists {
            for row in sqlx::query(sql).bind(MOST_LISTED).fetch_all(&self.readers).await? {
                in_force.push(MeasureInForce { measure, id: row.parsed("id")?, name: row.text("name")? });
            }
        }
        Ok(Review { flagged, in_force })
    }
}

/// The same inputs may be on several boards: the day's, those of other physics, and that of another class.
async fn set_on_run(connection: &mut AnyConnection, measure: Measure, run: &Id, is_in_force: bool) -> Answer<()> {
    let query = sqlx::query("SELECT player, inputs FROM runs WHERE id = $1").bind(run.as_str());
    let row = query.fetch_optional(&mut *connection).await?.ok_or_else(|| ServerError::not_found("run"))?;
    let player: Id = row.parsed("player")?;
    players::lock(connection, &player).await?;
    let update = if measure == Measure::Flag {
        let flag = if is_in_force { FLAGGED_BY_HAND } else { "" };
        sqlx::query("UPDATE runs SET flag = $1 WHERE player = $2 AND inputs = $3").bind(flag)
    } else {
        sqlx::query("UPDATE runs SET hidden = $1 WHERE player = $2 AND inputs = $3").bind(i64::from(is_in_force))
    };
    update.bind(player.as_str()).bind(row.text("inputs")?).execute(&mut *connection).await?;
    if measure == Measure::HideRun {
        ranking::refresh_player(connection, &player).await?;
    }
    Ok(())
}
