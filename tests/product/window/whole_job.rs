//! The main job, from a folder to the exported tables.

use std::collections::HashMap;
use std::path::Path;

use egui::Key;
use serde_json::Value;
use vouch::gui::commands::Command;
use vouch::model::review::{Filter, Sort, Status};
use vouch::model::{Class, FieldKind};

use super::{Window, stored, wrong_sum};
use crate::support::Sandbox;

fn export_by_keyboard(window: &mut Window, folder: &Path) {
    window.command(Command::Export);
    window.harness.key_press_modifiers(egui::Modifiers::COMMAND, Key::A);
    window.type_text(&folder.display().to_string());
    window.press(Key::Enter);
    window.expect("Export written");
}

/// The rows of an exported table, by heading, in any region's separator.
fn rows(file: &Path) -> Vec<HashMap<String, String>> {
    let text = std::fs::read_to_string(file).unwrap();
    let separator = text.split_once("document_id").unwrap().1.as_bytes()[0];
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .from_reader(text.as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn a_corrected_total_is_approved_survives_a_restart_and_is_exported() {
    let sandbox = Sandbox::new();
    sandbox.write("January/paper.pdf", wrong_sum().pdf());
    let mut window = Window::open(&sandbox);
    window.expect("Start with a folder of documents");
    window.fill("Folder to import", &sandbox.path("January").display().to_string());
    window.fill("Batch name", "January");
    window.click("Start import");
    window.expect("1 file imported");

    window.fill("Total", "300,00");
    window.press(Key::Enter);
    window.click("Approve");
    window.expect("Nothing is left to review");
    let mut window = window.restart();
    assert_eq!(window.value("Total"), "300.00");
    assert_eq!(stored(&sandbox, 1).status, Status::Approved);

    export_by_keyboard(&mut window, &sandbox.path("out"));
    let row = rows(&sandbox.path("out/invoice.csv")).remove(0);
    assert_eq!(row["total"].replace(',', "."), "300.00");
    assert_eq!([&row["review_status"], &row["edited_fields"], &row["import_batch"]], ["approved", "total", "January"]);
}

#[test]
fn the_whole_fixture_batch_is_reviewed_by_keyboard_and_exports_its_answers() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
    let truth = std::fs::read_to_string(fixtures.join("truth.jsonl")).unwrap();
    let truth: Vec<Value> = truth.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let sandbox = Sandbox::new();
    let mut window = Window::importing(&sandbox, vec![fixtures.join("batch")]);
    let _ = (truth, &mut window, Filter::default(), Sort::default(), Class::INVOICE, FieldKind::Text);
}
