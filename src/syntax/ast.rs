//! The syntax tree. Alternative spellings give the same node.
//!
//! Any text gives a tree. An `Error` node stands where a fault has already been reported, so later passes say
//! nothing more about it. The tree's depth is bounded by the nesting limit plus [`MAX_CHAIN`](super::MAX_CHAIN).
//! Operator and path chains lean left, and are the only part that can be hundreds deep. Lists, the branches of an
//! `if` among them, are flat and of any length.

use std::sync::Arc;

use crate::diagnostic::Span;
use crate::edition::Edition;

/// One file.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Story {
    /// In written order.
    pub definitions: Vec<Definition>,
    /// Every comment in written order, `///` lines included.
    pub comments: Vec<Comment>,
    /// Text was lost that may have held definitions, so a name that seems unknown may not be.
    pub incomplete: bool,
    pub edition: Edition,
    /// By the name of a rule or a table, the name that its luck comes from in the world that a save holds.
    pub lucks: std::collections::BTreeMap<Span, String>,
}

/// A comment, whose span includes its marks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Comment {
    pub kind: CommentKind,
    pub span: Span,
}

/// How a comment is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CommentKind {
    /// `// …`
    Line,
    /// `/* … */`
    Block,
    /// `/// …`
    Doc,
}

/// A name. The text has no `$`, `#` or `@`, but the span covers it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Name {
    pub text: String,
    pub span: Span,
}

/// Anything at the top of a file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Definition {
    /// The `///` lines above it, without their marks, joined by line feeds.
    pub doc: Option<String>,
    pub attributes: Vec<Attribute>,
    /// For an import, the path.
    pub name: Name,
    pub kind: DefinitionKind,
    /// A syntax error lies in it. Members, values, entries, arms or attributes may be missing.
    pub incomplete: bool,
    /// From the first attribute to the end.
    pub span: Span,
}

/// What a definition defines.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum DefinitionKind {
    /// `entity T { … }` or `singleton T { … }`.
    Entity(Entity),
    /// `enum E { A, B }`
    Enum(Vec<Name>),
    /// `table T { … }`
    Table(Vec<Parameter>, Vec<Entry>),
    /// `event name[(…)] { … }`. It has no result.
    Event(Function),
    /// `trigger name { when … }`
    Trigger(Trigger),
    /// `fate name { … }`, with the conditions that must all hold.
    Fate(Vec<Expr>),
    /// `tale name { … }`
    Tale(Vec<TaleLine>),
    /// `function name(…)[: R] { … }`
    Function(Function),
    /// `param name = value`. The checker sees to it that the value is a literal.
    Param(Expr),
    /// `import 'path'`
    Import,
    /// `import 'path' as [table] Name`. Loading puts a table in the place of a list of words.
    Data(Box<Data>),
    /// Only the keyword and the name could be read. Any use of the name is to be accepted in silence.
    Error(DefinitionKeyword),
}

/// What a data file is imported as.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Data {
    pub target: Name,
    pub is_table: bool,
    /// Once it has been read: its text, and the offset of that in the source.
    pub file: Option<(Arc<str>, u32)>,
}

/// The word that starts a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DefinitionKeyword {
    Entity,
    Singleton,
    Enum,
    Table,
    Event,
    Trigger,
    Fate,
    Tale,
    Function,
    Param,
}

/// `@name` or `@name(arguments)`. The parser knows no attribute by name.
///
/// `@display(T, 'Label', predicate)` has plain arguments. In `@display('Label', each T $v: (predicate))` the second
/// is an [`ExprKind::Each`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Attribute {
    pub name: Name,
    pub arguments: Vec<Expr>,
    pub span: Span,
}

/// The names that `@was` gives, oldest first.
pub(crate) fn former_names(attributes: &[Attribute]) -> Vec<String> {
    let arguments = attributes.iter().filter(|it| it.name.text == "was").flat_map(|it| &it.arguments);
    arguments.filter_map(Expr::plain_text).map(str::to_owned).collect()
}

impl Expr {
    /// The text of a string that is not empty and has no holes.
    pub(crate) fn plain_text(&self) -> Option<&str> {
        let ExprKind::String(pieces) = &self.kind else { return None };
        if let [Piece::Text(text)] = &pieces[..] { Some(text) } else { None }
    }
}

/// The body of an `entity` or a `singleton`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entity {
    pub singleton: bool,
    pub properties: Vec<Property>,
    /// Each is a [`DefinitionKind::Function`] or a [`DefinitionKind::Error`].
    pub methods: Vec<Definition>,
}

