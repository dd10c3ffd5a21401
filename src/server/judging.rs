//! Takes a submission to its board: simulates each goal, and stores the run if it is a best.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest as _, Sha256};
use tiltway::course::index_after;

use super::app::App;
use super::database::{BoardKey, NewLeg, NewRun, Place, Signer};
use super::error::{Answer, ServerError};
use super::worker::{Job, JudgedRun, Judgement, MOST_SAMPLES, Scrutiny, StageFile};
use crate::online::api::{Class, Listing, Receipt, Submission};
use crate::online::unix_seconds;

pub async fn submit(app: &App, signer: &Signer, listing: &Listing, submission: &Submission) -> Answer<Receipt> {
    if listing.is_arena() {
        return Err(ServerError::no_board());
    }
    let lost = lost_milliseconds(listing, submission)?;
    let legs = judge_legs(app, listing, &submission.replays).await?;
    let class = legs.iter().map(|(_, judged)| judged.class).max().unwrap_or_default();
    let run = combine(legs, lost);
    if run.milliseconds > Place::MOST_MILLISECONDS {
        return Err(ServerError::unacceptable("the game is past the limit of thirty days"));
    }

    let key = BoardKey::present(&listing.digest, class);
    app.database.offer_run(signer, &key, &run).await?;
    let daily_rank = offer_to_daily_board(app, signer, listing, class, &run).await?;
    let mut board = app.database.board(&key).await?;
    let standing = board.standing(&signer.id).await?;
    let best = standing.ok_or_else(|| ServerError::forbidden("the run was taken off the board"))?;
    let above = board.above(&best, 1).await?.pop().map(|above| above.entry);
    Ok(Receipt {
        class,
        rank: best.entry.rank,
        time: run.milliseconds as f64 / 1000.0,
        best_time: best.entry.time,
        run: best.entry.run,
        digest: listing.digest.clone(),
        count: board.count().await?,
        above,
        daily_rank,
    })
}

/// Has a worker simulate one replay on the server's own copy of a stage.
pub async fn judge(app: &App, stage: &Listing, replay: &[u8], scrutiny: Scrutiny) -> Answer<JudgedRun> {
    let lane = if stage.pack.is_some() { &app.lanes.published_runs } else { &app.lanes.built_in_runs };
    let mut turn = lane.turn().await?;
    let job = |stage| Job::JudgeRun { stage, replay: replay.to_vec(), scrutiny };
    let mut file = StageFile::of(stage);
    let mut judgement = turn.ask(&job(file.clone())).await?;
    if let (Judgement::NoStage, Some(pack)) = (&judgement, &stage.pack) {
        file.pack_bytes = Some(app.database.pack_file(&pack.id).await?);
        judgement = turn.ask(&job(file)).await?;
    }
    match judgement {
        Judgement::Counts(judged) => Ok(judged),
        Judgement::NoStage => {
            Err(ServerError::unavailable("a new version of the stage's pack has just come: try again"))
        }
        Judgement::NewerPhysics => Err(ServerError::unavailable("the run has newer physics than this server has yet")),
    }
}

/// It is only the client's word, but it can only make a game slower.
fn lost_milliseconds(listing: &Listing, submission: &Submission) -> Answer<i64> {
    let most = if listing.is_course() { Place::MOST_MILLISECONDS } else { 0 };
    let lost = (submission.lost_time * 1000.0).round() as i64;
    if !(0..=most).contains(&lost) {
        return Err(ServerError::unacceptable("`lost_time` is 0 for a stage, and from 0 to thirty days for a course"));
    }
    Ok(lost)
}

/// Each goal says which stage the next replay must be of.
async fn judge_legs(app: &App, listing: &Listing, replays: &[String]) -> Answer<Vec<(Listing, JudgedRun)>> {
    let count = listing.stages.len().max(1);
    let mut index = 0;
    let mut legs = Vec::new();
    for replay in replays {
        if index == count {
            return Err(ServerError::unacceptable("there are more replays than the way to the end has stages"));
        }
        let bytes = BASE64_STANDARD.decode(replay).map_err(|_| ServerError::malformed("a replay is not in Base64"))?;
        let stage = if listing.is_course() { app.listing(&listing.stages[index]).await? } else { listing.clone() };
        let judged = judge(app, &stage, &bytes, Scrutiny::Submitted).await.map_err(|mut error| {
            if listing.is_course() {
                error.message = format!("on stage {}, {}", index + 1, error.message);
            }
            error
        })?;
        index = index_after(index, judged.warp, count);
        legs.push((stage, judged));
    }
    if index < count {
        return Err(ServerError::unacceptable(format!("there is no replay of stage {} of {count}", index + 1)));
    }
    Ok(legs)
}

fn combine(legs: Vec<(Listing, JudgedRun)>, lost_milliseconds: i64) -> NewRun {
    let mut run = NewRun {
        milliseconds: lost_milliseconds,
        legs: Vec::new(),
        inputs: String::new(),
        samples: Vec::new(),
        flag: legs.iter().find_map(|(_, judged)| judged.doubt.clone()),
    };
    let mut inputs = Sha256::new();
    for (stage, judged) in legs {
        inputs.update(judged.inputs);
        run.milliseconds += judged.milliseconds;
        run.samples.extend(judged.samples);
        run.legs.push(NewLeg { stage: stage.digest, milliseconds: judged.milliseconds, replay: judged.ghost });
    }
    run.inputs = hex::encode(inputs.finalize());
    run.samples.sort();
    run.samples.truncate(MOST_SAMPLES);
    run
}

async fn offer_to_daily_board(
    app: &App,
    signer: &Signer,
    listing: &Listing,
    class: Class,
    run: &NewRun,
) -> Answer<Option<u64>> {
    let daily = app.built_in().await?.daily(unix_seconds());
    if daily.listing.digest != listing.digest {
        return Ok(None);
    }
    let key = BoardKey { day: daily.day, ..BoardKey::present(&listing.digest, class) };
    app.database.offer_run(signer, &key, run).await?;
    let standing = app.database.board(&key).await?.standing(&signer.id).await?;
    Ok(standing.map(|standing| standing.entry.rank))
}
