//! What an upload may be, and what checking it may cost.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Site;
use super::harness::Player;
use super::runs::{lane_text, pushed, stage_of};
use crate::common::repository;

/// It can hold what `tiltway pack` would refuse.
fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in [("tiltway-pack.json", &br#"{"format": 1}"#[..])].iter().chain(files) {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_pack_that_is_unproved_or_reads_outside_itself_is_refused_with_its_cause() {
    let site = Site::on_sqlite();
    let lane = lane_text("Lane", 10);
    let proof = pushed(&stage_of(&lane), 1.0).to_bytes();
    let longer = lane_text("Lane", 30);
    let mut forged = pushed(&stage_of(&lane), 1.0);
    forged.header.fingerprint = stage_of(&longer).fingerprint();
    let mesh = repository().join("stages/1-breakfast/toast.glb");
    site.folder.write("server-0/toast.glb", std::fs::read(&mesh).unwrap());
    let with_mesh = |path: &str| format!("{lane}[[object]]\nbody = 'none'\nshape.mesh = '{path}'\n");
    let many: Vec<_> = (0..101).map(|number| format!("{number}.toml")).collect();
    for (pack, cause) in [
        (b"not a zip".to_vec(), "not a pack"),
        (
            zipped(&[("a.toml", lane.as_bytes()), ("a.replay", &proof), ("b.toml", longer.as_bytes())]),
            "b.toml has no winning run",
        ),
        (zipped(&[("a.toml", longer.as_bytes()), ("a.replay", &forged.to_bytes())]), "a.toml has no winning run"),
        (zipped(&[("a.toml", lane.replace("shape", "shpe").as_bytes())]), "a.toml:6:1"),
        (zipped(&[("a.toml", with_mesh(mesh.to_str().unwrap()).as_bytes()), ("a.replay", &proof)]), "toast.glb"),
        (zipped(&[("a.toml", with_mesh("toast.glb").as_bytes()), ("a.replay", &proof)]), "toast.glb"),
        (zipped(&[("../a.toml", lane.as_bytes())]), "`..`"),
        (zipped(&Vec::from_iter(many.iter().map(|name| (name.as_str(), lane.as_bytes())))), "limit of 100 stages"),
    ] {
        site.upload(&Player::new("designer"), pack).assert_refused(422, cause);
    }
    assert_eq!(site.get("/api/packs").json()["packs"], serde_json::json!([]));
}

#[cfg(target_os = "linux")]
mod in_a_worker {
    use std::fs::read_to_string;

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;
    use crate::online::wait_until;

    /// Those of a server's children that yield, and have confined themselves.
    fn confined_workers(site: &Site) -> Vec<i32> {
        let processes = std::fs::read_dir("/proc").unwrap().flatten();
        let processes = processes.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let parent = format!("PPid:\t{}\n", site.servers[0].process.id());
        let has = |process: &i32, file: &str, part: &str| {
            let text = read_to_string(format!("/proc/{process}/{file}")).unwrap_or_default();
            text.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").contains(part)
        };
        let limits = ["Max open files 0 0", "Max data size 1073741824 1073741824"];
        let is_confined = |process: &i32| limits.iter().all(|limit| has(process, "limits", limit));
        processes
            .filter(|process| has(process, "status", &parent) && has(process, "cmdline", "--yields"))
            .filter(is_confined)
            .collect()
    }

    #[test]
    fn a_check_that_never_ends_delays_no_other_request_and_its_death_is_a_refusal() {
        let site = Site::on_sqlite();
        let stage = site.lane();
        wait_until("the first upload's worker had gone", || confined_workers(&site).is_empty());
        let costly = lane_text("Costly", 10) + "[[object]]\nrepeat.count = 90000\nbody = 'trigger'\nshape.sphere = 9\n";
        let files = ["a.toml", "b.toml"].map(|name| (name, costly.as_bytes()));
        std::thread::scope(|scope| {
            let upload = scope.spawn(|| site.upload(&Player::new("costly"), zipped(&files)));
            let mut worker = None;
            wait_until("a worker was checking it", || {
                worker = confined_workers(&site).pop().and_then(Pid::from_raw);
                worker.is_some()
            });
            kill_process(worker.unwrap(), Signal::STOP).unwrap();

            site.get("/health").json();
            site.submit(&Player::new("player"), &stage, &pushed(&stage, 1.0)).json();
            site.publish(&Player::new("other"), &[("lane.toml", &lane_text("Other", 12))]);
            assert!(!upload.is_finished());
            kill_process(worker.unwrap(), Signal::KILL).unwrap();
            upload.join().unwrap().assert_refused(422, "limit of 1024 MB");
        });

        // The worker that kept the lane loaded is replaced when it is next needed.
        for worker in confined_workers(&site) {
            _ = kill_process(Pid::from_raw(worker).unwrap(), Signal::KILL);
        }
        site.submit(&Player::new("later"), &stage, &pushed(&stage, 1.0)).json();
    }
}
