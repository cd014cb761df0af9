//! The types of a group's state and memory, and its tick and halt.

use proc_macro2::TokenStream;
use quote::quote;

use super::Machine;
use super::jumps::Writer;
use super::members::Members;
use super::regions::visit_method;
use crate::ir::{Content, GroupId};

impl Machine<'_> {
    pub(super) fn group_tick(&self, id: GroupId) -> TokenStream {
        let (group, signature) = (&self.layout.groups[id], &self.signature);
        let (own, context) = (self.state_type(Content::Group(id)), &signature.context);
        let (env, env_type) = signature.env();
        let header =
            signature.implement_in_context(&quote!(__bt::TickGroup<#context, #env_type> for #own));
        let (generics, prologue) = (signature.tick_generics(true), self.ops(&group.prologue));
        let body = Writer::new(self, &group.tick, None).body(0);
        let (allow, body) = (body.allow, body.statements);
        quote!(#header {
            #[inline]
            #allow
            fn tick<#generics>(
                &mut self, __memory: &mut Self::Memory, __ctx: &mut #context, __watch: __W, __hook: &mut __K, #env: #env_type,
            ) -> __bt::Status {
                let __group = self;
                #prologue
                #body
            }
        })
    }

    pub(super) fn group(&self, id: GroupId) -> TokenStream {
        let (group, signature) = (&self.layout.groups[id], &self.signature);
        let (own, context) = (self.state_type(Content::Group(id)), &signature.context);
        let member = |&content: &Content| (self.member(content), self.state_type(content));
        let members = group.data.iter().map(member).collect();
        let state = self.idle_struct(
            Members { role: "Group", index: id, is_public: false, members },
            &quote!(),
        );
        let memory = self.memory_struct("GroupMemory", id, false, &group.memory);

        let visit = |&content: &Content| {
            let member = self.member(content);
            self.visit(content, &quote!(&self.#member))
        };
        let visit = visit_method(&group.data.iter().map(visit).collect());
        let lanes = group.lanes().map(|lane| self.member(Content::Lane(lane)));
        let end = (!group.end.is_empty()).then(|| {
            let ops = self.ops(&group.end);
            quote! {
                #[inline]
                fn end(&mut self, __memory: &mut Self::Memory, __is_halted: __bt::bool, __ctx: &mut #context) {
                    let __group = self;
                    #ops
                }
            }
        });
        let memory_type = self.memory_type(Content::Group(id));
        let implement_state = signature.implement(&quote!(__bt::State for #own));
        let implement_halt =
            signature.implement_in_context(&quote!(__bt::HaltGroup<#context> for #own));
        quote! {
            #state
            #memory
            #implement_state {
                type Memory = #memory_type;
                #visit
            }
            #implement_halt {
                #[inline]
                fn halt_lanes<__W: __bt::Watch>(&mut self, __memory: &mut Self::Memory, __watch: __W, __ctx: &mut #context) {
                    #(__bt::interrupt(&mut self.#lanes, &mut __memory.#lanes, __watch, __ctx);)*
                }
                #end
            }
        }
    }
}
