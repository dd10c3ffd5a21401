//! Markers that show a view where the other balls and the coins are: over them, or at its edge when they are out of it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use tiltway::camera::Eye;
use tiltway::math::DVec3;

use super::ranking::{TOKEN, token};
use crate::game::play::Seat;
use crate::game::play::party::MatchScene;
use crate::game::settings::Comfort;
use crate::game::ui::*;
use crate::game::view::{self, View};

/// How far a marker's middle keeps from the edge of its view.
const MARGIN: f32 = 20.0;
/// Metres from the middle of a thing up to the tip of its marker.
const LIFT: f64 = 0.6;
/// From a marker's middle to its tip.
const REACH: f32 = 14.0;
/// A marker is full size up to the first distance in metres, and smallest from the second.
const SHRINKING: (f32, f32) = (8.0, 40.0);
const SMALLEST: f32 = 0.7;

#[derive(SystemParam)]
pub struct Lenses<'w, 's> {
    views: Query<'w, 's, (&'static View, &'static Projection)>,
    comfort: Res<'w, Comfort>,
    layout: Res<'w, Layout>,
}

/// How one view maps the stage onto the window. Its places are in the menus' units.
struct Lens {
    eye: Eye,
    middle: Vec2,
    /// Units on the window for each metre, at a depth of one metre.
    focal_length: f32,
    /// Where a marker's middle may be.
    bounds: Rect,
}

/// Where a marker is.
#[derive(Debug)]
struct Placement {
    middle: Vec2,
    /// The way that it points.
    direction: Vec2,
    scale: f32,
}

impl Lenses<'_, '_> {
    /// A layer with the markers of every view.
    pub fn markers(&self, scene: &MatchScene) -> Element {
        let clusters = scene.clusters();
        let mut markers = layer();
        for (seat, own) in scene.seats() {
            let lens = self.lens(scene, seat, own);
            let mark = |point: DVec3, face: Element, colour: Color| {
                let placement = lens.place(point - scene.state(own).down() * LIFT);
                marker(&placement, face, colour, self.layout.safe_area.min)
            };
            let others = (0..scene.entrants.len()).filter(|&other| other != own);
            for other in others.filter(|&other| scene.game().ball(other).is_in_play()) {
                let position = scene.game().ball(other).position_at(scene.fraction);
                markers = markers.with(mark(position, token(other, &scene.entrants[other]), PARTY_COLOURS[other]));
            }
            markers = markers.with_all(clusters.iter().map(|&cluster| mark(cluster, coin_face(), WHITE)));
        }
        markers
    }

    fn lens(&self, scene: &MatchScene, seat: Seat, own: usize) -> Lens {
        let window = self.layout.window;
        let area = Rect::from_corners(seat.area().min * window, seat.area().max * window);
        // Speed widens a view, so its camera knows best.
        let field_of_view = match self.views.iter().find(|(view, _)| view.seat == seat) {
            Some((_, Projection::Perspective(lens))) => lens.fov,
            _ => view::vertical_field_of_view(self.comfort.field_of_view, window).to_radians(),
        };
        Lens {
            eye: scene.eye(own).tilted(scene.state(own), scene.fraction, self.comfort.drawn_tilt.into()),
            middle: area.center(),
            focal_length: area.height() / 2.0 / (field_of_view / 2.0).tan(),
            bounds: area.intersect(self.layout.safe_area).inflate(-MARGIN),
        }
    }
}

impl Lens {
    fn place(&self, point: DVec3) -> Placement {
        let local = (self.eye.rotation.inverse() * (point - self.eye.position)).as_vec3();
        let (near, far) = SHRINKING;
        let scale = 1.0.lerp(SMALLEST, f32::inverse_lerp(near, far, local.length()).clamp(0.0, 1.0));
        let across = Vec2::new(local.x, -local.y);
        if local.z < 0.0 {
            let tip = self.middle + across * self.focal_length / -local.z;
            if self.bounds.inflate(MARGIN).contains(tip) {
                let middle = (tip - Vec2::Y * REACH * scale).clamp(self.bounds.min, self.bounds.max);
                return Placement { middle, direction: Vec2::Y, scale };
            }
        }
        // What is behind the eye goes to the bottom edge.
        let direction = (across + Vec2::Y * local.z.max(0.0)).normalize_or(Vec2::Y);
        let to_edge = (self.bounds.half_size() / direction.abs().max(Vec2::splat(f32::EPSILON))).min_element();
        Placement { middle: self.bounds.center() + direction * to_edge, direction, scale }
    }
}

/// `origin` is the place in the window of the layer that it goes in.
fn marker(placement: &Placement, face: Element, colour: Color, origin: Vec2) -> Element {
    let offset = placement.direction * TOKEN / 2.0;
    let tip = row().size(9.0, 9.0).fill(colour).edge(INK, 1.0, 0.0).at(TOKEN.x / 2.0 - 4.5, TOKEN.y / 2.0 - 4.5);
    let tip = tip.shifted(offset.x, offset.y).turned(placement.direction.to_angle().to_degrees() + 45.0);
    let middle = placement.middle - origin;
    let marker = row().size(TOKEN.x, TOKEN.y).at(-TOKEN.x / 2.0, -TOKEN.y / 2.0).with(tip).with(face);
    marker.shifted(middle.x, middle.y).scaled(placement.scale)
}

fn coin_face() -> Element {
    row().size(TOKEN.x, TOKEN.y).round(TOKEN.y / 2.0).fill(INK).edge(WHITE, 1.0, 0.0).centred().with(gem(SUN))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marker_stands_over_what_is_in_view_and_at_the_nearest_edge_for_the_rest() {
        let bounds = Rect::new(0.0, 0.0, 400.0, 200.0).inflate(-MARGIN);
        let lens = Lens { eye: Eye::default(), middle: bounds.center(), focal_length: 100.0, bounds };
        for (point, middle, direction) in [
            (DVec3::new(1.0, 0.0, -2.0), Vec2::new(250.0, 100.0 - REACH), Vec2::Y),
            (DVec3::new(-6.0, 0.0, -2.0), Vec2::new(MARGIN, 100.0), Vec2::NEG_X),
            (DVec3::new(0.0, 5.0, -2.0), Vec2::new(200.0, MARGIN), Vec2::NEG_Y),
            (DVec3::new(0.0, 0.0, 3.0), Vec2::new(200.0, 200.0 - MARGIN), Vec2::Y),
        ] {
            let placement = lens.place(point);
            assert!(placement.middle.abs_diff_eq(middle, 1e-3), "{point}: {placement:?}");
            assert!(placement.direction.abs_diff_eq(direction, 1e-3), "{point}: {placement:?}");
        }
    }
}
