//! Planning for a candidate that must lie within some distance.

use super::facts::unconverted;
use super::terms::path;
use super::{Operand, Planner};
use crate::program::value::to_float;
use crate::program::{Expr, ExprKind, Local, PropId, Type, TypeId};
use crate::world::Store;
use crate::world::spot::Spot;
use crate::world::table::{Column, Row};

/// What some references of the candidate lead to is no further than a radius, a float, from a centre.
#[derive(Clone)]
pub(super) struct Within {
    pub path: Vec<PropId>,
    /// The type at the end of the path.
    pub ty: TypeId,
    pub centre: Expr,
    pub radius: Expr,
}

/// A [`Within`] for a filter to test.
#[derive(Clone)]
pub(crate) struct Circle {
    hops: Vec<Column>,
    /// The candidate's and the centre's.
    spots: [Spot; 2],
    centre: Operand,
    radius: Operand,
}

impl Circle {
    #[inline]
    pub(crate) fn holds(&self, store: &Store, inputs: &[u64], row: Row) -> bool {
        let row = self.hops.iter().fold(row, |row, &hop| store.get(row, hop) as Row);
        store.distance(&self.spots, [row, self.centre.value(inputs) as Row]) <= to_float(self.radius.value(inputs))
    }

    /// The stretches of an index by place that hold all within it. A radius that reaches `null` reaches every key.
    pub(crate) fn squares(&self, store: &Store, inputs: &[u64]) -> impl Iterator<Item = (i64, i64)> + use<> {
        let centre = store.position(&self.spots[1], self.centre.value(inputs) as Row);
        crate::world::spot::squares(centre, to_float(self.radius.value(inputs)))
    }
}

/// For the distance between what the candidate leads to and something else: those two.
pub(crate) fn measured_from(e: &Expr, var: Local) -> Option<(&Expr, &Expr)> {
    let ExprKind::Distance(a, b) = &unconverted(e).kind else { return None };
    let (moving, centre) = if b.mentions(var) { (b, a) } else { (a, b) };
    (path(moving, var).is_some() && !centre.mentions(var)).then_some((moving, centre))
}

impl Within {
    pub(super) fn new(distance: &Expr, radius: &Expr, var: Local) -> Option<Within> {
        let ((moving, centre), radius) = (measured_from(distance, var)?, radius.clone());
        let radius =
            if radius.ty.is_float() { radius } else { distance.with(Type::Float, ExprKind::Convert(radius.into())) };
        Some(Within { path: path(moving, var)?, ty: moving.entity_type(), centre: centre.clone(), radius })
    }
}

impl Planner<'_> {
    /// For a type that the checker has found to have `x` and `y`.
    pub(crate) fn spot(&self, ty: TypeId) -> Spot {
        let schema = &self.program.schema;
        Spot::new(schema, self.layout, schema.axes(ty).expect("a distance is between things with a position"))
    }

    pub(super) fn circle(&mut self, within: &Within) -> Circle {
        Circle {
            hops: within.path.iter().map(|&hop| self.layout.column(hop)).collect(),
            spots: [within.ty, within.centre.entity_type()].map(|ty| self.spot(ty)),
            centre: self.operand(&within.centre),
            radius: self.operand(&within.radius),
        }
    }
}
