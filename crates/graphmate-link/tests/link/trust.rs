//! The scores hold on tables of many shapes.

use graphmate_graph::Alignment;
use graphmate_problem::{Answer, Problem};

use crate::people::{COLUMNS, Dice, People};
use crate::{confident, f1, link, table};

#[track_caller]
fn assert_trustworthy(links: &Alignment, truth: &[(u32, u32)]) {
    let [right, wrong] = confident(links, truth);
    assert!(wrong <= 3 || right >= 9 * wrong, "{right} right and {wrong} wrong");
}

#[test]
fn relatives_are_not_taken_for_each_other_at_any_overlap() {
    for (count, overlap, least) in [
        (2500, 0.0, 0.0),
        (2500, 0.05, 0.8),
        (1500, 0.3, 0.97),
        (1000, 1.0, 0.99),
        (300, 0.0, 0.0),
        (150, 0.5, 0.9),
    ] {
        for seed in 0..2 {
            let people = People::new(count, overlap, 0.0, seed);
            let links = link(&people.problem());
            assert_trustworthy(&links, &people.truth);
            assert!(
                least == 0.0 || f1(&links, &people.truth) >= least,
                "{count}, {overlap}: {}",
                f1(&links, &people.truth)
            );
        }
    }
}

#[test]
fn a_few_rows_are_found_among_many() {
    for rows in [1, 3, 20, 100] {
        let mut people = People::new(1500, 0.6, 0.0, rows);
        people.rows[0].truncate(rows as usize);
        people.truth.retain(|pair| u64::from(pair.0) < rows);
        let links = link(&people.problem());
        assert_trustworthy(&links, &people.truth);
        assert!(10 * confident(&links, &people.truth)[0] >= 7 * people.truth.len(), "{rows} rows");
    }
}

#[test]
fn duplicates_share_their_chance_unless_they_may_share_a_target() {
    let people = People::new(1000, 0.7, 0.3, 5);
    let (one, many) = (link(&people.problem()), link(&people.many_to_one()));
    assert!(f1(&many, &people.truth) > 0.98 && many.findings().duplicates == 0);
    let copies = |target: u32| people.truth.iter().filter(|pair| pair.1 == target).count();
    let single: Vec<_> = people.truth.iter().copied().filter(|pair| copies(pair.1) == 1).collect();
    assert!(100 * confident(&one, &single)[0] >= 97 * confident(&many, &single)[0]);
    assert!(2 * one.findings().duplicates > people.truth.len() - single.len() - 200);
    assert_trustworthy(&one, &people.truth);
}

#[test]
fn equal_rows_are_not_confident_and_are_paired_off_by_chance() {
    let rows: Vec<Vec<String>> =
        (0..3000).map(|row| vec![["red", "green", "blue"][row % 3].into()]).collect();
    let links = link(&Problem::of_tables(table(&["colour"], &rows), table(&["colour"], &rows)).unwrap());
    assert!(links.matches().all(|found| found.score < 0.5 && found.source % 3 == found.target % 3));
    assert!(links.matches().filter(|found| found.source == found.target).count() < 100);
}

#[test]
fn a_useless_column_a_numbering_and_swapped_tables_change_little() {
    let mut people = People::new(1200, 0.5, 0.0, 9);
    let plain = f1(&link(&people.problem()), &people.truth);
    let mut dice = Dice(1);
    for (number, row) in people.rows.iter_mut().flat_map(|rows| rows.iter_mut().enumerate()) {
        row.extend([dice.word(7, 3000), number.to_string()]);
    }
    let columns = [&COLUMNS[..], &["remark", "line"]].concat();
    let [source, target] = people.rows.each_ref().map(|rows| table(&columns, rows));
    assert!(f1(&link(&Problem::of_tables(&source, &target).unwrap()), &people.truth) > plain - 0.005);
    assert!(
        f1(&link(&Problem::of_tables(&target, &source).unwrap()).inverted(), &people.truth) > plain - 0.01
    );
}

