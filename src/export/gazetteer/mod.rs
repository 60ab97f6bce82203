//! The present on a few sheets: the powers, places and living people that matter, as one Markdown document.

mod standing;

use std::io::{self, Write};

use super::Export;
use super::markdown::{at_line_start, escape, sentence};
use super::text::{capitalised, caption};
use super::view::Kind;
use super::wiki::{Item, Wiki};
use crate::history::{Entity, Value};

impl Export<'_> {
    /// Writes a gazetteer in Markdown: for each type, the entities that matter most in the last year, and why.
    pub fn gazetteer(&self, out: &mut dyn Write) -> io::Result<()> {
        let wiki = Wiki::new(self);
        let (title, year) = (escape(&self.options.title), self.world.year());
        writeln!(out, "# {title}\n\n*A gazetteer of the year {year}.{}*", self.secrets_notice())?;
        paragraph(out, wiki.opening())?;
        for shelf in standing::shelves(&wiki) {
            match &shelf.entries[..] {
                [only] if shelf.kind.ty.is_singleton() => {
                    writeln!(out, "\n## {}", escape(&capitalised(&self.label(only))))?
                }
                _ => writeln!(out, "\n## {}", escape(&caption(shelf.kind.ty.name())))?,
            }
            if shelf.present > shelf.entries.len() {
                writeln!(out, "\n*The {} that matter most, of {}.*", shelf.entries.len(), shelf.present)?;
            }
            shelf.entries.iter().try_for_each(|entity| entry(out, &wiki, shelf.kind, entity))?;
        }
        wiki.annals.write_tales(out, true)
    }
}

fn entry(out: &mut dyn Write, wiki: &Wiki, kind: &Kind, entity: &Entity) -> io::Result<()> {
    let (export, annals) = (wiki.export, &wiki.annals);
    if !kind.ty.is_singleton() {
        export.write_entry_heading(out, entity)?;
    }
    let offices = || wiki.offices(entity, |of| standing::stands(export, of) != Some(false));
    let ties = || wiki.in_sentences([offices(), references(wiki, kind, entity), wiki.kin(entity)].concat());
    paragraph(out, wiki.summary(entity).or_else(ties))?;
    let mut deeds = annals.deeds(entity, |record| standing::worth(export, record));
    deeds.retain(|&place| annals.record(place).weight() > 0.0);
    write!(out, "{}", if deeds.is_empty() { "" } else { "\n" })?;
    deeds.into_iter().try_for_each(|place| annals.write_dated(out, place))
}

/// Such as `Ruler:`, with the one that the property holds.
fn references(wiki: &Wiki, kind: &Kind, entity: &Entity) -> Vec<(String, Vec<Entity>)> {
    let partner = kind.ty.roles().partner;
    let fields = kind.rows().filter(|&field| !kind.parents.contains(&field) && Some(field) != partner);
    let reference = |field| match wiki.export.value(entity, field) {
        Value::Entity(other) if wiki.export.own_name(&other).is_some() => {
            Some((caption(field.name()) + ":", vec![other]))
        }
        _ => None,
    };
    fields.filter_map(reference).collect()
}

fn paragraph(out: &mut dyn Write, item: Option<Item>) -> io::Result<()> {
    item.map_or(Ok(()), |it| writeln!(out, "\n{}", at_line_start(&sentence(&it.text.text, !it.note.is_empty()))))
}
