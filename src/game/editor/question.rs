//! What the editor asks before anything could be lost.

/// What is being closed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Departure {
    CloseEditor,
    QuitGame,
    /// The stage, for another that has been loaded.
    OpenNextStage,
}

pub enum Question {
    /// It holds the file that an earlier editor left unsaved.
    Recover(Vec<u8>),
    /// Something else changed the file, and there are unsaved edits too.
    Clash,
    SaveBefore(Departure),
    /// With nothing unsaved.
    Close,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Restore,
    DiscardRecovered,
    KeepMine,
    TakeFile,
    SaveAndLeave(Departure),
    LeaveUnsaved(Departure),
    Close,
    KeepEditing,
}

impl Question {
    pub fn heading(&self) -> &'static str {
        match self {
            Self::Recover(_) => "There are unsaved edits from last time",
            Self::Clash => "The file changed on the disk",
            Self::SaveBefore(_) => "Save your edits?",
            Self::Close => "Close the editor?",
        }
    }

    pub fn explanation(&self) -> &'static str {
        match self {
            Self::Recover(_) => "The editor stopped before they were saved. Restoring them can be undone.",
            Self::Clash => {
                "You have unsaved edits too. If you keep yours, saving replaces the file. Taking the file's can be undone."
            }
            Self::SaveBefore(_) => "They are lost if you do not.",
            Self::Close => "Everything is saved.",
        }
    }

    /// Enter or a pad's A gives the first.
    pub fn answers(&self) -> Vec<Answer> {
        match *self {
            Self::Recover(_) => vec![Answer::Restore, Answer::DiscardRecovered],
            Self::Clash => vec![Answer::KeepMine, Answer::TakeFile],
            Self::SaveBefore(departure) => {
                vec![Answer::SaveAndLeave(departure), Answer::LeaveUnsaved(departure), Answer::KeepEditing]
            }
            Self::Close => vec![Answer::Close, Answer::KeepEditing],
        }
    }
}

impl Answer {
    pub fn label(self) -> &'static str {
        match self {
            Self::Restore => "Restore them",
            Self::DiscardRecovered => "Discard them",
            Self::KeepMine => "Keep mine",
            Self::TakeFile => "Take the file's",
            Self::SaveAndLeave(_) => "Save",
            Self::LeaveUnsaved(_) => "Do not save",
            Self::Close => "Close",
            Self::KeepEditing => "Keep editing",
        }
    }
}
