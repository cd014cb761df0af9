//! Applying one record of a save to a state.
//!
//! A record of a run *opens* its place: it enters that and the scopes around it, with blank data
//! for the records still to come. There is no blank variable, so a record that comes before that
//! of a variable around it is lost, and the save is refused.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{Entries, Entry, NODES_IN_A_PART};
use crate::generate::moves::find_method;
use crate::generate::rust::fixed_value;
use crate::generate::{Machine, number};
use crate::ir::{Check, Content, FieldId, FieldType, Mark, PlaceId, RegionId};
use crate::tree::NodeId;

fn open_method(place: PlaceId) -> Ident {
    format_ident!("__open{place}")
}

impl Machine<'_> {
    pub(super) fn load(&self, region: RegionId, entries: &Entries) -> TokenStream {
        let (own, lifetime) = (self.region_type(region), syn::parse_quote!('__de));
        let header = self.signature.implement_bounded(
            &quote!(__bt::Load<'__de> for #own),
            Some(&lifetime),
            &quote!(__bt::Deserialize<'__de>),
        );
        let places =
            self.layout.places_of(region).filter(|(_, it)| it.is_scope || it.inside().is_some());
        let openers = places.map(|(id, _)| {
            let (name, open) = (open_method(id), self.open(id, None));
            quote!(#[inline] fn #name(__state: &mut Self) { #open })
        });
        let (inherent, arms) = (self.signature.implement(&own), self.load_rows(entries));
        quote! {
            #inherent { #(#openers)* }
            #header {
                #[inline]
                fn load<__A: __bt::SeqAccess<'__de>>(
                    &mut self, __memory: &mut Self::Memory, __scope: __bt::Scope, __source: &mut __bt::Source<__A>,
                ) -> __bt::Result<(), __A::Error> {
                    let __state = self;
                    match __bt::Source::row(__source, __scope) { #arms _ => __bt::Source::refuse(__source) }
                    __bt::Ok(())
                }
            }
        }
    }

    /// Enters the place unless it runs, with the `value` of its first field if that is given.
    fn open(&self, id: PlaceId, value: Option<TokenStream>) -> TokenStream {
        let place = &self.layout.places[id];
        if value.is_none() && place.data.first().is_some_and(|&it| self.layout.is_users(it)) {
            return TokenStream::new();
        }
        let scope = place.scope.map(open_method).into_iter();
        let is_blank = value.is_none() && !place.data.is_empty();
        let own = self.new_members(id, &Vec::from_iter(value));
        let enter = self.enter(&format_ident!("__state"), id, &own);
        if !place.is_scope && !is_blank {
            return quote!(#(Self::#scope(__state);)* #enter);
        }
        let [first, last] =
            [place.number, place.number + self.layout.holders(id).len() - 1].map(number);
        quote!(if !__bt::is_among(__state, #first, #last) { #(Self::#scope(__state);)* #enter })
    }

    /// The arms for all the rows of a region.
    fn load_rows(&self, entries: &Entries) -> TokenStream {
        let entries: Vec<_> = entries.iter().collect();
        let parts = entries.chunks(NODES_IN_A_PART).enumerate().map(|(index, part)| {
            let arms = part.iter().map(|&(&node, entry)| self.load_node(node, entry));
            let Some(&(&next, _)) = entries.get((index + 1) * NODES_IN_A_PART) else {
                return quote!(#(#arms)*);
            };
            let next = number(next);
            quote!(__row if __row < #next => __bt::apart::<__bt::Result<(), __A::Error>>(&mut || {
                match __row { #(#arms)* _ => __bt::Source::refuse(__source) }
                __bt::Ok(())
            })?,)
        });
        parts.collect()
    }

    /// The arms for the node's row, and for those of its lanes.
    fn load_node(&self, node: NodeId, entry: &Entry) -> TokenStream {
        let mut types =
            entry.fields.iter().map(|&it| self.layout.fields[it].value_type.innermost());
        let data = types.find(|value_type| value_type.is_users());
        let data = data.map_or(quote!(__bt::IgnoredAny), |it| self.field_type(it, node));
        let marks = entry.places.iter().map(|&place| self.load_marks(place));
        let fields = entry.fields.iter().map(|&field| self.load_field(entry, field));
        let inside: TokenStream = entry.places.iter().map(|&it| self.load_inside(it)).collect();
        let row = number(node);
        quote! {
            #inside
            #row => match __bt::Source::read::<#data>(__source)? {
                #(#marks)* #(#fields)*
                _ => __bt::Source::refuse(__source),
            },
        }
    }

    /// The arms for the records of a place that are of no field.
    fn load_marks(&self, id: PlaceId) -> TokenStream {
        let open = self.open(id, None);
        let own = match self.layout.places[id].mark {
            Mark::Innermost | Mark::Throughout => Some(quote!(__bt::Record::Running => { #open })),
            Mark::Ended => Some(quote!(__bt::Record::Ended => { #open })),
            Mark::ByData | Mark::Result(_) => None,
        };
        let results = self.lanes_with_results(id).flat_map(|(index, lane)| {
            self.layout.places_of(lane).filter_map(move |(result, place)| {
                let Mark::Result(status) = place.mark else { return None };
                let status = crate::generate::status(status);
                let (index, member) = (number(index), self.member(Content::Lane(lane)));
                let (open, held) = (open_method(id), self.holding(id, Content::Lanes(id)));
                let result = self.state_at(&self.region_name(lane), result, &[]);
                Some(quote!(__bt::Record::Child(#index, #status) => {
                    Self::#open(__state);
                    if let #held = __state { __held.#member = #result; }
                }))
            })
        });
        quote!(#own #(#results)*)
    }

    fn load_inside(&self, id: PlaceId) -> TokenStream {
        let (place, open) = (&self.layout.places[id], open_method(id));
        let arm = |inside: Content| {
            let rows = if let Content::Lane(lane) = inside {
                let nodes = &self.layout.regions[lane].nodes;
                let (first, last) = (number(nodes.start), number(nodes.end - 1));
                quote!(#first..=#last)
            } else {
                let row = number(place.node);
                quote!(#row if !__bt::Source::is_at(__source, __scope, #row))
            };
            let (held, state) = (self.holding(id, place.inside()?), self.state_inside(inside));
            let find = quote!(|__state| match __state { #held => __bt::Some(&mut #state), _ => __bt::None });
            let (own, memory) = (self.state_type(inside), self.memory_inside(id, inside));
            let scope = self.numbering_in(inside);
            Some(quote! {
                #rows => __bt::load_inside::<#own, _, _>(__state, #find, Self::#open, &mut #memory, #scope, __source)?,
            })
        };
        place.regions_inside().into_iter().filter_map(arm).collect()
    }

    fn load_field(&self, entry: &Entry, id: FieldId) -> TokenStream {
        let field = &self.layout.fields[id];
        let (record, value) = (format_ident!("{}", field.record), loaded(&field.value_type));
        let store = match field.place {
            None => {
                let own = self.remembered(entry, id);
                quote!(#own = #value;)
            }
            Some(place) if field.value_type.is_users() => self.open(place, Some(value)),
            Some(place) if self.layout.places[place].is_scope => {
                let (open, find) = (open_method(place), find_method(id));
                quote!(Self::#open(__state); if let __bt::Some((__held,)) = Self::#find(__state) { *__held = #value; })
            }
            Some(place) => {
                let (open, held) =
                    (self.open(place, None), self.holding(place, Content::Field(id)));
                quote!(#open if let #held = __state { *__held = #value; })
            }
        };
        let limit = match field.check {
            // A limit from the context may have been anything when the rounds were counted.
            Some(Check::Below(limit)) => fixed_value(limit).or(Some(quote!(__bt::u32::MAX))),
            Some(Check::Index(count)) => Some(number(count)).map(|count| quote!(#count)),
            Some(
                Check::AbsentWhileRunning
                | Check::ChildRuns
                | Check::AllLanesTicked
                | Check::Undecided(_),
            )
            | None => None,
        };
        let innermost = field.value_type.innermost();
        let is_result =
            (*innermost == FieldType::Status).then(|| quote!(if __value != __bt::Running));
        // An edit may have lowered a count, and so narrowed its counter.
        let fits = matches!(innermost, FieldType::Counter(_)).then(|| {
            let own = self.field_type(innermost, field.node);
            quote!(if __bt::Count::to_u64(__value) <= <#own>::MAX as __bt::u64)
        });
        let guard = limit.map(|limit| quote!(if __value < #limit)).or(is_result).or(fits);
        let duration = (*innermost == FieldType::DrawnTimer).then(|| quote!(, __duration));
        quote!(__bt::Record::#record(__value #duration) #guard => { #store })
    }
}

/// The field's value, from the record's `__value`.
fn loaded(value_type: &FieldType) -> TokenStream {
    match value_type {
        FieldType::Timer => quote!(__bt::Timer::start(__value.0)),
        FieldType::DrawnTimer => quote!(__bt::DrawnTimer::from_numbers(__value, __duration)),
        FieldType::Counter(_) => quote!(__bt::Count::to_u64(__value) as _),
        FieldType::Index => quote!(__bt::Index::new(__bt::Count::to_u64(__value) as _)),
        FieldType::Status | FieldType::User | FieldType::Variable(_) | FieldType::Clones(_) => {
            quote!(__value)
        }
        FieldType::Optional(inner) => {
            let inner = loaded(inner);
            quote!(__bt::Some(#inner))
        }
        FieldType::Lazy(inner) => {
            let inner = loaded(inner);
            quote!(__bt::Lazy(__bt::Some(#inner)))
        }
    }
}
