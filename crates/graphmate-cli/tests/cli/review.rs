use graphmate::graph::generate;

use crate::{Sandbox, cells};

#[test]
fn one_answer_decides_between_mirror_images() {
    let sandbox = Sandbox::new();
    sandbox.write_graph("g", &generate::path(30).unwrap());
    sandbox.run("align g g --questions q.tsv --ask 3 --min-score 0.9");
    let questions = sandbox.read("q.tsv");
    let rows = cells(&questions);
    assert_eq!((rows.len(), &rows[0][..3], rows[1][2]), (4, &["source", "target", "answer"][..], ""));

    let mirrored = 29 - rows[1][0].parse::<u32>().unwrap();
    sandbox.write("a.csv", format!("source,target,answer\n{},{mirrored},yes\n", rows[1][0]));
    let (matches, summary) = sandbox.run("align g g --answers a.csv --answers q.tsv --min-score 0.9");
    assert!(summary.contains("Answers kept: 1 yes"), "{summary}");
    let is_mirrored =
        |row: &Vec<&str>| row[..2].iter().map(|name| name.parse::<u32>().unwrap()).sum::<u32>() == 29;
    assert_eq!(cells(&matches)[1..].iter().filter(|row| is_mirrored(row)).count(), 30);

    sandbox.assert_fails("align g g --answers q.tsv --questions q.tsv", 1, &["also an input"]);
    sandbox.write("b.csv", format!("source,target,answer\n{},,none\n", rows[1][0]));
    sandbox.assert_fails("align g g --answers a.csv --answers b.csv", 1, &["b.csv", "no counterpart"]);
}

#[test]
fn the_page_shows_the_columns_and_marks_differences() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.csv",
        "id,name,born\na,Ada Lovelace,1815-12-10\nb,Ada Lovelace,1815-12-10\nc,Emmy Noether,1882-03-23\n",
    );
    sandbox.write("b.csv", "id,name,born\nx,Ada Lovelase,1815-12-10\ny,Emmy Noether,1882-03-23\n");
    sandbox.run("link a.csv b.csv --report report.html");
    let page = sandbox.read("report.html");
    for part in
        ["How the columns were compared", "<bdi>born</bdi>", "class=\"worth\"", "Lovela<mark>s</mark>e"]
    {
        assert!(page.contains(part), "{part} is missing");
    }
    assert!(!page.contains("best-conserved"));
}
