//! The objects in a text, each with the place in the text of every field.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};

use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::syntax;
use crate::framework::field::{FieldPath, Segment};
use crate::k8s::json::Json;
use crate::k8s::mask::{self, UNDECODABLE};
use crate::k8s::object::Object;
use crate::k8s::yaml::{self, Node, Placed};

/// A place in a text. Both numbers count from 1, and columns are characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    fn new(line: usize, column: usize, lines_before: usize) -> Self {
        Self { line: line.max(1) + lines_before, column: column.max(1) }
    }

    fn of<T>(node: &Placed<T>, lines_before: usize) -> Self {
        Self::new(node.line as usize, node.column as usize, lines_before)
    }
}

/// Why a piece of the input is no Kubernetes object.
#[derive(Debug)]
pub struct Unreadable {
    pub message: String,
    pub position: Option<Position>,
    pub fix: Option<&'static str>,
    /// Whether it is sound YAML that was never meant as a Kubernetes object, such as a chart's values.
    pub is_foreign: bool,
}

impl Unreadable {
    pub fn new(message: impl Into<String>, position: Option<Position>) -> Self {
        Self { message: message.into(), position, fix: None, is_foreign: false }
    }
}

/// What the objects of one file may take in memory, roughly. Each document has a budget too, but a small file can
/// hold many that expand to it.
const HEAVIEST: usize = 256 << 20;

/// One object of a file. It is kept as text, which takes a tenth of the memory of a tree.
pub struct Document {
    pub kind: String,
    pub namespace: String,
    pub name: String,
    json: Box<str>,
    start: Position,
    /// They are in the order of their paths' hashes.
    places: Box<[Place]>,
}

struct Place {
    /// The hash of the field's path, with every step after a dot.
    path: u64,
    line: u32,
    column: u32,
}

impl Document {
    pub fn object(&self) -> Object {
        let mut object = decode(&self.json);
        if object["metadata"]["namespace"].is_blank() {
            object.set(&["metadata", "namespace"], self.namespace.as_str());
        }
        Object::new(object)
    }

    /// Returns where a field is or, if it is absent, the nearest thing that would hold it.
    pub fn position(&self, field: &FieldPath) -> Position {
        let step = |segment: &Segment| match segment {
            Segment::Field(name) => format!(".{name}"),
            Segment::Key(key) => format!(".{key}"),
            Segment::Index(index) => format!(".{index}"),
        };
        let path: String = field.segments().iter().map(step).collect();
        let find = |path: &str| {
            let mut hasher = DefaultHasher::new();
            hasher.write(path.as_bytes());
            let place = &self.places[self.places.binary_search_by_key(&hasher.finish(), |place| place.path).ok()?];
            Some(Position::new(place.line as usize, place.column as usize, 0))
        };
        std::iter::successors(Some(path.as_str()), |path| Some(path.rsplit_once('.')?.0))
            .find_map(find)
            .unwrap_or(self.start)
    }

    fn weight(&self) -> usize {
        size_of::<Self>() + self.json.len() + size_of_val(&*self.places)
    }
}

/// Of an object that would take too much memory as a tree, this gives what names it, as the API server's text would.
fn decode(json: &str) -> Value {
    let attempt = |json: &str| mask::is_affordable(json.as_bytes()).then(|| serde_json::from_str(json).ok()).flatten();
    attempt(json).unwrap_or_else(|| {
        let members: BTreeMap<String, &RawValue> = serde_json::from_str(json).unwrap_or_default();
        let [version, kind, metadata]: [Option<Value>; 3] =
            ["apiVersion", "kind", "metadata"].map(|key| attempt(members.get(key)?.get()));
        json!({"apiVersion": version, "kind": kind, "metadata": metadata, UNDECODABLE: true})
    })
}

/// Like kubectl, cuts the text at each `---` line first, so that one broken document hides no other.
pub fn parse(text: &str, namespace: &str) -> (Vec<Document>, Vec<Unreadable>) {
    let (mut documents, mut problems) = (Vec::new(), Vec::new());
    let mut total = 0;
    for (lines_before, piece) in pieces(text) {
        let known = documents.len();
        match yaml::documents(piece) {
            Ok(nodes) => {
                nodes.into_iter().for_each(|node| collect(node, lines_before, namespace, &mut documents, &mut problems))
            }
            Err(error) => {
                let position =
                    error.location().map(|at| Position::new(at.line() as usize, at.column() as usize, lines_before));
                let line = error.location().map_or(0, |location| location.line() as usize);
                let (message, fix) = syntax::explain(&error.to_string(), piece, line);
                problems.push(Unreadable { fix, ..Unreadable::new(message, position) });
            }
        }
        total += documents[known..].iter().map(Document::weight).sum::<usize>();
        if total > HEAVIEST {
            let problem = Unreadable::new("its objects take more than 256 MiB once read", None);
            return (Vec::new(), vec![Unreadable { fix: Some("Split the file"), ..problem }]);
        }
    }
    (documents, problems)
}

