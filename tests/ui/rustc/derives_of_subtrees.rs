use bt_runtime::prelude::*;
use serde::Serialize;

bt!(
    type Plain: Tree<u32> = once<running>;

    #[derive(Clone)]
    type Cloned: Tree<u32> = subtree(Plain);
    #[derive(Serialize)]
    type Saved: Tree<u32> = subtree(Plain);

    #[derive(Clone)]
    type GenericCloned<const N: u32>: Tree<u32> = repeat<{ N }, subtree(Plain)>;
    #[derive(Serialize)]
    type GenericSaved<const N: u32>: Tree<u32> = repeat<{ N }, subtree(Plain)>;
);

fn main() {}
