//! What is shown over a run.

use bevy::prelude::*;
use tiltway::replay::Marks;
use tiltway::sim::{Outcome, State};

use super::session::{BEAT, Phase, Player, Session};
use crate::game::audio::HURRY_SECONDS;
use crate::game::input::{Controls, Device};
use crate::game::screens::loading::cover;
use crate::game::settings::Settings;
use crate::game::ui::*;
use crate::game::view::Seat;

const HINT_SECONDS: f64 = 6.0;
const GO_SECONDS: f64 = 0.5;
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

pub fn marks(marks: Marks) -> impl Iterator<Item = Element> {
    let all =
        [(marks.practice, "Practice", GRAPE), (marks.assisted, "Assisted", SKY), (marks.simulated, "Simulated", SAND)];
    all.into_iter().filter(|(is, ..)| *is).map(|(_, word, colour)| badge(word, colour))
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

impl Session {
    /// The display of every seat. `corner` gives what the mode shows at a seat's top right.
    pub fn hud(&self, world: &World, menu: &Menu, corner: impl Fn(usize) -> Vec<Element>) -> Element {
        if let Phase::Preparing(_) = self.phase {
            return cover(&self.stage.name, menu);
        }
        if let Phase::FlyOver(_) = self.phase {
            return self.name_card(world, menu);
        }
        let count = self.players.len();
        let seats = self.players.iter().enumerate().map(|(index, player)| {
            let corner = column().gap(3.0).align(AlignItems::End).with_all(corner(index));
            let shown = if count == 1 { self.alone(world, menu, player, corner) } else { self.racing(index, corner) };
            seat(Seat { index, count }).with(shown).with(layer().centred().with_all(self.banner(player)))
        });
        let spare = (count == 3).then(|| seat(Seat { index: 3, count }).fill(INK).centred());
        layer().with_all(seats).with_all(spare.map(|spare| spare.with(text(short(&self.stage.name, 30), BODY, WHITE))))
    }

    fn alone(&self, world: &World, menu: &Menu, player: &Player, corner: Element) -> Element {
        let (state, controls) = (player.run.state(), world.resource::<Controls>());
        let name = plate().with(text(short(&self.stage.name, 26), SMALL, WHITE));
        let score = (state.score() > 0).then(|| plate().with(gem()).with(text(state.score().to_string(), BODY, WHITE)));
        let left =
            column().gap(3.0).align(AlignItems::Start).with(name).with_all(score).with_all(marks(player.run.marks()));
        let third = |side: Element| side.grow().node(|node| node.flex_basis = px(0));
        let top = row().align(AlignItems::Start).with_all([third(left), self.timer(player), third(corner)]);
        let is_early = state.time() < HINT_SECONDS && state.ending().is_none() && !self.is_paused;
        let hint = row().grow().centred().with_all(self.hint(world, menu).filter(|_| is_early));
        let dial = (controls.steering == Device::Mouse && world.resource::<Settings>().stick.mouse)
            .then(|| stick_dial(controls.tilt(None)));
        let dial = row().width(100.0).justify(JustifyContent::End).with_all(dial);
        let bottom = row().gap(8.0).align(AlignItems::End).with_all([speedometer(state), hint, dial]);
        layer().pad(8.0, 8.0).with_all([top, space(), bottom])
    }

    fn racing(&self, index: usize, corner: Element) -> Element {
        let player = &self.players[index];
        let name = badge(&format!("Player {}", index + 1), PLAYERS[index]);
        let left = column().gap(3.0).align(AlignItems::Start).with(self.timer(player)).with(name);
        let top = row().align(AlignItems::Start).with_all([left, space(), corner]);
        let bottom = row().with(speedometer(player.run.state()));
        layer().pad(5.0, 5.0).edge(INK, 1.5, 0.0).with_all([top, space(), bottom])
    }

    fn timer(&self, player: &Player) -> Element {
        let state = player.run.state();
        let limit = state.time_limit(&self.stage).map(|limit| {
            let left = (limit - state.time()).max(0.0);
            let colour = if left < HURRY_SECONDS { CORAL } else { SUN };
            let figure = text(format!("{:.0}", left.ceil()), SMALL, colour);
            let figure = row().node(|node| node.min_width = px(16)).justify(JustifyContent::End).with(figure);
            row().gap(5.0).with(meter((left / limit) as f32, colour).grow()).with(figure)
        });
        let time = format!("{:0>6}", clock(player.time()));
        plate().with(column().node(|node| node.min_width = px(82)).with(text(time, HEADING, WHITE)).with_all(limit))
    }

    fn banner(&self, player: &Player) -> Option<Element> {
        let state = player.run.state();
        let (words, colour, age) = match (self.phase, state.ending()) {
            _ if self.is_paused || player.is_done() => return None,
            (Phase::Countdown { beats: 1, passed }, _) => ("Ready".into(), WHITE, passed),
            (Phase::Countdown { beats, passed }, _) => {
                ((beats - (passed / BEAT) as u8).to_string(), WHITE, passed % BEAT)
            }
            (_, Some(ending)) => {
                let (words, colour) = outcome_words(ending.outcome);
                (words.into(), colour, player.aftermath)
            }
            _ if player.time() < GO_SECONDS => ("Go!".into(), SUN, player.time()),
            _ => return None,
        };
        // It stands above the ball, so that it never hides it.
        Some(banner(&words, colour, age).shifted(0.0, if self.players.len() > 2 { -10.0 } else { -70.0 }))
    }

    fn name_card(&self, world: &World, menu: &Menu) -> Element {
        let author = &self.stage.author;
        let author =
            (!author.is_empty()).then(|| plate().with(text(format!("by {}", short(author, 40)), SMALL, WHITE)));
        let skip = row().with(space()).with(plate().with(text("Any key skips", SMALL, WHITE)));
        let middle = column().grow().gap(4.0).pad(0.0, 14.0).align(AlignItems::Center);
        let middle = middle.with(outlined(&short(&self.stage.name, 36), HEADING, SUN)).with_all(author).with(space());
        layer().pad(8.0, 6.0).with(middle.with_all(self.hint(world, menu))).with(skip)
    }

    fn hint(&self, world: &World, menu: &Menu) -> Option<Element> {
        let hint = Some(&self.stage.hint).filter(|hint| !hint.is_empty() && world.resource::<Settings>().hints)?;
        let words = paragraph(menu.names.hint(&short(hint, 200)), SMALL, INK, Justify::Center);
        Some(block(CREAM).widest(400.0).pad(10.0, 4.0).with(words))
    }
}

fn seat(seat: Seat) -> Element {
    let area = seat.area();
    layer().node(|node| {
        (node.left, node.top) = (percent(100.0 * area.min.x), percent(100.0 * area.min.y));
        (node.width, node.height) = (percent(100.0 * area.width()), percent(100.0 * area.height()));
    })
}

fn gem() -> Element {
    row().size(10.0, 10.0).round(2.0).fill(SUN).turned(45.0)
}
