//! The control nodes of BehaviorTree.CPP.

use super::scripts::in_turn;
use super::{Converter, Skip, refuse};
use crate::load::Format;
use crate::report::Result;
use crate::support::Support;
use crate::term::{Term, node, outcome, word};
use crate::xml::Element;

impl Converter<'_> {
    pub(super) fn composite(&mut self, element: &Element, skip: Skip) -> Result<Term> {
        match element.id() {
            "Parallel" => self.parallel(element),
            "ParallelAll" => {
                let most = word(threshold(element, &["max_failures"], 1)?.to_string());
                let children = self.children(element, Skip::INEXACT)?;
                Ok(self.control(Support::ParallelAll, "ParallelAll::new", [most], children))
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
        let children = self.children(element, skip.below(element, is_sequence))?;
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
                self.control(Support::Reactive, make, [], children)
            } else {
                node(keyword, children)
            });
        }
        if id == "SequenceStar" && self.format != Format::Four {
            self.warn(
                element,
                "keeps its position when it is halted; in version 3.8 it forgets it",
            );
        } else if !matches!(id, "Sequence" | "Fallback") && children.len() > 1 {
            let message = "ticks its next child at once; BehaviorTree.CPP returns RUNNING after an \
                instant child, so that the nodes above can interrupt it there";
            self.warn(element, message);
        }
        let keyword = match id {
            "SequenceWithMemory" | "SequenceStar" => "resume_sequence",
            _ if is_sequence => "memory_sequence",
            _ => "memory_selector",
        };
        Ok(node(keyword, children))
    }

    fn parallel(&mut self, element: &Element) -> Result<Term> {
        let count = element.children.len();
        let needed = threshold(element, &["success_count", "success_threshold", "threshold"], -1)?;
        // The oldest spelling fails only when success is out of reach.
        let default = if element.get("threshold").is_some() { -1 } else { 1 };
        let fatal = threshold(element, &["failure_count", "failure_threshold"], default)?;
        let children = self.children(element, Skip::INEXACT)?;
        Ok(if needed > 0 && needed + fatal > count {
            let needed = (needed < count).then(|| word(needed.to_string()));
            node("parallel", needed.into_iter().chain(children))
        } else if (needed, fatal) == (1, 1) {
            node("race", children)
        } else {
            let counts = [needed, fatal].map(|count| word(count.to_string()));
            self.control(Support::Parallel, "Parallel::new", counts, children)
        })
    }

    fn branch(&mut self, element: &Element, skip: Skip) -> Result<Term> {
        let is_reactive = element.id() == "WhileDoElse";
        let mut children = vec![self.node(&element.children[0], Skip::INEXACT)?];
        for branch in &element.children[1..] {
            children.push(self.node(branch, skip)?);
        }
        if children.len() == 2 {
            if !is_reactive {
                return Ok(node("memory_sequence", children));
            }
            children.push(outcome(false));
        }
        if children[0].keyword() == Some("cond") {
            return Ok(node(if is_reactive { "if_else" } else { "memory_if_else" }, children));
        }
        if !is_reactive {
            return Ok(self.control(Support::IfThenElse, "IfThenElse", [], children));
        }
        let first = &element.children[0];
        if children[0].size(&self.sizes).has_work
            || first.attributes.keys().any(|name| name.starts_with('_'))
        {
            let message = "starts its first child afresh at every tick; BehaviorTree.CPP keeps the \
                result of a stateful action there, and checks its preconditions only once";
            self.warn(element, message);
        }
        Ok(self.control(Support::WhileDoElse, "WhileDoElse", [], children))
    }

    fn switch(&mut self, element: &Element, skip: Skip) -> Result<Term> {
        let count = element.children.len();
        let mut cases = Vec::new();
        for number in 1..count {
            let case = element.require(&format!("case_{number}"))?;
            if case.starts_with(|c: char| c.is_ascii_uppercase()) && case == case.to_uppercase() {
                self.warn(element, &format!("compares `{case}` as text, not as an enumerator"));
            }
            cases.push(case);
        }
        self.module.support.insert(Support::CaseOf);
        let (variable, cases) = (self.printed(element, "variable")?, format!("{{ &{cases:?} }}"));
        let mut items = vec![Term::Part("from", vec![word("case_of"), variable, word(cases)])];
        for (number, child) in (1..).zip(self.children(element, skip)?) {
            let pattern = if number < count { number.to_string() } else { "_".into() };
            items.push(Term::Part("case", vec![word(pattern), child]));
        }
        Ok(node("switch", items))
    }
}

/// A number of children, under any of its names. -1 is all of them, and -2 all but one.
fn threshold(element: &Element, ports: &[&str], default: i64) -> Result<usize> {
    let port = ports.iter().find(|port| element.get(port).is_some()).unwrap_or(&ports[0]);
    let (written, count) = (Converter::integer(element, port, default)?, element.children.len());
    match usize::try_from(written.unsigned_abs()).unwrap_or(usize::MAX) {
        back if written < 0 => Ok((count + 1).saturating_sub(back)),
        number if number <= count => Ok(number),
        _ => Err(refuse(element, &format!("has a `{port}` of {written}, but {count} children"))),
    }
}
