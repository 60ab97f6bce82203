//! Decides where a line goes on.

use super::token::{Kind, Token};

/// Drops each line end that ends nothing, so that the parser sees one between two items, and no others.
pub(super) fn join(tokens: &mut Vec<Token>) {
    let mut open = vec![];
    let mut kept = 0;
    let mut line_end = None;
    for index in 0..tokens.len() {
        let token = tokens[index];
        if token.kind == Kind::LineEnd {
            line_end.get_or_insert(token);
            continue;
        }
        if let Some(line_end) = line_end.take()
            && kept > 0
            && matches!(open.last(), None | Some(Kind::OpenBrace))
            && !goes_on(tokens[kept - 1].kind, token.kind)
        {
            tokens[kept] = line_end;
            kept += 1;
        }
        if token.kind.opens() {
            open.push(token.kind);
        } else if token.kind.closes() {
            open.pop();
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
