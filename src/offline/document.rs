//! Parses the Kubernetes objects in a text, and records the position of every field.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};

use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::syntax;
use crate::framework::field::{FieldPath, Segment};
use crate::k8s::json::Json;
use crate::k8s::mask::{self, UNDECODABLE};
use crate::k8s::object::Object;
use crate::k8s::yaml::{self, Located, Node};

/// A position in a text. Both numbers count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    fn new(line: usize, column: usize, lines_before: usize) -> Self {
        Self { line: line.max(1) + lines_before, column: column.max(1) }
    }

    fn of<T>(node: &Located<T>, lines_before: usize) -> Self {
        Self::new(node.line as usize, node.column as usize, lines_before)
    }
}

/// Why a piece of the input is not a Kubernetes object.
#[derive(Debug)]
pub struct Unreadable {
    pub message: String,
    pub position: Option<Position>,
    pub fix: Option<&'static str>,
    /// Whether the piece is valid YAML that was never meant as a Kubernetes object, such as a chart's values.
    pub is_foreign: bool,
}

impl Unreadable {
    pub fn new(message: impl Into<String>, position: Option<Position>) -> Self {
        Self { message: message.into(), position, fix: None, is_foreign: false }
    }
}

/// Roughly how much memory the objects of one file may take. Each document has its own budget too, but a small file can
/// hold many documents whose aliases each expand up to that budget.
const MAX_FILE_MEMORY_BYTES: usize = 256 << 20;

/// One object from a file. The object is kept as JSON text, which takes a tenth of the memory of a tree.
pub struct Document {
    pub kind: String,
    pub namespace: String,
    pub name: String,
    json: Box<str>,
    start: Position,
    /// Sorted by the hash of the path, for binary search.
    positions: Box<[FieldPosition]>,
}

struct FieldPosition {
    /// The hash of the field's path, written with a dot before every segment, as in `.spec.containers.0`.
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

    /// Returns the position of a field or, if the field is absent, of its nearest ancestor that is present.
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
            let found = &self.positions
                [self.positions.binary_search_by_key(&hasher.finish(), |position| position.path).ok()?];
            Some(Position::new(found.line as usize, found.column as usize, 0))
        };
        std::iter::successors(Some(path.as_str()), |path| Some(path.rsplit_once('.')?.0))
            .find_map(find)
            .unwrap_or(self.start)
    }

    fn weight(&self) -> usize {
        size_of::<Self>() + self.json.len() + size_of_val(&*self.positions)
    }
}

/// Parses an object. If the object would take too much memory as a tree, returns only its `apiVersion`, `kind` and
/// `metadata`, marked as undecodable. An oversized object from the API server is marked in the same way.
fn decode(json: &str) -> Value {
    let try_parse =
        |json: &str| if mask::fits_memory_budget(json.as_bytes()) { serde_json::from_str(json).ok() } else { None };
    try_parse(json).unwrap_or_else(|| {
        let members: BTreeMap<String, &RawValue> = serde_json::from_str(json).unwrap_or_default();
        let [version, kind, metadata]: [Option<Value>; 3] =
            ["apiVersion", "kind", "metadata"].map(|key| try_parse(members.get(key)?.get()));
        json!({"apiVersion": version, "kind": kind, "metadata": metadata, UNDECODABLE: true})
    })
}

/// Parses every document in the text. Like kubectl, this splits the text at each `---` line first, so that one broken
/// document does not hide the others.
pub fn parse(text: &str, namespace: &str) -> (Vec<Document>, Vec<Unreadable>) {
    let mut documents = Vec::new();
    let mut problems = Vec::new();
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
        if total > MAX_FILE_MEMORY_BYTES {
            let problem = Unreadable::new("its objects take more than 256 MiB once read", None);
            return (Vec::new(), vec![Unreadable { fix: Some("Split the file"), ..problem }]);
        }
    }
    (documents, problems)
}

/// Splits the text into documents, and returns each with the number of lines before it. The documents are either
/// separated by `---` lines, or are concatenated JSON objects.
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
    mut node: Located<Node>,
    lines_before: usize,
    namespace: &str,
    documents: &mut Vec<Document>,
    problems: &mut Vec<Unreadable>,
) {
    if let Some(items) = take_list_items(&mut node.value) {
        return items.into_iter().for_each(|item| collect(item, lines_before, namespace, documents, problems));
    }
    let start = Position::of(&node, lines_before);
    let mut positions = Vec::new();
    record_positions(&node.value, &DefaultHasher::new(), lines_before, &mut positions);
    positions.sort_unstable_by_key(|position| position.path);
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
        if !object.is_null() {
            problems.push(problem);
        }
        return;
    }
    let text = |value: &Value| value.text().to_owned();
    let namespace = Some(&object["metadata"]["namespace"]).filter(|own| !own.is_blank()).map_or(namespace.into(), text);
    let kind = text(&object["kind"]);
    let name = text(&object["metadata"]["name"]);
    let document = Document { kind, namespace, name, json: json.into(), start, positions: positions.into() };
    // With a look-alike character, the object would be taken for some other kind and silently skipped.
    if let Some(key) = ["apiVersion", "kind"].into_iter().find(|key| !object[key].text().is_ascii()) {
        let position = document.position(&[key].into());
        let problem = Unreadable::new(format!("the {key} has a character that is not ASCII"), Some(position));
        return problems.push(Unreadable { fix: Some("Type it again in plain letters"), ..problem });
    }
    documents.push(document);
}

/// Takes the items of a `List`, or of a typed list such as `NotebookList`.
fn take_list_items(node: &mut Node) -> Option<Box<[Located<Node>]>> {
    let Node::Map(members) = node else { return None };
    members.iter().find(|(key, member)| {
        key.value == "kind" && matches!(&member.value, Node::Scalar(kind) if kind.text().ends_with("List"))
    })?;
    match &mut members.iter_mut().find(|(key, _)| key.value == "items")?.1.value {
        Node::List(items) => Some(std::mem::take(items)),
        _ => None,
    }
}

/// Records the position of every field below `node`. `path` is a hasher that has already been fed the path of `node`.
fn record_positions(node: &Node, path: &DefaultHasher, lines_before: usize, positions: &mut Vec<FieldPosition>) {
    let mut step = |name: &str, Position { line, column }, node: &Node| {
        let mut path = path.clone();
        path.write(b".");
        path.write(name.as_bytes());
        positions.push(FieldPosition { path: path.finish(), line: line as u32, column: column as u32 });
        record_positions(node, &path, lines_before, positions);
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
