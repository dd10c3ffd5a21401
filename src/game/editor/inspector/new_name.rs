//! The line that adds a name to a table of the designer's own names: a number, a parameter or a tile's character.

use bevy_egui::egui::{self, Button, Key, TextEdit, Ui};
use tiltway::source::Kind;
use tiltway::stage::edit::{Address, Data, sample};

use super::row::FieldEdit;
use super::suggestions::Suggestions;
use crate::game::ui::short;

/// Each of the table's values is of the kind `of`.
pub fn show(ui: &mut Ui, address: &Address, table: &Data, of: &Kind, suggestions: &Suggestions) -> Option<FieldEdit> {
    // Where the names are fixed by something else, there is a button for each that is missing.
    if let Some(known) = suggestions.names_for(address) {
        let mut chosen = None;
        for (name, default) in known.into_iter().filter(|(name, _)| table.get(name).is_none()) {
            if ui.small_button(format!("+ {}", short(&name, 24))).clicked() {
                let address = address.key(&name);
                let data = default.unwrap_or_else(|| sample(&address, of));
                chosen = Some(FieldEdit::Set(address, data));
            }
        }
        return chosen;
    }
    let id = egui::Id::new((address, "new name"));
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_default();
    let hint = if address.last_key() == Some("legend") { "a new character" } else { "a new name" };
    let field = ui.add(TextEdit::singleline(&mut typed).id(id).hint_text(hint).desired_width(110.0));
    let name = typed.trim();
    let is_new = !name.is_empty() && table.get(name).is_none();
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    let button = ui.add_enabled(is_new, Button::new("+ Add")).on_disabled_hover_text("Type one that is not in use");
    if button.clicked() || is_new && is_entered {
        let address = address.key(name);
        let data = suggestions.start_for(&address, of);
        return Some(FieldEdit::Set(address, data));
    }
    ui.data_mut(|data| data.insert_temp(id, typed));
    None
}
