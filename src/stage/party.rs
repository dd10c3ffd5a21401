//! The `[party]` table: how several balls share a stage, and what each mode needs of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{BodyKind, Object, Stage, Start};
use crate::mechanics::{Checkpoint, Definition, Goal, Pickup, Target};
use crate::physics::MOST_BALLS;
use crate::physics::tolerances::NEAREST_PLACES;
use crate::source::{Field, Kind, Reader, Value};

const KEY: &str = "party";
const FEWEST_LAP_CHECKPOINTS: usize = 2;
const FEWEST_CLUSTERS: usize = 3;

/// A game for several balls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(not(feature = "game"), non_exhaustive)]
pub enum Mode {
    Race,
    Sumo,
    Hunt,
    Target,
}

impl Mode {
    pub const ALL: [Self; 4] = [Self::Race, Self::Sumo, Self::Hunt, Self::Target];

    /// As a stage's file and the command line write it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Race => "race",
            Self::Sumo => "sumo",
            Self::Hunt => "hunt",
            // It is named after the mechanic.
            Self::Target => Target::KEY,
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|mode| mode.name() == name)
    }

    /// Whether the button does anything in it.
    pub fn has_button(self) -> bool {
        matches!(self, Self::Sumo | Self::Target)
    }
}

/// A stage's settings for several balls.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Party {
    /// The modes that it is an arena for, each once.
    pub modes: Vec<Mode>,
    /// Between two balls.
    pub restitution: f64,
    /// Balls that have none line up round the stage's own start.
    pub starts: Vec<Start>,
    pub laps: u32,
    /// How many tries a round of Target has.
    pub flights: u32,
    /// The strongest wind in Target, in m/s.
    pub top_wind: f64,
    /// The objects of each kind, in order.
    pub(crate) checkpoints: Vec<usize>,
    pub(crate) goals: Vec<usize>,
    /// The objects of each set of pickups that have one parent, in the order of their first.
    pub(crate) clusters: Vec<Vec<usize>>,
}

/// `start` has the keys of one start.
pub(super) fn field(start: Vec<Field>) -> Field {
    let modes = Kind::list(Kind::choice(&Mode::ALL.map(Mode::name)));
    let starts_help = "Where each of up to eight balls begins. Those that have none line up round the stage's `start`.";
    let fields = [
        Field::optional("modes", modes, "The modes that it is an arena for. Party offers it, and time trial does not."),
        Field::defaulted("restitution", Kind::FRACTION, 1.0, "Between two balls, at any speed."),
        Field::defaulted(
            "laps",
            Kind::whole(1, 99),
            1.0,
            "Of a race. A lap is every checkpoint in order, then a goal.",
        ),
        Field::defaulted("flights", Kind::whole(1, 9), 3.0, "The tries in a round of Target."),
        Field::defaulted(
            "top_wind",
            Kind::number(0.0, 30.0, "m/s"),
            4.0,
            "The strongest that a flight of Target draws.",
        ),
        Field::optional("start", Kind::list(Kind::Table(start)), starts_help),
    ];
    Field::table(KEY, "For several balls at once.", fields)
}

fn table_in(document: &Value) -> Value {
    document.get(KEY).cloned().unwrap_or_else(|| Value::defaults(super::fields(), KEY))
}

impl Party {
    pub(super) fn read(document: &Value, objects: &[Object]) -> Self {
        let table = table_in(document);
        let first_use = |mode: &Mode| table.list("modes").iter().position(|name| name.as_text() == Some(mode.name()));
        let mut modes: Vec<_> = Mode::ALL.into_iter().filter(|mode| first_use(mode).is_some()).collect();
        modes.sort_by_key(first_use);
        Self {
            modes,
            restitution: table.number("restitution"),
            starts: table.list("start").iter().map(Start::read).collect(),
            laps: table.number("laps") as u32,
            flights: table.number("flights") as u32,
            top_wind: table.number("top_wind"),
            checkpoints: (0..objects.len()).filter(|&object| objects[object].has::<Checkpoint>()).collect(),
            goals: (0..objects.len()).filter(|&object| objects[object].has::<Goal>()).collect(),
            clusters: clusters_of(objects),
        }
    }

