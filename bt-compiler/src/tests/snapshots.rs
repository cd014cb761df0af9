//! A few whole expansions. `cargo insta review` accepts a change.

use quote::quote;

use super::{expand, tokens};
use crate::expand::Backend;

fn formatted(items: proc_macro2::TokenStream) -> String {
    prettyplease::unparse(&syn::parse2(items).unwrap())
}

#[test]
fn named_guard() {
    let tree = tokens(
        "#[derive(Clone)] pub type Guard: Tree<Enemy> = selector<
            attack: sequence<cond(in_attack_range), task(Attack)>,
            act(patrol),
        >;",
    );
    insta::assert_snapshot!(formatted(expand(&tree, Backend::Machine)));
}

#[test]
fn named_with_scopes() {
    let tree = tokens(
        "type Dock: Tree<Robot> = selector<
            with_some<bay: Bay, from(free_bay), timeout<2s, task(Latch, &bay)>>,
            task(Wait),
        >;",
    );
    insta::assert_snapshot!(formatted(expand(&tree, Backend::Machine)));
}

#[test]
fn inline_guard() {
    let tree = tokens("selector<sequence<cond(in_attack_range), act(attack)>, act(patrol)>");
    let expansion = expand(&tree, Backend::Machine);
    insta::assert_snapshot!(formatted(quote!(fn guard() #expansion)));
}

#[test]
fn lanes() {
    let tree = tokens(
        "type Carry: Tree<Robot> = parallel<1, task(Drive), race<act(listen), custom<Turns, running>>>;",
    );
    insta::assert_snapshot!(formatted(expand(&tree, Backend::Machine)));
}

#[test]
fn subtrees() {
    let tree = tokens("type Shift: Tree<Robot> = selector<subtree(Charge), subtree(Work<3>)>;");
    insta::assert_snapshot!(formatted(expand(&tree, Backend::Machine)));
}

#[test]
fn serde() {
    let tree = tokens(
        "#[derive(Serialize, Deserialize)]
        type Leg: Tree<Rover> = cooldown<5s, retry<3, parallel<task(Drive), wait<1s>>>>;",
    );
    insta::assert_snapshot!(formatted(expand(&tree, Backend::Machine)));
}

/// Only its declarations: the rest is one leaf over and over.
#[test]
fn a_region_past_255_places() {
    let leaves = format!("task(First), {} task(Last)", "act(step),".repeat(254));
    let tree = tokens(&format!("type Long: Tree<Robot> = memory_sequence<{leaves}>;"));
    let expansion = formatted(expand(&tree, Backend::Machine));
    let declares = |line: &&str| {
        ["enum ", "struct ", "trait ", "impl", "fn ", "Bank"].iter().any(|word| line.contains(word))
    };
    insta::assert_snapshot!(expansion.lines().filter(declares).collect::<Vec<_>>().join("\n"));
}

#[test]
fn boxed() {
    let tree = tokens("selector<sequence<cond(is_near), task(Attack)>, retry<3, subtree(Patrol)>>");
    let expansion = expand(&tree, Backend::Boxed);
    insta::assert_snapshot!(formatted(quote!(fn guard() #expansion)));
}
