//! Serves two agents, which tick only when a check says so.

use std::error::Error;
use std::io;

use bt_runtime::files::{Definition, LoadError, Loaded};
use bt_runtime::inspect::{Inspect, Observe};
use bt_runtime::replay::{Live, Recorder};
use bt_runtime::{bt_registry, prelude::*};

#[allow(clippy::trivially_copy_pass_by_ref)] // A tree passes its context by reference.
fn is_hungry(tick: &u32) -> bool {
    *tick > 5
}

bt_registry!(
    type Leaves: Registry<u32> {
        cond(is_hungry);
    }
);

fn load(root: &str) -> Result<Definition<Loaded<Leaves>>, LoadError> {
    Definition::load("cat.bt", &format!("bt!(type Cat: Tree<u32> = {root};);"), "Cat")
}

/// Prints the page's URL, and then obeys each line of its input until that ends. A line is a number
/// of ticks, `reload` and the cat's new tree, or `replace`, for another cat.
pub fn serve(port: u16) -> Result<(), Box<dyn Error>> {
    let first = load("selector<sequence<cond(is_hungry), hunt: running>, nap: running>")?;
    let (mut cat, mut dog) = (first.tree(), bt!(for u32: bark: running));
    let mut recorders = [cat.shape(), dog.shape()].map(|shape| Recorder::new(shape, 100));
    let live = Live::serve(port)?;
    live.watch("cat", &mut recorders[0]);
    live.watch("<b>dog</b> & co", &mut recorders[1]);
    println!("{}", live.url());

    let mut tick = 0;
    for line in io::stdin().lines() {
        let line = line?;
        if let Some(root) = line.strip_prefix("reload ") {
            load(root)?.update(&mut cat, &mut tick);
        } else if line == "replace" {
            (cat, recorders[0]) = (first.tree(), Recorder::new(cat.shape(), 100));
            live.watch("cat", &mut recorders[0]);
        } else {
            for _ in 0..line.parse()? {
                tick += 1;
                recorders[0].note("mice", format_args!("</script>{tick}"));
                cat.tick_observed(&mut tick, &mut recorders[0]);
                dog.tick_observed(&mut tick, &mut recorders[1]);
            }
        }
    }
    Ok(())
}
