use super::channel::EARLY;
use super::{Channel, Pose};
use crate::math::{DVec3, Hasher};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PlayMode {
    Once,
    Loop,
    PingPong,
}

/// Keyed movement. It is a pure function of a clock, never a running sum.
#[derive(Clone, Debug)]
pub(crate) struct Animation {
    pub play: PlayMode,
    /// The time of the last key.
    pub lap: f64,
    pub position: Option<Channel>,
    pub rotation: Option<Channel>,
    pub scale: Option<Channel>,
}

impl Animation {
    /// Seconds until it repeats.
    pub fn cycle(&self) -> f64 {
        if self.play == PlayMode::PingPong { 2.0 * self.lap } else { self.lap }
    }

    /// The pose at `time`. If a jump lies between `time` and `now`, it is taken from `now`'s side of the jump.
    pub(super) fn pose(&self, rest: &Pose, time: f64, now: f64) -> Pose {
        let (time, now) = match self.play {
            _ if self.lap == 0.0 => (0.0, 0.0),
            PlayMode::Once => (time, now),
            PlayMode::PingPong => (self.folded(time), self.folded(now)),
            PlayMode::Loop => {
                let lap_start = ((now + EARLY) / self.lap).floor() * self.lap;
                (time - lap_start, now - lap_start)
            }
        };
        let value = |channel: &Option<Channel>, rest: DVec3| {
            let Some(channel) = channel else { return rest };
            let in_other_lap = self.play == PlayMode::Loop && !(0.0..=self.lap).contains(&time);
            let closed = channel.keys[0].value == channel.keys[channel.keys.len() - 1].value;
            if in_other_lap && closed {
                let side = if time < 0.0 { self.lap } else { 0.0 };
                channel.value(time.rem_euclid(self.lap), side, false)
            } else {
                channel.value(time, now, in_other_lap)
            }
        };
        Pose {
            position: value(&self.position, rest.position),
            rotation: value(&self.rotation, rest.rotation),
            scale: value(&self.scale, rest.scale),
            pivot: rest.pivot,
        }
    }

    fn folded(&self, time: f64) -> f64 {
        let cycle = 2.0 * self.lap;
        self.lap - (time - (time / cycle).floor() * cycle - self.lap).abs()
    }

    /// It leaves out `lap`, which the fingerprint adds only where the keys do not imply it.
    pub fn hash(&self, hasher: &mut Hasher) {
        hasher.word(self.play as u64);
        for channel in [&self.position, &self.rotation, &self.scale] {
            hasher.word(channel.as_ref().map_or(0, |channel| channel.keys.len() as u64));
            if let Some(channel) = channel {
                channel.hash(hasher);
            }
        }
    }
}
