//! Turns elements into the nodes of `bt!`, with a warning wherever the meaning differs.

mod attributes;
mod builtin;
mod composites;
mod decorators;
mod entries;
mod hazards;
mod leaves;
mod loops;
mod nav2;
mod order;
mod ports;
mod scripts;
mod skipping;
mod stubs;
mod subtrees;

use std::collections::HashMap;

use crate::load::{self, Format, Project};
use crate::module::{Blackboard, Module, StubKind, Tree};
use crate::names::{self, Names};
use crate::options::LeafOptions;
use crate::report::{Messages, Place, Result, error};
use crate::script::Statement;
use crate::term::{Size, Term};
use crate::types::{Type, TypeId};
use crate::xml::Element;
use crate::{limits, support};
use hazards::Access;
use skipping::Skip;

/// Of rustc's 128, with some left for the code that ticks the tree.
const RECURSION: usize = 100;

struct Converter<'a> {
    project: &'a Project,
    options: &'a LeafOptions,
    messages: &'a mut Messages,
    module: Module,
    names: Names,
    /// By ID, kind, and whether the importer supplies it.
    stubs: HashMap<(String, StubKind, bool), usize>,
    /// The stub of each script, and its statements if it could be translated.
    scripts: Vec<(usize, Option<Vec<Statement>>, Place)>,
    accesses: Vec<(TypeId, Access, Place)>,
    /// Where each tree of the project is in the module.
    converted: HashMap<usize, usize>,
    sizes: Vec<Size>,
    entry_count: usize,
    // Of the tree at hand.
    format: Format,
    origin: usize,
    /// Its trait and its entries, if it is a subtree.
    local: Option<(String, Blackboard)>,
}

pub fn convert(
    project: &Project,
    options: &LeafOptions,
    messages: &mut Messages,
) -> Result<Module> {
    let order = order::order(project)?;
    let mut converter = Converter {
        project,
        options,
        messages,
        module: Module::default(),
        names: Names::without(support::reserved_names()),
        stubs: HashMap::new(),
        scripts: Vec::new(),
        accesses: Vec::new(),
        converted: HashMap::new(),
        sizes: Vec::new(),
        entry_count: 0,
        format: Format::Four,
        origin: 0,
        local: None,
    };
    // Trees are named first, since the user's code refers to them.
    let names: Vec<_> = project.trees.iter().map(|tree| converter.names.camel(&tree.id)).collect();
    for &index in &order.subtrees_first {
        let (tree, is_subtree) = (&project.trees[index], order.is_subtree[index]);
        // An empty subtree becomes a stub where it is used, with the ports that it has there.
        if tree.root.is_some() || !is_subtree {
            converter.tree(tree, names[index].clone(), is_subtree)?;
            converter.converted.insert(index, converter.module.trees.len() - 1);
        }
    }
    for (id, origin, at) in &project.mains {
        match project.find(id, *origin) {
            None => converter.messages.warn(at, format!("no file defines the main tree `{id}`")),
            Some(index) if order.is_subtree[index] => converter.as_main(&project.trees[index])?,
            Some(_) => {}
        }
    }
    if project.trees.is_empty() {
        converter.every_model()?;
    }
    converter.finish();
    Ok(converter.module)
}

