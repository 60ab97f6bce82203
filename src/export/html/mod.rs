//! The wiki as a static site that opens from disk.

mod page;

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use serde_json::json;

use super::names::{Names, file_name};
use super::text::caption;
use super::wiki::{Address, Subject, Wiki};
use super::{Export, Folder};
use page::View;

const STYLE: &str = include_str!("style.css");
/// Compiled from `site/search.ts`.
const SEARCH: &str = include_str!("search.js");
/// The entries in one script of the search index, which a search loads only until it has found enough.
const ENTRIES_A_PART: usize = 10_000;

impl Export<'_> {
    /// Writes a site with a page for each entity and each chapter, and a search. It starts at `index.html`.
    pub fn html(&self, folder: &mut dyn Folder) -> io::Result<()> {
        let wiki = Wiki::new(self);
        let mut site = Site { wiki: &wiki, folders: vec![String::new(); self.kinds.len()], search_parts: 0 };
        let mut names = Names::besides(&["chronicle", "search"]);
        for kind in wiki.kinds() {
            let name = file_name(kind.ty.name()).unwrap_or("Type".into());
            site.folders[kind.ty.index()] = names.claim(&name.replace(' ', "_"));
        }
        site.search_parts = site.write_search_index(folder)?;
        folder.write("style.css", STYLE)?;
        folder.write("search.js", SEARCH)?;
        wiki.for_each_map(|subject, svg| folder.write(&map_path(&subject), svg))?;
        let (top, below) = (View::new(&site, ""), View::new(&site, "../"));
        wiki.for_each_page(|page| {
            let view = if page.address.subject == Subject::Home { &top } else { &below };
            folder.write(&site.path(&page.address), &view.page(page).into_string())
        })
    }
}

/// From the site's root.
fn map_path(subject: &Subject) -> String {
    if let Subject::Chapter(number) = subject { format!("chronicle/{}.svg", number + 1) } else { "map.svg".into() }
}

struct Site<'a> {
    wiki: &'a Wiki<'a, 'a>,
    /// By type.
    folders: Vec<String>,
    search_parts: usize,
}

impl Site<'_> {
    fn path(&self, address: &Address) -> String {
        let mut path = String::with_capacity(32);
        self.write_path(&mut path, address);
        path
    }

    /// From the site's root, and with nothing that HTML would need escaped. Files are named by number, so a page keeps
    /// its address when its entity is renamed.
    fn write_path(&self, out: &mut String, Address { subject, part, anchor }: &Address) {
        let mut digits = itoa::Buffer::new();
        match subject {
            Subject::Home => *out += "index",
            Subject::Chapter(number) => out.extend(["chronicle/", digits.format(number + 1)]),
            Subject::Index(ty) => out.extend([&self.folders[ty.index()], "/index"]),
            Subject::Entity(entity) => {
                out.extend([&self.folders[entity.ty.index()], "/", digits.format(self.wiki.export.id(entity))])
            }
        }
        if *part > 0 {
            out.extend(["-", digits.format(part + 1)]);
        }
        *out += ".html";
        if let Some(id) = *anchor {
            out.extend(["#r", digits.format(id)]);
        }
    }

    /// Entities, each with what else it has been called, then chapters, then records. Tells how many scripts that makes.
    fn write_search_index(&self, folder: &mut dyn Folder) -> io::Result<usize> {
        let Wiki { export, annals, chapters, relations, .. } = self.wiki;
        let mut bynames = BTreeMap::<_, BTreeSet<_>>::new();
        for (entity, text) in annals.passages.iter().flat_map(|passage| passage.record.bynames()) {
            if export.is_own_name(&entity, &text) {
                bynames.entry(entity).or_default().insert(text);
            }
        }
        let entities = self.wiki.kinds().flat_map(|kind| self.wiki.entities(kind)).map(|entity| {
            let about = format!("{}, {}", caption(entity.type_name()), self.wiki.dates(&entity));
            let about = about.trim_end_matches(", ").to_owned();
            let former = relations.former_names(&entity).iter().map(|&name| name.to_owned());
            let aliases: Vec<_> = former.chain(bynames.remove(&entity).unwrap_or_default()).collect();
            json!([self.path(&Subject::Entity(entity.clone()).into()), about, export.heading(&entity), aliases])
        });
        let chapters =
            (0..).zip(chapters).map(|(at, it)| (Subject::Chapter(at).into(), "Chapter".into(), it.title.clone()));
        let records = (0..).zip(&annals.passages);
        let records =
            records.map(|(at, it)| (self.wiki.home_of(at), export.dateline(&it.record), export.text(&it.record)));
        let entry = |(address, about, text): (Address, String, String)| json!([self.path(&address), about, text]);
        let (mut entries, mut parts) = (entities.chain(chapters.chain(records).map(entry)).peekable(), 0);
        while entries.peek().is_some() {
            parts += 1;
            let json = serde_json::to_string(&Vec::from_iter(entries.by_ref().take(ENTRIES_A_PART)))?;
            // No `</script>` is left, in case someone inlines the file.
            folder
                .write(&format!("search/{parts}.js"), &format!("moiraiIndex = {};\n", json.replace('<', "\\u003c")))?;
        }
        Ok(parts)
    }
}
