//! What one tenant can cost the others. How much memory and time that is belongs to the benchmark.

mod large;
mod leftovers;
mod turns;
