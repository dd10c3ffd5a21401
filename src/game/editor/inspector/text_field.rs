//! A field of text, for a name or for arithmetic.

use bevy_egui::egui::{self, TextEdit, Ui};
use tiltway::stage::edit::Address;

use crate::game::editor::control_report::name_point;

/// What is typed counts when the field is left, so that half a name is never looked up.
pub fn text_field(ui: &mut Ui, address: &Address, written: &str, width: f32) -> Option<String> {
    let id = egui::Id::new(address);
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| written.into());
    // The rows of a tile map must line up.
    let style = if address.last_key() == Some("rows") { egui::TextStyle::Monospace } else { egui::TextStyle::Body };
    let field = ui.add(TextEdit::singleline(&mut typed).id(id).font(style).desired_width(width));
    let name = || format!("Field {} {typed}", address.last_key().unwrap_or_default());
    name_point(ui.ctx(), ("field", address), field.rect.center(), name);
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    let is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    (field.lost_focus() && !is_cancelled && typed != written).then_some(typed)
}
