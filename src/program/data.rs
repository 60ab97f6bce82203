//! The rows of a story's data files, checked and in the order of their creation.

use std::ops::Range;

use super::{PropId, TypeId};
use crate::diagnostic::Span;
use crate::sheet::shapes::Polygon;

/// The name of the `@start` event that creates them, which no event of a story's own can have.
pub(crate) const IMPORT_RULE: &str = "data import";

#[derive(Default)]
pub(crate) struct Data {
    pub rows: Vec<DataRow>,
    /// A value is as a world holds it, but a string is from [`Data::keep`], and a reference counts `rows` from 1 unless
    /// it is to a singleton. A set has a cell for each member.
    pub cells: Vec<(PropId, u64)>,
    /// The polygons of the rows that have any, each with its place in `rows`.
    pub shapes: Vec<(usize, Vec<Polygon>)>,
    /// Whether there are features, and all lie where longitudes and latitudes can.
    pub in_degrees: bool,
    texts: String,
}

pub(crate) struct DataRow {
    pub ty: TypeId,
    pub span: Span,
    /// A text by which it is known again in an edited file: its `id`, its name, its key, or else all that it holds.
    pub identity: u64,
    pub cells: Range<usize>,
}

impl Data {
    pub(crate) fn keep(&mut self, text: &str) -> u64 {
        self.texts.push_str(text);
        (self.texts.len() as u64) << 32 | text.len() as u64
    }

    pub(crate) fn text(&self, kept: u64) -> &str {
        let end = (kept >> 32) as usize;
        &self.texts[end - kept as u32 as usize..end]
    }

    pub(crate) fn cells(&self, row: &DataRow) -> &[(PropId, u64)] {
        &self.cells[row.cells.clone()]
    }
}
