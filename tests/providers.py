"""A server on the loopback interface with small files in each provider's layout, and the faults of real ones."""

import gzip
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from worlds import gaf_row

STRING_COLUMNS = "neighborhood fusion cooccurence coexpression experimental database textmining combined_score"


def files_of(world, folder):
    """The world is yeast, and its mouse is every other species."""
    ontology = (folder / "go.obo").read_text() + "\n[Typedef]\nid: part_of\n"
    header = "!gaf-version: 2.2\n!date-generated: 2015-01-02T10:00\n"
    yeast = header + "".join(gaf_row(*row, taxon=559292) + "\n" for row in world.old)
    proteins = "".join(f">sp|P0{g[1:4]}1|{g}_YEAST OX=559292 GN={g}\n{pair[0]}\n" for g, pair in world.proteins.items())
    links = "".join(f"4932.s{a} 4932.s{b} 0 0 0 {300 * (w > 0.5)} {int(900 * w)} 0 0 900\n" for a, b, w in world.edges)
    aliases = "".join(f"4932.s{gene}\t{gene}\tSGD_PRIMARY\n" for gene in world.genes)
    mouse, mouse_proteins = header + (folder / "mouse.gaf").read_text(), (folder / "mouse.fasta").read_text()
    texts = {
        "/go/ontology/go-basic.obo": ontology,
        "/go/annotations/gaf/YEAST-mod.gaf.gz": yeast,
        "/go/annotations/gaf/YEAST-uniprot.gaf.gz": yeast,
        "/go/annotations/gaf/MOUSE-uniprot.gaf.gz": mouse,
        "/archive/2019-01-01/ontology/go-basic.obo": ontology,
        "/archive/2019-01-01/annotations/sgd.gaf.gz": yeast,
        "/uniprot/Eukaryota/UP000002311/UP000002311_559292.fasta.gz": proteins,
        "/uniprot/Eukaryota/UP000000589/UP000000589_10090.fasta.gz": mouse_proteins,
        "/string/protein.links.detailed.v12.0/4932.protein.links.detailed.v12.0.txt.gz": (
            f"protein1 protein2 {STRING_COLUMNS}\n{links}"
        ),
        "/string/protein.aliases.v12.0/4932.protein.aliases.v12.0.txt.gz": (
            f"#string_protein_id\talias\tsource\n{aliases}"
        ),
        "/goa/proteome2taxid": "Anopheles gambiae\t7165\t22426.A_gambiae.goa\n",
        "/goa/22426.A_gambiae.goa": mouse.replace(":10090", ":7165"),
        "/stream?compressed=true&format=fasta&query=organism_id%3A7165%20AND%20keyword%3AKW-1185": (
            mouse_proteins.replace("10090", "7165")
        ),
        "/stream?compressed=true&format=fasta&query=organism_id%3A42": proteins.replace("559292", "42"),
    }
    return {
        path: gzip.compress(text.encode()) if ".gz" in path or "?" in path else text.encode()
        for path, text in texts.items()
    }


class Providers(ThreadingHTTPServer):
    """`faults` has, for the end of a path, what goes wrong with its next requests. `asked` lists them all."""

    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files, self.faults, self.asked, self.base = files, {}, [], f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def addresses(self):
        return f"""reference = ["mouse", "yeast"]
go = {{ current = "{self.base}/go", archive = "{self.base}/archive" }}
goa.base = "{self.base}/goa"
uniprot = {{ base = "{self.base}/uniprot", search = "{self.base}/stream" }}
string.base = "{self.base}/string"
"""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        # As a proxy, it gets the whole address.
        self.server.asked.append(self.path)
        path = "/" + self.path.split("/", 3)[3] if self.path.startswith("http") else self.path.removeprefix("/moved")
        fault = next((left.pop(0) for end, left in self.server.faults.items() if path.endswith(end) and left), None)
        body = self.server.files.get(path, gzip.compress(b"") if path.startswith("/stream") else None)
        if fault == "silence":
            return threading.Event().wait(1)
        if isinstance(fault, int) or body is None:
            self.send_response(fault or 404)
            self.send_header(*(("Location", f"/moved{path}") if fault == 302 else ("Retry-After", "0")))
            return self.end_headers()
        body = b"<!DOCTYPE html>\n<p>Please log in</p>\n" if fault == "page" else body
        self.send_response(200)
        self.send_header("Last-Modified", "Wed, 04 Feb 2015 10:00:00 GMT")
        if fault != "cut, with no length":
            self.send_header("Content-Length", len(body))
        self.end_headers()
        half = body.find(b"\n", len(body) // 2) + 1 if path.endswith(".obo") else len(body) // 2
        self.wfile.write(body[:half] if fault in ("cut", "cut, with no length") else body)

    def log_message(self, *_):
        pass
