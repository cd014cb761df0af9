//! A tree as data, in which each node keeps its identity through random edits.

use std::fmt::Write;

use fastrand::Rng;

#[derive(Clone)]
pub struct Model {
    pub id: u32,
    pub kind: &'static str,
    /// Which task, action or clean-up it names.
    pub name: u32,
    pub tuning: u32,
    pub label: Option<u32>,
    pub children: Vec<Model>,
}

const LEAVES: [&str; 7] = ["task", "task", "act", "cond", "wait", "fill", "use"];
const COMPOSITES: [&str; 8] = [
    "sequence",
    "selector",
    "memory_sequence",
    "memory_selector",
    "resume_sequence",
    "parallel",
    "race",
    "random_sequence",
];
const DECORATORS: [&str; 12] = [
    "timeout",
    "finally",
    "with",
    "retry",
    "repeat",
    "cooldown",
    "once",
    "limit",
    "fresh",
    "subtree",
    "force_success",
    "uninterruptible",
];

struct Editor {
    rng: Rng,
    next_id: u32,
}

impl Editor {
    fn node(&mut self, kind: &'static str, children: Vec<Model>) -> Model {
        self.next_id += 1;
        let (id, name, tuning) = (self.next_id, self.rng.u32(..4), self.rng.u32(2..5));
        Model { id, kind, name, tuning, label: None, children }
    }

