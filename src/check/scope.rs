//! Variables, and the frame of the routine that is being checked.

use super::effects::Restrictions;
use super::locals::for_each_local;
use super::types::{Ty, Typed, bind, node};
use super::{Checker, Map};
use crate::diagnostic::{Diagnostic, Help, Span};
use crate::program::{Expr, ExprKind, Local, PropId, RoutineId, Type, TypeId};
use crate::syntax::ast::Name;
use crate::words::PoolId;

/// How a variable came to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// By `var` or as a parameter, so it is a slip if nothing reads it.
    Declared,
    /// By a query, a `create` or as `$self`.
    Bound,
    /// `$new`, or the variable of a `when` line.
    Changed,
    Old,
    /// Lent to a table by the place of drawing. Bare names never read it.
    Context,
}

#[derive(Clone, Copy)]
pub(super) struct Variable<'a> {
    pub name: &'a str,
    pub span: Span,
    pub ty: Ty,
    pub role: Role,
    pub local: Local,
    /// The whole literal that was its first value, and where that stands.
    pub began_as: Option<(i64, Span)>,
    /// How many frames lie outside the one that `local` belongs to.
    depth: usize,
    used: bool,
    /// The variables that it hides from a search by name and by type.
    hides: (Option<usize>, Option<usize>),
}

impl Variable<'_> {
    fn answers_bare_names(&self) -> bool {
        (self.ty.is_entity() || self.ty == Ty::Error) && !matches!(self.role, Role::Old | Role::Context)
    }
}

#[derive(Default)]
pub(super) struct Scope<'a> {
    variables: Vec<Variable<'a>>,
    by_name: Map<&'a str, usize>,
    /// The nearest variable of each entity type, and the nearest of unknown type.
    by_type: Map<Ty, usize>,
    /// Variables of this routine whose blocks have ended.
    ended: Map<&'a str, Span>,
}

impl<'a> Scope<'a> {
    /// Says whether something outside the story reads the newest variable.
    pub(super) fn use_last(&mut self, is_used: bool) {
        self.variables.last_mut().into_iter().for_each(|variable| variable.used |= is_used);
    }

    pub(super) fn len(&self) -> usize {
        self.variables.len()
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub(super) fn get(&self, index: usize) -> Variable<'a> {
        self.variables[index]
    }

    pub(super) fn newest(&mut self) -> Option<&mut Variable<'a>> {
        self.variables.last_mut()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.by_name.keys().copied()
    }

    /// The nearest variable that bare names can read, among those of a fitting type.
    pub(super) fn nearest_entity(&self, fits: impl Fn(Ty) -> bool) -> Option<usize> {
        // Going back through the variables is quick if one is near, and going through the types if they are few.
        let mut recent = self.variables.iter().enumerate().rev().take(self.by_type.len());
        (recent.find(|(_, variable)| variable.answers_bare_names() && fits(variable.ty)).map(|(index, _)| index))
            .or_else(|| self.entities().filter(|&(ty, _)| fits(ty)).map(|(_, index)| index).max())
    }

    /// The nearest variable of each entity type.
    pub(super) fn entities(&self) -> impl Iterator<Item = (Ty, usize)> + Clone {
        self.by_type.iter().map(|(&ty, &index)| (ty, index))
    }
}

/// What is known only within one routine, schedule block or context.
#[derive(Default)]
pub(super) struct Frame<'a> {
    pub routine: Option<RoutineId>,
    pub name: &'a str,
    /// What `return` gives, if anything.
    pub result: Option<Ty>,
    pub locals: Vec<Type>,
    pub named: Vec<(Local, &'a str)>,
    /// For a schedule block: the locals of the frame around it, each with its copy here.
    pub captures: Map<Local, Local>,
    /// For a trigger: the properties read as `$old.p`.
    pub olds: Map<PropId, Local>,
    /// The parts of bindings that are recalled, by the local of the binding.
    pub forms: Map<Local, Map<PoolId, Local>>,
    /// The variable whose properties bare names read, inside a predicate.
    pub candidate: Option<usize>,
    pub restrictions: Restrictions,
    /// How many loops lie around the place being checked.
    pub loops: u32,
    /// The last write on the way here, within the nearest loop.
    pub last_write: Option<Span>,
    pub created: Map<TypeId, ()>,
}

