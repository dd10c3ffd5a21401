//! The menu of things to add, which opens at the mouse. Typing narrows it, and Enter takes the first that is left.

use bevy::prelude::*;
use bevy_egui::egui::{self, Key, Pos2, RichText, Ui};
use tiltway::math::DVec3;
use tiltway::physics::BALL_RADIUS;
use tiltway::stage::edit::{Document, Item, Spot, SurfacePoint, palette};

use super::aim::Aim;
use super::arranging::add_party_start;
use super::state::{Editing, Editor, Selected, without_markdown};
use crate::game::overlay::EguiHost;
use crate::game::platform::Task;
use crate::game::ui::short;

const SECTIONS: [&str; 8] = ["Shapes", "Tracks", "Moving parts", "Mechanics", "Goals", "Party", "Parts", "Meshes"];

#[derive(Component, Default)]
pub struct AddMenu(Option<OpenAddMenu>);

struct OpenAddMenu {
    offers: Vec<Offer>,
    /// Finds the items, some of which are the meshes and kits beside the file.
    listing: Option<Task<Vec<Item>>>,
    place: Place,
    place_in_words: String,
    corner: Pos2,
    filter: String,
    /// Enter waits for the items.
    has_enter_waiting: bool,
    /// The click that opened it must not close it.
    is_first_frame: bool,
}

/// One button of the menu.
#[derive(Clone)]
enum Offer {
    Item(Item),
    PartyStart,
}

impl Offer {
    fn section(&self) -> &str {
        match self {
            Self::Item(item) => &item.section,
            Self::PartyStart => "Party",
        }
    }

    fn name(&self) -> &str {
        match self {
            Self::Item(item) => &item.name,
            Self::PartyStart => "Party start",
        }
    }

    fn help(&self) -> &str {
        match self {
            Self::Item(item) => &item.help,
            Self::PartyStart => "Where one ball of a match begins. A stage has up to eight.",
        }
    }
}

/// Where the chosen item will go.
#[derive(Clone, Copy)]
enum Place {
    /// Attached to nothing.
    At(DVec3),
    /// Going on from this entry.
    After(usize),
    On(SurfacePoint),
}

impl AddMenu {
    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }

    pub fn close(&mut self) {
        self.0 = None;
    }

    /// With nothing selected that the ball can stand on, it adds at the aim.
    pub fn open_at_selection(&mut self, editor: &mut Editor, aim: &Aim) {
        match place_by_selection(editor) {
            Some((place, in_words)) => self.open(editor, aim, place, in_words),
            None => self.open_at_aim(editor, aim),
        }
    }

    pub fn open_at_aim(&mut self, editor: &mut Editor, aim: &Aim) {
        let place = match aim.surface(editor) {
            Some(surface) if editor.preview.matches(&editor.file.document) => Place::On(surface),
            Some(surface) => Place::At(surface.point),
            None => Place::At(aim.on_grid(editor)),
        };
        self.open(editor, aim, place, "here".into());
    }

    fn open(&mut self, editor: &Editor, aim: &Aim, place: Place, place_in_words: String) {
        let files = editor.file.files();
        let listing = Task::spawn(move || match Document::from_bytes(&files.bytes) {
            Ok(document) => palette(&files, &files.path, &document),
            Err(_) => Vec::new(),
        });
        self.0 = Some(OpenAddMenu {
            offers: Vec::new(),
            listing: Some(listing),
            place,
            place_in_words,
            corner: aim.on_screen,
            filter: String::new(),
            has_enter_waiting: false,
            is_first_frame: true,
        });
    }
}

/// Where a thing that is added to the selection goes, and that place in words.
fn place_by_selection(editor: &mut Editor) -> Option<(Place, String)> {
    if let Some(start) = editor.selected_start() {
        let under_ball = start.position - DVec3::Y * BALL_RADIUS;
        return Some((Place::At(under_ball), "under the ball".into()));
    }
    let entry = editor.selected_entry()?;
    let ground = editor.edit_surveyed(|survey, document| Ok(survey.ground_of(document, entry)))??;
    let object = &editor.preview.stage.objects[editor.preview.object_of(&editor.file.document, ground)?];
    let name = short(editor.file.document.id(ground).unwrap_or("the selection"), 24);
    let place = if object.marks.is_empty() { "on or beyond" } else { "at the end of" };
    Some((Place::After(ground), format!("{place} {name}")))
}

