//! A button that is read on each tick, though it is only sampled in each frame.

/// A frame may hold several presses, or no tick. Each press still gives the ticks one rise, in order.
#[derive(Clone, Copy, Default)]
pub struct TickedButton {
    /// Whether it was held when it was last sampled.
    is_held: bool,
    /// The presses that no tick has seen yet.
    presses: usize,
    /// What the latest tick saw.
    is_down: bool,
}

impl TickedButton {
    /// A button that has been held, or let go, for some time.
    pub fn settled(is_held: bool) -> Self {
        Self { is_held, presses: 0, is_down: is_held }
    }

    /// Call it once in each frame.
    pub fn sample(&mut self, presses: usize, is_held: bool) {
        self.presses += presses;
        self.is_held = is_held;
    }

    /// Whether it is down in the next tick.
    pub fn tick(&mut self) -> bool {
        if self.presses == 0 {
            self.is_down &= self.is_held;
        } else if self.is_down {
            self.is_down = false;
        } else {
            self.presses -= 1;
            self.is_down = true;
        }
        self.is_down
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_in_a_frame_with_no_tick_reaches_the_next_tick() {
        let mut button = TickedButton::default();
        button.sample(1, true);
        button.sample(0, false);
        assert_eq!([(); 2].map(|()| button.tick()), [true, false]);
    }

    #[test]
    fn letting_go_and_pressing_again_within_a_frame_shows_as_both() {
        let mut button = TickedButton::settled(true);
        button.sample(2, true);
        assert_eq!([(); 5].map(|()| button.tick()), [false, true, false, true, true]);
    }
}
