//! How code gets at the state from where it stands.
//!
//! A change of place needs the whole state of its region, so no borrow of it lasts from one
//! operation to the next. Each finds what it needs anew, and the optimizer drops the tests that it
//! has made before. They cannot fail. Only a group is found once for all the code of its lanes,
//! which leaves the group's own region alone.

use std::iter;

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
    /// The innermost that is open.
    pub group: Option<PlaceId>,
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

impl Machine<'_> {
    /// The data of the group, and the variables of its region that it borrows.
    pub(super) fn opened_by(&self, group: PlaceId) -> Vec<(PlaceId, Content)> {
        let place = &self.layout.places[group];
        let borrows = self.tree.borrows(self.tree.branch(place.node));
        let mut opened = self.holders_of(&borrows, None);
        opened.retain(|&(holder, _)| self.layout.places[holder].region == place.region);
        opened.extend(place.data.iter().map(|&data| (group, data)));
        opened
    }

    /// Those of the variables and the field that a place holds, each with that place.
    fn holders_of(&self, variables: &[Borrow], field: Option<FieldId>) -> Vec<(PlaceId, Content)> {
        let variables = variables.iter().map(|each| self.tree.origin(each.variable));
        let fields = variables.filter_map(|variable| self.layout.variables[variable]).chain(field);
        fields.filter_map(|it| Some((self.layout.fields[it].place?, Content::Field(it)))).collect()
    }
}

impl<'a> Site<'a> {
    pub fn new(machine: &'a Machine<'a>, base: RegionId) -> Self {
        Self { machine, base, group: None, staged: Staged::default(), is_bound: false }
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

    /// Those that are open, from the innermost.
    pub fn groups(&self) -> impl Iterator<Item = PlaceId> + use<'a> {
        let layout = &self.machine.layout;
        iter::successors(self.group, |&group| {
            let region = layout.places[group].region;
            layout.regions[region].group.filter(|_| layout.regions[region].owner != region)
        })
    }

    pub fn open(&self, group: PlaceId) -> TokenStream {
        let opened = self.machine.opened_by(group);
        let names: Vec<_> = opened.iter().map(|&(_, it)| self.machine.local_name(it)).collect();
        let found = self.find_in_region(opened, Some(group), None);
        quote!((#(#names),*) = { #found (#(#names),*) };)
    }

    /// Opens groups that are given from the innermost.
    pub fn open_all(&self, groups: &[PlaceId]) -> TokenStream {
        groups.iter().rev().map(|&group| self.open(group)).collect()
    }

    fn find(&self, needs: &Needs) -> TokenStream {
        if self.is_bound {
            return TokenStream::new();
        }
        let (layout, tree) = (&self.machine.layout, self.machine.tree);
        let mut wanted = self.machine.holders_of(&needs.variables, needs.field);
        if let Some(place) = needs.place {
            wanted.extend(layout.places[place].data.iter().map(|&data| (place, data)));
        }
        // The others are parameters of the function, or a group has opened them.
        wanted.retain(|&(place, _)| {
            let region = layout.places[place].region;
            layout.regions[region].owner == layout.regions[self.base].owner
                && self.groups().all(|group| layout.places[group].region != region)
        });
        let found = self.find_in_region(wanted, needs.place, needs.region);
        let converted = needs.variables.iter().filter_map(|each| {
            let name = variable_name(each.variable);
            let value = tree.variables[each.variable].lent.as_ref().map(|_| self.lent(*each))?;
            Some(quote!(let #name = #value;))
        });
        quote!(#found #(#converted)*)
    }

    /// Binds data of one region, in which the place `running` runs, and the state of `region`.
    fn find_in_region(
        &self,
        wanted: Vec<(PlaceId, Content)>,
        running: Option<PlaceId>,
        region: Option<RegionId>,
    ) -> TokenStream {
        let (machine, layout) = (self.machine, &self.machine.layout);
        let (staged, held): (Vec<_>, Vec<_>) =
            wanted.into_iter().partition(|(place, _)| self.staged.0.contains(place));
        let regions = held.first().map(|&(place, _)| layout.places[place].region).into_iter();
        let lanes = regions.chain(region).filter(|&it| it != self.base).filter_map(|region| {
            let lanes = machine.local_name(Content::Lanes(layout.regions[region].group?));
            let (name, lane) = (self.state(region), machine.member(Content::Lane(region)));
            Some(quote!(let #name = &mut #lanes.#lane;))
        });
        let staged = staged.into_iter().map(|(_, content)| {
            let (name, value) = (machine.local_name(content), self.staged_name(content));
            quote!(let #name = &mut #value;)
        });
        let held = self.find_held(&held, running.filter(|place| !self.staged.0.contains(place)));
        quote!(#(#lanes)* #(#staged)* #held)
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
