//! `<SubTree>`, and the remapping of its entries.

use std::collections::HashMap;

use super::hazards::Access;
use super::{Converter, refuse};
use crate::load::Format;
use crate::module::{Initial, Key, Remapping};
use crate::report::Result;
use crate::term::{Term, node};
use crate::xml::Element;

impl Converter<'_> {
    pub(super) fn subtree(&mut self, element: &Element) -> Result<Term> {
        if !element.children.is_empty() {
            return Err(refuse(element, "is a subtree, so it can have no children here"));
        }
        let is_new = self.format == Format::Four;
        let is_plus = element.tag == "SubTreePlus";
        let is_shared = self.option(element, "__shared_blackboard", !is_new && !is_plus)?;
        // Format 3 has no private keys.
        let is_total = is_shared || self.option(element, "__autoremap", is_plus)?;
        let is_automatic = is_total || Self::flag(element, "_autoremap", false)?;
        self.check_call(element, is_total && is_plus);
        let call = self.as_format_4(element, is_shared);
        let found = self.project.find(element.id(), self.origin);
        let Some(&tree) = found.and_then(|tree| self.converted.get(&tree)) else {
            let reason = if found.is_some() { "is empty" } else { "is in none of the files" };
            self.note(element, &format!("{reason}, so it is a stub"));
            if is_automatic {
                self.warn(element, "is a stub with only the ports set here, not all entries");
            }
            return self.stub(&call, Vec::new(), false);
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

            if let Some(default) = port.default_value().filter(|_| is_new && !is_automatic) {
                ports.entry(port_name).or_insert(default);
            }
        }

        let label = element.get("name").filter(|&label| label != element.id());
        let remapping = self.names.camel(&label.map_or_else(|| format!("{name} Use"), Into::into));
        let mut targets = Vec::new();
        for (key, entry) in inner {
            let own = Key::Within { remapping: remapping.clone(), key: Box::new(key.clone()) };
            let (outer, initial) = match &key {
                Key::Within { .. } => (own, entry.initial.clone()),
                Key::Named(port) => match ports.get(&**port) {
                    Some(&text) => match self.key(port, text).filter(|_| text != "=") {
                        Some(outer) => (Key::Named(outer.into()), None),
                        None => (own, Some(Initial { text: text.into(), may_be_number: is_new })),
                    },
                    None if is_total || is_automatic && !port.starts_with('_') => {
                        (key.clone(), None)
                    }
                    None => (own, None),
                },
            };
            if let (Some(Initial { text, .. }), Key::Named(_)) = (&initial, &key) {
                self.module.types.must_hold(entry.type_id, text, &element.place);
                if is_new {
                    self.accesses.push((
                        entry.type_id,
                        Access::by_subtree(text),
                        element.place.clone(),
                    ));
                }
            }
            targets.push(self.entry(outer, initial, entry.type_id, &element.place)?);
        }
        let is_generic = targets.iter().any(|target| target.starts_with("P::"));
        let outer = self.local.as_ref().filter(|_| is_generic).map(|(outer, _)| outer.clone());
        let written = format!("{name}<{remapping}{}>", if is_generic { "<P>" } else { "" });
        self.module.remappings.push(Remapping { name: remapping, subtree: tree, outer, targets });
        Ok(node("subtree", [Term::Subtree(tree, written)]))
    }

    /// A flag that only one kind of call has.
    fn option(&mut self, element: &Element, name: &str, applies: bool) -> Result<bool> {
        let is_set = Self::flag(element, name, false)?;
        if is_set && !applies {
            self.note(element, &format!("has `{name}`, which BehaviorTree.CPP ignores here too"));
        }
        Ok(is_set && applies)
    }

    /// Warns of the remappings that BehaviorTree.CPP does not follow as they are written.
    fn check_call(&mut self, element: &Element, has_autoremap: bool) {
        if element.get("_autoremap").is_some() {
            self.expect_format_4(element, "has `_autoremap`");
        }
        if !element.is_subtree() && element.get("name").is_some_and(|name| name != element.id()) {
            self.warn(element, "runs the tree of that ID; BehaviorTree.CPP looks for its `name`");
        }
        let position = |name| element.attributes.get_index_of(name);
        for (port, text) in element.ports() {
            let message = match self.key(port, text) {
                Some(key) if self.format == Format::Four && key.starts_with('@') => {
                    "is the root's entry; BehaviorTree.CPP makes another unless that exists already"
                }
                Some(_) if self.format != Format::Four && element.tag != "SubTreePlus" => {
                    "is remapped as in format 4; format 3 takes the whole text for the key"
                }
                None if text.is_empty()
                    && self.format != Format::Four
                    && element.tag != "SubTreePlus" =>
                {
                    "is an empty text; format 3 remaps it to an entry without a name"
                }
                None if has_autoremap && position("__autoremap") < position(port) => {
                    "is the subtree's own; after `__autoremap`, BehaviorTree.CPP sets the parent's"
                }
                _ => continue,
            };
            self.warn(element, &format!("has `{port}=\"{text}\"`, which {message}"));
        }
    }

    /// The `<SubTree>` of format 3 takes keys without braces, and none on a shared blackboard.
    fn as_format_4(&mut self, element: &Element, is_shared: bool) -> Element {
        let is_old = self.format != Format::Four
            && element.tag != "SubTreePlus"
            && element.get("_autoremap").is_none();
        let mut call = Element::new("SubTree", &[("ID", element.id())], &element.place);
        for (port, text) in element.ports().filter(|_| !is_shared) {
            let is_key = is_old && !text.is_empty() && self.key(port, text).is_none();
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
