//! What is timed.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use tiltway::math::Random;

use crate::harness::{Player, Request, Sql};
use crate::workload::{Run, costly_packs, crowd_player, large_board};

const CALLERS: usize = 16;
const READS: usize = 2000;
const CALLS_A_SAMPLE: usize = 300;

static PLAYERS: AtomicUsize = AtomicUsize::new(0);

pub struct Bench<'a> {
    pub url: &'a str,
    pub database: &'a str,
    pub runs: Vec<Run>,
}

impl Bench<'_> {
    /// Each run is a new player's, so each is simulated, stored and ranked.
    pub fn submit_runs(&self, runs: &[Run], count: usize) {
        let bytes_before = self.stored_bytes();
        let next = AtomicUsize::new(0);
        let call = || {
            let numbers =
                std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&number| number < count);
            Vec::from_iter(numbers.map(|number| self.submit(&runs[number % runs.len()])))
        };
        let began = Instant::now();
        let waits = std::thread::scope(|scope| {
            let callers: Vec<_> = (0..CALLERS).map(|_| scope.spawn(call)).collect();
            callers.into_iter().flat_map(|caller| caller.join().expect("every run is taken")).collect()
        });
        let rate = count as f64 / began.elapsed().as_secs_f64();
        let mean_length = runs.iter().map(|run| run.seconds).sum::<f64>() / runs.len() as f64;
        let bytes = (self.stored_bytes() - bytes_before) / count as i64;
        println!("{count} runs of {} stages, {mean_length:.1} s long on average, from {CALLERS} callers", runs.len());
        println!("  {rate:.0} verified runs a second, and {bytes} bytes stored for each");
        println!("  each answer: {}", spread(waits));
    }

    pub fn call_during_costly_uploads(&self) {
        let sample = || {
            let read = Request::get(&format!("/api/boards/{}", self.runs[0].digest));
            let reads = (0..CALLS_A_SAMPLE).map(|_| self.time(&read)).collect();
            let runs = self.runs.iter().cycle().take(CALLS_A_SAMPLE).map(|run| self.submit(run)).collect();
            println!("  a board: {}\n  a run:   {}", spread(reads), spread(runs));
        };
        println!("One caller, with nothing else going on");
        sample();
        let is_done = AtomicBool::new(false);
        let packs = costly_packs();
        println!("One caller, while {} others upload costly stages again and again", packs.len());
        std::thread::scope(|scope| {
            for pack in &packs {
                scope.spawn(|| {
                    while !is_done.load(Ordering::Relaxed) {
                        let upload = Request::new("POST", "/api/packs").body(pack.clone());
                        assert_eq!(upload.signed(&Player::new("costly"), self.url).send(self.url).status, 422);
                    }
                });
            }
            sample();
            is_done.store(true, Ordering::Relaxed);
        });
    }

    /// Each read has the top 50, the count, and a random player's rank and neighbours.
    pub fn read_a_large_board(&self, entries: usize) {
        let digest = &self.runs[0].digest;
        let mut sql = Sql::connect(self.database);
        sql.execute(&large_board(digest, entries));
        let rank_by_counting = |sql: &mut Sql, player: &str| {
            let place = format!("SELECT place FROM entries WHERE board = 1 AND player = '{player}'");
            sql.number(&format!("SELECT COUNT(*) FROM entries WHERE board = 1 AND place <= ({place})"))
        };
        let read = |player: &str| Request::get(&format!("/api/boards/{digest}?class=assisted&player={player}"));
        let mut random = Random::new(17);
        let mut random_player = || crowd_player(1 + random.word() as usize % entries);
        if !self.is_sqlite() {
            // PostgreSQL does this by itself, a minute or so after such a load.
            sql.execute("VACUUM ANALYZE");
        }
        for player in std::iter::repeat_with(&mut random_player).take(10) {
            let board = read(&player).send(self.url).json();
            assert_eq!(board["count"], entries);
            assert_eq!(board["friends"][0]["rank"], rank_by_counting(&mut sql, &player));
        }
        let waits = (0..READS).map(|_| self.time(&read(&random_player()))).collect();
        println!("A board of {entries} entries, with a player's rank\n  each read: {}", spread(waits));
    }

    fn submit(&self, run: &Run) -> Duration {
        let player = Player::new(PLAYERS.fetch_add(1, Ordering::Relaxed));
        self.time(&run.request.clone().signed(&player, self.url))
    }

    fn time(&self, request: &Request) -> Duration {
        let began = Instant::now();
        request.send(self.url).text();
        began.elapsed()
    }

    fn is_sqlite(&self) -> bool {
        self.database.starts_with("sqlite")
    }

    fn stored_bytes(&self) -> i64 {
        Sql::connect(self.database).number(if self.is_sqlite() {
            "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()"
        } else {
            "SELECT pg_database_size(current_database())"
        })
    }
}

fn spread(mut waits: Vec<Duration>) -> String {
    waits.sort();
    let [median, high, most] =
        [0.5, 0.99, 1.0].map(|fraction| waits[((waits.len() - 1) as f64 * fraction) as usize].as_secs_f64() * 1000.0);
    format!("median {median:.1} ms, 99th percentile {high:.1} ms, longest {most:.1} ms")
}
