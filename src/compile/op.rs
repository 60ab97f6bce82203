//! The instructions of the evaluator.

use crate::plan::PlanId;
use crate::program::value::Range;
use crate::program::{Binary, PropId, RuleId, Stance, TypeId, Unary, Wording};
use crate::words::{Fix, Modifier, PoolId};
use crate::world::table::Column;

/// A register, counted from the start of its frame. A local has the register of its own number.
pub(crate) type Reg = u32;
/// The most registers in a frame.
pub(crate) const REGISTERS: usize = 1 << u16::BITS;
/// The place of an instruction. While compiling, a label that stands for one.
pub(crate) type Pc = u32;

/// What happens and what is written draw separately.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stream {
    Fate,
    Prose,
}

/// What the triggers need to know of a write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Watch {
    #[default]
    Nothing,
    /// That the entity changed, which fixes its place in the changeset.
    Order,
    /// The old value too. Of a set, that is its size.
    Value,
    /// The old members of a set.
    Members,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub prop: PropId,
    pub column: Column,
    pub watch: Watch,
}

/// A plan, and the first of the registers that hold its inputs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ask {
    pub plan: PlanId,
    pub inputs: Reg,
}

/// The registers of a list of rows, counted from the first: where it starts on the stack of rows, where reading has
/// come to, where it ends, and where the next row that is kept goes.
pub(crate) mod list {
    use super::Reg;
    pub(crate) const START: Reg = 0;
    pub(crate) const AT: Reg = 1;
    pub(crate) const END: Reg = 2;
    pub(crate) const KEPT: Reg = 3;
    pub(crate) const REGISTERS: u32 = 4;
}

/// What a hole of a table gives.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Supply {
    Text,
    Guard,
    Count,
    /// No value: they are in registers for the call that follows.
    Arguments,
}

