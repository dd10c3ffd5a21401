//! The patterns that mechanics put on their objects' shapes.

use bevy::prelude::*;
use tiltway::geometry::Zone;
use tiltway::mechanics::{Conveyor, GravityFloor, Seesaw};

use super::batch::Finish;
use super::colour::rgb;
use super::pattern::{Pattern, Wrap};
use super::placed::Subject;

pub const ALL_ZONES: &[Zone] = &[Zone::Floor, Zone::Side, Zone::Rail];

/// The least score of each colour of target, from the highest.
const TARGET_COLOURS: [(u32, u32); 5] =
    [(200, 0x8a3df0), (100, 0xf0233c), (50, 0xff9a14), (20, 0x14a85a), (0, 0x1f7be8)];

/// Of an object's markings, the one whose pattern is first here becomes its floor, and the others are laid over that.
const PRECEDENCE: [Pattern; 9] = [
    Pattern::Bullseyes,
    Pattern::Chevrons,
    Pattern::Swirl,
    Pattern::Honeycomb,
    Pattern::Zigzag,
    Pattern::Ripples,
    Pattern::Ice,
    Pattern::Grid,
    Pattern::Stripes,
];

#[derive(Clone)]
pub struct Marking {
    pub finish: Finish,
    pub zones: &'static [Zone],
    /// The colour that it gives to the object's trim.
    pub trim: Srgba,
    /// Whether it always leaves the floor's own pattern showing.
    pub is_decal: bool,
}

/// Sorts by [`PRECEDENCE`]. Patterns that are not in it come last.
pub fn sort(markings: &mut [Marking]) {
    markings.sort_by_key(|marking| {
        PRECEDENCE.iter().position(|&pattern| pattern == marking.finish.material.pattern).unwrap_or(usize::MAX)
    });
}

pub fn conveyor(conveyor: &Conveyor) -> Marking {
    let velocity = conveyor.velocity.as_vec3();
    let size = 1.5;
    let wrap = if conveyor.follows_path { Wrap::Along(velocity) } else { Wrap::Straight(velocity) };
    let belt = two_tone(Pattern::Chevrons, 0x30343f, 0xffd21f);
    on_floor(Finish { wrap, size, detail: velocity.length() / size, glow: 0.3, ..belt }, 0xdfe4ee)
}

pub fn quicksand() -> Marking {
    on_floor(Finish { size: 2.6, ..two_tone(Pattern::Swirl, 0xe2bd7c, 0x7d5226) }, 0x4f3218)
}

pub fn sticky() -> Marking {
    on_floor_and_sides(Finish { gloss: 1.0, glow: 0.4, ..two_tone(Pattern::Honeycomb, 0xffb81c, 0xa84a00) }, 0x6e2c00)
}

pub fn bumper(subject: &Subject) -> Marking {
    let finish = Finish::of(Pattern::Zigzag, subject.look.colour("colour").unwrap_or(rgb(0xf0234f)), Srgba::WHITE);
    let wrap = if subject.has_shape_among(&["box", "track", "prism"]) { Wrap::Flat } else { Wrap::Round };
    on_floor_and_sides(Finish { wrap, size: 0.7, gloss: 1.0, glow: 0.35, ..finish }, 0xffe14d)
}

pub fn spring() -> Marking {
    on_floor(Finish { size: 0.55, glow: 0.5, ..two_tone(Pattern::Ripples, 0x0f9e4a, 0xe6ffd0) }, 0x075c2c)
}

pub fn ice() -> Marking {
    on_floor(Finish { gloss: 1.0, glow: 0.5, ..two_tone(Pattern::Ice, 0x86d4f5, 0xffffff) }, 0x2a82cc)
}

pub fn gravity_floor(floor: &GravityFloor) -> Marking {
    let detail = if floor.trace_reach.is_some() { 0.0 } else { 1.0 };
    on_floor_and_sides(Finish { detail, glow: 0.65, ..two_tone(Pattern::Grid, 0x4b45d6, 0x9df6ff) }, 0xff8af0)
}

pub fn seesaw(seesaw: &Seesaw) -> Marking {
    let wrap = Wrap::Straight(seesaw.axis.as_vec3().cross(Vec3::Y));
    on_floor(Finish { wrap, size: 0.75, ..two_tone(Pattern::Stripes, 0xfff3dc, 0x12a5a0) }, 0x0b5558)
}

pub fn target(score: u32) -> Marking {
    let colour = target_colour(score);
    // White rings would wash the colour out from far away.
    let finish = Finish::of(Pattern::Bullseyes, colour, colour.mix(&Srgba::WHITE, 0.7));
    on_floor(Finish { size: 2.0, glow: 0.35, ..finish }, 0xffffff)
}

pub fn target_colour(score: u32) -> Srgba {
    let [.., lowest] = TARGET_COLOURS;
    let (_, colour) = TARGET_COLOURS.into_iter().find(|&(least, _)| score >= least).unwrap_or(lowest);
    rgb(colour)
}

pub fn gravity_volume() -> Marking {
    see_through(Pattern::Grid, 0x7df0ff, 2.0)
}

pub fn fall_out() -> Marking {
    see_through(Pattern::Crosses, 0xff2e3c, 1.6)
}

fn two_tone(pattern: Pattern, paper: u32, ink: u32) -> Finish {
    Finish::of(pattern, rgb(paper), rgb(ink))
}

fn on_floor(finish: Finish, trim: u32) -> Marking {
    Marking { finish, zones: &[Zone::Floor], trim: rgb(trim), is_decal: false }
}

fn on_floor_and_sides(finish: Finish, trim: u32) -> Marking {
    Marking { zones: &[Zone::Floor, Zone::Side], ..on_floor(finish, trim) }
}

/// For the walls of a volume.
fn see_through(pattern: Pattern, colour: u32, size: f32) -> Marking {
    let finish = Finish::of(pattern, rgb(colour).with_alpha(0.07), rgb(colour).with_alpha(0.7));
    Marking { zones: ALL_ZONES, ..on_floor(Finish { size, ..finish.glowing(1.0) }, colour) }
}
