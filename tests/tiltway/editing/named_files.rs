//! Importing files to a stage, and saving a stage in another folder.

use std::path::{Path, PathBuf};

use tiltway::math::DVec3;
use tiltway::source::Memory;
use tiltway::stage::Stage;
use tiltway::stage::edit::named_files::{CopyError, Import, NewFile, relative_name, relocate, with_named_files};
use tiltway::stage::edit::{Address, Document};

use crate::common::repository;

const STAGE: &str = "/mine/a.toml";
const BARE: &str = "format = 1\nname = 'A'\nstart.position = [0, 0.5, 0]\n";
const KIT: &str = "format = 1\npart.slice = [{ shape.mesh = 'toast.glb' }] # crisp\n";
const GOAL: &str =
    "format = 1\ntrigger.cylinder = { radius = 2, height = 2 }\nobject = [{ shape.mesh = '../toast.glb' }]";
/// One triangle, whose corners are in another file.
const GLTF: &str = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "the%20data.bin", "byteLength": 36}]}"#;

struct Folders {
    files: Memory,
    document: Document,
}

impl Folders {
    fn new(stage: &str, files: &[(&str, &[u8])]) -> Self {
        let files = Memory(files.iter().map(|&(path, bytes)| (path.into(), bytes.into())).collect());
        Self { files, document: Document::from_bytes(stage.as_bytes()).unwrap() }
    }

    fn write(&mut self, new_files: &[NewFile]) {
        for (path, bytes) in new_files {
            assert_eq!(self.files.0.insert(path.clone(), bytes.clone()), None, "{} was replaced", path.display());
        }
    }

    fn import(&mut self, source: &str) -> Import {
        let import = Import::plan(&self.files, STAGE.as_ref(), &self.document, source.as_ref()).unwrap();
        self.write(&import.new_files);
        import.apply(&mut self.document, DVec3::new(9.0, 0.0, 0.0)).unwrap();
        import
    }

    fn load(&self, path: &str) -> Stage {
        let mut files = self.files.clone();
        files.0.insert(path.into(), self.document.to_bytes());
        Stage::load(&files, path.as_ref()).unwrap_or_else(|problems| panic!("{problems}"))
    }

    /// Loads the stage, which must read nothing from outside its own folder.
    fn load_alone(&self) -> Stage {
        let stage = self.load(STAGE);
        assert!(stage.sources.iter().all(|source| source.starts_with("/mine")), "{:?}", stage.sources);
        stage
    }

    fn text(&self, path: &str) -> &str {
        std::str::from_utf8(&self.files.0[Path::new(path)]).unwrap()
    }
}

fn toast() -> Vec<u8> {
    std::fs::read(repository().join("stages/1-breakfast/toast.glb")).unwrap()
}

#[test]
fn a_mesh_is_copied_once_beside_a_namesake_and_becomes_an_object_each_time() {
    let mut folders = Folders::new(BARE, &[("/sent/toast.glb", &toast()), ("/mine/Toast.glb", b"another")]);
    assert_eq!(folders.import("/sent/toast.glb").name, "toast-2.glb");
    assert_eq!(folders.import("/sent/toast.glb").new_files, []);
    assert_eq!(folders.import("/mine/toast-2.glb").new_files, []);
    let ids: Vec<_> = folders.load_alone().objects.iter().filter_map(|object| object.id.clone()).collect();
    assert_eq!(ids, ["toast-2", "toast-2-2", "toast-2-3"]);
}

#[test]
fn a_gltf_file_brings_its_buffer_and_takes_a_folder_if_that_name_is_taken() {
    let corners = [0.0_f32, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0].map(f32::to_le_bytes).concat();
    let sent: [(&str, &[u8]); 2] = [("/sent/ramp.gltf", GLTF.as_bytes()), ("/sent/the data.bin", &corners)];
    for (own, name) in [("/mine/other.bin", "ramp.gltf"), ("/mine/the data.bin", "ramp-files/ramp.gltf")] {
        let mut folders = Folders::new(BARE, &[sent[0], sent[1], (own, b"mine")]);
        assert_eq!(folders.import("/sent/ramp.gltf").name, name);
        assert_eq!(folders.load_alone().sources.len(), 3);
    }
}

#[test]
fn a_kit_stays_beside_the_stage_and_names_its_mesh_wherever_that_went() {
    let stage = format!("{BARE}object = [{{ use = 'kit.toml#slice' }}]");
    let files: [(&str, &[u8]); 3] =
        [("/sent/kit.toml", KIT.as_bytes()), ("/sent/toast.glb", &toast()), ("/mine/toast.glb", b"another")];
    let mut folders = Folders::new(&stage, &files);
    folders.import("/sent/kit.toml");
    folders.load_alone();
    assert_eq!(folders.text("/mine/kit.toml"), KIT.replace("'toast.glb'", "\"kit-files/toast.glb\""));
}

#[test]
fn a_goal_model_goes_into_the_goal_folder_and_hides_no_built_in_one() {
    let stage = format!("{BARE}object = [{{ goal.model = 'pad-2' }}]");
    let mut folders =
        Folders::new(&stage, &[("/sent/goal_db/pad.toml", GOAL.as_bytes()), ("/sent/toast.glb", &toast())]);
    assert_eq!(folders.import("/sent/goal_db/pad.toml").name, "goal_db/pad-2.toml");
    assert_eq!(folders.load_alone().sources.len(), 3);
}

