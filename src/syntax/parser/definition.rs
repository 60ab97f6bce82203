//! Definitions and their attributes.

use std::ops::Range;

use chumsky::prelude::*;

use super::choosing::listing;
use super::combinators::{Syntax, ahead, name, new_name, new_variable, next_is, parenthesised, take, token, word};
use super::explain::meant_definition;
use super::expression::{after_colon, expression, located, text};
use super::recovery::{List, Separator, braced, items, list_item, lost, skip};
use super::statement::{BLOCK, STATEMENTS, block, statement, statements};
use super::tales::tale;
use super::{Rule, State, Want};
use crate::diagnostic::{Diagnostic, Help};
use crate::syntax::ast::{
    Attribute, Block, Data, Definition, DefinitionKeyword as Keyword, DefinitionKind, Entity, Entry, Expr, ExprKind,
    Function, Name, Parameter, Property, Stmt, Trigger, Type, TypeKind, When,
};
use crate::syntax::quoted;
use crate::syntax::token::Kind;

pub(super) const DEFINITION: Want = Want {
    what: "a definition",
    help: "a story is made of definitions, such as `entity Person { … }`, `table Name { … }` and `event birth { … }`",
};

/// A definition without what stands before it.
type Bare = (Name, DefinitionKind);

pub(super) fn story<'a>() -> Rule<'a, Vec<Definition>> {
    let statement = statement();
    let (expr, block) = (expression(statement.clone()), block(&statement));
    let attributes = attributes(&expr);
    let function = named(Keyword::Function, callable(&block, true).map(DefinitionKind::Function));
    let members = |singleton| entity(singleton, &attributes, &function);
    let bare = choice([
        named(Keyword::Event, callable(&block, false).map(DefinitionKind::Event)),
        named(Keyword::Table, table(&expr)),
        named(Keyword::Trigger, trigger(&expr, &statement)),
        function.clone(),
        named(Keyword::Entity, members(false)),
        named(Keyword::Singleton, members(true)),
        named(Keyword::Enum, values()),
        named(Keyword::Param, param(&expr)),
        named(Keyword::Fate, fate(&expr)),
        named(Keyword::Tale, tale(&expr)),
        import(),
    ]);
    let sound = attributes.then(bare.required(&DEFINITION).then_ignore(ahead(|_, _| true))).build(definition);
    let blocks = Some(braced(statements(&statement), &BLOCK));
    let faulty = skip(next_definition, blocks, unreadable).build(|salvaged, state, _| {
        state.lost_definitions |= salvaged.is_none();
        salvaged
    });
    let start = ahead(|state, at| state.kind(at) != Kind::End).build(|(), state, _| state.depth.reported = false);
    (start.then(sound.map(Some).recover_with(via_parser(faulty))).then_ignore(token(Kind::LineEnd).or_not()))
        .repeated()
        .collect::<Vec<_>>()
        .then_ignore(token(Kind::End))
        .map(|definitions| definitions.into_iter().filter_map(|((), definition)| definition).collect())
        .boxed()
}

fn definition(
    (attributes, (name, kind)): (Vec<Attribute>, Bare),
    state: &mut State,
    tokens: Range<usize>,
) -> Definition {
    Definition {
        doc: state.doc(tokens.start, &name),
        attributes,
        name,
        kind,
        incomplete: false,
        span: state.span(tokens),
    }
}

impl Keyword {
    pub(super) const SPELLINGS: [(Keyword, &'static str); 10] = [
        (Keyword::Entity, "entity"),
        (Keyword::Singleton, "singleton"),
        (Keyword::Enum, "enum"),
        (Keyword::Table, "table"),
        (Keyword::Event, "event"),
        (Keyword::Trigger, "trigger"),
        (Keyword::Function, "function"),
        (Keyword::Param, "param"),
        (Keyword::Fate, "fate"),
        (Keyword::Tale, "tale"),
    ];
}

impl State<'_> {
    /// The keyword that is here, or that was meant here, and its right spelling.
    fn keyword(&self, at: usize) -> Option<(Keyword, &'static str)> {
        let (kind, mut written) = (self.kind(at), self.written(at));
        if kind == Kind::Word && !matches!(written, "param" | "fate" | "tale") {
            let has_head = self.kind(at + 1) == Kind::Word
                && matches!(self.kind(at + 2), Kind::OpenBrace | Kind::OpenParen | Kind::Equal);
            written = has_head.then(|| meant_definition(written))??;
        } else if kind != Kind::Word && !kind.defines() {
            return None;
        }
        Keyword::SPELLINGS.into_iter().find(|&(_, spelling)| spelling == written)
    }

