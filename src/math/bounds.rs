use super::{DAffine3, DMat3, DVec3, turn_about};

/// A box along the axes. It is empty while `min` exceeds `max`.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.join(Self::around(point, 0.0)))
    }

    #[inline]
    pub fn around(centre: DVec3, reach: f64) -> Self {
        Self { min: centre - reach, max: centre + reach }
    }

    pub fn is_empty(self) -> bool {
        self.min.x > self.max.x
    }

    pub fn centre(self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    pub fn size(self) -> DVec3 {
        self.max - self.min
    }

    #[inline]
    pub fn join(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Everywhere this box can be when it is moved by any offset in `offsets`.
    pub(crate) fn shifted_by(self, offsets: Self) -> Self {
        Self { min: self.min + offsets.min, max: self.max + offsets.max }
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    #[inline]
    pub fn holds(self, other: Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }

    pub fn corners(self) -> [DVec3; 8] {
        std::array::from_fn(|k| DVec3::select(glam::BVec3::new(k & 1 > 0, k & 2 > 0, k & 4 > 0), self.max, self.min))
    }

    pub fn transformed(self, by: &DAffine3) -> Self {
        if self.is_empty() {
            return self;
        }
        let centre = by.transform_point3(self.centre());
        let half = by.matrix3.abs() * (self.size() / 2.0);
        Self { min: centre - half, max: centre + half }
    }

    pub(crate) fn turned(self, by: DMat3) -> Self {
        self.transformed(&DAffine3::from_mat3(by))
    }

    /// Everywhere this box can be as it turns about an axis through the origin, between two angles in degrees.
    pub(crate) fn swept_about(self, axis: DVec3, from: f64, to: f64) -> Self {
        if from == to || self.is_empty() {
            return self.turned(turn_about(axis, from));
        }
        let span = (to - from).min(360.0);
        let steps = (span / 15.0).ceil();
        let samples = (0..=steps as u32).map(|k| self.turned(turn_about(axis, from + span * f64::from(k) / steps)));
        // An arc of 15 degrees bulges under 1% of its radius beyond its chord.
        samples.fold(Self::EMPTY, Self::join).grown(0.01 * self.radius_about(axis))
    }

    /// How far the farthest corner is from an axis through the origin, or from the origin if `axis` is zero.
    pub(crate) fn radius_about(self, axis: DVec3) -> f64 {
        if self.is_empty() {
            return 0.0;
        }
        self.corners().iter().map(|corner| corner.reject_from_normalized(axis).length()).fold(0.0, f64::max)
    }
}
