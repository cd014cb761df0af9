//! A tree with variables, of any size. The peers have none, so it is only text.

use crate::source::{call, definition};
use crate::{Kind, jobs};

/// `#` stands for the number of the errand, which makes its leaves distinct.
const ERRAND: &str = "sequence<
    cond(below::<#, 15>),
    with_some<target: u32, from(find::<#>), memory_sequence<
        act(claim::<#>, &target),
        task(Job<#>),
        finally<
            with<load: u32, memory_sequence<
                for_each<stop: u32, from(nth::<#>, &target), memory_sequence<
                    memory_selector<cond(is_at::<#>, &stop), task(Travel<#>, &stop)>,
                    task(Collect<#>, &stop, &mut load),
                >>,
                act(report::<#>, &target, &load),
            >>,
            act(release::<#>, &target),
        >,
    >>,
>";
const ERRAND_NODES: usize = 16;

/// The item that defines `name` as exactly `nodes` nodes: errands that preempt each other, and
/// tasks for what is left over.
#[must_use]
pub fn errands(name: &str, nodes: usize) -> String {
    let (whole, spare) = ((nodes - 1) / ERRAND_NODES, (nodes - 1) % ERRAND_NODES);
    let errands = (0..whole).map(|number| ERRAND.replace('#', &number.to_string()));
    let rest = jobs(whole, spare).map(|rest| rest.text());
    call(&definition(name, &Kind::Selector.around(errands.chain(rest))))
}
