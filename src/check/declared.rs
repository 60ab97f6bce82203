//! What a story declares, kept from its load so that a request is checked against it at the cost of the request alone.

use std::borrow::Cow;
use std::ops::{Deref, DerefMut};

use super::types::Ty;
use super::{Checker, constants, declare, names, tables};
use crate::diagnostic::Span;
use crate::maps::Map;
use crate::program::{EnumId, Program, PropId, Schema, Type, TypeId};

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
                let mut checker = Checker {
                    $($part: lend(&declared.$part),)+
                    story: Some(program),
                    edition: program.edition,
                    schema: lend(&program.schema),
                    rules: lend(&program.rules),
                    ..Checker::default()
                };
                checker.declare_gone(&program.schema);
                checker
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

impl<'a> Checker<'a> {
    /// Lets a request read the types, properties and enums that only the past of a saved world has.
    fn declare_gone(&mut self, schema: &'a Schema) {
        for _ in &schema.types[self.types.len()..] {
            self.types.push(declare::TypeInfo::default());
        }
        for gone in &schema.enums[self.enums.len()..] {
            let (name, values) = (&*gone.name, Map::default());
            self.enums.push(declare::EnumInfo { name, span: Span::NOWHERE, values, incomplete: false, table: None });
        }
        for (id, prop) in (0..).map(PropId).zip(&schema.props).skip(self.props.len()) {
            let (ty, secret) = (Ty::Is(prop.ty), prop.secret);
            self.props.push(declare::PropInfo { ty, declared: None, secret, first_read: None, written: true });
            self.types[prop.owner.index()].props.insert(&prop.name, id);
            self.property_names.insert(&prop.name, ());
        }
    }

    pub(super) fn gone_type(&self, name: &str) -> Option<Ty> {
        let schema = &self.story?.schema;
        let types = (0..).zip(&schema.types).map(|(id, it)| (&it.name, it.gone, Type::Entity(TypeId(id))));
        let mut all = types.chain((0..).zip(&schema.enums).map(|(id, it)| (&it.name, it.gone, Type::Enum(EnumId(id)))));
        all.find(|(known, gone, _)| gone.is_some() && *known == name).map(|(.., ty)| Ty::Is(ty))
    }
}
