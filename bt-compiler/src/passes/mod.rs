//! Passes over the intermediate form, which decide what depends on the whole of a region.

mod banks;
mod displacement;
mod early_record;
mod jump_tables;
mod openers;
mod parts;
mod prune;
mod shared_timers;
mod slots;

use crate::ir::Layout;

pub fn run(layout: &mut Layout<'_>) {
    displacement::run(layout);
    slots::run(layout);
    for region in &mut layout.regions {
        banks::run(region);
        shared_timers::run(region, &layout.fields);
        prune::run(region);
        jump_tables::run(region);
        parts::split(&mut region.tick);
        early_record::run(region, &layout.placements);
    }
    for group in &mut layout.groups {
        prune::skip_empty_blocks(&mut group.tick);
        parts::keep_whole(&mut group.tick);
    }
    openers::run(layout);
}
