//! The traits of a tree with parameters, which runs only as a subtree.
//!
//! rustc shows their type parameters in its advice, so those have readable names.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{GenericParam, Type, parse_quote};

use super::{Machine, number};
use crate::syntax::Parameter;

impl Machine<'_> {
    pub(super) fn parameter_traits(&self, parameters: &[Parameter]) -> TokenStream {
        let signature = &self.signature;
        let (own, context) = (signature.tree_type(), &signature.context);
        let values = parameters.iter().enumerate().map(|(index, parameter)| {
            let (index, value) = (number(index), value_type(&parameter.rust_type));
            let header = signature.implement(&quote!(__bt::Parameter<#index> for #own));
            quote!(#header { type Owned = #value; })
        });
        let has_parameters =
            signature.implement_in_context(&quote!(__bt::HasParameters<#context> for #own));
        let count = number(parameters.len());
        let takes = signature.implement_in_context(&quote!(__bt::Takes<#count, #context> for #own));
        let no_context =
            parse_quote!(CallersContext: ?__bt::Sized + __bt::RunsWithoutArguments<Self>);
        let tree =
            signature.implement_with(&[no_context], &quote!(__bt::Tree<CallersContext> for #own));
        let arguments = self.arguments_trait(parameters);
        quote! {
            #arguments
            #has_parameters {}
            #takes {}
            #(#values)*
            #tree {
                fn tick(&mut self, _: &mut CallersContext) -> __bt::Status { __bt::Failure }
                fn halt(&mut self, _: &mut CallersContext) {}
                fn reset(&mut self, _: &mut CallersContext) {}
            }
        }
    }

    fn arguments_trait(&self, parameters: &[Parameter]) -> TokenStream {
        let (own, context) = (self.signature.tree_type(), &self.signature.context);
        let names: Vec<_> =
            (0..parameters.len()).map(|index| format_ident!("SubtreeArgument{index}")).collect();
        let generics =
            names.iter().zip(parameters).map(|(name, Parameter { rust_type, is_mutable, .. })| {
                let bound =
                    if *is_mutable { quote!(MutableArgument) } else { quote!(SharedArgument) };
                parse_quote!(#name: __bt::#bound<#rust_type>)
            });
        let generics: Vec<GenericParam> =
            self.signature.context_parameters.iter().cloned().chain(generics).collect();
        let header = self.signature.implement_with(
            &generics,
            &quote!(__bt::ArgumentsOf<#own, #context> for (#(#names,)*)),
        );
        // The parameters are the first variables.
        let arguments = self.layout.regions[0].borrows.iter().map(|borrow| {
            let index = number(borrow.variable);
            if parameters[borrow.variable].is_mutable {
                quote!(, __bt::MutableArgument::mutable(self.#index))
            } else {
                quote!(, __bt::SharedArgument::shared(self.#index))
            }
        });
        let method =
            self.guest_method(&quote!(tick_as_guest), &quote!(self,), &arguments.collect());
        quote!(#header { #method })
    }
}

/// A value of an unsized type, such as the literal for a `&str`, is a reference.
fn value_type(target: &TokenStream) -> TokenStream {
    let is_unsized = matches!(
        syn::parse2(target.clone()),
        Ok(Type::Slice(_) | Type::TraitObject(_) | Type::Paren(_))
    );
    if is_unsized || target.to_string() == "str" {
        quote!(&'static #target)
    } else {
        target.clone()
    }
}
