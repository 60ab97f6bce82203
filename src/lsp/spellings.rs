//! Addresses as editors spell them. Helix and others leave `[`, `]`, `^` and `|` as they are, as browsers do, and the
//! protocol's types refuse that. So such an address is escaped on its way in, and spelt as it was on its way out.

use std::collections::BTreeMap;
use std::fmt::Write;

use lsp_types::Uri;
use serde_json::Value;

/// The editor's, by the escaped form.
#[derive(Default)]
pub(super) struct Spellings(BTreeMap<String, String>);

impl Spellings {
    pub(super) fn escape(&mut self, message: &mut Value) {
        for_each_address(message, &mut |address| {
            if address.parse::<Uri>().is_ok() {
                self.0.remove(address);
            } else {
                let escaped = escaped(address);
                self.0.insert(escaped.clone(), std::mem::replace(address, escaped));
            }
        });
    }

    pub(super) fn restore(&self, mut message: Value) -> Value {
        if !self.0.is_empty() {
            for_each_address(&mut message, &mut |address| _ = self.0.get(address).map(|it| address.clone_from(it)));
        }
        message
    }
}

fn for_each_address(value: &mut Value, visit: &mut impl FnMut(&mut String)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| for_each_address(item, visit)),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, value)| match value {
            Value::String(address) if key == "uri" || key == "href" || key.ends_with("Uri") => visit(address),
            // A workspace edit has addresses for keys.
            Value::Object(files) if key == "changes" => {
                for (mut address, edits) in std::mem::take(files) {
                    visit(&mut address);
                    files.insert(address, edits);
                }
            }
            _ => for_each_address(value, visit),
        }),
        _ => {}
    }
}

/// With all that RFC 3986 does not allow in a path escaped.
fn escaped(address: &str) -> String {
    let (bytes, mut out) = (address.as_bytes(), String::new());
    for (at, &byte) in bytes.iter().enumerate() {
        let is_escape =
            byte == b'%' && bytes.get(at + 1..at + 3).is_some_and(|it| it.iter().all(u8::is_ascii_hexdigit));
        if is_escape || byte.is_ascii_alphanumeric() || b"-._~!$&'()*+,;=:@/?#".contains(&byte) {
            out.push(byte.into());
        } else {
            _ = write!(out, "%{byte:02X}");
        }
    }
    out
}
