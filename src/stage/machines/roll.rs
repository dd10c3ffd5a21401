//! The `roll` key.

use super::fields::EASES;
use super::{carrier_drive, report};
use crate::math::{DMat3, DVec3, angle_between, euler};
use crate::scene::{Drive, DriveError, Node, Pose, Roll, Scene, Tumble};
use crate::source::{Reader, Value};
use crate::stage::Shape;

const STILL: &str = "`roll` needs this object or its parent to travel";
/// The sine of the angle within which two directions are the same, which is about a degree.
const PARALLEL: f64 = 0.0175;
/// The fraction by which two sizes may differ and still be the same.
const EVEN: f64 = 1e-3;

/// The section of a shape across its axle, with its scale.
#[derive(Clone, Copy, Default)]
struct Rim {
    /// To its corners, if it has any.
    radius: Option<f64>,
    sides: Option<f64>,
    /// How far the floor is from its middle, if that is not its radius.
    floor: Option<f64>,
    /// The way to one of its corners, in the frame that its position is in.
    corner: Option<DVec3>,
}

/// Why something that travels cannot roll.
#[derive(Clone, Copy, Debug, thiserror::Error)]
enum RollError {
    #[error("this cannot roll, because it does not turn with its track")]
    Unfaced,
    #[error("this travels straight up or down, so it has no floor to roll on")]
    Upright,
    #[error("this cannot roll the way that it travels, because its axis does not lie across that way")]
    Askew,
    #[error("this cannot roll, because it is wider one way than the other")]
    Uneven,
    #[error("`roll` cannot tell the radius of this object")]
    NoRadius,
}

impl RollError {
    fn help(self) -> &'static str {
        match self {
            Self::Unfaced => "take out `follow.turns`",
            Self::Upright => "set `roll.down` to point at the wall",
            Self::Askew => "lay it on its side. To roll along Z or a track, a cylinder needs rotation = [0, 0, 90]",
            Self::Uneven => "give it the same size and scale on both axes that it turns through",
            Self::NoRadius => "set `roll.radius`, or make it a sphere, a cylinder, a lathe or a box",
        }
    }
}

/// The roll of an object with these keys and this shape, which is at `node`.
pub(super) fn read(
    written: &Value,
    keys: &Value,
    shape: Option<&Shape>,
    node: &Node,
    scene: &Scene,
    reader: &mut Reader,
) -> Option<Roll> {
    let motion = node.motion.as_deref()?;
    // A shape or a `follow` that failed has been reported.
    if keys.has("shape") && shape.is_none() || keys.has("follow") && motion.follow().is_none() {
        return None;
    }
    let (drive, to_drive) = match Drive::of(motion) {
        Ok(own) => (own, DMat3::IDENTITY),
        Err(DriveError::Still) => {
            let cart = carrier_drive(node.carrier, scene, written.span, STILL, reader)?;
            let to_cart = (cart.neutral * node.offset).place.matrix3;
            (cart, to_cart)
        }
        Err(error) => {
            report(error, written.span, STILL, reader);
            return None;
        }
    };
    let way = to_drive.inverse() * drive.direction;
    let rolled = roll(written, drive, way, motion.first_pose(), keys.get("shape").zip(shape));
    rolled.map_err(|error| reader.error_with(written.span, error.to_string(), error.help())).ok()
}

/// `way` is what one of the drive's metres comes to, in the frame that the pose is in.
fn roll(
    written: &Value,
    drive: Drive,
    way: DVec3,
    pose: Pose,
    shape: Option<(&Value, &Shape)>,
) -> Result<Roll, RollError> {
    if !drive.faces_its_way() {
        return Err(RollError::Unfaced);
    }
    let forward = way.normalize_or_zero();
    let up = -written.vector("down").normalize().reject_from_normalized(forward);
    if up.length() < PARALLEL {
        return Err(RollError::Upright);
    }
    let up = up.normalize();
    let axle = up.cross(forward);

    let given_radius = written.given_number("radius");
    let rim = match shape.map(|(keys, shape)| rim(keys, shape, pose, axle)) {
        Some(Ok(rim)) => rim,
        Some(Err(error)) if given_radius.is_none() => return Err(error),
        _ => Rim::default(),
    };
    let radius = given_radius.or(rim.radius).ok_or(RollError::NoRadius)?;
    let tumble = written.given_number("sides").or(rim.sides).map(|sides| {
        let step = 360.0 / sides;
        // A side is down when the corners are half a step from that.
        let to_side = rim.corner.map_or(0.0, |corner| angle_between(corner, -up, axle) + step / 2.0);
        Tumble {
            sides,
            floor: given_radius.or(rim.floor).unwrap_or(radius),
            first_angle: to_side - libm::round(to_side / step) * step,
            ease: written.chosen("ease", &EASES).unwrap_or(EASES[0].1),
        }
    });
    Ok(Roll { drive, forward, up, gearing: way.length(), radius, tumble })
}

fn rim(keys: &Value, shape: &Shape, pose: Pose, axle: DVec3) -> Result<Rim, RollError> {
    let turn = euler(pose.rotation);
    let own_axle = turn.transpose() * axle;
    let lies_along = |axis: usize| own_axle.cross(DVec3::AXES[axis]).length() < PARALLEL;
    let even = |a: f64, b: f64| if (a - b).abs() <= EVEN * a { Ok(a) } else { Err(RollError::Uneven) };
    let scale = pose.scale.abs();
    if let Shape::Sphere(radius) = shape {
        return Ok(Rim { radius: Some(radius * scale.x), ..Rim::default() });
    }
    if let Some(size) = keys.given_vector("box") {
        let axis = (0..3).find(|&axis| lies_along(axis)).ok_or(RollError::Askew)?;
        let half = size * scale / 2.0;
        let floor = even(half[(axis + 1) % 3], half[(axis + 2) % 3])?;
        let corner = turn * (DVec3::ONE - DVec3::AXES[axis]);
        let radius = floor * std::f64::consts::SQRT_2;
        return Ok(Rim { radius: Some(radius), sides: Some(4.0), floor: Some(floor), corner: Some(corner) });
    }
    let Some(turned) = keys.get("cylinder").or(keys.get("lathe")) else { return Ok(Rim::default()) };
    if !lies_along(1) {
        return Err(RollError::Askew);
    }
    // A cylinder or a lathe has a corner on its Z axis.
    let radius = shape.mesh().map_or(0.0, |mesh| mesh.bounds().max.z) * even(scale.x, scale.z)?;
    let corner = turn * DVec3::Z * pose.scale.z.signum();
    Ok(Rim { radius: Some(radius), sides: turned.given_number("sides"), floor: None, corner: Some(corner) })
}
