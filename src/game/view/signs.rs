//! The pattern by which each mechanic is known. It is the same in every world.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use tiltway::geometry::Zone;
use tiltway::source::Value;
use tiltway::stage::{BodyKind, Object, Stage};

use super::batch::Finish;
use super::outfit::{ALL_ROUND, Look};
use super::pattern::{Pattern, Wrap};

/// A rolling drag below this looks like ice.
const ICY: f64 = 0.15;
/// Colours, and shapes: a star's points, with its inner radius as the fraction.
const BADGES: [(u32, f32); 6] =
    [(0xe0245e, 3.5), (0x1c64e8, 4.707), (0x0e9a4c, 5.48), (0x8f35dc, 24.99), (0xe86400, 4.4), (0x008c99, 8.62)];

pub struct Sign {
    pub finish: Finish,
    pub zones: &'static [Zone],
    pub trim: Option<Srgba>,
    /// Whether it always leaves the floor's own pattern showing.
    pub is_decal: bool,
}

/// What a sign may depend on.
pub struct Site<'a> {
    pub object: &'a Object,
    pub look: &'a Look<'a>,
    /// Of its shape, in metres.
    pub size: Vec3,
}

impl Site<'_> {
    fn is_any_of(&self, shapes: &[&str]) -> bool {
        self.object.get("shape").is_some_and(|shape| shapes.iter().any(|key| shape.has(key)))
    }
}

type Painter = fn(&Value, &Site) -> Option<Sign>;

/// Where an object has several, the first is its floor.
const SIGNS: [(&str, Painter); 10] = [
    ("conveyor", conveyor),
    ("quicksand", |_, _| Some(floor(Finish { size: 2.6, ..two(Pattern::Swirl, 0xe2bd7c, 0x7d5226) }, 0x4f3218))),
    ("sticky", |_, _| {
        Some(all_round(Finish { gloss: 1.0, glow: 0.4, ..two(Pattern::Honeycomb, 0xffb81c, 0xa84a00) }, 0x6e2c00))
    }),
    ("bumper", bumper),
    ("spring", |_, _| {
        Some(floor(Finish { size: 0.55, glow: 0.5, ..two(Pattern::Ripples, 0x0f9e4a, 0xe6ffd0) }, 0x075c2c))
    }),
    ("surface", ice),
    ("gravity_floor", gravity_floor),
    ("seesaw", seesaw),
    ("gravity_volume", |_, _| Some(veil(Pattern::Grid, 0x7df0ff, 2.0))),
    ("fall_out", |_, _| Some(veil(Pattern::Crosses, 0xff2e3c, 1.6))),
];

pub fn of(site: &Site, badge: Option<Badge>) -> Vec<Sign> {
    let mut signs: Vec<_> = SIGNS.iter().filter_map(|(key, paint)| paint(site.object.get(key)?, site)).collect();
    signs.extend(badge.map(|badge| badge.sign(site)));
    signs
}

pub fn rgb(colour: u32) -> Srgba {
    let [_, red, green, blue] = colour.to_be_bytes();
    Srgba::rgb_u8(red, green, blue)
}

fn two(pattern: Pattern, paper: u32, ink: u32) -> Finish {
    Finish::of(pattern, rgb(paper), rgb(ink))
}

fn floor(finish: Finish, trim: u32) -> Sign {
    Sign { finish, zones: &[Zone::Floor], trim: Some(rgb(trim)), is_decal: false }
}

fn all_round(finish: Finish, trim: u32) -> Sign {
    Sign { zones: &[Zone::Floor, Zone::Side], ..floor(finish, trim) }
}

fn veil(pattern: Pattern, colour: u32, size: f32) -> Sign {
    let finish = Finish::of(pattern, rgb(colour).with_alpha(0.07), rgb(colour).with_alpha(0.7));
    Sign { zones: ALL_ROUND, ..floor(Finish { size, ..finish.glowing(1.0) }, colour) }
}

fn conveyor(value: &Value, _: &Site) -> Option<Sign> {
    let (velocity, size) = (value.vector("velocity").as_vec3(), 1.5);
    let wrap = if value.flag("follow") { Wrap::Along(velocity) } else { Wrap::Straight(velocity) };
    let belt = two(Pattern::Chevrons, 0x30343f, 0xffd21f);
    Some(floor(Finish { wrap, size, detail: velocity.length() / size, glow: 0.3, ..belt }, 0xdfe4ee))
}

