//! The two interpreted forms of a tree that is written once.

/// Defines `interpreted`, which gives the tree's `bt_dyn!` and loaded contenders. The braces hold
/// the lines of its registry.
macro_rules! interpreted {
    ($context:ty { $($lines:tt)* } $($tree:tt)*) => {
        #[cfg(not(feature = "dynamic"))]
        fn interpreted(_: &str, _: &crate::world::Inputs) -> Vec<Contender> {
            Vec::new()
        }

        #[cfg(feature = "dynamic")]
        fn interpreted(
            workload: &'static str,
            inputs: &'static crate::world::Inputs,
        ) -> Vec<Contender> {
            use bt_runtime::files::{Definition, Loaded};

            bt_runtime::bt_registry!(type Leaves: Registry<$context> { $($lines)* });
            const FILE: &str = stringify!(bt!(type Main: Tree<$context> = $($tree)*;););
            static SHARED: std::sync::LazyLock<Definition<Loaded<Leaves>>> =
                std::sync::LazyLock::new(|| Definition::load("tree.bt", FILE, "Main").unwrap());
            let boxed = || Ours(bt_runtime::bt_dyn!(for $context: $($tree)*));
            vec![
                Contender::fed(workload, "bt_dyn", inputs, boxed),
                Contender::fed(workload, "loaded", inputs, || Ours(SHARED.tree())),
            ]
        }
    };
}

/// Defines the tree as `Named` too.
macro_rules! named_and_interpreted {
    ($context:ty { $($lines:tt)* } $($tree:tt)*) => {
        bt!(type Named: Tree<$context> = $($tree)*;);
        interpreted!($context { $($lines)* } $($tree)*);
    };
}
