//! The attributes that run scripts before and after a node.

use super::{Converter, Skip};
use crate::load::Format;
use crate::module::StubKind;
use crate::report::Result;
use crate::support;
use crate::term::{Term, node, outcome};
use crate::xml::Element;

const BEFORE: [&str; 4] = ["_failureIf", "_successIf", "_skipIf", "_while"];
const AFTER: [&str; 4] = ["_onSuccess", "_onFailure", "_post", "_onHalted"];
const OTHER: &str = "_autoremap __autoremap __shared_blackboard _description _uid _fullpath";

/// Groot writes the attributes that were left blank, too.
pub fn has(element: &Element, attribute: &str) -> bool {
    element.get(attribute).is_some_and(|code| !code.trim().is_empty())
}

pub fn has_precondition(element: &Element) -> bool {
    BEFORE.iter().any(|name| has(element, name))
}

pub fn has_script(element: &Element) -> bool {
    has_precondition(element) || AFTER.iter().any(|name| has(element, name))
}

pub fn in_turn(mut steps: Vec<Term>) -> Option<Term> {
    if steps.len() > 1 { Some(node("memory_sequence", steps)) } else { steps.pop() }
}

impl Converter<'_> {
    pub(super) fn with_scripts(
        &mut self,
        element: &Element,
        term: Term,
        skip: Skip,
        is_kept: bool,
    ) -> Result<Term> {
        for name in element.attributes.keys().filter(|name| name.starts_with('_')) {
            if OTHER.split(' ').chain(BEFORE).chain(AFTER).any(|known| known == name) {
                continue;
            }
            let message = format!("has the unknown attribute `{name}`, which is ignored");
            if self.format == Format::Four {
                self.note(element, &message);
            } else {
                self.warn(element, &format!("{message}; format 3 takes it for a port"));
            }
        }
        if has_script(element) {
            self.expect_format_4(element, "has a script");
        }
        let mut term = self.on_halted(element, term)?;

        let always = self.effect(element, "_post")?;
        let mut after = |attribute| -> Result<Vec<Term>> {
            Ok(self.effect(element, attribute)?.into_iter().chain(always.clone()).collect())
        };
        let (on_success, on_failure) = (after("_onSuccess")?, after("_onFailure")?);
        let succeed = in_turn(on_success.clone()).unwrap_or_else(|| outcome(true));
        let fail = in_turn(on_failure).map(|scripts| node("force_failure", [scripts]));
        if !on_success.is_empty() {
            term = node("memory_sequence", [term].into_iter().chain(on_success));
        }
        if let Some(fail) = &fail {
            term = node("memory_selector", [term, fail.clone()]);
        }

        // A parent that keeps results would take the stand-in for a result of the node.
        let skip = if is_kept { skip.inexact() } else { skip };
        // From the inside out: the last here is asked first.
        if let Some(holds) = self.condition(element, "_while", false)? {
            term = node("if_else", [holds, term, self.skipped(element, skip)]);
        }
        if let Some(holds) = self.condition(element, "_skipIf", false)? {
            term = node("memory_if_else", [holds, self.skipped(element, skip), term]);
        }
        let fail = fail.unwrap_or_else(|| outcome(false));
        for (attribute, instead) in [("_successIf", succeed), ("_failureIf", fail)] {
            if let Some(holds) = self.condition(element, attribute, is_kept)? {
                term = node("memory_if_else", [holds, instead, term]);
            }
        }
        Ok(term)
    }

    fn on_halted(&mut self, element: &Element, term: Term) -> Result<Term> {
        if !has(element, "_onHalted") {
            return Ok(term);
        }
        let message = "runs `_onHalted` once when it is halted; BehaviorTree.CPP also runs it for \
            every node at `haltTree()`, and after a node's children were all skipped";
        self.warn(element, message);
        let script = self.script(element, "_onHalted", StubKind::Script, false)?;
        Ok(self.control(support::ON_HALTED, "OnHalted::new", [script], vec![term]))
    }

    fn effect(&mut self, element: &Element, attribute: &str) -> Result<Option<Term>> {
        let script = has(element, attribute)
            .then(|| self.script(element, attribute, StubKind::Script, false));
        Ok(script.transpose()?.map(|script| node("act", [script])))
    }

    fn condition(
        &mut self,
        element: &Element,
        attribute: &str,
        is_kept: bool,
    ) -> Result<Option<Term>> {
        let script = has(element, attribute)
            .then(|| self.script(element, attribute, StubKind::Condition, is_kept));
        Ok(script.transpose()?.map(|script| node("cond", [script])))
    }
}
