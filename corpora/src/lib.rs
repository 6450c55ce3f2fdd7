//! Finds and names shaders, and turns them into SPIR-V.