/// `to` is written, `then` is jumped to, and `stop` is where a write through `null` goes.
#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub(crate) enum Op {
    Const { to: Reg, value: u64 },
    Move { to: Reg, from: Reg },
    Get { to: Reg, entity: Reg, column: Column },
    GetFar { to: Reg, entity: Reg, hop: Column, column: Column },
    /// A number, times a constant.
    GetScaled { to: Reg, entity: Reg, column: Column, by: i64 },
    /// From a singleton.
    GetOnly { to: Reg, column: Column },

    Add { to: Reg, a: Reg, b: Reg },
    Sub { to: Reg, a: Reg, b: Reg },
    Mul { to: Reg, a: Reg, b: Reg },
    Rem { to: Reg, a: Reg, b: Reg },
    AddConst { to: Reg, a: Reg, b: i64 },
    MulConst { to: Reg, a: Reg, b: i64 },
    AddBoth { to: Reg, a: Reg, b: Reg, c: i64 },
    /// These three serve floats too, which order as numbers do.
    Min { to: Reg, a: Reg, b: Reg },
    Max { to: Reg, a: Reg, b: Reg },
    Clamp { to: Reg, a: Reg, high: i64 },
    Float { op: Binary, to: Reg, a: Reg, b: Reg },
    Unary { op: Unary, to: Reg, a: Reg },
    ToFloat { to: Reg, a: Reg },
    /// Unless it is `exact`, a float next to a whole number gives that.
    Truncate { to: Reg, a: Reg, exact: bool },
    /// These two give -1, 0 or 1.
    CompareMixed { to: Reg, number: Reg, float: Reg },
    CompareText { to: Reg, a: Reg, b: Reg },

    Jump { then: Pc },
    JumpIn { a: Reg, range: Range, then: Pc },
    JumpFieldIn { entity: Reg, column: Column, range: Range, then: Pc },
    JumpLess { a: Reg, b: Reg, when: bool, then: Pc },
    JumpEqual { a: Reg, b: Reg, when: bool, then: Pc },
    /// Holds if 53 random bits are below `odds`.
    JumpChance { stream: Stream, odds: u64, when: bool, then: Pc },
    /// Counts a register down, and jumps unless it has run out.
    Again { count: Reg, then: Pc },
    /// Spends a step, so that long stretches of code are paid for.
    Spend,

    /// Tells a watcher of one of [`Code::notes`](super::code::Code::notes).
    Note { note: u32, a: Reg, b: Reg },

    /// The callee's frame starts at `args`, where its value is left.
    Call { entry: Pc, args: Reg, stop: Pc },
    Return { value: Reg },
    /// Passes a stop on to the caller.
    Unwind,
    Fire { rule: RuleId, entry: Pc, secret: bool, args: Reg, secret_args: u32 },
    /// The entity, the year and the captures are in a row of registers.
    Schedule { block: u32, in_days: bool, args: Reg },
    /// A trigger's predicate holds, or does not.
    Accept,
    Reject,
    End { stopped: bool },
    /// The stop that follows comes after an `else`.
    Excuse,
    /// Goes back to the host.
    Leave,
    Fail { shown: Option<Reg> },
    /// A fault before the matching `EndTry` goes to `then`.
    Try { id: u32, then: Pc },
    /// With `free`, the steps since the `Try` are given back.
    EndTry { free: bool },

    Create { to: Reg, ty: TypeId, stance: Stance },
    Set { field: Field, entity: Reg, value: Reg, stop: Pc },
    SetConst { field: Field, entity: Reg, value: u64, stop: Pc },
    Increase { field: Field, entity: Reg, by: Reg, stop: Pc },
    IncreaseConst { field: Field, entity: Reg, by: i64, stop: Pc },
    IncreasePercentage { field: Field, entity: Reg, by: f64, stop: Pc },
    SetYear { field: Field, entity: Reg, value: Reg, stop: Pc },
    /// Notes whether a parent is younger than its child.
    NoteParent { ty: TypeId, entity: Reg, parent: Reg },
    Put { field: Field, entity: Reg, member: Reg, add: bool, nullable: bool, stop: Pc },
    Contains { to: Reg, prop: PropId, entity: Reg, member: Reg },
    Size { to: Reg, prop: PropId, entity: Reg },
    ContainsOld { to: Reg, set: Reg, member: Reg },
    SizeOld { to: Reg, set: Reg },
    Related { to: Reg, ty: TypeId, a: Reg, b: Reg, steps: Reg },
    Distance { to: Reg, a: Reg, b: Reg, spots: u32 },
    /// Starts a journey between two registers in a row, and leaves its number in the first.
    SetOut { route: u32, ends: Reg },
    /// Jumps with the ends of a step whose `cost` it needs, or else leaves the answer in place of the number.
    GoOn { route: u32, ends: Reg, step: [Reg; 2], cost: Reg, then: Pc },
    MakeLand,
    /// The values of the key are in a row of registers.
    Keyed { to: Reg, ty: TypeId, key: Reg },
    /// A fault, unless the entity is `null`.
    Taken { ty: TypeId, entity: Reg },
    Named { to: Reg, ty: TypeId, name: u64 },
    /// Notes whether an entity is the first with a name that the story looks for.
    NoteName { ty: TypeId, entity: Reg, name: Reg },
    Import,
    Mark { ty: TypeId, entity: Reg },
    SinceLast { to: Reg, ty: TypeId, entity: Reg },

    Random { stream: Stream, to: Reg, low: Reg, high: Reg },
    RandomFixed { stream: Stream, to: Reg, low: i64, span: u64 },
    AddRandom { stream: Stream, to: Reg, a: Reg, low: i64, span: u64 },
    /// A float from 0 up to but without 1.
    Fraction { stream: Stream, to: Reg },

    /// Lists the rows that pass a plan's filter.
    Gather { ask: Ask, list: Reg, oldest_first: bool },
    /// Lists at least so many of the best of them, and leaves how many to ask for next, or 0 if it listed all.
    GatherBest { ask: Ask, list: Reg, count: Reg, column: Column, aim: crate::plan::Aim },
    Next { list: Reg, to: Reg, then: Pc },
    Keep { list: Reg, row: Reg },
    /// Keeps a row whose value is the highest so far, which `best` holds.
    KeepBest { list: Reg, row: Reg, value: Reg, best: Reg },
    /// Keeps a row with a value, for `Order` or `ChooseWeighted`.
    KeepValue { list: Reg, row: Reg, value: Reg },
    /// Makes the kept rows the list.
    Rewind { list: Reg },
    /// Cuts a list to a length, after ordering it `by` its values.
    Order { list: Reg, limit: Reg, by: bool },
    Release { list: Reg },
    /// Gives the first radius within which to look for the nearest match. The next two registers go with it.
    Circle { radius: Reg, site: u32, ty: TypeId },
    /// Jumps with a wider one if the list is empty and there is more to look at.
    Widen { radius: Reg, site: u32, list: Reg, then: Pc },
    /// Picks from a list, and releases it.
    Choose { stream: Stream, ty: TypeId, list: Reg, to: Reg },
    ChooseWeighted { stream: Stream, list: Reg, to: Reg, float: bool },
    PickWeighted { stream: Stream, ask: Ask, to: Reg, column: Column, float: bool },
    /// With `open`, the row may be refused by `PickNext`, and `PickEnd` follows.
    Pick { stream: Stream, ask: Ask, to: Reg, open: bool },
    PickNext { ask: Ask, to: Reg },
    PickEnd { ask: Ask },
    /// Counts the outcome of a pick, and jumps on it.
    Picked { site: u32, row: Reg, when: bool, then: Pc },
    /// Jumps unless this is a failure worth looking into.
    Examine { site: u32, row: Reg, then: Pc },
    Reached { site: u32, clause: u32 },
    Count { ask: Ask, to: Reg },
    /// Gives the count too, in the register after `to`.
    Sum { ask: Ask, to: Reg, column: Column, float: bool },
    /// Gives a row with the highest or lowest value.
    Extreme { ask: Ask, to: Reg, column: Column, highest: bool },
    /// Jumps if the answer of last time still holds.
    Recall { memo: u32, to: Reg, then: Pc },
    Remember { memo: u32, value: Reg },

    Join { to: Reg, fillings: u32, stored: bool },
    /// With no `prop`, the filling's register holds an old set. `between` is a row of two texts.
    JoinSet { to: Reg, fillings: u32, prop: Option<PropId>, between: Option<Reg> },
    Wording { op: Wording, to: Reg, args: Reg },
    /// These two change the text that a `Join` has just made.
    Modify { text: Reg, modifier: Modifier, count: Option<Reg> },
    Link { text: Reg, ty: TypeId, entity: Reg },
    Store { to: Reg, text: Reg },
    /// The stored string that equals a text, or a value that no string has.
    Find { to: Reg, text: Reg },
    /// A name, or the entity's default name for `null`.
    NameOr { to: Reg, name: Reg, ty: TypeId, entity: Reg },
    Record { template: u32 },
    Debug { text: Reg },
    /// Tells whether the host answers for a function in [`Code::hosted`](super::code::Code::hosted).
    Ask { to: Reg, function: u32, args: Reg },
    Answer { to: Reg },

    /// From a table of literals, whose values start at `values` in [`Code::values`](super::Code::values).
    DrawPlain { to: Reg, pool: PoolId, counter: u32, values: u32 },
    DrawBegin { pool: PoolId, counter: u32, fix: Fix },
    /// Goes on when the draw is done, or else jumps to the code of one of the context's holes.
    DrawResume { context: u32 },
    /// What a hole draws comes from a key of its own, from here to `Supply`.
    EnterHole,
    Supply { what: Supply, value: Reg, entered: bool, then: Pc },
    DrawForm { to: Reg, pool: PoolId },
    DrawEnd { to: Reg, values: Option<u32> },
    /// Tells the generator one value of the context that `Supply` is about to give.
    DrawArgument { value: Reg, is_text: bool },
    DrawLoan { to: Reg, loan: Option<u32> },
    /// For a table with no context. Any other is looked through as it would be drawn, between the next two.
    Exhausted { to: Reg, pool: PoolId },
    LookBegin { pool: PoolId },
    LookEnd { to: Reg },
}

impl Op {
    pub(super) fn for_targets(&mut self, mut visit: impl FnMut(&mut Pc)) {
        use Op::*;
        match self {
            Call { entry, stop, .. } => [entry, stop].into_iter().for_each(visit),
            Fire { entry, .. } => visit(entry),
            Jump { then }
            | JumpIn { then, .. }
            | JumpFieldIn { then, .. }
            | JumpLess { then, .. }
            | JumpEqual { then, .. }
            | JumpChance { then, .. }
            | Again { then, .. }
            | Try { then, .. }
            | GoOn { then, .. }
            | Widen { then, .. }
            | Next { then, .. }
            | Picked { then, .. }
            | Examine { then, .. }
            | Recall { then, .. }
            | Supply { then, .. } => visit(then),
            Set { stop, .. }
            | SetConst { stop, .. }
            | Increase { stop, .. }
            | IncreaseConst { stop, .. }
            | IncreasePercentage { stop, .. }
            | SetYear { stop, .. }
            | Put { stop, .. } => visit(stop),
            _ => {}
        }
    }
}

const _: () = assert!(size_of::<Op>() == 32);
