//! CSV as spreadsheets save it: with commas, semicolons or tabs, and perhaps a title above the header.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::{Cell, File, Sheet};
use crate::diagnostic::{Diagnostic, Span};

const DELIMITERS: [u8; 3] = *b",;\t";
/// How many rows with something in them are searched for the header.
const SEARCHED: usize = 30;

struct Rows<'a> {
    file: File<'a>,
    reader: Reader,
    delimiter: u8,
    at: usize,
    /// The first cell whose quotes do not pair.
    broken: Option<Span>,
}

impl<'a> Rows<'a> {
    fn new(file: File<'a>, delimiter: u8) -> Self {
        Rows { file, reader: ReaderBuilder::new().delimiter(delimiter).build(), delimiter, at: 0, broken: None }
    }

    /// The next cell as written, and whether it ends its row. The reader's own copy is dropped, since it has no place.
    fn next_cell(&mut self) -> Option<(&'a str, bool)> {
        let (from, mut copy) = (self.at, [0; 64]);
        loop {
            let (result, read, _) = self.reader.read_field(&self.file.text.as_bytes()[self.at..], &mut copy);
            self.at += read;
            match result {
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                ReadFieldResult::End => return None,
                ReadFieldResult::Field { record_end } => {
                    let written = &self.file.text[from..self.at - usize::from(!record_end)];
                    return Some((written.trim(), record_end));
                }
            }
        }
    }

    fn unquoted(&mut self, written: &'a str) -> Cow<'a, str> {
        let Some(rest) = written.strip_prefix('"') else { return written.into() };
        match rest.strip_suffix('"') {
            Some(inner) if !inner.contains('"') => return inner.trim().into(),
            Some(inner) if !inner.replace("\"\"", "").contains('"') => {
                return inner.trim().replace("\"\"", "\"").into();
            }
            // `"Old" Tom`, from a program that quotes nothing.
            _ if rest.matches('"').count() % 2 == 1 && !rest.contains(['\n', '\r', self.delimiter.into()]) => {}
            _ => _ = self.broken.get_or_insert(self.file.span(&written[..1])),
        }
        written.into()
    }

    /// Adds the cells of the next row that is not empty, and tells whether there was one.
    fn next_row(&mut self, cells: &mut Vec<Cell<'a>>) -> bool {
        let (start, mut is_filled) = (cells.len(), false);
        while let Some((written, ends_row)) = self.next_cell() {
            let text = self.unquoted(written);
            is_filled |= !text.is_empty();
            cells.push(self.file.cell(written, text));
            if ends_row && is_filled {
                return true;
            } else if ends_row {
                cells.truncate(start);
            }
        }
        false
    }
}

fn filled(row: &[Cell]) -> usize {
    row.iter().filter(|cell| !cell.text.is_empty()).count()
}

/// How many columns are understood with this delimiter, and how many rows stand above the header.
fn find_header(file: File, delimiter: u8, is_column: &dyn Fn(&str) -> bool) -> Option<(usize, usize)> {
    let (mut rows, mut cells, mut seen) = (Rows::new(file, delimiter), vec![], vec![]);
    while seen.len() < SEARCHED && rows.next_row(&mut cells) {
        seen.push((cells.iter().filter(|cell| is_column(&cell.text)).count(), filled(&cells)));
        cells.clear();
    }
    // A title may be a property's name, but is narrower than the header. So may a value, but that comes later.
    let &(_, width) = seen.iter().rev().max_by_key(|row| row.0)?;
    let above = seen.iter().position(|&(known, filled)| known > 0 && filled >= width)?;
    Some((seen[above].0, above))
}

fn error(span: Span, message: &str, help: &str) -> Box<Diagnostic> {
    Diagnostic::error("bad-sheet", span, message).help(help.to_owned()).into()
}

pub(super) fn read<'a>(file: File<'a>, is_column: &dyn Fn(&str) -> bool) -> Result<Sheet<'a>, Box<Diagnostic>> {
    let found = DELIMITERS.iter().rev().filter_map(|&it| Some((find_header(file, it, is_column)?, it)));
    let Some(((_, above), delimiter)) = found.max_by_key(|&((known, _), _)| known) else {
        let first = file.lines().next().map_or(file.span(&file.text[..0]), |line| line.span);
        return Err(error(
            first,
            "this file has no row that names a property",
            "start it with a header, such as `name,size`",
        ));
    };
    let usual_mark = [(b',', '.'), (b';', ',')].into_iter().find(|usual| usual.0 == delimiter).map(|usual| usual.1);
    let (mut rows, mut sheet, mut passed) =
        (Rows::new(file, delimiter), Sheet { usual_mark, ..Sheet::default() }, vec![]);
    for _ in 0..=above {
        passed.extend(sheet.header.first().map(|first| (first.span, filled(&sheet.header))));
        sheet.header.clear();
        rows.next_row(&mut sheet.header);
    }
    let width = filled(&sheet.header);
    if let Some(&(span, _)) = passed.iter().find(|row| row.1 >= width && (width > 1 || above > 2)) {
        let warning = Diagnostic::warning("unread-data", span, "this row stands above the header, and is left out");
        let header = sheet.header[0].span;
        sheet.warnings.push(warning.related(header, "the header").help("if it is no title, move it below the header"));
    }
    let mut start = 0;
    while rows.next_row(&mut sheet.cells) && rows.broken.is_none() {
        let end = sheet.cells.len().min(start + sheet.header.len());
        if let Some(extra) = sheet.cells.drain(end..).find(|cell| !cell.text.is_empty()) {
            let help = format!(
                "give its column a header, or put a cell that holds a `{}` in double quotes",
                delimiter as char
            );
            return Err(error(extra.span, "this row has more cells than the header", &help.replace("`\t`", "tab")));
        }
        sheet.rows.push(std::mem::replace(&mut start, end)..end);
    }
    match rows.broken {
        Some(quote) => {
            let help = "a cell in double quotes starts and ends with them, and doubles any that it holds";
            Err(error(quote, "this quote is not closed at the end of its cell", help))
        }
        None => Ok(sheet),
    }
}
