//! A hover as Markdown or as plain text. Whatever a story holds is shown as it stands.

use moirai::ide::Hover;

/// A code block that nothing in the text can end.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}

/// Text with every mark escaped that could start markup or a bare link.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        let ends_word = text[at + c.len_utf8()..].chars().next().is_none_or(char::is_whitespace);
        let is_plain = match c {
            ',' | ';' | '\'' | '"' | '?' | '%' | '/' => true,
            // After digits alone it would start a list.
            '.' | ':' => ends_word && !text[..at].bytes().all(|byte| byte.is_ascii_digit()),
            _ => !c.is_ascii_punctuation(),
        };
        escaped.extend((!is_plain).then_some('\\').into_iter().chain([c]));
    }
    escaped
}

pub(super) fn markdown(hover: &Hover) -> String {
    let doc = hover.doc.iter().map(|doc| doc.lines().map(|line| escaped(line.trim())).collect::<Vec<_>>().join("\n"));
    let samples = (!hover.samples.is_empty()).then(|| fenced("text", &hover.samples.join("\n")));
    // A note holds nothing of the story but names.
    let parts = [fenced("moirai", &hover.code)].into_iter().chain(doc).chain(samples).chain(hover.notes.clone());
    parts.collect::<Vec<_>>().join("\n\n")
}

pub(super) fn plain(hover: &Hover) -> String {
    let samples = (!hover.samples.is_empty()).then(|| hover.samples.join("\n"));
    let parts = [hover.code.clone()].into_iter().chain(hover.doc.clone()).chain(samples).chain(hover.notes.clone());
    parts.collect::<Vec<_>>().join("\n\n")
}
