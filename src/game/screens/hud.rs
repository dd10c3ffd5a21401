//! What is shown over a run.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use tiltway::replay::Marks;
use tiltway::sim::{Outcome, State};

use super::hints::{HintsRead, hint_block};
use super::loading::cover;
use super::touch_buttons::{buttons, run_buttons, top_right};
use crate::game::audio::HURRY_SECONDS;
use crate::game::input::{Action, Active, Controls, Device};
use crate::game::play::{BEAT, Countdown, Phase, Player, Players, Run, Seat, Session};
use crate::game::settings::Settings;
use crate::game::ui::*;

const GO_SECONDS: f64 = 0.5;
/// How much higher than a banner the last seconds are counted, so that the way ahead stays clear.
const HURRY_LIFT: f32 = 26.0;
const RACE_PAUSE_DROP: f32 = 56.0;
/// The timer's plate in the last seconds.
pub const ALARM: Color = Color::srgb_u8(0x8c, 0x10, 0x2a);
/// The speed that fills the meter, in m/s.
const TOP_SPEED: f32 = 30.0;

pub fn outcome_words(outcome: Outcome) -> (&'static str, Color) {
    match outcome {
        Outcome::Goal => ("Goal!", MINT),
        Outcome::Crushed => ("Crushed", GRAPE),
        Outcome::Timeout => ("Time up", TANGERINE),
        _ => ("Fall out", CORAL),
    }
}

/// How a run has ended, if it has.
pub fn ending_words(run: &Run) -> Option<(&'static str, Color)> {
    match run.state().passed_limit() {
        Some(_) => Some(("Stage too heavy", CORAL)),
        None => run.outcome().map(outcome_words),
    }
}

/// A badge for each mark that a run has.
pub fn mark_badges(marks: Marks) -> impl Iterator<Item = Element> {
    let practice = marks.practice.then(|| badge("Practice", GRAPE));
    let assisted = marks.assisted.then(|| badge("Assisted", SKY));
    let simulated = marks.simulated.then(|| badge("Simulated", SAND));
    [practice, assisted, simulated].into_iter().flatten()
}

pub fn speedometer(state: &State) -> Element {
    let speed = if state.ending().is_none() { state.velocity().length() as f32 } else { 0.0 };
    let figure =
        row().width(46.0).justify(JustifyContent::End).with(text(format!("{:.0}", speed * 3.6), HEADING, WHITE));
    let reading = row().gap(4.0).with(figure).with(text("km/h", SMALL, WHITE).shifted(0.0, 4.0));
    let colour = if speed > 0.6 * TOP_SPEED { TANGERINE } else { SKY };
    plate().with(column().pad(0.0, 2.0).with(reading).with(meter(speed / TOP_SPEED, colour)))
}

pub fn stick_dial(stick: Vec2) -> Element {
    let knob = row().size(14.0, 14.0).round(7.0).fill(SUN).shifted(stick.x * 14.0, -stick.y * 14.0);
    plate().size(47.0, 47.0).pad(0.0, 0.0).centred().with(row().size(4.0, 4.0).fill(SLATE).at(21.5, 21.5)).with(knob)
}

/// Reads the players of the session that is up.
#[derive(SystemParam)]
pub struct Hud<'w, 's> {
    players: Single<'w, 's, &'static Players, With<Active>>,
    runs: Query<'w, 's, (&'static Player, &'static Run)>,
    hints_read: Res<'w, HintsRead>,
    controls: Res<'w, Controls>,
    pub settings: Res<'w, Settings>,
}

impl Hud<'_, '_> {
    /// In the order of their seats.
    pub fn players(&self) -> impl Iterator<Item = (&Player, &Run)> {
        self.runs.iter_many(self.players.iter())
    }

    /// The run of a mode for one.
    pub fn run(&self) -> &Run {
        let (_, run) = self.players().next().expect("a session is spawned with its players");
        run
    }

