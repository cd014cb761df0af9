//! Ticks a tree of the `nodes` fixture, and compares its calls with the right ones.

use bt_runtime::Tree;

use crate::nodes::{Context, halt_tree, tick_once};
use crate::stubs;

pub struct Play<T> {
    tree: T,
    pub context: Context,
}

impl<T: Tree<Context> + Default> Play<T> {
    pub fn new(answers: &str) -> Self {
        stubs::answer(answers);
        Self { tree: T::default(), context: Context::default() }
    }

    pub fn with_tree<U: Default>(self) -> Play<U> {
        Play { tree: U::default(), context: self.context }
    }

    /// Each step is the stubs that it calls, and then its result, `tick_once` and its result, or
    /// `halt_tree`. They are a millisecond apart.
    #[track_caller]
    pub fn expect(&mut self, steps: &[&str]) {
        let Self { tree, context } = self;
        let found = steps.iter().map(|step| {
            let end = if step.ends_with("halt_tree") {
                halt_tree(tree, context);
                "halt_tree".into()
            } else if step.contains("tick_once") {
                format!("tick_once {}", tick_once(tree, context))
            } else {
                tree.tick(context).to_string()
            };
            context.world.now_micros += 1000;
            format!("{}: {end}", stubs::calls().join(", "))
        });
        assert_eq!(found.collect::<Vec<_>>(), steps);
    }
}

#[track_caller]
pub fn check<T: Tree<Context> + Default>(answers: &str, steps: &[&str]) {
    Play::<T>::new(answers).expect(steps);
}
