//! Keeps the typed program shallow, so that every later pass can recurse over it on a small stack.
//!
//! A chain of operators or path steps leans left, and may be hundreds deep. A deep one is worked out in parts.

use super::Checker;
use super::types::{Ty, Typed, sequence};
use crate::program::{Expr, ExprKind};

/// No story that a person writes has a chain this deep, so the planner still sees theirs whole.
const DEEPEST: usize = 32;

fn is_deeper(e: &Expr, depth: usize) -> bool {
    let mut found = depth == 0;
    if !found {
        e.for_children(&mut |child| found = found || is_deeper(child, depth - 1));
    }
    found
}

impl Checker<'_> {
    /// Gives the value that a chain's next step works on. `parts` are the steps that hold what came before. They go
    /// inside the last step, since the place of a chain may look at its outermost.
    pub(super) fn shallow(&mut self, mut value: Typed, parts: &mut Vec<Expr>, is_last: bool) -> Typed {
        let is_flat = matches!(value.expr.kind, ExprKind::And(_) | ExprKind::Or(_) | ExprKind::Text(_));
        if is_last {
            let span = value.span();
            value.expr = sequence(std::mem::take(parts), value.expr, span);
        } else if matches!(value.ty, Ty::Is(_)) && !is_flat && is_deeper(&value.expr, DEEPEST) {
            value.expr = self.temporary(value.expr, parts);
        }
        value
    }
}
