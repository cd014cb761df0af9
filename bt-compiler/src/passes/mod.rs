//! Passes over the intermediate form, which decide what depends on the whole of a region.

mod banks;
mod jump_tables;
mod parts;
mod prune;
mod shared_timers;
mod shortcuts;
mod staging;

use std::mem;

use crate::ir::Layout;

pub fn run(layout: &mut Layout<'_>) {
    for region in 0..layout.regions.len() {
        banks::run(layout, region);
        let mut code = mem::take(&mut layout.regions[region].tick);
        if code.blocks.is_empty() {
            continue;
        }
        prune::run(layout, &mut code);
        staging::run(layout, &mut code);
        prune::run(layout, &mut code);
        shortcuts::run(layout, region, &mut code);
        jump_tables::run(layout, &mut code);
        parts::split(&mut code);
        shared_timers::run(layout, &mut code);
        layout.regions[region].tick = code;
    }
}
