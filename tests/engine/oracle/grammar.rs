//! Random expressions and statements, which grow from `rules.txt`.

use moirai::words::Rng;

pub(super) struct Grammar {
    rules: Vec<(&'static str, Vec<&'static str>)>,
    rng: Rng,
}

impl Grammar {
    pub(super) fn new(seed: u64) -> Grammar {
        let mut rules: Vec<(_, Vec<_>)> = vec![];
        for line in include_str!("rules.txt").lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
            match line.strip_prefix("  | ") {
                Some(more) => rules.last_mut().unwrap().1.extend(more.split(" | ")),
                None => rules.extend(line.split_once(": ").map(|(name, all)| (name, all.split(" | ").collect()))),
            }
        }
        Grammar { rules, rng: Rng::new(seed) }
    }

    pub(super) fn one_of<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.rng.below(all.len() as u64) as usize]
    }

    /// None, if there is no such rule.
    pub(super) fn alternatives(&self, name: &str) -> Vec<&'static str> {
        self.rules.iter().find(|rule| rule.0 == name).map_or(vec![], |rule| rule.1.clone())
    }

    /// Expands each `<rule>`, writes `$v` for the candidate, and ends the lines.
    pub(super) fn expand(&mut self, template: &str) -> String {
        let mut pieces = template.split('<');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            match piece.split_once('>').map(|(name, rest)| (self.alternatives(name), rest)) {
                Some((alternatives, rest)) if !alternatives.is_empty() => {
                    let chosen = self.one_of(&alternatives);
                    text += &(self.expand(chosen) + rest);
                }
                _ => text += &format!("<{piece}"),
            }
        }
        text.replace('@', "$v").replace("; ", "\n    ")
    }
}
