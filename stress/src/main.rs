//! The `simulate-stress` program.

fn main() -> std::process::ExitCode {
    simulate_stress::run_command_line()
}
