//! Times every feature on stores of 100, 10,000 and 100,000 made-up documents. `cargo bench -- 500` takes other sizes.

mod commands;
mod documents;
mod formats;
#[path = "../../tests/product/support/invoice.rs"]
mod invoice;
mod timings;
mod window;

use std::path::Path;

use commands::Bench;
use timings::Timings;

const VOUCH: &str = env!("CARGO_BIN_EXE_vouch");
const SIZES: [usize; 3] = [100, 10_000, 100_000];

fn main() -> anyhow::Result<()> {
    let mut sizes: Vec<usize> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    if sizes.is_empty() {
        sizes = SIZES.to_vec();
    }
    sizes.sort_unstable();
    let folder = tempfile::tempdir()?;
    let mut bench = Bench::new(folder.path(), Path::new(VOUCH));
    bench.formats(&mut Timings::titled("Each format, into an empty store"))?;
    for size in sizes {
        let mut timings = Timings::titled(&format!("A store of {size} documents"));
        bench.grow_to(size, &mut timings)?;
        bench.commands(&mut timings)?;
        bench.lists(&mut timings)?;
        window::measure(&bench.store(), Path::new(VOUCH), &mut timings);
    }
    Ok(())
}
