//! `defmt::Format`, in the words of `Display` where a type has it, but without `core::fmt`.
//!
//! The hint `:a` leaves a string as it is. Without a hint of its own it would inherit the `:?` of
//! a derive around it, and be quoted.

use defmt::{Format, Formatter, write};

use crate::inspect::probe::Probe;
use crate::inspect::{Inspect, Kind, Node, Path, Running};
use crate::machine::storage::{Machine, Storage};
use crate::shape::Shape;
use crate::{Clock, CounterClock, ResumableClock};

impl<const HZ: u32, const BITS: u32> Format for CounterClock<HZ, BITS> {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "{=u64:us}s", self.now_micros());
    }
}

impl Format for ResumableClock {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "{=u64:us}s", self.now_micros());
    }
}

impl Format for Node<'_> {
    fn format(&self, f: Formatter<'_>) {
        if let Some(label) = self.label() {
            write!(f, "{=str:a}: ", label);
        }
        self.kind().format(f);
        match (self.kind(), self.name(), self.parameter()) {
            (Kind::Custom, Some(text), _) | (_, None, Some(text)) => write!(f, "<{=str:a}>", text),
            (_, Some(name), _) => write!(f, "({=str:a})", name),
            (_, None, None) => {}
        }
    }
}

impl Format for Path<'_> {
    fn format(&self, f: Formatter<'_>) {
        let mut separator = "";
        self.for_each(&mut |word| {
            write!(f, "{=str:a}{=str:a}", separator, word);
            separator = " > ";
        });
    }
}

impl Format for Running<'_> {
    fn format(&self, f: Formatter<'_>) {
        let mut separator = "";
        self.for_each(|node| {
            write!(f, "{=str:a}{}", separator, node.path());
            separator = ", ";
        });
    }
}

/// What `derive(Format)` on a named tree reaches: its running paths, so that its tasks need no
/// `Format` of their own.
impl<M: Machine> Format for Storage<M> {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "[{}]", Bare(self).running());
    }
}

#[cfg(feature = "alloc")]
impl<C: ?Sized> Format for crate::dynamic::DynTree<'_, C> {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "DynTree {{ state: [{}] }}", self.running());
    }
}

/// The message is worth `core::fmt` to a program that can afford a heap.
#[cfg(feature = "alloc")]
impl Format for crate::dynamic::BuildError {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "{}", defmt::Display2Format(self));
    }
}

/// A tree's state, apart from the struct around it.
struct Bare<'a, M: Machine>(&'a Storage<M>);

impl<M: Machine> Probe for Bare<'_, M> {
    fn __shape(&self) -> &dyn Shape {
        M::TABLE
    }

    fn __visit_running(&self, visit: &mut dyn FnMut(u32)) {
        self.0.visit_running(visit);
    }
}
