//! The moments within a tick at which a keyed movement may turn back, and whether it can jump.

use super::{Animation, Channel, Ease, Follow, Motion, PlayMode, TICK, Timeline};

/// The most laps of one animation, and keys of one lap, that are looked at in a tick.
const MOST_IN_A_TICK: usize = 256;

impl Motion {
    /// Visits each fraction of the latest tick at which it passes a key, or at which a spline overshoots most.
    pub fn turning_points(&self, timeline: &Timeline, mut visit: impl FnMut(f64)) {
        if self.is_machine() {
            self.machine_turning_points(timeline, &mut visit);
        }
        let Some(animation) = self.animation.as_deref().filter(|animation| animation.lap > 0.0) else { return };
        let start = self.seconds(timeline, 0.0) + self.offset;
        let end = self.seconds(timeline, 1.0) + self.offset;
        if start != end {
            let pace = TICK * self.clock.map_or(1.0, |clock| timeline.clocks[clock].rate.abs());
            animation.turning_times(start.min(end), start.max(end), |time| visit((time - start).abs() / pace));
        }
    }

    /// Whether it can ever be put somewhere new between two ticks.
    pub fn can_jump(&self) -> bool {
        if self.follow().is_some_and(Follow::can_jump) || self.walker().is_some_and(Self::can_jump) {
            return true;
        }
        let Some(animation) = &self.animation else { return self.clock.is_some() };
        self.clock.is_some() || animation.play == PlayMode::Loop || animation.has_steps()
    }
}

impl Animation {
    fn has_steps(&self) -> bool {
        [&self.position, &self.rotation, &self.scale].into_iter().flatten().any(Channel::has_steps)
    }

    fn turning_times(&self, from: f64, to: f64, mut visit: impl FnMut(f64)) {
        let lap_of = |time: f64| if self.play == PlayMode::Once { 0 } else { (time / self.lap).floor() as i64 };
        for lap in (lap_of(from)..=lap_of(to)).take(MOST_IN_A_TICK) {
            let is_backwards = self.play == PlayMode::PingPong && lap % 2 != 0;
            let direction = if is_backwards { -1.0 } else { 1.0 };
            let origin = (lap as f64 + f64::from(u8::from(is_backwards))) * self.lap;
            let [a, b] = [from, to].map(|time| (time - origin) * direction);
            for channel in [&self.position, &self.rotation, &self.scale].into_iter().flatten() {
                channel.turning_times(a.min(b), a.max(b), |time| visit(origin + time * direction));
            }
        }
    }
}

impl Channel {
    fn has_steps(&self) -> bool {
        self.keys.iter().any(|key| key.ease == Ease::Step)
    }

    fn turning_times(&self, from: f64, to: f64, mut visit: impl FnMut(f64)) {
        let mut offer = |time: f64| {
            if from < time && time < to {
                visit(time);
            }
        };
        let first = self.keys.partition_point(|key| key.time <= from).saturating_sub(1);
        for index in (first..self.keys.len()).take(MOST_IN_A_TICK) {
            let key = self.keys[index];
            if key.time >= to {
                break;
            }
            offer(key.time);
            if let Some(next) = self.keys.get(index + 1).filter(|_| key.ease == Ease::Spline) {
                for fraction in self.extremes(index) {
                    offer(key.time + (next.time - key.time) * fraction);
                }
            }
        }
    }
}
