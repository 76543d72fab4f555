use std::process::Stdio;

use crate::{PAIR, Sandbox};

#[test]
fn bad_input_exits_with_1_and_keeps_the_old_output() {
    let sandbox = Sandbox::new();
    for (name, content) in [
        ("g", "a b\nb c\n"),
        ("short", "a b\nc\n"),
        ("nan", "a b NaN\n"),
        ("empty", ""),
        ("unknown", "a a\nb z\n"),
        ("twice", "a a\na b\n"),
        ("age.csv", "id,age\na,1\n"),
        ("size.csv", "id,size\na,1\n"),
        ("out.tsv", "old"),
    ] {
        sandbox.write(name, content);
    }
    for (arguments, words) in [
        ("g absent", &["absent"][..]),
        ("short g", &["short, line 2"]),
        ("g nan", &["nan, line 1", "--unweighted"]),
        ("empty g", &["empty"]),
        ("g examples", &["examples"]),
        ("g g --anchors unknown", &["unknown, line 2", "\"z\""]),
        ("g g --anchors twice", &["twice, line 2", "line 1"]),
        ("g g --method regal --source-features age.csv --target-features size.csv", &["size.csv", "age"]),
        ("g g --report out.tsv", &[".html"]),
        ("g g --top-k 1000000000", &["top_k"]),
        ("g out.tsv", &["input"]),
        ("- -", &["standard input"]),
    ] {
        sandbox.assert_fails(&format!("align {arguments} -o out.tsv"), 1, words);
        assert_eq!(sandbox.read("out.tsv"), "old");
    }
    // The output is checked first, so the missing input is not reached.
    sandbox.assert_fails("align g absent -o nowhere/out.tsv", 1, &["nowhere"]);
    sandbox.assert_fails("perturb g --remove-edges 2 --truth t", 1, &["remove_edges"]);
    sandbox.assert_fails("perturb g --truth t -o copy.sif", 1, &["copy.sif"]);
    sandbox.assert_fails("perturb g --truth t --add-edges 2000", 1, &["a share"]);
    assert!(!sandbox.path("t").exists());
    sandbox.assert_fails("align g g --report out -o out", 1, &["same place"]);
    sandbox.assert_fails("align g absent -o out.xlsx", 1, &["out.xlsx", ".csv"]);
    sandbox.assert_fails("similarity g --top-k 1000000000", 1, &["top_k"]);
}

#[test]
fn perturb_replaces_only_a_truth_of_its_own() {
    let sandbox = Sandbox::new();
    sandbox.write("g", "a b\nb c\n");
    for mine in ["source\ttarget\na\tx\n", "a\tn0\n", "source\ttarget\na\tn0\nb\tn7\n", "notes"] {
        sandbox.write("mine.tsv", mine);
        sandbox.assert_fails("perturb g --truth mine.tsv", 1, &["mine.tsv", "did not write"]);
        assert_eq!(sandbox.read("mine.tsv"), mine);
    }
    for _ in 0..2 {
        sandbox.run("perturb g --truth own.csv.gz");
    }
}

#[test]
fn outputs_are_replaced_together_or_not_at_all() {
    let sandbox = Sandbox::new();
    // The truth is written last, and a tab-separated file cannot hold this name.
    sandbox.write("g.csv", "source,target\n\"a\t\nb\",c\n");
    sandbox.write("copy.edges", "old");
    sandbox.assert_fails("perturb g.csv --truth t.tsv -o copy.edges", 1, &["t.tsv"]);
    assert_eq!(sandbox.read("copy.edges"), "old");
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 3);
}

#[cfg(target_os = "linux")]
#[test]
fn a_log_that_standard_error_appends_to_is_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("log", "earlier\n");
    let log = std::fs::File::options().append(true).open(sandbox.path("log")).unwrap();
    assert!(sandbox.command(&format!("align {PAIR} -o /dev/stderr")).stderr(log).status().unwrap().success());
    let log = sandbox.read("log");
    assert!(log.starts_with("earlier\nsource\ttarget") && log.contains("Read "), "{log}");
}

#[test]
fn bad_usage_exits_with_2() {
    let sandbox = Sandbox::new();
    for arguments in [
        "",
        "align a",
        "align a b --top-k 0",
        "align a b --min-score nan",
        "align a b --method magic",
        "align a b --source-features f",
        "evaluate matches.tsv",
    ] {
        sandbox.assert_fails(arguments, 2, &[]);
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = sandbox
        .command(&format!("align {PAIR} --report r.html"))
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    assert!(sandbox.path("r.html").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_leaves_the_old_output_and_nothing_else_unless_it_is_ignored() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    let sandbox = Sandbox::new();
    // A million edges are slow enough to compress that the signal arrives during the write.
    let graph = graphmate::graph::generate::clique(1500).unwrap();
    sandbox.write_graph("clique.mtx", &graph);
    std::fs::create_dir(sandbox.path("out")).unwrap();
    sandbox.write("out/copy.graphml.gz", "old");
    let files = || std::fs::read_dir(sandbox.path("out")).unwrap().flatten();
    let signalled = |disposition: &str, signal: &str| {
        // The tests themselves may have been started with a signal ignored.
        let mut command = Command::new("env");
        command
            .args([&format!("--{disposition}-signal={signal}"), crate::PROGRAM])
            .current_dir(sandbox.path(""));
        let mut child = command
            .args("perturb clique.mtx --truth t -o out/copy.graphml.gz -q".split(' '))
            .spawn()
            .unwrap();
        while !files().any(|file| file.file_name().to_string_lossy().starts_with(".graphmate-")) {
            assert!(child.try_wait().unwrap().is_none(), "it ended before it was seen writing");
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        let kill = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        child.wait().unwrap()
    };
    for (signal, number) in [("HUP", 1), ("INT", 2)] {
        assert_eq!(signalled("default", signal).signal(), Some(number));
        assert_eq!((files().count(), sandbox.read("out/copy.graphml.gz").as_str()), (1, "old"));
    }
    assert!(signalled("ignore", "INT").success());
}

#[test]
fn a_page_that_parquet_panics_on_gives_only_an_error() {
    let (sandbox, mut bytes) =
        (Sandbox::new(), *include_bytes!("../../../graphmate-io/tests/files/data/types.parquet"));
    bytes[35] = 0;
    sandbox.write("t.parquet", bytes);
    let message = sandbox.command("info --records t.parquet").output().unwrap().stderr;
    assert_eq!(
        String::from_utf8_lossy(&message),
        "error: t.parquet: it is not valid Parquet: it is damaged\n"
    );
}
