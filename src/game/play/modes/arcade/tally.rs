//! The points that a goal wins, part by part.

const POINTS_A_PICKUP: u64 = 100;
const POINTS_A_SECOND_LEFT: u64 = 100;
const POINTS_A_LIFE_LEFT: u64 = 1000;
const POINTS_FOR_NO_CONTINUE: u64 = 10_000;
/// A stage with no limit, or a long one, pays for no more seconds than this.
const USUAL_LIMIT: f64 = 60.0;

/// One line of a tally.
#[derive(Clone, Debug, PartialEq)]
pub struct Points {
    pub name: &'static str,
    /// How the amount comes about, such as "3 × 100".
    pub reckoning: String,
    pub amount: u64,
}

/// What a run that reached a goal had done.
#[derive(Clone, Copy)]
pub struct Goal {
    pub time: f64,
    pub time_limit: Option<f64>,
    pub pickups: u32,
    /// How many stages it advances.
    pub warp: u32,
}

/// What the one try of a bonus stage had done, however it ended.
#[derive(Clone, Copy)]
pub struct BonusTry {
    pub pickups: u32,
    /// The value of all the stage's pickups.
    pub top_score: u64,
    /// The goal, if one was reached.
    pub goal: Option<Goal>,
}

/// The parts of what one goal wins.
#[derive(Clone, Debug, PartialEq)]
pub struct Tally {
    pub parts: Vec<Points>,
}

impl Tally {
    pub fn of(goal: Goal) -> Self {
        let limit = goal.time_limit.unwrap_or(USUAL_LIMIT).min(USUAL_LIMIT);
        // Times are whole milliseconds. Counting in them keeps 60 − 27.7 from paying for 32.29 s.
        let milliseconds_left = ((limit - goal.time).max(0.0) * 1000.0).round() as u64;
        let hundredths_left = milliseconds_left / 10;
        let mut tally = Self { parts: Vec::new() };
        let seconds = format!("{}.{:02} s × {POINTS_A_SECOND_LEFT}", hundredths_left / 100, hundredths_left % 100);
        // The name must not claim the seconds that the timer showed, where those are not the ones that pay.
        let name = if goal.time_limit == Some(limit) { "Time left" } else { "Left of 60 s" };
        tally.add(name, seconds, hundredths_left * POINTS_A_SECOND_LEFT / 100);
        if goal.pickups > 0 {
            tally.add_each("Coins", goal.pickups, POINTS_A_PICKUP);
        }
        if goal.warp > 1 {
            let extra = tally.total() * u64::from(goal.warp - 1);
            tally.add("Warp goal", format!("all × {}", goal.warp), extra);
        }
        tally
    }

    pub fn of_bonus(played: BonusTry) -> Self {
        let Some(goal) = played.goal else {
            let mut tally = Self { parts: Vec::new() };
            tally.add_each("Coins", played.pickups, POINTS_A_PICKUP);
            return tally;
        };
        // A bonus stage leads nowhere, so its warp goals are plain ones.
        let mut tally = Self::of(Goal { warp: 1, ..goal });
        if played.top_score > 0 && u64::from(played.pickups) >= played.top_score {
            tally.add("Every coin", "all × 2".into(), tally.total());
        }
        tally
    }

    /// Adds what the last goal of a course wins besides.
    pub fn add_course_bonus(&mut self, lives: u32, has_continued: bool) {
        self.add_each("Lives left", lives, POINTS_A_LIFE_LEFT);
        if !has_continued {
            self.add("No continue used", String::new(), POINTS_FOR_NO_CONTINUE);
        }
    }

    pub fn total(&self) -> u64 {
        self.parts.iter().map(|part| part.amount).sum()
    }

    fn add(&mut self, name: &'static str, reckoning: String, amount: u64) {
        self.parts.push(Points { name, reckoning, amount });
    }

    fn add_each(&mut self, name: &'static str, count: u32, points: u64) {
        self.add(name, format!("{count} × {points}"), u64::from(count) * points);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_says_how_its_amount_comes_about() {
        let mut tally = Tally::of(Goal { time: 27.7, time_limit: Some(90.0), pickups: 3, warp: 3 });
        tally.add_course_bonus(2, false);
        let parts: Vec<_> = tally.parts.iter().map(|part| (part.name, part.reckoning.as_str(), part.amount)).collect();
        let expected = [
            ("Left of 60 s", "32.30 s × 100", 3230),
            ("Coins", "3 × 100", 300),
            ("Warp goal", "all × 3", 7060),
            ("Lives left", "2 × 1000", 2000),
            ("No continue used", "", 10_000),
        ];
        assert_eq!(parts, expected);
        assert_eq!(tally.total(), (3230 + 300) * 3 + 12_000);
    }

    #[test]
    fn a_bonus_stage_pays_for_its_coins_however_it_ends_and_double_for_all_of_them_at_the_goal() {
        let points = |pickups, is_won: bool| {
            let goal = is_won.then_some(Goal { time: 20.0, time_limit: Some(30.0), pickups, warp: 3 });
            Tally::of_bonus(BonusTry { pickups, top_score: 50, goal }).total()
        };
        assert_eq!([points(0, false), points(50, false), points(49, true), points(50, true)], [0, 5000, 5900, 12_000]);
    }

    #[test]
    fn a_goal_past_the_usual_limit_wins_nothing_for_time() {
        assert_eq!(Tally::of(Goal { time: 75.0, time_limit: None, pickups: 0, warp: 1 }).total(), 0);
    }
}