    fn starts_definition(&self, at: usize) -> bool {
        self.kind(at) == Kind::Attribute || self.is_word(at, "import") || self.keyword(at).is_some()
    }

    /// The place of the first token of an item after its attributes.
    pub(super) fn past_attributes(&self, mut at: usize) -> usize {
        while self.kind(at) == Kind::Attribute {
            at = end_of_attribute(self, at, at);
            at += usize::from(self.kind(at) == Kind::LineEnd);
        }
        at
    }
}

fn next_definition(state: &State, start: usize, _fault: usize) -> usize {
    let starts = |&at: &usize| {
        let leads = matches!(state.kind_before(at), Kind::LineEnd | Kind::CloseBrace);
        let is_named = state.kind(at).defines() && state.kind(at + 1) == Kind::Word;
        is_named || state.kind(at) == Kind::Attribute || (leads && state.starts_definition(at))
    };
    let mut rest = state.outermost(state.past_attributes(start)..usize::MAX).skip(1);
    rest.find(starts).unwrap_or(state.tokens.len() - 1)
}

/// What is left of a definition that could not be read: its name.
fn unreadable(state: &State, tokens: Range<usize>) -> Option<Definition> {
    let at = state.past_attributes(tokens.start);
    let (keyword, _) = state.keyword(at).filter(|_| state.kind(at + 1) == Kind::Word)?;
    let (name, kind) = (state.name(at + 1), DefinitionKind::Error(keyword));
    let doc = state.doc(tokens.start, &name);
    Some(Definition { doc, attributes: vec![], name, kind, incomplete: true, span: state.span(tokens) })
}

/// A keyword, a name and the rest. A misspelt keyword is reported, and then serves.
fn named<'a>(keyword: Keyword, rest: impl Syntax<'a, DefinitionKind>) -> Rule<'a, Bare> {
    const NAME: Want = Want { what: "a name", help: "a name is one word of letters, digits and `_`, without quotes" };
    let keyword = take(move |state, at| {
        let (_, spelling) = state.keyword(at).filter(|&(found, _)| found == keyword)?;
        if state.written(at) != spelling {
            let message = format!("{} does not start a definition", quoted(state.written(at)));
            let error = Diagnostic::error("unknown-keyword", state.token(at).span, message);
            state.report(error.help(Help::write("", spelling)));
        }
        Some(())
    });
    keyword.ignore_then(new_name().required(&NAME)).then(rest).boxed()
}

fn end_of_attribute(state: &State, start: usize, _fault: usize) -> usize {
    let ends = |&at: &usize| {
        let kind = state.kind(at);
        kind.defines() || matches!(kind, Kind::LineEnd | Kind::Attribute | Kind::Prop | Kind::CloseBrace | Kind::End)
    };
    match state.kind(start + 1) {
        Kind::OpenParen => state.after(start + 1),
        Kind::Word if state.starts_definition(start + 1) => start + 1,
        _ => state.outermost(start + 1..usize::MAX).find(ends).unwrap_or(start + 1),
    }
}

