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
    type Exact0: Tree<World> = b: sequence<c: random<weight<0, d: cond(ask)>, weight<0, e: repeat<f: finally<g: selector<h: act(work), i: limit<{ TWICE }, j: cond(ask)>>, act(tidy)>>>>, k: timeout<{ PAUSE }, l: cond(ask)>>;
);

bt!(
    #[derive(Clone)]
    type Exact1: Tree<World> = b: if_else<c: cond(ask), d: uninterruptible<e: memory_if_else<f: cond(ask), g: force_failure<h: act(work)>, i: act(work)>>, j: interruptible<k: memory_selector<l: act(work), m: wait<2s>>>>;
);

bt!(
    #[derive(Clone)]
    type Exact2: Tree<World> = b: fresh<c: retry<3, d: repeat<2, e: parallel<2, f: running, g: invert<h: utility<score<0.5, i: failure>, score<0.5, j: success>>>>>>>;
);

bt!(
    #[derive(Clone)]
    type Exact3: Tree<World> = b: parallel<c: with<v: u32, 1, d: random_sequence<weight<2, e: task(Job)>, weight<1, f: act(work)>>>, g: random_selector<weight<1, h: act(work)>, weight<2, i: cond(ask)>, weight<1, j: task(Job)>>>;
);

bt!(
    #[derive(Clone)]
    type Exact4: Tree<World> = b: race<c: utility_selector<score<0.5, d: cond(ask)>, score<0.5, e: task(Job)>, score<1.0, f: act(work)>>, g: once<h: cooldown<1s, i: cond(ask)>>>;
);

bt!(
    #[derive(Clone)]
    type Exact5: Tree<World> = b: resume_repeat<3, c: retry<d: memory_sequence<e: force_success<f: resume_sequence<g: wait<1s>, h: memory_utility<score<0.5, i: task(Job)>, score<0.5, j: cond(ask)>>, k: success>>, l: uninterruptible<m: subtree(Part)>>>>;
);

bt!(
    #[derive(Clone)]
    type Exact6: Tree<World> = b: sequence<c: force_failure<d: resume_sequence<e: memory_if_else<f: cond(ask), g: cond(ask), h: running>, i: act(work)>>, j: utility<score<0.5, k: task(Job)>, score<1.0, l: act(work)>>>;
);

bt!(
    #[derive(Clone)]
    type Exact7: Tree<World> = b: random_sequence<weight<1, c: selector<d: task(Job), e: act(work), f: cond(ask)>>, weight<1, g: race<h: wait<1s>, i: failure, j: cond(ask)>>, weight<0, k: with<v: u32, 1, l: random_selector<weight<1, m: task(Job)>, weight<2, n: wait<2s>>, weight<0, o: act(work)>>>>>;
);

bt!(
    #[derive(Clone)]
    type Exact8: Tree<World> = b: memory_utility<score<0.5, c: invert<d: fresh<e: uninterruptible<f: cooldown<between<0s, 1s>, g: running>>>>>, score<0.5, h: finally<i: repeat<2, j: uninterruptible<k: timeout<between<1s, 2s>, l: task(Job)>>>, act(tidy)>>>;
);

bt!(
    #[derive(Clone)]
    type Exact9: Tree<World> = b: random<weight<1, c: retry<1, d: memory_selector<e: cond(ask), f: cond(ask), g: act(work)>>>, weight<1, h: subtree(Part)>, weight<2, i: repeat<j: task(Job)>>>;
);

bt!(
    #[derive(Clone)]
    type Exact10: Tree<World> = b: retry<c: memory_sequence<d: parallel<1, e: task(Job), f: wait<1s>>, g: utility_selector<score<0.5, h: resume_repeat<1, i: if_else<j: cond(ask), k: task(Job), l: cond(ask)>>>, score<0.5, m: limit<1, n: cond(ask)>>>>>;
);

bt!(
    #[derive(Clone)]
    type Exact11: Tree<World> = b: interruptible<c: parallel<d: force_success<e: once<f: task(Job)>>, g: act(work), h: interruptible<i: wait<between<0s, 1s>>>>>;
);

bt!(
    #[derive(Clone)]
    type Exact12: Tree<World> = b: cooldown<between<1s, 2s>, c: uninterruptible<d: limit<2, e: invert<f: resume_sequence<g: timeout<0s, h: repeat<i: force_failure<j: parallel<k: act(work), l: finally<m: task(Job), act(tidy)>>>>>, n: uninterruptible<o: task(Job)>>>>>>;
);

