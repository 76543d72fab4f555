//! Finding each column's kind and its counterpart.

use graphmate_graph::{Alignment, Field, Fields};
use graphmate_problem::Problem;

use crate::people::{COLUMNS, Dice, People};
use crate::{f1, link, table, try_link};

const ROWS: usize = 300;

fn compared(links: &Alignment) -> Vec<String> {
    let line = |one: &graphmate_graph::ComparedColumns| {
        format!("{}={}:{}", one.columns[0].join(","), one.columns[1].join(","), one.kind)
    };
    links.findings().columns.iter().map(line).collect()
}

fn in_order() -> Vec<(u32, u32)> {
    (0..ROWS as u32).zip(0..).collect()
}

/// Links one column of text, whose two cells in each row `cells` draws.
fn link_cells(names: &[&str], cells: impl Fn(&mut Dice) -> [Vec<String>; 2]) -> Alignment {
    let mut dice = Dice(2);
    let (source, target): (Vec<_>, Vec<_>) = (0..ROWS).map(|_| cells(&mut dice).into()).unzip();
    link(&Problem::of_tables(table(names, &source), table(names, &target)).unwrap())
}

#[test]
fn columns_are_paired_under_other_names_and_in_another_order() {
    let mut people = People::new(600, 0.6, 0.0, 1);
    people.rows[1].iter_mut().for_each(|row| row.reverse());
    let target = table(&["Ort", "Anschrift", "Geburtstag", "Nachname", "Vorname"], &people.rows[1]);
    let links = link(&Problem::of_tables(table(&COLUMNS, &people.rows[0]), target).unwrap());
    let expected = [
        "first=Vorname:name",
        "last=Nachname:name",
        "born=Geburtstag:date",
        "street=Anschrift:name",
        "town=Ort:name",
    ];
    assert_eq!(compared(&links), expected);
    assert!(f1(&links, &people.truth) > 0.97);
}

#[test]
fn one_column_is_compared_with_several_that_hold_its_parts() {
    let people = People::new(600, 0.6, 0.0, 2);
    let joined: Vec<_> =
        people.rows[1].iter().map(|row| vec![format!("{}, {}", row[1], row[0]), row[2].clone()]).collect();
    let links = link(
        &Problem::of_tables(table(&COLUMNS, &people.rows[0]), table(&["name", "born"], &joined)).unwrap(),
    );
    assert_eq!(
        compared(&links).iter().filter(|line| *line == "first,last=name:name").count(),
        1,
        "{:?}",
        compared(&links)
    );
    assert!(f1(&links, &people.truth) > 0.93);
}

#[test]
fn dates_and_codes_match_in_other_spellings() {
    let dates = link_cells(&["day"], |dice| {
        let (year, month, day) = (1900 + dice.below(120), 1 + dice.below(12), 1 + dice.below(28));
        [vec![format!("{month}/{day}/{year}")], vec![format!("{year}-{month:02}-{day:02}")]]
    });
    let codes = link_cells(&["phone"], |dice| {
        let (area, number) = (200 + dice.below(700), 1_000_000 + dice.below(9_000_000));
        [vec![format!("(0{area}) {number}")], vec![format!("{area}{number}")]]
    });
    for (links, expected) in [(dates, "day=day:date"), (codes, "phone=phone:code")] {
        assert_eq!(compared(&links), [expected]);
        assert!(f1(&links, &in_order()) > 0.97, "{expected}");
    }
}

#[test]
fn points_match_wherever_their_origin_is() {
    for (names, origin) in [(["lat", "lon"], 40.0), (["x", "y"], 5e6)] {
        let links = link_cells(&names, |dice| {
            let place = [(); 2].map(|()| origin + dice.below(100_000) as f64 / 1e4);
            [0.0, 1e-4]
                .map(|jitter| place.map(|part| (part + jitter * dice.below(40) as f64).to_string()).into())
        });
        assert!(compared(&links)[0].ends_with(":point") && f1(&links, &in_order()) > 0.98, "{names:?}");
    }
}

