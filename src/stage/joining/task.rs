//! The order of the work of joining.

use super::joiner::Joiner;
use crate::source::Problems;

/// Something to find out about one object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Task {
    /// What lies between its parent's frame and its own pose.
    Offset(usize),
    /// Its frame in the stage, or in the part that it is written in.
    Frame(usize),
    /// Its shape, if that is a track that is yet to be built.
    Shape(usize),
    /// The box round it.
    Extent(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    New,
    Waiting,
    Done,
}

pub(super) struct Tasks {
    progress: Vec<[Progress; 4]>,
}

impl Task {
    pub fn object(self) -> usize {
        let (Self::Offset(object) | Self::Frame(object) | Self::Shape(object) | Self::Extent(object)) = self;
        object
    }
}

impl Tasks {
    pub fn of(objects: usize) -> Self {
        Self { progress: vec![[Progress::New; 4]; objects] }
    }

    /// Does a task, and first all that it needs. It loops, since a chain of them can be longer than the stack is deep.
    pub fn finish(&mut self, first: Task, joiner: &mut Joiner) -> Result<(), Problems> {
        // Each waits for the next, and has the needs that it has yet to look at.
        let mut chain: Vec<(Task, Vec<Task>)> = Vec::new();
        let mut next = Some(first);
        loop {
            match next.map(|task| (task, *self.progress(task))) {
                Some((task, Progress::New)) => {
                    *self.progress(task) = Progress::Waiting;
                    chain.push((task, joiner.needs(task)));
                }
                Some((task, Progress::Waiting)) => {
                    let members = chain.iter().map(|(member, _)| *member).skip_while(|&member| member != task);
                    return Err(joiner.cycle(members.map(Task::object).collect()));
                }
                Some((_, Progress::Done)) => {}
                None => {
                    let (task, _) = chain.pop().expect("the last task has no more needs");
                    joiner.perform(task)?;
                    *self.progress(task) = Progress::Done;
                }
            }
            let Some((_, needs)) = chain.last_mut() else { return Ok(()) };
            next = needs.pop();
        }
    }

    fn progress(&mut self, task: Task) -> &mut Progress {
        let [offset, frame, shape, extent] = &mut self.progress[task.object()];
        match task {
            Task::Offset(_) => offset,
            Task::Frame(_) => frame,
            Task::Shape(_) => shape,
            Task::Extent(_) => extent,
        }
    }
}
