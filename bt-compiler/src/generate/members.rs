//! The members of states and memories: their names, their types, and the structs of them.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::Machine;
use super::rust::start_of;
use crate::ir::{Content, FieldType, Memory, Width};
use crate::tree::NodeId;

/// A generated struct.
pub struct Members {
    /// With `index`, it names the struct.
    pub role: &'static str,
    pub index: usize,
    pub is_public: bool,
    pub members: Vec<(Ident, TokenStream)>,
}

impl Machine<'_> {
    pub(super) fn member(&self, content: Content) -> Ident {
        let word = match content {
            Content::Field(field) => self.layout.fields[field].record.to_lowercase(),
            Content::Subtree(_) => "subtree".to_owned(),
            Content::Group(_) => "group".to_owned(),
            Content::Lane(_) => "lane".to_owned(),
        };
        format_ident!("{word}{}", self.layout.node_of(content))
    }

    pub(super) fn field_type(&self, value_type: &FieldType, node: NodeId) -> TokenStream {
        match value_type {
            FieldType::Timer => quote!(__bt::Timer),
            FieldType::Micros => quote!(__bt::u64),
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
            Content::Group(group) => self.signature.helper_type("Group", group),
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
            Content::Group(group) => self.signature.helper_type("GroupMemory", group),
            Content::Lane(region) if self.layout.regions[region].memory.contents.is_empty() => {
                quote!(())
            }
            Content::Lane(region) => self.signature.helper_type("Memory", region),
        }
    }

    pub(super) fn memory_struct(
        &self,
        role: &'static str,
        index: usize,
        is_public: bool,
        memory: &Memory<'_>,
    ) -> TokenStream {
        let member = |&content: &Content| (self.member(content), self.memory_type(content));
        let members = memory.contents.iter().map(member).collect();
        let reset = self.ops(&memory.reset);
        let reset = quote!(#[inline] fn reset(&mut self) { let __memory = self; #reset });
        self.idle_struct(Members { role, index, is_public, members }, &reset)
    }

    /// A struct that is `Idle` when each of its members is. `methods` are for that trait.
    pub(super) fn idle_struct(&self, of: Members, methods: &TokenStream) -> TokenStream {
        let signature = &self.signature;
        let marker = signature.marker().map(|marker| (format_ident!("marker"), marker));
        let (names, types): (Vec<_>, Vec<_>) = of.members.into_iter().chain(marker).unzip();
        let declared = signature.declare(&signature.helper_name(of.role, of.index));
        let own = signature.helper_type(of.role, of.index);
        let (derives, visibility) =
            (&signature.derives, of.is_public.then_some(&signature.visibility));
        let idle = signature.implement(&quote!(__bt::Idle for #own));
        quote! {
            #derives
            #visibility struct #declared { #(#names: #types,)* }
            #idle {
                const IDLE: Self = Self { #(#names: __bt::Idle::IDLE,)* };
                #[inline]
                fn idle() -> Self { Self { #(#names: __bt::Idle::idle(),)* } }
                #methods
            }
        }
    }
}
