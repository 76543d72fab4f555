//! What users say about columns.

use graphmate_problem::Problem;

use crate::people::People;
use crate::{link, table, try_link};

fn with_rules(problem: Problem<'static>, rules: &[&str]) -> Problem<'static> {
    problem.with_field_rules(rules.iter().map(|rule| rule.parse().unwrap()).collect())
}

#[test]
fn rules_pair_columns_name_their_kind_and_leave_them_out() {
    let problem =
        with_rules(People::new(200, 0.5, 0.0, 1).problem(), &["first,last:text", "born:code", "Town:ignore"]);
    let links = link(&problem);
    let kinds: Vec<_> =
        links.findings().columns.iter().map(|one| (one.name.as_str(), one.kind.as_str())).collect();
    assert_eq!(kinds[..3], [("first, last", "text"), ("born", "code"), ("street", "name")]);
    assert!(links.findings().columns.iter().all(|one| !one.columns[0].contains(&"town".into())));
}

#[test]
fn a_column_that_must_be_equal_rules_pairs_out() {
    let people = People::new(400, 1.0, 0.0, 2);
    let differs = |source: u32, target: u32| {
        let (own, other) = (&people.rows[0][source as usize][4], &people.rows[1][target as usize][4]);
        !own.is_empty() && own.to_lowercase() != *other
    };
    let count =
        |problem| link(&problem).matches().filter(|found| differs(found.source, found.target)).count();
    assert!(count(people.problem()) > 10);
    assert_eq!(count(with_rules(people.problem(), &["town:equal"])), 0);
}

#[test]
fn a_bad_rule_says_what_is_wrong() {
    for (rule, words) in [
        ("age", "the source has no column \"age\""),
        ("born:time", "no kind"),
        ("first,last=born:date", "2 and 1 columns"),
    ] {
        let message = try_link(&with_rules(People::new(20, 0.5, 0.0, 1).problem(), &[rule]), None)
            .unwrap_err()
            .to_string();
        assert!(message.contains(rule) && message.contains(words), "{message}");
    }
}

#[test]
fn tables_with_nothing_to_compare_are_refused() {
    let problem = Problem::of_tables(table(&["a"], &[vec!["5"]]), table(&["b"], &[vec!["Oslo"]])).unwrap();
    assert!(try_link(&problem, None).unwrap_err().to_string().contains("no column of the source (\"a\")"));
}

#[test]
fn odd_cells_and_tiny_tables_give_probabilities() {
    let cells = [
        "",
        "0",
        "-0",
        "1e308",
        "-1e308",
        "é",
        "+",
        "#",
        "1980-99-99",
        "0000-00-00",
        "9:99",
        "a-",
        "北",
        "-",
        "1.5",
        "\u{301}",
    ];
    let kinds =
        ["", ":name", ":text", ":code", ":number", ":date", ":category", ":point", ":vector", ":equal"];
    let mut dice = crate::people::Dice(1);
    for turn in 0..300 {
        let [source, target] = [(); 2].map(|()| {
            let rows = 1 + dice.below(4);
            let rows: Vec<Vec<&str>> = (0..rows)
                .map(|_| (0..2).map(|_| cells[dice.below(cells.len() as u64) as usize]).collect())
                .collect();
            table(&["a", "b"], &rows)
        });
        let problem = with_rules(
            Problem::of_tables(source, target).unwrap(),
            &[&format!("a{}", kinds[turn % kinds.len()])],
        );
        let links = link(&problem);
        let mut scores = (0..links.source_count() as u32).flat_map(|source| links.candidates(source));
        assert!(scores.all(|entry| (0.0..=1.0).contains(&entry.1)), "{problem:?}");
    }
}
