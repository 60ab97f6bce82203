//! Fates, and the firings that could break them.

use super::code::{Code, FateCode};
use super::op::Stream;
use super::{Compiler, Job};
use crate::program::Program;

impl Compiler<'_> {
    pub(super) fn fates(&mut self) {
        let program = self.program;
        for fate in &program.fates {
            let entry = self.entry(Job::Function(fate.routine, Stream::Prose));
            let named = program.named_by(fate).into_iter();
            let named = named.map(|(ty, name)| (ty, self.planner.texts.intern(name).into())).collect();
            self.code.fates.push(FateCode { entry, reads: program.read_by(fate), named });
        }
    }
}

/// By unit: whether its cascade could change the verdict of a fate.
pub(super) fn tempters(program: &Program, code: &Code) -> Vec<bool> {
    if code.fates.is_empty() {
        return vec![];
    }
    let reads: Option<Vec<_>> = code.fates.iter().map(|fate| fate.reads.as_ref()).collect();
    let routines = reads.map(|reads| program.could_change(reads.into_iter()));
    code.units.iter().map(|unit| routines.as_ref().is_none_or(|all| all[unit.routine.index()])).collect()
}
