//! Rows of values under named columns, as JSON lines or CSV.

use std::io::{self, BufWriter, Stdout, Write};

use moirai::Value;

use super::failure::{Failure, Outcome};
use super::formats::{Format, csv_failure, csv_writer, keep_as_text, write_list};
use super::lines::BUFFER_BYTES;

/// What fills one column of a row.
pub(super) enum Cell<'a> {
    Unsigned(u64),
    Value(Value<'a>),
}

pub(super) enum Rows {
    /// With each column's key, as JSON.
    Jsonl(BufWriter<Stdout>, Vec<String>),
    Csv(Box<csv::Writer<Stdout>>, Vec<u8>),
}

impl Rows {
    /// There are no rows for text. With no columns, each row is one value alone.
    pub(super) fn new(format: Format, columns: &[&str], header: bool) -> Outcome<Option<Rows>> {
        Ok(match format {
            Format::Text => None,
            Format::Jsonl => {
                let keys = columns.iter().map(|&column| format!("{}:", serde_json::Value::from(column))).collect();
                Some(Rows::Jsonl(BufWriter::with_capacity(BUFFER_BYTES, io::stdout()), keys))
            }
            Format::Csv | Format::MarkedCsv => {
                // In a later part of a table, the mark would spoil the first cell.
                let out = csv_writer(header && format == Format::MarkedCsv).map_err(Failure::output)?;
                let mut rows = Rows::Csv(Box::new(out), vec![]);
                if header && !columns.is_empty() {
                    rows.push(columns.iter().map(|&column| Cell::Value(Value::Text(column))))?;
                }
                Some(rows)
            }
        })
    }

    pub(super) fn push<'a>(&mut self, cells: impl IntoIterator<Item = Cell<'a>>) -> Outcome {
        match self {
            Rows::Jsonl(out, keys) => json_row(out, keys, cells).map_err(Failure::output),
            Rows::Csv(out, field) => csv_row(out, field, cells).map_err(csv_failure),
        }
    }

    pub(super) fn flush(&mut self) -> Outcome {
        match self {
            Rows::Jsonl(out, _) => out.flush(),
            Rows::Csv(out, _) => out.flush(),
        }
        .map_err(Failure::output)
    }
}

fn json_row<'a>(out: &mut impl Write, keys: &[String], cells: impl IntoIterator<Item = Cell<'a>>) -> io::Result<()> {
    let (open, close) = if keys.is_empty() { ("", "\n") } else { ("{", "}\n") };
    out.write_all(open.as_bytes())?;
    write_list(out, b',', cells.into_iter().enumerate(), |out, (at, cell)| {
        out.write_all(keys.get(at).map_or(b"", |key| key.as_bytes()))?;
        match cell {
            Cell::Unsigned(number) => write!(out, "{number}"),
            Cell::Value(value) => json(out, &value),
        }
    })?;
    out.write_all(close.as_bytes())
}

pub(super) fn json<W: Write>(out: &mut W, value: &Value) -> io::Result<()> {
    match value {
        Value::Null => out.write_all(b"null"),
        Value::Text(text) | Value::Enum(text) => Ok(serde_json::to_writer(out, text)?),
        Value::Entity(entity) => write!(out, "\"{entity}\""),
        Value::Set(members) => {
            out.write_all(b"[")?;
            write_list(out, b',', members, json)?;
            out.write_all(b"]")
        }
        _ => plain(out, value),
    }
}

fn csv_row<'a>(
    out: &mut csv::Writer<Stdout>,
    field: &mut Vec<u8>,
    cells: impl IntoIterator<Item = Cell<'a>>,
) -> csv::Result<()> {
    for cell in cells {
        field.clear();
        match cell {
            Cell::Unsigned(number) => write!(field, "{number}")?,
            Cell::Value(value) => {
                plain(field, &value)?;
                if matches!(value, Value::Text(_) | Value::Enum(_) | Value::Set(_)) {
                    keep_as_text(field);
                }
            }
        }
        out.write_field(&field)?;
    }
    out.write_record(None::<&[u8]>)
}

/// A value with no quotes. A float keeps all its digits, and a percentage is its number.
fn plain<W: Write>(out: &mut W, value: &Value) -> io::Result<()> {
    match value {
        Value::Null => Ok(()),
        Value::Bool(truth) => write!(out, "{truth}"),
        Value::Number(number) => out.write_all(itoa::Buffer::new().format(*number).as_bytes()),
        Value::Float(number) | Value::Percentage(number) => write!(out, "{number}"),
        Value::Text(text) | Value::Enum(text) => out.write_all(text.as_bytes()),
        Value::Entity(entity) => write!(out, "{entity}"),
        Value::Set(members) => write_list(out, b';', members, plain),
    }
}
