//! Which nodes BehaviorTree.CPP has of its own, how their settings are read, and its leaves.

use std::ops::RangeInclusive;

use super::{Converter, Skip, entries, refuse};
use crate::load::Format;
use crate::module::StubKind;
use crate::report::Result;
use crate::support::Support;
use crate::term::{Term, node, outcome, word};
use crate::types::boolean;
use crate::xml::Element;

const MANY: usize = usize::MAX;
const SINCE_4: &str = "Script ScriptCondition UnsetBlackboard Sleep RunOnce Precondition AsyncSequence \
    SequenceWithMemory AsyncFallback ParallelAll TryCatch";

/// How many children the node takes, and its ports. One that ends in `!` must be a literal.
pub fn signature(id: &str) -> Option<(RangeInclusive<usize>, &'static str)> {
    Some(match id {
        "AlwaysSuccess" | "AlwaysFailure" => (0..=0, ""),
        "Script" | "ScriptCondition" => (0..=0, "code"),
        "SetBlackboard" => (0..=0, "output_key value"),
        "UnsetBlackboard" => (0..=0, "key!"),
        "Sleep" => (0..=0, "msec"),
        "Inverter" | "ForceSuccess" | "ForceFailure" | "KeepRunningUntilFailure" => (1..=1, ""),
        "Repeat" => (1..=1, "num_cycles"),
        "RetryUntilSuccessful" | "RetryUntilSuccesful" => (1..=1, "num_attempts"),
        "Timeout" => (1..=1, "msec"),
        "Delay" => (1..=1, "delay_msec"),
        "RunOnce" => (1..=1, "then_skip!"),
        "Precondition" => (1..=1, "if else!"),
        "Sequence" | "AsyncSequence" | "SequenceWithMemory" | "SequenceStar"
        | "ReactiveSequence" | "Fallback" | "AsyncFallback" | "ReactiveFallback" => (1..=MANY, ""),
        "Parallel" => (
            1..=MANY,
            "success_count! failure_count! success_threshold! failure_threshold! threshold!",
        ),
        "ParallelAll" => (1..=MANY, "max_failures!"),
        "IfThenElse" | "WhileDoElse" => (2..=3, ""),
        "TryCatch" => (2..=MANY, "catch_on_halt!"),
        "Switch2" => (3..=3, "variable case_1! case_2!"),
        "Switch3" => (4..=4, "variable case_1! case_2! case_3!"),
        "Switch4" => (5..=5, "variable case_1! case_2! case_3! case_4!"),
        "Switch5" => (6..=6, "variable case_1! case_2! case_3! case_4! case_5!"),
        "Switch6" => (7..=7, "variable case_1! case_2! case_3! case_4! case_5! case_6!"),
        _ => return None,
    })
}

pub enum Number {
    Literal(i64),
    Entry(Term),
}

