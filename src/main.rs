//! The `moirai` command.

mod allocator;
mod cli;
mod dap;
mod lsp;
mod serve;

fn main() -> std::process::ExitCode {
    cli::main()
}
