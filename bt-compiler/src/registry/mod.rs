//! `bt_registry!`: the user's leaves as numbered arms of a few `match`es, and their types as the
//! variants of one enum.
//!
//! So a loaded tree holds numbers and no pointers, whatever its context borrows, and its state is
//! `Send` or `Sync` exactly if the user's types are.

mod calls;
mod lines;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::visit_mut::VisitMut;
use syn::{Lifetime, TypeReference, parse_quote};

use crate::syntax::name_text;
use lines::{Line, Parameter, Registry, Role};

pub fn expand(input: TokenStream) -> TokenStream {
    let mut input = input.into_iter();
    let runtime: TokenStream = input.next().into_iter().collect();
    match syn::parse2::<Registry>(input.collect()) {
        Ok(registry) => registry.items(&runtime),
        Err(error) => error.into_compile_error(),
    }
}

fn variant(number: usize) -> Ident {
    format_ident!("T{number}")
}

/// Gives a name to each `'_`, and to the lifetime of each bare `&`.
#[derive(Default)]
struct Lifetimes(Vec<Lifetime>);

impl VisitMut for Lifetimes {
    fn visit_type_reference_mut(&mut self, reference: &mut TypeReference) {
        reference.lifetime.get_or_insert_with(|| Lifetime::new("'_", Span::call_site()));
        syn::visit_mut::visit_type_reference_mut(self, reference);
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident == "_" {
            *lifetime = Lifetime::new(&format!("'__{}", self.0.len()), Span::call_site());
            self.0.push(lifetime.clone());
        }
    }
}

