//! The `simulate` program.

fn main() -> std::process::ExitCode {
    simulate::run_command_line()
}
