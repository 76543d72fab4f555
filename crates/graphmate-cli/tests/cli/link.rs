use crate::{Sandbox, cells};

const PEOPLE: usize = 200;

/// A name, a date of birth and a phone number, which differ from person to person.
fn person(number: usize) -> [String; 3] {
    let hash = (number as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let syllable =
        |at: u64| ["ka", "lo", "mi", "nu", "pe", "ra", "si", "to"][(hash >> (60 - 3 * at)) as usize % 8];
    let name =
        format!("{} {}", String::from_iter((0..3).map(syllable)), String::from_iter((3..7).map(syllable)));
    let born = format!("{}-{:02}-{:02}", 1930 + hash % 71, 1 + hash % 11, 1 + hash % 23);
    [name, born, (100_000_000 + hash % 899_999_999).to_string()]
}

/// `a.csv` has each person so many times, `b.csv` has them once under other headings, and `truth` the pairs.
fn tables(copies: usize) -> Sandbox {
    let (mut a, mut b, mut truth) =
        ("id,name,born,phone\n".to_owned(), "key,tel,who,dob\n".to_owned(), String::new());
    for number in 0..PEOPLE {
        let ([name, born, phone], key) = (person(number), number * 77 % PEOPLE);
        b += &format!("b{key},{phone},{},{born}\n", name.to_uppercase());
        for id in (0..copies).map(|copy| copy * PEOPLE + number) {
            a += &format!("a{id},{name},{born},{phone}\n");
            truth += &format!("a{id} b{key}\n");
        }
    }
    let sandbox = Sandbox::new();
    [("a.csv", a), ("b.csv", b), ("truth", truth)].iter().for_each(|(name, text)| sandbox.write(name, text));
    sandbox
}

#[test]
fn tables_are_linked_and_joined() {
    let sandbox = tables(1);
    let summary = sandbox.summary("link a.csv b.csv --truth truth --joined joined.tsv -o links.tsv");
    assert_eq!(summary["recall"], 1.0);
    let joined = sandbox.read("joined.tsv");
    let rows = cells(&joined);
    let own = ["source_name", "source_born", "source_phone", "target_tel", "target_who", "target_dob"];
    assert_eq!(rows[0][3..], own);
    for (row, link) in rows.iter().zip(cells(&sandbox.read("links.tsv"))).skip(1) {
        let [name, born, phone] = person(row[0][1..].parse().unwrap());
        assert_eq!(row[..3], link);
        assert_eq!(row[3..], [&name, &born, &phone, &phone, &name.to_uppercase(), &born]);
    }
    assert_eq!(rows.len(), PEOPLE + 1);
    sandbox.assert_fails("align a.csv b.csv", 1, &["link"]);
    sandbox.assert_fails("link a.csv b.csv --joined a.csv", 1, &["also an input"]);
}

#[test]
fn joined_text_stays_text_in_a_spreadsheet() {
    let sandbox = tables(1);
    sandbox.write("a.csv", sandbox.read("a.csv") + "a999,=1+1,2000-01-01,-5\n");
    sandbox.write("known", "a999 b0\n");
    for (name, separator) in [("j.csv", ','), ("j.tsv", '\t')] {
        sandbox.run(&format!("link a.csv b.csv --anchors known --joined {name}"));
        let row = sandbox.read(name).lines().find(|row| row.starts_with("a999")).unwrap().replace('"', "");
        assert_eq!(Vec::from_iter(row.split(separator))[3..6], ["'=1+1", "2000-01-01", "-5"]);
    }
}

#[test]
fn the_summary_and_the_reasons_name_the_columns() {
    let (table, words) =
        tables(1).run("link a.csv b.csv --explain --field phone=tel:ignore --field name=who:text");
    assert!(
        words.contains("  born = dob (date): equal +") && words.contains("  name = who (text): "),
        "{words}"
    );
    assert!(words.contains("Not compared: the source's phone."), "{words}");
    let rows = cells(&table);
    let column = |name: &str| rows[0].iter().position(|&heading| heading == name).unwrap();
    assert!(rows[1..].iter().all(|row| row[column("source_born")] == row[column("target_dob")]));
    assert!(rows[0].iter().filter(|heading| heading.ends_with("_evidence")).count() >= 2, "{:?}", rows[0]);
    assert!(!rows[0].contains(&"conserved_edges"));
}

#[test]
fn a_bad_rule_is_named() {
    let sandbox = tables(1);
    sandbox.assert_fails("link a.csv b.csv --field =who", 2, &["SOURCE[=TARGET][:HOW]"]);
    sandbox.assert_fails("link a.csv b.csv --field nmae=who", 1, &["nmae"]);
    sandbox.assert_fails("link a.csv b.csv --field name=who:colour", 1, &["colour"]);
}

#[test]
fn duplicates_call_for_many_to_one() {
    let sandbox = tables(2);
    let words = sandbox.run("link a.csv b.csv").1;
    assert!(words.contains("pass --many-to-one"), "{words}");
    let linked = sandbox.summary("link a.csv b.csv --many-to-one --truth truth -o links.tsv");
    sandbox.run("link a.csv b.csv --many-to-one --top-k 2 -o ranked.tsv");
    let read_back = ["links.tsv", "ranked.tsv --many-to-one"]
        .map(|links| sandbox.summary(&format!("evaluate {links} --truth truth")));
    for summary in read_back.iter().chain([&linked]) {
        assert_eq!((&summary["right"], &summary["recall"]), (&(2 * PEOPLE).into(), &1.0.into()));
    }
    sandbox.assert_fails("link a.csv b.csv --many-to-one --method regal", 1, &["regal"]);
}

#[test]
fn edges_tell_equal_rows_apart() {
    let sandbox = tables(1);
    let twins = |file: &str, rows: &str| sandbox.write(file, sandbox.read(file) + rows);
    twins("a.csv", "x,jo doe,1990-01-01,5\ny,jo doe,1990-01-01,5\n");
    twins("b.csv", "p,5,JO DOE,1990-01-01\nq,5,JO DOE,1990-01-01\n");
    let ring = |name: &dyn Fn(usize) -> String| {
        String::from_iter((0..PEOPLE).map(|n| format!("{} {}\n", name(n), name((n + 1) % PEOPLE))))
    };
    sandbox.write("a.edges", ring(&|n| format!("a{n}")) + "x a0\ny a1\n");
    sandbox.write("b.edges", ring(&|n| format!("b{}", n * 77 % PEOPLE)) + "q b0\np b77\n");
    let links =
        sandbox.run("link a.csv b.csv --source-edges a.edges --target-edges b.edges --min-score 0.8").0;
    assert!(links.contains("\nx\tq\t") && links.contains("\ny\tp\t"), "{links}");
}

#[test]
fn the_merged_graph_has_both_graphs_edges() {
    let sandbox = Sandbox::new();
    sandbox.write("a", "a b\nb c\nc d\n");
    sandbox.write("b", "x y\ny z\nx z\n");
    sandbox.write("known", "a x\nb y\nc z\n");
    sandbox.run("align a b --anchors known --merged both.csv");
    let merged = graphmate::io::read_graph(sandbox.path("both.csv")).unwrap();
    let edges = merged
        .weighted_edges()
        .map(|(a, b, weight)| format!("{} {} {weight}", merged.name(a), merged.name(b)));
    assert_eq!(Vec::from_iter(edges), ["a=x b=y 2", "a=x c=z 1", "b=y c=z 2", "c=z d= 1"]);
}

#[test]
fn with_a_saved_model_a_few_rows_score_as_in_the_whole_run() {
    let sandbox = tables(2);
    let whole = sandbox.run("link a.csv b.csv --many-to-one --save-model m.model").0;
    let first = |table: &str| String::from_iter(table.split_inclusive('\n').take(4));
    sandbox.write("few.csv", first(&sandbox.read("a.csv")));
    let few = sandbox.run("link few.csv b.csv --many-to-one --load-model m.model").0;
    assert!(
        few.lines().count() == 4 && few.lines().all(|link| whole.lines().any(|known| known == link)),
        "{few}"
    );

    sandbox.write("other.csv", sandbox.read("few.csv").replacen("born", "died", 1));
    sandbox.assert_fails("link other.csv b.csv --load-model m.model", 1, &["born"]);
    sandbox.write("cut.model", &std::fs::read(sandbox.path("m.model")).unwrap()[..200]);
    sandbox.assert_fails("link few.csv b.csv --load-model cut.model", 1, &["cut.model", "damaged"]);
}
