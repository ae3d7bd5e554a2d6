//! The `sunda` program.

fn main() -> std::process::ExitCode {
    sunda::cli::main()
}
