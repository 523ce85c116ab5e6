//! One corrected document teaches its issuer's next ones.

use fastrand::Rng;
use vouch::learn;
use vouch::model::{Company, Field, Origin, Profile, Proposal, Row};

use super::*;

const FIELDS: [&str; 7] = ["invoice_number", "po_number", "invoice_date", "due_date", "subtotal", "tax", "total"];

/// An issuer whose labels are in no language, and who puts the month first or the day.
struct Issuer {
    name: String,
    labels: Vec<String>,
    month_first: bool,
    labels_above: bool,
    /// The order of the head's fields and of its decoys.
    order: Vec<usize>,
}

struct Sample {
    page: Page,
    values: Vec<String>,
    /// Description, quantity, unit price and amount.
    items: Vec<[String; 4]>,
}

impl Issuer {
    fn new(random: &mut Rng) -> Self {
        let mut word = || {
            let syllables: String = (0..3)
                .flat_map(|_| [random.choice(['k', 'v', 'z', 'g', 'x', 'q']), random.choice(['a', 'o', 'u', 'y'])])
                .flatten()
                .collect();
            syllables[..1].to_uppercase() + &syllables[1..]
        };
        let (name, labels) = (format!("{} {}", word(), word()), (0..13).map(|_| word()).collect());
        let mut order = vec![0, 1, 2, 3, 7, 8];
        random.shuffle(&mut order);
        Self { name, labels, month_first: random.bool(), labels_above: random.bool(), order }
    }

    fn sample(&self, random: &mut Rng) -> Sample {
        let money = |cents: u32| format!("{}.{:02}", cents / 100, cents % 100);
        let goods = ["Rope", "Brass hinge", "Lamp oil", "Canvas roll", "Deck paint"];
        let rows: Vec<(usize, u32, u32)> = (0..random.usize(1..12))
            .map(|_| (random.usize(..goods.len()), random.u32(2..9), random.u32(200..9000)))
            .collect();
        let net: u32 = rows.iter().map(|(_, quantity, price)| quantity * price).sum();
        let items: Vec<[String; 4]> = rows
            .iter()
            .map(|&(good, quantity, price)| {
                [goods[good].to_owned(), quantity.to_string(), money(price), money(quantity * price)]
            })
            .collect();
        let (month, day) = (random.u8(1..6), random.u8(7..13));
        let iso = |month: u8| format!("2025-{month:02}-{day:02}");
        let printed = |month: u8| {
            if self.month_first { format!("{month:02}/{day:02}/2025") } else { format!("{day:02}/{month:02}/2025") }
        };
        let mut code = || random.u32(10_000..99_999).to_string();
        let values =
            vec![code(), code(), iso(month), iso(month + 1), money(net), money(net / 10), money(net + net / 10)];
        let shown = [&values[..2], &[printed(month), printed(month + 1)], &values[4..], &[code(), printed(9)]].concat();

        let labels = &self.labels;
        let row = |cells: &dyn Fn(usize) -> String| {
            self.order.iter().map(|&field| format!("{:15}", cells(field))).collect::<String>()
        };
        let head = match self.labels_above {
            true => format!("{}\n{}", row(&|field| labels[field].clone()), row(&|field| shown[field].clone())),
            false => {
                self.order.iter().map(|&field| format!("{:50}{:12}{}\n", "", labels[field], shown[field])).collect()
            }
        };
        let line = |cells: &[String]| format!("{:30}{:>10}{:>14}{:>14}\n", cells[0], cells[1], cells[2], cells[3]);
        let table: String = [line(&labels[9..])].into_iter().chain(items.iter().map(|item| line(item))).collect();
        let totals: String =
            (4..7).map(|field| format!("{:42}{:12}{:>14}\n", "", labels[field], shown[field])).collect();
        let text = format!("!{}\n9 Pier Road\n\nBill to:\nMeadow Bakery Ltd\n\n{head}\n\n{table}\n{totals}", self.name);
        Sample { page: page(1, &text), values, items }
    }

