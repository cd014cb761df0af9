//! Which variables make a `resume_sequence` forget its position when they end.

use bt_runtime::dynamic::{self, DynTree, Node, Variable};
use bt_runtime::{bt, bt_dyn};
use serde::{Deserialize, Serialize};

use crate::forms::{Form, expect};
use crate::world::{SEVEN, World, alarm, bump, load, load_all, seven, step};

const START: &str = "? buy = running";
const KEPT: [&str; 3] = [START, "? = Success", "? = running"];
const FORGOTTEN: [&str; 3] = [START, "? = Success", START];

macro_rules! errand_in {
    ([$($before:tt)*] [$($after:tt)*]) => {
        forms!(
            [selector<cond(alarm), $($before)*]
            [resume_sequence<act(step, "buy"), running>]
            [$($after)* >]
        )
    };
}

#[test]
fn a_literal_a_constant_and_a_default_will_be_the_same_next_time() {
    let forms = errand_in!([with<_a: u32, 7, with<_b: u32, { SEVEN }, with<_c: u32,] [>>>]);
    expect(&forms, ".!.", &KEPT);
}

#[test]
fn a_variable_that_is_read_or_changed_may_not() {
    let read = errand_in!([with<_a: u32, from(seven), with<_b: u32,] [>>]);
    expect(&read, ".!.", &FORGOTTEN);
    let changed = errand_in!([with<a: u32, 7, sequence<act(bump, &mut a),] [>>]);
    expect(&changed, ".!.", &FORGOTTEN);
}

#[test]
fn a_literal_that_is_passed_to_a_subtree_will_unless_that_takes_it_as_mutable() {
    macro_rules! passed {
        ($($parameter:tt)*) => {{
            bt!(
                #[derive(Serialize, Deserialize)]
                type Errand: Tree<World, _shop = $($parameter)*> =
                    resume_sequence<act(step, "buy"), running>;
                #[derive(Serialize, Deserialize)]
                type SameCall: Tree<World> = selector<cond(alarm), subtree(Errand, 7)>;
            );
            bt!(
                #[derive(Serialize, Deserialize)]
                type OtherCall: Tree<World> = selector<cond(alarm), subtree(Errand, 7)>;
            );
            let loaded = load_all(stringify!(
                type Errand: Tree<World, _shop = $($parameter)*> =
                    resume_sequence<act(step, "buy"), running>;
                type Main: Tree<World> = selector<cond(alarm), subtree(Errand, 7)>;
            ));
            let inline = || bt!(for World: selector<cond(alarm), subtree(Errand, 7)>);
            let boxed = || bt_dyn!(for World: selector<cond(alarm), subtree(Errand, 7)>);
            [
                Form::named::<SameCall>("subtree of the same call"),
                Form::named::<OtherCall>("subtree of another call"),
                Form::unsaved("inline", inline),
                Form::unsaved("subtree of a boxed tree", boxed),
                Form::loaded("loaded", loaded),
            ]
        }};
    }
    expect(&passed!(&u32), ".!.", &KEPT);
    expect(&passed!(&mut u32), ".!.", &FORGOTTEN);
}

#[test]
fn the_builders_tell_the_same() {
    use dynamic::{act_with, from, sequence, with, with_default};
    type Branch = Node<'static, World>;

    fn bumping(number: &Variable<u32>, rest: Branch) -> Branch {
        sequence([act_with(bump, number.mutable()), rest])
    }

    fn built(around: fn(&Variable<u32>, Branch) -> Branch) -> [Form; 1] {
        [Form::unsaved("built", move || {
            let buy = dynamic::act(|world: &mut World| step(world, "buy"));
            let errand = dynamic::resume_sequence([buy, dynamic::running()]);
            let errand = around(&Variable::new("number"), errand);
            DynTree::new(dynamic::selector([dynamic::cond(alarm), errand])).unwrap()
        })]
    }

    expect(&built(|it, errand| with(it, 7, errand)), ".!.", &KEPT);
    expect(&built(with_default), ".!.", &KEPT);
    let read = built(|it, errand| with(it, from(seven), errand));
    expect(&read, ".!.", &FORGOTTEN);
    let changed = built(|it, errand| with_default(it, bumping(it, errand)));
    expect(&changed, ".!.", &FORGOTTEN);
    let hidden = built(|it, errand| {
        let other = with_default(it, bumping(it, dynamic::success()));
        with_default(it, sequence([other, errand]))
    });
    expect(&hidden, ".!.", &KEPT);
}
