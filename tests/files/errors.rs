//! Bad files, and good ones as people save them.

use std::fmt::Write;

use bt_runtime::Tree;
use bt_runtime::inspect::Inspect;
use fastrand::Rng;

use crate::leaves::load;
use crate::scripted::script::script;

fn file(root: &str) -> String {
    format!("bt!(type Main: Tree<World> = {root};);")
}

fn messages(text: &str) -> Vec<String> {
    let error = load(text, "Main").unwrap_err();
    assert!(error.to_string().contains("test.bt"));
    error.errors().iter().map(|each| each.message().to_owned()).collect()
}

const BAD: &str = "bt!(
    // Größe
    type Main: Tree<World> = selector<
        sequense<cond<iss, 1>, wait<5>>,
        act(|world| true),
    >;
);";

#[test]
fn every_error_comes_at_once_with_its_position_and_an_excerpt() {
    let error = load(BAD, "Main").unwrap_err();
    let positions: Vec<_> = error.errors().iter().map(|each| each.position().unwrap()).collect();
    assert_eq!(positions, [(4, 9), (4, 23), (4, 37), (5, 13)]);
    assert_eq!(
        error.errors()[1].to_string(),
        "\
error: the registry has no `cond(iss)`: the nearest name is `is`
 --> test.bt:4:23
  |
4 |         sequense<cond<iss, 1>, wait<5>>,
  |                       ^^^"
    );
    let saved = format!("\u{feff}{}", BAD.replace('\n', "\r\n"));
    assert_eq!(load(&saved, "Main").unwrap_err(), error);
}

#[test]
fn line_ends_tabs_and_comments_make_no_difference() {
    let shape = |text: &str| load(text, "Tree3").unwrap().tree().shape().text().to_string();
    let clean = crate::random::file(1);
    let saved = clean.replace(", ", ", /* é */\t").replace('\n', " // >\r\n");
    assert_eq!(shape(&format!("\u{feff}{saved}")), shape(&clean));
    let lone = messages(&format!("// A comment\r{}", file("success")));
    assert!(lone[0].starts_with("a line ends in a lone CR"), "{lone:?}");
}

