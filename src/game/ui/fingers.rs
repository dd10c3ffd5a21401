//! Gives each finger a job by what it lands on: it taps or scrolls a menu, holds a button or a bar, or is a stick.
//!
//! It follows the touchscreen's messages in their order, so a tap that begins and ends within one frame counts.

use bevy::ecs::system::SystemParam;
use bevy::input::touch::TouchPhase;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use super::canvas::{ScrollArea, area_of};
use super::menu::{Menu, MouseTarget};
use super::scroll::scroll_by;
use crate::game::input::{Action, Active, Controls, Device, InputContext, StickRole, TAP_SLIDE, Touchscreen};

/// The fingers that are down.
#[derive(Resource, Default)]
pub(super) struct Fingers {
    down: Vec<Finger>,
    /// The screen that they are on, and its context.
    screen: Option<(Entity, InputContext)>,
}

struct Finger {
    id: u64,
    /// In logical pixels, as is `position`.
    start: Vec2,
    position: Vec2,
    job: Job,
    /// It still holds its button for the rest of the frame.
    has_lifted: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Job {
    /// It presses its target as it lifts, unless it slides first.
    Tap(Option<MouseTarget>),
    Scroll,
    Hold(Action),
    /// It drags along a bar, whose area is in logical pixels.
    Track(Rect),
    Stick,
    /// What it landed on has gone.
    Idle,
}

type Target =
    (&'static MouseTarget, &'static ComputedNode, &'static UiGlobalTransform, Option<&'static CalculatedClip>);

/// All that a finger can work.
#[derive(SystemParam)]
pub(super) struct Surface<'w, 's> {
    window: Single<'w, 's, &'static Window, With<PrimaryWindow>>,
    active: Single<'w, 's, (Entity, &'static InputContext, &'static mut Menu), With<Active>>,
    targets: Query<'w, 's, Target>,
    scroll_areas: Query<'w, 's, (&'static mut ScrollPosition, &'static ComputedNode), With<ScrollArea>>,
    touchscreen: ResMut<'w, Touchscreen>,
    controls: ResMut<'w, Controls>,
}

pub(super) fn follow_fingers(
    mut touches: MessageReader<TouchInput>,
    mut fingers: ResMut<Fingers>,
    mut surface: Surface,
) {
    fingers.down.retain(|finger| !finger.has_lifted);
    for touch in touches.read() {
        let known = fingers.down.iter_mut().find(|finger| finger.id == touch.id && !finger.has_lifted);
        match (touch.phase, known) {
            (TouchPhase::Started, known) => {
                // Its lifting was never reported.
                if let Some(lost) = known {
                    surface.cancel(lost);
                }
                fingers.down.push(surface.land(touch));
            }
            (TouchPhase::Moved, Some(finger)) => surface.slide(finger, touch.position),
            (TouchPhase::Ended, Some(finger)) => {
                surface.slide(finger, touch.position);
                surface.lift(finger);
            }
            (TouchPhase::Canceled, Some(finger)) => surface.cancel(finger),
            (_, None) => {}
        }
    }

    let (entity, &context, _) = *surface.active;
    // What was aimed at one screen or card must not press what has taken its place.
    if fingers.screen.replace((entity, context)).is_some_and(|before| before != (entity, context)) {
        surface.menu().taps.clear();
        for finger in fingers.down.iter_mut().filter(|finger| matches!(finger.job, Job::Tap(_) | Job::Track(_))) {
            finger.job = Job::Idle;
        }
    }
    surface.report_holds(&fingers.down);
}

impl Surface<'_, '_> {
    fn menu(&mut self) -> &mut Menu {
        &mut self.active.2
    }

    /// A part of a widget is smaller than the widget, and wins.
    fn target_at(&self, position: Vec2) -> Option<(MouseTarget, Rect)> {
        let scale = self.window.scale_factor();
        let point = position * scale;
        let under = self.targets.iter().filter_map(|(&target, node, transform, clip)| {
            let area = area_of(node, transform);
            let is_under = area.contains(point) && clip.is_none_or(|clip| clip.clip.contains(point));
            is_under.then(|| (target, Rect::from_corners(area.min / scale, area.max / scale)))
        });
        under.min_by(|(_, one), (_, other)| one.size().element_product().total_cmp(&other.size().element_product()))
    }

    fn land(&mut self, touch: &TouchInput) -> Finger {
        self.touchscreen.land();
        let context = *self.active.1;
        let job = match self.target_at(touch.position) {
            // In a run, a button cannot wait for the finger to lift.
            Some((MouseTarget::Action(action), _)) if action.is_continuous() || context.is_rolling() => {
                self.controls.send(Device::Touch, action);
                Job::Hold(action)
            }
            Some((MouseTarget::Track, area)) => Job::Track(area),
            Some((target, _)) => Job::Tap(Some(target)),
            None if !self.scroll_areas.is_empty() => Job::Tap(None),
            None => {
                let is_looking = context == InputContext::Viewer && touch.position.x > self.window.width() / 2.0;
                let role = if is_looking { StickRole::Other } else { StickRole::Main };
                self.touchscreen.add_thumb(touch.id, touch.position, role);
                Job::Stick
            }
        };
        Finger { id: touch.id, start: touch.position, position: touch.position, job, has_lifted: false }
    }

    fn slide(&mut self, finger: &mut Finger, position: Vec2) {
        if matches!(finger.job, Job::Tap(_)) && position.distance(finger.start) > TAP_SLIDE {
            finger.job = Job::Scroll;
        }
        match finger.job {
            Job::Scroll => {
                let pixels = (finger.position.y - position.y) * self.window.scale_factor();
                for (mut scrolled, area) in &mut self.scroll_areas {
                    scroll_by(&mut scrolled, area, pixels);
                }
            }
            Job::Stick => self.touchscreen.move_thumb(finger.id, position),
            _ => {}
        }
        finger.position = position;
    }

    fn lift(&mut self, finger: &mut Finger) {
        finger.has_lifted = true;
        match finger.job {
            Job::Tap(Some(MouseTarget::Action(action))) => self.controls.send(Device::Touch, action),
            Job::Tap(Some(target)) => self.menu().taps.push_back(target),
            Job::Stick => {
                let has_tapped = self.touchscreen.remove_thumb(finger.id);
                if has_tapped {
                    self.touchscreen.recentre();
                }
            }
            _ => {}
        }
    }

    fn cancel(&mut self, finger: &mut Finger) {
        self.touchscreen.remove_thumb(finger.id);
        finger.job = Job::Idle;
        finger.has_lifted = true;
    }

    fn report_holds(&mut self, fingers: &[Finger]) {
        self.touchscreen.held.clear();
        self.menu().under_finger = None;
        self.menu().dragged = None;
        for finger in fingers {
            match finger.job {
                Job::Hold(action) => {
                    self.touchscreen.held.push(action);
                    self.menu().under_finger = Some(MouseTarget::Action(action));
                }
                Job::Track(bar) => {
                    self.menu().dragged = Some(((finger.position.x - bar.min.x) / bar.width()).clamp(0.0, 1.0));
                }
                Job::Tap(target) if !finger.has_lifted => self.menu().under_finger = target,
                _ => {}
            }
        }
    }
}