#[test]
fn a_world_is_used_and_music_gets_a_copy_of_the_stages_world() {
    let dusk = "format = 1\nbase = 'polar' # cold\n";
    let mut folders = Folders::new(BARE, &[("/sent/dusk.toml", dusk.as_bytes()), ("/sent/tune.ogg", b"OggS")]);
    assert_eq!(folders.import("/sent/tune.ogg").world.unwrap(), "tune-world.toml");
    assert_eq!(folders.text("/mine/tune-world.toml"), "format = 1\nbase = \"breakfast\"\nmusic = \"tune.ogg\"\n");
    folders.import("/sent/dusk.toml");
    assert_eq!(folders.load_alone().sources[1], Path::new("/mine/dusk.toml"));
    folders.import("/sent/tune.ogg");
    assert_eq!(folders.text("/mine/dusk.toml"), dusk);
    assert_eq!(folders.text("/mine/tune-world-2.toml"), format!("{dusk}music = \"tune.ogg\"\n"));
    assert_eq!(folders.document.data().at(&Address::TOP.key("look").key("world")), Some(&"tune-world-2.toml".into()));
}

#[test]
fn kits_that_name_each_other_end_and_no_other_kind_of_file_is_brought() {
    let kit = |other: &str| format!("format = 1\npart.a = [{{ use = '{other}#a', shape.mesh = '../keys/secret' }}]");
    let [one, two] = ["two.toml", "one.toml"].map(kit);
    let files: [(&str, &[u8]); 4] = [
        ("/sent/one.toml", one.as_bytes()),
        ("/sent/two.toml", two.as_bytes()),
        ("/keys/secret", b"!"),
        ("/sent/b.toml", BARE.as_bytes()),
    ];
    let folders = Folders::new(BARE, &files);
    let found: Vec<_> = with_named_files(&folders.files, "/sent/one.toml".as_ref()).unwrap().into_keys().collect();
    assert_eq!(found, ["/sent/one.toml", "/sent/two.toml"].map(PathBuf::from));
    let plan = |source: &str| Import::plan(&folders.files, STAGE.as_ref(), &folders.document, source.as_ref());
    assert!(matches!(plan("/keys/secret"), Err(CopyError::UnknownKind)));
    assert!(matches!(plan("/sent/b.toml"), Err(CopyError::UnknownKind)));
    assert!(matches!(plan("/sent/gone.glb"), Err(CopyError::Unreadable { .. })));
}

#[test]
fn a_stage_in_another_folder_plays_as_it_did() {
    let text = format!(
        "{BARE}hint = 'toast.glb'\nobject = [\n  {{ use = 'kit.toml#slice' }}, # near\n  \
         {{ position = [30, 0, 0], shape.mesh = 'toast.glb' }},\n  {{ position = [60, 0, 0], goal.model = 'own' }},\n]"
    );
    let files: [(&str, &[u8]); 4] = [
        ("/mine/kit.toml", KIT.as_bytes()),
        ("/mine/toast.glb", &toast()),
        ("/mine/goal_db/own.toml", GOAL.as_bytes()),
        ("/taken/goal_db/own.toml", b"another"),
    ];
    for (to, way_back) in [("/mine/b.toml", None), ("/mine/old/b.toml", Some("..")), ("/far/b.toml", Some("../mine"))] {
        let mut folders = Folders::new(&text, &files);
        let before = folders.load(STAGE);
        let paths = [STAGE, to].map(Path::new);
        let new_files = relocate(&folders.files, &mut folders.document, paths, &before.sources).unwrap();
        folders.write(&new_files);
        assert_eq!(folders.load(to).digest(), before.digest());
        let expected = way_back.map_or(text.clone(), |back| {
            let with_kit = text.replace("'kit.toml#slice'", &format!("\"{back}/kit.toml#slice\""));
            with_kit.replace("mesh = 'toast.glb'", &format!("mesh = \"{back}/toast.glb\""))
        });
        assert_eq!(folders.document.text(), expected);
    }
    let mut folders = Folders::new(&text, &files);
    let sources = folders.load(STAGE).sources;
    let refused = relocate(&folders.files, &mut folders.document, [STAGE, "/taken/b.toml"].map(Path::new), &sources);
    assert!(matches!(refused, Err(CopyError::OtherGoalModel(_))));
}

#[test]
fn a_name_climbs_only_as_far_as_it_must() {
    let name = |to: &str| relative_name("/a/b/course.toml".as_ref(), to.as_ref());
    assert_eq!(["/a/b/c/d.toml", "/a/bb/d.toml", "/d.toml"].map(name), ["c/d.toml", "../bb/d.toml", "../../d.toml"]);
}

#[test]
fn only_a_key_that_names_a_file_is_followed_and_only_to_its_own_kind() {
    let kit = "format = 1\nnote = '../mine/a.jpg'\npart.name = [
        { group = '../mine/kit.toml', meta.use = '../mine/kit.toml#slice', shape.mesh = '../mine/a.jpg' },
        { use = '../mine/Cargo.toml#a' },
        { tiles.legend.x = ['tiles.toml#slice'] },\n]";
    let files: [(&str, &[u8]); 6] = [
        ("/sent/kit.toml", kit.as_bytes()),
        ("/sent/tiles.toml", KIT.as_bytes()),
        ("/sent/toast.glb", b"glTF"),
        ("/mine/kit.toml", KIT.as_bytes()),
        ("/mine/Cargo.toml", b"[package]"),
        ("/mine/a.jpg", b"!"),
    ];
    let found = with_named_files(&Folders::new(BARE, &files).files, "/sent/kit.toml".as_ref()).unwrap();
    let expected = ["/sent/kit.toml", "/sent/tiles.toml", "/sent/toast.glb"].map(PathBuf::from);
    assert_eq!(Vec::from_iter(found.into_keys()), expected);
}
