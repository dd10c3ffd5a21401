//! The stages and courses of the published packs. Those of a hidden pack, or of a banned owner, are never found.

use std::collections::BTreeMap;

use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use super::Database;
use super::columns::{Columns, difficulty_columns};
use crate::online::api::{Listing, PackVersion};
use crate::online::{Digest, Id, Subject};
use crate::server::error::{Answer, ServerError};
use crate::server::worker::CheckedListing;

/// A query for some columns of the listings that are on show, with the rest of its condition.
macro_rules! select {
    (listings where $rest:literal) => {
        select!(
            "pack, version, number, digest, listings.name, author, path, link_name, stages, modes,
             listings.novice, listings.regular, listings.expert" where $rest
        )
    };
    ($columns:literal where $rest:literal) => {
        sqlx::query(concat!(
            "SELECT ",
            $columns,
            " FROM listings JOIN packs ON packs.id = pack JOIN players ON players.id = owner
             WHERE hidden = 0 AND banned = 0 AND ",
            $rest
        ))
    };
}

impl Database {
    /// Where several packs have it, the one that had it first. So a copy never takes over its original's pages.
    ///
    /// An arena comes last, since it may have the digest of a stage that has a board.
    pub async fn listing(&self, subject: &Subject) -> sqlx::Result<Option<Listing>> {
        let query = match subject {
            Subject::Digest(_) => {
                select!(listings where "digest = $1 ORDER BY modes <> '', first_listed, number LIMIT 1")
            }
            Subject::Fingerprint(_) => {
                select!(listings where "fingerprint = $1 ORDER BY modes <> '', first_listed, number LIMIT 1")
            }
        };
        let row = query.bind(subject.to_string()).fetch_optional(&self.readers).await?;
        row.as_ref().map(listing).transpose()
    }

    pub async fn listings_of(&self, pack: &Id) -> sqlx::Result<Vec<Listing>> {
        let query = select!(listings where "pack = $1 ORDER BY number").bind(pack.as_str());
        query.fetch_all(&self.readers).await?.iter().map(listing).collect()
    }

    pub async fn picture(&self, pack: &Id, number: u32) -> Answer<Vec<u8>> {
        let query = select!("picture" where "pack = $1 AND number = $2 AND stages = ''");
        let row = query.bind(pack.as_str()).bind(i64::from(number)).fetch_optional(&self.readers).await?;
        Ok(row.ok_or_else(|| ServerError::not_found("picture"))?.try_get("picture")?)
    }
}

/// The version is there so that a browser does not keep an earlier version's picture.
pub(super) fn picture_path(pack: &PackVersion, number: i64) -> String {
    format!("/api/packs/{}/pictures/{number}?version={}", pack.id, pack.version)
}

pub(super) async fn replace(
    connection: &mut AnyConnection,
    pack: &Id,
    listings: &[CheckedListing],
) -> sqlx::Result<()> {
    let delete = sqlx::query("DELETE FROM listings WHERE pack = $1 RETURNING digest, first_listed").bind(pack.as_str());
    let mut first_listed = BTreeMap::new();
    for row in delete.fetch_all(&mut *connection).await? {
        first_listed.insert(row.parsed::<Digest>("digest")?, row.number("first_listed")?);
    }
    let now = jiff::Timestamp::now().as_microsecond();
    for (number, CheckedListing { listing, fingerprint, picture }) in (0_i64..).zip(listings) {
        let stages: Vec<_> = listing.stages.iter().map(Digest::as_str).collect();
        let [novice, regular, expert] = difficulty_columns(listing.difficulty);
        sqlx::query(
            "INSERT INTO listings (
               pack, number, digest, fingerprint, name, author, path, link_name, stages, novice, regular, expert,
               first_listed, picture, modes
             ) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)",
        )
        .bind(pack.as_str())
        .bind(number)
        .bind(listing.digest.as_str())
        .bind(fingerprint.map(|fingerprint| Subject::Fingerprint(fingerprint).to_string()).unwrap_or_default())
        .bind(listing.name.as_str())
        .bind(listing.author.as_str())
        .bind(listing.path.as_str())
        .bind(listing.link_name.as_str())
        .bind(stages.join(" "))
        .bind(novice)
        .bind(regular)
        .bind(expert)
        .bind(first_listed.get(&listing.digest).copied().unwrap_or(now))
        .bind(picture.as_slice())
        .bind(listing.modes.join(" "))
        .execute(&mut *connection)
        .await?;
    }
    Ok(())
}

fn listing(row: &AnyRow) -> sqlx::Result<Listing> {
    let pack = PackVersion { id: row.parsed("pack")?, version: row.number("version")? as u32 };
    let stages: Result<Vec<Digest>, _> = row.text("stages")?.split_whitespace().map(str::parse).collect();
    let stages = stages.map_err(sqlx::Error::decode)?;
    Ok(Listing {
        digest: row.parsed("digest")?,
        name: row.text("name")?,
        author: row.text("author")?,
        path: row.text("path")?,
        link_name: row.text("link_name")?,
        picture: stages.is_empty().then_some(picture_path(&pack, row.number("number")?)),
        pack: Some(pack),
        difficulty: row.difficulty()?,
        stages,
        modes: row.text("modes")?.split_whitespace().map(String::from).collect(),
    })
}
