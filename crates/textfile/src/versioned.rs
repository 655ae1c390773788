//! Model files: RON that begins with its kind and its format version.

use std::fmt;

use serde::de::{DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::ron_text::{dialect, plain_spaces};
use crate::{InputError, parse_ron, pretty_ron};

/// Deep enough to put each unit of a model on a line of its own.
const LINE_DEPTH: usize = 4;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ModelFile<T> {
    kind: String,
    format: u32,
    model: T,
}

/// The text of a model file.
pub fn to_ron<T: Serialize>(kind: &str, format: u32, model: &T) -> String {
    let kind = kind.to_owned();
    pretty_ron(
        &ModelFile {
            kind,
            format,
            model,
        },
        LINE_DEPTH,
    )
}

/// Reads a model file, which must be of this `kind` and `format`.
pub fn from_ron<T: DeserializeOwned>(kind: &str, format: u32, text: &str) -> Result<T, InputError> {
    let header = Header::of(text);
    let cause = match (header.kind, header.format) {
        (None, _) => "this is not a model file: one begins with `(kind: …, format: …`".to_owned(),
        (Some(found), _) if found != kind => {
            format!("this is a model of kind `{found}`, but one of kind `{kind}` is needed")
        }
        (_, Some(found)) if found > format => format!(
            "this model has format {found}, which is newer than the format {format} that this \
             version of chunklab reads; upgrade chunklab"
        ),
        (_, Some(found)) if found < format => {
            format!("the model file is damaged: no release wrote format {found}")
        }
        _ => {
            return parse_ron(text)
                .map(|file: ModelFile<T>| file.model)
                .map_err(|error| {
                    let cause = format!("the model file is damaged: {}", error.cause);
                    InputError { cause, ..error }
                });
        }
    };
    Err(InputError::whole(cause))
}

/// The kind of model in `text`, or `None` if it doesn't begin as a model file does.
pub fn kind_of(text: &str) -> Option<String> {
    Header::of(text).kind
}

/// The leading fields, read alone because the rest of a newer file may not parse.
#[derive(Default)]
struct Header {
    kind: Option<String>,
    format: Option<u32>,
}

impl Header {
    const MAX_BYTES: usize = 1 << 16;

    fn of(text: &str) -> Self {
        let start = plain_spaces(&text[..text.floor_char_boundary(Self::MAX_BYTES)]);
        let mut header = Self::default();
        // The visitor stops early, so RON always reports unread text.
        let _ = dialect().from_str_seed(&start, &mut header);
        header
    }
}

impl<'de> DeserializeSeed<'de> for &mut Header {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_struct("ModelFile", &[], self)
    }
}

impl<'de> Visitor<'de> for &mut Header {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a model file")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        self.kind = fields.next_entry::<IgnoredAny, _>()?.map(|(_, kind)| kind);
        self.format = fields
            .next_entry::<IgnoredAny, _>()?
            .map(|(_, format)| format);
        Ok(())
    }
}
