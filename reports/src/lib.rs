//! Reads, pairs and reports shader compiler statistics.
