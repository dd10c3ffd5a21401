//! Dust: a ring of it on landing, and a wake where the ball is steered hard. It has the colour of the floor.

use std::f32::consts::TAU;
use std::sync::Arc;

use bevy::prelude::*;
use tiltway::math::Random;
use tiltway::sim::EventKind;

use super::ball::BALL_RADIUS;
use super::component::View;
use super::wisps::Wisps;

/// In m/s: the least blow that raises dust, and the one that raises the most.
const SOFTEST_IMPACT: f32 = 4.5;
const HARDEST_IMPACT: f32 = 20.0;
/// The ball skids when it is faster than this, in m/s, and leans this far across or against its way.
const SKIDDING_SPEED: f32 = 7.0;
const SKIDDING_LEAN: f32 = 0.3;
const MOST_PUFFS: usize = 48;
/// How far dust is from its floor's colour towards white, so that it shows against that floor.
const PALENESS: f32 = 0.6;
const OPACITY: f32 = 0.8;
/// A puff is born with this fraction of its full size.
const FIRST_SIZE: f32 = 0.3;
/// How quickly a puff's spreading slows, and its drift after the ball, per second.
const SPREAD_DRAG: f32 = 5.0;
const DRIFT_DRAG: f32 = 0.9;

pub struct Dust {
    puffs: Vec<Puff>,
    random: Random,
    /// For each object.
    floor_colours: Arc<[Srgba]>,
    /// The fraction of a puff that a skid carries over to the next frame.
    skid_remainder: f32,
}

/// How much dust a quality can afford.
#[derive(Clone, Copy)]
pub struct DustBudget {
    pub puffs_a_landing: u32,
    /// Puffs a second.
    pub skid_rate: f32,
}

#[derive(Clone, Copy, Default)]
struct Puff {
    /// Of its underside.
    position: Vec3,
    /// Away from the floor.
    up: Vec3,
    /// In m/s: outwards from where it was raised, and along with the ball.
    spread: Vec3,
    drift: Vec3,
    colour: Srgba,
    full_radius: f32,
    shape: f32,
    /// From 0 to 1.
    age: f32,
    lifetime: f32,
}

impl Puff {
    fn radius(&self) -> f32 {
        let left = 1.0 - self.age;
        self.full_radius * FIRST_SIZE.lerp(1.0, 1.0 - left * left * left)
    }

    fn opacity(&self) -> f32 {
        OPACITY * (1.0 - self.age) * (1.0 - self.age * self.age).sqrt()
    }
}

impl Dust {
    pub fn new(floor_colours: Arc<[Srgba]>) -> Self {
        Self { puffs: Vec::new(), random: Random::new(2), floor_colours, skid_remainder: 0.0 }
    }

    pub fn clear(&mut self) {
        self.puffs.clear();
    }

    pub fn drift(&mut self, seconds: f32) {
        for puff in &mut self.puffs {
            puff.age += seconds / puff.lifetime;
            puff.position += (puff.spread + puff.drift + puff.up * 0.3) * seconds;
            puff.spread *= (-SPREAD_DRAG * seconds).exp();
            puff.drift *= (-DRIFT_DRAG * seconds).exp();
        }
        self.puffs.retain(|puff| puff.age < 1.0);
    }

    pub fn raise(&mut self, view: &View, seconds: f32, budget: DustBudget) {
        let velocity = view.state.velocity().as_vec3();
        for event in &view.events {
            let position = event.position.as_vec3();
            match event.kind {
                EventKind::Impact { speed } if speed as f32 > SOFTEST_IMPACT => {
                    let force = ((speed as f32 - SOFTEST_IMPACT) / (HARDEST_IMPACT - SOFTEST_IMPACT)).min(1.0);
                    let up = impact_normal(view, event.object, position);
                    let drift = velocity.reject_from_normalized(up) * 0.85;
                    // The ball has rolled on since the blow, and its dust with it.
                    let rolled = (view.state.position().as_vec3() - position).reject_from_normalized(up);
                    let colour = self.colour_of(event.object);
                    let full_radius = 0.4 + 0.35 * force;
                    let puff = Puff { position: position + rolled, up, drift, colour, full_radius, ..default() };
                    self.ring(puff, budget.puffs_a_landing, 4.0 + 4.0 * force);
                }
                EventKind::Show | EventKind::Hide => {
                    let up = -view.state.down().as_vec3();
                    let puff = Puff { position, up, colour: Srgba::WHITE, full_radius: 0.9, ..default() };
                    self.ring(puff, budget.puffs_a_landing / 2, 6.0);
                }
                _ => {}
            }
        }
        self.skid(view, seconds * budget.skid_rate);
    }

