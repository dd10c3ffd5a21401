//! What the commands say of medals.

use tiltway::solver::SuggestedMedals;

/// Adds `medals`, which is gold, silver and bronze, and `author_time` to a line of JSON.
pub fn add_medals(line: &mut serde_json::Value, medals: SuggestedMedals) {
    line["medals"] = serde_json::json!([medals.gold, medals.silver, medals.bronze]);
    line["author_time"] = medals.author.into();
}

/// What to tell a designer about a held key that wins in `seconds`.
pub fn held_key_note(seconds: f64, medals: SuggestedMedals) -> String {
    if seconds <= medals.gold {
        format!(
            "A held key wins in {seconds:.3} s, and no run was found to be quicker. \
             If a larger budget finds none either, steering does not matter here."
        )
    } else {
        format!("A held key wins in {seconds:.3} s.")
    }
}
