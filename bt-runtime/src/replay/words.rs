//! Puts reasons and hints into sentences.

use alloc::string::String;
use alloc::{format, vec::Vec};
use core::ops::RangeInclusive;

use bt_kinds::Chooser;

use super::manner::{Manner, Order};
use super::outline::Outline;
use super::rules::{Cause, Rule};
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

impl Outline {
    pub(super) fn sentence(&self, cause: &Cause) -> String {
        let (parent, manner) = (self.name(cause.parent), Manner::of(self.node(cause.parent)));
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
            Rule::Remembered => so(manner.remembering),
            Rule::Unrecorded => {
                format!(
                    "{parent} left this node out, for a reason from before the recording or a reload."
                )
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
            Rule::Picked(child) => format!("{parent} {}.", self.pick(manner.order, child)),
            Rule::Kept(child) => {
                let pick = self.pick(manner.order, child);
                format!("{parent} {pick}, and keeps to it while it runs.")
            }
            Rule::NoWeight => format!("{parent} had no child left with a weight above 0."),
            Rule::NoScore => format!("{parent} left out this branch, whose score was NaN."),
            Rule::Replaced => {
                format!("{parent} found another value, so it halted its child and began again.")
            }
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
                "{} started, so {parent} halted the child that was running.",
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
        let doing = Manner::of(self.node(fact.node)).doing[fact.status as usize];
        format!("{} {}", self.name(fact.node), doing.unwrap_or(verb(fact.status)))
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

    fn pick(&self, order: Order, child: u32) -> String {
        let (name, arm) = (self.name(child), self.node(child).arm());
        match (order, arm) {
            (Order::Chosen(Chooser::Case), Some(arm)) => {
                format!("picked {name}, for the case `{arm}`")
            }
            (Order::Chosen(Chooser::Case), None) => format!("picked {name}"),
            (Order::Chosen(Chooser::Score) | Order::Scored, _) => {
                format!("picked {name}, which had the best score")
            }
            _ => format!("drew {name}"),
        }
    }

    /// What else went into the parent's answer, as further sentences.
    fn details(&self, cause: &Cause) -> String {
        let node = self.node(cause.parent);
        let (order, is_parallel) = (Manner::of(node).order, node.kind() == Kind::Parallel);
        let mut text = match cause.through {
            _ if is_parallel => format!(
                " It needs {} of its {} children to succeed.",
                node.parameter().unwrap_or("all"),
                node.children().count()
            ),
            Some(child) if order.picks() => {
                format!(" It {}.", self.pick(order, child.node))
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
