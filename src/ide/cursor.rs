//! Where the cursor stands, told by the tokens before it alone, since what follows may not be written yet.

use super::Analysis;
use crate::check::index::{Meaning, Reach, check_for_editor};
use crate::diagnostic::Span;
use crate::maps::{Map, Set};
use crate::syntax::ast::{self, Definition, DefinitionKind};
use crate::syntax::token::{Kind, Token};
use crate::syntax::{self, name_length, partial, slice};

/// Stands in for the word at the cursor.
const STAND_IN: &str = "_cursor_";

/// What a pair of brackets holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Inside {
    Story,
    Members,
    Values,
    Entries,
    Trigger,
    Tale,
    Block,
    Arms,
    Initialisers,
    Parentheses,
    /// Those of a set's type.
    Squares,
    Key,
    String,
    Hole,
}

/// A bracket that is open at the cursor.
pub(super) struct Level {
    pub inside: Inside,
    /// The statement, member or argument so far. Of what is in brackets, it has only those.
    pub item: Vec<Token>,
    /// How many items came before it.
    pub position: usize,
    /// The braces that its words call for and have not had, the nearest last.
    owed: Vec<Inside>,
}

impl Level {
    fn new(inside: Inside) -> Level {
        Level { inside, item: vec![], position: 0, owed: vec![] }
    }

    pub(super) fn has(&self, kind: Kind) -> bool {
        self.item.iter().any(|token| token.kind == kind)
    }

    /// The item, without the patterns or the weight before it.
    pub(super) fn statement(&self) -> &[Token] {
        self.item.rsplit(|token| token.kind == Kind::Arrow).next().unwrap_or_default()
    }

    fn next_item(&mut self) {
        *self = Level { position: self.position + 1, ..Level::new(self.inside) };
    }

    fn take(&mut self, token: Token, written: &str) {
        let last = self.item.last().map(|last| last.kind);
        let comma_ends = || match self.inside {
            Inside::Story | Inside::Trigger | Inside::Tale | Inside::Block | Inside::Hole => false,
            Inside::Arms => self.has(Kind::Arrow) && self.owed.is_empty(),
            _ => self.owed.is_empty(),
        };
        if token.kind == Kind::LineEnd || token.kind == Kind::Comma && comma_ends() {
            return self.next_item();
        }
        if last == Some(Kind::CloseBrace) && token.kind.is_keyword() && !matches!(written, "else" | "and" | "or") {
            self.next_item();
        }
        self.owed.extend(match token.kind {
            Kind::Entity | Kind::SingletonWord => Some(Inside::Members),
            Kind::Enum => Some(Inside::Values),
            Kind::Table => Some(Inside::Entries),
            Kind::Trigger => Some(Inside::Trigger),
            Kind::Word
                if matches!(written, "fate" | "tale")
                    && self.inside == Inside::Story
                    && matches!(last, None | Some(Kind::CloseBrace)) =>
            {
                Some(if written == "fate" { Inside::Entries } else { Inside::Tale })
            }
            Kind::Create => Some(Inside::Initialisers),
            Kind::Match => Some(Inside::Arms),
            Kind::Word if written == "random_weighted" && last != Some(Kind::Dot) => Some(Inside::Arms),
            // A guard, and the `each` of `@display`, have no block.
            Kind::If if last == Some(Kind::Else) || self.inside == Inside::Entries && !self.has(Kind::If) => None,
            Kind::Each if self.inside == Inside::Parentheses => None,
            Kind::Event | Kind::Function | Kind::If | Kind::Else | Kind::Each => Some(Inside::Block),
            _ => None,
        });
        self.item.push(token);
    }

    /// Adds what the item and its bracket need to be whole.
    fn close(&self, text: &mut String, quote: &str) {
        self.owed.iter().for_each(|_| text.push_str(" {}"));
        let statement = self.statement();
        let is_set = statement.first().is_some_and(|first| first.kind == Kind::Set);
        text.push_str(match self.inside {
            Inside::Arms if !self.has(Kind::Arrow) => " => {}",
            Inside::Initialisers if !self.has(Kind::Assign) => " := 0",
            _ if is_set && statement.iter().all(|token| token.kind != Kind::Equal) => " = 0",
            _ => "",
        });
        text.push_str(match self.inside {
            Inside::Story => "\n",
            Inside::Parentheses => ")",
            Inside::Squares | Inside::Key => "]",
            Inside::String => quote,
            _ => "}",
        });
    }
}

pub(super) struct Cursor {
    /// The word that the cursor is in, with its `$`, `#` or `@`. It may be empty.
    pub word: Span,
    /// From the start of a definition up to the word, and then the stand-in. Tokens point into this.
    text: String,
    /// Where that starts in the story.
    start: u32,
    /// The brackets around `level`, outermost first.
    pub outer: Vec<Level>,
    pub level: Level,
    /// False in a comment, a number or a string's text.
    pub in_code: bool,
}

impl Cursor {
    pub(super) fn written(&self, token: Token) -> &str {
        slice(&self.text, token.span)
    }

