//! Listing the records of a loaded tree, in pre-order.

use serde::ser::SerializeTuple;
use serde::{Serialize, Serializer};

use crate::Status;
use crate::files::operand::Call;
use crate::files::{Loaded, Registry};
use crate::inspect::Kind;
use crate::saved::subject::Writes;
use crate::saved::{Count, Number, Record, SerializeSeq, Sink, Summary};

/// Who gets the records.
pub(super) trait Listing<R: Registry> {
    fn record(&mut self, node: u32, record: &Record<&Held<'_, R>>);
    fn guest(&mut self, tree: &R::__Data, base: u32);
    fn check(&mut self, _node: u32, _holds: bool) {}
}

impl<R: Registry> Listing<R> for Summary<'_> {
    fn record(&mut self, node: u32, record: &Record<&Held<'_, R>>) {
        self.put_at(node, record);
    }

    fn guest(&mut self, tree: &R::__Data, base: u32) {
        R::__summarize_guest(tree, base, self);
    }

    fn check(&mut self, node: u32, holds: bool) {
        self.require_at(node, holds);
    }
}

impl<R: Registry, S: SerializeSeq> Listing<R> for Sink<S> {
    fn record(&mut self, node: u32, record: &Record<&Held<'_, R>>) {
        self.put_at(node, record);
    }

    fn guest(&mut self, tree: &R::__Data, base: u32) {
        R::__write_guest(tree, base, self);
    }
}

impl<R: Registry> Writes for Loaded<R> {
    fn write<S: SerializeSeq>(&self, sink: &mut Sink<S>) {
        self.list(0, true, sink);
    }
}

/// The user's data in a node: one value, or the tuple that a clean-up has cloned.
pub(super) struct Held<'a, R: Registry>(&'a Call, &'a [R::__Data]);

struct One<'a, R: Registry>(&'a R::__Data);

impl<R: Registry> Serialize for One<'_, R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        R::__write(self.0, serializer)
    }
}

impl<R: Registry> Serialize for Held<'_, R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Call::Entry { slot, .. } | Call::Variable { slot, .. } => {
                R::__write(&self.1[*slot as usize], serializer)
            }
            Call::CleanUp { clones, .. } => {
                let mut tuple = serializer.serialize_tuple(clones.len())?;
                for cloned in clones {
                    tuple.serialize_element(&One::<R>(&self.1[cloned.to as usize]))?;
                }
                tuple.end()
            }
            Call::None | Call::Number(_) | Call::Switch { .. } => serializer.serialize_unit(),
        }
    }
}

impl<R: Registry> Loaded<R> {
    /// Lists the records at and below `id`. Its region `is_live` if the step above it runs.
    pub(super) fn list(&self, id: u32, is_live: bool, to: &mut impl Listing<R>) {
        let (program, state) = (&self.linked.program, &self.state);
        let node = program.node(id);
        let is_in_place = is_live && state.running(program, id) == Some(id);
        let runs = is_in_place && !state.waits(program, id);
        if is_in_place && !runs {
            to.record(node.number, &Record::Ended);
        }
        if let (true, Call::Entry { slot, .. }) = (node.is_guest, &node.call) {
            to.guest(&state.host.0[*slot as usize], node.number + 1);
        } else if node.is_step() {
            self.list_step(id, runs, to);
        }
        for child in program.children(id) {
            self.list(child, if node.is_step() { runs } else { is_live }, to);
        }
    }

    fn list_step(&self, id: u32, runs: bool, to: &mut impl Listing<R>) {
        let (program, state) = (&self.linked.program, &self.state);
        let node = program.node(id);
        let word = |index| state.words[(node.words + index) as usize];
        let child_runs = node.end > id + 1 && state.running(program, id + 1).is_some();
        let (held, is_drawn) = (Held(&node.call, &state.host.0), node.high().is_some());
        let mut put = |record| to.record(node.number, &record);
        let mut is_possible = !runs || child_runs || node.end == id + 1;
        match node.kind {
            Kind::Cooldown | Kind::Once if word(0) != 0 => {
                is_possible = !runs;
                put(match node.kind {
                    Kind::Once => Record::Once(Status::from_word(word(0))),
                    _ if is_drawn => Record::CoolingDrawn(Number(word(1)), Number(word(2))),
                    _ => Record::Cooling(Number(word(1))),
                });
            }
            Kind::Limit if word(0) != 0 => put(Record::Runs(u32::from_u64(word(0)))),
            Kind::ResumeSequence if word(0) != 0 => {
                let position = u32::from_u64(word(0));
                if runs && !child_runs {
                    let ended = program.children(id).nth(position as usize - 1);
                    is_possible = ended.is_some_and(|child| program.node(child).may_protect);
                    put(Record::Running);
                }
                put(Record::Position(position));
            }
            Kind::Custom => {
                is_possible = true;
                runs.then(|| put(Record::Running));
                (word(1) != 0).then(|| put(Record::Control(&held)));
            }
            _ if !runs => {}
            Kind::Task => put(Record::Task(&held)),
            Kind::Wait | Kind::Timeout if is_drawn => {
                put(Record::Drawn(Number(word(0)), Number(word(1))));
            }
            Kind::Wait | Kind::Timeout => put(Record::Since(Number(word(0)))),
            Kind::Repeat | Kind::Retry => {
                is_possible = true;
                (!child_runs).then(|| put(Record::Running));
                (node.value().is_some() && word(0) != 0)
                    .then(|| put(Record::Rounds(u32::from_u64(word(0)))));
            }
            Kind::Parallel | Kind::Race => {
                put(Record::Running);
                is_possible = !state.is_decided(program, id);
                for (index, child) in (0..).zip(program.children(id)) {
                    match state.result(program, child) {
                        Some(result) => put(Record::Child(index, result)),
                        None => is_possible &= state.running(program, child).is_some(),
                    }
                }
            }
            Kind::With | Kind::WithSome | Kind::ForEach => {
                is_possible = word(0) != 0 && (child_runs || node.kind == Kind::ForEach);
                put(Record::Variable(&held));
                (word(0) > 1).then(|| put(Record::Item(Number(word(0) - 1))));
            }
            Kind::Finally if !node.call.clones().is_empty() => put(Record::Variable(&held)),
            Kind::Act | Kind::Running | Kind::Fresh | Kind::Finally => put(Record::Running),
            Kind::RandomSelector | Kind::RandomSequence => {
                put(Record::Running);
                (word(0) != 0).then(|| put(Record::Tried(Number(word(0)))));
            }
            Kind::Uninterruptible if !child_runs => {
                is_possible = true;
                put((state.result(program, id + 1)).map_or(Record::Running, Record::Held));
            }
            _ => {}
        }
        to.check(node.number, is_possible);
    }
}
