//! What is read from the user's tokens.

use std::time::Duration;

use super::{checked, tokens};
use crate::syntax::{expression_text, split_function, type_text};
use crate::tree::Source;

#[test]
fn text_is_spaced_as_people_write_it() {
    for written in [
        "Enemy::in_range",
        "step::<3>",
        "Foo::<Vec<u8>, 2>::bar",
        "<T as Leaf>::run",
        "near(2.0, &LIMITS[0])",
        "|e| e.hp < 20 && !e.is_dead()",
        "move |e: &mut Enemy| *e.count += -1",
        "|e| if e.a > 1 { e.b()? } else { \"<&>\" }",
        "Some(1..=5 | 9) if x >= 3",
    ] {
        assert_eq!(expression_text(&tokens(written)), written);
    }
    for written in ["Job<3>", "jobs::Pair<Vec<u8>, &'static str>", "Burst<{ N + 1 }>"] {
        assert_eq!(type_text(&tokens(written)), written);
    }
}

#[test]
fn what_rustfmt_drops_is_restored() {
    for (written, meant) in [
        ("step<3>", "step::<3>"),
        ("Foo<u8, Vec<u8>>::bar", "Foo::<u8, Vec<u8>>::bar"),
        ("both(step<3>, step<4>),", "both(step::<3>, step::<4>)"),
        ("step::<3>", "step::<3>"),
        ("pick(a < b, c > (d))", "pick(a < b, c > (d))"),
        ("|a, b| a < b,", "|a, b| a < b"),
    ] {
        let (function, surplus) = split_function(tokens(written));
        assert_eq!(
            (function.to_string().replace(' ', ""), surplus.is_empty()),
            (meant.replace(' ', ""), true)
        );
    }
}

#[test]
fn durations_are_exact() {
    for (written, meant) in [
        ("250us", Duration::from_micros(250)),
        ("0.1s", Duration::from_millis(100)),
        ("1_500ms", Duration::from_millis(1500)),
        ("2.5min", Duration::from_secs(150)),
        ("0.0000000001s", Duration::from_nanos(1)),
        ("18446744073709551615.999999999s", Duration::MAX),
    ] {
        let (tree, _) = checked(&format!("wait<{written}>"));
        let source = tree[0].value().map(|value| &value.source);
        assert!(matches!(source, Some(Source::Duration(read)) if *read == meant), "{written}");
    }
}

#[test]
fn the_restart_trap_needs_an_unguarded_start_before_something_that_lasts() {
    for (tree, warns) in [
        ("sequence<task(A), task(B)>", true),
        ("selector<invert<wait<1s>>, sequence<cond(c), task(B)>>", true),
        ("sequence<act(a), retry<2, memory_sequence<task(A), act(b)>>, wait<1s>>", true),
        ("sequence<parallel<task(A), act(b)>, task(B)>", true),
        ("sequence<random<task(A), wait<1s>>, task(B)>", true),
        ("sequence<random<task(A), act(b)>, task(B)>", false),
        ("sequence<if_else<cond(c), task(A), task(B)>, task(C)>", false),
        ("sequence<selector<cond(c), task(A)>, task(B)>", false),
        ("sequence<cooldown<1s, task(A)>, once<task(B)>, task(C)>", false),
        ("sequence<task(A), act(b)>", false),
        ("memory_sequence<task(A), task(B)>", false),
    ] {
        assert_eq!(checked(tree).1.contains("RESTART_TRAP"), warns, "{tree}");
    }
}

#[test]
fn a_child_is_called_unreachable_only_if_it_is() {
    for (tree, warns) in [
        ("sequence<failure, act(a)>", true),
        ("selector<force_success<act(a)>, act(b)>", true),
        ("selector<wait<1s>, act(a)>", true),
        ("selector<retry<act(a)>, act(b)>", true),
        ("memory_sequence<sequence<act(a), running>, act(b)>", true),
        ("sequence<invert<if_else<cond(c), success, running>>, act(a)>", true),
        ("race<cond(c), act(a)>", true),
        ("parallel<failure, act(a)>", true),
        ("parallel<2, success, success, act(a)>", true),
        ("parallel<2, failure, success, act(a)>", false),
        ("parallel<{ K }, success, act(a)>", false),
        ("race<repeat<2, cond(c)>, act(a)>", false),
        ("selector<timeout<1s, running>, cooldown<1s, success>, act(a)>", false),
        (
            "sequence<repeat<from(n), failure>, repeat<2, act(a)>, selector<failure, act(b)>, running>",
            false,
        ),
    ] {
        assert_eq!(checked(tree).1.contains("UNREACHABLE_CHILD"), warns, "{tree}");
    }
}
