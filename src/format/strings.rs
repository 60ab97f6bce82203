//! Strings. Their quotes and text are copied as written, and only the code in their holes is laid out.

use pretty::DocAllocator;

use super::{Doc, Printer, one_line, split_lines};
use crate::diagnostic::Span;
use crate::syntax::ast::{BinaryOp, ExprKind, Hole, Piece};

impl<'a> Printer<'a> {
    pub(super) fn string(&mut self, pieces: &'a [Piece], span: Span) -> Doc<'a> {
        let written = self.written(span);
        let is_plain = !self.comments.skip(span) && !written.contains(['\n', '\r']);
        if is_plain && pieces.iter().any(|piece| matches!(piece, Piece::Hole(_))) {
            // Comments that are waiting for a gap must not land in a hole.
            let comments = std::mem::take(&mut self.comments);
            let text = self.template(pieces, span);
            self.comments = comments;
            return self.arena.text(text);
        }
        // A hole with comments or lines of its own stays as its author laid it out, indentation and all.
        self.lines(split_lines(written)).nest(isize::MIN)
    }

    fn template(&mut self, pieces: &'a [Piece], span: Span) -> String {
        let (mut text, mut start) = (String::new(), span.start);
        for piece in pieces {
            if let Piece::Hole(hole) = piece
                && let Some(code) = one_line(&self.hole(hole), usize::MAX)
            {
                text += self.written(Span { start, end: hole.span.start });
                text += &code;
                start = hole.span.end;
            }
        }
        text + self.written(Span { start, end: span.end })
    }

    fn hole(&mut self, hole: &'a Hole) -> Doc<'a> {
        let mut doc = match &hole.value.kind {
            // Only the checker can tell `{boss=Name}` from `{age = limit}`, so the author's spacing stays.
            ExprKind::Binary { op: BinaryOp::Equal, left, right, .. }
                if matches!((&left.kind, &right.kind), (ExprKind::Name(_), ExprKind::Name(_))) =>
            {
                self.text(self.written(hole.value.span))
            }
            ExprKind::Binary { op: BinaryOp::Equal, left, right, .. }
                if matches!((&left.kind, &right.kind), (ExprKind::Name(_), ExprKind::Call { .. }))
                    && left.span.end + 1 == right.span.start =>
            {
                self.expr(left) + "=" + self.expr(right)
            }
            _ => self.expr(&hole.value),
        };
        for modifier in &hole.modifiers {
            doc = doc + "|" + self.name(&modifier.name) + modifier.argument.as_ref().map(|it| self.expr(it).parens());
        }
        doc.braces()
    }
}
