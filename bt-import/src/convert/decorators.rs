//! The decorators of BehaviorTree.CPP.

use super::builtin::Number;
use super::{Converter, Skip, refuse};
use crate::module::StubKind;
use crate::report::Result;
use crate::support::Support;
use crate::term::{Term, node, outcome, word};
use crate::xml::Element;

impl Converter<'_> {
    pub(super) fn decorator(&mut self, element: &Element, skip: Skip) -> Result<Term> {
        let below = match element.id() {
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
                node("memory_sequence", [self.wait(time, Support::Pause, "pause"), child])
            }
            "RunOnce" if Self::flag(element, "then_skip", true)? => {
                self.skipped(element, skip);
                // After its one run a `limit` fails.
                let flip = |term| if skip.is_success { node("invert", [term]) } else { term };
                flip(node("limit", [word("1"), flip(child)]))
            }
            "RunOnce" => node("once", [child]),
            "Precondition" => self.precondition(element, child, skip)?,
            _ => self.rounds(element, "retry", "num_attempts", child)?,
        })
    }

    fn rounds(
        &mut self,
        element: &Element,
        keyword: &'static str,
        port: &str,
        child: Term,
    ) -> Result<Term> {
        let count = self.number(element, port)?;
        if !matches!(count, Number::Literal(count) if count <= 1 && count != -1) {
            let message = format!(
                "becomes `{keyword}`, which runs one round a tick; BehaviorTree.CPP can begin the \
                 next round within the same tick"
            );
            self.warn(element, &message);
        }
        let count = match count {
            Number::Literal(-1) => None,
            Number::Literal(..=0) => Some(word("{ 0 }")),
            Number::Literal(count) => Some(word(count.to_string())),
            Number::Entry(entry) => {
                self.module.support.extend([Support::Number, Support::Rounds]);
                Some(Term::Part("from", vec![word("rounds"), entry]))
            }
        };
        Ok(node(keyword, count.into_iter().chain([child])))
    }

    fn timeout(&mut self, element: &Element, child: Term) -> Result<Term> {
        let term = match self.milliseconds(element, "msec")? {
            Number::Literal(0) => return Ok(child),
            Number::Literal(time) => node("timeout", [word(format!("{time}ms")), child]),
            // `timeout` would read the entry at every tick, and a variable around the child would
            // make a `resume_sequence` in it forget.
            entry @ Number::Entry(_) => {
                let wait = self.wait(entry, Support::TimeLimit, "time_limit");
                node("race", [node("force_failure", [wait]), child])
            }
        };
        self.warn(element, "halts its child in the first tick after the time, not between ticks");
        Ok(term)
    }

    fn precondition(&mut self, element: &Element, child: Term, skip: Skip) -> Result<Term> {
        let holds = node("cond", [self.script(element, "if", StubKind::Condition)?]);
        if child.size(&self.sizes).has_work {
            self.warn(element, "asks again after a halt, which it does not in BehaviorTree.CPP");
        }
        let otherwise = match element.get("else").unwrap_or("FAILURE") {
            "RUNNING" => return Ok(node("memory_sequence", [node("retry", [holds]), child])),
            "SUCCESS" => outcome(true),
            "FAILURE" => outcome(false),
            "SKIPPED" => self.skipped(element, skip),
            other => {
                let message =
                    format!("needs SUCCESS, FAILURE, RUNNING or SKIPPED in `else`, not `{other}`");
                return Err(refuse(element, &message));
            }
        };
        Ok(node("memory_if_else", [holds, child, otherwise]))
    }
}
