//! What a story declares, kept from its load so that a request is checked against it at the cost of the request alone.

use std::borrow::Cow;
use std::ops::{Deref, DerefMut};

use super::{Checker, constants, declare, names, tables};
use crate::maps::Map;
use crate::program::Program;

/// A part of the checker that a request borrows from its story. Writing to a borrowed one copies it first.
#[derive(Default)]
pub(super) struct Lent<'a, T: Clone>(Cow<'a, T>);

impl<T: Clone> Lent<'_, T> {
    pub(super) fn into_owned(self) -> T {
        self.0.into_owned()
    }
}

impl<T: Clone> Deref for Lent<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Clone> DerefMut for Lent<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.to_mut()
    }
}

fn lend<T: Clone>(part: &T) -> Lent<'_, T> {
    Lent(Cow::Borrowed(part))
}

macro_rules! declared {
    ($($part:ident: $ty:ty),+ $(,)?) => {
        /// The parts of a story's checker that outlast it, besides the [`Program`].
        pub(crate) struct Declared<'a> {
            $($part: $ty,)+
        }

        impl<'a> Checker<'a> {
            pub(super) fn take_declared(&mut self) -> Declared<'a> {
                Declared {
                    $($part: std::mem::take(&mut self.$part).into_owned(),)+
                }
            }

            /// A checker for one request to a story.
            pub(super) fn against(program: &'a Program, declared: &'a Declared<'a>) -> Checker<'a> {
                Checker {
                    $($part: lend(&declared.$part),)+
                    story: Some(program),
                    edition: program.edition,
                    schema: lend(&program.schema),
                    rules: lend(&program.rules),
                    ..Checker::default()
                }
            }
        }
    };
}

declared! {
    names: names::Names<'a>,
    types: Vec<declare::TypeInfo<'a>>,
    props: Vec<declare::PropInfo<'a>>,
    enums: Vec<declare::EnumInfo<'a>>,
    property_names: Map<&'a str, ()>,
    params: Vec<constants::Param<'a>>,
    tables: tables::Tables<'a>,
    signatures: Vec<declare::Signature<'a>>,
}
