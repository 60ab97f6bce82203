//! The lexer's work inside strings, and its guesses at where a broken string was meant to end.

use super::lexer::{Lexer, first_line, name_length};
use super::token::{Kind, Token};
use super::{MAX_ERRORS, quoted, span};
use crate::diagnostic::{Diagnostic, Help};
use crate::edition::Edition;

/// How many bytes a guess looks ahead, so that guessing stays cheap on any text.
const GUESS_REACH: usize = 2000;

/// How many bytes may be read in vain, beyond the length of the text, before the rest is left unread.
const WASTE_ALLOWANCE: usize = 1 << 20;

/// The strings and holes that are open.
#[derive(Default)]
pub(super) struct Nest {
    levels: Vec<Level>,
    outermost: Checkpoint,
    /// How many quotes have been suspected of being apostrophes. Each is an error of some kind, so
    /// guessing can stop once there are more than will be shown.
    guesses: usize,
    /// How many bytes have been read in vain, inside strings that were then given up.
    wasted: usize,
}

enum Level {
    Text { quote: u8 },
    Hole { open_braces: usize },
}

/// What it takes to read the outermost string again as one faulty token.
#[derive(Clone, Copy, Default)]
struct Checkpoint {
    start: usize,
    tokens: usize,
    comments: usize,
    errors: usize,
    /// Where its last sound hole ended, or else its opening quote.
    sound_to: usize,
    /// Its first hole that did not close on its own line.
    suspect: Option<usize>,
}

impl Nest {
    /// The quote that ends the text being read, if text is being read.
    pub(super) fn quote(&self) -> Option<u8> {
        match self.levels.last() {
            Some(&Level::Text { quote }) => Some(quote),
            _ => None,
        }
    }

    pub(super) fn in_string(&self) -> bool {
        !self.levels.is_empty()
    }
}

pub(super) fn is_curly_quote(c: char) -> bool {
    matches!(c, '‘' | '’' | '‚' | '“' | '”' | '„' | '«' | '»' | '´')
}

/// What an escape's letter stands for.
fn escape(letter: char) -> Option<char> {
    match letter {
        '\'' | '"' | '\\' => Some(letter),
        'n' => Some('\n'),
        't' => Some('\t'),
        _ => None,
    }
}

/// The digits of the `{a0}` that a text starts with. They need not be sound.
fn code_digits(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('{')?;
    let (digits, rest) = inside.split_at(inside.find(|c: char| !c.is_ascii_alphanumeric() && c != '+')?);
    rest.starts_with('}').then_some(digits)
}

/// The character that has this code. None has 0, which ends a string in C.
fn coded(digits: &str) -> Option<char> {
    let is_sound = digits.len() <= 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    u32::from_str_radix(digits, 16).ok().filter(|&code| is_sound && code != 0).and_then(char::from_u32)
}

/// A no-break space becomes a plain one, so that the editor that slips one in does not change a story's history.
pub(super) fn plain_space(c: char, edition: Edition) -> char {
    let is_replaced = match edition {
        Edition::First => !c.is_ascii() && c.is_whitespace(),
        Edition::Current => c == '\u{a0}',
    };
    if is_replaced { ' ' } else { c }
}

/// The text that a [`Kind::Text`] token stands for.
pub(super) fn unescape(written: &str, edition: Edition) -> String {
    if written.bytes().all(|byte| byte.is_ascii() && !matches!(byte, b'\\' | b'{' | b'}')) {
        return written.to_owned();
    }
    let mut text = String::with_capacity(written.len());
    let mut chars = written.chars();
    while let Some(c) = chars.next() {
        text.push(match c {
            '\\' => match chars.as_str().strip_prefix('u').and_then(code_digits) {
                Some(digits) => chars.nth(digits.len() + "u{".len()).and(coded(digits)).unwrap_or(c),
                None => chars.next().and_then(escape).unwrap_or(c),
            },
            '{' | '}' if chars.as_str().starts_with(c) => chars.next().unwrap_or(c),
            _ => plain_space(c, edition),
        });
    }
    text
}

fn within_reach(text: &str) -> &str {
    let end = (0..=GUESS_REACH.min(text.len())).rfind(|&end| text.is_char_boundary(end));
    &text[..end.unwrap_or(0)]
}

