//! A short way for tests to write definitions.

use super::generator::define;
use super::template::ContextNames;
use super::{Grammar, HoleId, PoolDef, PoolSpec};

/// A pool of templates. `{$3}` is hole 3, an entry may start with a weight (`9=>`), and end with a guard (` if 3`).
pub(super) fn pool(name: &str, entries: impl IntoIterator<Item = impl AsRef<str>>) -> PoolDef {
    let mut holes: ContextNames = (0..10).map(|hole| hole.to_string()).collect();
    let entries = entries.into_iter().map(|entry| {
        let (weight, entry) = entry.as_ref().split_once("=>").unwrap_or(("1", entry.as_ref()));
        let (text, guard) = entry.split_once(" if ").map_or((entry, None), |(text, guard)| (text, Some(guard)));
        let mut entry = define(&PoolSpec::new(name, [text]), &mut holes).unwrap().entries.remove(0);
        entry.weight = weight.parse().unwrap();
        entry.guard = guard.map(|guard| HoleId(guard.parse().unwrap()));
        entry
    });
    PoolDef { name: name.into(), entries: entries.collect(), ..PoolDef::default() }
}

impl PoolDef {
    pub(super) fn avoiding(self, texts: &[&str]) -> PoolDef {
        PoolDef { avoid: texts.iter().map(|&text| text.into()).collect(), ..self }
    }

    pub(super) fn dealt(self) -> PoolDef {
        PoolDef { deck: true, ..self }
    }

    pub(super) fn recursing(self, depth: u32) -> PoolDef {
        PoolDef { recursive: Some(depth), ..self }
    }

    pub(super) fn with_distinct(self, components: &[&str]) -> PoolDef {
        PoolDef { distinct: Some(components.iter().map(|&name| name.into()).collect()), ..self }
    }
}

pub(super) fn grammar(pools: &[PoolDef]) -> Grammar {
    let (grammar, errors) = Grammar::build(pools);
    assert_eq!(errors, []);
    grammar
}

/// Runs a test on a stack too small for a pass that recurses.
pub(super) fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(128 << 10).spawn(test).unwrap().join().unwrap();
}

/// Pools `P0` to `P{depth - 1}`, each made by `link` from its name and the slot for the next.
pub(super) fn chain(depth: usize, link: impl Fn(&str, &str) -> PoolDef) -> Vec<PoolDef> {
    (0..depth).map(|level| link(&format!("P{level}"), &format!("{{P{}}}", level + 1))).collect()
}
