//! Records as text, JSON lines and CSV.

use std::io::{self, BufWriter, Stdout, Write};

use clap::{Args, ValueEnum};
use moirai::{Entity, Record, Roster, Story};

use super::failure::{Failure, Outcome};
use super::lines::{BUFFER_BYTES, Lines};
use super::rows::json;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Format {
    Text,
    Jsonl,
    Csv,
    #[value(skip)]
    MarkedCsv,
}

#[derive(Args)]
pub(super) struct Bom {
    /// Start CSV with a byte order mark, without which Excel garbles accents
    #[arg(long)]
    bom: bool,
}

impl Bom {
    pub(super) fn applied_to(&self, format: Format) -> Outcome<Format> {
        match (self.bom, format) {
            (false, _) => Ok(format),
            (true, Format::Csv) => Ok(Format::MarkedCsv),
            (true, _) => Err(Failure::WrongCall("--bom is for CSV; add --format csv".into())),
        }
    }
}

/// Starts a table on standard output.
pub(super) fn csv_writer(marked: bool) -> io::Result<csv::Writer<Stdout>> {
    let mut out = io::stdout();
    if marked {
        out.write_all("\u{feff}".as_bytes())?;
    }
    Ok(csv::WriterBuilder::new().buffer_capacity(BUFFER_BYTES).from_writer(out))
}

/// A record as one kind of reader is told it.
#[derive(Clone, Copy)]
pub(super) struct Told<'a> {
    pub record: &'a Record<'a>,
    /// For players: its number among the records that they read, and the entities that they know.
    pub players: Option<(u64, &'a Roster)>,
}

impl<'a> Told<'a> {
    fn id(self) -> u64 {
        self.players.map_or(self.record.id(), |(id, _)| id)
    }

    #[inline(always)]
    fn write_text(self, out: &mut Vec<u8>) {
        match self.players {
            Some((_, roster)) => roster.write_text(self.record, out),
            None => self.record.write_text(out),
        }
    }

    #[inline(always)]
    fn write_date(self, out: &mut Vec<u8>) {
        match self.players {
            Some((_, roster)) => roster.write_date(self.record, out),
            None => self.record.write_date(out),
        }
    }

    fn rule(self) -> Option<&'a str> {
        self.players.is_none().then(|| self.record.rule())
    }

    fn tags(self) -> impl Iterator<Item = &'a str> {
        let (all, public) = (self.players.is_none(), self.players.is_some());
        let tags = all.then(|| self.record.tags()).into_iter().flatten();
        tags.chain(public.then(|| self.record.public_tags()).into_iter().flatten())
    }

    fn entities(self) -> impl Iterator<Item = (Entity, u32)> {
        let all = if self.players.is_some() { self.record.public_entities() } else { self.record.entities() };
        all.into_iter().filter_map(move |entity| {
            let id = self.players.map_or(Some(entity.id()), |(_, roster)| roster.id(&entity))?;
            Some((entity, id))
        })
    }
}

pub(super) enum Printer {
    Text(Text),
    Jsonl(Jsonl),
    Csv(Box<Csv>),
}

impl Printer {
    pub(super) fn new(format: Format, story: &Story) -> Outcome<Printer> {
        Ok(match format {
            Format::Text => Printer::Text(Text { lines: Lines::new(), year: YearPrefix::of(0) }),
            Format::Jsonl => {
                Printer::Jsonl(Jsonl { out: BufWriter::with_capacity(BUFFER_BYTES, io::stdout()), text: Vec::new() })
            }
            Format::Csv | Format::MarkedCsv => {
                Printer::Csv(Box::new(Csv::new(format == Format::MarkedCsv, story.has_dates()).map_err(csv_failure)?))
            }
        })
    }

    #[inline]
    pub(super) fn print(&mut self, told: Told<'_>) -> Outcome {
        match self {
            Printer::Text(text) => text.print(told),
            Printer::Jsonl(jsonl) => jsonl.print(told).map_err(Failure::output),
            Printer::Csv(csv) => csv.print(told).map_err(csv_failure),
        }
    }

    pub(super) fn flush(&mut self) -> Outcome {
        match self {
            Printer::Text(text) => text.lines.flush(),
            Printer::Jsonl(jsonl) => jsonl.out.flush().map_err(Failure::output),
            Printer::Csv(csv) => csv.out.flush().map_err(Failure::output),
        }
    }
}

/// `YEAR: `, in an array, since a copy of a fixed size needs no call.
struct YearPrefix {
    year: i64,
    bytes: [u8; 24],
    length: usize,
}

impl YearPrefix {
    fn of(year: i64) -> YearPrefix {
        let mut bytes = [b' '; 24];
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(year).as_bytes();
        bytes[..digits.len()].copy_from_slice(digits);
        bytes[digits.len()] = b':';
        YearPrefix { year, bytes, length: digits.len() + 2 }
    }
}

pub(super) struct Text {
    lines: Lines,
    year: YearPrefix,
}

impl Text {
    #[inline]
    fn print(&mut self, told: Told<'_>) -> Outcome {
        if told.record.has_date() {
            return self.print_dated(told);
        }
        if told.record.year() != self.year.year {
            self.year = YearPrefix::of(told.record.year());
        }
        self.lines.push(|out| {
            let start = out.len();
            out.extend_from_slice(&self.year.bytes);
            out.truncate(start + self.year.length);
            told.write_text(out);
        })
    }

