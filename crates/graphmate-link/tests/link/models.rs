//! Saved models, and look-ups in a register.

use graphmate_graph::Alignment;
use graphmate_link::{ColumnModel, Register};
use graphmate_problem::Problem;

use crate::people::{COLUMNS, People};
use crate::{table, try_link};

#[test]
fn a_look_up_gives_the_scores_of_the_whole_run() {
    let people = People::new(800, 0.6, 0.3, 1);
    let (whole, model) = try_link(&people.many_to_one(), None).unwrap();
    let model: ColumnModel = serde_json::from_str(&serde_json::to_string(&model).unwrap()).unwrap();
    let register = Register::new(&table(&COLUMNS, &people.rows[1]), &model).unwrap();
    let is_same = |(row, cells): &(u32, &Vec<String>)| {
        let found = register.look_up(&table(&COLUMNS, &[cells.to_vec()]), 1).unwrap();
        let [alone, together] =
            [found.match_of(0), whole.match_of(*row)].map(|found| found.filter(|found| found.score > 0.1));
        match alone.zip(together) {
            Some((alone, together)) => {
                alone.target == together.target && (alone.score - together.score).abs() < 0.01
            }
            None => alone.is_none() && together.is_none(),
        }
    };
    assert!(100 * (0..).zip(&people.rows[0]).filter(is_same).count() >= 99 * people.rows[0].len());
}

#[test]
fn a_model_says_which_column_is_missing_and_that_it_is_damaged() {
    let people = People::new(100, 0.6, 0.0, 2);
    let (_, model) = try_link(&people.problem(), None).unwrap();
    let fewer =
        Problem::of_tables(table(&COLUMNS[..4], &people.rows[0]), table(&COLUMNS, &people.rows[1])).unwrap();
    assert!(
        try_link(&fewer, Some(&model)).unwrap_err().to_string().contains("the source has no column \"town\"")
    );

    let stored = serde_json::to_string(&model).unwrap();
    let changed = |from: &str, to: &str| serde_json::from_str::<ColumnModel>(&stored.replacen(from, to, 1));
    assert!(changed("\"version\":2", "\"version\":9").unwrap_err().to_string().contains("version 9"));
    for (from, to) in [("\"levels\":[", "\"levels\":[1,"), ("\"kind\":\"name\"", "\"kind\":\"number\"")] {
        let message = try_link(&people.problem(), Some(&changed(from, to).unwrap())).unwrap_err().to_string();
        assert!(message.contains("damaged"), "{message}");
    }
}

#[test]
fn a_model_of_version_1_still_links() {
    let people = People::new(300, 0.6, 0.0, 3);
    let (links, model) = try_link(&people.problem(), None).unwrap();
    let mut stored = serde_json::to_value(&model).unwrap();
    stored["version"] = 1.into();
    stored.as_object_mut().unwrap().remove("unsure");
    for planned in stored["plan"].as_array_mut().unwrap() {
        planned["settings"].as_array_mut().unwrap().pop();
    }
    let (again, _) = try_link(&people.problem(), Some(&serde_json::from_value(stored).unwrap())).unwrap();
    let pairs = |links: &Alignment| Vec::from_iter(links.matches().map(|found| (found.source, found.target)));
    assert!(pairs(&links).len() > 100 && pairs(&links) == pairs(&again));
}
