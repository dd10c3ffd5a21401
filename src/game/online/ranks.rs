//! What has come of the runs that were sent since the game started.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::online::api::{Class, Receipt};

/// By the fingerprint of a stage or a course, and a class.
#[derive(Resource, Default)]
pub struct Ranks(BTreeMap<(u64, Class), RunStatus>);

pub enum RunStatus {
    /// The run waits to be sent, or is on its way.
    Awaited,
    Ranked(Box<Receipt>),
    /// The server does not have the stage.
    NoBoard,
    Refused(String),
}

impl Ranks {
    pub fn get(&self, fingerprint: u64, class: Class) -> Option<&RunStatus> {
        self.0.get(&(fingerprint, class))
    }

    pub(super) fn set(&mut self, fingerprint: u64, class: Class, rank: RunStatus) {
        self.0.insert((fingerprint, class), rank);
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }
}
