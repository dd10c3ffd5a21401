//! Merges settings one by one, so that those changed in another copy of the game are kept.

use serde_json::{Value, from_value, to_value};

use crate::game::settings::Settings;

impl Settings {
    /// Takes each setting that differs between `before` and `after`, and keeps the rest.
    pub fn take_changes(&mut self, before: &Self, after: &Self) {
        let merged = || {
            let mut merged = to_value(&*self)?;
            merge(&mut merged, &to_value(before)?, &to_value(after)?);
            from_value(merged)
        };
        *self = merged().unwrap_or_else(|_: serde_json::Error| after.clone());
    }

    /// Without what suits only one device, and without the tester's id and consent, which each device asks for.
    pub fn portable(&self) -> Self {
        let usual = Self::default();
        Self {
            quality: usual.quality,
            fullscreen: usual.fullscreen,
            vsync: usual.vsync,
            frame_cap: usual.frame_cap,
            text_size: usual.text_size,
            playtest: usual.playtest,
            ..self.clone()
        }
    }

    /// Takes each portable setting that the player changed on another device.
    pub fn import(&mut self, imported: &Self) {
        let kept_ball = self.kept_ball.or(imported.kept_ball);
        self.take_changes(&Self::default(), &imported.portable().clamped());
        self.kept_ball = kept_ball;
    }
}

fn merge(target: &mut Value, before: &Value, after: &Value) {
    if before == after {
        return;
    }
    let (Value::Object(fields), Value::Object(before), Value::Object(after)) = (&mut *target, before, after) else {
        target.clone_from(after);
        return;
    };
    fields.retain(|key, _| after.contains_key(key) || !before.contains_key(key));
    for (key, new) in after {
        match before.get(key) {
            Some(old) if old == new => {}
            Some(old) => merge(fields.entry(key).or_insert(Value::Null), old, new),
            None => _ = fields.insert(key.clone(), new.clone()),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_what_changed_is_merged_at_any_depth() {
        let mut target = json!({"a": 5, "b": {"c": 5, "d": 1}, "keys": {"theirs": 1, "reset": 1}});
        let before = json!({"a": 1, "b": {"c": 1, "d": 1}, "keys": {"reset": 1, "they_reset": 1}});
        let after = json!({"a": 1, "b": {"c": 1, "d": 2}, "keys": {"mine": 1, "they_reset": 1}});
        merge(&mut target, &before, &after);
        assert_eq!(target, json!({"a": 5, "b": {"c": 5, "d": 2}, "keys": {"theirs": 1, "mine": 1}}));
    }
}
