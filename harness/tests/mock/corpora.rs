//! Sides and targets that have different shaders.

use std::fs;

use crate::fixture::{Fixture, assert_contains, assert_totals, finish};

crate::tests![
    two_folders_pair_by_the_names_below_them,
    only_shaders_that_are_truly_gone_count_as_removed,
    a_corpus_comes_from_a_revision_and_has_a_series,
    a_revision_brings_its_includes_and_rules,
    each_target_has_its_own_corpus,
    a_wrong_corpus_is_refused,
];

impl Fixture {
    /// Writes modules of these sizes, each at `FOLDER/NAME.spv`.
    pub fn modules(&self, folder: &str, all: &[(&str, usize)]) {
        fs::create_dir_all(self.path(folder)).unwrap();
        for (name, size) in all {
            let path = self.path(&format!("{folder}/{name}.spv"));
            fs::write(path, crate::spirv::module("ok", *size)).unwrap();
        }
    }
}

const TWO: &str = "compare --before corpus=old --after corpus=new --gate";

fn two_folders_pair_by_the_names_below_them() {
    let fixture = Fixture::new(&[]);
    fixture.modules("old", &[("same", 100), ("edited", 200), ("gone", 300)]);
    fixture.modules("new", &[("same", 100), ("edited", 180), ("fresh", 400)]);
    let (report, stderr) =
        fixture.run(&format!("{TWO} --set log=log --save-before a.jsonl --save-after b.jsonl"), 0);
    assert_totals(&report, "300 -> 280");
    assert_contains(&report, "2 of 4 rows compared (50%); 1 added, 1 removed");
    assert_contains(&stderr, "1 row removed from the corpus, in no total: new/gone.spv");
    assert_eq!(fixture.take_logged(), 5, "the shader that is the same is compiled once");
    fixture.run("gate a.jsonl b.jsonl", 0);
    fixture.run("compare old --before corpus=new --gate", 1);

    // Nobody asked for the shaders of this baseline to differ.
    fixture.run("run --set corpus=new -o base.jsonl", 0);
    fixture.modules("new", &[("edited", 160)]);
    let (report, _) = fixture.run("compare new --before results=base.jsonl --gate", 2);
    assert_contains(&report, "the shader's contents differ");
}

fn only_shaders_that_are_truly_gone_count_as_removed() {
    let fixture = Fixture::new(&[]);
    let two = "@compute @workgroup_size(1) fn a() {} @compute @workgroup_size(1) fn b() {}";
    for (folder, text) in [("old", two), ("new", "@comp")] {
        fixture.modules(folder, &[("a", 100), ("b", 104), ("c", 108)]);
        fixture.write(&format!("{folder}/two.wgsl"), text);
    }
    let (report, _) = fixture.run(TWO, 1);
    assert_contains(&report, "2 lost");
    assert_contains(&report, "new shaders do not compile");
    for name in ["two.wgsl", "b.spv", "c.spv"] {
        fs::remove_file(fixture.path("new").join(name)).unwrap();
    }
    assert_contains(&fixture.run(TWO, 2).0, "over half of the corpus was removed");
}

