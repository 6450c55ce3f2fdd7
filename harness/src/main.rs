//! The `shaderstat` program.

fn main() -> std::process::ExitCode {
    shaderstat::main(shaderstat_compiler::worker::serve)
}
