//! Keeps a board's entries in order, and finds a rank without counting every entry above it.
//!
//! The table `counts` holds the number of entries in each bucket of places, at four levels of size. A rank is the sum
//! of the earlier buckets within the same larger bucket, at each level. So it reads a few thousand rows at most, even
//! on a board where a million players only hold Up, and get the same time.

use sqlx::AnyConnection;

use super::columns::Columns;
use crate::online::Id;

const ARRIVAL_BITS: u32 = 30;
/// The low bits of a place that each level's buckets leave out: 4,096 arrivals, 1 ms, 256 ms and 65 s.
const LEVEL_SHIFTS: [u32; 4] = [12, ARRIVAL_BITS, ARRIVAL_BITS + 8, ARRIVAL_BITS + 16];

/// Where a run stands among others: by its time, and then by when it came. The smaller is the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(pub i64);

impl Place {
    /// Thirty days. Twice that still fits in a place.
    pub const MOST_MILLISECONDS: i64 = 30 * 86_400_000;

    pub(super) fn new(milliseconds: i64, arrival: i64) -> Self {
        Self((milliseconds << ARRIVAL_BITS) + arrival.min((1 << ARRIVAL_BITS) - 1))
    }

    pub fn milliseconds(self) -> i64 {
        self.0 >> ARRIVAL_BITS
    }

    pub fn seconds(self) -> f64 {
        self.milliseconds() as f64 / 1000.0
    }

    fn buckets(self) -> [i64; 4] {
        LEVEL_SHIFTS.map(|shift| self.0 >> shift)
    }
}

/// From 1.
pub(super) async fn rank(connection: &mut AnyConnection, board: i64, place: Place) -> sqlx::Result<u64> {
    let mut query = sqlx::query(
        "SELECT CAST(
           (SELECT COUNT(*) FROM entries WHERE board = $1 AND place >= $2 AND place < $3)
           + (SELECT COALESCE(SUM(entries), 0) FROM counts WHERE board = $1 AND level = 0 AND bucket >= $4 AND bucket < $5)
           + (SELECT COALESCE(SUM(entries), 0) FROM counts WHERE board = $1 AND level = 1 AND bucket >= $6 AND bucket < $7)
           + (SELECT COALESCE(SUM(entries), 0) FROM counts WHERE board = $1 AND level = 2 AND bucket >= $8 AND bucket < $9)
           + (SELECT COALESCE(SUM(entries), 0) FROM counts WHERE board = $1 AND level = 3 AND bucket < $10)
         AS BIGINT) AS above",
    )
    .bind(board);
    let mut finer_shift = 0;
    for shift in LEVEL_SHIFTS {
        let start_of_bucket = place.0 >> shift << shift;
        query = query.bind(start_of_bucket >> finer_shift).bind(place.0 >> finer_shift);
        finer_shift = shift;
    }
    let row = query.bind(place.0 >> finer_shift).fetch_one(connection).await?;
    Ok(row.number("above")? as u64 + 1)
}

pub(super) async fn count(connection: &mut AnyConnection, board: i64) -> sqlx::Result<u64> {
    let sql = "SELECT CAST(COALESCE(SUM(entries), 0) AS BIGINT) AS total FROM counts WHERE board = $1 AND level = 3";
    Ok(sqlx::query(sql).bind(board).fetch_one(connection).await?.number("total")? as u64)
}

/// Makes a player's entry agree with their runs. The player's row and the board's must be locked.
pub(super) async fn refresh(connection: &mut AnyConnection, board: i64, player: &Id) -> sqlx::Result<()> {
    let removed = sqlx::query("DELETE FROM entries WHERE board = $1 AND player = $2 RETURNING place")
        .bind(board)
        .bind(player.as_str())
        .fetch_all(&mut *connection)
        .await?;
    for row in removed {
        add_to_counts(connection, board, Place(row.number("place")?), -1).await?;
    }
    let added = sqlx::query(
        "INSERT INTO entries
         SELECT board, place, player, runs.id FROM runs JOIN players ON players.id = player
         WHERE board = $1 AND player = $2 AND hidden = 0 AND banned = 0 ORDER BY place LIMIT 1
         RETURNING place",
    )
    .bind(board)
    .bind(player.as_str())
    .fetch_all(&mut *connection)
    .await?;
    for row in added {
        add_to_counts(connection, board, Place(row.number("place")?), 1).await?;
    }
    Ok(())
}

/// Does that on every board where the player has a run or an entry. The player's row must be locked.
pub(super) async fn refresh_player(connection: &mut AnyConnection, player: &Id) -> sqlx::Result<()> {
    let sql = "SELECT board FROM runs WHERE player = $1 UNION SELECT board FROM entries WHERE player = $1 ORDER BY 1";
    for row in sqlx::query(sql).bind(player.as_str()).fetch_all(&mut *connection).await? {
        let board = row.number("board")?;
        sqlx::query("UPDATE boards SET arrivals = arrivals WHERE id = $1")
            .bind(board)
            .execute(&mut *connection)
            .await?;
        refresh(connection, board, player).await?;
    }
    Ok(())
}

async fn add_to_counts(connection: &mut AnyConnection, board: i64, place: Place, change: i64) -> sqlx::Result<()> {
    let mut query = sqlx::query(
        "INSERT INTO counts VALUES ($1, 0, $3, $2), ($1, 1, $4, $2), ($1, 2, $5, $2), ($1, 3, $6, $2)
         ON CONFLICT (board, level, bucket) DO UPDATE SET entries = counts.entries + excluded.entries",
    )
    .bind(board)
    .bind(change);
    for bucket in place.buckets() {
        query = query.bind(bucket);
    }
    query.execute(connection).await.map(drop)
}

#[cfg(test)]
mod tests {
    use tiltway::math::Random;

    use super::*;
    use crate::server::database::{Database, Location};

    #[tokio::test]
    async fn a_rank_is_the_count_of_better_places_at_the_edges_of_every_level() {
        let folder = tempfile::tempdir().unwrap();
        let database = Database::open(&Location::Sqlite(folder.path().join("test.sqlite"))).await.unwrap();
        let mut transaction = database.begin().await.unwrap();
        let mut random = Random::new(17);
        let mut near_an_edge =
            |edges: &[i64]| edges[random.word() as usize % edges.len()] + (random.word() % 5) as i64 - 2;
        let times = [2, 256, 512, 65_536, 131_072, Place::MOST_MILLISECONDS];
        let places = (0..600).map(|_| Place::new(near_an_edge(&times), near_an_edge(&[2, 4096, 8192, 1 << 29])));
        let places = std::collections::BTreeSet::from_iter(places);
        for &place in &places {
            let insert =
                sqlx::query("INSERT INTO entries VALUES (1, $1, $2, '')").bind(place.0).bind(place.0.to_string());
            insert.execute(&mut *transaction).await.unwrap();
            add_to_counts(&mut transaction, 1, place, 1).await.unwrap();
            add_to_counts(&mut transaction, 2, place, 1).await.unwrap();
        }
        for (expected, &place) in (1..).zip(&places) {
            assert_eq!(rank(&mut transaction, 1, place).await.unwrap(), expected, "{place:?}");
        }
        assert_eq!(count(&mut transaction, 1).await.unwrap(), places.len() as u64);
    }
}
