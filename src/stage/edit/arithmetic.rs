//! Edits of numbers that may be written as arithmetic, which is kept.

use super::{Address, Data, Document, Edited};
use crate::math::DVec3;
use crate::source::Expression;

/// What is added to arithmetic is rounded to this many parts of a unit.
const PARTS: f64 = 1e6;

impl Document {
    /// Changes a number from `old`, which is what it comes to now. Arithmetic is kept, and the difference added to it.
    ///
    /// Only the game needs this, and it may change in any release.
    #[doc(hidden)]
    pub fn set_number(&mut self, address: &Address, old: f64, new: f64) -> Edited {
        let data = changed(self.data().at(address), old, new);
        self.set(address, &data)
    }

    /// Like [`set_number`](Self::set_number), for each of a vector's three.
    ///
    /// Only the game needs this, and it may change in any release.
    #[doc(hidden)]
    pub fn set_vector(&mut self, address: &Address, old: DVec3, new: DVec3) -> Edited {
        let written = self.data().at(address).map_or(&[][..], Data::items);
        let data = Data::List((0..3).map(|axis| changed(written.get(axis), old[axis], new[axis])).collect());
        self.set(address, &data)
    }
}

fn changed(written: Option<&Data>, old: f64, new: f64) -> Data {
    let Some(Data::Text(text)) = written else { return Data::Number(new) };
    if rounded(new - old) == 0.0 {
        return Data::Text(text.clone());
    }
    let (head, constant) = split_constant(text).unwrap_or((text.trim_end(), 0.0));
    let constant = rounded(constant + new - old);
    if head.parse::<f64>().is_ok_and(f64::is_finite) {
        Data::Number(new)
    } else if constant == 0.0 {
        Data::Text(head.into())
    } else {
        Data::Text(format!("{head} {} {}", if constant < 0.0 { '-' } else { '+' }, constant.abs()))
    }
}

/// Parts arithmetic from the plain number that it ends by adding or taking away.
fn split_constant(text: &str) -> Option<(&str, f64)> {
    let sign = text.rfind(['+', '-'])?;
    let size: f64 = text[sign + 1..].trim().parse().ok().filter(|size: &f64| size.is_finite())?;
    // With no space, `bend-2` may be the name of a mark.
    let head = text[..sign].strip_suffix(' ')?.trim_end();
    // In `width * -2` the minus takes nothing away.
    Expression::parse(head).ok()?;
    Some((head, if text[sign..].starts_with('-') { -size } else { size }))
}

fn rounded(number: f64) -> f64 {
    (number * PARTS).round() / PARTS
}