    /// What a clerk teaches by typing every value of one document.
    fn lesson(&self, sample: &Sample) -> Profile {
        let (knowledge, pages) = (Knowledge::default(), std::slice::from_ref(&sample.page));
        let class = &knowledge.classes[0];
        let proposal: Proposal = extract::document(pages, None, &knowledge, Some(class));
        let typed = |value: &String| Field::certain(Some(value.clone()), Origin::Entered, None);
        let mut approved = proposal.record.clone();
        approved.fields["vendor_name"] = typed(&self.name);
        FIELDS.iter().zip(&sample.values).for_each(|(name, value)| approved.fields[*name] = typed(value));
        let cells = |item: &[String; 4]| {
            COLUMNS.iter().zip(item).map(|(column, value)| ((*column).to_owned(), typed(value))).collect()
        };
        approved.table_mut("line_items").rows =
            (1..).zip(&sample.items).map(|(id, item)| Row { id, cells: cells(item) }).collect();
        learn::lesson(pages, &proposal, &approved, class).unwrap()
    }
}

const COLUMNS: [&str; 4] = ["description", "quantity", "unit_price", "amount"];

fn knowing(lessons: Vec<Profile>) -> Knowledge {
    Knowledge::new(Knowledge::default().classes, Company::default(), learn::profiles(lessons))
}

#[test]
fn one_correction_teaches_labels_that_no_vocabulary_holds() {
    let mut random = Rng::with_seed(4);
    let issuers: Vec<Issuer> = (0..12).map(|_| Issuer::new(&mut random)).collect();
    let knowledge = knowing(issuers.iter().map(|issuer| issuer.lesson(&issuer.sample(&mut random))).collect());
    let mut unaided = 0;
    for issuer in issuers.iter().flat_map(|issuer| [issuer; 3]) {
        let sample = issuer.sample(&mut random);
        let expected: Vec<(&str, &str)> = FIELDS.into_iter().zip(sample.values.iter().map(String::as_str)).collect();
        let before = read_with(sample.page.clone(), &Knowledge::default());
        unaided += expected.iter().filter(|(name, value)| before.value(name) == Some(value)).count();

        let record = read_with(sample.page, &knowledge);
        assert_values(&record, &expected);
        assert_eq!(lines(&record, &COLUMNS), sample.items.iter().map(|item| item.join(" | ")).collect::<Vec<_>>());
        assert!(
            !record.needs_review(),
            "{:?} {:?}",
            record.findings,
            record.fields_and_cells().filter(|field| field.needs_review).collect::<Vec<_>>()
        );
    }
    assert!(unaided * 10 < 7 * 36 * FIELDS.len(), "the documents are too easy to show learning");
}

#[test]
fn a_profile_holds_no_value_and_touches_no_other_issuer() {
    let mut random = Rng::with_seed(5);
    let issuer = Issuer::new(&mut random);
    let sample = issuer.sample(&mut random);
    let lesson = issuer.lesson(&sample);
    let stored = serde_json::to_string(&lesson).unwrap();
    assert!(sample.values.iter().all(|value| !stored.contains(value)), "{stored}");

    let knowledge = knowing(vec![lesson]);
    let same_layout = Issuer { name: "Quayside Supplies".to_owned(), ..issuer }.sample(&mut random).page;
    let mentions_issuer = page(1, &format!("{}\nShipped by {}", invoice(HEAD, TOTALS), knowledge.profiles()[0].issuer));
    for page in [same_layout, mentions_issuer] {
        assert_eq!(read_with(page.clone(), &knowledge), read_with(page, &Knowledge::default()));
    }
}

#[test]
fn a_value_that_the_clerk_emptied_stays_empty_and_a_name_takes_its_proper_form() {
    let text = |order: &str| invoice(&format!("{HEAD}\nPO number: {order}"), TOTALS);
    let (knowledge, pages) = (Knowledge::default(), [page(1, &text("4711"))]);
    let proposal = extract::document(&pages, None, &knowledge, None);
    let mut approved = proposal.record.clone();
    approved.fields["po_number"] = Field::certain(None, Origin::Entered, None);
    approved.fields["vendor_name"] = Field::certain(Some("HT Holdings plc".to_owned()), Origin::Entered, None);
    let lesson = learn::lesson(&pages, &proposal, &approved, &knowledge.classes[0]).unwrap();
    assert_values(
        &read_with(page(1, &text("4800")), &knowing(vec![lesson])),
        &[("po_number", ""), ("vendor_name", "HT Holdings plc")],
    );
}

