//! Gives each blackboard entry its place.
//!
//! An entry outlasts every run of its tree, which no variable does, so all are in the context.

use super::Converter;
use crate::limits;
use crate::load::Format;
use crate::module::{Entry, Initial, Key, Setting};
use crate::report::{Place, Result, error};
use crate::types::TypeId;

impl Converter<'_> {
    /// The key, if `text` sets `port` to an entry.
    pub(super) fn key<'t>(&self, port: &'t str, text: &'t str) -> Option<&'t str> {
        let is_new = self.format == Format::Four;
        let braced =
            if is_new { text.trim_matches(' ') } else { text.strip_prefix('$').unwrap_or(text) };
        let inner = braced.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        if text == "=" || is_new && text == "{=}" {
            Some(port)
        } else {
            inner.filter(|key| !key.is_empty())
        }
    }

    /// Connects `type_id` to an entry of the tree at hand, and gives the path of its constant.
    pub(super) fn entry(
        &mut self,
        key: Key,
        initial: Option<Initial>,
        type_id: TypeId,
        at: &Place,
    ) -> Result<String> {
        let global = match &key {
            Key::Named(key) if self.format == Format::Four => key.strip_prefix('@'),
            _ => None,
        };
        let local = self.local.as_mut().filter(|_| global.is_none());
        let key = global.map(|key| Key::Named(key.into())).unwrap_or(key);
        let (prefix, entries, names) = match local {
            Some((_, local)) => ("P::", &mut local.entries, &mut local.names),
            None => ("", &mut self.module.context.entries, &mut self.names),
        };
        let entry = entries.entry(key).or_insert_with_key(|key| {
            self.entry_count += 1;
            Entry { constant: names.shouty(&key.path()), type_id, initial }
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
        match self.key(port, text) {
            Some(key) => self.named(key, type_id, at),
            None => Ok(self.literal(text, type_id, at)),
        }
    }

    pub(super) fn literal(&mut self, text: &str, type_id: TypeId, at: &Place) -> Setting {
        self.module.types.must_hold(type_id, text, at);
        Setting::Text(text.into())
    }
}
