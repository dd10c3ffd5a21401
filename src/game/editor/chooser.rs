//! The ways into the editor from the game: a list of stages, and F2 while one is being played.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;
use tiltway::home::write_atomically;
use tiltway::stage::edit::{Address, Document};

use super::{Desk, Editor};
use crate::game::library::{Entry, Library};
use crate::game::saves::Saves;
use crate::game::screens::{Screen, back_on_cancel, open};
use crate::game::ui::*;

const TABS: [&str; 2] = ["My stages", "Copy another"];

#[derive(Default)]
pub struct Chooser {
    lists: [List; 2],
    tab: usize,
    /// The stages for each tab. They are looked for again after each visit to the editor.
    stages: Option<[Vec<Arc<Entry>>; 2]>,
}

impl Screen for Chooser {
    fn frame(&mut self, world: &mut World, menu: &mut Menu) -> Element {
        back_on_cancel(world, menu);
        let stages = self.stages.get_or_insert_with(|| {
            let mut library = world.resource_mut::<Library>();
            library.rescan();
            let (own, others) = library.stages().cloned().partition(|entry| entry.source.is_on_disk);
            [own, others]
        });
        let (tabs, folder) = (menu.tabs(&mut self.tab, &TABS), world.resource::<Saves>().home.join("stages"));
        let (stages, extra, mut chosen) = (&stages[self.tab], usize::from(self.tab == 0), None);
        let list = self.lists[self.tab].show(menu, stages.len() + extra, "There are none.", |menu, index| {
            let Some(entry) = index.checked_sub(extra).map(|index| &stages[index]) else {
                let new = || chosen = Some(Ok(unused(&folder, "my-stage", ".toml")));
                return menu.line(new).grow().with(text("+ New stage", BODY, INK));
            };
            let line = menu.line(|| {
                chosen = Some(if entry.source.is_on_disk { Ok(entry.path.clone()) } else { copy(entry, &folder) })
            });
            let file = entry.path.file_name().unwrap_or_default().to_string_lossy();
            line.grow().with_all([
                text(short(&entry.name, 30), BODY, INK),
                space(),
                text(short(&file, 30), SMALL, SLATE),
            ])
        });
        if let Some(chosen) = chosen {
            self.stages = None;
            edit(world, chosen);
        }
        let body = column().gap(4.0).align(AlignItems::Center).with(tabs).with(list);
        menu.page("Editor", TANGERINE, body, "The editor needs a mouse and a keyboard.")
    }
}

/// Opens the editor on a file, or says why it cannot.
fn edit(world: &mut World, path: Result<PathBuf, String>) {
    match path.and_then(|path| Desk::open(&path, &world.resource::<Saves>().home)) {
        Ok(desk) => open(world, Editor::new(desk)),
        Err(cause) => world.resource_mut::<Notices>().tell(cause),
    }
}

fn unused(folder: &Path, stem: &str, end: &str) -> PathBuf {
    let names = std::iter::once(format!("{stem}{end}")).chain((2..).map(|number| format!("{stem}-{number}{end}")));
    names.map(|name| folder.join(name)).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

/// Copies a built-in or packed stage, with the files that it names, into a new folder. The copy has its own records.
fn copy(entry: &Entry, stages: &Path) -> Result<PathBuf, String> {
    let stage = entry.load().map_err(|problems| problems.to_string())?;
    let is_plain = |letter: &char| letter.is_ascii_alphanumeric() || *letter == '-';
    let stem: String = entry.path.file_stem().unwrap_or_default().to_string_lossy().chars().filter(is_plain).collect();
    let folder = unused(stages, &format!("my-{stem}"), "");
    let top = entry.path.ancestors().skip(1).find(|top| stage.sources.iter().all(|source| source.starts_with(top)));
    let destination = |source: &Path| folder.join(source.strip_prefix(top.unwrap_or(Path::new(""))).unwrap_or(source));
    for source in &stage.sources {
        // A source that cannot be read is not in the pack or the game, so its path may lead anywhere.
        let Ok(mut bytes) = entry.source.files.read(source, u64::MAX).map(Vec::from) else { continue };
        if *source == entry.path {
            bytes = renamed(&bytes, &format!("My {}", stage.name)).map_err(|refusal| refusal.to_string())?;
        }
        write_atomically(&destination(source), &bytes).map_err(|error| format!("{}: {error}", folder.display()))?;
    }
    Ok(destination(&entry.path))
}

fn renamed(bytes: &[u8], name: &str) -> tiltway::stage::edit::Edited<Vec<u8>> {
    let mut document = Document::from_bytes(bytes)?;
    document.set(&Address::TOP.key("name"), &name.into())?;
    document.remove(&Address::TOP.key("id"))?;
    Ok(document.to_bytes())
}

/// Opens the editor on a stage that is being played, if F2 was pressed. Says whether it was.
pub fn edit_on_request(world: &mut World, entry: &Entry) -> bool {
    let is_asked = world.resource::<ButtonInput<KeyCode>>().just_pressed(KeyCode::F2);
    if is_asked {
        let own = entry.source.is_on_disk.then(|| entry.path.clone());
        edit(world, own.ok_or("To edit a copy of this stage, choose Editor on the title screen.".into()));
    }
    is_asked
}
