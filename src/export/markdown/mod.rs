//! The chronicle as one Markdown document.

mod escape;

use std::io::{self, Write};

pub(super) use escape::{at_line_start, escape};

use super::Export;
use super::annals::Annals;
use super::text::full_stop;
use crate::history::Record;

/// In bytes of Markdown. A busy year goes on in a new paragraph after this much.
const PARAGRAPH: usize = 600;
/// How many records tell why someone is remembered.
const DEEDS: usize = 3;

impl Export<'_> {
    /// Writes the chronicle as Markdown: its turning points, its chapters year by year, and its notable figures.
    pub fn markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        let annals = Annals::new(self);
        let chapters = annals.chapters();
        let sentence = |record: &Record, text: &str| {
            [&*escape(text.trim()), full_stop(text), if self.reveals(record) { " (secret)" } else { "" }].concat()
        };
        let dated = |out: &mut dyn Write, place| {
            let record = annals.record(place);
            writeln!(out, "- **{}** {}", escape(&self.dateline(record)), sentence(record, &annals.excerpt(place).text))
        };
        writeln!(out, "# {}\n\n*{}*", escape(&self.options.title), annals.summary())?;
        for (at, &place) in chapters.iter().flat_map(|chapter| &chapter.turning_points).enumerate() {
            write!(out, "{}", if at == 0 { "\n## Turning points\n\n" } else { "" })?;
            dated(out, place)?;
        }
        for chapter in &chapters {
            writeln!(out, "\n## {}", escape(&chapter.title))?;
            chapter.years.iter().try_for_each(|years| writeln!(out, "\n*{years}*"))?;
            let sentences = chapter.passages.iter().map(|place| {
                let (record, strong) = (annals.record(*place), chapter.turning_points.contains(place));
                Sentence { date: self.dateline(record), markdown: sentence(record, &self.text(record)), strong }
            });
            paragraphs(sentences, |paragraph| writeln!(out, "\n{paragraph}"))?;
        }
        for (at, figure) in annals.notables().iter().enumerate() {
            let heading = if at == 0 { "\n## Notable figures\n" } else { "" };
            let dates = Some(self.dates(figure)).filter(|dates| !dates.is_empty()).map(|dates| format!(" ({dates})"));
            writeln!(out, "{heading}\n### {}{}\n", escape(&self.label(figure)), dates.unwrap_or_default())?;
            let mut deeds = annals.life(figure).to_vec();
            deeds.sort_by(|&a, &b| annals.record(b).weight().total_cmp(&annals.record(a).weight()));
            deeds.truncate(DEEDS);
            deeds.sort_unstable();
            deeds.into_iter().try_for_each(|place| dated(out, place))?;
        }
        Ok(())
    }
}

pub(super) struct Sentence {
    pub date: String,
    pub markdown: String,
    pub strong: bool,
}

/// Runs sentences together as annals do: a paragraph for each date, which starts with the date.
pub(super) fn paragraphs(
    sentences: impl Iterator<Item = Sentence>,
    mut write: impl FnMut(&str) -> io::Result<()>,
) -> io::Result<()> {
    let (mut paragraph, mut current) = (String::new(), None);
    for Sentence { date, markdown, strong } in sentences.filter(|sentence| !sentence.markdown.trim().is_empty()) {
        if !paragraph.is_empty() && (current.as_ref() != Some(&date) || paragraph.len() > PARAGRAPH) {
            write(&paragraph)?;
            paragraph.clear();
        }
        if current.as_ref() != Some(&date) {
            paragraph.extend(["**", &escape(&date), "** ·"]);
            current = Some(date);
        }
        let text = if strong { format!("**{}**", markdown.trim()) } else { markdown };
        match paragraph.is_empty() {
            true => paragraph += &at_line_start(&text),
            false => paragraph.extend([" ", text.trim()]),
        }
    }
    if paragraph.is_empty() { Ok(()) } else { write(&paragraph) }
}
