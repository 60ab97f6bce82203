//! From AST to typed program.
