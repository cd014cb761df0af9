use bt_runtime::prelude::*;
use serde::Serialize;

bt!(
    type Burst<const N: u32>: Tree<u32> = once<repeat<{ N }, success>>;

    #[derive(Clone)]
    type Cloned<const N: u32>: Tree<u32> = subtree(Burst<N>);
    #[derive(Serialize)]
    type Saved<const N: u32>: Tree<u32> = subtree(Burst<N>);
);

bt!(
    type Twice<T: Task<u32> + Default>: Tree<u32> = once<repeat<2, task(T)>>;

    #[derive(Clone)]
    type ClonedTask<T: Task<u32> + Default>: Tree<u32> = subtree(Twice<T>);
    #[derive(Serialize)]
    type SavedTask<T: Task<u32> + Default>: Tree<u32> = subtree(Twice<T>);
);

bt!(
    #[derive(Clone)]
    type Elsewhere<const N: u32>: Tree<u32> = subtree(Burst<N>);
);

// These are right.
bt!(
    #[cfg_attr(all(), derive(Clone, Serialize))]
    type Inner<T: Task<u32> + Default>: Tree<u32, step = &u32> = once<sequence<cond(|level, step| level < step, &step), task(T)>>;
    #[derive(Clone, Serialize)]
    type Outer<T: Task<u32> + Default>: Tree<u32> = subtree(Inner<T>, 1);

    #[derive(Clone, Serialize)]
    type Counted<const N: u32>: Tree<u32> = once<repeat<{ N }, success>>;
    #[derive(Clone, Serialize)]
    type Counting<const N: u32, const M: usize>: Tree<u32> = subtree(Counted<N>);
);

fn main() {}