    /// All of it that affects play. It is empty at the defaults, so that a stage with no `[party]` keeps its hashes.
    pub(super) fn numbers(&self) -> Vec<f64> {
        let settings = [self.restitution, self.laps.into(), self.flights.into(), self.top_wind];
        let defaults = Value::defaults(super::fields(), KEY);
        let usual = ["restitution", "laps", "flights", "top_wind"].map(|key| defaults.number(key));
        if self.starts.is_empty() && settings == usual {
            return Vec::new();
        }
        let mut numbers = settings.to_vec();
        for start in &self.starts {
            numbers.extend(start.position.to_array());
            numbers.extend(start.velocity.to_array());
            numbers.push(start.yaw);
        }
        numbers
    }
}

fn clusters_of(objects: &[Object]) -> Vec<Vec<usize>> {
    let mut clusters: Vec<Vec<usize>> = Vec::new();
    let mut cluster_of_parent = BTreeMap::new();
    for (index, object) in objects.iter().enumerate().filter(|(_, object)| object.has::<Pickup>()) {
        let new = clusters.len();
        let cluster = object.parent.map_or(new, |parent| *cluster_of_parent.entry(parent).or_insert(new));
        if cluster == new {
            clusters.push(Vec::new());
        }
        clusters[cluster].push(index);
    }
    clusters
}

impl Stage {
    /// Whether it names any mode in `party.modes`.
    pub fn is_arena(&self) -> bool {
        !self.party.modes.is_empty()
    }

    /// What it would need for a mode to be played on it, if anything.
    pub fn lack_for(&self, mode: Mode) -> Option<&'static str> {
        let party = &self.party;
        match mode {
            Mode::Race if party.goals.is_empty() => Some("a race needs a goal"),
            Mode::Race if party.laps > 1 && party.checkpoints.len() < FEWEST_LAP_CHECKPOINTS => {
                Some("a race of several laps needs two or more checkpoints, in the order in which a lap passes them")
            }
            Mode::Hunt if party.clusters.len() < FEWEST_CLUSTERS => {
                Some("a hunt needs three or more clusters of coins. A cluster is the pickups that have one parent")
            }
            Mode::Target if !self.objects.iter().any(Object::has::<Target>) => {
                Some("Target needs a hard object with `target`, to come to rest on")
            }
            Mode::Race | Mode::Sumo | Mode::Hunt | Mode::Target => None,
        }
    }
}

/// Refuses starts that cannot all be used, and a mode that the stage lacks something for.
pub(super) fn check(stage: &Stage, reader: &mut Reader) {
    let table = table_in(&stage.document);
    let written = table.list("start");
    if let Some(extra) = written.get(MOST_BALLS) {
        return reader.error(extra.span, format!("this is past the limit of {MOST_BALLS} starts"));
    }
    let starts = &stage.party.starts;
    for (index, start) in starts.iter().enumerate() {
        let overlaps = |earlier: &Start| earlier.position.distance(start.position) < NEAREST_PLACES;
        if let Some(earlier) = starts[..index].iter().position(overlaps) {
            let message = format!("this ball would overlap the one at start {}", earlier + 1);
            reader.error_with(written[index].span_of("position"), message, "put starts at least 1 m apart");
        }
    }
    for name in table.list("modes") {
        let Some(mode) = name.as_text().and_then(Mode::named) else { continue };
        if let Some(lack) = stage.lack_for(mode) {
            reader.error(name.span, lack);
        }
        let can_change = |object: &Object| object.body == BodyKind::Hard && (object.moves || object.can_hide);
        if mode == Mode::Sumo && !stage.objects.iter().any(can_change) {
            let help = "have its rim sink or hide as the round goes on, with an `animation` or a rule";
            reader.warn(name.span, "this arena never shrinks", help);
        }
    }
}

/// Each start, with the table that was written for it.
pub(super) fn written_starts(stage: &Stage) -> impl Iterator<Item = (&Start, &Value)> {
    let written = stage.document.get(KEY).map_or(&[][..], |table| table.list("start"));
    stage.party.starts.iter().zip(written)
}
