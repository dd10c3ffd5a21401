//! Long work that can stop at many points and go on later. A browser has no threads, so it does a little in each frame.
//!
//! Such work is an `async` function that awaits [`pause`] often. Where it has a twin that does all at once, its own name
//! ends in `_pausing`. It never waits for anything, and its result does not depend on where it stopped.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

/// A point at which the work may stop. It costs a browser one look at the clock.
pub async fn pause() {
    let mut has_paused = false;
    let pause_once = |context: &mut Context| {
        if std::mem::replace(&mut has_paused, true) {
            return Poll::Ready(());
        }
        context.waker().wake_by_ref();
        Poll::Pending
    };
    std::future::poll_fn(pause_once).await;
}

/// Pauses once in `period` rounds, for a loop whose rounds take only microseconds. `round` counts from 0.
pub async fn pause_every(period: usize, round: usize) {
    if (round + 1).is_multiple_of(period) {
        pause().await;
    }
}

/// Does all of the work now, on this thread.
pub fn run_through<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    let mut context = Context::from_waker(Waker::noop());
    loop {
        if let Poll::Ready(result) = work.as_mut().poll(&mut context) {
            return result;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    async fn count_to(last: usize, count: &Cell<usize>) {
        for round in 0..last {
            count.set(count.get() + 1);
            pause_every(4, round).await;
        }
    }

    #[test]
    fn work_stops_at_each_pause_and_goes_on_from_there() {
        let count = Cell::new(0);
        let mut work = pin!(count_to(10, &count));
        let mut context = Context::from_waker(Waker::noop());
        let mut stops = Vec::new();
        while work.as_mut().poll(&mut context).is_pending() {
            stops.push(count.get());
        }
        assert_eq!(stops, [4, 8]);
        assert_eq!(count.get(), 10);
    }
}
