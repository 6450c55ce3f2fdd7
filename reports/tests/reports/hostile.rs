//! Names with markup, mentions, formulas or terminal escapes stay text in every format.

use crate::*;
use pulldown_cmark::{Event, Parser, Tag};

pub const NAMES: [&str; 9] = [
    "<img src=x onerror=alert(1)>",
    "<\\script><!--<script>alert(1)",
    "a|b\\|c`d``e",
    "@everyone #1 :smile: www.example.com",
    "=1+1,\"x\"",
    "\x1b[31mred\x07\n# heading\r\u{202e}\u{ffff}",
    "[link](x) **bold** $x$ ~~gone~~",
    "]]>&amp;\"'",
    "-2+3",
];

/// Has each name as an application, a shader, a stage, a metric, a reason and a platform.
pub fn hostile(format: Format) -> Report {
    let side = |count: u64| {
        let rows = NAMES.iter().flat_map(|name| {
            let quoted = serde_json::to_string(name).unwrap();
            let own = compiled(&format!("{name}/{name}</script>"), count)
                .replace("\"FS\"", &quoted)
                .replace("\"metrics\":[", &format!("\"metrics\":[[{quoted},{count}],"));
            match count {
                10 => [own, compiled(&format!("{name}/lost"), count)],
                _ => [own, not_compiled(&format!("{name}/lost"), "failed", name)],
            }
        });
        read(NAMES[0], native_file("", &Vec::from_iter(rows))).unwrap()
    };
    let mut options = Options::default();
    options.format = Some(format);
    let policy = "[[waiver]]\nshaders = '@x|<b>'\nreason = \"<b>@everyone\\u001b\"\n\
                  [[rule]]\nmetric = 'inst'\nscope = 'application'\nlimit = 0";
    let mut report =
        Report::gated(options, Catalogue::builtin(), Policy::parse(policy, "").unwrap());
    for name in NAMES {
        report.add(name, &side(10), &side(90)).unwrap();
    }
    report
}

#[test]
fn no_format_has_a_control_character() {
    for format in TABLES.into_iter().chain([Format::Verdict, Format::ShaderDb, Format::FossilDb]) {
        let report = hostile(format);
        let text = report.text() + &report.notes().concat();
        let is_live = |c: char| (c.is_control() && c != '\n') || c == '\u{202e}';
        assert_eq!(text.matches(is_live).next(), None, "{format:?}");
        assert_lacks(&text, "\n# heading");
    }
}

#[test]
fn markdown_has_names_only_as_code() {
    let text = hostile(Format::Markdown).text();
    let (mut in_code, mut code, mut prose) = (false, String::new(), String::new());
    for event in Parser::new_ext(&text, pulldown_cmark::Options::all()) {
        match event {
            Event::InlineHtml(tag) => {
                assert!(["<code>", "</code>"].contains(&&*tag), "{tag}");
                in_code = &*tag == "<code>";
            }
            Event::Html(tag) => assert!(tag.contains("details>") && !tag.contains('@'), "{tag}"),
            Event::Code(inside) => code += &inside,
            Event::Text(inside) if in_code => code += &inside,
            Event::Text(inside) => prose += &inside,
            Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Strikethrough)
            | Event::InlineMath(_) => panic!("{event:?}"),
            _ => {}
        }
    }
    for live in ["@", "#", ":smile:", "www.", "|", "`", "<"] {
        assert_lacks(&prose, live);
    }
    assert_has(&code, &format!("{0}/{0}</script>", NAMES[2]));
    assert_has(&code, &format!("{0}/{0}</script>", NAMES[3]));
}

#[test]
fn no_cell_of_csv_is_a_formula() {
    let text = hostile(Format::Csv).text();
    for record in ::csv::Reader::from_reader(text.as_bytes()).records() {
        for cell in &record.unwrap() {
            assert!(
                !cell.starts_with(['=', '+', '-', '@']) || cell.parse::<f64>().is_ok(),
                "{cell}"
            );
        }
    }
    assert_has(&text, "'=1+1");
}

#[test]
fn junit_and_html_get_no_element_from_a_name() {
    let text = hostile(Format::Junit).text();
    let document = roxmltree::Document::parse(&text).unwrap();
    let texts: String = document.descendants().filter_map(|node| node.text()).collect();
    assert_has(&texts, NAMES[0]);
    assert_has(&texts, NAMES[7]);
    let page = hostile(Format::Html).text();
    assert_lacks(&page, "<img");
    assert_eq!(page.matches("</script>").count(), NAMES.len() + 1);
}
