use crate::math::{Bounds, DVec3, Hasher, smoothstep};

/// Rounding can stop a clock just short of a key, so a key counts as reached this many seconds early.
pub(super) const EARLY: f64 = 1e-9;
/// Keys that are within this many metres of a line are on it.
const OFF_LINE: f64 = 0.005;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ease {
    Linear,
    Smooth,
    Spline,
    Step,
    /// It starts slowly, as something does that falls.
    In,
    /// It ends slowly.
    Out,
}

impl Ease {
    /// How far something has gone, from 0 to 1, at `fraction` of the time between two lone keys.
    pub(super) fn progress(self, fraction: f64) -> f64 {
        match self {
            Self::Linear | Self::Spline => fraction,
            Self::Smooth => smoothstep(fraction),
            Self::Step => fraction.floor(),
            Self::In => fraction * fraction,
            Self::Out => fraction * (2.0 - fraction),
        }
    }

    /// The steepest that [`progress`](Self::progress) is, a step aside.
    pub(super) fn top_slope(self) -> f64 {
        match self {
            Self::Step => 0.0,
            Self::Linear | Self::Spline => 1.0,
            Self::Smooth => 1.5,
            Self::In | Self::Out => 2.0,
        }
    }
}

/// The shape that a channel's values make.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Course {
    Still,
    /// A line, in this direction from the first key to the farthest.
    Straight(DVec3),
    Crooked,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Key {
    pub time: f64,
    pub value: DVec3,
    /// For the way on to the next key.
    pub ease: Ease,
}

/// The keys of one of position, rotation and scale, in order of time. There is at least one.
#[derive(Clone, Debug)]
pub(crate) struct Channel {
    pub keys: Vec<Key>,
    /// Whether the last key leads into the first, so that a spline rounds the join.
    pub cyclic: bool,
    /// These are kept, because every copy of an object and every body that it carries asks for them.
    range: Bounds,
    top_speed: f64,
    course: Course,
}

impl Channel {
    pub fn new(keys: Vec<Key>, cyclic: bool) -> Self {
        let mut channel = Self { keys, cyclic, range: Bounds::EMPTY, top_speed: 0.0, course: Course::Still };
        channel.range = channel.find_range();
        channel.top_speed = channel.find_top_speed();
        channel.course = channel.find_course();
        channel
    }

    /// The value at `time`. If a step key lies between `time` and `now`, the value is taken from `now`'s side of the
    /// step. So a tick that contains a jump has both its ends after it, and the jump sweeps through nothing.
    pub(super) fn value(&self, time: f64, now: f64, extend_ends: bool) -> DVec3 {
        let keys = &self.keys;
        let steps_after = |passed: usize| passed > 0 && passed < keys.len() && keys[passed - 1].ease == Ease::Step;
        let (least, most) =
            if extend_ends { (usize::from(keys[0].time == 0.0), keys.len() - 1) } else { (0, keys.len()) };
        let mut passed = keys.partition_point(|key| key.time <= now + EARLY);
        while passed > least && time < keys[passed - 1].time && !steps_after(passed - 1) {
            passed -= 1;
        }
        while passed < most && time > keys[passed].time && !steps_after(passed) {
            passed += 1;
        }
        if passed == 0 || passed == keys.len() {
            return keys[passed.saturating_sub(1)].value;
        }
        let [a, b, c, d] = self.cubic(passed - 1);
        let u = (time - keys[passed - 1].time) / (keys[passed].time - keys[passed - 1].time);
        // Outside the two keys the value is extrapolated linearly, because a cubic diverges quickly.
        let within = u.clamp(0.0, 1.0);
        let slope = b + (c * 2.0 + d * (3.0 * within)) * within;
        a + (b + (c + d * within) * within) * within + slope * (u - within)
    }

