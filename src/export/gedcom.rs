//! People and families in GEDCOM 5.5.1, for genealogy programs.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::Export;
use super::annals::Annals;
use super::families::{Couple, Family};
use super::text::{self, one_line};
use crate::history::{Entity, Value};

/// In bytes of a value, which leaves room for the rest of a line within the standard's 255 characters.
const LONGEST_VALUE: usize = 200;
/// The standard's limit on a `TYPE`.
const LONGEST_TYPE: usize = 90;
/// How the `TYPE` of every record starts. Gramps takes one such as `Birth` or `Death` for the person's own.
const EVENT: &str = "Chronicle";

#[derive(Clone, Copy, PartialEq)]
enum Sex {
    Male,
    Female,
}

impl Sex {
    fn of_word(word: &str) -> Option<Sex> {
        match &*word.to_lowercase() {
            "male" | "man" | "m" | "father" => Some(Sex::Male),
            "female" | "woman" | "f" | "mother" => Some(Sex::Female),
            _ => None,
        }
    }

    fn other(self) -> Sex {
        if self == Sex::Male { Sex::Female } else { Sex::Male }
    }
}

/// What the file knows of someone before their record is written.
#[derive(Default)]
struct Individual {
    id: usize,
    sex: Option<Sex>,
    child_in: Option<usize>,
    adult_in: Vec<usize>,
}

impl Export<'_> {
    /// Writes people and their families as GEDCOM 5.5.1, and tells how many people there are.
    pub fn gedcom(&self, out: &mut dyn Write) -> io::Result<usize> {
        let (families, annals) = (self.families(), Annals::new(self));
        let individual = |(person, id)| (person, Individual { id, sex: self.sex(person), ..Individual::default() });
        let mut people: BTreeMap<&Entity, Individual> = families.people.iter().zip(1..).map(individual).collect();
        for ((first, second), family) in &families.all {
            for adult in std::iter::once(first).chain(second) {
                people.entry(adult).or_default().adult_in.push(family.id);
            }
            for child in &family.children {
                people.entry(child).or_default().child_in = Some(family.id);
                for (field, parent) in self.parents(child) {
                    people.get_mut(&parent).into_iter().for_each(|it| it.sex = it.sex.or(Sex::of_word(field.name())));
                }
            }
        }
        let mut file = File(out);
        file.raw(format_args!("\u{feff}0 HEAD\n1 SOUR MOIRAI\n2 VERS {}", env!("CARGO_PKG_VERSION")))?;
        file.raw(format_args!("1 SUBM @U1@\n1 GEDC\n2 VERS 5.5.1\n2 FORM LINEAGE-LINKED\n1 CHAR UTF-8"))?;
        file.note(1, &format!("{}\n{}", self.options.title, annals.summary()))?;
        file.raw(format_args!("0 @U1@ SUBM\n1 NAME Moirai"))?;
        people.iter().try_for_each(|(person, individual)| file.individual(&annals, person, individual))?;
        families.all.iter().try_for_each(|(couple, family)| file.family(couple, family, &people))?;
        file.raw(format_args!("0 TRLR"))?;
        Ok(people.len())
    }

    /// The language has no word for it, so this goes by the names that stories use.
    fn sex(&self, person: &Entity) -> Option<Sex> {
        self.kind(person.ty)?.fields.iter().find_map(|&field| match (field.name(), self.value(person, field)) {
            ("sex" | "gender", Value::Enum(word) | Value::Text(word)) => Sex::of_word(word),
            (name, Value::Bool(is)) => match name.strip_prefix("is_").unwrap_or(name) {
                word @ ("male" | "man" | "female" | "woman") => {
                    Sex::of_word(word).map(|it| if is { it } else { it.other() })
                }
                _ => None,
            },
            _ => None,
        })
    }
}

struct File<'a>(&'a mut dyn Write);