/// `prop name: type`
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Property {
    pub doc: Option<String>,
    pub attributes: Vec<Attribute>,
    pub name: Name,
    pub ty: Type,
    pub span: Span,
}

/// A type as written.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

/// The forms of a type.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TypeKind {
    /// `number`, `Person`
    Named(Name),
    /// `[Person]`
    Set(Name),
    Error,
}

/// `[weight =>] value [if guard]`. The parser refuses a call as the value. The checker sees to it that the weight
/// and the value are literals.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    pub weight: Option<Expr>,
    pub value: Expr,
    pub guard: Option<Expr>,
    pub span: Span,
}

/// The parameters and body of an event, a function or a method.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Function {
    pub parameters: Vec<Parameter>,
    pub result: Option<Type>,
    pub body: Block,
}

/// `$name: type`
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Parameter {
    pub name: Name,
    pub ty: Type,
}

/// A `when` line and the statements after it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Trigger {
    pub when: When,
    pub body: Block,
}

/// `when [created] T [$v] [: predicate]`, `when_created T`, `when T and predicate`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct When {
    pub created: bool,
    pub ty: Name,
    pub variable: Option<Name>,
    pub predicate: Option<Expr>,
    pub span: Span,
}

/// A line of a tale.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TaleLine {
    pub kind: TaleLineKind,
    pub span: Span,
}

/// The kinds of line in a tale.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TaleLineKind {
    Step(Box<TaleStep>),
    /// `open 'heading'`
    Open(Expr),
    Title(Expr),
}

/// `when` or `unless`, then what a trigger has there or `event(arguments)[: predicate]`, then `[within years]`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TaleStep {
    pub unless: bool,
    /// Its `ty` may name an event.
    pub when: When,
    /// With the place of their parentheses.
    pub arguments: Option<(Vec<Expr>, Span)>,
    pub within: Option<Expr>,
}

/// Statements in braces, or the single statement of an arm.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Block {
    pub statements: Vec<Stmt>,
    pub span: Span,
}

/// A statement.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

/// The kinds of statement. `record`, `call`, `add` and the like are calls, and `if`, `match` and `random_weighted`
/// are expressions.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StmtKind {
    /// `var $x = e`, `var $x: e`
    Var { name: Name, value: Expr },
    /// `set target = e`. The target is a variable, a bare name, a singleton or a path. The checker judges it.
    Set { target: Expr, value: Expr },
    /// `create T $v[: name] [{ p := e … }]`
    Create { ty: Name, variable: Name, name: Option<Expr>, initialisers: Vec<Initialiser> },
    /// `pick T $v[: predicate] [by value | weighted value] [else { … }]`
    Pick { pick: Box<Pick>, otherwise: Option<Block> },
    /// `each T $v[: predicate] [by value] [limit count] { … }`
    Each { listing: Box<Listing>, body: Block },
    /// `chance(p) { … }`
    Chance { odds: Expr, body: Block },
    /// `repeat(n) { … }`
    Repeat { count: Expr, body: Block },
    /// `schedule(entity, year) { … }`
    Schedule { entity: Expr, year: Expr, body: Block },
    /// `return [e]`
    Return(Option<Expr>),
    /// Any expression, even one that does nothing, such as `$p.alive = false`. The checker judges it.
    Expr(Expr),
    /// A statement that could not be read, and the variables that it may have declared, whose types are unknown.
    Error { binds: Vec<Name> },
}

/// `property := value`
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Initialiser {
    pub property: Name,
    pub value: Expr,
}

/// `T $v[: predicate]`
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Query {
    pub ty: Name,
    pub variable: Name,
    pub predicate: Option<Expr>,
    pub span: Span,
}

/// `T $v[: predicate] [by value] [limit count]`, after `each`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Listing {
    pub query: Query,
    pub by: Option<Expr>,
    pub limit: Option<Expr>,
}

/// `pick T $v[: predicate] [by value | weighted value]`
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pick {
    pub query: Query,
    pub by: Option<Expr>,
    /// Whether the word before that value is `weighted`.
    pub weighted: bool,
    pub span: Span,
}

/// An expression.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

