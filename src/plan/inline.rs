//! Writing small functions out where they are called, so that the planner sees through them and they cost no call.

use crate::program::{Body, Deeds, Expr, ExprKind, Local, Program, Routine, RoutineId, Type};

/// The most expressions in a function that is written out.
const SMALL: usize = 60;
/// How many functions deep to go.
const DEPTH: u32 = 4;
/// The most expressions that one call may turn into.
const GROWTH: usize = 240;
/// A caller with this many locals gets no more.
const MOST_LOCALS: usize = 4096;
/// A longer path is not copied into a body, or nested calls would add up to one too deep for the stack.
const LONGEST_PATH: usize = 16;

pub(crate) struct Inliner<'a> {
    program: &'a Program,
    /// By routine: its size, if it can be written out.
    sizes: &'a [Option<usize>],
}

/// A call that has been written out, for the report of a fault in it.
pub(crate) struct Inlined {
    pub routine: RoutineId,
    /// Where the callee's locals start among the caller's.
    pub first: u32,
    /// What stands for each parameter: a constant, a local, or a path from one.
    pub args: Vec<Expr>,
}

/// What is being rewritten.
struct Caller<'a> {
    locals: &'a mut Vec<Type>,
    /// The variables of the queries whose predicates are being rewritten. They are never `null`.
    candidates: Vec<Local>,
    budget: usize,
    inlined: Vec<Inlined>,
}

/// A function's body, without a `return` that is all of it.
fn body(routine: &Routine) -> &Expr {
    let mut body = &routine.body;
    loop {
        body = match &body.kind {
            ExprKind::Block(all) if all.len() == 1 && (body.ty != Type::Void || routine.result != Type::Void) => {
                &all[0]
            }
            ExprKind::Return(Some(value)) => value,
            _ => return body,
        };
    }
}

/// Whether evaluating it later, twice or never gives the same, as long as nothing is written.
pub(crate) fn is_path(e: &Expr) -> bool {
    let steps =
        std::iter::successors(Some(e), |e| if let ExprKind::Get(entity, _) = &e.kind { Some(&**entity) } else { None });
    steps.take(LONGEST_PATH).any(Expr::is_leaf)
}

impl<'a> Inliner<'a> {
    pub(crate) fn new(program: &'a Program, sizes: &'a [Option<usize>]) -> Self {
        Inliner { program, sizes }
    }

    pub(crate) fn sizes(program: &Program) -> Vec<Option<usize>> {
        let size = |routine| {
            let (mut size, mut returns) = (0, false);
            body(routine).walk(&mut |e| (size, returns) = (size + 1, returns || matches!(e.kind, ExprKind::Return(_))));
            (size <= SMALL && !returns).then_some(size)
        };
        let small: Vec<_> = program.routines.iter().map(size).collect();
        // Each round admits the functions whose small callees are admitted, and so never one that comes back to itself.
        let mut sizes = vec![None; small.len()];
        for _ in 0..DEPTH {
            let waits = |e: &Expr| matches!(e.kind, ExprKind::Call { routine, .. } if small[routine.index()] != sizes[routine.index()]);
            let admit = |(at, routine): (usize, &Routine)| {
                sizes[at].or_else(|| small[at].filter(|_| !routine.body.any(&waits)))
            };
            sizes = program.routines.iter().enumerate().map(admit).collect();
        }
        sizes
    }

    /// Whether [`Inliner::rewrite`] would change anything.
    pub(crate) fn applies(&self, e: &Expr) -> bool {
        e.any(&|e| matches!(e.kind, ExprKind::Call { routine, .. } if self.sizes[routine.index()].is_some()))
    }

    /// `sure` is a local that is not `null`. The callees' locals are added to `locals`.
    pub(crate) fn rewrite(&self, e: &mut Expr, locals: &mut Vec<Type>, sure: Option<Local>) -> Vec<Inlined> {
        let mut caller = Caller { locals, candidates: sure.into_iter().collect(), budget: 0, inlined: vec![] };
        self.visit(e, &mut caller, 0);
        caller.inlined
    }

