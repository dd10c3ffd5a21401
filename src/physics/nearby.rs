use super::service::Free;
use super::{BALL_RADIUS, Service};
use crate::geometry::Triangle;
use crate::math::{Bounds, DVec3};

/// How far beyond the ball's needs a refill looks.
const MARGIN: f64 = 0.6;

/// The bodies round the ball, so that the trees are asked only every few metres. It never affects a result.
#[derive(Clone, Debug)]
pub(super) struct Nearby {
    region: Bounds,
    pub sleepers: Vec<Sleeper>,
    /// In order of body.
    pub free: Vec<Free>,
    /// How far the ball has gone, over every state that has used this cache.
    pub odometer: f64,
    last_seen: DVec3,
}

/// A fixed triangle, which is not looked at until the ball has gone far enough to reach it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sleeper {
    pub wakes_at: f64,
    pub item: usize,
    /// A plane that it lies wholly behind. A ball that rolls past stays clear of it for much longer than it sleeps.
    facing: DVec3,
    level: f64,
}

impl Sleeper {
    /// No more than the gap between the triangle and a ball at `centre`.
    #[inline]
    pub fn clearance(&self, centre: DVec3) -> f64 {
        self.facing.dot(centre) - self.level
    }

    /// Turns the plane to face along a direction of unit length or zero.
    #[inline]
    pub fn face(&mut self, triangle: &Triangle, facing: DVec3) {
        let [a, b, c] = triangle.corners;
        (self.facing, self.level) = (facing, facing.dot(a).max(facing.dot(b)).max(facing.dot(c)) + BALL_RADIUS);
    }
}

impl Nearby {
    pub fn new(service: &Service) -> Self {
        Self {
            region: Bounds::EMPTY,
            sleepers: Vec::with_capacity(service.fixed.len().min(4096)),
            free: Vec::with_capacity(service.free.len().min(1024)),
            odometer: 0.0,
            last_seen: DVec3::ZERO,
        }
    }

    /// Makes sure of holding all that is in `region`, for a ball at `position` that is going at `velocity`.
    #[inline]
    pub fn cover(&mut self, service: &Service, region: Bounds, position: DVec3, velocity: DVec3) {
        if position != self.last_seen {
            self.odometer += position.distance(self.last_seen);
            self.last_seen = position;
        }
        if !self.region.holds(region) {
            self.refill(service, region, velocity);
        }
    }

    fn refill(&mut self, service: &Service, needed: Bounds, velocity: DVec3) {
        let ahead = Bounds::of([DVec3::ZERO, (velocity * 0.15).clamp_length_max(2.0)]);
        let region = needed.shifted_by(ahead).grown(MARGIN);
        (self.region, self.odometer) = (region, 0.0);
        let centre = self.last_seen;
        self.sleepers.clear();
        service.fixed_tree.within(region, |item| {
            let bounds = service.fixed[item].triangle.bounds();
            if bounds.meets(region) {
                // The first plane touches the triangle's box.
                let corner = centre.clamp(bounds.min, bounds.max);
                let facing = (centre - corner).normalize_or_zero();
                let level = facing.dot(corner) + BALL_RADIUS;
                self.sleepers.push(Sleeper { wakes_at: facing.dot(centre) - level, item, facing, level });
            }
        });
        self.free.clear();
        service.free_tree.within(region, |item| {
            self.free.extend(Some(service.free[item]).filter(|free| free.reach.meets(region)));
        });
        self.free.sort_unstable_by_key(|free| free.body);
    }
}
