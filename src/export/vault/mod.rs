//! The wiki as a folder of Markdown notes, for Obsidian.

mod yaml;

use std::fmt::Display;
use std::io;

use super::annals::{Linked, USUAL_RECORD};
use super::markdown::{Sentence, at_line_start, escape, paragraphs};
use super::names::{Names, file_name};
use super::text::{self, full_stop};
use super::wiki::{Address, Item, Page, Section, Style, Subject, Wiki};
use super::{Export, Folder};
use crate::history::{Entity, Value};

/// Keys that we write, and those that mean something to Obsidian.
const OUR_KEYS: [&str; 11] =
    ["type", "id", "name", "aliases", "alias", "tags", "tag", "cssclasses", "cssclass", "publish", "permalink"];
/// In bytes. YAML allows a key 1,024 characters, with its escapes.
const LONGEST_KEY: usize = 160;

impl Export<'_> {
    /// Writes an Obsidian vault, with a note for each entity and each chapter.
    pub fn vault(&self, folder: &mut dyn Folder) -> io::Result<()> {
        let wiki = Wiki::new(self);
        let vault = Vault::new(&wiki, folder);
        wiki.for_each_map(|subject, svg| {
            let mut path = String::new();
            vault.path(&mut path, &subject.into());
            folder.write(&(path + ".svg"), svg)
        })?;
        let (mut path, mut note) = (String::new(), String::new());
        wiki.for_each_page(|page| {
            path.clear();
            note.clear();
            vault.path(&mut path, &page.address);
            path += ".md";
            vault.note(&mut note, page)?;
            folder.write(&path, &note)
        })
    }
}

/// What the notes of one type are called.
#[derive(Clone, Default)]
struct Shelf {
    folder: String,
    index: String,
    /// By id, less 1.
    notes: Vec<String>,
    /// For each field.
    keys: Vec<String>,
}

/// Each method that takes `out` appends to it. A vault can run to millions of links, so they make few texts of their own.
struct Vault<'a> {
    wiki: &'a Wiki<'a, 'a>,
    home: String,
    chapters: Vec<String>,
    /// By type.
    shelves: Vec<Shelf>,
}

impl<'a> Vault<'a> {
    fn new(wiki: &'a Wiki, out: &dyn Folder) -> Self {
        let free = |names: &mut Names, within: &str, name: &str, id: &dyn Display| loop {
            let name = names.claim_for(name, id);
            if !out.is_taken(&[within, &name, ".md"].concat()) {
                break name;
            }
        };
        let (export, mut top) = (wiki.export, Names::besides(&["Chronicle"]));
        let mut shelves = vec![Shelf::default(); export.kinds.len()];
        for kind in wiki.kinds() {
            let folder = top.claim(&file_name(kind.ty.name()).unwrap_or("Type".into()));
            let is_taken = out.is_taken(&format!("{folder}.md"));
            let index = if is_taken { free(&mut top, "", &folder, &"index") } else { folder.clone() };
            let within = format!("{folder}/");
            let (mut notes, mut keys) = (Names::besides(&[]), Names::besides(&OUR_KEYS));
            let note = |entity: Entity| {
                let name =
                    file_name(&export.label(&entity)).unwrap_or_else(|| format!("{folder} {}", export.id(&entity)));
                free(&mut notes, &within, &name, &export.id(&entity))
            };
            let notes = export.entities(kind).map(note).collect();
            let keys = kind.rows().map(|field| yaml::key(&keys.claim(text::head(field.name(), LONGEST_KEY))));
            shelves[kind.ty.index()] = Shelf { folder, index, notes, keys: keys.collect() };
        }
        let home = free(&mut top, "", &file_name(&export.options.title).unwrap_or("Home".into()), &"home");
        let mut titles = Names::besides(&[]);
        let chapters = wiki.chapters.iter().zip(1..).map(|(chapter, number)| {
            let title = file_name(&chapter.title).unwrap_or("Chapter".into());
            free(&mut titles, "Chronicle/", &format!("{number:02} {title}"), &"chapter")
        });
        Vault { wiki, home, chapters: chapters.collect(), shelves }
    }

    fn note_name(&self, entity: &Entity) -> &str {
        &self.shelves[entity.ty.index()].notes[self.wiki.export.id(entity) as usize - 1]
    }

    /// From the vault's root, and without `.md`.
    fn path(&self, out: &mut String, address: &Address) {
        match &address.subject {
            Subject::Home => *out += &self.home,
            Subject::Chapter(number) => out.extend(["Chronicle/", &self.chapters[*number]]),
            Subject::Index(ty) => *out += &self.shelves[ty.index()].index,
            Subject::Entity(entity) => {
                out.extend([&self.shelves[entity.ty.index()].folder, "/", self.note_name(entity)])
            }
        }
        if address.part > 0 {
            *out += &format!(" (page {})", address.part + 1);
        }
    }

    fn wikilink(&self, out: &mut String, address: &Address, label: &str) {
        *out += "[[";
        self.path(out, address);
        out.extend(["|", label, "]]"]);
    }

    /// A wikilink's label has no escapes, so one that needs any becomes a Markdown link.
    fn text(&self, out: &mut String, page: &Page, text: &Linked<Address>) {
        for (text, target) in text.pieces() {
            match (escape(text), target) {
                (label, Some(target)) if label == text && !text.trim().is_empty() => self.wikilink(out, target, text),
                (label, Some(target)) => {
                    let up = if matches!(page.address.subject, Subject::Home | Subject::Index(_)) { "" } else { "../" };
                    let mut path = String::new();
                    self.path(&mut path, target);
                    let path = path.replace(' ', "%20").replace('(', "%28").replace(')', "%29");
                    *out += &format!("[{label}]({up}{path}.md)");
                }
                (label, None) => *out += &label,
            }
        }
    }

