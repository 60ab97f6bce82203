//! Reads a grammar's symbols and their rules from JSON, in written order.

use std::fmt;

use serde::Deserializer as _;
use serde::de::{Error as _, MapAccess, Visitor};
use serde_json::Value;

use super::{ImportError, Map, Report};

pub(super) fn read(json: &str, report: &mut Report) -> Result<Map<String, Vec<String>>, ImportError> {
    let json = json.strip_prefix('\u{feff}').unwrap_or(json);
    let mut reader = serde_json::Deserializer::from_str(json);
    let members = reader.deserialize_map(Members).and_then(|members| reader.end().map(|()| members));
    let mut symbols = Map::default();
    for (symbol, value) in members.map_err(|error| located(json, &error))? {
        let values = match value {
            Value::Array(values) => values,
            single @ Value::String(_) => vec![single],
            _ => {
                report.warn(&symbol, "is neither a string nor a list, so it is left out");
                continue;
            }
        };
        let rule = |value| match value {
            Value::String(rule) => rule,
            _ => {
                report.warn(&symbol, "a rule that is not a string gives empty text, as in Tracery; put it in quotes");
                String::new()
            }
        };
        let mut rules: Vec<_> = values.into_iter().map(rule).collect();
        if rules.is_empty() {
            report.warn(&symbol, "has no rules, so its table gives empty text");
            rules.push(String::new());
        }
        if symbols.contains_key(&symbol) {
            report.warn(&symbol, "is defined more than once; as in Tracery, only the last definition counts");
        }
        symbols.insert(symbol, rules);
    }
    Ok(symbols)
}

fn located(json: &str, error: &serde_json::Error) -> ImportError {
    let (line, byte) = (error.line(), error.column());
    let text = json.split('\n').nth(line.saturating_sub(1)).unwrap_or_default();
    let column = text.char_indices().take_while(|&(at, _)| at < byte).count().max(1);
    let message = error.to_string();
    let message = message.strip_suffix(&format!(" at line {line} column {byte}")).unwrap_or(&message);
    let message = match text.chars().nth(column - 1) {
        _ if json.trim().is_empty() => "the file is empty".to_owned(),
        _ if error.is_eof() => "the JSON ends too soon: a quote or a bracket is not closed".to_owned(),
        Some(found) if error.is_syntax() => format!("not JSON: {}", habit(found).unwrap_or(message)),
        _ => message.to_owned(),
    };
    ImportError::Json { line, column, message }
}

/// Grammars are often copied from JavaScript or from a web page.
fn habit(found: char) -> Option<&'static str> {
    match found {
        '/' => Some("remove the comment"),
        '`' => Some("remove the backticks around it"),
        '\'' | '‘' | '“' => Some("write strings in straight double quotes"),
        _ => None,
    }
}

/// Keeps the order and the repeats that a map would lose.
struct Members;

impl<'de> Visitor<'de> for Members {
    type Value = Vec<(String, Value)>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(r#"an object of symbols, such as {"origin": ["Hello"]}"#)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let members: Vec<_> = std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>()?;
        if members.is_empty() { Err(A::Error::custom("the grammar has no symbols")) } else { Ok(members) }
    }
}