#[test]
fn a_numbering_alone_links_nothing() {
    let rows: Vec<Vec<String>> = (1..400).map(|row| vec![format!("row{row}")]).collect();
    let links = link(&Problem::of_tables(table(&["line"], &rows), table(&["line"], &rows)).unwrap());
    assert_eq!(links.matches().count(), 0);
}

#[test]
fn one_more_row_moves_the_scores_little() {
    let mut people = People::new(400, 0.5, 0.0, 3);
    let mean =
        |people: &People| link(&people.problem()).findings().overlap.unwrap() / people.truth.len() as f32;
    let before = mean(&people);
    people.rows[0].push(["wexo", "juvik", "1971-05-05", "3 tolp avenue", ""].map(Into::into).into());
    assert!((mean(&people) - before).abs() < 0.02);
}

#[test]
fn answers_are_kept() {
    let people = People::new(300, 1.0, 0.0, 4);
    let answers = [Answer::Yes(0, 50), Answer::No(1, 1), Answer::None(graphmate_graph::Side::Source, 2)];
    let links = link(&people.problem().with_answers(&answers).unwrap());
    assert_eq!(links.candidates(0), [(50, 1.0)]);
    assert!(links.candidates(1).iter().all(|entry| entry.0 != 1) && links.candidates(2).is_empty());
    assert!(links.matches().all(|found| (found.target == 50) == (found.source == 0)));
}

#[test]
fn the_result_does_not_depend_on_the_threads() {
    let problem = People::new(1500, 0.5, 0.0, 6).problem();
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| link(&problem))
    };
    assert!(on(1) == on(3));
}

#[test]
fn a_much_larger_source_is_linked_as_well_as_a_much_larger_target() {
    let mut people = People::new(1500, 0.6, 0.0, 3);
    people.rows[1].truncate(300);
    people.truth.retain(|pair| pair.1 < 300);
    let [large, small] = people.rows.each_ref().map(|rows| table(&COLUMNS, rows));
    let (anchor, forbidden) = (people.truth[100], people.truth[150]);
    let linked = |source, target, turn: fn((u32, u32)) -> (u32, u32)| {
        let problem = Problem::of_tables(source, target).unwrap().with_anchors(&[turn(anchor)]).unwrap();
        link(&problem.with_forbidden(&[turn(forbidden)]).unwrap())
    };
    let links = linked(&large, &small, |pair| pair);
    let swapped = linked(&small, &large, |pair| (pair.1, pair.0)).inverted();
    assert!(f1(&links, &people.truth) > 0.97);
    for &(source, _) in &people.truth {
        let [a, b] = [&links, &swapped].map(|links| links.match_of(source).map_or(0.0, |found| found.score));
        assert!((a - b).abs() < 0.02, "row {source} scores {a} and {b}");
    }
}

#[test]
fn a_useless_column_in_which_the_target_agrees_with_itself_makes_no_weak_one_sure() {
    let useless: [fn(&mut Dice, bool) -> String; 4] = [
        |dice, is_target| (1000 + dice.below(if is_target { 150 } else { 900 })).to_string(),
        |dice, is_target| dice.word(7, if is_target { 40 } else { 400 }),
        |dice, is_target| [(); 2].map(|()| dice.word(7, if is_target { 30 } else { 400 })).join(" "),
        |dice, is_target| (dice.below(2) + 2 * u64::from(is_target)).to_string(),
    ];
    for cell in useless {
        let mut dice = Dice(8);
        let surnames: Vec<String> = (0..2100).map(|_| dice.word(2, 600)).collect();
        let mut rows = |surnames: &[String], is_target| {
            let rows =
                Vec::from_iter(surnames.iter().map(|name| vec![name.clone(), cell(&mut dice, is_target)]));
            table(&["last", "other"], &rows)
        };
        let problem =
            Problem::of_tables(rows(&surnames[..1500], false), rows(&surnames[600..], true)).unwrap();
        assert_trustworthy(&link(&problem), &Vec::from_iter((600..1500).zip(0..)));
    }
}
