//! The pages in a real browser.

mod causes;
mod chromium;
mod drivers;
mod history;
mod layout;
mod shader_list;
mod verdict;
mod views;

use crate::*;
use chromium::Page;
use serde_json::{Value, json};

/// What a reader does. A selector means the first element in sight that matches it.
impl Page {
    fn each(&mut self, selector: &str, property: &str) -> Vec<String> {
        let found =
            self.evaluate(&format!("{}.map(e => String(e.{property}))", in_sight(selector)));
        serde_json::from_value(found).unwrap()
    }

    fn texts(&mut self, selector: &str) -> Vec<String> {
        self.each(selector, "textContent.trim()")
    }

    fn text(&mut self, selector: &str) -> String {
        self.texts(selector).concat()
    }

    fn column(&mut self, name: &str) -> Vec<String> {
        self.texts(&format!(".shaders td.{name}"))
    }

    fn click(&mut self, selector: &str) {
        self.evaluate(&format!("{}[0].click()", in_sight(selector)));
    }

    /// Clicks with the mouse, on whatever is on top at the middle of an element.
    fn point_at(&mut self, selector: &str) {
        let middle = self.evaluate(&format!(
            "{{ const e = {}[0]; e.scrollIntoView({{block: 'center'}}); const r = e.getBoundingClientRect(); \
             [r.x + r.width / 2, r.y + r.height / 2] }}",
            in_sight(selector)
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": middle[0], "y": middle[1], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Whether an element can be seen without scrolling.
    fn is_on_screen(&mut self, selector: &str) -> bool {
        let top = format!("{}[0].getBoundingClientRect().top", in_sight(selector));
        self.evaluate(&format!("{top} >= 0 && {top} < innerHeight")) == true
    }

    /// Opens the page anew at a link's fragment.
    fn open_link(&mut self, fragment: &str) {
        let address = format!("{}#{fragment}", self.address());
        for (url, protocol) in [("about:blank", "about:"), (&address, "file:")] {
            self.call("Page.navigate", json!({"url": url}));
            self.wait_for(&format!(
                "location.protocol + document.readyState == '{protocol}complete'"
            ));
        }
    }

    fn enter(&mut self, control: &str, value: &str) {
        let control = in_sight(&format!("[name={control}]"));
        self.evaluate(&format!(
            "Object.assign({control}[0], {{value: {}}}).dispatchEvent(new Event('input'))",
            json!(value)
        ));
    }

    fn controls(&mut self) -> Vec<String> {
        self.each(".controls [name]", "value")
    }

    fn press(&mut self, key: &str, code: u32) {
        for kind in ["keyDown", "keyUp"] {
            let text = if key == "Enter" { "\r" } else { "" };
            let event =
                json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    fn back(&mut self) {
        self.evaluate(
            "window.isBack = false; addEventListener('hashchange', () => isBack = true); history.back()",
        );
        self.wait_for("isBack");
    }

    fn make_narrow(&mut self) {
        let phone = json!({"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": true});
        self.call("Emulation.setDeviceMetricsOverride", phone);
    }

    /// The elements that reach past the right edge of a narrow screen.
    fn too_wide(&mut self, selector: &str) -> Value {
        let is_too_wide = "e => e.getBoundingClientRect().right > 390";
        self.evaluate(&format!(
            "{}.filter({is_too_wide}).map(e => e.outerHTML)",
            in_sight(selector)
        ))
    }

    #[track_caller]
    fn assert_no_problem(&self) {
        assert_eq!(self.problems(), [&Value::Null; 0]);
    }
}

fn in_sight(selector: &str) -> String {
    format!("[...document.querySelectorAll({})].filter(e => e.checkVisibility())", json!(selector))
}

/// The gated page of these platforms, each a name and the results of its two sides.
fn page_of(platforms: &[(&str, String, String)]) -> Page {
    let mut options = Options::default();
    options.format = Some(Format::Html);
    let mut report = Report::gated(options, CATALOGUE.clone(), Policy::default());
    for (name, before, after) in platforms {
        report.add(name, &read("before", before).unwrap(), &read("after", after).unwrap()).unwrap();
    }
    Page::open(&report.text())
}

/// Two platforms of two applications. `threads` is a metric of which more is better.
fn two_platforms(set: impl FnOnce(&mut Options)) -> String {
    let side = |rows: [(u64, u64); 4]| {
        let names = ["sky/0 - FS", "sky/1 - VS", "water/0 - FS", "water/1 - VS"];
        let line = |(name, (instructions, threads))| {
            format!("shaders/{name} shader: {instructions} inst, {threads} threads, 7 loops\n")
        };
        read("side.txt", names.into_iter().zip(rows).map(line).collect::<String>()).unwrap()
    };
    let mut options = Options::default();
    options.format = Some(Format::Html);
    set(&mut options);
    let mut report = Report::new(options, CATALOGUE.clone());
    let before = side([(9, 4), (100, 4), (20, 4), (1000, 2)]);
    report.add("old gpu", &before, &side([(18, 3), (50, 4), (21, 1), (1100, 4)])).unwrap();
    report.add("new & gpu", &before, &side([(9, 4), (90, 4), (10, 8), (999, 1)])).unwrap();
    report.text()
}
