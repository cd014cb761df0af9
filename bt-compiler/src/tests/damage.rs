//! The macro never panics, hangs or overflows the stack, whatever it is given.

use fastrand::Rng;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

use super::{expand, tokens};
use crate::expand::Backend;

const TREE: &str = "selector<
    a: sequence<cond(near), task(Chase<u8>, |c| Chase(c.x)), act<{ |c| c.go() }>>,
    memory_sequence<wait<1.5s>, retry<3, subtree(Sub)>, repeat<from(n), once<success>>>,
    parallel<{ K }, race<running, invert<failure>>, custom<Mine, timeout<2ms, act(step<3>)>>>,
    if_else<cond(f), cooldown<{ D }, force_success<act(g)>>, force_failure<act(h)>>,
    switch<from(m), case<Some(x) if x < 3, success>, case<_, memory_selector<act(i), act(j)>>>,
    utility<score<-0.5, act(k)>, score<from(s), random<weight<2, act(l)>, act(m)>>>,
    for_each<i: u8, from(n, 1), with<v = Vec<u8>, finally<task(Go, &i, &mut v), act(|c, i| c.f(i), &i)>>>,
    with_some<d: D, from<o, \"x\">, limit<2, fresh<wait<between<&d, 1s>>>>>,
    random_selector<subtree<Sub, { K }, from(p)>, custom<control(Mine, q, -1), uninterruptible<act(r)>>>,
>";

const HEADERS: [&str; 3] = [
    "",
    "#[allow(deprecated)] for World:",
    "#[cfg_attr(a, derive(Clone, Serialize, Deserialize))] pub(crate) type T<'a, M: Fn() -> u8, const N: u32 = 1>:
        Tree<Frame<'_, &impl Motor>, _a = &str, _b: &mut [M]> where M: Copy =",
];

const STRAYS: &str = "< > , ; : :: = # | - -> => _ type pub where for if r#type 0 1 -1 0x1f 1e9 1e99s 0.0ms
    99999999999999999999999999999999999999999min 1.0e-3s 'a 'x' \"text\" b\"b\" () [] {} {0} (,) 한글 case from task & mut const";

fn mutate(stream: TokenStream, pool: &[TokenTree], rng: &mut Rng) -> TokenStream {
    let mut tokens: Vec<_> = stream.into_iter().collect();
    let (at, other) = (rng.usize(..=tokens.len()), rng.usize(..=tokens.len()));
    let stray = pool[rng.usize(..pool.len())].clone();
    match (rng.u8(..7), tokens.get(at)) {
        (0 | 1, Some(TokenTree::Group(group))) => {
            tokens[at] = Group::new(group.delimiter(), mutate(group.stream(), pool, rng)).into();
        }
        (0 | 2, Some(_)) => _ = tokens.remove(at),
        (1 | 3, Some(_)) => tokens[at] = stray,
        (4, _) => _ = tokens.drain(at.min(other)..at.max(other)),
        (5, Some(_)) => tokens[at] = Group::new(Delimiter::None, tokens[at].clone().into()).into(),
        _ => tokens.insert(at, stray),
    }
    tokens.into_iter().collect()
}

fn pool() -> Vec<TokenTree> {
    tokens(&format!("{TREE} {STRAYS} {STRAYS}")).into_iter().collect()
}

/// Something always comes out: a tree, or an error.
fn survives(input: &TokenStream) -> String {
    let [machine, boxed] = [Backend::Machine, Backend::Boxed].map(|backend| expand(input, backend));
    assert!(!machine.is_empty() && !boxed.is_empty(), "{input}");
    machine.to_string()
}

#[test]
fn damaged_trees() {
    let (pool, mut rng, mut reported) = (pool(), Rng::with_seed(1), 0);
    let wholes = HEADERS.map(|header| tokens(&format!("{header} {TREE}")));
    for whole in &wholes {
        assert!(!survives(whole).contains("compile_error"));
    }
    for whole in wholes.iter().cycle().take(240) {
        let damaged =
            (0..rng.u8(1..4)).fold(whole.clone(), |input, _| mutate(input, &pool, &mut rng));
        reported += usize::from(survives(&damaged).contains("compile_error"));
    }
    assert!(reported > 190, "only {reported} were reported");
}

#[test]
fn arbitrary_tokens() {
    let (pool, mut rng) = (pool(), Rng::with_seed(2));
    for header in HEADERS.map(tokens).iter().cycle().take(900) {
        let soup: Vec<_> = (0..rng.usize(..12)).map(|_| &pool[rng.usize(..pool.len())]).collect();
        survives(&quote!(#header #(#soup)*));
    }
}

#[test]
fn a_hundred_thousand_levels() {
    let nested = |open: &str, inside: &str, close: &str| {
        format!("{}{inside}{}", open.repeat(100_000), close.repeat(100_000))
    };
    let sources = [
        nested("invert<", "success", ">"),
        nested("sequence<", "", ""),
        nested("case<_, ", "success", ">"),
        nested("from<", "", ">"),
        format!("act(f, {})", nested("from(f, ", "1", ")")),
        format!("act<f, {}1{}>", "from<f, ".repeat(5000), ">".repeat(5000)),
        format!("with<a: {}, success>", nested("A<", "B", ">")),
        nested("invert(", "success", ")"),
        format!("cond({})", nested("(", "f", ")")),
        format!("task({})", nested("A<", "B", ">")),
        format!("type T: Tree<{}> = success;", nested("&", "u8", "")),
        format!("type T<M: {}>: Tree<()> = success;", nested("Fn() -> ", "u8", "")),
        format!("#[{}] type T: Tree<()> = success;", nested("cfg_attr(a, ", "b", ")")),
    ];
    for source in sources {
        let errors =
            expand(&tokens(&source), Backend::Machine).to_string().matches("compile_error").count();
        assert!((1..=2).contains(&errors), "{errors} errors for {}", &source[..30]);
    }
}

#[test]
fn trees_at_the_limits_are_accepted() {
    let deep = format!("{}success{}", "retry<2, ".repeat(127), ">".repeat(127));
    let arms = format!("{}success{}", "switch<from(f), case<_, ".repeat(127), ">>".repeat(127));
    let concurrent = format!("{}running{}", "race<".repeat(24), ">".repeat(24));
    let wide = format!("sequence<{}>", "cond(f),".repeat(4095));
    for source in [deep, arms, concurrent, wide] {
        assert!(!expand(&tokens(&source), Backend::Machine).to_string().contains("compile_error"));
    }
}
