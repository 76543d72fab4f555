//! What the program does, done through the library.
#![cfg(all(feature = "methods", feature = "report"))]

use std::ops::ControlFlow;

use graphmate::graph::{Findings, Rows};
use graphmate::methods::{MethodError, Parameters};
use graphmate::prelude::*;
use graphmate::summary::{Comparison, ComparisonError};
use serde_json::json;

fn named(fields: serde_json::Value) -> Parameters {
    Parameters::from_json(fields.as_object().unwrap().clone())
}

#[test]
fn every_method_is_found_by_its_name() {
    for method in AlignMethod::all() {
        let found: AlignMethod = method.name().parse().unwrap();
        assert_eq!(
            format!("{:?}", found.with_parameters(&Parameters::default()).unwrap()),
            format!("{method:?}")
        );
    }
    assert!("magic".parse::<AlignMethod>().unwrap_err().to_string().contains("faros, galign"));
}

#[test]
fn parameters_change_only_what_they_name() {
    let mut expected = Regal { top_k: 30, seed: 5, ..Regal::mu3s() };
    expected.embedding.discount = 0.5;
    let toml = Parameters::from_toml("top_k = 30\nseed = 1\n[embedding]\ndiscount = 0.5");
    for changes in [toml, named(json!({ "top_k": 30, "embedding": { "discount": 0.5 } }))] {
        let method = "mu3s".parse::<AlignMethod>().unwrap().with_parameters(&changes.with_seed(5)).unwrap();
        assert!(matches!(method.ranking_at_least(20), AlignMethod::Regal(found) if found == expected));
    }
    for bad in [json!({ "sede": 1 }), json!({ "seed": "one" }), json!({ "embedding": { "sede": 1 } })] {
        assert!(matches!(named(bad).apply(&expected), Err(MethodError::Parameters(_))));
    }
}

#[test]
fn a_trained_model_takes_only_a_seed() {
    let graph = generate::power_law(30, 1).unwrap();
    let (problem, changes) = (Problem::new(&graph, &graph), named(json!({ "epochs": 0 })));
    let faros = "faros".parse::<AlignMethod>().unwrap().with_parameters(&changes).unwrap();
    let trained = AlignMethod::Trained(faros.train_with(&problem, &Silent).unwrap());
    assert!(trained.clone().with_parameters(&changes).is_err());
    let trained = trained.with_parameters(&Parameters::default().with_seed(1)).unwrap().ranking_at_least(12);
    assert_eq!(trained.align(&problem).unwrap().candidates(0).len(), 12);
    assert!(AlignMethod::default().train_with(&problem, &Silent).is_err());
}

/// Every edge is conserved and every match confident, so a verdict that was guessed from those would be `Found`.
#[test]
fn the_verdict_is_the_aligners() {
    let graph = generate::power_law(100, 1).unwrap();
    let identity =
        Alignment::from_candidates(Rows::build(100, |node, row| row.push((node as u32, 0.95))), 100);
    let identity = identity.unwrap().with_confidences();
    for (verdict, warnings, alarms) in [
        (Verdict::Found, 0, 0),
        (Verdict::Weak, 1, 0),
        (Verdict::Ambiguous, 1, 0),
        (Verdict::Unrelated, 1, 1),
    ] {
        let mut findings = Findings::default();
        findings.verdict = verdict;
        let alignment = identity.clone().with_findings(findings).unwrap();
        let assessment = Assessment::new(Problem::new(&graph, &graph), alignment).unwrap();
        let summary = assessment.summary();
        assert_eq!(summary.figures()["correspondence"], json!(verdict));
        assert_eq!((summary.warnings().count(), summary.alarms().count()), (warnings, alarms));
        assert!(summary.warnings().all(|warning| !warning.contains("edges")));
        let page = graphmate::report::alignment(&assessment, &[]).unwrap();
        assert!(summary.warnings().all(|warning| page.matches(warning).count() == 1));

        let cut = assessment.with_min_score(0.99);
        assert_eq!((cut.verdict(), cut.structure().conserved_edges), (verdict, 0));
    }
    assert!(Assessment::new(Problem::new(&graph, generate::path(2).unwrap()), identity).is_err());
}

#[test]
fn a_comparison_skips_what_cannot_run_and_can_be_cancelled() {
    let graph = generate::power_law(50, 1).unwrap();
    let (problem, aligners) =
        (Problem::new(&graph, &graph), [&Parrot::default() as &dyn Aligner, &Regal::default()]);
    let comparison = Comparison::run(aligners, &problem, None, &Silent).unwrap();
    assert!(comparison.rows().iter().map(|row| row.skipped.is_some()).eq([true, false]));
    let in_the_method = |progress: &Progress<'_>| match progress.stage.starts_with("regal: ") {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    assert!(matches!(
        Comparison::run(aligners, &problem, None, &in_the_method),
        Err(ComparisonError::Cancelled(_))
    ));
}
