//! The server's side of its workers. Each kind of job has a lane of its own, so that none waits behind another kind.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::de::DeserializeOwned;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::child::MAX_MEMORY_BYTES;
use super::job::{Job, frame};
use crate::server::bulk::bulk_work;
use crate::server::error::{Answer, ServerError};

const MAX_ANSWER_BYTES: u32 = 256 << 20;

pub struct Lanes {
    pub built_in_runs: Lane,
    /// A published stage may ask for far more work in each tick than a built-in one does.
    pub published_runs: Lane,
    pub packs: Lane,
    pub reports: Lane,
}

pub struct Lane {
    program: PathBuf,
    terms: Terms,
    /// One for each job that is running.
    turns: Semaphore,
    /// One for each job that is running or waiting.
    tickets: Semaphore,
    idle: Mutex<Vec<Worker>>,
}

#[derive(Clone, Copy)]
struct Terms {
    workers: usize,
    most_waiting: usize,
    time_limit: Duration,
    /// Whether its workers give way to those of the built-in stages.
    yields: bool,
    /// Whether a worker outlasts its job, and so keeps the stages that it has loaded.
    keeps_workers: bool,
}

/// The use of one worker, for any number of jobs.
pub struct Turn<'a> {
    lane: &'a Lane,
    /// It is taken out during a job. So a request that is dropped kills the worker, whose answer nobody would read.
    worker: Option<Worker>,
    _permits: [SemaphorePermit<'a>; 2],
}

struct Worker {
    _process: Child,
    input: ChildStdin,
    output: ChildStdout,
}

impl Lanes {
    pub fn new() -> io::Result<Self> {
        let program = std::env::current_exe()?;
        let cores = std::thread::available_parallelism()?.get();
        let lane = |terms| Lane::new(&program, terms);
        let runs = Terms {
            workers: cores,
            most_waiting: 256,
            time_limit: Duration::from_secs(30),
            yields: false,
            keeps_workers: true,
        };
        let uploads = Terms {
            workers: 4,
            most_waiting: 12,
            time_limit: Duration::from_secs(90),
            yields: true,
            keeps_workers: false,
        };
        Ok(Self {
            built_in_runs: lane(runs),
            published_runs: lane(Terms { workers: cores.max(4), yields: true, ..runs }),
            packs: lane(uploads),
            reports: lane(Terms { workers: 2, most_waiting: 32, ..uploads }),
        })
    }
}

impl Lane {
    fn new(program: &Path, terms: Terms) -> Self {
        Self {
            program: program.into(),
            terms,
            turns: Semaphore::new(terms.workers),
            tickets: Semaphore::new(terms.workers + terms.most_waiting),
            idle: Mutex::default(),
        }
    }

    /// It waits for a worker, and refuses at once if too many jobs are waiting already.
    pub async fn turn(&self) -> Answer<Turn<'_>> {
        let busy = || ServerError::unavailable("the server is busy: try again in a minute");
        let ticket = self.tickets.try_acquire().map_err(|_| busy())?;
        let turn = self.turns.acquire().await.map_err(|_| busy())?;
        Ok(Turn { lane: self, worker: self.idle().pop(), _permits: [ticket, turn] })
    }

    pub async fn ask<A: DeserializeOwned>(&self, job: &Job) -> Answer<A> {
        self.turn().await?.ask(job).await
    }

    /// How many jobs are running or waiting.
    pub fn load(&self) -> usize {
        self.terms.workers + self.terms.most_waiting - self.tickets.available_permits()
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Worker>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn start_worker(&self) -> io::Result<Worker> {
        let mut command = Command::new(&self.program);
        command.arg("worker").args(self.terms.yields.then_some("--yields")).env_remove("PGPASSWORD");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).kill_on_drop(true);
        // Ctrl+C goes to a whole group, and a worker must finish its job while the server stops.
        #[cfg(unix)]
        command.process_group(0);
        let mut process = command.spawn()?;
        let input = process.stdin.take().expect("it is piped");
        let output = process.stdout.take().expect("it is piped");
        Ok(Worker { _process: process, input, output })
    }

    /// A run may have failed only because the machine was busy, so its player is told to send it again.
    fn passed_a_cap(&self, cap: String) -> ServerError {
        tracing::warn!(cap, "a worker was stopped");
        let message = format!("checking it passed the server's limit of {cap}");
        if self.terms.keeps_workers { ServerError::unavailable(message) } else { ServerError::unacceptable(message) }
    }
}

impl Turn<'_> {
    pub async fn ask<A: DeserializeOwned>(&mut self, job: &Job) -> Answer<A> {
        let request = bulk_work(job.size(), || frame(job));
        let time_limit = self.lane.terms.time_limit;
        loop {
            let is_fresh = self.worker.is_none();
            let mut worker = match self.worker.take() {
                Some(worker) => worker,
                None => self.lane.start_worker().map_err(ServerError::fault)?,
            };
            match tokio::time::timeout(time_limit, worker.exchange(&request)).await {
                Ok(Ok(answer)) => {
                    self.worker = Some(worker);
                    let answer: Result<A, String> =
                        bulk_work(answer.len(), || postcard::from_bytes(&answer)).map_err(ServerError::fault)?;
                    return answer.map_err(ServerError::unacceptable);
                }
                // The stages that it kept may be what filled its memory.
                Ok(Err(_)) if !is_fresh => {}
                Ok(Err(_)) => return Err(self.lane.passed_a_cap(format!("{} MB of memory", MAX_MEMORY_BYTES >> 20))),
                Err(_) => return Err(self.lane.passed_a_cap(format!("{} seconds", time_limit.as_secs()))),
            }
        }
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        if self.lane.terms.keeps_workers {
            self.lane.idle().extend(self.worker.take());
        }
    }
}

impl Worker {
    async fn exchange(&mut self, request: &[u8]) -> io::Result<Vec<u8>> {
        self.input.write_all(request).await?;
        self.input.flush().await?;
        let length = self.output.read_u32_le().await?;
        if length > MAX_ANSWER_BYTES {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        let mut answer = vec![0; length as usize];
        self.output.read_exact(&mut answer).await?;
        Ok(answer)
    }
}
