//! The chronicle as one Markdown document.

mod escape;

use std::io::{self, Write};

pub(super) use escape::{at_line_start, escape};

use super::Export;
use super::annals::Annals;
use super::text::{capitalised, full_stop};
use crate::history::Entity;

/// In bytes of Markdown. A busy year goes on in a new paragraph after this much.
const PARAGRAPH: usize = 600;

impl Export<'_> {
    /// Writes the chronicle as Markdown: its best tales, its turning points, its chapters year by year, and its notable figures.
    pub fn markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        let annals = Annals::new(self);
        let chapters = annals.chapters();
        writeln!(out, "# {}\n\n*{}*", escape(&self.options.title), annals.summary())?;
        annals.write_tales(out, false)?;
        for (at, &place) in chapters.iter().flat_map(|chapter| &chapter.turning_points).enumerate() {
            write!(out, "{}", if at == 0 { "\n## Turning points\n\n" } else { "" })?;
            annals.write_dated(out, place)?;
        }
        for chapter in &chapters {
            writeln!(out, "\n## {}", escape(&chapter.title))?;
            chapter.years.iter().try_for_each(|years| writeln!(out, "\n*{years}*"))?;
            let sentences = chapter.passages.iter().map(|place| {
                let (record, strong) = (annals.record(*place), chapter.turning_points.contains(place));
                Sentence {
                    date: self.dateline(record),
                    markdown: sentence(&self.text(record), self.reveals(record)),
                    strong,
                }
            });
            paragraphs(sentences, |paragraph| writeln!(out, "\n{paragraph}"))?;
        }
        for (at, figure) in annals.notables().iter().enumerate() {
            let heading = if at == 0 { "\n## Notable figures\n" } else { "" };
            write!(out, "{heading}")?;
            self.write_entry_heading(out, figure)?;
            if let Some(summary) = self.summary(figure) {
                writeln!(out, "\n{}", at_line_start(&sentence(&summary.text.text, summary.secret)))?;
            }
            writeln!(out)?;
            annals.deeds(figure, |it| it.weight()).into_iter().try_for_each(|place| annals.write_dated(out, place))?;
        }
        Ok(())
    }

    pub(super) fn write_entry_heading(&self, out: &mut dyn Write, entity: &Entity) -> io::Result<()> {
        let dates = Some(self.dates(entity)).filter(|dates| !dates.is_empty()).map(|dates| format!(" ({dates})"));
        writeln!(out, "\n### {}{}", escape(&capitalised(&self.label(entity))), dates.unwrap_or_default())
    }
}

impl Annals<'_, '_> {
    /// A record as an item of a list.
    pub(super) fn write_dated(&self, out: &mut dyn Write, place: u32) -> io::Result<()> {
        let (export, record) = (self.export, self.record(place));
        let text = sentence(&self.excerpt(place).text, export.reveals(record));
        writeln!(out, "- **{}** {text}", escape(&export.dateline(record)))
    }
}

pub(super) fn sentence(text: &str, secret: bool) -> String {
    [&*escape(text.trim()), full_stop(text), if secret { " (secret)" } else { "" }].concat()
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
