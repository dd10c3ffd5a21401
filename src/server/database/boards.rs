//! Reading boards.

use sqlx::any::AnyRow;
use tiltway::sim::PHYSICS_VERSION;

use super::Database;
use super::columns::Columns;
use super::ranking::{self, Place};
use crate::online::api::{Class, Entry};
use crate::online::{Digest, Id};

/// A query for entries, with the rest of its condition. `$1` is the board.
macro_rules! entries_where {
    ($rest:literal) => {
        sqlx::query(concat!(
            "SELECT place, player, run, name AS player_name, name_hidden
             FROM entries JOIN players ON players.id = player WHERE board = $1 AND ",
            $rest
        ))
    };
}

#[derive(Clone)]
pub struct BoardKey {
    pub digest: Digest,
    pub class: Class,
    /// Empty but for a stage of the day's own board.
    pub day: String,
    pub physics: u32,
}

/// An entry, with the place by which its neighbours are found.
#[derive(Clone)]
pub struct Standing {
    pub entry: Entry,
    pub place: Place,
}

/// One board, on one connection.
pub struct BoardReader {
    connection: sqlx::pool::PoolConnection<sqlx::Any>,
    /// No board has 0, so that reads as an empty one.
    id: i64,
}

impl BoardKey {
    /// The board of all days, under this build's physics.
    pub fn present(digest: &Digest, class: Class) -> Self {
        Self { digest: digest.clone(), class, day: String::new(), physics: PHYSICS_VERSION }
    }

    pub(super) fn of_row(row: &AnyRow) -> sqlx::Result<Self> {
        let physics = row.number("physics")? as u32;
        Ok(Self { digest: row.parsed("digest")?, class: row.class()?, day: row.text("day")?, physics })
    }
}

impl Database {
    pub async fn board(&self, key: &BoardKey) -> sqlx::Result<BoardReader> {
        let mut connection = self.readers.acquire().await?;
        let row = sqlx::query("SELECT id FROM boards WHERE digest = $1 AND class = $2 AND day = $3 AND physics = $4")
            .bind(key.digest.as_str())
            .bind(key.class.name())
            .bind(key.day.as_str())
            .bind(i64::from(key.physics))
            .fetch_optional(&mut *connection)
            .await?;
        let id = row.map_or(Ok(0), |row| row.number("id"))?;
        Ok(BoardReader { connection, id })
    }

    /// The present boards on which a player has an entry, from that of their latest run.
    pub async fn boards_of(&self, player: &Id, most: i64) -> sqlx::Result<Vec<BoardKey>> {
        let rows = sqlx::query(
            "SELECT digest, class, day, physics
             FROM entries JOIN boards ON boards.id = entries.board JOIN runs ON runs.id = run
             WHERE entries.player = $1 AND day = '' AND physics = $2 ORDER BY received DESC LIMIT $3",
        )
        .bind(player.as_str())
        .bind(i64::from(PHYSICS_VERSION))
        .bind(most)
        .fetch_all(&self.readers)
        .await?;
        rows.iter().map(BoardKey::of_row).collect()
    }
}

impl BoardReader {
    pub async fn count(&mut self) -> sqlx::Result<u64> {
        ranking::count(&mut self.connection, self.id).await
    }

    /// From the top, or from just below a place.
    pub async fn page(&mut self, after: Option<Place>, most: i64) -> sqlx::Result<Vec<Standing>> {
        let Some(place) = after else { return self.following(Place(-1), 1, most).await };
        let first_rank = ranking::rank(&mut self.connection, self.id, Place(place.0.saturating_add(1).max(0))).await?;
        self.following(place, first_rank, most).await
    }

    /// The entries just above one, in order.
    pub async fn above(&mut self, own: &Standing, most: i64) -> sqlx::Result<Vec<Standing>> {
        let query = entries_where!("place < $2 ORDER BY place DESC LIMIT $3").bind(self.id);
        let rows = query.bind(own.place.0).bind(most).fetch_all(&mut *self.connection).await?;
        // A better run may have come since the rank was read, and so there may be more rows than ranks.
        let ranked: Vec<_> = (1..own.entry.rank).rev().zip(&rows).collect();
        ranked.into_iter().rev().map(|(rank, row)| standing(rank, row)).collect()
    }

    pub async fn below(&mut self, own: &Standing, most: i64) -> sqlx::Result<Vec<Standing>> {
        self.following(own.place, own.entry.rank + 1, most).await
    }

    pub async fn standing(&mut self, player: &Id) -> sqlx::Result<Option<Standing>> {
        let query = entries_where!("player = $2").bind(self.id).bind(player.as_str());
        let Some(row) = query.fetch_optional(&mut *self.connection).await? else { return Ok(None) };
        let rank = ranking::rank(&mut self.connection, self.id, Place(row.number("place")?)).await?;
        standing(rank, &row).map(Some)
    }

    async fn following(&mut self, place: Place, first_rank: u64, most: i64) -> sqlx::Result<Vec<Standing>> {
        let query = entries_where!("place > $2 ORDER BY place LIMIT $3").bind(self.id);
        let rows = query.bind(place.0).bind(most).fetch_all(&mut *self.connection).await?;
        (first_rank..).zip(&rows).map(|(rank, row)| standing(rank, row)).collect()
    }
}

fn standing(rank: u64, row: &AnyRow) -> sqlx::Result<Standing> {
    let place = Place(row.number("place")?);
    let player = row.parsed("player")?;
    let name = row.shown_name(&player)?;
    Ok(Standing { entry: Entry { rank, player, name, time: place.seconds(), run: row.parsed("run")? }, place })
}
