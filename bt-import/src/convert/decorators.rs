//! The decorators of BehaviorTree.CPP.

use super::builtin::Number;
use super::{Converter, Skip, refuse};
use crate::load::Format;
use crate::module::{Setting, StubKind};
use crate::report::Result;
use crate::support;
use crate::term::{Term, node, outcome, word};
use crate::types::Type;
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

    fn rounds(
        &mut self,
        element: &Element,
        keyword: &'static str,
        port: &str,
        child: Term,
    ) -> Result<Term> {
        let (type_id, count) = match self.number(element, port)? {
            Number::Literal(1) => return Ok(node(keyword, [word("1"), child])),
            Number::Literal(count @ ..=0) if count != -1 => {
                return Ok(node(keyword, [word("{ 0 }"), child]));
            }
            Number::Literal(count) => {
                let type_id = self.module.types.add();
                self.module.types.declare(type_id, "long", &element.place);
                (type_id, Term::Port(type_id, Setting::Text(count.to_string())))
            }
            Number::Entry(type_id, entry) => {
                if child.size(&self.sizes).can_run {
                    let message = "halts its running child if the count falls to the rounds that are done; \
                        BehaviorTree.CPP ends without halting it";
                    self.warn(element, message);
                }
                (type_id, entry)
            }
        };
        // `repeat` and `retry` never begin a round in the tick that ends one.
        let pause = if self.format == Format::Four { "" } else { "_without_pause" };
        let make = word(format!("Repeat::{}{pause}", port.trim_start_matches("num_")));
        self.module.support.add(support::REPEAT);
        let control = vec![Term::Generic("Repeat", vec![type_id]), make, count];
        Ok(node("custom", [Term::Part("control", control), child]))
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
        let [(_, a), (_, b)] = [self.scalar(element, "value_A")?, self.scalar(element, "value_B")?];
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

    fn queue_loop(
        &mut self,
        element: &Element,
        child: Term,
        skip: Skip,
        is_kept: bool,
    ) -> Result<Term> {
        let (cpp, at) = (element.id().trim_start_matches("Loop").to_lowercase(), &element.place);
        let item = Type::from_cpp(&cpp).expect("each loop is named after its type");
        let (written, [queue_type, value_type]) =
            (element.require("queue")?, [(); 2].map(|()| self.module.types.add()));
        let queue = self.value("queue", written, queue_type, at)?;
        if matches!(queue, Setting::Text(_))
            && Type::List(item.clone().into()).value(written).is_none()
        {
            return Err(refuse(
                element,
                &format!("needs `{cpp}` items with `;` between them in `queue`"),
            ));
        }
        let value = match element.get("value").and_then(|text| self.key("value", text)) {
            Some(key) => self.named(key, value_type, at)?,
            None => Setting::Unset,
        };
        let types = &mut self.module.types;
        types.prefer(queue_type, Type::Queue(item.into()));
        types.require(queue_type, Type::is_iterable, at);
        types.declare(value_type, &cpp, at);

        let succeeds = match status(element, "if_empty", "SUCCESS")? {
            "RUNNING" => None,
            // It would stay RUNNING there, and so not fetch its queue again.
            "SKIPPED" => Some(self.skipped(element, skip.inexact()).keyword() == Some("success")),
            other => Some(other == "SUCCESS"),
        };
        let if_empty =
            succeeds.map_or("Running", |succeeds| if succeeds { "Success" } else { "Failure" });
        let ports = vec![
            ("queue", Term::Port(queue_type, queue)),
            ("value", Term::Port(value_type, value)),
            ("if_empty", word(format!("Status::{if_empty}"))),
            ("last_result", word(if is_kept { "LAST_RESULT" } else { "Port::Unset" })),
        ];
        self.module.support.add(support::LOOP);
        let control = vec![
            Term::Generic("Loop", vec![queue_type, value_type]),
            word("Loop::new"),
            Term::Struct("LoopPorts", ports),
        ];
        Ok(node("custom", [Term::Part("control", control), child]))
    }
}

fn status<'a>(element: &'a Element, port: &str, default: &'a str) -> Result<&'a str> {
    match element.get(port).unwrap_or(default) {
        status @ ("SUCCESS" | "FAILURE" | "RUNNING" | "SKIPPED") => Ok(status),
        other => {
            let message =
                format!("needs SUCCESS, FAILURE, RUNNING or SKIPPED in `{port}`, not `{other}`");
            Err(refuse(element, &message))
        }
    }
}