    #[inline(never)]
    fn print_dated(&mut self, told: Told<'_>) -> Outcome {
        self.lines.push(|out| {
            told.write_date(out);
            out.extend_from_slice(b": ");
            told.write_text(out);
        })
    }
}

/// A whole weight is written `2`, not `2.0`.
fn write_weight(out: &mut impl Write, weight: f64) -> io::Result<()> {
    match weight as i32 {
        whole if f64::from(whole) == weight => out.write_all(itoa::Buffer::new().format(whole).as_bytes()),
        _ => write!(out, "{weight}"),
    }
}

/// As it prints, at a fraction of the cost of `write!`.
fn write_entity(out: &mut impl Write, (entity, id): (Entity, u32)) -> io::Result<()> {
    out.write_all(entity.type_name().as_bytes())?;
    out.write_all(b":")?;
    out.write_all(itoa::Buffer::new().format(id).as_bytes())
}

/// Writes the items with a separator between them.
pub(super) fn write_list<W: Write, T>(
    out: &mut W,
    separator: u8,
    items: impl IntoIterator<Item = T>,
    write: impl Fn(&mut W, T) -> io::Result<()>,
) -> io::Result<()> {
    items.into_iter().enumerate().try_for_each(|(index, item)| {
        if index > 0 {
            out.write_all(&[separator])?;
        }
        write(out, item)
    })
}

pub(super) struct Jsonl {
    out: BufWriter<Stdout>,
    text: Vec<u8>,
}

impl Jsonl {
    #[inline(never)]
    fn print(&mut self, told: Told<'_>) -> io::Result<()> {
        let string = |out: &mut BufWriter<Stdout>, text: &str| Ok(serde_json::to_writer(out, text)?);
        let out = &mut self.out;
        self.text.clear();
        told.write_text(&mut self.text);
        out.write_all(b"{\"id\":")?;
        serde_json::to_writer(&mut *out, &told.id())?;
        out.write_all(b",\"year\":")?;
        serde_json::to_writer(&mut *out, &told.record.year())?;
        out.write_all(b",\"text\":")?;
        string(out, str::from_utf8(&self.text).map_err(io::Error::other)?)?;
        out.write_all(b",\"weight\":")?;
        write_weight(out, told.record.weight())?;
        out.write_all(b",\"rule\":")?;
        serde_json::to_writer(&mut *out, &told.rule())?;
        out.write_all(b",\"tags\":[")?;
        write_list(out, b',', told.tags(), string)?;
        out.write_all(b"],\"entities\":[")?;
        write_list(out, b',', told.entities(), |out, entity| {
            out.write_all(b"\"")?;
            write_entity(out, entity)?;
            out.write_all(b"\"")
        })?;
        self.text.clear();
        told.write_date(&mut self.text);
        out.write_all(b"],\"date\":")?;
        string(out, str::from_utf8(&self.text).map_err(io::Error::other)?)?;
        if told.players.is_some() {
            return out.write_all(b",\"arguments\":null}\n");
        }
        out.write_all(b",\"arguments\":{")?;
        write_list(out, b',', told.record.arguments(), |out, (name, value)| {
            string(out, name)?;
            out.write_all(b":")?;
            json(out, &value)
        })?;
        out.write_all(b"}}\n")
    }
}

pub(super) struct Csv {
    out: csv::Writer<Stdout>,
    cell: Vec<u8>,
    /// Only then has it a column for them, since a program may count on the other seven.
    has_dates: bool,
}

impl Csv {
    fn new(marked: bool, has_dates: bool) -> csv::Result<Csv> {
        let mut out = csv_writer(marked)?;
        let columns = ["id", "year", "text", "weight", "rule", "tags", "entities"];
        out.write_record(columns.into_iter().chain(has_dates.then_some("date")))?;
        Ok(Csv { out, cell: Vec::new(), has_dates })
    }

    #[inline(never)]
    fn print(&mut self, told: Told<'_>) -> csv::Result<()> {
        self.out.write_field(itoa::Buffer::new().format(told.id()))?;
        self.out.write_field(itoa::Buffer::new().format(told.record.year()))?;
        told.write_text(&mut self.cell);
        self.end_text_cell()?;
        write_weight(&mut self.cell, told.record.weight())?;
        self.end_cell()?;
        self.out.write_field(told.rule().unwrap_or_default())?;
        write_list(&mut self.cell, b';', told.tags(), |out, tag| out.write_all(tag.as_bytes()))?;
        self.end_text_cell()?;
        write_list(&mut self.cell, b';', told.entities(), write_entity)?;
        self.end_cell()?;
        if self.has_dates {
            told.write_date(&mut self.cell);
            // A year before 0 is a number, and no formula.
            if told.record.has_date() { self.end_text_cell() } else { self.end_cell() }?;
        }
        self.out.write_record(None::<&[u8]>)
    }

    fn end_text_cell(&mut self) -> csv::Result<()> {
        keep_as_text(&mut self.cell);
        self.end_cell()
    }

    fn end_cell(&mut self) -> csv::Result<()> {
        self.out.write_field(&self.cell)?;
        self.cell.clear();
        Ok(())
    }
}

/// A spreadsheet would run a cell that starts like a formula, and takes a leading apostrophe to mean text.
pub(super) fn keep_as_text(cell: &mut Vec<u8>) {
    if let [b'=' | b'+' | b'-' | b'@', ..] = cell.trim_ascii_start() {
        cell.insert(0, b'\'');
    }
}

pub(super) fn csv_failure(error: csv::Error) -> Failure {
    Failure::output(match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    })
}
