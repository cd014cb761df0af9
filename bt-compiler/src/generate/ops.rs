//! Operations as statements.

use std::ops::Range;

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::number;
use super::site::{Needs, Site};
use crate::ir::{Content, Expr, FieldId, Halting, Op, PlaceId, Places, Staged};
use crate::tree::{Borrow, NodeId};

impl Site<'_> {
    /// The site then stands after them.
    pub fn ops(&mut self, ops: &[Op<'_>]) -> TokenStream {
        let statements = |op: &Op<'_>| {
            let before = self.clone();
            self.staged.apply(&self.machine.layout, op);
            before.op(op, &self.staged)
        };
        ops.iter().map(statements).collect()
    }

    fn op(&self, op: &Op<'_>, after: &Staged) -> TokenStream {
        let (machine, layout) = (self.machine, &self.machine.layout);
        match op {
            Op::Reach(node) => {
                let row = number(*node);
                quote!(__bt::Watch::reach(__watch, #row);)
            }
            Op::Report(node, status) => {
                let status = status.map_or(quote!(__bt::Running), super::status);
                let row = number(*node);
                quote!(__bt::Watch::result(__watch, #row, #status);)
            }
            Op::Show { node, pauses } => self.show(*node, *pauses),
            Op::Let(name, value) => {
                let (name, value) = (format_ident!("__{name}"), self.expr(value));
                quote!(let mut #name = #value;)
            }
            Op::Set { target, value } => self.set(target, &self.expr(value)),
            Op::Do(value) => {
                let value = self.expr(value);
                quote!(#value;)
            }
            Op::If(condition, ops) => {
                let (condition, ops) = (self.expr(condition), self.clone().ops(ops));
                quote!(if #condition { #ops })
            }
            Op::Begin(place, values) if after.0.last() == Some(place) => self.stage(*place, values),
            Op::Begin(place, values) | Op::Enter(place, values) => self.enter(*place, values),
            Op::Restage(place) => self.restage(*place),
            Op::Commit(_) => {
                let commit =
                    self.staged.is_committed_by(layout, op).then(|| self.commit_at_pause());
                quote!(#commit)
            }
            Op::TakeOver(place) if self.staged.is_committed_by(layout, op) => {
                let (commit, enter) = (self.commit_at_pause(), self.enter(*place, &[]));
                quote!(#commit #enter)
            }
            Op::TakeOver(place) => self.take_over(*place),
            Op::MakeWay(place) => {
                let own =
                    if self.staged.is_empty() { self.displace(*place) } else { self.commit() };
                let row = number(layout.places[*place].node);
                quote!(__bt::make_way(#row, __hook, __watch, __ctx); #own)
            }
            Op::Leave(place) => self.leave(*place),
            Op::LeaveAfter(place, ops) => self.leave_after(*place, ops),
            Op::Halt { places, except, scope, halting } => {
                let halt = self.halt(places, layout.numbers(places), *scope, *halting);
                // A halt takes for granted that no earlier place runs.
                let is_unordered = layout.regions[layout.region_of(places)].is_unordered;
                let runs = is_unordered.then(|| self.expr(&Expr::IsRunning(places.clone())));
                let halt = runs.map_or(halt.clone(), |runs| quote!(if #runs { #halt }));
                let is_spared = except.clone().map(|except| self.expr(&Expr::IsRunning(except)));
                is_spared.map_or(halt.clone(), |is_spared| quote!(if !#is_spared { #halt }))
            }
            Op::Open(place) => self.open(*place),
            Op::HaltInside(place) => self.halt_inside(*place),
            Op::ReadTimer(timers) => self.read_timer(timers),
            Op::ReadAgain => quote!(__bt::read_again();),
            Op::StartTask(place) => self.start_task(*place),
            Op::HaltTask(place) => self.halt_task(*place),
            Op::HaltControl(place, field) => {
                let memory = machine.member(Content::Lanes(*place));
                let control = self.control(&quote!(__memory.#memory), *field);
                quote!(__bt::halt_custom(&mut #control, __ctx);)
            }
            Op::Reset(content) => machine.reset(*content),
            Op::EndScope(content) => machine.end_scope(*content),
        }
    }

    fn show(&self, node: NodeId, pauses: bool) -> TokenStream {
        let variable = self.machine.tree[node].operands.variable.unwrap_or_default();
        let (row, shown) = (number(node), self.machine.leaves.shown(node));
        let variables = vec![Borrow { variable, is_mutable: false }];
        let tell = quote!(__bt::Watch::variable(__watch, #row, #shown, #pauses););
        let tell = self.with(&Needs { variables, ..Needs::default() }, tell);
        quote!(if __W::ACTIVE { #tell })
    }

    fn set(&self, target: &Expr<'_>, value: &TokenStream) -> TokenStream {
        if let Expr::Field(field) = target {
            let (needs, own) = self.field(*field);
            return self.with(&needs, quote!(#own = #value;));
        }
        let target = self.expr(target);
        quote!(#target = #value;)
    }

    fn read_timer(&self, timers: &[FieldId]) -> TokenStream {
        let (machine, layout) = (self.machine, &self.machine.layout);
        let region = layout.placements[layout.fields[timers[0]].node].region;
        let patterns = timers.iter().filter_map(|&timer| {
            let place = layout.fields[timer].place?;
            let inside =
                machine.binding(place, &[(Content::Field(timer), format_ident!("__timer"))]);
            Some(machine.any_place(&machine.region_name(region), layout.holders(place), &inside))
        });
        let now = self.expr(&Expr::Now);
        self.with_region(region, |state| {
            quote!(if let #(#patterns)|* = #state { __elapsed = __bt::Timer::elapsed(__timer, #now); })
        })
    }

    fn stage(&self, place: PlaceId, values: &[Expr<'_>]) -> TokenStream {
        let mut values = values.iter().map(|value| self.expr(value));
        let assign = |&content: &Content| {
            let value = values.next().unwrap_or(quote!(__bt::Idle::idle()));
            let name = self.staged_name(content);
            quote!(#name = #value;)
        };
        self.machine.layout.places[place].data.iter().map(assign).collect()
    }

    fn restage(&self, id: PlaceId) -> TokenStream {
        let data = self.machine.layout.places[id].data[0];
        let (name, held) = (self.staged_name(data), self.machine.local_name(data));
        let take = self.with(
            &Needs { place: Some(id), ..Needs::default() },
            quote!(__bt::Region::copy(#held)),
        );
        let leave = self.leave(id);
        quote!(#name = #take; #leave)
    }

    fn enter(&self, id: PlaceId, values: &[Expr<'_>]) -> TokenStream {
        let (machine, place) = (self.machine, &self.machine.layout.places[id]);
        let names: Vec<_> = (0..values.len()).map(|at| format_ident!("__value{at}")).collect();
        let values: Vec<_> = values.iter().map(|value| self.expr(value)).collect();
        let enter = |values: &[TokenStream]| {
            let own = machine.new_members(id, values);
            self.with_region(place.region, |state| machine.enter(state, id, &own))
        };
        if place.scope.is_none() && place.region == self.base {
            return enter(&values);
        }
        // A value may borrow from the state around its place, so the values come first.
        let enter = enter(&names.iter().map(ToTokens::to_token_stream).collect::<Vec<_>>());
        let statements = quote!(#(let #names = #values;)* #enter);
        let is_small = |&data: &Content| data.field().is_some() && !machine.layout.is_users(data);
        if place.data.iter().all(is_small) {
            return statements;
        }
        quote!(__bt::in_own_frame(|| { #statements __bt::Running });)
    }

    /// An observer hears the staged nodes answer first, since those that displace come first.
    fn commit_at_pause(&self) -> TokenStream {
        let places = self.staged.0.iter().rev().map(|&place| &self.machine.layout.places[place]);
        let reports: Vec<_> = places.filter_map(|place| place.report.clone()).collect();
        let (reports, commit) = (self.clone().ops(&reports), self.commit());
        quote!(#reports #commit)
    }

    fn commit(&self) -> TokenStream {
        let (machine, outermost) = (self.machine, self.staged.0[0]);
        let enter = |state: &_, id: PlaceId| {
            let data = machine.layout.places[id].data.iter();
            let values: Vec<_> = data.map(|&it| self.staged_name(it).into_token_stream()).collect();
            machine.enter(state, id, &machine.new_members(id, &values))
        };
        let enter = self.with_region(machine.layout.places[outermost].region, |state| {
            self.staged.0.iter().map(|&place| enter(state, place)).collect()
        });
        let moved: Vec<_> = self.groups().collect();
        let count = moved.iter().position(|it| self.staged.0.contains(it)).map_or(0, |at| at + 1);
        let open = Site { staged: Staged::default(), ..self.clone() }.open_all(&moved[..count]);
        let displace = self.displace(outermost);
        quote!(#displace #enter #open)
    }

    /// Halts the other place of its scope that runs, if there is one.
    fn displace(&self, id: PlaceId) -> TokenStream {
        let (layout, place) = (&self.machine.layout, &self.machine.layout.places[id]);
        self.halt(&Places::One(id), layout.rivals_of(id), place.scope, place.rivals)
    }

    fn take_over(&self, id: PlaceId) -> TokenStream {
        let place = &self.machine.layout.places[id];
        let (displace, enter) = (self.displace(id), self.enter(id, &[]));
        // The lanes of a staged group are idle.
        if displace.is_empty() || !self.staged.is_empty() {
            return enter;
        }
        let runs = self.expr(&Expr::IsRunning(Places::One(id)));
        if place.is_plain() && place.rivals < Halting::Hooks {
            // The store costs less than the test.
            quote!(if !#runs { #displace } #enter)
        } else {
            quote!(if !#runs { #displace #enter })
        }
    }

    /// Halts the places with these `numbers` in the region of `beside`.
    fn halt(
        &self,
        beside: &Places,
        numbers: Range<usize>,
        scope: Option<PlaceId>,
        halting: Halting,
    ) -> TokenStream {
        if halting == Halting::Nothing || numbers.is_empty() {
            return TokenStream::new();
        }
        let layout = &self.machine.layout;
        let [first, last, kept] =
            [numbers.start, numbers.end - 1, layout.number_of(scope)].map(number);
        let staged = self.staged.0.iter().flat_map(|&place| &layout.places[place].data);
        let fields = staged.filter(|data| data.field().is_some()).map(|&it| self.staged_name(it));
        let spill = quote!(#(__bt::spill(&mut #fields);)*);
        let halt = self.with_region(layout.region_of(beside), |state| {
            let given = quote!(#state, __memory, #first, #last, #kept, __watch, __ctx);
            if spill.is_empty() {
                quote!(__bt::halt_places(#given);)
            } else {
                quote!(__bt::halt_places_after(#given, #[inline(always)] || { #spill });)
            }
        });
        // Outside a scope such a place may stay on record: see `leave` in `machine/region.rs`.
        let is_for_observer = scope.is_none() && halting < Halting::Hooks;
        if is_for_observer { quote!(if __W::ACTIVE { #halt }) } else { halt }
    }

    fn leave(&self, id: PlaceId) -> TokenStream {
        let (machine, place) = (self.machine, &self.machine.layout.places[id]);
        if self.staged.0.contains(&id) {
            let names = place.data.iter().rev().map(|&data| self.staged_name(data));
            return quote!(#(__bt::drop(#names);)*);
        }
        let leave = machine.leave_function(id);
        self.with_region(place.region, |state| match place.scope {
            Some(_) => quote!(#leave(#state);),
            None => quote!(__bt::leave(#state, __watch);),
        })
    }

    fn leave_after(&self, id: PlaceId, ops: &[Op<'_>]) -> TokenStream {
        let (place, leave) = (&self.machine.layout.places[id], self.machine.leave_function(id));
        let mut inside = Site { base: place.region, ..self.clone() };
        let ops = inside.ops(ops);
        self.with_region(place.region, |state| {
            quote!({
                let __guard = __bt::OnDrop(&mut *#state, #leave);
                let __state = &mut *__guard.0;
                #ops
            })
        })
    }

    fn halt_inside(&self, id: PlaceId) -> TokenStream {
        let (machine, place) = (self.machine, &self.machine.layout.places[id]);
        let Some(inside) = place.inside() else {
            return TokenStream::new();
        };
        let (state, member) = (machine.local_name(inside), machine.member(inside));
        let halt = |&lane: &usize| {
            let name = machine.member(Content::Lane(lane));
            let is_called = machine.layout.regions[lane].owner == lane;
            let memory =
                if is_called { quote!(&mut __memory.#member.#name) } else { quote!(__memory) };
            quote!(__bt::halt_inside(&mut #state.#name, #memory, __watch, __ctx);)
        };
        let halts = if place.lanes.is_empty() {
            let row = number(place.node);
            quote!(__bt::halt_inside(#state, &mut __memory.#member, __bt::Watch::within(__watch, #row), __ctx);)
        } else {
            place.lanes.iter().map(halt).collect()
        };
        self.with(&Needs { place: Some(id), ..Needs::default() }, halts)
    }
}
