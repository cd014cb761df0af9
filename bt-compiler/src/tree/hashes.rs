//! What each node is known by in an edited tree. These hashes are in saves, so they must never
//! change. `Hashes` in `bt-runtime` says what each is for.

use std::hash::Hasher;

use bt_kinds::{Behavior, Filling, Kind};
use fnv::FnvHasher;

use super::format_2::{words, write};
use super::{Argument, Arm, NodeId, Owner, Role, Source, Tree, Use, Value, VariableType};

/// It has 28 bits, which are four bytes in postcard. That of no words is 0.
fn hash(words: impl IntoIterator<Item = String>) -> u32 {
    let (mut words, mut hasher) = (words.into_iter().peekable(), FnvHasher::default());
    if words.peek().is_none() {
        return 0;
    }
    write(&mut hasher, words);
    hasher.write(&hasher.finish().to_le_bytes());
    (hasher.finish() >> 36) as u32
}

/// Variables are the same if either half is.
fn halves(names: u32, uses: u32) -> u32 {
    (names | 1) << 16 | uses & 0xFFFF
}

#[derive(Clone, Copy, PartialEq)]
enum Tuning {
    Counts,
    LeftOut,
}

impl Tree {
    /// For each node its `own`, `holds`, `names` and `exact` hashes and its parent, as little-endian
    /// `u32`s. Then the hashes of the parameters: of their types, and of their names and uses.
    pub fn hashes(&self) -> (Vec<u8>, [u32; 2]) {
        let types = self.variables.iter().map(|variable| match &variable.rust_type {
            VariableType::Written(written) => hash(words(written)),
            VariableType::OfParameter { index, .. } => hash([index.to_string()]),
        });
        let hashing = Hashing { tree: self, types: types.collect() };
        let ids = 0..self.nodes.len();
        let mut uses = vec![Vec::new(); self.variables.len()];
        for id in ids.clone() {
            let node = hash(hashing.all_words(id, Tuning::LeftOut));
            for (position, used) in self[id].uses().enumerate() {
                uses[used.variable].push(format!("{node} {position}"));
            }
        }
        let nodes = ids.flat_map(|id| {
            let parent = u32::try_from(self[id].parent).unwrap_or_default();
            let exact = hash(hashing.all_words(id, Tuning::Counts));
            [hashing.own(id), hashing.holds(id, exact, &uses), hashing.names(id), exact, parent]
        });
        (nodes.flat_map(u32::to_le_bytes).collect(), hashing.parameters(&uses))
    }
}

struct Hashing<'t> {
    tree: &'t Tree,
    /// For each variable.
    types: Vec<u32>,
}

