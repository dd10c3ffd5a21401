//! The buttons in the picture's corner, which choose what the camera sees.

use bevy_egui::egui::{self, Align2, Button, Context, Rect};

use super::camera::Viewpoint;
use super::command::EditorCommand;
use super::keys::shortcut_of;
use super::state::Editor;

const VIEWPOINTS: [(Viewpoint, &str, &str); 4] = [
    (Viewpoint::Free, "3D", "The free view"),
    (Viewpoint::Above, "Above", "From above, with no perspective"),
    (Viewpoint::Front, "Front", "Along −Z, with no perspective"),
    (Viewpoint::Side, "Side", "Along −X, with no perspective"),
];
const MARGIN: egui::Vec2 = egui::vec2(-4.0, 4.0);

pub fn show(context: &Context, picture: Rect, editor: &mut Editor) {
    let area = egui::Area::new("view buttons".into()).pivot(Align2::RIGHT_TOP).fixed_pos(picture.right_top() + MARGIN);
    area.show(context, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.horizontal(|ui| {
            for (viewpoint, name, help) in VIEWPOINTS {
                let command = EditorCommand::Look(viewpoint);
                let button = ui.add(Button::new(name).selected(editor.camera.viewpoint == viewpoint));
                if button.on_hover_text(format!("{help} ({})", shortcut_of(command))).clicked() {
                    editor.pending.push(command);
                }
            }
            ui.add_space(6.0);
            let help = "Drag a box round things, or click them one by one (or hold Ctrl)";
            if ui.add(Button::new("Select many").selected(editor.chooses_many)).on_hover_text(help).clicked() {
                editor.chooses_many = !editor.chooses_many;
            }
            if ui.add(Button::new("Grid").selected(editor.grid.is_shown)).on_hover_text("Show the grid").clicked() {
                editor.grid.is_shown = !editor.grid.is_shown;
            }
        });
    });
}
