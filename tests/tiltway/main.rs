//! The integration tests. They are one binary, so that the game is linked once.

mod common;
mod promises;
