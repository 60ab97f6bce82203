//! The wiki as a folder of Markdown notes, for Obsidian.

mod yaml;

use std::io;

use super::annals::Linked;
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
        let vault = Vault::new(&wiki);
        wiki.for_each_page(|page| folder.write(&(vault.path(&page.address) + ".md"), &vault.note(page)?))
    }
}

/// What the notes of one type are called.
#[derive(Clone, Default)]
struct Shelf {
    folder: String,
    /// By row, less 1.
    notes: Vec<String>,
    /// For each field.
    keys: Vec<String>,
}

struct Vault<'a> {
    wiki: &'a Wiki<'a, 'a>,
    home: String,
    /// By type.
    shelves: Vec<Shelf>,
}

impl<'a> Vault<'a> {
    fn new(wiki: &'a Wiki) -> Self {
        let (export, mut top) = (wiki.export, Names::besides(&["Chronicle"]));
        let mut shelves = vec![Shelf::default(); export.kinds.len()];
        for kind in wiki.kinds() {
            let folder = top.claim(&file_name(kind.ty.name()).unwrap_or("Type".into()));
            let (mut notes, mut keys) = (Names::besides(&[]), Names::besides(&OUR_KEYS));
            let note = |entity: Entity| {
                let name = file_name(&export.label(&entity)).unwrap_or_else(|| format!("{folder} {}", entity.id()));
                notes.claim_for(&name, entity.id())
            };
            let notes = export.entities(kind).map(note).collect();
            let keys = kind.fields.iter().map(|field| yaml::key(&keys.claim(text::head(field.name(), LONGEST_KEY))));
            shelves[kind.ty.index()] = Shelf { folder, notes, keys: keys.collect() };
        }
        Vault { wiki, home: top.claim(&file_name(&export.options.title).unwrap_or("Home".into())), shelves }
    }

    /// From the vault's root, and without `.md`.
    fn path(&self, address: &Address) -> String {
        let path = match &address.subject {
            Subject::Home => self.home.clone(),
            Subject::Chapter(number) => {
                let title = file_name(&self.wiki.chapters[*number].title).unwrap_or("Chapter".into());
                format!("Chronicle/{:02} {title}", number + 1)
            }
            Subject::Index(ty) => self.shelves[ty.index()].folder.clone(),
            Subject::Entity(entity) => {
                let shelf = &self.shelves[entity.ty.index()];
                format!("{}/{}", shelf.folder, shelf.notes[entity.row as usize - 1])
            }
        };
        if address.part == 0 { path } else { format!("{path} (page {})", address.part + 1) }
    }

    /// A wikilink's label has no escapes, so one that needs any becomes a Markdown link.
    fn text(&self, page: &Page, text: &Linked<Address>) -> String {
        let piece = |(text, target): (&str, Option<&Address>)| match (escape(text), target.map(|it| self.path(it))) {
            (label, Some(path)) if label == text && !text.trim().is_empty() => format!("[[{path}|{label}]]"),
            (label, Some(path)) => {
                let up = if matches!(page.address.subject, Subject::Home | Subject::Index(_)) { "" } else { "../" };
                format!("[{label}]({up}{}.md)", path.replace(' ', "%20").replace('(', "%28").replace(')', "%29"))
            }
            (label, None) => label,
        };
        text.pieces().map(piece).collect()
    }

    fn note(&self, page: &Page) -> io::Result<String> {
        let mut note = match &page.address {
            Address { subject: Subject::Entity(entity), part: 0, .. } => self.front_matter(entity),
            _ => format!("---\ntitle: {}\n---\n", yaml::text(&page.title)),
        };
        let subtitle =
            Some(escape(page.subtitle.trim())).filter(|text| !text.is_empty()).map(|text| format!("*{text}*"));
        let line: Vec<_> = page.above.iter().map(|above| self.text(page, above)).chain(subtitle).collect();
        note += &format!("\n# {}\n\n{}\n", escape(&page.title), line.join(" · "));
        for section in &page.sections {
            self.section(&mut note, page, section)?;
        }
        let [before, after] = page.neighbours.each_ref().map(|link| link.as_ref().map(|link| self.text(page, link)));
        let links: Vec<_> = before.map(|it| format!("← {it}")).into_iter().chain(after.map(|it| it + " →")).collect();
        Ok(if links.is_empty() { note } else { format!("{note}\n{}\n", links.join(" · ")) })
    }