    fn note(&self, out: &mut String, page: &Page) -> io::Result<()> {
        match page.address.entity() {
            Some(entity) => self.front_matter(out, entity),
            None => {
                *out += "---\ntitle: ";
                yaml::text(out, &page.title);
            }
        }
        out.extend(["\n---\n\n# ", &escape(&page.title), "\n\n"]);
        page.above.iter().for_each(|above| self.text(out, page, above));
        if !page.subtitle.trim().is_empty() {
            out.extend([if page.above.is_some() { " · *" } else { "*" }, &escape(page.subtitle.trim()), "*"]);
        }
        out.push('\n');
        if let Some(item) = &page.summary {
            out.extend(["\n", &at_line_start(&self.item(page, item)), "\n"]);
        }
        if self.wiki.shows_map(&page.address) {
            *out += "\n![[";
            self.path(out, &page.address);
            *out += ".svg]]\n";
        }
        for section in &page.sections {
            self.section(out, page, section)?;
        }
        let marks = page.neighbours.iter().zip([("← ", ""), ("", " →")]);
        self.row(out, page, "", marks.filter_map(|(link, marks)| Some((link.as_ref()?, marks))));
        Ok(())
    }

    /// A paragraph of links, each between its two marks, or nothing if there are none.
    fn row<'l>(
        &self,
        out: &mut String,
        page: &Page,
        caption: &str,
        links: impl Iterator<Item = (&'l Linked<Address>, (&'l str, &'l str))>,
    ) {
        let start = out.len();
        for (link, (before, after)) in links {
            out.extend(if out.len() == start { ["\n", caption, before] } else { [" · ", "", before] });
            self.text(out, page, link);
            *out += after;
        }
        out.extend((out.len() > start).then_some('\n'));
    }

    fn item(&self, page: &Page, item: &Item) -> String {
        let mut line = String::with_capacity(USUAL_RECORD);
        self.text(&mut line, page, &item.text);
        line.truncate(line.trim_end().len());
        line.drain(..line.len() - line.trim_start().len());
        if item.moment.is_some() {
            line += full_stop(&item.text.text);
        }
        if !item.note.is_empty() {
            line.extend([" (", &escape(&item.note), ")"]);
        }
        line
    }

    fn section(&self, out: &mut String, page: &Page, section: &Section) -> io::Result<()> {
        out.extend(["\n## ", &escape(&section.heading), "\n"]);
        if section.style == Style::Annals {
            let sentences = section.items.iter().filter_map(|item| {
                let moment = item.moment.as_ref()?;
                Some(Sentence {
                    date: moment.date.clone(),
                    markdown: self.item(page, item),
                    strong: moment.is_turning_point,
                })
            });
            paragraphs(sentences, |paragraph| {
                out.extend(["\n", paragraph, "\n"]);
                Ok(())
            })?;
        } else {
            out.push('\n');
            for item in &section.items {
                let line = self.item(page, item);
                match &item.moment {
                    Some(moment) => out.extend(["- **", &escape(&moment.date), "** ", &line, "\n"]),
                    None => out.extend(["- ", &at_line_start(&line), "\n"]),
                }
            }
        }
        self.row(out, page, "Pages: ", section.pager.iter().map(|link| (link, ("", ""))));
        Ok(())
    }

    /// All but its closing line.
    fn front_matter(&self, out: &mut String, entity: &Entity) {
        let (export, name) = (self.wiki.export, self.wiki.export.name(entity));
        let current = Some(name.as_str()).filter(|name| *name != self.note_name(entity));
        let aliases = current.into_iter().chain(self.wiki.relations.former_names(entity).iter().copied());
        let aliases: Vec<_> = aliases.map(Value::Text).collect();
        *out += "---";
        let mut entry = |key: &str, value: Value| {
            out.extend(["\n", key, ":"]);
            self.value(out, &value);
        };
        entry("type", Value::Text(entity.type_name()));
        entry("id", Value::Number(export.id(entity).into()));
        entry("name", Value::Text(&name));
        if !aliases.is_empty() {
            entry("aliases", Value::Set(aliases));
        }
        let fields = export.kind(entity.ty).into_iter().flat_map(|kind| kind.rows());
        for (field, key) in fields.zip(&self.shelves[entity.ty.index()].keys) {
            entry(key, export.value(entity, field));
        }
    }

    /// All that follows the colon or the dash.
    fn value(&self, out: &mut String, value: &Value) {
        let is_bare = matches!(value, Value::Null) || matches!(value, Value::Set(members) if !members.is_empty());
        out.extend((!is_bare).then_some(' '));
        match value {
            Value::Null => {}
            Value::Set(members) if members.is_empty() => *out += "[]",
            Value::Set(members) => {
                for member in members {
                    *out += "\n  -";
                    self.value(out, member);
                }
            }
            Value::Bool(truth) => *out += if *truth { "true" } else { "false" },
            Value::Number(number) => *out += itoa::Buffer::new().format(*number),
            Value::Float(number) | Value::Percentage(number) => *out += &yaml::float(*number),
            Value::Text(text) | Value::Enum(text) => yaml::text(out, text),
            Value::Entity(entity) => match self.wiki.address(entity.clone()) {
                Some(address) => {
                    out.push('"');
                    self.wikilink(out, &address, self.note_name(entity));
                    out.push('"');
                }
                None => yaml::text(out, &self.wiki.export.label(entity)),
            },
        }
    }
}
