//! Triggers, which see only the ball's centre: a line test, with no contacts to solve.

use super::notice::{Happened, post};
use super::step::Step;
use super::tolerances::{CONTINUITY, SHORTEST_TRACE};
use super::trailing_trace::TrailingTrace;
use super::{BALL_RADIUS, Form, Role};
use crate::geometry::{Triangle, line_through_sphere};
use crate::math::{Bounds, DVec3};

/// One straight piece of the centre's path, and when its ends were reached, as shares of the tick.
#[derive(Clone, Copy)]
struct Piece {
    ends: [DVec3; 2],
    shares: [f64; 2],
}

impl Piece {
    fn share_at(&self, along: f64) -> f64 {
        self.shares[0] + (self.shares[1] - self.shares[0]) * along
    }
}

impl Step<'_> {
    /// Moves the ball in a straight line through any triggers. Gives the share of the way at which one stopped it.
    #[inline]
    pub(super) fn travel(&mut self, to: DVec3, start: f64, end: f64) -> Option<f64> {
        let piece = Piece { ends: [self.ball.position, to], shares: [start, end] };
        let region = Bounds::of(piece.ends).grown(CONTINUITY);
        self.work.nearby.cover(self.space.service, region, self.ball.position, self.ball.velocity);
        self.ball.position = to;
        let near = self.work.nearby.free.iter().filter(|free| !free.hard && free.reach.meets(region));
        self.work.triggers.clear();
        self.work.triggers.extend(near.map(|free| free.body));
        if self.work.triggers.is_empty() && self.ball.traces.is_empty() { None } else { self.sense(piece) }
    }

    fn sense(&mut self, mut piece: Piece) -> Option<f64> {
        let (space, triggers) = (&self.space, &mut self.work.triggers);
        triggers.extend(self.ball.inside());
        triggers.sort_unstable();
        triggers.dedup();
        triggers.retain(|&body| space.is_shown(body));
        self.ball.traces.retain(|trace| triggers.binary_search(&trace.body).is_ok());

        let stop = self.first_interruption(piece);
        if let Some((along, _)) = stop {
            piece = Piece {
                ends: [piece.ends[0], piece.ends[0].lerp(piece.ends[1], along)],
                shares: [piece.shares[0], piece.share_at(along)],
            };
            self.ball.position = piece.ends[1];
        }
        for slot in 0..self.work.triggers.len() {
            self.follow(slot, piece);
        }
        let (along, body) = stop?;
        post(&mut self.work.notices, body, piece.shares[1], Happened::Crossed { forwards: true });
        self.ball.traces.retain(|trace| trace.body != body);
        Some(along)
    }

    fn first_interruption(&mut self, piece: Piece) -> Option<(f64, usize)> {
        let mut first: Option<(f64, usize)> = None;
        // A push out of an overlap takes no time, and the step cannot be left in the middle of one.
        for slot in (0..self.work.triggers.len()).filter(|_| piece.shares[0] < piece.shares[1]) {
            let id = self.work.triggers[slot];
            let body = &self.space.service.bodies[id];
            if matches!(body.role, Role::Trigger(sensing) if sensing.interrupts) {
                let ([from, to], _) = self.in_frame_of(id, piece);
                if let Some(along) = body.form.passage(from, to).filter(|_| from.z > 0.0)
                    && first.is_none_or(|first| along < first.0)
                {
                    first = Some((along, id));
                }
            }
        }
        first
    }

    /// The piece's ends in a trigger's frame, each at its own time, and whether they carry on from its trace.
    fn in_frame_of(&mut self, id: usize, piece: Piece) -> ([DVec3; 2], bool) {
        let body = &self.space.service.bodies[id];
        let [from, to] = [0, 1].map(|end| {
            let place = self.space.frame(body.owner, piece.shares[end]).place;
            match body.form {
                Form::Reach(_) => piece.ends[end] - place.translation,
                _ => place.matrix3.inverse() * (piece.ends[end] - place.translation),
            }
        });
        // Starting from the very tip leaves no crack of rounding for a crossing to fall through.
        match self.ball.traces.iter().find(|trace| trace.body == id && trace.tip.distance(from) <= CONTINUITY) {
            Some(trace) => ([trace.tip, to], true),
            None => ([from, to], false),
        }
    }

    /// Extends one trigger's trace over a piece, and posts each change of state.
    fn follow(&mut self, slot: usize, piece: Piece) {
        let id = self.work.triggers[slot];
        let body = &self.space.service.bodies[id];
        let ([from, to], continues) = self.in_frame_of(id, piece);
        let (traces, notices) = (&mut self.ball.traces, &mut self.work.notices);
        if traces.get(slot).is_none_or(|trace| trace.body != id) {
            traces.insert(slot, TrailingTrace::starting_at(id, from, false));
        }
        let trace = &mut traces[slot];
        if let Some(along) = body.form.passage(from, to)
            && matches!(body.role, Role::Trigger(sensing) if !sensing.interrupts)
        {
            post(notices, id, piece.share_at(along), Happened::Crossed { forwards: from.z > 0.0 });
        }
        let mut inside = trace.inside;
        let mut found = |now_inside: bool, along: f64| {
            if std::mem::replace(&mut inside, now_inside) != now_inside {
                post(notices, id, piece.share_at(along), if now_inside { Happened::Entered } else { Happened::Left });
            }
        };
        if !continues {
            *trace = TrailingTrace::starting_at(id, from, body.form.contains(from));
            found(trace.inside, 0.0);
        }
        let (cuts, anchor) = (&mut self.work.cuts, trace.anchor_for(to));
        cuts.clear();
        if from != to {
            // With no past to trail from, the line is drawn back along the piece itself.
            let start = anchor.map_or_else(|| to + (from - to).normalize_or_zero() * SHORTEST_TRACE, |old| old.point);
            body.form.cut(start, to, cuts);
            match anchor {
                Some(anchor) if cuts.is_empty() => found(anchor.inside, 1.0),
                _ => body.form.classify(start, [from, to], cuts, found),
            }
        }
        trace.extend_to(to, inside);
    }

    /// Tells each trigger that the ball ends the tick in.
    pub(super) fn post_overlaps(&mut self) {
        let centre = self.ball.position;
        for trace in &self.ball.traces {
            let body = &self.space.service.bodies[trace.body];
            let mut distance = BALL_RADIUS;
            if matches!(body.role, Role::Trigger(sensing) if sensing.depth) {
                let near = body.form.nearest(&self.space.frame(body.owner, 1.0).place, centre, BALL_RADIUS);
                distance = near.map_or(distance, |near| near.distance(centre).min(distance));
            }
            if trace.inside || distance < BALL_RADIUS {
                let depth = if trace.inside { distance } else { -distance };
                post(&mut self.work.notices, trace.body, 1.0, Happened::Overlapping { depth });
            }
        }
    }
}

