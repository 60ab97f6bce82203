//! A compiled story: its instructions, and the tables that they refer to.

use super::op::{Op, Pc, Reg, Watch};
use super::watched::Note;
use crate::diagnostic::Span;
use crate::maps::Set;
use crate::plan::inline::Inlined;
use crate::plan::{Plan, PlanId};
use crate::program::{PropId, Reads, RoutineId, RuleId, Type, TypeId};
use crate::words::HoleId;
use crate::world::filter::Test;
use crate::world::prose::{Piece, Template};
use crate::world::spot::Spot;
use crate::world::table::Column;

/// What runs as a firing: a rule by its id, or after all the rules a schedule block.
pub(crate) type UnitId = u32;

#[derive(Default)]
pub(crate) struct Code {
    pub ops: Vec<Op>,
    /// One for each instruction.
    pub places: Vec<Place>,
    pub scopes: Vec<Scope>,
    /// Each with the scope of the routine that it is in.
    pub inlined: Vec<(u32, Inlined)>,
    /// Only watched code has any. Each has how many statements and turns lie around it.
    pub notes: Vec<(Note, u32)>,
    /// The most registers in one frame.
    pub frame_size: usize,
    pub units: Vec<Unit>,
    /// What a rule in the ledger is: one of the story's, then the host's edits and forgotten years, then an earlier story's.
    pub heads: Vec<Head>,
    /// By type.
    pub watchers: Vec<Watchers>,
    /// By property.
    pub watches: Vec<Watch>,
    pub hosted: Vec<HostedCode>,
    pub fates: Vec<FateCode>,
    /// By unit, if there are fates: whether its cascade could change the verdict of one.
    pub tempts_fate: Vec<bool>,
    pub plans: Vec<Plan>,
    pub queries: Vec<PlannedQuery>,
    pub memos: Vec<Memo>,
    /// The two ends of each kind of distance.
    pub spots: Set<[Spot; 2]>,
    pub routes: Vec<Route>,
    pub tries: u32,
    pub fillings: Vec<Vec<Filling>>,
    /// The story's, and then those of earlier stories.
    pub templates: Vec<Template>,
    /// One for each of the story's own templates.
    pub records: Vec<RecordCode>,
    /// The entries of tables, as a world holds them.
    pub values: Vec<u64>,
    /// For each kind of draw or firing that is counted within its cause, the label of its forks. Rules come first.
    pub labels: Vec<u64>,
    /// For each context, where its holes start, sorted. The first is empty.
    pub contexts: Vec<Vec<(HoleId, Pc)>>,
    /// The queries of picks, and the holes that can print `unknown`.
    pub picks: Set<Span>,
    pub nullable_holes: Set<Span>,
}

/// Where an instruction comes from.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub span: Span,
    pub scope: u32,
}

/// The variables at some place, as a chain that ends with the routine.
#[derive(Clone, Copy)]
pub(crate) enum Scope {
    Routine(Option<RoutineId>),
    Variable { reg: Reg, ty: Type, outer: u32 },
}

/// What a history tells of a rule.
#[derive(Clone, Default)]
pub(crate) struct Head {
    pub name: String,
    pub doc: Option<String>,
    pub tags: Vec<String>,
    pub is_trigger: bool,
    pub parameters: Vec<(String, Type)>,
    /// The place of the name.
    pub span: Span,
    /// If it is of an earlier story: that story's epoch, and the schedule block that it stands for, if any.
    pub epoch: Option<usize>,
    pub block: Option<Span>,
}

pub(crate) struct Unit {
    pub routine: RoutineId,
    pub entry: Pc,
    /// Whether its firings are secret: by a tag, or because a secret decides on them.
    pub secret: bool,
    /// For a schedule block, how each variable that it captures is held.
    pub captures: Vec<Capture>,
}

#[derive(Clone, Copy)]
pub(crate) enum Capture {
    Word,
    Text,
    Members,
}

/// The triggers of one type, in written order.
#[derive(Default)]
pub(crate) struct Watchers {
    pub on_created: Vec<TriggerCode>,
    pub on_changed: Vec<TriggerCode>,
}

pub(crate) struct TriggerCode {
    pub rule: RuleId,
    /// The [`prop_bit`]s of `watched`, or all bits if any change counts.
    pub mask: u64,
    pub watched: Vec<PropId>,
    /// The bits of the properties whose changes it sees only once: all that it watches or reads as old.
    pub seen_once: u64,
    /// The part of the predicate that needs no evaluator.
    pub tests: Vec<Test>,
    pub olds: Vec<Old>,
    /// If any change counts, the secret properties. A change to those alone fires it in secret.
    pub secrets: Vec<PropId>,
}

#[inline(always)]
pub(crate) fn prop_bit(prop: PropId) -> u64 {
    1 << (prop.0 % 64)
}

#[derive(Clone, Copy)]
pub(crate) struct Old {
    pub prop: PropId,
    /// None for a set.
    pub column: Option<Column>,
    pub watch: Watch,
}

/// One place at which a `@host` function is asked for.
pub(crate) struct HostedCode {
    pub name: String,
    pub parameters: Vec<Type>,
    pub result: Type,
}

pub(crate) struct FateCode {
    /// That of a function, which gives the verdict.
    pub entry: Pc,
    /// If it has none, any cascade may change that.
    pub reads: Option<Reads>,
    /// The entities that it names, by type and stored name.
    pub named: Vec<(TypeId, u64)>,
}

pub(crate) struct PlannedQuery {
    pub span: Span,
    pub plan: PlanId,
    pub evaluated: Vec<Span>,
}

/// The last answer of a count or a fold, which holds until something that it reads changes.
pub(crate) struct Memo {
    pub reads: Reads,
    /// The registers of all that it takes from outside.
    pub keys: Vec<super::op::Reg>,
    /// Where its words start: a version, the answer, the version of its last dear answer, the steps that were left when
    /// it was last asked in vain, and the keys.
    pub at: usize,
}

impl Memo {
    pub(crate) fn end(&self) -> usize {
        self.at + 4 + self.keys.len()
    }
}

/// How one `travel` or `toward` goes.
pub(crate) struct Route {
    pub ty: TypeId,
    pub set: PropId,
    /// The function that gives the cost of a step.
    pub toll: Option<RoutineId>,
    pub toward: bool,
    /// What that reads, if a search may be kept until some of it changes.
    pub reads: Option<Reads>,
    /// Whether a search from the far end gives the same answer. Where a step may be free, a first step might differ.
    pub two_way: bool,
}

/// A piece of a string, with where its value is.
#[derive(Clone, Copy)]
pub(crate) struct Filling {
    pub piece: Piece,
    pub reg: Reg,
    /// For an entity, the column of its name.
    pub name: Column,
    /// In [`Code::nullable_holes`].
    pub site: Option<u32>,
}

pub(crate) struct RecordCode {
    /// The pieces that have values, after the weight if that is not fixed.
    pub fillings: Vec<Filling>,
    /// Whether any of them may be text that is not stored.
    pub has_text: bool,
}
