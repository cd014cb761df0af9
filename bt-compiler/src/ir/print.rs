//! The intermediate form as text, for tests and for whoever works on the compiler.

use std::fmt::{self, Display, Formatter};

use super::{Code, Content, Exit, Expr, Layout, Memory, Op, Target};

impl Display for Layout<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (id, field) in self.fields.iter().enumerate() {
            let (node, value_type, storage) = (field.node, &field.value_type, field.storage);
            writeln!(
                f,
                "field{id} of #{node}: {value_type:?} in {storage:?}, saved as {}",
                field.record
            )?;
        }
        for (id, region) in self.regions.iter().enumerate() {
            writeln!(f, "region{id} of #{:?}", region.nodes)?;
            for (index, slot) in region.slots.iter().enumerate() {
                writeln!(f, "  slot {index}: {:?}", slot.value_type)?;
            }
            for (id, place) in (1..).zip(&region.places) {
                write!(f, "  place {id} at #{}", place.node)?;
                place.slots.iter().try_for_each(|slot| write!(f, " holds slot {slot}"))?;
                place.data.iter().try_for_each(|data| write!(f, " holds {data}"))?;
                place
                    .halt_inside
                    .iter()
                    .chain(&place.halt)
                    .try_for_each(|op| write!(f, "; {op}"))?;
                writeln!(f)?;
            }
            write!(f, "{}{}", region.memory, region.tick)?;
        }
        for (id, group) in self.groups.iter().enumerate() {
            writeln!(f, "group{id} at #{} holds {}", group.node, list(&group.data))?;
            group.start.iter().try_for_each(|start| {
                writeln!(f, "  starts with field{} = {}", start.field, start.value)
            })?;
            group.opener.iter().try_for_each(|lane| writeln!(f, "  region{lane} starts it"))?;
            group.prologue.iter().try_for_each(|op| writeln!(f, "  {op}"))?;
            write!(f, "{}{}", group.memory, group.tick)?;
            group.end.iter().try_for_each(|op| writeln!(f, "  at its end: {op}"))?;
        }
        Ok(())
    }
}

fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Display for Memory<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.contents.is_empty() {
            return Ok(());
        }
        writeln!(f, "  remembers {}; {}", list(&self.contents), list(&self.reset))
    }
}

impl Display for Code<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (id, block) in self.blocks.iter().enumerate() {
            write!(f, "  {id}: ")?;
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
            Self::Group(group) => write!(f, "group{group}"),
            Self::Lane(region) => write!(f, "region{region}"),
        }
    }
}

impl Display for Target {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Block(block) => write!(f, "{block}"),
            Self::Finish(status) => write!(f, "{status:?}"),
        }
    }
}

impl Display for Exit<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Jump(target) => write!(f, "go to {target}"),
            Self::Branch { condition, yes, no } => write!(f, "if {condition} then {yes} else {no}"),
            Self::Status { status, success, failure, running } => {
                write!(f, "{status} leads to {success}, {failure}, {running}")
            }
            Self::Switch { index, ways, otherwise } => {
                write!(f, "{index} leads to {} else {otherwise}", list(ways))
            }
            Self::Resume { ways, otherwise, .. } => {
                let ways = ways.iter().map(|way| format!("#{:?} at {}", way.nodes, way.target));
                write!(f, "resume {} else {otherwise}", list(ways))
            }
            Self::Pause(node) => write!(f, "pause at #{node}"),
        }
    }
}

impl Display for Op<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Enter(node) => write!(f, "enter #{node}"),
            Self::Report(node, Some(status)) => write!(f, "report #{node} {status:?}"),
            Self::Report(node, None) => write!(f, "report #{node} Running"),
            Self::Let(name, value) => write!(f, "let {name} = {value}"),
            Self::Set { target, value } => write!(f, "{target} = {value}"),
            Self::Do(value) => value.fmt(f),
            Self::If(condition, ops) => write!(f, "if {condition} {{ {} }}", list(ops)),
            Self::Open { field, fresh } => write!(f, "open field{field} or {fresh}"),
            Self::Reopen(field) => write!(f, "reopen field{field}"),
            Self::EndScope(content) => write!(f, "end the scope of {content}"),
            Self::ReadTimer { timers, elapsed, if_idle } => {
                write!(f, "field{elapsed} = read fields {timers:?} or {{ {} }}", list(if_idle))
            }
            Self::Halt { nodes, except, halting } => {
                write!(f, "halt #{nodes:?}")?;
                if !except.is_empty() {
                    write!(f, " except #{except:?}")?;
                }
                write!(f, " ({halting:?})")
            }
            Self::TakeOver(node) => write!(f, "#{node} takes over"),
            Self::RecordEarly(node) => write!(f, "record #{node} early"),
            Self::RecordLate(node) => write!(f, "record #{node} late"),
            Self::HaltInside(content) => write!(f, "halt inside {content}"),
            Self::HaltTask(field) | Self::HaltControl(field) => write!(f, "halt field{field}"),
            Self::End(group) => write!(f, "end group{group}"),
            Self::Reset(content) => write!(f, "reset {content}"),
        }
    }
}

impl Display for Expr<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Bool(flag) => flag.fmt(f),
            Self::Status(status) => write!(f, "{status:?}"),
            Self::Local(name) => name.fmt(f),
            Self::Field(field) => Content::Field(*field).fmt(f),
            Self::Lane(region) => Content::Lane(*region).fmt(f),
            Self::Value(_, value) => write!(f, "`{}`", value.text),
            Self::Now => f.write_str("now()"),
            Self::Watch => f.write_str("watch"),
            Self::Running => f.write_str("Running"),
            Self::Item { read, index } => write!(f, "{read}[{index}]"),
            Self::Clones(node) => write!(f, "clones for #{node}"),
            Self::Draw => f.write_str("draw()"),
            Self::Later(inner) => write!(f, "|| {inner}"),
            Self::Loop { value, goes_on } => write!(f, "{value} while {goes_on}"),
            Self::IsProtected(protected) => write!(f, "{protected:?}"),
            Self::IsRunning(nodes) => write!(f, "runs(#{nodes:?})"),
            Self::Call(function, arguments) => write!(f, "{function}({})", list(arguments)),
            Self::Array(items) => write!(f, "[{}]", list(items)),
            Self::Borrow(inner) => write!(f, "&mut {inner}"),
            Self::All(conditions) => write!(f, "all({})", list(conditions)),
            Self::Not(inner) => write!(f, "!{inner}"),
            Self::TickTask { field, .. } | Self::TickControl { field, .. } => {
                write!(f, "tick(field{field})")
            }
            Self::Tick(content) | Self::Showing(_, content) => write!(f, "tick({content})"),
        }
    }
}
