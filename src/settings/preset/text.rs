//! The preset file format.

use std::{io, path::Path};

use ron::{
    Error, Options,
    error::{Position, SpannedError},
    extensions::Extensions,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::Preset;

const VERSION: u32 = 1;
pub(super) const MAX_BYTES: usize = 1 << 20;

/// Why a preset file could not be read. Its message gives the line and the field.
#[derive(thiserror::Error, Clone, Debug)]
#[error("{0}")]
pub struct PresetError(String);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File<P> {
    version: u32,
    effect: String,
    #[serde(default)]
    settings: P,
}

/// Read first, so that a newer version or another effect is not reported as a wrong field.
#[derive(Deserialize)]
#[serde(rename = "File")]
struct Header {
    version: u32,
    effect: String,
}

fn options() -> Options {
    Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

pub(super) fn write<P: Preset>(settings: &P) -> String {
    let file = File { version: VERSION, effect: P::KIND.into(), settings };
    let text = options().to_string_pretty(&file, ron::ser::PrettyConfig::new().new_line("\n"));
    text.expect("settings hold only numbers, strings, lists and enums") + "\n"
}

pub(super) fn read<P: Preset>(bytes: &[u8]) -> Result<P, PresetError> {
    if bytes.len() > MAX_BYTES {
        return Err(PresetError("the file is larger than 1 MiB, the limit for a preset".into()));
    }
    let text = str::from_utf8(bytes)
        .map_err(|error| PresetError(format!("the file is not UTF-8 text ({error})")))?;
    let text = text.trim_start_matches('\u{feff}');
    if text.trim().is_empty() {
        return Err(PresetError("the file is empty".into()));
    }
    // A header that does not parse is left to the full read, which names the field at fault.
    if let Ok((Header { version, effect }, _)) = parse(text) {
        if version != VERSION {
            return Err(PresetError(format!(
                "`version` is {version}, and this bevy_shaderworks reads version {VERSION}"
            )));
        }
        if effect != P::KIND {
            return Err(PresetError(format!("`effect` is \"{effect}\", where \"{}\" is needed", P::KIND)));
        }
    }
    match parse::<File<P>>(text)? {
        (file, None) => Ok(file.settings),
        (_, Some(unknown)) => Err(describe_unknown(text, &unknown)),
    }
}

/// For a game's own settings, which need not have `deny_unknown_fields`.
fn describe_unknown(text: &str, path: &str) -> PresetError {
    // Each name of the path is looked for after the one before.
    let find = |from: usize, name: &str| {
        let is_key = |at: &usize| {
            !text[..*at].ends_with(|letter: char| letter.is_alphanumeric() || letter == '_')
                && text[at + name.len()..].trim_start().starts_with(':')
        };
        text[from..].match_indices(name).map(|(at, _)| from + at).find(is_key).unwrap_or(from)
    };
    let line = text[..path.split('.').fold(0, find)].matches('\n').count() + 1;
    PresetError(format!("line {line}, `{}`: these settings have no such field", path.replace(".?", "")))
}

/// `path` is where serde was. For a slip of punctuation that is only the struct, so the field is
/// found in the text.
fn describe(text: &str, error: SpannedError, path: &str) -> PresetError {
    let Position { line, col } = error.span.end;
    let line_start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
    let column = text[line_start..].char_indices().nth(col - 1);
    let (before, after) = text.split_at(column.map_or(text.len(), |(offset, _)| line_start + offset));

    let path = path.trim_end_matches(['.', '?']);
    let mut place = if path.is_empty() { format!("line {line}") } else { format!("line {line}, `{path}`") };
    let is_punctuation = matches!(
        error.code,
        Error::ExpectedComma
            | Error::ExpectedIdentifier
            | Error::SuggestRawIdentifier(_)
            | Error::ExpectedStructLikeEnd
            | Error::ExpectedMapColon
    );
    let last_field = before.rsplit_once(':').and_then(|(head, _)| {
        head.trim_end().rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_').next()
    });
    if let Some(field) = last_field.filter(|field| is_punctuation && !path.ends_with(field)) {
        place += &format!(", after `{field}`");
    }
    PresetError(match error.code {
        // RON would advise a raw identifier, and no name of ours is one.
        Error::SuggestRawIdentifier(found) => format!("{place}: `{found}` stands where a name is needed"),
        Error::ExpectedComma | Error::ExpectedStructLikeEnd if after.starts_with('.') => {
            format!("{place}: it takes a whole number")
        }
        code => format!("{place}: {code}"),
    })
}

/// With the path of the first field that it left out.
fn parse<T: DeserializeOwned>(text: &str) -> Result<(T, Option<String>), PresetError> {
    let describe = |error, path: &str| describe(text, error, path);
    let mut reader =
        ron::Deserializer::from_str_with_options(text, &options()).map_err(|error| describe(error, ""))?;
    let mut unknown = None;
    let mut note = |path: serde_ignored::Path| _ = unknown.get_or_insert_with(|| path.to_string());
    let value = serde_path_to_error::deserialize(serde_ignored::Deserializer::new(&mut reader, &mut note))
        .map_err(|error| {
            let field = error.path().to_string();
            describe(reader.span_error(error.into_inner()), &field)
        })?;
    reader.end().map_err(|error| describe(reader.span_error(error), ""))?;
    Ok((value, unknown))
}

#[cfg(not(target_arch = "wasm32"))]
pub(super) fn save(path: &Path, text: &str) -> io::Result<()> {
    use io::Write;
    /// Ends a loop of links, which `metadata` then reports.
    const MAX_LINKS: usize = 64;
    // The file is replaced by a rename, which would heed neither a link nor a lock.
    let links = core::iter::successors(Some(path.to_owned()), |link| {
        Some(link.parent()?.join(link.read_link().ok()?))
    });
    let path = links.take(MAX_LINKS).last().unwrap_or_default();
    match path.metadata() {
        Ok(metadata) if metadata.permissions().readonly() => {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    let mut file = atomic_write_file::AtomicWriteFile::open(path)?;
    file.write_all(text.as_bytes())?;
    file.commit()
}

#[cfg(target_arch = "wasm32")]
pub(super) fn save(_: &Path, _: &str) -> io::Result<()> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "a web page has no files; copy the text instead"))
}
