//! Listing the records of a state.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::{Entries, Entry, NODES_IN_A_PART};
use crate::generate::rust::fixed_value;
use crate::generate::{Machine, number};
use crate::ir::{Check, Content, FieldId, FieldType, Mark, Place, PlaceId, Places, RegionId};
use crate::tree::NodeId;

/// The two walks over a state's records.
#[derive(Clone, Copy, PartialEq)]
pub enum Walk {
    /// Counts them and checks the state. It asks nothing of the user's types.
    Summarize,
    Save,
}

impl Walk {
    /// The type is spelled out, so that rustc points at it if it lacks `Serialize`.
    fn put(
        self,
        node: NodeId,
        user_type: Option<&TokenStream>,
        record: &TokenStream,
    ) -> TokenStream {
        let sink = if self == Self::Save { quote!(Sink) } else { quote!(Summary) };
        let (row, user_type) = (number(node), user_type.cloned().unwrap_or(quote!(())));
        quote!(__bt::#sink::put::<#user_type>(__sink, __scope, #row, &__bt::Record::#record);)
    }

    fn require(self, node: NodeId, holds: &TokenStream) -> Option<TokenStream> {
        let row = number(node);
        (self == Self::Summarize)
            .then(|| quote!(__bt::Summary::require(__sink, __scope, #row, #holds);))
    }
}

impl Machine<'_> {
    pub(super) fn walk(&self, region: RegionId, entries: &Entries, walk: Walk) -> TokenStream {
        let (own, signature) = (self.region_type(region), &self.signature);
        let (header, function, sink) = match walk {
            Walk::Summarize => (
                signature.implement(&quote!(__bt::Summarize for #own)),
                quote!(summarize),
                quote!(__bt::Summary<'_>),
            ),
            Walk::Save => (
                signature.implement_bounded(
                    &quote!(__bt::Save for #own),
                    None,
                    &quote!(__bt::Serialize),
                ),
                quote!(save<__S: __bt::SerializeSeq>),
                quote!(__bt::Sink<__S>),
            ),
        };
        let nodes = entries.iter().map(|(&node, entry)| self.records(node, entry, walk));
        let nodes: Vec<_> = nodes.filter(|records| !records.is_empty()).collect();
        let records = if nodes.len() > NODES_IN_A_PART {
            nodes
                .chunks(NODES_IN_A_PART)
                .map(|part| quote!(__bt::apart(&mut || { #(#part)* });))
                .collect()
        } else {
            quote!(#(#nodes)*)
        };
        let innermost = self.innermost_records(region, walk);
        quote!(#header {
            #[inline]
            fn #function(__state: __bt::Option<&Self>, __memory: &Self::Memory, __scope: __bt::Scope, __sink: &mut #sink) {
                #innermost #records
            }
        })
    }

    /// The record of the running place, for all places that need only their row to give it. The
    /// sink keeps it until its turn in pre-order.
    fn innermost_records(&self, region: RegionId, walk: Walk) -> TokenStream {
        let sink = if walk == Walk::Save { quote!(Sink) } else { quote!(Summary) };
        let put = |is_one: &dyn Fn(&Place<'_>) -> bool, record: TokenStream| {
            let places = self.layout.places_of(region).filter(|(_, place)| is_one(place));
            let numbers: Vec<_> = places.map(|(_, place)| number(place.number)).collect();
            (!numbers.is_empty()).then(|| quote! {
                if let __bt::Some(__row) = __bt::running_row(__state, |__place| ::core::matches!(__place, #(#numbers)|*)) {
                    __bt::#sink::put_in_turn(__sink, __scope, __row, __bt::Record::#record);
                }
            })
        };
        let running = put(&|place| place.mark == Mark::Innermost, quote!(Running));
        let is_task = |place: &Place<'_>| walk == Walk::Summarize && self.task_at(place).is_some();
        let task = put(&is_task, quote!(Task(())));
        quote!(#running #task)
    }

    fn records(&self, node: NodeId, entry: &Entry, walk: Walk) -> TokenStream {
        let marks = entry.places.iter().map(|&place| self.place_records(place, walk));
        let fields = entry.fields.iter().map(|&id| match self.layout.fields[id].place {
            None => self.memory_record(node, entry, id, walk),
            Some(place)
                if walk == Walk::Summarize
                    && self.task_at(&self.layout.places[place]).is_some() =>
            {
                TokenStream::new()
            }
            Some(place) => self.run_record(place, id, walk),
        });
        let inside = entry.places.iter().map(|&place| self.walk_inside(place, walk));
        quote!(#(#marks)* #(#fields)* #(#inside)*)
    }

    /// Whether `__state` is at one of the places.
    fn runs(&self, places: &Places) -> TokenStream {
        let numbers = self.layout.numbers(places);
        let (first, last) = (number(numbers.start), number(numbers.end - 1));
        quote!(__bt::is_running(__state, #first, #last))
    }

    /// The records and checks that are of no field.
    fn place_records(&self, id: PlaceId, walk: Walk) -> TokenStream {
        let place = &self.layout.places[id];
        let own = match place.mark {
            Mark::Throughout => Some((Places::Of(self.tree.branch(place.node)), quote!(Running))),
            Mark::Ended => Some((Places::One(id), quote!(Ended))),
            Mark::ByData | Mark::Innermost | Mark::Result(_) => None,
        };
        let own = own.map(|(places, record)| {
            let (runs, put) = (self.runs(&places), walk.put(place.node, None, &record));
            quote!(if #runs { #put })
        });
        let results = self.lanes_with_results(id).map(|(index, lane)| {
            let (index, lane) = (number(index), self.member(Content::Lane(lane)));
            let put = walk.put(place.node, None, &quote!(Child(#index, __result)));
            quote!(if let __result @ (__bt::Success | __bt::Failure) = __bt::lane_result(&__held.#lane) { #put })
        });
        let checks =
            place.checks.iter().filter_map(|it| walk.require(place.node, &self.holds(id, *it)?));
        let more: TokenStream = results.chain(checks).collect();
        let more = match place.inside() {
            _ if more.is_empty() => more,
            None => more,
            Some(inside) => {
                let held = self.holding(id, inside);
                quote!(if let __bt::Some(#held) = __state { #more })
            }
        };
        quote!(#own #more)
    }

    fn walk_inside(&self, id: PlaceId, walk: Walk) -> TokenStream {
        let place = &self.layout.places[id];
        let call = |inside: Content| {
            let (own, held) = (self.state_type(inside), self.holding(id, place.inside()?));
            let function = match walk {
                Walk::Summarize => quote!(<#own as __bt::Summarize>::summarize),
                Walk::Save => quote!(<#own as __bt::Save>::save),
            };
            let (state, memory) = (self.state_inside(inside), self.memory_inside(id, inside));
            let state =
                quote!(match __state { __bt::Some(#held) => __bt::Some(&#state), _ => __bt::None });
            let scope = self.numbering_in(inside);
            Some(quote!(#function(#state, &#memory, #scope, __sink);))
        };
        place.regions_inside().into_iter().filter_map(call).collect()
    }

    fn run_record(&self, place: PlaceId, id: FieldId, walk: Walk) -> TokenStream {
        let held = self.holding(place, Content::Field(id));
        let put = self.put_value(id, &self.layout.fields[id].value_type, walk);
        quote!(if let __bt::Some(#held) = __state { let __value = __held; #put })
    }

    fn memory_record(&self, node: NodeId, entry: &Entry, id: FieldId, walk: Walk) -> TokenStream {
        let (field, own) = (&self.layout.fields[id], self.remembered(entry, id));
        let check = matches!(field.check, Some(Check::AbsentWhileRunning)).then(|| {
            let runs = self.runs(&Places::Of(self.tree.branch(node)));
            walk.require(node, &quote!(!(__bt::Option::is_some(__value) && #runs)))
        });
        let put = self.put_value(id, &field.value_type, walk);
        quote!(let __value = &#own; #check #put)
    }

    /// Puts the record for `__value`, unless that is as in a new tree.
    fn put_value(&self, id: FieldId, value_type: &FieldType, walk: Walk) -> TokenStream {
        let field = &self.layout.fields[id];
        let record = format_ident!("{}", field.record);
        let put = |value: TokenStream| walk.put(field.node, None, &quote!(#record(#value)));
        match value_type {
            FieldType::Timer => put(quote!(__bt::Number(__bt::Timer::micros(*__value)))),
            FieldType::DrawnTimer => {
                let put = put(quote!(__start, __duration));
                quote!(let (__start, __duration) = __bt::DrawnTimer::to_numbers(*__value); #put)
            }
            FieldType::Index => {
                let put = put(quote!(__bt::Count::from_u64(__index as __bt::u64)));
                quote!(let __index = __bt::Index::get(*__value); if __index > 0 { #put })
            }
            FieldType::Status => put(quote!(*__value)),
            FieldType::Counter(_) => {
                let put = put(quote!(__bt::Count::from_u64(*__value as __bt::u64)));
                quote!(if *__value > 0 { #put })
            }
            FieldType::User | FieldType::Variable(_) | FieldType::Clones(_) => walk.put(
                field.node,
                Some(&self.field_type(value_type, field.node)),
                &quote!(#record(__value)),
            ),
            FieldType::Optional(inner) => {
                let put = self.put_value(id, inner, walk);
                quote!(if let __bt::Some(__value) = __value { #put })
            }
            FieldType::Lazy(inner) => {
                let put = self.put_value(id, inner, walk);
                quote!(if let __bt::Some(__value) = &__value.0 { #put })
            }
        }
    }

    /// Whether a check of the place holds. Its lanes are in `__held`.
    fn holds(&self, id: PlaceId, check: Check<'_>) -> Option<TokenStream> {
        let lanes = self.layout.places[id].lanes.iter();
        let lanes: Vec<_> = lanes.map(|&lane| self.member(Content::Lane(lane))).collect();
        match check {
            Check::ChildRuns => {
                let runs = self.runs(&Places::One(id));
                Some(quote!(!#runs))
            }
            Check::AllLanesTicked => Some(quote!(#(__bt::Region::place(&__held.#lanes) != 0)&&*)),
            Check::Undecided(needed) => {
                let count = number(lanes.len());
                let needed = needed.and_then(fixed_value).unwrap_or_else(|| quote!(#count));
                Some(quote!({
                    let mut __tally = __bt::Tally::new(#needed, #count);
                    #(__bt::Tally::count(&mut __tally, __bt::lane_result(&__held.#lanes)) == __bt::Running)&&*
                }))
            }
            Check::Below(_) | Check::Index(_) | Check::AbsentWhileRunning => None,
        }
    }
}
