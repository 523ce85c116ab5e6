//! Installing the OCR models.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;

use sha2::{Digest, Sha256};
use vouch::read::models::{self, DETECTOR, ModelsError, Published, RECOGNISER};

use super::test_models;
use crate::support::Sandbox;

const MODEL: &str = "weights";

/// Answers as the publisher would, and in each wrong way, by the path asked for.
fn serve() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut connection in listener.incoming().flatten() {
            let lines = BufReader::new(&connection).lines().map_while(Result::ok);
            let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let (head, body) = match request[0].split(' ').nth(1).unwrap() {
                "/model" => ("200 OK\r\nContent-Length: 7", MODEL),
                "/moved" => ("302 Found\r\nLocation: /model\r\nContent-Length: 0", ""),
                "/other" => ("200 OK\r\nContent-Length: 7", "sign in"),
                "/cut" => ("200 OK\r\nContent-Length: 7", "wei"),
                _ => ("404 Not Found\r\nContent-Length: 0", ""),
            };
            let _ = write!(connection, "HTTP/1.1 {head}\r\nConnection: close\r\n\r\n{body}");
        }
    });
    address
}

/// Downloads a good detector, then a recogniser from `path`.
fn download(folder: &Path, path: &str, go_on: &mut dyn FnMut(u64, u64) -> bool) -> Result<(), ModelsError> {
    let (address, sha256) = (serve(), &hex::encode(Sha256::digest(MODEL)));
    let urls = [format!("{address}/model"), format!("{address}{path}")];
    let files =
        [(DETECTOR, &urls[0]), (RECOGNISER, &urls[1])].map(|(name, url)| Published { name, url, sha256, bytes: 7 });
    models::download_into(folder, &files, go_on)
}

fn files_in(folder: &Path) -> usize {
    std::fs::read_dir(folder).unwrap().count()
}

#[test]
fn a_download_follows_redirects_and_reports_progress() {
    let (sandbox, mut last) = (Sandbox::new(), (0, 0));
    let mut go_on = |done, total| {
        last = (done, total);
        true
    };
    download(&sandbox.path("models"), "/moved", &mut go_on).unwrap();
    assert_eq!((last, files_in(&sandbox.path("models"))), ((14, 14), 2));
    assert_eq!(std::fs::read_to_string(sandbox.path("models").join(RECOGNISER)).unwrap(), MODEL);
}

#[test]
fn a_failed_download_says_why_and_installs_nothing() {
    let folder = Sandbox::new();
    let cases = [
        ("/other", true, "not the expected file"),
        ("/cut", true, "Could not download"),
        ("/gone", true, "404"),
        ("/model", false, "stopped"),
    ];
    for (path, go_on, cause) in cases {
        let error = download(&folder.path("models"), path, &mut |_, _| go_on).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(files_in(&folder.path("models")), 0);
    }
}

#[test]
fn models_from_a_folder_are_installed_only_if_they_work() {
    let sandbox = Sandbox::new();
    sandbox.write("scan.webp", include_bytes!("files/photo.webp"));
    sandbox.write(Path::new("broken").join(DETECTOR), MODEL);
    assert!(sandbox.error(&["models", "install", "--from", "broken"]).contains(RECOGNISER));
    sandbox.write(Path::new("broken").join(RECOGNISER), MODEL);
    assert!(sandbox.error(&["models", "install", "--from", "broken"]).contains("not usable"));
    assert_eq!(files_in(&sandbox.path("models")), 0);

    sandbox.ok(&["models", "install", "--from", test_models().to_str().unwrap()]);
    assert!(sandbox.ok(&["parse", "scan.webp", "--format", "text"]).stdout.contains("Total 87.20"));
}
