//! Prompt fields and second opinions, against a stand-in server on this computer.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::{Value, json};

use super::{TENDER, drawn, messages, tender};
use crate::support::{Invoice, Sandbox};

const KEY: &str = "sk-stand-in-0123456789";

/// The status line with any headers, and the body.
type Reply = (&'static str, Value);
type Requests = Arc<Mutex<Vec<(Instant, String)>>>;

fn says(text: &str, finish_reason: &str) -> Reply {
    ("200 OK", json!({"choices": [{"message": {"content": text}, "finish_reason": finish_reason}]}))
}

/// A sandbox whose language model gives these replies in turn, and the requests that it got.
fn with_model(replies: Vec<Reply>) -> (Sandbox, Requests) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/v1", listener.local_addr().unwrap());
    let requests = Arc::new(Mutex::new(Vec::new()));
    let seen = requests.clone();
    std::thread::spawn(move || {
        for ((status, body), stream) in replies.into_iter().zip(listener.incoming()) {
            let mut reader = BufReader::new(stream.unwrap());
            let mut request = String::new();
            while !request.ends_with("\r\n\r\n") && reader.read_line(&mut request).unwrap() > 0 {}
            let length = request.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
            reader.by_ref().take(length.unwrap()).read_to_string(&mut request).unwrap();
            seen.lock().unwrap().push((Instant::now(), request));
            write!(reader.get_mut(), "HTTP/1.1 {status}\r\nConnection: close\r\n\r\n{body}").unwrap();
        }
    });
    let sandbox = Sandbox::new();
    sandbox.write("tender.toml", TENDER.replace("\n]", "\n{ name = \"plain\", prompt = \"Say simply: {scope}\" }]"));
    sandbox.ok(&["class", "add", "tender.toml"]);
    assert!(with_key(&sandbox, &["llm", "set", &url, "--model", "small"]).contains("Scope is sent, to write Plain"));
    (sandbox, requests)
}

/// All that a command prints. The key is in its environment, so no keychain is asked.
fn with_key(sandbox: &Sandbox, arguments: &[&str]) -> String {
    let output = sandbox.command(arguments).env("VOUCH_LLM_KEY", KEY).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success() && !printed.contains(KEY), "{printed}");
    printed
}

fn import(sandbox: &Sandbox, bytes: Vec<u8>) {
    sandbox.write("in.pdf", bytes);
    with_key(sandbox, &["import", "in.pdf"]);
}

#[test]
fn an_answer_is_awaited_kept_and_never_asked_twice() {
    let busy = ("429 Too Many Requests\r\nRetry-After: 1", json!({}));
    let (sandbox, requests) = with_model(vec![busy, says("A new wall.", "stop")]);
    import(&sandbox, tender("1", "Rebuild the quay."));
    import(&sandbox, tender("2", "Rebuild the quay."));
    for id in [1, 2] {
        let field = &sandbox.show(id)["fields"]["plain"];
        assert_eq!((&field["value"], &field["origin"]), (&json!("A new wall."), &json!("generated")));
    }
    let requests = requests.lock().unwrap();
    let [(first, _), (second, request)] = &requests[..] else { panic!("{requests:?}") };
    assert!(second.duration_since(*first).as_secs() >= 1);
    assert!(
        request.contains(KEY) && request.contains("Say simply: Rebuild the quay.") && !request.contains("Quay Wall")
    );
    sandbox.ok(&["verify"]);
}

#[test]
fn a_failure_is_a_finding_that_holds_no_key_and_is_tried_again() {
    let refused = ("400 Bad Request", json!({"error": {"message": format!("not with {KEY}")}}));
    let (sandbox, _) = with_model(vec![says("A new w", "length"), refused, says("A new wall.", "stop")]);
    import(&sandbox, tender("1", "Rebuild the quay."));
    for cause in ["cut off", "answered 400"] {
        let document = sandbox.show(1);
        assert!(messages(&document).contains(cause) && !messages(&document).contains(KEY), "{document}");
        assert_eq!(
            (&document["fields"]["plain"]["value"], &document["status"]),
            (&Value::Null, &json!("needs_review"))
        );
        with_key(&sandbox, &["llm", "fill"]);
    }
    assert_eq!(sandbox.show(1)["status"], "ready");
    for file in std::fs::read_dir(sandbox.path("")).unwrap() {
        assert!(!String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap_or_default()).contains(KEY));
    }
}

#[test]
fn a_column_is_asked_for_each_line_and_must_fit_its_choices() {
    let (sandbox, requests) = with_model(vec![says("office.", "stop"), says("Perhaps", "stop")]);
    let column = r#"{ name = "account", prompt = "Book {description}", choices = ["Works", "Office"] }"#;
    sandbox.write("invoice.toml", format!("name = \"invoice\"\ncolumn = [{column}]"));
    sandbox.ok(&["class", "add", "invoice.toml"]);
    let lines = vec![("Toner".into(), 1, 400), ("Toner".into(), 2, 400)];
    import(&sandbox, Invoice { lines, ..Invoice::default() }.pdf());
    assert_eq!(sandbox.show(1)["line_items"][1]["account"]["value"], "Office");
    with_key(&sandbox, &["set", "1", "line_items.2.description=Bricks"]);
    assert!(messages(&sandbox.show(1)).contains("none of the choices"));
    assert_eq!(sandbox.show(1)["line_items"][1]["account"]["value"], Value::Null);
    assert_eq!(requests.lock().unwrap().len(), 2);
}

#[test]
fn nothing_is_sent_while_it_is_off() {
    let (sandbox, requests) = with_model(vec![says("A new wall.", "stop")]);
    sandbox.ok(&["llm", "off"]);
    import(&sandbox, tender("1", "Rebuild the quay."));
    assert_eq!(sandbox.show(1)["fields"]["plain"]["value"], Value::Null);
    assert!(requests.lock().unwrap().is_empty());
    assert!(
        sandbox.error(&["llm", "set", "http://me:secret@localhost/v1", "--model", "m"]).contains("leave any password")
    );
}

#[test]
fn an_opinion_counts_only_if_it_is_on_the_page_and_passes_the_checks() {
    let opinion = |field: &str, value: &str| says(&json!({field: value}).to_string(), "stop");
    let replies = vec![opinion("tiv_usd", "$9,000"), opinion("tiv_usd", "$7,500"), opinion("total", "4.00")];
    let (sandbox, _) = with_model(replies);
    import(
        &sandbox,
        drawn("Project ID|1\nProject Name|Quay\nTIV (USD)|see below\nEmail|a@example.com\n\nWe expect $7,500 in all."),
    );
    let outcome = with_key(&sandbox, &["llm", "ask", "1"]);
    assert!(outcome.contains("not on the page"), "{outcome}");
    assert_eq!(sandbox.show(1)["fields"]["tiv_usd"]["value"], Value::Null);
    with_key(&sandbox, &["llm", "ask", "1"]);
    let field = &sandbox.show(1)["fields"]["tiv_usd"];
    assert_eq!((&field["value"], &field["needs_review"], &field["page"]), (&json!("7500"), &json!(true), &json!(1)));

    import(
        &sandbox,
        Invoice { lines: vec![("Toner".into(), 3, 400)], total: Some("19.40".into()), ..Invoice::default() }.pdf(),
    );
    assert!(with_key(&sandbox, &["llm", "ask", "2"]).contains("fails a check"));
    assert_eq!(sandbox.show(2)["fields"]["total"]["value"], "19.40");
}
