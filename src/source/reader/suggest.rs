//! Help for a name or a character that is nearly right.

/// The work of all the suggestions for one load, in pairs of characters compared. Past it there are no more.
const MAX_WORK: usize = 20_000_000;
/// The work of handling one more name, however short.
const WORK_OF_A_NAME: usize = 20;
const LONGEST_COMPARED: usize = 100;
const MOST_LISTED: usize = 40;

#[derive(Default)]
pub(super) struct Suggester {
    work: usize,
}

impl Suggester {
    /// The nearest of the `known` names or else, if they are few, all of them.
    pub fn nearest_or_all<'a>(&mut self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
        let known = self.afford(name, known)?;
        let all = || (1..=MOST_LISTED).contains(&known.len()).then(|| format!("there are: {}", known.join(", ")));
        nearest(name, &known).or_else(all)
    }

    pub fn nearest<'a>(&mut self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
        nearest(name, &self.afford(name, known)?)
    }

    /// The names, sorted, unless comparing them with `name` is more work than is left.
    fn afford<'a>(&mut self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<Vec<&'a str>> {
        let mut names = Vec::new();
        for other in known {
            if self.work > MAX_WORK {
                return None;
            }
            // A glTF node's name can be long enough to overflow 32 bits.
            let comparing = other.len().saturating_mul(name.len().clamp(1, LONGEST_COMPARED));
            self.work = (self.work + WORK_OF_A_NAME).saturating_add(comparing);
            names.push(other);
        }
        names.sort_unstable();
        names.dedup();
        Some(names)
    }
}

fn nearest(name: &str, known: &[&str]) -> Option<String> {
    if name.len() >= LONGEST_COMPARED {
        return None;
    }
    let name = name.to_lowercase();
    let allowed = (name.chars().count() / 3).max(1);
    let similar = known.iter().filter(|other| other.len().abs_diff(name.len()) <= 4 * allowed);
    let distances = similar.map(|other| (strsim::damerau_levenshtein(&name, &other.to_lowercase()), other));
    let (distance, other) = distances.min()?;
    (distance <= allowed).then(|| format!("did you mean `{other}`?"))
}

/// Help for a character that looks like an ASCII one, as text pasted from a web page often has.
pub(super) fn look_alike(character: char) -> Option<String> {
    let (what, remedy) = match character {
        '“' | '”' | '„' | '‘' | '’' => ("a curly quote", "type a straight one, \""),
        '−' | '–' | '—' => ("a long dash", "type a plain minus, -"),
        '\u{200b}'..='\u{200f}' | '\u{feff}' => ("an invisible character", "delete it"),
        _ if character.is_whitespace() && !character.is_ascii() => ("a special space", "type a plain one"),
        _ => return None,
    };
    Some(format!("there is {what} here (U+{:04X}): {remedy}", u32::from(character)))
}