fn attributes<'a>(expr: &Rule<'a, Expr>) -> Rule<'a, Vec<Attribute>> {
    const END: Want = Want { what: "`(`", help: "an attribute's values go in parentheses, as in `@tag('war')`" };
    let each = listing(expr).map(ExprKind::Each);
    let arguments = parenthesised(located(each).or(expr.clone()).boxed());
    let alone = ahead(|state, at| end_of_attribute(state, at - 1, at) == at).required(&END).map(|()| vec![]);
    let attribute = (name(Kind::Attribute).then(arguments.or(alone)))
        .build(|(name, arguments), state, tokens| Some(Attribute { name, arguments, span: state.span(tokens) }));
    next_is(Kind::Attribute)
        .ignore_then(attribute.recover_with(via_parser(skip(end_of_attribute, None, lost))))
        .then_ignore(token(Kind::LineEnd).or_not())
        .repeated()
        .collect::<Vec<_>>()
        .map(|attributes| attributes.into_iter().flatten().collect())
        .boxed()
}

fn ty<'a>() -> Rule<'a, Type> {
    const HELP: &str =
        "a type is `bool`, `number`, `float`, `percentage`, `string`, an enum, an entity, or a set such as `[Town]`";
    let named = name(Kind::Word).required(&Want { what: "a type", help: HELP });
    let close = token(Kind::CloseSquare).required(&Want { what: "`]`", help: HELP });
    (named.clone().delimited_by(token(Kind::OpenSquare), close).map(TypeKind::Set).or(named.map(TypeKind::Named)))
        .build(|kind, state, tokens| Type { kind, span: state.span(tokens) })
}

fn parameters<'a>() -> Rule<'a, Vec<Parameter>> {
    const HELP: &str = "a parameter is a variable and its type, as in `($p: Person)`";
    let parameter = (new_variable().required(&Want { what: "a parameter", help: HELP }))
        .then_ignore(token(Kind::Colon).required(&Want { what: "`:` and a type", help: HELP }))
        .then(ty())
        .map(|(name, ty)| Parameter { name, ty });
    parenthesised(parameter.boxed()).or_not().map(Option::unwrap_or_default).boxed()
}

/// The parameters, result and body of a function or an event.
fn callable<'a>(block: &Rule<'a, Block>, has_result: bool) -> Rule<'a, Function> {
    let result = ahead(move |_, _| has_result).ignore_then(token(Kind::Colon)).ignore_then(ty());
    (parameters().then(result.or_not()).then(block.clone()))
        .map(|((parameters, result), body)| Function { parameters, result, body })
        .boxed()
}

enum Member {
    Property(Property),
    Method(Definition),
}

fn entity<'a>(
    singleton: bool,
    attributes: &Rule<'a, Vec<Attribute>>,
    method: &Rule<'a, Bare>,
) -> Rule<'a, DefinitionKind> {
    const HELP: &str = "write each property as in `prop age: number`; `create` or `set` gives it a value";
    const PROP: Want = Want { what: "`prop` or `function`", help: HELP };
    const MEMBERS: List =
        List { separator: Separator::Comma, end: &Want { what: "`,` or the end of the line", help: HELP } };
    let forgotten = ahead(|state, at| state.kind(at) == Kind::Word && state.kind(at + 1) == Kind::Colon);
    let forgotten = forgotten.build(|(), state, tokens| {
        state.report(state.expected(tokens.start, &PROP).fix(state.span(tokens.start..tokens.start), "prop "));
    });
    let property = (token(Kind::Prop).or(forgotten).required(&PROP))
        .then(new_name().required(&Want { what: "the name of a property", help: HELP }))
        .then_ignore(token(Kind::Colon).required(&Want { what: "`:` and a type", help: HELP }))
        .then(ty());
    let member = attributes.clone().then(method.clone().map(Ok).or(property.map(Err)));
    let member = member.build(|(attributes, member), state, tokens| match member {
        Ok(method) => Member::Method(definition((attributes, method), state, tokens)),
        Err((((), name), ty)) => {
            let doc = state.doc(tokens.start, &name);
            Member::Property(Property { doc, attributes, name, ty, span: state.span(tokens) })
        }
    });
    let gather = move |members| {
        let mut entity = Entity { singleton, properties: vec![], methods: vec![] };
        for member in members {
            match member {
                Member::Property(property) => entity.properties.push(property),
                Member::Method(method) => entity.methods.push(method),
            }
        }
        DefinitionKind::Entity(entity)
    };
    braced(items(member, MEMBERS, None, unreadable_member), &Want { what: "`{`", help: HELP }).map(gather).boxed()
}

