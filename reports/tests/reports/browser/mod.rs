//! The page in a real browser.

mod chromium;

use crate::hostile::{NAMES, hostile};
use crate::*;
use chromium::Page;
use serde_json::{Value, json};

impl Page {
    fn column(&mut self, place: usize) -> Value {
        self.evaluate(&format!(
            "[...document.querySelectorAll('.platform:not([hidden]) .shaders td:nth-child({place})')]\
             .map(cell => cell.textContent)"
        ))
    }

    fn click(&mut self, selector: &str) {
        self.evaluate(&format!("document.querySelector('{selector}').click()"));
    }

    fn enter(&mut self, selector: &str, value: &str) {
        self.evaluate(&format!(
            "Object.assign(document.querySelector('{selector}'), {{value: '{value}'}})\
             .dispatchEvent(new Event('input'))"
        ));
    }
}

#[test]
#[ignore = "needs chromium"]
fn the_table_sorts_and_filters_with_no_error_and_no_request() {
    let side = |counts, threads| {
        applications::<[u64; 2]>(counts).replace("inst\n", &format!("inst, {threads} threads\n"))
    };
    let (before, after) = (side([[9, 100], [20, 1000]], 2), side([[18, 50], [21, 1100]], 4));
    let mut page = Page::open(&in_format(Format::Html, &before, &after));
    assert_eq!(page.column(7), json!(["+100", "+9", "+1", "-50"]));
    page.click(".shaders th:nth-child(5) button");
    assert_eq!(page.column(5), json!(["1000", "100", "20", "9"]));
    page.click(".shaders th:nth-child(5) button");
    assert_eq!(page.column(5), json!(["9", "20", "100", "1000"]));
    page.enter(".filter", "APP0 fs");
    assert_eq!(page.column(8), json!(["+100.00%", "-50.00%"]));
    page.enter(".direction", "helped");
    assert_eq!(page.column(1), json!(["shaders/app0/1.glsl"]));
    page.enter(".metric", "1");
    assert_eq!(page.column(4), json!(["threads", "threads"]));
    let plotted = page.evaluate("document.querySelector('.plots:not([hidden])').textContent");
    assert_has(plotted.as_str().unwrap(), "threads: before against after");
    page.click(".all");
    assert_eq!(page.column(9), json!(["helped", "helped", "helped"]));

    let papers = ["light", "dark"].map(|scheme| {
        let features = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        page.call("Emulation.setEmulatedMedia", features);
        page.evaluate("getComputedStyle(document.body).backgroundColor")
    });
    assert_eq!(papers, ["rgb(255, 255, 255)", "rgb(20, 23, 26)"]);
    assert_eq!(page.problems(), [&Value::Null; 0]);
    page.evaluate("console.error('the test can see this')");
    assert_eq!(page.problems().len(), 1);
}

#[test]
#[ignore = "needs chromium"]
fn platforms_have_tabs_and_names_stay_text() {
    let mut page = Page::open(&hostile(Format::Html).text());
    page.click("nav button:nth-child(3)");
    let shown =
        "[...document.querySelectorAll('.platform:not([hidden]) h2')].map(h => h.textContent)";
    assert_eq!(page.evaluate(shown), json!([NAMES[2]]));
    assert_eq!(page.column(1)[0], format!("{0}/{0}</script>", NAMES[0]));
    assert_eq!(page.evaluate("document.images.length"), 0);
    assert_eq!(page.problems(), [&Value::Null; 0]);
}
