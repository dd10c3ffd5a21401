//! A small stereo room: four delay lines that feed one another.

use super::signal::frames;

/// Primes, so that the echoes never line up.
const DELAYS: [usize; 4] = [1051, 1489, 1987, 2557];
const DIFFUSER_DELAYS: [usize; 2] = [223, 557];
const RING_LENGTH: usize = 4096;
const RING_MASK: usize = RING_LENGTH - 1;
const FEEDBACK: f32 = 0.8;
/// By now the room has fallen more than 90 dB.
const MEMORY_SECONDS: f32 = 2.5;

/// Adds the room to a sound that starts from silence.
pub(super) fn add(samples: &mut [[f32; 2]], amount: f32) {
    Room::new().run(samples, amount);
}

/// Adds the room to a loop, whose start then holds the echoes of its end.
pub(super) fn add_looped(samples: &mut [[f32; 2]], amount: f32) {
    let mut room = Room::new();
    room.run(&mut samples[samples.len().saturating_sub(frames(MEMORY_SECONDS))..].to_vec(), amount);
    room.run(samples, amount);
}

struct Room {
    lines: [[f32; RING_LENGTH]; 4],
    diffusers: [[f32; RING_LENGTH]; 2],
    position: usize,
    bass: f32,
    softened: f32,
}

impl Room {
    fn new() -> Self {
        let silence = [0.0; RING_LENGTH];
        Self { lines: [silence; 4], diffusers: [silence; 2], position: 0, bass: 0.0, softened: 0.0 }
    }

    fn run(&mut self, samples: &mut [[f32; 2]], amount: f32) {
        for frame in samples {
            let now = self.position;
            self.position = (now + 1) & RING_MASK;

            // Bass would boom and treble would ring like metal, so both are filtered out of the input.
            let dry = 0.5 * (frame[0] + frame[1]);
            self.bass += 0.04 * (dry - self.bass);
            self.softened += 0.4 * (dry - self.bass - self.softened);
            let input = diffuse(&mut self.diffusers[0], now, DIFFUSER_DELAYS[0], self.softened);
            let input = diffuse(&mut self.diffusers[1], now, DIFFUSER_DELAYS[1], input);

            let [a, b, c, d] = &mut self.lines;
            let p = tap(a, now, DELAYS[0]);
            let q = tap(b, now, DELAYS[1]);
            let r = tap(c, now, DELAYS[2]);
            let s = tap(d, now, DELAYS[3]);
            a[now] = input + 0.5 * FEEDBACK * (p + q + r + s);
            b[now] = input + 0.5 * FEEDBACK * (p - q + r - s);
            c[now] = input + 0.5 * FEEDBACK * (p + q - r - s);
            d[now] = input + 0.5 * FEEDBACK * (p - q - r + s);
            *frame = [frame[0] + amount * 0.5 * (p + s), frame[1] + amount * 0.5 * (q - r)];
        }
    }
}

#[inline(always)]
fn tap(ring: &[f32; RING_LENGTH], now: usize, delay: usize) -> f32 {
    ring[(now + RING_LENGTH - delay) & RING_MASK]
}

/// An all-pass filter, which smears a hit so that its echoes are not heard one by one.
#[inline(always)]
fn diffuse(ring: &mut [f32; RING_LENGTH], now: usize, delay: usize, input: f32) -> f32 {
    let delayed = tap(ring, now, delay);
    ring[now] = input + 0.6 * delayed;
    delayed - 0.6 * ring[now]
}
