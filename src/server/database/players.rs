//! Players: their keys and names, and erasing them.

use sqlx::AnyConnection;

use super::columns::Columns;
use super::{Database, ranking};
use crate::online::Id;
use crate::online::api::Player;
use crate::server::error::{Answer, ServerError};

/// Whoever signed a request. The server holds nothing on them until they store something.
pub struct Signer {
    pub id: Id,
    /// In hexadecimal.
    pub public_key: String,
}

impl Database {
    /// It also refuses a key that was made to have another player's id.
    pub async fn is_banned(&self, signer: &Signer) -> Answer<bool> {
        let query = sqlx::query("SELECT public_key, banned FROM players WHERE id = $1").bind(signer.id.as_str());
        let Some(row) = query.fetch_optional(&self.readers).await? else { return Ok(false) };
        if row.text("public_key")? != signer.public_key {
            return Err(ServerError::someone_elses("that id"));
        }
        Ok(row.is_set("banned")?)
    }

    pub async fn player(&self, id: &Id) -> Answer<Player> {
        let row = sqlx::query("SELECT name AS player_name, name_hidden FROM players WHERE id = $1 AND banned = 0")
            .bind(id.as_str())
            .fetch_optional(&self.readers)
            .await?
            .ok_or_else(|| ServerError::not_found("player"))?;
        Ok(Player { id: id.clone(), name: row.shown_name(id)? })
    }

    pub async fn rename(&self, signer: &Signer, name: &str) -> Answer<()> {
        let mut transaction = self.begin().await?;
        enrol(&mut transaction, signer).await?;
        sqlx::query("UPDATE players SET name = $2, words = $3 WHERE id = $1")
            .bind(signer.id.as_str())
            .bind(name)
            .bind(name.to_lowercase())
            .execute(&mut *transaction)
            .await?;
        Ok(transaction.commit().await?)
    }

    /// Removes the player's name, runs, packs, ratings and reports. Of a banned player the key stays, to keep the ban.
    pub async fn erase(&self, player: &Id) -> sqlx::Result<()> {
        let mut transaction = self.begin().await?;
        if !lock(&mut transaction, player).await? {
            return Ok(());
        }
        let query = sqlx::query("DELETE FROM players WHERE id = $1 RETURNING public_key, banned");
        let row = query.bind(player.as_str()).fetch_one(&mut *transaction).await?;
        ranking::refresh_player(&mut transaction, player).await?;
        if row.is_set("banned")? {
            sqlx::query(
                "INSERT INTO players (id, public_key, name, words, name_hidden, banned) VALUES ($1, $2, '', '', 0, 1)",
            )
            .bind(player.as_str())
            .bind(row.text("public_key")?)
            .execute(&mut *transaction)
            .await?;
        }
        transaction.commit().await
    }
}

/// Adds the player if they are new, and locks their row. It refuses one who was banned while their request waited.
pub(super) async fn enrol(connection: &mut AnyConnection, signer: &Signer) -> Answer<()> {
    let row = sqlx::query(
        "INSERT INTO players (id, public_key, name, words, name_hidden, banned) VALUES ($1, $2, '', '', 0, 0)
         ON CONFLICT (id) DO UPDATE SET banned = players.banned RETURNING banned",
    )
    .bind(signer.id.as_str())
    .bind(signer.public_key.as_str())
    .fetch_one(connection)
    .await?;
    if row.is_set("banned")? { Err(ServerError::banned()) } else { Ok(()) }
}

/// Says whether there is such a player.
pub(super) async fn lock(connection: &mut AnyConnection, player: &Id) -> sqlx::Result<bool> {
    let query = sqlx::query("UPDATE players SET banned = banned WHERE id = $1").bind(player.as_str());
    Ok(query.execute(connection).await?.rows_affected() == 1)
}
