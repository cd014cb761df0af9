//! Where a record may go. It knows which node is which from the edits, and nothing of marks.

use serde_json::Value;

use super::model::Model;

/// The nodes that keep something for a run, or whose start a run cannot skip.
fn keeps_state(node: &Model) -> bool {
    !["sequence", "selector", "subtree", "force_success"].contains(&node.kind)
}

fn work(node: &Model) -> String {
    let is_named = ["task", "act", "finally"].contains(&node.kind);
    format!("{} {:?}", node.kind, is_named.then_some(node.name))
}

fn all_work<'a>(branches: impl IntoIterator<Item = &'a Model>) -> Vec<String> {
    branches.into_iter().flat_map(Model::all).map(work).collect()
}

/// Each node above the node `id`, from the root, with the index of the child that leads there.
fn way_to(tree: &Model, id: u32) -> Vec<(&Model, usize)> {
    let leads_there = |child: &Model| child.all().iter().any(|node| node.id == id);
    let Some(index) = tree.children.iter().position(leads_there) else {
        return Vec::new();
    };
    [vec![(tree, index)], way_to(&tree.children[index], id)].concat()
}

/// What has been entered and done by the time that the node runs.
fn history(tree: &Model, node: &Model) -> Vec<String> {
    let mut all = Vec::new();
    for (above, index) in way_to(tree, node.id) {
        all.extend(keeps_state(above).then(|| work(above)));
        let earlier = all_work(&above.children[..index]).into_iter();
        match above.kind {
            "memory_sequence" | "memory_selector" | "resume_sequence" => all.extend(earlier),
            "sequence" => all.extend(earlier.filter(|step| {
                ["task", "act", "fill", "use", "wait"].iter().any(|kind| step.starts_with(kind))
            })),
            "parallel" | "race" => all.push(above.children.len().to_string()),
            "random_sequence" => all.extend(all_work(&above.children)),
            _ => {}
        }
    }
    all
}

/// Whether the `record` of the node `was` in the tree `old` may become that of `is` in `new`.
pub fn allows(record: &Value, (old, was): (&Model, &Model), (new, is): (&Model, &Model)) -> bool {
    let variant = record.as_object().and_then(|record| record.iter().next());
    let fits = |node: &Model| {
        let children =
            |node: &Model, range: std::ops::Range<usize>| node.children.get(range).map(all_work);
        let index = |number: &Value| usize::try_from(number.as_u64().unwrap()).unwrap();
        let has_same_history = || history(old, was) == history(new, node);
        work(was) == work(node)
            && match variant.map(|(name, value)| (name.as_str(), value)) {
                Some(("cooling" | "once", _)) => all_work([was]) == all_work([node]),
                Some(("runs", _)) => all_work([was]) == all_work([node]) || has_same_history(),
                Some(("position", at)) => {
                    children(was, 0..index(at)) == children(node, 0..index(at))
                }
                Some(("child", lane)) => {
                    let lane = index(&lane[0])..index(&lane[0]) + 1;
                    children(was, lane.clone()) == children(node, lane) && has_same_history()
                }
                _ => has_same_history(),
            }
    };
    // A node that does the same after the same steps may stand for one that is gone, since nothing
    // tells them apart. It may not while the original still fits.
    let original = new.all().into_iter().find(|node| node.id == was.id);
    fits(is) && (is.id == was.id || !original.is_some_and(fits))
}
