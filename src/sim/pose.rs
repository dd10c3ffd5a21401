//! A run that is posed rather than simulated, for replays of other physics.

use super::{Event, EventKind, State};
use crate::math::DVec3;
use crate::mechanics::Pickup;
use crate::scene::TICK;
use crate::stage::Stage;

/// Advances a tick with the ball put at `position`. The stage answers `events` as if the ball had caused them.
pub(crate) fn pose(
    stage: &Stage,
    state: &mut State,
    position: DVec3,
    down: DVec3,
    events: impl IntoIterator<Item = (usize, EventKind)>,
) {
    if state.passed_limit().is_some() {
        state.skip_tick();
        return state.ball.body.put(position, DVec3::ZERO);
    }
    let mut scratch = state.begin_tick(stage);
    state.ball.body.put(position, (position - state.previous_position) / TICK);
    state.ball.turn_down_to(down);
    for (object, kind) in events {
        state.events.push(Event { object, position, kind });
        match kind {
            EventKind::Collect => {
                if let Ok(index) = stage.installed.pickups.binary_search(&object)
                    && let Some(pickup) = stage.objects[object].mechanic::<Pickup>()
                {
                    state.world.collect(index, pickup.value);
                }
            }
            EventKind::Checkpoint => {
                state.ball.checkpoint = Some(object);
                state.save_checkpoint(stage, &mut scratch);
            }
            EventKind::Return => {
                state.return_to_checkpoint(stage, &mut scratch);
            }
            EventKind::Warp => {
                state.previous_position = position;
                state.ball.body.velocity = DVec3::ZERO;
            }
            _ => {}
        }
    }
    let mut context = scratch.context(stage, &mut state.world, &mut state.ball, &mut state.events);
    stage.rules.watches.announce_clocks(&mut context);
    stage.rules.send(&mut context);
    state.end_tick(scratch);
}
