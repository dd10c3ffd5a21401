//! Every tolerance of the physics, with its reason. Changing one means raising the physics version.

/// A surface this near is in contact. It is too small to see, and far above rounding at 100 km.
pub const SKIN: f64 = 2e-4;
/// A sweep stops this near a surface. It is inside the skin, so the next round finds the contact.
pub const ARRIVAL: f64 = 1e-4;
/// An edge this near the plane of a contact is a seam. Meshes stored as `f32` are flush to about this.
pub const FLUSH: f64 = 5e-4;
/// A contact is with a face, though it lies on an edge, if its cosine with that face's normal is over this.
pub const SQUARE_ON: f64 = 1.0 - 1e-9;
/// How far a sweep may sink past a seam, to learn whether the triangle beyond it rises.
pub const PAST_SEAM: f64 = FLUSH + 2.0 * ARRIVAL;
/// Less overlap than this is rounding, and pushing it out would make a resting ball creep.
pub const ROUNDING: f64 = 1e-7;
/// The longest push out of an overlap at one go. Half the radius cannot carry the centre through anything.
pub const LONGEST_PUSH: f64 = 0.25;
/// An impact slower than this, in m/s, does not bounce, so that the ball settles.
pub const RESTITUTION_THRESHOLD: f64 = 3.0;
/// Escaping a squeeze may take this many times the speed of what closes in. That is a wedge of about 1.5 degrees.
pub const MOST_ESCAPE_RATIO: f64 = 40.0;
/// A ball with no way out is crushed at this overlap.
pub const CRUSH: f64 = 0.05;
/// How far sinking may take the ball into a firm body in a tick. The push-out then slides it off an edge.
pub const SINK_SLACK: f64 = 0.005;
/// A ball that is put this little inside a surface fits there, and the next push-out does the rest.
pub const FIT: f64 = 0.002;
/// A start may be this far into a floor, as rounded figures put it.
pub const START_SLACK: f64 = 0.05;
/// A contact must have been lost for this many ticks to begin again. A ball skips over convex facets.
pub const TOUCH_MEMORY: u8 = 4;
/// Degrees that a body may turn in one substep, over which its points move in straight lines.
pub const TURN_PER_SUBSTEP: f64 = 1.0;
/// Metres by which a fast ball's straight path may stray from a turning body's curved one, in one substep.
pub const STRAY_PER_SUBSTEP: f64 = 0.002;
/// Metres by which a keyed body may stray from a straight line in a substep, before the substep is split at its key.
pub const STRAY_AT_A_KEY: f64 = 0.005;
/// It bounds the cost of a tick beside a body that spins very fast.
pub const MOST_SUBSTEPS: f64 = 256.0;
/// A ball that needs more rounds than this in one substep is jammed, and stays where it is.
pub const MOST_ROUNDS: u32 = 48;
/// How often a jammed ball is then pushed clear. At 2,000 m/s, a body comes a quarter of a radius from one to the next.
pub const JAMMED_STOPS: u32 = 128;
/// The shortest line that is tested against a trigger. The direction of a shorter one is mostly rounding.
pub const SHORTEST_TRACE: f64 = 0.01;
/// A point in a trigger's frame that has moved more than this between two segments of the path has jumped.
pub const CONTINUITY: f64 = 1e-6;
/// Two balls this near are in contact. It is wider than the skin, since two round surfaces part as they slide.
pub const BALL_SKIN: f64 = 5e-4;
/// Two balls whose contact has been solved meet again when they have sunk this much further into each other.
pub const BALL_SLACK: f64 = 2e-4;
/// Less overlap between two balls is left alone, since lifting a ball out of a pile gives it energy.
pub const BALL_OVERLAP: f64 = 0.004;
/// Two balls that cannot be parted are crushed at this overlap.
pub const BALL_CRUSH: f64 = 0.01;
/// Two balls that close more slowly than this, in m/s, rest on each other and do not bounce.
pub const BALL_REST_SPEED: f64 = 1e-4;
/// These bound the cost of a tick. After so many meetings, or so many units of work, balls are only pushed apart as
/// the tick ends. A pile in a squeeze would otherwise stop its match at the limit on work.
pub const MOST_MEETINGS: u32 = 256;
pub const MEETING_WORK: u64 = 300_000;
/// Two balls may be put this near, centre to centre. It is a little under a diameter, as rounded figures put them.
pub const NEAREST_PLACES: f64 = 0.999;
