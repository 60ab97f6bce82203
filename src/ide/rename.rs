//! Giving something another name, and making sure that the story still means the same.

use std::collections::BTreeSet;

use super::highlight::{Lexeme, lexemes};
use super::symbols::Kind;
use super::{Analysis, vocabulary};
use crate::check::index::Meaning;
use crate::diagnostic::{Fix, Severity, Span};

/// The properties that mean something by their names alone, and the attribute that gives another that meaning.
const ROLES: [(&str, &str); 8] = [
    ("parent1", "@parents"),
    ("parent2", "@parents"),
    ("partner", "@partner"),
    ("birthdate", "@born"),
    ("deathdate", "@died"),
    ("alive", "@alive"),
    ("start_year", "@period"),
    ("end_year", "@period"),
];

/// What it takes to rename something.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rename {
    /// In written order.
    pub edits: Vec<Fix>,
    /// What else changes with the name, such as a rule's luck. The author should be told.
    pub notice: Option<String>,
}

impl Analysis {
    /// The name at an offset, without its `$` or `#`, if there is one.
    ///
    /// # Errors
    ///
    /// Says why it cannot be renamed.
    pub fn renamable(&self, offset: u32) -> Result<Option<Span>, String> {
        let Some(mention) = self.names().at(self.boundary(offset)).first() else { return Ok(None) };
        let (written, name) = (self.text(mention.span), self.unmarked(mention.span));
        let is_fixed = |meaning: &Meaning| match *meaning {
            Meaning::Variable { declared, .. } => self.text(declared) != written,
            Meaning::Binding(_) => false,
            Meaning::Defined(place) => self.symbols.at(place).is_none_or(|symbol| match symbol.owner {
                Some(owner) if symbol.kind == Kind::Property => {
                    vocabulary::builtin_properties(&self.symbols.all[owner].name).iter().any(|it| it.0 == symbol.name)
                }
                _ => matches!(symbol.kind, Kind::Type | Kind::Singleton) && symbol.name == "Time",
            }),
            _ => true,
        };
        if self.kin(offset).iter().any(|it| is_fixed(&it.meaning)) {
            return Err(format!("`{written}` is built in, and cannot be renamed"));
        }
        match self.first_error() {
            Some(error) => {
                Err(format!("mend the story's errors first, since they may hide uses of this name: {error}"))
            }
            None => Ok(Some(name)),
        }
    }

    /// The edits that give the name at an offset a new one.
    ///
    /// # Errors
    ///
    /// Says why not, as when the new name is taken or would change what another name means.
    pub fn rename(&self, offset: u32, new_name: &str) -> Result<Rename, String> {
        let name = self.renamable(offset)?.ok_or("there is no name here")?;
        let new_name = new_name.trim().trim_start_matches(['$', '#']);
        if !matches!(lexemes(new_name)[..], [(span, Lexeme::Word | Lexeme::Reserved)] if span.end as usize == new_name.len())
        {
            return Err("a name holds only letters, digits and `_`, and does not start with a digit".into());
        }
        let edits: Vec<_> = self.references(offset).iter().map(|it| (self.unmarked(it.span), new_name)).collect();
        let renamed = self.edited(&edits);
        if let Some(error) = renamed.first_error() {
            return Err(format!("with the name `{new_name}`, the story would not load: {error}"));
        }
        let growth = new_name.len() as i64 - i64::from(name.end - name.start);
        let moved = |at: u32| i64::from(at) + growth * edits.partition_point(|edit| edit.0.end <= at) as i64;
        if self.meanings(moved) != renamed.meanings(i64::from) {
            return Err(format!("`{new_name}` is in use there, and the one would hide the other"));
        }
        let notice = (self.text(name) != new_name).then(|| self.notice(name, new_name)).flatten();
        Ok(Rename { edits: edits.iter().map(|&(span, text)| Fix { span, text: text.into() }).collect(), notice })
    }

    fn unmarked(&self, span: Span) -> Span {
        Span { start: span.start + u32::from(self.text(span).starts_with(['$', '#'])), ..span }
    }

    fn first_error(&self) -> Option<String> {
        let error = self.diagnostics.iter().find(|it| it.severity == Severity::Error)?;
        let place = self.source.place(error.span);
        Some(format!("{} ({}, line {})", error.message, place.file.rsplit(['/', '\\']).next()?, place.line))
    }

    /// Where each name starts, with where its definition does.
    fn meanings(&self, moved: impl Fn(u32) -> i64) -> BTreeSet<(i64, Option<i64>)> {
        let mentions = self.names().mentions.iter();
        mentions.map(|it| (moved(it.span.start), it.meaning.place().map(|place| moved(place.start)))).collect()
    }

    fn notice(&self, name: Span, new_name: &str) -> Option<String> {
        let symbol = self.symbols.at(self.names().at(name.start).first()?.meaning.place()?)?;
        let old_name = &symbol.name;
        let role = |name: &str| ROLES.iter().find(|role| role.0 == name).map(|role| role.1);
        Some(match symbol.kind {
            Kind::Event | Kind::Trigger => format!(
                "A rule's luck comes from its name. As `{new_name}`, `{old_name}` has new luck, so each seed gives \
                 another history."
            ),
            Kind::Table => {
                format!("A table's luck comes from its name. As `{new_name}`, `{old_name}` draws differently.")
            }
            Kind::Enum => {
                format!("An enum's luck in holes comes from its name. Any `{{{new_name}}}` draws differently.")
            }
            Kind::Property => match role(old_name) {
                Some(attribute) => format!(
                    "Family trees, charts and chronicles look for `{old_name}` by its name. To keep its meaning, name \
                     `{new_name}` in `{attribute}(…)` above the type."
                ),
                None => format!("`{new_name}` has by default the meaning that `{}` gives.", role(new_name)?),
            },
            _ => return None,
        })
    }
}
