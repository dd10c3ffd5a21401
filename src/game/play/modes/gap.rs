//! How far behind a recorded run the player is.

use tiltway::math::DVec3;
use tiltway::replay::Replay;

/// A frame that moves the clock by more seconds than this, or the ball by more metres, is a jump.
const LONGEST_STEP: f64 = 0.25;
const FARTHEST_STEP: f64 = 6.0;
/// A player who is more metres than this from the replay's nearby part may be at another part of it.
const FARTHEST_ASIDE: f64 = 1.0;
/// [`Replay::time_near`] searches a span that is a little longer than this many seconds.
const SEARCHED_SPAN: f64 = 5.0;
/// Metres of distance that count as much as a second, in choosing between two passes of one place.
const METRES_A_SECOND: f64 = 0.02;

/// It follows the player along the replay from frame to frame, and searches the whole replay after a jump.
///
/// It also searches once a second while the player is far aside, since the replay may have stood still for a while.
#[derive(Clone, Copy, Default)]
pub(super) struct Gap {
    /// How much later than the replay the player reached the place where they are.
    pub seconds: f64,
    /// The player's time and position at the last measurement.
    last: Option<(f64, DVec3)>,
}

impl Gap {
    pub fn measure(&mut self, replay: &Replay, time: f64, position: DVec3) {
        let is_new_second = self.last.is_some_and(|(last_time, _)| last_time.floor() != time.floor());
        let is_continuous = self.last.is_some_and(|(last_time, last_position)| {
            (time - last_time).abs() < LONGEST_STEP && position.distance(last_position) < FARTHEST_STEP
        });
        let replay_time = if time == 0.0 {
            0.0
        } else if is_continuous {
            let (nearby_time, aside) = replay.time_near(position, time - self.seconds);
            let elsewhere = (is_new_second && aside > FARTHEST_ASIDE).then(|| search_whole(replay, position, time));
            let is_much_nearer = |other: &f64| replay.position_at(*other).distance(position) < aside / 2.0;
            elsewhere.filter(is_much_nearer).unwrap_or(nearby_time)
        } else {
            search_whole(replay, position, time)
        };
        self.seconds = time - replay_time;
        self.last = Some((time, position));
    }
}

/// When the replay was nearest to `position`. Of two passes, it picks the one that is nearer to `time`.
fn search_whole(replay: &Replay, position: DVec3, time: f64) -> f64 {
    let spans = (replay.inputs.len() as f64 * tiltway::scene::TICK / SEARCHED_SPAN).ceil() as u32;
    let passes = (0..=spans).map(|span| replay.time_near(position, f64::from(span) * SEARCHED_SPAN));
    let cost = |&(passed, distance): &(f64, f64)| distance + METRES_A_SECOND * (passed - time).abs();
    passes.min_by(|a, b| cost(a).total_cmp(&cost(b))).map_or(0.0, |(passed, _)| passed)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use tiltway::math::DVec2;
    use tiltway::replay::Marks;
    use tiltway::sim::Input;
    use tiltway::source::Memory;
    use tiltway::stage::Stage;

    use super::*;

    /// A run down a long road, which first stands still for so many seconds.
    fn run_after_waiting(seconds: usize) -> Replay {
        let road = "format = 1\nname = 'Road'\nstart.position = [0, 0.5, 0]\n[[object]]\nshape.box = [9, 0.01, 2000]";
        let stage = Stage::load(&Memory([("road.toml".into(), road.into())].into()), Path::new("road.toml")).unwrap();
        let waiting = std::iter::repeat_n(Input::default(), seconds * 120);
        let rolling = std::iter::repeat_n(Input::new(DVec2::Y * 0.5, 0.0), 30 * 120);
        Replay::of_inputs(&stage, waiting.chain(rolling), Marks::default())
    }

    #[test]
    fn the_gap_is_found_to_a_replay_that_stood_still() {
        let replay = run_after_waiting(8);
        let mut gap = Gap::default();
        for frame in 0..=30 {
            let time = f64::from(frame) / 10.0;
            gap.measure(&replay, time, replay.position_at(time + 8.0));
        }
        assert!((gap.seconds + 8.0).abs() < 0.02, "{}", gap.seconds);
    }

    #[test]
    fn the_gap_is_right_at_once_after_any_jump() {
        let replay = run_after_waiting(0);
        let mut gap = Gap::default();
        // The player's time, and the replay's at the same place: a late finish, a loaded state, the next frame, a
        // return to a checkpoint, and a retry.
        for (time, replay_time) in [(45.0, 29.0), (4.0, 3.5), (4.1, 3.55), (20.0, 19.0), (20.1, 6.0), (0.0, 0.0)] {
            gap.measure(&replay, time, replay.position_at(replay_time));
            assert!((gap.seconds - (time - replay_time)).abs() < 0.02, "{} at {time}", gap.seconds);
        }
    }
}
