//! Gives the plain fields of a run their slots.
//!
//! Only one path through a region runs at a time, so the fields at one depth share a slot.

use std::iter;

use crate::ir::{
    Exit, FieldId, FieldType, Halting, Layout, Region, RegionId, Slot, SlotUse, Storage,
};
use crate::tree::NodeId;

pub fn run(layout: &mut Layout<'_>) {
    let mut slotted = vec![Vec::new(); layout.tree.nodes.len()];
    let mut order: Vec<_> = (0..layout.fields.len()).collect();
    // Those that may stay in their place come last, when the stored slots are known.
    order.sort_by_key(|&id| matches!(layout.fields[id].storage, Storage::Place { .. }));
    for id in order {
        assign(layout, &slotted, id);
        if let Storage::Slot(_) | Storage::Local(_) = layout.fields[id].storage {
            slotted[layout.fields[id].node].push(id);
        }
    }
    for region in 0..layout.regions.len() {
        count_at_pauses(layout, &slotted, region);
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
    let can_stay_in_place = match field.storage {
        Storage::Slot(_) | Storage::Local(_) => false,
        Storage::Place { .. } if !value_type.is_users() => true,
        Storage::Place { .. } | Storage::Group | Storage::Memory | Storage::GroupMemory => return,
    };
    let depth = above(layout, slotted, node, value_type.sort()).count();
    let is_local = matches!(field.storage, Storage::Local(_));
    let (can_run, place) = (!layout.places_below(node).is_empty(), layout.place_id(node));
    let region = &mut layout.regions[layout.placements[node].region];
    let slot = find_or_add(region, value_type, depth);
    layout.fields[id].storage = if is_local || !can_run {
        Storage::Local(slot)
    } else if !can_stay_in_place {
        region.slots[slot].is_stored = true;
        Storage::Slot(slot)
    } else if region.slots[slot].is_stored {
        region.places[place - 1].data = None;
        Storage::Slot(slot)
    } else {
        // There it shares its storage with the tasks.
        Storage::Place { copy: Some(slot) }
    };
}

fn find_or_add(region: &mut Region<'_>, value_type: FieldType, depth: usize) -> usize {
    let fits = |slot: &Slot| slot.depth == depth && slot.value_type.sort() == value_type.sort();
    let Some(index) = region.slots.iter().position(fits) else {
        region.slots.push(Slot { value_type, depth, is_stored: false });
        return region.slots.len() - 1;
    };
    if let (FieldType::Counter(width), FieldType::Counter(needed)) =
        (&mut region.slots[index].value_type, value_type)
    {
        *width = needed.max(*width);
    }
    index
}

fn count_at_pauses(layout: &mut Layout<'_>, slotted: &[Vec<FieldId>], region: RegionId) {
    let sorts = layout.regions[region].stored_sorts();
    let mut blocks = std::mem::take(&mut layout.regions[region].tick.blocks);
    for block in &mut blocks {
        let Exit::Pause { node, slots } = &mut block.exit else {
            continue;
        };
        let is_in_state = |&field: &FieldId| {
            layout.placements[layout.fields[field].node].displaces == Halting::Nothing
        };
        let count = |sort: &&str| SlotUse {
            all: above(layout, slotted, *node, sort).count(),
            in_state: above(layout, slotted, *node, sort).filter(is_in_state).count(),
        };
        *slots = sorts.iter().map(count).collect();
    }
    layout.regions[region].tick.blocks = blocks;
}
