//! Halting whatever runs in a region, and then the scopes around it.

use std::collections::BTreeMap;

use bt_kinds::Operand;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::site::Site;
use super::{Machine, number};
use crate::ir::{Content, Op, Place, PlaceId, RegionId};

/// Past this many, even arms without hooks count.
const MOST_ARMS_INLINED: usize = 8;
/// rustc takes more than linear time in the size of a function.
const ARMS_PER_FUNCTION: usize = 48;

impl Machine<'_> {
    pub(super) fn halt(&self, id: RegionId) -> TokenStream {
        let (context, own) = (&self.signature.context, self.region_type(id));
        let header = self.signature.implement_in_context(&quote!(__bt::Halt<#context> for #own));
        // The runtime deals with what is outside all scopes and has no hook.
        let (mut levels, mut tasks) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for (place, own) in self.layout.places_of(id) {
            if own.scope.is_none() && is_task(own) {
                tasks.push(place);
            } else if own.scope.is_some() || calls_out(own) {
                levels.entry(self.layout.path(place).count()).or_default().push(place);
            }
        }
        if levels.is_empty() && tasks.is_empty() {
            return quote!(#header {});
        }
        let arms: usize = levels.values().chain([&tasks]).map(Vec::len).sum();
        let hooks = self.hooks(id, arms);
        let uses_memory =
            self.uses_memory(id).map(|it| quote!(const USES_MEMORY: __bt::bool = #it;));
        let levels = levels.values().rev().map(|places| self.halt_level(id, places));
        let tasks = (!tasks.is_empty()).then(|| {
            let arms = self.in_parts(&tasks, |places| self.halt_tasks(id, places));
            quote!(let __guard = __bt::OnDrop(&mut *__state, __bt::Idle::reset); let __state = &mut *__guard.0; #arms)
        });
        quote!(#header {
            const HOOKS: __bt::usize = #hooks;
            #uses_memory
            #[inline(always)]
            fn unwind<__W: __bt::Watch>(
                __state: &mut Self, __memory: &mut Self::Memory, __kept: __bt::u16, __watch: __W, __ctx: &mut #context,
            ) -> __bt::Status {
                #(#levels)*
                let __halted = __bt::running_node(__state);
                { #tasks }
                __bt::after_halt(__halted, __state, __watch)
            }
        })
    }

    /// A constant for how many hooks it has, with those inside it. Only rustc knows a subtree's.
    fn hooks(&self, id: RegionId, arms: usize) -> TokenStream {
        if arms > MOST_ARMS_INLINED {
            return number(arms).into_token_stream();
        }
        let context = &self.signature.context;
        let places = self.layout.places_of(id).filter(|(_, place)| calls_out(place));
        let counts = places.map(|(_, place)| {
            let inside = place.regions_inside().into_iter().map(|it| self.state_type(it));
            quote!(&[#(<#inside as __bt::Halt<#context>>::HOOKS),*])
        });
        quote!(__bt::count_hooks(&[#(#counts),*]))
    }

    /// For places with equally many scopes around them.
    fn halt_level(&self, region: RegionId, places: &[PlaceId]) -> TokenStream {
        self.in_parts(places, |places| {
            let arms = places.iter().map(|&place| self.halt_arm(region, place));
            quote!(match __bt::Region::place(__state) { #(#arms)* _ => {} })
        })
    }

    /// Tasks outside all scopes are common, and their arms share all but the call.
    fn halt_tasks(&self, region: RegionId, places: &[PlaceId]) -> TokenStream {
        let site = Site { is_bound: true, ..Site::new(self, region) };
        let arms = places.iter().map(|&place| {
            let task = self.layout.places[place].data[0];
            let inside = self.binding(place, &[(task, self.local_name(task))]);
            let pattern = self.any_place(&self.region_name(region), &[place], &inside);
            let halt = site.halt_task(place);
            quote!(#pattern => { #halt })
        });
        quote!(match __state { #(#arms)* _ => {} })
    }

    /// Spreads the statement that `matching` gives for the places over several functions.
    fn in_parts(
        &self,
        places: &[PlaceId],
        matching: impl Fn(&[PlaceId]) -> TokenStream,
    ) -> TokenStream {
        if places.len() <= ARMS_PER_FUNCTION {
            return matching(places);
        }
        let parts = places.chunks(ARMS_PER_FUNCTION).map(|part| {
            let [first, last] =
                [part[part.len() - 1], part[0]].map(|it| number(self.layout.places[it].number));
            let arms = matching(part);
            quote!(#first..=#last => __bt::apart(&mut || { #arms __bt::Running }),)
        });
        quote! {
            let __status = match __bt::Region::place(__state) { #(#parts)* _ => __bt::Running };
            if !::core::matches!(__status, __bt::Running) { return __status; }
        }
    }

    fn halt_arm(&self, region: RegionId, id: PlaceId) -> TokenStream {
        let (place, leave) = (&self.layout.places[id], [Op::Leave(id)]);
        let ops =
            Site::new(self, region).ops(if place.halt.is_empty() { &leave } else { &place.halt });
        let scope = place.scope.map(|scope| &self.layout.places[scope]);
        let first = scope.map_or(self.layout.regions[region].nodes.start, |scope| scope.node + 1);
        let [own, node, first] = [place.number, self.running_node(place), first].map(number);
        let stop = match scope {
            None => Some(quote!(return __bt::Failure;)),
            Some(scope) => scope.outlasts_halts.then(|| {
                let kept = number(scope.number);
                quote!(if __kept == #kept { return __bt::Failure; })
            }),
        };
        quote!(#own => { #ops __bt::Watch::halted(__watch, #node, #first); #stop })
    }

    /// Whether halting may do more than forget a place.
    pub(super) fn has_hooks(&self, id: RegionId) -> Option<TokenStream> {
        let is_users = |&data: &Content| self.layout.is_users(data);
        let is_hook = |op: &Op<'_>| !matches!(op, Op::Leave(_) | Op::HaltInside(_));
        let has_own =
            |place: &Place<'_>| place.data.iter().any(is_users) || place.halt.iter().any(is_hook);
        self.here_or_inside(id, has_own, &quote!(Region > ::HAS_HOOKS))
    }

    fn uses_memory(&self, id: RegionId) -> Option<TokenStream> {
        let uses_own = |place: &Place<'_>| {
            let is_held_clean_up =
                self.signature.is_inline && self.tree[place.node].operand() == Operand::CleanUp;
            let is_of_memory =
                |op: &Op<'_>| matches!(op, Op::Reset(_) | Op::EndScope(_) | Op::If(..));
            is_held_clean_up || !place.memory.is_empty() || place.halt.iter().any(is_of_memory)
        };
        let context = &self.signature.context;
        self.here_or_inside(id, uses_own, &quote!(Halt<#context>>::USES_MEMORY))
    }

    /// A constant for whether `holds` of a place of the region, or `constant` of a region inside
    /// one. Only rustc can tell that of a subtree. `None` stands for false.
    fn here_or_inside(
        &self,
        id: RegionId,
        holds: impl Fn(&Place<'_>) -> bool,
        constant: &TokenStream,
    ) -> Option<TokenStream> {
        let places = || self.layout.places_of(id).map(|(_, place)| place);
        if places().any(holds) {
            return Some(quote!(true));
        }
        let inside = places().flat_map(Place::regions_inside);
        let inside: Vec<_> = inside.map(|region| self.state_type(region)).collect();
        (!inside.is_empty()).then(|| quote!(__bt::is_any(&[#(<#inside as __bt::#constant),*])))
    }
}

fn is_task(place: &Place<'_>) -> bool {
    matches!(&place.halt[..], [Op::LeaveAfter(_, hooks)] if matches!(hooks[..], [Op::HaltTask(_)]))
}

fn calls_out(place: &Place<'_>) -> bool {
    place.halt.iter().any(|op| !matches!(op, Op::Leave(_)))
}
