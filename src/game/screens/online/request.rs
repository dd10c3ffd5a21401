//! A question to a server, and its answer once that has come.

use std::fmt::Display;

use bevy::prelude::*;

use crate::game::platform::Task;
use crate::game::ui::*;

pub const ASKING: &str = "Asking the server…";
/// No message from a server is shown at more length.
const LONGEST_FAILURE: usize = 200;

/// Dropping it discards the answer.
pub struct Request<T> {
    task: Option<Task<Result<T, String>>>,
    /// A failure is a whole sentence.
    answer: Option<Result<T, String>>,
}

impl<T> Default for Request<T> {
    fn default() -> Self {
        Self { task: None, answer: None }
    }
}

impl<T: Send + 'static> Request<T> {
    pub fn new<E: Display>(ask: impl AsyncFnOnce() -> Result<T, E> + Send + 'static) -> Self {
        Self { task: Some(Task::over_network(async move || ask().await.map_err(sentence))), answer: None }
    }

    /// Whether nothing has been asked, or the answer has been taken.
    pub fn is_idle(&self) -> bool {
        self.task.is_none() && self.answer.is_none()
    }

    pub fn is_waiting(&self) -> bool {
        self.task.is_some()
    }

    /// Call it in each frame. It never waits.
    pub fn poll(&mut self) -> Option<&Result<T, String>> {
        if let Some(result) = Task::take_result(&mut self.task) {
            self.answer = Some(result.unwrap_or_else(|panicked| Err(sentence(panicked))));
        }
        self.answer.as_ref()
    }

    /// Like [`poll`](Self::poll), but it gives the answer once.
    pub fn take(&mut self) -> Option<Result<T, String>> {
        self.poll();
        self.answer.take()
    }
}

/// What to show in place of an answer that has not come, or that is a failure.
pub fn excuse<T>(answer: Option<&Result<T, String>>) -> &str {
    match answer {
        Some(Err(failure)) => failure,
        _ => ASKING,
    }
}

pub fn sentence(cause: impl Display) -> String {
    let cause = short(&cause.to_string(), LONGEST_FAILURE);
    let mut letters = cause.trim_end_matches('.').chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).chain(['.']).collect()
}

pub fn note(words: &str) -> Element {
    paragraph(words, SMALL, SLATE, Justify::Left)
}
