//! The built-in functions on text. They count in characters, take `null` as no text, and keep links on their words.

use super::Machine;
use super::fault::Trap;
use super::meter::BYTES_IN_A_STEP;
use super::temps::{Temps, is_temp};
use super::texts::{check_length, length};
use crate::compile::Loaded;
use crate::program::value::from_float;
use crate::program::{Schema, Type, Wording};
use crate::words::{Mark, Text};
use crate::world::Store;
use crate::world::texts::TextId;

pub(super) fn marked<'a>(store: &'a Store, temps: &'a Temps<Text>, text: u64) -> (&'a str, &'a [Mark]) {
    match text {
        0 => ("", &[]),
        _ if is_temp(text) => (temps.get(text).as_str(), temps.get(text).marks()),
        _ => (store.texts.get(text as TextId), &[]),
    }
}

/// The byte at which a character starts. One below 0 counts from the end.
fn offset(text: &str, place: i64) -> usize {
    let mut starts = text.char_indices().map(|(at, _)| at);
    let count = |place: i64| usize::try_from(place).unwrap_or(usize::MAX);
    if place < 0 { starts.nth_back(count(!place)).unwrap_or(0) } else { starts.nth(count(place)).unwrap_or(text.len()) }
}

fn read(schema: &Schema, text: &str, ty: Type) -> Option<u64> {
    match ty {
        Type::Bool => text.parse::<bool>().ok().map(u64::from),
        Type::Number => text.parse::<i64>().ok().map(|number| number as u64),
        Type::Enum(id) => {
            let name = text.rsplit('.').next()?.replace('_', " ");
            schema.enums[id.index()]
                .values
                .iter()
                .position(|value| value.replace('_', " ") == name)
                .map(|at| at as u64 + 1)
        }
        _ => text.trim_end_matches('%').parse::<f64>().ok().filter(|float| float.is_finite()).map(from_float),
    }
}

impl Machine {
    #[inline(never)]
    pub(super) fn wording(&mut self, story: &Loaded, op: Wording, arguments: &[u64]) -> Result<u64, Trap> {
        let argument = |position: usize| marked(&self.store, &self.texts, arguments[position]);
        let ((text, marks), page) = (argument(0), &mut self.page);
        self.meter.spend(text.len() / BYTES_IN_A_STEP);
        page.clear();
        match op {
            Wording::StartsWith => return Ok(text.starts_with(argument(1).0).into()),
            Wording::EndsWith => return Ok(text.ends_with(argument(1).0).into()),
            Wording::Length => return Ok(text.chars().count() as u64),
            Wording::Slice => {
                let from = offset(text, arguments[1] as i64);
                let to = offset(text, arguments[2] as i64).max(from);
                page.push_str(&text[from..to]);
                page.push_marks(marks, |at| at.clamp(from, to) - from);
            }
            Wording::Replace => {
                let (old, new, mut done) = (argument(1).0, argument(2), 0);
                // Where each match starts, and where its replacement ends.
                let mut moves = Vec::new();
                for (start, _) in text.match_indices(old).take_while(|_| !old.is_empty()) {
                    page.push_str(&text[done..start]);
                    page.push_marked(new);
                    check_length(story, length(page))?;
                    done = start + old.len();
                    moves.extend((!marks.is_empty()).then_some((start, page.len())));
                }
                page.push_str(&text[done..]);
                page.push_marks(marks, |at| match moves[..moves.partition_point(|it| it.0 < at)].last() {
                    Some(&(start, end)) => end + at.saturating_sub(start + old.len()),
                    None => at,
                });
                check_length(story, length(page))?;
                self.meter.spend(text.len() / (BYTES_IN_A_STEP / 8));
            }
            Wording::Read(ty) => return read(&story.program.schema, text.trim(), ty).ok_or(Trap::Unreadable(ty)),
            Wording::Join => unreachable!("it has an instruction of its own"),
        }
        Ok(self.keep_page())
    }
}
