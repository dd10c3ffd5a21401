//! A piece of track that finds its own way to a point.
//!
//! From above it is the shortest of the paths that turn, go straight and turn again (Dubins, 1957). Its height is a cubic
//! of the distance gone, which leaves and arrives at the right slopes.

use super::{Bend, CrossSection, Station, TrackPiece};
use crate::math::{DVec2, DVec3, euler, sin_cos, smoothstep};

/// In degrees.
const STEEPEST: f64 = 75.0;
/// Rounding can make no turn look like all but this many degrees of a whole one.
const NO_TURN: f64 = 1e-6;
/// Stations are no closer than this many metres, so that a tiny turn makes no slivers.
const CLOSEST: f64 = 0.01;
const LONGEST: f64 = 1e6;
/// The most stations that the change of height adds to one stretch.
const MOST_HEIGHT_STEPS: f64 = 96.0;
/// Two whole turns, and three stretches that change their height.
pub(super) const MOST_STEPS: f64 = 720.0 / super::STEP + 3.0 * MOST_HEIGHT_STEPS;

/// All of it is in the track's own frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Way {
    pub point: DVec3,
    /// In which it arrives. Without one, it arrives by a straight.
    pub direction: Option<DVec3>,
    pub radius: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum WayError {
    #[error("the track is already at this point, or straight above or below it")]
    NoDistance,
    #[error("the way there would be steeper than the limit of {STEEPEST} degrees")]
    TooSteep,
    #[error("the way there is past the limit of {} km", LONGEST / 1000.0)]
    TooLong,
}

/// A turn or a straight, seen from above.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    /// To the left.
    degrees: f64,
    length: f64,
}

/// The way in the frame of its start. Points from above are [forwards, leftwards].
struct WayShape {
    stretches: [Stretch; 3],
    length: f64,
    rise: f64,
    /// Rise over run, as it leaves and as it arrives.
    gradients: [f64; 2],
}

impl Way {
    /// The stations that follow `first`, up to the point.
    pub(super) fn stations(&self, first: Station, piece: &TrackPiece) -> Result<Vec<Station>, WayError> {
        let shape = self.shape(&first, piece.end)?;
        let steepest = (0..=32).map(|step| shape.slope(f64::from(step) / 32.0).abs()).fold(0.0, f64::max);
        if steepest > STEEPEST {
            return Err(WayError::TooSteep);
        }
        let mut stations = Vec::new();
        let mut last = first;
        for (gone, columns) in shape.stops(first.section, piece, steepest) {
            let fraction = gone / shape.length;
            let (place, heading) = shape.place_and_heading(gone);
            let is_end = gone == shape.length;
            let local = DVec3::new(-place.y, shape.height(fraction), -place.x);
            let position = if is_end { self.point } else { first.position + first.level * local };
            let section = CrossSection { slope: shape.slope(fraction), ..first.section.towards(piece.end, fraction) };
            last = Station {
                distance: last.distance + last.position.distance(position),
                position,
                level: first.level * euler(DVec3::Y * heading),
                section: if is_end { piece.end } else { section },
                columns,
                floored: !piece.gap,
            };
            stations.push(last);
        }
        Ok(stations)
    }

    fn shape(&self, first: &Station, end: CrossSection) -> Result<WayShape, WayError> {
        let local = first.level.transpose() * (self.point - first.position);
        let goal = DVec2::new(-local.z, -local.x);
        if !local.is_finite() || local.length() > LONGEST {
            return Err(WayError::TooLong);
        }
        if goal.length() < CLOSEST {
            return Err(WayError::NoDistance);
        }
        if first.section.slope.abs().max(end.slope.abs()) > STEEPEST {
            return Err(WayError::TooSteep);
        }
        let direction = self.direction.map(|direction| first.level.transpose() * direction);
        let heading = direction.map(|direction| angle_of(DVec2::new(-direction.z, -direction.x)));
        let last_sides: &[f64] = if heading.is_some() { &[1.0, -1.0] } else { &[0.0] };
        let sides = [1.0, -1.0].into_iter().flat_map(|first| last_sides.iter().map(move |&last| [first, last]));
        let paths = sides.filter_map(|sides| stretches(goal, heading.unwrap_or(0.0), self.radius, sides));
        let length_of = |stretches: &[Stretch; 3]| stretches.iter().map(|stretch| stretch.length).sum::<f64>();
        let stretches = paths.min_by(|a, b| length_of(a).total_cmp(&length_of(b))).ok_or(WayError::NoDistance)?;
        let gradients = [first.section.slope, end.slope].map(sin_cos).map(|(sin, cos)| sin / cos);
        Ok(WayShape { stretches, length: length_of(&stretches), rise: local.y, gradients })
    }
}

