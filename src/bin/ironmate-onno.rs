//! The engine of this file's name behind UCI, for a GUI that takes only a path.

fn main() -> std::process::ExitCode {
    ironmate::uci::main(env!("CARGO_BIN_NAME").trim_start_matches("ironmate-"))
}
