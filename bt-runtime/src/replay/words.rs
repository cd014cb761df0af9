//! Puts reasons and hints into sentences.

use alloc::string::String;
use alloc::{format, vec::Vec};
use core::ops::RangeInclusive;

use super::outline::Outline;
use super::rules::{Cause, Rule, picks};
use super::trace::Fact;
use crate::Status::{self, Failure, Running, Success};
use crate::inspect::Kind;

/// A longer list of answers ends in a count.
const LISTED: usize = 8;

fn verb(status: Status) -> &'static str {
    match status {
        Success => "succeeded",
        Failure => "failed",
        Running => "was running",
    }
}

/// What a node did that gave an answer of its own.
fn own_doing(kind: Kind, status: Status) -> &'static str {
    match (kind, status) {
        (Kind::Retry, Failure) => "had used up its attempts",
        (Kind::Retry, Running) => "was between attempts",
        (Kind::Repeat, Success) => "had done all its rounds",
        (Kind::Repeat, Running) => "was between rounds",
        (Kind::ForEach, Success) => "had no more items",
        (Kind::ForEach, Running) => "was between items",
        (Kind::Timeout, Failure) => "ran out of time",
        (Kind::Wait, Running) => "was waiting",
        (Kind::Cooldown, Failure) => "was cooling down",
        (Kind::Limit, Failure) => "had no runs left",
        (Kind::WithSome, Failure) => "found no value",
        (Kind::Once, Success) => "repeated its first result, Success",
        (Kind::Once, Failure) => "repeated its first result, Failure",
        (Kind::ForceSuccess, Success) => "succeeded, as it does whatever its child's result",
        (Kind::ForceFailure, Failure) => "failed, as it does whatever its child's result",
        (Kind::Utility | Kind::MemoryUtility, _) => "found that every score was NaN",
        (
            Kind::Sequence
            | Kind::Selector
            | Kind::MemorySequence
            | Kind::MemorySelector
            | Kind::ResumeSequence
            | Kind::RandomSequence
            | Kind::RandomSelector,
            Running,
        ) => "waited a tick after a protected child, so that guards are asked before it goes on",
        (Kind::Random | Kind::RandomSelector | Kind::RandomSequence, _) => {
            "found that every weight was 0"
        }
        (Kind::Uninterruptible, Running) => {
            "waited to start its child, since guards above it had been skipped for another lane"
        }
        _ => verb(status),
    }
}

impl Outline {
    pub(super) fn sentence(&self, cause: &Cause) -> String {
        let (parent, kind) = (self.name(cause.parent), self.node(cause.parent).kind());
        let so = |effect: &str| format!("{} {parent} {effect}.", self.premise(cause));
        match cause.rule {
            Rule::TreeTicked => "The tree was ticked, and nothing comes before this node.".into(),
            Rule::TreeHalted => "The tree was halted between ticks.".into(),
            Rule::Answered(answer) => {
                let first = match cause.through {
                    Some(_) => so(verb(answer.status)),
                    None => format!("{}.", self.deed(answer)),
                };
                first + &self.details(cause)
            }
            Rule::WentOn(child) => so(&format!("went on to {}", self.name(child))),
            Rule::WentNoFurther => so("went no further"),
            Rule::Remembered => so(match kind {
                Kind::Cooldown => "was cooling down from then on",
                Kind::Once => "repeats that result",
                Kind::Parallel => "keeps that result until it ends",
                Kind::MemoryIfElse => "does not ask again while its branch runs",
                Kind::ResumeSequence => "resumes after it",
                _ => "does not go back to it in this run",
            }),
            Rule::Unrecorded => {
                format!("{parent} left this node out, for a reason from before the recording.")
            }
            Rule::Held(child) => format!(
                "{} was running, so {parent} went straight to {} and asked nothing first.",
                self.name(cause.decider.node),
                self.name(child)
            ),
            Rule::Waited => format!("{}.", self.deed(cause.decider)),
            Rule::Given => format!(
                "{} {parent} had ended, and its parent took that result as given after waiting \
                 for the guards.",
                self.premise(&Cause { through: None, ..cause.clone() })
            ),
            Rule::Branched(child) => so(&format!("took {}", self.name(child))),
            Rule::Picked(child) => format!("{parent} {}.", self.pick(kind, child)),
            Rule::Kept(child) => {
                let pick = self.pick(kind, child);
                format!("{parent} {pick}, and keeps to it while it runs.")
            }
            Rule::NoWeight => format!("{parent} had no child left with a weight above 0."),
            Rule::ControlTicked => format!("The control of {parent} chose to tick this branch."),
            Rule::ControlLeftOut => {
                let mut below = self.node(cause.parent).walk();
                let or_else = if below.any(|node| node.kind() == Kind::Uninterruptible) {
                    ", or did so after a protected child had ended in this tick"
                } else {
                    ""
                };
                format!("The control of {parent} did not tick this branch{or_else}.")
            }
            Rule::ControlHalted => {
                format!("The control of {parent} halted this branch, or finished while it ran.")
            }
            Rule::Displaced => format!(
                "{} started, so {parent} halted the later child that was running.",
                self.name(cause.decider.node)
            ),
        }
    }

