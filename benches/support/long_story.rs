//! A story of any length, made from a real one.

use moirai::ide::{Analysis, Kind};
use moirai::{LoadOptions, Source};

pub(crate) fn analyse(text: &str) -> Analysis {
    Analysis::new(Source::new("long.moi", text), &LoadOptions::default())
}

/// Enough copies of a story to fill that many lines, each with its own names for all that it defines.
pub(crate) fn long_story(text: &str, lines: usize) -> String {
    let is_global =
        |kind| !matches!(kind, Kind::Property | Kind::Method | Kind::Value | Kind::Variable | Kind::Binding);
    let analysis = analyse(text);
    let names = analysis.highlights(0).into_iter().filter(|it| it.kind.is_some_and(is_global));
    let ends: Vec<_> =
        names.filter(|it| !analysis.definitions(it.span.start).is_empty()).map(|it| it.span.end).collect();
    let copies = (0..lines.div_ceil(text.lines().count())).map(|copy| {
        let mut text = text.to_owned();
        ends.iter().rev().for_each(|&end| text.insert_str(end as usize, &copy.to_string()));
        text
    });
    copies.collect()
}
