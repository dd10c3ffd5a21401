//! The bar of brushes that a selected tile map has, and the menu that adds to its legend.

use bevy_egui::egui::{self, Button, Context, Rect, RichText, Ui, vec2};
use tiltway::stage::edit::drawing::{add_to_legend, can_be_a_tile, legend};
use tiltway::stage::edit::{Document, Item, palette};

use super::painting::{Brush, Coverage};
use crate::game::editor::state::{Editor, without_markdown};
use crate::game::platform::Task;
use crate::game::ui::short;

/// From the picture's corner. It leaves room for the buttons that choose the view.
const CORNER: egui::Vec2 = vec2(4.0, 30.0);
const HINT: &str = "Click or drag to paint, right-click to erase, Escape to put the brush down.";
const MOST_BRUSHES: usize = 60;
const TOOLS: [(Brush, &str, &str); 3] = [
    (Brush::Erase, "Erase", "Take tiles out. A right-click with any brush does so too"),
    (Brush::Start, "Start here", "Click a tile to start the ball on it"),
    (Brush::Change, "Change one", "Click a tile to turn it, raise it or give it other keys"),
];

#[derive(Default)]
pub struct BrushBar {
    /// With none, the mouse selects and orbits as usual.
    pub brush: Option<Brush>,
    pub coverage: Coverage,
    menu: Option<LegendMenu>,
}

struct LegendMenu {
    items: Vec<Item>,
    /// Finds the items, some of which are the meshes and kits beside the file.
    listing: Option<Task<Vec<Item>>>,
    is_on_floor: bool,
}

impl BrushBar {
    /// Closes the menu, or else puts the brush down. Says whether there was either to do.
    pub fn step_back(&mut self) -> bool {
        self.menu.take().is_some() || self.brush.take().is_some()
    }

    pub fn show(&mut self, context: &Context, picture: Rect, editor: &mut Editor, entry: usize) {
        if self.brush.is_some() && editor.status.is_empty() {
            editor.status = HINT.into();
        } else if self.brush.is_none() && editor.status == HINT {
            editor.status.clear();
        }
        let area = egui::Area::new("brushes".into()).fixed_pos(picture.min + CORNER).constrain_to(picture);
        area.show(context, |ui| {
            egui::Frame::popup(ui.style()).inner_margin(3.0).show(ui, |ui| {
                ui.set_width(picture.width() - 4.0 * CORNER.x);
                ui.spacing_mut().item_spacing.x = 2.0;
                ui.horizontal_wrapped(|ui| self.buttons(ui, editor, entry));
                if let Some(menu) = &mut self.menu
                    && let Some(item) = menu.show(ui, picture.height() * 0.6)
                {
                    let added = editor.edit(|document| add_to_legend(document, entry, &item, menu.is_on_floor));
                    self.brush = added.map(Brush::Symbol);
                    self.menu = None;
                }
            });
        });
    }

    fn buttons(&mut self, ui: &mut Ui, editor: &Editor, entry: usize) {
        let legend = legend(&editor.file.document, entry);
        if let Some(Brush::Symbol(symbol)) = self.brush
            && legend.iter().all(|known| known.symbol != symbol)
        {
            self.brush = None;
        }
        self.brush_button(ui, None, "Select", "Put the brush down (Escape)");
        ui.add_space(6.0);
        for known in legend.iter().take(MOST_BRUSHES) {
            let name = format!("{} {}", known.symbol, short(&known.name, 16));
            self.brush_button(ui, Some(Brush::Symbol(known.symbol)), &name, "Click or drag to paint");
        }
        let more = Button::new("+ Tile").selected(self.menu.is_some());
        if ui.add(more).on_hover_text("Add a part, or an item of the palette, to the legend").clicked() {
            self.menu = if self.menu.is_some() { None } else { Some(LegendMenu::open(editor)) };
        }
        ui.add_space(6.0);
        for (brush, name, help) in TOOLS {
            self.brush_button(ui, Some(brush), name, help);
        }
        let mut fills = self.coverage == Coverage::Rectangle;
        ui.checkbox(&mut fills, "Rectangle").on_hover_text("A drag fills a rectangle");
        self.coverage = if fills { Coverage::Rectangle } else { Coverage::Trail };
    }

    fn brush_button(&mut self, ui: &mut Ui, brush: Option<Brush>, name: &str, help: &str) {
        if ui.add(Button::new(name).selected(self.brush == brush)).on_hover_text(help).clicked() {
            self.brush = brush;
            self.menu = None;
        }
    }
}

impl LegendMenu {
    fn open(editor: &Editor) -> Self {
        let files = editor.file.files();
        let listing = Task::spawn(move || match Document::from_bytes(&files.bytes) {
            Ok(document) => palette(&files, &files.path, &document),
            Err(_) => Vec::new(),
        });
        Self { items: Vec::new(), listing: Some(listing), is_on_floor: true }
    }

    /// Gives the item that was chosen.
    fn show(&mut self, ui: &mut Ui, height: f32) -> Option<Item> {
        if let Some(Ok(items)) = Task::take_result(&mut self.listing) {
            self.items = items.into_iter().filter(can_be_a_tile).collect();
        }
        ui.separator();
        ui.checkbox(&mut self.is_on_floor, "With a floor under it");
        let mut sections = Vec::new();
        for item in &self.items {
            if !sections.contains(&&item.section) {
                sections.push(&item.section);
            }
        }
        let mut chosen = None;
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            for section in sections {
                ui.horizontal_wrapped(|ui| {
                    ui.label(RichText::new(section).weak());
                    for item in self.items.iter().filter(|item| item.section == *section) {
                        let mut button = ui.button(short(&item.name, 30));
                        if !item.help.is_empty() {
                            button = button.on_hover_text(without_markdown(&item.help));
                        }
                        if button.clicked() {
                            chosen = Some(item.clone());
                        }
                    }
                });
            }
        });
        chosen
    }
}
