//! The mark that a switch shares with what it acts on.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use tiltway::geometry::Zone;
use tiltway::stage::{BodyKind, Object, Stage};

use super::batch::Finish;
use super::colour::rgb;
use super::glyphs::SwitchFace;
use super::markings::Marking;
use super::pattern::Pattern;
use super::placed::Subject;

/// Colours and shapes. A shape's whole part is a star's points, and its fraction is the star's inner radius.
const BADGES: [(u32, f32); 6] =
    [(0xe0245e, 3.5), (0x1c64e8, 4.707), (0x0e9a4c, 5.48), (0x8f35dc, 24.99), (0xe86400, 4.4), (0x008c99, 8.62)];
/// More than any shape, so that one number holds both a shape and a switch's face. It matches `patterns.wgsl`.
const FACE_STEP: f32 = 32.0;

/// The badge number of each group that the ball can act on. Groups that one switch acts on share one.
pub struct Badges(HashMap<usize, usize>);

impl Badges {
    pub fn new(stage: &Stage) -> Self {
        let mut numbers = HashMap::new();
        let mut count = 0;
        for switch in stage.objects.iter().filter(|object| face_of(object).is_some()) {
            let number = switch.sends_to.iter().find_map(|group| numbers.get(group).copied()).unwrap_or(count);
            count = count.max(number + 1);
            for &group in &switch.sends_to {
                numbers.entry(group).or_insert(number);
            }
        }
        // What a member's own rules set going, such as at the end of its animation, follows from the same switch.
        for member in &stage.objects {
            let Some(number) = member.groups().iter().find_map(|group| numbers.get(group).copied()) else { continue };
            for &group in &member.sends_to {
                numbers.entry(group).or_insert(number);
            }
        }
        Self(numbers)
    }

    /// An object's badge, if it has one. `groups` are its own, or those of what carries it.
    pub fn marking(&self, subject: &Subject, groups: &[usize]) -> Option<Marking> {
        let object = subject.object;
        let face = face_of(object);
        let can_receive = object.body == BodyKind::Hard && object.part_of.is_none();
        let groups = match face {
            Some(_) => &object.sends_to,
            None if can_receive => groups,
            None => return None,
        };
        let number = *groups.iter().find_map(|group| self.0.get(group))?;
        let receives = object.get("touch").is_some() || face.is_none();
        Some(Badge { number, face, receives }.marking(subject))
    }
}

struct Badge {
    number: usize,
    /// For a switch.
    face: Option<SwitchFace>,
    receives: bool,
}

impl Badge {
    fn marking(&self, subject: &Subject) -> Marking {
        let (colour, shape) = BADGES[self.number % BADGES.len()];
        let colour = rgb(colour);
        let is_volume = subject.object.body == BodyKind::Trigger;
        let is_button = self.face.is_some() && !self.receives && !is_volume;
        let paper = if is_button { colour } else { Srgba::WHITE };
        let paper = paper.with_alpha(if is_volume { 0.4 } else { 1.0 });
        let ink = if is_button { Srgba::WHITE } else { colour };
        // A box or a cylinder gets one badge at its origin. Another shape may have no surface there, so it is tiled.
        let pattern = if subject.has_shape_among(&["box", "cylinder"]) { Pattern::Badge } else { Pattern::Badges };
        let size = subject.size();
        let middle_side = size.element_sum() - size.max_element() - size.min_element();
        let finish = Finish {
            size: middle_side.clamp(0.5, 3.2),
            // The shader draws a negative shape hollow.
            detail: self.face.map_or(-shape, |face| shape + FACE_STEP * f32::from(face.code())),
            ..Finish::of(pattern, paper, ink).glowing(0.5)
        };
        // A wall or a gate shows it on its broad faces.
        let is_upright = size.y > size.xz().min_element();
        let zones: &[Zone] = if is_upright { &[Zone::Floor, Zone::Side] } else { &[Zone::Floor] };
        Marking { finish, zones, trim: ink, is_decal: !is_button }
    }
}

/// `None` unless it is a switch, which has a shape that is drawn, and rules that the ball sets off.
fn face_of(object: &Object) -> Option<SwitchFace> {
    object.shape.as_ref().filter(|_| !object.is_invisible()).and_then(|_| SwitchFace::of(object))
}