impl Converter<'_> {
    fn finish(&mut self) {
        self.module.types.solve(&mut self.names, self.messages);
        if self.module.types.uses(&Type::Scalar) {
            self.module.support.add(support::SCALAR);
        }
        self.name_ports();
        self.finish_scripts();
        self.report_hazards();
        for (option, id) in self.options.named() {
            if !self.stubs.keys().any(|(known, ..)| known == id) {
                self.messages.note(option, format!("no tree has a leaf `{id}`"));
            }
        }
    }

    fn tree(&mut self, tree: &load::Tree, name: String, is_subtree: bool) -> Result<()> {
        (self.format, self.origin) = (tree.format, tree.origin);
        self.local = is_subtree
            .then(|| (self.names.camel(&format!("{name} Entries")), Blackboard::default()));
        let root = if let Some(root) = &tree.root {
            self.node(root, Skip::INEXACT)?
        } else {
            self.messages.note(&tree.place, format!("`{}` is empty, so it runs a stub", tree.id));
            let id = format!("{} Body", tree.id);
            self.stub(&Element::new("Action", &[("ID", &id)], &tree.place), Vec::new(), false)?
        };
        let size = root.size(&self.sizes);
        self.check_size(size, &tree.place)?;
        let entries = self.local.take().filter(|(_, local)| !local.entries.is_empty());
        self.module.trees.push(Tree { id: tree.id.clone(), name, root, is_subtree, entries });
        self.sizes.push(size);
        Ok(())
    }

    /// A main tree that is a subtree too needs a use of its own, on the root blackboard.
    fn as_main(&mut self, tree: &load::Tree) -> Result<()> {
        let root = Element::new("SubTree", &[("ID", &tree.id), ("_autoremap", "1")], &tree.place);
        let main = load::Tree {
            id: tree.id.clone(),
            root: Some(root),
            place: tree.place.clone(),
            format: Format::Four,
            origin: tree.origin,
        };
        let name = self.names.camel(&format!("{} Main", tree.id));
        self.tree(&main, name, false)
    }

    fn check_size(&mut self, size: Size, at: &Place) -> Result<()> {
        for (count, limit, what) in [
            (size.nodes, limits::NODES, "nodes"),
            (size.levels, limits::LEVELS, "levels"),
            (size.groups, limits::GROUPS, "nested `parallel`, `race` or `custom` nodes"),
        ] {
            if count > limit {
                return Err(error(at, limits::exceeded(limit, what)));
            }
        }
        if size.expanded > limits::EXPANDED_NODES {
            let limit = limits::EXPANDED_NODES;
            return Err(error(at, format!("a tree may have {limit} nodes with its subtrees")));
        }
        if size.recursion > RECURSION && self.local.is_none() {
            let limit = (2 * size.recursion).next_power_of_two();
            let message = format!(
                "its subtrees are nested deeply: put `#![recursion_limit = \"{limit}\"]` at the \
                 root of your crate"
            );
            self.messages.note(at, message);
        }
        Ok(())
    }

    fn node(&mut self, element: &Element, skip: Skip) -> Result<Term> {
        self.node_at(element, skip, false)
    }

    /// `is_kept`: the parent can tick the node again after it has finished, without resetting it.
    fn node_at(&mut self, element: &Element, skip: Skip, is_kept: bool) -> Result<Term> {
        if element.needs_id() {
            element.require("ID")?;
        } else if element.get("ID").is_some() {
            self.warn(element, "has an `ID`, which is ignored: its tag is the type of the node");
        }
        let own_skip = if attributes::has_script(element) { skip.inexact() } else { skip };
        let term = if order::is_call(self.project, element, self.format, self.origin) {
            self.subtree(element)?
        } else if let Some(term) = self.builtin(element, own_skip, is_kept)? {
            term
        } else if let Some(term) = self.nav2(element, own_skip, is_kept)? {
            term
        } else {
            let children = self.children(element, Skip::INEXACT)?;
            self.stub(element, children, is_kept)?
        };
        let name = element.get("name").filter(|&name| name != element.id());
        let term = match (term, name.and_then(names::label)) {
            // A node that was left out hands its name to its child, unless that has one.
            (Term::Node { label: None, keyword, items }, label) => {
                Term::Node { label, keyword, items }
            }
            (term, _) => term,
        };
        self.with_scripts(element, term, skip, is_kept)
    }

    fn children(&mut self, element: &Element, skip: Skip) -> Result<Vec<Term>> {
        element.children.iter().map(|child| self.node(child, skip)).collect()
    }

    fn warn(&mut self, element: &Element, message: &str) {
        self.messages.warn(&element.place, format!("`{}` {message}", element.id()));
    }

    fn note(&mut self, element: &Element, message: &str) {
        self.messages.note(&element.place, format!("`{}` {message}", element.id()));
    }

    /// BehaviorTree.CPP 4 also runs a file that does not state its format.
    fn expect_format_4(&mut self, element: &Element, what: &str) {
        if self.format != Format::Four {
            let message = format!(
                "{what}, which needs format 4, but the file is read as format 3: write \
                 `BTCPP_format=\"4\"` in <root>"
            );
            self.warn(element, &message);
        }
    }
}

fn is_like_enumerator(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_uppercase()) && word == word.to_uppercase()
}

fn refuse(element: &Element, message: &str) -> String {
    error(&element.place, format!("`{}` {message}", element.id()))
}
