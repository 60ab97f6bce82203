//! Between an editor's files and lines, and the places of a story.

use std::path::Path;

use moirai::trace::{Breakpoint, statement_at};
use moirai::{Span, Story};
use serde_json::{Value, json};

use crate::cli::files::is_same;

/// A breakpoint as the editor gave it.
struct Asked {
    id: u64,
    /// The `source` of its request.
    source: Value,
    line: usize,
    condition: Option<String>,
    placed: Result<Span, &'static str>,
}

pub(super) struct Sources {
    /// What the editor calls the first line, and the first column.
    pub first: [usize; 2],
    pub story: Option<Story>,
    asked: Vec<Asked>,
    given: u64,
    /// Those that have a place.
    pub breakpoints: Vec<Breakpoint>,
}

impl Sources {
    pub(super) fn new() -> Sources {
        Sources { first: [1, 1], story: None, asked: vec![], given: 0, breakpoints: vec![] }
    }

    /// The file that a request's `source` names.
    fn file(story: &Story, source: &Value) -> Option<Span> {
        let by_number = source["sourceReference"].as_u64().and_then(|number| number.checked_sub(1));
        let path = source["path"].as_str().map(Path::new).filter(|_| story.saved().is_none());
        let is_it =
            |at: usize, name: &str| by_number == Some(at as u64) || path.is_some_and(|it| is_same(name.as_ref(), it));
        story.source().files().enumerate().find(|(at, (name, _))| is_it(*at, name)).map(|(_, (_, span))| span)
    }

    pub(super) fn text(&self, source: &Value) -> Option<&str> {
        let story = self.story.as_ref()?;
        Sources::file(story, source).map(|file| &story.source().text()[file.start as usize..file.end as usize])
    }

    fn place(&self, source: &Value, line: usize) -> Result<Span, &'static str> {
        let story = self.story.as_ref().ok_or("The story is not loaded yet")?;
        let (file, text) =
            Sources::file(story, source).zip(self.text(source)).ok_or("This file is no part of the story")?;
        let (starts, line) = (moirai::internal::line_starts(text), line.saturating_sub(self.first[0]));
        let start = *starts.get(line).ok_or("The file has no such line")?;
        let end = starts.get(line + 1).map_or(text.len(), |next| next - 1);
        let line = Span { start: file.start + start as u32, end: file.start + end as u32 };
        statement_at(story, line).ok_or("No statement comes after this line")
    }

    /// The `source`, `line` and `column` of a place. A save's files are in the save, so the editor must ask for them.
    pub(super) fn locate(&self, span: Span) -> Value {
        let Some((story, source)) = self.story.as_ref().map(|story| (story, story.source())) else { return json!({}) };
        let (path, (line, column)) = (source.file_name(span.start), source.line_column(span.start));
        let mut file = json!({ "name": Path::new(path).file_name().map(|name| name.to_string_lossy()) });
        match story.saved() {
            Some(_) => file["sourceReference"] = source.files().filter(|it| it.1.start <= span.start).count().into(),
            None => file["path"] = path.into(),
        }
        let before = source.text()[..span.start as usize].chars().rev().take(column - 1);
        let column = before.map(char::len_utf16).sum::<usize>() + self.first[1];
        json!({ "source": file, "line": line - 1 + self.first[0], "column": column })
    }

    fn describe(&self, asked: &Asked) -> Value {
        let mut told = asked.placed.map_or_else(|why| json!({ "message": why }), |span| self.locate(span));
        (told["id"], told["verified"]) = (asked.id.into(), asked.placed.is_ok().into());
        told
    }

    /// Answers `setBreakpoints`, which replaces those of one file.
    pub(super) fn set(&mut self, arguments: &Value) -> Vec<Value> {
        let source = &arguments["source"];
        self.asked.retain(|it| ["path", "sourceReference"].iter().any(|key| it.source[key] != source[key]));
        let known = self.asked.len();
        for breakpoint in arguments["breakpoints"].as_array().into_iter().flatten() {
            let line = breakpoint["line"].as_u64().unwrap_or(0) as usize;
            let condition = breakpoint["condition"].as_str().filter(|it| !it.trim().is_empty()).map(Into::into);
            self.given += 1;
            self.asked.push(Asked {
                id: self.given,
                source: source.clone(),
                line,
                condition,
                placed: self.place(source, line),
            });
        }
        self.gather();
        self.asked[known..].iter().map(|it| self.describe(it)).collect()
    }

    /// Places the breakpoints that came before the story, and tells of each.
    pub(super) fn load(&mut self, story: &Story) -> Vec<Value> {
        self.story = Some(story.clone());
        for at in 0..self.asked.len() {
            self.asked[at].placed = self.place(&self.asked[at].source, self.asked[at].line);
        }
        self.gather();
        self.asked.iter().map(|it| self.describe(it)).collect()
    }

    fn gather(&mut self) {
        let placed = |it: &Asked| Some(Breakpoint { span: it.placed.ok()?, condition: it.condition.clone() });
        self.breakpoints = self.asked.iter().filter_map(placed).collect();
    }

    pub(super) fn ids_at(&self, span: Span) -> Vec<u64> {
        self.asked.iter().filter(|it| it.placed == Ok(span)).map(|it| it.id).collect()
    }
}
