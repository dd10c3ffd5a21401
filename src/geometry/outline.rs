//! Flat outlines, from which prisms and lathes are made.

use crate::math::{DVec2, DVec3, angle_between};

/// Degrees from one facet of a rounded corner to the next, at its sharpest.
const STEP: f64 = 5.0;
/// The cosine of the largest bend that is drawn smooth: 25 degrees.
const SMOOTH_BEND: f64 = 0.906;

/// Rounds each corner, from `reach` before it to `reach` after. A point written twice stays sharp.
pub(crate) fn rounded(points: &[DVec2], reach: f64, closed: bool) -> Vec<DVec2> {
    let count = points.len();
    let mut result = Vec::new();
    for (index, &corner) in points.iter().enumerate() {
        let before = points[(index + count - 1) % count];
        let after = points[(index + 1) % count];
        let is_end = !closed && (index == 0 || index == count - 1);
        if is_end || reach == 0.0 || before == corner || after == corner {
            result.push(corner);
            continue;
        }
        let [back, on] = [before, after].map(|other| ((other - corner) / 2.0).clamp_length_max(reach));
        let bend = angle_between(-back.extend(0.0), on.extend(0.0), DVec3::Z).abs();
        let steps = (bend * 1.3 / STEP).ceil().max(1.0);
        let fractions = (0..=steps as u32).map(|step| f64::from(step) / steps);
        result.extend(fractions.map(|u| corner + back * ((1.0 - u) * (1.0 - u)) + on * (u * u)));
    }
    result.dedup_by(|a, b| a.distance(*b) < 1e-9);
    if closed && result.len() > 1 && result[0].distance(result[result.len() - 1]) < 1e-9 {
        result.pop();
    }
    result
}

/// Positive if the points run anticlockwise.
pub(super) fn signed_area(points: &[DVec2]) -> f64 {
    points.iter().zip(points.iter().cycle().skip(1)).map(|(a, b)| a.perp_dot(*b)).sum::<f64>() / 2.0
}

/// Cuts a line at its sharp corners. Each run ends on the point where the next begins.
pub(super) fn smooth_runs(line: &[DVec2]) -> Vec<&[DVec2]> {
    let mut runs = Vec::new();
    let mut first = 0;
    for index in 1..line.len() {
        let heading = |at: usize| (line[at] - line[at - 1]).normalize_or_zero();
        if index + 1 == line.len() || heading(index).dot(heading(index + 1)) < SMOOTH_BEND {
            runs.push(&line[first..=index]);
            first = index;
        }
    }
    runs
}
