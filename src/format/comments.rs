//! Puts comments back, and reads the author's line ends and blank lines.
//!
//! An *inline* comment, `/* … */` with code after it on its line, goes before the next name or value. Any other
//! comment ends a line, so it waits for the next *gap*: a place where a line may end.

use std::collections::VecDeque;

use pretty::DocAllocator;

use super::{Doc, INDENT, Printer, split_lines};
use crate::diagnostic::Span;
use crate::syntax::ast::{self, CommentKind};
use crate::syntax::{is_space, slice};

#[derive(Clone, Copy)]
struct Comment {
    kind: CommentKind,
    span: Span,
    is_inline: bool,
    /// The offset of the first token after it.
    next_token: u32,
}

/// A story's comments, in written order.
#[derive(Default)]
pub(super) struct Comments<'a> {
    all: &'a [ast::Comment],
    waiting: VecDeque<Comment>,
}

impl<'a> Comments<'a> {
    pub(super) fn new(text: &str, all: &'a [ast::Comment]) -> Self {
        let mut waiting = VecDeque::<Comment>::with_capacity(all.len());
        for &ast::Comment { kind, span } in all.iter().rev() {
            let next = text.len() - text[span.end as usize..].trim_start_matches(is_space).len();
            let following = waiting.front().filter(|comment| comment.span.start as usize == next);
            let is_inline = kind == CommentKind::Block
                && !has_line_end(&text[span.start as usize..next])
                && following.is_none_or(|comment| comment.is_inline);
            let next_token = following.map_or(next as u32, |comment| comment.next_token);
            waiting.push_front(Comment { kind, span, is_inline, next_token });
        }
        Comments { all, waiting }
    }

    /// Drops the comments inside text that is copied as written. True if there were any.
    pub(super) fn skip(&mut self, span: Span) -> bool {
        let [first, end] = [span.start, span.end].map(|at| self.count_before(at));
        self.waiting.drain(first..end).count() > 0
    }

    fn count_before(&self, at: u32) -> usize {
        self.waiting.partition_point(|comment| comment.span.start < at)
    }

    fn take_if(&mut self, wanted: impl FnOnce(&Comment) -> bool) -> Option<Comment> {
        self.waiting.front().is_some_and(wanted).then(|| self.waiting.pop_front())?
    }
}

fn has_line_end(text: &str) -> bool {
    text.contains(['\n', '\r'])
}

/// What the author wrote at a place where a line may end.
pub(super) struct Gap<'a> {
    /// The comments at the end of the line before.
    pub trailing: Option<Doc<'a>>,
    /// The lines that hold only comments, each with whether a blank line stood before it.
    pub lines: Vec<(bool, Doc<'a>)>,
    /// The line ends just before the next item: more than 1 makes a blank line.
    pub line_ends: usize,
    /// Its comments are all inline, as they can be before a closing bracket.
    pub is_inline: bool,
}

impl<'a> Gap<'a> {
    /// Whether a comment makes the line end here.
    pub(super) fn ends_line(&self) -> bool {
        self.trailing.is_some() || !self.lines.is_empty()
    }

    pub(super) fn has_blank_line(&self) -> bool {
        self.line_ends > 1 || self.lines.iter().any(|&(blank, _)| blank)
    }

    /// Sets whether a blank line comes first.
    pub(super) fn start_blank(&mut self, blank: bool) {
        match self.lines.first_mut() {
            Some(first) => first.0 = blank,
            None => self.line_ends = if blank { 2 } else { self.line_ends.min(1) },
        }
    }
}

/// What a gap stands before.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Before {
    /// A definition or a property, which takes the `///` lines above it as its own.
    Documented,
    Item,
    /// A closing bracket, or the end of the story.
    End,
}

