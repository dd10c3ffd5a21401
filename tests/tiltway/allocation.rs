//! A tick allocates nothing. The whole test binary runs on this counting allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use tiltway::party::{Match, PartyInput, Setup};
use tiltway::sim::{State, step};

use crate::common::{random_inputs, stages_and_arenas_in, stages_in};

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: each call is passed on to the system's allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}

#[test]
fn neither_a_tick_nor_a_retry_allocates() {
    for stage in stages_in("tests/stages").chain(stages_in("stages/gallery")) {
        let at_first = ALLOCATIONS.get();
        let start = State::new(&stage);
        let mut state = State::new(&stage);
        let before = ALLOCATIONS.get();
        assert!(before > at_first, "the allocator counts");
        for input in random_inputs(4).take(6000) {
            step(&stage, &mut state, input);
            if state.ending().is_some() {
                state.clone_from(&start);
            }
        }
        assert_eq!(ALLOCATIONS.get() - before, 0, "{}", stage.name);
    }
}

#[test]
fn neither_a_tick_of_eight_balls_nor_going_back_allocates() {
    for stage in stages_in("tests/stages").chain(stages_and_arenas_in("stages/party")) {
        let mode = stage.party.modes.first().copied().unwrap_or(tiltway::party::Mode::Sumo);
        let start = Match::new(&stage, Setup::new(mode, 8, 1)).unwrap();
        let mut round = Match::new(&stage, start.setup()).unwrap();
        let mut sticks: Vec<_> = (0..8).map(random_inputs).collect();
        let before = ALLOCATIONS.get();
        for tick in 0..2400 {
            let button = tick % 150 < 100;
            let inputs: [_; 8] = std::array::from_fn(|ball| PartyInput { input: sticks[ball].next().unwrap(), button });
            round.step(&stage, &inputs);
            if tick == 1800 {
                round.clone_from(&start);
            }
        }
        assert_eq!(ALLOCATIONS.get() - before, 0, "{}", stage.name);
    }
}
