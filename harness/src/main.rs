//! The `shaderstat` program.

fn main() -> std::process::ExitCode {
    shaderstat::main()
}
