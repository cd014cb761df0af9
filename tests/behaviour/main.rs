//! What trees do, in every form.
#![warn(clippy::pedantic)]

/// Defines each test twice: with the tree from `bt!`, and with the same tree from `bt_dyn!`.
macro_rules! on_both_forms {
    ($($(#[$attribute:meta])* fn $name:ident($tree:ident = $($node:tt)*) $body:block)*) => {$(
        $(#[$attribute])*
        mod $name {
            use super::*;

            #[test]
            fn generated() {
                let mut $tree = bt_runtime::bt!(for World: $($node)*);
                $body
            }

            #[test]
            fn dynamic() {
                let mut $tree = bt_runtime::bt_dyn!(for World: $($node)*);
                $body
            }
        }
    )*};
}

#[macro_use]
mod scripted;

mod builder;
mod course;
mod differential;
mod extremes;
mod faults;
mod forms;
mod nesting;
mod panics;
mod saved;
mod saved_format;
mod spelling;
mod splicing;
mod state;
