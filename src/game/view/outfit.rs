//! Chooses how an object is painted, from its `look`, its mechanics and the world.

use bevy::prelude::*;
use tiltway::geometry::Zone;
use tiltway::source::Value;
use tiltway::stage::{BodyKind, Stage};

use super::batch::Finish;
use super::material::Layer;
use super::pattern::{Pattern, Wrap};
use super::signs::Sign;
use super::worlds::Palette;

/// How many shapeless ancestors can hand a look down.
const GENERATIONS: usize = 16;
/// Coplanar surfaces are drawn in this order: large floors, small floors, mechanics, decals, trim.
const SIGN_PULL: f32 = 7e-4;
const DECAL_PULL: f32 = 1.6e-3;
const TRIM_PULL: f32 = 2e-3;

/// An object's `look`, and then those that it inherits.
pub struct Look<'a>(Vec<&'a Value>);

impl<'a> Look<'a> {
    pub fn of(stage: &'a Stage, object: usize) -> Self {
        let parent =
            |&child: &usize| stage.objects[child].parent.filter(|&parent| stage.objects[parent].shape.is_none());
        let family = std::iter::successors(Some(object), parent).take(GENERATIONS);
        Self(family.filter_map(|member| stage.objects[member].get("look")).collect())
    }

    pub fn is_invisible(&self) -> bool {
        self.with("invisible").is_some_and(|look| look.flag("invisible"))
    }

    pub fn colour(&self, key: &str) -> Option<Srgba> {
        self.with(key)?.colour(key).map(Srgba::from_f32_array_no_alpha)
    }

    pub fn number(&self, key: &str) -> Option<f32> {
        Some(self.with(key)?.number(key) as f32)
    }

    pub fn pattern(&self) -> Option<(Pattern, Wrap)> {
        Some(Pattern::named(self.with("pattern")?.text("pattern")))
    }

    fn with(&self, key: &str) -> Option<&'a Value> {
        self.0.iter().copied().find(|look| look.has(key))
    }
}

/// The finishes of one object. The first of `coats` has the floor.
pub struct Outfit {
    pub coats: Vec<(Finish, &'static [Zone])>,
    pub trim: Option<Finish>,
}

pub const ALL_ROUND: &[Zone] = &[Zone::Floor, Zone::Side, Zone::Rail];

impl Outfit {
    /// `own` is a model's colour, and `breadth` the object's longest side.
    pub fn new(look: &Look, palette: &Palette, body: BodyKind, own: Option<Srgba>, breadth: f32) -> Self {
        let is_floor = body == BodyKind::Hard;
        let colour = look.colour("colour").or(own);
        let pattern = match (is_floor, own.is_some(), colour) {
            (false, _, Some(_)) => Pattern::Plain,
            (_, true, _) => Pattern::Checks,
            _ => palette.pattern,
        };
        let (pattern, wrap) = look.pattern().unwrap_or((pattern, Wrap::Flat));
        let finish = |pattern, paper: Srgba, ink: Srgba| {
            let alpha = 1.0 - 0.9 * look.number("glass").unwrap_or(0.0);
            Finish {
                wrap,
                size: look.number("size").unwrap_or(1.0),
                gloss: look.number("gloss").unwrap_or(if alpha < 1.0 { 0.9 } else { 0.2 }),
                glow: look.number("glow").unwrap_or(0.0),
                ..Finish::of(pattern, paper.with_alpha(alpha), ink.with_alpha(alpha))
            }
        };
        let paper = colour.unwrap_or(palette.floor.0);
        let ink = look.colour("accent").or(colour.map(companion)).unwrap_or(palette.accent.0);
        let floor = Finish { pull: 6e-4 / (1.0 + breadth / 6.0), ..finish(pattern, paper, ink) };
        let side =
            look.colour("side").or(is_floor.then(|| colour.map_or(palette.side.0, |colour| dimmed(colour, 0.7))));
        let side = side.map_or(finish(pattern, paper, ink), |side| {
            finish(pattern, side, look.colour("accent").map_or(dimmed(side, 0.88), |accent| dimmed(accent, 0.7)))
        });
        let rail =
            look.colour("rail").unwrap_or(if is_floor { colour.map_or(palette.rail.0, companion) } else { paper });
        let rail_ink = if is_floor { dimmed(rail, 0.86) } else { rail };
        let rail =
            Finish { wrap: Wrap::Flat, ..finish(if is_floor { Pattern::Stripes } else { pattern }, rail, rail_ink) };
        let is_trimmed =
            look.with("trimmed").map_or(is_floor || look.with("trim").is_some(), |look| look.flag("trimmed"));
        let trim =
            look.colour("trim").unwrap_or(colour.map_or(palette.trim.0, |colour| contrasting(colour, palette.trim.0)));
        Self {
            coats: vec![(floor, &[Zone::Floor]), (rail, &[Zone::Rail]), (side, &[Zone::Side])],
            trim: is_trimmed.then(|| Finish { pull: TRIM_PULL, ..Finish::plain(trim).glowing(0.35) }),
        }
    }

    /// The first sign that can replaces the floor's finish, and the others are laid over it.
    pub fn with_signs(mut self, signs: Vec<Sign>) -> Self {
        let mut is_replaced = false;
        for Sign { finish, zones, trim, is_decal } in signs {
            if let Some((own, colour)) = self.trim.as_mut().zip(trim) {
                (own.paper, own.ink) = (colour, colour);
            }
            if is_decal || std::mem::replace(&mut is_replaced, true) {
                let paper = if is_decal { finish.paper } else { finish.ink.with_alpha(0.0) };
                self.coats.push((Finish { paper, pull: DECAL_PULL, ..finish.on(Layer::Decal) }, zones));
            } else {
                let pull = self.coats[0].0.pull + SIGN_PULL;
                self.coats[0].0 = Finish { pull, ..finish.clone() };
                if zones.contains(&Zone::Side) {
                    self.coats[2].0 = finish;
                }
            }
        }
        self
    }
}

pub fn dimmed(colour: Srgba, share: f32) -> Srgba {
    // Blue is dimmed least, as it is in shade.
    Srgba::new(colour.red * share, colour.green * share, colour.blue * share.lerp(1.0, 0.15), colour.alpha)
}

/// A second colour for a pattern, near enough to read as the same surface.
fn companion(colour: Srgba) -> Srgba {
    if colour.luminance() > 0.25 { dimmed(colour, 0.84) } else { colour.mix(&Srgba::WHITE, 0.18) }
}

fn contrasting(colour: Srgba, usual: Srgba) -> Srgba {
    match colour.luminance() {
        own if (own - usual.luminance()).abs() > 0.28 => usual,
        0.5.. => dimmed(colour, 0.45),
        _ => Srgba::WHITE,
    }
}
