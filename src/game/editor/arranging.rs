//! The commands that act on all of the selection.

use bevy::math::{DVec3, Quat, Vec3};
use tiltway::sim::Layout;
use tiltway::stage::edit::SurfacePoint;

use super::command::Arrangement;
use super::state::{Editor, Selected};

/// How far below an object a surface is looked for, in metres.
const DEEPEST_DROP: f64 = 1e5;
/// Metres from a start to its duplicate, since two balls may not overlap.
const START_SPACING: f64 = 1.5;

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
    if let Selected::PartyStart(_) = editor.selection()
        && let Some(start) = editor.selected_start()
    {
        let right = Quat::from_rotation_y(start.yaw.to_radians() as f32) * Vec3::X;
        return add_party_start(editor, start.position + right.as_dvec3() * START_SPACING, start.yaw);
    }
    let entries = editor.selected_entries();
    if !entries.is_empty()
        && let Some(copies) = editor.edit(|document| document.duplicate_all(&entries))
    {
        editor.select_entries(copies);
        editor.status = "The copy is selected, in the same place as the original.".into();
    }
}

/// Adds one, and selects it.
pub fn add_party_start(editor: &mut Editor, position: DVec3, yaw: f64) {
    if let Some(index) = editor.edit(|document| document.add_party_start(position, yaw)) {
        editor.select(Selected::PartyStart(index));
    }
}

/// It works even on a stage that does not load.
pub fn delete(editor: &mut Editor) {
    if let start @ Selected::PartyStart(_) = editor.selection()
        && editor.edit(|document| document.remove(&start.address())).is_some()
    {
        return editor.select(Selected::Stage);
    }
    let entries = editor.selected_entries();
    if entries.is_empty() {
        return;
    }
    let deleted = if editor.selected_object().is_some() && editor.doubt_about(&entries).is_none() {
        editor.edit_surveyed(|survey, document| survey.delete(document, &entries))
    } else {
        editor.edit(|document| document.delete_all(&entries))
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

#[cfg(test)]
mod tests {
    use tiltway::stage::edit::Side;

    use super::*;
    use crate::game::editor::OpenFile;
    use crate::game::platform::Storage;

    const STAGE: &str = "format = 1\nname = 'A'\nstart.position = [0, 9, 0]\nobject = [
        { id = 'a', position = [1, 'typo', 0], shape.box = [1, 1, 1] },
        { id = 'b', parent = 'a', position = [5, 0, 0], shape.box = [1, 1, 1] },
        { id = 'c', position = [9, 0, 0], shape.box = [1, 1, 1] },
        { position = [7, 0, 4], shape.box = [1, 1, 1] },\n]";

    fn open(top: &tempfile::TempDir) -> Editor {
        std::fs::write(top.path().join("a.toml"), STAGE).unwrap();
        Editor::new(OpenFile::open(&top.path().join("a.toml"), &Storage::at(top.path())).unwrap())
    }

    #[test]
    fn what_an_error_may_have_moved_is_not_arranged_but_can_be_deleted() {
        let top = tempfile::tempdir().unwrap();
        let mut editor = open(&top);
        for (entry, is_done) in [(0, false), (1, false), (3, true)] {
            editor.select_entries(vec![entry, 2]);
            arrange(&mut editor, Arrangement::Align(0, Side::Middle), false);
            assert_eq!(editor.file.document.text() != STAGE, is_done, "{entry}");
            assert_eq!(editor.status, if is_done { "" } else { "Mend the errors first." });
        }
        editor.select(Selected::Object(0));
        delete(&mut editor);
        assert_eq!(editor.file.document.objects().len(), 2);
    }

    #[test]
    fn the_selection_is_found_by_its_ids_in_a_new_text() {
        let top = tempfile::tempdir().unwrap();
        let mut editor = open(&top);
        editor.select_entries(vec![3, 2]);
        let noted = editor.note_selection();
        editor.file.document.replace(STAGE.replace("object = [", "object = [{}, {},").as_bytes()).unwrap();
        editor.select_again(noted);
        assert_eq!(editor.selected_entries(), [4]);
    }
}
