//! What a signal makes the game do, and how long the game has to do it.

use std::time::Duration;

pub const CHECK_INTERVAL: Duration = Duration::from_millis(100);
/// After a signal, a game that begins no frame for this long has hung.
const PATIENCE: Duration = Duration::from_secs(10);
/// The same after a second signal. It is not zero, since logging out sends SIGTERM and SIGHUP together.
const LAST_PATIENCE: Duration = Duration::from_secs(2);
/// A game that is still running this many frames after a signal is waiting for the answer to a question.
const FRAMES_TO_QUIT: u32 = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Signal {
    /// Ctrl-C, so someone is there to answer a question.
    Interrupt,
    /// Nobody may be there, as when the terminal has closed or the computer is shutting down.
    Terminate,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    /// Ask the window to close, which the editor may hold back.
    Close,
    Quit,
}

#[derive(Default)]
pub struct Watch {
    signals: u32,
    order: Option<Order>,
    /// How many more frames are watched for a hang.
    frames_left: u32,
    /// The time since the last frame or signal. It is counted in checks, so a computer's sleep adds none.
    stalled: Duration,
}

impl Watch {
    pub fn hear(&mut self, signal: Signal) {
        self.signals += 1;
        let may_ask = signal == Signal::Interrupt && self.signals == 1;
        self.order = Some(if may_ask { Order::Close } else { Order::Quit });
        self.frames_left = FRAMES_TO_QUIT;
        // More signals must not put off the end.
        if self.signals <= 2 {
            self.stalled = Duration::ZERO;
        }
    }

    pub fn begin_frame(&mut self) -> Option<Order> {
        self.frames_left = self.frames_left.saturating_sub(1);
        self.stalled = Duration::ZERO;
        self.order.take()
    }

    /// Call it once in each [`CHECK_INTERVAL`].
    pub fn check_for_hang(&mut self) -> bool {
        if self.frames_left == 0 {
            return false;
        }
        self.stalled += CHECK_INTERVAL;
        self.stalled >= if self.signals > 1 { LAST_PATIENCE } else { PATIENCE }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How long the game may go with no frame, if that is under a minute.
    fn time_allowed(watch: &mut Watch) -> Option<Duration> {
        (1..600).find(|_| watch.check_for_hang()).map(|checks| CHECK_INTERVAL * checks)
    }

    #[test]
    fn only_a_first_ctrl_c_may_be_met_with_a_question() {
        let mut watch = Watch::default();
        watch.hear(Signal::Interrupt);
        assert_eq!([watch.begin_frame(), watch.begin_frame()], [Some(Order::Close), None]);
        watch.hear(Signal::Interrupt);
        assert_eq!(watch.begin_frame(), Some(Order::Quit));

        let mut watch = Watch::default();
        watch.hear(Signal::Terminate);
        assert_eq!(watch.begin_frame(), Some(Order::Quit));
    }

    #[test]
    fn a_hung_game_is_ended_but_one_that_is_asking_is_not() {
        let mut watch = Watch::default();
        assert_eq!(time_allowed(&mut watch), None);
        watch.hear(Signal::Interrupt);
        assert_eq!(time_allowed(&mut watch), Some(PATIENCE));
        watch.begin_frame();
        assert_eq!(time_allowed(&mut watch), Some(PATIENCE), "it may hang while it quits");
        for _ in 0..FRAMES_TO_QUIT {
            watch.begin_frame();
        }
        assert_eq!(time_allowed(&mut watch), None);
        watch.hear(Signal::Interrupt);
        assert_eq!(time_allowed(&mut watch), Some(LAST_PATIENCE));
        watch.hear(Signal::Terminate);
        assert_eq!(time_allowed(&mut watch), Some(CHECK_INTERVAL));
    }
}
