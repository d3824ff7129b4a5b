//! The `berth` program.

/// JSON trees are many small allocations, on which the system's allocator spends a third of berth's time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    berth::main()
}
