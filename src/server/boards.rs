//! Reads a board or a run, for the API and for the pages.

use serde::Deserialize;
use tiltway::sim::PHYSICS_VERSION;
use utoipa::IntoParams;

use super::app::App;
use super::database::{BoardKey, Place};
use super::error::{Answer, ServerError};
use crate::online::api::{Board, Class, MOST_FRIENDS, Run};
use crate::online::{Digest, Id, Subject};

const USUAL_PAGE: u32 = 50;
const LONGEST_PAGE: u32 = 200;
const NEIGHBOURS_ABOVE: i64 = 3;
const NEIGHBOURS_BELOW: i64 = 2;

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(default)]
pub struct BoardParameters {
    #[param(inline, required = false)]
    pub class: Class,
    /// A date in UTC, for the board that the stage of the day had on that day.
    #[param(value_type = Option<String>, format = Date)]
    pub day: Option<String>,
    /// An older version of the physics, for the board that it had.
    #[param(maximum = 4294967295_u32)]
    pub physics: Option<u32>,
    /// The `next` of the page before.
    #[param(value_type = Option<String>, pattern = "^[0-9]{1,18}$")]
    pub after: Option<i64>,
    /// How many entries a page has. It is 50 if it is left out.
    #[param(minimum = 1, maximum = 200)]
    pub limit: Option<u32>,
    /// Whose neighbours to give in `near`.
    pub player: Option<Id>,
    /// The ids of up to 50 players, between commas.
    #[param(required = false, pattern = "^([0-9a-fA-F]{16}(,[0-9a-fA-F]{16}){0,49})?$")]
    pub friends: String,
}

impl BoardParameters {
    fn key(&self, digest: &Digest) -> Answer<BoardKey> {
        let mut key = BoardKey::present(digest, self.class);
        key.physics = self.physics.unwrap_or(PHYSICS_VERSION);
        if let Some(day) = &self.day {
            let date: jiff::civil::Date =
                day.parse().map_err(|_| ServerError::malformed("`day` is such as 2027-01-31"))?;
            key.day = date.to_string();
        }
        Ok(key)
    }

    fn page_length(&self) -> Answer<usize> {
        match self.limit.unwrap_or(USUAL_PAGE) {
            length @ 1..=LONGEST_PAGE => Ok(length as usize),
            _ => Err(ServerError::malformed(format!("`limit` is from 1 to {LONGEST_PAGE}"))),
        }
    }

    fn friends(&self) -> Answer<Vec<Id>> {
        let friends: Result<Vec<Id>, _> = self.friends.split_terminator(',').map(str::parse).collect();
        let friends = friends.ok().filter(|friends| friends.len() <= MOST_FRIENDS);
        friends.ok_or_else(|| ServerError::malformed(format!("`friends` is up to {MOST_FRIENDS} ids, between commas")))
    }
}

pub async fn read_board(app: &App, digest: &Digest, parameters: &BoardParameters) -> Answer<Board> {
    let key = parameters.key(digest)?;
    let length = parameters.page_length()?;
    let friend_ids = parameters.friends()?;
    let listing = app.listing(digest).await?;
    if listing.is_arena() {
        return Err(ServerError::no_board());
    }
    let mut board = app.database.board(&key).await?;

    let mut page = board.page(parameters.after.map(Place), length as i64 + 1).await?;
    let next = (page.len() > length).then(|| page[length - 1].place.0.to_string());
    page.truncate(length);

    let mut near = Vec::new();
    let mut friends = Vec::new();
    if let Some(player) = &parameters.player
        && let Some(own) = board.standing(player).await?
    {
        near.extend(board.above(&own, NEIGHBOURS_ABOVE).await?);
        near.push(own.clone());
        near.extend(board.below(&own, NEIGHBOURS_BELOW).await?);
        friends.push(own);
    }
    for friend in &friend_ids {
        friends.extend(board.standing(friend).await?);
    }
    friends.sort_by_key(|standing| standing.place);
    friends.dedup_by(|one, other| one.entry.player == other.entry.player);

    let [entries, near, friends] =
        [page, near, friends].map(|list| list.into_iter().map(|standing| standing.entry).collect());
    Ok(Board {
        listing,
        class: key.class,
        physics: key.physics,
        count: board.count().await?,
        entries,
        next,
        near,
        friends,
    })
}

pub async fn read_run(app: &App, id: &Id) -> Answer<Run> {
    let mut run = app.database.run(id).await?;
    for leg in &mut run.legs {
        let stage = app.find(&Subject::Digest(leg.stage.clone())).await?;
        leg.stage_name = stage.map(|stage| stage.name).unwrap_or_default();
    }
    Ok(run)
}
