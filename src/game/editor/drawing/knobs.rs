//! The marks in the picture that can be dragged or clicked.

use bevy::math::DVec3;
use bevy::prelude::Color;
use bevy_egui::egui::{self, Align2, FontId, Painter, Pos2, Rect, Shape, Stroke, vec2};
use tiltway::stage::edit::drawing::{Grasp, Handle};

use super::lens::Lens;
use crate::game::overlay::egui_colour;
use crate::game::palette::{GRAPE, INK, MINT, SKY, SUN, TANGERINE, WHITE};

const RADIUS: f32 = 7.0;
/// A knob is grabbed from this far, and one that is nearer than this to another is left out.
const REACH: f32 = 13.0;
/// How far a knob is drawn from its point, if another knob is there.
const ASIDE: f32 = 28.0;
/// From an object's origin to its wire's knob, clear of the upright arrow. The first with room is used.
const WIRE_PLACES: [egui::Vec2; 5] =
    [vec2(-36.0, -36.0), vec2(36.0, -36.0), vec2(-36.0, 36.0), vec2(36.0, 36.0), vec2(-64.0, -64.0)];
const TEXT_SIZE: f32 = 13.0;

#[derive(Clone, PartialEq)]
pub enum Purpose {
    Shape(Handle),
    Wire,
    /// The rules that go to a group, with their action in words.
    Link {
        group: String,
        words: &'static str,
    },
}

#[derive(Clone)]
pub struct Knob {
    pub purpose: Purpose,
    pub at: Pos2,
    /// The point that it stands for. A stalk joins the two.
    pub root: Pos2,
}

impl Knob {
    /// Gives `None` if it would be behind the eye, or straight in front of the knob that it must be clear of.
    pub fn of_handle(handle: Handle, lens: &Lens) -> Option<Self> {
        let root = lens.project(handle.position)?;
        let mut at = root;
        if handle.aside != DVec3::ZERO {
            at += lens.metre_along(handle.position, handle.aside)?.normalized() * ASIDE;
        }
        Some(Self { purpose: Purpose::Shape(handle), at, root })
    }

    pub fn of_wire(origin: DVec3, lens: &Lens, others: &[Self], picture: Rect) -> Option<Self> {
        let root = lens.project(origin)?;
        let at = WIRE_PLACES.into_iter().map(|aside| root + aside).find(|&at| has_room(at, others, picture))?;
        Some(Self { purpose: Purpose::Wire, at, root })
    }

    pub fn is_under(&self, pointer: Pos2) -> bool {
        match &self.purpose {
            Purpose::Link { words, .. } => {
                let size = vec2(words.len() as f32 * TEXT_SIZE * 0.6 + REACH, 2.0 * REACH);
                Rect::from_center_size(self.at, size).contains(pointer)
            }
            _ => self.at.distance(pointer) <= REACH,
        }
    }

    /// Pieces, corners and holes are counted from 1, as the inspector counts them.
    pub fn name(&self) -> String {
        let of_end = |what: &str, end: usize| match end {
            0 => format!("{what} at the start"),
            _ => format!("{what} of piece {end}"),
        };
        let of_ring = |ring: usize| if ring == 0 { String::new() } else { format!(" of hole {ring}") };
        match &self.purpose {
            Purpose::Wire => "Wire".into(),
            Purpose::Link { group, .. } => format!("Wire to {group}"),
            Purpose::Shape(handle) => match handle.grasp {
                Grasp::End(end) => of_end("End", end),
                Grasp::Height(end) => of_end("Height", end),
                Grasp::LeftEdge(end) => of_end("Left edge", end),
                Grasp::RightEdge(end) => of_end("Right edge", end),
                Grasp::Bank(end) => of_end("Bank", end),
                Grasp::NewPiece => "New piece".into(),
                Grasp::Corner { ring, index } => format!("Corner {}{}", index + 1, of_ring(ring)),
                Grasp::NewCorner { ring, after } => format!("New corner after {}{}", after + 1, of_ring(ring)),
            },
        }
    }

