//! Gives each blackboard entry its place.
//!
//! An entry outlasts every run of its tree, which no variable does, so all are in the context.

use super::Converter;
use crate::limits;
use crate::module::{Entry, Key, Setting};
use crate::report::{Place, Result, error};
use crate::types::TypeId;

/// The key, if `text` sets `port` to an entry.
pub fn key<'a>(port: &'a str, text: &'a str) -> Option<&'a str> {
    let inner = text.trim_matches(' ').strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    match (text, inner) {
        ("=", _) | (_, Some("=")) => Some(port),
        (_, inner) => inner.filter(|key| !key.is_empty()),
    }
}

impl Converter<'_> {
    /// Connects `type_id` to an entry of the tree at hand, and gives the path of its constant.
    pub(super) fn entry(
        &mut self,
        key: Key,
        initial: Option<&str>,
        type_id: TypeId,
        at: &Place,
    ) -> Result<String> {
        let global = if let Key::Named(key) = &key { key.strip_prefix('@') } else { None };
        let local = self.local.as_mut().filter(|_| global.is_none());
        let key = global.map(|key| Key::Named(key.into())).unwrap_or(key);
        let (prefix, entries, names) = match local {
            Some((_, local)) => ("P::", &mut local.entries, &mut local.names),
            None => ("", &mut self.module.context.entries, &mut self.names),
        };
        let entry = entries.entry(key).or_insert_with_key(|key| {
            self.entry_count += 1;
            Entry { constant: names.shouty(&key.path()), type_id, initial: initial.map(Into::into) }
        });
        if self.entry_count > limits::ENTRIES {
            let message = format!("there may be {} blackboard entries at most", limits::ENTRIES);
            return Err(error(at, message));
        }
        self.module.types.connect(entry.type_id, type_id);
        Ok(format!("{prefix}{}", entry.constant))
    }

    pub(super) fn named(&mut self, key: &str, type_id: TypeId, at: &Place) -> Result<Setting> {
        self.entry(Key::Named(key.into()), None, type_id, at).map(Setting::Entry)
    }

    /// What `port="text"` means.
    pub(super) fn value(
        &mut self,
        port: &str,
        text: &str,
        type_id: TypeId,
        at: &Place,
    ) -> Result<Setting> {
        if let Some(key) = key(port, text) {
            return self.named(key, type_id, at);
        }
        self.module.types.must_hold(type_id, text, at);
        Ok(Setting::Text(text.into()))
    }
}
