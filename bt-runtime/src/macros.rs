//! The public macros. They hand `$crate` to the procedural macros, so that generated code finds
//! this crate under any name.

/// Compiles a behavior tree to a state machine.
///
/// The inline form is an expression, and its closures may capture. It infers the context from
/// its leaves, left to right, unless `for Context:` states it.
///
/// ```
/// use bt_runtime::prelude::*;
///
/// let full = 2;
/// let mut fill = bt!(for u32: selector<cond(|level| *level == full), act(|level| *level += 1)>);
/// let mut level = 0;
/// for _ in 0..5 {
///     fill.tick(&mut level);
/// }
/// assert_eq!(level, 2);
/// ```
///
/// The named form is an item. It defines a struct with a `const fn new`, for fields, statics,
/// components and subtrees.
///
/// ```
/// use bt_runtime::prelude::*;
///
/// bt!(
///     /// Adds three, one at a tick.
///     #[derive(Clone, Copy, Debug, PartialEq)]
///     pub type AddThree: Tree<u32> = repeat<3, act(|level| *level += 1)>;
/// );
///
/// let (mut tree, mut level) = (AddThree::new(), 0);
/// while tree.tick(&mut level) == Status::Running {}
/// assert_eq!((level, tree), (3, AddThree::new()));
/// ```
///
/// # Nodes
///
/// | Node | Meaning |
/// |---|---|
/// | `cond(f)` | Asks `f(&C) -> bool`. |
/// | `act(f)` | Polls `f(&mut C)`, which returns an [`Outcome`](crate::Outcome). It has no hooks, so command an output that some `halt` writes from a `task`. |
/// | `task(T)`, `task(T, f)` | Runs a [`Task`](crate::Task), made by `Default` or by `f(&C)`. |
/// | `task(T, args..)` | Runs a [`TaskWith`](crate::TaskWith), which gets the arguments at every tick. |
/// | `subtree(N)`, `subtree(N, args..)` | The named tree `N`, as if written here, with a value or variable for each of its parameters. |
/// | `future(f, args..)` | Polls the future that `f(&C, args..)` returns, in a [`Runner`](crate::Runner). |
/// | `success`, `failure`, `running` | Always that status. |
/// | `wait<d>` | Runs until `d` has elapsed. |
/// | `sequence<..>`, `selector<..>` | All children, or the first that does not fail. Every tick begins at the first child. |
/// | `memory_sequence<..>`, `memory_selector<..>` | The same, but a tick begins at the running child. |
/// | `resume_sequence<..>` | A `memory_sequence` that keeps its position through a halt or a failure. |
/// | `parallel<..>`, `parallel<k, ..>` | All children at once, until all, or `k`, have succeeded. |
/// | `race<..>` | All children at once, until one finishes. |
/// | `if_else<cond(f), a, b>` | The branch that `f` chooses at each tick. |
/// | `switch<from(f), case<PATTERN, a>, ..>` | The case that matches `f(&C)` at each tick. |
/// | `utility<score<s, a>, ..>` | The child with the highest score at each tick. |
/// | `utility_selector<score<s, a>, ..>` | A `selector` that tries its children from the highest score down. |
/// | `memory_if_else`, `memory_switch`, `memory_utility` | Those three choices, but they choose only when they start. |
/// | `random<weight<w, a>, ..>` | One child, drawn when the node starts. |
/// | `random_selector<..>`, `random_sequence<..>` | The `memory_` forms, in an order drawn by weight. |
/// | `custom<T, a, ..>`, `custom<control(T, f), a, ..>` | Whatever the [`Control`](crate::Control) `T` decides. |
/// | `invert<a>`, `force_success<a>`, `force_failure<a>` | Maps a finished child's result. |
/// | `repeat<n, a>`, `retry<n, a>` | Up to `n` successes, or attempts; without `n`, no limit. |
/// | `resume_repeat<n, a>`, `resume_for_each<..>` | A `repeat` or `for_each` that goes on where it was after a halt or a failure. |
/// | `timeout<d, a>` | Halts the child and fails once `d` has elapsed. |
/// | `cooldown<d, a>` | Fails for `d` after the child succeeds. |
/// | `once<a>` | Keeps the child's first result until `reset`. |
/// | `limit<n, a>` | Fails once the child has finished `n` times, until `reset`. |
/// | `fresh<a>` | Resets the child after each run. |
/// | `with<name: T, v, a>`, `with<name: T, a>` | Gives the child a variable, from the value `v` or by `Default`. |
/// | `with_some<name: T, from(f), a>` | The same from an `Option`. Fails on `None`. |
/// | `with_latest<name: T, from(f), a>` | A `with_some` that reads at each tick, and starts the child afresh when the value changes. |
/// | `with<name: T, future(f), a>`, `with_some<..>` | Awaits the value, in a [`Runner`](crate::Runner). |
/// | `for_each<name: T, from(f), a>` | Runs the child for each item that `f(&C, index)` gives, until `None`. |
/// | `finally<a, act(f)>` | Calls `f` once the child has finished or been halted. |
/// | `uninterruptible<a>` | Keeps guards, higher branches and timeouts above it from halting the child. |
/// | `interruptible<a>` | Ends that protection, for the nodes above it. |
///
/// A value is a literal (`3`, `500ms`, `1.5s`), a constant in braces (`{ MAX + 1 }`) or
/// `from(f)`, which reads it from the context. `between<lo, hi>` is a random duration.
///
/// Arguments follow a function, and it gets them after the context: `act(f, &a, &mut b, 1.5)`.
/// A named tree declares parameters after its context: `Tree<Robot, goal = &Pose>`.
///
/// `label: node` names any node for traces and diagrams.
/// `docs/language.md` in the repository is the full reference.
#[macro_export]
macro_rules! bt {
    ($($tree:tt)*) => {
        $crate::expansion::bt! { $crate $($tree)* }
    };
}

