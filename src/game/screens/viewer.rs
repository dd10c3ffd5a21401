//! The replay viewer.

mod flight;

use std::path::Path;

use bevy::prelude::*;
use tiltway::camera::Eye;
use tiltway::scene::TICK;

use super::loading::cover;
use super::play::{Trial, marks, speedometer, stick_dial};
use super::{Found, Loading, Screen, back_on_cancel, elapsed, open, scene};
use crate::game::audio::{RunAudio, Sounds};
use crate::game::input::{Action, Context, Controls, FLY, Hand, LOOK};
use crate::game::playtest::{self, Moment};
use crate::game::run::Reel;
use crate::game::ui::*;
use crate::game::view::{Ready, Seat};

const SPEEDS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
const USUAL_SPEED: usize = 3;
const SCRUB_SPEED: f64 = 5.0;

pub struct Viewer {
    found: Found,
    reel: Reel,
    is_playing: bool,
    speed: usize,
    free_eye: Option<Eye>,
    ear: RunAudio,
    has_moved: bool,
}

impl Viewer {
    pub fn new(found: Found) -> Self {
        let mut reel = Reel::new(found.stage.clone(), &found.replay);
        found.report.iter().for_each(|report| reel.seek(report.tick.into()));
        Self {
            is_playing: found.report.is_none(),
            found,
            reel,
            speed: USUAL_SPEED,
            free_eye: None,
            ear: RunAudio::default(),
            has_moved: false,
        }
    }

    pub fn load(world: &World, file: &Path) -> Loading {
        Found::load(world, file, Self::new)
    }

    fn obey(&mut self, world: &mut World, action: Action) {
        let tick = self.reel.tick() as f64;
        match action {
            Action::PlayOrStop => {
                self.is_playing ^= true;
                if self.reel.is_over() {
                    self.reel.seek(0.0);
                }
            }
            Action::StepBack | Action::StepOn => {
                self.is_playing = false;
                self.reel.seek(if action == Action::StepOn { tick + 1.0 } else { tick - 1.0 });
            }
            Action::Slower => self.speed = self.speed.saturating_sub(1),
            Action::Faster => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            Action::Camera => self.free_eye = self.free_eye.xor(Some(self.reel.playback.chase().eye(1.0))),
            Action::TakeOver => self.take_over(world),
            _ => {}
        }
    }

    fn take_over(&mut self, world: &mut World) {
        let refusal = if !self.reel.playback.is_exact() {
            "The stage or the physics has changed since this run, so it cannot be taken over."
        } else if self.reel.playback.state().ending().is_some() {
            "The run is over here. Go back a little to take over."
        } else {
            self.is_playing = false;
            return open(world, Trial::taking_over(self.found.clone(), self.reel.tick()));
        };
        world.resource_mut::<Notices>().tell(refusal);
    }

    fn wind(&mut self, world: &World, dragged: Option<f32>) {
        let (controls, seconds) = (world.resource::<Controls>(), elapsed(world));
        let scrub = f64::from(controls.is_held(Action::ScrubOn)) - f64::from(controls.is_held(Action::ScrubBack));
        if let Some(share) = dragged {
            self.reel.seek(f64::from(share) * self.reel.length() as f64);
        } else if scrub != 0.0 {
            self.reel.seek(self.reel.tick() as f64 + scrub * SCRUB_SPEED * seconds / TICK);
        } else if self.is_playing {
            self.reel.play(seconds * SPEEDS[self.speed]);
            (self.has_moved, self.is_playing) = (true, !self.reel.is_over());
        }
    }

