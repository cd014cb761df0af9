//! Serves two agents, which tick only when a check says so.

use std::error::Error;
use std::io;

use bt_runtime::inspect::{Inspect, Observe};
use bt_runtime::prelude::*;
use bt_runtime::replay::{Live, Recorder};

/// Prints the page's URL. Then each line of input is a number of ticks, and its end is the end.
pub fn serve() -> Result<(), Box<dyn Error>> {
    let mut cat =
        bt!(for u32: selector<sequence<cond(|tick| *tick > 5), hunt: running>, nap: running>);
    let mut dog = bt!(for u32: bark: running);
    let mut recorders = [cat.shape(), dog.shape()].map(|shape| Recorder::new(shape, 100));
    let live = Live::serve(0)?;
    live.watch("cat", &mut recorders[0]);
    live.watch("<b>dog</b> & co", &mut recorders[1]);
    println!("{}", live.url());

    let mut tick = 0;
    for line in io::stdin().lines() {
        for _ in 0..line?.parse()? {
            tick += 1;
            recorders[0].note("mice", format_args!("</script>{tick}"));
            cat.tick_observed(&mut tick, &mut recorders[0]);
            dog.tick_observed(&mut tick, &mut recorders[1]);
        }
    }
    Ok(())
}
