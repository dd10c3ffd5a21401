//! Triggers, which see only the ball's centre: a line test, with no contacts to solve.

use super::notice::{Happened, post};
use super::step::Stepper;
use super::tolerances::{CONTINUITY, SHORTEST_TRACE};
use super::trailing_trace::TrailingTrace;
use super::{BALL_RADIUS, Collider, Role};
use crate::geometry::{Triangle, line_through_sphere};
use crate::math::{Bounds, DVec3};

/// One straight segment of the centre's path, and when its ends were reached, as fractions of the tick.
#[derive(Clone, Copy)]
struct Segment {
    ends: [DVec3; 2],
    fractions: [f64; 2],
}

impl Segment {
    fn fraction_at(&self, along: f64) -> f64 {
        self.fractions[0] + (self.fractions[1] - self.fractions[0]) * along
    }
}

impl Stepper<'_> {
    /// Moves the ball in a straight line through any triggers. Gives the fraction of the way at which one stopped it.
    #[inline]
    pub(super) fn move_to(&mut self, to: DVec3, start: f64, end: f64) -> Option<f64> {
        let segment = Segment { ends: [self.ball.position, to], fractions: [start, end] };
        let region = Bounds::of(segment.ends).grown(CONTINUITY);
        self.work.nearby.cover(self.space.service, region, self.ball.position, self.ball.velocity);
        self.ball.position = to;
        let near = self.work.nearby.proxies.iter().filter(|proxy| !proxy.hard && proxy.reach.meets(region));
        self.work.triggers.clear();
        self.work.triggers.extend(near.map(|proxy| proxy.body));
        if self.work.triggers.is_empty() && self.ball.traces.is_empty() { None } else { self.update_triggers(segment) }
    }

    fn update_triggers(&mut self, mut segment: Segment) -> Option<f64> {
        let space = &self.space;
        let triggers = &mut self.work.triggers;
        triggers.extend(self.ball.inside());
        triggers.sort_unstable();
        triggers.dedup();
        triggers.retain(|&body| space.is_shown(body));
        self.ball.traces.retain(|trace| triggers.binary_search(&trace.body).is_ok());

        let stop = self.first_interruption(segment);
        if let Some((along, _)) = stop {
            segment = Segment {
                ends: [segment.ends[0], segment.ends[0].lerp(segment.ends[1], along)],
                fractions: [segment.fractions[0], segment.fraction_at(along)],
            };
            self.ball.position = segment.ends[1];
        }
        for slot in 0..self.work.triggers.len() {
            self.extend_trace(slot, segment);
        }
        let (along, body) = stop?;
        post(&mut self.work.notices, body, segment.fractions[1], Happened::Crossed { forwards: true });
        self.ball.traces.retain(|trace| trace.body != body);
        Some(along)
    }

    fn first_interruption(&mut self, segment: Segment) -> Option<(f64, usize)> {
        let mut first: Option<(f64, usize)> = None;
        // A push out of an overlap takes no time, and the step cannot be left in the middle of one.
        let takes_time = segment.fractions[0] < segment.fractions[1];
        if !takes_time {
            return None;
        }
        for slot in 0..self.work.triggers.len() {
            let id = self.work.triggers[slot];
            let body = &self.space.service.bodies[id];
            if matches!(body.role, Role::Trigger(sensing) if sensing.interrupts) {
                let ([from, to], _) = self.in_frame_of(id, segment);
                if let Some(along) = body.collider.passage(from, to).filter(|_| from.z > 0.0)
                    && first.is_none_or(|first| along < first.0)
                {
                    first = Some((along, id));
                }
            }
        }
        first
    }

    /// The segment's ends in a trigger's frame, each at its own time, and whether they carry on from its trace.
    fn in_frame_of(&mut self, id: usize, segment: Segment) -> ([DVec3; 2], bool) {
        let body = &self.space.service.bodies[id];
        let [from, to] = [0, 1].map(|end| {
            let place = self.space.frame(body.owner, segment.fractions[end]).place;
            match body.collider {
                Collider::Reach(_) => segment.ends[end] - place.translation,
                _ => place.matrix3.inverse() * (segment.ends[end] - place.translation),
            }
        });
        // Starting exactly at the trace's tip leaves no gap from rounding in which a crossing could be missed.
        match self.ball.traces.iter().find(|trace| trace.body == id && trace.tip.distance(from) <= CONTINUITY) {
            Some(trace) => ([trace.tip, to], true),
            None => ([from, to], false),
        }
    }

    /// Extends one trigger's trace over a segment, and posts each change of state.
    fn extend_trace(&mut self, slot: usize, segment: Segment) {
        let id = self.work.triggers[slot];
        let body = &self.space.service.bodies[id];
        let ([from, to], continues) = self.in_frame_of(id, segment);
        let traces = &mut self.ball.traces;
        let notices = &mut self.work.notices;
        if traces.get(slot).is_none_or(|trace| trace.body != id) {
            traces.insert(slot, TrailingTrace::starting_at(id, from, false));
        }
        let trace = &mut traces[slot];
        if let Some(along) = body.collider.passage(from, to)
            && matches!(body.role, Role::Trigger(sensing) if !sensing.interrupts)
        {
            post(notices, id, segment.fraction_at(along), Happened::Crossed { forwards: from.z > 0.0 });
        }
        let mut inside = trace.inside;
        let mut found = |now_inside: bool, along: f64| {
            if inside != now_inside {
                inside = now_inside;
                post(
                    notices,
                    id,
                    segment.fraction_at(along),
                    if now_inside { Happened::Entered } else { Happened::Left },
                );
            }
        };
        if !continues {
            *trace = TrailingTrace::starting_at(id, from, body.collider.contains(from));
            found(trace.inside, 0.0);
        }
        let cuts = &mut self.work.cuts;
        let anchor = trace.anchor_for(to);
        cuts.clear();
        if from != to {
            // If no anchor is far enough away, the segment itself is extended backwards.
            let start = anchor.map_or_else(|| to + (from - to).normalize_or_zero() * SHORTEST_TRACE, |old| old.point);
            body.collider.cut(start, to, cuts);
            match anchor {
                Some(anchor) if cuts.is_empty() => found(anchor.inside, 1.0),
                _ => body.collider.classify(start, [from, to], cuts, found),
            }
        }
        trace.extend_to(to, inside);
    }

    /// Posts a notice for each trigger that the ball overlaps at the end of the tick.
    pub(super) fn post_overlaps(&mut self) {
        let centre = self.ball.position;
        for trace in &self.ball.traces {
            let body = &self.space.service.bodies[trace.body];
            let mut distance = BALL_RADIUS;
            if matches!(body.role, Role::Trigger(sensing) if sensing.depth) {
                let near = body.collider.nearest(&self.space.frame(body.owner, 1.0).place, centre, BALL_RADIUS);
                distance = near.map_or(distance, |near| near.distance(centre).min(distance));
            }
            if trace.inside || distance < BALL_RADIUS {
                let depth = if trace.inside { distance } else { -distance };
                post(&mut self.work.notices, trace.body, 1.0, Happened::Overlapping { depth });
            }
        }
    }
}

