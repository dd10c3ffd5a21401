use super::Footing;
use crate::math::DVec3;

/// Something that happened to a body. Its owner reads it after the step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Notice {
    pub body: usize,
    /// When, as a fraction of the tick.
    pub fraction: f64,
    pub what: Happened,
    /// How many notices were posted before it.
    pub(super) order: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Happened {
    /// A contact with a hard body began.
    Touched,
    /// Sent for each tick of contact.
    Pressed(ContactSummary),
    /// A surface threw the ball.
    Launched,
    Entered,
    Left,
    /// The centre passed through an opening. Forwards is towards its −Z.
    Crossed {
        forwards: bool,
    },
    /// Sent for each tick that ends in a trigger. `depth` is how far the centre is inside, within the ball's radius.
    Overlapping {
        depth: f64,
    },
    /// This hard body is the first along *down* from the centre, and is not met at a glancing angle.
    Below {
        normal: DVec3,
        distance: f64,
    },
}

/// A tick's contact with one body, at the place where it was hardest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactSummary {
    pub point: DVec3,
    pub normal: DVec3,
    pub surface_velocity: DVec3,
    /// What the ball stands on, if the surface attracts.
    pub footing: Option<Footing>,
    /// The speed that the body gave the ball over the tick, by impact and by bearing its weight.
    pub impulse: f64,
    /// The speed of the hardest impact.
    pub impact: f64,
}

#[inline]
pub(super) fn post(notices: &mut Vec<Notice>, body: usize, fraction: f64, what: Happened) {
    notices.push(Notice { body, fraction, what, order: notices.len() as u32 });
}

/// Puts notices in order of time. Those of one time stay in the order in which they were posted.
#[inline]
pub(super) fn sort(notices: &mut [Notice]) {
    // Adding zero makes −0 and 0 the same.
    let time = |notice: &Notice| notice.fraction + 0.0;
    if notices.len() > 1 {
        notices.sort_unstable_by(|a, b| time(a).total_cmp(&time(b)).then(a.order.cmp(&b.order)));
    }
}
