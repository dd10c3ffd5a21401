use web_time::Instant;

use super::Request;

const TICKS_PER_LOOK: u32 = 8;

/// How a search is getting on.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The fraction of the budget that is spent.
    pub spent: f64,
    pub ticks: u64,
    /// Whether some way to the goal is known, and a careful one is being sought.
    pub is_refining: bool,
}

impl Progress {
    /// For work that is not a search, and has only the fraction that is spent to tell.
    ///
    /// Only the game needs this, and it may change in any release.
    #[doc(hidden)]
    pub fn at(spent: f64) -> Self {
        Self { spent, ticks: 0, is_refining: false }
    }
}

/// When a search's time is up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Deadline {
    began: Instant,
    /// It is infinite if there is no limit.
    seconds: f64,
}

impl Deadline {
    /// `seconds` from now, or never.
    pub fn after(seconds: Option<f64>) -> Self {
        Self { began: Instant::now(), seconds: seconds.unwrap_or(f64::INFINITY) }
    }

    pub fn later_by(self, seconds: f64) -> Self {
        Self { seconds: self.seconds + seconds, ..self }
    }

    /// The moment at which this fraction of the time that is left will have gone.
    pub fn part(self, fraction: f64) -> Self {
        Self::after(Some((self.seconds - self.elapsed()) * fraction))
    }

    pub fn has_passed(self) -> bool {
        self.elapsed() >= self.seconds
    }

    /// Whether a run should stop at this tick. Most ticks are too quick for each to be worth a look at the clock.
    #[inline]
    pub fn stops_at(self, tick: u32) -> bool {
        tick.is_multiple_of(TICKS_PER_LOOK) && self.has_passed()
    }

    fn elapsed(self) -> f64 {
        self.began.elapsed().as_secs_f64()
    }
}

pub(super) struct Budget<'a> {
    deadline: Deadline,
    most_ticks: Option<u64>,
    progress: Progress,
    is_stopped: bool,
    on_progress: &'a mut dyn FnMut(Progress) -> bool,
}

impl<'a> Budget<'a> {
    pub fn new(request: &Request, deadline: Deadline, on_progress: &'a mut dyn FnMut(Progress) -> bool) -> Self {
        let progress = Progress { spent: 0.0, ticks: 0, is_refining: false };
        Self { deadline, most_ticks: request.ticks, progress, is_stopped: false, on_progress }
    }

    pub fn spend(&mut self, ticks: u64, is_refining: bool) {
        let ticks = self.progress.ticks + ticks;
        let by_time = if self.deadline.has_passed() { 1.0 } else { self.deadline.elapsed() / self.deadline.seconds };
        let by_ticks = self.most_ticks.map_or(0.0, |most| ticks as f64 / most as f64);
        self.progress = Progress { spent: by_time.max(by_ticks).min(1.0), ticks, is_refining };
        let may_go_on = (self.on_progress)(self.progress);
        if !may_go_on || self.progress.spent >= 1.0 {
            self.is_stopped = true;
        }
    }

    pub fn ticks(&self) -> u64 {
        self.progress.ticks
    }

    pub fn is_spent(&self) -> bool {
        self.is_stopped
    }
}
