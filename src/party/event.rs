use crate::math::DVec3;

/// Something that happened in a match's tick, for the picture, the sound and the HUD.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum MatchEvent {
    /// Two balls closed at this many m/s, which is over 1.
    Hit {
        players: [usize; 2],
        position: DVec3,
        speed: f64,
    },
    Dash {
        player: usize,
        charge: f64,
    },
    /// A ball fell or was crushed. In Sumo, `by` is who gets the point.
    KnockOut {
        player: usize,
        by: Option<usize>,
    },
    /// A ball has done this many laps, and has more to do.
    Lap {
        player: usize,
        lap: u32,
    },
    Finish {
        player: usize,
    },
    /// Coins appeared round this point.
    Cluster {
        position: DVec3,
    },
    WingsOpened {
        player: usize,
    },
    WingsClosed {
        player: usize,
    },
    /// A flight is over, and this is what a ball that did not fall has scored in it.
    Landed {
        player: usize,
        score: u32,
    },
    /// The balls are back at the starts.
    NewFlight,
    Over,
}
