//! Code, with the story that it was compiled against.

use std::ops::Deref;
use std::sync::Arc;

use super::Survey;
use super::code::Code;
use crate::diagnostic::Diagnostic;
use crate::limits::Limits;
use crate::load::Tree;
use crate::program::{Program, RuleId};
use crate::source::Source;
use crate::world::Blueprint;

/// What the evaluator runs: a story's own code, or that of one probe.
pub(crate) struct Loaded {
    pub common: Arc<Common>,
    pub limits: Limits,
    pub code: Code,
}

/// All of a story but its code.
pub(crate) struct Common {
    pub source: Source,
    pub warnings: Vec<Diagnostic>,
    pub tree: Tree,
    pub program: Program,
    pub blueprint: Blueprint,
    pub survey: Survey,
    /// By type, for entities to share.
    pub type_names: Vec<Arc<str>>,
}

impl Loaded {
    /// These two have a head, and no code.
    pub(crate) fn host_rule(&self) -> RuleId {
        RuleId(self.program.rules.len() as u32)
    }

    pub(crate) fn past_rule(&self) -> RuleId {
        RuleId(self.host_rule().0 + 1)
    }
}

impl Deref for Loaded {
    type Target = Common;

    #[inline(always)]
    fn deref(&self) -> &Common {
        &self.common
    }
}
