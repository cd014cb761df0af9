//! What `DynTree::new` says of misused variables and of the limits of the further nodes.

use std::iter;

use bt_runtime::dynamic::BuildErrorKind::*;
use bt_runtime::dynamic::*;

use crate::world::{Node, fault, ms};

fn message(root: Node) -> String {
    DynTree::new(root).unwrap_err().to_string()
}

fn number(name: &str) -> Variable<u32> {
    Variable::new(name)
}

fn read(name: &str) -> Node {
    cond_with(|_, _| true, &number(name))
}

fn write(name: &str) -> Node {
    act_with(|_, _| (), number(name).mutable())
}

#[test]
fn an_unknown_variable_is_told_with_the_nearest_name_in_scope() {
    let advice = |name| {
        let beside = with_default(&number("path"), success());
        let inner = with_default(&number("goals"), sequence([beside, read(name).label("aim")]));
        let text = message(with_default(&number("x"), with_default(&number("goal"), inner)));
        let start =
            format!("the `cond` at root.0.0.0.1 in `aim` uses `{name}`, which is not in scope: ");
        text.strip_prefix(&start).expect(&text).to_owned()
    };
    for typo in ["gaol", "gol", "goaal", "göal"] {
        assert_eq!(advice(typo), "did you mean `goal`?");
    }
    for other in ["path", "paths", "y", ""] {
        assert_eq!(advice(other), "declare it in a `with` above");
    }
}

#[test]
fn every_kind_of_use_is_checked() {
    let (count, delay) = (number("count"), Variable::new("delay"));
    let (share, worth) = (Variable::new("share"), Variable::new("worth"));
    let uses: [Node; 12] = [
        write("count"),
        limit(&count, success()),
        wait(&delay),
        timeout(&delay, success()),
        cooldown(between(ms(1), &delay), success()),
        switch_with(|_, _| 0, &count, [success()]),
        finally(success(), |_, _| {}, &count),
        // A node's own operands see neither its variable nor those of its children.
        with(&count, &count, success()),
        with_some(&count, |_, _| None, &count, success()),
        for_each(&count, |_, _, _| None, &count, success()),
        random([weight(&share, with_default(&share, success()))]),
        utility([score(&worth, with_default(&worth, success()))]),
    ];
    assert_eq!(uses.map(fault), [Some(UnknownVariable); 12]);
}

#[test]
fn a_use_must_have_the_type_of_the_innermost_declaration() {
    let inner = with_default(&Variable::<f32>::new("speed"), read("speed"));
    assert_eq!(
        message(with_default(&number("speed"), inner)),
        "the `cond` at root.0.0 uses `speed` as `u32`, but it is declared as `f32`"
    );
}

#[test]
fn a_call_cannot_get_a_mutable_variable_twice() {
    let x = number("x");
    let calls: [Node; 3] = [
        act_with(|_, _| (), (&x, &x)),
        act_with(|_, _| (), (&x, x.mutable())),
        act_with(|_, _| (), (x.mutable(), x.mutable())),
    ];
    let twice = Some(VariableBorrowedTwice);
    assert_eq!(calls.map(|call| fault(with_default(&x, call))), [None, twice, twice]);
}

#[test]
fn the_argument_of_a_clean_up_cannot_change_inside_it() {
    let spot = number("spot");
    let around = |child| with_default(&spot, finally(child, |_, _| {}, &spot));
    assert_eq!(
        message(around(write("spot"))),
        "the `act` at root.0.0 passes `spot` as mutable, but the `finally` above has already \
         cloned it: fill it before the `finally`"
    );
    assert_eq!(fault(around(read("spot"))), None);
    assert_eq!(fault(around(with_default(&spot, write("spot")))), None);
}

#[test]
fn the_further_nodes_check_their_counts_and_children() {
    let arms = |count| iter::repeat_with(|| weight(1, success())).take(count);
    assert_eq!(fault(random_selector(arms(64))), None);
    assert_eq!(fault(random_sequence(arms(65))), Some(TooManyRandomChildren));
    assert_eq!(fault(random_selector(arms(0))), Some(NoChildren));
    assert_eq!(fault(limit(0, success())), Some(ZeroCount));
    assert_eq!(fault(memory_if_else(success(), success(), success())), Some(NotACondition));
}
