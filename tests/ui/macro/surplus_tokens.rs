use bt_runtime::prelude::*;

fn f(_: &mut u32) {}

bt!(
    type Named: Tree<u32> = act(f g);
);

fn main() {
    bt!(for u32: act(f g)).tick(&mut 0);
    bt_runtime::bt_dyn!(for u32: act(f g)).tick(&mut 0);
}
