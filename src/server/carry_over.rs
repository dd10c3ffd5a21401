//! After a change to the physics, simulates the stored runs again. Those that still verify keep their places.

use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use tiltway::sim::PHYSICS_VERSION;

use super::app::App;
use super::database::{NewLeg, OldRun};
use super::error::Answer;
use super::judging::judge;
use super::worker::Scrutiny;

/// The wait before another pass, for runs whose stages were not to be had.
const RETRY_PERIOD: Duration = Duration::from_secs(600);

/// It works in the background, and several servers may do it at once.
pub async fn run(app: Arc<App>) {
    // This has the first request find them loaded.
    _ = app.built_in().await;
    loop {
        match pass(&app).await {
            Ok(0) => return,
            Ok(left) => tracing::info!(left, "some runs of older physics wait for their stages"),
            Err(error) => tracing::warn!(%error, "runs of older physics were not all simulated again"),
        }
        tokio::time::sleep(RETRY_PERIOD).await;
    }
}

/// Gives the number of runs that are still to be simulated.
async fn pass(app: &App) -> Answer<u64> {
    let mut left = 0;
    for physics in 1..PHYSICS_VERSION {
        let mut after = None;
        loop {
            let runs = app.database.old_runs(physics, after.as_ref()).await?;
            let Some(last) = runs.last() else { break };
            after = Some(last.id.clone());
            for run in &runs {
                match simulate(app, run).await {
                    Ok(legs) => app.database.carry_over(run, Some(&legs)).await?,
                    Err(error) if error.status == StatusCode::UNPROCESSABLE_ENTITY => {
                        app.database.carry_over(run, None).await?
                    }
                    Err(_) => left += 1,
                }
            }
            tracing::info!(physics, count = runs.len(), "runs of older physics were simulated again");
        }
    }
    Ok(left)
}

async fn simulate(app: &App, run: &OldRun) -> Answer<Vec<NewLeg>> {
    let mut legs = app.database.legs(&run.id).await?;
    for leg in &mut legs {
        let stage = app.listing(&leg.stage).await?;
        leg.replay = judge(app, &stage, &leg.replay, Scrutiny::CarriedOver).await?.ghost;
    }
    Ok(legs)
}
