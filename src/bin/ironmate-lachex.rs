//! The engine of this file's name behind UCI, for a GUI that takes only a path.

fn main() -> std::process::ExitCode {
    ironmate::uci::main(&ironmate::engine::built_in::LACHEX.engine())
}
