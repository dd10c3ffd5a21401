//! What the benchmark sends and stores.

use std::io::{Cursor, Write};
use std::path::Path;

use tiltway::replay::{Marks, Replay};
use tiltway::solver::is_through_camera;
use tiltway::source::Disk;
use tiltway::stage::Stage;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::harness::{Request, submission};

/// Small files that ask for much work: spinners under the ball, triggers round it, and rules with many members.
const COSTLY_OBJECTS: [&str; 3] = [
    "{ repeat.count = 3000, position = [0, -0.5, 0], shape.cylinder = { radius = 1, height = 1 }, spin = [0, 30000, 0] }",
    "{ repeat.count = 90000, body = 'trigger', shape.sphere = 9 }",
    "{ repeat.count = 1000, body = 'trigger', shape.sphere = 3, on = [{ when = 'enter', action = 'hide', group = 'g' }] },
     { repeat.count = 60000, group = 'g', position = [50, 0, 0], shape.sphere = 1 }",
];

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

pub fn costly_packs() -> Vec<Vec<u8>> {
    let pack = |objects: &str| -> zip::result::ZipResult<_> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file("tiltway-pack.json", SimpleFileOptions::default())?;
        write!(zip, r#"{{"format": 1}}"#)?;
        zip.start_file("costly.toml", SimpleFileOptions::default())?;
        write!(zip, "format = 1\nname = 'Costly'\nstart.position = [0, 0.5, 0]\nobject = [{objects}]")?;
        Ok(zip.finish()?.into_inner())
    };
    COSTLY_OBJECTS.iter().map(|objects| pack(objects).expect("it fits in memory")).collect()
}

/// The id of the large board's player of this number, from 1.
pub fn crowd_player(number: usize) -> String {
    (10_usize.pow(15) + number).to_string()
}

/// Adds an assisted board. Half of its players hold one key and so have one time, and the rest are spread over 40 s.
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
         INSERT INTO players SELECT id, '', 'Simulated ' || n, 0, 0 FROM crowd;
         INSERT INTO entries SELECT 1, (20000 + n % 2 * (n * 7919 % 40001 - 10000)) * 1073741824 + n, id, id FROM crowd ORDER BY 2;
         {}",
        String::from_iter(counts)
    )
}
