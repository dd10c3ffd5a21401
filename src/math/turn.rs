use super::{DMat3, DQuat, DVec3};

/// Sine and cosine of an angle in degrees, exact at right angles so that turned boxes stay flush.
pub(crate) fn sin_cos(degrees: f64) -> (f64, f64) {
    if degrees == 0.0 {
        return (0.0, 1.0);
    }
    let quarters = libm::round(degrees / 90.0);
    let (sin, cos) = libm::sincos((degrees - quarters * 90.0).to_radians());
    match quarters as i64 & 3 {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    }
}

/// A rotation about a unit axis, in degrees.
pub(crate) fn turn_about(axis: DVec3, degrees: f64) -> DMat3 {
    let (sin, cos) = sin_cos(degrees);
    let turned = |v: DVec3| v * cos + axis.cross(v) * sin + axis * (axis.dot(v) * (1.0 - cos));
    DMat3::from_cols(turned(DVec3::X), turned(DVec3::Y), turned(DVec3::Z))
}

/// A stage's `rotation`: about Z, then X, then Y.
pub(crate) fn euler(degrees: DVec3) -> DMat3 {
    turn_about(DVec3::Y, degrees.y) * turn_about(DVec3::X, degrees.x) * turn_about(DVec3::Z, degrees.z)
}

/// The smallest rotation from one unit vector to another, or a half turn about `axis` if they are opposite.
pub(crate) fn turn_between(from: DVec3, to: DVec3, axis: DVec3) -> DQuat {
    let cos = from.dot(to);
    if cos < -1.0 + 1e-12 {
        return DQuat::from_xyzw(axis.x, axis.y, axis.z, 0.0);
    }
    let cross = from.cross(to);
    DQuat::from_xyzw(cross.x, cross.y, cross.z, 1.0 + cos).normalize()
}

/// The angle from `from` to `to` about `axis`, in degrees from −180 to 180.
pub(crate) fn angle_between(from: DVec3, to: DVec3, axis: DVec3) -> f64 {
    libm::atan2(from.cross(to).dot(axis), from.dot(to)).to_degrees()
}

pub(crate) fn smoothstep(u: f64) -> f64 {
    u * u * (3.0 - 2.0 * u)
}

/// Whether a transform scales every direction alike.
pub(crate) fn is_uniform(matrix: DMat3) -> bool {
    let square = matrix.transpose() * matrix;
    square.abs_diff_eq(DMat3::IDENTITY * square.x_axis.x, 1e-9 * square.x_axis.x)
}