fn a_corpus_comes_from_a_revision_and_has_a_series() {
    let fixture = Fixture::new(&[]);
    fixture.write("compiler/extra", "");
    fixture.git("init -q -b main");
    let commit = |size, subject| {
        fixture.modules("compiler/shaders", &[("a", 100), ("b", size)]);
        fixture.commit("", subject)
    };
    let ids = [(200, "Start"), (180, "Shrink"), (240, "Grow"), (240, "Rest")]
        .map(|(size, subject)| commit(size, subject));
    fixture.modules("compiler/shaders", &[("b", 220)]);
    let untouched = fixture.checkout();
    let (report, _) = fixture.run("compare compiler/shaders --before corpus-rev=main --gate", 0);
    assert_totals(&report, "340 -> 320");
    assert_contains(&report, "shaders/b.spv");

    let range = "main~3..main compiler/shaders --of corpus";
    let (reports, _) = fixture.run(&format!("series {range}"), 0);
    ["300 -> 280", "280 -> 340"].iter().for_each(|totals| assert_totals(&reports, totals));
    let (found, _) = fixture.run(&format!("bisect {range}"), 1);
    assert_contains(&found, &format!("fails the gate is:\n  {} Grow", ids[2]));
    for (name, revision) in [("late", "main"), ("early", "main~3")] {
        fixture
            .run(&format!("run compiler/shaders --set corpus-rev={revision} -o {name}.jsonl"), 0);
    }
    fixture.run("history late.jsonl early.jsonl --repository compiler -o trend.json", 0);
    let trend: String = fixture.read("trend.json").split_whitespace().collect();
    assert_contains(&trend, r#""before":300,"after":340"#);
    assert_eq!(fixture.checkout(), untouched);
}

fn a_revision_brings_its_includes_and_rules() {
    let fixture = Fixture::new(&[]);
    // This translator shows the source that it is given, as its reason.
    let shows = r#"["sh", "-c", "grep -h OLD $0 | tr -d '\n'; exit 1", "{in}", "{out}"]"#;
    let config = format!("version = 1\n[translators.t]\nextensions = ['frag']\ncommand = {shows}");
    fixture.write("shaderstat.toml", &config);
    fixture.write("compiler/shaders/a.frag", "#include \"h.h\"\n#include \"i.h\"\nvoid main() {}");
    let write = |age: &str| {
        let rules = format!("version = 1\ninclude = ['lib']\ndefines = ['{age}_RULE']");
        fixture.write("compiler/shaderstat-corpus.toml", &rules);
        fixture.write("compiler/lib/h.h", &format!("int {age}_HEADER;\n"));
        fixture.write("compiler/more/i.h", &format!("int {age}_FLAG;\n"));
    };
    write("OLD");
    fixture.git("init -q -b main");
    fixture.commit("", "Start");
    write("NEW");
    let run = "run compiler/shaders -I compiler/more --set translator=t --set corpus-rev=main";
    let (_, stderr) = fixture.run(&format!("{run} --set define.OLD_SIDE=2"), 2);
    assert_contains(&stderr, "#define OLD_RULE 1#define OLD_SIDE 2int OLD_HEADER;int OLD_FLAG;");
}

fn each_target_has_its_own_corpus() {
    let fixture = Fixture::new(&["ok"]);
    fixture.modules("other", &[("a", 200)]);
    let compare = |flags: &str| {
        let mut command = fixture.command(&format!("compare --after extra=1 {flags}"));
        command.env("XDG_CONFIG_HOME", fixture.path("config"));
        finish(command, 0).0
    };
    let has = |report: String, totals: [&str; 2]| totals.map(|it| assert_totals(&report, it));
    has(compare("shaders --target small=other --target large"), ["200 -> 201", "1000 -> 999"]);
    let defaults = "default-targets = ['small', 'large']\n[corpora]\nsmall = ['../../shaders']\nlarge = ['../../other']";
    fixture.write("config/shaderstat/defaults.toml", defaults);
    has(compare(""), ["100 -> 101", "2000 -> 1999"]);
    has(compare("shaders"), ["100 -> 101", "1000 -> 999"]);
    fixture.write("shaderstat.toml", "version = 1\ncorpora.small = ['other', 'shaders']");
    has(compare(""), ["300 -> 302", "2000 -> 1999"]);
}

fn a_wrong_corpus_is_refused() {
    let fixture = Fixture::new(&["ok"]);
    fixture.write("compiler/extra", "");
    fixture.git("init -q -b main");
    fixture.commit("", "Start");
    fixture.modules("compiler/new", &[("a", 100)]);
    for (arguments, expected) in [
        ("compare shaders --before corpus=none", "none: no such file or folder"),
        ("compare shaders --before corpus=", "corpus= needs a value"),
        ("compare --before corpus=shaders", "compared with one folder or file"),
        ("compare compiler/new --before corpus-rev=none", "has no commit `none`"),
        ("compare compiler/new --before corpus-rev=main", "there is no compiler/new at"),
        ("run --set corpus-rev=main", "files of one git repository"),
        ("compare shaders --before define.1=2", "define.1: a define is NAME"),
        ("compare shaders --before define.A=2", "the corpus has none"),
        ("compare shaders --before corpus=compiler/new --repeat 2", "on the same shaders"),
        ("run --target small=", "is not TARGET=PATH"),
        ("series main~1.. compiler/new", "give --of"),
    ] {
        assert_contains(&fixture.run(&format!("{arguments} --set log=log"), 2).1, expected);
        assert_eq!(fixture.take_logged(), 0, "{arguments}");
    }
}
