//! What the nodes of a loaded tree are known by. It is the same as in the compiled form.

use bt_kinds::Behavior;

use super::{Linked, Linker};
use crate::files::Registry;
use crate::files::registry::Entry;
use crate::identity::{Hashes, hash_text, mix};
use crate::shape::Shape;

impl<R: Registry> Linker<'_, R> {
    /// Adds the nodes of a compiled subtree after its `subtree` node, and gives its sums.
    pub(super) fn add_guest_hashes(&mut self, line: &Entry) -> [u64; 3] {
        let (hashes, size) =
            (&mut self.linked.hashes, line.guest.map_or(0, |it| it.0.describe(0).size));
        #[cfg(feature = "serde")]
        if let (Some(known), Some(call)) = (R::__fingerprint(line.own_type), hashes.last_mut()) {
            call.add_parameters(known.parameters);
            hashes.extend((0..size as usize).map(|id| known.hashes(id)));
            return known.sums;
        }
        // It cannot be saved, and a reload leaves it as it is, so its name will do.
        let own = |id| mix(hash_text(line.name), id);
        hashes.extend((1..=size).map(|id| Hashes { own: own(id), exact: own(id), ..Hashes::NONE }));
        [0; 3]
    }
}

impl Linked {
    /// Adds each step, and the root of each guest, to its parent.
    pub(super) fn add_up_hashes(&mut self) {
        for step in self.steps.iter().rev() {
            let number = step.number as usize;
            if step.behavior == Behavior::Subtree {
                let root = self.hashes[number + 1];
                self.hashes[number].add_child(root);
            }
            if let Some(parent) = self.shape.describe(step.number).parent {
                let child = self.hashes[number];
                self.hashes[parent as usize].add_child(child);
            }
        }
    }
}
