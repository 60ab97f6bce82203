//! Taking a whole cascade back. Until it stands, the host hears nothing of it and the agenda gets none of its blocks.

use super::changes::Changes;
use super::{Halt, Host, Machine, held};
use crate::compile::Loaded;
use crate::handles::Record;
use crate::program::{RuleId, TypeId};
use std::ops::Range;

/// What a host has yet to hear.
enum Unheard {
    Record { template: u32, rule: RuleId, secret: bool, id: u64, values: Range<usize>, given: Range<usize> },
    Debug(String),
}

#[derive(Default)]
pub(super) struct Undo {
    /// Whether a cascade that faults is undone and reported, and the world goes on.
    pub survives_faults: bool,
    unheard: Vec<Unheard>,
    /// The years of the blocks that have been scheduled.
    blocks: Vec<(i64, Range<usize>)>,
    /// What those two have ranges of.
    words: Vec<u64>,
    /// The singletons that have been through their `create`.
    pub singletons: Vec<TypeId>,
    /// These two are as they were at the checkpoint.
    records: u64,
    names: usize,
}

impl Undo {
    #[inline]
    fn keep(&mut self, words: &[u64]) -> Range<usize> {
        self.words.extend_from_slice(words);
        self.words.len() - words.len()..self.words.len()
    }

    #[inline(never)]
    pub(super) fn hold_record(&mut self, template: u32, &Record { rule, secret, id, values, given, .. }: &Record) {
        let (values, given) = (self.keep(values), self.keep(given));
        self.unheard.push(Unheard::Record { template, rule, secret, id, values, given });
    }

    #[inline(never)]
    pub(super) fn hold_block(&mut self, year: i64, words: &[u64]) {
        let words = self.keep(words);
        self.blocks.push((year, words));
    }

    pub(super) fn bytes(&self) -> usize {
        let texts = self.unheard.iter().map(|it| if let Unheard::Debug(text) = it { text.len() } else { 0 });
        held(&self.unheard) + held(&self.blocks) + held(&self.words) + texts.sum::<usize>()
    }
}

impl Machine {
    /// The cascade that follows must end in [`Machine::let_stand`] or [`Machine::undo`].
    #[inline]
    pub(super) fn begin_undoable(&mut self) {
        self.store.checkpoint();
        self.drawer.checkpoint();
        self.marks.checkpoint();
        self.undo.singletons.clear();
        self.undo.words.clear();
        (self.undo.records, self.undo.names) = (self.records, self.named.given());
    }

    #[inline]
    pub(super) fn let_stand(&mut self, story: &Loaded, host: &mut dyn Host) -> Result<(), Halt> {
        self.store.commit();
        self.drawer.commit();
        if self.undo.blocks.is_empty() && self.undo.unheard.is_empty() { Ok(()) } else { self.release(story, host) }
    }

    fn release(&mut self, story: &Loaded, host: &mut dyn Host) -> Result<(), Halt> {
        let Undo { unheard, blocks, words, .. } = &mut self.undo;
        blocks.drain(..).for_each(|(year, block)| self.agenda.push(year, &words[block]));
        for next in unheard.drain(..) {
            match next {
                Unheard::Debug(text) => host.debug(&text),
                Unheard::Record { template, rule, secret, id, values, given } => {
                    let given = &words[given];
                    let (template, values) = (&story.code.templates[template as usize], &words[values]);
                    let (texts, year, amends) = (&self.store.texts, self.store.year, Default::default());
                    if host
                        .record(&Record { story, texts, template, values, given, id, year, rule, secret, amends })
                        .is_break()
                    {
                        return Err(Halt::Cancelled);
                    }
                }
            }
        }
        Ok(())
    }

    /// The host still hears what `debug` said, which is no part of the world, and may tell an author what went wrong.
    #[cold]
    pub(super) fn undo(&mut self, story: &Loaded, host: &mut dyn Host) {
        self.forget_newcomers(story);
        self.store.roll_back(&story.blueprint.layout);
        self.drawer.roll_back();
        self.drawer.commit();
        self.marks.roll_back();
        self.named.take_back(self.undo.names);
        self.undo.singletons.drain(..).for_each(|ty| self.created[ty.index()] = false);
        self.records = self.undo.records;
        self.undo.blocks.clear();
        for next in self.undo.unheard.drain(..) {
            if let Unheard::Debug(text) = next {
                host.debug(&text);
            }
        }
        self.tell_undone(story, host);
    }

    /// Lets go of the entities that the store is about to take back.
    pub(super) fn forget_newcomers(&mut self, story: &Loaded) {
        if !self.store.newcomers().is_empty() {
            self.keys.forget_newcomers(story, &self.store);
            // Their versions count entities, and that count goes back.
            self.memos.forget();
            self.chunks.forget_memos();
            self.ways = Default::default();
        }
    }

    /// Drops all that a fault has left half done in the working space.
    #[cold]
    pub(super) fn abandon(&mut self) {
        self.abort_draws((0, 0));
        self.abandon_callers();
        self.frames.clear();
        self.finder.start_over();
        self.attempts.abandon();
        self.changes = Changes::default();
    }

    #[inline(never)]
    pub(super) fn debug(&mut self, host: &mut dyn Host, text: u64) {
        match self.store.has_checkpoint() {
            true => self.undo.unheard.push(Unheard::Debug(self.str(text).to_owned())),
            false => host.debug(self.str(text)),
        }
    }
}
