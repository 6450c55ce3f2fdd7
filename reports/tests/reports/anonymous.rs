//! Stand-ins for private names.

use crate::*;
use serde_json::Value;

const POLICY: &str = "[[rule]]\nmetric = 'inst'\nscope = 'application'\nlimit = 0\n\
    [[waiver]]\nshaders = '*secret-b*'\nreason = 'secret-b ships soon'\n\
    [[waiver]]\nshaders = 'secret-gone'\nreason = 'x'";

fn sides() -> Vec<[String; 2]> {
    let native = |count, last: String| {
        let rows =
            [compiled("s/secret-a/secret", count), compiled("s/secret-b/1", count + 1), last];
        native_file(r#""compiler":"run secret","details":{"filters":"secret*"}"#, &rows)
    };
    let csv = |text: &str| text.replace("sky", "secret-a").replace("water", "secret-b");
    let log = |count| format!("s/secret-a/1 - FS shader: {count} inst, {count} loops\n");
    let damage = "ERROR: secret is odd\ns/secret-a/2 - FS shader: 1secret inst, 2 loops\n\
                  s/secret-c/1 - FS shader: 1 inst, 1 loops\n";
    vec![
        [
            native(10, compiled("s/secret-a/2", 9)),
            native(90, not_compiled("s/secret-a/2", "failed", "no secret_function")),
        ],
        [csv(include_str!("samples/before.csv")), csv(include_str!("samples/after.csv"))],
        [log(1), log(2) + damage],
        [log(1), log(1).replace("s/", "secret/")],
    ]
}

#[test]
fn no_format_or_note_gives_a_name_away() {
    let mesa = [Format::ShaderDb, Format::FossilDb, Format::Nv, Format::Verdict];
    for [before, after] in sides() {
        for format in TABLES.into_iter().chain(mesa) {
            let [open, hidden] = [None, Some(String::new())].map(|anonymise| {
                let mut options = Options::default();
                (options.format, options.anonymise) = (Some(format), anonymise);
                (options.affected, options.affected_applications) = (true, true);
                (options.worst, options.relative_changes) = (Some(vec![]), Some(vec![]));
                let policy = Policy::parse(POLICY, "").unwrap();
                let mut report = Report::gated(options, Catalogue::builtin(), policy);
                let [before, after] =
                    [&before, &after].map(|side| read("secret.txt", side).unwrap());
                report.add("", &before, &after).unwrap();
                (report.verdict(), report.text() + &report.notes().concat())
            });
            assert_eq!(open.0, hidden.0);
            assert_has(&open.1, "secret");
            assert_lacks(&hidden.1, "secret");
            assert_lacks(&hidden.1, "7be0c1d2");
        }
    }
}

#[test]
fn a_stand_in_depends_only_on_the_name_and_the_key() {
    let stand_ins = |others: usize, key: &str| {
        let before = applications(vec![[9]; 2 + others]);
        let output = report(
            &before,
            before.replace("app1/0.glsl - FS shader: 9", "app1/0.glsl - FS shader: 8"),
            |options| {
                options.format = Some(Format::Json);
                options.anonymise = Some(key.into());
                options.applications = names(&["app1"]);
            },
        );
        let document: Value = serde_json::from_str(&output.text).unwrap();
        let row = &document["platforms"][0]["metrics"][0]["most_helped"][0];
        ["shader", "application"].map(|field| row[field].as_str().unwrap().to_owned())
    };
    assert_eq!(stand_ins(0, ""), ["shader-4381e977a3865ede", "app-b130734f66bf"]);
    assert_eq!(stand_ins(5, ""), stand_ins(0, ""));
    assert_ne!(stand_ins(0, "key")[0], stand_ins(0, "")[0]);
    assert_ne!(stand_ins(0, "key")[1], stand_ins(0, "")[1]);
}
