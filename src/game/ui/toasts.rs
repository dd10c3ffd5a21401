//! Shows each [`Toast`] over whatever screen is up.

use bevy::prelude::*;

use super::canvas::Canvas;
use super::element::{layer, paragraph};
use super::layout::Layout;
use super::parts::block;
use super::theme::{SMALL, short};
use crate::game::palette::{INK, SUN};
use crate::game::platform::FrameClock;
use crate::game::platform::transfer::with_known_paths;
use crate::game::toast::Toast;

const MOST_AT_ONCE: usize = 3;
const LONGEST: usize = 300;
const SHORTEST_SECONDS: f64 = 2.0;
const LETTERS_READ_A_SECOND: f64 = 15.0;

/// The toasts that are on show, and those that wait for room.
#[derive(Resource, Default)]
pub(super) struct ToastQueue(Vec<QueuedToast>);

struct QueuedToast {
    text: String,
    seconds_left: f64,
}

#[derive(Component)]
#[require(Canvas, GlobalZIndex(1))]
pub(super) struct ToastCanvas;

pub(super) fn queue_toast(toast: On<Toast>, mut queue: ResMut<ToastQueue>) {
    let text = short(&with_known_paths(&toast.text), LONGEST);
    if queue.0.iter().all(|queued| queued.text != text) {
        let seconds_left = SHORTEST_SECONDS + text.len() as f64 / LETTERS_READ_A_SECOND;
        queue.0.push(QueuedToast { text, seconds_left });
    }
}

pub(super) fn show_toasts(
    mut canvas: Single<&mut Canvas, With<ToastCanvas>>,
    mut queue: ResMut<ToastQueue>,
    layout: Res<Layout>,
    clock: FrameClock,
) {
    for toast in queue.0.iter_mut().take(MOST_AT_ONCE) {
        toast.seconds_left -= clock.seconds();
    }
    queue.0.retain(|toast| toast.seconds_left > 0.0);
    let toasts =
        queue.0.iter().take(MOST_AT_ONCE).map(|toast| {
            block(SUN).widest(520.0).pad(10.0, 4.0).with(paragraph(&toast.text, SMALL, INK, Justify::Center))
        });
    let stack = layer().pad(8.0, 34.0).gap(4.0).align(AlignItems::Center).justify(JustifyContent::End);
    canvas.show(layout.fit(stack.with_all(toasts)));
}