bt!(
    #[derive(Clone)]
    type Exact13: Tree<World> = b: selector<c: if_else<d: cond(ask), e: task(Job), f: wait<between<1s, 2s>>>, g: sequence<h: act(work), i: success>, j: utility_selector<score<0.5, k: random<weight<1, l: wait<between<0s, 1s>>>, weight<0, m: task(Job)>>>, score<1.0, n: wait<0s>>, score<0.5, o: task(Job)>>>;
);

bt!(
    #[derive(Clone)]
    type Exact14: Tree<World> = b: retry<{ TWICE }, c: fresh<d: memory_utility<score<0.5, e: random_sequence<weight<1, f: task(Job)>, weight<1, g: act(work)>>>, score<1.0, h: resume_repeat<3, i: cond(ask)>>, score<0.5, j: random_selector<weight<1, k: failure>, weight<1, l: wait<1s>>, weight<0, m: memory_sequence<n: task(Job), o: cond(ask)>>>>>>>;
);

bt!(
    #[derive(Clone)]
    type Exact15: Tree<World> = b: force_success<c: race<d: subtree(Part), e: with<v: u32, 1, f: retry<g: parallel<2, h: task(Job), i: task(Job), j: task(Job)>>>, k: once<l: memory_selector<m: cond(ask), n: task(Job), o: act(work)>>>>;
);

pub fn exact_trees() -> Vec<Box<dyn AnyTree>> {
    vec![Box::new(Exact0::new()), Box::new(Exact1::new()), Box::new(Exact2::new()), Box::new(Exact3::new()), Box::new(Exact4::new()), Box::new(Exact5::new()), Box::new(Exact6::new()), Box::new(Exact7::new()), Box::new(Exact8::new()), Box::new(Exact9::new()), Box::new(Exact10::new()), Box::new(Exact11::new()), Box::new(Exact12::new()), Box::new(Exact13::new()), Box::new(Exact14::new()), Box::new(Exact15::new())]
}

bt!(
    #[derive(Clone)]
    type Open0: Tree<World> = b: invert<c: memory_selector<d: for_each<v: u32, from(item), e: with_some<v: u32, from(find), f: cooldown<from(duration), g: random<weight<1, h: cond(ask)>, weight<from(weight), i: wait<2s>>>>>>, j: repeat<from(count), k: with_latest<v: u32, from(find), l: sequence<m: wait<from(duration)>, n: task(Job)>>>, o: resume_sequence<p: task(Job), q: task(Job)>>>;
);

bt!(
    #[derive(Clone)]
    type Open1: Tree<World> = b: parallel<c: parallel<1, d: race<e: failure, f: failure>, g: custom<Whim, h: wait<between<0s, 1s>>, i: act(work)>>, j: finally<k: retry<2, l: act(work)>, act(tidy)>>;
);

bt!(
    #[derive(Clone)]
    type Open2: Tree<World> = b: utility_selector<score<from(score), c: uninterruptible<d: memory_switch<from(count), case<0, e: memory_switch<from(count), case<0, f: task(Job)>, case<_, g: act(work)>>>, case<_, h: task(Job)>>>>, score<from(score), i: random_sequence<weight<from(weight), j: wait<from(duration)>>, weight<2, k: cond(ask)>, weight<1, l: task(Job)>>>>;
);

bt!(
    #[derive(Clone)]
    type Open3: Tree<World> = b: resume_repeat<from(count), c: for_each<v: u32, from(item), d: retry<e: if_else<f: cond(ask), g: timeout<1s, h: subtree(Part)>, i: task(Job)>>>>;
);

bt!(
    #[derive(Clone)]
    type Open4: Tree<World> = b: utility<score<0.5, c: custom<Whim, d: limit<2, e: task(Job)>, f: once<g: wait<{ PAUSE }>>>>, score<0.5, h: resume_for_each<v: u32, from(item), i: force_success<j: resume_for_each<v: u32, from(item), k: with_latest<v: u32, from(find), l: interruptible<m: repeat<n: limit<{ 0 }, o: task(Job)>>>>>>>>>;
);

bt!(
    #[derive(Clone)]
    type Open5: Tree<World> = b: utility_selector<score<from(score), c: with<v: u32, 1, d: memory_if_else<e: cond(ask), f: memory_utility<score<0.5, g: cond(ask)>, score<from(score), h: act(work)>, score<from(score), i: cond(ask)>>, j: task(Job)>>>, score<0.5, k: selector<l: switch<from(count), case<0, m: task(Job)>, case<_, n: task(Job)>>, o: act(work)>>>;
);

