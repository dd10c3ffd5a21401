//! Undo and redo, as the stretch of text that each step replaced.

#[derive(Debug)]
struct Change {
    start: usize,
    old: String,
    new: String,
}

#[derive(Debug)]
pub(super) struct History {
    /// The text after the latest finished step.
    pub settled: String,
    done: Vec<Change>,
    undone: Vec<Change>,
}

impl History {
    pub fn new(text: &str) -> Self {
        Self { settled: text.into(), done: Vec::new(), undone: Vec::new() }
    }

    pub fn settle(&mut self, text: &str) {
        if text != self.settled {
            self.done.push(Change::between(&self.settled, text));
            self.undone.clear();
            self.settled = text.into();
        }
    }

    /// How many steps can be undone and redone.
    pub fn depths(&self) -> [usize; 2] {
        [self.done.len(), self.undone.len()]
    }

    pub fn undo(&mut self) -> bool {
        self.done.pop().map(|change| self.undone.push(change.reverse(&mut self.settled))).is_some()
    }

    pub fn redo(&mut self) -> bool {
        self.undone.pop().map(|change| self.done.push(change.reverse(&mut self.settled))).is_some()
    }
}

impl Change {
    fn between(old: &str, new: &str) -> Self {
        let shared = |(a, b): (char, char)| (a == b).then_some(a.len_utf8());
        let start: usize = old.chars().zip(new.chars()).map_while(shared).sum();
        let (old, new) = (&old[start..], &new[start..]);
        let tail: usize = old.chars().rev().zip(new.chars().rev()).map_while(shared).sum();
        Self { start, old: old[..old.len() - tail].into(), new: new[..new.len() - tail].into() }
    }

    /// Takes the change back, and gives the change that doing so is.
    fn reverse(self, text: &mut String) -> Self {
        text.replace_range(self.start..self.start + self.new.len(), &self.old);
        Self { start: self.start, old: self.new, new: self.old }
    }
}
