//! The palette, which opens at the mouse. Typing narrows it, and Enter takes the first that is left.

use bevy_egui::egui::{self, Key, Pos2, RichText, Ui};
use tiltway::math::DVec3;
use tiltway::physics::BALL_RADIUS;
use tiltway::stage::edit::{Item, Spot, palette};

use super::{Editor, Selection, plain};
use crate::game::ui::short;

const SECTIONS: [&str; 7] = ["Shapes", "Tracks", "Moving parts", "Mechanics", "Goals", "Parts", "Meshes"];

pub struct Adding {
    items: Vec<Item>,
    spot: Spot,
    place: String,
    corner: Pos2,
    filter: String,
    /// The click that opened it must not close it.
    is_fresh: bool,
}

impl Editor {
    /// Adds to the selection if there is one.
    pub(super) fn begin_adding(&mut self) {
        if self.selection == Selection::Start {
            let sole = self.preview.stage.start.position - DVec3::Y * BALL_RADIUS;
            return self.open_palette(Spot::At(sole), "under the ball".into());
        }
        let Some((entry, object)) = self.entry().zip(self.object()) else { return self.begin_adding_here() };
        let name = short(self.desk.document.id(entry).unwrap_or("the selection"), 24);
        if !self.preview.stage.objects[object].marks.is_empty() {
            return self.open_palette(Spot::TrackEnd(entry), format!("at the end of {name}"));
        }
        if self.preview.stage.objects[object].shape.is_none() {
            return self.begin_adding_here();
        }
        let bounds = self.preview.bounds(entry);
        let top = bounds.centre().with_y(bounds.max.y);
        self.open_palette(Spot::Beside { top, edge: top.with_z(bounds.min.z) }, format!("on or beyond {name}"));
    }

    pub(super) fn begin_adding_here(&mut self) {
        let (point, normal) = self.target();
        // Snapping must not lift it off a floor or sink it into a slope.
        let step = if self.handles.snaps && normal.y > 0.999 { self.handles.metres } else { 0.01 };
        let point = ((point / step).round() * step).with_y(point.y);
        self.open_palette(Spot::At(point), "here".into());
    }

    fn open_palette(&mut self, spot: Spot, place: String) {
        let items = palette(&self.desk.files(), &self.desk.path, &self.desk.document);
        self.adding =
            Some(Adding { items, spot, place, corner: self.aim.on_screen, filter: String::new(), is_fresh: true });
    }

    pub(super) fn palette(&mut self, context: &egui::Context) {
        let Some(mut adding) = self.adding.take() else { return };
        let area = egui::Area::new("palette".into()).order(egui::Order::Foreground).fixed_pos(adding.corner);
        let shown = area.show(context, |ui| egui::Frame::popup(ui.style()).show(ui, |ui| adding.show(ui)).inner);
        let is_dismissed = shown.response.clicked_elsewhere() || context.input(|input| input.key_pressed(Key::Escape));
        match shown.inner {
            Some(item) => {
                let added = self.edit(|document| document.add(&item, adding.spot));
                self.select(added.map_or(self.selection, Selection::Object));
                context.memory_mut(egui::Memory::stop_text_input);
            }
            None if is_dismissed && !adding.is_fresh => context.memory_mut(egui::Memory::stop_text_input),
            None => self.adding = Some(Adding { is_fresh: false, ..adding }),
        }
    }
}

impl Adding {
    fn show(&mut self, ui: &mut Ui) -> Option<Item> {
        ui.set_width(400.0);
        let hint = format!("Add {}: type to search", self.place);
        let search = ui.add(egui::TextEdit::singleline(&mut self.filter).hint_text(hint).desired_width(f32::INFINITY));
        search.request_focus();
        let filter = self.filter.trim().to_lowercase();
        let is_wanted = |item: &&Item| format!("{} {}", item.name, item.section).to_lowercase().contains(&filter);
        let in_section = |section| self.items.iter().filter(is_wanted).filter(move |item| item.section == section);
        let first =
            SECTIONS.into_iter().flat_map(in_section).min_by_key(|item| !item.name.to_lowercase().starts_with(&filter));
        let mut chosen = first.filter(|_| ui.input(|input| input.key_pressed(Key::Enter)));
        egui::ScrollArea::vertical().max_height(420.0).min_scrolled_height(420.0).show(ui, |ui| {
            for section in SECTIONS.into_iter().filter(|section| in_section(section).next().is_some()) {
                ui.label(RichText::new(section).weak());
                ui.horizontal_wrapped(|ui| {
                    for item in in_section(section) {
                        let is_first = !filter.is_empty() && first.is_some_and(|first| std::ptr::eq(first, item));
                        let button = ui.add(egui::Button::new(short(&item.name, 30)).selected(is_first));
                        let button =
                            if item.help.is_empty() { button } else { button.on_hover_text(plain(&item.help)) };
                        chosen = button.clicked().then_some(item).or(chosen);
                    }
                });
            }
        });
        chosen.cloned()
    }
}