/// `late` is in rising order, as locals are made.
fn renumbered(local: Local, late: &[Local]) -> Local {
    match late.binary_search(&local) {
        Ok(position) => Local(position as u32 + 1),
        Err(_) if local.0 == 0 => local,
        Err(before) => Local(local.0 + (late.len() - before) as u32),
    }
}

impl Frame<'_> {
    pub(super) fn local(&mut self, ty: Type) -> Local {
        self.locals.push(ty);
        Local(self.locals.len() as u32 - 1)
    }

    /// The variable of each local, in the order that [`Frame::finish`] gives them.
    pub(super) fn names(&self, late: &[Local]) -> Vec<String> {
        let mut names = vec![String::new(); self.locals.len()];
        self.named.iter().for_each(|&(local, name)| names[renumbered(local, late).index()] = ["$", name].concat());
        names
    }

    /// Gives the types of the locals, after moving those that became parameters late to just behind the first.
    pub(super) fn finish<'e>(self, late: &[Local], code: impl IntoIterator<Item = &'e mut Expr>) -> Vec<Type> {
        if late.is_empty() && self.forms.is_empty() {
            return self.locals;
        }
        let renumber = |local| renumbered(local, late);
        for expr in code {
            for_each_local(expr, &self.forms, &mut |local| *local = renumber(*local));
        }
        let mut locals = self.locals.clone();
        (0..).zip(self.locals).for_each(|(old, ty)| locals[renumber(Local(old)).index()] = ty);
        locals
    }
}

impl<'a> Checker<'a> {
    /// Starts a frame that sees no other's variables.
    pub(super) fn begin(&mut self, frame: Frame<'a>) {
        self.scope.ended.clear();
        self.frame = frame;
    }

