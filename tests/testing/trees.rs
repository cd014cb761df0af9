//! Trees that a seeded generator wrote. The exact ones have no `from` and no `custom`.
#![allow(deprecated)] // The warnings about trees that make no sense.

use bt_runtime::bt;

use crate::world::*;

bt!(
    #[derive(Clone)]
    type Part: Tree<World> = resume_sequence<x: act(work), uninterruptible<y: task(Job)>, z: act(work)>;
);

bt!(
    #[derive(Clone)]
    type Exact0: Tree<World> = b: timeout<0s, c: memory_utility<score<1.0, d: random<weight<1, e: task(Job)>, weight<1, f: act(work)>>>, score<0.5, g: utility<score<0.5, h: task(Job)>, score<1.0, i: parallel<2, j: cond(ask), k: running>>>>, score<0.5, l: parallel<m: running, n: repeat<0, o: task(Job)>>>>>;
);

bt!(
    #[derive(Clone)]
    type Exact1: Tree<World> = b: fresh<c: memory_sequence<d: retry<2, e: subtree(Part)>, f: task(Job), g: resume_sequence<h: task(Job), i: wait<2s>, j: task(Job)>>>;
);

bt!(
    #[derive(Clone)]
    type Exact2: Tree<World> = b: cooldown<between<0s, 1s>, c: memory_if_else<d: cond(ask), e: sequence<f: task(Job), g: wait<1s>>, h: random_selector<weight<2, i: failure>, weight<0, j: repeat<k: memory_selector<l: cond(ask), m: cond(ask)>>>>>>;
);

bt!(
    #[derive(Clone)]
    type Exact3: Tree<World> = b: retry<c: with<v: u32, 1, d: race<e: task(Job), f: interruptible<g: force_failure<h: uninterruptible<i: task(Job)>>>, j: resume_repeat<1, k: utility_selector<score<0.5, l: wait<1s>>, score<1.0, m: act(work)>>>>>>;
);

bt!(
    #[derive(Clone)]
    type Exact4: Tree<World> = b: selector<c: uninterruptible<d: wait<1s>>, e: finally<f: limit<{ TWICE }, g: task(Job)>, act(tidy)>, h: if_else<i: cond(ask), j: wait<1s>, k: once<l: cond(ask)>>>;
);

bt!(
    #[derive(Clone)]
    type Exact5: Tree<World> = b: random_sequence<weight<1, c: invert<d: force_success<e: if_else<f: cond(ask), g: act(work), h: memory_utility<score<1.0, i: cond(ask)>, score<0.5, j: task(Job)>>>>>>, weight<1, k: memory_selector<l: race<m: task(Job), n: task(Job)>, o: task(Job)>>>;
);

bt!(
    #[derive(Clone)]
    type Exact6: Tree<World> = b: once<c: memory_sequence<d: selector<e: task(Job), f: wait<0s>>, g: uninterruptible<h: sequence<i: running, j: task(Job), k: failure>>>>;
);

bt!(
    #[derive(Clone)]
    type Exact7: Tree<World> = b: force_success<c: retry<3, d: random_sequence<weight<2, e: fresh<f: parallel<g: utility<score<1.0, h: task(Job)>, score<0.5, i: running>>, j: memory_if_else<k: cond(ask), l: uninterruptible<m: task(Job)>, n: wait<between<1s, 2s>>>>>>, weight<1, o: repeat<2, p: task(Job)>>>>>;
);

bt!(
    #[derive(Clone)]
    type Exact8: Tree<World> = b: force_failure<c: resume_sequence<d: utility_selector<score<0.5, e: success>, score<0.5, f: task(Job)>>, g: subtree(Part)>>;
);

bt!(
    #[derive(Clone)]
    type Exact9: Tree<World> = b: random_selector<weight<1, c: timeout<between<0s, 1s>, d: repeat<e: random<weight<2, f: wait<2s>>, weight<1, g: limit<3, h: task(Job)>>, weight<2, i: failure>>>>>, weight<0, j: resume_repeat<1, k: with<v: u32, 1, l: cooldown<{ PAUSE }, m: act(work)>>>>>;
);

bt!(
    #[derive(Clone)]
    type Exact10: Tree<World> = b: invert<c: retry<d: parallel<1, e: act(work), f: interruptible<g: finally<h: task(Job), act(tidy)>>, i: wait<1s>>>>;
);

bt!(
    #[derive(Clone)]
    type Exact11: Tree<World> = b: race<c: repeat<0, d: memory_utility<score<1.0, e: running>, score<0.5, f: cond(ask)>, score<0.5, g: act(work)>>>, h: random_selector<weight<1, i: task(Job)>, weight<0, j: finally<k: act(work), act(tidy)>>>, l: force_failure<m: parallel<2, n: task(Job), o: running, p: task(Job)>>>;
);