    fn visit(&self, e: &mut Expr, caller: &mut Caller, depth: u32) {
        let outer = caller.candidates.len();
        match &mut e.kind {
            ExprKind::Each(query, turn) => {
                query.limit.iter_mut().for_each(|limit| self.visit(limit, caller, depth));
                caller.candidates.push(query.var);
                query.clauses.iter_mut().chain(&mut query.by).for_each(|part| self.visit(part, caller, depth));
                // The loop's body may set its variable.
                caller.candidates.truncate(outer);
                return self.visit(turn, caller, depth);
            }
            ExprKind::Pick(query, _) | ExprKind::Count(query) | ExprKind::Fold(_, query, _) => {
                caller.candidates.push(query.var);
            }
            _ => {}
        }
        e.for_children_mut(&mut |child| {
            if !child.is_leaf() {
                self.visit(child, caller, depth);
            }
        });
        caller.candidates.truncate(outer);
        let ExprKind::Call { routine, args, method } = &mut e.kind else { return };
        if depth == 0 {
            caller.budget = if caller.locals.len() < MOST_LOCALS { GROWTH } else { 0 };
        }
        let Some(size) = self.sizes[routine.index()].filter(|&size| size <= caller.budget) else {
            return;
        };
        caller.budget -= size;
        let (callee, method, args) = (*routine, *method, std::mem::take(args));
        *e = self.write_out(e, callee, args, method, caller, depth);
    }

    fn write_out(
        &self,
        call: &Expr,
        routine: RoutineId,
        args: Vec<Expr>,
        method: bool,
        caller: &mut Caller,
        depth: u32,
    ) -> Expr {
        let (first, callee) = (caller.locals.len() as u32, &self.program.routines[routine.index()]);
        caller.locals.extend(&callee.locals);
        let mut body = body(callee).clone();
        let Program { effects, schema, .. } = self.program;
        let deeds =
            args.iter().fold(effects.of(Body::Routine(routine)), |deeds, arg| deeds | effects.deeds(schema, arg));
        let (locals_hold, paths_hold) = (!deeds.any(Deeds::ASSIGN), !deeds.any(Deeds::CHANGE));
        let mut steps = vec![];
        let bind = |(arg, local): (Expr, u32)| match arg.kind {
            _ if locals_hold && arg.is_leaf() => arg,
            _ if paths_hold && is_path(&arg) => arg,
            _ => {
                let read = arg.with(arg.ty, ExprKind::Local(Local(local)));
                steps.push(read.with(Type::Void, ExprKind::Let(Local(local), Box::new(arg))));
                read
            }
        };
        let args: Vec<_> = args.into_iter().zip(first..).map(bind).collect();
        renumber(&mut body, first, &args);
        self.visit(&mut body, caller, depth + 1);
        let is_sure = |e: &Expr| matches!(e.kind, ExprKind::Local(local) if caller.candidates.contains(&local));
        if method && !is_sure(&args[0]) {
            let exists = call.with(Type::Bool, ExprKind::Convert(Box::new(args[0].clone())));
            body = call.with(call.ty, ExprKind::If(vec![(exists, body)], None));
        }
        caller.inlined.push(Inlined { routine, first, args });
        if steps.is_empty() && body.ty == call.ty {
            return body;
        }
        steps.push(body);
        call.with(call.ty, ExprKind::Block(steps))
    }
}

/// Moves a callee's locals up by `first`, and puts the arguments in place of its parameters.
fn renumber(e: &mut Expr, first: u32, args: &[Expr]) {
    if let ExprKind::Local(local) = e.kind
        && let Some(arg) = args.get(local.index())
    {
        return e.kind = arg.kind.clone();
    }
    e.for_own_locals(&mut |local| local.0 += first);
    e.for_children_mut(&mut |child| renumber(child, first, args));
}
