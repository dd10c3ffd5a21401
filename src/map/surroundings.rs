//! What lies round the ball at one moment, seen along its *down*.

#[cfg(test)]
mod tests;

use glam::Vec3;
use image::{Rgba, RgbaImage};

use super::heights::{Heights, Sample};
use crate::geometry::Mesh;
use crate::math::{Bounds, DAffine3, DMat3, DVec2, DVec3};
use crate::mechanics::{Pickup, Wormhole};
use crate::pausing::{pause, run_through};
use crate::physics::BALL_RADIUS;
use crate::sim::{Layout, State};
use crate::stage::{BodyKind, Shape, Stage};

/// Metres above or below the ball beyond which a triangle is left out.
const DEPTH: f64 = 100.0;
/// A triangle is a wall if the part of its normal along *up* is less than this.
const WALL: f64 = 0.3;
/// Metres of height over which a floor fades halfway to the colour of what is far above or below.
const FADE: f32 = 5.0;
const LEVEL: Vec3 = Vec3::new(226.0, 234.0, 246.0);
const BELOW: Vec3 = Vec3::new(52.0, 84.0, 160.0);
const ABOVE: Vec3 = Vec3::new(120.0, 124.0, 150.0);
const MOVING: Vec3 = Vec3::new(255.0, 160.0, 64.0);
const PICKUP: [u8; 4] = [255, 196, 0, 255];
const WORMHOLE: [u8; 4] = [169, 123, 255, 255];

/// A square picture of the hard bodies, pickups and wormholes round the ball. It is clear where there is no floor.
///
/// Floors at the ball's own height are palest, those below it are blue, and those that move are orange. A floor that
/// passes over the ball's own does not hide it.
#[derive(Clone, Debug)]
pub struct Surroundings {
    picture: RgbaImage,
    /// From the world to pixels right, pixels down, and metres above the ball's floor.
    projection: DAffine3,
    pixels_a_metre: f64,
}

impl Surroundings {
    /// `reach` is the metres from the ball to each edge. `side` is in pixels, and is clamped to between 16 and 4,096.
    pub fn of(stage: &Stage, state: &State, reach: f64, side: u32) -> Self {
        run_through(Self::of_pausing(stage, state, reach, side))
    }

    #[doc(hidden)]
    pub async fn of_pausing(stage: &Stage, state: &State, reach: f64, side: u32) -> Self {
        let side = side.clamp(16, 4096);
        let pixels_a_metre = f64::from(side) / (2.0 * reach);
        let projection = projection(state, pixels_a_metre, side);
        let mut drawn = Self { picture: RgbaImage::new(side, side), projection, pixels_a_metre };
        let mut layout = Layout::new(stage);
        let mut heights = Heights::new(side);
        let mut dots = Vec::new();
        for (index, object) in stage.objects.iter().enumerate() {
            if !state.is_shown(stage, index) || object.is_invisible() {
                continue;
            }
            pause().await;
            let place = layout.frame(stage, state, index, 1.0).place;
            match &object.shape {
                Some(Shape::Sphere(radius)) if object.body == BodyKind::Hard => {
                    let centre = projection.transform_point3(place.translation);
                    heights.dome(centre, radius * place.matrix3.x_axis.length(), pixels_a_metre, object.moves);
                }
                Some(shape) if object.body == BodyKind::Hard => {
                    if let Some(mesh) = shape.mesh() {
                        drawn.add_mesh(&mut heights, mesh, &place, object.moves).await;
                    }
                }
                _ => {}
            }
            if object.has::<Pickup>() && object.body != BodyKind::Hard {
                dots.push((place.translation, 0.015, PICKUP));
            } else if object.has::<Wormhole>() {
                dots.push((place.translation, 0.025, WORMHOLE));
            }
        }
        for (_, row) in drawn.picture.enumerate_rows_mut() {
            pause().await;
            for (x, y, pixel) in row {
                *pixel = heights.get(x, y).map_or(Rgba([0; 4]), colour);
            }
        }
        for (point, fraction, colour) in dots {
            drawn.add_dot(point, fraction * f64::from(side), colour);
        }
        drawn
    }

    pub fn picture(&self) -> &RgbaImage {
        &self.picture
    }

    pub fn pixels_a_metre(&self) -> f64 {
        self.pixels_a_metre
    }

    /// Where a point of the stage is, in pixels from the top left.
    pub fn project(&self, point: DVec3) -> DVec2 {
        self.projection.transform_point3(point).truncate()
    }

    async fn add_mesh(&self, heights: &mut Heights, mesh: &Mesh, place: &DAffine3, moves: bool) {
        let side = f64::from(self.picture.width());
        let in_picture = Bounds { min: DVec3::new(0.0, 0.0, -DEPTH), max: DVec3::new(side, side, DEPTH) };
        let to_picture = self.projection * *place;
        if !in_picture.meets(mesh.bounds().transformed(&to_picture)) {
            return;
        }
        mesh.prepare_queries().await;
        let up = self.projection.matrix3.row(2);
        mesh.placed_triangles(place, in_picture.transformed(&to_picture.inverse()), |_, triangle| {
            let corners = triangle.corners.map(|corner| self.projection.transform_point3(corner));
            // The ball rolls on either face of a triangle.
            let flatness = triangle.normal.dot(up).abs();
            heights.triangle(corners, Sample { height: 0.0, light: flatness as f32, moves });
            if flatness < WALL {
                heights.wall(corners, BALL_RADIUS, moves);
            }
        });
    }

    /// A disc with a dark edge, if all of it is in the picture. `radius` is in pixels.
    fn add_dot(&mut self, point: DVec3, radius: f64, colour: [u8; 4]) {
        let centre = self.project(point);
        let first = (centre - radius).floor();
        let last = (centre + radius).ceil();
        if first.min_element() < 1.0 || last.max_element() >= f64::from(self.picture.width()) {
            return;
        }
        for y in first.y as u32..last.y as u32 {
            for x in first.x as u32..last.x as u32 {
                let distance = centre.distance(DVec2::new(x.into(), y.into()) + 0.5) / radius;
                if distance < 1.0 {
                    self.picture.put_pixel(x, y, Rgba(if distance < 0.75 { colour } else { [29, 36, 79, 255] }));
                }
            }
        }
    }
}

/// The state's forward is the picture's top, and the ball is within a pixel of its middle.
fn projection(state: &State, pixels_a_metre: f64, side: u32) -> DAffine3 {
    let right = state.down().cross(state.forward());
    let axes = DMat3::from_cols(right * pixels_a_metre, -state.forward() * pixels_a_metre, -state.down()).transpose();
    let ball = axes * state.position();
    // Whole pixels keep still edges from crawling between one picture and the next.
    let corner = ball.truncate().round() - f64::from(side / 2);
    DAffine3::from_mat3_translation(axes, -corner.extend(ball.z - BALL_RADIUS))
}

fn colour(sample: Sample) -> Rgba<u8> {
    let near = if sample.moves { MOVING } else { LEVEL };
    let far = if sample.height < 0.0 { BELOW } else { ABOVE };
    let distance = sample.height.abs();
    let colour = near.lerp(far, distance / (distance + FADE)) * (0.45 + 0.55 * sample.light);
    Rgba([colour.x as u8, colour.y as u8, colour.z as u8, u8::MAX])
}