fn bumper(_: &Value, site: &Site) -> Option<Sign> {
    let finish = Finish::of(Pattern::Zigzag, site.look.colour("colour").unwrap_or(rgb(0xf0234f)), Srgba::WHITE);
    let wrap = if site.is_any_of(&["box", "track", "prism"]) { Wrap::Flat } else { Wrap::Round };
    Some(all_round(Finish { wrap, size: 0.7, gloss: 1.0, glow: 0.35, ..finish }, 0xffe14d))
}

fn ice(value: &Value, _: &Site) -> Option<Sign> {
    let finish = Finish { gloss: 1.0, glow: 0.5, ..two(Pattern::Ice, 0x86d4f5, 0xffffff) };
    (value.get("drag")?.as_number()? < ICY).then(|| floor(finish, 0x2a82cc))
}

fn gravity_floor(value: &Value, _: &Site) -> Option<Sign> {
    let detail = if value.flag("trace") { 0.0 } else { 1.0 };
    Some(all_round(Finish { detail, glow: 0.65, ..two(Pattern::Grid, 0x43309e, 0x7df0ff) }, 0xff8af0))
}

fn seesaw(value: &Value, _: &Site) -> Option<Sign> {
    let wrap = Wrap::Straight(value.vector("axis").as_vec3().cross(Vec3::Y));
    Some(floor(Finish { wrap, size: 0.75, ..two(Pattern::Stripes, 0xfff3dc, 0x12a5a0) }, 0x0b5558))
}

/// The mark that a switch shares with what it acts on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Badge {
    number: usize,
    sends: bool,
    receives: bool,
}

impl Badge {
    fn sign(self, site: &Site) -> Sign {
        let (colour, shape) = BADGES[self.number % BADGES.len()];
        let (colour, is_volume) = (rgb(colour), site.object.body == BodyKind::Trigger);
        let is_button = self.sends && !self.receives && !is_volume;
        let (paper, ink) = if is_button { (colour, Srgba::WHITE) } else { (Srgba::WHITE, colour) };
        let paper = paper.with_alpha(if is_volume { 0.4 } else { 1.0 });
        // One would do in the middle, but only some shapes are sure to have a middle.
        let pattern = if site.is_any_of(&["box", "cylinder"]) { Pattern::Badge } else { Pattern::Badges };
        // A wall or a gate shows it on its broad faces.
        let is_upright = site.size.y > site.size.xz().min_element();
        let room = site.size.element_sum() - site.size.max_element() - site.size.min_element();
        let finish = Finish {
            size: room.clamp(0.5, 3.2),
            detail: if self.sends { shape } else { -shape },
            ..Finish::of(pattern, paper, ink).glowing(0.5)
        };
        let zones: &[Zone] = if is_upright { &[Zone::Floor, Zone::Side] } else { &[Zone::Floor] };
        Sign { finish, zones, trim: Some(ink), is_decal: !is_button }
    }
}

/// The badge of each group that the ball can act on. Groups that one switch acts on share one.
pub struct Badges(HashMap<usize, usize>);

impl Badges {
    pub fn new(stage: &Stage) -> Self {
        let (mut numbers, mut count) = (HashMap::new(), 0);
        for switch in stage.objects.iter().filter(|object| is_switch(object)) {
            let number = switch.sends_to.iter().find_map(|group| numbers.get(group).copied()).unwrap_or(count);
            count = count.max(number + 1);
            switch.sends_to.iter().for_each(|&group| _ = numbers.entry(group).or_insert(number));
        }
        Self(numbers)
    }

    /// `group` is the object's own, or that of what carries it.
    pub fn of(&self, object: &Object, group: Option<usize>) -> Option<Badge> {
        let sent = object.sends_to.first().filter(|_| is_switch(object));
        let received = group.filter(|_| object.body == BodyKind::Hard && object.part_of.is_none());
        let number = *self.0.get(sent.or(received.as_ref())?)?;
        let receives = object.get("touch").is_some() || sent.is_none();
        Some(Badge { number, sends: sent.is_some(), receives })
    }
}

fn is_switch(object: &Object) -> bool {
    let rules = object.get("on").map_or(&[][..], Value::as_list);
    let is_worked = object.get("touch").is_some() || rules.iter().any(|rule| rule.text("when") != "start");
    is_worked && object.shape.is_some() && !object.sends_to.is_empty()
}
