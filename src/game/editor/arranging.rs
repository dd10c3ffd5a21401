//! The commands that act on all of the selection.

use bevy::math::DVec3;
use tiltway::sim::Layout;
use tiltway::stage::edit::SurfacePoint;

use super::command::Arrangement;
use super::state::{Editor, Selected};

/// How far below an object a surface is looked for, in metres.
const DEEPEST_DROP: f64 = 1e5;

/// With `uses_own_axes`, a mirror's axis is that of the main selected object.
pub fn arrange(editor: &mut Editor, arrangement: Arrangement, uses_own_axes: bool) {
    match arrangement {
        Arrangement::Mirror(axis) => {
            let main = editor.selected_object().filter(|_| uses_own_axes);
            let normal = main.map_or(DVec3::AXES[axis], |main| editor.preview.frame(main).turn.col(axis));
            editor.arrange(|survey, document, entries| survey.mirror(document, entries, normal));
        }
        Arrangement::Align(axis, side) => {
            editor.arrange(|survey, document, entries| survey.align(document, entries, axis, side));
        }
        Arrangement::Spread(axis) => {
            _ = editor.arrange(|survey, document, entries| survey.spread(document, entries, axis))
        }
        Arrangement::Drop => drop_to_surface(editor),
        Arrangement::MakePart => {
            if let Some(user) = editor.arrange(|survey, document, entries| survey.make_part(document, entries)) {
                editor.select(Selected::Object(user));
                editor.status = "The selection is now a part, which the palette offers under Parts.".into();
            }
        }
    }
}

pub fn select_all(editor: &mut Editor) {
    editor.select_entries((0..editor.file.document.objects().len()).rev().collect());
}

pub fn duplicate(editor: &mut Editor) {
    let entries = editor.selected_entries();
    if !entries.is_empty()
        && let Some(copies) = editor.edit(|document| document.duplicate_all(&entries))
    {
        editor.select_entries(copies);
        editor.status = "The copy is selected, in the same place as the original.".into();
    }
}

/// It works even on a stage that does not load.
pub fn delete(editor: &mut Editor) {
    let entries = editor.selected_entries();
    let deleted = match editor.selected_object() {
        Some(_) => editor.arrange(|survey, document, entries| survey.delete(document, entries)),
        None if entries.is_empty() => None,
        None => editor.edit(|document| document.delete_all(&entries)),
    };
    if deleted.is_some() {
        editor.select(Selected::Stage);
    }
}

fn drop_to_surface(editor: &mut Editor) {
    let stage = editor.preview.stage.clone();
    let state = editor.preview.state.clone();
    let mut layout = Layout::new(&stage);
    let below = |from| {
        let hits = layout.pick(&stage, &state, from, DVec3::NEG_Y * DEEPEST_DROP).into_iter();
        hits.map(|hit| SurfacePoint { object: hit.object, point: hit.point, normal: hit.normal }).collect()
    };
    editor.arrange(|survey, document, entries| survey.drop_to_surface(document, entries, below));
}
