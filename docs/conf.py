"""How Sphinx builds the manual: `make docs`.

The pages are plain Markdown. The Python reference is generated from the names that api.md lists, a page for each of its
sections, and any `ur.name` or `ur command` in code quotes becomes a link to its entry.

With the tag `site`, the manual lies in a folder of the board's, and links to it. UR_PROJECT_URL is the repository's
address, if it has one.
"""

import html
import inspect
import os
import re
from operator import attrgetter
from pathlib import Path

from docutils import nodes
from sphinx.addnodes import pending_xref

import ur
from ur.cli import main

project = "ur"
release = ur.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx_click"]
default_role = "code"
smartquotes = False  # They would turn --flag into a dash.
myst_heading_anchors = 3
autodoc_typehints = "none"
autodoc_member_order = "bysource"
autodoc_inherit_docstrings = False
napoleon_use_ivar = True
napoleon_use_rtype = False
toc_object_entries_show_parents = "hide"
html_theme = "furo"
html_title = f"ur {release}"
html_copy_source = html_show_copyright = False

PROJECT_URL = os.environ.get("UR_PROJECT_URL")
COMMANDS = {f"ur {name}" for name in main.list_commands(None)}


def entry(name, note):
    """The directive for a public name. A constant has no docstring, so api.md describes it in brackets."""
    if note:
        return f".. py:data:: {name}\n\n   {note[0].upper()}{' '.join(note[1:].split())}.\n"
    if inspect.isclass(attrgetter(name.removeprefix("ur."))(ur)):
        return f".. autoclass:: {name}\n   :members:\n   :inherited-members: BaseException, Enum, int, list, tuple\n"
    return f".. autofunction:: {name}\n"


def write_reference(app):
    folder = Path(app.srcdir, "reference")
    folder.mkdir(exist_ok=True)
    for old in folder.iterdir():
        old.unlink()
    listing = Path(app.srcdir, "api.md").read_text(encoding="utf-8")
    for number, (title, text) in enumerate(re.findall(r"^### (.*)\n([^#]*)", listing, re.MULTILINE)):
        entries = [entry(*found) for found in re.findall(r"`(ur\.[\w.]+)`(?:\s\(([^)]*)\))?", text)]
        page = folder / f"{number}-{title.split()[0].lower()}.rst"  # The number keeps api.md's order.
        page.write_text("\n".join([title, "=" * len(title), "", *entries]), encoding="utf-8")


def skip_tuple_fields(app, what, name, member, skip, options):
    """A named tuple's fields are in its "Attributes" section already."""
    return skip or type(member).__name__ == "_tuplegetter"


def escape_wildcards(app, context, lines):
    """A command's help is plain text, in which `*` is no markup."""
    lines[:] = [line.replace("*", r"\*") for line in lines]


def link_names(app, doctree):
    for code in list(doctree.findall(nodes.literal)):
        if isinstance(code.parent, (nodes.reference, nodes.title, pending_xref)):
            continue
        text = code.astext()
        if text in ur.__all__ and app.env.docname.startswith("reference/"):  # Docstrings leave out the prefix.
            text = f"ur.{text}"
        if name := re.fullmatch(r"(ur\.[\w.]+)(\(.*\))?", text):
            link = pending_xref(refdomain="py", reftype="obj", reftarget=name[1])
        elif text in COMMANDS:
            link = nodes.reference(refuri=f"{'../' * app.env.docname.count('/')}commands.html#{text.replace(' ', '-')}")
        else:
            continue
        code.replace_self(link)
        link += code


def restore_dashes(app, doctree):
    """Sphinx writes `--` after a type, and leaves it to smart quotes to make the dash."""
    for text in list(doctree.findall(nodes.Text)):
        if text.startswith(" -- "):
            text.parent.replace(text, nodes.Text(text.replace("--", "\N{EN DASH}", 1)))


def link_checkout(app, doctree):
    """Where a page speaks of the checkout, it says where to get one."""
    for text in list(doctree.findall(nodes.Text)):
        before, words, after = text.partition("the checkout")
        if words and PROJECT_URL and isinstance(text.parent, nodes.paragraph):
            link = nodes.reference(text=words, refuri=PROJECT_URL)
            text.parent.replace(text, [nodes.Text(before), link, nodes.Text(after)])


def link_outwards(app, page, template, context, doctree):
    """The bar above each page."""
    links = {}
    if "site" in app.tags:
        links["Play in your browser"] = "../" * (page.count("/") + 1)
    if PROJECT_URL:
        links["Get the source"] = PROJECT_URL
    context["theme_announcement"] = " · ".join(f'<a href="{html.escape(to)}">{text}</a>' for text, to in links.items())


def setup(app):
    app.connect("builder-inited", write_reference)
    app.connect("autodoc-skip-member", skip_tuple_fields)
    app.connect("sphinx-click-process-description", escape_wildcards)
    app.connect("doctree-read", link_names)
    app.connect("doctree-read", restore_dashes)
    app.connect("doctree-read", link_checkout)
    app.connect("html-page-context", link_outwards)