/// Returns each piece with the number of lines before it. JSON objects that simply follow each other are pieces too.
fn pieces(text: &str) -> Vec<(usize, &str)> {
    let mut starts = vec![0];
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<serde::de::IgnoredAny>();
    while text.trim_start().starts_with('{') && matches!(stream.next(), Some(Ok(_))) {
        starts.push(stream.byte_offset());
    }
    if !text[starts[starts.len() - 1]..].trim().is_empty() {
        let is_separator = |index: &usize| text[index + 4..].chars().next().is_none_or(char::is_whitespace);
        starts = [0]
            .into_iter()
            .chain(text.match_indices("\n---").map(|(index, _)| index).filter(is_separator).map(|index| index + 1))
            .collect();
    }
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    let mut lines = 0;
    let piece = |(start, end): (&usize, usize)| {
        let piece = &text[*start..end];
        let before = lines;
        lines += piece.matches('\n').count();
        (before, piece)
    };
    starts.iter().zip(ends).map(piece).collect()
}

fn collect(
    mut node: Placed<Node>,
    lines_before: usize,
    namespace: &str,
    documents: &mut Vec<Document>,
    problems: &mut Vec<Unreadable>,
) {
    if let Some(items) = take_list_items(&mut node.value) {
        return items.into_iter().for_each(|item| collect(item, lines_before, namespace, documents, problems));
    }
    let (start, mut places) = (Position::of(&node, lines_before), Vec::new());
    note_places(&node.value, &DefaultHasher::new(), lines_before, &mut places);
    places.sort_unstable_by_key(|place| place.path);
    let json = serde_json::to_string(&node.value).unwrap_or_default();
    drop(node);
    let object = decode(&json);
    if object["kind"].text().is_empty() || object["apiVersion"].text().is_empty() {
        let missing = if object["kind"].text().is_empty() { "kind" } else { "apiVersion" };
        let problem = Unreadable {
            fix: Some("A Kubernetes object starts with apiVersion and kind, spelt so and not indented"),
            is_foreign: ["kind", "metadata", "spec"].iter().all(|key| object.get(key).is_none()),
            ..Unreadable::new(format!("the document has no {missing}"), Some(start))
        };
        return problems.extend((!object.is_null()).then_some(problem));
    }
    let text = |value: &Value| value.text().to_owned();
    let namespace = Some(&object["metadata"]["namespace"]).filter(|own| !own.is_blank()).map_or(namespace.into(), text);
    let (kind, name) = (text(&object["kind"]), text(&object["metadata"]["name"]));
    let document = Document { kind, namespace, name, json: json.into(), start, places: places.into() };
    // It would pass for another kind, and be skipped.
    if let Some(key) = ["apiVersion", "kind"].into_iter().find(|key| !object[key].text().is_ascii()) {
        let position = document.position(&[key].into());
        let problem = Unreadable::new(format!("the {key} has a character that is not ASCII"), Some(position));
        return problems.push(Unreadable { fix: Some("Type it again in plain letters"), ..problem });
    }
    documents.push(document);
}

/// Takes the items of a `List`, or of a typed list such as `NotebookList`.
fn take_list_items(node: &mut Node) -> Option<Box<[Placed<Node>]>> {
    let Node::Map(members) = node else { return None };
    members.iter().find(|(key, member)| {
        key.value == "kind" && matches!(&member.value, Node::Scalar(kind) if kind.text().ends_with("List"))
    })?;
    match &mut members.iter_mut().find(|(key, _)| key.value == "items")?.1.value {
        Node::List(items) => Some(std::mem::take(items)),
        _ => None,
    }
}

