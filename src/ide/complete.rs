//! What may be written at the cursor.

use serde::Serialize;

use super::Analysis;
use super::cursor::{Cursor, Inside};
use super::symbols::{Kind, Symbol};
use super::vocabulary::{self, Use, WORDS};
use crate::check::index::{Meaning, Reach, Variable};
use crate::check::{ATTRIBUTES, BASIC_TYPES, BUILTINS, MODES, keyword};
use crate::diagnostic::Span;
use crate::land::Form;
use crate::maps::{Set, dedup};
use crate::syntax::token::Kind as Token;

/// What may be written at a place.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Completions {
    /// The word that an item replaces, with its `$`, `#` or `@`. It may be empty.
    pub span: Span,
    /// The likeliest first. Leaving out those that do not fit the letters typed so far is up to the editor.
    pub items: Vec<Completion>,
}

/// One thing that may be written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Completion {
    /// What to write.
    pub label: String,
    /// What it is.
    pub kind: Kind,
    /// Its type or its signature.
    pub detail: Option<String>,
    /// Its `///` text, or a line on what is built in. Show it as plain text.
    pub doc: Option<String>,
    /// More to write in place of the label, with tab stops as in TextMate: `${1:name}`, `$2`, and `$0` last.
    pub snippet: Option<String>,
}

impl Completion {
    fn new(label: impl Into<String>, kind: Kind) -> Completion {
        Completion { label: label.into(), kind, detail: None, doc: None, snippet: None }
    }

    fn described(label: impl Into<String>, kind: Kind, detail: Option<&str>, doc: &str) -> Completion {
        Completion { detail: detail.map(str::to_owned), doc: Some(doc.to_owned()), ..Completion::new(label, kind) }
    }

    fn called(self, has_arguments: bool) -> Completion {
        Completion { snippet: Some(format!("{}({})", self.label, if has_arguments { "$0" } else { "" })), ..self }
    }
}

pub(super) fn words(place: Use) -> impl Iterator<Item = Completion> {
    WORDS.iter().filter(move |word| word.uses.contains(&place)).map(|word| Completion {
        snippet: (!word.snippet.is_empty()).then(|| word.snippet.to_owned()),
        ..Completion::described(
            word.name,
            if word.snippet.is_empty() { Kind::Keyword } else { Kind::Snippet },
            None,
            word.doc,
        )
    })
}

fn attributes(target: Option<&str>) -> impl Iterator<Item = Completion> {
    let fitting = ATTRIBUTES.iter().filter(move |it| target.is_none_or(|target| it.targets.contains(&target)));
    fitting.map(|it| {
        let item = Completion::described(format!("@{}", it.name), Kind::Attribute, Some(it.signature), it.doc);
        match it.name {
            "frequency" => Completion { snippet: Some("@frequency(${1:1}, ${2:PerXYear}, ${3:5})".into()), ..item },
            _ if it.signature[item.label.len()..].starts_with('(') => item.called(true),
            _ => item,
        }
    })
}

fn builtins(statements: bool) -> impl Iterator<Item = Completion> {
    // `chance` is a statement too, with its block.
    let fitting = BUILTINS.iter().filter(move |it| it.is_statement == statements || it.name == "chance");
    fitting.map(|it| Completion::described(it.name, Kind::Function, Some(it.signature), it.doc).called(true))
}

impl Analysis {
    /// What may be written in place of the word at an offset.
    pub fn complete(&self, offset: u32) -> Completions {
        let cursor = self.cursor(offset);
        let mut items = if cursor.in_code { self.offers(&cursor) } else { vec![] };
        let mark = self.text(cursor.word).chars().next().filter(|mark| matches!(mark, '$' | '#' | '@'));
        let mut seen = Set::default();
        items.retain(|item| {
            mark.is_none_or(|mark| item.label.starts_with(mark))
                && seen.insert((item.label.clone(), item.kind == Kind::Snippet))
        });
        if self.source.text()[cursor.word.end as usize..].starts_with('(') {
            items.iter_mut().for_each(|item| item.snippet = None);
        }
        Completions { span: cursor.word, items }
    }

    /// Whether an offset is directly in a hole of a string.
    pub fn is_in_hole(&self, offset: u32) -> bool {
        self.cursor(offset).level.inside == Inside::Hole
    }

