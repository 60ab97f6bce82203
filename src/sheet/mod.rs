//! Data files, as cells of text with their places. It knows no types: the checker makes values of them.

mod csv;
mod geojson;
pub(crate) mod numbers;
pub(crate) mod shapes;

use std::borrow::Cow;
use std::ops::Range;

use crate::diagnostic::{Diagnostic, Span};

#[derive(Clone)]
pub(crate) struct Cell<'a> {
    /// Without the spaces around it. It is empty if the cell is.
    pub text: Cow<'a, str>,
    pub span: Span,
}

#[derive(Default)]
pub(crate) struct Sheet<'a> {
    pub header: Vec<Cell<'a>>,
    /// No row is empty, or longer than the header.
    rows: Vec<Range<usize>>,
    cells: Vec<Cell<'a>>,
    /// The decimal mark that goes with this kind of file, if one does.
    pub usual_mark: Option<char>,
    /// The one that its format prescribes.
    pub fixed_mark: Option<char>,
    /// For features, the polygons of each row.
    pub shapes: Vec<Vec<shapes::Polygon>>,
    /// For features, whether all lie where longitudes and latitudes can.
    pub in_degrees: Option<bool>,
    pub warnings: Vec<Diagnostic>,
}

/// A file's text, and its offset in the source.
#[derive(Clone, Copy)]
pub(crate) struct File<'a> {
    pub text: &'a str,
    pub start: u32,
}

impl<'a> File<'a> {
    /// The place of a part of its text.
    fn span(self, part: &str) -> Span {
        let start = self.start + (part.as_ptr().addr() - self.text.as_ptr().addr()) as u32;
        Span { start, end: start + part.len() as u32 }
    }

    fn cell(self, written: &'a str, text: Cow<'a, str>) -> Cell<'a> {
        // As in a story, a no-break space is a plain one.
        let text = match text.bytes().any(|byte| matches!(byte, b'\r' | 0xa0)) {
            true => text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ").into(),
            false => text,
        };
        Cell { text, span: self.span(written) }
    }

    /// Each line that is not blank.
    pub(crate) fn lines(self) -> impl Iterator<Item = Cell<'a>> {
        let lines = self.text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
        lines.map(move |line| self.cell(line, line.into()))
    }

    /// `is_column` tells whether a text would be understood as the header of a column.
    pub(crate) fn sheet(self, is_column: &dyn Fn(&str) -> bool) -> Result<Sheet<'a>, Box<Diagnostic>> {
        if self.has_features() { geojson::read(self, is_column) } else { csv::read(self, is_column) }
    }

    pub(crate) fn has_features(self) -> bool {
        self.text.trim_start().starts_with('{')
    }

    pub(crate) fn has_polygons(self) -> bool {
        self.has_features() && ["\"Polygon\"", "\"MultiPolygon\""].iter().any(|kind| self.text.contains(kind))
    }
}

impl<'a> Sheet<'a> {
    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    fn row(&self, row: usize) -> &[Cell<'a>] {
        &self.cells[self.rows[row].clone()]
    }

    pub(crate) fn row_span(&self, row: usize) -> Span {
        self.row(row).iter().map(|cell| cell.span).reduce(Span::to).unwrap_or_default()
    }

    /// A cell, unless it is empty.
    pub(crate) fn cell(&self, row: usize, column: usize) -> Option<&Cell<'a>> {
        self.row(row).get(column).filter(|cell| !cell.text.is_empty())
    }

    /// The cells of a column that are not empty.
    pub(crate) fn column(&self, column: usize) -> impl Iterator<Item = &Cell<'a>> {
        (0..self.len()).filter_map(move |row| self.cell(row, column))
    }
}

/// A header or a word, without what spreadsheets and their users vary: case, spaces, hyphens and underscores.
pub(crate) fn folded(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&c| !c.is_whitespace() && c != '_' && c != '-').flat_map(char::to_lowercase)
}

/// Spreadsheets write `TRUE` in their user's language.
pub(crate) fn truth(text: &str) -> Option<bool> {
    const TRUE: [&str; 14] = [
        "true",
        "yes",
        "y",
        "1",
        "x",
        "wahr",
        "vrai",
        "verdadero",
        "vero",
        "verdadeiro",
        "waar",
        "sant",
        "prawda",
        "истина",
    ];
    const FALSE: [&str; 11] = ["false", "no", "n", "0", "falsch", "faux", "falso", "onwaar", "falskt", "fałsz", "ложь"];
    let is = |word: &&str| text.chars().flat_map(char::to_lowercase).eq(word.chars());
    TRUE.iter().any(is).then_some(true).or_else(|| FALSE.iter().any(is).then_some(false))
}
