//! A run that is posed rather than simulated, for replays of other physics.

use super::{Event, EventKind, State};
use crate::math::DVec3;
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
    let mut scratch = state.begin_tick(stage);
    state.world.ball.put(position, (position - state.previous) / TICK);
    state.world.turn_down_to(down);
    for (object, kind) in events {
        state.events.push(Event { object, position, kind });
        match kind {
            EventKind::Collect => {
                if let Ok(flag) = stage.installed.spendable.binary_search(&object) {
                    state.world.spent[flag] = true;
                    let value = crate::mechanics::total_value([&*stage.objects[object].keys].into_iter());
                    state.world.score = state.world.score.saturating_add(value as u32);
                }
            }
            EventKind::Checkpoint => {
                state.world.checkpoint = Some(object);
                state.save_checkpoint(stage, &mut scratch);
            }
            EventKind::Return => _ = state.return_to_checkpoint(),
            EventKind::Warp => (state.previous, state.world.ball.velocity) = (position, DVec3::ZERO),
            _ => {}
        }
    }
    stage.rules.send(&mut scratch.context(stage, &mut state.world, &mut state.events));
    state.scratch = Some(scratch);
}
