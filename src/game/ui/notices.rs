//! Things that the player must be told, whatever screen is up.

use bevy::prelude::*;

use super::{Element, INK, SMALL, SUN, block, layer, paragraph, short};

const MOST_AT_ONCE: usize = 3;

/// Each with the seconds that it has left on show.
#[derive(Resource, Default)]
pub struct Notices(Vec<(String, f32)>);

impl Notices {
    pub fn tell(&mut self, notice: impl Into<String>) {
        let notice = short(&notice.into(), 300);
        if !self.0.iter().any(|(told, _)| *told == notice) {
            let reading_time = 2.0 + notice.len() as f32 / 15.0;
            self.0.push((notice, reading_time));
        }
    }

    pub fn show(&mut self, seconds: f32) -> Element {
        self.0.iter_mut().take(MOST_AT_ONCE).for_each(|(_, left)| *left -= seconds);
        self.0.retain(|(_, left)| *left > 0.0);
        let notices = self.0.iter().take(MOST_AT_ONCE).map(|(notice, _)| {
            block(SUN).widest(520.0).pad(10.0, 4.0).with(paragraph(notice, SMALL, INK, Justify::Center))
        });
        layer().pad(8.0, 34.0).gap(4.0).align(AlignItems::Center).justify(JustifyContent::End).with_all(notices)
    }
}
