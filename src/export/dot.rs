//! A family tree for Graphviz, or for a story with no families, who refers to whom.

use std::io::{self, Write};

use super::Export;
use super::text::{self, one_line};
use super::view::Kind;
use crate::history::Entity;

const STYLE: &str = r##"  graph [rankdir=LR, nodesep=0.15, ranksep=0.4, labelloc=t, fontname="Helvetica", fontsize=20];
  node [shape=box, style="rounded,filled", fillcolor="#fdf6e3", color="#93866a", fontname="Helvetica", fontsize=11];
  edge [color="#93866a", arrowsize=0.6, fontname="Helvetica", fontsize=9];"##;

/// In bytes. Graphviz refuses a string of over 16 KiB.
const LONGEST_LINE: usize = 1000;

impl Export<'_> {
    /// Writes a graph in the DOT language.
    pub fn dot(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "digraph world {{\n  label=\"{}\";\n{STYLE}", escape(&self.options.title))?;
        if self.kinds().any(Kind::has_kin) { self.family_tree(out) } else { self.references(out) }?;
        writeln!(out, "}}")
    }

    fn node(&self, out: &mut dyn Write, entity: &Entity) -> io::Result<()> {
        let fill = if self.life(entity).alive == Some(false) { ", fillcolor=\"#e9e7e2\"" } else { "" };
        let pen = if self.options.focus.contains(entity) { ", penwidth=3" } else { "" };
        let key = self.key(entity);
        writeln!(out, "  \"{key}\" [label=\"{}\\n{}\"{fill}{pen}];", escape(&self.label(entity)), self.dates(entity))
    }

    fn family_tree(&self, out: &mut dyn Write) -> io::Result<()> {
        let families = self.families();
        families.people.iter().try_for_each(|person| self.node(out, person))?;
        for ((first, second), family) in &families.all {
            let id = family.id;
            let style = if second.is_some() && family.unions.is_empty() { ", style=dashed" } else { "" };
            writeln!(out, "  F{id} [shape=point, width=0.08, fillcolor=\"#93866a\"];")?;
            for adult in std::iter::once(first).chain(second) {
                writeln!(out, "  \"{}\" -> F{id} [arrowhead=none{style}];", self.key(adult))?;
            }
            family.children.iter().try_for_each(|child| writeln!(out, "  F{id} -> \"{}\";", self.key(child)))?;
        }
        Ok(())
    }

    fn references(&self, out: &mut dyn Write) -> io::Result<()> {
        let wanted = |entity: &Entity| self.options.focus.is_empty() || self.options.focus.contains(entity);
        let (mut nodes, mut edges) = (std::collections::BTreeSet::new(), vec![]);
        for kind in self.kinds().filter(|kind| kind.is_read()) {
            for entity in self.entities(kind) {
                for field in kind.rows() {
                    let targets = self.targets(&entity, field).filter(|it| !self.is_internal(it));
                    for target in targets.filter(|target| wanted(&entity) || wanted(target)) {
                        let (from, to) = (self.key(&entity), self.key(&target));
                        writeln!(edges, "  \"{from}\" -> \"{to}\" [label=\"{}\"];", escape(field.name()))?;
                        nodes.extend([entity.clone(), target]);
                    }
                }
                nodes.extend(wanted(&entity).then_some(entity));
            }
        }
        nodes.iter().try_for_each(|entity| self.node(out, entity))?;
        out.write_all(&edges)
    }
}

/// Within a label, Graphviz reads `\N` and its like, and HTML's entities.
fn escape(text: &str) -> String {
    one_line(&text::cut(text, LONGEST_LINE)).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
