//! Which waits can give their deadline in the tick that starts them.

use bt_kinds::Behavior;

use super::{NodeId, Tree};

impl Tree {
    /// Whether the node is a `wait` that the tick after its first would return to.
    pub fn gives_early_deadline(&self, id: NodeId) -> bool {
        let behavior = |id: NodeId| self[id].kind.behavior();
        behavior(id) == Behavior::Wait
            && self.ancestors(id).all(|above| behavior(above).returns_to_its_child())
    }
}
