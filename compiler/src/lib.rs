//! A SPIR-V back end for modelled GPUs that checks its own output.
