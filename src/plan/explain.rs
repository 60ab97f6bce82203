//! Plans in an author's words.

use super::{Plan, Source, Way};
use crate::diagnostic::Span;
use crate::program::{PropId, Schema};
use crate::world::Blueprint;
use crate::world::index::{IndexId, Shape, Tally};
use crate::world::table::Column;
use serde::Serialize;
use std::fmt;

/// How one query of a story is answered.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct QueryPlan {
    /// The query.
    pub span: Span,
    /// Where its candidates come from, once the world is large enough for that to pay.
    pub source: String,
    /// Whether it tests every entity of its type, the dead too, although not all of them match.
    pub scans: bool,
    /// The clauses that the evaluator tests one candidate at a time.
    pub evaluated: Vec<Span>,
}

struct Words<'a> {
    schema: &'a Schema,
    blueprint: &'a Blueprint,
    plans: &'a [Plan],
}

impl QueryPlan {
    pub(crate) fn new(span: Span, plan: &Plan, evaluated: &[Span], all: (&Schema, &Blueprint, &[Plan])) -> QueryPlan {
        let words = Words { schema: all.0, blueprint: all.1, plans: all.2 };
        let scans = words.scans(plan, !evaluated.is_empty());
        QueryPlan { span, source: words.plan(plan), scans, evaluated: evaluated.to_vec() }
    }
}

impl fmt::Display for QueryPlan {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", if self.scans { "scans" } else { "reads" }, self.source)?;
        match self.evaluated.len() {
            0 => Ok(()),
            1 => write!(f, ", and evaluates 1 clause for each candidate"),
            clauses => write!(f, ", and evaluates {clauses} clauses for each candidate"),
        }
    }
}

impl Words<'_> {
    /// The way that a large world takes.
    fn best<'p>(&self, plan: &'p Plan) -> &'p Way {
        let is_sharp = |way: &&Way| match &way.source {
            Source::Joined(join) => !matches!(self.best(&self.plans[join.inner as usize]).source, Source::Scan),
            Source::Through(_, inner) => self.plans[*inner as usize].outruns_filter,
            Source::Union(_) => plan.outruns_filter,
            Source::Kin(_) => true,
            _ => way.indexes.is_empty(),
        };
        plan.ways[..plan.rivals].iter().find(is_sharp).unwrap_or(&plan.ways[plan.rivals])
    }

    fn scans(&self, plan: &Plan, evaluates: bool) -> bool {
        let way = self.best(plan);
        matches!(way.source, Source::Scan) && (evaluates || !way.filter.near.is_empty())
    }

    fn plan(&self, plan: &Plan) -> String {
        self.source(&self.best(plan).source, &self.schema.types[plan.ty.index()].name)
    }

    fn source(&self, source: &Source, ty: &str) -> String {
        let prop = |prop: &PropId| &self.schema.props[prop.index()].name;
        match source {
            Source::Scan => format!("every {ty}"),
            Source::Members(index) | Source::Group(index, _) | Source::Range(index, _) | Source::Near(index, _) => {
                self.index(*index)
            }
            Source::Through(index, inner) => {
                format!(
                    "{}, looked up for each match among {}",
                    self.index(*index),
                    self.plan(&self.plans[*inner as usize])
                )
            }
            Source::Joined(join) => {
                let inner = self.plan(&self.plans[join.inner as usize]);
                format!("{}, for each match among {inner}", self.source(&join.source, ty))
            }
            Source::Kin(_) => format!("the kin of one {ty}"),
            Source::One(_) => format!("the one {ty} that is named"),
            Source::Set(set, _) => format!("the members of one `{}` set", prop(set)),
            Source::Holders(set, _) => format!("each {ty} whose `{}` holds the value", prop(set)),
            Source::Union(all) => all.iter().map(|source| self.source(source, ty)).collect::<Vec<_>>().join(", and "),
        }
    }

    fn index(&self, id: IndexId) -> String {
        let spec = &self.blueprint.indexes[id as usize];
        let names = |wanted: &dyn Fn(Column) -> bool| {
            let props = spec.props.iter().filter(|&&prop| wanted(self.blueprint.layout.column(prop)));
            props.map(|prop| format!("`{}`", self.schema.props[prop.index()].name)).collect::<Vec<_>>().join(", ")
        };
        let (how, keys) = match &spec.shape {
            Shape::Members => ("", &[][..]),
            Shape::Dense(column) => ("grouped by", std::slice::from_ref(column)),
            Shape::Hashed(columns) => ("grouped by", &columns[..]),
            Shape::Ordered(column) => ("ordered by", std::slice::from_ref(column)),
            Shape::Placed(spot) => ("placed by", &spot.axes[..]),
        };
        let details = [
            ("filtered on", names(&|column| spec.filter.iter().any(|test| test.reads(column)))),
            (how, names(&|column| keys.contains(&column))),
            ("with a running sum of", names(&|column| spec.tally == Some(Tally::Sum(column)))),
            ("weighted by", names(&|it| matches!(spec.tally, Some(Tally::Weights { column, .. }) if column == it))),
        ];
        let details =
            details.iter().filter(|(_, names)| !names.is_empty()).map(|(how, names)| format!("{how} {names}"));
        format!("an index of {} ({})", self.schema.types[spec.ty.index()].name, details.collect::<Vec<_>>().join("; "))
    }
}
