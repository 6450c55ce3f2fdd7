//! The `shaderstat` program.

fn main() -> std::process::ExitCode {
    shaderstat::main(|_, _| Err(std::io::Error::other("no compiler is built in")))
}
