"""usage: rust_bindings.py HEADER_FOLDER OUTPUT

Writes the Rust crate's module `sys`: the structs, tables and constants of the SDK's headers, under
their C names. It knows only as much C as those headers use, and stops at a member that it does not.
"""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

HEADERS = ("errors plugin blocks format gpu graph shadow lighting ext/files ext/opener ext/past ext/state "
           "ext/scene_data ext/scene").split()

SCALARS = {"void": "c_void", "char": "c_char", "float": "f32", "double": "f64"}
SCALARS |= {f"{sign}int{bits}_t": f"{sign or 'i'}{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)}
KEYWORDS = {"type", "use", "loop", "move", "ref", "in", "fn", "box", "match", "mod", "where"}

COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
DECLARATION = re.compile(r"^(?:typedef )?struct (?P<struct>\w+) \{(?P<members>[^{}]*)\}|^enum \{(?P<enum>[^{}]*)\}"
                         r"|^typedef (?P<base>\w+) (?P<alias>\w+);|^#define (?P<macro>GOBO_\w+) +(?P<value>.+)$",
                         re.MULTILINE)
VARIABLES = re.compile(r"(const )?(?:struct )?(\w+) (.+)")
DECLARATOR = re.compile(r"((?:\*(?:const )?)*)(\w*)(?:\[(\w+)\])?")
FUNCTION = re.compile(r"(.+?)\(\*(\w+)\)\((.*)\)")

PREAMBLE = """//! The SDK's C declarations. This file is generated from the headers, which document them.
//! `Default` gives zeros, with `size` set. Text constants lack the zero that C needs at their end.
#![allow(non_camel_case_types)]
use std::os::raw::{c_char, c_void};
"""


def variables(declaration: str, is_parameter: bool = False) -> Iterator[tuple[str, str]]:
    """The names and Rust types of a declaration such as `const char *name, *doc`."""
    parts = VARIABLES.fullmatch(declaration)
    if not parts:
        sys.exit(f"rust_bindings.py: cannot read '{declaration}'")
    for text in parts[3].split(","):
        declarator = DECLARATOR.fullmatch(text.strip())
        if not declarator:
            sys.exit(f"rust_bindings.py: cannot read '{declaration}'")
        stars, name, length = declarator.groups()
        rust, constant = SCALARS.get(parts[2], parts[2]), bool(parts[1])
        for qualifier in stars.split("*")[1:] + [""] * bool(length and is_parameter):
            rust, constant = f"*{'const' if constant else 'mut'} {rust}", bool(qualifier)
        if length and not is_parameter:
            rust = f"[{rust}; {length if length.isdigit() else length + ' as usize'}]"
        yield (f"r#{name}" if name in KEYWORDS else name), rust


def members(declaration: str, is_parameter: bool = False) -> Iterator[tuple[str, str]]:
    if not (function := FUNCTION.fullmatch(declaration)):
        yield from variables(declaration, is_parameter)
        return
    texts = [] if function[3] == "void" else re.split(r", (?![^(]*\))", function[3])
    parameters = ", ".join(f"{name}: {rust}" for text in texts for name, rust in members(text, True))
    name, result = next(variables(function[1] + function[2]))
    yield name, f'Option<unsafe extern "C" fn({parameters}){"" if result == "c_void" else " -> " + result}>'


def structure(name: str, body: str) -> str:
    fields = [field for text in body.split(";")[:-1] for field in members(" ".join(text.split()))]
    rows = "".join(f"    pub {field}: {rust},\n" for field, rust in fields)
    zeros = "unsafe { std::mem::zeroed() }"
    default = f"Self {{ size: std::mem::size_of::<Self>() as u32, ..{zeros} }}" if fields[0][0] == "size" else zeros
    return (f"\n#[repr(C)]\n#[derive(Clone, Copy)]\npub struct {name} {{\n{rows}}}\n\n"
            f"impl Default for {name} {{\n    fn default() -> Self {{\n        {default}\n    }}\n}}\n")


def enumeration(body: str) -> Iterator[str]:
    rust, following = "gobo_status" if "GOBO_OK" in body else "u32", "0"
    for item in filter(None, map(str.strip, body.split(","))):
        name, _, value = " ".join(item.split()).partition(" = ")
        yield f"pub const {name}: {rust} = {value or following};"
        following = f"{name} + 1"


def macro(name: str, value: str) -> Iterator[str]:
    """Numbers, texts and lists of texts. Other macros are helpers for C."""
    value = " ".join(value.split()).replace("UINT32_MAX", "u32::MAX")
    items = value.split(", ")
    if re.fullmatch(r"\d+|u32::MAX", value):
        yield f"pub const {name}: u32 = {value};"
    elif re.fullmatch(r'"[^"]*"', value):
        yield f"pub const {name}: &str = {value};"
    elif all(re.fullmatch(r'"[^"]*"', item) for item in items):
        yield f"pub const {name}: &[&str] = &[{value}];"


def translate(header: str, lists: dict[str, str]) -> Iterator[str]:
    for found in DECLARATION.finditer(COMMENT.sub("", header).replace("\\\n", "")):
        if found["struct"]:
            yield structure(found["struct"], found["members"])
        elif found["enum"]:
            yield from enumeration(found["enum"])
        elif found["alias"]:
            yield f"pub type {found['alias']} = {SCALARS[found['base']]};"
        else:
            lists[found["macro"]] = re.sub(r"\bGOBO_\w+", lambda used: lists.get(used[0], used[0]), found["value"])
            yield from macro(found["macro"], lists[found["macro"]])


def main(folder: str, output: str) -> None:
    lines = [PREAMBLE]
    lists: dict[str, str] = {}
    for name in HEADERS:
        lines += [f"\n// gobo/{name}.h\n", *translate(Path(folder, f"{name}.h").read_text(encoding="utf-8"), lists)]
    Path(output).parent.mkdir(parents=True, exist_ok=True)
    Path(output).write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
