//! The question is put in the background, since an X server may be slow to answer.

use bevy::prelude::*;

#[cfg(windows)]
use super::windows::typed_by_scancode;
#[cfg(target_os = "linux")]
use super::x11::typed_by_scancode;
use crate::game::platform::task::Task;

#[derive(Default)]
pub struct LayoutQuery(Option<Task<Vec<(KeyCode, char)>>>);

impl LayoutQuery {
    pub fn ask(&mut self) {
        self.0 = Some(Task::spawn(read_layout));
    }

    pub fn take_answer(&mut self) -> Option<Vec<(KeyCode, char)>> {
        Task::take_result(&mut self.0)?.ok()
    }
}

#[cfg(any(windows, target_os = "linux"))]
fn read_layout() -> Vec<(KeyCode, char)> {
    use bevy::winit::converters::convert_physical_key_code;
    use winit::keyboard::PhysicalKey;
    use winit::platform::scancode::PhysicalKeyExtScancode;

    let key_of = |scancode| convert_physical_key_code(PhysicalKey::from_scancode(scancode));
    typed_by_scancode().into_iter().map(|(scancode, typed)| (key_of(scancode), typed)).collect()
}

#[cfg(not(any(windows, target_os = "linux")))]
fn read_layout() -> Vec<(KeyCode, char)> {
    Vec::new()
}
