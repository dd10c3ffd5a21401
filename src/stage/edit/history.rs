//! Undo and redo, as the stretch of text that each step replaced.

#[derive(Debug)]
struct TextChange {
    start: usize,
    old: String,
    new: String,
}

#[derive(Debug)]
pub(super) struct History {
    /// The text after the latest finished step.
    pub settled: String,
    done: Vec<TextChange>,
    undone: Vec<TextChange>,
}

impl History {
    pub fn new(text: &str) -> Self {
        Self { settled: text.into(), done: Vec::new(), undone: Vec::new() }
    }

    pub fn settle(&mut self, text: &str) {
        if text != self.settled {
            self.done.push(TextChange::between(&self.settled, text));
            self.undone.clear();
            self.settled = text.into();
        }
    }

    /// How many steps can be undone and redone.
    pub fn depths(&self) -> [usize; 2] {
        [self.done.len(), self.undone.len()]
    }

    pub fn undo(&mut self) -> bool {
        let Some(change) = self.done.pop() else { return false };
        let reversed = change.reverse(&mut self.settled);
        self.undone.push(reversed);
        true
    }

    pub fn redo(&mut self) -> bool {
        let Some(change) = self.undone.pop() else { return false };
        let reversed = change.reverse(&mut self.settled);
        self.done.push(reversed);
        true
    }
}

impl TextChange {
    fn between(old: &str, new: &str) -> Self {
        let shared = |(a, b): (char, char)| (a == b).then_some(a.len_utf8());
        let start: usize = old.chars().zip(new.chars()).map_while(shared).sum();
        let old = &old[start..];
        let new = &new[start..];
        let tail: usize = old.chars().rev().zip(new.chars().rev()).map_while(shared).sum();
        Self { start, old: old[..old.len() - tail].into(), new: new[..new.len() - tail].into() }
    }

    /// Takes the change back, and gives its inverse.
    fn reverse(self, text: &mut String) -> Self {
        text.replace_range(self.start..self.start + self.new.len(), &self.old);
        Self { start: self.start, old: self.new, new: self.old }
    }
}
