//! The `sigtrim` command.

fn main() -> std::process::ExitCode {
    sigtrim::run()
}