/// The first line, without a comment at its end.
fn code_line(text: &str) -> &str {
    let line = first_line(within_reach(text));
    line.split_once(" //").map_or(line, |(code, _)| code)
}

/// The offsets of the quotes that are neither escaped nor inside a word.
fn delimiters(text: &str, quote: char) -> impl Iterator<Item = usize> {
    text.match_indices(quote).map(|(at, _)| at).filter(move |&at| {
        let (before, after) = (&text[..at], &text[at + 1..]);
        let in_word = before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphabetic);
        !in_word && !before.ends_with('\\')
    })
}

/// Whether this can follow a string's closing quote.
fn follows_string(text: &str) -> bool {
    let next = text.trim_start_matches([' ', '\t']);
    next.is_empty() || next.starts_with([')', ',', '{', '+', '\n', '\r']) || next.starts_with("//")
}

/// The length of a line without the brackets at its end, which belong to the code around an unclosed string.
fn length_before_brackets(line: &str) -> usize {
    line.trim_end_matches(|c: char| c.is_whitespace() || matches!(c, ')' | '{' | '}' | ',')).len()
}

impl Lexer<'_> {
    pub(super) fn open_string(&mut self, start: usize) {
        if !self.nest.in_string() {
            let (tokens, comments, errors) = (self.out.tokens.len(), self.out.comments.len(), self.errors.0.len());
            self.nest.outermost = Checkpoint { start, tokens, comments, errors, sound_to: self.at, suspect: None };
        }
        self.nest.levels.push(Level::Text { quote: self.text.as_bytes()[start] });
        self.push(Kind::OpenQuote, start);
    }

    /// Reads a brace in code, which may close a hole.
    pub(super) fn brace(&mut self, kind: Kind, start: usize) {
        match (self.nest.levels.last_mut(), kind) {
            (Some(Level::Hole { open_braces }), Kind::OpenBrace) => *open_braces += 1,
            (Some(Level::Hole { open_braces: 0 }), _) => return self.close_hole(start),
            (Some(Level::Hole { open_braces }), _) => *open_braces -= 1,
            _ => {}
        }
        self.push(kind, start);
    }

    fn close_hole(&mut self, start: usize) {
        self.nest.levels.pop();
        self.push(Kind::CloseHole, start);
        let outermost = &mut self.nest.outermost;
        if let (1, Some(hole)) = (self.nest.levels.len(), outermost.suspect)
            && !within_reach(&self.text[hole..start]).contains(['\n', '\r'])
        {
            (outermost.suspect, outermost.sound_to) = (None, self.at);
        }
    }

    /// Reads text up to a hole or the closing quote, and that too.
    pub(super) fn string_text(&mut self, quote: u8) {
        let (start, bytes) = (self.at, self.text.as_bytes());
        let ending = loop {
            let special = |&byte: &u8| byte == quote || matches!(byte, b'\\' | b'{' | b'}' | b'\n' | b'\r');
            self.at += bytes[self.at..].iter().position(special).unwrap_or(bytes.len() - self.at);
            match bytes[self.at..] {
                [] | [b'\n' | b'\r', ..] => return self.abandon_string(),
                [b'{', b'{', ..] | [b'}', b'}', ..] => self.at += 2,
                [b'{', ..] => break Kind::OpenHole,
                [b'\\', ..] => self.escape(),
                [b'}', ..] => self.slip(
                    "stray-brace",
                    "this `}` closes no hole",
                    Help::replacing("write `}}` for a brace in text", "}}"),
                ),
                [b'\'', ..] if self.at_apostrophe() => self.slip(
                    "apostrophe",
                    "this apostrophe ends the string early",
                    Help::replacing("write `\\'`, or put the string in double quotes", "\\'"),
                ),
                _ => break Kind::CloseQuote,
            }
        };
        if self.at > start {
            self.push(Kind::Text, start);
        }
        self.at += 1;
        self.push(ending, self.at - 1);
        if ending == Kind::CloseQuote {
            self.nest.levels.pop();
        } else {
            self.nest.outermost.suspect.get_or_insert(self.at - 1);
            self.nest.levels.push(Level::Hole { open_braces: 0 });
        }
    }

    /// Reports the next byte, and takes it as text.
    fn slip(&mut self, code: &'static str, message: &str, help: Help) {
        self.at += 1;
        self.report(code, self.at - 1, message, help);
    }

    fn escape(&mut self) {
        let start = self.at;
        self.at += 1;
        // At a line's end the string is unclosed, which is the fault to report.
        let Some(letter) = self.rest().chars().next().filter(|c| !matches!(c, '\n' | '\r')) else { return };
        self.at += letter.len_utf8();
        if letter == 'u' {
            self.code_escape(start);
        } else if escape(letter).is_none() {
            let help = match letter {
                '{' | '}' => Help::replacing("write `{{` and `}}` for braces in text", format!("{letter}{letter}")),
                _ => "the escapes are `\\'`, `\\\"`, `\\n`, `\\t`, `\\u{e9}`, and `\\\\` for a backslash".into(),
            };
            self.report("bad-escape", start, format!("`\\{letter}` is not an escape"), help);
        }
    }

    /// Reads what follows `\u`.
    fn code_escape(&mut self, start: usize) {
        const HELP: &str = "write a character's code in hexadecimal and in braces, as in `\\u{e9}`";
        let Some(digits) = code_digits(self.rest()) else {
            // JSON and JavaScript write four digits with no braces.
            let bare = self.rest().get(..4).filter(|digits| coded(digits).is_some());
            self.at += bare.map_or(0, str::len);
            let help = Help { text: HELP.into(), replacement: bare.map(|digits| format!("\\u{{{digits}}}")) };
            return self.report("bad-escape", start, "`\\u` needs a code in braces", help);
        };
        self.at += digits.len() + "{}".len();
        if coded(digits).is_none() {
            let message = format!("{} is not a character", quoted(&self.text[start..self.at]));
            self.report("bad-escape", start, message, format!("{HELP}: from 1 to 10ffff, but not d800 to dfff"));
        }
    }

    /// Whether the `'` here was meant as text. It never is where the story could be right as written.
    fn at_apostrophe(&mut self) -> bool {
        let after = &self.rest()[1..];
        let next = after.trim_start_matches([' ', '\u{a0}']);
        let word = &next[..name_length(next)];
        if word.is_empty() || matches!(word, "and" | "or" | "if" | "else" | "by" | "weighted" | "limit" | "as") {
            return false;
        }
        self.nest.guesses += 1;
        if self.nest.guesses > 2 * MAX_ERRORS {
            return false;
        }
        let (before, later) = (&self.text[..self.at], delimiters(code_line(after), '\'').count());
        let in_word = next.len() == after.len() && !before.ends_with(char::is_whitespace);
        // In `'Ada, 'Bram'` it is the first string that lacks its end.
        (later % 2 == 1 && !before.ends_with(", ")) || (in_word && later > 0)
    }

    /// Gives up on the outermost string: reports why, and reads on from where it was probably meant to end.
    pub(super) fn abandon_string(&mut self) {
        let Checkpoint { start, tokens, comments, errors, sound_to, suspect } = self.nest.outermost;
        self.nest.levels.clear();
        self.out.tokens.truncate(tokens);
        self.out.comments.truncate(comments);
        self.errors.0.truncate(errors);
        let quote = char::from(self.text.as_bytes()[start]);
        // A `{` that ends the line opens the block after a string that lacks its quote.
        let (end, error) = match suspect.filter(|&hole| !code_line(&self.text[hole + 1..]).trim().is_empty()) {
            Some(hole) => self.unclosed_hole(hole, quote),
            None => self.unclosed_string(start, sound_to, quote),
        };
        self.nest.wasted += self.at - start;
        let (start, error) = match (end == start + 1).then(|| self.drop_unquoted()).flatten() {
            Some(first) => {
                let error = Diagnostic::error("unclosed-string", span(first, end), "the quotes here do not pair up");
                (
                    first,
                    error
                        .help(format!("a `{quote}` is missing: each string needs one at its start and one at its end")),
                )
            }
            None => (start, error),
        };
        self.errors.push(error);
        self.out.cut_short = self.nest.wasted > self.text.len() + WASTE_ALLOWANCE;
        self.at = if self.out.cut_short { self.text.len() } else { end };
        self.push(Kind::Bad, start);
    }

    /// A quote with nothing after it was meant to close a string, so what stands before it was misread. Drops those
    /// tokens and their errors, back to the start of the line, a bracket or a sign, and gives where they began.
    fn drop_unquoted(&mut self) -> Option<usize> {
        let tokens = &mut self.out.tokens;
        let mut depth = 0;
        let is_misread = |token: &&Token| {
            depth += isize::from(token.kind.closes()) - isize::from(token.kind.opens());
            let is_sign = matches!(token.kind, Kind::Colon | Kind::Assign | Kind::Equal) && depth == 0;
            depth >= 0 && !is_sign && !matches!(token.kind, Kind::LineEnd)
        };
        let kept = tokens.len() - tokens.iter().rev().take_while(is_misread).count();
        let misread = &tokens[kept..];
        let is_balanced =
            misread.iter().filter(|it| it.kind.opens()).count() == misread.iter().filter(|it| it.kind.closes()).count();
        let first = misread.first().filter(|_| is_balanced)?.span.start;
        tokens.truncate(kept);
        self.errors.0.retain(|error| error.span.start < first);
        Some(first as usize)
    }

    fn unclosed_hole(&self, hole: usize, quote: char) -> (usize, Diagnostic) {
        let line = code_line(&self.text[hole + 1..]);
        let closing = delimiters(line, quote).find(|&at| follows_string(&line[at + 1..]));
        let closing = closing.or_else(|| delimiters(line, quote).last());
        let error =
            Diagnostic::error("unclosed-hole", span(hole, hole + 1), "this `{` opens a hole that is not closed")
                .help("end the hole with `}` and close any string inside it, or write `{{` for a brace in text");
        (hole + 1 + closing.map_or(length_before_brackets(line), |at| at + 1), error)
    }

    fn unclosed_string(&self, start: usize, sound_to: usize, quote: char) -> (usize, Diagnostic) {
        let line = first_line(&self.text[sound_to..]);
        let line_end = sound_to + line.len();
        let below = within_reach(&self.text[line_end..]);
        if let Some(at) = delimiters(below, quote).next()
            && !code_line(line).trim_end().ends_with('{')
            && (follows_string(&below[at + 1..]) || below[at + 1..].starts_with(" }"))
            && delimiters(code_line(&below[at..]), quote).count() % 2 == 1
            && !below[..at].trim_end().ends_with(['(', '='])
        {
            let error = Diagnostic::error("unclosed-string", span(start, line_end), "a string must stay on one line")
                .help("close it on each line and join the parts with `+`; write `\\n` for a line break");
            return (line_end + at + 1, error);
        }
        let line = line.split_once(" //").map_or(line, |(code, _)| code);
        let end = sound_to + length_before_brackets(line);
        let help = if self.text[..end].ends_with(is_curly_quote) {
            format!("end it with a straight quote, `{quote}`, and not a curly one")
        } else {
            format!("end it with `{quote}` on the same line; inside a string, that mark is written `\\{quote}`")
        };
        (end, Diagnostic::error("unclosed-string", span(start, end), "this string is not closed").help(help))
    }

    /// Reads a string that opens with a mark that is no quote here.
    pub(super) fn false_string(&mut self, mark: char, start: usize) {
        let message = match mark {
            '`' => "a backtick does not start a string",
            _ => "a curly quote does not start a string",
        };
        let help = "write straight quotes around a string, as in `'text'` or `\"text\"`";
        let error = Diagnostic::error("curly-quote", span(start, self.at), message).help(help);
        let line = code_line(self.rest());
        let ends = || {
            let quotes = line.match_indices(|c| is_curly_quote(c) || matches!(c, '`' | '\'' | '"'));
            quotes.map(|(at, quote)| at + quote.len())
        };
        let end = ends().find(|&end| follows_string(&line[end..])).or_else(|| ends().next_back());
        self.at += end.unwrap_or(length_before_brackets(line));
        let inside = end.and_then(|end| Some(&line[..line[..end].char_indices().next_back()?.0]));
        self.errors.push(
            match inside.zip(['\'', '"'].into_iter().find(|&quote| !inside.unwrap_or("").contains(quote))) {
                Some((inside, quote)) => error.fix(span(start, self.at), format!("{quote}{inside}{quote}")),
                None => error,
            },
        );
        self.push(Kind::Bad, start);
    }
}
