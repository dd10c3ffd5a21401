//! Dragging a wire from a switch, and the menu that says what the wire does.

use std::sync::Arc;

use bevy::math::{DAffine3, DVec3};
use bevy_egui::egui::{self, Align2, Button, Context, Painter, Pos2, Rect, Ui, vec2};
use tiltway::stage::Stage;
use tiltway::stage::edit::drawing::{Action, Link, Switch, Target};

use super::knobs::{Knob, Purpose, line, strip};
use super::lens::Lens;
use crate::game::editor::state::Editor;
use crate::game::overlay::{Pen, Sketch};
use crate::game::palette::{GRAPE, SUN};
use crate::game::ui::short;

/// The length of the ray that looks for a target, in metres.
const REACH: f64 = 1e6;
const MOST_LINKS: usize = 24;
/// Of a larger group, only so many are given a motion or hidden when a wire's action changes.
const MOST_MEMBERS: usize = 200;
const ARC_STEPS: u8 = 16;
/// From the top of a wire's arc, so that the label hides neither end of a short wire.
const LABEL_OFFSET: egui::Vec2 = vec2(0.0, 36.0);
const MENU_WIDTH: f32 = 300.0;
pub const NO_WIRE_HERE: &str =
    "A wire cannot start from a tile or the use of a part. Add a Switch on it, and drag that one's wire.";

pub struct WireDrag {
    switch: Switch,
    origin: DVec3,
    target: Option<Target>,
    /// Where the target was found. The stage may be loaded again during the drag, with other objects.
    target_place: DAffine3,
}

/// The choice of what one of the selection's wires does.
pub struct WireMenu {
    group: String,
    at: Pos2,
    new_wire: Option<NewWire>,
    /// The release that opened it must not close it.
    is_first_frame: bool,
}

/// Another action for a wire that has just been made replaces it whole, so that no unwanted motion is left behind.
struct NewWire {
    /// The stage before it.
    stage: Arc<Stage>,
    target: Target,
    /// Of the text after it.
    revision: u64,
}

enum Choice {
    Do(Action),
    Remove,
}

fn switch(editor: &Editor) -> Option<Switch> {
    Switch::new(&editor.preview.stage.objects[editor.selected_object()?])
}

/// Draws the selection's wires. Adds a knob at the top of each one's arc, and one for a new wire.
pub fn show_wires(editor: &mut Editor, painter: &Painter, lens: &Lens, knobs: &mut Vec<Knob>) {
    let Some(object) = editor.selected_object() else { return };
    let links = match switch(editor) {
        Some(switch) => switch.links(&editor.file.document),
        // Its knob says what to do instead.
        None if editor.preview.stage.objects[object].get("use").is_some() => Vec::new(),
        None => return,
    };
    let origin = editor.preview.frame(object).origin();
    for link in links.into_iter().take(MOST_LINKS) {
        let Some(member) = link.members(&editor.preview.stage).next() else { continue };
        let end = editor.preview.frame(member).origin();
        let point = |step: u8| Sketch::link_point(origin, end, f64::from(step) / f64::from(ARC_STEPS));
        strip(painter, lens, &Vec::from_iter((0..=ARC_STEPS).map(point)), GRAPE);
        let Some(at) = lens.project(point(ARC_STEPS / 2)) else { continue };
        let words = link.action.map_or("Rules", Action::name);
        knobs.push(Knob { purpose: Purpose::Link { group: link.group, words }, at: at + LABEL_OFFSET, root: at });
    }
    let new_wire = Knob::of_wire(origin, lens, knobs, painter.clip_rect());
    knobs.extend(new_wire);
}

pub fn unwire(editor: &mut Editor, group: &str) {
    if let Some(switch) = switch(editor) {
        let members = members(editor, group);
        editor.edit(|document| switch.unwire(document, group, &members));
    }
}

fn members(editor: &mut Editor, group: &str) -> Vec<Target> {
    let stage = editor.preview.stage.clone();
    let link = Link { group: group.into(), action: None };
    let mut members = Vec::<Target>::new();
    for object in link.members(&stage) {
        let entry = stage.objects[object].entry;
        // The copies of an object share its keys.
        let is_copy = members.last().is_some_and(|last| last.entry == entry && last.tile.is_none());
        if !is_copy && members.len() < MOST_MEMBERS {
            members.push(Target::new(&stage, object, |object| editor.preview.frame(object)));
        }
    }
    members
}

impl WireDrag {
    pub fn begin(editor: &mut Editor) -> Option<Self> {
        let origin = editor.preview.frame(editor.selected_object()?).origin();
        let Some(switch) = switch(editor) else {
            editor.status = NO_WIRE_HERE.into();
            return None;
        };
        Some(Self { switch, origin, target: None, target_place: DAffine3::IDENTITY })
    }