bt!(
    #[derive(Clone)]
    type Open6: Tree<World> = b: force_failure<c: with_some<v: u32, from(find), d: utility_selector<score<from(score), e: uninterruptible<f: task(Job)>>, score<0.5, g: limit<3, h: random_selector<weight<from(weight), i: task(Job)>, weight<from(weight), j: act(work)>>>>, score<from(score), k: memory_sequence<l: cond(ask), m: cond(ask)>>>>>;
);

bt!(
    #[derive(Clone)]
    type Open7: Tree<World> = b: switch<from(count), case<0, c: fresh<d: limit<2, e: with_latest<v: u32, from(find), f: utility_selector<score<from(score), g: wait<0s>>, score<1.0, h: success>>>>>>, case<_, i: memory_utility<score<0.5, j: limit<from(count), k: success>>, score<from(score), l: retry<from(count), m: running>>>>>;
);

bt!(
    #[derive(Clone)]
    type Open8: Tree<World> = b: custom<Whim, c: cooldown<2s, d: success>, e: resume_for_each<v: u32, from(item), f: act(work)>>;
);

bt!(
    #[derive(Clone)]
    type Open9: Tree<World> = b: interruptible<c: repeat<2, d: utility_selector<score<0.5, e: failure>, score<from(score), f: resume_for_each<v: u32, from(item), g: parallel<h: cond(ask), i: cond(ask)>>>, score<from(score), j: random<weight<from(weight), k: act(work)>, weight<1, l: failure>, weight<1, m: cond(ask)>>>>>>;
);

bt!(
    #[derive(Clone)]
    type Open10: Tree<World> = b: random_selector<weight<from(weight), c: for_each<v: u32, from(item), d: retry<e: cond(ask)>>>, weight<2, f: memory_switch<from(count), case<0, g: if_else<h: cond(ask), i: success, j: task(Job)>>, case<_, k: selector<l: wait<from(duration)>, m: utility<score<from(score), n: task(Job)>, score<from(score), o: act(work)>>>>>>>;
);

bt!(
    #[derive(Clone)]
    type Open11: Tree<World> = b: with_latest<v: u32, from(find), c: with_some<v: u32, from(find), d: parallel<1, e: switch<from(count), case<0, f: invert<g: failure>>, case<_, h: success>>, i: custom<Whim, j: uninterruptible<k: act(work)>, l: sequence<m: wait<from(duration)>, n: task(Job), o: task(Job)>>>>>;
);

bt!(
    #[derive(Clone)]
    type Open12: Tree<World> = b: memory_if_else<c: cond(ask), d: resume_sequence<e: act(work), f: task(Job)>, g: subtree(Part)>;
);

bt!(
    #[derive(Clone)]
    type Open13: Tree<World> = b: switch<from(count), case<0, c: limit<from(count), d: resume_repeat<2, e: memory_sequence<f: task(Job), g: task(Job), h: task(Job)>>>>, case<_, i: force_success<j: force_failure<k: memory_switch<from(count), case<0, l: repeat<m: timeout<2s, n: memory_selector<o: task(Job), p: cond(ask)>>>>, case<_, q: cond(ask)>>>>>>;
);

bt!(
    #[derive(Clone)]
    type Open14: Tree<World> = b: uninterruptible<c: utility_selector<score<0.5, d: race<e: act(work), f: cond(ask), g: failure>>, score<0.5, h: once<i: fresh<j: task(Job)>>>, score<from(score), k: for_each<v: u32, from(item), l: success>>>>;
);

bt!(
    #[derive(Clone)]
    type Open15: Tree<World> = b: with_some<v: u32, from(find), c: with<v: u32, 1, d: finally<e: random_sequence<weight<from(weight), f: task(Job)>, weight<0, g: race<h: act(work), i: task(Job), j: cond(ask)>>, weight<from(weight), k: parallel<1, l: utility<score<0.5, m: act(work)>, score<0.5, n: cond(ask)>>, o: wait<from(duration)>>>>, act(tidy)>>>;
);

pub fn open_trees() -> Vec<Box<dyn AnyTree>> {
    vec![Box::new(Open0::new()), Box::new(Open1::new()), Box::new(Open2::new()), Box::new(Open3::new()), Box::new(Open4::new()), Box::new(Open5::new()), Box::new(Open6::new()), Box::new(Open7::new()), Box::new(Open8::new()), Box::new(Open9::new()), Box::new(Open10::new()), Box::new(Open11::new()), Box::new(Open12::new()), Box::new(Open13::new()), Box::new(Open14::new()), Box::new(Open15::new())]
}

