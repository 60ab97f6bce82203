//! A walk over every local in a finished expression, for what is known only at the end of its routine.

use super::Map;
use crate::program::{Expr, ExprKind, Local};
use crate::words::PoolId;

/// Visits every use and declaration of a local. On the way, the draw of each binding gets its `forms`.
pub(super) fn for_each_local(
    root: &mut Expr,
    forms: &Map<Local, Map<PoolId, Local>>,
    visit: &mut dyn FnMut(&mut Local),
) {
    let mut pending = vec![root];
    while let Some(expr) = pending.pop() {
        if let ExprKind::Let(local, value) = &mut expr.kind
            && let (ExprKind::Draw(draw), Some(forms)) = (&mut value.kind, forms.get(local))
        {
            draw.forms = forms.iter().map(|(&pool, &local)| (pool, local)).collect();
        }
        expr.for_own_locals(visit);
        expr.for_children_mut(&mut |child| pending.push(child));
    }
}
