//! Why a shape's keys, each of which is valid, do not make a shape together.

use super::MAX_OUTLINE;

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum ShapeError {
    #[error("a box's sizes must all be more than zero")]
    FlatBox,
    #[error("with its rounding this prism goes past the limit of {MAX_OUTLINE} points")]
    PrismTooLarge,
    #[error("a prism's outline and holes must each enclose something, and cross nothing")]
    BadPrismOutline,
    #[error("a lathe's profile needs two points or more, with one off the axis")]
    EmptyLatheProfile,
    #[error("a radius in a lathe's profile is negative")]
    NegativeLatheRadius,
    #[error("a straight has no `radius`")]
    StraightWithRadius,
    #[error("a turn or a loop of no degrees has no length")]
    BendWithoutAngle,
    #[error("a turn or a loop needs a `radius`")]
    BendWithoutRadius,
    #[error("a piece of track must have exactly one of `straight`, `turn`, `loop` and `to`")]
    AmbiguousTrackPiece,
    #[error("`heading` goes only with a `to` that is a point")]
    HeadingWithoutPoint,
    #[error("`face` goes only with a `to` that is an object")]
    FaceWithoutObject,
    #[error("`shift` cannot go with `to`")]
    ShiftedWay,
}