    pub(super) fn restart_hint(&self, node: u32, ticks: &RangeInclusive<u64>) -> String {
        format!(
            "{} was halted and started afresh in every tick from {} to {}, so it never got past \
             its first. If a task ahead of it starts each time, guard that one, or use \
             `memory_sequence` or `memory_selector`.",
            self.name(node),
            ticks.start(),
            ticks.end()
        )
    }

    fn name(&self, node: u32) -> String {
        format!("`{}`", self.path(node))
    }

    fn deed(&self, fact: Fact) -> String {
        let doing = own_doing(self.node(fact.node).kind(), fact.status);
        format!("{} {doing}", self.name(fact.node))
    }

    /// The start of a sentence that goes on with what the parent did.
    fn premise(&self, cause: &Cause) -> String {
        let deed = self.deed(cause.decider);
        match cause.through.filter(|it| it.node != cause.decider.node) {
            Some(Fact { node, status, .. }) => {
                format!("{deed}, so {} {} and", self.name(node), verb(status))
            }
            None => format!("{deed}, so"),
        }
    }

    fn pick(&self, kind: Kind, child: u32) -> String {
        let (name, arm) = (self.name(child), self.node(child).arm());
        match (kind, arm) {
            (Kind::Switch | Kind::MemorySwitch, Some(arm)) => {
                format!("picked {name}, for the case `{arm}`")
            }
            (Kind::Switch | Kind::MemorySwitch, None) => format!("picked {name}"),
            (Kind::Utility | Kind::MemoryUtility, _) => {
                format!("picked {name}, which had the best score")
            }
            _ => format!("drew {name}"),
        }
    }

    /// What else went into the parent's answer, as further sentences.
    fn details(&self, cause: &Cause) -> String {
        let node = self.node(cause.parent);
        let is_parallel = node.kind() == Kind::Parallel;
        let mut text = match cause.through {
            _ if is_parallel => format!(
                " It needs {} of its {} children to succeed.",
                node.parameter().unwrap_or("all"),
                node.children().count()
            ),
            Some(child) if picks(node.kind()) => {
                format!(" It {}.", self.pick(node.kind(), child.node))
            }
            _ => String::new(),
        };
        let said = |fact: &Fact| {
            let when = fact.earlier.map_or("", |_| " in an earlier tick");
            if is_parallel {
                format!("{} {}{when}", self.name(fact.node), verb(fact.status))
            } else {
                self.deed(*fact) + when
            }
        };
        let mut listed: Vec<_> = cause.others.iter().take(LISTED).map(said).collect();
        if cause.others.len() > LISTED {
            listed.push(format!("and {} more", cause.others.len() - LISTED));
        }
        if !listed.is_empty() {
            text += if is_parallel { " So far: " } else { " Before that: " };
            text += &listed.join("; ");
            text += ".";
        }
        text
    }
}
