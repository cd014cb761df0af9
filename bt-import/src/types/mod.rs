//! Finds one Rust type for each set of ports and entries that are connected.

mod cpp;

use indexmap::IndexMap;

use crate::names::Names;
use crate::report::{Messages, Place};
pub use cpp::{Type, boolean, whole};

/// The type of one port or entry.
#[derive(Clone, Copy)]
pub struct TypeId(usize);

/// Disjoint sets, in which each member leads to the first of its set.
#[derive(Default)]
struct Sets(Vec<usize>);

impl Sets {
    fn first(&self, TypeId(mut id): TypeId) -> usize {
        while self.0[id] != id {
            id = self.0[id];
        }
        id
    }

    fn join(&mut self, a: TypeId, b: TypeId) {
        let (first_a, first_b) = (self.first(a), self.first(b));
        for id in [first_a, first_b, a.0, b.0] {
            self.0[id] = first_a.min(first_b);
        }
    }
}

/// Whether a built-in node can work with a type.
type Accepts = fn(&Type) -> bool;

#[derive(Default)]
pub struct Types {
    same_type: Sets,
    /// Those that may stand for one entry.
    same_entry: Sets,
    declared: Vec<(TypeId, String, Place)>,
    preferred: Vec<(TypeId, Type)>,
    literals: Vec<(TypeId, String, Place)>,
    required: Vec<(TypeId, Accepts, Place)>,
    found: Vec<Option<Type>>,
    /// The Rust name of each C++ type that has a stub.
    pub stubs: IndexMap<String, String>,
}

impl Types {
    pub fn add(&mut self) -> TypeId {
        let id = self.same_type.0.len();
        self.same_type.0.push(id);
        self.same_entry.0.push(id);
        TypeId(id)
    }

    /// A new port or entry of the same type.
    pub fn add_like(&mut self, other: TypeId) -> TypeId {
        let id = self.add();
        self.same_type.join(id, other);
        id
    }

    /// The two are one entry.
    pub fn connect(&mut self, a: TypeId, b: TypeId) {
        self.same_type.join(a, b);
        self.same_entry.join(a, b);
    }

    /// A number that is equal for all that may be one entry.
    pub fn entry_number(&self, id: TypeId) -> usize {
        self.same_entry.first(id)
    }

    pub fn declare(&mut self, id: TypeId, cpp: &str, at: &Place) {
        self.declared.push((id, cpp.into(), at.clone()));
    }

    /// For a set that no model types. `Scalar` wins over any other.
    pub fn prefer(&mut self, id: TypeId, preferred: Type) {
        self.preferred.push((id, preferred));
    }

    pub fn must_hold(&mut self, id: TypeId, text: &str, at: &Place) {
        self.literals.push((id, text.into(), at.clone()));
    }

    pub fn require(&mut self, id: TypeId, accepts: Accepts, at: &Place) {
        self.required.push((id, accepts, at.clone()));
    }

    /// Where the demands on a set clash it becomes text, which can hold any of them.
    pub fn solve(&mut self, names: &mut Names, messages: &mut Messages) {
        let count = self.same_type.0.len();
        let (mut found, mut first_declared) = (vec![None; count], vec![None; count]);
        let mut give_up = |found: &mut Option<Type>, at: &Place, reason: String| {
            *found = Some(Type::Text);
            messages.warn(at, format!("{reason}, so the ports and entries concerned are text"));
        };
        for (id, cpp, at) in &self.declared {
            let (set, Some(new)) = (self.same_type.first(*id), Type::from_cpp(cpp)) else {
                continue;
            };
            let (old_cpp, old_at) = *first_declared[set].get_or_insert((cpp, at));
            if *found[set].get_or_insert_with(|| new.clone()) != new && old_cpp != cpp {
                let reason = format!("this `{cpp}` is connected to a `{old_cpp}` ({old_at})");
                give_up(&mut found[set], at, reason);
            }
        }
        let mut has_literal = vec![false; count];
        for (id, text, at) in &self.literals {
            let set = self.same_type.first(*id);
            has_literal[set] = true;
            if found[set].as_ref().is_some_and(|found| found.value(text).is_none()) {
                give_up(&mut found[set], at, format!("`{text}` is not a value of its port's type"));
            }
        }
        self.preferred.sort_by_key(|(_, preferred)| *preferred != Type::Scalar);
        for (id, preferred) in &self.preferred {
            let set = self.same_type.first(*id);
            if *preferred == Type::Scalar || !has_literal[set] {
                found[set].get_or_insert_with(|| preferred.clone());
            }
        }
        for (id, accepts, at) in &self.required {
            let found = &mut found[self.same_type.first(*id)];
            if found.as_ref().is_some_and(|found| !accepts(found)) {
                give_up(found, at, "this node cannot read the type of its entry".into());
            }
        }
        for found in found.iter().flatten() {
            if let Type::Other(cpp) = found {
                self.stubs.entry(cpp.clone()).or_insert_with(|| {
                    let paths = cpp.split(['<', '>', ',']);
                    let last: Vec<_> = paths.filter_map(|path| path.rsplit("::").next()).collect();
                    names.camel(&last.join(" "))
                });
            }
        }
        self.found = found;
    }

    /// `None` if nothing says what it is.
    pub fn known(&self, id: TypeId) -> Option<&Type> {
        self.found[self.same_type.first(id)].as_ref()
    }

    pub fn of(&self, id: TypeId) -> &Type {
        self.known(id).unwrap_or(&Type::Text)
    }

    pub fn uses(&self, wanted: &Type) -> bool {
        self.found.iter().flatten().any(|found| found == wanted)
    }

    pub fn name(&self, id: TypeId) -> String {
        self.name_of(self.of(id))
    }

    fn name_of(&self, of: &Type) -> String {
        match of {
            Type::Text => "String".into(),
            Type::Bool => "bool".into(),
            Type::Integer(name) | Type::Float(name) => (*name).into(),
            Type::Milliseconds => "Duration".into(),
            Type::List(item) => format!("Vec<{}>", self.name_of(item)),
            Type::Queue(item) => format!("VecDeque<{}>", self.name_of(item)),
            Type::Scalar => "Scalar".into(),
            Type::Other(cpp) => self.stubs[cpp].clone(),
        }
    }

    /// The text as an expression of the type [`Self::name`].
    pub fn value(&self, id: TypeId, text: &str) -> String {
        let value = self.of(id).value(text).expect("`solve` has checked every literal");
        match self.of(id) {
            Type::Other(_) => format!("{}::parse({value})", self.name(id)),
            _ => value,
        }
    }
}
