//! From text to AST.
