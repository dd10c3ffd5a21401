//! A player's secret key. There is no password: whoever has the key is the player.

use std::str::FromStr;

use ed25519_dalek::SigningKey;
use serde::{Deserialize, Serialize};

use super::ids::Id;
use super::random::random_bytes;

/// It names the format of what follows.
const PREFIX: &str = "tiltway-key-1-";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct PlayerKey(pub(super) SigningKey);

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum KeyError {
    #[error("a key begins with {PREFIX}")]
    NotAKey,
    #[error("the key is cut short, or has a wrong character")]
    Mistyped,
}

impl PlayerKey {
    pub fn random() -> Self {
        Self(SigningKey::from_bytes(&random_bytes()))
    }

    /// What every server knows the player by.
    pub fn id(&self) -> Id {
        Id::of_bytes(self.0.verifying_key().as_bytes())
    }

    /// It ends with the start of the player's id, so that a slip does not give another key.
    pub fn to_text(&self) -> String {
        format!("{PREFIX}{}-{}", hex::encode(self.0.as_bytes()), &self.id().as_str()[..4])
    }
}

impl FromStr for PlayerKey {
    type Err = KeyError;

    /// It ignores case, and the spaces and line breaks that a message may have put in.
    fn from_str(text: &str) -> Result<Self, KeyError> {
        let text = text.replace(char::is_whitespace, "").to_ascii_lowercase();
        let (secret, _) =
            text.strip_prefix(PREFIX).ok_or(KeyError::NotAKey)?.split_once('-').ok_or(KeyError::Mistyped)?;
        let mut bytes = [0; 32];
        hex::decode_to_slice(secret, &mut bytes).map_err(|_| KeyError::Mistyped)?;
        let key = Self(SigningKey::from_bytes(&bytes));
        if key.to_text() == text { Ok(key) } else { Err(KeyError::Mistyped) }
    }
}

impl TryFrom<String> for PlayerKey {
    type Error = KeyError;

    fn try_from(text: String) -> Result<Self, KeyError> {
        text.parse()
    }
}

impl From<PlayerKey> for String {
    fn from(key: PlayerKey) -> Self {
        key.to_text()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_outlasts_a_message_and_a_slip_is_noticed() {
        let key = PlayerKey(SigningKey::from_bytes(&[7; 32]));
        let text = key.to_text();
        let mangled = format!(" {}\r\n{} ", &text[..40], text[40..].to_uppercase());
        assert_eq!(mangled.parse::<PlayerKey>().unwrap().id(), key.id());
        assert_eq!(text.replacen("07", "08", 1).parse::<PlayerKey>().err(), Some(KeyError::Mistyped));
        assert_eq!(text[..text.len() - 1].parse::<PlayerKey>().err(), Some(KeyError::Mistyped));
        assert_eq!(key.id().as_str().parse::<PlayerKey>().err(), Some(KeyError::NotAKey));
    }
}
