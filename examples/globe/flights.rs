//! Reads flights from a CSV file, as a spreadsheet or a program saves one.

use std::ops::Range;

use jiff::{Timestamp, civil, tz::TimeZone};

pub const MOST_FLIGHTS: usize = 500_000;
pub const DAY: f64 = 86_400.0;
/// A title or a note may stand above the header.
const MOST_ROWS_ABOVE_HEADER: usize = 20;
const COORDINATES: [&str; 4] = ["from_lat", "from_lon", "to_lat", "to_lon"];

#[derive(Clone, Debug, PartialEq)]
pub struct Flight {
    pub name: String,
    /// Latitude and longitude, in degrees north and east.
    pub ends: [[f32; 2]; 2],
    /// Unix seconds.
    pub times: Option<Range<f64>>,
}

/// Letters only, with the usual other names of our columns made into ours.
fn column_name(text: &str) -> String {
    let letters: String =
        text.split('(').next().unwrap_or_default().to_lowercase().matches(char::is_alphanumeric).collect();
    let aliases = [
        ("latitude", "lat"),
        ("longitude", "lon"),
        ("lng", "lon"),
        ("origin", "from"),
        ("destination", "to"),
        ("time", ""),
    ];
    aliases.iter().fold(letters, |name, (other, ours)| name.replace(other, ours))
}