#[test]
fn what_rustc_would_refuse_is_refused() {
    for (root, expected) in [
        ("act(is)", "`is` is registered for `cond`, not for `act`"),
        ("act(step)", "`step` takes `usize`, but is given 0"),
        ("act<step, 1.5>", "`1.5` cannot be loaded as a `usize`"),
        ("act<step, 1u8>", "`1u8` cannot be loaded as a `usize`"),
        ("act<step, { THREE }>", "expected `usize`, found `u32`"),
        ("act<step, { 1 + 2 }>", "a closure or other Rust expression cannot be loaded"),
        ("with<x: u32, act<bump, 1, &x>>", "expected `&mut u32`, found `&u32`"),
        ("with<x: u23, act<show, 1, &x>>", "the nearest name is `u32`"),
        ("with_some<_x: u32, from(count::<0>), success>", "gives an `Option`"),
        ("wait<from(count::<0>)>", "expected `Duration`, found `u32`"),
        ("task(Job)", "makes `Job` with `job`, not with `Default`"),
        ("subtree(Rituel)", "the nearest name is `Ritual`"),
        ("switch<from(maybe::<1>), case<Some(1), success>>", "the nearest name is `Some(0)`"),
        ("future(step)", "a `future` cannot be loaded"),
        ("subtree(Other); type Other: Tree<World> = subtree(Main)", "cannot contain itself"),
        ("success; type Main: Tree<World> = failure", "already has a tree `Main`"),
        ("act(step", "has no partner"),
        ("switch<from(count::<0>), case<0 | 2.., success>>", "no case covers `1`"),
        ("switch<from(count::<0>), case<..4294967295, success>>", "covers `4294967295`"),
        ("switch<from(count::<0>), case<5..=2, success>, case<_, failure>>", "range is empty"),
        ("success; #[cfg(test)] type Other: Tree<World> = success", "`cfg` cannot be loaded"),
        ("success; #[cfg_attr(a, cfg(b))] type B: Tree<World> = success", "`cfg` cannot be"),
        ("parallel<{ 3 }, success, success>", "from 1 to 2"),
    ] {
        let found = messages(&file(root));
        assert!(found.len() == 1 && found[0].contains(expected), "{root}: {found:?}");
    }
    let uses_low = file("repeat<{ LOW }, success>");
    for (items, expected) in [
        ("const LOW: u8 = 300;", "`300` cannot be loaded as a `u8`"),
        ("const LOW: f32 = 3;", "`3` cannot be loaded as a `f32`"),
        ("const LOW: u8 = 3;", "`{ LOW }` cannot be loaded as a `u32`"),
        ("const LOW: u32 = 1 + 2;", "a loaded constant is a literal"),
        ("const LOW = 3;", "a constant is written"),
        ("const LAW: u32 = 3;", "the nearest name is `LAW`"),
        ("const LOW: u32 = 3; const LOW: u32 = 4;", "already has a constant `LOW`"),
        ("#[cfg(test)] const LOW: u32 = 3;", "`cfg` cannot be loaded"),
        ("const LOW: u32 = 3; bt!(type A: Tree<World> = success;)", "a `;` is missing"),
        ("//! About it.\n", "cannot document itself"),
        ("fn low() {}", "a file holds named trees"),
    ] {
        let found = messages(&format!("{items} {uses_low}"));
        assert!(found.len() == 1 && found[0].contains(expected), "{items}: {found:?}");
    }
    assert!(messages("selector<success>")[0].contains("a file holds named trees"));
    assert_eq!(messages(""), ["the file has no tree `Main`"]);
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let mut doubling = "subtree(T0)".to_owned();
    for level in 0..40 {
        let next = format!("subtree(T{})", level + 1);
        write!(doubling, "; type T{level}: Tree<World> = race<{next}, {next}>").unwrap();
    }
    for (root, expected) in [
        (" ".repeat(1 << 20), "more than 1048576 bytes"),
        ("invert<".repeat(20_000), "more than 128 levels"),
        ("(".repeat(20_000) + &")".repeat(20_000), "nested too deeply"),
        (format!("with<x: {}u8, success>", "&".repeat(5_000)), "with its type"),
        (format!("sequence<{}>", "running,".repeat(5_000)), "at most 4096 nodes"),
        (format!("wait<{}s>", "9".repeat(5_000)), "at most 1024 bytes"),
        (doubling + "; type T40: Tree<World> = success", "at most 65536 nodes"),
    ] {
        let found = messages(&file(&root));
        assert!(found.iter().any(|one| one.contains(expected)), "{expected}: {found:?}");
    }
}

#[test]
fn a_damaged_file_gives_errors_or_a_tree_that_runs() {
    let (mut rng, mut refused) = (Rng::with_seed(0), 0);
    for seed in 0..150 {
        let whole = crate::random::file(seed);
        let mut text = whole.lines().take(6).collect::<Vec<_>>().join("\n") + ");";
        let at = rng.usize(..text.len());
        let put =
            ["", "<", ">", ",", "&", "é", "_v0", "0", "{}", "mut ", "|", "\n"][rng.usize(..12)];
        text.replace_range(at..text.len().min(at + rng.usize(..6)), put);
        match load(&text, "Tree0") {
            Ok(definition) => {
                let mut tree = definition.tree();
                for step in script(seed, 20) {
                    step.apply(&mut tree);
                }
                tree.halt(&mut crate::leaves::World::default());
                assert_eq!(tree.running().to_string(), definition.tree().running().to_string());
            }
            Err(error) => refused += usize::from(error.to_string().contains("test.bt")),
        }
    }
    assert!(refused > 75, "{refused}");
}
