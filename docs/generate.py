"""Write the pages that follow from the code: python docs/generate.py. A test checks that they are current."""

import dataclasses
import inspect
import re
from pathlib import Path

import click

import gopredict as gp
from gopredict.cli import COMMANDS, main
from gopredict.evaluation.metrics.choice import all_metrics
from gopredict.io.artifacts.schema import KINDS, Each, JsonList, Numbers, OneOf, Record
from gopredict.io.readers.specs import OPTIONS

DOCS = Path(__file__).parent
MARK = "<!-- The rest of this page is written by docs/generate.py. -->\n"


def commands():
    for name in COMMANDS:
        command = main.get_command(None, name)
        text, _, example = inspect.cleandoc(command.help).partition("\b\n")
        arguments = [one for one in command.params if isinstance(one, click.Argument)]
        usage = [one.metavar or one.name.upper() + "..." * (one.nargs < 0) for one in arguments]
        yield f"## {name}\n\n`{' '.join(['gopredict', name, '[OPTIONS]', *usage])}`\n\n{text.strip()}\n"
        yield f"```text\n{example}\n```\n"
        options = [option_row(one) for one in command.params if isinstance(one, click.Option) and not one.hidden]
        yield "| Option | Value | Default | Meaning |\n|---|---|---|---|\n" + "".join(options)
    yield "## Source options\n\nThey follow a text file's path, as `FILE:key=value:key=value`.\n"
    yield "| Key | Value |\n|---|---|\n" + "".join(f"| `{key}` | {meaning} |\n" for key, meaning in OPTIONS.items())


def option_row(option):
    """From the option itself, since releases of click differ in how they lay help out."""
    meaning, _, default = option.help.removesuffix("]").partition("  [default: ")
    if option.secondary_opts and option.default is not None:
        default = f"`{(option.opts if option.default else option.secondary_opts)[0]}`"
    elif option.show_default:
        default = ",".join(map(str, option.default)) if isinstance(option.default, list | tuple) else option.default
    value = (
        ", ".join(option.type.choices) if isinstance(option.type, click.Choice) else option.metavar or option.type.name
    )
    value = "" if option.is_flag else value.removesuffix(" range") + ", repeatable" * option.multiple
    names = ", ".join(f"`{name}`" for name in option.opts + option.secondary_opts)
    return f"| {names} | {value} | {'required' if option.required else default} | {meaning} |\n"


def metrics():
    rows = [f"| `{entry.name}` | {entry.direction} | {entry.help} |\n" for entry in all_metrics((10, 100, 1000))]
    yield "| Metric | Better | Meaning |\n|---|---|---|\n" + "".join(rows)


def layout(record, prefix=""):
    for name, form in record.fields.items():
        if isinstance(form, OneOf):
            form = form.records[0]
            yield prefix + name, "group, if any"
        if isinstance(form, Each):
            yield from layout(form.record, f"{prefix}{name}/0/")
        elif kind := next((kind for kind, known in KINDS.items() if known is form), None):
            yield f"{prefix}{name}/", f"as in [{kind}](#{kind})"
        elif isinstance(form, Record):
            yield from layout(form, f"{prefix}{name}/")
        elif isinstance(form, Numbers):
            yield prefix + name, f"{form.dtype} {'vector' if form.dimensions == 1 else 'matrix'}"
        else:
            yield prefix + name, "JSON attribute" if isinstance(form, JsonList) else form.value


def schema():
    for kind, record in KINDS.items():
        rows = [f"| `{name}` | {form} |\n" for name, form in sorted(layout(record))]
        yield f"### {kind}\n\n| Path | Stored as |\n|---|---|\n" + "".join(rows)


def reference():
    for name in sorted(gp.__all__, key=lambda name: (name[0].isupper(), name)):
        value = getattr(gp, name)
        if isinstance(value, dict):
            yield f"### `{name}`\n\n" + "".join(f"- `{key}`: {one.help}\n" for key, one in value.items())
            continue
        call = "" if value is gp.UserError else f"`{name}({', '.join(parameters(value))})`\n\n"
        text = re.sub(r"^    (\w+): ", r"- `\1`: ", inspect.getdoc(value).replace("Args:\n", ""), flags=re.M)
        yield f"### `{name}`\n\n{call}{text}\n".replace("Returns:\n    ", "Returns: ").replace("\n    ", "\n")


def parameters(function):
    for one in inspect.signature(function).parameters.values():
        default = getattr(one.default, "name", one.default) if dataclasses.is_dataclass(one.default) else one.default
        yield one.name if default is one.empty else f"{one.name}={default!r}"


def page(name, parts):
    return (DOCS / name).read_text().partition(MARK)[0] + MARK + "".join("\n" + part for part in parts)


PAGES = {"commands.md": commands, "metrics.md": metrics, "artifacts.md": schema, "api.md": reference}

if __name__ == "__main__":
    for name, parts in PAGES.items():
        (DOCS / name).write_text(page(name, parts()))
