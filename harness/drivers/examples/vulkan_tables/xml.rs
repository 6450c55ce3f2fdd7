//! Reads the registry's elements and notations.

use roxmltree::Node;
use serde_json::{Map, Value, json};

pub fn is_for_vulkan(node: &Node) -> bool {
    let mut lists =
        node.ancestors().flat_map(|it| it.attribute("api").or(it.attribute("supported")));
    node.is_element() && lists.all(|list| list.split(',').any(|api| api == "vulkan"))
}

/// The number and the type of the enumerant that an element defines.
pub fn enumerant<'a>(node: Node<'a, 'a>) -> Option<(i64, &'a str)> {
    let number = |node: Node, attribute| match node.attribute(attribute)?.split_once("0x") {
        Some((_, digits)) => i64::from_str_radix(digits, 16).ok(),
        None => node.attribute(attribute)?.parse().ok(),
    };
    let in_extension = || {
        let extension = number(node, "extnumber").or(number(node.parent()?.parent()?, "number"))?;
        Some(1_000_000_000 + (extension - 1) * 1000 + number(node, "offset")?)
    };
    let bit = number(node, "bitpos").map(|position| 1 << position);
    let ty = node.attribute("extends").or(node.parent()?.attribute("name"))?;
    Some((number(node, "value").or(bit).or_else(in_extension)?, ty))
}

/// Joins conditions. Parts of a version count as the version, and a feature goes by its own name.
pub fn all_of(conditions: &[Option<&str>]) -> String {
    let bracket = |it: &&str| if it.contains(',') { format!("({it})") } else { it.to_string() };
    let joined = match Vec::from_iter(conditions.iter().flatten().copied())[..] {
        [only] => only.to_owned(),
        ref several => format!("({})", Vec::from_iter(several.iter().map(bracket)).join("+")),
    };
    let parts = regex_lite::Regex::new(r"(VK_)(?:BASE|COMPUTE|GRAPHICS)_(VERSION)|\w+::|^\(\)$");
    parts.expect("the pattern is right").replace_all(&joined, "$1$2").into_owned()
}

pub fn without_defaults(object: Value) -> Value {
    let is_default = |it: &Value| [Value::Null, json!(false), json!(""), json!([])].contains(it);
    let fields = object.as_object().into_iter().flatten().filter(|(_, value)| !is_default(value));
    Map::from_iter(fields.map(|(key, value)| (key.clone(), value.clone()))).into()
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}

pub fn members<'a>(structure: Node<'a, 'a>) -> impl Iterator<Item = Node<'a, 'a>> {
    structure.children().filter(|node| node.has_tag_name("member") && is_for_vulkan(node))
}

pub fn name<'a>(node: Node<'a, 'a>) -> &'a str {
    node.attribute("name").unwrap_or_else(|| child(node, "name"))
}

pub fn child<'a>(node: Node<'a, 'a>, tag: &str) -> &'a str {
    node.children()
        .find(|child| child.has_tag_name(tag))
        .and_then(|it| it.text())
        .unwrap_or_default()
}
