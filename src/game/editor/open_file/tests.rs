use std::fs;

use tiltway::stage::edit::Address;

use super::*;

const SAVED: FileEvent = FileEvent::Saved { proofs: Vec::new() };

fn open(home: &Path) -> OpenFile {
    OpenFile::open(&home.join("a.toml"), &Storage::at(home)).unwrap()
}

fn sign(file: &mut OpenFile, author: &str) {
    file.document.set(&Address::TOP.key("author"), &author.into()).unwrap();
}

/// Waits for the queue, and gives what it did. It leaves the watcher out, whose news comes at no fixed time.
fn finish(file: &mut OpenFile) -> Vec<FileEvent> {
    file.storage.flush();
    let results = std::mem::take(&mut *file.results.lock());
    results.into_iter().filter_map(|result| file.take_result(result)).collect()
}

fn save(file: &mut OpenFile) -> Vec<FileEvent> {
    file.save(AfterSave::Nothing);
    finish(file)
}

fn check_disk(file: &mut OpenFile) -> Vec<FileEvent> {
    file.check_disk();
    finish(file)
}

fn close(mut file: OpenFile) {
    file.close();
    file.storage.flush();
}

#[test]
fn a_change_outside_is_taken_unless_it_clashes() {
    let home = tempfile::tempdir().unwrap();
    let mut file = open(home.path());
    assert!(file.is_unsaved());
    assert_eq!(save(&mut file), [SAVED]);
    assert!(!file.is_unsaved());
    fs::write(&file.path, starter("Outside")).unwrap();
    assert_eq!(check_disk(&mut file), [FileEvent::Reloaded, FileEvent::SourcesChanged]);
    assert_eq!(file.document.text(), starter("Outside"));

    finish(&mut file);
    sign(&mut file, "Me");
    fs::write(&file.path, starter("Outside again")).unwrap();
    assert_eq!(save(&mut file), [FileEvent::Clash]);
    assert_eq!(check_disk(&mut file), [FileEvent::Clash, FileEvent::SourcesChanged]);
    assert_eq!(fs::read_to_string(&file.path).unwrap(), starter("Outside again"));
    file.keep_own();
    assert_eq!(save(&mut file), [SAVED]);
    assert!(fs::read_to_string(&file.path).unwrap().contains("author"));
}

#[test]
fn unsaved_edits_are_offered_back_until_they_are_saved() {
    let home = tempfile::tempdir().unwrap();
    let mut crashed = open(home.path());
    save(&mut crashed);
    sign(&mut crashed, "Me");
    crashed.update_recovery();
    finish(&mut crashed);

    let unanswered = open(home.path());
    close(unanswered);
    let mut file = open(home.path());
    assert_eq!(file.take_recovered(), Some(crashed.document.to_bytes()));
    save(&mut file);
    assert_eq!(open(home.path()).take_recovered(), None);
}

#[test]
fn saves_in_a_row_and_then_closing_at_once_leave_the_last_in_the_file() {
    let home = tempfile::tempdir().unwrap();
    let mut file = open(home.path());
    for author in ["First", "Second"] {
        sign(&mut file, author);
        file.save(AfterSave::Nothing);
    }
    close(file);
    let mut reopened = open(home.path());
    assert!(reopened.document.text().contains("Second"));
    assert_eq!(reopened.take_recovered(), None);
}

#[test]
fn an_edit_made_during_a_save_stays_unsaved_and_is_recovered() {
    let home = tempfile::tempdir().unwrap();
    let mut file = open(home.path());
    file.save(AfterSave::Nothing);
    sign(&mut file, "Late");
    assert!(file.is_saving());
    assert_eq!(finish(&mut file), [SAVED]);
    assert!(file.is_unsaved() && !file.is_saving());
    let edited = file.document.to_bytes();
    close(file);
    assert_eq!(open(home.path()).take_recovered(), Some(edited));
}

#[test]
fn a_save_that_fails_while_closing_leaves_the_edits_to_recover() {
    let home = tempfile::tempdir().unwrap();
    let mut file = open(home.path());
    let path = file.path.clone();
    sign(&mut file, "Me");
    let edited = file.document.to_bytes();
    // A file cannot replace a folder.
    fs::create_dir(&path).unwrap();
    assert!(matches!(save(&mut file)[..], [FileEvent::NotSaved(_)]));
    assert!(file.is_unsaved());
    file.save(AfterSave::Nothing);
    close(file);
    fs::remove_dir(&path).unwrap();
    assert_eq!(open(home.path()).take_recovered(), Some(edited));
}

#[test]
fn two_editors_of_one_stage_each_keep_their_own_unsaved_edits() {
    let home = tempfile::tempdir().unwrap();
    let mut editors = [(); 3].map(|()| open(home.path()));
    for (file, author) in editors.iter_mut().zip(["First", "Second", "Third"]) {
        sign(file, author);
        file.update_recovery();
        finish(file);
    }
    assert_eq!(save(&mut editors[2]), [SAVED]);
    for crashed in &editors[..2] {
        let mut file = open(home.path());
        assert_eq!(file.take_recovered(), Some(crashed.document.to_bytes()));
        file.discard_recovery();
        finish(&mut file);
    }
    assert_eq!(open(home.path()).take_recovered(), None);
}
