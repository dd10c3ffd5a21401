//! A road along a path of straights, turns and loops.

use crate::math::{DMat3, DQuat, DVec3, euler, sin_cos, smoothstep};

mod skin;
mod way;

pub(crate) use way::{Way, WayError};

/// Degrees of turn from one station to the next.
const STEP: f64 = 2.0;

/// The road's cross-section. Angles are in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CrossSection {
    pub width: f64,
    pub slope: f64,
    pub bank: f64,
    pub curl: f64,
    /// Heights, left and right.
    pub rails: [f64; 2],
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Bend {
    Straight { length: f64 },
    Turn { degrees: f64, radius: f64 },
    Loop { degrees: f64, radius: f64 },
    Way(Way),
}

#[derive(Clone, Debug)]
pub(crate) struct TrackPiece {
    pub bend: Bend,
    pub shift: f64,
    pub gap: bool,
    pub mark: Option<String>,
    /// The section that is reached at the piece's end.
    pub end: CrossSection,
}

/// A track as it is written, which can be counted before it is built.
#[derive(Clone, Debug)]
pub(crate) struct TrackPlan {
    pub start: CrossSection,
    pub thickness: f64,
    pub pieces: Vec<TrackPiece>,
}

/// A place on the centre line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Station {
    pub distance: f64,
    pub position: DVec3,
    /// How the path is turned, before slope and bank.
    pub level: DMat3,
    section: CrossSection,
    /// How many strips the floor has across here.
    columns: u32,
    /// Whether there is a floor between the last station and this one.
    floored: bool,
}

#[derive(Debug)]
pub(crate) struct Track {
    stations: Vec<Station>,
    thickness: f64,
    pub marks: Vec<(String, f64)>,
    /// The first station, and the last of each piece.
    piece_ends: Vec<usize>,
}

/// How finely a piece is meshed.
struct Subdivision {
    /// Stations along it.
    steps: u32,
    /// Strips across it.
    columns: u32,
}

impl CrossSection {
    fn towards(self, end: Self, fraction: f64) -> Self {
        let mix = |from: f64, to: f64, fraction: f64| from + (to - from) * fraction;
        let eased = |from, to| mix(from, to, smoothstep(fraction));
        Self {
            width: eased(self.width, end.width),
            // An even change of slope is an arc, which presses on the ball evenly.
            slope: mix(self.slope, end.slope, fraction),
            bank: eased(self.bank, end.bank),
            curl: eased(self.curl, end.curl),
            rails: [0, 1].map(|side| eased(self.rails[side], end.rails[side])),
        }
    }
}

impl TrackPiece {
    /// Degrees turned about X and Y, and the length of the arc.
    fn arc(&self) -> (DVec3, f64) {
        match self.bend {
            Bend::Straight { length } => (DVec3::ZERO, length),
            Bend::Turn { degrees, radius } => (DVec3::Y * degrees, degrees.abs().to_radians() * radius),
            Bend::Loop { degrees, radius } => (DVec3::X * degrees, degrees.abs().to_radians() * radius),
            // It has no arc of its own, and is laid stretch by stretch.
            Bend::Way(_) => (DVec3::ZERO, f64::INFINITY),
        }
    }

    /// Adds the stations that follow `first`.
    fn lay_arc(&self, first: Station, stations: &mut Vec<Station>) {
        let start = first.section;
        let Subdivision { steps, columns } = self.subdivision(start);
        let (turned, length) = self.arc();
        let count = f64::from(steps);
        let half_step = turned.length() / count / 2.0;
        let chord_fraction = if half_step > 0.0 { sin_cos(half_step).0 / half_step.to_radians() } else { 1.0 };
        let mut last = first;
        for step in 1..=steps {
            let [before, middle, fraction] = [1.0, 0.5, 0.0].map(|back| (f64::from(step) - back) / count);
            let slope = start.towards(self.end, middle).slope;
            // A turn keeps its radius in plan, however steep it is.
            let stretch = if turned.y == 0.0 { 1.0 } else { 1.0 / sin_cos(slope).1.max(0.2) };
            let run = length / count * stretch;
            let heading = first.level * euler(turned * middle);
            let aside = heading.x_axis * self.shift * (smoothstep(fraction) - smoothstep(before));
            last = Station {
                distance: last.distance + run,
                position: last.position - (heading * euler(DVec3::X * slope)).z_axis * run * chord_fraction + aside,
                level: first.level * euler(turned * fraction),
                section: if step == steps { self.end } else { start.towards(self.end, fraction) },
                columns,
                floored: !self.gap,
            };
            stations.push(last);
        }
    }

    fn subdivision(&self, start: CrossSection) -> Subdivision {
        let (turned, length) = self.arc();
        let end = self.end;
        let rolled = (end.bank - start.bank).abs();
        let pitched = (end.slope - start.slope).abs();
        let curled = (end.curl - start.curl).abs() / 2.0;
        let reshaped = self.shift != 0.0 || CrossSection { slope: end.slope, ..start } != end;
        let for_shape = if reshaped { (length * 2.0).clamp(8.0, 48.0) } else { 1.0 };
        // A fast ball hops over the long facets of a gentle crest.
        let for_crest = (length * 2.0).min(pitched * 4.0);
        let for_angle = (turned.length() + pitched).max(1.5 * (rolled + curled)) / STEP;
        let steps = for_angle.max(for_shape).max(for_crest).ceil();

        // A twisted floor is creased along the diagonal of each strip, by its twist over the strip's width.
        let steepest = sin_cos(start.slope.abs().max(end.slope.abs())).0;
        let twist = (1.5 * (rolled + curled) + turned.y.abs() * steepest) / length;
        let width = start.width.max(end.width);
        let for_twist = (width * twist / 1.5).min(width * 4.0).min(48.0);
        let for_curl = start.curl.abs().max(end.curl.abs()) / 5.0;
        Subdivision { steps: steps as u32, columns: for_twist.max(for_curl).ceil().max(1.0) as u32 }
    }
}