    /// The display of every seat. `corner` gives what the mode shows at the top right of a seat.
    pub fn show(&self, session: &Session, menu: &Menu, corner: impl Fn(usize) -> Vec<Element>) -> Element {
        let pause = run_buttons(menu, &[]).filter(|_| !session.is_paused && !session.has_results).map(top_right);
        match session.phase {
            Phase::Preparing => return cover(&session.stage.name, menu).with_all(pause),
            // The pause menu then needs all the room.
            _ if session.is_paused && menu.layout.is_for_fingers => return layer(),
            Phase::FlyOver { .. } => return name_card(session, menu, &self.settings, None).with_all(pause),
            Phase::Countdown { .. } | Phase::Rolling | Phase::Frozen => {}
        }
        let count = self.players.len();
        let mut seats = layer();
        for (index, (player, run)) in self.players().enumerate() {
            let corner = column().gap(3.0).align(AlignItems::End).with_all(corner(index));
            let timer = timer(player, run);
            let dials = if count == 1 {
                self.lone_dials(session, menu, run, timer, corner)
            } else {
                racer_dials(session, index, run, timer, corner)
            };
            // The banner stands above the ball, so that it never hides it.
            let lift = if count > 2 { 10.0 } else { 70.0 };
            let hurry = || hurry_count(run, self.settings.comfort.reduced_motion).filter(|_| !session.is_paused);
            let banner = announcement(session, player, run).map(|banner| banner.shifted(0.0, -lift));
            let banner = banner.or_else(|| Some(hurry()?.shifted(0.0, -lift - HURRY_LIFT)));
            seats = seats.with(seat_area(Seat { index, count }).with(dials).with(layer().centred().with_all(banner)));
        }
        if count == 3 {
            let name = text(short(&session.stage.name, 30), BODY, WHITE);
            seats = seats.with(seat_area(Seat { index: 3, count }).fill(INK).centred().with(name));
        }
        // It stands below a racer's place.
        seats.with_all(pause.filter(|_| count > 1).map(|pause| pause.pad(8.0, RACE_PAUSE_DROP)))
    }

    fn lone_dials(&self, session: &Session, menu: &Menu, run: &Run, timer: Element, corner: Element) -> Element {
        let state = run.state();
        let is_narrow = menu.layout.is_narrow;
        let name = plate().with(text(short(&session.stage.name, if is_narrow { 18 } else { 26 }), SMALL, WHITE));
        let left = column().gap(3.0).align(AlignItems::Start).with(name).with_all(coins(run)).with_all(shut_goal(run));
        let left = left.with_all(mark_badges(run.marks()));
        let third = |side: Element| side.grow().node(|node| node.flex_basis = px(0));
        let buttons = lone_buttons(session, menu, run);
        let top = if is_narrow {
            let line = || row().align(AlignItems::Start).justify(JustifyContent::SpaceBetween).wrapping();
            column().gap(4.0).with(line().with(timer).with_all(buttons)).with(line().with_all([left, corner]))
        } else {
            let right = column().gap(4.0).align(AlignItems::End).with_all(buttons).with(corner);
            row().align(AlignItems::Start).with_all([third(left), timer, third(right)])
        };

        let is_unread = !self.hints_read.is_read(&session.stage) && state.ending().is_none() && !session.is_paused;
        let hint =
            row().grow().centred().with_all(hint_block(&session.stage, menu, &self.settings).filter(|_| is_unread));
        let is_mouse_steering = self.controls.steering == Device::Mouse && self.settings.stick.mouse;
        let is_phone_steering = self.controls.steering == Device::Touch && self.controls.is_phone_tilting;
        let dial = (is_mouse_steering || is_phone_steering).then(|| stick_dial(self.controls.tilt(None)));
        let dials = column().gap(3.0).align(AlignItems::Start).with_all(dial).with(speedometer(state));
        let room_for_minimap = row().size(100.0, if is_narrow { 100.0 } else { 0.0 });
        let bottom = if is_narrow {
            column().with(hint).with(row().align(AlignItems::End).with_all([dials, room_for_minimap]))
        } else {
            row().gap(8.0).align(AlignItems::End).with_all([dials, hint, room_for_minimap])
        };
        layer().pad(8.0, 8.0).with_all([top, space(), bottom])
    }
}

/// What is shown during the fly-over. A mode's `briefing` stands at the bottom, over the stage's hint.
pub fn name_card(session: &Session, menu: &Menu, settings: &Settings, briefing: Option<Element>) -> Element {
    let stage = &session.stage;
    let name = outlined(&short(&stage.name, 36), HEADING, SUN);
    // A narrow window has no room for the name beside the pause button.
    let margin = if menu.layout.is_narrow { 14.0 + FINGER } else { 14.0 };
    let mut middle = column().grow().gap(4.0).pad(0.0, margin).align(AlignItems::Center).with(name);
    if !stage.author.is_empty() {
        middle = middle.with(plate().with(text(format!("by {}", short(&stage.author, 40)), SMALL, WHITE)));
    }
    let middle = middle.with(space()).with_all(briefing).with_all(hint_block(stage, menu, settings));
    let skip = row().with(space()).with(plate().with(text(
        if menu.is_touched() { "A tap skips" } else { "Any key skips" },
        SMALL,
        WHITE,
    )));
    layer().pad(8.0, 6.0).with(middle).with_all((!session.is_paused).then_some(skip))
}

/// The buttons of a touchscreen. Those for practice come once the run is practice, and leave the way clear until then.
fn lone_buttons(session: &Session, menu: &Menu, run: &Run) -> Option<Element> {
    let actions: &[_] = if session.allows_practice { &[Action::Rewind, Action::Retry] } else { &[Action::Retry] };
    let practice = run.marks().practice.then(|| buttons(menu, &[Action::Slow, Action::Save, Action::Load]));
    Some(column().gap(4.0).align(AlignItems::End).with(run_buttons(menu, actions)?).with_all(practice))
}

