//! The sign over each target that gives its score. It faces the eye, since a glider sees the floor nearly edge on.

use std::cmp::Reverse;

use bevy::math::DVec3;
use bevy::prelude::*;
use tiltway::mechanics::Target;
use tiltway::sim::{Layout, State};
use tiltway::stage::Stage;

use super::batch::Batches;
use super::colour::dimmed;
use super::component::View;
use super::followers::Followers;
use super::markings::target_colour;
use super::material::Role;
use super::numerals::{Pen, half_width_of, paint_number, paint_stroke};
use super::picture::Picture;
use super::placed::bounds_of;
use super::spawner::{DrawTarget, MeshSpawner, Placements};

const MOST_SIGNS: usize = 64;
/// The height of the numerals: as a fraction of their distance, and at the least in metres.
const APPARENT_HEIGHT: f32 = 0.03;
const LEAST_HEIGHT: f32 = 0.45;
/// These are in heights of the numerals: from a target up to its sign's middle, and from there to the plate's edge.
const LIFT: f32 = 1.7;
const PLATE_RADIUS: f32 = 0.9;
/// The points that are tried along each line from a target's middle to its rim.
const SAMPLES: u32 = 24;

/// From the highest score, which is the one that is kept where two would overlap.
#[derive(Component)]
pub struct ScoreSigns(Vec<Sign>);

struct Sign {
    entity: Entity,
    object: usize,
    score: u32,
    /// The point of the target that it stands over, in the object's frame.
    foot: DVec3,
}

impl ScoreSigns {
    pub fn spawn(spawner: &mut MeshSpawner, target: &mut DrawTarget, stage: &Stage) -> Self {
        let seen = stage.objects.iter().enumerate().filter(|(_, object)| !object.is_invisible());
        let mut scores: Vec<_> =
            seen.filter_map(|(index, object)| Some((index, object.mechanic::<Target>()?.score))).collect();
        if scores.is_empty() {
            return Self(Vec::new());
        }
        scores.sort_by_key(|&(_, score)| Reverse(score));
        let state = State::new(stage);
        let mut layout = Layout::new(stage);
        let mut signs = Vec::new();
        for (object, score) in scores.into_iter().take(MOST_SIGNS) {
            let meshes = spawner.meshes(|batches| paint_sign(batches, score));
            let entity = spawner.spawn(target, &meshes, default());
            signs.push(Sign { entity, object, score, foot: open_spot(stage, &state, &mut layout, object) });
        }
        Self(signs)
    }
}

/// A point of an object's top that nothing covers, in its own frame: its middle or, for a ring, halfway across that.
fn open_spot(stage: &Stage, state: &State, layout: &mut Layout, object: usize) -> DVec3 {
    let Some(shape) = &stage.objects[object].shape else { return DVec3::ZERO };
    let place = layout.frame(stage, state, object, 1.0).place;
    let bounds = bounds_of(shape).transformed(&place);
    let top = bounds.centre().with_y(bounds.max.y);
    let mut open_point = |point: DVec3| {
        let hit = layout.cast_ray(stage, state, point + DVec3::Y * 2.0, DVec3::NEG_Y * (bounds.size().y + 2.0))?;
        (hit.object == object).then_some(hit.point)
    };
    let spot = open_point(top).or_else(|| {
        // The signs of rings round one middle stand in a row across the way that the start faces.
        let across = (Quat::from_rotation_y((stage.start.yaw as f32).to_radians()) * Vec3::X).as_dvec3();
        [across, -across, across.cross(DVec3::Y), DVec3::Y.cross(across)].into_iter().find_map(|direction| {
            let step = direction * bounds.size().with_y(0.0).length() / 2.0 / f64::from(SAMPLES);
            let open: Vec<_> = (1..=SAMPLES).filter_map(|count| open_point(top + step * f64::from(count))).collect();
            open.get(open.len() / 2).copied()
        })
    });
    place.inverse().transform_point3(spot.unwrap_or(top))
}

