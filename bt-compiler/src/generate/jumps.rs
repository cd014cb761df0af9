//! Blocks as statements. Rust has no `goto`, but every jump goes forward, so a `break` out of a
//! labelled block that ends just before the target does the same.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::Lifetime;

use super::Machine;
use super::site::Site;
use crate::ir::{Block, Code, RegionId, Target};

/// Writes the blocks of one tick, in order.
pub struct Writer<'a> {
    pub machine: &'a Machine<'a>,
    pub code: &'a Code<'a>,
    pub region: RegionId,
    part: usize,
    /// The block that is written after the current one, if it is in the same part.
    next: Option<usize>,
    /// Whether some statement falls through to `next`.
    falls_through: bool,
    /// How many statements the part has so far.
    statements: usize,
    /// For each block that needs a label, the first statement that breaks to it.
    first_break: BTreeMap<usize, usize>,
    /// For each part, the blocks at which earlier ones enter it.
    pub entries: Vec<BTreeSet<usize>>,
}

pub struct Body {
    pub statements: TokenStream,
    /// For the function, if it has a statement that nothing leads to, such as one after `running`.
    pub allow: Option<TokenStream>,
}

/// Statements that are not yet inside a labelled block.
struct Run {
    /// The number of the first.
    start: usize,
    tokens: TokenStream,
}

impl<'a> Writer<'a> {
    pub fn new(machine: &'a Machine<'a>, region: RegionId) -> Self {
        let code = &machine.layout.regions[region].tick;
        Self {
            machine,
            code,
            region,
            part: 0,
            next: None,
            falls_through: false,
            statements: 0,
            first_break: BTreeMap::new(),
            entries: vec![BTreeSet::new(); code.parts.len()],
        }
    }

    pub fn body(&mut self, part: usize) -> Body {
        let code = self.code;
        let blocks: Vec<_> =
            code.parts[part].clone().filter(|&at| !code.blocks[at].is_inlined).collect();
        (self.part, self.statements, self.next) = (part, 0, blocks.first().copied());
        self.falls_through = part == 0;
        let entry = if part == 0 { TokenStream::new() } else { self.enter(part) };
        let (mut runs, mut has_dead_code) = (vec![Run { start: 0, tokens: entry }], false);
        for (index, &block) in blocks.iter().enumerate() {
            if let Some(first) = self.first_break.remove(&block) {
                let outermost = runs.iter().rposition(|run| run.start <= first).unwrap_or(0);
                let (start, label) = (runs[outermost].start, self.label(block));
                let inside: TokenStream = runs.drain(outermost..).map(|run| run.tokens).collect();
                runs.push(Run { start, tokens: quote!(#label: { #inside }) });
            } else {
                has_dead_code |= !self.falls_through;
            }
            self.falls_through = false;
            (self.statements, self.next) = (index + 1, blocks.get(index + 1).copied());
            runs.push(Run { start: index + 1, tokens: self.block(block) });
        }
        Body {
            statements: runs.into_iter().map(|run| run.tokens).collect(),
            allow: has_dead_code.then(|| quote!(#[allow(unreachable_code)])),
        }
    }

    /// Statements that go to the target. They must come last in the current block's statement.
    pub fn jump(&mut self, target: Target) -> TokenStream {
        let block = match target {
            Target::Block(block) => block,
            Target::Finish(result) if self.machine.layout.regions[self.region].is_unordered => {
                let status = super::status(result);
                return quote!(return #status;);
            }
            Target::Finish(result) => {
                let status = super::status(result);
                return quote!(return __bt::finish(__state, #status););
            }
            Target::Pause => return quote!(return __bt::Running;),
        };
        if self.code.blocks[block].is_inlined {
            return self.block(block);
        }
        if self.next == Some(block) {
            self.falls_through = true;
            return TokenStream::new();
        }
        let part = self.code.part_of(block);
        if part == self.part {
            self.first_break.entry(block).or_insert(self.statements);
            let label = self.label(block);
            return quote!(break #label;);
        }
        self.call(part, block)
    }

    pub fn site(&self, block: usize) -> Site<'a> {
        let Block { group, staged, .. } = &self.code.blocks[block];
        Site { group: *group, staged: staged.clone(), ..Site::new(self.machine, self.region) }
    }

    fn block(&mut self, block: usize) -> TokenStream {
        let (mut site, block) = (self.site(block), &self.code.blocks[block]);
        let (ops, exit) = (site.ops(&block.ops), self.exit(&block.exit, &site));
        quote!(#ops #exit)
    }

    /// It is named after the node that a jump to the block leaves, as in `break 'attack_4`.
    fn label(&self, block: usize) -> Lifetime {
        let node = &self.machine.tree[self.code.blocks[block].follows];
        let is_word = |text: &&str| {
            text.starts_with(|first: char| first.is_ascii_alphabetic())
                && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        };
        let name = node.name();
        let names = [node.label.as_deref(), name.rsplit("::").next()];
        let word = names.into_iter().flatten().find(is_word).unwrap_or(node.kind.keyword());
        Lifetime::new(&format!("'{word}_{block}"), Span::call_site())
    }
}
