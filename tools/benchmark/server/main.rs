//! A server on the loopback address, with its callers on the same cores. It needs Linux or macOS.
//!
//! `cargo bench --no-default-features --features online --bench server -- [--postgres]`

#[cfg(unix)]
#[allow(dead_code, unused_imports, reason = "the tests use more of it")]
#[path = "../../../tests/tiltway/online/harness/mod.rs"]
mod harness;
#[cfg(unix)]
mod measures;
#[cfg(unix)]
mod workload;

#[cfg(not(unix))]
fn main() {
    eprintln!("This benchmark needs Linux or macOS.");
}

#[cfg(unix)]
fn main() {
    use clap::Parser;

    #[derive(Parser)]
    struct Arguments {
        /// Start a PostgreSQL, and use that in place of SQLite
        #[arg(long)]
        postgres: bool,
        /// How many runs to submit for each figure
        #[arg(long, default_value_t = 4000)]
        runs: usize,
        /// How many entries the large board has
        #[arg(long, default_value_t = 1_000_000)]
        entries: usize,
        /// Cargo passes this
        #[arg(long, hide = true)]
        bench: bool,
    }

    let arguments = Arguments::parse();
    let home = tempfile::tempdir().expect("there is a temporary folder");
    let postgres = arguments.postgres.then(harness::Postgres::new);
    let sqlite = || format!("sqlite:{}", home.path().join("tiltway.sqlite").display());
    let database = postgres.as_ref().map_or_else(sqlite, harness::Postgres::url);
    let server = harness::Server::start(home.path(), &["--database", &database, "--rate-factor", "100000"]);
    harness::Request::get("/health").send(&server.url).json();

    let bench = measures::Bench { url: &server.url, database: &database, runs: workload::campaign_runs() };
    // Later worlds have more machines, which cost more in each tick.
    for stages in [10, 40, bench.runs.len()] {
        bench.submit_runs(&bench.runs[..stages], arguments.runs);
    }
    bench.call_during_costly_uploads();
    bench.read_a_large_board(arguments.entries);
}
