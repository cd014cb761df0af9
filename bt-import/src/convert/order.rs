//! Puts each tree after its subtrees.

use super::builtin;
use crate::limits;
use crate::load::{Format, Project};
use crate::report::{Result, error};
use crate::xml::Element;

pub struct Order {
    pub subtrees_first: Vec<usize>,
    pub is_subtree: Vec<bool>,
    /// The longest chain of trees that begins with each, or 0 until that is known.
    heights: Vec<usize>,
}

/// Format 3 also lets a tree's ID stand for a `<SubTree>`, as a tag or in an `<Action>`.
pub fn is_call(project: &Project, element: &Element, format: Format, origin: usize) -> bool {
    let id = element.id();
    let is_node = element.needs_id() && format == Format::Four
        || !element.children.is_empty()
        || builtin::signature(id).is_some()
        || project.models.get(id).is_some_and(|model| !model.is_subtree());
    element.is_subtree() || !is_node && project.find(id, origin).is_some()
}

pub fn order(project: &Project) -> Result<Order> {
    let count = project.trees.len();
    let mut order = Order {
        subtrees_first: Vec::new(),
        is_subtree: vec![false; count],
        heights: vec![0; count],
    };
    for index in 0..count {
        order.visit(project, index, &mut Vec::new())?;
    }
    Ok(order)
}

impl Order {
    fn visit(&mut self, project: &Project, index: usize, open: &mut Vec<usize>) -> Result<()> {
        let tree = &project.trees[index];
        if open.len() + self.heights[index].max(1) > limits::CHAIN {
            let message = format!("subtrees may be nested {} deep at most", limits::CHAIN);
            return Err(error(&tree.place, message));
        }
        if self.heights[index] > 0 {
            return Ok(());
        }
        open.push(index);
        let (mut height, mut left) = (1, Vec::from_iter(&tree.root));
        while let Some(element) = left.pop() {
            left.extend(element.children.iter().rev());
            let called = project.find(element.id(), tree.origin);
            let Some(called) =
                called.filter(|_| is_call(project, element, tree.format, tree.origin))
            else {
                continue;
            };
            if open.contains(&called) {
                let message = format!("the tree `{}` contains itself", element.id());
                return Err(error(&element.place, message));
            }
            self.is_subtree[called] = true;
            self.visit(project, called, open)?;
            height = height.max(self.heights[called] + 1);
        }
        open.pop();
        self.heights[index] = height;
        self.subtrees_first.push(index);
        Ok(())
    }
}