#[test]
fn the_buyer_that_several_issuers_address_is_the_users_company() {
    let mut random = Rng::with_seed(6);
    let issuers: Vec<Issuer> = (0..3).map(|_| Issuer::new(&mut random)).collect();
    let lessons: Vec<Profile> = issuers.iter().map(|issuer| issuer.lesson(&issuer.sample(&mut random))).collect();
    let company = |lessons: &[Profile]| learn::folder(&[], lessons, &Company::default(), true).company;
    assert_eq!(company(&lessons[..1]), Company::default());
    assert_eq!(company(&lessons).names, ["Meadow Bakery Ltd"]);
}

/// What approving a page as it was read teaches.
fn approving(page: Page, change: impl FnOnce(&mut Record)) -> Knowledge {
    let (knowledge, pages) = (Knowledge::default(), [page]);
    let proposal = extract::document(&pages, None, &knowledge, None);
    let mut approved = proposal.record.clone();
    change(&mut approved);
    knowing(vec![learn::lesson(&pages, &proposal, &approved, &knowledge.classes[0]).unwrap()])
}

#[test]
fn a_scanned_name_that_agrees_with_a_known_vendor_needs_no_stop() {
    let text = invoice(HEAD, TOTALS).replace("billing@harbourtools.example", "");
    let knowledge = approving(page(1, &text), |_| ());
    for (printed, is_known) in [("Harbour Tools", true), ("Harbour Tocls", true), ("Harbour Tiles", false)] {
        let vendor =
            read_with(scanned(&text.replace("Harbour Tools", printed)), &knowledge).fields["vendor_name"].clone();
        assert_eq!(vendor.value.as_deref() == Some("Harbour Tools Ltd") && !vendor.needs_review, is_known, "{printed}");
    }
}

#[test]
fn a_doubt_about_rows_is_asked_once_unless_they_were_corrected() {
    let nameless = |price: &str| {
        let text = invoice(HEAD, TOTALS).replace("Oil stone", "         ");
        page(1, &text.replace("3           20.00", price))
    };
    let (first, next) = (nameless("3           20.00"), nameless("2           30.00"));
    assert!(read_with(next.clone(), &Knowledge::default()).needs_review());
    assert!(!read_with(next.clone(), &approving(first.clone(), |_| ())).needs_review());
    let name_it = |record: &mut Record| {
        let name = Field::certain(Some("Oil stone".to_owned()), Origin::Entered, None);
        record.table_mut("line_items").rows[1].cells.insert("description".to_owned(), name);
    };
    assert!(read_with(next, &approving(first, name_it)).needs_review());
}

#[test]
fn a_known_tax_id_is_found_without_its_label_but_is_never_supplied() {
    let with = |line: &str| page(1, &format!("{}\n\n{line}", invoice(HEAD, TOTALS)));
    let typed = Field::certain(Some("5502252958".to_owned()), Origin::Entered, None);
    let knowledge = approving(with("Zork 5502252958 - Blip 4410"), |record| record.fields["vendor_tax_id"] = typed);
    assert_values(&read_with(with("Thank you - 5502252958 - Blip"), &knowledge), &[("vendor_tax_id", "5502252958")]);
    assert_values(&read_with(with("Thank you"), &knowledge), &[("vendor_tax_id", "")]);
}

#[test]
fn a_column_that_was_empty_on_the_approved_document_is_read_on_the_next() {
    let without = invoice(HEAD, TOTALS)
        .replace("2          120.00", &" ".repeat(17))
        .replace("3           20.00", &" ".repeat(17));
    let record = read_with(page(1, &invoice(HEAD, TOTALS)), &approving(page(1, &without), |_| ()));
    assert_eq!(lines(&record, &COLUMNS), ["Bench vice | 2 | 120.00 | 240.00", "Oil stone | 3 | 20.00 | 60.00"]);
}