    fn any(&mut self, kinds: &[&'static str], children: Vec<Model>) -> Model {
        let kind = kinds[self.rng.usize(..kinds.len())];
        self.node(kind, children)
    }

    fn original(&mut self) -> Model {
        macro_rules! node {
            ($kind:ident $([$($child:ident $([$($inner:tt)*])?),*])?) => {{
                let children = vec![$($(node!($child $([$($inner)*])?)),*)?];
                self.node(stringify!($kind), children)
            }};
        }
        node!(selector[
            sequence[cond, cooldown[task]],
            sequence[cond, with[memory_sequence[fill, timeout[use], finally[task]]]],
            sequence[cond, subtree[parallel[retry[task], memory_sequence[act, wait]]]],
            sequence[cond, task],
            resume_sequence[once[task], wait, limit[task], wait]
        ])
    }

    /// May leave a tree that is not valid.
    fn edit(&mut self, tree: &mut Model, way: usize) -> Option<()> {
        let (first, second) =
            (self.rng.usize(1..tree.all().len()), self.rng.usize(1..tree.all().len()));
        let (one, other) = (tree.at(first).clone(), tree.at(second).clone());
        match way {
            0 => {
                let leaf = self.any(&LEAVES, Vec::new());
                self.insert(tree, leaf);
            }
            1 => tree.remove(one.id),
            2 => {
                tree.remove(one.id);
                self.insert(tree, one);
            }
            3 => {
                let is_apart = |a: &Model, b: &Model| a.all().iter().all(|node| node.id != b.id);
                (is_apart(&one, &other) && is_apart(&other, &one)).then_some(())?;
                let mut swaps = [(first, other), (second, one)];
                swaps.sort_by_key(|(index, _)| *index);
                for (index, node) in swaps.into_iter().rev() {
                    *tree.at(index) = node;
                }
            }
            4 => {
                ["task", "act", "finally"].contains(&one.kind).then_some(())?;
                tree.at(first).name = (one.name + 1) % 4;
            }
            5 => *tree.at(first) = self.any(&DECORATORS, vec![one]),
            6 => {
                let sibling = self.any(&LEAVES, Vec::new());
                let mut children = vec![one, sibling];
                self.rng.shuffle(&mut children);
                *tree.at(first) = self.any(&COMPOSITES, children);
            }
            7 => *tree.at(first) = one.children.first()?.clone(),
            8 => tree.at(first).tuning = 2 + (one.tuning - 1) % 3,
            9 => tree.at(first).label = Some(self.rng.u32(..2)),
            _ => {
                let twin = self.twin(&one);
                self.insert(tree, twin);
            }
        }
        Some(())
    }

    fn twin(&mut self, original: &Model) -> Model {
        let children = original.children.iter().map(|child| self.twin(child)).collect();
        self.next_id += 1;
        Model { id: self.next_id, children, ..original.clone() }
    }

    fn insert(&mut self, tree: &mut Model, node: Model) {
        let hosts = (0..).zip(tree.all()).filter(|(_, host)| COMPOSITES.contains(&host.kind));
        let hosts: Vec<_> = hosts.map(|(index, _)| index).collect();
        let children = &mut tree.at(hosts[self.rng.usize(..hosts.len())]).children;
        children.insert(self.rng.usize(..=children.len()), node);
    }
}

/// A tree, and others that are one or two edits away. Each sort of edit comes first in turn.
pub fn versions(seed: u64, count: usize) -> Vec<Model> {
    let mut editor = Editor { rng: Rng::with_seed(seed), next_id: 0 };
    let mut all = vec![editor.original()];
    while all.len() < count {
        let (mut tree, further) = (all[0].clone(), editor.rng.usize(..11));
        let ways = &[all.len() % 11, further][..editor.rng.usize(1..=2)];
        if ways.iter().all(|&way| editor.edit(&mut tree, way).is_some() && tree.is_valid(false)) {
            all.push(tree);
        }
    }
    all
}

impl Model {
    /// In pre-order, as a save numbers them.
    pub fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children.iter().flat_map(Self::all)).collect()
    }

    fn at(&mut self, mut index: usize) -> &mut Self {
        if index == 0 {
            return self;
        }
        for child in &mut self.children {
            let size = child.all().len();
            if index <= size {
                return child.at(index - 1);
            }
            index -= size;
        }
        unreachable!()
    }

    fn remove(&mut self, id: u32) {
        self.children.retain(|child| child.id != id);
        self.children.iter_mut().for_each(|child| child.remove(id));
    }

    fn is_valid(&self, has_variable: bool) -> bool {
        let inside = self.kind == "with" || has_variable && self.kind != "subtree";
        (has_variable || !["fill", "use"].contains(&self.kind))
            && self.children.is_empty() == LEAVES.contains(&self.kind)
            && self.children.iter().all(|child| child.is_valid(inside))
    }

    /// Adds the definitions of its subtrees and then its own, as the tree `name`.
    pub fn define(&self, name: &str, items: &mut String) {
        let text = self.text(name, items);
        writeln!(items, "version!({name} = {text});").unwrap();
    }

    fn text(&self, tree: &str, items: &mut String) -> String {
        let Self { id, kind, name, tuning, .. } = *self;
        let label = self.label.map_or(String::new(), |label| format!("label{label}: "));
        if kind == "subtree" {
            self.children[0].define(&format!("{tree}Part{id}"), items);
            return format!("{label}subtree({tree}Part{id})");
        }
        let children: Vec<_> = self.children.iter().map(|child| child.text(tree, items)).collect();
        let children = children.join(", ");
        label
            + &match kind {
                "task" => format!("task(Job<{name}>)"),
                "act" => format!("act(step::<{name}>)"),
                "cond" => format!("cond(senses::<{}>)", (id + tuning) % 8),
                "wait" => format!("wait<{tuning}ms>"),
                "fill" => "act(fill, &mut tool)".to_owned(),
                "use" => "task(Job<9>, job_with, &tool)".to_owned(),
                "with" => format!("with<tool: Tool, {children}>"),
                "finally" => format!("finally<{children}, act(tidy::<{name}>)>"),
                "timeout" | "cooldown" => format!("{kind}<{tuning}ms, {children}>"),
                "retry" | "repeat" | "limit" => format!("{kind}<{tuning}, {children}>"),
                _ => format!("{kind}<{children}>"),
            }
    }
}