/// Takes the inline form of [`bt!`], and gives an interpreted tree with the same meaning.
///
/// The tree is `Send + Sync`, as its leaves must be. All trees from one call share a program.
///
/// ```
/// use bt_runtime::{bt_dyn, prelude::*};
///
/// let mut tree = bt_dyn!(for u32: sequence<cond(|level| *level < 2), act(|level| *level += 1)>);
/// assert_eq!(tree.tick(&mut 0), Status::Success);
/// assert_eq!(tree.tick(&mut 2), Status::Failure);
/// ```
#[cfg(feature = "alloc")]
#[macro_export]
macro_rules! bt_dyn {
    ($($tree:tt)*) => {
        $crate::expansion::bt_dyn! { $crate $($tree)* }
    };
}

/// Compiles a `.bt` file, or all those in and below a folder. The path begins at the package's
/// `Cargo.toml`.
///
/// A file holds named trees in a call of [`bt!`], which must be in scope here, as must its
/// leaves. Cargo rebuilds when it changes, and errors give its name, line and column.
/// `docs/files.md` in the repository shows how to load the same file at run time.
#[macro_export]
macro_rules! bt_file {
    ($path:literal $(,)?) => {
        $crate::expansion::bt_file! { $path }
    };
}

/// Lists what a [loaded](crate::files) tree may name, each spelled as the file spells it.
///
/// | Line | Lets a file write |
/// |---|---|
/// | `cond(f, types..);`, `act(f, types..);` | `cond(f, args..)` and `act(f, args..)`, the second as a clean-up too |
/// | `task(T, types..);` | `task(T, args..)` |
/// | `task(T, fn f, types..);` | `task(T, f, args..)` |
/// | `custom(T);`, `custom(T, fn f, types..);` | `custom<T, ..>` and `custom<control(T, f, args..), ..>` |
/// | `subtree(N, types..);` | `subtree(N, args..)`, for a compiled tree outside the file |
/// | `from(f, types..) -> V;` | `from(f, args..)` as a value, or in `with_some` if `V` is an `Option` |
/// | `for_each(f, types..) -> Option<V>;` | `from(f, args..)` in `for_each` |
/// | `const(NAME) -> V;` | `{ NAME }` |
/// | `case(PATTERN) -> V;` | `case<PATTERN, a>` |
/// | `with(V);` | a variable of a type that no other line mentions |
///
/// `types` are those of the arguments: `&V` or `&mut V` for a variable, `V` for a value, and
/// `&str` for a string literal.
#[cfg(feature = "files")]
#[macro_export]
macro_rules! bt_registry {
    ($($registry:tt)*) => {
        $crate::expansion::files::bt_registry! { $crate $($registry)* }
    };
}

#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_serde {
    ($($items:tt)*) => { $($items)* };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_serde {
    ($($items:tt)*) => {};
}

#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_serde {
    ($($items:tt)*) => { $($items)* };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_serde {
    ($($items:tt)*) => {
        ::core::compile_error! { "to save or load a tree, turn on the feature `serde` of `bt-runtime`" }
    };
}