impl Registry {
    fn items(&self, runtime: &TokenStream) -> TokenStream {
        let Self { attributes, visibility, name, types, .. } = self;
        let (mut context, mut lifetimes) = (self.context.clone(), Lifetimes::default());
        lifetimes.visit_type_mut(&mut context);
        let (lifetimes, variants) = (lifetimes.0, (0..types.len()).map(variant));
        // Behind a `&`, a bare `dyn Trait` would take the lifetime of the reference.
        let alias = parse_quote!(__Context<#(#lifetimes),*>);
        let (facts, calls, saves) = (self.facts(), self.calls(&alias), self.saves());
        let traits = self.standard_traits();
        let conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
        quote! {
            #(#attributes)*
            #visibility enum #name {}

            #(#conditions)*
            #[allow(private_interfaces, unreachable_patterns, unused, clippy::all, clippy::pedantic)]
            const _: () = {
                use #runtime::expansion::files as __bt;
                use __bt::Lacks as _;

                #[derive(::core::default::Default)]
                pub enum __Data { #[default] Free, Reserved, #(#variants(#types),)* }

                type #alias = #context;

                #traits
                impl __bt::Registry for #name { #facts #runtime::__if_serde! { #saves } }
                impl<#(#lifetimes),*> __bt::Serves<#context> for #name { #calls }
                #runtime::__if_serde! { use __bt::LacksSerde as _; }
            };
        }
    }

    /// The registry has each trait that all its types have, and passes it on to its trees. Without
    /// the `for`, a bound that does not hold would be an error.
    fn standard_traits(&self) -> TokenStream {
        let Self { name, types, .. } = self;
        let traits = [
            (
                quote!(Clone),
                quote!(
                    fn clone(&self) -> Self {
                        match *self {}
                    }
                ),
            ),
            (
                quote!(PartialEq),
                quote!(
                    fn eq(&self, _: &Self) -> bool {
                        match *self {}
                    }
                ),
            ),
            (quote!(Eq), quote!()),
            (
                quote!(Hash),
                quote!(
                    fn hash<__H: __bt::Hasher>(&self, _: &mut __H) {}
                ),
            ),
        ];
        let traits = traits.map(|(own, methods)| {
            quote!(impl __bt::#own for #name where #(for<'__any> #types: __bt::#own,)* { #methods })
        });
        quote!(#(#traits)* impl __bt::StandsFor for #name {})
    }

    /// What needs no context.
    fn facts(&self) -> TokenStream {
        let (types, context) = (&self.types, &self.context);
        let numbers: Vec<_> = (0..types.len()).collect();
        let variants: Vec<_> = (0..types.len()).map(variant).collect();
        let (names, entries) = (types.iter().map(name_text), self.lines.iter().map(Line::entry));
        let cases = self.arms(&[Role::Case], |Line { name, own_type, .. }| {
            let variant = variant(*own_type);
            // Not through the reference, so that the pattern means what it does in a compiled tree.
            // `matches!` would refuse one that begins with `..=`.
            let fits = quote!(match *__held { #name => true, _ => false });
            quote!(::core::matches!(__value, __Data::#variant(__held) if #fits))
        });
        let guests = self.guests().map(variant);
        quote! {
            type __Data = __Data;
            const __ENTRIES: &'static [__bt::Entry] = &[#(#entries),*];
            const __TYPES: &'static [__bt::Type] = &[#(__bt::Type {
                name: #names,
                has_default: __bt::Probe::<#types>::DEFAULT.is_some(),
                is_clone: __bt::Probe::<#types>::CLONE.is_some(),
                is_copy: __bt::Probe::<#types>::IS_COPY,
                has_eq: __bt::Probe::<#types>::EQ.is_some(),
                has_hash: __bt::Probe::<#types>::HASH.is_some(),
                primitive: __bt::Probe::<#types>::PRIMITIVE,
            }),*];
            const __HAS_CLOCK: bool = __bt::Probe::<#context>::NOW.is_some();
            const __HAS_RANDOM: bool = __bt::Probe::<#context>::DRAW.is_some();

            #[inline]
            fn __reserved() -> __Data { __Data::Reserved }
            #[inline]
            fn __is_free(__slot: &__Data) -> bool { ::core::matches!(__slot, __Data::Free) }
            fn __default(__type: usize) -> __bt::Option<__Data> {
                match __type {
                    #(#numbers => __bt::Some(__Data::#variants(__bt::Probe::<#types>::DEFAULT?())),)*
                    _ => __bt::None,
                }
            }
            #[inline(always)]
            fn __literal(__type: usize, __literal: &__bt::Literal) -> __bt::Option<__Data> {
                match __type {
                    #(#numbers => __bt::Probe::<#types>::of_literal(__literal).map(__Data::#variants),)*
                    _ => __bt::None,
                }
            }
            fn __clone(__value: &__Data) -> __bt::Option<__Data> {
                match __value {
                    #(__Data::#variants(__own) => __bt::Some(__Data::#variants(__bt::Probe::<#types>::CLONE?(__own))),)*
                    __Data::Free => __bt::Some(__Data::Free),
                    __Data::Reserved => __bt::Some(__Data::Reserved),
                }
            }
            fn __eq(__value: &__Data, __other: &__Data) -> bool {
                match (__value, __other) {
                    #((__Data::#variants(__own), __Data::#variants(__other)) => __bt::Probe::<#types>::EQ.is_some_and(|__eq| __eq(__own, __other)),)*
                    _ => ::core::mem::discriminant(__value) == ::core::mem::discriminant(__other),
                }
            }
            fn __hash(__value: &__Data, __hasher: &mut dyn __bt::Hasher) {
                match __value {
                    #(__Data::#variants(__own) => _ = __bt::Probe::<#types>::HASH.map(|__hash| __hash(__own, __hasher)),)*
                    __Data::Free | __Data::Reserved => {}
                }
            }
            fn __scalar(__value: &__Data) -> __bt::Option<__bt::Scalar> {
                match __value {
                    #(__Data::#variants(__own) => __bt::Probe::<#types>::scalar(__own),)*
                    __Data::Free | __Data::Reserved => __bt::None,
                }
            }
            fn __shown(__value: &__Data) -> __bt::Option<&dyn __bt::Debug> {
                match __value {
                    #(__Data::#variants(__own) => __bt::Shown(__own).get(),)*
                    __Data::Free | __Data::Reserved => __bt::None,
                }
            }
            fn __matches(__entry: u32, __value: &__Data) -> bool {
                match __entry { #cases _ => false }
            }
            fn __guest(__value: &__Data) -> __bt::Option<&dyn __bt::Guest> {
                match __value { #(__Data::#guests(__own) => __bt::Some(__own),)* _ => __bt::None }
            }
        }
    }

    fn guests(&self) -> impl Iterator<Item = usize> {
        self.lines.iter().filter(|line| line.role == Role::Subtree).map(|line| line.own_type)
    }

    /// An arm for the number of each line that has one of the roles.
    fn arms(&self, roles: &[Role], body: impl Fn(&Line) -> TokenStream) -> TokenStream {
        let lines = (0_u32..).zip(&self.lines).filter(|(_, line)| roles.contains(&line.role));
        lines
            .map(|(number, line)| (number, body(line)))
            .map(|(number, body)| quote!(#number => { #body }))
            .collect()
    }

    fn saves(&self) -> TokenStream {
        let (types, numbers) = (&self.types, 0..self.types.len());
        let variants: Vec<_> = numbers.clone().map(variant).collect();
        let guests: Vec<_> = self.guests().collect();
        let (trees, held): (Vec<_>, Vec<_>) =
            guests.iter().map(|&number| (&types[number], variant(number))).unzip();
        quote! {
            fn __write<__S: __bt::Serializer>(__value: &__Data, __to: __S) -> __bt::Result<__S::Ok, __S::Error> {
                match __value {
                    #(__Data::#variants(__own) => __bt::Probe::<#types>::write(__own, __to),)*
                    __Data::Free | __Data::Reserved => __bt::Serializer::serialize_unit(__to),
                }
            }
            fn __read_value<'__de, __D: __bt::Deserializer<'__de>>(__type: usize, __from: __D) -> __bt::Result<__Data, __D::Error> {
                match __type {
                    #(#numbers => __bt::Probe::<#types>::read(__from).map(__Data::#variants),)*
                    _ => __bt::Result::Ok(__Data::Reserved),
                }
            }
            fn __fingerprint(__type: usize) -> __bt::Option<__bt::Fingerprint> {
                match __type { #(#guests => __bt::Probe::<#trees>::FINGERPRINT,)* _ => __bt::None }
            }
            fn __summarize_guest(__tree: &__Data, __base: u32, __to: &mut __bt::Summary<'_>) {
                match __tree { #(__Data::#held(__own) => __bt::Probe::<#trees>::summarize_guest(__own, __base, __to),)* _ => {} }
            }
            fn __write_guest<__S: __bt::SerializeSeq>(__tree: &__Data, __base: u32, __to: &mut __bt::Sink<__S>) {
                match __tree { #(__Data::#held(__own) => __bt::Probe::<#trees>::write_guest(__own, __base, __to),)* _ => {} }
            }
            fn __read_guest<'__de, __A: __bt::SeqAccess<'__de>>(
                __tree: &mut __Data, __base: u32, __from: &mut __bt::Source<__A>,
            ) -> __bt::Result<(), __A::Error> {
                match __tree {
                    #(__Data::#held(__own) => __bt::Probe::<#trees>::read_guest(__own, __base, __from),)*
                    _ => __bt::Result::Ok(()),
                }
            }
        }
    }
}

impl Line {
    fn entry(&self) -> TokenStream {
        let (role, name) = (format_ident!("{}", format!("{:?}", self.role)), name_text(&self.name));
        let (maker, own_type) =
            (self.maker.as_ref().map(name_text).unwrap_or_default(), self.own_type);
        let parameters = self.parameters.iter().map(|parameter| match parameter {
            Parameter::Value(number) => quote!(Value(#number)),
            Parameter::Shared(number) => quote!(Shared(#number)),
            Parameter::Mutable(number) => quote!(Mutable(#number)),
            Parameter::Text => quote!(Text),
        });
        let item_type = self.item_type.map_or(quote!(None), |number| quote!(Some(#number)));
        let tree = &self.name;
        let guest = if self.role == Role::Subtree {
            quote!(Some((<#tree as __bt::Machine>::TABLE, <#tree as __bt::Machine>::CAN_PROTECT)))
        } else {
            quote!(None)
        };
        quote!(__bt::Entry {
            role: __bt::Role::#role,
            name: #name,
            maker: #maker,
            parameters: &[#(__bt::Parameter::#parameters),*],
            own_type: #own_type,
            item_type: __bt::#item_type,
            guest: __bt::#guest,
        })
    }
}
