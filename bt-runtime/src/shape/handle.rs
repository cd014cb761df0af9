//! Tells in constant time whether a node is of a shape that was seen before.

use alloc::sync::Arc;
use core::ptr;

use super::Node;

/// An allocation of which only the address matters.
pub type Token = Arc<u8>;

/// Stands for one shape, and never for another, even after that one is freed.
#[derive(Clone)]
pub struct ShapeHandle {
    address: usize,
    /// Keeps the address from being reused.
    _token: Option<Token>,
}

impl ShapeHandle {
    pub fn of(node: Node<'_>) -> Self {
        Self { address: address(node), _token: node.shape.token().cloned() }
    }

    /// False says little: an equal shape may be elsewhere, as the copy of a constant is.
    pub fn has(&self, node: Node<'_>) -> bool {
        self.address == address(node)
    }
}

fn address(node: Node<'_>) -> usize {
    node.shape.token().map_or(ptr::from_ref(node.shape).addr(), |token| Arc::as_ptr(token).addr())
}