    pub fn help(&self) -> &'static str {
        match &self.purpose {
            Purpose::Wire => "Drag to what this should move",
            Purpose::Link { .. } => "Click to change. Right-click to remove",
            Purpose::Shape(handle) => match handle.grasp {
                Grasp::End(_) => "Drag to lengthen or bend. Right-click to remove",
                Grasp::Height(_) | Grasp::Bank(_) => "Drag up or down",
                Grasp::LeftEdge(_) | Grasp::RightEdge(_) => "Drag to change the width",
                Grasp::NewPiece => "Drag out, or click",
                Grasp::Corner { .. } => "Drag to move. Right-click to remove",
                Grasp::NewCorner { .. } => "Drag out",
            },
        }
    }

    pub fn paint(&self, painter: &Painter, is_lit: bool) {
        let radius = if is_lit { RADIUS + 2.0 } else { RADIUS };
        let fill = |colour: Color| egui_colour(if is_lit { SUN } else { colour });
        let edge = Stroke::new(1.5, egui_colour(INK));
        let polygon = |corners: &[egui::Vec2], colour| {
            let corners = corners.iter().map(|&corner| self.at + corner * radius).collect();
            painter.add(Shape::convex_polygon(corners, fill(colour), edge));
        };
        let disc = |radius, colour| _ = painter.circle(self.at, radius, fill(colour), edge);
        let plus = |reach: f32| {
            for arm in [vec2(reach, 0.0), vec2(0.0, reach)] {
                painter.line_segment([self.at - arm, self.at + arm], edge);
            }
        };
        if self.at != self.root {
            line(painter, self.root, self.at, WHITE);
        }
        match &self.purpose {
            Purpose::Link { words, .. } => tag(painter, self.at, Align2::CENTER_CENTER, words, is_lit),
            Purpose::Wire => {
                disc(radius + 2.0, GRAPE);
                let bolt = [vec2(2.0, -6.0), vec2(-3.0, 0.5), vec2(3.0, -0.5), vec2(-2.0, 6.0)];
                painter.line(bolt.map(|corner| self.at + corner).into(), edge);
            }
            Purpose::Shape(handle) => match handle.grasp {
                Grasp::End(_) | Grasp::Corner { .. } => disc(radius, WHITE),
                Grasp::Height(_) => polygon(&[vec2(0.0, -1.2), vec2(1.1, 0.8), vec2(-1.1, 0.8)], MINT),
                Grasp::LeftEdge(_) | Grasp::RightEdge(_) => {
                    polygon(&[vec2(-0.8, -0.8), vec2(0.8, -0.8), vec2(0.8, 0.8), vec2(-0.8, 0.8)], SKY);
                }
                Grasp::Bank(_) => {
                    polygon(&[vec2(0.0, -1.2), vec2(1.0, 0.0), vec2(0.0, 1.2), vec2(-1.0, 0.0)], TANGERINE)
                }
                Grasp::NewPiece => {
                    disc(radius + 2.0, WHITE);
                    plus(5.0);
                }
                Grasp::NewCorner { .. } => {
                    disc(radius - 1.0, SKY);
                    plus(3.0);
                }
            },
        }
    }
}

/// Keeps the knobs that are in the picture, and that no earlier one crowds.
pub fn uncrowded(knobs: impl IntoIterator<Item = Knob>, picture: Rect) -> Vec<Knob> {
    let mut kept = Vec::<Knob>::new();
    for knob in knobs {
        if has_room(knob.at, &kept, picture) {
            kept.push(knob);
        }
    }
    kept
}

fn has_room(at: Pos2, others: &[Knob], picture: Rect) -> bool {
    picture.contains(at) && others.iter().all(|other| other.at.distance(at) >= REACH)
}

/// A line with a dark edge, which shows against any stage.
pub fn line(painter: &Painter, from: Pos2, to: Pos2, colour: Color) {
    painter.line_segment([from, to], Stroke::new(3.0, egui_colour(INK).gamma_multiply(0.6)));
    painter.line_segment([from, to], Stroke::new(1.3, egui_colour(colour)));
}

/// The same through points of the world.
pub fn strip(painter: &Painter, lens: &Lens, points: &[DVec3], colour: Color) {
    for ends in points.windows(2) {
        if let Some((from, to)) = lens.project(ends[0]).zip(lens.project(ends[1])) {
            line(painter, from, to, colour);
        }
    }
}

/// Words on a plate, which is kept within the picture.
pub fn tag(painter: &Painter, at: Pos2, anchor: Align2, words: &str, is_lit: bool) {
    let (ink, plate) = if is_lit { (INK, SUN) } else { (WHITE, INK) };
    let text = painter.layout_no_wrap(words.into(), FontId::proportional(TEXT_SIZE), egui_colour(ink));
    let margin = vec2(5.0, 2.0);
    let place = anchor.anchor_size(at, text.size() + 2.0 * margin);
    let place = place.translate((painter.clip_rect().max - place.max).min(egui::Vec2::ZERO));
    painter.rect_filled(place, 4.0, egui_colour(plate));
    painter.galley(place.min + margin, text, egui_colour(ink));
}
