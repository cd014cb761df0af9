//! The control nodes of BehaviorTree.CPP.

use super::attributes::{self, in_turn};
use super::hazards::Access;
use super::{Converter, Skip, builtin, is_like_enumerator, refuse};
use crate::load::Format;
use crate::report::Result;
use crate::support;
use crate::term::{Term, node, outcome, word};
use crate::xml::Element;

impl Converter<'_> {
    pub(super) fn composite(&mut self, element: &Element, skip: Skip) -> Result<Term> {
        match element.id() {
            "Parallel" => self.parallel(element),
            "ParallelAll" => {
                let most = word(self.threshold(element, &["max_failures"], 1)?.to_string());
                let children = self.children(element, Skip::INEXACT)?;
                Ok(self.control(support::PARALLEL_ALL, "ParallelAll::new", [most], children))
            }
            "IfThenElse" | "WhileDoElse" => self.branch(element, skip),
            "TryCatch" => {
                if Self::flag(element, "catch_on_halt", false)? {
                    self.warn(element, "does not tick its last child on a halt: use `finally`");
                }
                let mut tried = self.children(element, Skip::INEXACT)?;
                let handler = node("force_failure", tried.pop());
                Ok(node("memory_selector", in_turn(tried).into_iter().chain([handler])))
            }
            id if id.starts_with("Switch") => self.switch(element, skip),
            _ => self.chain(element, skip),
        }
    }

    /// The sequences and fallbacks.
    fn chain(&mut self, element: &Element, skip: Skip) -> Result<Term> {
        let id = element.id();
        let is_sequence = id.contains("Sequence");
        let mut below = skip.below(element, is_sequence);
        let pausing = match id {
            _ if element.children.len() == 1 => None,
            "AsyncSequence" => Some("Pausing::sequence"),
            "AsyncFallback" => Some("Pausing::fallback"),
            "SequenceStar" if self.format != Format::Four => None,
            "SequenceWithMemory" | "SequenceStar" => Some("Pausing::sequence_with_memory"),
            _ => None,
        };
        // These do not pause after a child that is skipped.
        if pausing.is_some() {
            below = below.inexact();
        }
        let children = self.children(element, below)?;
        if id.starts_with("Reactive") {
            let (keyword, make) = if is_sequence {
                ("sequence", "Reactive::sequence")
            } else {
                ("selector", "Reactive::fallback")
            };
            // Nothing says whether an action is instant, and as a task it would halt the running
            // child at every tick.
            let mut earlier = children.iter().rev().skip(1);
            return Ok(if earlier.any(|child| child.size(&self.sizes).has_work) {
                self.control(support::REACTIVE, make, [], children)
            } else {
                node(keyword, children)
            });
        }
        Ok(match pausing {
            Some(make) => self.control(support::PAUSING, make, [], children),
            None if id == "SequenceStar" && children.len() > 1 => {
                self.control(support::SEQUENCE_STAR, "SequenceStar", [], children)
            }
            None => node(if is_sequence { "memory_sequence" } else { "memory_selector" }, children),
        })
    }

    fn parallel(&mut self, element: &Element) -> Result<Term> {
        let count = element.children.len();
        let needed =
            self.threshold(element, &["success_count", "success_threshold", "threshold"], -1)?;
        // The oldest spelling fails only when success is out of reach.
        let default = if element.get("threshold").is_some() { -1 } else { 1 };
        let fatal = self.threshold(element, &["failure_count", "failure_threshold"], default)?;
        let children = self.children(element, Skip::INEXACT)?;
        let is_old = self.format != Format::Four;
        if element.get("success_count").or(element.get("failure_count")).is_some() {
            self.expect_format_4(element, "has a port");
        } else if !is_old && element.ports().next().is_some() {
            self.warn(element, "has the ports of format 3, but the meaning of format 4");
        }
        if is_old && (needed == 0 || fatal == 0) {
            self.warn(
                element,
                "ends after its first child; format 3 never reaches a threshold of 0",
            );
        }
        // Format 3 counts differently, which shows only if a second result is needed to end it.
        let is_counted_alike = !is_old || needed == count || needed == 1;
        Ok(if needed > 0 && needed + fatal > count && is_counted_alike {
            let needed = (needed < count).then(|| word(needed.to_string()));
            node("parallel", needed.into_iter().chain(children))
        } else if (needed, fatal) == (1, 1) {
            node("race", children)
        } else {
            let counts = [needed, fatal].map(|count| word(count.to_string()));
            let make = if is_old { "Parallel::in_order" } else { "Parallel::new" };
            self.control(support::PARALLEL, make, counts, children)
        })
    }

    fn branch(&mut self, element: &Element, skip: Skip) -> Result<Term> {
        let is_reactive = element.id() == "WhileDoElse";
        let mut children = vec![self.node_at(&element.children[0], Skip::INEXACT, is_reactive)?];
        for branch in &element.children[1..] {
            children.push(self.node(branch, skip)?);
        }
        if children.len() == 2 {
            if !is_reactive {
                self.check_unreset_failure(element, &children[0]);
                return Ok(node("memory_sequence", children));
            }
            self.expect_format_4(element, "has two children");
            children.push(outcome(false));
        }
        if children[0].keyword() == Some("cond") {
            return Ok(node(if is_reactive { "if_else" } else { "memory_if_else" }, children));
        }
        if !is_reactive {
            return Ok(self.control(support::IF_THEN_ELSE, "IfThenElse", [], children));
        }
        Ok(self.control(support::WHILE_DO_ELSE, "WhileDoElse", [], children))
    }

    /// An `IfThenElse` of two children does not reset the first when that fails.
    fn check_unreset_failure(&mut self, element: &Element, first: &Term) {
        let child = &element.children[0];
        let is_plain = builtin::signature(child.id()).is_some() && !child.id().starts_with("Loop")
            || child.is_subtree()
            || self.options.restarts(child.id()) == Some(true)
            || !first.size(&self.sizes).has_work;
        if !is_plain || attributes::has_precondition(child) {
            let message = "starts its first child afresh after a failure; BehaviorTree.CPP does \
                not reset it, so a stateful action fails from then on and preconditions go \
                unchecked";
            self.warn(element, message);
        }
    }

    fn switch(&mut self, element: &Element, skip: Skip) -> Result<Term> {
        let count = element.children.len();
        let mut cases = Vec::new();
        for number in 1..count {
            let case = element.require(&format!("case_{number}"))?;
            if self.format == Format::Four && is_like_enumerator(case) {
                self.warn(element, &format!("compares `{case}` as text, not as an enumerator"));
            }
            cases.push(case);
        }
        self.module.support.add(support::CASE_OF);
        let ((type_id, variable), cases) =
            (self.scalar(element, "variable")?, format!("{{ &{cases:?} }}"));
        self.accesses.push((type_id, Access::ReadAs("string".into()), element.place.clone()));
        let case_of = if self.format == Format::Four { "case_of" } else { "text_case_of" };
        let mut items = vec![Term::Part("from", vec![word(case_of), variable, word(cases)])];
        for (number, child) in (1..).zip(self.children(element, skip)?) {
            let pattern = if number < count { number.to_string() } else { "_".into() };
            items.push(Term::Part("case", vec![word(pattern), child]));
        }
        Ok(node("switch", items))
    }

    /// A number of children, under any of its names. -1 is all of them, and -2 all but one.
    fn threshold(&mut self, element: &Element, ports: &[&str], default: i64) -> Result<usize> {
        let port = ports.iter().find(|port| element.get(port).is_some()).unwrap_or(&ports[0]);
        let (written, count) = (self.integer(element, port, default)?, element.children.len());
        match usize::try_from(written.unsigned_abs()).unwrap_or(usize::MAX) {
            back if written < 0 => Ok((count + 1).saturating_sub(back)),
            number if number <= count => Ok(number),
            _ => {
                Err(refuse(element, &format!("has a `{port}` of {written}, but {count} children")))
            }
        }
    }
}