#[test]
fn approving_a_column_that_holds_both_quantity_and_description_loses_neither() {
    let slip = |names: [&str; 2]| {
        let figures = |quantity: &str, price: &str, amount: &str| format!("{quantity:42}{price:12}{amount:>6}");
        let (header, rows) =
            (figures("Qty", "Price", "Amount"), [figures("2", "2.50", "5.00"), figures("3", "0.90", "2.70")]);
        let table = format!("{header}\n{}\n{}\n{}\n{}", names[0], rows[0], names[1], rows[1]);
        page(1, &letter(&format!("{table}\n\n{:42}Total        £7.70", "")))
    };
    let (first, next) = (slip(["Plums loose", "Rye bread sliced"]), slip(["Pears loose", "Oat milk"]));
    let alone = lines(&read_with(next.clone(), &Knowledge::default()), &COLUMNS);
    assert_eq!(alone, ["Pears loose | 2 | 2.50 | 5.00", "Oat milk | 3 | 0.90 | 2.70"]);
    assert_eq!(lines(&read_with(next, &approving(first, |_| ())), &COLUMNS), alone);
}

#[test]
fn a_lesson_never_turns_an_invoice_into_a_credit_or_sets_it_aside_unasked() {
    let (knowledge, pages) = (Knowledge::default(), [page(1, &invoice(HEAD, TOTALS))]);
    for name in ["credit_note", "other"] {
        let class = knowledge.class(name).unwrap();
        let proposal = extract::document(&pages, None, &knowledge, Some(class));
        let lesson = learn::lesson(&pages, &proposal, &proposal.record, class).unwrap();
        let next = read_with(page(1, &invoice(&HEAD.replace("417", "418"), TOTALS)), &knowing(vec![lesson]));
        assert_eq!(next.class, name);
        assert!(codes(&next).contains(&vouch::model::FindingCode::UncertainClass), "{name}");
    }
}

#[test]
fn headings_that_differ_only_in_a_sign_teach_nothing_about_each_other() {
    let tables = [
        "Description                          Unit          £/Unit        Amount",
        "#  Description                                 Unit price        Amount",
    ];
    for (header, start) in tables.into_iter().zip(["", "1  "]) {
        let row = |name: &str, figures: &str| format!("{:40}{figures}", format!("{start}{name}"));
        let rows =
            [row("Bench vice", "2          120.00        240.00"), row("Oil stone", "3           20.00         60.00")];
        let sums = BODY.split_once("\n\n").unwrap().1;
        let document = page(1, &letter(&format!("{header}\n{}\n\n{sums}", rows.join("\n"))));
        let record = read_with(document.clone(), &approving(document, |_| ()));
        assert_eq!(
            lines(&record, &COLUMNS),
            ["Bench vice | 2 | 120.00 | 240.00", "Oil stone | 3 | 20.00 | 60.00"],
            "{header}"
        );
    }
}

#[test]
fn approving_a_sample_as_it_was_read_changes_none_of_its_values() {
    let batch = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/batch");
    let (unaided, mut taught) = (Knowledge::default(), 0);
    for path in std::fs::read_dir(batch).unwrap().map(|entry| entry.unwrap().path()) {
        let pages = vouch::read::read(&std::fs::read(&path).unwrap(), &Default::default()).unwrap().pages;
        let proposal = extract::document(&pages, None, &unaided, None);
        let class = unaided.class(&proposal.record.class).unwrap();
        let Some(lesson) = learn::lesson(&pages, &proposal, &proposal.record, class) else { continue };
        let again = extract::document(&pages, None, &knowing(vec![lesson]), None).record;
        assert!(vouch::model::review::Values::are_same(&again, &proposal.record), "{path:?}");
        taught += 1;
    }
    assert!(taught > 10);
}