/// What is left of a property or a method that could not be read: its name.
fn unreadable_member(state: &State, tokens: Range<usize>) -> Option<Member> {
    let at = state.past_attributes(tokens.start);
    if let Some((keyword, _)) = state.keyword(at) {
        return unreadable(state, tokens).filter(|_| keyword == Keyword::Function).map(Member::Method);
    }
    let at = at + usize::from(state.kind(at) == Kind::Prop || state.kind(at + 2) == Kind::Colon);
    let name = (state.kind(at) == Kind::Word).then(|| state.name(at))?;
    let ty = Type { kind: TypeKind::Error, span: name.span };
    Some(Member::Property(Property { doc: None, attributes: vec![], name, ty, span: state.span(tokens) }))
}

fn values<'a>() -> Rule<'a, DefinitionKind> {
    const HELP: &str = "an enum lists bare names, as in `enum Rank { Foot_Soldier, Captain }`; a `_` prints as a space";
    const VALUES: List =
        List { separator: Separator::Comma, end: &Want { what: "`,` or the end of the line", help: HELP } };
    let value = new_name().required(&Want { what: "a name", help: HELP });
    let first_word = |state: &State, tokens: Range<usize>| {
        (state.kind(tokens.start) == Kind::Word).then(|| state.name(tokens.start))
    };
    braced(items(value, VALUES, None, first_word), &Want { what: "`{`", help: HELP }).map(DefinitionKind::Enum).boxed()
}

fn table<'a>(expr: &Rule<'a, Expr>) -> Rule<'a, DefinitionKind> {
    const HELP: &str = "a table lists its entries, as in `table Name { 'Ada', 3 => 'Bram' }`";
    const ENTRIES: List =
        List { separator: Separator::Comma, end: &Want { what: "`,` or the end of the line", help: HELP } };
    let after = |kind| token(kind).ignore_then(expr.clone()).or_not();
    let entry = expr.clone().then(after(Kind::Arrow)).then(after(Kind::If));
    let entry = entry.build(|((first, second), guard), state, tokens| {
        let (weight, mut value) = match second {
            Some(value) => (Some(first), value),
            None => (None, first),
        };
        if matches!(value.kind, ExprKind::Call { .. } | ExprKind::Method { .. }) {
            let error = Diagnostic::error("call-as-entry", value.span, "a table's entry cannot be a call");
            state.report(error.help("put it in a hole of a string, as in `'{roll(Name)}'`, or use `random_weighted`"));
            value.kind = ExprKind::Error;
        }
        Entry { weight, value, guard, span: state.span(tokens) }
    });
    let placeholder = |state: &State, tokens| {
        let span = state.span(tokens);
        Some(Entry { weight: None, value: Expr { kind: ExprKind::Error, span }, guard: None, span })
    };
    (parameters().then(braced(items(entry, ENTRIES, None, placeholder), &Want { what: "`{`", help: HELP })))
        .map(|(parameters, entries)| DefinitionKind::Table(parameters, entries))
        .boxed()
}

