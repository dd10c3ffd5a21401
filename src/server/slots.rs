//! How many costly requests may be in hand at once. One more waits, and its body is not read meanwhile.
//!
//! So one caller cannot keep every worker of a lane, and all callers together cannot fill the server's memory.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::limits::{RequestKind, household};

/// Of each costly kind.
const SLOTS_A_CALLER: usize = 2;

/// A key with no address is that of all callers together.
type Semaphores = BTreeMap<(RequestKind, Option<IpAddr>), Arc<Semaphore>>;

pub struct Slots {
    slots_a_caller: usize,
    semaphores: Mutex<Semaphores>,
}

/// Dropping it lets the next request in.
pub struct Slot {
    _own: OwnedSemaphorePermit,
    _shared: OwnedSemaphorePermit,
}

impl Slots {
    pub fn new(factor: NonZeroU32) -> Self {
        Self { slots_a_caller: SLOTS_A_CALLER * factor.get() as usize, semaphores: Mutex::default() }
    }

    /// A kind that costs little needs none.
    pub async fn take(&self, kind: RequestKind, caller: IpAddr) -> Option<Slot> {
        let slots_in_all = kind.most_in_hand()?;
        let semaphore = |caller, slots| {
            self.semaphores().entry((kind, caller)).or_insert_with(|| Arc::new(Semaphore::new(slots))).clone()
        };
        let own = semaphore(Some(household(caller)), self.slots_a_caller).acquire_owned().await.ok()?;
        let shared = semaphore(None, slots_in_all).acquire_owned().await.ok()?;
        Some(Slot { _own: own, _shared: shared })
    }

    pub fn forget_idle_callers(&self) {
        self.semaphores().retain(|_, semaphore| Arc::strong_count(semaphore) > 1);
    }

    fn semaphores(&self) -> MutexGuard<'_, Semaphores> {
        self.semaphores.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use std::task::{Context, Poll, Waker};

    use super::*;

    /// Gives None if the request would have to wait.
    fn take_now(slots: &Slots, kind: RequestKind, host: u8) -> Option<Slot> {
        let taking = std::pin::pin!(slots.take(kind, IpAddr::from([192, 0, 2, host])));
        match taking.poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(slot) => slot,
            Poll::Pending => None,
        }
    }

    #[test]
    fn a_caller_has_two_slots_of_each_kind_and_all_callers_have_a_few() {
        let slots = Slots::new(NonZeroU32::MIN);
        let mut held = Vec::from_iter((0..5).filter_map(|_| take_now(&slots, RequestKind::Pack, 0)));
        slots.forget_idle_callers();
        assert!(held.len() == 2 && take_now(&slots, RequestKind::Pack, 0).is_none());
        assert!(take_now(&slots, RequestKind::Run, 0).is_some());
        held.extend((1..100).filter_map(|host| take_now(&slots, RequestKind::Pack, host)));
        assert_eq!(Some(held.len()), RequestKind::Pack.most_in_hand());
        held.clear();
        assert!(take_now(&slots, RequestKind::Pack, 0).is_some());
    }
}
