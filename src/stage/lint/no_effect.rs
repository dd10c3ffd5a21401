//! Keys that are written, and change nothing.

mod findings;
mod looks;
mod machines;
mod objects;
mod rules;

use findings::Findings;

use crate::source::Reader;
use crate::stage::Stage;

/// In `order`, parents come before their children.
pub(in crate::stage) fn warn(stage: &Stage, order: &[usize], reader: &mut Reader) {
    let mut findings = Findings::default();
    objects::check(stage, order, &mut findings);
    machines::check(stage, &mut findings);
    looks::check(stage, order, &mut findings);
    rules::check(stage, &mut findings);
    findings.report(reader);
}
