//! The lists from which new towns and realms get their names.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::export::{Export, id, text, within};
use super::sheets::plain;

/// From fewer words than this, `@invent` may find nothing new.
const FEWEST: usize = 20;
/// What a culture with no list of its own draws from.
const COMMON: &str = "Common";
/// For a map that has too few names to learn from.
const MADE_UP: &str = "\
table NameStart { 'Ald', 'Bran', 'Cal', 'Dun', 'Esk', 'Far', 'Hal', 'Kel', 'Mar', 'Orm', 'Sel' }
table NameEnd { 'by', 'ford', 'garth', 'holt', 'mere', 'stead', 'ton', 'wick' }
table CommonName { '{NameStart}{NameEnd}' }
";

pub(super) struct Names {
    /// By tongue, which is a word of ASCII letters and digits.
    lists: BTreeMap<String, BTreeSet<String>>,
    /// By culture.
    tongues: BTreeMap<usize, String>,
}

impl Names {
    /// A culture takes the generator's list. A Pack Cells export has none, so there it takes the names of its burgs.
    pub(super) fn new(export: &Export) -> Names {
        let words = |words: &mut dyn Iterator<Item = &str>| -> BTreeSet<_> {
            words.map(|word| plain(word).trim().to_owned()).filter(|word| !word.is_empty()).collect()
        };
        let all = words(&mut export.burgs.values().map(|burg| text(&burg["name"])));
        let mut names = Names { lists: BTreeMap::from([(COMMON.into(), all)]), tongues: BTreeMap::new() };
        for (&culture, item) in &export.cultures {
            let (name, list) = match id(&item["base"]).and_then(|base| export.name_bases.get(base)) {
                Some(base) => (&base["name"], words(&mut text(&base["b"]).split(','))),
                None => {
                    let burgs =
                        export.burgs.values().filter(|it| within(&export.cultures, &it["culture"]) == Some(culture));
                    (&item["name"], words(&mut burgs.map(|burg| text(&burg["name"]))))
                }
            };
            let letters: String = text(name).chars().filter(char::is_ascii_alphabetic).take(30).collect();
            // Some file systems ignore case.
            let clashes = |(known, words): (&String, _)| {
                known.eq_ignore_ascii_case(&letters) && (known, words) != (&letters, &list)
            };
            let is_taken = letters.is_empty() || names.lists.iter().any(clashes);
            if list.len() >= FEWEST {
                let tongue = if is_taken { format!("Tongue{culture}") } else { letters };
                names.lists.insert(tongue.clone(), list);
                names.tongues.insert(culture, tongue);
            }
        }
        names.lists.retain(|_, list| list.len() >= FEWEST);
        names
    }

    pub(super) fn tongue(&self, culture: &Value) -> &str {
        id(&culture["i"]).and_then(|culture| self.tongues.get(&culture)).map_or(COMMON, String::as_str)
    }

    pub(super) fn files(&self) -> impl Iterator<Item = (String, String)> {
        self.lists.iter().map(|(tongue, list)| (file(tongue), list.iter().flat_map(|word| [word, "\n"]).collect()))
    }

    /// The tables, and the function that draws from a culture's.
    pub(super) fn definitions(&self) -> String {
        let import = |tongue: &String| format!("@invent\nimport '{}' as table {tongue}Name\n", file(tongue));
        let mut text: String = self.lists.keys().map(import).collect();
        text.extend((!self.lists.contains_key(COMMON)).then_some(MADE_UP));
        text += "\n/// A new name in the manner of a culture.\nfunction coin($culture: Culture): string {\n    match $culture.tongue {\n";
        let own = self.lists.keys().filter(|tongue| *tongue != COMMON);
        text.extend(own.map(|tongue| format!("        '{tongue}' => roll({tongue}Name)\n")));
        text + "        _ => roll(CommonName)\n    }\n}"
    }
}

fn file(tongue: &str) -> String {
    format!("names-{}.txt", tongue.to_ascii_lowercase())
}
