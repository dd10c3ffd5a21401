//! A backup is a SQLite database, whichever kind it was made from. So it also moves a server to the other kind.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use sqlx::any::{AnyArguments, AnyRow, AnyTypeInfoKind};
use sqlx::{Arguments, AssertSqlSafe, Row, ValueRef};

use super::{Database, Location, OpenError};

const SQLITE_SIGNATURE: &[u8] = b"SQLite format 3\0";
/// Each comes after those that it refers to.
const TABLES: [&str; 14] = [
    "players",
    "nonces",
    "tokens",
    "boards",
    "runs",
    "legs",
    "samples",
    "entries",
    "counts",
    "packs",
    "pack_files",
    "listings",
    "ratings",
    "inbox",
];

/// Writes the database as it was at one moment, while its servers go on. It gives the number of rows.
///
/// The file is written whole or not at all, and replaces only an earlier backup.
pub async fn back_up(location: &Location, file: &Path) -> Result<u64, OpenError> {
    let source = Database::open_unchanged(location).await?;
    let failed = |error| OpenError::File(file.into(), error);
    if file.exists() && !is_sqlite(file).map_err(failed)? {
        return Err(OpenError::WouldReplace(file.into()));
    }
    let folder = std::path::absolute(file).map_err(failed)?.parent().map(Path::to_owned).unwrap_or_default();
    std::fs::create_dir_all(&folder).map_err(failed)?;
    let unfinished = tempfile::NamedTempFile::new_in(folder).map_err(failed)?.into_temp_path();
    let backup = Database::open(&Location::Sqlite(unfinished.to_path_buf())).await?;
    let rows = copy(&source, &backup).await?;
    backup.close().await;
    source.close().await;
    unfinished.persist(file).map_err(|refusal| failed(refusal.error))?;
    Ok(rows)
}

/// Fills an empty database from a backup of this format or an earlier one. It gives the number of rows.
pub async fn restore(file: &Path, location: &Location) -> Result<u64, OpenError> {
    let failed = |error| OpenError::File(file.into(), error);
    if !is_sqlite(file).map_err(failed)? {
        return Err(OpenError::NotABackup(file.into()));
    }
    // Opening a database migrates it, and the backup must stay as it is.
    let scratch = tempfile::tempdir().map_err(failed)?;
    let migrated = scratch.path().join("backup.sqlite");
    let mut original = File::open(file).map_err(failed)?;
    std::io::copy(&mut original, &mut File::create(&migrated).map_err(failed)?).map_err(failed)?;
    let backup = Database::open(&Location::Sqlite(migrated)).await?;
    let destination = Database::open(location).await?;
    let rows = copy(&backup, &destination).await;
    destination.close().await;
    backup.close().await;
    rows
}

fn is_sqlite(file: &Path) -> std::io::Result<bool> {
    let mut start = Vec::new();
    // Opening a pipe may never end.
    if file.metadata()?.is_file() {
        File::open(file)?.take(SQLITE_SIGNATURE.len() as u64).read_to_end(&mut start)?;
    }
    Ok(start == SQLITE_SIGNATURE)
}

async fn copy(source: &Database, destination: &Database) -> Result<u64, OpenError> {
    let snapshot = if source.is_sqlite { "BEGIN" } else { "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" };
    let mut reading = source.readers.begin_with(snapshot).await?;
    let mut writing = destination.begin().await?;
    let mut count = 0;
    for table in TABLES {
        let any_row = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table} LIMIT 1")));
        if any_row.fetch_optional(&mut *writing).await?.is_some() {
            return Err(OpenError::NotEmpty);
        }
        let mut rows = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}"))).fetch(&mut *reading);
        while let Some(row) = std::future::poll_fn(|context| rows.as_mut().poll_next(context)).await {
            let row = row?;
            let placeholders: Vec<_> = (1..=row.len()).map(|number| format!("${number}")).collect();
            let insert = AssertSqlSafe(format!("INSERT INTO {table} VALUES ({})", placeholders.join(", ")));
            sqlx::query_with(insert, values(&row)?).execute(&mut *writing).await?;
            count += 1;
        }
    }
    writing.commit().await?;
    reading.rollback().await?;
    Ok(count)
}

fn values(row: &AnyRow) -> sqlx::Result<AnyArguments> {
    let mut values = AnyArguments::default();
    for column in 0..row.len() {
        let added = match row.try_get_raw(column)?.type_info().kind() {
            AnyTypeInfoKind::Text => values.add(row.try_get::<String, _>(column)?),
            AnyTypeInfoKind::Blob => values.add(row.try_get::<Vec<u8>, _>(column)?),
            _ => values.add(row.try_get::<i64, _>(column)?),
        };
        added.map_err(sqlx::Error::Encode)?;
    }
    Ok(values)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_table_is_copied() {
        let migrations = super::super::MIGRATIONS.concat();
        let made = migrations.split("CREATE TABLE ").skip(1).filter_map(|rest| rest.split(' ').next());
        assert_eq!(Vec::from_iter(made), TABLES);
    }
}