impl TrackPlan {
    /// Each piece, with the cross-section that it starts from.
    fn pieces_with_starts(&self) -> impl Iterator<Item = (&TrackPiece, CrossSection)> {
        let starts = [self.start].into_iter().chain(self.pieces.iter().map(|piece| piece.end));
        self.pieces.iter().zip(starts)
    }

    /// Near enough to refuse a track that is far too large, before it is built.
    pub fn triangle_estimate(&self) -> u64 {
        let estimate = |(piece, start): (&TrackPiece, CrossSection)| {
            let Subdivision { mut steps, columns } = piece.subdivision(start);
            if let Bend::Way(_) = piece.bend {
                steps += way::MOST_STEPS as u32;
            }
            let rails = (0..2).filter(|&side| start.rails[side].max(piece.end.rails[side]) > 0.0).count() as u32;
            // The floor's strips, the underside, the two sides, and three more faces for each rail.
            let strips = columns + 3 + if piece.gap { 0 } else { 3 * rails };
            2 * u64::from(steps) * u64::from(strips)
        };
        self.pieces_with_starts().map(estimate).sum()
    }

    pub fn finds_its_way(&self) -> bool {
        self.pieces.iter().any(|piece| matches!(piece.bend, Bend::Way(_)))
    }

    /// A failure comes with the index of its piece.
    pub fn lay(&self) -> Result<Track, (usize, WayError)> {
        let section = self.start;
        let first = Station {
            distance: 0.0,
            position: DVec3::ZERO,
            level: DMat3::IDENTITY,
            section,
            columns: 1,
            floored: false,
        };
        let mut stations = vec![first];
        let mut marks = Vec::new();
        let mut piece_ends = vec![0];
        for (index, piece) in self.pieces.iter().enumerate() {
            let joint = stations.len() - 1;
            let before = stations[joint];
            match piece.bend {
                Bend::Way(way) => stations.extend(way.stations(before, piece).map_err(|error| (index, error))?),
                _ => piece.lay_arc(before, &mut stations),
            }
            stations[joint].columns = before.columns.max(stations[joint + 1].columns);
            piece_ends.push(stations.len() - 1);
            if let Some(mark) = &piece.mark {
                marks.push((mark.clone(), stations[stations.len() - 1].distance));
            }
        }
        Ok(Track { stations, thickness: self.thickness, marks, piece_ends })
    }
}

impl Station {
    /// How the floor is turned, with its slope and bank.
    pub fn frame(&self) -> DMat3 {
        self.level * euler(DVec3::new(self.section.slope, 0.0, self.section.bank))
    }

    pub fn section(&self) -> CrossSection {
        self.section
    }
}

impl Track {
    /// The distance along the track of each edge where the floor ends.
    pub fn lips(&self) -> impl Iterator<Item = f64> {
        let next = self.stations.iter().skip(1).map(|next| next.floored).chain([false]);
        self.stations.iter().zip(next).filter(|(own, next)| own.floored && !next).map(|(own, _)| own.distance)
    }

    /// From its start to its end.
    pub fn stations(&self) -> &[Station] {
        &self.stations
    }

    /// The first station, and the last of each piece.
    pub fn piece_ends(&self) -> impl Iterator<Item = &Station> {
        self.piece_ends.iter().map(|&station| &self.stations[station])
    }

    /// Near enough how many triangles its floor has, before they are made.
    pub fn floor_triangles(&self) -> u64 {
        self.stations.iter().filter(|station| station.floored).map(|station| 2 * u64::from(station.columns)).sum()
    }

    pub fn thickness(&self) -> f64 {
        self.thickness
    }

    pub fn length(&self) -> f64 {
        self.stations[self.stations.len() - 1].distance
    }

    /// The place this many metres along, which must be on the track.
    pub fn at(&self, distance: f64) -> Station {
        let next =
            self.stations.partition_point(|station| station.distance < distance).clamp(1, self.stations.len() - 1);
        let a = self.stations[next - 1];
        let b = self.stations[next];
        let fraction = (distance - a.distance) / (b.distance - a.distance);
        if fraction > 1.0 - 1e-9 {
            return b;
        }
        let mix = |from: f64, to: f64| from + (to - from) * fraction;
        let slope = mix(a.section.slope, b.section.slope);
        let bank = mix(a.section.bank, b.section.bank);
        let width = mix(a.section.width, b.section.width);
        let turned = || DMat3::from_quat(DQuat::from_mat3(&a.level).lerp(DQuat::from_mat3(&b.level), fraction));
        Station {
            distance,
            position: a.position.lerp(b.position, fraction),
            level: if a.level == b.level { a.level } else { turned() },
            section: CrossSection { slope, bank, width, ..a.section },
            ..a
        }
    }
}
