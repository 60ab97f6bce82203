//! Typed expressions. Statements are expressions too, of type [`Type::Void`].
//!
//! Every conversion is explicit, operands are evaluated from left to right, and a condition is a `bool`.

use super::{ContextId, Hosted, Journey, Local, PropId, RoutineId, RuleId, Stance, Type, TypeId};
use crate::diagnostic::Span;
use crate::words::{Fix, Modifier, PoolId};

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ExprKind {
    /// The bits of a value. `null` is 0 of the type that its place wants, and `#T` is row 1.
    Const(u64),
    /// A string with no holes.
    Literal(Box<str>),
    /// A string with holes, or strings joined by `+`. Never `null`.
    Text(Vec<Part>),
    Local(Local),
    /// Declares a local and gives it a value.
    Let(Local, Box<Expr>),
    /// Writes a local that is already declared, or a parameter.
    Assign(Local, Box<Expr>),
    /// Reads a property that is no set. Through `null` it gives the unset value.
    Get(Box<Expr>, PropId),
    /// Writes a property of an entity, clamping a percentage. Through `null` it stops.
    Set(Box<Expr>, PropId, Box<Expr>),

    /// To this expression's type: a number, float or enum from any of those, a number from an entity (its `id`),
    /// a `bool` from any value (its truth).
    Convert(Box<Expr>),
    Not(Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// `??`, on strings, enums or entities.
    OrElse(Box<Expr>, Box<Expr>),
    /// Both sides have the same type, or both are numeric, and then they compare by exact value.
    Compare(Comparison, Box<Expr>, Box<Expr>),
    /// Both sides are numbers, or both are floats or percentages.
    Binary(Binary, Box<Expr>, Box<Expr>),
    Unary(Unary, Box<Expr>),

    /// Has the value of its last expression, unless its own type is `Void`.
    Block(Vec<Expr>),
    /// The first branch whose condition holds, else the last operand, else the unset value. Branches have this
    /// expression's type, unless that is `Void` or they never end. `match` and `chance` come to this.
    If(Vec<(Expr, Expr)>, Option<Box<Expr>>),
    /// `random_weighted`: a total, the arms with their weights, and `_`. The total and weights are floats.
    Weighted(Option<Box<Expr>>, Vec<(Expr, Expr)>, Option<Box<Expr>>),
    Repeat(Box<Expr>, Box<Expr>),
    Each(Box<Query>, Box<Expr>),
    /// Ends the turn of the nearest loop, or else the rule.
    Stop,
    Return(Option<Box<Expr>>),
    /// Runs a function. For a method the first argument is `$self`, and if that is `null` the body does not run.
    Call {
        routine: RoutineId,
        args: Vec<Expr>,
        method: bool,
    },
    /// Runs an event, as a firing of its own, by its routine or a twin of that.
    Fire(RuleId, Vec<Expr>, RoutineId),
    /// The block's routine takes the entity, then `captures`: the variables that it uses.
    Schedule {
        entity: Box<Expr>,
        year: Box<Expr>,
        /// Whether `year` is in truth the days to wait.
        in_days: bool,
        block: RoutineId,
        captures: Vec<Expr>,
    },
    /// Makes an entity, with its name if one is given, and declares the local. Initialisers follow as `Set`s.
    /// With a plain stance, the entity is as secret as the firing.
    Create(TypeId, Local, Option<Box<Expr>>, Stance),
    /// The weight is a float.
    Record {
        parts: Vec<Part>,
        weight: Box<Expr>,
        tags: Vec<String>,
    },

    /// Declares the query's variable as a match, and tells whether there was one.
    Pick(Box<Query>, Choosing),
    Count(Box<Query>),
    /// The value is a number, float or percentage, or for `min` and `max` an enum.
    Fold(Fold, Box<Query>, Box<Expr>),

    /// The entity with this key, or `null`.
    Keyed(TypeId, Vec<Expr>),
    /// A fault of the run unless the operand, the entity that has some key already, is `null`.
    Taken(Box<Expr>),
    /// The first entity to be given this name. It is a fault if there is none.
    Named(TypeId, Box<str>),
    /// Creates the rows of [`Program::data`](super::Program::data) that the world has not had yet.
    Import,

    /// A number from the first up to but without the second. `random(E)` converts one.
    Random(Box<Expr>, Box<Expr>),
    /// The operand is a float, in percent.
    Chance(Box<Expr>),
    /// A draw from a table: text, or one of its `values` if this expression's type is no string.
    Draw(Box<Draw>),
    Exhausted(Box<Draw>),
    /// In a hole of a table: a text that its entry has bound, or with `None` the one that a modifier is to rewrite.
    Loan(Option<u32>),
    Wording(Wording, Vec<Expr>),

    /// Adds a member to a set property of an entity. Through `null` it stops, as does `Remove`.
    Add(Box<Expr>, PropId, Box<Expr>),
    Remove(Box<Expr>, PropId, Box<Expr>),
    Contains(SetRef, Box<Expr>),
    Size(SetRef),
    Related(Box<Expr>, Box<Expr>, Box<Expr>),
    /// Between two entities whose types have an `x` and a `y`.
    Distance(Box<Expr>, Box<Expr>),
    Travel(Box<Journey>),
    /// Makes the cells of the story's `@map`.
    MakeLand,
    Mark(Box<Expr>),
    SinceLast(Box<Expr>),
    /// A fault of the run, for a failed assertion. The operand is text that shows the values, if there are any.
    Fail(Option<Box<Expr>>),
    /// Writes text to the host's log.
    Debug(Box<Expr>),
    /// Puts these arguments to the host, and tells whether it has answered.
    Ask(Box<Hosted>, Vec<Expr>),
    /// What it has just answered.
    Answer,
}

/// The same computation, wherever it was written.
impl PartialEq for Expr {
    fn eq(&self, other: &Expr) -> bool {
        self.ty == other.ty && self.kind == other.kind
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Comparison {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Add,
    Sub,
    Mul,
    /// On floats only.
    Div,
    Rem,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    Neg,
    Abs,
    /// On floats only.
    Sqrt,
    /// The rest take a float and give a number. These two take it as [`snapped`], but in the first edition.
    Floor,
    Ceiling,
    /// These two never do, since the planner makes them of comparisons, which are exact.
    ExactFloor,
    ExactCeiling,
    Round,
}

/// The furthest that a float can be from a whole number, and still count as it.
pub(crate) const MOST_SNAP: f64 = 1e-6;

/// The whole number that a float misses only by the rounding of arithmetic, or else the float: `100 * 1.15` is 115.
pub(crate) fn snapped(float: f64) -> f64 {
    let whole = float.round_ties_even();
    if (float - whole).abs() <= (1e-12 * float.abs().max(1.0)).min(MOST_SNAP) { whole } else { float }
}

/// A built-in function on text, which is its first operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wording {
    StartsWith,
    EndsWith,
    Length,
    Replace,
    /// Always with both of its numbers.
    Slice,
    /// The text is one [`Part::Set`]. Then come what stands between the members, and perhaps before the last.
    Join,
    /// The value that a host has written as text, or else a fault.
    Read(Type),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    Sum,
    Avg,
    Min,
    Max,
}

/// The entities of a type for which all the clauses hold.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Query {
    pub ty: TypeId,
    pub var: Local,
    /// `bool`s with no draw and no effect.
    pub clauses: Vec<Expr>,
    /// Only an `each` has these two. The limit is a number that is evaluated first, and does not read `var`.
    pub by: Option<Expr>,
    pub limit: Option<Expr>,
    pub span: Span,
}

/// How a `pick` chooses among its matches. The values are numeric, with no draw and no effect.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Choosing {
    Any,
    Highest(Box<Expr>),
    Weighted(Box<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SetRef {
    /// Through `null` it is empty.
    Prop(Box<Expr>, PropId),
    /// An expression of type [`Type::OldSet`], which is always a local.
    Old(Box<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Draw {
    pub pool: PoolId,
    pub fix: Fix,
    /// Whether it takes a value from the rules that draw later, which is an effect.
    pub uses_up: bool,
    /// It is a whole hole of a table, and only gives its context to a slot that the generator draws.
    pub is_slot: bool,
    /// If the table has parameters, or can reach a guard or an expression hole: those, and the values of its
    /// arguments and then of their other variables.
    pub context: Option<(ContextId, Vec<Expr>)>,
    /// Declares each local as the part of the result that came from that pool, for `{boss.First}`.
    pub forms: Vec<(PoolId, Local)>,
}

/// A piece of a string. What its expressions draw comes from the prose stream.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Part {
    Literal(Box<str>),
    /// Prints a value by its type. An entity is a link and a participant, so `{$e.name}` is this with `$e`.
    /// A `Void` expression prints nothing: a hidden binding, or a `Let` for the parts after it.
    Value(Expr),
    /// Prints the members of a set.
    Set(SetRef),
    /// Prints nothing, and makes the entity a participant.
    Mention(Expr),
    /// Prints nothing, and makes secret any record that it is part of.
    Secret,
    /// Prints the parts as a link to the entity, which is no participant by that alone.
    Link(Expr, Vec<Part>),
    /// Prints the parts through modifiers, each with its count, a float, if it has one.
    Modified(Vec<Part>, Vec<(Modifier, Option<Expr>)>),
}