impl File<'_> {
    /// Lines that hold nothing from the story.
    fn raw(&mut self, lines: std::fmt::Arguments) -> io::Result<()> {
        writeln!(self.0, "{lines}")
    }

    /// A single `@` would start a pointer.
    fn line(&mut self, level: u8, tag: &str, value: &str) -> io::Result<()> {
        let space = if value.is_empty() { "" } else { " " };
        writeln!(self.0, "{level} {tag}{space}{}", one_line(value).replace('@', "@@"))
    }

    fn note(&mut self, level: u8, text: &str) -> io::Result<()> {
        let mut start = (level, "NOTE");
        // Some readers take even `@@note@@` for a pointer, but not in a continuation.
        if text.starts_with('@') {
            self.line(level, "NOTE", "")?;
            start = (level + 1, "CONC");
        }
        for mut line in text.split('\n') {
            loop {
                let (part, rest) = line.split_at(break_point(line));
                self.line(start.0, start.1, part)?;
                if rest.is_empty() {
                    break;
                }
                (line, start) = (rest, (level + 1, "CONC"));
            }
            start = (level + 1, "CONT");
        }
        Ok(())
    }

    /// The calendar has no year 0, and a year has three or four digits. Any other is a phrase, in brackets.
    fn date(&mut self, year: i64) -> io::Result<()> {
        match year {
            1..=9999 => self.raw(format_args!("2 DATE {year:03}")),
            -9999..=-1 => self.raw(format_args!("2 DATE {:03} B.C.", -year)),
            _ => self.raw(format_args!("2 DATE (year {year})")),
        }
    }

    fn event(&mut self, tag: &str, year: i64) -> io::Result<()> {
        self.line(1, tag, "")?;
        self.date(year)
    }

    fn individual(&mut self, annals: &Annals, person: &Entity, individual: &Individual) -> io::Result<()> {
        let (export, life) = (annals.export, annals.export.life(person));
        self.raw(format_args!("0 @I{}@ INDI", individual.id))?;
        // Slashes would mark a surname. An empty one keeps `@name@` from passing for a pointer.
        let name = export.label(person).replace('/', "∕");
        self.line(1, "NAME", &if name.starts_with('@') { format!("{name} //") } else { name.clone() })?;
        self.line(1, "SEX", individual.sex.map_or("U", |sex| if sex == Sex::Male { "M" } else { "F" }))?;
        life.born.map_or(Ok(()), |year| self.event("BIRT", year))?;
        match life.died {
            Some(year) => self.event("DEAT", year)?,
            None if life.alive == Some(false) => self.line(1, "DEAT", "Y")?,
            None => {}
        }
        for &place in annals.life(person) {
            let record = annals.record(place);
            self.line(1, "EVEN", "")?;
            let kind =
                export.rule(record.rule()).map_or(EVENT.into(), |rule| format!("{EVENT}: {}", text::caption(rule)));
            self.line(2, "TYPE", &text::cut(&kind, LONGEST_TYPE))?;
            self.date(record.year())?;
            // GEDCOM's own dates know only the calendars of our world.
            let (date, text) = (export.dateline(record), annals.excerpt(place).text);
            self.note(2, &if date == record.year().to_string() { text } else { format!("{date}: {text}") })?;
        }
        individual.child_in.iter().try_for_each(|id| self.raw(format_args!("1 FAMC @F{id}@")))?;
        individual.adult_in.iter().try_for_each(|id| self.raw(format_args!("1 FAMS @F{id}@")))?;
        self.line(1, "REFN", &export.id(person).to_string())?;
        self.line(2, "TYPE", &text::cut(person.type_name(), 40))?;
        let whole = Some(export.name(person)).filter(|whole| *whole != name).map(|whole| format!("Name: {whole}"));
        let facts = export.facts(person).into_iter().map(|(label, value)| format!("{label}: {}", value.text));
        let facts: Vec<_> = whole.into_iter().chain(facts).collect();
        if facts.is_empty() { Ok(()) } else { self.note(1, &facts.join("\n")) }
    }

    fn family(&mut self, couple: &Couple, family: &Family, people: &BTreeMap<&Entity, Individual>) -> io::Result<()> {
        self.raw(format_args!("0 @F{}@ FAM", family.id))?;
        // The standard has only these two places, whoever fills them.
        let mut adults = [Some(&couple.0), couple.1.as_ref()].map(|adult| adult.map(|adult| &people[adult]));
        if let [Some(Sex::Female), None | Some(Sex::Male)] | [None, Some(Sex::Male)] = adults.map(|it| it?.sex) {
            adults.reverse();
        }
        for (tag, adult) in ["HUSB", "WIFE"].into_iter().zip(adults) {
            adult.map_or(Ok(()), |adult| self.raw(format_args!("1 {tag} @I{}@", adult.id)))?;
        }
        family.children.iter().try_for_each(|child| self.raw(format_args!("1 CHIL @I{}@", people[child].id)))?;
        for union in &family.unions {
            self.event("MARR", union.from)?;
            union.to.filter(|_| !union.ended_by_death).map_or(Ok(()), |year| self.event("DIV", year))?;
        }
        Ok(())
    }
}

/// Where a long value is broken. Readers trim lines, so if it can be, it is inside a word.
fn break_point(text: &str) -> usize {
    let mut length = 0;
    let over = text.char_indices().find(|&(_, c)| {
        length += if c == '@' || c.is_control() { 3 } else { c.len_utf8() };
        length > LONGEST_VALUE
    });
    let Some((most, _)) = over else { return text.len() };
    let in_word = |&at: &usize| text.is_char_boundary(at) && !text.as_bytes()[at - 1..=at].contains(&b' ');
    (most / 2..=most).rev().find(in_word).unwrap_or(most)
}
