//! Shows an e-invoice that has no page of its own as an ordinary document.

use rust_decimal::Decimal;

use super::data::{Data, Kind, Line, Party};
use crate::model::Page;
use crate::read::typeset::{self, Align, Block, Borders, Cell, Paper, Row, Type};

const WIDTH: f32 = 511.0;
const GAP: Block = Block::Space(16.0);

pub(super) fn pages(data: &Data) -> Vec<Page> {
    let (title, noun) = match &data.kind {
        Kind::Invoice => ("Invoice", "Invoice"),
        Kind::CreditNote => ("Credit note", "Credit note"),
        Kind::Order => ("Purchase order", "Order"),
        Kind::Other(title) => (title.as_str(), "Document"),
    };
    let (seller, buyer) = if data.kind == Kind::Order { ("Supplier", "Buyer") } else { ("Seller", "Bill to") };
    let (number, date) = (format!("{noun} number"), format!("{noun} date"));
    let mut blocks = vec![
        Block::text(title, Type { size: 22.0, bold: true }, Align::Start),
        GAP,
        Block::Beside(vec![party(seller, &data.seller, 0.0), party(buyer, &data.buyer, WIDTH / 2.0)]),
        GAP,
    ];
    blocks.extend(labelled([
        (number.as_str(), data.number.clone()),
        (date.as_str(), data.date.clone()),
        ("Due date", data.due_date.clone()),
        ("Delivery date", data.delivery_date.clone()),
        ("Purchase order number", data.order_number.clone()),
        ("Original invoice number", data.original_number.clone()),
        ("Currency", data.currency.clone()),
    ]));
    if !data.lines.is_empty() {
        blocks.extend([GAP, lines(&data.lines)]);
    }
    blocks.push(GAP);
    blocks.extend(totals(data));
    blocks.push(GAP);
    blocks.extend(labelled([
        ("Payment method", data.payment_method.clone()),
        ("Payment terms", data.payment_terms.clone()),
        (if data.iban().is_some() { "IBAN" } else { "Bank account" }, data.account.clone()),
        ("BIC", data.bic.clone()),
    ]));
    for note in &data.notes {
        blocks.extend([Block::Space(8.0), Block::text(note, Type { size: 9.0, bold: false }, Align::Start)]);
    }
    let mut pages = Vec::new();
    typeset::set_blocks(&mut pages, &Paper::holding(WIDTH), &blocks);
    pages
}

fn cell(left: f32, width: f32, text: impl Into<String>, style: Type, align: Align) -> Cell {
    Cell { left, width, blocks: vec![Block::text(text, style, align)], ..Cell::default() }
}

fn party(role: &str, party: &Party, left: f32) -> Cell {
    let mut cell = cell(left, WIDTH / 2.0, format!("{role}:"), Type::BODY, Align::Start);
    cell.blocks.extend(party.name.iter().map(|name| Block::text(name, Type { size: 12.0, bold: true }, Align::Start)));
    let tax_id = party.tax_id.as_ref().map(|id| format!("Tax ID: {id}"));
    let lines = party.address.iter().cloned().chain(tax_id).chain(party.email.clone());
    cell.blocks.extend(lines.map(|line| Block::text(line, Type::BODY, Align::Start)));
    cell
}

fn labelled<'a>(pairs: impl IntoIterator<Item = (&'a str, Option<String>)>) -> impl Iterator<Item = Block> {
    const LABEL: f32 = 135.0;
    pairs.into_iter().filter_map(|(label, value)| {
        let value = cell(LABEL, WIDTH - LABEL, value?, Type::BODY, Align::Start);
        Some(Block::Beside(vec![cell(0.0, LABEL, format!("{label}:"), Type::BOLD, Align::Start), value]))
    })
}

/// With two decimals or more, but never three: `1.234` could be read as a thousand.
fn money(amount: Decimal) -> String {
    let amount = amount.normalize();
    let decimals = if amount.scale() == 3 { 4 } else { amount.scale().max(2) as usize };
    format!("{amount:.decimals$}")
}

fn count(number: Decimal) -> String {
    if number.normalize().scale() == 3 { money(number) } else { number.normalize().to_string() }
}

fn lines(lines: &[Line]) -> Block {
    const COLUMNS: [(&str, f32, Align); 7] = [
        ("Description", 165.0, Align::Start),
        ("Item code", 76.0, Align::Start),
        ("Quantity", 54.0, Align::End),
        ("Unit", 38.0, Align::Start),
        ("Unit price", 62.0, Align::End),
        ("VAT %", 44.0, Align::End),
        ("Amount", 72.0, Align::End),
    ];
    let row = |texts: [Option<String>; 7], style: Type| {
        let mut left = 0.0;
        let cells = COLUMNS.iter().zip(texts).map(|(&(_, width, align), text)| {
            left += width;
            let borders = Borders { bottom: true, ..Borders::default() };
            Cell { borders, ..cell(left - width, width, text.unwrap_or_default(), style, align) }
        });
        Row { cells: cells.collect(), least_height: 0.0 }
    };
    let texts = |line: &Line| {
        [
            line.description.clone(),
            line.product_code.clone(),
            line.quantity.map(count),
            line.unit.clone(),
            line.unit_price.map(money),
            line.tax_rate.map(|rate| format!("{}%", rate.normalize())),
            line.amount.map(money),
        ]
    };
    let header = row(COLUMNS.map(|column| Some(column.0.to_owned())), Type::BOLD);
    Block::Table([header].into_iter().chain(lines.iter().map(|line| row(texts(line), Type::BODY))).collect())
}

fn totals(data: &Data) -> impl Iterator<Item = Block> {
    let stated = |amount: Option<Decimal>| amount.filter(|amount| !amount.is_zero());
    let mut rows = vec![("Sum of lines", data.lines_total.filter(|_| !data.charges.is_empty()), Type::BODY)];
    rows.extend(data.charges.iter().map(|charge| (charge.label(), Some(charge.amount), Type::BODY)));
    rows.extend([
        ("Net total", data.subtotal(), Type::BODY),
        ("VAT", data.tax, Type::BODY),
        ("Total", data.total, Type::BOLD),
        ("Already paid", stated(data.prepaid), Type::BODY),
        ("Rounding", stated(data.rounding), Type::BODY),
        ("Amount due", data.amount_due, Type::BOLD),
    ]);
    rows.into_iter().filter_map(|(label, amount, style)| {
        let amount = cell(WIDTH - 90.0, 90.0, money(amount?), style, Align::End);
        Some(Block::Beside(vec![cell(WIDTH - 260.0, 170.0, label, style, Align::Start), amount]))
    })
}
