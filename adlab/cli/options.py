"""The flags that several commands share, and the reading choices that they make."""

from typing import Annotated, Any

from typer import Option

from adlab.core.errors import AdlabError


def text_option(about: str, metavar: str) -> Any:
    return Option(help=about, metavar=metavar)


def several_option(about: str, metavar: str) -> Any:
    return text_option(f"{about} Repeat for several.", metavar)


def file_option(about: str) -> Any:
    return Option(help=about, metavar="FILE", dir_okay=False)


AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Label = Annotated[
    str | None, text_option("The label column, by name or, without a header, by number from 1.", "COLUMN")
]
Anomaly = Annotated[list[str] | None, text_option("A label value that marks an anomaly. Repeat for several.", "VALUE")]
Ignore = Annotated[list[str] | None, text_option("A column that is not a feature. Repeat for several.", "COLUMN")]
Missing = Annotated[list[float] | None, text_option("A number that stands for a missing value.", "CODE")]
MissingIn = Annotated[
    list[str] | None, several_option("A missing code of one column, such as Visitors=-1.", "COLUMN=CODE")
]
BlankIsNormal = Annotated[bool | None, Option("--blank-is-normal", help="A row whose label is blank is normal.")]
Sheet = Annotated[str | None, text_option("The Excel sheet.", "NAME")]
Header = Annotated[int | None, text_option("The header's row, from 1; 0 if there is none.", "ROW")]
Separator = Annotated[str | None, text_option("One of , ; | tab space.", "MARK")]
Decimal = Annotated[str | None, text_option("The decimal mark: . or ,", "MARK")]
Encoding = Annotated[str | None, text_option("Such as utf_8, utf_16 or cp1252.", "NAME")]
Time = Annotated[str | None, text_option("The column that holds each row's time.", "COLUMN")]
Timezone = Annotated[
    str | None, text_option("The zone whose clock the routine follows, such as Europe/Berlin.", "ZONE")
]
Match = Annotated[list[str] | None, several_option("A column that the new file has under another name.", "OLD=NEW")]
KeepNa = Annotated[bool | None, Option("--keep-na", help="Among text categories, read NA as a value.")]


def codes_by_column(pairs: list[str] | None) -> dict[str, list[str]] | None:
    codes: dict[str, list[str]] = {}
    for pair in pairs or ():
        column, _, code = pair.rpartition("=")
        if not column:
            raise AdlabError(f"--missing-in needs a column and a code, such as Visitors=-1, but got “{pair}”.")
        codes.setdefault(column, []).append(code.strip())
    return codes or None


def reading_choices(ignore: list[str] | None, separator: str | None, **choices: Any) -> dict[str, Any]:
    choices["roles"] = dict.fromkeys(ignore, "ignored") if ignore else None
    choices["separator"] = {"tab": "\t", "space": " "}.get(separator or "", separator)
    return {name: value for name, value in choices.items() if value is not None}