fn trigger<'a>(expr: &Rule<'a, Expr>, statement: &Rule<'a, Stmt>) -> Rule<'a, DefinitionKind> {
    const HELP: &str =
        "a trigger starts with a line such as `when created Person $p` or `when Person $p: (alive = false)`";
    const LINE: List = List { end: &Want { what: "the end of the line", help: HELP }, ..STATEMENTS };
    let created = ahead(|state, at| state.kind(at + 1) == Kind::Word).ignore_then(word("created"));
    let opening = word("when").ignore_then(created.or_not()).map(|created| created.is_some());
    let last_word = ahead(|state, at| matches!(state.kind(at + 1), Kind::LineEnd | Kind::Colon));
    let variable = name(Kind::Variable).or(last_word.ignore_then(new_variable()));
    let predicate = token(Kind::And).ignore_then(expr.clone()).map(Some).or(after_colon(expr.clone()));
    let when = (opening.or(word("when_created").to(true)).required(&Want { what: "`when`", help: HELP }))
        .then(name(Kind::Word).required(&Want { what: "the name of a type", help: HELP }))
        .then(variable.or_not())
        .then(predicate)
        .build(|(((created, ty), variable), predicate), state, tokens| When {
            created,
            ty,
            variable,
            predicate,
            span: state.span(tokens),
        });
    let inside = list_item(when, LINE, None, lost).then(statements(statement)).boxed();
    let parentheses = token(Kind::OpenParen).then(token(Kind::CloseParen)).or_not();
    let body =
        braced(inside, &Want { what: "`{`", help: HELP }).build(|(when, statements), state, tokens| match when {
            Some(when) => {
                DefinitionKind::Trigger(Trigger { when: *when, body: Block { statements, span: state.span(tokens) } })
            }
            None => DefinitionKind::Error(Keyword::Trigger),
        });
    parentheses.ignore_then(body).boxed()
}

fn fate<'a>(expr: &Rule<'a, Expr>) -> Rule<'a, DefinitionKind> {
    const HELP: &str =
        "a fate is a condition in braces, as in `fate long_reign { #Realm.queen.alive or #Time.year >= 441 }`";
    const CLAUSES: List =
        List { separator: Separator::Comma, end: &Want { what: "the end of the condition", help: HELP } };
    let placeholder = |state: &State, tokens| Some(Expr { kind: ExprKind::Error, span: state.span(tokens) });
    const CONDITION: Want = Want {
        what: "a condition",
        help: "a fate does nothing, and only says what must stay true. To do this in some year, write an event with `@at(…)`",
    };
    let is_no_deed = ahead(|state, at| !matches!(state.kind(at), Kind::Set | Kind::Create)).required(&CONDITION);
    let clauses = items(is_no_deed.ignore_then(expr.clone()).boxed(), CLAUSES, None, placeholder);
    braced(clauses, &Want { what: "`{`", help: HELP }).map(DefinitionKind::Fate).boxed()
}

fn line_end<'a>(want: &'static Want) -> Rule<'a, ()> {
    ahead(|state, at| matches!(state.kind(at), Kind::LineEnd | Kind::End)).required(want)
}

fn param<'a>(expr: &Rule<'a, Expr>) -> Rule<'a, DefinitionKind> {
    const HELP: &str = "a param is a name and its value, as in `param towns = 12`";
    token(Kind::Equal)
        .required(&Want { what: "`=`", help: HELP })
        .ignore_then(expr.clone())
        .then_ignore(line_end(&Want { what: "the end of the line", help: HELP }))
        .map(DefinitionKind::Param)
        .boxed()
}

fn import<'a>() -> Rule<'a, Bare> {
    const HELP: &str = "write the path in quotes and with no holes, as in `import 'names.moi'`";
    const PATH: Want = Want { what: "a path", help: HELP };
    let path = text().required(&PATH);
    let path = path.delimited_by(token(Kind::OpenQuote).required(&PATH), token(Kind::CloseQuote).required(&PATH));
    const TARGET: Want = Want {
        what: "a type, or `table` and a name",
        help: "write `import 'places.csv' as Place` for rows, or `import 'names.txt' as table Name` for lines",
    };
    let data = (word("as").ignore_then(token(Kind::Table).or_not()).then(name(Kind::Word).required(&TARGET)))
        .map(|(table, target)| DefinitionKind::Data(Box::new(Data { target, is_table: table.is_some(), file: None })));
    word("import")
        .ignore_then(path.build(|text, state, tokens| Name { text, span: state.span(tokens) }))
        .then(data.or_not().map(|data| data.unwrap_or(DefinitionKind::Import)))
        .then_ignore(line_end(&Want { what: "the end of the line", help: HELP }))
        .boxed()
}
