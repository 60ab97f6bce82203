//! Decides where a line goes on.

use super::slice;
use super::token::{Kind, Token};

/// The words that may start a line which adds to the one before.
const ADDING: [&str; 4] = ["by", "weighted", "limit", "within"];

/// Drops each line end that ends nothing, so that the parser sees one between two items, and no others.
pub(super) fn join(text: &str, tokens: &mut Vec<Token>) {
    // Each open bracket, with what `awaits_block` was outside it.
    let mut open = vec![];
    // Whether this is the head of an `each` or an `if pick`, after which no statement can start.
    let mut awaits_block = false;
    let mut kept = 0;
    let mut line_end = None;
    for index in 0..tokens.len() {
        let token = tokens[index];
        if token.kind == Kind::LineEnd {
            line_end.get_or_insert(token);
            continue;
        }
        let last = tokens[..kept].last().map(|last| last.kind);
        if let Some((line_end, last)) = line_end.take().zip(last)
            && matches!(open.last(), None | Some((Kind::OpenBrace, _)))
            && !goes_on(last, token.kind)
            && !adds(text, &tokens[index..], awaits_block)
        {
            (tokens[kept], awaits_block) = (line_end, false);
            kept += 1;
        }
        if token.kind.opens() {
            open.push((token.kind, std::mem::take(&mut awaits_block) && token.kind != Kind::OpenBrace));
        } else if token.kind.closes() {
            awaits_block = open.pop().is_some_and(|outside| outside.1);
        } else {
            awaits_block |= matches!((last, token.kind), (_, Kind::Each) | (Some(Kind::If), Kind::Pick));
        }
        tokens[kept] = token;
        kept += 1;
    }
    tokens.truncate(kept);
}

fn goes_on(last: Kind, next: Kind) -> bool {
    last.continues()
        || matches!(last, Kind::OpenBrace | Kind::Unclosed)
        || matches!(next, Kind::And | Kind::Or | Kind::Else | Kind::OpenBrace | Kind::CloseBrace)
}

/// Whether a line starts with such a word, and cannot be an item of its own, as `limit(3)` and `limit - 1` can.
fn adds(text: &str, line: &[Token], awaits_block: bool) -> bool {
    let [word, next, ..] = line else { return false };
    word.kind == Kind::Word
        && ADDING.contains(&slice(text, word.span))
        && (awaits_block || next.kind.starts_value() || matches!(next.kind, Kind::Not | Kind::Match))
}
