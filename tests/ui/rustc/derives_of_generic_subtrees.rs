use bt_runtime::prelude::*;
use serde::Serialize;

bt!(
    type Burst<const N: u32>: Tree<u32> = once<repeat<{ N }, success>>;

    #[derive(Clone)]
    type Cloned<const N: u32>: Tree<u32> = subtree(Burst<N>);
    #[derive(Serialize)]
    type Saved<const N: u32>: Tree<u32> = subtree(Burst<N>);
);

fn main() {}
