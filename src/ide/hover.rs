//! What to tell about the word under the pointer.

use serde::Serialize;

use super::symbols::{Kind, Symbol};
use super::vocabulary::{self, WORDS};
use super::{Analysis, touches};
use crate::check::index::{Meaning, Mention};
use crate::check::{ATTRIBUTES, BUILTINS};
use crate::diagnostic::Span;
use crate::land::Biome;
use crate::maps::dedup;
use crate::syntax::partial;
use crate::syntax::token::Kind as Token;

/// The most members that are listed under a type.
const MAX_LISTED: usize = 24;

/// What is known about a word. None of it is markup, except for the backticks in `notes`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Hover {
    /// The word.
    pub span: Span,
    /// Its type or its signature, as a story would write it.
    pub code: String,
    /// Its `///` text.
    pub doc: Option<String>,
    /// Sentences on what is built in, a query's plan or a table's capacity, with names in backticks.
    pub notes: Vec<String>,
    /// For a table, a few draws.
    pub samples: Vec<String>,
}

fn builtin(code: &str, doc: &str) -> Hover {
    Hover { code: code.to_owned(), notes: vec![doc.to_owned()], ..Hover::default() }
}

impl Analysis {
    /// Tells about the word at an offset. On a query's keyword, type or variable it adds the plan.
    pub fn hover(&self, offset: u32) -> Option<Hover> {
        let offset = self.boundary(offset);
        let (mut hover, query) = match self.names().at(offset) {
            [] => self.hover_word(offset)?,
            mentions => (self.hover_name(mentions)?, None),
        };
        let is_subject = self.names().at(offset).iter().any(|it| match &it.meaning {
            Meaning::Variable { declared, .. } => *declared == it.span,
            Meaning::Defined(name) => self.symbols.at(*name).is_some_and(|it| it.kind == Kind::Type),
            _ => false,
        });
        hover.notes.extend(query.or(is_subject.then_some(hover.span.start)).and_then(|at| self.plan(at)));
        Some(hover)
    }

    fn hover_name(&self, mentions: &[Mention]) -> Option<Hover> {
        let Mention { span, meaning } = mentions.first()?;
        let written = self.text(*span);
        let hover = match meaning {
            Meaning::Defined(name) => self.hover_symbol(self.symbols.at(*name)?),
            Meaning::Variable { .. } => {
                let types = mentions.iter().filter_map(|it| match &it.meaning {
                    Meaning::Variable { ty, .. } => ty.as_deref(),
                    _ => None,
                });
                let mut types = Vec::from_iter(types);
                dedup(&mut types);
                let code = if types.is_empty() { written.into() } else { format!("{written}: {}", types.join(" or ")) };
                Hover { code, ..Hover::default() }
            }
            Meaning::Binding(made) => {
                let hole = self.source.text()[made.start as usize..].split(['|', '}']).next()?;
                builtin(&format!("'{{{hole}}}'"), "A binding: the text of that draw, for the rest of the string.")
            }
            Meaning::BuiltinProperty(owner) => {
                let (name, ty, doc) = self.symbols.builtin_properties(owner).into_iter().find(|it| it.0 == written)?;
                builtin(&format!("prop {owner}.{name}: {ty}"), doc)
            }
            Meaning::BuiltinType if written.ends_with("Time") => builtin("singleton Time", "The clock: `#Time.year`."),
            Meaning::BuiltinType if written == "Biome" => {
                self.hover_symbol(self.symbols.of_kinds(&[Kind::Enum]).last()?)
            }
            Meaning::BuiltinValue if Biome::named(written).is_some() => {
                builtin(&format!("Biome.{written}"), "A value of the enum that `@map` brings.")
            }
            Meaning::BuiltinValue => builtin(written, "How the land and the sea of a `@map` are laid out."),
            Meaning::BuiltinFunction => {
                BUILTINS.iter().find(|it| it.name == written).map(|it| builtin(it.signature, it.doc))?
            }
            Meaning::BuiltinType | Meaning::SomeMember => return None,
        };
        Some(Hover { span: *span, ..hover })
    }

    fn hover_symbol(&self, symbol: &Symbol) -> Hover {
        let text = self.source.text();
        let mut hover = Hover { code: self.symbols.heading(symbol, text), doc: symbol.doc.clone(), ..Hover::default() };
        match symbol.kind {
            Kind::Table => self.sample(symbol, &mut hover),
            Kind::Type | Kind::Singleton | Kind::Enum => {
                let owner = format!("{}.", symbol.name);
                let line = |member| self.symbols.heading(member, text).replacen(&owner, "", 1);
                let mut lines: Vec<_> = self.symbols.members(&symbol.name).take(MAX_LISTED + 1).map(line).collect();
                lines.iter_mut().skip(MAX_LISTED).for_each(|last| *last = "// …".into());
                hover.code += &lines.iter().fold(" {".to_owned(), |all, line| all + "\n    " + line);
                hover.code += if lines.is_empty() { "}" } else { "\n}" };
            }
            _ => {}
        }
        hover
    }

    /// For a word that names nothing in the story. If it starts a query, also where that query's type is.
    fn hover_word(&self, offset: u32) -> Option<(Hover, Option<u32>)> {
        let file = self.source.file_span(offset);
        let (tokens, _) = partial::tokens(&self.source.text()[..file.end as usize], file.start as usize);
        let is_word = |kind: Token| kind.is_keyword() || matches!(kind, Token::Word | Token::Attribute);
        let at = tokens.iter().position(|token| is_word(token.kind) && touches(token.span, offset))?;
        let (span, before) = (tokens[at].span, at.checked_sub(1).map(|before| tokens[before].kind));
        let written = self.text(span);
        let hover = if let Some(name) = written.strip_prefix('@') {
            ATTRIBUTES.iter().find(|it| it.name == name).map(|it| builtin(it.signature, it.doc))?
        } else if written == "chance" && before != Some(Token::Dot) {
            builtin("chance(percent) { … }", "Runs the block with that probability.")
        } else if before == Some(Token::Bar) {
            vocabulary::modifiers().find(|it| it.0 == written).map(|(name, doc)| builtin(name, doc))?
        } else {
            WORDS
                .iter()
                .find(|it| it.name == written && before != Some(Token::Dot))
                .map(|it| builtin(it.name, it.doc))?
        };
        let starts_query = matches!(written, "pick" | "each" | "count" | "sum" | "avg" | "min" | "max");
        Some((Hover { span, ..hover }, tokens.get(at + 1).filter(|_| starts_query).map(|ty| ty.span.start)))
    }

    /// The plan of the query whose type or variable starts here.
    fn plan(&self, offset: u32) -> Option<String> {
        let is_head = |start: u32| {
            start <= offset
                && self.text(Span { start, end: offset }).split_whitespace().count() <= 1
                && !self.text(Span { start, end: offset }).contains(['$', '(', ':'])
        };
        let plan =
            self.story()?.explain().into_iter().rfind(|plan| touches(plan.span, offset) && is_head(plan.span.start))?;
        Some(format!("This query {plan}."))
    }
}
