//! Text that stays text in CommonMark, on GitHub and in Obsidian.

use crate::export::text::one_line;

/// For any place in a line but its start.
pub(in crate::export) fn escape(text: &str) -> String {
    let text = one_line(text);
    let mut out = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        // Whatever follows the text may complete a pair.
        let comes = |next: &[char]| after.is_empty() || after.starts_with(next);
        let special = match c {
            '<' => {
                out += "&lt;";
                continue;
            }
            '\\' | '`' | '*' | '_' | '[' | ']' | '>' | '#' | '|' | '~' | '^' | '$' | '@' | '{' => true,
            '&' => !after.starts_with(' '),
            // Obsidian's comments, highlights and fields, and addresses that would become links.
            '%' | '=' => after.starts_with(c) || before.ends_with(c),
            ':' => comes(&[':', '/']),
            '.' => before.as_bytes().last_chunk::<3>().is_some_and(|word| word.eq_ignore_ascii_case(b"www")),
            // Beside a link, these would make it an embed or give it another target.
            '!' => comes(&[]),
            '(' => at == 0,
            _ => false,
        };
        out.extend(special.then_some('\\'));
        out.push(c);
    }
    out
}

/// Makes escaped text fit for the start of a line, where more would begin a list, a rule or a block of code.
pub(in crate::export) fn at_line_start(escaped: &str) -> String {
    let text = escaped.trim();
    let (digits, rest) = text.split_at(text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len());
    let marks: &[char] = if digits.is_empty() { &['-', '+', '='] } else { &['.', ')'] };
    if rest.starts_with(marks) { format!("{digits}\\{rest}") } else { text.to_owned() }
}
