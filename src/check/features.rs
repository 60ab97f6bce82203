//! What GeoJSON gives besides its properties: `x`, `y`, shapes and `neighbours`.

use super::Checker;
use super::data::imports;
use super::types::Ty;
use crate::program::{PropId, Type, TypeId};
use crate::sheet;
use crate::syntax::ast;

/// The properties that features bring, each with whether only polygons do, and a line on it.
pub(crate) const FEATURE_PROPERTIES: [(&str, bool, &str); 3] = [
    ("x", false, "The first coordinate of its middle, such as a longitude."),
    ("y", false, "The second coordinate of its middle, such as a latitude."),
    ("neighbours", true, "Those that it touches."),
];

/// The name of each type that is imported from features, and whether any of those is a polygon.
pub(crate) fn featured(story: &ast::Story) -> impl Iterator<Item = (&str, bool)> {
    imports(story).filter_map(|(_, data)| {
        let file = data.file.as_ref().map(|(text, start)| sheet::File { text, start: *start })?;
        file.has_features().then(|| (&*data.target.text, file.has_polygons()))
    })
}

impl<'a> Checker<'a> {
    /// Adds those that a type does not declare itself.
    pub(super) fn declare_features(&mut self, story: &'a ast::Story) {
        for (name, has_polygons) in featured(story) {
            let Some(Ty::Is(Type::Entity(ty))) = self.defined_type(name) else { continue };
            self.schema.shaped = self.schema.shaped.or(has_polygons.then_some(ty));
            for (name, is_set, _) in FEATURE_PROPERTIES {
                let is_wanted = !is_set || has_polygons && self.neighbours(ty).is_none();
                if is_wanted && !self.types[ty.index()].props.contains_key(name) {
                    let holds = if is_set { Ty::Is(Type::Entity(ty)) } else { Ty::FLOAT };
                    self.add_property(ty, name, holds, is_set, None);
                }
            }
        }
    }

    /// The set that shared edges fill, by either spelling.
    pub(super) fn neighbours(&self, ty: TypeId) -> Option<PropId> {
        let named = ["neighbours", "neighbors"].into_iter().filter_map(|name| self.types[ty.index()].props.get(name));
        named.copied().find(|prop| {
            let prop = &self.schema.props[prop.index()];
            prop.is_set && prop.ty == Type::Entity(ty)
        })
    }
}