    /// Finds what is under the pointer, and gives it in words.
    pub fn follow(&mut self, editor: &mut Editor, lens: &Lens, pointer: Pos2) -> Option<String> {
        let ray = lens.ray(pointer)?;
        let preview = &mut editor.preview;
        let stage = preview.stage.clone();
        let hits = preview.layout.pick(&stage, &preview.state, ray.origin, ray.direction * REACH);
        // Over the switch itself there is no target, so that letting go there does not wire the floor under it.
        let hit = hits.first().filter(|hit| stage.objects[hit.object].entry != self.switch.entry);
        self.target = hit.map(|hit| Target::new(&stage, hit.object, |object| preview.frame(object)));
        let Some(target) = &self.target else { return Some("Drag to what it should move".into()) };
        self.target_place = preview.frame(target.object).place;
        Some(format!("{} {}", target.likely_action().name(), short(&target.name(&editor.file.document), 30)))
    }

    /// Makes the wire, unless there already is one.
    pub fn finish(self, editor: &mut Editor, pointer: Pos2) -> Option<WireMenu> {
        let Some(target) = self.target else {
            editor.status = "Drag the wire to the object that this one should move.".into();
            return None;
        };
        let stage = editor.preview.stage.clone();
        if let Some(group) = self.switch.group_to(&editor.file.document, &target) {
            return Some(WireMenu::new(group, pointer));
        }
        let group = editor.edit(|document| self.switch.wire(document, &stage, &target, target.likely_action()))?;
        let new_wire = Some(NewWire { stage, target, revision: editor.file.document.revision() });
        Some(WireMenu { new_wire, ..WireMenu::new(group, pointer) })
    }

    pub fn paint(&self, painter: &Painter, lens: &Lens, sketch: &mut Sketch, pointer: Pos2) {
        if let Some(from) = lens.project(self.origin) {
            line(painter, from, pointer, SUN);
        }
        if let Some(target) = &self.target {
            sketch.cuboid(Pen::Bold(GRAPE), target.bounds, &self.target_place);
        }
    }
}

impl WireMenu {
    pub fn new(group: String, at: Pos2) -> Self {
        Self { group, at, new_wire: None, is_first_frame: true }
    }

    /// Says whether it stays open.
    pub fn show(&mut self, context: &Context, picture: Rect, editor: &mut Editor) -> bool {
        let Some(switch) = switch(editor) else { return false };
        let links = switch.links(&editor.file.document);
        let Some(link) = links.iter().find(|link| link.group == self.group) else { return false };
        let area = egui::Area::new("wire".into()).order(egui::Order::Foreground).constrain_to(picture);
        let area = area.pivot(Align2::CENTER_TOP).fixed_pos(self.at + vec2(0.0, 16.0));
        let shown =
            area.show(context, |ui| egui::Frame::popup(ui.style()).show(ui, |ui| choices(ui, switch, link)).inner);
        match shown.inner {
            Some(choice) => self.obey(editor, switch, choice),
            None => return std::mem::take(&mut self.is_first_frame) || !shown.response.clicked_elsewhere(),
        }
        false
    }

    fn obey(&mut self, editor: &mut Editor, switch: Switch, choice: Choice) {
        let new_wire = self.new_wire.take().filter(|wire| wire.revision == editor.file.document.revision());
        if new_wire.is_some() {
            editor.file.document.undo();
        }
        match (choice, new_wire) {
            (Choice::Do(action), Some(NewWire { stage, target, .. })) => {
                editor.edit(|document| switch.wire(document, &stage, &target, action));
            }
            (Choice::Do(action), None) => {
                let members = members(editor, &self.group);
                editor.edit(|document| switch.set_action(document, &self.group, &members, action));
            }
            (Choice::Remove, Some(_)) => {}
            (Choice::Remove, None) => unwire(editor, &self.group),
        }
    }
}

fn choices(ui: &mut Ui, switch: Switch, link: &Link) -> Option<Choice> {
    ui.set_width(MENU_WIDTH);
    ui.strong(format!("What this does to {}", short(&link.group, 24)));
    let mut choice = None;
    ui.horizontal_wrapped(|ui| {
        for action in switch.actions() {
            let button = Button::new(action.name()).selected(link.action == Some(action));
            if ui.add(button).on_hover_text(action.help()).clicked() {
                choice = Some(Choice::Do(action));
            }
        }
    });
    ui.separator();
    if ui.button("Remove the wire").clicked() {
        choice = Some(Choice::Remove);
    }
    choice
}
