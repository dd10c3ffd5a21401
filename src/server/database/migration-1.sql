-- A migration is never changed once it is released. It is in SQLite's dialect, which `mod.rs` translates.
-- No column is null, and yes or no is 1 or 0. Moments are seconds since 1970.

CREATE TABLE players (
  id TEXT NOT NULL PRIMARY KEY,
  public_key TEXT NOT NULL,
  -- Empty until the player gives one.
  name TEXT NOT NULL,
  -- The name in lower case. SQLite's own LOWER knows only ASCII.
  words TEXT NOT NULL,
  name_hidden BIGINT NOT NULL,
  banned BIGINT NOT NULL
) WITHOUT ROWID;
CREATE INDEX players_moderated ON players (id) WHERE name_hidden = 1 OR banned = 1;

-- The signed requests that have been answered, for as long as their signatures hold.
CREATE TABLE nonces (
  hash TEXT NOT NULL PRIMARY KEY,
  expires BIGINT NOT NULL
) WITHOUT ROWID;

CREATE TABLE tokens (
  role TEXT NOT NULL PRIMARY KEY,
  hash TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE boards (
  id BIGINT NOT NULL PRIMARY KEY,
  digest TEXT NOT NULL,
  class TEXT NOT NULL,
  -- Empty but for a stage of the day's own board.
  day TEXT NOT NULL,
  physics BIGINT NOT NULL,
  -- How many runs it has stored. It orders equal times.
  arrivals BIGINT NOT NULL,
  UNIQUE (digest, class, day, physics)
);

-- Each run that was its player's best when it came.
CREATE TABLE runs (
  id TEXT NOT NULL PRIMARY KEY,
  board BIGINT NOT NULL REFERENCES boards (id),
  player TEXT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
  -- Its milliseconds, and then its number among the board's arrivals in 30 bits.
  place BIGINT NOT NULL,
  -- A hash of its stages and its inputs.
  inputs TEXT NOT NULL,
  -- Why it waits for review, or empty.
  flag TEXT NOT NULL,
  hidden BIGINT NOT NULL,
  -- The newest physics under which it has been simulated.
  checked BIGINT NOT NULL,
  received BIGINT NOT NULL,
  UNIQUE (player, board, inputs)
);
CREATE INDEX runs_flagged ON runs (received) WHERE flag <> '';
CREATE INDEX runs_hidden ON runs (received) WHERE hidden = 1;
CREATE INDEX runs_by_physics ON runs (checked, id);

-- The goals of a run, each with the replay that the server made.
CREATE TABLE legs (
  run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  leg BIGINT NOT NULL,
  stage TEXT NOT NULL,
  milliseconds BIGINT NOT NULL,
  replay BLOB NOT NULL,
  PRIMARY KEY (run, leg)
);

-- The first run that had each stretch of steering.
CREATE TABLE samples (
  hash BIGINT NOT NULL PRIMARY KEY,
  run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX samples_by_run ON samples (run);

-- Each player's best run that is not hidden. A banned player has none.
CREATE TABLE entries (
  board BIGINT NOT NULL,
  place BIGINT NOT NULL,
  player TEXT NOT NULL,
  run TEXT NOT NULL,
  PRIMARY KEY (board, place, player)
) WITHOUT ROWID;
CREATE UNIQUE INDEX entries_by_player ON entries (player, board);

-- How many entries each range of places has. See `ranking.rs`.
CREATE TABLE counts (
  board BIGINT NOT NULL,
  level BIGINT NOT NULL,
  bucket BIGINT NOT NULL,
  entries BIGINT NOT NULL,
  PRIMARY KEY (board, level, bucket)
) WITHOUT ROWID;

CREATE TABLE packs (
  id TEXT NOT NULL PRIMARY KEY,
  owner TEXT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  -- Its name, and those of its stages and their authors, in lower case.
  words TEXT NOT NULL,
  version BIGINT NOT NULL,
  -- These two are of its file.
  hash TEXT NOT NULL,
  size BIGINT NOT NULL,
  stage_count BIGINT NOT NULL,
  -- Percentages, or -1 if it could not be rated.
  novice BIGINT NOT NULL,
  regular BIGINT NOT NULL,
  expert BIGINT NOT NULL,
  hidden BIGINT NOT NULL,
  -- In microseconds, since it orders packs.
  updated BIGINT NOT NULL,
  UNIQUE (owner, name)
);
CREATE INDEX packs_by_date ON packs (updated);

CREATE TABLE pack_files (
  pack TEXT NOT NULL PRIMARY KEY REFERENCES packs (id) ON DELETE CASCADE,
  bytes BLOB NOT NULL
);

-- The stages and then the courses of each pack's latest version.
CREATE TABLE listings (
  pack TEXT NOT NULL REFERENCES packs (id) ON DELETE CASCADE,
  number BIGINT NOT NULL,
  digest TEXT NOT NULL,
  -- Empty for a course.
  fingerprint TEXT NOT NULL,
  name TEXT NOT NULL,
  author TEXT NOT NULL,
  path TEXT NOT NULL,
  link_name TEXT NOT NULL,
  -- The digests of a course's stages, between spaces.
  stages TEXT NOT NULL,
  novice BIGINT NOT NULL,
  regular BIGINT NOT NULL,
  expert BIGINT NOT NULL,
  -- When a version of the pack first had this digest, in microseconds.
  first_listed BIGINT NOT NULL,
  picture BLOB NOT NULL,
  PRIMARY KEY (pack, number)
);
CREATE INDEX listings_by_digest ON listings (digest);
CREATE INDEX listings_by_fingerprint ON listings (fingerprint);

CREATE TABLE ratings (
  pack TEXT NOT NULL REFERENCES packs (id) ON DELETE CASCADE,
  player TEXT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
  stars BIGINT NOT NULL,
  PRIMARY KEY (pack, player)
) WITHOUT ROWID;
CREATE INDEX ratings_by_player ON ratings (player);

CREATE TABLE inbox (
  -- From a hash of its bytes.
  id TEXT NOT NULL PRIMARY KEY,
  player TEXT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
  is_log BIGINT NOT NULL,
  size BIGINT NOT NULL,
  -- Those of the stages that it is about, between spaces.
  fingerprints TEXT NOT NULL,
  received BIGINT NOT NULL,
  bytes BLOB NOT NULL
);
CREATE INDEX inbox_by_player ON inbox (player, size);
CREATE INDEX inbox_by_date ON inbox (received);
