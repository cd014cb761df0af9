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
pub use core::primitive::{bool, f32, str, u8, u16, u32, u64, usize};
pub use core::result::Result::{self, Ok};
pub use core::time::Duration;

#[cfg(feature = "alloc")]
pub use bt_macros::bt_dyn;
pub use bt_macros::{bt, bt_file};

pub use crate::__with_known as with_known;
pub use crate::Status::{self, Failure, Running, Success};
#[cfg(feature = "alloc")]
pub use crate::dynamic::expansion as boxed;
#[cfg(feature = "files")]
pub use crate::files::expansion as files;
pub use crate::machine::arguments::{
    Call, DefaultVariable, Type, clone_of, copy_of, is_equal, status_of, task_from, task_with,
    type_of, value_of,
};
pub use crate::machine::custom::{
    Activity, Lazy, Order, after_lane, custom, halt_custom, stop_lane,
};
pub use crate::machine::future::{
    ForVariable, FutureMark, MakesFuture, PinnedFutures, await_value, checked_future, drop_future,
    future_maker, future_of, start_future, tick_future, variable_at,
};
pub use crate::machine::gate::{
    Gated, derives_clone, derives_copy, derives_debug, derives_deserialize, derives_eq,
    derives_hash, derives_partialeq, derives_serialize, is_control, is_made_control, is_subtree,
    is_tree, takes,
};
pub use crate::machine::halt::{
    Halt, OnDrop, after_halt, count_hooks, halt_inside, halt_places, halt_places_after, spill,
};
pub use crate::machine::inline::{
    Context, MakesTask, NamesControl, NamesSubtree, held_act, held_cond,
};
pub use crate::machine::inline_arguments::{
    CallsTask, HaltsTask, Makes, Names, Optional, TicksSubtree, tick_held_task,
};
pub use crate::machine::leaf::{DefaultTask, act, cond, read};
pub use crate::machine::nodes::{
    Best, Index, Ranking, Tally, count_round, count_run, draw, draws_again, has_reached, has_tried,
    if_untried, is_set, is_zero, kept_result, mark_tried, next_u32,
};
pub use crate::machine::parameters::{
    ArgumentsOf, HasParameters, MutableArgument, Parameter, RunsWithoutArguments, SharedArgument,
    Takes, is_shared, lend, lend_mutably,
};
pub use crate::machine::pinning::{
    AfterPinning, AnyFutures, FuturesOf, HasFutures, Leaves, PinsFutures, RunsTree,
};
pub use crate::machine::readings::{
    Shown, shows, tell_count, tell_score, tell_start, tell_wait, tell_weight,
};
pub use crate::machine::region::{
    Region, apart, digest_region, drop, finish, forget, has_result, in_own_frame, is_among, is_any,
    is_at, is_protected, lane_result, leave, put, rarely, read_again, record, running_node, take,
    visit_running,
};
pub use crate::machine::state::{Aligner, Idle, Memory, end_of, padding_before};
pub use crate::machine::storage::{Generated, Machine, RootMemoryOf, RootOf, Storage, Subtree};
pub use crate::machine::subtree::{Guest, is_light, subtree, subtree_with};
pub use crate::machine::task::{HaltTask, StartTask, TickTask, after_task, task};
pub use crate::machine::timer::{
    DrawnTimer, Period, Timer, is_cooling, is_cooling_as_drawn, is_over_after, is_over_at_once,
    is_over_by_now, is_wait_over_at_once, now,
};
pub use crate::machine::unit::{Unit0, Unit1, Unit2, Unit3, Unit4, Unit5, Unit6, Unit7};
pub use crate::machine::watch::{Silent, Watch, is_observed, note_effect, takes_shortcuts};
pub use crate::machine::way::{MakeWay, Rivals, make_way};
#[cfg(feature = "serde")]
pub use crate::saved::{
    Called, Count, Deserialize, Fingerprint, Fingerprinted, IgnoredAny, Load, Number, Record, Save,
    SeqAccess, Serialize, SerializeSeq, Sink, Source, Summarize, Summary, hash_nodes, is_running,
    load_inside, number_calls, running_row,
};
pub use crate::schedule::{Digest, ScheduledAnswer, tick_scheduled};
pub use crate::shape::Kind;
#[cfg(feature = "testing")]
pub use crate::shape::table::fixed;
pub use crate::shape::table::{Row, Scope, Table, link};
pub use crate::{Control, Task, Tree};

pub type Same<T> = T;