impl Hashing<'_> {
    fn own(&self, id: NodeId) -> u32 {
        let (node, mut all) = (&self.tree[id], self.kind_and_types(id));
        let behavior = node.kind.behavior();
        // Their records speak of children by their index.
        if behavior.is_concurrent() || matches!(behavior, Behavior::RandomOrder { .. }) {
            all.push(node.children.len().to_string());
        }
        match node.value() {
            Some(value) if does_work(value) => all.extend(self.value(id, value, Tuning::LeftOut)),
            // Each of these has other records.
            Some(value) if value.bounds().is_some() => all.push("between".to_owned()),
            Some(_) if matches!(behavior, Behavior::Rounds { .. }) => all.push("count".to_owned()),
            _ => {}
        }
        hash(all)
    }

    fn holds(&self, id: NodeId, exact: u32, uses: &[Vec<String>]) -> u32 {
        let node = &self.tree[id];
        if let Some(variable) = node.operands.variable {
            let declared = &self.tree.variables[variable];
            let filler = self.all_words(id, Tuning::LeftOut);
            let rest = match declared.rust_type {
                VariableType::Written(_) => hash([filler, uses[variable].clone()].concat()),
                VariableType::OfParameter { .. } => exact,
            };
            return halves(hash([declared.name.to_string()]), rest);
        }
        let lanes = u32::try_from(node.children.len()).ok();
        let count = node.value().map_or(lanes, Value::integer).unwrap_or(0);
        if matches!(node.kind, Kind::Task | Kind::Finally | Kind::Custom) {
            return exact.max(1);
        }
        let has_rounds = matches!(node.kind.behavior(), Behavior::Rounds { .. });
        if node.kind == Kind::Parallel || has_rounds && node.value().is_some() { count } else { 0 }
    }

    fn names(&self, id: NodeId) -> u32 {
        let node = &self.tree[id];
        let mut all = Vec::from_iter(node.label.clone());
        all.extend(node.operands.variable.map(|it| self.tree.variables[it].name.to_string()));
        all.extend(
            node.operands.rust_type.iter().filter(|_| node.kind == Kind::Subtree).flat_map(words),
        );
        let read = node.values().filter(|value| !does_work(value) && !value.is_fixed());
        all.extend(read.flat_map(|value| self.value(id, value, Tuning::LeftOut)));
        hash(all)
    }

    fn parameters(&self, uses: &[Vec<String>]) -> [u32; 2] {
        let variables = self.tree.variables.iter();
        let parameters = variables.take_while(|it| matches!(it.owner, Owner::Parameter { .. }));
        let names: Vec<_> = parameters.map(|parameter| parameter.name.to_string()).collect();
        if names.is_empty() {
            return [0; 2];
        }
        let types = hash(self.types[..names.len()].iter().map(u32::to_string));
        let uses = hash(uses[..names.len()].iter().map(|uses| uses.join(" ")));
        [types, halves(hash(names), uses)]
    }

    fn kind_and_types(&self, id: NodeId) -> Vec<String> {
        let node = &self.tree[id];
        let written = node.operands.rust_type.iter().flat_map(words);
        // A subtree's nodes say what it is, so it may be renamed.
        let written = written.skip_while(|word| node.kind == Kind::Subtree && word != "<");
        let declared = node.operands.variable.map(|variable| self.types[variable].to_string());
        [node.kind.keyword().to_owned()].into_iter().chain(written).chain(declared).collect()
    }

    /// All that is written in the node but its label and its children.
    fn all_words(&self, id: NodeId, tuning: Tuning) -> Vec<String> {
        let (node, mut all) = (&self.tree[id], self.kind_and_types(id));
        all.extend(node.value().into_iter().flat_map(|value| self.value(id, value, tuning)));
        for &child in &node.children {
            match &self.tree[child].arm {
                Some(Arm::Pattern(pattern)) if tuning == Tuning::Counts => {
                    all.extend(words(pattern));
                }
                Some(Arm::Value(value)) => all.extend(self.value(id, value, tuning)),
                Some(Arm::Pattern(_)) | None => {}
            }
        }
        all
    }

    fn value(&self, id: NodeId, value: &Value, tuning: Tuning) -> Vec<String> {
        let mut all = match (&value.source, tuning) {
            (Source::Variable(copied), _) => vec![self.variable(id, copied)],
            (Source::Between(bounds), _) => {
                bounds.iter().flat_map(|bound| self.value(id, bound, tuning)).collect()
            }
            (Source::Function(tokens), Tuning::LeftOut) => without_literals(words(tokens)),
            (
                Source::Function(tokens) | Source::Constant { inside: tokens, .. },
                Tuning::Counts,
            ) => words(tokens),
            (Source::Default, _) => Vec::new(),
            (_, Tuning::Counts) => vec![value.text.clone()],
            (_, Tuning::LeftOut) => vec!["_".to_owned()],
        };
        for argument in &value.arguments {
            match argument {
                Argument::Variable(used) => all.push(self.variable(id, used)),
                Argument::Value(value) => all.extend(self.value(id, value, tuning)),
            }
        }
        all
    }

    /// A variable goes by its type, and by how many of that type are declared between it and the
    /// node. So it can be renamed, and others can come and go.
    fn variable(&self, id: NodeId, used: &Use) -> String {
        let Owner::Node(owner) = self.tree.variables[used.variable].owner else {
            return format!("parameter {} {}", used.variable, used.is_mutable);
        };
        let between = self.tree.ancestors(id).take_while(|&above| above > owner);
        let own_type = self.types[used.variable];
        let hiding = between.filter_map(|above| self.tree[above].operands.variable);
        let hiding = hiding.filter(|&other| self.types[other] == own_type).count();
        format!("variable {own_type} {hiding} {}", used.is_mutable)
    }
}

/// Whether another function in its place makes another node. Others only ask, and get tuned.
fn does_work(value: &Value) -> bool {
    match value.role {
        Role::Action
        | Role::CleanUp
        | Role::Future
        | Role::Task
        | Role::Control
        | Role::Subtree => true,
        Role::Variable(filling) => filling == Filling::Items,
        Role::Condition | Role::Case | Role::Argument | Role::Number(_) => false,
    }
}

/// Blanks the literals and constants in a closure, or in the arguments of a call. Those of a path,
/// as in `step::<2>`, say which function it is.
fn without_literals(words: Vec<String>) -> Vec<String> {
    let (mut kept, mut is_in_code) = (Vec::<String>::new(), false);
    for word in words {
        is_in_code |= word == "(" || word == "|";
        let is_constant = word.len() > 1 && !word.contains(char::is_lowercase);
        let is_literal = word.starts_with(|first: char| first.is_ascii_digit())
            || word.contains(['"', '\''])
            || word == "true"
            || word == "false";
        let is_field = matches!(&kept[..], [.., before, dot] if dot == "." && before != ".");
        if is_in_code && (is_constant || is_literal) && !is_field {
            kept.truncate(kept.len() - usize::from(kept.last().is_some_and(|last| last == "-")));
            kept.push("_".to_owned());
        } else {
            kept.push(word);
        }
    }
    kept
}
