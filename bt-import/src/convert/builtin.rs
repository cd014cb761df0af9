//! Which nodes BehaviorTree.CPP has of its own, and how their settings are read.

use std::ops::RangeInclusive;

use super::{Converter, Skip, refuse};
use crate::load::Format;
use crate::report::Result;
use crate::support::{self, Support};
use crate::term::{Term, node, word};
use crate::types::{Type, TypeId, boolean, whole};
use crate::xml::Element;

const MANY: usize = usize::MAX;
const SINCE_4: &str = "Script ScriptCondition UnsetBlackboard Sleep RunOnce Precondition \
    AsyncSequence SequenceWithMemory AsyncFallback ParallelAll TryCatch LoopInt LoopDouble \
    LoopBool LoopString";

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
        "LoopInt" | "LoopDouble" | "LoopBool" | "LoopString" => (1..=1, "queue value if_empty!"),
        "BlackboardCheckInt"
        | "BlackboardCheckDouble"
        | "BlackboardCheckBool"
        | "BlackboardCheckString" => (1..=1, "value_A value_B return_on_mismatch!"),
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
    Entry(TypeId, Term),
}

impl Converter<'_> {
    /// `None` if the node has to be a stub.
    pub(super) fn builtin(
        &mut self,
        element: &Element,
        skip: Skip,
        is_kept: bool,
    ) -> Result<Option<Term>> {
        let Some((counts, ports)) = signature(element.id()) else {
            if matches!(element.id(), "WasEntryUpdated" | "SkipUnlessUpdated" | "WaitValueUpdate") {
                self.warn(element, "is a stub, since the context does not count writes");
            }
            return Ok(None);
        };
        let is_port = |name| ports.split(' ').any(|port| port.trim_end_matches('!') == name);
        let is_own = self.project.models.contains_key(element.id())
            || !element.ports().all(|(name, _)| is_port(name));
        if SINCE_4.split(' ').any(|id| id == element.id()) {
            if is_own && self.format != Format::Four {
                self.warn(
                    element,
                    "is taken for a node of yours, since only format 4 has it built in",
                );
                return Ok(None);
            }
            self.expect_format_4(element, "is a built-in node");
        }
        if is_own && self.format == Format::Four && element.id().starts_with("BlackboardCheck") {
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
                Some(port) if port.ends_with('!') && self.key(name, text).is_some() => {
                    self.note(element, &format!("is a stub, since `{name}` is not a literal"));
                    return Ok(None);
                }
                Some(_) => {}
            }
        }
        Ok(Some(match counts.end() {
            0 => self.builtin_leaf(element, is_kept)?,
            1 => self.decorator(element, skip, is_kept)?,
            _ => self.composite(element, skip)?,
        }))
    }

    /// `function` reads the time from an entry, once, when the wait starts.
    pub(super) fn wait(&mut self, time: Number, function: &str) -> Term {
        match time {
            Number::Literal(time) => node("wait", [word(format!("{time}ms"))]),
            Number::Entry(_, entry) => {
                self.module.support.add(support::TIMES);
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
        self.module.support.add(support);
        let control = match make.split_once("::") {
            None => word(make),
            Some((name, _)) => Term::Part(
                "control",
                [word(name), word(make)].into_iter().chain(arguments).collect(),
            ),
        };
        node("custom", [control].into_iter().chain(children))
    }

    /// A port that the support code reads as a number or a text.
    pub(super) fn scalar(&mut self, element: &Element, port: &str) -> Result<(TypeId, Term)> {
        let (type_id, at) = (self.module.types.add(), &element.place);
        self.module.types.require(type_id, Type::is_scalar, at);
        let setting = self.value(port, element.require(port)?, type_id, at)?;
        Ok((type_id, Term::Port(type_id, setting)))
    }

    pub(super) fn number(&mut self, element: &Element, port: &str) -> Result<Number> {
        if self.key(port, element.require(port)?).is_some() {
            let (type_id, entry) = self.scalar(element, port)?;
            return Ok(Number::Entry(type_id, entry));
        }
        self.integer(element, port, 0).map(Number::Literal)
    }

    pub(super) fn milliseconds(&mut self, element: &Element, port: &str) -> Result<Number> {
        match self.number(element, port)? {
            Number::Literal(..0) => Err(refuse(element, &format!("has a negative `{port}`"))),
            time => Ok(time),
        }
    }

    /// BehaviorTree.CPP ignores whatever follows the digits.
    pub(super) fn integer(&mut self, element: &Element, port: &str, default: i64) -> Result<i64> {
        let Some(text) = element.get(port).map(str::trim) else { return Ok(default) };
        let rest =
            text.trim_start_matches(['-', '+']).trim_start_matches(|c: char| c.is_ascii_digit());
        let fits = |number: &i64| u32::try_from(number.unsigned_abs()).is_ok();
        let number =
            text[..text.len() - rest.len()].parse().ok().filter(fits).ok_or_else(|| {
                refuse(
                    element,
                    &format!("needs a whole number of 32 bits in `{port}`, not `{text}`"),
                )
            })?;
        if whole(text).is_none() {
            self.note(element, &format!("reads `{text}` as {number}, as BehaviorTree.CPP does"));
        }
        Ok(number)
    }

    pub(super) fn flag(element: &Element, port: &str, default: bool) -> Result<bool> {
        let Some(text) = element.get(port) else { return Ok(default) };
        boolean(text.trim()).ok_or_else(|| {
            refuse(element, &format!("needs true or false in `{port}`, not `{text}`"))
        })
    }
}
