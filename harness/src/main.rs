//! The `shaderstat` command line.

fn main() {}
