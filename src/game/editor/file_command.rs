//! What the File menu and the course's window can ask for.

use tiltway::party::Mode;

#[derive(Clone, Copy, PartialEq)]
pub enum FileCommand {
    /// Asks for a file, and then uses it.
    Choose(Purpose),
    /// Adds the open stage to the open course.
    AddToCourse,
    /// Opens the stage that has this index in the open course.
    EditFromCourse(usize),
    Publish(Publication),
}

/// What a file is chosen for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    NewStage,
    NewArena(Mode),
    /// A stage or a course.
    Open,
    SaveAs,
    Import,
    NewCourse,
    AddToCourse,
}

/// Work on saved files, which makes a stage or a course ready for its players.
#[derive(Clone, Copy, PartialEq)]
pub enum Publication {
    Prove,
    SetMedals,
    Picture(Framing),
    /// It sets the medals of the stages that have none.
    ProveCourse,
    MissingPictures,
    AllPictures,
    PackCourse,
    /// To the catalogue of a server. Each stage that has no winning run is proved first.
    Upload,
    UploadCourse,
}

/// Where a picture is taken from.
#[derive(Clone, Copy, PartialEq)]
pub enum Framing {
    /// The ball and what lies before it, as in the campaign's pictures.
    Close,
    Overview,
    /// The editor's own camera, at the time that its slider shows.
    PresentView,
}