impl Converter<'_> {
    /// `None` if the node has to be a stub.
    pub(super) fn builtin(&mut self, element: &Element, skip: Skip) -> Result<Option<Term>> {
        let Some((counts, ports)) = signature(element.id()) else {
            if element.id() == "WasEntryUpdated" {
                self.warn(element, "is a stub, since the context does not count writes");
            }
            return Ok(None);
        };
        let is_port = |name| ports.split(' ').any(|port| port.trim_end_matches('!') == name);
        let is_own = self.project.models.contains_key(element.id())
            || !element.ports().all(|(name, _)| is_port(name));
        if is_own && self.format != Format::Four && SINCE_4.split(' ').any(|id| id == element.id())
        {
            self.warn(element, "is taken for a node of yours, since only format 4 has it built in");
            return Ok(None);
        }
        let found = element.children.len();
        if !counts.contains(&found) {
            let needed = match (*counts.start(), *counts.end()) {
                (least, MANY) => format!("at least {least}"),
                (least, most) if least == most => least.to_string(),
                (least, most) => format!("{least} or {most}"),
            };
            return Err(refuse(element, &format!("has {found} children, but takes {needed}")));
        }
        for (name, text) in element.ports() {
            match ports.split(' ').find(|port| port.trim_end_matches('!') == name) {
                None => return Err(refuse(element, &format!("has no port `{name}`"))),
                Some(port) if port.ends_with('!') && entries::key(name, text).is_some() => {
                    self.warn(element, &format!("is a stub, since `{name}` is not a literal"));
                    return Ok(None);
                }
                Some(_) => {}
            }
        }
        Ok(Some(match counts.end() {
            0 => self.builtin_leaf(element)?,
            1 => self.decorator(element, skip)?,
            _ => self.composite(element, skip)?,
        }))
    }

    fn builtin_leaf(&mut self, element: &Element) -> Result<Term> {
        let at = &element.place;
        Ok(match element.id() {
            "Script" => node("act", [self.script(element, "code", StubKind::Script)?]),
            "ScriptCondition" => node("cond", [self.script(element, "code", StubKind::Condition)?]),
            "Sleep" => {
                let time = self.milliseconds(element, "msec")?;
                self.wait(time, Support::Pause, "pause")
            }
            "SetBlackboard" => {
                let (written, type_id) = (element.require("output_key")?, self.module.types.add());
                let key = entries::key("output_key", written);
                if let Some(key) = key.filter(|_| self.format != Format::Three) {
                    let message = format!(
                        "writes to the entry `{key}`, as in format 3, and not to one that is \
                         named by its value"
                    );
                    self.warn(element, &message);
                }
                let entry = self.named(key.unwrap_or(written), type_id, at)?;
                let value = self.value("value", element.require("value")?, type_id, at)?;
                self.module.support.insert(Support::SetEntry);
                let [entry, value] = [entry, value].map(|value| Term::Port(type_id, value));
                node("act", [word("set_entry"), entry, value])
            }
            "UnsetBlackboard" => {
                if self.local.is_some() {
                    self.warn(element, "here clears the entry even if it is remapped");
                }
                let type_id = self.module.types.add();
                let entry = self.named(element.require("key")?, type_id, at)?;
                self.module.support.insert(Support::UnsetEntry);
                node("act", [word("unset_entry"), Term::Port(type_id, entry)])
            }
            id => outcome(id == "AlwaysSuccess"),
        })
    }

    /// `function` reads the time from an entry, once, when the wait starts.
    pub(super) fn wait(&mut self, time: Number, support: Support, function: &str) -> Term {
        match time {
            Number::Literal(time) => node("wait", [word(format!("{time}ms"))]),
            Number::Entry(entry) => {
                self.module.support.extend([Support::Number, Support::Pause, support]);
                let read = Term::Part("from", vec![word(function), entry]);
                node("with", [word("time: Duration"), read, node("wait", [word("&time")])])
            }
        }
    }

    /// A `custom` node whose control is made by `make`, a function of its type.
    pub(super) fn control(
        &mut self,
        support: Support,
        make: &str,
        arguments: impl IntoIterator<Item = Term>,
        children: Vec<Term>,
    ) -> Term {
        self.module.support.insert(support);
        let control = match make.split_once("::") {
            None => word(make),
            Some((name, _)) => Term::Part(
                "control",
                [word(name), word(make)].into_iter().chain(arguments).collect(),
            ),
        };
        node("custom", [control].into_iter().chain(children))
    }

    /// A port that the support code reads as text.
    pub(super) fn printed(&mut self, element: &Element, port: &str) -> Result<Term> {
        let (type_id, at) = (self.module.types.add(), &element.place);
        self.module.types.must_print(type_id, at);
        Ok(Term::Port(type_id, self.value(port, element.require(port)?, type_id, at)?))
    }

    pub(super) fn number(&mut self, element: &Element, port: &str) -> Result<Number> {
        let text = element.require(port)?;
        if entries::key(port, text).is_some() {
            return self.printed(element, port).map(Number::Entry);
        }
        Self::integer(element, port, 0).map(Number::Literal)
    }

    pub(super) fn milliseconds(&mut self, element: &Element, port: &str) -> Result<Number> {
        match self.number(element, port)? {
            Number::Literal(..0) => Err(refuse(element, &format!("has a negative `{port}`"))),
            time => Ok(time),
        }
    }

    pub(super) fn integer(element: &Element, port: &str, default: i64) -> Result<i64> {
        let Some(text) = element.get(port) else { return Ok(default) };
        let fits = |number: &i64| u32::try_from(number.unsigned_abs()).is_ok();
        text.trim().parse().ok().filter(fits).ok_or_else(|| {
            refuse(element, &format!("needs a whole number of 32 bits in `{port}`, not `{text}`"))
        })
    }

    pub(super) fn flag(element: &Element, port: &str, default: bool) -> Result<bool> {
        let Some(text) = element.get(port) else { return Ok(default) };
        boolean(text.trim()).ok_or_else(|| {
            refuse(element, &format!("needs true or false in `{port}`, not `{text}`"))
        })
    }
}
