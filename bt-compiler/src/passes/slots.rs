//! Gives the plain fields of a run their slots.
//!
//! Only one path through a region runs at a time, so the fields at one depth share a slot.

use std::iter;

use crate::ir::{FieldId, FieldType, Layout, Region, Slot, Storage};
use crate::tree::NodeId;

pub fn run(layout: &mut Layout<'_>) {
    let mut slotted = vec![Vec::new(); layout.tree.nodes.len()];
    // A node's fields come before those of its descendants.
    for id in 0..layout.fields.len() {
        assign(layout, &slotted, id);
        if let Storage::Slot(_) | Storage::Local(_) = layout.fields[id].storage {
            slotted[layout.fields[id].node].push(id);
        }
    }
}

/// The fields of one sort that the node and its ancestors in the region have slots for.
fn above<'a>(
    layout: &'a Layout<'_>,
    slotted: &'a [Vec<FieldId>],
    node: NodeId,
    sort: &'a str,
) -> impl Iterator<Item = FieldId> {
    let first = layout.region_of(node).nodes.start;
    let parent = move |&node: &NodeId| (node > first).then(|| layout.tree[node].parent);
    let path = iter::successors(Some(node), parent).filter(move |&node| node >= first);
    let fields = path.flat_map(|node| slotted[node].iter().copied());
    fields.filter(move |&field| layout.fields[field].value_type.sort() == sort)
}

fn assign(layout: &mut Layout<'_>, slotted: &[Vec<FieldId>], id: FieldId) {
    let field = &layout.fields[id];
    let (node, value_type) = (field.node, field.value_type.clone());
    let (storage, places) = (field.storage, layout.places_below(node));
    let has_slot = match storage {
        Storage::Slot(_) | Storage::Local(_) => true,
        Storage::Place { .. } => !value_type.is_users(),
        Storage::Group | Storage::Memory | Storage::GroupMemory => false,
    };
    if !has_slot {
        return;
    }
    let depth = above(layout, slotted, node, value_type.sort()).count();
    let region = &mut layout.regions[layout.placements[node].region];
    let slot = find_or_add(region, value_type, depth);
    layout.fields[id].storage = if matches!(storage, Storage::Local(_)) || places.is_empty() {
        Storage::Local(slot)
    } else if let Storage::Place { .. } = storage {
        Storage::Place { copy: Some(slot) }
    } else {
        places.for_each(|place| region.places[place - 1].slots.push(slot));
        Storage::Slot(slot)
    };
}

fn find_or_add(region: &mut Region<'_>, value_type: FieldType, depth: usize) -> usize {
    let fits = |slot: &Slot| slot.depth == depth && slot.value_type.sort() == value_type.sort();
    let Some(index) = region.slots.iter().position(fits) else {
        region.slots.push(Slot { value_type, depth });
        return region.slots.len() - 1;
    };
    if let (FieldType::Counter(width), FieldType::Counter(needed)) =
        (&mut region.slots[index].value_type, value_type)
    {
        *width = needed.max(*width);
    }
    index
}