/// The kinds of expression. A `-` before a numeric literal is part of the literal.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ExprKind {
    Null,
    Bool(bool),
    Number(i64),
    /// Always finite.
    Float(f64),
    /// `35%` is 35. The checker refuses one beside `*` or after `/`.
    Percentage(f64),
    /// A string. No text piece is empty, and no two are adjacent.
    String(Vec<Piece>),
    /// `$name`
    Variable(Name),
    /// `#Name`
    Singleton(Name),
    /// A bare name: a property, param, table, enum, type or binding.
    Name(Name),
    /// `base.name`, which covers `Job.Smith` and `boss.First` too.
    Path {
        base: Box<Expr>,
        name: Name,
    },
    /// `name(arguments)`, `record 'text'`, `random 10`. Built-ins are calls like any other.
    Call {
        name: Name,
        arguments: Vec<Expr>,
    },
    /// `base.name(arguments)`
    Method {
        base: Box<Expr>,
        name: Name,
        arguments: Vec<Expr>,
    },
    Unary {
        op: UnaryOp,
        operand: Box<Expr>,
    },
    Binary {
        op: BinaryOp,
        op_span: Span,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    /// `(e)`, kept so that `{(a=B)}` is not taken for a binding.
    Paren(Box<Expr>),
    /// `(a, b, …)` or `()`: all of them hold. Never just one. The parser accepts it outside predicates too.
    All(Vec<Expr>),
    /// `count T $v[: (predicate)]`
    Count(Box<Query>),
    /// `sum T $v: ([predicate…,] value)` and its kin. The query holds the predicate alone.
    Fold {
        op: FoldOp,
        query: Box<Query>,
        value: Box<Expr>,
    },
    /// `each T $v[: predicate] …`, only ever a whole query, or a whole argument of an attribute.
    Each(Box<Listing>),
    /// `Opinion[a, b]`
    Keyed {
        ty: Name,
        key: Vec<Expr>,
    },
    /// `Person:'Ada'`, or in a [`Request`] also `Person:12`.
    Entity {
        ty: Name,
        identity: Identity,
    },
    /// `if … else if … else …`, with at least one branch.
    If {
        branches: Vec<Branch>,
        otherwise: Option<Block>,
    },
    /// `match a, b { … }`. The checker compares the number of patterns with the number of subjects.
    Match {
        subjects: Vec<Expr>,
        arms: Vec<MatchArm>,
    },
    /// `random_weighted [total] { … }`
    Weighted {
        total: Option<Box<Expr>>,
        arms: Vec<WeightedArm>,
    },
    Error,
}

/// A prefix operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOp {
    Negate,
    Not,
}

/// An infix operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOp {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    /// `??`
    Coalesce,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    And,
    Or,
}

/// What a fold computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FoldOp {
    Sum,
    Avg,
    Min,
    Max,
}

/// One `if condition { … }` of a chain.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Branch {
    pub condition: Condition,
    pub body: Block,
}

/// What an `if` tests.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Condition {
    Expr(Expr),
    /// `if pick …`, `if (pick …)`
    Pick(Box<Pick>),
}

/// `x, y => arm`
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MatchArm {
    /// At least one.
    pub patterns: Vec<Pattern>,
    pub body: Block,
}

/// `weight => arm`
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WeightedArm {
    pub weight: Pattern,
    pub body: Block,
}

/// What stands before `=>` in an arm.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Pattern {
    /// `_`
    Any(Span),
    Value(Expr),
}

/// A part of a string.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Piece {
    /// Literal text, with its escapes and doubled braces resolved.
    Text(String),
    Hole(Hole),
}

/// `{value|modifier|…}`. `{boss=Name}` is an `=` between two bare names, and `{boss.First}` is a path.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hole {
    pub value: Expr,
    pub modifiers: Vec<Modifier>,
    /// With the braces, as offsets in the file.
    pub span: Span,
}

/// `name` or `name(argument)`, after a `|`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Modifier {
    pub name: Name,
    pub argument: Option<Expr>,
    pub span: Span,
}

/// What a host asks of a story, from outside it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Request {
    /// An expression, or an [`ExprKind::Each`].
    Query(Expr),
    /// `[year:] event[(arguments)]`. The span leaves out the year.
    Call { year: Option<(i64, Span)>, event: Name, arguments: Vec<Expr>, span: Span },
}

/// What a request's text is read as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RequestKind {
    Query,
    Call,
    DatedCall,
}

/// Which entity of a type is meant.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Identity {
    Id(u64),
    /// In a request, one that it has or had. In a story, one that it was the first to be given.
    Name(String),
}