impl Form {
    /// Where a line passes through an opening. It is a change of sign, which is exact at any length.
    fn passage(&self, from: DVec3, to: DVec3) -> Option<f64> {
        let &Self::Opening { width, height } = self else { return None };
        let along = from.z / (from.z - to.z);
        let point = from.lerp(to, along);
        ((from.z > 0.0) != (to.z > 0.0) && point.x.abs() <= width / 2.0 && (0.0..=height).contains(&point.y))
            .then_some(along)
    }

    /// Says whether each part of a piece is inside, and at what share it begins. `cuts` are on the line that trails
    /// from `start`, which says where the surface was met. The piece says when.
    fn classify(&self, start: DVec3, [from, to]: [DVec3; 2], cuts: &mut Vec<f64>, mut found: impl FnMut(bool, f64)) {
        let length = from.distance(to);
        for cut in cuts.iter_mut().filter(|_| start != from) {
            *cut = ((start.lerp(to, *cut) - from).dot(to - from) / (length * length)).clamp(0.0, 1.0);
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

    /// Adds every share of a line at which it may meet the surface.
    fn cut(&self, from: DVec3, to: DVec3, cuts: &mut Vec<f64>) {
        // Looking a little past both ends catches a surface that one of them lies on.
        const OVER: f64 = 1e-4;
        let line = to - from;
        let mut offer = |along: f64| cuts.extend((-OVER..=1.0 + OVER).contains(&along).then(|| along.clamp(0.0, 1.0)));
        match *self {
            Self::Mesh(ref mesh) => {
                let (start, long) = (from - line * OVER, line * (1.0 + 2.0 * OVER));
                mesh.tree().along(start, long, |index| {
                    if let Some((along, _)) = Triangle::new(mesh.corners(index)).crossing(start, long) {
                        offer(along * (1.0 + 2.0 * OVER) - OVER);
                    }
                });
            }
            Self::Sphere(radius) | Self::Reach(radius) => {
                line_through_sphere(from, line, radius).into_iter().flatten().for_each(offer);
            }
            Self::Cylinder { radius, height } => {
                line_through_sphere(from.with_y(0.0), line.with_y(0.0), radius)
                    .into_iter()
                    .flatten()
                    .for_each(&mut offer);
                [0.0, height].into_iter().for_each(|cap| offer((cap - from.y) / line.y));
            }
            Self::Opening { .. } => {}
        }
    }
}
