//! Reading and writing a graph in each sort of format.

use graphmate::graph::{Field, Fields};
use graphmate::prelude::*;
use graphmate_benches::Result;

use crate::job::{Job, timed};
use crate::records::write_ontologies;
use crate::shapes::Case;

const USUAL_NODES: usize = 20_000;

pub(crate) fn jobs() -> Vec<Job> {
    let mut jobs = vec![read("parquet", write_parquet), read("ttl", |case, _| write_ontologies(case))];
    for ending in ["edges", "csv.gz", "mtx", "graphml"] {
        let file = format!("source.{ending}");
        let python = format!("graph = gm.read_graph('source.edges')\ngraph.write('copy.{ending}')");
        jobs.push(read(ending, |case, file| Ok(case.output(file)?.write_graph(case.source())?)));
        jobs.push(Job::new(&format!("write-{ending}"), USUAL_NODES, ["", &python], move |case| {
            let output = case.output(&file)?;
            timed(|| output.write_graph(case.source()))
        }));
    }
    jobs.into_iter().map(Job::on_one_shape).collect()
}

fn read(ending: &str, write: fn(&Case, &str) -> Result) -> Job {
    let file = format!("source.{ending}");
    let (command, python) = (format!("info {file}"), format!("gm.read_graph('{file}')"));
    Job::new(&format!("read-{ending}"), USUAL_NODES, [&command, &python], move |case| {
        write(case, &file)?;
        timed(|| read_graph(case.path(&file)))
    })
}

fn write_parquet(case: &Case, file: &str) -> Result {
    let (edges, rows) = (case.source().typed_edges(), case.source().edge_count());
    let sources = Field::wholes("source", rows, (0..).zip(edges.clone().map(|edge| edge.from.into())))?;
    let targets = Field::wholes("target", rows, (0..).zip(edges.map(|edge| edge.to.into())))?;
    Ok(case.output(file)?.write_fields(&Fields::new(rows, vec![sources, targets])?)?)
}
