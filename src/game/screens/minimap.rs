//! The minimap at the bottom right of each seat. It has a canvas of its own, since it follows this frame's camera.

mod ground;

use bevy::prelude::*;
use tiltway::map::Surroundings;
use tiltway::math::DVec3;

use super::hud::seat_area;
use crate::game::FrameSystems;
use crate::game::input::{Action, Active, Controls};
use crate::game::platform::FrameClock;
use crate::game::play::party::ViewOf;
use crate::game::play::{Phase, Player, RunFrame, Session, Shown};
use crate::game::settings::{MinimapZoom, Quality, Settings};
use crate::game::ui::*;
use ground::{Goal, Ground, GroundRequest};

/// Across the disc, for a lone player.
const DIAMETER: f32 = 84.0;
const RIM: f32 = 2.0;
const MARGIN: f32 = 8.0;
/// So that a stage of very many goals does not make as many nodes.
const MOST_GOALS: usize = 6;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Player, Ground>();
    app.register_required_components::<ViewOf, Ground>();
    app.world_mut().spawn(MinimapCanvas);
    app.add_systems(Update, change_zoom.in_set(FrameSystems::HandleInput));
    let is_played = any_match_filter::<(With<Session>, With<Shown>)>;
    app.add_systems(Update, (redraw_grounds.run_if(is_played), show).chain().in_set(FrameSystems::Follow));
}

/// It lies beneath the screen's own canvas.
#[derive(Component)]
#[require(Canvas, GlobalZIndex(-1))]
struct MinimapCanvas;

fn change_zoom(controls: Res<Controls>, mut settings: ResMut<Settings>) {
    if controls.action() == Some(Action::Minimap) {
        settings.minimap = match settings.minimap {
            MinimapZoom::Near => MinimapZoom::Far,
            MinimapZoom::Far => MinimapZoom::Off,
            MinimapZoom::Off => MinimapZoom::Near,
        };
    }
}

/// The metres from the ball to the rim.
fn reach(zoom: MinimapZoom) -> Option<f64> {
    match zoom {
        MinimapZoom::Off => None,
        MinimapZoom::Near => Some(20.0),
        MinimapZoom::Far => Some(50.0),
    }
}

fn diameter(seats: usize) -> f32 {
    if seats > 2 { 0.7 * DIAMETER } else { DIAMETER }
}

fn redraw_grounds(
    mut players: Query<(&RunFrame, &mut Ground), Changed<RunFrame>>,
    mut images: ResMut<Assets<Image>>,
    settings: Res<Settings>,
    quality: Res<Quality>,
    scale: Res<UiScale>,
    clock: FrameClock,
) {
    let Some(reach) = reach(settings.minimap) else { return };
    let interval = if *quality == Quality::Low { 1.0 / 8.0 } else { 1.0 / 30.0 };
    for (frame, mut ground) in &mut players {
        let request = GroundRequest { reach, diameter: diameter(frame.seat.count) * scale.0, interval };
        ground.follow(frame, request, clock.seconds(), &mut images);
    }
}

fn show(
    mut canvas: Single<&mut Canvas, With<MinimapCanvas>>,
    session: Query<&Session, With<Active>>,
    frames: Query<(&RunFrame, &Ground), Changed<RunFrame>>,
    settings: Res<Settings>,
    layout: Res<Layout>,
) {
    let mut seats = layer();
    if let Some(reach) = reach(settings.minimap)
        && let Ok(session) = session.single()
        && matches!(session.phase, Phase::Countdown { .. } | Phase::Rolling)
        && !session.is_paused
        && !session.has_results
    {
        for (frame, ground) in &frames {
            let corner = seat_area(frame.seat).pad(MARGIN, MARGIN).align(AlignItems::End).justify(JustifyContent::End);
            seats = seats.with(corner.with_all(disc(frame, ground, reach)));
        }
    }
    canvas.show(layout.fit(seats));
}

fn disc(frame: &RunFrame, ground: &Ground, reach: f64) -> Option<Element> {
    let drawn = ground.drawn()?;
    let outer = diameter(frame.seat.count);
    let radius = outer / 2.0 - RIM;
    let placing = Placing::new(&drawn.surroundings, frame, reach, radius);
    let part = Rect::from_center_half_size(placing.ball, Vec2::splat(placing.reach));
    let picture = part_of_image(drawn.image.clone(), part).size(2.0 * radius, 2.0 * radius).round(radius);
    let mut disc = row().size(outer, outer).round(outer / 2.0).fill(GLASS).edge(WHITE, RIM, 0.0);
    disc = disc.with(picture.turned(placing.turn.as_degrees()));

    let ball = frame.ball_position();
    let mut goals: Vec<_> = drawn.goals.iter().collect();
    goals.sort_by(|one, other| one.position.distance(ball).total_cmp(&other.position.distance(ball)));
    for goal in goals.into_iter().take(MOST_GOALS) {
        disc = disc.with(placing.marker(goal.position, 10.0, goal_colour(goal)).round(2.0).turned(45.0));
    }
    for ghost in &frame.ghosts {
        disc = disc.with(placing.marker(ghost.position, 7.0, ghost.tint));
    }
    let own = frame.party.as_ref().map_or(frame.seat.index, |party| party.own);
    let balls = frame.party.iter().flat_map(|party| party.balls.iter().enumerate());
    for (_, other) in balls.filter(|(player, ball)| *player != own && ball.is_in_play) {
        disc = disc.with(placing.marker(other.position, 7.0, other.colour));
    }
    Some(disc.with(placing.marker(ball, 8.0, PARTY_COLOURS[own])))
}

fn goal_colour(goal: &Goal) -> Color {
    if !goal.is_open {
        SAND
    } else if goal.skips_stages {
        GRAPE
    } else {
        MINT
    }
}

/// Where things go on the disc. The ball is in its middle, and the camera's right is its right.
struct Placing<'a> {
    surroundings: &'a Surroundings,
    /// In the picture's pixels, as is `reach`.
    ball: Vec2,
    reach: f32,
    turn: Rot2,
    radius: f32,
}

impl<'a> Placing<'a> {
    fn new(surroundings: &'a Surroundings, frame: &RunFrame, reach: f64, radius: f32) -> Self {
        let ball = surroundings.project(frame.ball_position());
        let right = surroundings.project(frame.ball_position() + frame.eye.rotation * DVec3::X) - ball;
        Self {
            surroundings,
            ball: ball.as_vec2(),
            reach: (reach * surroundings.pixels_a_metre()) as f32,
            turn: Rot2::radians(-right.as_vec2().to_angle()),
            radius,
        }
    }

    /// A dot for a point of the stage. One that is out of reach stays on the rim, and so shows the way.
    fn marker(&self, point: DVec3, size: f32, colour: Color) -> Element {
        let from_ball = (self.surroundings.project(point).as_vec2() - self.ball) / self.reach;
        let offset = (self.turn * from_ball).clamp_length_max(1.0) * self.radius;
        let middle = self.radius - size / 2.0;
        let dot = row().size(size, size).round(size / 2.0).fill(colour).edge(INK, 1.5, 0.0);
        dot.at(middle, middle).shifted(offset.x, offset.y)
    }
}
