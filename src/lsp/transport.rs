//! Messages on a stream. lsp-server's own reader ends at the first malformed one, and this one finds its feet again.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message, Notification, Request};
use serde_json::{Value, json};

/// The largest story, with every byte escaped, fits.
const MAX_MESSAGE_BYTES: u64 = 128 << 20;
/// No header is nearly this long, so only the end of a longer line is kept.
const MAX_LINE_BYTES: u64 = 4096;
const LENGTH_HEADER: &str = "content-length:";

/// The response to what was no message.
pub(super) struct Malformed(Value);

impl Malformed {
    fn new(id: &Value, code: ErrorCode, message: impl ToString) -> Malformed {
        let id = if id.is_string() || id.is_number() { id } else { &Value::Null };
        Malformed(
            json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code as i32, "message": message.to_string() } }),
        )
    }

    pub(super) fn write(&self, output: &mut impl Write) -> io::Result<()> {
        let body = self.0.to_string();
        write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        output.flush()
    }
}

/// The next request or notification, or `None` at the end of the input.
pub(super) fn read(input: &mut impl BufRead) -> io::Result<Option<Result<Message, Malformed>>> {
    while let Some(body) = read_body(input)? {
        let body = body.map_err(|why| Malformed::new(&Value::Null, ErrorCode::ParseError, why));
        if let Some(message) = body.and_then(|body| parse(&body)).transpose() {
            return Ok(Some(message));
        }
    }
    Ok(None)
}

/// The next message as bytes, or what is wrong with its header. A debugger's messages come in the same way.
pub(crate) fn read_body(input: &mut impl BufRead) -> io::Result<Option<Result<Vec<u8>, String>>> {
    let mut length = None;
    while let Some(line) = read_line(input)? {
        // What is left of a body whose length was wrong runs straight into the next header.
        if let Some((_, value)) = line.to_ascii_lowercase().rsplit_once(LENGTH_HEADER) {
            length = value.trim().parse().ok().filter(|&length| length <= MAX_MESSAGE_BYTES);
            if length.is_none() {
                return Ok(Some(Err(format!("Content-Length must be a number up to {MAX_MESSAGE_BYTES}"))));
            }
        } else if let Some(length) = length.take_if(|_| line.trim().is_empty()) {
            let mut body = Vec::new();
            input.take(length).read_to_end(&mut body)?;
            return Ok(Some(Ok(body)));
        }
    }
    Ok(None)
}

fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    while line.last() != Some(&b'\n') {
        line.drain(..line.len().saturating_sub(MAX_LINE_BYTES as usize));
        if input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
    }
    Ok(Some(String::from_utf8_lossy(&line).into_owned()))
}

/// `None` for a response, since nothing that this server asks needs its answer.
fn parse(body: &[u8]) -> Result<Option<Message>, Malformed> {
    let mut message: Value =
        serde_json::from_slice(body).map_err(|error| Malformed::new(&Value::Null, ErrorCode::ParseError, error))?;
    let params = message.get_mut("params").map(Value::take).unwrap_or_default();
    let invalid = |why| Malformed::new(&message["id"], ErrorCode::InvalidRequest, why);
    let Some(method) = message["method"].as_str().map(str::to_owned) else {
        let is_response = message.get("result").or(message.get("error")).is_some();
        return if is_response { Ok(None) } else { Err(invalid("a request is an object with a method")) };
    };
    let Some(id) = message.get("id") else { return Ok(Some(Notification { method, params }.into())) };
    let id = serde_json::from_value(id.clone()).map_err(|_| invalid("an id is a string or a 32-bit integer"))?;
    Ok(Some(Request { id, method, params }.into()))
}
