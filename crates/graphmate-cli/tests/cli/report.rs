use std::process::Command;

use graphmate::graph::generate;

use crate::Sandbox;

const MARKUP: &str = "</script><img src=x onerror=document.title='run'>";

/// Aligns a graph whose busiest node has markup for a name, and returns the report.
fn report_with_markup(sandbox: &Sandbox) -> String {
    let graph = generate::power_law(200, 1).unwrap();
    let name = |node: u32| if node == 0 { MARKUP.into() } else { format!("<b>{node}</b>") };
    sandbox.write("g", graph.edges().map(|(a, b)| format!("{}\t{}\n", name(a), name(b))).collect::<String>());
    sandbox.run("perturb g --remove-edges 0.1 --truth truth -o copy");
    sandbox.run("align g copy --truth truth --report report.html");
    sandbox.read("report.html")
}

#[test]
fn the_page_has_every_part_and_names_stay_text() {
    let page = report_with_markup(&Sandbox::new());
    for part in
        ["What was read", "Scores", "Hits@k", "Reliability", "class=\"conserved\"", "Runners-up", "&lt;img"]
    {
        assert!(page.contains(part), "{part} is missing");
    }
    for banned in ["<img", "<b>", "<link", " href=", "NaN"] {
        assert!(!page.contains(banned), "{banned} is there");
    }
}

#[test]
fn a_large_result_is_shown_in_a_stated_part() {
    let sandbox = Sandbox::new();
    sandbox.write_graph("g", &generate::power_law(6000, 1).unwrap());
    sandbox.run("align g g --report report.html");
    let page = sandbox.read("report.html");
    assert!(page.contains("shows 5,000 of the") && page.matches("<tr>").count() < 5010);
}

#[test]
fn tiny_and_empty_results_have_a_page() {
    let sandbox = Sandbox::new();
    sandbox.write("edge", "a b\n");
    sandbox.write("node", "a a\n");
    for arguments in [
        "edge edge --truth edge",
        "node edge",
        "edge edge --min-score 2 --truth edge",
        "edge edge --method regal",
    ] {
        sandbox.run(&format!("align {arguments} --report report.html"));
        assert!(!sandbox.read("report.html").contains("NaN"), "{arguments}");
    }
}

/// Searches as a user would, and leaves what it saw in an attribute of the body.
const PROBE: &str = r#"<script>
const input = document.querySelector(".searchable input");
input.value = "ONERROR";
input.dispatchEvent(new Event("input"));
const shown = [...document.querySelectorAll(".searchable tbody tr")].filter((row) => row.offsetHeight > 0);
const drawn = [...document.querySelectorAll("svg")].filter((svg) => svg.getBBox().width > 100);
document.body.dataset.seen = [
  `rows ${shown.length}`,
  `name ${shown[0].cells[0].textContent.length}`,
  `drawings ${drawn.length}`,
  `injected ${document.querySelectorAll("img, b").length}`,
  `requests ${performance.getEntriesByType("resource").length}`,
  `overflow ${document.documentElement.scrollWidth > innerWidth}`,
].join(", ");
</script>"#;

#[test]
#[ignore = "needs chromium"]
fn the_page_works_in_a_browser() {
    let sandbox = Sandbox::new();
    sandbox.write("probed.html", report_with_markup(&sandbox).replace("</body>", &format!("{PROBE}</body>")));
    let mut browser = Command::new("chromium");
    browser.args([
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
        "--dump-dom",
    ]);
    browser.arg(format!("--user-data-dir={}", sandbox.path("profile").display()));
    let output = browser.arg(sandbox.path("probed.html")).output().expect("chromium is installed");
    let dom = String::from_utf8_lossy(&output.stdout);
    let seen = dom.split_once("data-seen=\"").and_then(|(_, rest)| rest.split('"').next());
    let expected =
        format!("rows 1, name {}, drawings 5, injected 0, requests 0, overflow false", MARKUP.len());
    assert_eq!(seen, Some(expected.as_str()), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(dom.contains("<title>Alignment report"));
}
