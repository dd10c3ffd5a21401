//! Runs tasks by turns on one thread, each from one of its pauses to the next.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

/// No list is borrowed while a task runs, so one task may add another.
#[derive(Default)]
pub struct Executor {
    new: RefCell<VecDeque<Entry>>,
    /// The next to have a turn is at the front.
    admitted: RefCell<VecDeque<Entry>>,
}

struct Entry {
    work: Pin<Box<dyn Future<Output = ()>>>,
    is_wanted: Box<dyn Fn() -> bool>,
}

/// A task that pauses wakes itself, and one that waits for the next frame does not.
#[derive(Default)]
struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Executor {
    /// The work is dropped as soon as it is not wanted. It does not begin before [`admit_new`](Self::admit_new).
    pub fn add(&self, work: impl Future<Output = ()> + 'static, is_wanted: impl Fn() -> bool + 'static) {
        self.new.borrow_mut().push_back(Entry { work: Box::pin(work), is_wanted: Box::new(is_wanted) });
    }

    pub fn admit_new(&self) {
        self.admitted.borrow_mut().extend(self.new.take());
    }

    /// Gives out turns until the time is up or no task can go on. It gives at least one.
    pub fn run_frame(&self, is_time_up: impl Fn() -> bool) {
        let woken = Arc::new(Woken::default());
        let waker = Waker::from(woken.clone());
        let mut waiting = Vec::new();
        while let Some(mut entry) = self.take_next() {
            if !(entry.is_wanted)() {
                continue;
            }
            let is_done = entry.work.as_mut().poll(&mut Context::from_waker(&waker)).is_ready();
            let can_go_on = woken.0.swap(false, Ordering::Relaxed);
            match (is_done, can_go_on) {
                (true, _) => {}
                (false, true) => self.admitted.borrow_mut().push_back(entry),
                (false, false) => waiting.push(entry),
            }
            if is_time_up() {
                break;
            }
        }
        self.admitted.borrow_mut().extend(waiting);
    }

    fn take_next(&self) -> Option<Entry> {
        self.admitted.borrow_mut().pop_front()
    }
}

/// Gives up the rest of this frame, for a task that is waiting on something outside the game.
pub async fn next_frame() {
    let mut has_waited = false;
    let wait_once = |_: &mut Context| {
        if std::mem::replace(&mut has_waited, true) { Poll::Ready(()) } else { Poll::Pending }
    };
    std::future::poll_fn(wait_once).await;
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::rc::Rc;

    use tiltway::pausing::pause;

    use super::*;

    /// Each step of a task writes a letter in the log, and the log's length is the clock.
    #[derive(Default)]
    struct Rig {
        executor: Rc<Executor>,
        log: Rc<RefCell<String>>,
    }

    impl Rig {
        fn steps(&self, letters: &'static str) -> impl Future<Output = ()> + 'static {
            let log = self.log.clone();
            async move {
                for letter in letters.chars() {
                    log.borrow_mut().push(letter);
                    if letter == '.' { next_frame().await } else { pause().await }
                }
            }
        }

        /// The steps that were taken in a frame that has time for `budget` of them.
        fn frame(&self, budget: usize) -> String {
            self.executor.admit_new();
            self.executor.run_frame(|| self.log.borrow().len() >= budget);
            self.log.take()
        }
    }

    #[test]
    fn tasks_take_turns_within_the_budget_and_across_frames() {
        let rig = Rig::default();
        rig.executor.add(rig.steps("abcde"), || true);
        rig.executor.add(rig.steps("123"), || true);
        assert_eq!([3, 0, 9, 9].map(|budget| rig.frame(budget)), ["a1b", "2", "c3de", ""]);
    }

    #[test]
    fn a_task_that_waits_leaves_the_frame_to_the_others() {
        let rig = Rig::default();
        rig.executor.add(rig.steps("..z"), || true);
        rig.executor.add(rig.steps("abc"), || true);
        assert_eq!([9; 4].map(|budget| rig.frame(budget)), [".abc", ".", "z", ""]);
    }

    #[test]
    fn a_task_that_is_not_wanted_is_dropped_where_it_paused() {
        let rig = Rig::default();
        let is_wanted = Rc::new(Cell::new(true));
        let asked = is_wanted.clone();
        rig.executor.add(rig.steps("abcd"), move || asked.get());
        assert_eq!(rig.frame(2), "ab");
        is_wanted.set(false);
        assert_eq!(rig.frame(2), "");
        assert_eq!(Rc::strong_count(&rig.log), 1);
    }

    #[test]
    fn a_task_may_add_another_which_begins_only_when_it_is_admitted() {
        let rig = Rig::default();
        let executor = rig.executor.clone();
        let inner = rig.steps("ab");
        rig.executor.add(async move { executor.add(inner, || true) }, || true);
        assert_eq!(rig.frame(9), "");
        rig.executor.run_frame(|| false);
        assert_eq!(*rig.log.borrow(), "");
        assert_eq!(rig.frame(9), "ab");
    }
}
