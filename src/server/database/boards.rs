//! Reading boards.

use sqlx::AnyConnection;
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
        let query = entries_where!("place > $2 ORDER BY place LIMIT $3").bind(self.id);
        let rows = query.bind(after.map_or(-1, |place| place.0)).bind(most).fetch_all(&mut *self.connection).await?;
        ranked_in_order(&mut self.connection, self.id, &rows).await
    }

    /// The entries just above a place, in order.
    pub async fn above(&mut self, place: Place, most: i64) -> sqlx::Result<Vec<Standing>> {
        let query = entries_where!("place < $2 ORDER BY place DESC LIMIT $3").bind(self.id);
        let mut rows = query.bind(place.0).bind(most).fetch_all(&mut *self.connection).await?;
        rows.reverse();
        ranked_in_order(&mut self.connection, self.id, &rows).await
    }

    pub async fn standing(&mut self, player: &Id) -> sqlx::Result<Option<Standing>> {
        let query = entries_where!("player = $2").bind(self.id).bind(player.as_str());
        let rows = query.fetch_all(&mut *self.connection).await?;
        Ok(ranked_in_order(&mut self.connection, self.id, &rows).await?.pop())
    }
}

/// The rows are neighbours, so only the first one's rank is looked up.
async fn ranked_in_order(connection: &mut AnyConnection, board: i64, rows: &[AnyRow]) -> sqlx::Result<Vec<Standing>> {
    let Some(first) = rows.first() else { return Ok(Vec::new()) };
    let first_rank = ranking::rank(connection, board, Place(first.number("place")?)).await?;
    (first_rank..).zip(rows).map(|(rank, row)| standing(rank, row)).collect()
}

fn standing(rank: u64, row: &AnyRow) -> sqlx::Result<Standing> {
    let place = Place(row.number("place")?);
    let player = row.parsed("player")?;
    let name = row.shown_name(&player)?;
    Ok(Standing { entry: Entry { rank, player, name, time: place.seconds(), run: row.parsed("run")? }, place })
}