#[test]
fn shifted_amounts_moments_and_points_are_moved_back_and_a_model_keeps_that() {
    let mut dice = Dice(6);
    let rows = |_| {
        let (name, size) = (dice.word(1, 40), (dice.below(8000) as f64 / 1e3).exp());
        let (day, hour, minute) = (1 + dice.below(28), dice.below(19), dice.below(60));
        let [north, east] = [(); 2].map(|()| dice.below(40_000) as f64 / 1e3);
        [(1.0, 0, 0.0), (1.19, 5, 3.0)]
            .map(|(rate, hours, degrees)| {
                let moment = format!("2021-03-{day:02} {:02}:{minute:02}", hour + hours);
                let [amount, north, east] =
                    [rate * size, north + degrees, east - degrees].map(|one| format!("{one:.4}"));
                vec![name.clone(), amount, moment, north, east]
            })
            .into()
    };
    let (source, target): (Vec<_>, Vec<_>) = (0..ROWS).map(rows).unzip();
    let names = ["name", "amount", "moment", "lat", "lon"];
    // A small target is learned from the other way round.
    for rows in [ROWS, ROWS / 3] {
        let problem = Problem::of_tables(table(&names, &source), table(&names, &target[..rows])).unwrap();
        let (links, model) = try_link(&problem, None).unwrap();
        let moved = links.findings().columns.iter().filter_map(|one| one.levels[0].name.split_once(" by "));
        assert_eq!(moved.map(|words| words.1).collect::<Vec<_>>(), ["3, -3", "1.19", "5 hours"]);
        let (again, truth) = (try_link(&problem, Some(&model)).unwrap().0, &in_order()[..rows]);
        assert!(f1(&links, truth) > 0.99 && f1(&again, truth) > 0.99);
    }
}

#[test]
fn a_useless_column_leaves_the_pooled_words() {
    let links = link_cells(&["title", "maker", "remark"], |dice| {
        let mut words = |count| (0..count).map(|_| dice.word(1, 900)).collect::<Vec<_>>().join(" ");
        let (title, maker) = (words(7), words(1));
        [(); 2].map(|()| vec![title.clone(), maker.clone(), words(7)])
    });
    let pooled = links.findings().columns.iter().find(|one| one.name == "all words").unwrap();
    assert_eq!(pooled.columns[0], ["title", "maker"]);
}

#[test]
fn texts_that_differ_in_one_digit_are_not_sure() {
    let links = link_cells(&["product"], |dice| {
        let (maker, number, series) = (dice.word(1, 9000), 100 + dice.below(900), 1 + 2 * dice.below(2));
        [1, series].map(|series| vec![format!("{maker} model {series}{number}")])
    });
    let sure = links.matches().filter(|found| found.score > 0.9).count() as f32;
    let equal = links.findings().columns[0].levels[0].share * ROWS as f32;
    assert!(sure > 0.4 * ROWS as f32 && sure <= equal.min(0.6 * ROWS as f32), "{sure} of {equal}");
}

#[test]
fn vectors_match_through_noise() {
    let [source, target] = [0, 1].map(|side| {
        let (mut dice, mut noise) = (Dice(3), Dice(4 + side));
        let cells =
            (0..32 * ROWS as u32).map(|cell| (cell / 32, (dice.below(1000) + noise.below(250)) as f64 / 1e3));
        Fields::new(ROWS, vec![Field::numbers("embedding", ROWS, cells).unwrap()]).unwrap()
    });
    let links = link(&Problem::of_tables(source, target).unwrap());
    assert!(compared(&links) == ["embedding=embedding:vector"] && f1(&links, &in_order()) > 0.98);
}

#[test]
fn several_names_are_compared_one_by_one_and_placeholders_count_for_nothing() {
    let mut dice = Dice(5);
    let mut name = || format!("{} {}", dice.word(1, 9000), dice.word(2, 9000));
    let shared: Vec<String> = (0..ROWS).map(|_| name()).collect();
    let [source, target] = [(); 2].map(|()| {
        let names = (0..)
            .zip(&shared)
            .flat_map(|(row, shared)| [name(), shared.clone(), name()].map(|name| (row, name)));
        let names = Field::text("name", ROWS + 1, names.chain([(ROWS as u32, "unknown".into())]));
        Fields::new(ROWS + 1, vec![names.unwrap()]).unwrap()
    });
    let links = link(&Problem::of_tables(source, target).unwrap());
    assert!(f1(&links, &in_order()) > 0.99 && links.candidates(ROWS as u32).is_empty());
}
