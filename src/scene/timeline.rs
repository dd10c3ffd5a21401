/// All that decides where a scene's objects are and whether they are there. It covers the whole latest tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Timeline {
    pub tick: u32,
    pub clocks: Vec<Clock>,
    pub hinges: Vec<Hinge>,
    pub hidden: Vec<bool>,
    /// For each of `hidden`, the last tick that began with its being shown.
    pub shown_on: Vec<Option<u32>>,
    /// Whether something was reset or shown as the latest tick began.
    pub jolted: bool,
}

impl Timeline {
    /// The time in ticks, `fraction` of the way through the latest tick.
    #[inline]
    pub fn moment(&self, fraction: f64) -> f64 {
        (f64::from(self.tick) - 1.0 + fraction).max(0.0)
    }

    /// Like `clone_from`, but it keeps its memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.tick = other.tick;
        self.jolted = other.jolted;
        self.clocks.clone_from(&other.clocks);
        self.hinges.clone_from(&other.hinges);
        self.hidden.clone_from(&other.hidden);
        self.shown_on.clone_from(&other.shown_on);
    }
}

/// A group member's clock, in ticks. It is stored as its last change, so that a running one costs nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Clock {
    reading: f64,
    since: f64,
    /// 1 forwards, −1 backwards, or 0.
    pub rate: f64,
    pub end: f64,
    /// The last tick that began with its being put back to 0.
    pub reset_on: Option<u32>,
}

impl Clock {
    pub fn waiting(end: f64) -> Self {
        Self { reading: 0.0, since: 0.0, rate: 0.0, end, reset_on: None }
    }

    #[inline]
    pub fn read(&self, moment: f64) -> f64 {
        (self.reading + self.rate * (moment - self.since)).clamp(0.0, self.end)
    }

    pub fn run(&mut self, rate: f64, moment: f64) {
        *self = Self { reading: self.read(moment), since: moment, rate, ..*self };
    }

    /// Puts it back to 0, after this tick and before the next.
    pub fn reset(&mut self, tick: u32) {
        let reset_on = if self.read(tick.into()) > 0.0 { Some(tick + 1) } else { self.reset_on };
        *self = Self { reset_on, ..Self::waiting(self.end) };
    }
}

/// A joint that the ball can turn. Angles are in degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Hinge {
    pub before: f64,
    pub angle: f64,
    pub speed: f64,
}

impl Hinge {
    pub fn angle_at(&self, fraction: f64) -> f64 {
        self.before * (1.0 - fraction) + self.angle * fraction
    }
}