/// The path that turns to these sides: 1 is left, −1 is right, and 0 is no last turn. `heading` is the one at the goal.
fn stretches(goal: DVec2, heading: f64, radius: f64, [first, last]: [f64; 2]) -> Option<[Stretch; 3]> {
    let between_centres = goal + along(heading).perp() * radius * last - DVec2::Y * radius * first;
    // How far the straight passes to one side of the line between the two centres.
    let aside = radius * (first - last);
    let squared = between_centres.length_squared() - aside * aside;
    if squared < -1e-9 {
        return None;
    }
    let straight = squared.max(0.0).sqrt();
    let is_one_turn = between_centres.length() < 1e-9;
    let tangent = if is_one_turn { 0.0 } else { angle_of(between_centres) + angle_of(DVec2::new(straight, aside)) };
    let turn = |degrees: f64, side: f64| {
        let size = (degrees * side).rem_euclid(360.0);
        let size = if (NO_TURN..360.0 - NO_TURN).contains(&size) { size } else { 0.0 };
        Stretch { degrees: size * side, length: size.to_radians() * radius }
    };
    Some([turn(tangent, first), Stretch { degrees: 0.0, length: straight }, turn(heading - tangent, last)])
}

fn along(heading: f64) -> DVec2 {
    let (sin, cos) = sin_cos(heading);
    DVec2::new(cos, sin)
}

fn angle_of(direction: DVec2) -> f64 {
    libm::atan2(direction.y, direction.x).to_degrees()
}

impl WayShape {
    /// How far each station is from the start, seen from above, and how many strips the floor has there.
    fn stops(&self, start: CrossSection, piece: &TrackPiece, steepest: f64) -> Vec<(f64, u32)> {
        let section = |gone: f64| CrossSection { slope: steepest, ..start.towards(piece.end, gone / self.length) };
        let mut stops = Vec::new();
        let mut gone = 0.0;
        let mut last_stop = 0.0;
        let mut columns = 1;
        for stretch in self.stretches.iter().filter(|stretch| stretch.length > 0.0) {
            let bend = if stretch.degrees == 0.0 {
                Bend::Straight { length: stretch.length }
            } else {
                Bend::Turn { degrees: stretch.degrees, radius: stretch.length / stretch.degrees.abs().to_radians() }
            };
            let like = TrackPiece { bend, shift: 0.0, gap: piece.gap, mark: None, end: section(gone + stretch.length) };
            let subdivision = like.subdivision(section(gone));
            let for_height =
                (stretch.length * 2.0).max(2.0 * steepest * stretch.length / self.length).min(MOST_HEIGHT_STEPS);
            let steps = subdivision.steps.max(if steepest > 1e-6 { for_height.ceil() as u32 } else { 1 });
            columns = subdivision.columns;
            for step in 1..=steps {
                let stop = gone + stretch.length * f64::from(step) / f64::from(steps);
                if stop - last_stop >= CLOSEST && self.length - stop >= CLOSEST {
                    stops.push((stop, columns));
                    last_stop = stop;
                }
            }
            gone += stretch.length;
        }
        stops.push((self.length, columns));
        stops
    }

    /// The place and the heading, this many metres from the start.
    fn place_and_heading(&self, mut gone: f64) -> (DVec2, f64) {
        let mut place = DVec2::ZERO;
        let mut heading = 0.0;
        for stretch in self.stretches.iter().filter(|stretch| stretch.length > 0.0) {
            let length = gone.clamp(0.0, stretch.length);
            let half_turn = stretch.degrees * length / stretch.length / 2.0;
            let chord = if half_turn == 0.0 { length } else { length * sin_cos(half_turn).0 / half_turn.to_radians() };
            place += along(heading + half_turn) * chord;
            heading += 2.0 * half_turn;
            gone -= stretch.length;
        }
        (place, heading)
    }

    fn height(&self, fraction: f64) -> f64 {
        let [leaving, arriving] = self.gradients;
        let rest = 1.0 - fraction;
        self.rise * smoothstep(fraction) + self.length * fraction * rest * (leaving * rest - arriving * fraction)
    }

    /// In degrees.
    fn slope(&self, fraction: f64) -> f64 {
        let [leaving, arriving] = self.gradients;
        let rest = 1.0 - fraction;
        let of_rise = 6.0 * fraction * rest * self.rise / self.length;
        let of_ends = leaving * rest * (1.0 - 3.0 * fraction) + arriving * fraction * (3.0 * fraction - 2.0);
        libm::atan(of_rise + of_ends).to_degrees()
    }
}
