//! The routines by which a host reads a world.

use super::emit::Exit;
use super::op::{Op, Pc, Stream, list};
use super::{Compiler, Job};
use crate::plan::Goal;
use crate::program::{ExprKind, Probe};

impl Compiler<'_> {
    /// Compiles the probes, after the story. They share no function, plan or index with its rules, so that running one
    /// does not even change the steps that those take.
    pub(super) fn probes(&mut self) {
        self.jobs.retain(|job, _| !matches!(job, Job::Function(..)));
        self.planner.for_host = true;
        let done = self.jobs.len();
        self.code.probes = self.program.asked.probes.iter().map(|probe| self.probe(probe)).collect();
        self.do_jobs(done);
    }

    /// A value ends in the first register, and matches in the machine's only list.
    fn probe(&mut self, probe: &Probe) -> Pc {
        let routine = &self.program.routines[probe.routine.index()];
        let mut locals = routine.locals.clone();
        let body = self.inlined(&routine.body, &mut locals, None);
        self.begin(None, &locals, 0, Exit::Function, Stream::Prose);
        let entry = self.here();
        if let ExprKind::Each(query, _) = &body.kind {
            let list = self.temps(list::REGISTERS);
            self.query(query, Goal::Rows, &|this, ready| this.matches(ready, list));
            self.bind(self.body.stop);
            self.emit(body.span, Op::Leave);
        } else {
            self.finish(&body, routine.result);
        }
        entry
    }
}
