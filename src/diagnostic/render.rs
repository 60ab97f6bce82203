//! Draws a diagnostic for a terminal. This is the one module that calls ariadne.
//!
//! ariadne never sees the story. It gets an excerpt for each marked line, cut to a readable width and free of control
//! characters, so a report costs the same in a file of any size.

use std::fmt;
use std::ops::Range;

use ariadne::{Color, Config, Fmt, IndexType, Label, Report, ReportKind};

use super::{Diagnostic, Severity, Span};
use crate::source::Source;

/// A line of more characters than this is cut.
const WIDTH: usize = 200;
/// How many characters of a cut line are shown before the mark.
const LEAD: usize = 60;
/// Ends the place in an excerpt's title. ariadne adds a place of its own, counted within the excerpt.
const TITLE_END: char = '\u{1}';

/// A line, or a part of one.
struct Excerpt {
    bytes: Range<usize>,
    title: String,
    line: usize,
    cut_before: bool,
    shown: ariadne::Source,
}

impl Excerpt {
    fn around(source: &Source, offset: u32) -> Excerpt {
        let (number, column) = source.line_column(offset);
        let (text, line) = (source.text(), source.line_around(offset));
        let at = source.boundary(offset).min(line.end);
        let end_from = |start: usize| text[start..line.end].char_indices().nth(WIDTH).map(|(end, _)| start + end);
        let lead = text[line.start..at].char_indices().nth_back(LEAD).filter(|_| end_from(line.start).is_some());
        let start = line.start + lead.map_or(0, |(start, _)| start);
        let end = end_from(start).unwrap_or(line.end);
        let cut_before = start > line.start;
        let ellipsis = |cut| if cut { "…" } else { "" };
        // The last space gives a mark at the end of the line something to point at.
        let shown = format!("{}{}{} ", ellipsis(cut_before), printable(&text[start..end]), ellipsis(end < line.end));
        Excerpt {
            bytes: start..end,
            title: format!("{}:{number}:{column}{TITLE_END}", printable(source.file_name(offset))),
            line: number,
            cut_before,
            shown: ariadne::Source::from(shown),
        }
    }

    /// The characters of the excerpt that a span covers, which are at least one.
    fn characters(&self, source: &Source, span: Span) -> Range<usize> {
        let index = |offset| {
            let offset = source.boundary(offset).clamp(self.bytes.start, self.bytes.end);
            usize::from(self.cut_before) + source.text()[self.bytes.start..offset].chars().count()
        };
        let start = index(span.start);
        start..index(span.end).max(start + 1)
    }
}

struct Excerpts(Vec<Excerpt>);

impl Excerpts {
    /// The excerpt that shows a span, and the span's characters in it.
    fn place(&mut self, source: &Source, span: Span) -> (usize, Range<usize>) {
        let at = source.boundary(span.start);
        let known = self.0.iter().position(|excerpt| excerpt.bytes.contains(&at));
        let index = known.unwrap_or_else(|| {
            self.0.push(Excerpt::around(source, span.start));
            self.0.len() - 1
        });
        (index, self.0[index].characters(source, span))
    }

    /// Puts the story's line numbers in ariadne's frame, which calls the line of each excerpt 1.
    fn renumber(&self, frame: &str) -> String {
        let width = self.0.iter().map(|excerpt| excerpt.line.to_string().len()).max().unwrap_or(1);
        let mut numbers = self.0.iter().map(|excerpt| excerpt.line);
        let mut pending = None;
        let mut text = String::new();
        for line in frame.lines().map(str::trim_end) {
            if let Some(number) = pending.take_if(|_| line.contains("1 │")) {
                text += &line.replacen("1 │", &format!("{number:>width$} │"), 1);
            } else {
                text += &if line.contains("───╯") && !line.contains('│') { "─" } else { " " }.repeat(width - 1);
                let (start, rest) = line.split_once(TITLE_END).unwrap_or((line, ""));
                text.extend([start, rest.trim_start_matches(|c: char| c == ':' || c.is_ascii_digit())]);
                if start.len() < line.len() {
                    pending = numbers.next();
                }
            }
            text.push('\n');
        }
        text
    }
}

impl ariadne::Cache<usize> for Excerpts {
    type Storage = String;

    fn fetch(&mut self, id: &usize) -> Result<&ariadne::Source, impl fmt::Debug> {
        self.0.get(*id).map(|excerpt| &excerpt.shown).ok_or("no such excerpt")
    }

    fn display<'a>(&self, id: &'a usize) -> Option<impl fmt::Display + 'a> {
        self.0.get(*id).map(|excerpt| excerpt.title.clone())
    }
}