    pub(super) fn end(&mut self) -> Frame<'a> {
        self.leave(0);
        std::mem::take(&mut self.frame)
    }

    /// Brings a new variable into scope.
    pub(super) fn declare_variable(&mut self, name: &'a str, span: Span, ty: Ty, role: Role) -> Local {
        let local = self.frame.local(ty.lowered());
        self.name_local(name, span, ty, role, local);
        local
    }

    /// Gives a name to a local of this frame.
    pub(super) fn name_local(&mut self, name: &'a str, span: Span, ty: Ty, role: Role, local: Local) {
        self.frame.named.extend((local.index() < self.frame.locals.len()).then_some((local, name)));
        let Scope { variables, by_name, by_type, .. } = &mut self.scope;
        let hides = (by_name.insert(name, variables.len()), None);
        let depth = self.outer.len();
        let mut variable = Variable { name, span, ty, role, local, began_as: None, depth, used: false, hides };
        if variable.answers_bare_names() {
            variable.hides.1 = by_type.insert(ty, variables.len());
        }
        variables.push(variable);
        self.index_variable(span, self.scope.len() - 1);
    }

    /// Ends all but the first `len` variables.
    pub(super) fn leave(&mut self, len: usize) {
        let Scope { variables, by_name, by_type, ended } = &mut self.scope;
        for variable in variables.drain(len..).rev() {
            let Variable { name, span, ty, .. } = variable;
            match variable.hides.0 {
                Some(hidden) => by_name.insert(name, hidden),
                None => by_name.swap_remove(name),
            };
            match variable.hides.1 {
                Some(hidden) => by_type.insert(ty, hidden),
                None if variable.answers_bare_names() => by_type.swap_remove(&ty),
                None => None,
            };
            ended.insert(name, span);
            if variable.role == Role::Declared && !variable.used && !name.starts_with('_') {
                let warning = Diagnostic::warning("unused-variable", span, format!("`${name}` is never read"));
                self.diagnostics.push(warning.help(format!("remove it, or name it `$_{name}` to keep it")));
            }
        }
    }

    /// The variable with this name, or else an error.
    pub(super) fn find_variable(&mut self, name: &'a Name) -> Option<usize> {
        let found = self.scope.find(&name.text);
        found.into_iter().for_each(|at| self.index_variable(name.span, at));
        if found.is_none() && !self.contexts.note_variable(name) {
            self.unknown_variable(name);
        }
        found
    }

    fn unknown_variable(&mut self, name: &Name) {
        let text = &*name.text;
        let mut error = Diagnostic::error("unknown-variable", name.span, format!("unknown variable `${text}`"));
        let help = match text {
            "old" if self.scope.has("new") => Some("an entity that was just created has no old state".into()),
            "old" | "new" => Some(format!("`${text}` exists only in a trigger").into()),
            "self" => Some("`$self` exists only in a method, a schedule block, `@display` or `@summary`".into()),
            _ if self.scope.ended.contains_key(text) => {
                error = error.related(self.scope.ended[text], "this one does not reach that far");
                Some("a variable lasts until the end of its block or query, and a pick's is not in its `else`".into())
            }
            _ => Some(self.variable_help(text)),
        };
        self.report(error.any_help(help));
    }

    fn variable_help(&self, name: &str) -> Help {
        if self.is_param(name) {
            return Help::write("a param has no `$`", name);
        }
        let owner = self.owner_of(name).map(|owner| self.scope.get(owner)).filter(|owner| owner.ty != Ty::Error);
        (self.speller.suggest("$", name, self.scope.names()))
            .or_else(|| {
                let path = format!("${}.{name}", owner?.name);
                Some(Help::replacing(format!("to read the property, write `{path}`"), path))
            })
            .or_else(|| self.definition_named(name).and_then(|_| self.usage_help(name)))
            .or_else(|| matches!(name, "Time" | "year" | "this").then(|| self.usage_help(name))?)
            .unwrap_or_else(|| {
                Help::from(match self.scope.has("new") {
                    true => format!("the trigger's entity is `$new`; or declare this one first: `var ${name} = …`"),
                    false => format!("declare it first, as in `var ${name} = …` or `pick Person ${name}`"),
                })
            })
    }

    /// The local of this frame that holds one of the frame at `depth`. Each schedule block between them copies it.
    pub(super) fn capture(&mut self, mut local: Local, ty: Type, depth: usize) -> Local {
        if depth == self.outer.len() {
            return local;
        }
        for frame in self.outer[depth + 1..].iter_mut().chain([&mut self.frame]) {
            let outside = local;
            local = frame.captures.get(&outside).copied().unwrap_or_else(|| frame.local(ty));
            frame.captures.insert(outside, local);
        }
        local
    }

    /// What a story calls a local of the frame at `depth`, which a schedule block has copied.
    pub(super) fn name_of(&self, local: Local, depth: usize) -> String {
        let frame = self.outer.get(depth).unwrap_or(&self.frame);
        if let Some((&outside, _)) = frame.captures.iter().find(|(_, copy)| **copy == local) {
            return self.name_of(outside, depth - 1);
        } else if let Some((prop, _)) = frame.olds.iter().find(|(_, old)| **old == local) {
            return format!("$old.{}", self.schema.props[prop.index()].name);
        }
        // A trigger's entity has several names, of which `$new` is always one.
        let mut named = self.scope.variables.iter().filter(|it| (it.depth, it.local) == (depth, local));
        named.find(|it| it.role != Role::Old).map_or_else(String::new, |it| format!("${}", it.name))
    }

    /// The local of this frame that a variable stands for.
    pub(super) fn local_of(&mut self, index: usize) -> Local {
        let Variable { local, ty, depth, .. } = self.scope.get(index);
        self.capture(local, ty.lowered(), depth)
    }

    pub(super) fn read_variable(&mut self, index: usize, span: Span) -> Typed {
        self.scope.variables[index].used = true;
        match self.scope.get(index).ty {
            Ty::Is(ty) => node(ExprKind::Local(self.local_of(index)), ty, span).into(),
            Ty::Null => Typed::null(span),
            _ => Typed::error(span),
        }
    }

    /// Makes a value safe to read many times. Unless it is a local or a constant, `first` gets a step that keeps it.
    pub(super) fn reusable(&mut self, value: Expr, first: &mut Vec<Expr>) -> Expr {
        match value.kind {
            ExprKind::Local(_) | ExprKind::Const(_) => value,
            _ => self.temporary(value, first),
        }
    }

    /// Adds a step to `first` that computes a value, and gives the local that holds it.
    pub(super) fn temporary(&mut self, value: Expr, first: &mut Vec<Expr>) -> Expr {
        let (ty, span) = (value.ty, value.span);
        if ty == Type::Void {
            first.push(value);
            return super::types::nothing(span);
        }
        let local = self.frame.local(ty);
        first.push(bind(local, value));
        node(ExprKind::Local(local), ty, span)
    }
}