    pub fn paint(&self, wisps: &mut Wisps) {
        for puff in &self.puffs {
            let centre = puff.position + puff.up * 0.7 * puff.radius();
            let colour = puff.colour.with_alpha(puff.opacity());
            wisps.puff(centre, puff.radius(), colour, puff.up, puff.shape + 2.0 * puff.age);
        }
    }

    /// Raises `count` puffs, which may be a fraction, if the ball is skidding.
    fn skid(&mut self, view: &View, count: f32) {
        if count <= 0.0 {
            return;
        }
        let Some(contact) = view.state.contact() else { return };
        let (way, speed) = (view.state.velocity() - contact.surface_velocity).as_vec3().normalize_and_length();
        let lean = view.state.lean().as_vec3();
        let unhelpful_lean = lean - way * lean.dot(way).max(0.0);
        if speed < SKIDDING_SPEED || unhelpful_lean.length() < SKIDDING_LEAN || view.state.ending().is_some() {
            return;
        }
        let count = self.skid_remainder + count;
        self.skid_remainder = count.fract();
        let up = contact.normal.as_vec3();
        let position = view.state.position_at(view.fraction).as_vec3() - up * BALL_RADIUS;
        let drift = view.state.velocity().as_vec3() - way * 1.5;
        let spread = -unhelpful_lean.normalize().reject_from_normalized(up) * 4.5;
        let colour = self.colour_of(contact.object);
        for _ in 0..count as u32 {
            self.add(Puff { position, up, spread, drift, colour, full_radius: 0.32, ..default() });
        }
    }

    /// Copies of a puff, which spread over its floor at about `speed`.
    fn ring(&mut self, puff: Puff, count: u32, speed: f32) {
        let first = self.random.between(0.0, 1.0) as f32;
        for index in 0..count {
            let turn = Quat::from_axis_angle(puff.up, (first + index as f32 / count as f32) * TAU);
            let outwards = turn * puff.up.any_orthonormal_vector();
            self.add(Puff { position: puff.position + outwards * 0.3, spread: outwards * speed, ..puff });
        }
    }

    /// Makes it a little unlike the others.
    fn add(&mut self, puff: Puff) {
        if self.puffs.len() >= MOST_PUFFS {
            return;
        }
        let mut between = |low, high| self.random.between(low, high) as f32;
        let varied = Puff {
            spread: puff.spread * between(0.6, 1.2),
            full_radius: puff.full_radius * between(0.75, 1.25),
            shape: between(0.0, 6.0),
            lifetime: between(0.5, 0.8),
            ..puff
        };
        self.puffs.push(varied);
    }

    fn colour_of(&self, object: usize) -> Srgba {
        self.floor_colours[object].mix(&Srgba::WHITE, PALENESS)
    }
}

/// Away from what the ball struck at `position`.
fn impact_normal(view: &View, object: usize, position: Vec3) -> Vec3 {
    if let Some(contact) = view.state.contact().filter(|contact| contact.object == object) {
        return contact.normal.as_vec3();
    }
    // The ball has moved on in the frame, mostly along the surface.
    let up = -view.state.down().as_vec3();
    let way = view.state.velocity().as_vec3().reject_from_normalized(up).normalize_or_zero();
    let to_ball = view.state.position().as_vec3() - position;
    (to_ball - way * to_ball.dot(way)).normalize_or(up)
}

#[cfg(test)]
mod tests {
    use tiltway::sim::{Input, step};

    use super::super::floor_colour::floor_colour;
    use super::super::tests::view_of;
    use super::*;

    #[test]
    fn a_landing_raises_dust_of_the_floors_colour_which_grows_and_fades() {
        let mut view = view_of("[[object]]\nposition = [0, -3, 0]\nshape.box = [9, 1, 9]\nlook.colour = '#ff0000'");
        let mut dust = Dust::new([floor_colour(&view.stage, 0, &[], None)].into());
        for _ in 0..120 {
            step(&view.stage, &mut view.state, Input::default());
            view.events = view.state.events().to_vec();
            dust.raise(&view, 0.0, DustBudget { puffs_a_landing: 8, skid_rate: 0.0 });
            if !dust.puffs.is_empty() {
                break;
            }
        }
        assert_eq!(dust.puffs.len(), 8);
        let young = dust.puffs[0];
        assert!(young.colour.red > 0.99 && young.colour.green < 0.7);
        dust.drift(0.4);
        let old = dust.puffs[0];
        assert!(old.radius() > 2.0 * young.radius());
        assert!(old.opacity() < 0.5 * young.opacity());
        dust.drift(0.5);
        assert!(dust.puffs.is_empty());
    }
}
