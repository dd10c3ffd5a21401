//! How long tasks may run in one of a browser's frames.

use std::time::Duration;

use super::urgency::TaskUrgency;

/// A longer frame is a hitch or a hidden tab, and says nothing of the machine.
const SLOWEST_FRAME: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Budget {
    /// What tasks took of the last frame.
    spent: Duration,
    /// The length of the frame before the last, without its tasks.
    earlier_frame: Duration,
}

impl Budget {
    /// Call it once in each frame. Where frames are slow anyway, tasks get a fixed share of the time, and so are done
    /// as soon as they would be on a machine that draws quickly.
    pub fn allow(&mut self, urgency: TaskUrgency, last_frame: Duration) -> Duration {
        let frame = last_frame.saturating_sub(self.spent).min(SLOWEST_FRAME);
        // One slow frame must not make the next slow too.
        let usual_frame = frame.min(self.earlier_frame);
        self.earlier_frame = frame;
        match urgency {
            TaskUrgency::Low => Duration::from_millis(3).max(usual_frame / 5),
            TaskUrgency::Medium => Duration::from_millis(8).max(usual_frame / 2),
            TaskUrgency::High => Duration::from_millis(30).max(usual_frame * 2),
        }
    }

    pub fn spend(&mut self, spent: Duration) {
        self.spent = spent;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The milliseconds allowed after each frame, where tasks use them all and the rest of the frames take `lengths`.
    fn allowances<const N: usize>(urgency: TaskUrgency, lengths: [u64; N]) -> [u128; N] {
        let mut budget = Budget::default();
        let mut allowed = Duration::ZERO;
        lengths.map(|length| {
            allowed = budget.allow(urgency, Duration::from_millis(length) + allowed);
            budget.spend(allowed);
            allowed.as_millis()
        })
    }

    #[test]
    fn quick_frames_give_a_few_milliseconds_and_a_cover_gives_many() {
        assert_eq!(allowances(TaskUrgency::Low, [13; 3]), [3; 3]);
        assert_eq!(allowances(TaskUrgency::Medium, [8; 3]), [8; 3]);
        assert_eq!(allowances(TaskUrgency::High, [8; 3]), [30; 3]);
    }

    #[test]
    fn slow_frames_give_more_but_the_tasks_own_time_does_not() {
        assert_eq!(allowances(TaskUrgency::Low, [100; 4]), [3, 20, 20, 20]);
        assert_eq!(allowances(TaskUrgency::High, [100; 4]), [30, 200, 200, 200]);
        assert_eq!(allowances(TaskUrgency::Low, [60_000; 2]), [3, 50]);
    }

    #[test]
    fn one_long_frame_gives_nothing_more() {
        assert_eq!(allowances(TaskUrgency::Low, [13, 5000, 13, 13]), [3; 4]);
    }
}
