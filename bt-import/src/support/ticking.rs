/// As `haltTree()`: halts what runs and rewinds every `RoundRobin`, but keeps what `RunOnce` and
/// `SequenceWithMemory` remember.
#[allow(dead_code)]
pub fn halt_tree(tree: &mut impl Tree<Context>, context: &mut Context) {
    tree.halt(context);
    context.halt_count += 1;
}

/// As `tickOnce()`: ticks again at once while a node has only paused between two of its steps.
/// The tree's own `tick` is `tickExactlyOnce()`.
#[allow(dead_code)]
pub fn tick_once(tree: &mut impl Tree<Context>, context: &mut Context) -> Status {
    loop {
        let status = tree.tick(context);
        if status != Status::Running || !std::mem::take(&mut context.has_paused) {
            return status;
        }
    }
}

/// The result that a node gave before, if its parent ticks it again without a reset in between.
/// Read it before ticking a child, which overwrites it.
#[allow(dead_code)]
const LAST_RESULT: Port<Status> = Port::Entry(|c| &c.last_result, |c| &mut c.last_result);