bt!(
    #[derive(Clone)]
    type Exact12: Tree<World> = b: utility<score<1.0, c: parallel<d: repeat<e: act(work)>, f: wait<between<1s, 2s>>, g: success>>, score<0.5, h: random<weight<1, i: cond(ask)>, weight<0, j: wait<between<1s, 2s>>>>>>;
);

bt!(
    #[derive(Clone)]
    type Exact13: Tree<World> = b: subtree(Part);
);

bt!(
    #[derive(Clone)]
    type Exact14: Tree<World> = b: if_else<c: cond(ask), d: random_sequence<weight<0, e: utility_selector<score<1.0, f: success>, score<0.5, g: force_success<h: success>>>>, weight<0, i: selector<j: task(Job), k: wait<between<1s, 2s>>>>>, l: uninterruptible<m: uninterruptible<n: memory_if_else<o: cond(ask), p: act(work), q: memory_selector<r: task(Job), s: act(work)>>>>>;
);

bt!(
    #[derive(Clone)]
    type Exact15: Tree<World> = b: resume_repeat<0, c: invert<d: limit<2, e: cooldown<between<1s, 2s>, f: memory_sequence<g: retry<3, h: sequence<i: interruptible<j: task(Job)>, k: wait<2s>, l: wait<1s>>>, m: once<n: with<v: u32, 1, o: task(Job)>>>>>>>;
);

pub fn exact_trees() -> Vec<Box<dyn AnyTree>> {
    vec![Box::new(Exact0::new()), Box::new(Exact1::new()), Box::new(Exact2::new()), Box::new(Exact3::new()), Box::new(Exact4::new()), Box::new(Exact5::new()), Box::new(Exact6::new()), Box::new(Exact7::new()), Box::new(Exact8::new()), Box::new(Exact9::new()), Box::new(Exact10::new()), Box::new(Exact11::new()), Box::new(Exact12::new()), Box::new(Exact13::new()), Box::new(Exact14::new()), Box::new(Exact15::new())]
}

bt!(
    #[derive(Clone)]
    type Open0: Tree<World> = b: retry<c: for_each<v: u32, from(item), d: invert<e: limit<2, f: custom<Whim, g: memory_switch<from(count), case<0, h: failure>, case<_, i: task(Job)>>, j: memory_switch<from(count), case<0, k: failure>, case<_, l: task(Job)>>>>>>>;
);

bt!(
    #[derive(Clone)]
    type Open1: Tree<World> = b: subtree(Part);
);

bt!(
    #[derive(Clone)]
    type Open2: Tree<World> = b: retry<from(count), c: utility_selector<score<0.5, d: repeat<{ TWICE }, e: memory_if_else<f: cond(ask), g: switch<from(count), case<0, h: task(Job)>, case<_, i: wait<1s>>>, j: random_sequence<weight<from(weight), k: cond(ask)>, weight<from(weight), l: act(work)>>>>>, score<0.5, m: if_else<n: cond(ask), o: task(Job), p: act(work)>>>>;
);

bt!(
    #[derive(Clone)]
    type Open3: Tree<World> = b: utility_selector<score<from(score), c: random_selector<weight<from(weight), d: once<e: timeout<from(duration), f: resume_for_each<v: u32, from(item), g: task(Job)>>>>, weight<1, h: task(Job)>>>, score<from(score), i: parallel<2, j: success, k: limit<from(count), l: task(Job)>>>>;
);

bt!(
    #[derive(Clone)]
    type Open4: Tree<World> = b: with_latest<v: u32, from(find), c: utility_selector<score<from(score), d: selector<e: with_some<v: u32, from(find), f: task(Job)>, g: with<v: u32, 1, h: failure>>>, score<from(score), i: uninterruptible<j: interruptible<k: memory_selector<l: finally<m: task(Job), act(tidy)>, n: cond(ask)>>>>>>;
);

bt!(
    #[derive(Clone)]
    type Open5: Tree<World> = b: resume_sequence<c: cooldown<from(duration), d: with_latest<v: u32, from(find), e: utility<score<from(score), f: cond(ask)>, score<0.5, g: parallel<h: act(work), i: act(work)>>, score<from(score), j: sequence<k: limit<from(count), l: cond(ask)>, m: wait<from(duration)>>>>>>, n: memory_utility<score<from(score), o: act(work)>, score<from(score), p: task(Job)>>>;
);

bt!(
    #[derive(Clone)]
    type Open6: Tree<World> = b: memory_sequence<c: uninterruptible<d: force_success<e: force_failure<f: success>>>, g: fresh<h: task(Job)>, i: random<weight<from(weight), j: task(Job)>, weight<from(weight), k: task(Job)>>>;
);

