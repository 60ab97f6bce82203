//! The titles of found tales, in the story's own names.

use super::super::{Key, unkey};
use super::Found;
use super::standing::Course;
use crate::handles::print_name;
use crate::history::History;
use crate::program::{PropId, Schema};
use crate::words::{Modifier, Position, Text};

/// The most words of a record that a title takes.
const CLAUSE: usize = 12;

/// A reference of one entity, such as the ruler of a realm.
#[derive(Clone, Copy)]
pub(super) struct Office {
    pub prop: PropId,
    pub owner: Key,
}

pub(super) enum Title {
    Course(Key, Course, Option<Office>),
    Life(Key),
    /// The life of one who held an office, and did not lose it.
    Holder(Key, Office),
    Story(Key),
    /// With its years.
    Spell(Key, u64),
    Bond(Key, Key),
    /// With how many held it, if all are told of.
    Hands(Office, Option<usize>),
    Chain(Key, Key),
    /// A chain that names nobody, with its first record.
    Sequel(u32),
    /// Some years of the world, with their most remarkable record.
    Days(u32),
}

/// Whether a property's name may stand in "the … of", as `ruler` may and `held_by` may not.
pub(super) fn is_noun(name: &str) -> bool {
    const PARTICLES: [&str; 12] = ["by", "to", "of", "with", "in", "at", "on", "for", "from", "against", "is", "has"];
    let is_verb = |word: &str| word.ends_with("ed") || word.ends_with('s') && !word.ends_with("ss");
    name.len() > 2
        && name
            .split('_')
            .all(|word| !PARTICLES.contains(&word) && !is_verb(word) && word.chars().all(char::is_lowercase))
}

impl Title {
    pub(super) fn is_secret(&self, schema: &Schema) -> bool {
        match self {
            Title::Course(.., Some(it)) | Title::Holder(_, it) | Title::Hands(it, _) => schema.is_secret(it.prop),
            _ => false,
        }
    }
}

struct Pen<'w>(&'w History, Text);

impl Pen<'_> {
    fn put(mut self, words: &str) -> Self {
        self.1.push_str(words);
        self
    }

    fn modified(mut self, words: &str, modifier: Modifier) -> Self {
        let start = self.1.position();
        self.1.push_str(words);
        modifier.apply(&mut self.1, start, None, &mut String::new());
        self
    }

    fn name(mut self, entity: Key) -> Self {
        print_name(&self.0.story.0, &self.0.machine.store, unkey(entity), &mut self.1);
        self
    }

    fn noun(&self, prop: PropId) -> String {
        self.0.story.0.program.schema.props[prop.index()].name.replace('_', " ")
    }

    /// A singleton with no name of its own is "the inn".
    fn of(self, owner: Key) -> Self {
        let ((ty, row), world) = (unkey(owner), self.0);
        let declared = &world.story.0.program.schema.types[ty.index()];
        let name = world.machine.store.texts.get(world.bits(row, declared.name_prop) as u32);
        match declared.singleton && name == declared.name {
            true => self.put(" of the ").modified(name, Modifier::Lower),
            false => self.put(" of ").name(owner),
        }
    }

    fn office(self, Office { prop, owner }: Office) -> Self {
        let noun = self.noun(prop);
        self.put(&noun).of(owner)
    }

    /// A record's first clause. It keeps its marks, by which players get their own numbers in default names.
    fn clause(mut self, id: u32) -> Self {
        let text = self.0.record(id.into()).map(|record| record.marked()).unwrap_or_default();
        let (whole, ends) = (text.as_str(), ['.', ';', ':', ',', '\n']);
        let start = whole.len() - whole.trim_start_matches(|it: char| it.is_whitespace() || ends.contains(&it)).len();
        let clause = whole[start..].split(ends).next().unwrap_or_default().trim_end();
        let cut = clause.match_indices(' ').nth(CLAUSE - 1).map(|(at, _)| at);
        let (end, base) = (start + cut.unwrap_or(clause.len()), self.1.len());
        self.1.push_str(&whole[start..end]);
        for mark in text.marks().iter().filter(|mark| start <= mark.start as usize && mark.end as usize <= end) {
            self.1.push_marks(std::slice::from_ref(mark), |at| base + at - start);
        }
        self.put(if cut.is_some() { "…" } else { "" })
    }
}

impl Found {
    pub(in crate::history::tales) fn title(&self, world: &History) -> Text {
        let pen = Pen(world, Text::default());
        let Pen(_, mut text) = match self.title {
            Title::Course(who, Course::Rise, Some(office)) => pen.put("How ").name(who).put(" became ").office(office),
            Title::Course(who, course, office) => {
                let pen = pen.put(["The rise", "The fall", "The rise and fall"][course as usize]).of(who);
                office.into_iter().fold(pen, |pen, office| pen.put(", ").office(office))
            }
            Title::Life(who) => pen.put("The life and death").of(who),
            Title::Holder(who, office) => pen.name(who).put(", ").office(office),
            Title::Story(what) => pen.put("The story").of(what),
            Title::Spell(what, years) => pen
                .modified(&years.to_string(), Modifier::Spell)
                .put(if years == 1 { " year" } else { " years" })
                .of(what),
            Title::Bond(a, b) => pen.name(a).put(" and ").name(b),
            Title::Hands(office, _) if !is_noun(&world.story.0.program.schema.props[office.prop.index()].name) => {
                pen.put("The fortunes").of(office.owner)
            }
            Title::Hands(office, count) => {
                let (noun, pen) = (pen.noun(office.prop), pen.put("The "));
                let pen = match count {
                    Some(count) => pen.modified(&count.to_string(), Modifier::Spell),
                    None => pen.put("many"),
                };
                pen.put(" ").modified(&noun, Modifier::S).of(office.owner)
            }
            Title::Chain(from, to) => pen.put("From ").name(from).put(" to ").name(to),
            Title::Sequel(first) => pen.put("What came of “").clause(first).put("”"),
            Title::Days(peak) => pen.clause(peak),
        };
        Modifier::Cap.apply(&mut text, Position::default(), None, &mut String::new());
        text
    }
}