pub fn parse(bytes: &[u8]) -> Result<Vec<Flight>, String> {
    let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n");
    let wanted = COORDINATES.map(column_name);
    let (header, rows) = (b",;\t|".iter())
        .find_map(|delimiter| {
            let mut format = csv::ReaderBuilder::new();
            format.delimiter(*delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
            let mut rows = format.from_reader(text.as_bytes()).into_records();
            let mut headers = (rows.by_ref().take(MOST_ROWS_ABOVE_HEADER).flatten())
                .map(|row| row.iter().map(column_name).collect());
            Some((headers.find(|names: &Vec<_>| wanted.iter().all(|name| names.contains(name)))?, rows))
        })
        .ok_or(format!(
            "it needs a header with {}, and may have departure, arrival and name",
            COORDINATES.join(", ")
        ))?;

    let is_filled = |row: &csv::Result<csv::StringRecord>| {
        row.as_ref().map_or(true, |row| !row.as_slice().trim().is_empty())
    };
    let rows: Vec<_> = rows
        .filter(is_filled)
        .take(MOST_FLIGHTS + 1)
        .collect::<Result<_, _>>()
        .map_err(|error| error.to_string())?;
    if !(1..=MOST_FLIGHTS).contains(&rows.len()) {
        return Err(format!("it must have from 1 to {MOST_FLIGHTS} flights"));
    }

    // The reader counts from before the empty lines that it skips.
    let line_of = |row: &csv::StringRecord| {
        let skipped =
            |start: u64| text.as_bytes()[start as usize..].iter().take_while(|byte| **byte == b'\n').count();
        row.position().map_or(0, |start| start.line() as usize + skipped(start.byte()))
    };
    let read_all = |is_day_first| {
        let read = |row| flight(&header, row, is_day_first).map_err(|cause| (line_of(row), cause));
        rows.iter().map(read).collect::<Result<Vec<_>, _>>()
    };
    match [true, false].map(read_all) {
        [Ok(one_way), Ok(other)] if one_way != other => {
            let line = one_way
                .iter()
                .zip(other)
                .position(|(one, other)| *one != other)
                .map_or(0, |index| line_of(&rows[index]));
            Err(format!(
                "line {line}: its dates could have the day or the month first. Write them as 2026-12-31 14:05"
            ))
        }
        [Ok(flights), _] | [_, Ok(flights)] => Ok(flights),
        [Err(one), Err(other)] => {
            let (line, cause) = one.max(other);
            Err(format!("line {line}: {cause}"))
        }
    }
}

fn flight(header: &[String], row: &csv::StringRecord, is_day_first: bool) -> Result<Flight, String> {
    if row.iter().skip(header.len()).any(|extra| !extra.is_empty()) {
        return Err(format!("it has more than the header's {} fields", header.len()));
    }
    let field = |name| {
        let name = column_name(name);
        header.iter().position(|column| *column == name).and_then(|index| row.get(index)).unwrap_or_default()
    };
    let degrees = |index: usize| {
        let (name, most) = (COORDINATES[index], [90.0, 360.0][index % 2]);
        let value = number(field(name).trim_end_matches('°')).filter(|value| value.abs() <= most);
        value
            .map(|value| value as f32)
            .ok_or(format!("{name} is {:?}, and must be a number from -{most} to {most}", field(name)))
    };
    let ends = [[degrees(0)?, degrees(1)?], [degrees(2)?, degrees(3)?]];

    let time = |name| {
        let advice = "must be Unix seconds, or a time such as 14:05 or 2026-12-31 14:05";
        seconds(field(name), is_day_first).ok_or(format!("{name} is {:?}, and {advice}", field(name)))
    };
    let mut times = None;
    if !(field("departure").is_empty() && field("arrival").is_empty()) {
        let (departure, arrival) = (time("departure")?, time("arrival")?);
        // A spreadsheet's own dates count days from 1899. As seconds, they would make a flight that is over at once.
        let is_in_days = number(field("departure"))
            .is_some_and(|days| (20_000.0..80_000.0).contains(&days) && arrival - days < 3.0);
        let [departure, arrival] = [departure, arrival]
            .map(|time| if is_in_days { ((time - 25_569.0) * DAY).round() } else { time });
        let is_overnight = arrival < departure && time_of_day(field("arrival")).is_some();
        let arrival = arrival + DAY * f64::from(is_overnight);
        times =
            Some((arrival >= departure).then_some(departure..arrival).ok_or("it arrives before it departs")?);
    }
    let name = match [field("name"), field("from"), field("to")] {
        ["", "", ""] => format!("{:.1?} to {:.1?}", ends[0], ends[1]),
        ["", from, to] => format!("{from} to {to}"),
        [name, ..] => name.into(),
    };
    Ok(Flight { name, ends, times })
}

/// With a decimal point or comma.
fn number(text: &str) -> Option<f64> {
    text.replace(',', ".").replace('−', "-").parse().ok().filter(|value: &f64| value.is_finite())
}

fn time_of_day(text: &str) -> Option<civil::Time> {
    ["%H:%M", "%H:%M:%S%.f", "%I:%M %p", "%I:%M:%S %p"]
        .iter()
        .find_map(|format| civil::Time::strptime(format, text).ok())
}

/// A time with no offset is taken as UTC.
fn seconds(text: &str, is_day_first: bool) -> Option<f64> {
    let written = || {
        let (date, time) = text.split_once(' ').unwrap_or(("1970/1/1", text));
        let (date, time) =
            time_of_day(text).map_or((date, time_of_day(time.trim())), |time| ("1970/1/1", Some(time)));
        let slashed = if is_day_first { ["%d/%m/%y", "%d/%m/%Y"] } else { ["%m/%d/%y", "%m/%d/%Y"] };
        let mut formats = slashed.into_iter().chain(["%d.%m.%y", "%d.%m.%Y", "%Y/%m/%d", "%Y-%m-%d"]);
        let is_likely = |date: &civil::Date| date.year() > 1000;
        Some(
            formats
                .find_map(|format| civil::Date::strptime(format, date).ok().filter(is_likely))?
                .to_datetime(time?),
        )
    };
    let moment = || {
        text.parse::<Timestamp>()
            .ok()
            .or_else(|| TimeZone::UTC.to_timestamp(text.parse().ok().or_else(written)?).ok())
    };
    number(text).or_else(|| Some(moment()?.as_duration().as_secs_f64()))
}
