//! One HTTP exchange on a connection, within bounds on its size and its time.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read, Write};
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
    /// HTTP/1.0 has no interim responses.
    is_old: bool,
    body: &'a mut dyn BufRead,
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

    /// The body as text. What would make it too large is refused before it is read.
    pub(super) fn text(&mut self, most_bytes: usize) -> Result<String, Response> {
        let length = self.length()?;
        let fits = |bytes: u64| match bytes <= most_bytes as u64 {
            true => Ok(()),
            false => {
                Err(Response::refusal("413 Content Too Large", &format!("a request has at most {most_bytes} bytes")))
            }
        };
        fits(length.unwrap_or(0))?;
        self.meet_expectation()?;
        let mut bytes = vec![];
        if let Some(length) = length {
            self.read(length, &mut bytes)?;
        } else {
            while let size @ 1.. = self.chunk_size()? {
                fits(size.saturating_add(bytes.len() as u64))?;
                self.read(size, &mut bytes)?;
                if self.line()? != b"\r\n" {
                    return Err(broken_body());
                }
            }
            // Trailers.
            while self.line()? != b"\r\n" {}
        }
        String::from_utf8(bytes).map_err(|_| Response::refusal("400 Bad Request", "the body is not UTF-8"))
    }

    /// `None` if the body comes in chunks.
    fn length(&self) -> Result<Option<u64>, Response> {
        let refuse = |status, why| Err(Response::refusal(status, why));
        match (&self.header("content-length")[..], &self.header("transfer-encoding")[..]) {
            ([], []) => refuse("411 Length Required", "give a Content-Length, or send chunks"),
            ([], [coding]) if coding.eq_ignore_ascii_case("chunked") => Ok(None),
            ([], _) => refuse("501 Not Implemented", "the only Transfer-Encoding is chunked"),
            ([length], []) => length.parse().map(Some).map_err(|_| broken_body()),
            _ => refuse("400 Bad Request", "give one Content-Length or a Transfer-Encoding, and not both"),
        }
    }

    /// A client may wait for leave to send its body, as curl does with a large one.
    fn meet_expectation(&mut self) -> Result<(), Response> {
        match self.header("expect")[..] {
            _ if self.is_old => Ok(()),
            [] => Ok(()),
            [it] if it.eq_ignore_ascii_case("100-continue") => {
                self.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n").map_err(|_| broken_body())
            }
            _ => Err(Response::refusal("417 Expectation Failed", "the only Expect is 100-continue")),
        }
    }

    fn read(&mut self, length: u64, into: &mut Vec<u8>) -> Result<(), Response> {
        let read = self.body.take(length).read_to_end(into);
        if read.is_ok_and(|read| read as u64 == length) { Ok(()) } else { Err(broken_body()) }
    }

    fn line(&mut self) -> Result<Vec<u8>, Response> {
        let mut line = vec![];
        let read = self.body.take(MOST_HEAD_BYTES as u64).read_until(b'\n', &mut line);
        if read.is_ok() && line.ends_with(b"\r\n") { Ok(line) } else { Err(broken_body()) }
    }

    fn chunk_size(&mut self) -> Result<u64, Response> {
        match httparse::parse_chunk_size(&self.line()?) {
            Ok(httparse::Status::Complete((_, size))) => Ok(size),
            _ => Err(broken_body()),
        }
    }
}

fn broken_body() -> Response {
    Response::refusal("400 Bad Request", "the body is cut short, or its length or its chunks are malformed")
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
                let (body, is_old) = (&mut BufReader::new(head[end..].chain(input)), parsed.version == Some(0));
                break (
                    respond(&mut Request { method, path, headers: parsed.headers, is_old, body, stream: &stream }),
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
