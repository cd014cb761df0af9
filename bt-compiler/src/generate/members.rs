//! The members of states and memories: their names, their types, and the structs of them.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::Machine;
use super::rust::start_of;
use crate::ir::{Content, FieldType, Memory, Width};
use crate::tree::NodeId;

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
            FieldType::DrawnTimer => quote!(__bt::DrawnTimer),
            FieldType::Flag => quote!(__bt::bool),
            FieldType::Counter(Width::Usize) => quote!(__bt::usize),
            FieldType::Variable(variable) => self.leaves.variable_type(*variable),
            FieldType::Clones(variables) => {
                let types = variables.iter().map(|&variable| self.leaves.variable_type(variable));
                quote!((#(#types,)*))
            }
            FieldType::Micros | FieldType::Counter(Width::U64) => quote!(__bt::u64),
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

    /// `extra` is a member that is never reset.
    pub(super) fn memory_struct(
        &self,
        role: &str,
        index: usize,
        memory: &Memory<'_>,
        extra: Option<(Ident, TokenStream)>,
    ) -> TokenStream {
        let member = |&content: &Content| (self.member(content), self.memory_type(content));
        let (declaration, names) =
            self.declare_struct(role, index, memory.contents.iter().map(member).chain(extra));
        let own = self.signature.helper_type(role, index);
        let [implement_idle, implement_memory] = [quote!(Idle), quote!(Memory)]
            .map(|name| self.signature.implement(&quote!(__bt::#name for #own)));
        let (derives, reset, end_scope) =
            (&self.signature.derives, self.ops(&memory.reset), self.ops(&memory.end_scope));
        let end_scope = (!end_scope.is_empty())
            .then(|| quote!(#[inline] fn end_scope(&mut self) { let __memory = self; #end_scope }));
        let digest = self.digest_members(&memory.contents, true);
        // The root's is in the traits of the tree.
        let visibility = (role == "Memory" && index == 0).then_some(&self.signature.visibility);
        quote! {
            #derives
            #visibility #declaration
            #implement_idle {
                const IDLE: Self = Self { #(#names: __bt::Idle::IDLE,)* };
                #[inline]
                fn idle() -> Self { Self { #(#names: __bt::Idle::idle(),)* } }
                #[inline]
                fn reset(&mut self) { let __memory = self; #reset }
            }
            #implement_memory { #end_scope #digest }
        }
    }

    /// With the names of its members, which may include a marker.
    pub(super) fn declare_struct(
        &self,
        role: &str,
        index: usize,
        members: impl Iterator<Item = (Ident, TokenStream)>,
    ) -> (TokenStream, Vec<Ident>) {
        let marker = self.signature.marker().map(|marker| (format_ident!("marker"), marker));
        let (names, types): (Vec<_>, Vec<_>) = members.chain(marker).unzip();
        let declared = self.signature.declare(&self.signature.helper_name(role, index));
        (quote!(struct #declared { #(#names: #types,)* }), names)
    }
}
