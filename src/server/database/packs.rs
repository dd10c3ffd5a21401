//! The catalogue: publishing, finding and rating packs. A hidden pack, or one of a banned owner, is never found.

use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use super::columns::{Columns, difficulty_columns};
use super::players::{self, Signer};
use super::{Database, listings};
use crate::online::Id;
use crate::online::api::{Catalogue, PACKS_A_PAGE, PackOrder, PackSummary, PackVersion};
use crate::online::names::label;
use crate::server::bulk::bulk_work;
use crate::server::error::{Answer, ServerError};
use crate::server::worker::CheckedPack;

const MOST_PACKS_A_PLAYER: i64 = 50;

/// A query for summaries. Its condition and its order follow.
macro_rules! summaries {
    ($($rest:literal),*) => {
        sqlx::query(concat!(
            "SELECT * FROM (
               SELECT packs.*, players.name AS player_name, players.words AS owner_words, name_hidden,
                 (SELECT COUNT(*) FROM ratings WHERE pack = packs.id) AS ratings,
                 (SELECT CAST(COALESCE(SUM(stars), 0) AS BIGINT) FROM ratings WHERE pack = packs.id) AS stars
               FROM packs JOIN players ON players.id = owner WHERE hidden = 0 AND banned = 0
             ) AS shown ",
            $($rest),*
        ))
    };
}

/// A query for one page of the packs whose words or whose owner's name match `$1`, and whose owner matches `$2`.
macro_rules! page_ordered_by {
    ($order:literal) => {
        summaries!(
            r"WHERE (words LIKE $1 ESCAPE '\' OR name_hidden = 0 AND owner_words LIKE $1 ESCAPE '\')
              AND owner LIKE $2 ORDER BY ",
            $order,
            " LIMIT $3 OFFSET $4"
        )
    };
}

#[derive(Default, serde::Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(default)]
pub struct PackFilter {
    /// Words to find, in this order, in the names of a pack, its stages and their authors, or in its owner's name.
    #[param(required = false)]
    pub search: String,
    pub owner: Option<Id>,
    #[param(inline, required = false)]
    pub order: PackOrder,
    /// From 0.
    #[param(required = false, maximum = 4294967295_u32)]
    pub page: u32,
}

