//! Knows a copy by the samples of its steering. Each sample belongs to the first run that had it.

use sqlx::any::AnyArguments;
use sqlx::query::Query;
use sqlx::{Any, AnyConnection};

use super::columns::Columns;
use crate::online::Id;
use crate::server::worker::{MOST_SAMPLES, is_copied};

/// The SQL below names each sample.
const _: () = assert!(MOST_SAMPLES == 4);

/// Stores a run's samples, and flags it if other players' runs had them first.
pub(super) async fn store(connection: &mut AnyConnection, run: &Id, player: &Id, samples: &[i64]) -> sqlx::Result<()> {
    if samples.is_empty() {
        return Ok(());
    }
    let insert = "INSERT INTO samples (run, hash) VALUES ($1, $2), ($1, $3), ($1, $4), ($1, $5) ON CONFLICT DO NOTHING";
    let added = with_samples(insert, run, samples).execute(&mut *connection).await?.rows_affected();
    if added == samples.len() as u64 {
        return Ok(());
    }
    let select = "SELECT run FROM samples JOIN runs ON runs.id = run WHERE player <> $1 AND hash IN ($2, $3, $4, $5)";
    let earlier = with_samples(select, player, samples).fetch_all(&mut *connection).await?;
    if is_copied(earlier.len(), samples.len()) {
        let flag = format!("it copies the run {}", earlier[0].text("run")?);
        sqlx::query("UPDATE runs SET flag = $2 WHERE id = $1")
            .bind(run.as_str())
            .bind(flag)
            .execute(connection)
            .await?;
    }
    Ok(())
}

/// A run with fewer samples repeats them.
fn with_samples<'a>(sql: &'static str, id: &Id, samples: &[i64]) -> Query<'a, Any, AnyArguments> {
    let mut query = sqlx::query(sql).bind(id.as_str());
    for &sample in samples.iter().cycle().take(MOST_SAMPLES) {
        query = query.bind(sample);
    }
    query
}
