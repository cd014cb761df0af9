//! The functions of a region's tick: one, or for a large region several that call each other.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::jumps::{Body, Writer};
use super::site::Site;
use super::{Machine, number};
use crate::ir::{Block, Content, Exit, Op, RegionId, Staged, Target};

const MOST_NODES_ALWAYS_INLINED: usize = 48;

impl Machine<'_> {
    pub(super) fn tick(&self, id: RegionId) -> TokenStream {
        let mut writer = Writer::new(self, id);
        let first = writer.first_function();
        let others = (1..writer.code.parts.len()).map(|part| writer.later_function(part));
        quote!(#first #(#others)*)
    }
}

impl Writer<'_> {
    fn first_function(&mut self) -> TokenStream {
        let (machine, code) = (self.machine, self.code);
        let others = (1..code.flags).map(|_| quote!(false));
        let flags =
            (code.flags > 0).then(|| quote!(let mut __flags = [__is_unasked #(, #others)*];));
        let count = number(code.tallies);
        let tallies =
            (code.tallies > 0).then(|| quote!(let mut __tallies = [__bt::Tally::UNUSED; #count];));
        let mut ops = code.blocks.iter().flat_map(|block| &block.ops);
        let elapsed =
            ops.any(|op| matches!(op, Op::ReadTimer(_))).then(|| quote!(let mut __elapsed = 0;));
        // The optimizer would leave a call in front of a split region, and hesitates over a subtree.
        // But a tree may hold two copies of a subtree, so theirs would double with each level.
        let is_small = machine.tree.nodes.len() <= MOST_NODES_ALWAYS_INLINED;
        let is_innermost = self.region == 0 && machine.tree.subtrees().next().is_none();
        let inline = if is_innermost && is_small || code.parts.len() > 1 {
            quote!(#[inline(always)])
        } else {
            quote!(#[inline])
        };
        let parameters = machine.signature.tick_parameters(true);
        let parameters = quote!(#parameters, __is_unasked: __bt::bool);
        let function = self.function(0, &parameters, &quote!(#flags #tallies #elapsed));
        let header = machine.signature.implement(&machine.region_type(self.region));
        quote!(#header { #inline #function })
    }

    fn later_function(&mut self, part: usize) -> TokenStream {
        let (machine, code) = (self.machine, self.code);
        // Each way in brings what is staged there, as a type parameter of the enum.
        let (mut variants, mut generics, mut types) = (Vec::new(), Vec::new(), Vec::new());
        for &block in &self.entries[part] {
            let (name, staged) = (entry_variant(block), self.data(&code.blocks[block].staged));
            let generic = (!staged.is_empty()).then(|| format_ident!("T{block}"));
            let staged = staged.into_iter().map(|content| machine.state_type(content));
            types.extend(generic.is_some().then(|| quote!((#(#staged,)*))));
            variants.push(generic.as_ref().map_or(quote!(#name), |it| quote!(#name(#it))));
            generics.extend(generic);
        }
        let (entry, [flags, tallies]) =
            (self.helper("Entry", part), [code.flags, code.tallies].map(number));
        let flags = (code.flags > 0).then(|| quote!(, mut __flags: [__bt::bool; #flags]));
        let tallies = (code.tallies > 0).then(|| quote!(, mut __tallies: [__bt::Tally; #tallies]));
        let parameters = machine.signature.tick_parameters(self.needs_hook());
        let parameters = quote!(#parameters, __entry: #entry<#(#types),*> #flags #tallies);
        let function = self.function(part, &parameters, &TokenStream::new());
        let function = machine.signature.apart(&self.helper("Part", part), part, &function);
        // As wide as a register, so that it indexes the jump table as it is.
        let repr = (!variants.is_empty()).then(|| quote!(#[repr(usize)]));
        quote!(#repr enum #entry<#(#generics),*> { #(#variants,)* } #function)
    }

    fn function(
        &mut self,
        part: usize,
        parameters: &TokenStream,
        locals: &TokenStream,
    ) -> TokenStream {
        let (machine, signature) = (self.machine, &self.machine.signature);
        let own_generics = signature.method_parameters();
        let generics = signature.tick_generics(part == 0 || self.needs_hook());
        let (state, env) =
            (machine.region_type(self.region), machine.env(self.region).parameters());
        let memory = self.passes_memory(part).then(|| {
            let memory = machine.memory_type(Content::Lane(self.region));
            quote!(__memory: &mut #memory,)
        });
        let no_memory = memory.is_none().then(|| quote!(let __memory = &mut ();));
        let (staged, Body { statements, allow }) = (self.declare_locals(part), self.body(part));
        quote! {
            #allow
            #[allow(clippy::too_many_arguments)]
            fn tick<#own_generics #generics>(__state: &mut #state, #memory #parameters #env) -> __bt::Status {
                #no_memory
                #locals
                #staged
                #statements
            }
        }
    }

    /// A local for all that is ever staged in the part, and for all that its groups open.
    fn declare_locals(&self, part: usize) -> TokenStream {
        let (machine, mut places) = (self.machine, BTreeSet::<usize>::new());
        let mut groups = BTreeSet::new();
        let mut blocks: Vec<_> = self.code.parts[part].clone().collect();
        blocks.retain(|&block| !self.code.blocks[block].is_inlined);
        while let Some(block) = blocks.pop() {
            let Block { staged, ops, exit, .. } = &self.code.blocks[block];
            let (mut staged, mut exit) = (staged.clone(), exit.clone());
            let then = if let Exit::IfSome { then, .. } = &exit { Some(then) } else { None };
            groups.extend(self.site(block).groups());
            places.extend(&staged.0);
            for op in ops.iter().chain(then) {
                staged.apply(&machine.layout, op);
                places.extend(&staged.0);
            }
            let next = exit.blocks_mut().map(|block| *block);
            blocks.extend(next.filter(|&block| self.code.blocks[block].is_inlined));
        }
        let staged = self.data(&Staged(places.into_iter().collect()));
        let types = staged.iter().map(|&content| machine.state_type(content));
        let names = self.names(&staged);
        let opened = groups.into_iter().flat_map(|group| machine.opened_by(group));
        let opened = opened.map(|(_, content)| (machine.local_name(content), content));
        let references = opened.collect::<BTreeMap<_, _>>().into_iter().map(|(name, content)| {
            let own = machine.state_type(content);
            quote!(let mut #name: &mut #own;)
        });
        quote!(#(let mut #names: #types;)* #(#references)*)
    }

    fn data(&self, staged: &Staged) -> Vec<Content> {
        staged.0.iter().flat_map(|&place| self.machine.layout.places[place].data.clone()).collect()
    }

    fn names(&self, staged: &[Content]) -> Vec<Ident> {
        let site = Site::new(self.machine, self.region);
        staged.iter().map(|&content| site.staged_name(content)).collect()
    }

    /// What is not needed is left out where calls are not inlined, since passing it takes time.
    fn needs_hook(&self) -> bool {
        let layout = &self.machine.layout;
        let nodes = &layout.regions[self.region].nodes;
        layout.places.iter().any(|place| nodes.contains(&place.node) && !place.halt.is_empty())
    }

    fn passes_memory(&self, part: usize) -> bool {
        part == 0 || self.machine.has_memory(self.region)
    }

    fn helper(&self, role: &str, part: usize) -> Ident {
        self.machine.signature.helper_name(&format!("Region{}{role}", self.region), part)
    }

    /// The way into a part at the block, as a value or as a pattern.
    fn entry(&self, part: usize, block: usize, names: &[Ident]) -> TokenStream {
        let (entry, variant) = (self.helper("Entry", part), entry_variant(block));
        let staged = (!names.is_empty()).then(|| quote!(((#(#names,)*))));
        quote!(#entry::#variant #staged)
    }

    /// Every jump into this part has been written by now, since all come from earlier ones.
    pub fn enter(&mut self, part: usize) -> TokenStream {
        let blocks = self.entries[part].clone();
        let arm = |block: usize| {
            let names = self.names(&self.data(&self.code.blocks[block].staged));
            let given: Vec<_> = names.iter().map(|name| format_ident!("{name}_given")).collect();
            let (entry, jump) = (self.entry(part, block, &given), self.jump(Target::Block(block)));
            // A block that opens its group has not done so yet.
            let site = self.site(block);
            let opens = matches!(self.code.blocks[block].ops.first(), Some(Op::Open(_)));
            let groups: Vec<_> = site.groups().skip(opens.into()).collect();
            let open = site.open_all(&groups);
            quote!(#entry => { #(#names = #given;)* #open #jump })
        };
        let arms: TokenStream = blocks.into_iter().map(arm).collect();
        quote!(match __entry { #arms })
    }

    /// A jump to a block of a later part.
    pub fn call(&mut self, part: usize, block: usize) -> TokenStream {
        self.entries[part].insert(block);
        let entry =
            self.entry(part, block, &self.names(&self.data(&self.code.blocks[block].staged)));
        let memory = self.passes_memory(part).then(|| quote!(__memory,));
        let hook = self.needs_hook().then(|| quote!(, __hook));
        let flags = (self.code.flags > 0).then(|| quote!(, __flags));
        let tallies = (self.code.tallies > 0).then(|| quote!(, __tallies));
        let env = self.machine.env(self.region).arguments();
        let part = self.machine.signature.apart_path(&self.helper("Part", part), part);
        quote!(return #part::tick(__state, #memory __ctx, __watch #hook, #entry #flags #tallies #env);)
    }
}

fn entry_variant(block: usize) -> Ident {
    format_ident!("Block{block}")
}
