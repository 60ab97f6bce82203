//! Text that stays text in CommonMark, on GitHub and in Obsidian.

use std::borrow::Cow;

use crate::export::text::one_line;

/// For any place in a line but its start.
pub(in crate::export) fn escape(text: &str) -> Cow<'_, str> {
    let text = one_line(text);
    let (mut out, mut done) = (String::new(), 0);
    for at in (0..text.len()).filter(|&at| is_markup(text.as_bytes(), at)) {
        let (before, mark) = (&text[done..at], &text[at..=at]);
        out.extend(if mark == "<" { [before, "&lt;", ""] } else { [before, "\\", mark] });
        done = at + 1;
    }
    if done == 0 { text } else { (out + &text[done..]).into() }
}

#[inline]
fn is_markup(text: &[u8], at: usize) -> bool {
    let next = || text.get(at + 1).copied();
    match text[at] {
        b'<' | b'\\' | b'`' | b'*' | b'_' | b'[' | b']' | b'>' | b'#' | b'|' | b'~' | b'^' | b'$' | b'@' | b'{' => true,
        b'&' => next() != Some(b' '),
        // Obsidian's comments, highlights and fields, and addresses that would become links.
        mark @ (b'%' | b'=') => next() == Some(mark) || text[..at].ends_with(&[mark]),
        // Whatever follows the text may complete the pair.
        b':' => matches!(next(), None | Some(b':' | b'/')),
        b'.' => text[..at].last_chunk::<3>().is_some_and(|word| word.eq_ignore_ascii_case(b"www")),
        // Beside a link, these would make it an embed or give it another target.
        b'!' => next().is_none(),
        b'(' => at == 0,
        _ => false,
    }
}

/// Makes escaped text fit for the start of a line, where more would begin a list, a rule or a block of code.
pub(in crate::export) fn at_line_start(escaped: &str) -> Cow<'_, str> {
    let text = escaped.trim();
    let (digits, rest) = text.split_at(text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len());
    let marks: &[char] = if digits.is_empty() { &['-', '+', '='] } else { &['.', ')'] };
    if rest.starts_with(marks) { format!("{digits}\\{rest}").into() } else { text.into() }
}
