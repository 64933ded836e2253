import click

import gopredict as gp
from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.cli.values import DAY
from gopredict.errors import UserError


@declare(
    "fetch",
    click.argument("organism", nargs=-1),
    o.option("--release", type=DAY, help="A dated release of GO, for a hold-out in time. STRING is then left out."),
    o.flag("--update", "Replace the folder's files with today's."),
    o.file("--addresses", "TOML file of changes to the addresses.", envvar="GOPREDICT_ADDRESSES"),
    o.option(
        "--cache",
        type=click.Path(file_okay=False),
        help="Folder of the cache.  [default: GOPREDICT_CACHE, or the user's]",
    ),
    o.flag("--dry-run", "Only print the addresses."),
    o.flag("--check", "Only test that the addresses answer; with no organism, all of them."),
    o.output("Folder for the files and manifest.tsv.", required=False),
)
def command(
    write: o.Outputs,
    organism: tuple[str, ...],
    release: int | None,
    update: bool,
    addresses: o.File | None,
    cache: str | None,
    dry_run: bool,
    check: bool,
    output: str | None,
) -> None:
    """Download an organism's ontology, annotations, proteome and STRING network.

    ORGANISM is a name such as yeast or human, any NCBI taxon id, or `reference` for the species of a reference. The
    manifest records each file's address, release, licence and checksum. Run again, it keeps or restores those bytes.

    \b
    Examples:
      gopredict fetch yeast -o data/
      gopredict fetch human --release 2021-01-01 -o 2021/
    """
    from gopredict.io.downloads.fetch import answers_of

    name, changes = " ".join(organism), addresses.path if addresses else None
    if not (name or check):
        raise UserError("name an organism, such as yeast, or give its NCBI taxon id")
    if check:
        answers = []
        for address, answer in answers_of(gp.addresses_of(name, release or 0, changes)):
            write.text(None, [f"{answer}\t{address}\n"])
            answers.append(answer)
        if failed := len(answers) - answers.count("ok"):
            raise UserError(f"{failed} of {len(answers)} addresses failed: correct them with --addresses")
    elif dry_run:
        write.text(None, [f"{address}\n" for address in gp.addresses_of(name, release or 0, changes)])
    elif output is None:
        raise UserError("give a folder with -o")
    else:
        gp.fetch(name, output, release or 0, update, changes, cache)
