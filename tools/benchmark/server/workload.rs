//! What the benchmark sends and stores.

use std::io::{Cursor, Write};
use std::path::Path;

use tiltway::replay::{Marks, Replay};
use tiltway::sim::{Input, Outcome};
use tiltway::solver::is_through_camera;
use tiltway::source::{Disk, Memory};
use tiltway::stage::Stage;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::harness::{Request, submission};

/// Small files that ask for much work, in each of the ways that the limits on a stage are there to stop.
fn costly_objects() -> [String; 7] {
    let member = "{ group = 'g', position = [50, 0, 0], shape.sphere = 1";
    let rules = |count, rule: &str| vec![format!("{{ group = 'g', {rule} }}"); count].join(", ");
    let keys = (0..10_000).map(|key| format!("{{ time = {key}, position = [20, {}, 0] }}", key % 2));
    [
        "{ repeat.count = 3000, position = [0, -0.5, 0], shape.cylinder = { radius = 1, height = 1 }, spin = [0, 30000, 0] }".into(),
        "{ repeat.count = 90000, body = 'trigger', shape.sphere = 9 }".into(),
        format!(
            "{member}, repeat.count = 60000 }}, {{ repeat.count = 1000, body = 'trigger', shape.sphere = 3, on = [{}] }}",
            rules(2, "when = 'enter', action = 'hide'")
        ),
        format!(
            "{member} }}, {{ repeat.count = 50000, position = [60, 0, 0], shape.sphere = 1, on = [{}] }}",
            rules(20, "when = 'touch', action = 'play', delay = 9")
        ),
        format!(
            "{member} }}, {{ position = [0, 0.5, -3], shape.box = [8, 1, 0.1], body = 'trigger', spin = [0, 10800, 0], on = [{}] }}",
            rules(200, "when = 'enter', action = 'play', delay = 3600")
        ),
        format!(
            "{{ shape.box = [1, 1, 1], repeat = {{ count = 10000, move = [2, 0, 0] }}, animation.keys = [{}] }}",
            Vec::from_iter(keys).join(", ")
        ),
        format!("{{ repeat.count = 99000, id = '{}', position = [9, 0, 0], shape.sphere = 1 }}", "x".repeat(10_000)),
    ]
}

pub struct Run {
    pub digest: String,
    pub seconds: f64,
    pub request: Request,
}

/// The silver medal's run of each built-in stage that has one, as a plain run.
pub fn campaign_runs() -> Vec<Run> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("stages");
    let mut runs = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten() {
        let Some(stem) = entry.path().to_str().and_then(|path| path.strip_suffix(".silver.replay")) else { continue };
        let stage = Stage::load(&Disk, Path::new(&format!("{stem}.toml"))).expect("a built-in stage loads");
        let mut replay = Replay::read(entry.path()).expect("its proof can be read");
        replay.header.marks = Marks::default();
        if is_through_camera(&stage, &replay) {
            let digest = stage.digest();
            runs.push(Run { request: submission(&digest, &[&replay], 0.0), digest, seconds: replay.header.time });
        }
    }
    runs
}

/// Each stage that loads has a false proof, which the server must simulate to its end before it can refuse it.
pub fn costly_packs() -> Vec<Vec<u8>> {
    let pack = |objects: &String| -> zip::result::ZipResult<_> {
        let floor = "{ position = [0, -0.5, 0], shape.box = [400, 1, 400] }";
        let text = format!("format = 1\nname = 'Costly'\nstart.position = [0, 0.5, 0]\nobject = [{floor}, {objects}]");
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file("tiltway-pack.json", SimpleFileOptions::default())?;
        write!(zip, r#"{{"format": 1}}"#)?;
        zip.start_file("costly.toml", SimpleFileOptions::default())?;
        zip.write_all(text.as_bytes())?;
        if let Ok(stage) = Stage::load(&Memory([("costly.toml".into(), text.into())].into()), Path::new("costly.toml"))
        {
            let mut proof = Replay::of_inputs(&stage, [Input::default(); 1200], Marks::default());
            proof.header.outcome = Some(Outcome::Goal);
            zip.start_file("costly.replay", SimpleFileOptions::default())?;
            zip.write_all(&proof.to_bytes())?;
        }
        Ok(zip.finish()?.into_inner())
    };
    costly_objects().iter().map(|objects| pack(objects).expect("it fits in memory")).collect()
}

/// The id of the large board's player of this number, from 1.
pub fn crowd_player(number: usize) -> String {
    (10_usize.pow(15) + number).to_string()
}

/// Adds an assisted board. Half of its players only hold Up and so have one time, and the rest are spread over 40 s.
///
/// It writes what a read uses, and no runs. The shifts are those of `src/server/database/ranking.rs`.
pub fn large_board(digest: &str, entries: usize) -> String {
    let physics = tiltway::sim::PHYSICS_VERSION;
    let counts = [12, 30, 38, 46].into_iter().enumerate().map(|(level, shift)| {
        format!(
            "INSERT INTO counts SELECT 1, {level}, place >> {shift}, COUNT(*) FROM entries WHERE board = 1 GROUP BY 3;"
        )
    });
    format!(
        "INSERT INTO boards VALUES (1, '{digest}', 'assisted', '', {physics}, {entries});
         CREATE TEMPORARY TABLE crowd AS
           WITH RECURSIVE numbers (n) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n < {entries})
           SELECT n, CAST(1000000000000000 + n AS TEXT) AS id FROM numbers;
         INSERT INTO players SELECT id, '', 'Simulated ' || n, '', 0, 0 FROM crowd;
         INSERT INTO entries SELECT 1, (20000 + n % 2 * (n * 7919 % 40001 - 10000)) * 1073741824 + n, id, id FROM crowd ORDER BY 2;
         {}",
        String::from_iter(counts)
    )
}