    fn offers(&self, cursor: &Cursor) -> Vec<Completion> {
        let (level, last) = (&cursor.level, cursor.back(1).map(|token| token.kind));
        let word = cursor.back(1).map_or("", |token| cursor.written(token));
        let around = cursor.outer.last();
        let in_heading =
            around.is_some_and(|it| [Token::Event, Token::Function, Token::Table].into_iter().any(|word| it.has(word)));
        let starts_item = matches!(last, None | Some(Token::Attribute | Token::CloseBrace))
            || last == Some(Token::CloseParen) && level.item.iter().all(|it| !it.kind.is_keyword());
        let is_when = level.inside == Inside::Trigger && level.position == 0;
        let follows_dot = cursor.back(2).is_some_and(|token| token.kind == Token::Dot);
        let is_import = level.item.iter().any(|&token| cursor.written(token) == "import");
        match (level.inside, last) {
            (Inside::Story, _) if starts_item => {
                let target = self.attribute_target(cursor).filter(|_| self.text(cursor.word).starts_with('@'));
                words(Use::Definition).chain(attributes(target)).collect()
            }
            (Inside::Members, _) if starts_item => words(Use::Member).chain(attributes(Some("a property"))).collect(),
            (Inside::Story, Some(Token::CloseQuote)) if is_import => words(Use::AfterPath).collect(),
            (Inside::Story, _) if is_import && word == "as" => {
                self.offer_all(&[Kind::Type]).chain([Completion::new("table", Kind::Keyword)]).collect()
            }
            (Inside::Story | Inside::Members, Some(Token::Colon)) | (Inside::Squares, None) => self.types(),
            (Inside::Parentheses, Some(Token::Colon)) if in_heading => self.types(),
            (Inside::Parentheses, _) if in_heading => vec![],
            (Inside::Story, Some(Token::Equal)) => self.offer_all(&[Kind::Enum]).collect(),
            (_, Some(Token::Dot)) if cursor.back(2).is_some_and(|it| cursor.written(it) == "Frequency") => modes(),
            (_, Some(Token::Dot)) => self.after_dot(cursor),
            (Inside::Story | Inside::Members | Inside::Values | Inside::Squares, _) | (_, Some(Token::Var)) => vec![],
            (_, Some(Token::Pick | Token::Each | Token::Create)) => self.entity_types().collect(),
            (Inside::Tale, None) => {
                [Completion::new("when", Kind::Keyword)].into_iter().chain(words(Use::TaleLine)).collect()
            }
            (Inside::Tale, _) if level.item.len() == 1 && matches!(word, "when" | "unless") => {
                let awaited = self.offer_all(&[Kind::Event]).chain(self.entity_types());
                awaited.chain([Completion::new("created", Kind::Keyword)]).collect()
            }
            (Inside::Tale, _) if matches!(word, "created" | "when_created") => self.entity_types().collect(),
            (Inside::Tale, _) if word == "within" => self.offer_all(&[Kind::Param]).collect(),
            (Inside::Tale, Some(last)) if last.closes() || last.starts_value() => words(Use::AfterStep).collect(),
            (_, None) if is_when => words(Use::When).collect(),
            _ if is_when && word == "when" => {
                self.entity_types().chain([Completion::new("created", Kind::Keyword)]).collect()
            }
            _ if is_when && matches!(word, "created" | "when_created") => self.entity_types().collect(),
            _ if matches!(word, "count" | "sum" | "avg" | "min" | "max") && !follows_dot => {
                self.entity_types().collect()
            }
            (Inside::Hole, Some(Token::Bar)) => vocabulary::modifiers()
                .map(|(name, doc)| Completion::described(name, Kind::Modifier, None, doc))
                .chain(self.own_modifiers())
                .collect(),
            (Inside::Initialisers, None) => self.properties(cursor),
            (_, None) => self.argument(cursor).unwrap_or_else(|| self.values(cursor)),
            _ if matches!(word, "by" | "weighted" | "limit" | "random_weighted") && !follows_dot => self.values(cursor),
            (_, Some(last)) if last.closes() || last.starts_value() => words(Use::AfterValue).collect(),
            _ => self.values(cursor),
        }
    }