/// The text with a visible stand-in for each character that would steer a terminal, break a line or reorder it.
fn printable(text: &str) -> String {
    let stand_in = |c| match c {
        '\t' => c,
        '\0'..='\u{1f}' => char::from_u32(0x2400 + u32::from(c)).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(stand_in).collect()
}

/// One line of a report's own words. It may quote a story's text, so the middle of a very long one is left out.
fn sentence(text: &str) -> String {
    match (text.char_indices().nth(2 * WIDTH), text.char_indices().nth_back(WIDTH / 2)) {
        (Some((head, _)), Some((tail, _))) if head < tail => printable(&format!("{}…{}", &text[..head], &text[tail..])),
        _ => printable(text),
    }
}

/// Help and notes may run over several lines.
fn printable_lines(text: &str) -> String {
    text.lines().map(sentence).collect::<Vec<_>>().join("\n")
}

impl Diagnostic {
    /// The report as a terminal shows it, ending in a line feed: the message, `name:line:column`, the marked lines,
    /// the help and the notes. With `colour` it holds ANSI colour codes.
    ///
    /// A span over several lines is marked on its first.
    pub fn render(&self, source: &Source, colour: bool) -> String {
        let (word, tint) = match self.severity {
            Severity::Error => ("error", Color::Red),
            Severity::Warning => ("warning", Color::Yellow),
        };
        let heading = format!("{word}[{}]", self.code);
        if self.span == Span::NOWHERE && self.related.is_empty() {
            return self.render_placeless(&heading, colour.then_some(tint));
        }
        let kind = ReportKind::Custom(&heading, tint);
        let mut excerpts = Excerpts(vec![]);
        let place = excerpts.place(source, self.span);
        let label = sentence(self.label.as_deref().unwrap_or("here"));
        let mut report = Report::build(kind, place.clone())
            .with_config(Config::new().with_color(colour).with_index_type(IndexType::Char))
            .with_message(sentence(&self.message))
            .with_label(Label::new(place).with_message(label).with_color(tint));
        for (span, text) in &self.related {
            let place = excerpts.place(source, *span);
            let order = i32::try_from(place.0).unwrap_or(i32::MAX);
            report.add_label(Label::new(place).with_message(sentence(text)).with_color(Color::Blue).with_order(order));
        }
        report.with_helps(self.help.iter().map(|help| printable_lines(help)));
        report.with_notes(self.notes.iter().map(|note| printable_lines(note)));
        let mut drawn = vec![];
        report.finish().write(&mut excerpts, &mut drawn).expect("writing to memory cannot fail");
        let drawn = String::from_utf8_lossy(&drawn);
        let (first, frame) = drawn.split_once('\n').unwrap_or_default();
        // ariadne colours a custom heading whatever its settings say.
        let first = if colour { first.to_owned() } else { format!("{heading}: {}", sentence(&self.message)) };
        first + "\n" + &excerpts.renumber(frame)
    }

    fn render_placeless(&self, heading: &str, tint: Option<Color>) -> String {
        let heading = tint.map_or(format!("{heading}:"), |tint| format!("{heading}:").fg(tint).to_string());
        let mut text = format!("{heading} {}\n", sentence(&self.message));
        let notes = self.notes.iter().map(|note| ("Note", note));
        for (word, lines) in self.help.iter().map(|help| ("Help", help)).chain(notes) {
            text += &format!("  {word}: {}\n", printable_lines(lines).replace('\n', "\n        "));
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn span_of(text: &str, part: &str) -> Span {
        let start = text.find(part).unwrap() as u32;
        Span { start, end: start + part.len() as u32 }
    }

    #[test]
    fn a_report_shows_all_its_parts() {
        let text = format!("entity Far {{\r\tprop a: bool\r}}{}\tpick Near $p: (age)\r", "\r".repeat(120));
        let warning = Diagnostic::warning("sample", span_of(&text, "age"), "a message")
            .label("the place")
            .related(span_of(&text, "Far {\r\tprop"), "far away")
            .related(span_of(&text, "Near"), "close by")
            .help("some help")
            .note("a note\nof two lines");
        insta::assert_snapshot!(warning.render(&Source::new("tale.moi", text), false));
    }

    #[test]
    fn a_long_line_is_cut_around_the_mark() {
        let text = format!("\n{0}slip{0}", "é ".repeat(50_000));
        let report = Diagnostic::error("sample", span_of(&text, "slip"), "m").render(&Source::new("s", text), false);
        assert!(report.contains(" s:2:100001 ") && report.contains("é slipé") && report.len() < 1000, "{report}");
    }

    #[test]
    fn any_span_renders_and_no_control_character_gets_through() {
        let nasty = "\u{1b}[2J\u{7}\u{9b}\u{1}\u{202e}\u{2028}";
        for text in [String::new(), format!("é\r\n\t𝔸{nasty}\r\n\n")] {
            let source = Source::new(nasty, text);
            for (start, end) in (0..32).flat_map(|start| (0..32).map(move |end| (start, end))) {
                let error =
                    Diagnostic::error("sample", Span { start, end }, nasty).label(nasty).help(nasty).note(nasty);
                let report = error.related(Span { start: end, end: u32::MAX }, nasty).render(&source, false);
                assert!(!report.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'), "{report:?}");
                let (line, column) = source.line_column(start);
                assert!(report.contains(&format!(":{line}:{column} ]")), "{report}");
            }
        }
    }

    #[test]
    fn colour_adds_nothing_but_colour() {
        let source = Source::new("s", "\n".repeat(11) + "one two");
        let error = Diagnostic::error("sample", Span { start: 15, end: 18 }, "m").related(Span::NOWHERE, "r").help("h");
        let coloured = error.render(&source, true);
        let stripped: String =
            coloured.split('\u{1b}').map(|part| part.split_once('m').map_or(part, |(_, rest)| rest)).collect();
        assert_ne!(coloured, stripped);
        let lines = |report: &str| report.lines().map(|line| line.trim_end().to_owned()).collect::<Vec<_>>();
        assert_eq!(lines(&stripped), lines(&error.render(&source, false)));
    }
}
