//! Between a tree's state and the records of a save, for trees with serde's derives.
//!
//! Both directions go by the fields and places of the intermediate form, so whatever a node
//! stores is saved.

mod fingerprint;
mod load;
mod save;

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::Machine;
use crate::ir::{Content, FieldId, Storage};
use crate::syntax::Attributes;
use crate::tree::{NodeId, Tree};
use save::Walk;

/// How many nodes one generated function deals with.
const NODES_IN_A_PART: usize = 64;

/// What a region or a group has of one node.
#[derive(Default)]
struct Entry {
    /// It is a place, and no record of a field says that it runs.
    is_plain_place: bool,
    fields: Vec<FieldId>,
    /// A subtree or a group.
    inside: Option<Content>,
}

impl Machine<'_> {
    /// The attribute for the tree's struct, and the items behind it.
    pub(super) fn saved(
        &self,
        runtime: &TokenStream,
        attributes: &Attributes,
        written: &Tree,
    ) -> (TokenStream, TokenStream) {
        let [saves, loads] =
            ["Serialize", "Deserialize"].map(|name| attributes.conditions_of(name));
        if saves.is_empty() && loads.is_empty() {
            return Default::default();
        }
        let either = quote!(any(#(#saves,)* #(#loads,)*));
        let states = self.entries().into_iter().map(|(state, entries)| {
            let [summarize, save] =
                [Walk::Summarize, Walk::Save].map(|walk| self.walk(state, &entries, walk));
            let load = self.load(state, &entries);
            quote!(#summarize #[cfg(any(#(#saves),*))] #save #[cfg(any(#(#loads),*))] #load)
        });
        let fingerprint = self.fingerprint(written);
        let items = quote!(#[cfg(#either)] #runtime::__with_serde! { #fingerprint #(#states)* });
        (quote!(#[cfg_attr(#either, serde(transparent))]), items)
    }

    /// For each region, as a `Content::Lane`, and each group, the nodes that have records in it.
    fn entries(&self) -> Vec<(Content, BTreeMap<NodeId, Entry>)> {
        let layout = &self.layout;
        let mut regions: Vec<BTreeMap<_, Entry>> =
            layout.regions.iter().map(|_| BTreeMap::new()).collect();
        for (region, entries) in layout.regions.iter().zip(&mut regions) {
            for place in &region.places {
                let entry = entries.entry(place.node).or_default();
                (entry.inside, entry.is_plain_place) = (place.inside(), place.data.is_none());
            }
        }
        for (id, field) in layout.fields.iter().enumerate() {
            if !matches!(field.storage, Storage::Local(_) | Storage::Group | Storage::GroupMemory) {
                let entry =
                    regions[layout.placements[field.node].region].entry(field.node).or_default();
                entry.is_plain_place &= !field.marks_place;
                entry.fields.push(id);
            }
        }
        let groups = layout.groups.iter().enumerate().map(|(id, group)| {
            let fields = group
                .data
                .iter()
                .chain(&group.memory.contents)
                .filter_map(|content| content.field());
            let entry = Entry { fields: fields.collect(), ..Entry::default() };
            (Content::Group(id), BTreeMap::from([(group.node, entry)]))
        });
        (0..).map(Content::Lane).zip(regions).chain(groups).collect()
    }
}