    /// Where a token is in the story.
    pub(super) fn place(&self, token: Token) -> Span {
        Span { start: self.start + token.span.start, end: self.start + token.span.end }
    }

    /// The token that far before the word in its item, from 1.
    pub(super) fn back(&self, distance: usize) -> Option<Token> {
        self.level.item.iter().nth_back(distance - 1).copied()
    }

    /// Each call or attribute whose parentheses are open, innermost first: its name, the token before that,
    /// and which argument this is.
    pub(super) fn calls(&self) -> impl Iterator<Item = (Token, Option<Kind>, usize)> {
        let inner = std::iter::once(&self.level).chain(self.outer.iter().rev());
        let pairs = self.outer.iter().rev().zip(inner);
        let pairs =
            pairs.take_while(|(_, inner)| matches!(inner.inside, Inside::Parentheses | Inside::String | Inside::Hole));
        pairs.filter_map(|(outer, inner)| match outer.item[..] {
            [.., name, open] if open.kind == Kind::OpenParen && matches!(name.kind, Kind::Word | Kind::Attribute) => {
                Some((name, outer.item.iter().nth_back(2).map(|before| before.kind), inner.position))
            }
            _ => None,
        })
    }

    /// The name whose parentheses the word stands in directly, and which argument it is.
    pub(super) fn argument_of(&self) -> Option<(&str, usize)> {
        let (name, _, position) = self.calls().next().filter(|_| self.level.inside == Inside::Parentheses)?;
        (self.outer.last()?.item.iter().nth_back(1) == Some(&name)).then(|| (self.written(name), position))
    }

    /// Whether it is in the arguments of a definition's attribute.
    fn in_attribute(&self) -> bool {
        self.outer.first().is_some_and(|top| top.has(Kind::Attribute) && !top.item.iter().any(|it| it.kind.defines()))
    }

    /// The text with all that is open closed.
    fn mended(&self) -> String {
        let mut text = self.text.clone();
        let openers = self.outer.iter().rev().map(|outer| outer.item.last().map_or("", |&open| self.written(open)));
        let levels = std::iter::once(&self.level).chain(self.outer.iter().rev());
        levels.zip(openers.chain([""])).for_each(|(level, opener)| level.close(&mut text, opener));
        if self.in_attribute() {
            text.extend(["entity ", STAND_IN, " {}"]);
        }
        text
    }
}

/// The word around an offset, with the mark before it.
fn word_at(text: &str, offset: usize) -> Span {
    let is_letter = |c: char| name_length(c.encode_utf8(&mut [0; 4])) > 0;
    let before = text[..offset].trim_end_matches(is_letter);
    let start = before.strip_suffix(['$', '#', '@']).unwrap_or(before).len();
    Span { start: start as u32, end: (offset + name_length(&text[offset..])) as u32 }
}

impl Analysis {
    /// The last definition that starts in the same file, and not after an offset.
    pub(super) fn definition_before(&self, offset: u32) -> Option<&Definition> {
        let range = self.source.file_span(offset).start..=offset;
        self.tree.definitions.iter().rfind(|definition| range.contains(&definition.span.start))
    }

    /// The first definition whose name is in the same file, and not before an offset.
    pub(super) fn definition_after(&self, offset: u32) -> Option<&Definition> {
        let range = offset..=self.source.file_span(offset).end;
        self.tree.definitions.iter().find(|definition| range.contains(&definition.name.span.start))
    }

    pub(super) fn cursor(&self, offset: u32) -> Cursor {
        let word = word_at(self.source.text(), self.source.boundary(offset));
        let start =
            self.definition_before(word.start).map_or(self.source.file_span(word.start).start, |it| it.span.start);
        // The `{` keeps a string's text from running to the end, where the lexer would give the string up.
        let mut text = [self.text(Span { start, end: word.start }), STAND_IN, "{"].concat();
        let mut tokens = partial::tokens_so_far(&text);
        text.pop();
        let in_code = tokens.iter().nth_back(1).is_some_and(|last| slice(&text, last.span) == STAND_IN)
            && tokens.last().is_some_and(|last| last.kind == Kind::OpenBrace)
            && !self.text(word).starts_with(|c: char| c.is_ascii_digit());
        tokens.retain(|token| token.span.end <= word.start - start);

        let (mut outer, mut level) = (vec![], Level::new(Inside::Story));
        for token in tokens {
            if token.kind.closes() {
                // A `}` also ends any parentheses that were left open before it.
                let is_round =
                    |level: &Level| matches!(level.inside, Inside::Parentheses | Inside::Squares | Inside::Key);
                let ends_round = matches!(token.kind, Kind::CloseParen | Kind::CloseSquare);
                while !ends_round && is_round(&level) {
                    level = outer.pop().unwrap_or(Level::new(Inside::Story));
                }
                if ends_round == is_round(&level) {
                    level = outer.pop().unwrap_or(level);
                }
            }
            level.take(token, slice(&text, token.span));
            let inside = match token.kind {
                Kind::OpenBrace => level.owed.pop().unwrap_or(Inside::Block),
                Kind::OpenParen => Inside::Parentheses,
                Kind::OpenSquare if text[..token.span.start as usize].ends_with(char::is_alphanumeric) => Inside::Key,
                Kind::OpenSquare => Inside::Squares,
                Kind::OpenQuote => Inside::String,
                Kind::OpenHole => Inside::Hole,
                _ => continue,
            };
            outer.push(std::mem::replace(&mut level, Level::new(inside)));
        }
        Cursor { word, text, start, outer, level, in_code }
    }

