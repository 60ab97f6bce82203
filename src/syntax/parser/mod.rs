//! From tokens to the tree, with chumsky.
//!
//! The grammar chooses by looking ahead, and never goes back. Once it has chosen, each part is `required`. A part
//! that is missing sets the state's *fault*, and from then on no token matches, so every parser fails at once until
//! the nearest list recovers. That keeps the time linear, and lets chumsky's own errors be empty: messages are
//! worded by `explain`, only when there is something to say.

mod branching;
mod choosing;
mod combinators;
mod definition;
mod entities;
mod explain;
mod expression;
mod limits;
mod recovery;
mod request;
mod statement;
mod tales;

use std::ops::Range;

use chumsky::prelude::*;

pub(crate) use self::expression::precedence;
use self::limits::Depth;
use super::ast::{Comment, CommentKind, Definition, DefinitionKind, Name, Request, RequestKind, Story};
use super::brackets::Mended;
use super::strings::plain_space;
use super::token::{Kind, Token};
use super::{Errors, slice};
use crate::diagnostic::{Diagnostic, Span};
use crate::edition::Edition;

type Tokens<'a> = &'a [Token];
type Extra<'a> = extra::Full<EmptyErr, extra::SimpleState<State<'a>>, ()>;
/// A boxed parser. Boxes keep both compile times and stack frames small.
type Rule<'a, T> = Boxed<'a, 'a, Tokens<'a>, T, Extra<'a>>;

/// What the parser knows beside its place. Places are indexes of tokens.
struct State<'a> {
    text: &'a str,
    edition: Edition,
    tokens: Tokens<'a>,
    comments: &'a [Comment],
    mended: &'a Mended,
    errors: Errors,
    /// What stopped the current item, and where.
    fault: Option<(usize, Fault)>,
    depth: Depth,
    /// The offset of each fault, reported or not.
    damage: Vec<u32>,
    /// How many `}` may be left over because of faults already reported.
    spare_braces: usize,
    /// Something that may have been a definition was skipped.
    lost_definitions: bool,
    /// The text is a host's, and may name entities by their ids.
    in_request: bool,
}

/// Why an item cannot be read.
#[derive(Clone, Copy, PartialEq)]
enum Fault {
    Missing(&'static Want),
    TooDeep,
    TooLong,
}

/// A part of the grammar, in a writer's words.
#[derive(PartialEq)]
struct Want {
    what: &'static str,
    help: &'static str,
}

pub(super) fn parse(
    text: (&str, Edition),
    tokens: &[Token],
    comments: &[Comment],
    mended: &Mended,
    max_nesting: usize,
    errors: &mut Errors,
) -> Story {
    let mut state = extra::SimpleState(State::new(text, tokens, comments, mended, max_nesting, errors));
    let definitions = definition::story().parse_with_state(tokens, &mut state).into_output();
    let mut definitions = definitions.expect("recovery at the top of a story takes any tokens");
    let State { errors: found, mut damage, lost_definitions, edition, .. } = state.0;
    damage.extend(found.0.iter().map(|error| error.span.start));
    damage.sort();
    mark_incomplete(&mut definitions, &damage);
    *errors = found;
    Story { definitions, comments: vec![], incomplete: lost_definitions, edition, ..Story::default() }
}

pub(super) fn parse_request(
    text: (&str, Edition),
    kind: RequestKind,
    tokens: &[Token],
    mended: &Mended,
    max_nesting: usize,
    errors: &mut Errors,
) -> Option<Request> {
    let state = State { in_request: true, ..State::new(text, tokens, &[], mended, max_nesting, errors) };
    let mut state = extra::SimpleState(state);
    let request = request::request(kind).parse_with_state(tokens, &mut state).into_output();
    *errors = state.0.errors;
    request.expect("recovery in a request takes any tokens")
}

fn mark_incomplete(definitions: &mut [Definition], damage: &[u32]) {
    for definition in definitions {
        let first = damage.partition_point(|&offset| offset < definition.span.start);
        definition.incomplete |= damage.get(first).is_some_and(|&offset| offset < definition.span.end);
        if let DefinitionKind::Entity(entity) = &mut definition.kind {
            mark_incomplete(&mut entity.methods, damage);
        }
    }
}

impl<'a> State<'a> {
    fn new(
        (text, edition): (&'a str, Edition),
        tokens: Tokens<'a>,
        comments: &'a [Comment],
        mended: &'a Mended,
        max_nesting: usize,
        errors: &mut Errors,
    ) -> Self {
        State {
            text,
            edition,
            tokens,
            comments,
            mended,
            errors: std::mem::take(errors),
            fault: None,
            depth: Depth::new(max_nesting),
            damage: mended.stretches.iter().map(|stretch| stretch.start).collect(),
            spare_braces: mended.stretches.len(),
            lost_definitions: false,
            in_request: false,
        }
    }

    /// Past the end this is the last token, [`Kind::End`].
    fn token(&self, at: usize) -> Token {
        self.tokens[at.min(self.tokens.len() - 1)]
    }

    fn kind(&self, at: usize) -> Kind {
        self.token(at).kind
    }

    fn kind_before(&self, at: usize) -> Kind {
        at.checked_sub(1).map_or(Kind::LineEnd, |before| self.kind(before))
    }

    fn written(&self, at: usize) -> &'a str {
        slice(self.text, self.token(at).span)
    }

    /// Whether a line that went on ends just before this token.
    fn follows_line_end(&self, at: usize) -> bool {
        let gap = self.token(at.saturating_sub(1)).span.end as usize..self.token(at).span.start as usize;
        self.text.get(gap).is_some_and(|gap| gap.contains(['\n', '\r']))
    }

    fn is_word(&self, at: usize, word: &str) -> bool {
        self.kind(at) == Kind::Word && self.written(at) == word
    }

    fn name(&self, at: usize) -> Name {
        let token = self.token(at);
        let marked = matches!(token.kind, Kind::Variable | Kind::Singleton | Kind::Attribute);
        Name { text: self.written(at)[usize::from(marked)..].to_owned(), span: token.span }
    }

    fn span(&self, tokens: Range<usize>) -> Span {
        let start = self.token(tokens.start).span.start;
        Span { start, end: if tokens.is_empty() { start } else { self.token(tokens.end - 1).span.end } }
    }

    /// Reports a fault that does not stop the parser, unless it may follow from a missing brace.
    fn report(&mut self, error: Diagnostic) {
        let stretches = &self.mended.stretches;
        let next = stretches.partition_point(|stretch| stretch.end < error.span.end);
        if stretches.get(next).is_none_or(|stretch| stretch.start > error.span.start) {
            self.errors.push(error);
        }
    }

    /// The `///` lines between the token before `first` and the name that they document.
    fn doc(&self, first: usize, name: &Name) -> Option<String> {
        let before = self.tokens[..first].iter().rfind(|token| token.kind != Kind::LineEnd);
        let from = before.map_or(0, |token| token.span.start);
        let comments = &self.comments[self.comments.partition_point(|comment| comment.span.start < from)..];
        let lines: Vec<String> = (comments.iter().take_while(|comment| comment.span.start < name.span.start))
            .filter(|comment| comment.kind == CommentKind::Doc)
            .map(|comment| {
                let line = &slice(self.text, comment.span)["///".len()..];
                let line = line.strip_prefix(char::is_whitespace).unwrap_or(line).trim_end();
                line.chars().map(|c| plain_space(c, self.edition)).collect()
            })
            .collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}