    /// The coefficients of 1, u, u² and u³ on the way from key `index` to the next.
    fn cubic(&self, index: usize) -> [DVec3; 4] {
        let from = self.keys[index];
        let to = self.keys[index + 1];
        let change = to.value - from.value;
        let (leaving, arriving) = match from.ease {
            Ease::Step => return [from.value, DVec3::ZERO, DVec3::ZERO, DVec3::ZERO],
            Ease::Linear => return [from.value, change, DVec3::ZERO, DVec3::ZERO],
            Ease::Smooth => (DVec3::ZERO, DVec3::ZERO),
            Ease::In => (DVec3::ZERO, change * 2.0),
            Ease::Out => (change * 2.0, DVec3::ZERO),
            Ease::Spline => (self.slope(index) * (to.time - from.time), self.slope(index + 1) * (to.time - from.time)),
        };
        [from.value, leaving, change * 3.0 - leaving * 2.0 - arriving, leaving + arriving - change * 2.0]
    }

    /// The slope of the line between a key's neighbours.
    fn slope(&self, index: usize) -> DVec3 {
        let last = self.keys.len() - 1;
        let span = |from: usize, to: usize| {
            (self.keys[to].value - self.keys[from].value, self.keys[to].time - self.keys[from].time)
        };
        let (change, seconds) = if self.cyclic && (index == 0 || index == last) {
            let before = span(last - 1, last);
            let after = span(0, 1);
            (before.0 + after.0, before.1 + after.1)
        } else {
            span(index.saturating_sub(1), last.min(index + 1))
        };
        change / seconds
    }

    /// Every value that the channel takes. A spline can overshoot its keys.
    pub(crate) fn range(&self) -> Bounds {
        self.range
    }

    fn find_range(&self) -> Bounds {
        let mut range = Bounds::of(self.keys.iter().map(|key| key.value));
        for index in (0..self.keys.len() - 1).filter(|&index| self.keys[index].ease == Ease::Spline) {
            let [a, b, c, d] = self.cubic(index);
            for u in self.extremes(index) {
                range = range.join(Bounds::around(a + (b + (c + d * u) * u) * u, 0.0));
            }
        }
        range
    }

    /// The fractions of the way from key `index` to the next at which an axis turns back.
    pub(super) fn extremes(&self, index: usize) -> impl Iterator<Item = f64> {
        let [_, b, c, d] = self.cubic(index);
        let roots = (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]).map(move |(axis, side)| {
            // A root of the slope, in a form that holds when the cubic is a parabola.
            let u = -b[axis] / (c[axis] + side * (c[axis] * c[axis] - 3.0 * d[axis] * b[axis]).sqrt());
            if b[axis] == 0.0 { -2.0 * c[axis] / (3.0 * d[axis]) } else { u }
        });
        roots.filter(|&u| u > 0.0 && u < 1.0)
    }

    /// The greatest rate of change, steps aside.
    pub(crate) fn top_speed(&self) -> f64 {
        self.top_speed
    }

    fn find_top_speed(&self) -> f64 {
        let fastest = |index: usize| {
            let [_, b, c, d] = self.cubic(index);
            let speeds = (0..=8).map(|k| f64::from(k) / 8.0).map(|u| (b + (c * 2.0 + d * (3.0 * u)) * u).length());
            speeds.fold(0.0, f64::max) / (self.keys[index + 1].time - self.keys[index].time)
        };
        (0..self.keys.len() - 1).map(fastest).fold(0.0, f64::max)
    }

    pub(super) fn course(&self) -> Course {
        self.course
    }

    fn find_course(&self) -> Course {
        let ways = || self.keys.iter().map(|key| key.value - self.keys[0].value);
        let farthest = ways().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let Some(direction) = farthest.and_then(DVec3::try_normalize) else { return Course::Still };
        let is_straight = ways().all(|way| way.reject_from_normalized(direction).length() <= OFF_LINE);
        if is_straight { Course::Straight(direction) } else { Course::Crooked }
    }

    pub(super) fn hash(&self, hasher: &mut Hasher) {
        for key in &self.keys {
            hasher.number(key.time);
            hasher.vector(key.value);
            hasher.word(key.ease as u64);
        }
    }
}
