//! Chooses how an object's shape is painted, from its `look`, its markings and the world.

use bevy::prelude::*;
use tiltway::geometry::Zone;
use tiltway::stage::BodyKind;

use super::batch::{Finish, TRIM_BIAS};
use super::colour::{companion, contrasting, dimmed};
use super::look::InheritedLook;
use super::markings::{ALL_ZONES, Marking};
use super::material::DrawLayer;
use super::pattern::{Pattern, Wrap};
use super::worlds::Palette;

/// Coplanar surfaces are drawn in this order: large floors, small floors, markings, decals, trim.
const MARKING_BIAS: f32 = 7e-4;
const DECAL_BIAS: f32 = 1.6e-3;

/// A finish, and the zones of a shape that are painted with it.
pub struct Coat {
    pub finish: Finish,
    pub zones: &'static [Zone],
}

/// All that one shape is painted with.
pub struct ShapeStyle {
    pub coats: Vec<Coat>,
    pub trim: Option<Finish>,
}

impl ShapeStyle {
    /// A trigger shows only its markings.
    pub fn of_trigger(markings: &[Marking]) -> Self {
        let coat = |marking: &Marking| Coat { finish: marking.finish.clone().on(DrawLayer::Clear), zones: ALL_ZONES };
        Self { coats: markings.iter().map(coat).collect(), trim: None }
    }
}

/// The finishes of a shape that is not a trigger, before any markings.
pub struct BaseStyle {
    pub floor: Finish,
    pub rail: Finish,
    pub side: Finish,
    pub trim: Option<Finish>,
}

impl BaseStyle {
    /// `model_colour` is the one from a glTF file, and `breadth` is the object's longest side.
    pub fn new(
        look: &InheritedLook,
        palette: &Palette,
        body: BodyKind,
        model_colour: Option<Srgba>,
        breadth: f32,
    ) -> Self {
        let is_floor = body == BodyKind::Hard;
        let colour = look.colour("colour").or(model_colour);
        let (usual_pattern, usual_size) = if !is_floor && colour.is_some() {
            ((Pattern::Plain, Wrap::Flat), 1.0)
        } else if model_colour.is_some() {
            ((Pattern::Checks, Wrap::Flat), 1.0)
        } else {
            (palette.pattern, palette.size)
        };
        let (pattern, wrap) = look.pattern().unwrap_or(usual_pattern);
        let size = look.number("size").unwrap_or(if look.pattern().is_some() { 1.0 } else { usual_size });
        let finish = |pattern, paper: Srgba, ink: Srgba| {
            let alpha = 1.0 - 0.9 * look.number("glass").unwrap_or(0.0);
            let metal = look.number("metal").unwrap_or(0.0);
            Finish {
                wrap,
                size,
                gloss: look.number("gloss").unwrap_or(if alpha < 1.0 || metal > 0.0 { 0.9 } else { 0.2 }),
                metal,
                glow: look.number("glow").unwrap_or(0.0),
                ..Finish::of(pattern, paper.with_alpha(alpha), ink.with_alpha(alpha))
            }
        };
        let paper = colour.unwrap_or(palette.floor);
        let ink = look.colour("accent").or(colour.map(companion)).unwrap_or(palette.accent);
        let takes_texture = is_floor && model_colour.is_none() && look.pattern().is_none();
        let top = match palette.texture.as_ref().filter(|_| takes_texture) {
            Some(texture) => {
                let tint = colour.unwrap_or(texture.tint);
                let mut top = finish(Pattern::Texture, tint, tint);
                top.material.texture = texture.image.clone();
                top.wrap = Wrap::Flat;
                top
            }
            None => finish(pattern, paper, ink),
        };
        let floor = Finish { depth_bias: 6e-4 / (1.0 + breadth / 6.0), ..top };

        let usual_side = is_floor.then(|| colour.map_or(palette.side, |colour| dimmed(colour, 0.7)));
        let side = match look.colour("side").or(usual_side) {
            Some(side) => {
                finish(pattern, side, look.colour("accent").map_or(dimmed(side, 0.88), |accent| dimmed(accent, 0.7)))
            }
            None => finish(pattern, paper, ink),
        };

        let rail = if is_floor {
            let rail = look.colour("rail").unwrap_or(colour.map_or(palette.rail, companion));
            finish(Pattern::Stripes, rail, dimmed(rail, 0.86))
        } else {
            let rail = look.colour("rail").unwrap_or(paper);
            finish(pattern, rail, rail)
        };

        let is_trimmed = look.flag("trimmed").unwrap_or(is_floor || look.colour("trim").is_some());
        let usual_trim = colour.map_or(palette.trim, |colour| contrasting(colour, palette.trim));
        let trim = Finish::plain(look.colour("trim").unwrap_or(usual_trim)).glowing(0.35);
        Self {
            floor,
            rail: Finish { wrap: Wrap::Flat, size: look.number("size").unwrap_or(1.0), ..rail },
            side,
            trim: is_trimmed.then_some(Finish { depth_bias: TRIM_BIAS, ..trim }),
        }
    }

    /// The first marking that is not a decal replaces the floor's finish, and the others are laid over it.
    pub fn with_markings(mut self, markings: &[Marking]) -> ShapeStyle {
        let mut decals = Vec::new();
        let mut is_floor_replaced = false;
        for Marking { finish, zones, trim, is_decal } in markings.iter().cloned() {
            if let Some(own) = &mut self.trim {
                own.paper = trim;
                own.ink = trim;
            }
            if is_decal || is_floor_replaced {
                let paper = if is_decal { finish.paper } else { finish.ink.with_alpha(0.0) };
                let finish = Finish { paper, depth_bias: DECAL_BIAS, ..finish.on(DrawLayer::Decal) };
                decals.push(Coat { finish, zones });
            } else {
                is_floor_replaced = true;
                self.floor = Finish { depth_bias: self.floor.depth_bias + MARKING_BIAS, ..finish.clone() };
                if zones.contains(&Zone::Side) {
                    self.side = finish;
                }
            }
        }
        let mut coats = vec![
            Coat { finish: self.floor, zones: &[Zone::Floor] },
            Coat { finish: self.rail, zones: &[Zone::Rail] },
            Coat { finish: self.side, zones: &[Zone::Side] },
        ];
        coats.extend(decals);
        ShapeStyle { coats, trim: self.trim }
    }
}
