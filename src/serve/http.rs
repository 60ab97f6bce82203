//! One HTTP exchange on a connection, within bounds on its size and its time.

use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

/// Cookies are shared by all the ports of `localhost`, so a head may be large through no fault of the app.
const MOST_HEAD_BYTES: usize = 64 << 10;
const MOST_HEADERS: usize = 100;
/// For a whole request to arrive.
const PATIENCE: Duration = Duration::from_secs(10);

const HEADERS: &str = "\
Content-Security-Policy: default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; \
object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r
Cross-Origin-Opener-Policy: same-origin\r
Cross-Origin-Resource-Policy: same-origin\r
X-Content-Type-Options: nosniff\r
Referrer-Policy: same-origin\r
Cache-Control: no-store\r
Connection: close\r
";

pub(super) struct Request<'a> {
    pub method: &'a str,
    pub path: &'a str,
    headers: &'a [httparse::Header<'a>],
    body: &'a mut dyn Read,
    stream: &'a TcpStream,
}

impl Request<'_> {
    /// Each value of a header.
    pub(super) fn header(&self, name: &str) -> Vec<&str> {
        let found = self.headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| str::from_utf8(header.value).unwrap_or_default().trim()).collect()
    }

    /// Whether the client has closed its end, once the body has been read.
    pub(super) fn is_abandoned(&self) -> bool {
        let peeked = self.stream.set_nonblocking(true).and_then(|()| self.stream.peek(&mut [0]));
        _ = self.stream.set_nonblocking(false);
        peeked.map_or_else(|error| error.kind() != io::ErrorKind::WouldBlock, |bytes| bytes == 0)
    }

    /// The body as text. One that is too large is refused before it is read.
    pub(super) fn text(&mut self, most_bytes: usize) -> Result<String, Response> {
        let length = match self.header("content-length")[..] {
            [length] if self.header("transfer-encoding").is_empty() => length.parse::<u64>().ok(),
            _ => None,
        };
        let length = length.ok_or_else(|| Response::refusal("411 Length Required", "give one Content-Length"))?;
        if length > most_bytes as u64 {
            return Err(Response::refusal(
                "413 Content Too Large",
                &format!("a request has at most {most_bytes} bytes"),
            ));
        }
        let mut text = String::new();
        match self.body.take(length).read_to_string(&mut text) {
            Ok(read) if read as u64 == length => Ok(text),
            _ => Err(Response::refusal("400 Bad Request", "the body is cut short, or is not UTF-8")),
        }
    }
}

pub(super) struct Response {
    pub status: &'static str,
    pub kind: &'static str,
    pub body: Cow<'static, [u8]>,
}

impl Response {
    pub(super) fn refusal(status: &'static str, why: &str) -> Response {
        Response { status, kind: "text/plain; charset=utf-8", body: format!("{why}\n").into_bytes().into() }
    }
}

/// A stream that can be read until a deadline, however slowly the bytes come.
struct Timed<'a>(&'a TcpStream, Instant);

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A timeout of zero is an error, as it should be here.
        self.0.set_read_timeout(Some(self.1.saturating_duration_since(Instant::now())))?;
        self.0.read(buffer)
    }
}

pub(super) fn exchange(mut stream: TcpStream, respond: impl FnOnce(&mut Request) -> Response) -> io::Result<()> {
    let (mut input, mut head) = (Timed(&stream, Instant::now() + PATIENCE), vec![]);
    let (Response { status, kind, body }, wants_body) = loop {
        let mut more = [0; 4096];
        match input.read(&mut more)? {
            0 => return Ok(()),
            read => head.extend(&more[..read]),
        }
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut parsed = httparse::Request::new(&mut headers);
        let refusal = match parsed.parse(&head) {
            Ok(httparse::Status::Complete(end)) => {
                let (method, path) = (parsed.method.unwrap_or_default(), parsed.path.unwrap_or_default());
                let body = &mut head[end..].chain(input);
                break (
                    respond(&mut Request { method, path, headers: parsed.headers, body, stream: &stream }),
                    method != "HEAD",
                );
            }
            Ok(httparse::Status::Partial) if head.len() < MOST_HEAD_BYTES => continue,
            Ok(_) => Response::refusal("431 Request Header Fields Too Large", "the headers are too long"),
            Err(error) => Response::refusal("400 Bad Request", &error.to_string()),
        };
        break (refusal, true);
    };
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let head = format!("HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\n{HEADERS}\r\n", body.len());
    stream.write_all(&[head.as_bytes(), if wants_body { &body } else { &[] }].concat())?;
    stream.shutdown(Shutdown::Write)?;
    // Closing with bytes unread would reset the connection, and the client could miss why it was refused.
    io::copy(&mut Timed(&stream, Instant::now() + Duration::from_secs(1)), &mut io::sink()).map(drop)
}
