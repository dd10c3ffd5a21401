//! Testers' reports and logs.

use sqlx::Row;

use super::Database;
use super::columns::Columns;
use super::players::{self, Signer};
use crate::online::api::{InboxFile, InboxKind};
use crate::online::{Id, unix_seconds};
use crate::server::bulk::bulk_work;
use crate::server::error::{Answer, ServerError};
use crate::server::worker::CheckedReport;

/// As many as `tiltway report` reads from one folder.
pub const MOST_INBOX_FILES: i64 = 5000;
pub const MAX_INBOX_BYTES: i64 = 2 << 30;
const MOST_FILES_A_PLAYER: i64 = 1000;
const MAX_BYTES_A_PLAYER: i64 = 256 << 20;

/// A tester's log grows by each batch that they send until it has this many bytes. Then another begins.
const FULL_LOG_BYTES: i64 = 1 << 20;

pub struct StoredLog {
    pub id: Id,
    pub bytes: Vec<u8>,
}

/// A file of the inbox, without its bytes.
pub struct InboxRow {
    pub file: InboxFile,
    /// Those of the stages that it is about.
    pub fingerprints: Vec<u64>,
}

impl Database {
    /// The tester's log that still has room.
    pub async fn open_log(&self, tester: &Id) -> sqlx::Result<Option<StoredLog>> {
        let query = sqlx::query("SELECT id, bytes FROM inbox WHERE player = $1 AND is_log = 1 AND size < $2 LIMIT 1");
        let row = query.bind(tester.as_str()).bind(FULL_LOG_BYTES).fetch_optional(&self.readers).await?;
        row.map(|row| Ok(StoredLog { id: row.parsed("id")?, bytes: row.try_get("bytes")? })).transpose()
    }

    /// A file that is already there is stored once. `replaced` is a log that this one holds all of.
    pub async fn receive(&self, signer: &Signer, report: &CheckedReport, replaced: Option<&Id>) -> Answer<InboxFile> {
        let bytes = report.bytes.as_slice();
        let id = bulk_work(bytes.len(), || Id::of_bytes(bytes));
        let file = InboxFile { id, kind: report.kind, bytes: bytes.len() as u64, received: unix_seconds() };
        let mut transaction = self.begin().await?;
        players::enrol(&mut transaction, signer).await?;
        if let Some(replaced) = replaced {
            sqlx::query("DELETE FROM inbox WHERE id = $1").bind(replaced.as_str()).execute(&mut *transaction).await?;
        }
        sqlx::query(
            "INSERT INTO inbox (id, player, is_log, size, fingerprints, received, bytes)
             VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING",
        )
        .bind(file.id.as_str())
        .bind(signer.id.as_str())
        .bind(i64::from(file.kind == InboxKind::Log))
        .bind(bytes.len() as i64)
        .bind(Vec::from_iter(report.fingerprints.iter().map(|fingerprint| format!("{fingerprint:016x}"))).join(" "))
        .bind(file.received)
        .bind(bytes)
        .execute(&mut *transaction)
        .await?;
        let limits =
            [("%", MOST_INBOX_FILES, MAX_INBOX_BYTES), (signer.id.as_str(), MOST_FILES_A_PLAYER, MAX_BYTES_A_PLAYER)];
        for (senders, most_files, max_bytes) in limits {
            let sql = "SELECT COUNT(*) AS files, CAST(COALESCE(SUM(size), 0) AS BIGINT) AS size FROM inbox WHERE player LIKE $1";
            let used = sqlx::query(sql).bind(senders).fetch_one(&mut *transaction).await?;
            if used.number("files")? > most_files || used.number("size")? > max_bytes {
                return Err(ServerError::full("the inbox is at its limit, until its reader removes some files"));
            }
        }
        transaction.commit().await?;
        Ok(file)
    }

    /// The newest comes first.
    pub async fn inbox(&self) -> sqlx::Result<Vec<InboxRow>> {
        let query =
            sqlx::query("SELECT id, is_log, size, received, fingerprints FROM inbox ORDER BY received DESC, id");
        let mut rows = Vec::new();
        for row in query.fetch_all(&self.readers).await? {
            let file = InboxFile {
                id: row.parsed("id")?,
                kind: if row.is_set("is_log")? { InboxKind::Log } else { InboxKind::Report },
                bytes: row.number("size")? as u64,
                received: row.number("received")?,
            };
            let listed = row.text("fingerprints")?;
            let fingerprints = listed.split(' ').filter_map(|digits| u64::from_str_radix(digits, 16).ok()).collect();
            rows.push(InboxRow { file, fingerprints });
        }
        Ok(rows)
    }

    pub async fn inbox_bytes(&self, id: &Id) -> sqlx::Result<Option<Vec<u8>>> {
        let query = sqlx::query("SELECT bytes FROM inbox WHERE id = $1").bind(id.as_str());
        query.fetch_optional(&self.readers).await?.map(|row| row.try_get("bytes")).transpose()
    }

    /// Says whether it was there.
    pub async fn remove_from_inbox(&self, id: &Id) -> sqlx::Result<bool> {
        Ok(self.write(sqlx::query("DELETE FROM inbox WHERE id = $1").bind(id.as_str())).await? == 1)
    }
}
