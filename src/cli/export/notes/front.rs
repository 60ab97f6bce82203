//! A note's front matter. Obsidian writes it anew when one property is edited, so values are compared, not lines.

use std::borrow::Cow;

use yaml_rust2::{Yaml, YamlLoader};

use super::{Base, mark};

/// The lines between the two `---` that a text starts with, and all after them.
pub(super) fn split(text: &str) -> Option<(&str, &str)> {
    let mut lines = text.split_inclusive('\n');
    let start = lines.next().filter(|line| line.trim_end() == "---")?.len();
    let mut end = start;
    for line in lines {
        if line.trim_end() == "---" {
            return Some((&text[start..end], &text[end + line.len()..]));
        }
        end += line.len();
    }
    None
}

/// The front matter and the body. If someone has written above the export's front matter, that is body.
pub(super) fn extract(text: &str) -> (String, String) {
    let is_ours = |front: &str| {
        let has = |key| front.lines().any(|line| line.strip_prefix(key).is_some_and(|it| it.starts_with(':')));
        has("title") || (has("type") && has("id"))
    };
    let is_yaml = |front: &str| properties(front).iter().any(|it| !it.key.is_empty());
    let (front, body) = split(text).filter(|it| is_yaml(it.0)).unwrap_or(("", text));
    let mut later = body.match_indices("---").filter(|&(at, _)| at == 0 || body[..at].ends_with('\n'));
    let ours = |(at, _)| split(&body[at..]).filter(|it| is_ours(it.0)).map(|(ours, after)| (&body[..at], ours, after));
    match if is_ours(front) { None } else { later.find_map(ours) } {
        Some((before, ours, after)) => {
            ([ours, front].concat(), ["\n", before.trim_matches('\n'), "\n", after].concat())
        }
        None => (front.into(), body.into()),
    }
}

/// A key and its lines, or lines that are no property, which have no key.
#[derive(Default)]
pub(super) struct Property<'a> {
    pub key: Cow<'a, str>,
    /// One, a list's members, or none. Each is spelt in one way.
    pub values: Vec<Cow<'a, str>>,
    is_list: bool,
    text: &'a str,
}

pub(super) fn properties(front: &str) -> Vec<Property<'_>> {
    let (mut all, mut start, mut end) = (vec![], 0, 0);
    for line in front.split_inclusive('\n') {
        if end > start && !line.starts_with([' ', '\t', '\n', '-', '#', ']', '}']) {
            all.push(Property::new(&front[start..end]));
            start = end;
        }
        end += line.len();
    }
    all.extend((end > start).then(|| Property::new(&front[start..])));
    all
}

/// `2.0` and `2` are one number to Obsidian, which also rounds those that are too long for a float.
fn number(text: &str) -> Option<Cow<'_, str>> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    if digits.len() < 16 && digits.starts_with(|c: char| c.is_ascii_digit()) && digits.parse::<u64>().is_ok() {
        return Some(text.into());
    }
    text.parse::<f64>().ok().filter(|it| it.is_finite()).map(|number| number.to_string().into())
}

impl<'a> Property<'a> {
    fn new(text: &'a str) -> Self {
        Property::simple(text).or_else(|| Property::parsed(text)).unwrap_or(Property { text, ..Property::default() })
    }