    /// What the definition below the cursor is, as the table of attributes calls it.
    fn attribute_target(&self, cursor: &Cursor) -> Option<&'static str> {
        let definition = self.definition_after(cursor.word.end)?;
        let gap = self.text(Span { start: cursor.word.end, end: definition.name.span.start });
        // After a blank line, the attribute is for a definition that is still to be written.
        gap.lines().skip(1).all(|line| !line.trim().is_empty()).then_some(())?;
        match keyword(definition) {
            "entity" | "singleton" => Some("a type"),
            "event" => Some("an event"),
            "trigger" => Some("a trigger"),
            "table" => Some("a table"),
            "function" => Some("a function"),
            _ => None,
        }
    }

    fn offer(&self, symbol: &Symbol) -> Completion {
        let detail = match (symbol.kind, symbol.ty) {
            (Kind::Property, Some(ty)) => self.text(ty).to_owned(),
            _ => self.symbols.heading(symbol, self.source.text()),
        };
        let item =
            Completion { detail: Some(detail), doc: symbol.doc.clone(), ..Completion::new(&symbol.name, symbol.kind) };
        match symbol.kind {
            Kind::Event | Kind::Function | Kind::Method => item.called(!symbol.parameters.is_empty()),
            Kind::Table if !symbol.parameters.is_empty() => item.called(true),
            _ => item,
        }
    }

    /// The story's functions of one string.
    fn own_modifiers(&self) -> impl Iterator<Item = Completion> {
        let is_text = |span: Span| self.text(span).rsplit(':').next().map(str::trim) == Some("string");
        let functions = self.symbols.of_kinds(&[Kind::Function]);
        let fitting = functions
            .filter(move |it| matches!(it.parameters[..], [one] if is_text(one)) && it.ty.is_some_and(is_text));
        fitting.map(|it| Completion { snippet: None, ..self.offer(it) })
    }

    fn offer_all<'a>(&'a self, kinds: &'a [Kind]) -> impl Iterator<Item = Completion> {
        self.symbols.of_kinds(kinds).map(|symbol| self.offer(symbol))
    }

    fn entity_types(&self) -> impl Iterator<Item = Completion> {
        self.offer_all(&[Kind::Type, Kind::Singleton])
    }

    fn types(&self) -> Vec<Completion> {
        let basic = BASIC_TYPES.iter().map(|basic| Completion::new(basic.0, Kind::Type));
        basic.chain(self.entity_types()).chain(self.offer_all(&[Kind::Enum])).collect()
    }

    /// The properties and methods, or the values, of a type.
    fn members(&self, ty: &str) -> impl Iterator<Item = Completion> {
        let is_entity = ty == "Time" || self.symbols.of_kinds(&[Kind::Type, Kind::Singleton]).any(|it| it.name == ty);
        let builtin = self.symbols.builtin_properties(ty).into_iter().filter(move |_| is_entity);
        let builtin = builtin.map(|(name, ty, doc)| Completion::described(name, Kind::Property, Some(&ty), doc));
        self.symbols.members(ty).map(|member| self.offer(member)).chain(builtin)
    }

    /// For an initialiser or an attribute.
    fn properties(&self, cursor: &Cursor) -> Vec<Completion> {
        let mut items: Vec<_> = self.reach(cursor).bases.iter().flat_map(|ty| self.members(ty)).collect();
        items.retain(|item| item.kind == Kind::Property && item.label != "id");
        items
    }

    fn after_dot(&self, cursor: &Cursor) -> Vec<Completion> {
        let Reach { mut bases, bound_table, .. } = self.reach(cursor);
        if let Some(table) = bound_table.and_then(|table| self.symbols.at(table)) {
            let inside = self
                .names()
                .mentions
                .iter()
                .filter(|it| table.span.end < it.span.start && it.span.end <= table.extent.end);
            let drawn = inside
                .filter_map(|it| if let Meaning::Defined(name) = it.meaning { self.symbols.at(name) } else { None });
            return drawn
                .filter(|it| matches!(it.kind, Kind::Table | Kind::Enum))
                .map(|it| Completion { snippet: None, ..self.offer(it) })
                .collect();
        }
        // A table that nothing draws yet has variables of no known type.
        if let Some(variable) = cursor.back(2).filter(|it| it.kind == Token::Variable && bases.is_empty()) {
            let namesakes = self.all_variables().into_iter().filter(|it| it.0 == cursor.written(variable)[1..]);
            bases.extend(namesakes.filter(|_| in_table(cursor)).filter_map(|it| it.1));
        }
        bases.iter().flat_map(|ty| self.members(ty)).collect()
    }

    fn all_variables(&self) -> Vec<Variable> {
        let typed = self.names().mentions.iter().filter_map(|mention| match &mention.meaning {
            Meaning::Variable { declared, ty: Some(ty) } if *declared == mention.span => {
                Some((self.text(mention.span)[1..].to_owned(), Some(ty.clone())))
            }
            _ => None,
        });
        let mut all = typed.collect();
        dedup(&mut all);
        all
    }

    /// For an argument that is a name, and no value.
    fn argument(&self, cursor: &Cursor) -> Option<Vec<Completion>> {
        Some(match cursor.argument_of()? {
            ("roll" | "exhausted", 0) => self.offer_all(&[Kind::Table]).collect(),
            ("@distinct", _) => self.offer_all(&[Kind::Table]).map(|it| Completion { snippet: None, ..it }).collect(),
            ("call", 0) => self
                .offer_all(&[Kind::Event, Kind::Function])
                .map(|item| Completion { snippet: None, ..item })
                .collect(),
            ("@frequency", 1) => modes(),
            ("@map", 1) => Form::ALL.iter().map(|form| Completion::new(form.0, Kind::Value)).collect(),
            ("travel" | "toward", 2) => {
                let is_set = |it: &Completion| it.detail.as_ref().is_some_and(|detail| detail.ends_with(']'));
                self.entity_types().flat_map(|ty| Vec::from_iter(self.members(&ty.label).filter(is_set))).collect()
            }
            ("travel" | "toward", 3) => {
                self.offer_all(&[Kind::Function]).map(|it| Completion { snippet: None, ..it }).collect()
            }
            ("@frequency" | "@at" | "@map" | "@tag" | "@avoid" | "@recursive", _) => {
                self.offer_all(&[Kind::Param]).collect()
            }
            ("@display", 0) => self.entity_types().collect(),
            ("@display", 1) => vec![Completion::new("each", Kind::Keyword)],
            ("@display" | "@summary" | "@title" | "@date", _) => return None,
            ("@period", 0) => {
                // The checker looks at none of the arguments until there are two.
                let ty = &self.definition_after(cursor.word.start)?.name.text;
                self.members(ty).filter(|item| item.kind == Kind::Property).collect()
            }
            (name, _) if name.starts_with('@') => self.properties(cursor),
            _ => return None,
        })
    }

    /// For the start of a statement or of an expression.
    fn values(&self, cursor: &Cursor) -> Vec<Completion> {
        let Reach { mut variables, owners, bindings, wanted, .. } = self.reach(cursor);
        let level = &cursor.level;
        let in_hole = cursor.outer.iter().any(|outer| outer.inside == Inside::String);
        let takes_statement = match level.inside {
            Inside::Block | Inside::Trigger => true,
            Inside::Arms => level.has(Token::Arrow),
            _ => false,
        };
        let starts_statement = takes_statement && level.statement().is_empty() && !in_hole;
        if in_table(cursor) {
            variables.extend(self.all_variables());
        }

        let mut items = vec![];
        let values = wanted.iter().flat_map(|ty| self.symbols.members(ty).map(move |value| (ty, value)));
        items.extend(
            values
                .filter(|(_, value)| value.kind == Kind::Value)
                .map(|(ty, value)| Completion { label: format!("{ty}.{}", value.name), ..self.offer(value) }),
        );
        if wanted.as_deref() == Some("bool") {
            items.extend(words(Use::Value).filter(|word| matches!(&*word.label, "true" | "false")));
        }
        if starts_statement {
            items.extend(
                words(Use::Statement).chain(self.offer_all(&[Kind::Event, Kind::Function])).chain(builtins(true)),
            );
        }
        if in_hole {
            items.extend(bindings.into_iter().map(|name| Completion::new(name, Kind::Binding)));
            items.extend(self.offer_all(&[Kind::Table]));
        }
        items.extend(owners.iter().flat_map(|ty| self.members(ty)).filter(|item| item.kind == Kind::Property));
        variables.sort_by_key(|(_, ty)| *ty != wanted);
        items.extend(
            variables
                .into_iter()
                .map(|(name, ty)| Completion { detail: ty, ..Completion::new(format!("${name}"), Kind::Variable) }),
        );
        let singletons = self.offer_all(&[Kind::Singleton]).chain([Completion::new("Time", Kind::Singleton)]);
        items.extend(singletons.map(|item| Completion { label: format!("#{}", item.label), ..item }));
        if cursor.back(1).is_some_and(|last| last.kind == Token::Set) {
            return items;
        }
        let functions = self.symbols.of_kinds(&[Kind::Function]).filter(|function| function.ty.is_some());
        items.extend(self.offer_all(&[Kind::Param, Kind::Enum]).chain(functions.map(|function| self.offer(function))));
        let is_keyed = |ty: &&Symbol| self.text(Span { end: ty.span.start, ..ty.extent }).contains("@key(");
        let keyed = self.symbols.of_kinds(&[Kind::Type]).filter(is_keyed);
        items.extend(keyed.map(|ty| Completion { snippet: Some(format!("{}[$1]", ty.name)), ..self.offer(ty) }));
        items.extend(builtins(false).chain(words(Use::Value)));
        if cursor.back(1).is_some_and(|last| last.kind == Token::If) {
            items.extend(words(Use::Statement).filter(|word| word.label == "pick"));
        }
        items
    }
}

fn modes() -> Vec<Completion> {
    MODES.iter().map(|&mode| Completion::new(mode, Kind::Value)).collect()
}

fn in_table(cursor: &Cursor) -> bool {
    cursor.outer.get(1).unwrap_or(&cursor.level).inside == Inside::Entries
}
