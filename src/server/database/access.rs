//! The tokens of the operator and the inbox, and the signed requests that have been answered.

use sha2::{Digest, Sha256};

use super::Database;
use crate::online::{Signature, random_bytes};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Role {
    /// Reviews runs, hides things, bans keys and reads the metrics
    Operator,
    /// Reads testers' reports and logs
    Inbox,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Operator => "operator",
            Self::Inbox => "inbox",
        }
    }
}

impl Database {
    /// The role's earlier token stops working. Only a hash is stored, so the new one cannot be shown again.
    pub async fn new_token(&self, role: Role) -> sqlx::Result<String> {
        let token = hex::encode(random_bytes::<24>());
        let insert = sqlx::query("INSERT INTO tokens VALUES ($1, $2) ON CONFLICT (role) DO UPDATE SET hash = $2");
        self.write(insert.bind(role.name()).bind(hash(token.as_bytes()))).await?;
        Ok(token)
    }

    pub async fn is_token_of(&self, role: Role, token: &str) -> sqlx::Result<bool> {
        let found = sqlx::query("SELECT role FROM tokens WHERE role = $1 AND hash = $2")
            .bind(role.name())
            .bind(hash(token.as_bytes()))
            .fetch_optional(&self.readers)
            .await?;
        Ok(found.is_some())
    }

    /// Says whether this is the first time that any server has seen the signature's nonce.
    ///
    /// It does not wait for the disk. If the request goes on to change anything, that commit flushes the nonce too.
    pub async fn spend_nonce(&self, signature: &Signature, expires: i64) -> sqlx::Result<bool> {
        let insert = if self.is_sqlite {
            "PRAGMA synchronous = NORMAL; INSERT INTO nonces VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING hash"
        } else {
            "INSERT INTO nonces VALUES ($1, $2) ON CONFLICT DO NOTHING
             RETURNING hash, set_config('synchronous_commit', 'off', true)"
        };
        let added = sqlx::query(insert)
            .bind(hash(&[&signature.public_key[..], &signature.nonce].concat()))
            .bind(expires)
            .fetch_all(&self.writers)
            .await?;
        Ok(!added.is_empty())
    }

    pub async fn forget_expired_nonces(&self, now: i64) -> sqlx::Result<()> {
        self.write(sqlx::query("DELETE FROM nonces WHERE expires < $1").bind(now)).await.map(drop)
    }
}

fn hash(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
