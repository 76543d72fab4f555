//! Tables and ontologies, which describe a case's nodes as made-up parcels. Each time includes reading them.

use std::fmt::Write;
use std::fs;

use graphmate::graph::{Date, Field, Fields};
use graphmate::io::{GraphFiles, Reader};
use graphmate::jobs::PreparedRegister;
use graphmate::linalg::random::hash;
use graphmate::prelude::*;
use graphmate_benches::Result;

use crate::job::{Job, timed};
use crate::shapes::Case;

const SYLLABLES: [&str; 16] =
    ["ka", "lo", "min", "ter", "su", "vra", "pel", "do", "ni", "gor", "ash", "fu", "ben", "ri", "zo", "wel"];
/// In the target, one value in this many is another parcel's, and one label in this many lacks a letter.
const ONE_IN: u64 = 8;

pub(crate) fn jobs() -> Vec<Job> {
    let edges = "link source.csv target.csv --source-edges source.edges --target-edges target.edges";
    let with_edges =
        "gm.link('source.csv', 'target.csv', source_edges='source.edges', target_edges='target.edges')";
    let joined = "link source.csv target.csv --joined joined.csv";
    let register = "link source.csv target.csv --many-to-one --load-model link.model";
    let jobs = [
        Job::new(
            "link",
            5_000,
            ["link source.csv target.csv", "gm.link('source.csv', 'target.csv')"],
            |case| {
                let job = link(case, "csv")?;
                timed(|| job.run())
            },
        ),
        Job::new("link-edges", 2_000, [edges, with_edges], |case| {
            let mut job = link(case, "csv")?;
            job.files.graphs[0].graph = case.path("source.edges");
            job.files.graphs[1].graph = case.path("target.edges");
            timed(|| job.run())
        }),
        Job::new(
            "joined",
            5_000,
            [joined, "import pandas\nfound = gm.link('source.csv', 'target.csv')\nfound.joined()"],
            |case| {
                let (found, output) = (link(case, "csv")?.run()?, case.output("joined.csv")?);
                timed(|| output.write_fields(&found.joined()))
            },
        ),
        Job::new(
            "register",
            5_000,
            [register, "gm.Register('target.csv', 'link.model').link('source.csv')"],
            |case| {
                AlignJob { save_model: Some(case.output("link.model")?), ..link(case, "csv")? }.run()?;
                let (reader, [rows, table, model]) = (
                    Reader::default(),
                    ["source.csv", "target.csv", "link.model"].map(|name| case.path(name)),
                );
                timed(|| PreparedRegister::open(table, model, &reader)?.link(rows, 10, &reader))
            },
        ),
        Job::new(
            "ontologies",
            1_000,
            ["align source.ttl target.ttl", "gm.align('source.ttl', 'target.ttl')"],
            |case| {
                write_ontologies(case)?;
                timed(|| AlignJob::new(case.path("source.ttl"), case.path("target.ttl")).run())
            },
        ),
        read_records("csv"),
        read_records("parquet"),
    ];
    jobs.map(Job::on_one_shape).into()
}

fn read_records(ending: &'static str) -> Job {
    let command = format!("info --records source.{ending}");
    Job::new(&format!("read-records-{ending}"), 20_000, [&command, ""], move |case| {
        let files: [GraphFiles; 2] = link(case, ending)?.files.graphs;
        timed(|| Reader::default().graphs(&files[..1]))
    })
}

/// Writes both tables, and gives the job that links them.
fn link(case: &Case, ending: &str) -> Result<AlignJob> {
    let names = Side::BOTH.map(|side| format!("{side}.{ending}"));
    for side in Side::BOTH {
        case.output(&names[side])?.write_fields(&parcels(case, side)?)?;
    }
    Ok(AlignJob::link(case.path(&names[0]), case.path(&names[1])))
}

pub(crate) fn write_ontologies(case: &Case) -> Result {
    for side in Side::BOTH {
        let (graph, parcels) = (case.pair.whole.graphs()[side], parcels(case, side)?);
        let mut text = format!(
            "@prefix : <http://example.org/{side}#> .\n@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n"
        );
        for node in graph.nodes() {
            write!(text, ":C{node} rdfs:label {:?}", parcels.columns()[1].joined(node))?;
            // The lower the degree, the narrower the class.
            for above in
                graph.neighbors(node).iter().filter(|&&other| graph.degree(other) > graph.degree(node))
            {
                write!(text, " ; rdfs:subClassOf :C{above}")?;
            }
            text.push_str(" .\n");
        }
        fs::write(case.path(&format!("{side}.ttl")), text)?;
    }
    Ok(())
}

fn parcels(case: &Case, side: Side) -> Result<Fields> {
    let graph = case.pair.whole.graphs()[side];
    let mut origins = Vec::from_iter(graph.nodes().map(u64::from));
    for &(source, target) in case.pair.truth.pairs().iter().filter(|_| side == Side::Target) {
        origins[target as usize] = source.into();
    }
    let is_changed =
        |node: u32, column| side == Side::Target && hash(node.into(), column).is_multiple_of(ONE_IN);
    let draws = |column: u64| {
        let origins = &origins;
        let draw = move |node| hash(origins[node as usize], 2 * column + u64::from(is_changed(node, column)));
        graph.nodes().map(move |node| (node, draw(node)))
    };
    let word = |bits: u64, length: u64| {
        String::from_iter((0..length).map(|at| SYLLABLES[(bits >> (4 * at)) as usize % 16]))
    };
    let label = |(node, bits): (u32, u64)| {
        let label = [word(bits, 2), word(bits >> 8, 3), word(bits >> 20, 4)].join(" ");
        (node, label[usize::from(is_changed(node, 0))..].to_owned())
    };
    let day = |bits: u64| Date::from_unix_seconds(86_400 * (18_000 + bits % 2_000) as i64);
    let rows = graph.node_count();
    let columns = vec![
        Field::text("id", rows, graph.nodes().map(|node| (node, graph.name(node))))?,
        Field::text("label", rows, draws(1).map(label))?,
        Field::text("depot", rows, draws(2).map(|(node, bits)| (node, word(bits, 2))))?,
        Field::dates("sent", rows, draws(3).map(|(node, bits)| (node, day(bits))))?,
        Field::numbers("kilos", rows, draws(4).map(|(node, bits)| (node, (bits % 3_000) as f64 / 100.0)))?,
        Field::wholes("waybill", rows, draws(5).map(|(node, bits)| (node, (bits % 100_000_000) as i64)))?,
    ];
    Ok(Fields::new(rows, columns)?)
}
