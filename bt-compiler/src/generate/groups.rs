//! The types of a group's state and memory, and its start, tick and halt.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::Machine;
use super::bundle::Key;
use super::env::variable_name;
use super::jumps::{Body, Writer};
use super::regions::{visit_content, visit_method};
use crate::ir::{Content, FieldType, Group, GroupId, Start};
use crate::tree::Role;

impl Machine<'_> {
    pub(super) fn group_tick(&self, id: GroupId) -> TokenStream {
        let (group, signature) = (&self.layout.groups[id], &self.signature);
        let (own, context) = (self.state_type(Content::Group(id)), &signature.context);
        let env = self.group_env(id);
        let (env_type, bindings) = (env.tuple_type(), env.bindings());
        let header =
            signature.implement_in_context(&quote!(__bt::TickGroup<#context, #env_type> for #own));
        let (generics, prologue) = (signature.tick_generics(true), self.ops(&group.prologue));
        let Body { statements, allow } = Writer::new(self, &group.tick, None).body(0);
        let fields = group.data.iter().filter_map(|content| content.field()).map(|field| {
            let (name, member) = (self.local_name(field), self.member(Content::Field(field)));
            quote!(let #name = &mut __group.#member;)
        });
        let start = match &group.start {
            None => quote!(__bt::Ok(())),
            Some(Start { value, when_empty, .. }) => {
                let value = self.expr(value);
                match when_empty {
                    None => quote!(#bindings __bt::Ok(#value)),
                    Some(status) => quote!(#bindings __bt::Option::ok_or(#value, #status)),
                }
            }
        };
        let makes_way = group.makes_way.then(|| {
            quote!(
                const MAKES_WAY: __bt::bool = true;
            )
        });
        let has_effect = group.has_effect.then(|| {
            quote!(
                const HAS_EFFECT: __bt::bool = true;
            )
        });
        quote!(#header {
            #makes_way
            #has_effect
            #[inline]
            fn start(__ctx: &mut #context, __env: &mut #env_type) -> __bt::Result<Self::Start, __bt::Status> { #start }
            #[inline]
            #allow
            fn tick<#generics>(
                &mut self, __memory: &mut Self::Memory, __ctx: &mut #context, __watch: __W, __hook: &mut __K, __env: #env_type,
            ) -> __bt::Status {
                let __group = self;
                #bindings
                #(#fields)*
                #prologue
                #statements
            }
        })
    }

    pub(super) fn group(&self, id: GroupId) -> TokenStream {
        let (group, signature) = (&self.layout.groups[id], &self.signature);
        let own = self.state_type(Content::Group(id));
        let member = |&content: &Content| (self.member(content), self.state_type(content));
        let (declaration, names) = self.declare_struct("Group", id, group.data.iter().map(member));
        let started = group.start.as_ref().map(|start| member(&Content::Field(start.field)));
        let (started, start_type) = started.unzip();
        let values = names.iter().map(|name| {
            if Some(name) == started.as_ref() {
                quote!(__start)
            } else {
                quote!(__bt::Idle::idle())
            }
        });
        let start_type = start_type.unwrap_or(quote!(()));

        let clean_up = self.held_clean_up(group).map(|held| {
            let rust_type = &held.rust_type;
            (format_ident!("clean_up"), quote!(__bt::Option<<#rust_type as __bt::Optional>::Value>))
        });
        let (memory, memory_type) = (
            self.memory_struct("GroupMemory", id, &group.memory, clean_up),
            self.memory_type(Content::Group(id)),
        );
        let visit = |&content: &Content| {
            let member = self.member(content);
            visit_content(content, &quote!(&self.#member))
        };
        let visit = visit_method(&group.data.iter().map(visit).collect());
        let protecting = group.data.iter().filter(|&&content| self.layout.may_protect(content));
        let protecting: Vec<_> = protecting.map(|&content| self.member(content)).collect();
        let is_protected = (!protecting.is_empty())
            .then(|| quote!(#[inline] fn is_protected(&self) -> __bt::bool { #(__bt::State::is_protected(&self.#protecting))||* }));
        let [implement_state, implement_group] = [quote!(State), quote!(Group)]
            .map(|name| signature.implement(&quote!(__bt::#name for #own)));
        let digest = self.digest_members(&group.data, false);
        let (derives, halt) = (&signature.derives, self.group_halt(id));
        quote! {
            #derives
            #declaration
            #memory
            #implement_state {
                type Memory = #memory_type;
                #visit
                #is_protected
                #digest
            }
            #implement_group {
                type Start = #start_type;
                #[inline]
                fn new(__start: Self::Start) -> Self { Self { #(#names: #values,)* } }
            }
            #halt
        }
    }

    fn group_halt(&self, id: GroupId) -> TokenStream {
        let (group, context) = (&self.layout.groups[id], &self.signature.context);
        let own = self.state_type(Content::Group(id));
        let header =
            self.signature.implement_in_context(&quote!(__bt::HaltGroup<#context> for #own));
        let lanes = group.lanes().map(|lane| self.member(Content::Lane(lane)));
        // At the end, the clones stand for the variables.
        let clones = group.start.as_ref().and_then(|start| {
            let FieldType::Clones(variables) = &self.layout.fields[start.field].value_type else {
                return None;
            };
            let (names, member) = (
                variables.iter().copied().map(variable_name),
                self.member(Content::Field(start.field)),
            );
            Some(quote!(let (#(#names,)*) = &self.#member;))
        });
        let end = (!group.end.is_empty()).then(|| {
            let ops = self.ops(&group.end);
            quote! {
                #[inline]
                fn end(&mut self, __memory: &mut Self::Memory, __is_halted: __bt::bool, __ctx: &mut #context) {
                    #clones
                    #ops
                }
            }
        });
        quote!(#header {
            #[inline]
            fn halt_lanes<__W: __bt::Watch>(&mut self, __memory: &mut Self::Memory, __watch: __W, __ctx: &mut #context) {
                #(__bt::interrupt(&mut self.#lanes, &mut __memory.#lanes, __watch, __ctx);)*
            }
            #end
        })
    }

    /// The group's clean-up, if it is among the leaves of the inline form.
    fn held_clean_up(&self, group: &Group<'_>) -> Option<&super::bundle::Path> {
        let value = self.tree[group.node].value().filter(|value| value.role == Role::CleanUp)?;
        self.leaves.path(Key::Value(value.id))
    }

    /// Moves each clean-up from `__leaves` into the memory of `__state`, since a halt has no leaves.
    pub(super) fn move_clean_ups(&self) -> TokenStream {
        let statement = |group: &Group<'_>| {
            let (held, mut path, mut node) =
                (&self.held_clean_up(group)?.value, Vec::new(), group.node);
            loop {
                path.push(self.member(self.layout.place(node).data?));
                let region = self.layout.placements[node].region;
                if region == 0 {
                    break;
                }
                path.push(self.member(Content::Lane(region)));
                node = self.tree[self.layout.regions[region].nodes.start].parent;
            }
            let path = path.iter().rev();
            Some(
                quote!(<_ as __bt::Home<__C>>::parts(&mut __state).1 #(.#path)*.clean_up = __bt::Optional::take_value(#held);),
            )
        };
        self.layout.groups.iter().filter_map(statement).collect()
    }
}
