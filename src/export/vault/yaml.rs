//! The scalars of front matter.

/// Words that YAML 1.1 reads as something other than text.
const KEYWORDS: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];

pub(super) fn key(name: &str) -> String {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.is_ascii()
        && !KEYWORDS.iter().any(|word| word.eq_ignore_ascii_case(name));
    let mut key = String::new();
    if is_plain {
        key += name
    } else {
        text(&mut key, name)
    }
    key
}

/// Appends a story's text, in quotes. Obsidian takes a value in brackets for a link, unless something invisible
/// precedes it.
pub(super) fn text(out: &mut String, text: &str) {
    let bare = text.trim();
    let is_link = bare.starts_with('[') && (bare.ends_with("]]") || bare.ends_with(')'));
    *out += if is_link { "\"\\u2060" } else { "\"" };
    for c in text.chars() {
        // Brackets are escaped for tools that look for links and templates without reading YAML.
        let is_coded = matches!(c, '[' | '<' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => *out += "\\n",
            _ if is_coded || c.is_control() => *out += &format!("\\u{:04X}", u32::from(c)),
            _ => out.push(c),
        }
    }
    out.push('"');
}

/// With a point and no exponent, which every version of YAML reads as a float.
pub(super) fn float(value: f64) -> String {
    if value.fract() == 0.0 { format!("{value}.0") } else { value.to_string() }
}
