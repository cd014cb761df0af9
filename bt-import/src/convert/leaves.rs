//! The leaves of BehaviorTree.CPP.

use super::Converter;
use super::hazards::Access;
use crate::load::Format;
use crate::module::{Setting, StubKind};
use crate::report::Result;
use crate::support;
use crate::term::{Term, node, outcome, word};
use crate::xml::Element;

impl Converter<'_> {
    pub(super) fn builtin_leaf(&mut self, element: &Element, is_kept: bool) -> Result<Term> {
        Ok(match element.id() {
            "Script" => node("act", [self.script(element, "code", StubKind::Script, false)?]),
            "ScriptCondition" => {
                node("cond", [self.script(element, "code", StubKind::Condition, false)?])
            }
            "Sleep" => {
                let time = self.milliseconds(element, "msec")?;
                let wait = self.wait(time, "pause");
                if is_kept {
                    self.control(support::KEEP_RESULT, "KeepResult::always", [], vec![wait])
                } else {
                    wait
                }
            }
            "SetBlackboard" => self.set_entry(element)?,
            "UnsetBlackboard" => {
                let (key, type_id) = (element.require("key")?, self.module.types.add());
                if key.starts_with('@') {
                    self.warn(element, "clears the entry; with `@`, BehaviorTree.CPP does nothing");
                } else if self.local.is_some() {
                    self.warn(element, "here clears the entry even if it is remapped");
                }
                let entry = self.named(key, type_id, &element.place)?;
                self.accesses.push((type_id, Access::Unset, element.place.clone()));
                self.module.support.add(support::UNSET_ENTRY);
                node("act", [word("unset_entry"), Term::Port(type_id, entry)])
            }
            id => outcome(id == "AlwaysSuccess"),
        })
    }

    fn set_entry(&mut self, element: &Element) -> Result<Term> {
        let (written, at) = (element.require("output_key")?, &element.place);
        let key = self.key("output_key", written);
        if let Some(key) = key {
            let message = format!(
                "writes to the entry `{key}`; since version 3.8, BehaviorTree.CPP writes to the \
                 one that its value names"
            );
            self.warn(element, &message);
        }
        let target = self.module.types.add();
        let source = self.module.types.add_like(target);
        let entry = self.named(key.unwrap_or(written), target, at)?;
        let value = match element.require("value")? {
            // This node alone does not take these for the entry of the port's name.
            "=" => self.literal("=", source, at),
            "{=}" => self.named("=", source, at)?,
            text => self.value("value", text, source, at)?,
        };
        if matches!(value, Setting::Entry(_)) {
            self.accesses.push((source, Access::Copied, at.clone()));
        }
        let (code, function) = if self.format == Format::Four {
            self.accesses.push((target, Access::Set, at.clone()));
            (support::SET_ENTRY, "set_entry")
        } else {
            (support::COPY_ENTRY, "copy_entry")
        };
        self.module.support.add(code);
        Ok(node("act", [word(function), Term::Port(target, entry), Term::Port(source, value)]))
    }
}