/// Gives the item's first entry.
fn add(editor: &mut Editor, item: &Item, place: Place) -> Option<usize> {
    let step = editor.grid.step();
    match place {
        Place::At(point) => editor.edit(|document| document.add(item, Spot::At(point))),
        Place::After(ground) => editor.edit_surveyed(|survey, document| survey.add_after(document, item, ground)),
        Place::On(surface) => editor.edit_surveyed(|survey, document| survey.add_on(document, item, surface, step)),
    }
}

/// Where the centre of a ball is that stands at a place.
fn ball_at(editor: &mut Editor, place: Place) -> DVec3 {
    match place {
        Place::At(point) => point + DVec3::Y * BALL_RADIUS,
        Place::On(surface) => {
            // On a slope, the grid would take it off the surface.
            let is_level = surface.normal.abs_diff_eq(DVec3::Y, 1e-6);
            let snapped = editor.grid.snap_point(surface.point).with_y(surface.point.y);
            (if is_level { snapped } else { surface.point }) + surface.normal * BALL_RADIUS
        }
        Place::After(ground) => {
            let bounds = editor.preview.bounds(&[ground].into());
            bounds.centre().with_y(bounds.max.y + BALL_RADIUS)
        }
    }
}

pub fn take_items(mut add_menu: Editing<AddMenu>) {
    if let Some(menu) = &mut add_menu.0
        && let Some(Ok(items)) = Task::take_result(&mut menu.listing)
    {
        menu.offers = items.into_iter().map(Offer::Item).chain([Offer::PartyStart]).collect();
    }
}

pub fn show_add_menu(mut editor: Editing<Editor>, mut add_menu: Editing<AddMenu>, host: Res<EguiHost>) {
    let Some(context) = host.context() else { return };
    let Some(menu) = &mut add_menu.0 else { return };
    let area = egui::Area::new("palette".into()).order(egui::Order::Foreground).fixed_pos(menu.corner);
    let shown = area.show(context, |ui| egui::Frame::popup(ui.style()).show(ui, |ui| menu.show(ui)).inner);
    let is_dismissed = shown.response.clicked_elsewhere() || context.input(|input| input.key_pressed(Key::Escape));
    match shown.inner {
        Some(Offer::Item(item)) => {
            if let Some(entry) = add(&mut editor, &item, menu.place) {
                editor.select(Selected::Object(entry));
            }
        }
        Some(Offer::PartyStart) => {
            let position = ball_at(&mut editor, menu.place);
            let yaw = editor.preview.stage.start.yaw;
            add_party_start(&mut editor, position, yaw);
        }
        None if menu.is_first_frame || !is_dismissed => {
            menu.is_first_frame = false;
            return;
        }
        None => {}
    }
    add_menu.close();
    context.memory_mut(egui::Memory::stop_text_input);
}

impl OpenAddMenu {
    /// Gives what was chosen.
    fn show(&mut self, ui: &mut Ui) -> Option<Offer> {
        ui.set_width(400.0);
        let hint = format!("Add {}: type to search", self.place_in_words);
        let search = ui.add(egui::TextEdit::singleline(&mut self.filter).hint_text(hint).desired_width(f32::INFINITY));
        search.request_focus();
        let is_entered = self.has_enter_waiting || ui.input(|input| input.key_pressed(Key::Enter));
        self.has_enter_waiting = is_entered && self.listing.is_some();

        let filter = self.filter.trim().to_lowercase();
        let is_wanted =
            |offer: &&Offer| format!("{} {}", offer.name(), offer.section()).to_lowercase().contains(&filter);
        let in_section = |section| self.offers.iter().filter(is_wanted).filter(move |offer| offer.section() == section);
        let wanted = || SECTIONS.into_iter().flat_map(in_section);
        let best = wanted().find(|offer| offer.name().to_lowercase().starts_with(&filter)).or_else(|| wanted().next());
        let mut chosen = if is_entered { best } else { None };
        egui::ScrollArea::vertical().max_height(420.0).min_scrolled_height(420.0).show(ui, |ui| {
            for section in SECTIONS.into_iter().filter(|section| in_section(section).next().is_some()) {
                ui.label(RichText::new(section).weak());
                ui.horizontal_wrapped(|ui| {
                    for offer in in_section(section) {
                        let is_best = !filter.is_empty() && best.is_some_and(|best| std::ptr::eq(best, offer));
                        if offer_button(ui, offer, is_best).clicked() {
                            chosen = Some(offer);
                        }
                    }
                });
            }
        });
        chosen.cloned()
    }
}

fn offer_button(ui: &mut Ui, offer: &Offer, is_highlighted: bool) -> egui::Response {
    let button = ui.add(egui::Button::new(short(offer.name(), 30)).selected(is_highlighted));
    if offer.help().is_empty() { button } else { button.on_hover_text(without_markdown(offer.help())) }
}