impl Database {
    /// A pack with the name of one that the player has published is that one's next version.
    pub async fn publish(
        &self,
        signer: &Signer,
        pack: &CheckedPack,
        bytes: &[u8],
        most_megabytes: u32,
    ) -> Answer<PackVersion> {
        let hash = bulk_work(bytes.len(), || Id::of_bytes(bytes));
        let mut transaction = self.begin().await?;
        players::enrol(&mut transaction, signer).await?;
        let earlier = sqlx::query("SELECT id, version, hash, hidden FROM packs WHERE owner = $1 AND name = $2")
            .bind(signer.id.as_str())
            .bind(pack.name.as_str())
            .fetch_optional(&mut *transaction)
            .await?;
        let published = match earlier {
            Some(row) if row.is_set("hidden")? => return Err(hidden_pack()),
            Some(row) => {
                let latest = PackVersion { id: row.parsed("id")?, version: row.number("version")? as u32 };
                if row.text("hash")? == hash.as_str() {
                    return Ok(latest);
                }
                PackVersion { version: latest.version + 1, ..latest }
            }
            None => {
                check_room(&mut transaction, &signer.id).await?;
                PackVersion { id: Id::random(), version: 1 }
            }
        };
        let [novice, regular, expert] = difficulty_columns(pack.difficulty());
        sqlx::query(
            "INSERT INTO packs (
               id, owner, name, words, version, hash, stage_count, novice, regular, expert, updated, size, hidden
             ) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, 0)
             ON CONFLICT (id) DO UPDATE SET
               words = $4, version = $5, hash = $6, stage_count = $7, novice = $8, regular = $9, expert = $10,
               updated = $11, size = $12",
        )
        .bind(published.id.as_str())
        .bind(signer.id.as_str())
        .bind(pack.name.as_str())
        .bind(pack.words())
        .bind(i64::from(published.version))
        .bind(hash.as_str())
        .bind(pack.stages().count() as i64)
        .bind(novice)
        .bind(regular)
        .bind(expert)
        .bind(jiff::Timestamp::now().as_microsecond())
        .bind(bytes.len() as i64)
        .execute(&mut *transaction)
        .await?;
        check_total_size(&mut transaction, most_megabytes).await?;
        sqlx::query("INSERT INTO pack_files VALUES ($1, $2) ON CONFLICT (pack) DO UPDATE SET bytes = excluded.bytes")
            .bind(published.id.as_str())
            .bind(bytes)
            .execute(&mut *transaction)
            .await?;
        listings::replace(&mut transaction, &published.id, &pack.listings).await?;
        transaction.commit().await?;
        Ok(published)
    }

    /// Its stages' boards stay, and are found again if any pack brings those stages back.
    pub async fn withdraw(&self, signer: &Signer, pack: &Id) -> Answer<()> {
        let query = sqlx::query("SELECT owner, hidden FROM packs WHERE id = $1").bind(pack.as_str());
        let row = query.fetch_optional(&self.readers).await?.ok_or_else(|| ServerError::not_found("pack"))?;
        if row.text("owner")? != signer.id.as_str() {
            return Err(ServerError::someone_elses("that pack"));
        }
        // Its owner could otherwise publish it afresh.
        if row.is_set("hidden")? {
            return Err(hidden_pack());
        }
        self.write(sqlx::query("DELETE FROM packs WHERE id = $1").bind(pack.as_str())).await?;
        Ok(())
    }

    pub async fn catalogue(&self, filter: &PackFilter) -> sqlx::Result<Catalogue> {
        let query = match filter.order {
            PackOrder::Newest => page_ordered_by!("updated DESC"),
            // Every pack starts with two ratings of three stars, so that one friend's five does not put it first.
            PackOrder::Best => page_ordered_by!("(stars + 6.0) / (ratings + 2) DESC, updated DESC"),
        };
        let rows = query
            .bind(like_pattern(&filter.search))
            .bind(filter.owner.as_ref().map_or("%", Id::as_str))
            .bind(PACKS_A_PAGE as i64 + 1)
            .bind(i64::from(filter.page) * PACKS_A_PAGE as i64)
            .fetch_all(&self.readers)
            .await?;
        let packs = rows.iter().take(PACKS_A_PAGE).map(summary).collect::<sqlx::Result<_>>()?;
        Ok(Catalogue { packs, has_more: rows.len() > PACKS_A_PAGE })
    }

    pub async fn pack(&self, id: &Id) -> Answer<PackSummary> {
        let row = summaries!("WHERE id = $1").bind(id.as_str()).fetch_optional(&self.readers).await?;
        Ok(summary(&row.ok_or_else(|| ServerError::not_found("pack"))?)?)
    }

    pub async fn pack_file(&self, id: &Id) -> Answer<Vec<u8>> {
        let row = sqlx::query(
            "SELECT bytes FROM pack_files JOIN packs ON packs.id = pack JOIN players ON players.id = owner
             WHERE pack = $1 AND hidden = 0 AND banned = 0",
        )
        .bind(id.as_str())
        .fetch_optional(&self.readers)
        .await?;
        Ok(row.ok_or_else(|| ServerError::not_found("pack"))?.try_get("bytes")?)
    }

    /// It replaces the player's earlier rating.
    pub async fn rate(&self, signer: &Signer, pack: &Id, stars: u8) -> Answer<()> {
        let mut transaction = self.begin().await?;
        players::enrol(&mut transaction, signer).await?;
        sqlx::query("INSERT INTO ratings VALUES ($1, $2, $3) ON CONFLICT (pack, player) DO UPDATE SET stars = $3")
            .bind(pack.as_str())
            .bind(signer.id.as_str())
            .bind(i64::from(stars))
            .execute(&mut *transaction)
            .await?;
        Ok(transaction.commit().await?)
    }
}

fn hidden_pack() -> ServerError {
    ServerError::forbidden("the operator has hidden your pack of this name")
}

async fn check_room(connection: &mut AnyConnection, owner: &Id) -> Answer<()> {
    let query = sqlx::query("SELECT COUNT(*) AS packs FROM packs WHERE owner = $1").bind(owner.as_str());
    if query.fetch_one(connection).await?.number("packs")? >= MOST_PACKS_A_PLAYER {
        return Err(ServerError::forbidden(format!(
            "you are at the limit of {MOST_PACKS_A_PLAYER} packs: withdraw one"
        )));
    }
    Ok(())
}

async fn check_total_size(connection: &mut AnyConnection, most_megabytes: u32) -> Answer<()> {
    let row = sqlx::query("SELECT CAST(SUM(size) AS BIGINT) AS size FROM packs").fetch_one(connection).await?;
    if row.number("size")? > i64::from(most_megabytes) << 20 {
        return Err(ServerError::full("the catalogue is at its limit of size: tell the server's operator"));
    }
    Ok(())
}

/// Each word stands for itself, and anything may come between them.
fn like_pattern(search: &str) -> String {
    let escaped = label(search).to_lowercase().replace('\\', r"\\").replace('%', r"\%").replace('_', r"\_");
    format!("%{}%", escaped.replace(' ', "%"))
}

fn summary(row: &AnyRow) -> sqlx::Result<PackSummary> {
    let pack = PackVersion { id: row.parsed("id")?, version: row.number("version")? as u32 };
    let owner = row.parsed("owner")?;
    let ratings = row.number("ratings")?;
    let stars = row.number("stars")?;
    Ok(PackSummary {
        picture: listings::picture_path(&pack, 0),
        id: pack.id,
        version: pack.version,
        name: row.text("name")?,
        owner_name: row.shown_name(&owner)?,
        owner,
        stage_count: row.number("stage_count")? as u32,
        stars: (ratings > 0).then(|| stars as f64 / ratings as f64),
        ratings: ratings as u32,
        difficulty: row.difficulty()?,
    })
}
