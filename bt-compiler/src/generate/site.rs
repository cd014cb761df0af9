//! How code gets at the state from where it stands.
//!
//! A change of place needs the whole state of its region, so no borrow of it lasts from one
//! operation to the next. Each finds what it needs anew, and the optimizer drops the tests that it
//! has made before. They cannot fail.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::Machine;
use super::calls::written_type;
use super::env::variable_name;
use super::moves::find_method;
use super::rust::located_at;
use crate::ir::{Content, FieldId, PlaceId, RegionId, Staged};
use crate::tree::Borrow;

#[derive(Clone)]
pub struct Site<'a> {
    pub machine: &'a Machine<'a>,
    /// The region whose state is `__state`.
    pub base: RegionId,
    pub staged: Staged,
    /// Whether locals already refer to all that the code needs.
    pub is_bound: bool,
}

/// What some code needs references to, each in its local.
#[derive(Default)]
pub struct Needs {
    pub variables: Vec<Borrow>,
    pub field: Option<FieldId>,
    /// All its own data. It is known to run.
    pub place: Option<PlaceId>,
    pub region: Option<RegionId>,
}

impl<'a> Site<'a> {
    pub fn new(machine: &'a Machine<'a>, base: RegionId) -> Self {
        Self { machine, base, staged: Staged::default(), is_bound: false }
    }

    /// The local that refers to the region's state.
    pub fn state(&self, region: RegionId) -> Ident {
        if region == self.base { format_ident!("__state") } else { format_ident!("__lane{region}") }
    }

    /// The local that holds the content while its place is staged.
    pub fn staged_name(&self, content: Content) -> Ident {
        format_ident!("__new_{}", self.machine.member(content))
    }

    /// `code`, after what it needs has been found.
    pub fn with(&self, needs: &Needs, code: TokenStream) -> TokenStream {
        let found = self.find(needs);
        if found.is_empty() { code } else { quote!({ #found #code }) }
    }

    pub fn with_region(
        &self,
        id: RegionId,
        code: impl FnOnce(&Ident) -> TokenStream,
    ) -> TokenStream {
        self.with(&Needs { region: Some(id), ..Needs::default() }, code(&self.state(id)))
    }

    fn find(&self, needs: &Needs) -> TokenStream {
        if self.is_bound {
            return TokenStream::new();
        }
        let (layout, tree) = (&self.machine.layout, self.machine.tree);
        let variables = needs.variables.iter().map(|each| tree.origin(each.variable));
        let fields = variables.filter_map(|variable| layout.variables[variable]).chain(needs.field);
        let owner = layout.regions[self.base].owner;
        // The others are in the memory, or are parameters of the function.
        let mut wanted: Vec<_> = fields
            .filter_map(|field| Some((layout.fields[field].place?, Content::Field(field))))
            .filter(|&(place, _)| layout.regions[layout.places[place].region].owner == owner)
            .collect();
        if let Some(place) = needs.place {
            wanted.extend(layout.places[place].data.iter().map(|&data| (place, data)));
        }
        let found = self.find_in_regions(wanted, needs);
        let converted = needs.variables.iter().filter_map(|each| {
            let name = variable_name(each.variable);
            let value = tree.variables[each.variable].lent.as_ref().map(|_| self.lent(*each))?;
            Some(quote!(let #name = #value;))
        });
        quote!(#found #(#converted)*)
    }

    /// Works from the innermost region outwards, since a lane's state is data of the region above.
    fn find_in_regions(&self, mut wanted: Vec<(PlaceId, Content)>, needs: &Needs) -> TokenStream {
        let (machine, layout) = (self.machine, &self.machine.layout);
        let regions = wanted.iter().map(|&(place, _)| layout.places[place].region);
        let (mut next, mut running) = (regions.chain(needs.region).max(), needs.place);
        let mut statements = Vec::new();
        while let Some(region) = next {
            let own = wanted.iter().filter(|&&(place, _)| layout.places[place].region == region);
            let (staged, held): (Vec<_>, Vec<_>) =
                own.copied().partition(|(place, _)| self.staged.0.contains(place));
            statements.extend(staged.into_iter().map(|(_, content)| {
                let (name, value) = (machine.local_name(content), self.staged_name(content));
                quote!(let #name = &mut #value;)
            }));
            let known = running.filter(|place| !self.staged.0.contains(place));
            statements.extend(self.find_held(&held, known));
            running = layout.regions[region].group.filter(|_| region != self.base);
            let is_needed = !held.is_empty() || needs.region == Some(region);
            if let (Some(group), true) = (running, is_needed) {
                let (name, lanes) = (self.state(region), machine.local_name(Content::Lanes(group)));
                let lane = machine.member(Content::Lane(region));
                statements.push(quote!(let #name = &mut #lanes.#lane;));
                wanted.push((group, Content::Lanes(group)));
            }
            next = running.map(|group| layout.places[group].region);
        }
        statements.into_iter().rev().collect()
    }

    /// Binds data of one region, at the place `known` if it is known.
    fn find_held(
        &self,
        held: &[(PlaceId, Content)],
        known: Option<PlaceId>,
    ) -> Option<TokenStream> {
        let machine = self.machine;
        let &(innermost, content) = held.iter().max_by_key(|&&(place, _)| place)?;
        let holder = &machine.layout.places[innermost];
        let state = self.state(holder.region);
        if let (None, true, Some(field)) = (known, holder.is_scope, content.field()) {
            let found = machine.found_with(innermost, field).into_iter();
            let names = found.map(|field| machine.local_name(Content::Field(field)));
            let (region, find) = (machine.region_type(holder.region), find_method(field));
            return Some(
                quote!(let __bt::Some((#(#names,)*)) = #region::#find(#state) else { return __bt::Failure };),
            );
        }
        let place = known.unwrap_or(innermost);
        let names: Vec<_> = held.iter().map(|&(_, it)| (it, machine.local_name(it))).collect();
        let inside = machine.binding(place, &names);
        let pattern = machine.any_place(&machine.region_name(holder.region), &[place], &inside);
        Some(quote!(let #pattern = #state else { return __bt::Failure };))
    }

    /// A reference to a variable, converted for each spliced subtree to which it has been lent.
    fn lent(&self, Borrow { variable, is_mutable }: Borrow) -> TokenStream {
        let tree = self.machine.tree;
        let Some(argument) = &tree.variables[variable].lent else {
            let (name, borrow) = (variable_name(variable), super::env::borrow(is_mutable));
            return quote!(#borrow *#name);
        };
        let given = self.lent(Borrow { variable: argument.variable, is_mutable });
        let function = if is_mutable { quote!(lend_mutably) } else { quote!(lend) };
        let taken = written_type(tree, variable);
        let given = quote_spanned!(located_at(argument.name.span())=> { #given });
        quote!(__bt::#function::<#taken>(#given))
    }
}
