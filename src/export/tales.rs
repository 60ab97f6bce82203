//! The tales that an export tells.

use std::io::{self, Write};

use super::annals::Annals;
use super::markdown::escape;
use super::text::{self, years};
use crate::history::{RecordSearch, TaleSearch};
use crate::run::Halt;

/// How many open a chronicle, and how many open ones end a gazetteer.
const BEST: usize = 5;
const HOOKS: usize = 10;
/// So many times as many are looked at, since filters may take records from some.
const SPARE: usize = 4;
/// In bytes.
const LONGEST_TITLE: usize = 200;

pub(super) struct Told {
    /// On one line, with its years, and a mark if it is secret.
    pub heading: String,
    /// Places in [`Annals::passages`].
    pub passages: Vec<u32>,
}

impl Annals<'_, '_> {
    /// The best of those that have ended, or of the open ones, that the filters leave whole. After a fault there are none.
    pub(super) fn tales(&self, open: bool) -> Vec<Told> {
        let (export, count) = (self.export, if open { HOOKS } else { BEST });
        let records = RecordSearch { public: !export.options.secrets, ..RecordSearch::default() };
        let search = TaleSearch { open, top: Some(SPARE * count), records, ..TaleSearch::default() };
        let tales = export.world.tales(&search).unwrap_or_else(|halt| {
            if let Halt::Fault(fault) = halt {
                export.display_fault.get_or_init(|| *fault);
            }
            vec![]
        });
        let is_shown = |&id: &u64| export.world.record(id).is_some_and(|record| export.passage(record).is_some());
        let whole =
            tales.into_iter().filter(|tale| (open || !tale.records.is_empty()) && tale.records.iter().all(is_shown));
        let told = whole.take(count).map(|tale| {
            let title = text::one_line(&text::cut(tale.title.trim(), LONGEST_TITLE)).into_owned();
            let when = if open { format!("since {}", tale.from) } else { years(tale.from, tale.to) };
            let place = |&id: &u64| self.passages.partition_point(|passage| passage.record.id() < id) as u32;
            Told {
                heading: format!("{title} ({when}{})", if tale.secret { ", secret" } else { "" }),
                passages: tale.records.iter().map(place).collect(),
            }
        });
        told.collect()
    }

    /// As a section of a Markdown document, if there are any.
    pub(super) fn write_tales(&self, out: &mut dyn Write, open: bool) -> io::Result<()> {
        for (at, tale) in self.tales(open).iter().enumerate() {
            if at == 0 {
                writeln!(out, "\n## {}", if open { "Open tales" } else { "Tales" })?;
            }
            write!(out, "\n### {}\n{}", escape(&tale.heading), if tale.passages.is_empty() { "" } else { "\n" })?;
            tale.passages.iter().try_for_each(|&place| self.write_dated(out, place))?;
        }
        Ok(())
    }
}
