use web_time::Instant;

use super::Request;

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

pub(super) struct Budget<'a> {
    began: Instant,
    seconds: Option<f64>,
    most_ticks: Option<u64>,
    progress: Progress,
    is_stopped: bool,
    on_progress: &'a mut dyn FnMut(Progress) -> bool,
}

impl<'a> Budget<'a> {
    pub fn new(request: &Request, on_progress: &'a mut dyn FnMut(Progress) -> bool) -> Self {
        let progress = Progress { spent: 0.0, ticks: 0, is_refining: false };
        Self {
            began: Instant::now(),
            seconds: request.seconds,
            most_ticks: request.ticks,
            progress,
            is_stopped: false,
            on_progress,
        }
    }

    pub fn spend(&mut self, ticks: u64, is_refining: bool) {
        let ticks = self.progress.ticks + ticks;
        let by_time = self.seconds.map_or(0.0, |seconds| self.began.elapsed().as_secs_f64() / seconds);
        let by_ticks = self.most_ticks.map_or(0.0, |most| ticks as f64 / most as f64);
        self.progress = Progress { spent: by_time.max(by_ticks).min(1.0), ticks, is_refining };
        let may_go_on = (self.on_progress)(self.progress);
        if !may_go_on || self.progress.spent >= 1.0 {
            self.is_stopped = true;
        }
    }

    pub fn is_spent(&self) -> bool {
        self.is_stopped
    }
}
