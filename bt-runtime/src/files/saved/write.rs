//! Listing the records of a loaded tree, in pre-order.

use serde::ser::SerializeTuple;
use serde::{Serialize, Serializer};

use crate::engine::Place;
use crate::files::Registry;
use crate::files::call::Call;
use crate::files::instance::Instance;
use crate::saved::subject::Writes;
use crate::saved::{Record, SerializeSeq, Sink, Summary};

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

impl<R: Registry> Writes for Instance<R> {
    fn write<S: SerializeSeq>(&self, sink: &mut Sink<S>) {
        self.list(0, true, sink);
    }
}

/// The user's data in a node: one value, or the tuple that a clean-up has cloned.
pub(super) struct Held<'a, R: Registry>(&'a Call, &'a Instance<R>);

struct One<'a, R: Registry>(Option<&'a R::__Data>);

impl<R: Registry> Serialize for One<'_, R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        R::__write(self.0.unwrap_or(&R::__Data::default()), serializer)
    }
}

impl<R: Registry> Serialize for Held<'_, R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Call::Entry { .. } | Call::Variable { .. } => {
                One::<R>(self.1.value_of(self.0)).serialize(serializer)
            }
            Call::CleanUp { clones, .. } => {
                let mut tuple = serializer.serialize_tuple(clones.len())?;
                for cloned in clones {
                    tuple.serialize_element(&One::<R>(self.1.slots.variable(cloned.to)))?;
                }
                tuple.end()
            }
            Call::None => serializer.serialize_unit(),
        }
    }
}

impl<R: Registry> Instance<R> {
    /// Lists the records at and below `id`. Its lane `is_live` if the node above that runs.
    pub(super) fn list(&self, id: u32, is_live: bool, to: &mut impl Listing<R>) {
        let (state, step) = (self.state(), &self.linked.steps[id as usize]);
        let place = if is_live { state.place(id) } else { Place::IDLE };
        if place == Place::ended(id) {
            to.record(step.number, &Record::Ended);
        }
        let child_runs = (id + 1..step.end).contains(&place.node());
        let runs = child_runs || place == Place(id);
        if let Some(guest) = self.linked.guest_slot(id).map(|slot| &self.slots.values[slot]) {
            to.guest(guest, step.number + 1);
        } else {
            let held = &Held(&self.linked.calls[id as usize], self);
            let put = |record: Record<()>| to.record(step.number, &record.with_data(held));
            let is_possible = self.list_own(id, runs, child_runs, put);
            to.check(step.number, is_possible);
        }
        for child in state.children(id) {
            self.list(child, if step.has_lanes() { runs } else { is_live }, to);
        }
    }
}
