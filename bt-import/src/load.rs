//! Gathers the trees and models of the files and of all that they include.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::limits;
use crate::report::{Messages, Place, Result, error};
use crate::xml::{self, Element, Total};

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Three,
    Four,
    Unstated,
}

pub struct Tree {
    pub id: String,
    pub root: Option<Element>,
    pub place: Place,
    pub format: Format,
    /// Which file on the command line brought it in.
    pub origin: usize,
}

#[derive(Default)]
pub struct Project {
    pub trees: Vec<Tree>,
    by_id: HashMap<String, Vec<usize>>,
    /// The children of every <TreeNodesModel>, by ID.
    pub models: HashMap<String, Element>,
    /// Each `main_tree_to_execute`, with its origin.
    pub mains: Vec<(String, usize, Place)>,
}

impl Project {
    /// The last definition wins, or in format 3 the first, but files that were named apart keep
    /// to their own.
    pub fn find(&self, id: &str, origin: usize) -> Option<usize> {
        let all = &self.by_id.get(id)?[..];
        let before = |origin| all.partition_point(|&tree| self.trees[tree].origin < origin);
        let own = &all[before(origin)..before(origin + 1)];
        let found = if own.is_empty() { all } else { own };
        let last = *found.last()?;
        Some(if self.trees[last].format == Format::Four { last } else { found[0] })
    }
}

struct Loader<'a> {
    project: Project,
    messages: &'a mut Messages,
    seen: HashSet<PathBuf>,
    open: Vec<PathBuf>,
    total: Total,
    origin: usize,
}

pub fn load(files: &[PathBuf], messages: &mut Messages) -> Result<Project> {
    let mut loader = Loader {
        project: Project::default(),
        messages,
        seen: HashSet::new(),
        open: Vec::new(),
        total: Total::default(),
        origin: 0,
    };
    for file in files {
        loader.file(file, Format::Unstated)?;
        loader.origin += 1;
    }
    Ok(loader.project)
}

/// A pipe has no canonical path.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

impl Loader<'_> {
    /// `unstated` is the format of the file that includes this one.
    fn file(&mut self, path: &Path, unstated: Format) -> Result<()> {
        if !self.seen.insert(identity(path)) {
            return Ok(());
        }
        if self.seen.len() > limits::FILES {
            let message = format!("there may be {} files at most, with includes", limits::FILES);
            return Err(error(path.display(), message));
        }
        let root = xml::read(path, &mut self.total)?;
        if root.tag != "root" {
            return Err(error(&root.place, format!("expected <root>, found <{}>", root.tag)));
        }
        let written = root.get("BTCPP_format").map(str::trim);
        let format = match written.and_then(|version| version.split('.').next()) {
            None => unstated,
            Some("3") => Format::Three,
            Some("4") => Format::Four,
            Some(_) => {
                let message = format!("format `{}` is neither 3 nor 4", written.unwrap_or(""));
                return Err(error(&root.place, message));
            }
        };
        if let Some(main) = root.get("main_tree_to_execute") {
            self.project.mains.push((main.into(), self.origin, root.place.clone()));
        }
        self.open.push(identity(path));
        for include in root.children.iter().filter(|child| child.tag == "include") {
            self.include(include, format)?;
        }
        self.open.pop();
        for child in root.children {
            match &*child.tag {
                "include" => {}
                "BehaviorTree" => self.tree(child, format)?,
                "TreeNodesModel" => {
                    for model in child.children {
                        self.model(model)?;
                    }
                }
                tag => self.messages.note(&child.place, format!("<{tag}> is ignored here")),
            }
        }
        Ok(())
    }

    fn include(&mut self, include: &Element, format: Format) -> Result<()> {
        let (written, at) = (include.require("path")?, &include.place);
        if let Some(package) = include.get("ros_pkg").filter(|_| Path::new(written).is_relative()) {
            let message = format!(
                "`{written}` is not read, since it is in the ROS package `{package}`: \
                 name it on the command line"
            );
            self.messages.note(at, message);
            return Ok(());
        }
        let path = at.file.parent().unwrap_or(Path::new("")).join(written);
        if !path.is_file() {
            return Err(error(at, format!("there is no file `{}` to include", path.display())));
        }
        if self.open.contains(&identity(&path)) {
            self.messages.note(at, format!("including `{written}` makes a cycle; it is read once"));
        }
        self.file(&path, format)
    }

    fn tree(&mut self, mut tree: Element, format: Format) -> Result<()> {
        let trees = &mut self.project.trees;
        let id = tree.get("ID").map_or_else(|| format!("BehaviorTree_{}", trees.len()), Into::into);
        if let Some(second) = tree.children.get(1) {
            let message = format!("the tree `{id}` has a second root: put both in a <Sequence>");
            return Err(error(&second.place, message));
        }
        let same = self.project.by_id.entry(id.clone()).or_default();
        if let Some(&earlier) = same.last() {
            let earlier = &trees[earlier];
            let twice = format!("`{id}` is also defined at {}; both are kept", earlier.place);
            if earlier.origin == self.origin {
                let winner = if format == Format::Four { "last" } else { "first" };
                self.messages.note(&tree.place, format!("{twice}, and its ID means the {winner}"));
            } else {
                let message = format!("{twice}, and each file on the command line uses its own");
                self.messages.warn(&tree.place, message);
            }
        }
        same.push(trees.len());
        let root = tree.children.pop();
        trees.push(Tree { id, root, place: tree.place, format, origin: self.origin });
        Ok(())
    }

    fn model(&mut self, mut model: Element) -> Result<()> {
        // Groot lists attributes such as `_autoremap` among the ports.
        let is_reserved =
            |port: &Element| port.get("name").is_some_and(|name| name.starts_with('_'));
        model.children.retain(|port| port.tag.ends_with("_port") && !is_reserved(port));
        for port in &model.children {
            port.require("name")?;
        }
        if model.children.len() > limits::PORTS {
            let message = format!("a node may have {} ports at most", limits::PORTS);
            return Err(error(&model.place, message));
        }
        let id = model.require("ID")?.to_owned();
        if let Some(earlier) = self.project.models.get(&id) {
            let same =
                |(a, b): (&Element, &Element)| a.tag == b.tag && a.attributes == b.attributes;
            if earlier.tag != model.tag
                || earlier.children.len() != model.children.len()
                || !earlier.children.iter().zip(&model.children).all(same)
            {
                let message = format!("this model of `{id}` replaces that at {}", earlier.place);
                self.messages.note(&model.place, message);
            }
        }
        self.project.models.insert(id, model);
        Ok(())
    }
}
