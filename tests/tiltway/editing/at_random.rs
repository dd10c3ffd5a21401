//! Seeded series of edits, each compared with the same edit made to plain data.

use serde_json::{Value, json};
use tiltway::math::{DVec3, Random};
use tiltway::stage::edit::{Address, Data, Document, starter};

use super::{STYLES, open};

const INLINE: &str =
    "object=[{id='a',shape.box=[1,1,1],look.size=2,shape.x=1}, # one\n{parent='a',on=[]}\n,{\n a=1, # two\n b={}\n}]\n";

/// Tables are compared whatever the order of their keys, and empty ones as if they were not there.
fn plain(data: &Data) -> Value {
    match data {
        Data::List(items) => items.iter().map(plain).collect(),
        Data::Table(entries) => entries.iter().map(|(key, data)| (key.clone(), plain(data))).collect(),
        other => json!(other.to_string()),
    }
}

fn pruned(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(pruned).collect(),
        Value::Object(entries) => {
            let entries = entries.iter().map(|(key, value)| (key.clone(), pruned(value)));
            entries.filter(|(_, value)| *value != json!({}) && *value != json!([])).collect()
        }
        other => other.clone(),
    }
}

fn any_data(random: &mut Random, depth: usize) -> Data {
    match random.below(if depth == 0 { 3 } else { 5 }) {
        0 => Data::Number(random.between(-9.0, 9.0)),
        1 => ["é \"#{[,", "plain", "it's \\"][random.below(3)].into(),
        2 => DVec3::splat(random.below(3) as f64).into(),
        3 => Data::List((0..random.below(3)).map(|_| any_table(random, depth - 1)).collect()),
        _ => any_table(random, depth - 1),
    }
}

fn any_table(random: &mut Random, depth: usize) -> Data {
    Data::table(["one", "two words"].into_iter().take(random.below(3)).map(|key| (key, any_data(random, depth))))
}

/// Walks down from the top to a table or a list, and edits it in the document and in `model` alike.
fn edit(random: &mut Random, document: &mut Document, address: Address, model: &mut Value) {
    let inner = |value: &Value| value.is_array() || value.is_object();
    match model {
        Value::Object(entries) => {
            let key = entries.keys().nth(random.below(entries.len() + 1)).cloned().unwrap_or("new".into());
            if let Some(value) = entries.get_mut(&key).filter(|value| inner(value) && random.chance(0.85)) {
                edit(random, document, address.key(&key), value);
            } else if random.chance(0.3) {
                entries.remove(&key);
                document.remove(&address.key(&key)).unwrap();
            } else {
                let data = any_data(random, 2);
                document.set(&address.key(&key), &data).unwrap();
                entries.insert(key, plain(&data));
            }
        }
        Value::Array(items) => {
            let a = random.below(items.len().max(1));
            let b = random.below(items.len().max(1));
            match if items.is_empty() { 0 } else { random.below(10) } {
                0 => {
                    let data = any_table(random, 1);
                    document.push(&address, &data).unwrap();
                    items.push(plain(&data));
                }
                1 => document.remove(&address.item(a)).map(|()| _ = items.remove(a)).unwrap(),
                2 => document.copy(&address, a, b).map(|()| items.insert(b + 1, items[a].clone())).unwrap(),
                3 => document.swap(&address, a, b).map(|()| items.swap(a, b)).unwrap(),
                _ => edit(random, document, address.item(a), &mut items[a]),
            }
        }
        _ => {}
    }
}

#[test]
fn any_series_of_edits_does_what_it_says_and_undoes_to_the_original() {
    let texts = [STYLES.into(), STYLES.replace('\n', "\r\n"), INLINE.into(), starter("Ünï"), String::new()];
    for seed in 0..400 {
        let mut random = Random::new(seed);
        let original = &texts[seed as usize % texts.len()];
        let mut document = open(original);
        let mut steps = vec![original.clone()];
        for _ in 0..25 {
            let mut model = plain(document.data());
            let before = document.text().to_owned();
            edit(&mut random, &mut document, Address::TOP, &mut model);
            assert_eq!(
                pruned(&plain(document.data())),
                pruned(&model),
                "seed {seed}:\n{before}\n\n{}",
                document.text()
            );
            if random.chance(0.7) {
                document.settle();
                steps.push(document.text().into());
            }
        }
        steps.push(document.text().into());
        steps.dedup();
        for step in steps.iter().rev().skip(1) {
            assert!(document.undo() && document.text() == step, "seed {seed}");
        }
        assert!(!document.undo() && document.to_bytes() == original.as_bytes(), "seed {seed}");
        for step in &steps[1..] {
            assert!(document.redo() && document.text() == step, "seed {seed}");
        }
    }
}
