use std::cell::Cell;

use bt_runtime::bt_dyn;

fn main() {
    let limit = Cell::new(1);
    bt_dyn!(for u32: sequence<success, cond(move |level| *level < limit.get())>);
}
