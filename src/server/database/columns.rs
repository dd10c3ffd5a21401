//! Reading typed values from a row.

use std::error::Error;
use std::str::FromStr;

use clap::ValueEnum;
use sqlx::Row;
use sqlx::any::AnyRow;

use crate::online::Id;
use crate::online::api::{Class, Difficulty};
use crate::online::names::default_name;

/// What stands for a percentage that is not known.
const UNRATED: i64 = -1;

pub trait Columns {
    fn number(&self, column: &str) -> sqlx::Result<i64>;

    fn text(&self, column: &str) -> sqlx::Result<String>;

    fn is_set(&self, column: &str) -> sqlx::Result<bool> {
        Ok(self.number(column)? != 0)
    }

    /// An id or a digest.
    fn parsed<T: FromStr<Err: Error + Send + Sync + 'static>>(&self, column: &str) -> sqlx::Result<T> {
        self.text(column)?.parse().map_err(sqlx::Error::decode)
    }

    fn class(&self) -> sqlx::Result<Class> {
        Class::from_str(&self.text("class")?, false).map_err(|cause| sqlx::Error::Decode(cause.into()))
    }

    /// The name that others see, from the columns `player_name` and `name_hidden`.
    fn shown_name(&self, player: &Id) -> sqlx::Result<String> {
        let name = self.text("player_name")?;
        Ok(if name.is_empty() || self.is_set("name_hidden")? { default_name(player) } else { name })
    }

    fn difficulty(&self) -> sqlx::Result<Option<Difficulty>> {
        let percentages = [self.number("novice")?, self.number("regular")?, self.number("expert")?];
        let [novice, regular, expert] = percentages.map(|percentage| percentage as u8);
        Ok((!percentages.contains(&UNRATED)).then_some(Difficulty { novice, regular, expert }))
    }
}

impl Columns for AnyRow {
    fn number(&self, column: &str) -> sqlx::Result<i64> {
        self.try_get(column)
    }

    fn text(&self, column: &str) -> sqlx::Result<String> {
        self.try_get(column)
    }
}

/// The values of the columns `novice`, `regular` and `expert`.
pub fn difficulty_columns(difficulty: Option<Difficulty>) -> [i64; 3] {
    difficulty.map_or([UNRATED; 3], |rated| [rated.novice, rated.regular, rated.expert].map(i64::from))
}
