//! What a report would say if it were written now. It is kept outside the world, where a panic cannot take it.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use tiltway::playtest::Report;
use tiltway::replay::Replay;

use crate::game::screens;
use crate::game::settings::Settings;
use crate::game::view::Quality;
use crate::shipped::BUILD;

/// A run, and the tick of it that is on the screen.
#[derive(Clone)]
pub struct Moment {
    pub replay: Arc<Replay>,
    pub tick: u32,
}

impl Moment {
    pub fn at_end_of(replay: Replay) -> Self {
        Self { tick: replay.header.ticks, replay: Arc::new(replay) }
    }
}

#[derive(Resource, Clone, Default)]
pub struct Evidence(Arc<Mutex<Facts>>);

#[derive(Clone, Default)]
struct Facts {
    moment: Option<Moment>,
    settings: Option<Settings>,
    adapter: String,
}

impl Evidence {
    pub fn report(&self) -> Report {
        let Facts { moment, settings, adapter } = self.0.lock().map(|facts| facts.clone()).unwrap_or_default();
        let mut report = Report::new(BUILD, moment.as_ref().map(|moment| Replay::clone(&moment.replay)));
        let details = &mut report.details;
        (details.tick, details.adapter) = (moment.map_or(0, |moment| moment.tick), adapter);
        details.tester = settings.as_ref().and_then(|settings| settings.playtest.tester().cloned());
        // The tester's id is left out, so that a report made with the log off cannot be tied to a log.
        let settings = settings.map(|settings| Settings { playtest: default(), ..settings });
        details.settings = serde_json::to_string(&settings).unwrap_or_default();
        report
    }
}

pub fn gather(world: &mut World) {
    // The quality in use may have come from the command line.
    let settings =
        Some(Settings { quality: Some(*world.resource::<Quality>()), ..world.resource::<Settings>().clone() });
    let adapter = world.get_resource::<RenderAdapterInfo>().map_or_else(String::new, |info| {
        format!("{} ({}, {} {})", info.name, info.backend, info.driver, info.driver_info)
    });
    let facts = Facts { moment: screens::moment(world), settings, adapter };
    if let Ok(mut kept) = world.resource::<Evidence>().0.lock() {
        *kept = facts;
    }
}

pub fn attach(picture: Image, report: &mut Report) {
    if let Ok(picture) = picture.try_into_dynamic() {
        report.set_screenshot(picture.width(), picture.height(), picture.into_rgb8().into_raw());
    }
}
