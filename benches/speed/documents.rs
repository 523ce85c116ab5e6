//! Made-up documents of many vendors, in several classes, lengths and places on the page.

use fastrand::Rng;

use crate::invoice::{Invoice, pdf};

const VENDORS: u64 = 2_000;
const SYLLABLES: [&str; 16] =
    ["al", "bor", "cam", "del", "es", "fen", "gar", "hol", "ing", "kel", "lor", "mar", "nor", "os", "ton", "wick"];
const TRADES: [&str; 6] = ["Paper Ltd", "Logistics plc", "Systems Inc.", "Werkzeug GmbH", "Bureau SARL", "& Sons Ltd"];
const GOODS: [&str; 10] =
    ["Toner", "Cable", "Consulting", "Pallet", "Licence", "Repair of", "Freight to", "Hire of", "Paint", "Bolts"];
const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// The same number always gives the same document, and no two are alike.
pub fn invoice(number: usize) -> Invoice {
    let mut random = Rng::with_seed(number as u64);
    let mut vendor = vendor(&mut random);
    let title = match random.u8(..20) {
        0 => "Credit Note",
        1 | 2 => "Purchase Order",
        3..=5 => "Receipt",
        _ => "Invoice",
    };
    let (day, month, year) = (random.u8(1..29), random.usize(..12), random.u16(2021..2026));
    let lines = (0..1 + random.usize(..4) * random.usize(..6)).map(|_| {
        let description = format!("{} {}", GOODS[random.usize(..GOODS.len())], word(&mut random));
        (description, random.i64(1..40), 5 * random.i64(20..20_000))
    });
    Invoice {
        title: title.to_owned(),
        vendor: format!("{} {} {}", word(&mut vendor), word(&mut vendor), TRADES[vendor.usize(..TRADES.len())]),
        tax_id: tax_id(&mut vendor),
        iban: iban(&mut vendor),
        number: format!("{}{}-{number:06}", vendor.uppercase(), vendor.uppercase()),
        date: if vendor.bool() {
            format!("{day} {} {year}", MONTHS[month])
        } else {
            format!("{year}-{:02}-{day:02}", month + 1)
        },
        lines: lines.collect(),
        details: random
            .bool()
            .then(|| ("Customer no".to_owned(), vendor.u32(1000..99_999).to_string()))
            .into_iter()
            .collect(),
        total: (random.u8(..20) == 0).then(|| format!("{}.00", random.u32(100..9_999))),
        ..Invoice::default()
    }
}

pub fn as_pdf(number: usize) -> Vec<u8> {
    let mut vendor = vendor(&mut Rng::with_seed(number as u64));
    if vendor.bool() {
        return invoice(number).pdf();
    }
    let (right, down, mirrored) = (vendor.f32() * 20.0, vendor.f32() * 40.0, vendor.bool());
    let mut page = invoice(number).page();
    for (left, baseline, _) in &mut page {
        let is_heading = *baseline < 250.0 && mirrored;
        *left += right + if is_heading { if *left < 300.0 { 300.0 } else { -290.0 } } else { 0.0 };
        *baseline += down;
    }
    let terms = (0..30).map(|line| {
        let words: Vec<_> = (0..9).map(|_| word(&mut vendor).to_lowercase()).collect();
        (50.0, 80.0 + 14.0 * line as f32, words.join(" "))
    });
    let pages = [page, terms.collect()];
    pdf(&pages[..if number.is_multiple_of(4) { 2 } else { 1 }])
}

/// A few vendors send many documents, and most send few.
fn vendor(random: &mut Rng) -> Rng {
    let most = random.u64(1..=VENDORS);
    Rng::with_seed(u64::MAX - random.u64(..most))
}

fn word(random: &mut Rng) -> String {
    let word: String = (0..3).map(|_| SYLLABLES[random.usize(..SYLLABLES.len())]).collect();
    word[..1].to_uppercase() + &word[1..]
}

fn tax_id(random: &mut Rng) -> String {
    let digits = random.u32(1_000_000..10_000_000).to_string();
    let sum: u32 = digits.bytes().zip((2..=8).rev()).map(|(digit, weight)| u32::from(digit - b'0') * weight).sum();
    format!("GB{digits}{:02}", (97 - sum % 97) % 97)
}

fn iban(random: &mut Rng) -> String {
    const COUNTRY_AS_DIGITS: u128 = 131_400;
    let account = random.u128(10_u128.pow(17)..10_u128.pow(18));
    format!("DE{:02}{account}", 98 - (account * 1_000_000 + COUNTRY_AS_DIGITS) % 97)
}
