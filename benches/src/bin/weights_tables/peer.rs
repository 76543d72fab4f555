//! Other programs' matchings, by way of `benches/peers/weights.py`.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use graphmate::graph::Rows;
use graphmate::prelude::*;
use graphmate_benches::Result;

/// A peer's matching, and the CPU seconds that it took.
pub(crate) fn align(python: &Path, peer: &str, problem: &Problem<'_>) -> Result<(Alignment, f64)> {
    let folder = tempfile::tempdir()?;
    for (name, graph) in ["source", "target"].into_iter().zip(problem.graphs()) {
        let mut text = String::new();
        for edge in graph.typed_edges() {
            let ways = [(edge.from, edge.to), (edge.to, edge.from)];
            for (from, to) in ways.into_iter().take(if edge.directed { 1 } else { 2 }) {
                writeln!(text, "{from} {to} {}", edge.weight)?;
            }
        }
        fs::write(folder.path().join(name), text)?;
    }
    let anchors: String =
        problem.anchors().iter().map(|(source, target)| format!("{source} {target}\n")).collect();
    fs::write(folder.path().join("anchors"), anchors)?;

    let [sources, targets] = problem.sizes();
    let output = Command::new(python)
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/peers/weights.py"))
        .args([peer, &sources.max(targets).to_string()])
        .arg(folder.path())
        .envs(["OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"].map(|name| (name, "1")))
        .output()?;
    let text = String::from_utf8(output.stdout)?;
    let (seconds, images) =
        text.split_once('\n').ok_or_else(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
    let images: Vec<u32> =
        images.split_whitespace().map(str::parse).collect::<std::result::Result<_, _>>()?;
    let candidates = Rows::build(sources, |source, row| {
        row.extend(((images[source] as usize) < targets).then_some((images[source], 1.0)))
    });
    Ok((Alignment::from_candidates(candidates, targets)?, seconds.parse()?))
}