    fn section(&self, note: &mut String, page: &Page, section: &Section) -> io::Result<()> {
        *note += &format!("\n## {}\n", escape(&section.heading));
        let worded = |item: &Item| {
            let aside = if item.note.is_empty() { String::new() } else { format!(" ({})", escape(&item.note)) };
            let stop = if item.moment.is_some() { full_stop(&item.text.text) } else { "" };
            format!("{}{stop}{aside}", self.text(page, &item.text).trim())
        };
        if section.style == Style::Annals {
            let sentences = section.items.iter().filter_map(|item| {
                let moment = item.moment.as_ref()?;
                Some(Sentence { year: moment.year, markdown: worded(item), strong: moment.is_turning_point })
            });
            paragraphs(sentences, |paragraph| {
                note.extend(["\n", paragraph, "\n"]);
                Ok(())
            })?;
        } else {
            note.push('\n');
            note.extend(section.items.iter().map(|item| match &item.moment {
                Some(moment) => format!("- **{}** {}\n", moment.year, worded(item)),
                None => format!("- {}\n", at_line_start(&worded(item))),
            }));
        }
        if !section.pager.is_empty() {
            let links: Vec<_> = section.pager.iter().map(|link| self.text(page, link)).collect();
            *note += &format!("\nPages: {}\n", links.join(" · "));
        }
        Ok(())
    }

    fn front_matter(&self, entity: &Entity) -> String {
        let (export, shelf) = (self.wiki.export, &self.shelves[entity.ty.index()]);
        let name = export.name(entity);
        let mut yaml = format!(
            "---\ntype: {}\nid: {}\nname: {}\n",
            yaml::text(entity.type_name()),
            entity.id(),
            yaml::text(&name)
        );
        let current = Some(name.as_str()).filter(|name| *name != shelf.notes[entity.row as usize - 1]);
        let aliases = current.into_iter().chain(self.wiki.relations.former_names(entity).iter().copied());
        let aliases: Vec<_> = aliases.map(Value::Text).collect();
        if !aliases.is_empty() {
            yaml += &format!("aliases:{}\n", self.value(&Value::Set(aliases)));
        }
        for (&field, key) in export.kind(entity.ty).into_iter().flat_map(|kind| &kind.fields).zip(&shelf.keys) {
            yaml += &format!("{key}:{}\n", self.value(&export.value(entity, field)));
        }
        yaml + "---\n"
    }

    /// All that follows the colon or the dash.
    fn value(&self, value: &Value) -> String {
        let scalar = match value {
            Value::Null => return String::new(),
            Value::Set(members) if members.is_empty() => "[]".into(),
            Value::Set(members) => {
                return members.iter().map(|member| format!("\n  -{}", self.value(member))).collect();
            }
            Value::Bool(truth) => truth.to_string(),
            Value::Number(number) => number.to_string(),
            Value::Float(number) | Value::Percentage(number) => yaml::float(*number),
            Value::Text(text) | Value::Enum(text) => yaml::text(text),
            Value::Entity(entity) => match self.wiki.address(entity.clone()) {
                Some(address) => {
                    let note = &self.shelves[entity.ty.index()].notes[entity.row as usize - 1];
                    format!("\"[[{}|{note}]]\"", self.path(&address))
                }
                None => yaml::text(&self.wiki.export.label(entity)),
            },
        };
        format!(" {scalar}")
    }
}