    /// Asks the checker what is in reach. For that, the cursor's definition is cut off there and mended.
    pub(super) fn reach(&self, cursor: &Cursor) -> Reach {
        // The checker tells things apart by their places, so the mended text lies past all the rest.
        let base = self.source.text().len() + 1;
        let text = ["\n".repeat(base), cursor.mended()].concat();
        let Some(mut mended) = syntax::parse_from(&text, base, self.limits.nesting).0.definitions.pop() else {
            return Reach::default();
        };
        let written = match cursor.in_attribute() {
            true => self.definition_after(cursor.word.start),
            false => self.definition_before(cursor.word.start).filter(|it| it.name.text == mended.name.text),
        };
        match (written, &mut mended.kind) {
            (Some(written), _) if cursor.in_attribute() => {
                mended = Definition { attributes: mended.attributes, ..written.clone() };
            }
            (Some(Definition { kind: DefinitionKind::Entity(whole), .. }), DefinitionKind::Entity(cut)) => {
                add_missing(&mut cut.properties, &whole.properties, |property| &property.name);
                add_missing(&mut cut.methods, &whole.methods, |method| &method.name);
            }
            _ => {}
        }
        // The body of a rule matters to another place only by the variables that it lends to a table.
        let needs_rules =
            matches!(mended.kind, DefinitionKind::Table(..)) && cursor.back(1).is_some_and(|it| it.kind == Kind::Dot);
        let drawers = written.filter(|_| needs_rules).map(|table| self.drawers(table)).unwrap_or_default();
        let others =
            self.tree.definitions.iter().filter(|it| written.is_none_or(|written| !std::ptr::eq(*it, written)));
        let others = others.map(|it| if drawers.contains(&it.name.span) { it.clone() } else { without_body(it) });
        let story = ast::Story {
            lucks: Default::default(),
            definitions: others.chain([mended]).collect(),
            comments: vec![],
            incomplete: true,
            edition: Default::default(),
        };
        let at = base + cursor.text.len() - STAND_IN.len();
        check_for_editor(&story, true, &[], Some(at as u32)).1.reach
    }

    /// The names of the definitions that draw a table, directly or through other tables.
    fn drawers(&self, table: &Definition) -> Set<Span> {
        let (mentions, mut users) = (&self.names().mentions, Map::<_, Vec<_>>::default());
        for definition in &self.tree.definitions {
            let inside = &mentions[mentions.partition_point(|it| it.span.start < definition.span.start)..];
            for mention in inside.iter().take_while(|it| it.span.start < definition.span.end) {
                if let Meaning::Defined(used) = mention.meaning {
                    users.entry(used).or_default().push(definition);
                }
            }
        }
        let (mut found, mut pending) = (Set::default(), vec![table]);
        while let Some(table) = pending.pop() {
            let fresh = users.get(&table.name.span).into_iter().flatten().filter(|user| found.insert(user.name.span));
            pending.extend(fresh.filter(|user| matches!(user.kind, DefinitionKind::Table(..))));
        }
        found
    }
}

fn add_missing<T: Clone>(cut: &mut Vec<T>, whole: &[T], name: fn(&T) -> &ast::Name) {
    let present: Set<_> = cut.iter().map(|it| name(it).text.clone()).collect();
    cut.extend(whole.iter().filter(|it| !present.contains(&name(it).text)).cloned());
}

fn without_body(definition: &Definition) -> Definition {
    let empty = |function: &ast::Function| ast::Function {
        parameters: function.parameters.clone(),
        result: function.result.clone(),
        body: ast::Block { statements: vec![], span: function.body.span },
    };
    let kind = match &definition.kind {
        DefinitionKind::Event(function) => DefinitionKind::Event(empty(function)),
        DefinitionKind::Function(function) => DefinitionKind::Function(empty(function)),
        DefinitionKind::Trigger(_) => DefinitionKind::Error(ast::DefinitionKeyword::Trigger),
        DefinitionKind::Fate(_) => DefinitionKind::Error(ast::DefinitionKeyword::Fate),
        DefinitionKind::Tale(_) => DefinitionKind::Error(ast::DefinitionKeyword::Tale),
        // The first few entries tell a table's type.
        DefinitionKind::Table(parameters, entries) => {
            DefinitionKind::Table(parameters.clone(), entries.iter().take(3).cloned().collect())
        }
        kind => kind.clone(),
    };
    let name = definition.name.clone();
    // Only `@map` brings names, and only `@key` gives `Opinion[$a, $b]` a type.
    let attributes =
        definition.attributes.iter().filter(|it| matches!(&*it.name.text, "map" | "key")).cloned().collect();
    Definition { doc: None, attributes, name, kind, incomplete: true, span: definition.span }
}