    fn bar(&self, menu: &Menu) -> Element {
        let share = self.reel.tick() as f32 / self.reel.length().max(1) as f32;
        let track = row().grow().height(20.0).with(meter(share, SUN).height(8.0).grow()).target(Target::Track);
        let time = row().width(66.0).justify(JustifyContent::End);
        let time = time.with(text(clock(self.reel.playback.state().time()), BODY, WHITE));
        let speed = row().width(42.0).with(text(format!("{}×", SPEEDS[self.speed]), BODY, SUN));
        let length = text(clock(self.found.replay.header.time), SMALL, WHITE);
        let keys = [
            (Action::PlayOrStop, if self.is_playing { "Pause" } else { "Play" }),
            (Action::StepBack, "−1 tick"),
            (Action::StepOn, "+1"),
            (Action::Slower, "Slower"),
            (Action::Faster, "Faster"),
            (Action::Camera, "Camera"),
            (Action::TakeOver, "Take over"),
        ];
        let keys = row()
            .gap(2.0)
            .centred()
            .node(|node| node.flex_wrap = FlexWrap::Wrap)
            .with_all(keys.map(|(action, label)| menu.prompt(action, label)));
        let scrub = [Action::ScrubBack, Action::ScrubOn].map(|action| keycap(&menu.names.of(action)));
        column().gap(3.0).with(plate().gap(8.0).with_all([speed, time, track, length]).with_all(scrub)).with(keys)
    }

    fn heading(&self, menu: &Menu) -> Element {
        let header = &self.found.replay.header;
        let old = (!self.reel.playback.is_exact()).then(|| badge("From an earlier version", TANGERINE));
        let name = plate().with(text(format!("Replay · {}", short(&header.stage_name, 26)), SMALL, WHITE));
        let name = row().gap(4.0).with(name).with_all(marks(header.marks)).with_all(old);
        name.with(space()).with(menu.prompt(Action::Cancel, "Back"))
    }

    fn dials(&self, menu: &Menu) -> Element {
        let keys = |cross| menu.names.cross(cross, 0).unwrap_or_default();
        let help = self.free_eye.map(|_| match menu.names.hand {
            Hand::Pad { .. } => "Fly with one stick, and look with the other".into(),
            _ => format!("Fly with {}. Look with {}, or drag", keys(FLY), keys(LOOK)),
        });
        let help = row().grow().centred().with_all(help.map(|help| plate().with(text(help, SMALL, WHITE))));
        let stick = stick_dial(self.reel.playback.input().stick().as_vec2());
        row().align(AlignItems::End).with_all([speedometer(self.reel.playback.state()), help, stick])
    }
}

impl Screen for Viewer {
    fn context(&self) -> Context {
        Context::Viewer
    }

    fn frame(&mut self, world: &mut World, menu: &mut Menu) -> Element {
        back_on_cancel(world, menu);
        if !world.resource::<Ready>().0 && self.reel.tick() == 0 {
            return cover(&self.found.stage.name, menu);
        }
        menu.action.into_iter().for_each(|action| self.obey(world, action));
        self.wind(world, menu.dragged);
        if let Some(eye) = &mut self.free_eye {
            flight::fly(eye, world, elapsed(world) as f32, menu.dragged.is_none());
        }
        let top = layer().pad(8.0, 6.0).gap(3.0).with(self.heading(menu));
        let top = top.with_all(self.found.report.as_deref().map(playtest::caption));
        top.with_all([space(), self.dials(menu), self.bar(menu)])
    }

    fn scene(&mut self, world: &mut World) -> bool {
        let (mut shot, mut sounds) = (self.reel.shot(), world.resource_mut::<Sounds>());
        sounds.play_music_of(shot.stage);
        if std::mem::take(&mut self.has_moved) || shot.jumped {
            self.ear.listen(&shot, &mut sounds);
        }
        shot.eye = self.free_eye.unwrap_or(shot.eye);
        scene::draw(world, Seat::ALONE, shot, Vec::new());
        true
    }

    fn moment(&mut self) -> Option<Moment> {
        let replay = self.found.replay.clone();
        Some(Moment { tick: replay.header.ticks.min(self.reel.tick() as u32), replay })
    }

    fn interrupt(&mut self) {
        self.is_playing = false;
    }
}
