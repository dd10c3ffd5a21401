//! Named numbers, and the parameters of parts.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::cycle::report_cycle;
use crate::source::{Field, Kind, Numbers, Reader, Value, is_name};

/// The names that the format itself gives a number.
pub(super) const COPY: &str = "copy";
pub(super) const COLUMN: &str = "column";
pub(super) const ROW: &str = "row";
const RESERVED: [&str; 4] = [COPY, COLUMN, ROW, "pi"];
/// The arithmetic under these keys is worked out later, for each use and each copy.
const DEFERRED: [&str; 4] = ["object", "part", "parameters", Numbers::KEY];

pub(super) fn by_name() -> Kind {
    Kind::Names(Box::new(Kind::number(-1e9, 1e9, "")))
}

pub(super) fn fields() -> [Field; 2] {
    [
        Field::optional(Numbers::KEY, by_name(), "Named numbers. Any number in the file may be arithmetic in quotes."),
        Field::optional(
            "parameters",
            Kind::Names(Box::new(by_name())),
            "For each part that has them: its parameters and their defaults, which `with` changes.",
        ),
    ]
}

/// Works out a file's named numbers, and its own keys, and gives the numbers.
pub(super) fn of_file(document: &mut Value, reader: &mut Reader) -> Arc<Numbers> {
    let written = document.get(Numbers::KEY).map_or(&[][..], Value::as_names);
    check_names(written, reader);
    check_parameters(document, reader);
    let numbers = define(written, Numbers::default(), reader);
    reader.work_out_all_but(document, &DEFERRED, &numbers);
    Arc::new(numbers)
}

/// The numbers of one use of a part. `arguments` are its `with`, worked out, and `file` has those of the part's file.
pub(super) fn of_part(
    name: &str,
    parameters: &[(String, Value)],
    arguments: &[(String, Value)],
    file: &Arc<Numbers>,
    reader: &mut Reader,
) -> Arc<Numbers> {
    let declared: BTreeMap<_, _> = parameters.iter().map(|(name, value)| (name.as_str(), value)).collect();
    let mut given = Numbers::within(file);
    for (parameter, value) in arguments {
        let message = format!("the part `{name}` has no parameter `{parameter}`");
        if declared.contains_key(parameter.as_str()) {
            given.set(parameter, value.as_number());
        } else if declared.is_empty() {
            reader.error_with(value.span, message, format!("give it a default, under [parameters.{name}]"));
        } else {
            reader.unknown(value.span, message, parameter, declared.keys().copied());
        }
    }
    Arc::new(define(parameters, given, reader))
}

fn check_names(written: &[(String, Value)], reader: &mut Reader) {
    for (name, value) in written {
        if !is_name(name) {
            let help = "use letters, digits and _, and begin with a letter. In arithmetic, - is a minus";
            reader.error_with(value.span, format!("a number cannot be called `{name}`"), help);
        } else if RESERVED.contains(&name.as_str()) {
            reader.error_with(value.span, format!("`{name}` already has a meaning"), "choose another name");
        }
    }
}

fn check_parameters(document: &Value, reader: &mut Reader) {
    let Some(declared) = document.get("parameters") else { return };
    let parts = document.get("part").map_or(&[][..], Value::as_names);
    let parts: std::collections::BTreeSet<_> = parts.iter().map(|(name, _)| name.as_str()).collect();
    for (part, parameters) in declared.as_names() {
        check_names(parameters.as_names(), reader);
        if !parts.contains(part.as_str()) {
            reader.unknown(parameters.span, format!("there is no part `{part}`"), part, parts.iter().copied());
        }
    }
}

/// Adds those of the written numbers that `numbers` does not have of its own. Each is worked out after those that it
/// uses, in a loop, since a chain of them can be longer than the stack is deep.
fn define(written: &[(String, Value)], mut numbers: Numbers, reader: &mut Reader) -> Numbers {
    let indices: BTreeMap<_, _> = written.iter().enumerate().map(|(index, (name, _))| (name.as_str(), index)).collect();
    let mut is_waiting = vec![false; written.len()];
    for first in 0..written.len() {
        // Each waits for the next, and has the names that it has yet to look at.
        let mut chain = vec![(first, written[first].1.names_used())];
        while let Some((index, unseen)) = chain.last_mut() {
            let (name, value) = &written[*index];
            is_waiting[*index] = true;
            let Some(used) = unseen.pop().filter(|_| !numbers.has_own(name)) else {
                if !numbers.has_own(name) {
                    let number = reader.number(value, &numbers);
                    numbers.set(name, number);
                }
                chain.pop();
                continue;
            };
            // In a parameter's own default, its name means the file's number.
            let is_known = numbers.has_own(used) || used == name && numbers.has(used);
            let Some(&next) = indices.get(used).filter(|_| !is_known) else { continue };
            if is_waiting[next] {
                let members = chain.iter().map(|(member, _)| *member).skip_while(|&member| member != next);
                let members = members.map(|member| written[member].0.as_str());
                report_cycle(reader, written[next].1.span, "these numbers need each other", members);
                numbers.set(used, None);
            } else {
                chain.push((next, written[next].1.names_used()));
            }
        }
    }
    numbers
}
