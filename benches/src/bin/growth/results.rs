//! What can be asked of an alignment. The library and Python align beforehand, and the command's time includes it.

use graphmate::prelude::*;
use graphmate::review::USUAL_QUESTIONS;
use graphmate::{report, summary};
use graphmate_benches::Result;

use crate::job::{Job, timed};
use crate::shapes::Case;

pub(crate) fn jobs() -> Vec<Job> {
    let evaluate = of_alignment("evaluate", ["", "found.evaluate('truth.tsv')"], |found, case| {
        Ok(summary::evaluate(found.alignment(), Some(found.problem().graphs()), Some(&case.pair.truth))?)
    });
    let command = "evaluate truth.tsv --truth truth.tsv --source source.edges --target target.edges".into();
    vec![
        of_alignment("summary", ["", "found.summary"], |found, _| Ok(found.summary())),
        Job { command, ..evaluate },
        of_alignment("explain", ["--explain", "found.matches(explain=True)"], |found, case| {
            Ok(found.write(&case.output("why.tsv")?, None, true)?)
        }),
        of_alignment("questions", ["--questions asked.csv", "found.questions()"], |found, case| {
            Ok(found.questions(USUAL_QUESTIONS).write(&case.output("asked.csv")?)?)
        }),
        of_alignment("report", ["--report page.html", "found.report()"], |found, _| {
            Ok(report::alignment(found, &[])?)
        }),
        of_alignment("conserved", ["--conserved both.edges", "found.conserved()"], |found, _| {
            Ok(found.conserved())
        }),
        of_alignment("merged", ["--merged all.edges", "found.merged()"], |found, _| Ok(found.merged()?)),
    ]
}

fn of_alignment<T: 'static>(
    name: &str,
    [options, call]: [&str; 2],
    work: fn(&Assessment<'_>, &Case) -> Result<T>,
) -> Job {
    let command = format!("align source.edges target.edges {options}");
    let python = format!("found = gm.align('source.edges', 'target.edges')\n{call}");
    let library = move |case: &Case| {
        let [source, target] = case.pair.whole.graphs();
        let found = Assessment::run(&Belief::default(), Problem::new(source, target), &Silent)?;
        timed(|| work(&found, case))
    };
    Job::new(name, 2_000, [&command, &python], library).on_one_shape()
}