fn racer_dials(session: &Session, seat: usize, run: &Run, timer: Element, corner: Element) -> Element {
    let left = column().gap(3.0).align(AlignItems::Start).with(timer).with(player_badge(seat)).with_all(shut_goal(run));
    let top = row().align(AlignItems::Start).wrapping().with_all([left, space(), corner]);
    let bottom = row().with_all((!session.has_results).then(|| speedometer(run.state())));
    layer().pad(5.0, 5.0).edge(INK, 1.5, 0.0).with_all([top, space(), bottom])
}

pub fn player_badge(seat: usize) -> Element {
    badge(&format!("Player {}", seat + 1), PLAYER_COLOURS[seat])
}

fn timer(player: &Player, run: &Run) -> Element {
    let state = run.state();
    let limit = state.time_limit(run.stage()).map(|limit| {
        let left = (limit - state.time()).max(0.0);
        let colour = if left <= HURRY_SECONDS { WHITE } else { SUN };
        let figure = text(format!("{:.0}", left.ceil()), SMALL, colour);
        let figure = row().node(|node| node.min_width = px(16)).justify(JustifyContent::End).with(figure);
        row().gap(5.0).with(meter((left / limit) as f32, colour).grow()).with(figure)
    });
    let time = format!("{:0>6}", clock(player.time(run)));
    let plate = if seconds_to_hurry(run).is_some() { plate().fill(ALARM) } else { plate() };
    plate.with(column().node(|node| node.min_width = px(82)).with(text(time, HEADING, WHITE)).with_all(limit))
}

/// The seconds that are left, once they are few.
fn seconds_to_hurry(run: &Run) -> Option<f64> {
    let left = run.state().time_limit(run.stage())? - run.state().time();
    (left <= HURRY_SECONDS && run.outcome().is_none()).then_some(left)
}

/// Counts the last seconds down. Each number springs in, unless motion is reduced.
fn hurry_count(run: &Run, reduced_motion: bool) -> Option<Element> {
    let left = seconds_to_hurry(run)?;
    let settling = if reduced_motion { 0.0 } else { (1.0 - 4.0 * (left.ceil() - left) as f32).max(0.0) };
    let words = format!("Hurry! {:.0}", left.ceil());
    Some(outlined(&words, HEADING, SUN).scaled(1.0 + 0.4 * settling * settling))
}

/// The score, out of that of all the stage's coins.
fn coins(run: &Run) -> Option<Element> {
    let score = run.state().score();
    let top_score = run.stage().top_score();
    let colour = if u64::from(score) >= top_score { MINT } else { SUN };
    let figures = [text(score.to_string(), BODY, WHITE), text(format!("of {top_score}"), SMALL, SAND)];
    (top_score > 0).then(|| plate().with(gem(colour)).with_all(figures))
}

/// The score, out of that which opens the next goal that is still shut.
fn shut_goal(run: &Run) -> Option<Element> {
    let score = run.state().score();
    let needed = run.stage().goal_scores().filter(|&needed| needed > score).min()?;
    let lock = row().size(12.0, 16.0).centred().with(padlock().scaled(0.6));
    Some(plate().with_all([lock, text("Goal", SMALL, WHITE), text(format!("{score}/{needed}"), BODY, SUN)]))
}

/// The countdown, "Go!", or how the run ended.
fn announcement(session: &Session, player: &Player, run: &Run) -> Option<Element> {
    if session.is_paused || player.is_done() {
        return None;
    }
    let ending = || ending_words(run).map(|(words, colour)| banner(words, colour, player.aftermath));
    countdown_banner(session).or_else(ending).or_else(|| go_banner(player.time(run)))
}

/// None unless the session is counting down.
pub fn countdown_banner(session: &Session) -> Option<Element> {
    let Phase::Countdown { countdown, seconds } = session.phase else { return None };
    let number = countdown.beats() - (seconds / BEAT) as u8;
    Some(match countdown {
        Countdown::Short => banner("Ready", WHITE, seconds),
        Countdown::Full => banner(&number.to_string(), WHITE, seconds % BEAT),
    })
}

/// None unless the clock has only just started.
pub fn go_banner(time: f64) -> Option<Element> {
    (time < GO_SECONDS).then(|| banner("Go!", SUN, time))
}

pub fn seat_area(seat: Seat) -> Element {
    let area = seat.area();
    layer().node(|node| {
        node.left = percent(100.0 * area.min.x);
        node.top = percent(100.0 * area.min.y);
        node.width = percent(100.0 * area.width());
        node.height = percent(100.0 * area.height());
    })
}