bt!(
    #[derive(Clone)]
    type Open7: Tree<World> = b: with_some<v: u32, from(find), c: resume_for_each<v: u32, from(item), d: for_each<v: u32, from(item), e: repeat<f: race<g: switch<from(count), case<0, h: act(work)>, case<_, i: wait<{ PAUSE }>>>, j: custom<Whim, k: resume_repeat<from(count), l: act(work)>, m: custom<Whim, n: task(Job), o: act(work)>>>>>>>;
);

bt!(
    #[derive(Clone)]
    type Open8: Tree<World> = b: with_latest<v: u32, from(find), c: race<d: uninterruptible<e: for_each<v: u32, from(item), f: task(Job)>>, g: limit<3, h: for_each<v: u32, from(item), i: switch<from(count), case<0, j: cond(ask)>, case<_, k: act(work)>>>>, l: force_failure<m: repeat<0, n: resume_sequence<o: task(Job), p: act(work), q: running>>>>>;
);

bt!(
    #[derive(Clone)]
    type Open9: Tree<World> = b: subtree(Part);
);

bt!(
    #[derive(Clone)]
    type Open10: Tree<World> = b: fresh<c: limit<1, d: memory_if_else<e: cond(ask), f: with<v: u32, from(count), g: custom<Whim, h: timeout<from(duration), i: wait<{ PAUSE }>>, j: act(work)>>, k: parallel<l: retry<m: task(Job)>, n: with_latest<v: u32, from(find), o: uninterruptible<p: act(work)>>>>>>;
);

bt!(
    #[derive(Clone)]
    type Open11: Tree<World> = b: cooldown<from(duration), c: repeat<d: with_some<v: u32, from(find), e: random<weight<from(weight), f: random_selector<weight<from(weight), g: success>, weight<0, h: act(work)>, weight<from(weight), i: task(Job)>>>, weight<1, j: utility_selector<score<from(score), k: memory_utility<score<from(score), l: act(work)>, score<0.5, m: task(Job)>>>, score<0.5, n: memory_sequence<o: task(Job), p: wait<from(duration)>, q: cond(ask)>>>>>>>>;
);

bt!(
    #[derive(Clone)]
    type Open12: Tree<World> = b: limit<from(count), c: utility_selector<score<0.5, d: force_success<e: with_some<v: u32, from(find), f: switch<from(count), case<0, g: task(Job)>, case<_, h: act(work)>>>>>, score<1.0, i: resume_repeat<from(count), j: resume_for_each<v: u32, from(item), k: resume_for_each<v: u32, from(item), l: sequence<m: cond(ask), n: invert<o: act(work)>>>>>>>>;
);

bt!(
    #[derive(Clone)]
    type Open13: Tree<World> = b: parallel<1, c: utility_selector<score<from(score), d: act(work)>, score<from(score), e: task(Job)>>, f: once<g: selector<h: task(Job), i: cond(ask), j: act(work)>>>;
);

bt!(
    #[derive(Clone)]
    type Open14: Tree<World> = b: memory_selector<c: finally<d: interruptible<e: cond(ask)>, act(tidy)>, f: memory_switch<from(count), case<0, g: wait<between<1s, 2s>>>, case<_, h: task(Job)>>, i: memory_switch<from(count), case<0, j: task(Job)>, case<_, k: retry<from(count), l: failure>>>>;
);

bt!(
    #[derive(Clone)]
    type Open15: Tree<World> = b: utility<score<0.5, c: random_sequence<weight<from(weight), d: task(Job)>, weight<from(weight), e: if_else<f: cond(ask), g: running, h: random_selector<weight<from(weight), i: failure>, weight<from(weight), j: cond(ask)>, weight<from(weight), k: task(Job)>>>>>>, score<1.0, l: utility_selector<score<0.5, m: with_latest<v: u32, from(find), n: force_success<o: running>>>, score<from(score), p: invert<q: uninterruptible<r: wait<1s>>>>>>>;
);

pub fn open_trees() -> Vec<Box<dyn AnyTree>> {
    vec![Box::new(Open0::new()), Box::new(Open1::new()), Box::new(Open2::new()), Box::new(Open3::new()), Box::new(Open4::new()), Box::new(Open5::new()), Box::new(Open6::new()), Box::new(Open7::new()), Box::new(Open8::new()), Box::new(Open9::new()), Box::new(Open10::new()), Box::new(Open11::new()), Box::new(Open12::new()), Box::new(Open13::new()), Box::new(Open14::new()), Box::new(Open15::new())]
}

