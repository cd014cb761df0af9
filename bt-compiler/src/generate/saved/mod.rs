//! Between a tree's state and the records of a save, for trees with serde's derives.
//!
//! Both directions go by the fields and places of the intermediate form, so whatever a node
//! stores is saved.

mod load;
mod save;

use std::collections::BTreeMap;

use bt_kinds::Kind;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::{Machine, number};
use crate::ir::{Content, FieldId, FieldType, Place, PlaceId, RegionId};
use crate::tree::{NodeId, Tree};
use save::Walk;

/// How many nodes one generated function deals with.
const NODES_IN_A_PART: usize = 64;

/// What a region has of one node.
#[derive(Default)]
struct Entry {
    places: Vec<PlaceId>,
    fields: Vec<FieldId>,
}

type Entries = BTreeMap<NodeId, Entry>;

impl Machine<'_> {
    /// `saves` and `loads` are the conditions under which the tree derives each direction.
    pub(super) fn saved(
        &self,
        saves: &[&TokenStream],
        loads: &[&TokenStream],
        written: &Tree,
    ) -> TokenStream {
        let regions = self.entries().into_iter().enumerate().map(|(region, entries)| {
            let [summarize, save] =
                [Walk::Summarize, Walk::Save].map(|walk| self.walk(region, &entries, walk));
            let load = self.load(region, &entries);
            quote!(#summarize #[cfg(any(#(#saves),*))] #save #[cfg(any(#(#loads),*))] const _: () = { #load };)
        });
        let fingerprint = self.fingerprint(written);
        quote!(#fingerprint #(#regions)*)
    }

    /// Of the tree as it is written, so that it does not matter which subtrees are spliced.
    fn fingerprint(&self, written: &Tree) -> TokenStream {
        let ([shape, in_any_order, in_order], own) =
            (written.sums_of_format_2(), self.signature.tree_type());
        let (nodes, [types, declarations]) = written.hashes();
        let is_written = |&id: &usize| {
            self.tree[id].kind == Kind::Subtree
                && !self.tree.ancestors(id).any(|above| self.tree[above].is_spliced())
        };
        let own_subtrees = (0..self.tree.nodes.len()).filter(is_written);
        let subtrees = written.subtrees().zip(own_subtrees).map(|(row, id)| {
            let (row, subtree) = (number(row), self.leaves.rust_type(id));
            quote!(__bt::Called::new(#row, <#subtree as __bt::Fingerprinted>::FINGERPRINT))
        });
        let (nodes, count) = (Literal::byte_string(&nodes), number(written.nodes.len()));
        let constants = self.signature.const_parameters();
        let header = self.signature.implement(&quote!(__bt::Fingerprinted for #own));
        quote!(#header {
            const SUBTREES: &'static [__bt::Called] = &__bt::number_calls([#(#subtrees),*]);
            const FINGERPRINT: __bt::Fingerprint = __bt::Fingerprint::new(
                &__bt::hash_nodes::<#count>(#nodes, &[#(#constants as __bt::u64),*], <Self as __bt::Fingerprinted>::SUBTREES),
                <Self as __bt::Fingerprinted>::SUBTREES, [#types, #declarations], [#shape, #in_any_order, #in_order],
            );
        })
    }

    /// For each region, the nodes that have records in it.
    fn entries(&self) -> Vec<Entries> {
        let layout = &self.layout;
        let mut regions: Vec<Entries> = layout.regions.iter().map(|_| Entries::new()).collect();
        for (id, place) in layout.places.iter().enumerate().filter(|(_, it)| !it.is_result()) {
            regions[place.region].entry(place.node).or_default().places.push(id);
        }
        for (id, field) in layout.fields.iter().enumerate() {
            let region: RegionId = layout.placements[field.node].region;
            regions[region].entry(field.node).or_default().fields.push(id);
        }
        regions
    }

    /// The field of a place whose data is a task.
    fn task_at(&self, place: &Place<'_>) -> Option<FieldId> {
        let field = place.data.first()?.field()?;
        (self.layout.fields[field].value_type == FieldType::User).then_some(field)
    }

    /// The path from `__memory` to a field that outlasts a run.
    fn remembered(&self, entry: &Entry, field: FieldId) -> TokenStream {
        let (content, member) = (Content::Field(field), self.member(Content::Field(field)));
        let group =
            entry.places.iter().find(|&&it| self.layout.places[it].memory.contains(&content));
        let group = group.map(|&place| self.member(Content::Lanes(place))).into_iter();
        quote!(__memory #(.#group)*.#member)
    }

    /// The memory of a subtree or a lane that the place holds.
    fn memory_inside(&self, place: PlaceId, inside: Content) -> TokenStream {
        let (lanes, member) = (self.member(Content::Lanes(place)), self.member(inside));
        match inside {
            Content::Lane(lane) if self.layout.regions[lane].owner != lane => quote!(*__memory),
            Content::Lane(_) => quote!(__memory.#lanes.#member),
            Content::Field(_) | Content::Subtree(_) | Content::Lanes(_) => quote!(__memory.#member),
        }
    }

    /// Its state, as a place expression, given `__held` for all that the place holds inside.
    fn state_inside(&self, inside: Content) -> TokenStream {
        let member = self.member(inside);
        if matches!(inside, Content::Lane(_)) { quote!(__held.#member) } else { quote!(*__held) }
    }
}
