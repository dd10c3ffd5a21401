//! Rasterises surfaces from above, and keeps at each pixel the one that matters most to the ball.
//!
//! A point's x and y are in pixels. Its z is in metres above the floor that the ball would stand on.

use crate::math::{DVec2, DVec3};

/// A surface that is higher than this, in metres, passes over the ball, and must not hide the floor beneath it.
const HEADROOM: f32 = 2.5;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub height: f32,
    /// From 0 to 1, by how the surface faces.
    pub light: f32,
    pub moves: bool,
}

impl Sample {
    /// Within the headroom the highest surface wins. One that is overhead counts as if it were as far below.
    fn rank(self) -> f32 {
        if self.height <= HEADROOM { self.height } else { -self.height }
    }
}

/// A square of samples. Its outermost pixels stay empty.
pub(super) struct Heights {
    side: u32,
    samples: Vec<Option<Sample>>,
}

impl Heights {
    pub fn new(side: u32) -> Self {
        Self { side, samples: vec![None; (side * side) as usize] }
    }

    pub fn get(&self, x: u32, y: u32) -> Option<Sample> {
        self.samples[(y * self.side + x) as usize]
    }

    /// The samples are like `surface`, but for their heights.
    pub fn triangle(&mut self, corners: [DVec3; 3], surface: Sample) {
        let [a, b, c] = corners;
        let normal = (b - a).cross(c - a);
        if normal.z.abs() < 1e-9 {
            return;
        }
        let slope = -normal.truncate() / normal.z;
        let lowest = a.z.min(b.z).min(c.z);
        let highest = a.z.max(b.z).max(c.z);
        for y in self.pixels_between(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y)) {
            let row = f64::from(y) + 0.5;
            let mut left = f64::INFINITY;
            let mut right = f64::NEG_INFINITY;
            for (from, to) in [(a, b), (b, c), (c, a)] {
                if (from.y <= row) != (to.y <= row) {
                    let crossing = from.x + (to.x - from.x) * (row - from.y) / (to.y - from.y);
                    left = left.min(crossing);
                    right = right.max(crossing);
                }
            }
            for x in self.pixels_between(left, right) {
                let height = a.z + slope.dot(DVec2::new(f64::from(x) + 0.5, row) - a.truncate());
                self.offer(x, y, Sample { height: height.max(lowest).min(highest) as f32, ..surface });
            }
        }
    }

    /// The upper half of a sphere. `radius` is in metres.
    pub fn dome(&mut self, centre: DVec3, radius: f64, pixels_a_metre: f64, moves: bool) {
        let reach = radius * pixels_a_metre;
        for y in self.pixels_between(centre.y - reach, centre.y + reach) {
            for x in self.pixels_between(centre.x - reach, centre.x + reach) {
                let offset = (DVec2::new(x.into(), y.into()) + 0.5 - centre.truncate()) / reach;
                if offset.length_squared() < 1.0 {
                    let rise = (1.0 - offset.length_squared()).sqrt();
                    self.offer(x, y, Sample { height: (centre.z + rise * radius) as f32, light: rise as f32, moves });
                }
            }
        }
    }

    /// A dark line where a triangle crosses `height`. A wall is edge-on from above, and its top may be overhead.
    pub fn wall(&mut self, corners: [DVec3; 3], height: f64, moves: bool) {
        let [a, b, c] = corners;
        let edges = [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| (from.z <= height) != (to.z <= height));
        let mut crossings = edges.map(|(from, to)| from.lerp(to, (height - from.z) / (to.z - from.z)).truncate());
        let (Some(from), Some(to)) = (crossings.next(), crossings.next()) else { return };
        let Some(along) = (to - from).try_normalize() else { return };
        let across = along.perp() * 0.75;
        let [a, b, c, d] =
            [from - across, to - across, to + across, from + across].map(|end| end.extend(HEADROOM.into()));
        let line = Sample { height: HEADROOM, light: 0.0, moves };
        self.triangle([a, b, c], line);
        self.triangle([a, c, d], line);
    }

    /// The pixels whose centres lie between two coordinates.
    fn pixels_between(&self, from: f64, to: f64) -> std::ops::Range<u32> {
        let pixel = |coordinate: f64| ((coordinate - 0.5).ceil() as u32).clamp(1, self.side - 1);
        pixel(from)..pixel(to)
    }

    fn offer(&mut self, x: u32, y: u32, new: Sample) {
        let kept = &mut self.samples[(y * self.side + x) as usize];
        if kept.is_none_or(|kept| new.rank() > kept.rank()) {
            *kept = Some(new);
        }
    }
}
