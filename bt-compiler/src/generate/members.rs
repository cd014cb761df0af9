//! The members of states and memories: their names, their types, and the structs of them.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::Machine;
use super::bundle::{Key, Path};
use super::env::variable_name;
use super::rust::start_of;
use crate::ir::{Content, FieldType, RegionId, Width};
use crate::tree::{NodeId, Role};

impl Machine<'_> {
    pub(super) fn member(&self, content: Content) -> Ident {
        let word = match content {
            Content::Field(field) => self.layout.fields[field].record.to_lowercase(),
            Content::Subtree(_) => "subtree".to_owned(),
            Content::Lanes(_) => "lanes".to_owned(),
            Content::Lane(_) => "lane".to_owned(),
        };
        format_ident!("{word}{}", self.layout.node_of(content))
    }

    /// Of the reference through which a tick works on data of a place.
    pub(super) fn local_name(&self, content: Content) -> Ident {
        match content.field().map(|field| &self.layout.fields[field].value_type) {
            Some(FieldType::Variable(variable)) => variable_name(*variable),
            _ => format_ident!("__{}", self.member(content)),
        }
    }

    pub(super) fn field_type(&self, value_type: &FieldType, node: NodeId) -> TokenStream {
        match value_type {
            FieldType::Timer => quote!(__bt::Timer),
            FieldType::DrawnTimer => quote!(__bt::DrawnTimer),
            FieldType::Index => quote!(__bt::Index),
            FieldType::Variable(variable) => self.leaves.variable_type(*variable),
            FieldType::Clones(variables) => {
                let types = variables.iter().map(|&variable| self.leaves.variable_type(variable));
                quote!((#(#types,)*))
            }
            FieldType::Counter(Width::U64) => quote!(__bt::u64),
            FieldType::Counter(Width::U8) => quote!(__bt::u8),
            FieldType::Counter(Width::U16) => quote!(__bt::u16),
            FieldType::Counter(Width::U32) => quote!(__bt::u32),
            FieldType::Status => quote!(__bt::Status),
            FieldType::User => self.leaves.rust_type(node),
            FieldType::Optional(inner) => {
                let inner = self.field_type(inner, node);
                quote!(__bt::Option<#inner>)
            }
            FieldType::Lazy(inner) => {
                let inner = self.field_type(inner, node);
                quote!(__bt::Lazy<#inner>)
            }
        }
    }

    /// Its type as a member of a state.
    pub(super) fn state_type(&self, content: Content) -> TokenStream {
        match content {
            Content::Field(field) => {
                let field = &self.layout.fields[field];
                self.field_type(&field.value_type, field.node)
            }
            Content::Subtree(node) => {
                let subtree = self.leaves.rust_type(node);
                quote_spanned!(start_of(&subtree)=> __bt::RootOf<#subtree>)
            }
            Content::Lanes(place) => self.signature.helper_type("Lanes", place),
            Content::Lane(region) => self.region_type(region),
        }
    }

    /// Its type as a member of a memory.
    pub(super) fn memory_type(&self, content: Content) -> TokenStream {
        match content {
            Content::Field(_) => self.state_type(content),
            Content::Subtree(node) => {
                let subtree = self.leaves.rust_type(node);
                quote_spanned!(start_of(&subtree)=> __bt::RootMemoryOf<#subtree>)
            }
            Content::Lanes(place) => self.signature.helper_type("LanesMemory", place),
            Content::Lane(region) if !self.has_memory(region) => quote!(()),
            Content::Lane(region) => self.signature.helper_type("Memory", region),
        }
    }

    pub(super) fn has_memory(&self, region: RegionId) -> bool {
        !self.layout.regions[region].memory.is_empty()
            || self.held_clean_ups(region).next().is_some()
    }

    /// The memory of a region, or of all the lanes of a place.
    pub(super) fn memory_struct(&self, of: Content) -> TokenStream {
        let contents = self.layout.memory_in(of);
        let mut members: Vec<_> =
            contents.iter().map(|&it| (self.member(it), self.memory_type(it))).collect();
        let (role, index) = match of {
            Content::Lane(region) => {
                members.extend(self.held_clean_ups(region).map(
                    |(node, Path { rust_type, .. })| {
                        (
                            clean_up_name(node),
                            quote!(__bt::Option<<#rust_type as __bt::Optional>::Inner>),
                        )
                    },
                ));
                ("Memory", region)
            }
            Content::Lanes(index) | Content::Field(index) | Content::Subtree(index) => {
                ("LanesMemory", index)
            }
        };
        let method = |name: TokenStream, body: TokenStream| quote!(#[inline] fn #name(&mut self) { let __memory = self; #body });
        let reset = method(quote!(reset), contents.iter().map(|&it| self.reset(it)).collect());
        let scoped = contents.iter().filter(|&&member| self.layout.is_scoped(member));
        let end_scope = Some(scoped.map(|&it| self.end_scope(it)).collect::<TokenStream>());
        let end_scope =
            end_scope.filter(|it| !it.is_empty()).map(|it| method(quote!(end_scope), it));
        let (own, digest) = (self.signature.helper_type(role, index), self.digest_memory(contents));
        let header = self.signature.implement(&quote!(__bt::Memory for #own));
        let declaration = self.idle_struct(role, index, members.into_iter(), &reset);
        quote!(#declaration #header { #end_scope #digest })
    }

    /// For a member of `__memory`.
    pub(super) fn reset(&self, content: Content) -> TokenStream {
        let member = self.member(content);
        quote!(__bt::Idle::reset(&mut __memory.#member);)
    }

    /// For a member of `__memory`.
    pub(super) fn end_scope(&self, content: Content) -> TokenStream {
        if content.field().is_some() {
            return self.reset(content);
        }
        let member = self.member(content);
        quote!(__bt::Memory::end_scope(&mut __memory.#member);)
    }

    /// A struct whose members all begin idle. `more` goes into its `Idle`.
    pub(super) fn idle_struct(
        &self,
        role: &str,
        index: usize,
        members: impl Iterator<Item = (Ident, TokenStream)>,
        more: &TokenStream,
    ) -> TokenStream {
        let signature = &self.signature;
        let marker = signature.marker().map(|marker| (format_ident!("marker"), marker));
        let (names, types): (Vec<_>, Vec<_>) = members.chain(marker).unzip();
        let (declared, own) = (
            signature.declare(&signature.helper_name(role, index)),
            signature.helper_type(role, index),
        );
        let (header, derives) =
            (signature.implement(&quote!(__bt::Idle for #own)), &signature.derives);
        // The root's is in the traits of the tree.
        let visibility = (role == "Memory" && index == 0).then_some(&signature.visibility);
        quote! {
            #derives
            #visibility struct #declared { #(#names: #types,)* }
            #header {
                const IDLE: Self = Self { #(#names: __bt::Idle::IDLE,)* };
                #[inline]
                fn idle() -> Self { Self { #(#names: __bt::Idle::idle(),)* } }
                #more
            }
        }
    }

    /// The inline form's clean-ups that are in the region's memory, since a halt has no leaves.
    fn held_clean_ups(&self, region: RegionId) -> impl Iterator<Item = (NodeId, &Path)> {
        self.layout.regions[region].nodes.clone().filter_map(move |node| {
            let value = self.tree[node].value().filter(|value| value.role == Role::CleanUp)?;
            let owner = self.layout.regions[self.layout.placements[node].region].owner;
            Some((node, self.leaves.path(Key::Value(value.id)).filter(|_| owner == region)?))
        })
    }

    /// Moves those of the region from `__leaves` into its `memory`, and those of its lanes too.
    pub(super) fn move_clean_ups(&self, of: Content, memory: &TokenStream) -> TokenStream {
        let own = if let Content::Lane(region) = of { Some(region) } else { None };
        let own = own.into_iter().flat_map(|region| self.held_clean_ups(region));
        let own = own.map(|(node, Path { value, .. })| {
            let name = clean_up_name(node);
            quote!(#memory.#name = __bt::Optional::take_value(#value);)
        });
        let inside = self.layout.memory_in(of).iter().map(|&content| {
            let member = self.member(content);
            self.move_clean_ups(content, &quote!(#memory.#member))
        });
        own.chain(inside).collect()
    }
}

pub fn clean_up_name(node: NodeId) -> Ident {
    format_ident!("clean_up{node}")
}
