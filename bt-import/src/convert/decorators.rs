//! The decorators of BehaviorTree.CPP.

use super::builtin::Number;
use super::hazards::Access;
use super::{Converter, Skip, refuse};
use crate::module::StubKind;
use crate::report::Result;
use crate::support;
use crate::term::{Term, node, outcome, word};
use crate::xml::Element;

impl Converter<'_> {
    pub(super) fn decorator(
        &mut self,
        element: &Element,
        skip: Skip,
        is_kept: bool,
    ) -> Result<Term> {
        let below = match element.id() {
            id if id.starts_with("Loop") => Skip::AS_SUCCESS,
            "Inverter" => skip.inverted(),
            "ForceSuccess" => skip.below(element, true),
            "ForceFailure" => skip.below(element, false),
            _ => skip.inexact(),
        };
        let child = self.node(&element.children[0], below)?;
        Ok(match element.id() {
            "Inverter" => node("invert", [child]),
            "ForceSuccess" => node("force_success", [child]),
            "ForceFailure" => node("force_failure", [child]),
            "KeepRunningUntilFailure" => node("repeat", [child]),
            "Repeat" => self.rounds(element, "repeat", "num_cycles", child)?,
            "Timeout" => self.timeout(element, child)?,
            "Delay" => {
                let time = self.milliseconds(element, "delay_msec")?;
                if matches!(time, Number::Literal(0)) {
                    self.warn(
                        element,
                        "of 0 ticks its child at once; BehaviorTree.CPP may wait a tick",
                    );
                }
                node("memory_sequence", [self.wait(time, "pause"), child])
            }
            "RunOnce" if Self::flag(element, "then_skip", true)? => {
                self.skipped(element, skip);
                // After its one run a `limit` fails.
                let flip = |term| if skip.is_success { node("invert", [term]) } else { term };
                flip(node("limit", [word("1"), flip(child)]))
            }
            "RunOnce" => node("once", [child]),
            "Precondition" => self.precondition(element, child, skip)?,
            id if id.starts_with("Loop") => self.queue_loop(element, child, skip, is_kept)?,
            id if id.starts_with("BlackboardCheck") => self.blackboard_check(element, child)?,
            _ => self.rounds(element, "retry", "num_attempts", child)?,
        })
    }

    fn timeout(&mut self, element: &Element, child: Term) -> Result<Term> {
        let term = match self.milliseconds(element, "msec")? {
            Number::Literal(0) => return Ok(child),
            Number::Literal(time) => node("timeout", [word(format!("{time}ms")), child]),
            // `timeout` would read the entry at every tick, and a variable around the child would
            // make a `resume_sequence` in it forget.
            entry @ Number::Entry(..) => {
                let wait = self.wait(entry, "time_limit");
                node("race", [node("force_failure", [wait]), child])
            }
        };
        self.warn(element, "halts its child in the first tick after the time, not between ticks");
        Ok(term)
    }

    fn precondition(&mut self, element: &Element, child: Term, skip: Skip) -> Result<Term> {
        let holds = node("cond", [self.script(element, "if", StubKind::Condition, false)?]);
        if child.size(&self.sizes).can_run {
            self.warn(element, "asks again after a halt, which it does not in BehaviorTree.CPP");
        }
        Ok(match status(element, "else", "FAILURE")? {
            "RUNNING" => node("memory_sequence", [node("retry", [holds]), child]),
            "SKIPPED" => node("memory_if_else", [holds, child, self.skipped(element, skip)]),
            other => node("memory_if_else", [holds, child, outcome(other == "SUCCESS")]),
        })
    }

    fn blackboard_check(&mut self, element: &Element, child: Term) -> Result<Term> {
        let read = element.id().trim_start_matches("BlackboardCheck").to_lowercase();
        let [(a_type, a), (b_type, b)] =
            [self.scalar(element, "value_A")?, self.scalar(element, "value_B")?];
        self.accesses.extend(
            [a_type, b_type].map(|id| (id, Access::ReadAs(read.clone()), element.place.clone())),
        );
        self.module.support.add(support::ENTRIES_MATCH);
        let holds =
            node("cond", [word("entries_match"), a, b, word(format!("{{ Scalar::as_{read} }}"))]);
        let otherwise = match status(element, "return_on_mismatch", "FAILURE")? {
            "RUNNING" => node("running", []),
            "SKIPPED" => self.skipped(element, Skip::INEXACT),
            other => outcome(other == "SUCCESS"),
        };
        Ok(node("if_else", [holds, child, otherwise]))
    }
}

pub fn status<'a>(element: &'a Element, port: &str, default: &'a str) -> Result<&'a str> {
    match element.get(port).unwrap_or(default) {
        status @ ("SUCCESS" | "FAILURE" | "RUNNING" | "SKIPPED") => Ok(status),
        other => {
            let message =
                format!("needs SUCCESS, FAILURE, RUNNING or SKIPPED in `{port}`, not `{other}`");
            Err(refuse(element, &message))
        }
    }
}
