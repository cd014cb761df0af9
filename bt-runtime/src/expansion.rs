//! What generated code uses. None of it is API: it changes with the macros, in any release.

pub use core::clone::Clone;
pub use core::cmp::{Eq, PartialEq};
pub use core::convert::Infallible;
pub use core::default::Default;
pub use core::fmt;
pub use core::future::Future;
pub use core::hash::Hash;
pub use core::marker::{Copy, PhantomData, Sized};
pub use core::ops::FnMut;
pub use core::option::Option::{self, None, Some};
pub use core::primitive::{bool, f32, u8, u16, u32, u64, usize};
pub use core::result::Result::{self, Err, Ok};
pub use core::time::Duration;

pub use bt_macros::bt;
#[cfg(feature = "alloc")]
pub use bt_macros::bt_dyn;

pub use crate::Status::{self, Failure, Running, Success};
pub use crate::machine::{
    arguments::*, custom::*, future::*, gate::*, halt::*, inline::*, inline_arguments::*, leaf::*,
    nodes::*, parameters::*, pinning::*, readings::*, region::*, state::*, storage::*, subtree::*,
    task::*, timer::*, unit::*, watch::*, way::*,
};
#[cfg(feature = "serde")]
pub use crate::saved::*;
pub use crate::schedule::Digest;
pub use crate::shape::Kind;
pub use crate::shape::table::{Row, Scope, Table, link};
pub use crate::{Control, Task, Tree};

pub type Same<T> = T;

#[cfg(feature = "alloc")]
pub mod boxed {
    pub use crate::dynamic::expansion::*;
}

#[cfg(feature = "files")]
pub mod files {
    pub use bt_macros::bt_registry;

    pub use crate::files::expansion::*;
}