/// `path` has been given the path of the node.
fn note_places(node: &Node, path: &DefaultHasher, lines_before: usize, places: &mut Vec<Place>) {
    let mut step = |name: &str, Position { line, column }, node: &Node| {
        let mut path = path.clone();
        path.write(b".");
        path.write(name.as_bytes());
        places.push(Place { path: path.finish(), line: line as u32, column: column as u32 });
        note_places(node, &path, lines_before, places);
    };
    match node {
        Node::Scalar(_) => {}
        Node::List(items) => {
            for (index, item) in items.iter().enumerate() {
                step(&index.to_string(), Position::of(item, lines_before), &item.value);
            }
        }
        Node::Map(members) => {
            members.iter().for_each(|(key, member)| step(&key.value, Position::of(key, lines_before), &member.value));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    #[test]
    fn yaml_is_read_as_kubectl_reads_it_and_fields_are_found_again() {
        let text = "# none\n---\nkind: A\napiVersion: v1\nbase: &base {mode: 0644, flag: yes}\nspec:\n  <<: *base\n  list:\n  - a.b/c: 1\n---\n[broken\n---\n{kind: List, apiVersion: v1, items: [{kind: B, apiVersion: v1}]}";
        let (documents, problems) = parse(text, "ns");
        assert_eq!(*documents[0].object().spec(), json!({"mode": 420, "flag": true, "list": [{"a.b/c": 1}]}));
        assert_eq!(
            documents[0].position(&FieldPath::from_server("spec.list[0][a.b/c]")),
            Position { line: 9, column: 5 }
        );
        assert_eq!(
            documents[0].position(&FieldPath::from_server("spec.absent.deeper")),
            Position { line: 6, column: 1 }
        );
        assert_eq!((&*documents[1].kind, documents[1].object().namespace(), problems.len()), ("B", "ns", 1));
    }

    #[test]
    fn json_objects_may_follow_each_other() {
        let (documents, problems) =
            parse("{\"kind\": \"A\", \"apiVersion\": \"v1\"}\n{\n\t\"kind\": \"B\", \"apiVersion\": \"v1\"}\n", "ns");
        assert!(problems.is_empty(), "{problems:?}");
        assert_eq!(documents[1].position(&FieldPath::from_server("kind")).line, 3);
    }

    #[test]
    fn an_alias_bomb_is_refused() {
        let levels: String = (1..12)
            .map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{}, ", level - 1).repeat(9)))
            .collect();
        let (documents, problems) = parse(&format!("kind: A\napiVersion: v1\na0: &a0 [x]\n{levels}"), "ns");
        assert_eq!((documents.len(), problems.len()), (0, 1));
        assert_eq!(problems[0].message, "the document is too large, with any aliases expanded");
    }

    #[test]
    fn a_long_text_cannot_be_multiplied_within_or_across_documents() {
        let document = |copies| {
            format!("---\nkind: A\napiVersion: v1\na: &a {}\nb: [{}]\n", "x".repeat(10_000), "*a,".repeat(copies))
        };
        assert_eq!(parse(&document(40_000), "ns").1[0].message, "the document is too large, with any aliases expanded");
        assert_eq!(parse(&document(5000).repeat(6), "ns").1[0].message, "its objects take more than 256 MiB once read");
    }

    #[test]
    fn a_flood_of_small_maps_is_kept_as_text_and_never_made_a_tree() {
        let flood = format!("kind: A\napiVersion: v1\nmetadata: {{name: a}}\nspec: [{}]", "{a: 1},".repeat(60_000));
        let (documents, _) = parse(&flood, "ns");
        assert!(documents[0].weight() < 6 * flood.len(), "{} bytes", documents[0].weight());
        let metadata = json!({"name": "a", "namespace": "ns"});
        let expected = json!({"apiVersion": "v1", "kind": "A", "metadata": metadata, UNDECODABLE: true});
        assert_eq!(documents[0].object().into_json(), expected);
    }

    #[test]
    fn a_whole_class_may_share_one_anchor() {
        let items = "- {kind: A, apiVersion: v1, spec: *spec}\n".repeat(500);
        let (documents, problems) =
            parse(&format!("kind: List\napiVersion: v1\nbase: &spec {{a: 1}}\nitems:\n{items}"), "ns");
        assert_eq!(documents.len(), 500, "{problems:?}");
    }

    proptest! {
        #![proptest_config(crate::seeded(4096))]
        #[test]
        fn any_bytes_are_read_or_refused_at_a_real_line(
            text in r#"(kind: A\n|apiVersion: v1\n|\n---|\.\.\.|items: |kind: List\n|<<: |&a |\*a|!!binary |[-:{}\[\],"'|>#?% \t\r\né1]){0,16}"#,
            head in prop::collection::vec(prop::sample::select(&[0xff, 0xfe, 0xef, 0xbb, 0xbf, 0][..]), 0..3),
        ) {
            for bytes in [text.as_bytes().to_vec(), [&head, text.as_bytes()].concat()] {
                let Ok(text) = crate::offline::source::decode(&bytes) else { continue };
                let (documents, _) = parse(&text, "ns");
                prop_assert!(documents.iter().all(|document| document.position(&FieldPath::from_server("kind")).line <= text.lines().count()));
            }
        }
    }
}
