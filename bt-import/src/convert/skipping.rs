//! Stands in for the status `SKIPPED`, which `bt!` does not have.

use super::{Converter, attributes};
use crate::term::{Term, outcome};
use crate::types::boolean;
use crate::xml::Element;

/// The result that a skipped node gives instead, so that its parent goes on.
#[derive(Clone, Copy)]
pub struct Skip {
    pub is_success: bool,
    /// Whether the nodes above then do just what they would for `SKIPPED`.
    is_exact: bool,
}

impl Skip {
    pub const INEXACT: Self = Self { is_success: true, is_exact: false };

    /// Below a node that does the same for `SKIPPED` as for Success.
    pub const AS_SUCCESS: Self = Self { is_success: true, is_exact: true };

    pub fn inexact(self) -> Self {
        Self { is_exact: false, ..self }
    }

    pub fn inverted(self) -> Self {
        Self { is_success: !self.is_success, ..self }
    }

    /// For the children of a node that gives this result when all of them do, and that is
    /// skipped when all of them are.
    pub fn below(self, parent: &Element, is_success: bool) -> Self {
        let agrees = self.is_exact && self.is_success == is_success;
        Self { is_success, is_exact: agrees || !parent.children.iter().all(may_skip) }
    }
}

/// A subtree or a stub that can be skipped has a warning of its own.
fn may_skip(element: &Element) -> bool {
    let mut children = element.children.iter();
    let id = element.id();
    attributes::has(element, "_skipIf")
        || attributes::has(element, "_while")
        || id == "RunOnce"
            && element.get("then_skip").map(str::trim).and_then(boolean) != Some(false)
        || element.get("else").or(element.get("if_empty")) == Some("SKIPPED")
        || if id.contains("Sequence") || id.contains("Fallback") {
            children.len() > 0 && children.all(may_skip)
        } else {
            children.any(may_skip)
        }
}

impl Converter<'_> {
    pub(super) fn skipped(&mut self, element: &Element, skip: Skip) -> Term {
        if !skip.is_exact {
            let result = if skip.is_success { "Success" } else { "Failure" };
            let message = format!(
                "gives {result} when it is skipped, which the nodes above may treat differently \
                 from SKIPPED"
            );
            self.warn(element, &message);
        }
        outcome(skip.is_success)
    }
}