    /// Nearly all that an export writes, at a fraction of a parser's cost.
    fn simple(text: &'a str) -> Option<Self> {
        let (key, rest) = text.strip_suffix('\n')?.split_once(':')?;
        let is_word = key.starts_with(char::is_alphabetic) && key.chars().all(|c| c.is_alphanumeric() || c == '_');
        let value = |text: &'a str| match text.strip_prefix(' ')? {
            text @ ("true" | "false") => Some(Cow::from(text)),
            text => match text.strip_prefix('"').and_then(|text| text.strip_suffix('"')) {
                Some(text) => (!text.is_empty() && !text.contains(['"', '\\', '\n'])).then_some(text.into()),
                None => number(text),
            },
        };
        let (values, is_list) = match rest.strip_prefix("\n  -") {
            _ if !is_word => return None,
            Some(members) => (members.split("\n  -").map(value).collect::<Option<_>>()?, true),
            None if rest.is_empty() => (vec![], false),
            None => (vec![value(rest)?], false),
        };
        Some(Property { key: key.into(), values, is_list, text })
    }

    fn parsed(text: &'a str) -> Option<Self> {
        let spelling = |value: &Yaml| match value {
            Yaml::Null => String::new(),
            Yaml::String(text) => text.clone(),
            Yaml::Boolean(truth) => truth.to_string(),
            Yaml::Integer(whole) => (*whole as f64).to_string(),
            Yaml::Real(text) => number(text).map_or_else(|| text.clone(), Into::into),
            nested => format!("{nested:?}"),
        };
        let document = YamlLoader::load_from_str(text).ok()?.into_iter().next()?;
        let (key, value) = document.as_hash().filter(|it| it.len() == 1)?.front()?;
        let members = value.as_vec().map_or(std::slice::from_ref(value), Vec::as_slice);
        // A list of more than scalars cannot be taken apart and written again.
        let is_list = value.is_array() && !members.iter().any(|it| it.is_array() || it.is_hash());
        let values = members.iter().map(spelling).filter(|it| !it.is_empty()).map(Cow::from).collect();
        Some(Property { key: spelling(key).into(), values, is_list, text })
    }

    fn mark(&self, value: &str) -> u32 {
        // No line has a line break, so none has the same mark.
        mark(&["\n", &self.key, "\n", value].concat())
    }

    /// For its key, and for each value.
    pub(super) fn marks(&self) -> impl Iterator<Item = u32> {
        [""].into_iter().chain(self.values.iter().map(AsRef::as_ref)).map(|value| self.mark(value))
    }

    /// A `#` starts a comment if the property means the same without the rest of that line.
    fn comments(&self) -> impl Iterator<Item = &'a str> {
        let mut end = 0;
        self.text.split_inclusive('\n').filter_map(move |line| {
            end += line.len();
            let mut starts = line.match_indices('#').map(|(at, _)| end - line.len() + at);
            let is_comment = |&at: &usize| {
                let rest = [&self.text[..at], "\n", &self.text[end..]].concat();
                Property::parsed(&rest).is_some_and(|it| it.key == self.key && it.values == self.values)
            };
            starts.find(is_comment).map(|at| &self.text[at..end])
        })
    }
}

/// Their properties in their order, with the export's brought up to date. Tells whether any of it is the user's.
pub(super) fn merge(base: &Base, theirs: &[Property], new: &[Property]) -> (String, bool) {
    let (mut out, mut has_additions) = (String::new(), false);
    let find = |among: &[Property], key: &str| among.iter().position(|it| it.key == key && !key.is_empty());
    // A property that is new follows the one that it follows in the export.
    let newcomers = |from: usize| new[from..].iter().take_while(|it| find(theirs, &it.key).is_none()).map(|it| it.text);
    out.extend(newcomers(0));
    for (place, their) in theirs.iter().enumerate() {
        let at = find(new, &their.key).filter(|_| find(theirs, &their.key) == Some(place));
        has_additions |= merge_one(&mut out, base, their, at.map(|at| &new[at]));
        out.extend(at.into_iter().flat_map(|at| newcomers(at + 1)));
    }
    (out, has_additions)
}

fn merge_one(out: &mut String, base: &Base, their: &Property, new: Option<&Property>) -> bool {
    let is_known = |mark| base.set.contains(&mark) || new.is_some_and(|new| new.marks().any(|it| it == mark));
    let is_always_ours = base.is_guess && ["type", "id", "name", "title"].contains(&&*their.key);
    if !is_known(their.mark("")) && !is_always_ours {
        *out += their.text;
        return !their.text.trim().is_empty();
    }
    let mut added: Vec<_> = their.values.iter().filter(|value| !is_known(their.mark(value))).collect();
    let mut comments: Vec<_> = their.comments().map(Cow::from).collect();
    if base.is_guess && their.key != "aliases" {
        // The export's values are the likelier to have changed. Words might be anyone's, and are set aside.
        let is_words = |it: &str| number(it).is_none() && !matches!(it, "true" | "false") && !it.starts_with("[[");
        let words = added.drain(..).filter(|value| is_words(value) && !is_always_ours);
        comments.extend(words.map(|value| format!("# {} was {}\n", their.key, quoted(value)).into()));
    }
    let has_additions = !added.is_empty() || !comments.is_empty();
    let values = new.map_or(&[][..], |new| &new.values);
    let is_list = new.map_or(their.is_list, |new| new.is_list) && (their.is_list || their.values.len() == 1);
    let is_current =
        their.values.len() == values.len() + added.len() && values.iter().all(|it| their.values.contains(it));
    if (is_current && (new.is_some() || !added.is_empty())) || (!added.is_empty() && !is_list) {
        *out += their.text;
        return has_additions;
    }
    match new {
        _ if added.is_empty() => out.extend(new.map(|new| new.text)),
        Some(new) if !new.values.is_empty() && new.text.contains(":\n  - ") => *out += new.text,
        _ => {
            out.extend([their.text.split_once(':').map_or(their.text, |it| it.0), ":\n"]);
            added.splice(..0, values);
        }
    }
    out.extend(added.iter().map(|value| format!("  - {}\n", quoted(value))));
    out.extend(comments);
    has_additions
}

fn quoted(value: &str) -> String {
    serde_json::Value::from(value).to_string()
}
