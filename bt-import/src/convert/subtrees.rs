//! `<SubTree>`, and the remapping of its entries.

use std::collections::HashMap;

use super::{Converter, entries, refuse};
use crate::load::Format;
use crate::module::{Key, Remapping};
use crate::report::Result;
use crate::term::{Term, node};
use crate::xml::Element;

impl Converter<'_> {
    pub(super) fn subtree(&mut self, element: &Element) -> Result<Term> {
        if !element.children.is_empty() {
            return Err(refuse(element, "is a subtree, so it can have no children here"));
        }
        let is_shared = Self::flag(element, "__shared_blackboard", false)?;
        // Format 3 has no private keys.
        let is_total = is_shared || Self::flag(element, "__autoremap", false)?;
        let is_automatic = is_total || Self::flag(element, "_autoremap", false)?;
        let call = self.as_format_4(element, is_shared);
        let found = self.project.find(element.id(), self.origin);
        let Some(&tree) = found.and_then(|tree| self.converted.get(&tree)) else {
            let reason = if found.is_some() { "is empty" } else { "is in none of the files" };
            let ports = if is_automatic { ", with only the ports set here" } else { "" };
            self.warn(element, &format!("{reason}, so it is a stub{ports}"));
            return self.stub(&call, Vec::new());
        };
        let name = self.module.trees[tree].name.clone();
        let Some((_, inner)) = &self.module.trees[tree].entries else {
            return Ok(node("subtree", [Term::Subtree(tree, name)]));
        };
        let inner = inner.entries.clone();

        let mut ports: HashMap<_, _> = call.ports().collect();
        for port in self.project.models.get(element.id()).iter().flat_map(|model| &model.children) {
            let port_name = port.require("name")?;
            let entry = inner.get(&Key::Named(port_name.into()));
            if let (Some(entry), Some(cpp)) = (entry, port.get("type")) {
                self.module.types.declare(entry.type_id, cpp, &port.place);
            }

            if let Some(default) = port.default_value().filter(|_| !is_automatic) {
                ports.entry(port_name).or_insert(default);
            }
        }

        let label = element.get("name").filter(|&label| label != element.id());
        let remapping = self.names.camel(&label.map_or_else(|| format!("{name} Use"), Into::into));
        let mut targets = Vec::new();
        for (key, entry) in inner {
            let own = Key::Within { remapping: remapping.clone(), key: Box::new(key.clone()) };
            let (outer, initial) = match &key {
                Key::Within { .. } => (own, entry.initial.as_deref()),
                Key::Named(port) => match ports.get(&**port) {
                    Some(&text) => match entries::key(port, text) {
                        Some(outer) => (Key::Named(outer.into()), None),
                        None => (own, Some(text)),
                    },
                    None if is_total || is_automatic && !port.starts_with('_') => {
                        (key.clone(), None)
                    }
                    None => (own, None),
                },
            };
            if let (Some(text), Key::Named(_)) = (initial, &key) {
                self.module.types.must_hold(entry.type_id, text, &element.place);
            }
            targets.push(self.entry(outer, initial, entry.type_id, &element.place)?);
        }
        let is_generic = targets.iter().any(|target| target.starts_with("P::"));
        let outer = self.local.as_ref().filter(|_| is_generic).map(|(outer, _)| outer.clone());
        let written = format!("{name}<{remapping}{}>", if is_generic { "<P>" } else { "" });
        self.module.remappings.push(Remapping { name: remapping, subtree: tree, outer, targets });
        Ok(node("subtree", [Term::Subtree(tree, written)]))
    }

    /// The `<SubTree>` of format 3 takes keys without braces, and none on a shared blackboard.
    fn as_format_4(&mut self, element: &Element, is_shared: bool) -> Element {
        let is_old = self.format != Format::Four
            && element.tag != "SubTreePlus"
            && element.get("_autoremap").is_none();
        let mut call = Element::new("SubTree", &[("ID", element.id())], &element.place);
        for (port, text) in element.ports().filter(|_| !is_shared) {
            let is_key = is_old && !text.is_empty() && entries::key(port, text).is_none();
            if is_key && self.format == Format::Unstated {
                let message = format!(
                    "has `{port}` remapped to the entry `{text}`, as in format 3; if that is a \
                     value, write `BTCPP_format=\"4\"` in <root>"
                );
                self.warn(element, &message);
            }
            let text = if is_key { format!("{{{text}}}") } else { text.into() };
            call.attributes.insert(port.into(), text);
        }
        call
    }
}