impl Collider {
    /// Where a line passes through an opening. It is a change of sign, which is exact at any length.
    fn passage(&self, from: DVec3, to: DVec3) -> Option<f64> {
        let &Self::Opening { width, height } = self else { return None };
        let along = from.z / (from.z - to.z);
        let point = from.lerp(to, along);
        ((from.z > 0.0) != (to.z > 0.0) && point.x.abs() <= width / 2.0 && (0.0..=height).contains(&point.y))
            .then_some(along)
    }

    /// Splits the line from `from` to `to` at `cuts`, and calls `found` with whether each stretch is inside and the
    /// fraction at which it begins. `cuts` are fractions of the trailing line from `start`, so they are first
    /// projected onto this one.
    fn classify(&self, start: DVec3, [from, to]: [DVec3; 2], cuts: &mut Vec<f64>, mut found: impl FnMut(bool, f64)) {
        let length = from.distance(to);
        if start != from {
            for cut in cuts.iter_mut() {
                *cut = ((start.lerp(to, *cut) - from).dot(to - from) / (length * length)).clamp(0.0, 1.0);
            }
        }
        cuts.extend([0.0, 1.0]);
        cuts.sort_unstable_by(f64::total_cmp);
        for part in cuts.windows(2).filter(|part| (part[1] - part[0]) * length > 1e-9) {
            found(self.contains(from.lerp(to, (part[0] + part[1]) / 2.0)), part[0]);
        }
        if start != from {
            found(self.contains(to), 1.0);
        }
    }

    /// Adds every fraction of a line at which it may meet the surface.
    fn cut(&self, from: DVec3, to: DVec3, cuts: &mut Vec<f64>) {
        // Looking a little past both ends catches a surface that one of them lies on.
        const OVER: f64 = 1e-4;
        let line = to - from;
        let mut offer = |along: f64| {
            if (-OVER..=1.0 + OVER).contains(&along) {
                cuts.push(along.clamp(0.0, 1.0));
            }
        };
        match *self {
            Self::Mesh(ref mesh) => {
                let start = from - line * OVER;
                let long = line * (1.0 + 2.0 * OVER);
                mesh.bvh().along(start, long, |index| {
                    if let Some((along, _)) = Triangle::new(mesh.corners(index)).crossing(start, long) {
                        offer(along * (1.0 + 2.0 * OVER) - OVER);
                    }
                });
            }
            Self::Sphere(radius) | Self::Reach(radius) => {
                if let Some([entry, exit]) = line_through_sphere(from, line, radius) {
                    offer(entry);
                    offer(exit);
                }
            }
            Self::Cylinder { radius, height } => {
                if let Some([entry, exit]) = line_through_sphere(from.with_y(0.0), line.with_y(0.0), radius) {
                    offer(entry);
                    offer(exit);
                }
                for cap in [0.0, height] {
                    offer((cap - from.y) / line.y);
                }
            }
            Self::Opening { .. } => {}
        }
    }
}
