//! What one tenant can cost the others. How much memory and time that is belongs to the benchmark.

mod fairness;
mod large;
mod leftovers;
