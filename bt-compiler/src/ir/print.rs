//! The intermediate form as text, which tests read.

use std::fmt::{self, Display, Formatter};

use super::{Code, Content, Exit, Expr, Layout, Op, Places, Target};

impl Display for Layout<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (id, field) in self.fields.iter().enumerate() {
            let (node, value_type, record) = (field.node, &field.value_type, field.record);
            writeln!(f, "field{id} of #{node}: {value_type:?}, saved as {record}")?;
        }
        for (id, region) in self.regions.iter().enumerate() {
            writeln!(f, "region{id} of #{:?}", region.nodes)?;
            for (id, place) in self.places_of(id) {
                let held = list(self.held_at(id));
                write!(f, "  place{id} of #{} is number {} [{held}]", place.node, place.number)?;
                place.halt.iter().try_for_each(|op| write!(f, "; {op}"))?;
                writeln!(f)?;
            }
            if !region.memory.is_empty() {
                writeln!(f, "  remembers {}", list(&region.memory))?;
            }
            region.tick.fmt(f)?;
        }
        Ok(())
    }
}

fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Display for Code<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (id, block) in self.blocks.iter().enumerate() {
            write!(f, "  {id}: ")?;
            block.staged.0.iter().try_for_each(|place| write!(f, "(place{place} is staged) "))?;
            block.ops.iter().try_for_each(|op| write!(f, "{op}; "))?;
            writeln!(f, "{}", block.exit)?;
        }
        Ok(())
    }
}

impl Display for Content {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field(field) => write!(f, "field{field}"),
            Self::Subtree(node) => write!(f, "subtree #{node}"),
            Self::Lanes(place) => write!(f, "lanes of place{place}"),
            Self::Lane(region) => write!(f, "region{region}"),
        }
    }
}

impl Display for Places {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::One(place) => write!(f, "place{place}"),
            Self::Of(nodes) => write!(f, "#{nodes:?}"),
        }
    }
}

impl Display for Target {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Block(block) => write!(f, "{block}"),
            Self::Finish(status) => write!(f, "{status:?}"),
            Self::Pause => f.write_str("Running"),
        }
    }
}

impl Display for Exit<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Jump(target) => write!(f, "go to {target}"),
            Self::Branch { condition, yes, no } => write!(f, "if {condition} then {yes} else {no}"),
            Self::IfSome { option, then, some, none } => {
                write!(f, "if {option} has a value then {then} and {some} else {none}")
            }
            Self::Status { status, success, failure, running } => {
                write!(f, "{status} leads to {success}, {failure}, {running}")
            }
            Self::Switch { index, ways, otherwise } => {
                write!(f, "{index} leads to {} else {otherwise}", list(ways))
            }
            Self::Resume { ways, otherwise, .. } => {
                let ways = ways.iter().map(|way| format!("{} at {}", way.places, way.target));
                write!(f, "resume {} else {otherwise}", list(ways))
            }
        }
    }
}

impl Display for Op<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reach(node) => write!(f, "reach #{node}"),
            Self::Report(node, Some(status)) => write!(f, "report #{node} {status:?}"),
            Self::Report(node, None) => write!(f, "report #{node} Running"),
            Self::Show { node, .. } => write!(f, "show #{node}"),
            Self::Let(name, value) => write!(f, "let {name} = {value}"),
            Self::Set { target, value } => write!(f, "{target} = {value}"),
            Self::Do(value) => value.fmt(f),
            Self::If(condition, ops) => write!(f, "if {condition} {{ {} }}", list(ops)),
            Self::Begin(place, values) => write!(f, "begin place{place}({})", list(values)),
            Self::Restage(place) => write!(f, "restage place{place}"),
            Self::Enter(place, values) => write!(f, "enter place{place}({})", list(values)),
            Self::Commit(region) => write!(f, "commit region{region}"),
            Self::TakeOver(place) => write!(f, "place{place} takes over"),
            Self::MakeWay(place) => write!(f, "make way for place{place}"),
            Self::Leave(place) => write!(f, "leave place{place}"),
            Self::LeaveAfter(place, ops) => write!(f, "leave place{place} after {}", list(ops)),
            Self::Halt { places, except, halting, .. } => {
                write!(f, "halt {places}")?;
                except.iter().try_for_each(|except| write!(f, " except {except}"))?;
                write!(f, " ({halting:?})")
            }
            Self::Open(place) => write!(f, "open place{place}"),
            Self::HaltInside(place) => write!(f, "halt inside place{place}"),
            Self::ReadTimer(timers) => write!(f, "read the timer among fields {}", list(timers)),
            Self::ReadAgain => f.write_str("read again"),
            Self::StartTask(place) => write!(f, "start the task of place{place}"),
            Self::HaltTask(place) => write!(f, "halt the task of place{place}"),
            Self::HaltControl(_, field) => write!(f, "halt field{field}"),
            Self::Reset(content) => write!(f, "reset {content}"),
            Self::EndScope(content) => write!(f, "end the scope of {content}"),
        }
    }
}

impl Display for Expr<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Bool(flag) => flag.fmt(f),
            Self::Status(status) => write!(f, "{status:?}"),
            Self::Running => f.write_str("Running"),
            Self::Local(name) => name.fmt(f),
            Self::Flag(flag) | Self::WasProtected(flag) => write!(f, "flag{flag}"),
            Self::Tally(tally) => write!(f, "tally{tally}"),
            Self::Field(field) => Content::Field(*field).fmt(f),
            Self::Update(function, field, arguments) => {
                write!(f, "field{field}.{function}({})", list(arguments))
            }
            Self::Lane(region) => Content::Lane(*region).fmt(f),
            Self::Value(_, value) => write!(f, "`{}`", value.text),
            Self::Item(_, value, index) => write!(f, "`{}`[{index}]", value.text),
            Self::Clones(node) => write!(f, "clones for #{node}"),
            Self::Now => f.write_str("now()"),
            Self::Watch => f.write_str("watch"),
            Self::Draw => f.write_str("draw()"),
            Self::Later(inner) => write!(f, "|| {inner}"),
            Self::ForChild(inner) => write!(f, "|child| {inner}"),
            Self::Await { node, flag } => write!(f, "await(#{node}, flag{flag})"),
            Self::IsUnchanged(node) => write!(f, "unchanged(#{node})"),
            Self::Loop { value, goes_on } => write!(f, "{value} while {goes_on}"),
            Self::IsProtected(_, protected) => {
                write!(f, "protected({}; {})", list(&protected.always), list(&protected.if_inside))
            }
            Self::CanProtect => f.write_str("can protect"),
            Self::IsLight(node) => write!(f, "light(#{node})"),
            Self::IsConstant(node) => write!(f, "constant(#{node})"),
            Self::IsRunning(places) => write!(f, "runs({places})"),
            Self::Call(function, arguments) => write!(f, "{function}({})", list(arguments)),
            Self::Array(items) => write!(f, "[{}]", list(items)),
            Self::Borrow(inner) => write!(f, "&mut {inner}"),
            Self::All(conditions) => write!(f, "all({})", list(conditions)),
            Self::Any(conditions) => write!(f, "any({})", list(conditions)),
            Self::Not(inner) => write!(f, "!{inner}"),
            Self::TickTask(place) => write!(f, "tick(place{place})"),
            Self::TickInside { tick, .. } => tick.fmt(f),
            Self::TickSubtree(node) => write!(f, "tick(subtree #{node})"),
            Self::TickLane(region) => write!(f, "tick(region{region})"),
            Self::TickControl { field, .. } => write!(f, "tick(field{field})"),
        }
    }
}