impl<'a> Printer<'a> {
    /// The inline comments before an offset, each followed by a space.
    pub(super) fn inline_comments(&mut self, at: u32) -> Doc<'a> {
        let mut doc = self.arena.nil();
        while let Some(comment) = self.comments.take_if(|comment| comment.is_inline && comment.span.start < at) {
            doc = doc + self.written(comment.span) + " ";
        }
        doc
    }

    /// The inline comments that stay with the item before a separator, each after a space.
    pub(super) fn clinging_comments(&mut self, next: u32, before: Before) -> Doc<'a> {
        let clings = |comment: &Comment| {
            comment.is_inline && comment.span.start < next && (comment.next_token < next || before == Before::End)
        };
        let mut doc = self.arena.nil();
        while let Some(comment) = self.comments.take_if(clings) {
            doc = doc + " " + self.written(comment.span);
        }
        doc
    }

    /// Takes the comments before an offset, but for the inline ones that an item there will take.
    pub(super) fn gap(&mut self, at: u32, before: Before, after_brace: bool) -> Gap<'a> {
        let waiting = self.comments.waiting.iter().take_while(|comment| comment.span.start < at);
        let taken = waiting.enumerate().filter(|(_, comment)| !comment.is_inline || before == Before::End);
        let count = taken.last().map_or(0, |(index, _)| index + 1);
        let mut gap = Gap { trailing: None, lines: vec![], line_ends: 0, is_inline: true };
        let mut line_is_full = false;
        for comment in self.comments.waiting.drain(..count).collect::<Vec<_>>() {
            let line_ends = self.line_ends_before(comment.span.start);
            // A `///` documents when it comes first on its line or after a `{`. Moving it must not change that.
            let follows_code = gap.lines.is_empty() && !after_brace;
            let starts_line = line_ends > 0
                || line_is_full
                || has_line_end(self.written(comment.span))
                || (comment.kind == CommentKind::Doc && follows_code);
            let documents_by_mistake = match comment.kind {
                CommentKind::Line => starts_line || !follows_code,
                _ => before == Before::Documented && comment.next_token < at,
            };
            let doc = self.comment(comment, documents_by_mistake);
            if starts_line {
                gap.lines.push((line_ends > 1, doc));
            } else if let Some((blank, line)) = gap.lines.pop() {
                gap.lines.push((blank, line + " " + doc));
            } else {
                gap.trailing = Some(gap.trailing.unwrap_or_else(|| self.arena.nil()) + self.unmeasured(" ") + doc);
            }
            gap.is_inline &= comment.is_inline;
            line_is_full = comment.kind != CommentKind::Block;
        }
        let inline = self.comments.waiting.iter().take_while(|comment| comment.span.start < at);
        let start = inline.filter(|comment| comment.next_token == at).map(|comment| comment.span.start).next();
        gap.line_ends = self.line_ends_before(start.unwrap_or(at));
        gap
    }

    /// A gap's comments, up to the end of their last line.
    pub(super) fn gap_comments(&self, gap: Gap<'a>) -> Doc<'a> {
        let lines = gap.lines.into_iter().map(|(blank, line)| self.line_end(blank) + line);
        gap.trailing.unwrap_or_else(|| self.arena.nil()) + self.arena.concat(lines)
    }

    pub(super) fn line_end(&self, and_blank_line: bool) -> Doc<'a> {
        self.arena.hardline() + and_blank_line.then(|| self.arena.hardline())
    }

    /// The comments before an offset and the line end after them, if any comment there ends a line.
    pub(super) fn comment_break(&mut self, at: u32) -> Option<Doc<'a>> {
        let mut gap = self.gap(at, Before::Item, false);
        gap.lines.iter_mut().for_each(|line| line.0 = false);
        gap.ends_line().then(|| self.gap_comments(gap) + self.arena.hardline())
    }

    /// What follows a sign after which a line goes on: after a space, or on the next line if a comment ends this one.
    pub(super) fn after_sign(&mut self, at: u32, rest: impl FnOnce(&mut Self) -> Doc<'a>) -> Doc<'a> {
        match self.comment_break(at) {
            Some(comments) => (comments + rest(self)).nest(INDENT),
            None => self.text(" ") + rest(self),
        }
    }

    fn comment(&self, comment: Comment, documents_by_mistake: bool) -> Doc<'a> {
        let text = self.written(comment.span);
        if comment.kind != CommentKind::Block {
            let is_doc = text.starts_with("///") && !text[3..].starts_with('/');
            return self.unmeasured(text[usize::from(is_doc && documents_by_mistake)..].trim_end());
        }
        if !has_line_end(text) {
            return self.text(text);
        }
        // The later lines move as far as the first does.
        let before = self.source[..comment.span.start as usize].chars().rev();
        let column = before.take_while(|c| !matches!(c, '\n' | '\r')).filter(|&c| c != '\u{feff}').count();
        self.lines(
            split_lines(text).map(|line| {
                &line[line.chars().take(column).take_while(|c| c.is_whitespace()).map(char::len_utf8).sum()..]
            }),
        )
    }

    /// Text that does not count toward the width, so that a remark never makes the code before it wrap.
    fn unmeasured(&self, text: &'a str) -> Doc<'a> {
        let text = self.arena.alloc(pretty::Doc::BorrowedText(text));
        pretty::DocBuilder(self.arena, pretty::Doc::RenderLen(0, text).into())
    }

    /// How many lines end in the space just before an offset. The start of the story counts as one.
    pub(super) fn line_ends_before(&self, at: u32) -> usize {
        let before = &self.source[..at as usize];
        let code = before.trim_end_matches(is_space);
        split_lines(&before[code.len()..]).count() - usize::from(!code.is_empty())
    }

    /// The offset of the first character from here on that is `wanted` and outside the comments.
    pub(super) fn find(&self, mut at: u32, wanted: impl Fn(char) -> bool) -> u32 {
        let all = self.comments.all;
        for comment in &all[all.partition_point(|comment| comment.span.start < at)..] {
            if slice(self.source, Span { start: at, end: comment.span.start }).contains(&wanted) {
                break;
            }
            at = comment.span.end;
        }
        let rest = &self.source[at as usize..];
        at + rest.find(wanted).unwrap_or(rest.len()) as u32
    }

    /// The offset of the first token from here on.
    pub(super) fn next_token(&self, at: u32) -> u32 {
        self.find(at, |c| !is_space(c))
    }
}