/// White numerals on a plate of the target's colour, with a white rim and a stalk.
fn paint_sign(batches: &mut Batches, score: u32) {
    batches.fades = true;
    batches.role = Role::Runner;
    let reach = Vec2::X * (half_width_of(score) - 0.4).max(0.0);
    let white = |half_width, depth| Pen { colour: Srgba::WHITE, half_width, depth };
    let plate = Pen { colour: dimmed(target_colour(score), 0.8), half_width: PLATE_RADIUS - 0.1, depth: 0.03 };
    paint_stroke(batches, &[Vec2::ZERO, Vec2::NEG_Y * LIFT], &white(0.06, 0.0));
    paint_stroke(batches, &[-reach, reach], &white(PLATE_RADIUS, 0.0));
    paint_stroke(batches, &[-reach, reach], &plate);
    paint_number(batches, score, &white(0.105, 0.06));
}

/// Where a sign is in the picture, on a plane at a distance of 1 or, with no perspective, in metres.
fn cover(sign: &Transform, score: u32, eye: &Transform, has_perspective: bool) -> Rect {
    let seen = eye.rotation.inverse() * (sign.translation - eye.translation);
    let depth = if has_perspective { (-seen.z).max(f32::EPSILON) } else { 1.0 };
    let half_size = Vec2::new(half_width_of(score) + 0.4, PLATE_RADIUS) * sign.scale.x;
    Rect::from_center_half_size(seen.xy() / depth, half_size / depth)
}

impl Sign {
    fn place(&self, view: &View, layout: &mut Layout, eye: &Transform) -> Transform {
        let frame = layout.frame(&view.stage, &view.state, self.object, view.fraction);
        let foot = frame.place.transform_point3(self.foot).as_vec3();
        let distance = view.orthographic_height.unwrap_or_else(|| foot.distance(eye.translation));
        let height = (distance * APPARENT_HEIGHT).max(LEAST_HEIGHT);
        // Seen from above it would lie in the floor, so it also stands out towards the eye.
        let translation = foot + (eye.up() * LIFT + eye.back() * 0.3) * height;
        Transform { translation, rotation: eye.rotation, scale: Vec3::splat(height) }
    }
}

pub fn place_score_signs(
    mut pictures: Query<(&Picture, &Transform, &ScoreSigns, &mut Followers)>,
    mut placements: Placements,
) {
    for (Picture { view, .. }, eye, signs, mut followers) in &mut pictures {
        let mut covered: Vec<Rect> = Vec::new();
        for sign in &signs.0 {
            let place = sign.place(view, &mut followers.layout, eye);
            let own = cover(&place, sign.score, eye, view.orthographic_height.is_none());
            let is_ahead = (place.translation - eye.translation).dot(*eye.forward()) > 0.0;
            let is_clear = covered.iter().all(|other| other.intersect(own).is_empty());
            let is_drawn = is_ahead && is_clear && view.state.is_shown(&view.stage, sign.object);
            if is_drawn {
                covered.push(own);
            }
            placements.put(sign.entity, is_drawn.then_some(place));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::view_of;
    use super::*;

    #[test]
    fn a_sign_stands_on_the_part_of_its_target_that_is_not_covered() {
        let view = view_of(
            "object = [
                { position = [0, -9, -40], shape.cylinder = { radius = 10, height = 1 }, target.score = 10 },
                { position = [0, -8.9, -40], shape.cylinder = { radius = 4, height = 1 }, target.score = 50 },
            ]",
        );
        let mut layout = Layout::new(&view.stage);
        let [outer, inner] = [0, 1].map(|object| open_spot(&view.stage, &view.state, &mut layout, object));
        assert!(inner.abs_diff_eq(DVec3::Y * 0.5, 1e-6), "{inner}");
        assert!(outer.abs_diff_eq(DVec3::new(7.0, 0.5, 0.0), 0.6), "{outer}");
    }
}
