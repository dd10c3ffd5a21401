use crate::math::DVec3;

/// Something that happened to a body. Its owner reads it after the step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Notice {
    pub body: usize,
    /// When, as a fraction of the tick.
    pub fraction: f64,
    pub what: Happened,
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
    /// This hard body is the first along *down* from the centre.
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
    /// The normal that the ball stands on. A track's rails give none.
    pub footing: Option<DVec3>,
    /// The speed that the body gave the ball over the tick, by impact and by bearing its weight.
    pub impulse: f64,
    /// The speed of the hardest impact.
    pub impact: f64,
}

/// Inserts a notice in order of time, after any others of the same time.
pub(super) fn post(notices: &mut Vec<Notice>, body: usize, fraction: f64, what: Happened) {
    let place = notices.iter().rposition(|other| other.fraction <= fraction).map_or(0, |last| last + 1);
    notices.insert(place, Notice { body, fraction, what });
}
