//! Names for files, tables and columns, which must differ even where case and the form of accents are ignored.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;

/// In bytes. Systems allow 255 for a name, and Windows not much more for a whole path.
const LONGEST_FILE_NAME: usize = 80;

/// Hands out names. The first to ask for one gets it as it is.
pub(super) struct Names(BTreeSet<String>);

impl Names {
    pub(super) fn besides(ours: &[&str]) -> Names {
        Names(ours.iter().map(|name| fold(name)).collect())
    }

    fn take(&mut self, name: &str) -> bool {
        self.0.insert(fold(name))
    }

    /// The name, or else `name_2`, `name_3` and so on.
    pub(super) fn claim(&mut self, name: &str) -> String {
        let numbered = (2_u64..).map(|number| format!("{name}_{number}"));
        std::iter::once(name.to_owned()).chain(numbered).find(|name| self.take(name)).expect("numbers do not run out")
    }

    /// The name, or else `name (12)` with its bearer's id, so that a thousand namesakes cost no search.
    pub(super) fn claim_for(&mut self, name: &str, id: &dyn std::fmt::Display) -> String {
        if self.take(name) { name.to_owned() } else { self.claim(&format!("{name} ({id})")) }
    }
}

/// What the spellings of a name have in common on a system that ignores case and the form of accents.
pub fn fold(name: &str) -> String {
    if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        name.to_lowercase().to_uppercase().to_lowercase().nfd().collect()
    }
}

/// As much of a text as makes a file name on every system, and the target of a link with no escapes.
pub(super) fn file_name(text: &str) -> Option<String> {
    let fits = |c: char| c.is_alphanumeric() || "'’,-".contains(c) || (c != '_' && unicode_ident::is_xid_continue(c));
    let mut name = String::new();
    for word in text.split(|c| !fits(c)).filter(|word| !word.is_empty()) {
        name.extend((!name.is_empty()).then_some(' '));
        name.extend(word.chars().take(LONGEST_FILE_NAME));
        if name.len() > LONGEST_FILE_NAME {
            name = super::text::head(&name, LONGEST_FILE_NAME).trim_end().to_owned();
            break;
        }
    }
    let name = name.trim_start_matches(['-', ' ']);
    (!name.is_empty()).then(|| if is_device(name) { format!("{name}-") } else { name.to_owned() })
}

/// Whether Windows reserves the name, which it does whatever the extension.
fn is_device(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let port = name.strip_prefix("COM").or(name.strip_prefix("LPT"));
    matches!(&*name, "CON" | "PRN" | "AUX" | "NUL")
        || port.is_some_and(|port| port.chars().count() == 1 && port.chars().all(char::is_numeric))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_a_system_may_confuse_are_told_apart() {
        let mut names = Names::besides(&["records"]);
        let claimed = ["Records", "RECORDS", "Åke", "A\u{30a}KE", "Straße", "STRASSE"].map(|name| names.claim(name));
        assert_eq!(claimed, ["Records_2", "RECORDS_3", "Åke", "A\u{30a}KE_2", "Straße", "STRASSE_2"]);
    }

    #[test]
    fn a_file_name_keeps_the_words_and_nothing_else() {
        for (text, name) in [
            ("Ada O'Neil", Some("Ada O'Neil")),
            ("../../etc/passwd", Some("etc passwd")),
            ("a\\b:c*d?\"e\"<f>|g\n[[h]]#i^j.", Some("a b c d e f g h i j")),
            ("-rf", Some("rf")),
            ("nul.", Some("nul-")),
            ("COM¹", Some("COM¹-")),
            ("Comet", Some("Comet")),
            (" .. ", None),
        ] {
            assert_eq!(file_name(text).as_deref(), name);
        }
        assert_eq!(file_name(&"語".repeat(500)), Some("語".repeat(26)));
    }
}
