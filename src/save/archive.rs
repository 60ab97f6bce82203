//! The texts of a world's earlier stories. They follow its present one in the source, so that a span can point into any.

use super::SaveError;
use super::files::Written;
use super::format::{Contents, ensure};
use crate::diagnostic::Span;
use crate::maps::Map;
use crate::source::Source;

/// Where the files of one epoch's story are now.
#[derive(Clone)]
pub(crate) struct Places {
    story: Written,
    /// For each file, its offset in that story's source and in the present one.
    starts: Vec<(usize, usize)>,
}

impl Places {
    /// Adds to the source of a story each file that an epoch had and it lacks.
    pub(super) fn of_epochs(contents: &Contents, now: &Written, source: &mut Source) -> Vec<Places> {
        let starts: Vec<_> = source.files().map(|(_, span)| span.start as usize).collect();
        let mut known: Map<&str, usize> = now.files.iter().map(|file| &*file.text).zip(starts.clone()).collect();
        let places = contents.epochs.iter().rev().map(|epoch| {
            let (mut end, is_like) = (0, epoch.story.is_like(now));
            let starts = epoch.story.files.iter().enumerate().map(|(at, file)| {
                let add = || source.append_text(format!("{} (until {})", file.name, epoch.year), &file.text);
                let start = if is_like { starts[at] } else { *known.entry(&file.text).or_insert_with(add) };
                end += file.text.len() + 1;
                (end - file.text.len() - 1, start)
            });
            Places { starts: starts.collect(), story: epoch.story.clone() }
        });
        let mut places: Vec<_> = places.collect();
        places.reverse();
        places
    }

    /// A place in that epoch's story, as one in the present source.
    pub(crate) fn find(&self, span: Span) -> Result<Span, SaveError> {
        let file = self.starts.partition_point(|&(start, _)| start <= span.start as usize) - 1;
        let (then, now) = self.starts[file];
        let within = span.start as usize - then..(span.end as usize).wrapping_sub(then);
        ensure(self.story.files[file].text.get(within.clone()).is_some(), "a place lies outside its story")?;
        Ok(Span { start: (now + within.start) as u32, end: (now + within.end) as u32 })
    }
}
