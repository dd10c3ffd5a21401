//! The worker's own side: it confines itself, and then answers jobs until its server goes.

use std::any::Any;
use std::io::{self, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

use super::job::{Job, frame};
use super::stages::StageCache;
use super::{built_in, judge, packs, reports};

pub const MAX_MEMORY_BYTES: u64 = 1 << 30;

/// Every worker gives way to its server. With `yields`, it also gives way to the workers without that.
pub fn work(yields: bool) -> io::Result<()> {
    confine(yields)?;
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().map_err(io::Error::other)?;
    let (sender, jobs) = mpsc::channel();
    // The input closes even if the server is killed, and this thread sees that in the middle of a job.
    std::thread::spawn(move || {
        while let Ok(job) = read_job() {
            _ = sender.send(job);
        }
        std::process::exit(0);
    });
    let mut cache = StageCache::default();
    for job in jobs {
        let answered = catch_unwind(AssertUnwindSafe(|| answer(job, &mut cache)));
        let mut output = io::stdout().lock();
        output.write_all(&answered.unwrap_or_else(|panic| refusal_after(&*panic)))?;
        output.flush()?;
    }
    Ok(())
}

fn answer(job: Job, cache: &mut StageCache) -> Vec<u8> {
    match job {
        Job::ListBuiltIn => frame(&built_in::list()),
        Job::JudgeRun { stage, replay, scrutiny } => frame(&match cache.load(&stage) {
            Some(stage) => judge::judge(stage, &replay, scrutiny),
            None => Ok(judge::Judgement::NoStage),
        }),
        Job::CheckPack(bytes) => frame(&packs::check(&bytes)),
        Job::CheckReport { file, log } => frame(&reports::check(file, log.as_deref())),
        Job::WriteReportPage { files, stages } => frame(&Ok::<_, String>(reports::write_page(&files, &stages))),
    }
}

/// Whoever sent the file can then report the fault with it.
fn refusal_after(panic: &dyn Any) -> Vec<u8> {
    let cause = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
    frame(&Err::<(), _>(format!("checking it met a fault in Tiltway: {}", cause.unwrap_or("it has no message"))))
}

fn read_job() -> io::Result<Job> {
    let mut input = io::stdin().lock();
    let mut length = [0; 4];
    input.read_exact(&mut length)?;
    let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
    input.read_exact(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}

#[cfg(unix)]
fn confine(yields: bool) -> io::Result<()> {
    use rustix::process::{Resource, Rlimit, getrlimit, nice, setrlimit};

    const NICENESS: i32 = 5;
    const YIELDING_NICENESS: i32 = 12;
    nice(if yields { YIELDING_NICENESS } else { NICENESS })?;
    // With no new descriptor allowed, its pipes are all that it can ever read or write.
    for (resource, most) in [(Resource::Data, MAX_MEMORY_BYTES), (Resource::Core, 0), (Resource::Nofile, 0)] {
        let most = getrlimit(resource).maximum.map_or(most, |inherited| inherited.min(most));
        setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) })?;
    }
    Ok(())
}

/// Only the cap on time holds here.
#[cfg(not(unix))]
fn confine(_yields: bool) -> io::Result<()> {
    Ok(())
}
