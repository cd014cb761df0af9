use bt_runtime::bt;
use bt_runtime::dynamic::{Node, subtree};

struct Enemy;

bt!(
    type Count: Tree<u32> = success;
);

fn main() {
    let _: Node<'_, Enemy> = subtree("patrol");
    let _: Node<'_, Enemy> = subtree(Count::new());
}
