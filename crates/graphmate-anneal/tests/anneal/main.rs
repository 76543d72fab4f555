//! The annealer against brute force. The properties of every aligner are tested in `graphmate-align`.

mod graphs;
mod matrices;

/// Calls `visit` with every list of `len` distinct numbers below `count`.
fn each_injection(len: usize, count: u32, visit: &mut dyn FnMut(&[u32])) {
    fn extend(chosen: &mut Vec<u32>, len: usize, count: u32, visit: &mut dyn FnMut(&[u32])) {
        if chosen.len() == len {
            return visit(chosen);
        }
        for next in 0..count {
            if !chosen.contains(&next) {
                chosen.push(next);
                extend(chosen, len, count, visit);
                chosen.pop();
            }
        }
    }
    extend(&mut Vec::new(), len, count, visit);
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
