//! The scalars of front matter.

use std::fmt::Write;

/// Words that YAML 1.1 reads as something other than text.
const KEYWORDS: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];

pub(super) fn key(name: &str) -> String {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.is_ascii()
        && !KEYWORDS.iter().any(|word| word.eq_ignore_ascii_case(name));
    if is_plain { name.to_owned() } else { text(name) }
}

/// A story's text, in quotes. Obsidian takes a value in brackets for a link, unless something invisible precedes it.
pub(super) fn text(text: &str) -> String {
    let bare = text.trim();
    let is_link = bare.starts_with('[') && (bare.ends_with("]]") || bare.ends_with(')'));
    let mut out = String::from(if is_link { "\"\\u2060" } else { "\"" });
    for c in text.chars() {
        let _ = match c {
            '"' | '\\' => write!(out, "\\{c}"),
            '\n' => write!(out, "\\n"),
            // Brackets are escaped for tools that look for links and templates without reading YAML.
            _ if c.is_control() || "[<\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(c) => {
                write!(out, "\\u{:04X}", u32::from(c))
            }
            _ => write!(out, "{c}"),
        };
    }
    out + "\""
}

/// With a point and no exponent, which every version of YAML reads as a float.
pub(super) fn float(value: f64) -> String {
    if value.fract() == 0.0 { format!("{value}.0") } else { value.to_string() }
}
