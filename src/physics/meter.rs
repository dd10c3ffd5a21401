//! The count of a tick's work. It is counted and never timed, so it is the same on every machine.
//!
//! A unit is about the cost of testing one triangle. Nothing that a cache can change is counted, or a run and its
//! replay could stop at different ticks.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Meter {
    spent: u64,
    allowed: u64,
}

impl Meter {
    /// For questions that are no part of a run.
    pub const UNLIMITED: Self = Self::allowing(u64::MAX);

    pub const fn allowing(allowed: u64) -> Self {
        Self { spent: 0, allowed }
    }

    #[inline]
    pub fn charge(&mut self, units: usize) {
        self.spent += units as u64;
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Once this is true, the tick gives up whatever it has left to do.
    #[inline]
    pub fn is_exhausted(&self) -> bool {
        self.spent > self.allowed
    }
}
