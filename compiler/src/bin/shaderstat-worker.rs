//! The compiler alone, speaking the worker protocol on its standard streams.

fn main() -> std::io::Result<()> {
    shaderstat_compiler::worker::serve(std::io::stdin().lock(), std::io::stdout().lock())
}
